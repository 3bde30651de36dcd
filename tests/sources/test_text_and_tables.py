import csv
import io

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from samples import encoded, read_rows, save_workbook, scene

from limner.errors import LimnerError
from limner.text import decode


@pytest.mark.parametrize(
    ("bom", "codec"),
    [
        ("", "utf-8"),
        ("", "cp1252"),
        *(("\ufeff", c) for c in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le")),
    ],
)
def test_text_comes_back_with_its_codec(bom, codec):
    text = f"{bom}A “café” in Zürich\r\n"
    assert decode(text.encode(codec)) == (text, codec)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("aZ .,#|*\n\té—“©€東京😀жÃ", max_size=40))
@example("Z©")
@example('<meta charset="windows-1252">café')
def test_utf8_is_always_read_as_utf8(text):
    assert decode(text.encode())[0] == text


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf"]), st.binary(max_size=20))
def test_any_bytes_become_clean_text_or_are_refused(bom, data):
    try:
        text, _ = decode(bom + data)
    except LimnerError:
        return
    assert text.encode().decode() == text


@pytest.mark.parametrize(
    ("codec", "words"),
    [
        ("cp1251", "Кошка"),
        ("koi8_r", "Кошка спит в саду."),
        ("gbk", "一只猫在花园里睡觉。"),
        ("iso8859_2", "Żółty kot śpi."),
        ("shift_jis", "猫が庭で眠る"),
        ("mac_roman", "Grüne Tür"),
        ("cp1252", "Straße"),
        ("utf_16_le", "Café"),
    ],
)
def test_other_code_pages_among_much_english(codec, words):
    text = "The boats come in at dawn.\n" * 9000 + words
    assert decode(text.encode(codec))[0] == text


def test_a_stray_byte_or_control_character_spoils_nothing_else():
    assert decode("Café — ".encode() + b"it\x92s \x03here")[0] == "Café — it’s \x03here"


def test_a_charset_that_a_container_declares():
    assert decode(b"\xef", declared="ISO-8859-5")[0] == "я"


def test_binary_is_refused():
    with pytest.raises(LimnerError, match="not text"):
        decode(encoded(scene(), "PNG"))


@pytest.mark.parametrize(
    "text",
    [
        'word,tags\ncafé,"a, b, c"\n',
        "\ufeffword;tags\r\ncafé;a, b, c\r\n;\r\n",
        "sep=;\nword;tags\ncafé;a, b, c",
        "word\ttags\r\rcafé\ta, b, c\r",
        'word , tags\n café, "a, b, c"\n',
    ],
)
def test_one_table_saved_many_ways(text, tmp_path):
    (tmp_path / "a.csv").write_bytes(text.encode())
    assert read_rows(tmp_path / "a.csv") == [["word", "tags"], ["café", "a, b, c"]]


def test_one_column_and_literal_quotes(tmp_path):
    (tmp_path / "a.csv").write_text("cat\nice cream\nsalt; pepper\n")
    assert read_rows(tmp_path / "a.csv") == [["cat"], ["ice cream"], ["salt; pepper"]]
    (tmp_path / "a.tsv").write_text('a\t"Victory" in port\nb\tship\n')
    assert read_rows(tmp_path / "a.tsv") == [["a", '"Victory" in port'], ["b", "ship"]]


def test_an_open_quote_does_not_swallow_later_rows(tmp_path):
    (tmp_path / "a.csv").write_text('a,b\nc,"d\ne,"f"\n')
    with pytest.raises(LimnerError, match="quote on line 2"):
        read_rows(tmp_path / "a.csv")


def test_workbooks(tmp_path):
    path = save_workbook(tmp_path / "a.xlsx", [["word", "n"], [], ["café", 1234]])
    assert read_rows(path) == [["word", "n"], ["café", "1234"]]
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(LimnerError, match="not a readable workbook"):
        read_rows(path)


def test_a_cell_merged_down_belongs_to_each_of_its_rows(tmp_path):
    path = save_workbook(tmp_path / "a.xlsx", [["a", "NASA"], ["b"], ["c"]], merged="B1:B2")
    assert read_rows(path) == [["a", "NASA"], ["b", "NASA"], ["c", ""]]


CELL = st.text('ab ,;"|\né', min_size=1, max_size=8).map(lambda cell: f"x{cell}x")


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(st.lists(CELL, min_size=3, max_size=3), max_size=4), st.sampled_from(",;\t"))
def test_what_a_spreadsheet_writes_is_read_back(tmp_path_factory, rows, delimiter):
    rows = [["file", "caption", "tags"], *rows]
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(text.getvalue().encode())
    assert read_rows(path) == rows
