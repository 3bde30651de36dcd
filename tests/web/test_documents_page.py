"""Illustrating in a browser, from the first paste to the download."""

import io
import re
import shutil
import subprocess

import docx
import pytest
from playwright.sync_api import expect
from samples import encoded, save_picture, scene
from web.pages import (
    FARM,
    FARM_PICTURES,
    STORY,
    allow_failed_requests,
    ask_for,
    assert_accessible,
    assert_fits_a_phone,
    button,
    choose,
    come_back,
    downloaded,
    drop,
    figure,
    illustrate,
    narrow,
    plan_of,
    saved,
    screen,
    settle,
    unzipped,
)

from limner import Filters
from limner.web.desk import Desk

MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'


def test_editing_a_plan_and_downloading_it(page, api, article):
    page.goto(api.url)
    page.locator("input[type=file]").set_input_files(article)
    first = page.locator(".placed").first
    expect(first.locator(".fit")).to_contain_text("%")
    expect(page.locator(".bar strong")).to_be_focused()
    proposed = plan_of(page)
    assert first.locator(".quote").text_content() in " ".join(article.read_text().split())
    assert len(set(page.locator(".weighed").evaluate_all("ps => ps.map(p => p.style.cssText)"))) > 1

    button(first, "Find another picture").click()
    settle(page)
    assert_fits_a_phone(page)
    cat = choose(page, "tabby cat")
    page.keyboard.press("Control+z")
    assert plan_of(page) == proposed
    page.keyboard.press("Control+Shift+z")
    figure(page, cat).get_by_label("Caption").fill("Our own words")
    figure(page, cat).get_by_label("Alt text").fill("Whiskers, close up")
    button(figure(page, cat), "Move up").press("Enter")
    settle(page)
    page.keyboard.press("Enter")  # The keyboard has stayed with the picture.
    assert plan_of(page)[0] == [proposed[0][0] - 2, cat, "Our own words"]

    button(page, "Add a lead picture").click()
    choose(page, "espresso")
    removed = plan_of(page)[-1][1]
    button(figure(page, removed), "Remove").click()
    pinned = plan_of(page)[:2]
    page.get_by_label("Weak matches").check()
    page.get_by_label("Method").select_option("keywords")
    final = ask_for(page, 5)
    assert len(final) == 5 and all(each in final for each in pinned)
    assert removed not in [each[1] for each in final]

    files = unzipped(downloaded(page, "Markdown"))
    text = files["article.illustrated.md"].decode()
    assert "Whiskers, close up" in text and "Our own words" in text and len(files) == 6
    assert downloaded(page, "One page").read_text().count("data:image/") == 5


def test_choices_stay_with_their_paragraphs_when_the_text_changes(page, story):
    dogs = story[1][1]
    figure(page, dogs).get_by_label("Caption").fill("Next door")
    places = {id: place for place, id, _ in plan_of(page)}
    assert_accessible(page, also_dark=True)
    button(page, "Edit the text").click()
    edited = STORY.replace("peered", "looked").replace("Nothing", "It was early.\n\nNothing")
    page.get_by_label("Text", exact=True).fill(edited)
    assert_fits_a_phone(page)
    page.reload()
    button(page, "Edit the text").click()
    button(page, "Save").click()
    expect(page.locator("article")).to_contain_text("spaniels looked")
    assert [places[dogs] + 1, dogs, "Next door"] in plan_of(page)

    drop(page, {"walk.md": edited.replace("It was", "We left.\n\nIt was").encode()})
    expect(page.locator("article")).to_contain_text("We left.")
    assert [places[dogs] + 2, dogs, "Next door"] in plan_of(page)
    button(page, "Undo").click()
    expect(page.locator("article")).not_to_contain_text("We left.")

    button(page, "Close the document").click()
    assert [places[dogs], dogs, "Next door"] in illustrate(page, STORY.replace("hour", "age"))
    button(page, "Start afresh").click()
    expect(button(page, "Undo")).to_be_disabled()
    assert "Next door" not in str(plan_of(page))


def test_a_download_that_is_dropped_back_shows_its_figures_and_keeps_their_files(page, story):
    archive = downloaded(page, "Markdown")
    files = unzipped(archive)
    text = files["pasted.illustrated.md"]
    for name, data in ("walk.zip", archive.read_bytes()), ("alone.md", text):
        drop(page, {name: data})
        expect(page.locator(".bar strong")).not_to_have_text("pasted.md")
        expect(page.locator("article img[data-limner]")).to_have_count(3)
        button(page, "Add a picture after paragraph 2").click()
        choose(page, "rocket")
        again = unzipped(downloaded(page, "Markdown"))
        [document] = (data.decode() for name, data in again.items() if name.endswith(".md"))
        links = set(re.findall(r"[\w.-]+-pictures/[\w.-]+", document))
        assert len(links) >= 4 and links <= again.keys()
        button(page, "Close the document").click()


def test_a_picture_that_the_filters_bar_is_marked_and_not_exported_unasked(page, serve, serving):
    api = serving(FARM_PICTURES)
    page.goto(api.url)
    barn = illustrate(page, FARM, 2)[0][1]
    button(figure(page, barn), "Pin").click()
    narrow(page, "Commercial use allowed")
    expect(figure(page, barn)).to_contain_text("Ruled out by the filters")
    button(page, "Add a lead picture").click()
    expect(page.locator("dialog .thumb").first).to_be_visible()
    expect(page.locator("dialog")).not_to_contain_text("A red barn")
    page.keyboard.press("Escape")
    for choice, is_in in ("Download without them", False), ("Ignore the filters this once", True):
        button(page, "Download").click()
        page.get_by_role("button", name="One page").click()
        expect(page.locator("dialog").last).to_contain_text("01.jpg")
        assert ("A red barn in a" in saved(page, button(page, choice)).read_text()) == is_in

    api.call("work/preferences", do="narrow", commercial=False)
    page.goto(serve(Desk(filters=Filters(commercial=True))).url)
    expect(page.locator(".scope")).to_contain_text("filtered")
    page.get_by_role("button", name=re.compile("^pasted")).click()
    expect(figure(page, barn)).to_contain_text("Ruled out by the filters")
    page.locator(".scope").click()
    expect(page.get_by_label("Commercial use allowed")).to_be_checked()
    expect(page.get_by_label("Commercial use allowed")).to_be_disabled()


def test_a_draft_follows_its_files_and_marks_one_that_is_gone(page, serving, captioned):
    api = serving(FARM_PICTURES)
    page.goto(api.url)
    (_, barn, _), (_, heron, _) = illustrate(page, FARM, 2)
    (api.folder / "01.jpg").rename(api.folder / "00.jpg")
    (api.folder / "02.jpg").rename(api.folder / "01.jpg")
    rows = {"00.jpg": "The barn, renumbered", "01.jpg": "A grey heron", "03.jpg": "An old barn"}
    captioned(rows)
    screen(page, "Library")
    button(page, "Refresh").click()
    button(page.locator("dialog"), "Refresh").click()
    expect(page.get_by_role("button", name="renumbered").locator("img")).to_have_attribute(
        "src", re.compile(barn)
    )
    screen(page, "Illustrate")
    expect(figure(page, barn).get_by_label("Caption")).to_have_value("The barn, renumbered")
    expect(figure(page, heron).get_by_label("Caption")).to_have_value("A grey heron")

    save_picture(api.folder / "01.jpg", "02.jpg", size=(160, 240))  # As if it had been turned.
    (api.folder / "00.jpg").unlink()
    come_back(page)
    expect(page.locator(".report")).to_contain_text("No longer in the library: “00.jpg”, “01.jpg”")
    api.call("sources", path=str(api.folder))
    api.settled()
    come_back(page)
    expect(page.locator(".report")).to_contain_text("No longer in the library: “00.jpg”, “01.jpg”")
    button(figure(page, heron), "Find another picture").click()
    turned = choose(page)
    assert api.call("search", text="heron")["hits"][0]["picture"]["id"] == turned != heron
    expect(page.locator(".trouble")).to_have_count(1)
    button(page, "Download").click()
    page.get_by_role("button", name="One page").click()
    assert saved(page, button(page, "Download without them")).read_text().count("data:image") == 1
    allow_failed_requests(page)


def test_one_page_names_the_linked_pictures_that_it_would_lose(page, api):
    page.goto(api.url)
    illustrate(page, f"{STORY}\n![Our gate](img/gate.jpg)\n")
    button(page, "Download").click()
    expect(page.get_by_role("button", name="One page")).to_contain_text("lack 1 picture")
    expect(page.get_by_role("button", name="One page")).to_contain_text("Our gate")
    page.keyboard.press("Escape")
    drop(page, {"gate.jpg": (gate := encoded(scene(1)))})
    expect(page.get_by_role("img", name="Our gate")).to_be_visible()
    assert 'alt="Our gate"' in downloaded(page, "One page").read_text()
    assert unzipped(downloaded(page, "Markdown"))["img/gate.jpg"] == gate


def test_a_pasted_texts_format_can_be_changed_and_a_picture_dragged(page, api):
    page.goto(api.url)
    expect(page.get_by_label("Your text")).to_be_visible()
    drop(page, {"paper.pdf": b"%PDF-1.7"})
    expect(page.get_by_role("alert")).to_contain_text("unsupported type")
    allow_failed_requests(page)
    illustrate(page, "A day\n\nNothing much happened that day.\nChelsea, a tabby cat, slept.", 1)
    expect(page.locator(".weighed")).to_have_count(2)
    page.locator(".placed figure img.loaded").drag_to(page.get_by_text("Nothing much happened"))
    expect(page.locator('[data-place="1"] .placed')).to_be_visible()
    button(page, "Edit the text").click()
    page.get_by_label("Read it as").select_option("markdown")
    button(page, "Save").click()
    expect(page.locator(".bar strong")).to_have_text("pasted.md")
    expect(page.locator(".weighed").last).to_contain_text(re.compile(r"day\.\sChelsea"))


def test_dropped_photos_are_the_only_ones_used(page, api):
    page.goto(api.url)
    photos = {"red barn.jpg": encoded(scene(1)), "grey heron.jpg": encoded(scene(2))}
    expect(page.get_by_label("Your text")).to_be_visible()
    drop(page, {"farm.md": f"{FARM}\n\nA tabby cat slept.".encode(), **photos, "no.jpg": b"x"})
    allow_failed_requests(page)
    expect(page.locator(".toast")).to_contain_text("Cannot read no.jpg")
    expect(page.locator(".report")).to_contain_text(re.compile("Only the 2 photos.*1.5 GB"))
    expect(page.locator(".placed")).to_have_count(2)
    assert len(unzipped(downloaded(page, "Markdown"))) == 3
    button(page, "Use the library instead").click()
    expect(page.get_by_label("Caption").first).to_have_value(re.compile("cat"))


def test_a_caption_is_kept_for_next_time(page, serving):
    api = serving(FARM_PICTURES)
    page.goto(api.url)
    barn = figure(page, illustrate(page, FARM, 2)[0][1])
    barn.get_by_label("Caption").fill("The Hendersons’ barn")
    button(barn, "Keep these words for next time").click()
    screen(page, "Library")
    page.get_by_role("button", name="The Hendersons’ barn").click()
    page.get_by_label("Tags").fill("farm, timber")
    assert_fits_a_phone(page)
    button(page, "Save").click()
    expect(page.locator("dialog")).to_have_count(0)
    assert api.call("search", text="timber")["hits"][0]["picture"]["caption"].endswith("’ barn")
    with page.expect_response("**/words"):
        button(page, "Undo").click()
    [picture] = (each for each in api.call("browse")["pictures"] if each["name"] == "01.jpg")
    assert (picture["caption"], picture["tags"]) == ("The Hendersons’ barn", [])


def test_markup_stays_text(page, serve, captioned, tmp_path):
    folder = captioned({"a.jpg": {"caption": "A red barn"}}, MARKUP.partition("</")[0])
    api = serve()
    api.call("sources", path=str(folder))
    api.settled()
    document = tmp_path / "<b>barn.html"
    document.write_text(
        '<p onclick="window.ran=1">A red barn stands <a href="javascript:window.ran=1">here</a>.'
        f'</p>{MARKUP}<style>main {{ display: none }}</style><iframe src="/"></iframe>'
    )
    page.goto(api.url)
    page.locator("input[type=file]").set_input_files(document)
    expect(page.locator(".placed figure img.loaded")).to_be_visible()
    page.locator(".weighed").get_by_text("here").click()
    page.get_by_label("Caption", exact=True).fill(MARKUP)
    expect(page.locator(".bar strong")).to_have_text(document.name)
    whole = downloaded(page, "One page").read_text()
    screen(page, "Library")
    expect(page.locator(".sources strong")).to_have_text(folder.name)
    assert page.evaluate("window.ran") is None
    assert "<script" not in whole and "&lt;script" in whole


@pytest.mark.skipif(not shutil.which("soffice"), reason="There is no LibreOffice on PATH.")
def test_libreoffice_opens_a_downloaded_word_document(page, api, tmp_path):
    document, file = docx.Document(), io.BytesIO()
    for text in STORY.split("\n\n")[1:]:
        document.add_paragraph(text.strip())
    document.save(file)
    page.goto(api.url)
    upload = {"name": "walk.docx", "mimeType": "application/zip", "buffer": file.getvalue()}
    page.locator("input[type=file]").set_input_files(upload)
    page.get_by_label("Caption").first.fill("Our own words")
    shown = len(plan_of(page))
    shutil.copy(downloaded(page, "Word"), tmp_path / "walk.docx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    line = ["soffice", profile, "--headless", "--convert-to", "fodt", "walk.docx"]
    subprocess.run(line, cwd=tmp_path, check=True, capture_output=True, timeout=300)
    opened = (tmp_path / "walk.fodt").read_text("utf-8")
    assert opened.count("<office:binary-data>") == shown > 0 and "Our own words" in opened
