"""What a user does on the page, and what they see there."""

import zipfile

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

FARM = "A red barn stood in the field.\n\nA grey heron waded in the pond."
FARM_PICTURES = {
    "01.jpg": {"caption": "A red barn in a field", "licence": "CC BY-NC 4.0"},
    "02.jpg": {"caption": "A grey heron in a pond", "licence": "CC0"},
    "03.jpg": {"caption": "An old barn", "licence": "CC0"},
}
STORY = """# A walk

Chelsea, a tabby cat, watched us leave.

Nothing much happened for an hour.

Two spaniels peered out of a doorway.

We drank a cup of espresso at a wooden table.
"""


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def screen(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def settle(page):
    """Until the server has answered all that was asked."""
    page.wait_for_function("() => !document.querySelector('[aria-busy=true], .waiting')")


def plan_of(page):
    """(place, picture, caption) for each figure, as shown."""
    settle(page)
    return page.locator("article .placed").evaluate_all(
        """figures => figures.map(f => [Number(f.closest("[data-place]").dataset.place),
            f.dataset.picture, f.querySelector(".caption").value])"""
    )


def tiles_of(page, word=None):
    settle(page)
    within = page if word is None else entry(page, word)
    return within.locator(".tile").evaluate_all("tiles => tiles.map(t => t.dataset.picture)")


def figure(page, picture):
    return page.locator(f'.placed[data-picture="{picture}"]')


def entry(page, word):
    return page.locator(".collage", has=page.get_by_role("heading", name=word, exact=True))


def illustrate(page, text=STORY, pictures=None):
    page.get_by_label("Your text").fill(text)
    button(page, "Illustrate").click()
    expect(page.locator(".sheet article")).to_be_visible()
    return ask_for(page, pictures) if pictures else plan_of(page)


def ask_for(page, pictures):
    page.locator(".bar").get_by_label("Pictures").fill(str(pictures))
    page.keyboard.press("Enter")
    return plan_of(page)


def explain(page, word, pictures=None):
    screen(page, "Explain")
    if pictures:
        page.locator(".ask").get_by_label("Pictures").fill(str(pictures))
    page.get_by_label("Word", exact=True).fill(word)
    page.keyboard.press("Enter")
    return tiles_of(page)


def word_box(page):
    return page.get_by_label("Words, one on a line")


def explain_list(page, text):
    screen(page, "Explain")
    button(page, "A list").click()
    word_box(page).fill(text)
    button(page, "Explain them").click()
    settle(page)


def choose(page, text=""):
    """In the open picker: the first picture that is offered, or that a search finds."""
    if text:
        page.locator("dialog").get_by_role("searchbox").fill(text)
        page.keyboard.press("Enter")
    settle(page)
    thumb = page.locator("dialog .thumb:enabled").first
    id = thumb.get_attribute("data-key").removeprefix("thumb:")
    thumb.click()
    settle(page)
    return id


def narrow(page, label):
    page.locator(".scope").click()
    page.locator("dialog").get_by_label(label).check()
    page.keyboard.press("Escape")


def drop(page, files):
    """`files` has the bytes for each name."""
    transfer = page.evaluate_handle(
        """files => { const transfer = new DataTransfer();
            for (const [name, bytes] of files) transfer.items.add(new File(
                [new Uint8Array(bytes)], name, {type: name.endsWith(".jpg") ? "image/jpeg" : ""}));
            return transfer; }""",
        [[name, list(data)] for name, data in files.items()],
    )
    page.dispatch_event("main", "drop", {"dataTransfer": transfer})


def saved(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path()


def downloaded(page, kind):
    button(page, "Download").click()
    return saved(page, page.locator("dialog").get_by_role("button", name=kind))


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def come_back(page):
    """As when the user returns from another window."""
    with page.expect_response("**/api/status"):
        page.evaluate("dispatchEvent(new Event('focus'))")


def allow_failed_requests(page):
    """The browser logs every answer that is not a success."""
    page.errors.allowed.append("Failed to load resource")


def assert_accessible(page, also_dark=False):
    for scheme in ["dark"] * also_dark + ["light"]:
        page.emulate_media(color_scheme=scheme)
        only = {"runOnly": ["color-contrast"]} if scheme == "dark" else {}
        options = {"resultTypes": ["violations"], "preload": False, **only}
        found = Axe().run(page, options=options).response["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert not serious, [(each["id"], each["nodes"][0]["html"]) for each in serious]
    assert_fits_a_phone(page)


def assert_fits_a_phone(page):
    """Also with text of twice the size."""
    size = page.viewport_size
    page.set_viewport_size({"width": 340, "height": 700})
    too_wide = page.evaluate(
        """() => ["100%", "200%", ""].flatMap(size => {
            document.documentElement.style.fontSize = size;
            const boxes = [document.documentElement, ...document.querySelectorAll(".inside")];
            if (boxes.every(box => box.scrollWidth <= box.clientWidth)) return [];
            const out = [...document.querySelectorAll("body *")]
                .filter(each => each.getBoundingClientRect().right > innerWidth);
            return [[size, out.slice(0, 3).map(each => each.outerHTML.slice(0, 80))]]; })"""
    )
    assert not too_wide, too_wide
    page.set_viewport_size(size)
