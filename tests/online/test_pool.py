"""Online pictures through the API and the command, as a user meets them."""

import json
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from PIL import Image
from samples import encoded, scene
from small_encoders import Colours

import limner
from limner import settings
from limner.articles.article import Article
from limner.articles.queries import search_for
from limner.documents.reading import read_document
from limner.encoders.minilm import MiniLM
from limner.library.online import suitability
from limner.library.online.fetching import fetched
from limner.library.supply import Supply

TEXT = """# Life on the coast

The lighthouse at Cape Wrath guides ships through the fog. Keepers lived in the lighthouse all year.

Write to keeper@example.org, quoting passcode7Q or www.example.org/private, to arrange a visit.

Puffins nest on the cliffs in spring. The puffins carry sand eels to their burrows.
"""


@pytest.fixture
def post(tmp_path, site):
    site.add("The lighthouse at Cape Wrath in fog", tags=("ships",))
    site.add("Puffins carry sand eels on the cliffs", tags=("burrows",))
    site.add("A lighthouse guides ships")
    site.add("A tractor")
    path = tmp_path / "post.md"
    path.write_text(TEXT)
    return path


@pytest.fixture
def seeing(tmp_path):
    """An empty library to whose picture model a red picture looks unsafe."""
    colours = dict.fromkeys(suitability.UNSAFE, (255, 0, 0)) | {"landscape": (0, 128, 128)}
    encoder = Colours(colours=colours)
    encoder.calibration = replace(encoder.calibration, usual=0.95)
    return limner.Library(tmp_path / "library", picture_encoder=encoder)


RED = 200, encoded(Image.new("RGB", (60, 40), "red"))


def plan_for(post, library=None, k=2, **options):
    return limner.illustrate(post, library, k, fill=True, **{"online": ["openverse"]} | options)


def numbers(plan):
    return sorted(int(each.picture.url.rpartition("/")[2]) for each in plan.placements)


@pytest.mark.parametrize("service", ["openverse", "commons", "flickr"])
def test_a_writer_without_a_library_gets_credited_pictures(post, site, command, service):
    ran = command("illustrate", post, "-k", 2, "--fill", "--online", service)
    written = post.with_name("post.illustrated.md").read_text()
    assert ran.status == 0
    assert written.count("https://creativecommons.org/licenses/by/2.0/") == 2
    assert "Puffins carry" in written and "owner" in written
    assert ("not endorsed" in ran.err) == (service != "commons")
    assert (len(site.requests("/full")), site.requests("/small")) == (2, [])
    assert not settings.default_library().exists()


def test_json_lists_every_phrase_sent_and_a_repeat_sends_nothing(post, site, command):
    site.script["/full/0"] = [(404, b"")]
    line = "illustrate", post, "-k", 2, "--fill", "--online", "openverse", "--json"
    plan = json.loads(command(*line).out)
    assert plan["phrases"] == [seen.query["q"] for seen in site.requests("/v1")]
    assert 0 < len(plan["phrases"]) <= 12
    assert all(len(phrase.split()) <= 2 for phrase in plan["phrases"])
    site.seen.clear()
    assert json.loads(command(*line).out) == plan
    assert not site.seen


def test_phrases_are_broadened_and_hold_nothing_private(post):
    article, sent = Article.of(read_document(post)), []
    search_for(article, 30, MiniLM(), lambda q: sent.append(q) or [], lambda q: q != "lighthouse")
    assert sent[sent.index("Cape Wrath") + 1] in ("Cape", "Wrath")
    assert "puffins" in sent and "lighthouse" not in sent
    assert not {"example", "org", "passcode", "private"} & set(" ".join(sent).split())


def test_nothing_goes_online_unasked(post, site, command, captioned):
    ran = command("illustrate", post)
    assert ran.status == 1 and "--online openverse" in ran.err
    with pytest.raises(limner.LimnerError, match="online"):
        limner.illustrate(post, None)
    script = (
        "import sys, limner; _, text, photos = sys.argv; "
        "limner.illustrate(text, limner.Library.of(photos), fill=True)"
        ".write(); print({'httpx2', 'tenacity', 'pyrate_limiter'} & set(sys.modules))"
    )
    line = [sys.executable, "-c", script, post, captioned({"a.jpg": "A lighthouse"})]
    assert subprocess.run(line, capture_output=True, text=True, check=True).stdout == "set()\n"
    assert not site.seen


@pytest.mark.parametrize("method", ["auto", "paper", "keywords"])
def test_a_failed_download_falls_back_on_the_next_choice(post, site, method):
    [first] = numbers(plan_for(post, k=1, method=method))
    shutil.rmtree(settings.cache_folder())
    site.script[f"/full/{first}"] = [(200, b"<html>Gone</html>")]
    plan = plan_for(post, k=1, method=method)
    assert numbers(plan) not in ([first], [])
    assert f"Cannot use https://photos.example/{first}" in plan.notes[0]


@pytest.mark.parametrize("method", ["auto", "paper", "keywords"])
def test_when_every_download_fails_the_plan_is_empty_and_says_why(post, site, method):
    site.script.update({f"/full/{n}": [(403, b"")] for n in range(4)})
    plan = plan_for(post, method=method)
    assert not plan.placements and "HTTP 403" in plan.notes[0]


@pytest.mark.parametrize("text", ["It is so.", "2024 — 17", "灯台は霧の中で船を導く。"])
def test_a_text_with_next_to_nothing_to_search_for(post, text):
    post.write_text(text, encoding="utf-8")
    assert not plan_for(post).placements


def test_one_picture_at_two_addresses_is_used_once(post, site):
    site.script["/full/2"] = [(200, encoded(scene("0"), "PNG"))]
    assert numbers(plan_for(post, k=3)) in ([0, 1], [1, 2])


def test_a_saved_plan_fetches_what_it_lacks(post, site, tmp_path):
    plan = plan_for(post, k=1)
    plan.placements[0].picture = rival = plan.placements[0].alternatives[0].picture
    assert rival.path is None
    plan.save(tmp_path / "plan.json")
    assert rival.page_url in limner.Plan.load(tmp_path / "plan.json").write().read_text()


def test_services_and_a_library_combine_and_survive_an_outage(post, site, captioned):
    library = limner.Library.of(captioned({"a.jpg": "Keepers outside their lighthouse"}))
    site.script["/w/api.php"] = [(503, b"")] * 3
    plan = plan_for(post, library, 4, online=["commons", "openverse", "flickr"])
    assert Counter(each.picture.service for each in plan.placements) == {"": 1, "openverse": 3}
    assert "Wikimedia Commons could not be searched: it is out of service" in plan.notes[0]


def test_with_nothing_found_an_outage_is_an_error_and_no_match_is_a_note(post, site, command):
    site.photos.clear()
    site.script["/v1/images/"] = [(500, b"")] * 3
    ran = command("illustrate", post, "--online", "openverse")
    assert (ran.status, ran.err.count("\n")) == (1, 1)
    assert "nothing else matches" in plan_for(post).notes[0]


def test_filters_hold_for_online_pictures(post, site):
    site.photos[2].licence = "by-nd"
    filters = limner.Filters(modifiable=True, exclude_tags=["burrows"])
    assert numbers(plan_for(post, k=3, filters=filters)) == [0]


def test_threads_share_the_cache(post):
    with ThreadPoolExecutor(4) as threads:
        plans = list(threads.map(plan_for, [post] * 4))
    assert len(plans[0].placements) == 2 and all(plan == plans[0] for plan in plans)


def test_the_search_command(post, site, command):
    ran = command("search", "lighthouse", "fog", "--online", "openverse,commons")
    assert "“The lighthouse at Cape Wrath in fog” by owner, CC BY 2.0" in ran.out
    site.seen.clear()
    for bad in (
        ["nude", "--online", "commons"],
        ["fox", "--online", "bing"],
        ["?", "--online=flickr"],
    ):
        ran = command("search", *bad)
        assert (ran.status, ran.err.count("\n"), site.seen) == (1, 1, [])


def test_a_library_keeps_refreshes_and_removes_a_search(post, site, command):
    site.photos[2].licence = "by-nc"
    ran = command("index", "--online", "openverse", "lighthouse", "--allow-noncommercial")
    assert "openverse:lighthouse: 2 pictures added" in ran.out
    assert not site.requests("/full")
    library = limner.Library()
    assert numbers(plan_for(post, library, online=())) == [0, 2]
    (supply := Supply(library, online=["openverse"])).ask("ships")
    assert supply.collection.size == 2

    shutil.rmtree(settings.cache_folder())
    site.script["/v1/images/"] = [(503, b"")] * 3
    assert (command("index").status, len(library)) == (1, 2)
    site.photos[0].title, site.photos[3].title = "A boat", "A red lighthouse"
    assert "1 picture added, 1 removed, 1 unchanged" in command("index").out
    assert "2 pictures removed" in command("index", "--remove", "openverse:lighthouse").out
    assert command("index", "--online", "openverse", post.parent).status == 1


def test_a_word_is_sampled_over_owners_and_groups(site):
    for n in range(30):
        site.add(f"Fox {n}", tags=("fox", "vulpes", "nsfw")[: 2 + (n == 29)], owner="prolific")
    for n, group in enumerate(["Town", "Town", "Snow", "Snow", "Foxes 18+"]):
        site.add("Fox", tags=("fox",), owner=f"owner{n}", group=group)
    supply = Supply(None, online=["flickr"])
    assert supply.gather("fox", 6, 0) == ["fox", "vulpes"]
    pictures = [entry.picture for entry in supply.collection.entries(supply.collection.ids)]
    assert {picture.group for picture in pictures} == {"", "Town", "Snow"}
    assert len({picture.creator for picture in pictures}) == len(pictures) == 6
    assert all(fetched(picture).path.is_file() for picture in pictures)


def test_pixels_are_checked_where_the_model_is(post, site, seeing):
    site.script.update({"/full/0": [RED], "/small/0": [RED]})
    assert numbers(plan_for(post, seeing, k=3)) == [1, 2]
    plan = plan_for(post, seeing, k=3, online=limner.Online("openverse", unfiltered=True))
    assert numbers(plan)[0] == 0
    assert all(each.picture.unfiltered for each in limner.Plan.from_dict(plan.to_dict()).placements)
    hits = limner.search("lighthouse", seeing, online=["openverse"])
    assert [hit.picture.title for hit in hits] == ["A lighthouse guides ships"]


def test_a_picture_host_that_fails_is_named(post, site, seeing):
    site.script.update(
        {f"/{size}/{n}": [(503, b"")] * 4 for size in ("small", "full") for n in (0, 2)}
    )
    with pytest.raises(limner.LimnerError, match="out of service"):
        limner.search("lighthouse", seeing, online=["openverse"])


def test_only_a_short_list_of_thumbnails_is_looked_at(site, seeing):
    for n in range(8):
        site.add(f"Fox {n}", owner=str(n))
    site.script.update({"/small/0": [RED], "/small/1": [(404, b"")]})
    (supply := Supply(seeing, online=["openverse"])).gather("fox", 8, look_at=3)
    entries = supply.collection.entries(supply.collection.ids)
    assert sorted(entry.pixels is not None for entry in entries) == [*[False] * 5, True, True]
    assert (len(site.requests("/small")), len(site.requests("/full"))) == (3, 1)
