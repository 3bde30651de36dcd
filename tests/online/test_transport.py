import gzip
import json
from ipaddress import ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import encoded, scene

from limner.errors import LimnerError, PictureError
from limner.sources.online import addresses, pacing
from limner.sources.online.deadline import Deadline
from limner.sources.online.downloads import download
from limner.sources.online.failures import Failure
from limner.sources.online.transport import Request, send

PRIVATE = "10.0.0.0/8 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10"
NOT_UNICAST = "0.0.0.0/8 224.0.0.0/4 240.0.0.0/4"


@given(st.sampled_from(f"{PRIVATE} {NOT_UNICAST}".split()), st.integers(0, 2**28))
def test_an_inner_address_is_not_public_in_any_spelling(network, number):
    network = ip_network(network)
    address = network[number % network.num_addresses]
    six_to_four = f"2002:{address.packed[:2].hex()}:{address.packed[2:].hex()}::"
    for spelling in (
        address,
        f"::ffff:{address}",
        f"64:ff9b::{address}",
        f"::{address}",
        six_to_four,
    ):
        assert not addresses.is_public(str(spelling))


def test_the_guard_wants_every_address_of_a_name_to_be_public():
    addresses.require_public("open", ["93.184.216.34", "2606:2800::1"])
    with pytest.raises(Failure, match="not a public host"):
        addresses.require_public("mixed", ["93.184.216.34", "fe80::1%eth0"])


@pytest.mark.parametrize(
    "link",
    [
        "file:///a.jpg",
        "ftp://a/b",
        "data:,a",
        "http://u:p@a/",
        "http://a:70000/",
        "",
        "/",
    ],
)
def test_only_plain_web_links_are_followed(site, link):
    with pytest.raises(PictureError, match="http or https"):
        download(link, "openverse")


@pytest.mark.parametrize("redirected", [False, True])
def test_a_link_into_the_local_network_is_never_requested(site, new_site, hosts, redirected):
    inner, hosts["intranet.test"] = new_site(), ["127.0.0.1"]
    link = f"http://intranet.test:{inner.port}/full/1"
    site.script["/go"] = [(302, b"", {"Location": link})]
    with pytest.raises(PictureError, match="not a public host"):
        download(f"{site.url}/go" if redirected else link, "openverse")
    assert not inner.seen


def test_the_connection_goes_to_the_address_that_was_checked(site, hosts, monkeypatch):
    checked, hosts["files.test"] = [], ["127.0.0.1"]
    monkeypatch.setattr(addresses, "is_public", lambda address: not checked.append(address))
    # Only the stand-in knows this name, so a second look-up could not have succeeded.
    assert send(Request(f"http://files.test:{site.port}/full/1", 10**6)).status == 200
    assert checked == ["127.0.0.1"]
    assert site.seen[0].headers["Host"] == f"files.test:{site.port}"


def test_one_connection_serves_many_requests(site):
    site.keeps_alive = True
    for number in range(4):
        download(f"{site.url}/full/{number}", "openverse")
    assert (len(site.seen), len({seen.port for seen in site.seen})) == (4, 1)


def test_no_cookie_is_sent_back(site):
    site.script["/a"] = [(302, b"", {"Location": "/full/1", "Set-Cookie": "visitor=1"})]
    download(f"{site.url}/a", "openverse")
    assert "Cookie" not in site.seen[1].headers


def test_json_is_posted_to_the_users_own_server_and_to_no_other(site, new_site, hosts):
    own, hosts["own.test"], sizes = new_site(), ["127.0.0.1"], []
    own.script["/chat"] = [(200, {"said": "yes"}), (307, b"", {"Location": site.url})]
    url = f"http://own.test:{own.port}/chat"
    request = Request(url, 100, body=b'{"a": 1}', own_server=True, on_bytes=sizes.append)
    assert json.loads(send(request).body) == {"said": "yes"}
    assert (own.seen[0].body, sum(sizes)) == (b'{"a": 1}', 15)
    with pytest.raises(Failure, match="another server"):
        send(request)
    assert not site.seen


def test_a_damaged_copy_in_the_cache_is_fetched_again(site):
    path, data = download(f"{site.url}/full/1", "openverse")
    path.write_bytes(data[:1000])
    assert download(f"{site.url}/full/1", "openverse") == (path, data)


def test_redirects_are_followed_but_not_for_ever(site):
    site.script["/a"] = [(301, b"", {"Location": "full/1"})]
    site.script["/loop"] = [(302, b"", {"Location": "/loop"})] * 9
    assert download(f"{site.url}/a", "openverse")[1] == encoded(scene("1"))
    with pytest.raises(PictureError, match="too many"):
        download(f"{site.url}/loop", "openverse")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((200, b"", {"Content-Length": 10**10}), "larger than"),
        (lambda out: out.write(b"HTTP/1.0 200 OK\r\n\r\n" + bytes(60_000)), "larger than"),
        ((200, gzip.compress(bytes(10**7)), {"Content-Encoding": "gzip"}), "larger than"),
        ((200, encoded(scene()), {"Content-Length": 40_000}), "cut off"),
        ((200, encoded(scene())[:2000]), "truncated"),
        ((200, b"Sign in first"), "not a picture"),
        ((404, b""), "404"),
        (lambda out: out.write(b"nonsense\r\n"), "failed or was cut off"),
    ],
)
def test_a_bad_download_is_refused_and_not_kept(site, reply, cause):
    site.script["/bad"] = [reply] * 4
    for _ in range(2):
        with pytest.raises(PictureError, match=cause):
            download(f"{site.url}/bad", "openverse", 50_000)


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_server_that_drips_is_cut_off(site, monkeypatch, start):
    def drip(out):
        out.write(start)
        while not site.closing.wait(0.02):
            out.write(b"x")

    monkeypatch.setenv("LIMNER_TIMEOUT", "0.15")
    site.script["/slow"] = [drip]
    with pytest.raises(Failure, match="too long"):
        send(Request(f"{site.url}/slow", 10**6))


@pytest.mark.parametrize(("name", "value"), [("TIMEOUT", "soon"), ("COMMONS_URL", "ftp://a")])
def test_a_bad_setting_is_named(site, monkeypatch, name, value):
    monkeypatch.setenv(f"LIMNER_{name}", value)
    with pytest.raises(LimnerError, match=f"LIMNER_{name}"):
        send(Request(site.url, 100))


def test_a_minutes_limit_is_waited_out_and_a_days_is_not(site, monkeypatch):
    now = [1000.0]
    monkeypatch.setattr(pacing.time, "monotonic", lambda: now[0])
    monkeypatch.setattr(pacing.time, "sleep", lambda seconds: now.append(now.pop() + seconds))
    pace, moments = pacing.Pace("Openverse", site.url, ((2, 60), (5, 86400))), []
    with pytest.raises(Failure, match="try again in 14"):
        for _ in range(6):
            with pace.turn(Deadline(1)):
                moments.append(round(now[0] - 1000))
    assert moments == [0, 0, 60, 60, 120]
