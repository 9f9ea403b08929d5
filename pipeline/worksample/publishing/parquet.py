"""Parquet files of records, written and read a few rows at a time."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from worksample.errors import InputError
from worksample.publishing.columns import R, from_row, stored_types, to_row
from worksample.records.base import JsonObject, Record

_GROUP_CHARS = 2**21
_BATCH_ROWS = 32
MAX_GROUP_BYTES = 2**29
"""Unpacked. A group of ours holds 2 MB and one more row."""


class Writer:
    def __init__(self, path: Path, kind: type[Record]) -> None:
        self.path, self.rows = path, 0
        self._schema = pa.schema([(name, pa.type_for_alias(alias)) for name, alias in stored_types(kind).items()])
        self._file = pq.ParquetWriter(
            path, self._schema, compression="zstd", use_dictionary=False, write_statistics=False
        )
        self._group: list[JsonObject] = []
        self._chars = 0

    def add(self, record: Record) -> None:
        row = to_row(record)
        self._group.append(row)
        self.rows += 1
        self._chars += sum(len(value) if isinstance(value, str) else 8 for value in row.values())
        if self._chars >= _GROUP_CHARS:
            self.flush()

    def flush(self) -> None:
        if self._group:
            self._file.write_table(pa.Table.from_pylist(self._group, schema=self._schema))
        self._group, self._chars = [], 0

    def close(self) -> None:
        self._file.close()


def read_records(path: Path, kind: type[R]) -> Iterator[R]:
    try:
        for number, row in enumerate(_rows(path), 1):
            yield from_row(row, kind, where=f"{path}, row {number}")
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: cannot be read as Parquet; download or write the dataset again") from error


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _rows(path: Path) -> Iterator[JsonObject]:
    with pq.ParquetFile(path) as file:
        for group in range(file.num_row_groups):
            if file.metadata.row_group(group).total_byte_size > MAX_GROUP_BYTES:
                raise InputError(f"{path}: a row group unpacks to more than the limit of {MAX_GROUP_BYTES >> 20} MB")
            for batch in file.iter_batches(_BATCH_ROWS, row_groups=[group], use_threads=False):
                yield from batch.to_pylist()
