import json
import subprocess
import sys
import zipfile

import pytest

from support.files import pdf, read, repacked, saved, texts, workbook
from worksample.documents.reading import parse

CAPPED = """
import json, resource, sys
from pathlib import Path
resource.setrlimit(resource.RLIMIT_DATA, (700_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30,) * 2)
from worksample.documents.reading import read_file
print(json.dumps({path.name: read_file(path).reason for path in Path(sys.argv[1]).iterdir()}))
"""


def sheet_with(xml):
    data = saved(workbook([["a", "b"], [1, 2]]))
    return repacked(data, "xl/worksheets/sheet1.xml", lambda old: old.replace(b"</sheetData>", xml))


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
def test_what_is_past_a_limit_is_refused_under_a_cap_on_memory_and_time(tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    wide = b"<tr><td colspan=1000>" + b"x" * 9000
    files = {
        "pages.pdf": (pdf([[]] * 5001), "5,000 pages"),
        "deep.html": (b"<div>" * 50_000 + b"x", "nesting"),
        "deep.xml": (b"<a>" * 50_000 + b"</a>" * 50_000, "nesting"),
        "deep.md": (b">" * 50_000 + b" x", "nesting"),
        "span.html": (b"<table><tr><td colspan=999999999>x<tr><td>y</table>", "cells"),
        "wide.html": (b"<table><tr><td>a<td>b" + wide * 50, "MB of text"),
        "ragged.csv": (b"a," * 50_000 + b"\nb" * 50_000, "cells"),
        "far.xlsx": (sheet_with(b'<row r="999999999"><c><v>1</v></c></row></sheetData>'), "cells"),
        "merged.xlsx": (
            sheet_with(b"</sheetData><mergeCells>" + b'<mergeCell ref="A1:XFD9"/>' * 99 + b"</mergeCells>"),
            "cells",
        ),
        "laughs.xml": (f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e10;</a>'.encode(), "entity"),
    }
    for name, (data, _) in files.items():
        (tmp_path / name).write_bytes(data)
    for name, size in {"huge.pdf": 5_000_000_000, "long.txt": 21_000_000}.items():
        with (tmp_path / name).open("wb") as file:
            file.truncate(size)
    with zipfile.ZipFile(tmp_path / "packed.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for n in range(21):
            archive.writestr(f"{n}.xml", bytes(10_000_000))
    expected = {name: reason for name, (_, reason) in files.items()}
    expected |= {"huge.pdf": "100 MB", "long.txt": "20 MB of text", "packed.docx": "unpacked"}

    done = subprocess.run([sys.executable, "-c", CAPPED, tmp_path], capture_output=True, text=True, check=True)

    reasons = json.loads(done.stdout)
    assert {name: reasons[name] for name, reason in expected.items() if reason not in reasons[name]} == {}


def test_entities_are_neither_expanded_nor_loaded(tmp_path):
    (tmp_path / "other.txt").write_text("outside")
    entities = f'<!ENTITY a SYSTEM "{(tmp_path / "other.txt").as_uri()}"><!ENTITY b "inside">'
    assert texts(read("k.xml", f"<!DOCTYPE p [{entities}]><p>&a; and &b;</p>")) == {"k": "&a; and &b;"}


def test_a_dtd_is_not_loaded(tmp_path):
    (tmp_path / "broken.dtd").write_text("<!not a dtd")
    source = f'<!DOCTYPE p SYSTEM "{(tmp_path / "broken.dtd").as_uri()}"><p>2&nbsp;days</p>'
    assert texts(parse("k.xml", source.encode())) == {"k": "2 days"}
