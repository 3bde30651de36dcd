import json
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import EXAMPLES, read_all, save_picture, save_workbook

from limner.errors import SourceError
from limner.sources.columns import row_fields
from limner.sources.local import scan, scan_records
from limner.sources.reading import read

RECORD = {"file": "sub/café.jpg", "caption": "Rain, then sun", "tags": ["a b", "c"]}
WORDS = {name: RECORD[name] for name in ("caption", "tags")}


@pytest.fixture
def folder(tmp_path):
    for key in ("sub/café.jpg", "1234.jpg"):
        save_picture(tmp_path / key, size=(48, 32))
    return tmp_path


def write(path, text):
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("csv", 'file,caption,tags\nsub/café.jpg,"Rain, then sun","a b, c"'),
        (
            "csv",
            "Mine\n\nFile Name;DESCRIPTION;Keywords\nsub\\café.jpg;Rain, then sun;a b|c",
        ),
        ("csv", ",path,caption,tags\n0,./sub/café.jpg,\"Rain, then sun\",\"['a b', 'c']\""),
        ("csv", 'Folder,Image,Caption (English),Tag 1,Tag 2\nsub,café.jpg,"Rain, then sun",a b,c'),
        ("tsv", "SourceFile\tXMP:Description\tSubject\nsub/café.jpg\tRain, then sun\ta b; c"),
        ("json", json.dumps([RECORD])),
        ("json", json.dumps({"name": "Mine", "pictures": [RECORD]})),
        ("json", json.dumps({"sub/café.jpg": WORDS})),
        ("jsonl", json.dumps(RECORD)),
        ("jsonl", f"\ufeff{json.dumps(RECORD)}\r\n\r\n{json.dumps(RECORD)}"),
    ],
)
def test_one_manifest_in_many_forms(suffix, text, folder):
    write(folder / f"pictures.{suffix}", text)
    picture = read_all(folder)["sub/café.jpg"]
    assert (picture.caption, picture.tags) == ("Rain, then sun", ("a b", "c"))
    assert scan(folder).skipped == []


def test_a_workbook_with_numbers_for_names(folder):
    save_workbook(folder / "Pictures.xlsx", [["File", "Title", "License"], [1234, 1984, "cc0"]])
    picture = read_all(folder)["1234.jpg"]
    assert (picture.title, picture.licence.name) == ("1984", "CC0 1.0")


def test_a_folder_gives_all_its_pictures_and_a_manifest_only_its_rows(folder):
    manifest = write(folder / "pictures.csv", "file,caption\n1234.jpg,Listed")
    assert read_all(folder).keys() == {"1234.jpg", "sub/café.jpg"}
    assert read_all(manifest).keys() == {"1234.jpg"}


@pytest.mark.parametrize(
    "written",
    [
        "SUB/CAFE\u0301.JPG",
        "café.jpg",
        "C:\\Users\\me\\Pictures\\sub\\café.jpg",
        "\\\\nas\\share\\sub\\café.jpg",
        "{root}/sub/café.jpg",
        "file://{root}/sub/caf%C3%A9.jpg",
        "{root.name}/sub/café.jpg",
    ],
)
def test_paths_from_other_computers(written, folder):
    manifest = write(folder / "list.csv", f"file\n{written.format(root=folder)}")
    assert list(read_all(manifest)) == ["sub/café.jpg"]


def test_a_manifest_may_point_outside_its_folder(folder):
    manifest = write(folder / "sub/list.csv", "file,caption\n../1234.jpg,Outside")
    assert read_all(manifest)["../1234.jpg"].caption == "Outside"


def test_manifests_in_subfolders_count_and_a_broken_one_stops_nothing(folder):
    write(folder / "sub/pictures.csv", "file,credit\ncafé.jpg,NASA (CC BY 2.0)")
    assert read_all(folder)["sub/café.jpg"].licence.name == "CC BY 2.0"
    write(folder / "sub/pictures.csv", "nonsense")
    assert [skipped.path for skipped in scan(folder).skipped] == ["sub/pictures.csv"]


def test_rows_that_cannot_be_used_are_reported(folder):
    save_picture(folder / "other/café.jpg")
    rows = ["gone.jpg,a", "café.jpg,b", ",c", "https://example.org/a.jpg,d", "1234,e", "1234.jpg,f"]
    manifest = write(folder / "list.csv", "\n".join(["file,caption", *rows, "old/1234.jpg,g"]))
    assert dict(scan(manifest).skipped) == {
        "gone.jpg (list.csv, line 2)": "its file is missing",
        "café.jpg (list.csv, line 3)": "it could be other/café.jpg or sub/café.jpg",
        "list.csv, line 4": "the row names no file",
        "https://example.org/a.jpg (list.csv, line 5)": "a web address, not a file",
        "1234 (list.csv, line 6)": "another row describes the same file",
        "old/1234.jpg (list.csv, line 8)": "its file is missing",
    }
    assert read_all(manifest)["1234.jpg"].caption == "f"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"csv": ""}, "empty"),
        ({"csv": "1234.jpg,A dog"}, "no column of file names"),
        ({"csv": "file,caption\n1234.jpg,Rain, then sun"}, "line 2, has 3 cells under 2"),
        ({"csv": "file,caption,Caption\n1234.jpg,a,b"}, "two columns"),
        ({"json": '[{"file": '}, "as JSON"),
        ({"json": '{"version": 2}'}, "no column of file names"),
        ({"csv": "file", "json": "[]"}, "both"),
    ],
)
def test_unreadable_and_ambiguous_manifests(files, message, folder):
    for suffix, text in files.items():
        write(folder / f"pictures.{suffix}", text)
    with pytest.raises(SourceError, match=message):
        scan(folder)


def test_unknown_headings_and_ambiguous_dates_get_a_notice(folder, caplog):
    write(folder / "pictures.csv", "file,what we saw,taken\n1234.jpg,A dog,01/02/2024")
    assert read_all(folder)["1234.jpg"].taken == ""
    assert "what we saw" in caplog.text
    assert "01/02/2024" in caplog.text


def test_every_example_is_described_and_credited():
    assert scan(EXAMPLES / "pictures").skipped == []
    for listing in scan(EXAMPLES / "pictures").listings:
        fields = row_fields(listing.columns, listing.cells)
        assert {"tags", "creator", "licence", "page_url"} <= fields.keys()


NAMES = st.sampled_from(["file", "tags", "caption", "folder", "taken", "1234.jpg", "sub", "\0"])
VALUES = st.recursive(
    NAMES | st.none() | st.floats() | st.integers() | st.sampled_from(["\ud800", "~\0", "sub/"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(VALUES)
def test_any_json_gives_pictures_or_a_one_line_error(tmp_path_factory, value):
    root = tmp_path_factory.getbasetemp() / "any-json"
    save_picture(root / "1234.jpg", size=(8, 8))
    try:
        assert read_all(write(root / "list.json", json.dumps(value))).keys() <= {"1234.jpg"}
    except SourceError as problem:
        assert "\n" not in str(problem)


def test_foreign_paths_with_one_name_find_their_own_folders(tmp_path):
    keys = ["cover.jpg", "a/cover.jpg", "b/cover.jpg", "b/a/cover.jpg"]
    for key in keys:
        save_picture(tmp_path / key, size=(8, 8))
    write(tmp_path / "pictures.csv", "file,title\n" + "".join(f"C:/P/{k},{k}!\n" for k in keys))
    assert {key: p.title for key, p in read_all(tmp_path).items()} == {k: f"{k}!" for k in keys}


def test_an_outranked_manifest_and_a_branch_in_a_cell_give_private_tags(folder):
    write(folder / "pictures.csv", "file,tags\nsub/café.jpg,draft")
    write(folder / "sub/pictures.csv", 'file,tags\ncafé.jpg,"dog, People|Ann"')
    picture = read_all(folder)["sub/café.jpg"]
    assert picture.tags == ("dog",)
    assert set(picture.private.tags) == {"draft", "People", "Ann", "People|Ann"}


def test_records_from_python(folder, monkeypatch):
    monkeypatch.chdir(folder / "sub")
    records = [
        {"File": "café.jpg", "tags": {"b", "a"}, "taken": date(2026, 7, 14), "mine": object()},
        {"path": folder / "1234.jpg", "title": 1984, "caption": float("nan"), "alt": None},
        "gone.jpg",
    ]
    found = scan_records(iter(records))
    one, other = (read(found.root, listing)[0] for listing in found.listings)
    assert (one.path, one.tags, one.taken) == (folder / "sub/café.jpg", ("a", "b"), "2026-07-14")
    assert (other.title, other.caption, other.alt) == ("1984", "", "")
    assert found.skipped == [(f"{folder}/sub/gone.jpg (record 3)", "its file is missing")]


@pytest.mark.parametrize(
    ("records", "message"),
    [
        (7, "not int"),
        ({"file": "a.jpg"}, "not dict"),
        ([7], "record 1, not int"),
        ([{"caption": "A dog"}], "no 'file' in record 1"),
        ([{"file": b"a.jpg"}], "must be text, not bytes"),
        ([{"file": "https://example.org/a.jpg"}], "an address"),
    ],
)
def test_records_of_a_wrong_type(records, message):
    with pytest.raises(SourceError, match=message):
        scan_records(records)
