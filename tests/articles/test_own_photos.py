"""A writer's own photos: outings, order, dates and places."""

from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from samples import EXAMPLES, exif, save_picture

from limner import Filters, Library, Picture, Text, illustrate
from limner.arrays import unit
from limner.articles.auto.arranging import Arrangement
from limner.articles.auto.outings import same_outing
from limner.articles.model import shipped
from limner.pictures.sequence import earlier

ARTICLE = EXAMPLES / "article.md"
START = datetime(2026, 7, 4, 9)
LAKE = "Our two spaniels swam in the lake all afternoon."


def stems(plan):
    return [placement.picture.path.stem for placement in plan.placements]


def roll(describe):
    """Eight outings of six photos, which look somewhat alike within each."""
    rng = np.random.default_rng(0)
    vectors = unit(np.repeat(rng.normal(size=(8, 64)), 6, axis=0) + rng.normal(size=(48, 64)))
    pictures = [Picture(**describe(n, rng)) for n in range(48)]
    together = same_outing(pictures, vectors @ vectors.T, shipped().outing_goes_on)
    truth = np.equal.outer(*[np.arange(48) // 6] * 2)
    return together[truth & ~np.eye(48, dtype=bool)].mean(), together[~truth].mean()


def at(hours):
    return (START + timedelta(hours=float(hours))).isoformat(timespec="seconds")


@pytest.mark.parametrize(
    "describe",
    [
        lambda n, _: {"taken": at(n // 6 * 200 + n % 6 / 2)},
        lambda n, _: {"taken": at(n // 6 * 200)[:10]},
        lambda n, _: {"path": Path(f"/roll/IMG_{n + 95}.jpg")},
        lambda n, _: {"path": Path(f"/roll/IMG_{n}.jpg"), "taken": at(0)},
        lambda n, _: {"group": f"album {n // 6}"},
    ],
)
def test_outings_are_known_by_whatever_there_is(describe):
    within, between = roll(describe)
    assert within > 0.45 and between < 0.1


@pytest.mark.parametrize(
    "describe",
    [
        lambda n, rng: {"taken": at(rng.integers(8) * 200 + rng.random())},
        lambda n, _: {"taken": at(0)},
        lambda n, _: {"path": Path(f"/stock/{n * 29 % 48}.jpg")},
        lambda n, _: {"group": f"drawer {n % 7}"},
    ],
)
def test_times_numbers_and_folders_that_mean_nothing_are_ignored(describe):
    assert roll(describe) == (0, 0)


@pytest.mark.parametrize("seed", range(5))
def test_order_settles_what_pixels_leave_open_and_yields_to_what_they_show(seed):
    rng = np.random.default_rng(seed)
    order = rng.permutation(6)
    before = earlier([Picture(taken=at(n)) for n in order])
    logits, words = rng.normal(size=(6, 13)) / 10, np.arange(13) * 80
    places = Arrangement(logits, before, words, np.zeros(0, int)).places(shipped().arranging)
    assert places.argsort().tolist() == order.argsort().tolist() and len({*places}) == 6
    logits[last := order.argmax(), 1] = 12
    assert (
        Arrangement(logits, before, words, np.zeros(0, int)).places(shipped().arranging)[last] == 1
    )


def test_all_places_every_picture_once_and_in_order(captioned, tmp_path):
    save_picture(tmp_path / "photos/IMG_2.jpg", 2)
    save_picture(tmp_path / "photos/IMG_9.jpg", 2, size=(240, 160))
    rows = {f"IMG_{n}.jpg": {"taken": at(n)} for n in (1, 2, 3, 4, 9)}
    library = Library.of(captioned(rows), pixels=False)
    plan = illustrate(ARTICLE, library, all_pictures=True)
    assert len(stems(plan)) == 4 and stems(plan) == sorted(stems(plan))
    assert len({placement.paragraph for placement in plan.placements}) == 4
    assert "Left out 1 picture" in plan.notes[0]
    assert illustrate(plan.to_bytes(), library, all_pictures=True).placements == []
    only = Filters(only_pictures=["IMG_4", "IMG_1"])
    assert stems(illustrate(ARTICLE, library, all_pictures=True, filters=only)) == [
        "IMG_1",
        "IMG_4",
    ]


def test_each_section_gets_one_if_it_has_a_fit(example_library):
    text = (
        "# Away\n\n## Birds\n\nA nuthatch clung to a tree trunk.\n\nDandelions went to seed.\n\n"
        "## Tax\n\nDeferred liabilities arise when profits differ in time.\n\n"
        "## Home\n\nOur tabby cat with green eyes was waiting."
    )
    plan = illustrate(Text(text), example_library, each_section=True)
    assert len(plan.placements) == 2 and stems(plan)[1] == "cat"
    assert illustrate(plan.to_bytes(), example_library, each_section=True).placements == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"---\ndate: 2026-07-06\n---\n\n{LAKE}", "b"),
        (f"---\ndate: 2019-05-02\n---\n\n{LAKE}", "a"),
        (f"{LAKE} That was on 4 July 2026.", "b"),
        (f"We spent the weekend in Annecy. {LAKE}", "a"),
        (f"We spent the weekend in Toronto. {LAKE}", "b"),
    ],
)
def test_the_photo_of_the_occasion_wins(captioned, text, expected):
    rows = {
        "a.jpg": {"taken": "2019-05-01 10:00", "latitude": 45.9, "longitude": 6.13},
        "b.jpg": {"taken": "2026-07-04 10:00", "latitude": 43.65, "longitude": -79.38},
    }
    library = Library.of(
        captioned({f: row | {"caption": "Spaniels in a lake"} for f, row in rows.items()})
    )
    plan = illustrate(Text(text), library, 1)
    assert stems(plan) == [expected]
    assert not any(word in plan.to_json() for word in ("France", "Canada", "45.9", "43.65"))


@pytest.mark.parametrize(
    ("caption", "text", "rival"),
    [
        (
            "Hurricane Katrina floods the streets of a coastal city.",
            "Hurricane {} flooded the streets of the coastal city. They say {} is the worst yet.",
            ("Katrina", "Milton"),
        ),
        (
            "President George H. W. Bush speaks at the White House.",
            "President George {} Bush spoke at the White House. The president answered questions.",
            ("H. W.", "W."),
        ),
        (
            "Tents at a camp for refugees in Jordan.",
            "Rows of tents fill a camp for refugees in {}. Aid groups in {} expect more to come.",
            ("Jordan", "Turkey"),
        ),
        (
            "Runners cross the finish line of the marathon in 2013.",
            "Runners crossed the finish line of the marathon in {}. The race of {} set a record.",
            ("2013", "2024"),
        ),
    ],
)
def test_a_rival_is_left_out_and_offered_with_its_reason(captioned, caption, text, rival):
    library = Library.of(captioned({"a.jpg": caption, "b.jpg": "A tabby cat with green eyes"}))
    same, other = (
        Text(f"{text.format(name, name)}\n\nOur tabby cat has green eyes.") for name in rival
    )
    assert stems(illustrate(same, library, 2)) == ["a", "b"]
    plan = illustrate(other, library, 2)
    assert stems(plan) == ["b"] and "may mislead" in plan.notes[0]
    [reason] = plan.placements[0].alternatives[0].cautions
    assert rival[0] in reason and rival[1] in reason
    assert [reason] in [
        each.cautions for each in illustrate(other, library, 2, fill=True).placements
    ]


@pytest.mark.parametrize(
    ("elsewhere", "beside", "left_out"),
    [
        ("Last year we wrote from Amman.", "", True),
        ("Jordanian officials have not replied.", "", True),
        ("", "Most of them are bound for Amman.", False),
        ("", "It is run by the Jordanian army.", False),
    ],
)
def test_only_its_own_paragraph_can_imply_a_captions_place(captioned, elsewhere, beside, left_out):
    library = Library.of(captioned({"a.jpg": "Tents at a camp for refugees in Jordan."}))
    camp = "Rows of tents fill a camp for refugees in Turkey. Aid groups in Turkey expect more."
    plan = illustrate(Text(f"{camp} {beside}\n\nDonations have doubled. {elsewhere}"), library, 1)
    assert stems(plan) == ([] if left_out else ["a"])


PHOTOS = EXAMPLES / "pictures/photos"
FITTING = "dandelions", "nuthatch", "stream", "sunset"
UNRELATED = "espresso", "rocket", "clock", "drum", "cat"


def bare_photos(folder, names, *, hours_apart=None):
    """With no words, and under names that say nothing."""
    folder.mkdir(exist_ok=True)
    for n, name in enumerate(names):
        taken = at(n * (hours_apart or 0)).replace("-", ":").replace("T", " ")
        tags = {} if hours_apart is None else {"exif": exif(DateTimeOriginal=taken)}
        Image.open(PHOTOS / f"{name}.jpg").save(folder / f"x{name[::-1]}x.jpg", **tags)
    return Library.of(folder)


def placed(text, library, k):
    placements = illustrate(text, library, k, draft_alt=False).placements
    return {p.picture.path.stem[-2:0:-1]: (p.paragraph, p.confidence) for p in placements}


@pytest.mark.pixel_model
def test_a_date_speaks_only_for_photos_of_its_day_that_show_something(real_models, tmp_path):
    names = "dogs", "stream", "dragonfly", "nuthatch", "sunset"
    library = bare_photos(tmp_path / "roll", names, hours_apart=1)
    text = (
        "Two spaniels stuck their heads through the old barn door, one above the other.\n\n"
        "The track follows a stream that drops in little waterfalls between mossy rocks.\n\n"
        "Lunch was bread, cheese and an argument about the map, which I lost.\n\n"
        "From the summit we saw the sun go down behind ridge after ridge of hills."
    )
    dated, undated = (
        placed(Text(f"---\ntitle: In the hills\n{line}---\n\n{text}"), library, 5)
        for line in (f"date: {at(30)[:10]}\n", "")
    )
    assert dated["stream"][1] > undated["stream"][1] + 0.1
    assert dated.get("nuthatch") == undated.get("nuthatch")


@pytest.mark.pixel_model
def test_unrelated_photos_change_no_place_and_no_confidence(real_models, tmp_path):
    before = placed(ARTICLE, bare_photos(tmp_path / "few", FITTING), 3)
    assert len(before) == 3
    assert placed(ARTICLE, bare_photos(tmp_path / "many", FITTING + UNRELATED), 3) == before


@pytest.mark.pixel_model
@pytest.mark.parametrize("hours_apart", [None, 0.2])
def test_a_chatty_post_gets_each_photo_by_its_own_paragraph(real_models, tmp_path, hours_apart):
    post = Text(
        "# A slow Sunday\n\nI had meant to do the accounts, and did nothing of the kind.\n\n"
        "First things first: a tiny cup of espresso on its saucer, drunk standing up.\n\n"
        "Our tabby cat stared at me with her green eyes until I gave in and fed her.\n\n"
        "The accounts can wait until next week, when I am told that the portal reopens."
    )
    library = bare_photos(tmp_path / "roll", UNRELATED + FITTING, hours_apart=hours_apart)
    places = {name: place for name, (place, _) in placed(post, library, 4).items()}
    assert places == {"espresso": 2, "cat": 3}
