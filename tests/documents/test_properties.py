import csv
from io import StringIO

import docx
from hypothesis import given, settings
from hypothesis import strategies as st

from support.files import grid, pdf, read, saved, workbook
from worksample.documents.quotes import find_quote
from worksample.documents.reading import parse
from worksample.documents.search import Library
from worksample.records.document import Document, Skipped

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
words = st.sampled_from(["kiln", "crème", "shall", "cool", "within", "days", "Vent", "Zürich"])
numbers = st.integers(1, 9999).map(str)
phrases = st.lists(words | numbers, min_size=1, max_size=12).map(lambda rest: ["The", *rest, "ends"])
paragraphs = st.lists(phrases, min_size=1, max_size=5)
MARKUP = ["# ", "\n", "\n\n", "| a ", "|-", "- ", "1. ", "3.2 A", "§ 1 A", "第一条 ", "<table>", "<tr>", "<td>", "<ol>"]
MARKUP += ["<li>", "<h2>", "</h2>", "<p>", "---\n", '"', ",", ";", "\t", "(a) ", "(part 2)", "A", "*", "\x0c"]
scraps = st.lists(st.sampled_from(MARKUP) | st.text(max_size=3), max_size=25).map("".join)


def word_file(lines):
    file = docx.Document()
    for line in lines:
        file.add_paragraph(line)
    return saved(file)


WRITERS = {
    "k.md": "\n\n".join,
    "k.txt": "\n\n".join,
    "k.html": lambda lines: "".join(f"<p>{line}" for line in lines),
    "k.xml": lambda lines: "<doc>" + "".join(f"<p>{line}</p>" for line in lines) + "</doc>",
    "k.docx": word_file,
}
PACKED = {"k.pdf": pdf([["Vent the kiln."]]), "k.docx": word_file(["Vent."]), "k.xlsx": saved(workbook([[1, 2]]))}


@seeded
@given(st.sampled_from(sorted(WRITERS)), paragraphs)
def test_every_format_gives_back_its_paragraphs(name, content):
    lines = [" ".join(phrase) + "." for phrase in content]
    assert read(name, WRITERS[name](lines)).sections[0].text.split("\n") == lines


@seeded
@given(st.lists(st.tuples(words, numbers, st.text(',;"|ab', min_size=1)), min_size=1), st.sampled_from(",;\t"))
def test_a_table_survives_any_delimiter(rows, delimiter):
    table, file = [["Name", "Count", "Note"], *map(list, rows)], StringIO()
    csv.writer(file, delimiter=delimiter).writerows(table)
    assert grid(read("k.csv", file.getvalue())) == table


@settings(seeded, max_examples=300)
@given(st.sampled_from(["k.md", "k.txt", "k.html", "k.csv"]), scraps)
def test_any_text_gives_sections_that_can_be_read_by_their_id_or_a_reason(name, text):
    result = parse(name, text.encode())
    if isinstance(result, Skipped):
        assert "not a readable" not in result.reason
        return
    for section in result.sections:
        assert Library([result]).read(section.id)["text"] == section.text


@seeded
@given(st.sampled_from(sorted(PACKED)), st.floats(0, 1), st.binary(max_size=8))
def test_a_damaged_file_gives_a_document_or_a_one_line_reason(name, place, junk):
    data, cut = PACKED[name], int(place * len(PACKED[name]))
    result = parse(name, data[:cut] + junk + data[cut + 8 :])
    assert result.sections if isinstance(result, Document) else len(result.reason.splitlines()) == 1


@seeded
@given(paragraphs, st.data())
def test_any_run_of_words_is_found_and_none_with_a_changed_number(content, data):
    document = read("k.md", "".join(f"# Title\n{' '.join(phrase)}\n" for phrase in content))
    whole = [word for phrase in content for word in phrase]
    start = data.draw(st.integers(0, len(whole) - 1))
    quote = whole[start : data.draw(st.integers(start + 1, len(whole)))]
    assert find_quote(data.draw(st.sampled_from([" ", "\n", "\xa0 "])).join(quote), [document])
    altered = [word + ".5" if word.isdigit() else word for word in quote]
    assert altered == quote or not find_quote(" ".join(altered), [document])
