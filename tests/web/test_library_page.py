"""The first start, the library, its jobs and the online sources, in a browser."""

import json
import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from threading import Event

import pytest
from playwright.sync_api import expect
from samples import EXAMPLES, save_picture
from web.hub import Hub
from web.pages import (
    allow_failed_requests,
    assert_accessible,
    assert_fits_a_phone,
    button,
    downloaded,
    explain,
    illustrate,
    plan_of,
    saved,
    screen,
    settle,
    tiles_of,
    word_box,
)

from limner import Online, settings
from limner.web.desk import Desk

STORED = Path(__file__).with_name("stored")
BARN = "The old red barn stood in the snow. The barn was empty."


def test_a_first_start_offers_pictograms_and_an_example(page, serve):
    page.goto(serve().url)
    expect(page.get_by_text("First, some pictures")).to_be_visible()
    assert_accessible(page)
    button(page, "Illustrate an example").click()
    expect(page.locator(".placed")).to_have_count(4)
    expect(page.locator(".placed .credit").first).to_contain_text("OpenMoji")
    expect(page.locator(".placed").first.get_by_role("button", name="croissant")).to_have_count(0)
    screen(page, "Explain")
    button(page, "umbrella").click()
    expect(page.locator(".tile img.loaded").first).to_be_visible()
    assert "OpenMoji" in saved(page, button(page, "Page")).read_text()
    assert not settings.default_library().exists()


def test_browsing_to_a_folder_and_looking_through_it(page, serve, captioned, tmp_path, monkeypatch):
    rows = {f"{n}.jpg": {"caption": f"A pebble, number {n}"} for n in range(61)}
    folder = captioned(
        rows | {"barn.jpg": {"caption": "A red barn", "licence": "CC0"}}, "24/Photos"
    )
    (folder / "broken.jpg").write_bytes(b"not a picture")
    monkeypatch.setenv("HOME", str(tmp_path))
    api = serve()
    page.goto(api.url + "#library")
    button(page, "Add a folder…").click()
    expect(page.get_by_label("downloads a 1.5 GB model")).not_to_be_checked()
    page.get_by_label("Folder or manifest").fill(str(folder / "missing"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("no such folder")
    allow_failed_requests(page)
    button(page, "24").click()
    button(page, "Photos").click()
    expect(page.locator("dialog")).to_contain_text("63 pictures")
    assert_fits_a_phone(page)
    button(page, "Add to the library").click()

    button(page, "1 skipped").click()
    expect(page.locator("dialog")).to_contain_text("broken.jpg")
    page.keyboard.press("Escape")
    thumbs = page.locator(".thumb")
    button(page, "Show more").click()
    expect(thumbs).to_have_count(62)
    page.get_by_label("Commercial use allowed").check()
    expect(thumbs).to_have_text([re.compile("A red barn.*CC0")])
    api.call("sources", path=str(captioned({"a.jpg": "A gate"}, "25/Photos")))
    expect(page.locator(".sources strong")).to_have_text(["24/Photos", "25/Photos"])
    assert_accessible(page)
    page.get_by_label("Taken since").fill("last Tuesday")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("last Tuesday")
    page.get_by_label("Taken since").fill("2024")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No picture passes the filters")).to_be_visible()

    button(page, "Forget").first.click()
    button(page, "Forget it").click()
    expect(page.locator(".sources strong")).to_have_text(["Photos"])
    expect(button(page, "Refresh")).to_be_visible()
    button(page, "Undo").click()
    expect(page.locator(".title")).to_contain_text("63 pictures")
    page.set_viewport_size({"width": 340, "height": 700})
    expect(page.get_by_text("Folders and filters")).to_be_in_viewport()


def test_a_first_model_download_is_slow_stopped_and_resumed(
    page, serve, text_model, tiny_checkpoint, tmp_path, monkeypatch
):
    for name in "LIMNER_MODELS", "HF_HUB_CACHE":
        (tmp_path / name).mkdir()
    (tmp_path / "LIMNER_MODELS" / text_model.name).symlink_to(text_model)
    monkeypatch.setenv("LIMNER_MODELS", str(tmp_path / "LIMNER_MODELS"))
    for number in range(3):
        save_picture(tmp_path / f"phone/IMG_{number}.jpg")
    api = serve()
    with Hub(tiny_checkpoint, tmp_path / "HF_HUB_CACHE", monkeypatch) as hub:
        hub.is_slow = True
        api.call("sources", path=str(tmp_path / "phone"))
        page.goto(api.url + "#library")
        expect(page.locator(".offer")).to_contain_text("3 pictures without a caption cannot be fo")
        page.get_by_role("searchbox").fill("a dog")
        page.keyboard.press("Enter")
        expect(page.locator(".empty")).to_contain_text("until Limner has looked")
        assert hub.seen == []

        button(page, "Look at them (downloads a 1.5 GB model, once)").click()
        expect(page.locator(".job")).to_contain_text(re.compile(r"Downloading .*: [1-9] of \d+ MB"))
        menu = page.get_by_label("Shorter side").element_handle()
        stop = button(page, "Stop").element_handle()
        with page.expect_response("**/api/work"), page.expect_response("**/api/work"):
            menu.focus()
        assert menu.evaluate("menu => menu === document.activeElement")
        stop.click()  # The very button that was there before the progress moved on.
        expect(page.get_by_text("Stopped.")).to_be_visible()

        api.restart()
        hub.is_slow = False
        page.reload()
        expect(page.get_by_text("Unfinished: Looking at the pictures")).to_be_visible()
        button(page, "Resume").click()
        expect(page.get_by_text("3 looked at")).to_be_visible()
        expect(page.locator(".offer")).to_have_count(0)
        [start] = (each["Range"] for each in hub.seen if "Range" in each)
        assert int(re.search(r"\d+", start)[0]) >= 10**6
        assert not any("Authorization" in each for each in hub.seen)


def test_ticking_an_online_source_sends_nothing_until_the_next_search(page, api, site):
    site.add("Tabby cat on a wall", tags=("cat",))
    page.goto(api.url + "#library")
    page.get_by_role("searchbox").fill("cat")
    page.keyboard.press("Enter")
    settle(page)
    page.get_by_label("Openverse").check()
    with page.expect_response("**/api/search"):
        page.get_by_label("Changes allowed").check()
    settle(page)
    assert site.seen == []
    button(page, "Search").click()
    expect(page.get_by_role("button", name="Tabby cat on a wall")).to_be_visible()


@pytest.mark.parametrize(
    ("service", "path"),
    [("openverse", "/v1/images/"), ("commons", "/w/api.php"), ("flickr", "/services/rest/")],
)
def test_a_service_that_fails_then_hangs_then_works(page, serve, site, monkeypatch, service, path):
    for title in "Red barn in snow", "Old red barn", "Barn at dusk":
        site.add(title, tags=("barn", "farm"))
        site.add(title.replace("barn", "tractor").replace("Barn", "Tractor"), tags=("tractor",))
    page.goto(serve(Desk(online=Online([service]))).url)
    allow_failed_requests(page)

    def recovers(start, works):
        site.script[path] = [(404, b"")] * 50
        start()
        expect(page.get_by_role("alert")).to_contain_text("404")
        site.script[path] = [site.hang] * 50
        monkeypatch.setenv("LIMNER_TIMEOUT", "0.2")
        button(page, "Try again").click()
        expect(page.get_by_role("alert")).to_contain_text(re.compile("too long|time"))
        assert "LIMNER" not in page.get_by_role("alert").inner_text()
        monkeypatch.delenv("LIMNER_TIMEOUT")
        site.script.clear()
        button(page, "Try again").click()
        expect(page.locator(works).first).to_be_visible()

    recovers(lambda: illustrate(page, BARN), ".placed figure img.loaded")
    expect(page.locator(".report")).to_contain_text("Searched online")
    assert downloaded(page, "One page").read_text().count("data:image/") == 1
    recovers(lambda: explain(page, "tractor"), ".tile img.loaded")
    assert "CC BY" in saved(page, button(page, "Page")).read_text()


def test_what_the_released_desk_saved_in_the_browser_is_brought_over_whole(page, serve, tmp_path):
    with closing(sqlite3.connect(tmp_path / "catalog.sqlite")) as catalog, catalog:
        catalog.executescript((STORED.parents[1] / "stored/library-1.sql").read_text("utf-8"))
        photos = os.fsencode(EXAMPLES / "pictures/photos")
        catalog.execute("UPDATE sources SET location = ?1, root = ?1", [photos])
    api = serve(Desk(tmp_path))
    page.goto(api.url)
    expect(page.get_by_label("Your text")).to_be_visible()
    page.evaluate(
        """async ({indexedDB: work, localStorage: local}) => {
            sessionStorage.clear();
            Object.assign(localStorage, local);
            const opening = indexedDB.open("limner");
            opening.onupgradeneeded = () => {
                const store = opening.result.createObjectStore("work");
                for (const [key, value] of Object.entries(work)) {
                    if (value.bytes) value.bytes = new TextEncoder().encode(value.bytes).buffer;
                    store.put(value, key);
                }
            };
            await new Promise((resolve) => (opening.onsuccess = resolve));
        }""",
        json.loads((STORED / "browser-0.1.json").read_text("utf-8")),
    )
    page.evaluate("sessionStorage.clear()")
    page.reload()
    plan = plan_of(page)
    assert [(place, caption[:12]) for place, _, caption in plan] == [
        *((0, "Head first, "), (2, ""), (3, "A tabby cat"))
    ]
    expect(page.get_by_label("Alt text").first).to_have_value("A bird on bark")
    expect(page.get_by_label("Weak matches")).to_be_checked()
    expect(page.locator(".report")).to_contain_text("No longer in the library: “cat.jpg”")
    expect(page.locator(".scope")).to_contain_text("filtered")
    button(page, "Redo").click()
    assert plan_of(page) == [plan[0], plan[2]]
    for _ in range(5):
        button(page, "Undo").click()
    assert [each[1] for each in plan_of(page)] == [stream := plan[1][1]]

    button(page, "Close the document").click()
    expect(page.get_by_label("Your text")).to_have_value("Half a thought")
    screen(page, "Explain")
    expect(page.get_by_role("heading", name="nuthatch")).to_be_visible()
    assert tiles_of(page) == [stream]
    button(page, "A list").click()
    expect(word_box(page)).to_have_value("nuthatch - Kleiber\nstream")
    assert "Week 1" in saved(page, button(page, "Dictionary")).read_text()
    assert tiles_of(page, "nuthatch") == [stream]

    page.evaluate(
        "Object.keys(localStorage).filter(k => k != 'key').map(k => delete localStorage[k])"
    )
    page.reload()
    settle(page)
    kinds = sorted(each["kind"] for each in api.get("/api/work").json()["items"])
    assert kinds == ["document", "list", "preferences", "word"]


def test_a_long_caption_is_edited_whole_and_a_figure_names_its_file_and_day(page, serving):
    caption = "A grey heron waded in the pond. " + "It had been there since the morning. " * 8
    api = serving({"VC1.jpg": {"caption": caption, "Date": "14 March 2024", "Embargo": "2024"}})
    page.goto(api.url + "#library")
    page.locator(".thumb").click()
    expect(page.locator("dialog textarea[name=caption]")).to_have_value(caption.strip())
    page.keyboard.press("Escape")
    screen(page, "Illustrate")
    illustrate(page, "A grey heron waded in the pond.")
    expect(page.locator(".origin")).to_have_text("VC1.jpg · taken 2024-03-14")
    expect(page.locator(".placed .caution")).to_have_text("Embargo: 2024")


def test_a_proposal_made_during_indexing_is_made_again_at_its_end(page, serve, captioned):
    desk, may_finish = Desk(), Event()
    desk.made_library().add(captioned({"a.jpg": "A steam engine"}, "first"))
    later = captioned({"b.jpg": "A grey heron waded in the pond"}, "later")

    def index():
        may_finish.wait(60)
        return desk.made_library().add(later).lines

    api = serve(desk)
    desk.worker.start(index, adds_pictures=True)
    page.goto(api.url)
    assert illustrate(page, "A grey heron waded in the pond.") == []
    expect(page.locator(".report")).to_contain_text("Not every picture is ready yet.")
    may_finish.set()
    expect(page.locator(".placed .caption")).to_have_value("A grey heron waded in the pond")
    expect(page.locator(".report")).not_to_contain_text("ready yet")
