"""A blog post, a report and a class's deck, with the files that people really have."""

import io
import json
import shutil

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from PIL import ImageChops
from samples import save_picture, save_workbook, scene, xmp

import limner
from limner.pictures.screenshots import is_stray_screenshot

HERON = "A grey heron stands in the reeds of the river."
TRAM = "A yellow tram climbs a steep street in Lisbon."


@pytest.fixture
def post(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "post.md").write_text(f"# Away\n\n{HERON}\n\n{TRAM}\n")
    return path


@pytest.fixture
def photos(captioned):
    return captioned({"IMG_1.jpg": {"caption": HERON, "creator": "Ann"}, "IMG_2.jpg": TRAM})


@pytest.mark.parametrize(
    ("name", "size", "stray"),
    [
        ("IMG_1499.PNG", (2048, 1536), True),
        ("Screenshot_20260102-101500_Bank.jpg", (1080, 2400), True),
        ("Screen Shot 2020-01-02 at 10.15.00.png", (1440, 900), True),
        ("Bildschirmfoto vom 2026-01-02.png", (1440, 900), True),
        ("Screenshot (12).png", (1440, 900), True),
        ("4f9c2e71.png", (1170, 2532), True),
        ("screenshot-login-page.png", (1440, 900), False),
        ("IMG_1499.JPG", (1170, 2532), False),
    ],
)
def test_screenshots_are_known_by_name_or_shape(tmp_path, name, size, stray):
    facts = {"path": tmp_path / name, "width": size[0], "height": size[1]}
    assert is_stray_screenshot(limner.Picture(**facts)) == stray
    assert not is_stray_screenshot(limner.Picture(**facts, caption="Our login page"))


def test_a_screenshot_is_never_chosen_unasked(post, tmp_path):
    save_picture(tmp_path / "phone/grey heron/IMG_1499.PNG")
    library = limner.Library.of("phone", pixels=False)
    plan = limner.illustrate(post, library, 2, fill=True)
    assert not plan.placements
    assert "IMG_1499.PNG: a screenshot" in plan.notes[0]
    assert not limner.explain("heron", library).tiles
    assert library.search("heron")


def test_a_copy_that_is_no_longer_shown_is_named_and_kept(post, photos, command, tmp_path):
    line = "illustrate", post, "--pictures", photos, "-k", 2, "--fill", "--overwrite"
    command(*line)
    assert "no longer shows" in command(*line, "--exclude-picture", "img_1").err
    assert len(list((tmp_path / "post.illustrated-pictures").iterdir())) == 2


def test_two_documents_are_not_written_to_one_file(post, photos, command):
    shutil.copy(post, "post.txt")
    ran = command("illustrate", post, "post.txt", "--pictures", photos, "--page", "--overwrite")
    assert (ran.status, "would both be written" in ran.err) == (1, True)


@pytest.mark.parametrize("format", ["md", "html", "txt"])
def test_text_goes_in_and_comes_out(post, photos, command, monkeypatch, tmp_path, format):
    text = "A yellow tram climbs a steep street in Lisbon."
    for _ in range(2):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        ran = command("illustrate", "-", "--format", format, "--pictures", photos, "-k", 1)
        assert ran.status == 0, ran.err
        text = ran.out
        [copy] = (tmp_path / "pictures").iterdir()
        assert text.startswith("A yellow tram") and text.count(f"pictures/{copy.name}") == 1


def test_an_exclusion_that_matches_nothing_is_reported(post, photos, command):
    ran = command("illustrate", post, "--pictures", photos, "--exclude-picture", "IMG_3")
    assert "No picture or folder is named IMG_3" in ran.err


def test_a_second_run_does_not_add_the_rest_of_a_burst(post, tmp_path):
    (tmp_path / "burst").mkdir()
    for second in 1, 2:
        facts = xmp(dc_description=HERON, photoshop_DateCreated=f"2026-05-01T10:00:0{second}")
        ImageChops.offset(scene(3), 3 * second, 0).save(f"burst/{second}.jpg", xmp=facts)
    library = limner.Library.of("burst")
    once = limner.illustrate(post, library, 1, fill=True).write()
    assert not limner.illustrate(once, library, 2, fill=True).placements


def test_a_plan_may_name_any_picture(post, photos, command, tmp_path):
    plan = json.loads(command("illustrate", post, "--pictures", photos, "--fill", "--json").out)
    placement = plan["placements"][0]

    def applied(picture):
        (tmp_path / "plan.json").write_text(
            json.dumps(plan | {"placements": [placement | picture]})
        )
        return command("apply", "plan.json", "--pictures", photos, "-o", "out.md", "--overwrite")

    assert applied({"picture": "img_1"}).status == 0
    assert "By Ann" in (tmp_path / "out.md").read_text()
    assert "No picture in the library is named" in applied({"picture": "img_9"}).err
    other = save_picture(tmp_path / "other.jpg")
    swapped = applied({"picture": placement["picture"] | {"path": str(other)}})
    assert "other.jpg" not in swapped.out and "photos/" in swapped.out


def test_a_spreadsheet_of_any_name_describes_its_folder(tmp_path):
    for name in "DSC_1.JPG", "DSC_2.JPG":
        save_picture(tmp_path / name)
    rows = [["Picture", "Caption text", "Taken by"], ["DSC_1.jpeg", HERON, "?"], ["dsc_2", TRAM]]
    rows += [[f"DSC_{n}", "In another folder", "unknown"] for n in range(3, 9)]
    book = save_workbook(tmp_path / "Photo captions.xlsx", rows)
    (tmp_path / "guests.csv").write_text("name,description\nAnn,a friend\n")
    found = limner.Library.of(tmp_path).browse()
    assert {(each.caption, each.creator) for each in found} == {(HERON, ""), (TRAM, "")}

    shutil.copy(book, tmp_path / "old.xlsx")
    library = limner.Library.of(tmp_path, pixels=False)
    assert not any(each.caption for each in library.browse())
    assert "several tables" in library.info().sources[0].skipped[0].reason


def test_word_figures_look_like_the_reports_own(photos, tmp_path):
    report = docx.Document()
    report.add_paragraph(HERON)
    report.add_picture(str(save_picture(tmp_path / "chart.png")))
    report.add_paragraph("Costs", report.styles.add_style("Caption1", WD_STYLE_TYPE.PARAGRAPH))
    report.add_paragraph(TRAM)
    report.save(path := tmp_path / "report.docx")
    written = limner.illustrate(path, limner.Library.of(photos), 2, fill=True).write()
    [caption] = [p for p in docx.Document(written).paragraphs if "By Ann" in p.text]
    assert (caption.style.name, caption.alignment) == ("Caption1", None)


def test_a_teachers_list(example_library, command, tmp_path):
    (listed := tmp_path / "Week 3.txt").write_text(
        "Unit 3 Vocabulary\n1. owl (n.)\n2. lemon\n3. fly (verb)\n4. canoe\n"
    )
    book = json.loads(
        command("explain", listed, "--library", example_library.directory, "--json").out
    )
    owl, _, fly, _ = book["collages"]
    assert (book["title"], owl["hint"], fly["hint"]) == ("Week 3", "noun", "verb")
    assert "through the air" in fly["definition"]
    assert "bird" in owl["definition"]
