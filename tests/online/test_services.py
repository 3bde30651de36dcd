import json
import logging
import os
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner import LimnerError, Online, settings
from limner.pictures.credit import credit_text
from limner.sources.online import commons, flickr, openverse
from limner.sources.online.downloads import download
from limner.sources.online.options import plain_phrase
from limner.sources.online.records import plain_text
from limner.sources.online.searching import Searcher
from limner.sources.online.service import Wanted

PATHS = {"openverse": "/v1/images/", "commons": "/w/api.php", "flickr": "/services/rest/"}
RECORDED = Path(__file__).parents[3] / "shared/services"
each_service = pytest.mark.parametrize("service", PATHS)
recorded_replies = pytest.mark.skipif(not RECORDED.is_dir(), reason="no recorded replies")


def searcher(*services, commercial=True, **terms):
    return Searcher(Online(services, **terms), Wanted(commercial))


def titles(pictures):
    return [picture.title for picture in pictures]


def cached_bytes():
    return b"".join(p.read_bytes() for p in settings.cache_folder().rglob("*") if p.is_file())


def recorded(name):
    return json.loads((RECORDED / f"{name}.json").read_text(encoding="utf-8"))


@each_service
def test_results_come_in_order_across_pages_and_then_from_the_cache(site, service):
    wanted = [site.add(f"Fox {n}").title for n in range(70)]
    assert titles(searcher(service).search("fox", 70)) == wanted
    site.seen.clear()
    assert titles(searcher(service).search("fox", 70)) == wanted
    assert not site.seen


@each_service
def test_an_empty_reply_is_no_failure(service):
    asking = searcher(service)
    assert (asking.search("fox"), asking.notes, asking.phrases) == ([], [], ["fox"])


@each_service
def test_only_commercial_licences_unless_widened(site, service):
    site.add("Free fox")
    site.add("Bound fox", licence="by-nc")
    assert titles(searcher(service).search("fox")) == ["Free fox"]
    assert len(searcher(service, commercial=False).search("fox")) == 2


@each_service
def test_unsuitable_words_are_filtered_unless_the_user_says(site, service):
    site.add("Fox")
    site.add("Fox costume", tags=("artisticnude",))
    asking = searcher(service)
    assert titles(asking.search("fox")) == ["Fox"]
    assert "Left out 1 online picture" in asking.notes[0]
    assert len(searcher(service, unfiltered=True).search("fox")) == 2


def test_safe_search_and_the_contact_are_sent(site, monkeypatch):
    monkeypatch.setenv("LIMNER_CONTACT", "me@example.org\r\nX-Evil: é")
    searcher(*PATHS).search("fox")
    first, second, third = site.seen
    assert "mature" not in first.query  # Any value turns safe search off.
    assert first.query["license_type"] == "commercial"
    assert third.query["safe_search"] == "1"
    assert "(me@example.org X-Evil" in second.headers["User-Agent"]
    assert "X-Evil" not in second.headers
    assert "example.org" not in str(first.headers) + str(third.headers)


@each_service
@pytest.mark.parametrize(
    "fault", [(503, b""), (200, b'{"resu'), (200, []), (200, b"{}", {"Content-Length": 99})]
)
def test_a_passing_fault_is_retried(site, service, fault):
    site.add("Fox")
    site.script[PATHS[service]] = [fault, fault]
    assert titles(searcher(service).search("fox")) == ["Fox"]
    assert len(site.seen) == 3


@pytest.mark.parametrize(
    ("service", "body", "requests", "said"),
    [
        ("flickr", {"stat": "fail", "code": 105}, 3, "out of service"),
        ("flickr", {"stat": "fail", "code": 3, "message": "<b>No</b> parameters"}, 1, "No param"),
        ("commons", {"error": {"code": "maxlag"}}, 3, "busy"),
        ("commons", {"error": {"code": "badvalue", "info": "Unknown value."}}, 1, "Unknown value"),
    ],
)
def test_an_error_inside_http_200(site, service, body, requests, said):
    site.add("Fox")
    site.script[PATHS[service]] = [(200, body)] * requests
    asking = searcher(service)
    assert asking.search("fox") == asking.search("owl") == []
    assert said in asking.failures[service]
    assert len(site.seen) == requests
    assert titles(searcher(service).search("fox")) == ["Fox"]


def test_openverse_is_not_asked_past_its_depth_and_a_401_keeps_what_was_found(site):
    for n in range(260):
        site.add(f"Fox owl {n}")
    asking = searcher("openverse")
    assert (len(asking.search("fox", 300)), asking.notes) == (240, [])
    asking.search("owl")
    site.script[PATHS["openverse"]] = [(401, {"detail": "pagination depth may not exceed 20"})]
    assert len(asking.search("owl", 40)) == 20
    assert "pagination depth" in asking.notes[0]


def test_a_short_retry_after_is_obeyed(site):
    site.add("Fox")
    site.script[PATHS["openverse"]] = [(429, b"", {"Retry-After": 1})]
    started = time.time()
    assert titles(searcher("openverse").search("fox")) == ["Fox"]
    assert time.time() >= started + 1


@pytest.mark.parametrize(
    "reply",
    [
        (429, b"", {"Retry-After": 3600}),
        (429, {"detail": "Request was throttled. Expected available in 3600 seconds."}),
        (200, {"results": []}, {"X-RateLimit-Available-anon_sustained": 0}),
    ],
)
def test_a_spent_quota_also_stops_the_next_job_but_not_the_cache(site, reply):
    site.add("Fox")
    searcher("openverse").search("fox")
    site.script[PATHS["openverse"]] = [reply]
    searcher("openverse").search("owl")
    asking = searcher("openverse")
    assert asking.search("hare") == []
    assert titles(asking.search("fox")) == ["Fox"]
    assert "try again in 60 min" in asking.notes[0]
    assert len(site.seen) == 2


def test_openverse_credentials_buy_larger_pages_and_go_nowhere_else(site, new_site, monkeypatch):
    monkeypatch.setenv("LIMNER_OPENVERSE_CLIENT_ID", "my-client")
    with pytest.raises(LimnerError, match="or neither"):
        searcher("openverse")
    monkeypatch.setenv("LIMNER_OPENVERSE_CLIENT_SECRET", "my-5ecret")
    site.script[PATHS["openverse"]] = [(401, {"detail": "The token has expired."})]
    asking = searcher("openverse")
    asking.search("fox")
    assert len(site.requests("/v1/auth")) == 2
    assert b"client_secret=my-5ecret" in site.seen[0].body
    assert site.seen[-1].headers["Authorization"] == "Bearer t0ken5ecret"
    assert site.seen[-1].query["page_size"] == "50"
    other = new_site()
    site.script[PATHS["openverse"]] = [(307, b"", {"Location": f"{other.url}/v1/images/"})]
    asking.search("owl")
    assert not other.seen
    assert b"5ecret" not in cached_bytes()


def test_the_flickr_key_reaches_no_message_cache_or_other_server(site, new_site, caplog):
    caplog.set_level(logging.DEBUG)
    key, other = os.environ["LIMNER_FLICKR_KEY"], new_site()
    site.add(f"Fox {key}")
    said = repr(searcher("flickr").search("fox"))
    for reply in (
        (200, {"stat": "fail", "code": 96, "message": f"Bad signature for {key}"}),
        (302, b"", {"Location": f"{other.url}/services/rest/?api_key={key}"}),
    ):
        site.script[PATHS["flickr"]] = [reply]
        asking = searcher("flickr")
        asking.search("owl")
        said += asking.failures["flickr"]
    assert "Fox" in said and key not in said + caplog.text
    assert key.encode() not in cached_bytes()
    assert not other.seen


def test_a_flickr_key_is_needed_and_may_be_in_the_config_file(site, monkeypatch):
    key = os.environ["LIMNER_FLICKR_KEY"]
    monkeypatch.delenv("LIMNER_FLICKR_KEY")
    with pytest.raises(LimnerError, match="LIMNER_FLICKR_KEY"):
        searcher("flickr")
    site.add("Fox")
    for given_key, found in ("a-wrong-key", 0), (key, 1):
        settings.config_file().write_text(f'flickr_key = "{given_key}"')
        assert len(searcher("flickr").search("fox")) == found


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
