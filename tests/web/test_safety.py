import signal
import subprocess
import sys

import pytest
from desk_client import Client
from samples import EXAMPLES, save_picture

from limner import LimnerError, settings
from limner.web import guard
from limner.web.desk import Desk
from limner.web.serving import token_for

TOKEN = "a-token-for-the-tests"


def test_only_our_own_page_may_ask(api):
    own = f"localhost:{api.port}"
    for headers, status in [
        ({"Host": own, "Origin": f"http://{own}", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": f"[::1]:{api.port}"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "127.0.0.1.other.example", "Origin": "http://127.0.0.1.other.example"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ]:
        assert api.get("/api/status", headers=headers).status == status, headers
    assert api.get("/", headers={"Sec-Fetch-Site": "cross-site"}).status == 200


def test_any_address_but_loopback_gets_a_token():
    assert [token_for(host, None) for host in ("127.0.0.1", "localhost", "::1")] == [None] * 3
    made = {token_for(host, None) for host in ("0.0.0.0", "::", "", "desk.example")}
    assert len(made) == 4 and all(len(token) >= 32 for token in made)
    with pytest.raises(LimnerError, match="at least 16"):
        token_for("0.0.0.0", "short")


def test_a_token_guards_everything_and_gives_no_right_to_add_folders(serve, tmp_path):
    api = serve(token=TOKEN)
    for path in "/", "/?token=wrong", "/static/app.js", "/openapi.json", "/api/status":
        assert api.get(path, headers={"Authorization": "Bearer é"}).status == 401
    welcome = api.get(f"/?token={TOKEN}")
    assert (welcome.status, welcome.headers["Location"]) == (303, "/")
    cookie = {"Cookie": welcome.headers["Set-Cookie"].partition(";")[0]}
    assert api.get("/api/status", headers=cookie).json()["may_add"]
    for afar in {"Host": "desk.example"}, {"X-Forwarded-For": "192.0.2.1"}:
        headers = {"Authorization": f"Bearer {TOKEN}", **afar}
        assert not api.get("/api/status", headers=headers).json()["may_add"]
        added = api.request("POST", "/api/sources", json={"path": str(tmp_path)}, headers=headers)
        assert added.json()["code"] == "not-local"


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


def test_the_command_serves_a_folder_until_it_is_interrupted():
    line = [sys.executable, "-m", "limner", "serve", "--port", "0", "--no-pixels", "--pictures"]
    with subprocess.Popen(
        [*line, EXAMPLES / "pictures/photos"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            host, port = process.stdout.readline().strip("/\n").rsplit(":", 1)
            status = Client(int(port)).status()
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert (host, process.returncode) == ("http://127.0.0.1", 0)
    assert status["pictures"] > 0 and not status["may_add"]
    assert not settings.default_library().exists()


def test_the_command_refuses_what_it_cannot_serve(command, api):
    for arguments, words in [
        (["--port", api.port], "Try another --port"),
        (["--port", 70000], "from 0 to 65535"),
        (["--port", 0, "--library", EXAMPLES], "not a Limner library"),
    ]:
        ran = command("serve", *arguments)
        assert (ran.status, ran.out, words in ran.err) == (1, "", True), ran.err
