from datetime import date

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from support.files import grid, pdf, read, saved, texts, workbook
from worksample.documents.quotes import find_quote


def test_markdown_gives_one_paragraph_a_line_without_markup():
    source = "# Kiln\n\nCool for **two**\nhours, see [the log](log.md).\n\n3. Vent it.\n4. Open it:\n   - slowly\n"
    assert texts(read("k.md", source)) == {
        "Kiln": "Cool for two hours, see the log.\n3. Vent it.\n4. Open it:\n- slowly"
    }


def test_lettered_items_are_split_but_a_wrapped_reference_is_not():
    source = "Do this:\n(a) vent, as in paragraph\n(c) of the annex; and\n(b) wait."
    for name in ("k.md", "k.txt"):
        assert texts(read(name, source)) == {
            "k": "Do this:\n(a) vent, as in paragraph (c) of the annex; and\n(b) wait."
        }


def test_front_matter_describes_the_document():
    front = "title: Kilns\nindustry: Crafts\noccupation: Potter\nmodel_written: true\nlicense: MIT\nurl: u\ntags: [a]"
    document = read("k.md", f"---\n{front}\n---\nVent it.")
    assert (document.title, document.industry, document.occupation) == ("Kilns", "Crafts", "Potter")
    assert (document.model_written, document.licence, document.url) == (True, "MIT", "u")
    assert texts(document) == {"Kilns": "Vent it."}


def test_converted_markdown_is_prose_under_its_provision():
    source = (
        "    PART 7—KILNS\n\n### Part 7\n\n      § 7.1   Cooling.\n\n#### § § 7.1\n\n      (a) Cool for *2* hours.\n"
    )
    (section,) = read("k.md", source).sections
    assert (section.id, section.path, section.text) == ("§ 7.1 Cooling.", ["PART 7—KILNS"], "(a) Cool for 2 hours.")


def test_a_sentence_that_opens_with_a_reference_is_not_a_heading():
    assert list(texts(read("k.md", "Part 3 Kilns must be vented daily.\n\nSo are ovens."))) == ["k"]


def test_chinese_articles_are_sections_and_wrapped_lines_join_without_a_space():
    document = read("窑.md", "## 第一章 总则\n\n第一条 窑炉应当冷却\n两小时。\n\n(一)先通风；\n\n第二条 每日检查。")
    assert texts(document) == {"第一条": "第一条 窑炉应当冷却两小时。\n(一)先通风；", "第二条": "第二条 每日检查。"}


def test_repeated_headings_get_ids_of_their_own():
    source = "# Gas\n## Limits\na\n# Wood\n## Limits\nb\n## Limits\nc"
    assert texts(read("k.md", source)) == {"Gas > Limits": "a", "Wood > Limits": "b", "Wood > Limits (2)": "c"}


def test_text_without_headings_is_cited_by_paragraph_number():
    assert list(texts(read("k.txt", "1.1 Kilns must be vented.\n\n1.2 Doors must be shut."))) == ["1.1", "1.2"]


def test_hard_wrapped_text_is_unwrapped_under_its_headings():
    source = """COOLING

  (a) A kiln that was fired above 900 degrees shall cool until the
Duty Potter has signed the log, and in every case for not less than
12 hours.
  (b) Doors stay shut.

Cones
-----
Cone    Degrees
04      1060
6       1220
"""
    document = read("k.txt", source)
    assert texts(document)["COOLING"].split("\n") == [
        "(a) A kiln that was fired above 900 degrees shall cool until the Duty Potter has signed the log, "
        "and in every case for not less than 12 hours.",
        "(b) Doors stay shut.",
    ]
    assert grid(document) == [["Cone", "Degrees"], ["04", "1060"], ["6", "1220"]]


def test_html_keeps_only_what_a_reader_sees():
    source = """<title>Kilns</title><nav>Home</nav><script>x()</script><h1>Cooling</h1><!-- draft -->
    <p>Wait <del>9</del> 12<sup>1</sup> hours.</p><p hidden>Old.</p><ol type="a" start="2"><li>Vent.</li></ol>"""
    document = read("k.html", source)
    assert (document.title, texts(document)) == ("Kilns", {"Cooling": "Wait 12^1 hours.\nb. Vent."})


def test_an_html_table_in_markdown_stands_in_place_with_merged_cells_repeated():
    source = """Table 1. Hours

<table><tr><th rowspan=2>Clay</th><th colspan=2>Hours</th></tr><tr><th>Gas</th><th>Wood</th></tr>
<tr><td>Red</td><td colspan=2>8</td></tr></table>

Then vent."""
    (section,) = read("k.md", source).sections
    assert section.text == "Table 1. Hours\n| Clay | Hours Gas | Hours Wood |\n| Red | 8 | 8 |\nThen vent."
    assert section.tables[0].caption == "Table 1. Hours"


def test_a_header_may_leave_its_first_cell_empty():
    assert grid(read("k.md", "| | Hours |\n|-|-|\n| Red | 8 |")) == [["", "Hours"], ["Red", "8"]]


def test_xml_gives_numbered_sections_named_values_and_tables_of_records():
    source = """<rules><section><num>4.</num><heading>Cooling</heading><p>Wait <E>12</E> hours.</p>
    <grace unit="min">5</grace>
    <cones><cone id="04"><heat>1060</heat></cone><cone id="6"><heat>1220</heat></cone></cones>
    </section></rules>"""
    assert texts(read("k.xml", source)) == {
        "4. Cooling": "Wait 12 hours.\ngrace: 5 min\n| id | heat |\n| 04 | 1060 |\n| 6 | 1220 |"
    }


def test_xml_keeps_elements_whose_names_html_would_hide():
    assert texts(read("k.xml", "<s><template><p>Vent it.</p></template></s>")) == {"k": "Vent it."}


def test_word_gives_list_numbers_content_controls_and_accepted_changes():
    file = docx.Document()
    file.add_heading("Cooling", 1)
    for step in ("Vent.", "Wait."):
        last = file.add_paragraph(step, style="List Number")
    control = f"""<w:sdt {nsdecls("w")}><w:sdtContent><w:p><w:del><w:r><w:delText>9</w:delText></w:r></w:del>
    <w:ins><w:r><w:t>12</w:t></w:r></w:ins><w:r><w:tab/><w:t>hours.</w:t></w:r></w:p></w:sdtContent></w:sdt>"""
    last._p.addnext(parse_xml(control))
    assert texts(read("k.docx", saved(file))) == {"Cooling": "1. Vent.\n2. Wait.\n12 hours."}


def test_word_tables_repeat_merged_cells():
    file = docx.Document()
    table = file.add_table(3, 2)
    for (row, column), text in {(0, 0): "Clay", (0, 1): "Hours", (1, 1): "8", (2, 1): "9"}.items():
        table.cell(row, column).text = text
    table.cell(1, 0).merge(table.cell(2, 0)).text = "Red"
    assert grid(read("k.docx", saved(file))) == [["Clay", "Hours"], ["Red", "8"], ["Red", "9"]]


def test_excel_values_read_as_they_are_shown():
    book = workbook([["Code", "Loss", "Fee", "From"], [7, 0.07, 0.1 + 0.2, date(2024, 3, 1)]])
    for cell, number_format in {"A2": "000", "B2": "0%", "C2": '"$"0.00'}.items():
        book.active[cell].number_format = number_format
    hidden = book.create_sheet("Old")
    hidden.append(["a", "b"])
    hidden.sheet_state = "hidden"
    assert grid(read("k.xlsx", saved(book)))[1] == ["007", "7%", "$0.3", "2024-03-01"]


def test_a_pdf_quote_survives_a_page_header_in_its_middle():
    pages = [
        ["Kiln Works manual", "Vent first.", "A large kiln shall cool for not less", "Page 1 of 3"],
        ["Kiln Works manual", "than 12 hours. Then open it.", "Page 2 of 3"],
        ["Kiln Works manual", "Sweep it.", "Page 3 of 3"],
    ]
    document = read("k.pdf", pdf(pages))
    assert list(texts(document).values()) == [
        "Vent first.\nA large kiln shall cool for not less than 12 hours.",
        "Then open it.",
        "Sweep it.",
    ]
    assert find_quote("not less than 12 hours. Then open", [document]).section == "page 1"


def test_pdf_line_numbers_are_not_quantities():
    lines = [
        "A kiln may be loaded with up to",
        "the weight that its shelves are rated for, and",
        "fired for",
        "8 hours.",
    ]
    document = read("k.pdf", pdf([[(str(n), line) for n, line in enumerate(lines, 11)]]))
    assert " ".join(texts(document)["page 1"].split()) == " ".join(lines)


def test_the_first_column_of_a_pdf_table_is_not_taken_for_line_numbers():
    document = read("k.pdf", pdf([[(str(days), f"Fee of {days * 5} dollars") for days in range(1, 9)]]))
    assert "7 Fee of 35 dollars" in texts(document)["page 1"]


@pytest.mark.parametrize(("broken", "whole"), [("ventila-", "ventilation"), ("mid-", "mid-tion")])
def test_a_pdf_hyphen_goes_only_where_the_document_spells_the_word_without(broken, whole):
    document = read("k.pdf", pdf([[f"Good ventilation needs {broken}", "tion fans."]]))
    assert texts(document)["page 1"] == f"Good ventilation needs {whole} fans."
