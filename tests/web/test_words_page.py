"""Explaining words and lists in a browser."""

import re

import pytest
from anki.collection import Collection, ImportAnkiPackageRequest
from PIL import Image
from playwright.sync_api import expect
from web.pages import (
    allow_failed_requests,
    assert_accessible,
    assert_fits_a_phone,
    button,
    choose,
    come_back,
    entry,
    explain,
    explain_list,
    narrow,
    saved,
    settle,
    tiles_of,
    word_box,
)


@pytest.fixture
def cranes(serving):
    birds = ["wading in a marsh", "flying over a lake", "on its nest", "dancing in the snow"]
    machines = ["lifting steel on a building site", "hoisting a container in a harbour"]
    rows = [{"caption": f"A crane bird {each}", "tags": "crane, bird"} for each in birds]
    rows += [{"caption": f"A crane {each}", "tags": "crane, machine"} for each in machines]
    return serving({f"{n}.jpg": row | {"licence": "CC0"} for n, row in enumerate(rows)})


def test_choosing_a_sense_swapping_a_tile_and_exporting(page, cranes):
    page.goto(cranes.url)
    explain(page, "crane", 2)
    senses, tile = page.get_by_role("group", name="Senses"), page.locator(".tile").first
    senses.get_by_title(re.compile("lifts|machine")).first.click()
    expect(tile.locator("img")).to_have_attribute("alt", re.compile("lifting|hoisting"))
    senses.get_by_title(re.compile("bird")).first.click()
    expect(tile.locator("img")).to_have_attribute("alt", re.compile("bird"))
    assert_fits_a_phone(page)

    tile.press("Enter")
    settle(page)
    assert_fits_a_phone(page)
    chosen = choose(page)
    expect(tile).to_be_focused()
    explain(page, "marsh")
    page.reload()
    assert explain(page, "crane")[0] == chosen
    assert tile.locator("img").get_attribute("alt") in saved(page, button(page, "Page")).read_text()
    with Image.open(saved(page, button(page, "PNG"))) as poster:
        assert poster.format == "PNG"


def test_swaps_stay_when_a_collage_changes_its_size(page, api):
    page.goto(api.url)
    assert len(explain(page, "fruit", 10)) == 10
    for index in 0, 9:
        page.locator(".tile").nth(index).click()
        choose(page, "cat" if index else "")
    swapped = tiles_of(page)
    nine = explain(page, "fruit", 9)
    assert len(nine) == 9 and {swapped[0], swapped[9]} <= set(nine)
    assert set(explain(page, "fruit", 10)) == set(swapped)


def test_a_barred_or_deleted_tile_is_marked_and_can_be_replaced(page, serving):
    places = "in a marsh", "over a lake", "on its nest", "in the snow", "at dawn"
    rows = {f"{n}.jpg": {"caption": f"A heron {p}", "licence": "CC0"} for n, p in enumerate(places)}
    rows["barn.jpg"] = {"caption": "A red barn", "licence": "CC BY-NC 4.0"}
    api = serving(rows)
    names = {each["id"]: each["name"] for each in api.call("browse")["pictures"]}
    page.goto(api.url)
    explain(page, "heron", 3)
    page.locator(".tile").first.click()
    barn = choose(page, "red barn")
    _, deleted, untouched = tiles_of(page)
    narrow(page, "Commercial use allowed")
    (api.folder / names[deleted]).unlink()
    come_back(page)
    expect(page.locator(".tile .trouble")).to_have_text([re.compile("Ruled"), re.compile("No lo")])
    button(page, "Page").click()
    assert "red barn" not in saved(page, button(page, "Download without them")).read_text()
    button(page, "Replace them").click()
    mended = tiles_of(page)
    assert len(mended) == 3 and untouched in mended and not {barn, deleted} & set(mended)
    allow_failed_requests(page)


def test_a_swap_in_a_list_outlives_every_other_change(page, api):
    page.goto(api.url)
    explain_list(page, "owl\nboat\nlemon")
    entry(page, "boat").locator(".tile").first.click()
    choose(page, "tabby cat")
    swapped, lemon = tiles_of(page, "boat"), tiles_of(page, "lemon")
    assert_accessible(page)

    explain_list(page, "owl - Eule\nboat - Boot\nlemon - Zitrone")
    expect(entry(page, "boat").locator(".definition")).to_have_text("Boot")
    narrow(page, "Changes allowed")
    explain_list(page, "owl - Eule\nlemon - Zitrone")
    explain_list(page, "pear\nowl - Eule\nboat - Boot\nlemon - Zitrone")
    assert (tiles_of(page, "boat"), tiles_of(page, "lemon")) == (swapped, lemon)

    allow_failed_requests(page)
    word_box(page).fill("duck\npear\nowl - Eule\nboat - Boot\nlemon - Zitrone")
    settle(page)
    page.route("**/api/work/words/*", lambda route: route.abort(), times=1)
    button(page, "Explain them").click()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    button(page, "Try again").click()
    page.reload()
    assert (tiles_of(page, "boat"), tiles_of(page, "lemon")) == (swapped, lemon)

    other = page.context.new_page()
    other.goto(api.root + "#explain")
    button(other, "A list").click()
    other.get_by_label("Title").fill("Week 1")
    expect(page.get_by_label("Title")).to_have_value("Week 1")
    assert tiles_of(other, "boat") == swapped


def test_a_corrected_and_lengthened_list_is_what_anki_imports(page, api, tmp_path):
    page.goto(api.url)
    explain_list(page, "owl - Eule\nbannana - Banane")
    button(entry(page, "bannana"), "banana").click()
    expect(word_box(page)).to_have_value("owl - Eule\nbanana - Banane")
    expect(entry(page, "banana").locator(".definition")).to_have_text("Banane")
    assert tiles_of(page, "banana")

    word_box(page).press("Control+End")
    page.keyboard.type("\npear - Birne\nduck - Ente")
    deck = saved(page, button(page, "Anki deck"))
    anki = Collection(str(tmp_path / "anki.anki2"))
    anki.import_anki_package(ImportAnkiPackageRequest(package_path=str(deck)))
    notes = {note["Word"]: note["Definition"] for note in map(anki.get_note, anki.find_notes(""))}
    assert notes == {"owl": "Eule", "banana": "Banane", "pear": "Birne", "duck": "Ente"}
    assert not anki.media.check().missing
    anki.close()
    assert "Birne" in saved(page, button(page, "Dictionary")).read_text()
    for sheet in "Cards", "Worksheet":
        assert saved(page, button(page, sheet)).read_bytes().startswith(b"%PDF")
