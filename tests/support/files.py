"""Small documents, built in memory."""

import zipfile
from io import BytesIO

import openpyxl

from worksample.documents.reading import parse
from worksample.records.document import Document


def read(name, content):
    document = parse(name, content.encode() if isinstance(content, str) else content)
    assert isinstance(document, Document), document
    return document


def texts(document):
    return {section.id: section.text for section in document.sections}


def grid(document):
    (table,) = [table for section in document.sections for table in section.tables]
    return [table.header, *table.rows]


def saved(file):
    buffer = BytesIO()
    file.save(buffer)
    return buffer.getvalue()


def workbook(rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    return book


def repacked(data, member, change):
    """An Office file with one member changed."""
    buffer = BytesIO()
    with zipfile.ZipFile(BytesIO(data)) as old, zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return buffer.getvalue()


def pdf(pages, trailer=""):
    """Each page is a list of lines. A line is its text, or a pair of what stands in the margin and its text."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for lines in pages:
        stream = " ".join(
            f"BT /F 10 Tf {x} {760 - 14 * n} Td <{text.encode().hex()}> Tj ET"
            for n, line in enumerate(lines)
            for x, text in zip((30, 72), ("", line) if isinstance(line, str) else line, strict=True)
            if text
        )
        page = f"/Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources{font}/Contents {len(objects) + 2} 0 R"
        objects += [f"<<{page}>>", f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream"]
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()
