import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from worksample.errors import InputError
from worksample.storage.text import decode


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_valid_utf8_always_wins(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("text", ["é", "£5", "café", "Größe: 5 m²", "“Año” – 5 €", "name: São João", "±0,5 °C"])
def test_short_windows_1252_is_not_misread(text):
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_loses_its_byte_order_mark_and_carriage_returns(encoding):
    assert (
        decode("Cool the kiln\r\nfor 12 hours\rat 20 °C.".encode(encoding)) == "Cool the kiln\nfor 12 hours\nat 20 °C."
    )


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("第一条 窑炉应当冷却两小时。", "gb18030"),
        ("城市,费用\n北京,500\n上海,600\n", "gb18030"),
        ("title: 安全手册", "gb18030"),
        ("가마는 두 시간 동안 식힌 다음에 열어야 한다. 문은 항상 닫아 둔다.", "cp949"),
        ("窑炉", "utf-16"),
        ("窯は二時間冷やしてから開けてください。", "cp932"),
        ("Печь должна остывать не менее двух часов.", "cp1251"),
    ],
)
def test_other_scripts_are_recognised(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_binary_data_is_refused():
    with pytest.raises(InputError, match="save it as UTF-8"):
        decode(bytes(range(256)) + bytes(64))
