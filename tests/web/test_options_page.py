"""What the command has options for, in a browser."""

import re

from describing.chat_server import chat_server  # noqa: F401 (a fixture)
from playwright.sync_api import expect
from samples import encoded, scene
from web.pages import (
    STORY,
    assert_fits_a_phone,
    button,
    choose,
    downloaded,
    drop,
    illustrate,
    plan_of,
    screen,
    settle,
    unzipped,
)
from words.test_packs import archive

import limner


def tick(page, *labels):
    page.get_by_role("button", name=re.compile("^More")).click()
    for label in labels:
        page.get_by_label(label).check()


def test_wishes_a_cover_and_a_glossary(page, api):
    wishes = "\n<!-- picture: a rocket on its launch pad -->\n\n<!-- picture: xylocarp -->\n"
    page.goto(api.url)
    illustrate(page, f"---\ntitle: Cats\n---\n{STORY}\nA dragonfly rested.\n{wishes}")
    wished = page.locator(".placed", has_text="You wished for")
    expect(wished.get_by_label("Caption")).to_have_value(re.compile("Falcon 9"))
    button(page.locator(".offer", has_text="xylocarp"), "Choose one").click()
    choose(page, "coconut")
    expect(wished).to_have_count(2)

    tick(page, "Choose a cover", "Add a glossary")
    page.get_by_label("The glossary’s words").fill("dragonfly: a fast insect\nespresso")
    assert_fits_a_phone(page)
    page.keyboard.press("Escape")
    settle(page)
    button(page, "Take espresso out").click()
    button(page.locator(".cover"), "Find another picture").click()
    choose(page, "sunset")
    page.locator(".cover").get_by_label("Alt text").fill("Hills at dusk")
    button(page, "Propose again").click()
    settle(page)
    expect(page.locator(".appendix li")).to_have_text([re.compile("dragonfly a fast insect")])
    text = unzipped(downloaded(page, "Markdown"))["pasted.illustrated.md"].decode()
    assert "sun-sets" in text.split("---")[1] and "a fast insect" in text and "Falcon 9" in text
    downloaded(page, "One page")
    expect(page.locator(".toast")).to_contain_text("no field for a cover")


def test_alt_text_is_drafted_for_dropped_photos_and_marked(page, api, chat_server):  # noqa: F811
    page.goto(api.url)
    illustrate(page)
    drop(page, {f"IMG_{number}.jpg": encoded(scene(number)) for number in (1, 2)})
    drafted = page.get_by_label("drafted by a model")
    expect(drafted).to_have_count(2)
    page.reload()
    expect(drafted.first).to_have_value("Coloured circles.")
    drafted.first.fill("Our own words")
    expect(drafted).to_have_count(1)
    button(page, "Undo").click()
    expect(drafted).to_have_count(2)
    button(page, "Redo").click()
    tick(page, "Draft captions")
    page.keyboard.press("Escape")
    expect(page.get_by_label("Caption").last).to_have_value("Coloured circles.")
    whole = downloaded(page, "One page").read_text()
    assert 'alt="Our own words"' in whole and 'alt="Coloured circles."' in whole


def test_a_caution_stands_beside_its_picture(page, serving):
    page.goto(serving({"a.jpg": "President George H. W. Bush speaks at the White House"}).url)
    illustrate(page, "President George W. Bush spoke at the White House on Monday.")
    page.get_by_label("Weak matches").check()
    expect(page.locator(".placed .caution")).to_contain_text("George H. W. Bush")


def test_adding_a_pack(page, serve, site, monkeypatch):
    site.script["/pack"] = [(200, archive())]
    monkeypatch.setenv("LIMNER_MULBERRY_URL", f"{site.url}/pack")
    page.goto(serve().url)
    button(page, "Download the Mulberry symbols").click()
    screen(page, "Library")
    expect(page.get_by_role("button", name="carrot soup")).to_be_visible()
    expect(button(page, "Download the Mulberry symbols")).to_have_count(0)


def test_learning_a_house_style(page, api, example_library, article, tmp_path):
    limner.illustrate(article, example_library, 3, "keywords").write(tmp_path / "posts/a.md")
    page.goto(api.url)
    illustrate(page)
    tick(page)
    button(page, "Learn from my documents…").click()
    page.get_by_label("Folder or manifest").fill(str(tmp_path / "posts"))
    button(page, "Learn from these").click()
    expect(page.get_by_label("Use the trained model: 3 pictures in 1 article")).to_be_checked()
    page.keyboard.press("Escape")
    assert plan_of(page)
