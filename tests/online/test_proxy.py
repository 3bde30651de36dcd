"""A real proxy and a real TLS server, both on loopback. The proxy leads to that server alone."""

import select
import socket
import ssl
from base64 import b64encode
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread

import pytest
import trustme

from limner import Online
from limner.sources.online.downloads import download
from limner.sources.online.failures import Cause, DownloadError
from limner.sources.online.searching import Searcher
from limner.sources.online.service import Wanted
from limner.sources.online.transport import Request, send


@pytest.fixture
def secure(new_site, tmp_path, monkeypatch):
    """A site whose certificate comes from an authority that the machine was told to trust."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("api.test", "files.test").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "school.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "school.pem"))
    site = new_site(context)
    site.url, site.keeps_alive = f"https://files.test:{site.port}", True
    return site


class Relay(StreamRequestHandler):
    rbufsize = 0

    def handle(self):
        head = b"".join(iter(lambda: self.rfile.readline() or b"\r\n", b"\r\n"))
        self.server.heads.append(head.decode())
        if self.server.refusal:
            self.wfile.write(b"HTTP/1.1 %d No\r\nContent-Length: 0\r\n\r\n" % self.server.refusal)
            return
        tunnel = head.startswith(b"CONNECT")
        port = self.server.ports[tunnel]
        with socket.create_connection(("127.0.0.1", port)) as far, suppress(OSError):
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n") if tunnel else far.sendall(head + b"\r\n")
            other = {far: self.connection, self.connection: far}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(2**16):
                other[ready].sendall(data)


@pytest.fixture
def proxy(site, secure, monkeypatch):
    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.daemon_threads, server.heads, server.refusal = True, [], None
        server.ports = site.port, secure.port
        server.address = f"127.0.0.1:{server.server_address[1]}"
        for name in "HTTPS_PROXY", "HTTP_PROXY":
            monkeypatch.setenv(name, f"http://{server.address}")
        Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_search_and_its_pictures_go_through_the_proxy_by_name(secure, proxy, monkeypatch):
    monkeypatch.setenv("LIMNER_OPENVERSE_URL", f"https://api.test:{secure.port}")
    monkeypatch.setenv("HTTPS_PROXY", f"pupil:p%40ss@{proxy.address}")
    for _ in range(3):
        secure.add("Fox")
    for picture in Searcher(Online(["openverse"]), Wanted()).search("fox"):
        download(picture.url, picture.service)
    assert len(secure.seen) == 4
    asked = [head.split()[1] for head in proxy.heads]
    assert asked == [f"api.test:{secure.port}", f"files.test:{secure.port}"]
    assert b64encode(b"pupil:p@ss").decode() in proxy.heads[0]
    assert "Proxy-Authorization" not in secure.seen[0].headers


def test_plain_http_goes_through_the_proxy_too(site, proxy):
    download(f"http://files.test:{site.port}/full/1", "openverse")
    assert proxy.heads[0].startswith(f"GET http://files.test:{site.port}/full/1 ")


@pytest.mark.parametrize("exempt", ["files.test", "other.test, .test", "*"])
def test_no_proxy_is_obeyed(secure, proxy, hosts, monkeypatch, exempt):
    hosts["files.test"] = ["127.0.0.1"]
    monkeypatch.setenv("LIMNER_OPENVERSE_URL", secure.url)
    monkeypatch.setenv("NO_PROXY", exempt)
    download(f"{secure.url}/full/1", "openverse")
    assert not proxy.heads


def test_no_proxy_takes_a_range(site, proxy, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "localhost, 127.0.0.0/8,::1")
    download(f"{site.url}/full/1", "openverse")
    assert not proxy.heads


def test_what_is_for_the_users_own_machine_stays_on_it(site, proxy):
    assert send(Request(f"{site.url}/full/1", 10**6, body=b"{}", own_server=True)).status == 200
    assert not proxy.heads


@pytest.mark.parametrize("redirected", [False, True])
@pytest.mark.parametrize("host", ["inner.test", "intranet", "nas.local", "a.localhost.", "127.1"])
def test_the_guard_holds_behind_a_proxy(secure, proxy, hosts, host, redirected):
    hosts["inner.test"] = ["127.0.0.1"]
    link = f"https://{host}:{secure.port}/full/1"
    secure.script["/go"] = [(302, b"", {"Location": link})]
    with pytest.raises(DownloadError) as raised:
        download(f"{secure.url}/go" if redirected else link, "openverse")
    assert (raised.value.cause, len(proxy.heads)) == (Cause.BAD_ADDRESS, redirected)


def test_a_proxy_that_refuses_or_is_mistyped_is_named(secure, proxy, monkeypatch):
    proxy.refusal = 407
    with pytest.raises(DownloadError, match=r"proxy refused files.test \(HTTP 407\)"):
        download(f"{secure.url}/full/1", "openverse")
    monkeypatch.setenv("HTTPS_PROXY", f"ftp://pupil:5ecret@{proxy.address}")
    with pytest.raises(DownloadError, match=r"^the proxy is not an http or https address$"):
        download(f"{secure.url}/full/1", "openverse")


def test_a_proxy_that_is_down_is_named(secure, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(DownloadError, match="through the proxy"):
            download(f"{secure.url}/full/1", "openverse")


@pytest.mark.parametrize("exempt", ["*", "nothing.test"])
def test_a_certificate_must_be_that_of_the_name(secure, proxy, hosts, monkeypatch, exempt):
    monkeypatch.setenv("NO_PROXY", exempt)
    for name, service in ("files.test", "COMMONS"), ("other.test", "FLICKR"):
        hosts[name] = ["127.0.0.1"]
        monkeypatch.setenv(f"LIMNER_{service}_URL", f"https://{name}")
    assert download(f"{secure.url}/full/1", "commons")[0].suffix == ".jpg"
    with pytest.raises(DownloadError, match=r"certificate of other\.test"):
        download(f"https://other.test:{secure.port}/full/1", "commons")


def test_an_unknown_authority_is_not_trusted(secure, proxy, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    with pytest.raises(DownloadError, match="certificate"):
        download(f"{secure.url}/full/1", "openverse")
    assert not secure.seen
