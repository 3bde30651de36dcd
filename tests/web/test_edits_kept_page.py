"""No edit is lost: to another tab, a quick click, a reload or a server that is away."""

import random
import re

from playwright.sync_api import expect
from web.pages import (
    FARM,
    FARM_PICTURES,
    allow_failed_requests,
    ask_for,
    button,
    choose,
    downloaded,
    figure,
    narrow,
    plan_of,
    settle,
)

from limner.web.desk import Desk


def test_two_tabs_keep_each_others_edits(page, api, story):
    (_, cat, _), (_, dogs, _), (_, cup, _) = story
    other = page.context.new_page()
    other.goto(api.root)
    assert plan_of(other) == story
    other.route("**/api/work", lambda route: None)  # From here on it hears of no change.
    figure(page, cat).get_by_label("Caption").fill("From the first tab")
    button(figure(page, dogs), "Move up").click()
    first = plan_of(page)
    button(figure(other, cup), "Remove").click()
    assert plan_of(other) == first[:2]
    expect(figure(page, cup)).to_have_count(0)

    figure(page, cat).get_by_label("Caption").fill("Newer")
    settle(page)
    figure(other, cat).get_by_label("Caption").fill("From the second tab")
    expect(other.locator("dialog")).to_contain_text("Newer")
    button(other, "Use what I typed here").click()
    expect(figure(page, cat).get_by_label("Caption")).to_have_value("From the second tab")
    button(page, "Undo").click()
    assert plan_of(page)[0][2] == "Newer"
    button(other, "Undo").click()
    expect(other.locator(".toast")).to_contain_text("Another tab has changed this")
    assert plan_of(other) == plan_of(page)

    narrow(page, "Commercial use allowed")
    narrow(other, "Changes allowed")
    expect(other.locator(".scope")).to_contain_text("filtered")
    page.locator(".scope").click()
    for label in "Commercial use allowed", "Changes allowed":
        expect(page.get_by_label(label)).to_be_checked()
    allow_failed_requests(page)


def test_a_typed_caption_outlives_a_click_on_pin_and_a_removal_can_be_put_back(page, story):
    (_, cat, _), (_, dogs, _), (_, cup, _) = story
    figure(page, cat).get_by_label("Caption").press_sequentially("!?")
    button(figure(page, cat), "Pin").click()
    typed = plan_of(page)[0]
    page.get_by_label("Weak matches").check()
    assert typed in ask_for(page, 4) and "!?" in typed[2]

    figure(page, dogs).get_by_label("Caption").fill("Next door")
    [before] = (each for each in plan_of(page) if each[1] == dogs)
    button(figure(page, dogs), "Remove").click()
    button(figure(page, cup), "Move up").click()
    moved = plan_of(page)
    button(page, "Put it back").click()
    assert sorted(plan_of(page)) == sorted([*moved, before])


def test_quick_clicks_place_no_picture_twice_and_swap_once(page, serving):
    page.goto(serving(FARM_PICTURES).url)
    held = []
    page.route(
        "**/api/work/documents/*",
        lambda route: (
            held.append(route)
            if "propose" in (route.request.post_data or "")
            else route.continue_()
        ),
    )
    page.get_by_label("Your text").fill(FARM)
    button(page, "Illustrate").click()
    button(page, "Add a picture after paragraph 1").click()
    barn = page.locator("dialog .thumb", has_text="A red barn")
    expect(barn).to_be_enabled()
    page.route("**/api/work", lambda route: None)  # The page must not hear of it yet.
    held[0].fetch(post_data=held[0].request.post_data_json | {"k": 2})  # Made, and on its way.
    barn.dblclick()
    expect(page.locator(".placed [aria-pressed=true]")).to_have_count(1)
    held[0].continue_()
    plan = plan_of(page)
    assert [caption for _, _, caption in plan].count("A red barn in a field") == 1

    button(figure(page, plan[0][1]), "Find another picture").click()
    old_barn = choose(page, "an old barn")
    figure(page, old_barn).locator(".rival").first.dblclick(delay=150)
    assert plan_of(page) == plan


def test_what_is_typed_outlives_reloads_and_a_server_that_is_away(page, serve, api, story):
    allow_failed_requests(page)
    chance, expected = random.Random(1), {id: caption for _, id, caption in story}
    for letter in "abcdef":
        id = chance.choice(list(expected))
        figure(page, id).get_by_label("Caption").press("Control+End")
        page.keyboard.type(letter * 3)
        expected[id] += letter * 3
        chance.choice([page.reload, api.restart])()
    assert {id: caption for _, id, caption in plan_of(page)} == expected

    api.stop()
    figure(page, id).get_by_label("Caption").fill("Typed while it was away")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.goto("about:blank")
    again = serve(Desk(api.library), port=api.port)
    page.goto(again.root)
    expect(figure(page, id).get_by_label("Caption")).to_have_value("Typed while it was away")
    assert "Typed while it was away" in downloaded(page, "One page").read_text()

    button(page, "Close the document").click()
    button(page, "Discard A walk").click()
    expect(page.get_by_text("On your desk")).to_have_count(0)
    button(page, "Undo").click()
    page.get_by_role("button", name=re.compile("^A walk")).click()
    button(page, "Undo").click()
    assert {id: caption for _, id, caption in plan_of(page)} == expected
