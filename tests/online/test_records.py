"""What the services say about a picture, as Limner's records."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from online.searching import PATHS, searcher, titles

from limner.pictures.credit import credit_text
from limner.sources.online import commons, flickr, openverse
from limner.sources.online.downloads import download
from limner.sources.online.options import plain_phrase
from limner.sources.online.records import plain_text

RECORDED = Path(__file__).parents[3] / "shared/services"
recorded_replies = pytest.mark.skipif(not RECORDED.is_dir(), reason="no recorded replies")


def recorded(name):
    return json.loads((RECORDED / f"{name}.json").read_text(encoding="utf-8"))


def commons_file(site, number, **said):
    said = {"ObjectName": f"Fox {number}", "Artist": "Ann", "LicenseShortName": "CC0", **said}
    info = {
        "url": f"{site.url}/full/{number}",
        "descriptionurl": f"https://commons.example/File:{number}",
        "extmetadata": {name: {"value": value} for name, value in said.items()},
    }
    return {"pageid": number, "index": number, "imageinfo": [info]}


def from_commons(site, *files):
    site.script[PATHS["commons"]] = [(200, {"batchcomplete": True, "query": {"pages": files}})]
    return searcher("commons").search("fox")


def test_a_lone_hit_on_commons_is_its_latest_upload(site):
    latest, first = commons_file(site, 1), commons_file(site, 1, ObjectName="Old fox")
    onward = {"iistart": "2009-01-01T00:00:00Z", "continue": "||"}
    site.script[PATHS["commons"]] = [
        (200, {"continue": onward, "query": {"pages": [latest]}}),
        (200, {"batchcomplete": True, "query": {"pages": [first]}}),
    ]
    assert (titles(searcher("commons").search("fox", 60)), len(site.seen)) == (["Fox 1"], 1)


def test_commons_files_whose_rights_are_in_doubt_are_not_offered(site):
    marks = [
        {"NonFree": "false"},
        {"NonFree": "true"},
        {"NonFree": 1},
        {"DeletionReason": "Copied from a newspaper"},
        {"DeletionReason": ""},
        {"Categories": "Foxes|Deletion requests May 2026"},
        {"Categories": "Media missing permission as of 3 May 2026"},
    ]
    files = [commons_file(site, number, **said) for number, said in enumerate(marks)]
    assert titles(from_commons(site, *files)) == ["Fox 0"]
    asked = site.seen[0].query["iiextmetadatafilter"].split("|")
    assert {"NonFree", "DeletionReason", "AuthorCount"} <= set(asked)


def test_co_authors_on_commons_are_credited(site):
    files = [commons_file(site, n, AuthorCount=n, Artist="Ann &amp; Co") for n in (1, 2, "3")]
    assert [picture.creator for picture in from_commons(site, *files)] == [
        "Ann & Co",
        "Ann & Co and 1 other author",
        "Ann & Co and 2 other authors",
    ]


@pytest.mark.parametrize(
    ("name", "width", "copy"),
    [
        ("Fox.jpg", 6000, "thumb/4/4a/Fox.jpg/1280px-Fox.jpg"),
        ("Fox.tif", 6000, "thumb/4/4a/Fox.tif/lossy-page1-1280px-Fox.tif.jpg"),
        ("Fox.svg", 600, "thumb/4/4a/Fox.svg/1280px-Fox.svg.png"),
        ("Fox.jpg", 1280, "4/4a/Fox.jpg"),
    ],
)
def test_wikimedias_files_come_scaled_and_with_the_contact_through_openverse(
    site, name, width, copy
):
    url = f"{site.url}/wikipedia/commons/4/4a/{name}"
    site.add("Fox", extra={"url": url, "width": width, "height": width // 2})
    [picture] = searcher("openverse").search("fox")
    download(picture.url, picture.service)
    download(f"{site.url}/full/0", picture.service)
    _, wikimedias, another = site.seen
    assert (wikimedias.path, picture.width) == (f"/wikipedia/commons/{copy}", 1280)
    assert picture.height == 640
    assert "operator@example.org" in wikimedias.headers["User-Agent"]
    assert "operator" not in another.headers["User-Agent"]


def test_odd_records_are_cleaned_or_dropped(site):
    site.add("<i>Fox</i> &amp; cub<script>x()</script>", extra={"creator_url": "javascript:x()"})
    site.add("Fox", extra={"title": None, "creator": None, "tags": None, "width": None})
    for odd in {"url": "file:///a"}, {"tags": 3}, {"mature": True}, {"license": "sampling+"}:
        site.add("Fox", extra=odd | {"license_url": None})
    first, second = searcher("openverse", commercial=False).search("fox")
    assert (first.title, first.creator_url) == ("Fox & cub", "")
    assert credit_text(second) == (
        "“Untitled” by an unknown author, CC BY 2.0, via Openverse "
        "(https://photos.example/1, https://creativecommons.org/licenses/by/2.0/)"
    )


def test_hidden_html_is_left_out_and_blocks_are_parted():
    html = 'A<b>n</b><p>owl</p><div style="display: none;"><div>QS</div>:P</div>at<br>dusk'
    assert plain_text(html) == "An owl at dusk"


@given(st.text("<>![-/&#;\"'= \n\x00\x1babdiv1"))
def test_any_html_gives_one_printable_line(html):
    assert plain_text(html).isprintable()


@given(st.lists(st.sampled_from([*'":|*()-+&\n é', "OR", " NOT ", "long" * 20])).map("".join))
def test_a_phrase_is_short_and_has_no_operator(text):
    phrase = plain_phrase(f'-{text} OR insource:"a"*')
    assert 0 < len(phrase) <= 200 and len(phrase.split()) <= 12
    assert not set(phrase) & set('":|*()-+&\n') and "OR" not in phrase.split()


@pytest.mark.parametrize(
    ("version", "path", "name"),
    [("2.1", "2.1/jp/", "2.1 JP"), ("3.0", "3.0/no/", "3.0 NO"), ("2.5", "2.5/scotland/", "2.5")],
)
def test_a_licence_keeps_its_port_and_its_address(site, version, path, name):
    url = f"http://creativecommons.org/licenses/by-sa/{path}deed.en"
    site.add("Fox", licence="by-sa", extra={"license_version": version, "license_url": url})
    short = f"CC BY-SA {path.replace('/', ' ').strip()}"
    [first] = from_commons(site, commons_file(site, 1, LicenseShortName=short, LicenseUrl=url))
    [second] = searcher("openverse").search("fox")
    for licence in first.licence, second.licence:
        assert licence.name.startswith(f"CC BY-SA {name}") and licence.url == url


@recorded_replies
def test_recorded_openverse_replies():
    [picture], last = openverse.parse_page(recorded("openverse/search_last_page"))
    assert credit_text(picture).startswith("“000742 - Alcalá de Henares” by M.Peinado, CC BY 2.0")
    assert (last, picture.width, picture.licence.commercial) == (1, 1024, True)
    assert {"quixote", "book"} <= set(picture.tags)
    assert openverse.parse_page(recorded("openverse/empty")) == ([], 0)


@recorded_replies
def test_recorded_commons_replies(site):
    pages, onward, whole = commons.parse_reply(recorded("commons/search"))
    photo, scan = commons.pictures_of(pages)
    assert (onward["gsroffset"], whole, photo.licence.name) == (2, True, "Public domain")
    assert photo.caption.startswith("Title: Col. John") and "Milhollen & Kaplan" in photo.caption
    assert "John S. Mosby" in photo.tags and "PD-old-100-expired" not in photo.tags
    assert ".tif.jpg?" in scan.url and "lossy-page1-330px-" in scan.thumbnail_url
    parts = ["continue_1", "continue_2", "continue_3", "built_empty"]
    site.script[PATHS["commons"]] = [(200, recorded(f"commons/{part}")) for part in parts]
    merged = {picture.title: picture for picture in searcher("commons").search("volcano")}
    assert merged["Minchinmavida Volcano"].caption == "Vulcano Minchinmavida Cile"
    assert site.seen[1].query["gucontinue"].startswith("Edvard_Munch")


@recorded_replies
def test_recorded_flickr_replies():
    reply = recorded("flickr/search_last_page")
    pictures, _ = flickr.parse_photos(reply)
    assert len(pictures) == len(reply["photos"]["photo"])
    assert credit_text(pictures[0]).startswith(
        "“Warsy (église) • 7433” by markustrois, CC BY-NC-SA"
    )
    assert pictures[0].names == "Warsy (Somme, France) -"
    bare, last = flickr.parse_photos(recorded("flickr/list_first_page"))
    assert (last, bare[0].url) == (
        635,
        "https://live.staticflickr.com/200/477842380_ee69046f6f.jpg",
    )
    assert flickr.parse_related(recorded("flickr/related"))[:2] == ["fighters", "dave"]
    assert flickr.parse_groups(recorded("flickr/groups_search"))[0][0] == "1456145@N22"
    assert flickr.parse_related(recorded("flickr/error_112")) == []
