import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from desk_client import TOKEN, Client
from samples import EXAMPLES, save_picture

from limner import LimnerError, settings
from limner.web import guard
from limner.web.desk import Desk
from limner.web.serving import Listener, stored_token, token_file


def test_only_our_own_page_may_ask(api):
    own = f"localhost:{api.port}"
    for headers, status in [
        ({"Host": own, "Origin": f"http://{own}", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": f"[::1]:{api.port}"}, 200),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ]:
        assert api.get("/api/status", headers=headers).status == status, headers
    assert api.get("/", headers={"Sec-Fetch-Site": "cross-site"}).status == 200


def test_the_token_lasts_in_a_private_file_until_that_is_damaged_or_exposed(serve):
    with ThreadPoolExecutor(4) as pool:
        [token] = set(pool.map(lambda _: stored_token(), range(4)))
    assert serve(token=None).headers == {"Authorization": f"Bearer {token}"}
    assert (token_file().read_text(), token_file().stat().st_mode & 0o777) == (f"{token}\n", 0o600)
    token_file().write_bytes(f"\ufeff{token}\r\n".encode())
    assert stored_token() == token
    token_file().chmod(0o644)
    assert stored_token() != token and token_file().stat().st_mode & 0o777 == 0o600
    token_file().write_bytes(b"\xff\x00")
    assert len(stored_token()) >= 32 and stored_token() == token_file().read_text().strip()
    with pytest.raises(LimnerError, match="at least 16"):
        Listener.at("127.0.0.1", 0, "short")


def test_a_token_that_cannot_be_kept_still_guards(tmp_path, monkeypatch, caplog):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "file"))
    assert stored_token() != stored_token()
    assert "only for this run" in caplog.text


def test_nothing_is_served_without_the_token(api):
    stranger = Client(api.port, token=None)
    for path in "/", "/?token=", "/?token=x", "/static/app.js", "/openapi.json", "/api/status":
        for headers in {}, {"Authorization": "Bearer é"}, {"Host": "other.example"}:
            refusal = stranger.get(path, headers=headers)
            assert (refusal.status, refusal.json()["code"]) == (401, "no-token")
    page = stranger.get("/", headers={"Accept": "text/html,*/*"})
    assert page.status == 401 and b"<h1>Limner needs its token" in page.data


def test_the_cookie_that_other_ports_are_sent_opens_no_data(api):
    browser = Client(api.port, token=None)
    welcome = browser.get(f"/?token={TOKEN}")
    assert welcome.status == 303 and TOKEN not in str(welcome.headers)
    cookie = {"Cookie": welcome.headers["Set-Cookie"].partition(";")[0]}
    key, stolen = urlsplit(welcome.headers["Location"]).query, cookie["Cookie"].partition("=")[2]
    picture = api.call("browse")["pictures"][0]["id"]
    assert browser.get("/", headers=cookie).status == 200
    assert browser.get("/?key=wrong", headers=cookie).status == 401
    for path in "/api/status", f"/api/pictures/{picture}":
        assert browser.get(f"{path}?{key}", headers=cookie).status == 200
        assert browser.get(f"{path}?{key}").status == 401
        assert browser.get(f"{path}?key={stolen}", headers=cookie).status == 401
        assert browser.get(f"/%61{path[2:]}", headers=cookie).status == 401
        assert Client(api.port, token=stolen).get(path).status == 401


def test_a_browser_stays_signed_in_at_two_desks_and_through_a_restart(serve, page):
    first, second = serve(), serve(token="another-token-for-the-tests")
    page.goto(f"{first.url}#library")
    page.wait_for_url(f"{first.root}/#library")
    page.goto(second.url)
    page.wait_for_url(f"{second.root}/")
    page.locator("#activity button").wait_for()
    first.stop()
    page.goto(serve(port=first.port).root)
    page.locator("#activity button").wait_for()


def test_a_proxys_users_are_not_local(serve, tmp_path):
    api = serve()
    assert api.status()["may_add"]
    for afar in (
        {"Host": "desk.example"},
        {"Host": "["},
        {"X-Forwarded-For": "127.0.0.1"},
        {"X-Forwarded-Proto": "https"},
        {"X-Real-IP": "192.0.2.1"},
        {"Via": "1.1 gateway"},
        {"Referer": "https://desk.example/"},
    ):
        assert not api.get("/api/status", headers=afar).json()["may_add"]
        added = api.request("POST", "/api/sources", json={"path": str(tmp_path)}, headers=afar)
        assert added.json()["code"] == "not-local"
    with socket.create_connection(("127.0.0.1", api.port)) as bare:
        head = f"GET /api/status HTTP/1.0\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {TOKEN}"
        bare.sendall(f"{head}\r\n\r\n".encode())
        assert b'"may_add":false' in bare.makefile("rb").read()


def test_pictures_are_named_by_id_alone(serve, tmp_path, article):
    private, api = tmp_path / "private.jpg", serve(Desk())
    save_picture(private)
    id = api.open(article)
    for picture in str(private), {"id": "0" * 16, "path": str(private)}:
        placements = [{"paragraph": 1, "picture": picture}]
        assert api.post(f"documents/{id}/download", placements=placements).status == 422
    for path in f"/api/pictures/{private}", f"/static/{private}", "/static/%2e%2e/app.py":
        assert api.get(path).status == 404


def test_an_upload_cannot_have_files_read_or_links_fetched(api, site, tmp_path, monkeypatch):
    save_picture(tmp_path / "private.jpg")
    monkeypatch.chdir(tmp_path)
    sources = "private.jpg", tmp_path / "private.jpg", f"{site.url}/full/1"
    text = "A tabby cat sleeps.\n\n" + "\n\n".join(f"![]({source})" for source in sources)
    opened = api.upload(text.encode(), str(tmp_path / "post.md")).json()
    api.call(f"documents/{opened['id']}/plan")
    page = api.post(f"documents/{opened['id']}/download", placements=[], page=True).data.decode()
    assert "tabby" in page
    assert "<img" not in opened["html"] + page
    assert site.seen == []


def test_bodies_are_bounded(api, monkeypatch):
    announced = {"Content-Length": str(guard.LARGEST_UPLOAD + 1), "Connection": "close"}
    refusal = api.request("POST", "/api/documents?name=a.md", headers=announced)
    assert (refusal.status, refusal.json()["code"]) == (413, "too-large")
    monkeypatch.setattr(guard, "LARGEST_UPLOAD", 100)
    monkeypatch.setattr(guard, "LARGEST_JSON", 100)
    for path in "/api/documents?name=a.md", "/api/search":
        assert api.request("POST", path, body=iter([b"word " * 15] * 2)).status == 413


def test_the_command_serves_a_folder_until_it_is_interrupted(tmp_path, monkeypatch, browser):
    (tmp_path / "browser").write_text('#!/bin/sh\necho "$@"\n')
    (tmp_path / "browser").chmod(0o700)
    monkeypatch.setenv("BROWSER", str(tmp_path / "browser"))
    line = [sys.executable, "-m", "limner", "serve", "--port", "0", "--no-pixels", "--open"]
    with subprocess.Popen(
        [*line, "--pictures", EXAMPLES / "pictures/photos"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            printed, opened = urlsplit(process.stdout.readline()), process.stdout.readline().strip()
            token = token_file().read_text().strip()
            status = Client(printed.port, token=token).status()
            with browser.new_page() as page:
                page.goto(opened)
                page.locator("#activity button").wait_for()
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert (printed.hostname, printed.query) == ("127.0.0.1", f"token={token}")
    assert token not in opened and token_file().with_name("open.html").stat().st_mode & 0o077 == 0
    assert process.returncode == 0 and status["pictures"] > 0 and not status["may_add"]
    assert not settings.default_library().exists()


def test_the_command_refuses_what_it_cannot_serve(command, api):
    for arguments, words in [
        (["--port", api.port], "Try another --port"),
        (["--port", 70000], "from 0 to 65535"),
        (["--port", 0, "--library", EXAMPLES], "not a Limner library"),
    ]:
        ran = command("serve", *arguments)
        assert (ran.status, ran.out, words in ran.err) == (1, "", True), ran.err


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_on_a_terminal_the_desk_opens_first_and_indexes_in_the_background(captioned):
    folder, (screen, terminal) = captioned({"a.jpg": "A heron"}), os.openpty()
    line = [sys.executable, "-m", "limner", "serve", "--port", "0", "--pictures", folder]
    with subprocess.Popen(line, stdout=terminal) as process, os.fdopen(screen) as printed:
        os.close(terminal)
        try:
            api = Client(urlsplit(printed.readline()).port, token=token_file().read_text().strip())
            api.settled()
            status = api.status()
        finally:
            process.send_signal(signal.SIGINT)
    assert (status["job"]["state"], status["pictures"], status["may_add"]) == ("done", 1, False)
