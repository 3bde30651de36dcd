import logging
import os
import time

import pytest
from online.searching import PATHS, searcher, titles

from limner import LimnerError, settings

each_service = pytest.mark.parametrize("service", PATHS)


def cached_bytes():
    return b"".join(p.read_bytes() for p in settings.cache_folder().rglob("*") if p.is_file())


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
