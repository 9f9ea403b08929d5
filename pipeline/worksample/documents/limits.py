"""How much a document may hold. Each limit is checked before the work that it guards."""

import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO

from worksample.documents.blocks import Block
from worksample.errors import InputError
from worksample.records.document import Table


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str

    def check(self, amount: float) -> None:
        if amount > self.most:
            raise InputError(f"too large: more than {self.most:,} {self.unit}; split or simplify the file")


MB = 1_000_000
FILE = Limit(100, "MB")
TEXT = Limit(20, "MB of text")
UNPACKED = Limit(200, "MB when unpacked")
PAGES = Limit(5_000, "pages")
CELLS = Limit(2_000_000, "table cells")
NESTING = Limit(100, "levels of nesting")


def bounded(blocks: Iterable[Block]) -> Iterator[Block]:
    """Holds the whole document to the limits: compression and merged cells let a small file say a lot."""
    cells = characters = 0
    for block in blocks:
        if isinstance(block, Table):
            cells += len(block.header) * (len(block.rows) + 1)
            characters += sum(len(cell) for row in (block.header, *block.rows) for cell in row)
        elif isinstance(block, str):
            characters += len(block)
        CELLS.check(cells)
        TEXT.check(characters / MB)
        yield block


def office_archive(data: bytes) -> BytesIO:
    """A Word or Excel file that is safe to unpack: zipfile never reads past the sizes that it declares."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("encrypted, or in the old Office format; save a copy as .docx or .xlsx without a password")
    with zipfile.ZipFile(BytesIO(data)) as archive:
        UNPACKED.check(sum(member.file_size for member in archive.infolist()) / MB)
    return BytesIO(data)
