from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from time import time

import pytest

from limner import Online
from limner.sources.online.deadline import Deadline
from limner.sources.online.downloads import LARGEST, LARGEST_THUMBNAIL, download
from limner.sources.online.failures import Cause, DownloadError
from limner.sources.online.searching import Searcher
from limner.sources.online.service import Wanted


def cause(url, deadline, largest=LARGEST):
    try:
        download(url, "openverse", largest, deadline=deadline)
    except DownloadError as error:
        return error.cause
    return None


def test_a_host_that_hangs_is_given_up_on_by_every_thread(site, new_site, monkeypatch):
    monkeypatch.setenv("LIMNER_TIMEOUT", "0.2")
    stuck, deadline = new_site(), Deadline(60)
    stuck.script = {f"/{n}": [stuck.hang] for n in range(20)}
    with ThreadPoolExecutor(8) as pool:
        causes = set(pool.map(lambda path: cause(stuck.url + path, deadline), stuck.script))
    assert (causes, len(stuck.seen) <= 3) == ({Cause.TOO_SLOW}, True)
    [note] = deadline.notes
    assert note.code == "too-slow" and f"127.0.0.1:{stuck.port}" in note
    monkeypatch.delenv("LIMNER_TIMEOUT")
    assert cause(f"{site.url}/full/1", deadline) is None
    assert cause(f"{stuck.url}/full/1", Deadline()) is None


def test_a_host_is_given_up_on_only_after_failures_in_a_row(site):
    site.script = {f"/{n}": [(503, b"")] * 2 for n in range(20)}
    deadline = Deadline()
    for n in range(3):
        assert cause(f"{site.url}/{n}", deadline) is Cause.OUT_OF_SERVICE
        assert cause(f"{site.url}/gone/{n}", deadline) is Cause.REFUSED
        assert cause(f"{site.url}/full/{n}", deadline) is None
    site.seen.clear()
    assert {cause(f"{site.url}/{n}", deadline) for n in range(3, 20)} == {Cause.OUT_OF_SERVICE}
    assert len(site.seen) == 6 and "HTTP 503" in deadline.notes[0]
    assert cause(f"{site.url}/full/1", deadline) is None  # From the cache.


def test_broken_thumbnails_do_not_rule_out_whole_pictures(site):
    site.script = {f"/{n}": [(502, b"")] * 2 for n in range(5)}
    deadline = Deadline()
    assert all(cause(site.url + path, deadline, LARGEST_THUMBNAIL) for path in site.script)
    assert cause(f"{site.url}/full/1", deadline) is None


def test_searches_and_downloads_share_one_deadline(site):
    site.script["/v1/images/"] = [site.hang]
    searcher = Searcher(Online(["openverse", "commons"]), Wanted(), deadline := Deadline(0.3))
    assert searcher.search("fox") == []
    assert [note.code for note in searcher.notes] == ["out-of-time"] * 2
    assert cause(f"{site.url}/full/1", deadline) is Cause.OUT_OF_TIME
    assert not site.requests("/w") + site.requests("/full")
    assert deadline.notes[0].code == "out-of-time"


def test_the_clock_runs_only_while_something_waits():
    deadline = Deadline(5)
    assert deadline.left == deadline.left == 5
    deadline.sleep(0.02)
    assert deadline.left == deadline.left < 5


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_retry_after_stops_the_hosts_next_download_in_any_job(site, new_site, as_date):
    after = formatdate(time() + 600, usegmt=True) if as_date else 600
    site.script["/full/1"] = [(429, b"", {"Retry-After": after})]
    assert cause(f"{site.url}/full/1", Deadline()) is Cause.RATE_LIMITED
    with pytest.raises(DownloadError, match="try again in 10 min"):
        download(f"{site.url}/full/2", "openverse")
    assert len(site.seen) == 1
    assert cause(f"{new_site().url}/full/2", Deadline()) is None


def test_a_short_retry_after_pauses_the_next_download(site):
    site.script["/full/1"] = [(503, b""), (429, b"", {"Retry-After": 1})]
    started, deadline = time(), Deadline()
    assert cause(f"{site.url}/full/1", deadline) is Cause.RATE_LIMITED
    assert cause(f"{site.url}/full/2", deadline) is None
    assert time() >= started + 1
