"""An archive's spreadsheet, as a picture desk writes it."""

import pytest
from samples import read_all, save_picture

import limner
from limner.errors import PictureError
from limner.pictures.credit import credit_text
from limner.sources.columns import field_of
from limner.sources.local import scan
from limner.sources.reading import read


@pytest.fixture
def folder(tmp_path):
    for key in ("1234.jpg", "5678.jpg"):
        save_picture(tmp_path / key, size=(48, 32))
    return tmp_path


def write(path, text):
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("heading", "field"),
    [
        ("Photographer / Agency", "credit"),
        ("Artist & Credit", "credit"),
        ("Author/Artist", "creator"),
        ("Caption or description", "caption"),
        ("Caption/Abstract", "caption"),
        ("Lat/Lon", "position"),
        ("Name / Address", None),
    ],
)
def test_a_heading_that_joins_two_names(heading, field):
    assert (field_of(heading) or [None])[0] == field


@pytest.mark.parametrize(
    ("written", "taken"),
    [
        ("14 March 2024", "2024-03-14"),
        ("Mar 14, 2024", "2024-03-14"),
        ("4.3.2024", "2024-03-04"),
        ("March 2024", "2024-03"),
        ("04/03/2024", ""),
    ],
)
def test_a_date_column_as_people_write_it(written, taken, folder, caplog):
    write(folder / "pictures.csv", f'file,caption,Date\n1234.jpg,Rain,"{written}"')
    assert read_all(folder)["1234.jpg"].taken == taken
    assert ("Write the year first" in caplog.text) == (not taken)


def test_a_plain_date_yields_to_the_time_of_the_shot(folder):
    save_picture(folder / "IMG_20200714_101500.jpg")
    write(folder / "pictures.csv", "file,caption,Date\nIMG_20200714_101500.jpg,Rain,2024-03-14")
    assert read_all(folder)["IMG_20200714_101500.jpg"].taken == "2020-07-14T10:15:00"


@pytest.mark.parametrize(
    ("licence", "restriction", "commercial"),
    [
        ("CC BY 4.0", "Editorial use only", None),
        ("CC BY-NC 4.0", "Ask Dave first", False),
        ("CC BY 4.0", "No restrictions", True),
        ("CC BY 4.0", "", True),
    ],
)
def test_a_restriction_leaves_no_use_certain(licence, restriction, commercial, folder):
    write(folder / "pictures.csv", f"file,Rights,Restrictions\n1234.jpg,{licence},{restriction}")
    found = read_all(folder)["1234.jpg"].licence
    assert (found.name, found.commercial) == (licence, commercial)


def test_the_columns_that_are_not_read_are_named(folder, caplog):
    caplog.set_level("INFO", "limner")
    scan(write(folder / "log.csv", "Ref,file,caption,Box\n7,1234.jpg,Rain,Friday"))
    assert "log.csv: Ref, Box." in caplog.text


def test_the_column_of_files_is_known_by_its_cells_under_any_heading(folder):
    header = "Ref,Original File,Caption,Supplier,Location"
    rows = f"Our log\n\n{header}\n7,1234.JPG,Rain,Wire,Leeds\n{header}\n8,5678.jpg,Sun,,"
    write(folder / "Log 2026.csv", rows)
    rain, sun = read_all(folder).values()
    assert (rain.caption, rain.credit, sun.caption) == ("Rain", "Wire", "Sun")
    assert (rain.tags, rain.private.tags) == ((), ("Leeds",))
    assert scan(folder).skipped == []


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ("Ref,Caption\n7,Rain", "log.csv has no column of file names."),
        ("Small,Large,Caption\n1234.jpg,5678.jpg,Rain", "log.csv has no column of file names."),
        ("file,caption\n1234.jpg,Rain, then sun\n5678.jpg,Sun", "has 3 cells under 2 headings"),
        ("file,caption\n1.jpg,Rain\n2.jpg,Sun", "name no picture here, such as 1.jpg"),
        ("Date,Amount\n2024-03-14,12", ""),
        ("", ""),
    ],
)
def test_a_table_of_captions_that_cannot_be_used_is_named(table, said, folder, caplog):
    write(folder / "log.csv", table)
    assert [each.caption for each in read_all(folder).values()] == ["", ""]
    assert said in caplog.text
    assert ("No captions were taken from a table." in caplog.text) == bool(said)


@pytest.mark.parametrize(
    ("others", "taken"),
    [
        (["14/03/2024"], "2024-03-04T09:30"),
        (["3/14/2024"], "2024-04-03T09:30"),
        (["05/03/2024"], ""),
        (["14/03/2024", "3/14/2024"], ""),
    ],
)
def test_a_columns_other_dates_settle_whether_the_day_comes_first(others, taken, folder):
    rows = "".join(f"\n5678.jpg,Sun,{date}" for date in others)
    write(folder / "pictures.csv", f"file,caption,Date Shot\n1234.jpg,Rain,4/3/2024 9:30{rows}")
    assert read_all(folder)["1234.jpg"].taken == taken


@pytest.mark.parametrize(
    ("cells", "licence", "restrictions"),
    [
        ("CC BY 4.0,no,None", "CC BY 4.0", ""),
        ("Rights managed,,", "", "Rights managed"),
        (",1 March 2027,", "", "Embargo: 1 March 2027"),
        ("CC0,,Do not use for advertising", "CC0 1.0", "Do not use for advertising"),
    ],
)
def test_restrictions_are_kept_apart_from_the_credit(cells, licence, restrictions, folder):
    header = "file,Usage Rights,Embargo,Special Instructions"
    write(folder / "pictures.csv", f"{header}\n1234.jpg,{cells}")
    found = read_all(folder)["1234.jpg"]
    assert (found.licence.name, found.restrictions) == (licence, restrictions)
    assert credit_text(found) == licence


@pytest.mark.parametrize("note", ["DO NOT USE - legal", "Not for publication.", "PICTURE KILL"])
def test_an_instruction_that_bans_a_picture_leaves_it_out(note, folder):
    found = scan(write(folder / "log.csv", f"file,Instructions\n1234.jpg,{note}"))
    with pytest.raises(PictureError, match="marked as rejected"):
        read(folder, found.listings[0])


@pytest.mark.parametrize(
    ("note", "is_used"),
    [
        ("Embargoed until Friday", False),
        ("Embargo: 1 March 2999", False),
        ("Hold for release 2999-03-01; editorial use only", False),
        ("Embargo: 1 March 2021", True),
        ("No embargo", True),
        ("Editorial use only", True),
    ],
)
def test_a_picture_is_left_out_while_its_embargo_lasts(folder, note, is_used):
    write(folder / "pictures.csv", f"file,caption,Instructions\n1234.jpg,A heron in a pond,{note}")
    story = write(folder / "story.md", "A grey heron waded in the pond.")
    plan = limner.illustrate(story, limner.Library.of(folder, pixels=False), cover=True)
    assert bool(plan.shown) == is_used
    assert ("embargo" in [each.code for each in plan.notes]) != is_used


def test_the_command_shows_restrictions_and_publishes_none(folder, command):
    write(folder / "pictures.csv", "file,caption,Embargo\n1234.jpg,A grey heron in a pond,Friday")
    story = write(folder / "story.md", "A grey heron waded in the pond.")
    arguments = "--pictures", folder, "--no-pixels"
    assert "terms:   Embargo: Friday" in command("illustrate", story, "--fill", *arguments).out
    assert "Terms: Embargo: Friday" in command("search", "heron", *arguments).out
    [copy] = (folder / "story.illustrated-pictures").iterdir()
    assert b"Friday" not in (folder / "story.illustrated.md").read_bytes() + copy.read_bytes()
