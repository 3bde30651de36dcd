"""Each flow from end to end, as a user meets it."""

import re
import zipfile

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from limner import Online
from limner.web.desk import Desk

MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def screen(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def plan_of(page):
    """(place, picture, caption) for each figure, as shown."""
    return page.locator(".placed").evaluate_all(
        """figures => figures.map(f => [Number(f.closest("[data-place]").dataset.place),
            f.dataset.picture, f.querySelector(".caption").value])"""
    )


def figure(page, picture):
    return page.locator(f'.placed[data-picture="{picture}"]')


def propose(page, change):
    with page.expect_response(re.compile("/plan$")):
        change()
    expect(page.locator(".bar.busy")).to_have_count(0)


def choose(page, text):
    page.locator("dialog").get_by_role("searchbox").fill(text)
    with page.expect_response(re.compile("/search$")):
        page.keyboard.press("Enter")
    page.locator("dialog .thumb:enabled").first.click()


def saved(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path()


def allow_failed_requests(page):
    """The browser logs every answer that is not a success."""
    page.errors[:] = [error for error in page.errors if "Failed to load resource" not in error]


def assert_accessible(page):
    for scheme in "dark", "light":
        page.emulate_media(color_scheme=scheme)
        only = {"runOnly": ["color-contrast"]} if scheme == "dark" else {}
        found = (
            Axe()
            .run(page, options={"resultTypes": ["violations"], "preload": False, **only})
            .response
        )
        serious = [v for v in found["violations"] if v["impact"] in ("serious", "critical")]
        assert [(v["id"], v["nodes"][0]["html"]) for v in serious] == []
    size = page.viewport_size
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.set_viewport_size(size)


def test_editing_a_plan_and_downloading_it(page, api, article):
    page.goto(api.url)
    page.locator("input[type=file]").set_input_files(article)
    expect(page.locator(".placed").first).to_be_visible()
    proposed = plan_of(page)
    first = page.locator(".placed").first
    assert " ".join(first.locator(".quote").text_content().split()) in " ".join(
        article.read_text().split()
    )
    expect(first.locator(".fit")).to_contain_text("%")
    assert len(set(page.locator(".weighed").evaluate_all("ps => ps.map(p => p.style.cssText)"))) > 1
    assert_accessible(page)

    first.locator(".rival").first.click()
    assert plan_of(page)[0][1] != proposed[0][1]
    page.keyboard.press("Control+z")
    assert plan_of(page) == proposed

    button(first, "Find another picture").click()
    expect(page.locator("dialog .thumb").first).to_be_visible()
    assert_accessible(page)
    choose(page, "tabby cat")
    place, cat, caption = plan_of(page)[0]
    assert "cat" in caption
    figure(page, cat).get_by_label("Caption").fill("Our own words")
    figure(page, cat).get_by_label("Alt text").fill("Whiskers, close up")
    button(figure(page, cat), "Move up").press("Enter")
    page.keyboard.press("Enter")  # The keyboard has stayed with the picture.
    assert plan_of(page)[0] == [place - 2, cat, "Our own words"]

    button(page, "Add a lead picture").click()
    choose(page, "espresso")
    removed = plan_of(page)[-1][1]
    button(figure(page, removed), "Remove").click()
    pinned = plan_of(page)[:2]
    assert [each[0] for each in pinned] == [0, place - 2]

    propose(page, lambda: page.get_by_label("Weak matches").check())
    propose(page, lambda: page.get_by_label("Method").first.select_option("keywords"))
    page.locator(".bar").get_by_label("Pictures").fill("5")
    propose(page, lambda: page.keyboard.press("Enter"))
    final = plan_of(page)
    assert len(final) == 5 and all(each in final for each in pinned)
    assert removed not in [each[1] for each in final]

    page.locator(".scope").click()
    page.locator("dialog").get_by_label("Shorter side").select_option("2000")
    page.keyboard.press("Escape")
    button(page, "Download").click()
    expect(page.locator("dialog")).to_contain_text("filters now rule out")
    archive = zipfile.ZipFile(saved(page, page.get_by_role("button", name="Markdown")))
    text = archive.read("article.illustrated.md").decode()
    assert "![Whiskers, close up]" in text and "Our own words" in text
    assert len(archive.namelist()) == 6
    button(page, "Download").click()
    whole = saved(page, page.get_by_role("button", name="One page")).read_text()
    assert whole.count("data:image/") == 5


def test_a_reload_or_a_restart_loses_nothing(page, serve, api, example_library, article):
    page.goto(api.url)
    page.get_by_label("Your text").fill(article.read_text())
    page.reload()
    button(page, "Illustrate").click()
    first = page.locator(".placed").first
    expect(first).to_be_visible()
    proposed = plan_of(page)
    first.get_by_label("Caption").clear()
    page.keyboard.type("Half typed")
    expect(button(first, "Pin")).to_have_attribute("aria-pressed", "true")
    edited = plan_of(page)

    api.stop()
    button(page, "Propose again").click()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    serve(Desk(example_library.directory), port=api.port)
    page.reload()
    expect(first).to_be_visible()
    assert plan_of(page) == edited != proposed
    button(page, "Download").click()
    assert "Half typed" in saved(page, page.get_by_role("button", name="One page")).read_text()

    button(page, "Close the document").click()
    reopen = page.get_by_role("button", name=re.compile("^Five miles"))
    expect(reopen).to_be_visible()
    assert_accessible(page)
    reopen.click()
    button(page, "Undo").click()
    assert plan_of(page) == proposed
    button(page, "Redo").click()
    assert plan_of(page) == edited
    allow_failed_requests(page)


def test_dropping_a_document_and_dragging_a_picture(page, api):
    def drop(text, name):
        files = page.evaluate_handle(
            "([text, name]) => { const d = new DataTransfer(); "
            "d.items.add(new File([text], name)); return d; }",
            [text, name],
        )
        page.dispatch_event("main", "drop", {"dataTransfer": files})

    page.goto(api.url)
    expect(page.get_by_label("Your text")).to_be_visible()
    drop("%PDF-1.7", "paper.pdf")
    expect(page.get_by_role("alert")).to_contain_text("unsupported type")
    allow_failed_requests(page)
    drop("Nothing much happened that day.\n\nChelsea, a tabby cat, looked at us.", "day.txt")
    expect(page.locator(".weighed")).to_have_count(2)
    propose(page, lambda: page.get_by_label("Weak matches").check())
    picture = page.locator(".placed figure img.loaded")
    expect(picture).to_be_visible()
    assert plan_of(page)[0][0] == 2
    picture.drag_to(page.get_by_text("Nothing much happened"))
    expect(page.locator('[data-place="1"] .placed')).to_be_visible()


def test_markup_stays_text(page, serve, captioned, tmp_path):
    folder = captioned(
        {"a.jpg": {"caption": "A red barn", "tags": "barn"}}, MARKUP.partition("</")[0]
    )
    api = serve()
    api.call("sources", path=str(folder))
    api.settled()
    document = tmp_path / "<b>barn.html"
    document.write_text(
        f'<p onclick="window.ran=1">A red barn {MARKUP} <a href="javascript:window.ran=1">here</a>.'
        '</p><style>main { display: none }</style><iframe src="/"></iframe>'
    )
    page.goto(api.url)
    page.locator("input[type=file]").set_input_files(document)
    expect(page.locator(".placed figure img.loaded")).to_be_visible()
    page.locator(".weighed").get_by_text("here").click()
    page.get_by_label("Caption", exact=True).fill(MARKUP)
    expect(page.locator(".bar strong")).to_have_text(document.name)
    button(page, "Download").click()
    whole = saved(page, page.get_by_role("button", name="One page")).read_text()
    screen(page, "Library")
    expect(page.locator(".sources strong")).to_have_text(folder.name)
    assert page.evaluate("window.ran") is None
    assert "<script" not in whole and "&lt;script" in whole


def test_the_first_run_and_the_library(page, serve, captioned):
    rows = {f"{n}.jpg": {"caption": f"A pebble, number {n}"} for n in range(61)}
    folder = captioned(rows | {"barn.jpg": {"caption": "A red barn", "licence": "CC0"}})
    (folder / "broken.jpg").write_bytes(b"not a picture")
    page.goto(serve().url + "#library")
    library = page.locator("#library-screen")
    expect(library.get_by_label("downloads a 1.5 GB model")).not_to_be_checked()
    assert_accessible(page)
    library.get_by_label("Folder or manifest").fill(str(folder / "missing"))
    page.keyboard.press("Enter")
    expect(library.get_by_role("alert")).to_contain_text("no such folder")
    allow_failed_requests(page)
    library.get_by_label("Folder or manifest").fill(str(folder))
    page.keyboard.press("Enter")

    button(page, "1 skipped").click()
    expect(page.locator("dialog")).to_contain_text("broken.jpg")
    page.keyboard.press("Escape")
    expect(library).to_contain_text("62 pictures added")
    thumbs = library.locator(".thumb")
    button(page, "Show more").click()
    expect(thumbs).to_have_count(62)
    library.get_by_label("Commercial use allowed").check()
    expect(thumbs).to_have_text([re.compile("A red barn.*CC0")])
    expect(thumbs.locator("img.loaded")).to_be_visible()
    assert_accessible(page)
    thumbs.click()
    expect(page.locator("dialog")).to_contain_text("barn.jpg")
    page.keyboard.press("Escape")
    library.get_by_role("searchbox").fill("submarine")
    page.keyboard.press("Enter")
    expect(library).to_contain_text("No picture matches")

    button(page, "Forget").click()
    button(page, "Forget it").click()
    expect(library).to_contain_text("First, some pictures")
    assert (folder / "barn.jpg").exists()


def test_a_first_run_with_only_an_online_source(page, serve, site):
    for title in "Red barn in snow", "Old red barn", "Barn at dusk":
        site.add(title, tags=("barn", "farm"))
    api = serve()
    page.goto(api.url)
    page.locator("#illustrate-screen").get_by_label("Openverse").click()
    expect(page.locator(".scope")).to_have_text("Online: Openverse")
    assert site.seen == []
    page.get_by_label("Your text").fill("The old red barn stood in the snow. The barn was empty.")
    button(page, "Illustrate").click()
    propose(page, lambda: page.get_by_label("Weak matches").check())
    expect(page.locator(".placed figure img.loaded")).to_be_visible()
    expect(page.locator(".placed .credit")).to_contain_text("via Openverse")
    expect(page.locator(".report")).to_contain_text(re.compile("Searched online.*not endorsed"))
    assert api.status()["sources"] == []


def test_explaining_from_an_online_source(page, serve, site):
    for title in "Red barn in snow", "Old red barn", "Barn at dusk":
        site.add(title, tags=("barn", "farm"))
    page.goto(serve(Desk(online=Online(["openverse"]))).url + "#explain")
    page.get_by_label("Word", exact=True).fill("barn")
    page.keyboard.press("Enter")
    expect(page.locator(".tile img.loaded").first).to_be_visible()
    with Image.open(saved(page, button(page, "JPEG"))) as poster:
        assert poster.format == "JPEG"
    assert "via Openverse" in saved(page, button(page, "Page")).read_text()
    expect(page.locator(".collage .notes")).to_contain_text("not endorsed")


@pytest.fixture
def cranes(serve, captioned):
    birds = ["wading in a marsh", "flying over a lake", "on its nest", "dancing in the snow"]
    machines = ["lifting steel on a building site", "hoisting a container in a harbour"]
    rows = [{"caption": f"A crane bird {each}", "tags": "crane, bird"} for each in birds]
    rows += [{"caption": f"A crane {each}", "tags": "crane, machine"} for each in machines]
    api = serve()
    api.call("sources", path=str(captioned({f"{n}.jpg": row for n, row in enumerate(rows)})))
    api.settled()
    return api


def test_explaining_a_word(page, cranes):
    page.goto(cranes.url + "#explain")
    page.locator(".ask").get_by_label("Pictures").fill("2")
    page.get_by_label("Word", exact=True).fill("crane")
    page.keyboard.press("Enter")
    senses, tile = page.get_by_role("group", name="Senses"), page.locator(".tile").first
    senses.get_by_title(re.compile("lifts")).click()
    expect(tile.locator("img")).to_have_attribute("alt", re.compile("lifting|hoisting"))
    senses.get_by_title(re.compile("wading bird")).click()
    expect(tile.locator("img")).to_have_attribute("alt", re.compile("bird"))
    assert_accessible(page)

    before = tile.get_attribute("data-picture")
    tile.press("Enter")
    other = page.locator("dialog .thumb:enabled").first
    caption = other.get_attribute("title")
    other.click()
    expect(tile).not_to_have_attribute("data-picture", before)
    expect(tile).to_be_focused()
    page.reload()
    expect(tile.locator("img")).to_have_attribute("alt", caption)
    assert caption in saved(page, button(page, "Page")).read_text()
    with Image.open(saved(page, button(page, "PNG"))) as poster:
        assert poster.format == "PNG"


def test_a_list_becomes_a_dictionary_and_a_deck(page, api):
    page.goto(api.url + "#explain")
    button(page, "A list").click()
    page.get_by_label("Words, one on a line").fill("owl\nboat: it floats\nxylocarp")
    page.get_by_label("Title").fill("Week 1")
    button(page, "Explain them").click()
    expect(page.get_by_text("3 words, 1 without pictures")).to_be_visible()
    assert_accessible(page)
    page.reload()
    expect(page.locator(".entries h2")).to_have_text(["owl", "boat", "xylocarp"])
    boats = page.locator(".entries .collage").nth(1).locator(".tile")
    before = boats.count()
    boats.first.click()
    button(page, "Remove this picture").click()
    expect(boats).to_have_count(before - 1)
    page.get_by_label("Words, one on a line").fill("owl\nboat: it floats\nxylocarp\nlemon")
    button(page, "Explain them").click()
    expect(page.get_by_text("4 words, 1 without pictures")).to_be_visible()
    expect(boats).to_have_count(before - 1)
    dictionary = saved(page, button(page, "Dictionary")).read_text()
    assert all(words in dictionary for words in ("Week 1", "it floats", "xylocarp"))
    assert "collection.anki2" in zipfile.ZipFile(saved(page, button(page, "Anki deck"))).namelist()
