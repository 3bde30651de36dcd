"""Loopback stand-ins for the three services. No test can reach any other host."""

import json
import os
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import parse_qsl, urlsplit

import pytest
from samples import encoded, scene

from limner.language.terms import words
from limner.sources.online import addresses, transport

KEY = "f1ickr5ecretKey"
FLICKR_LICENCES = {"by": "4", "by-nc": "2", "by-nd": "6"}


@dataclass
class Seen:
    path: str
    query: dict
    headers: dict
    body: bytes
    port: int  # The client's: one for each connection.


@dataclass
class Photo:
    title: str
    tags: tuple = ()
    licence: str = "by"
    owner: str = "owner"
    group: str = ""
    number: int = 0
    extra: dict = field(default_factory=dict)  # Replaces fields of an Openverse result.


class Site:
    """Follows the services' documented behaviour. `script` holds replies that come first."""

    def __init__(self, context=None):
        self.photos, self.seen, self.script, self.closing = [], [], {}, Event()
        self.keeps_alive = False
        site = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_GET(self):
                url = urlsplit(self.path)
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                query, port = dict(parse_qsl(url.query)), self.client_address[1]
                seen = Seen(url.path, query, dict(self.headers), body, port)
                site.seen.append(seen)
                queued = site.script.get(url.path)
                reply = queued.pop(0) if queued else site.answer(seen)
                self.close_connection = not site.keeps_alive
                try:
                    reply(self.wfile) if callable(reply) else self.send(*reply)
                except OSError:
                    return

            def send(self, status, body, headers=()):
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                for name, value in {"Content-Length": len(body), **dict(headers)}.items():
                    self.send_header(name, str(value))
                if not site.keeps_alive:
                    self.send_header("Connection", "close")
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        Handler.do_POST = Handler.do_GET
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if context:
            self.server.socket = context.wrap_socket(self.server.socket, server_side=True)
        self.port = self.server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        Thread(target=self.server.serve_forever, args=(0.005,), daemon=True).start()

    def close(self):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()

    def add(self, title, **fields):
        self.photos.append(Photo(title, number=len(self.photos), **fields))
        return self.photos[-1]

    def hang(self, _):
        """A reply for `script` that never comes."""
        self.closing.wait()

    def requests(self, prefix):
        return [seen for seen in self.seen if seen.path.startswith(prefix)]

    def answer(self, seen):
        kind, _, name = seen.path.strip("/").partition("/")
        if kind in ("full", "small", "wikipedia"):
            return 200, encoded(scene(name, (240, 160) if kind != "small" else (60, 40)))
        if seen.path == "/v1/auth_tokens/token/":
            return 200, {"access_token": "t0ken5ecret", "expires_in": 3600}
        serve = {"v1": self._openverse, "w": self._commons, "services": self._flickr}.get(kind)
        return serve(seen.query, seen.headers) if serve else (404, b"")

    def _matching(self, phrase):
        return [
            photo
            for photo in self.photos
            if set(words(phrase)) <= set(words(" ".join([photo.title, *photo.tags])))
        ]

    def _openverse(self, query, headers):
        page, size = int(query["page"]), int(query["page_size"])
        if size > (50 if "Authorization" in headers else 20) or page * size > 240:
            return 401, {"detail": "pagination depth may not exceed 240"}
        found = self._matching(query["q"])
        results = [
            {
                "title": photo.title,
                "tags": [{"name": tag, "accuracy": None} for tag in photo.tags],
                "url": f"{self.url}/full/{photo.number}",
                "thumbnail": f"{self.url}/small/{photo.number}",
                "foreign_landing_url": f"https://photos.example/{photo.number}",
                "creator": photo.owner,
                "license": photo.licence,
                "license_version": "2.0",
                "license_url": f"https://creativecommons.org/licenses/{photo.licence}/2.0/",
                "width": 240,
                "height": 160,
                **photo.extra,
            }
            for photo in found[(page - 1) * size : page * size]
        ]
        return 200, {"page_count": -(-len(found) // size), "results": results}

    def _commons(self, query, _):
        start, size = int(query.get("gsroffset", 0)), int(query["gsrlimit"])
        found = self._matching(query["gsrsearch"].removeprefix("filetype:bitmap"))
        reply = {"batchcomplete": True}
        if start + size < len(found):
            reply["continue"] = {"gsroffset": start + size, "continue": "gsroffset||"}
        for index, photo in reversed(list(enumerate(found))[start : start + size]):
            said = {
                "ObjectName": photo.title,
                "Artist": f'<a href="//commons.example/User:{photo.owner}">{photo.owner}</a>',
                "LicenseShortName": f"CC {photo.licence.upper()} 2.0",
                "Categories": "|".join([*photo.tags, "CC-BY-2.0"]),
            }
            info = {
                "url": f"{self.url}/original/{photo.number}",
                "thumburl": f"{self.url}/full/{photo.number}",
                "descriptionurl": f"https://commons.example/File:{photo.number}",
                "extmetadata": {name: {"value": value} for name, value in said.items()},
            }
            page = {"pageid": photo.number, "index": index, "imageinfo": [info]}
            reply.setdefault("query", {"pages": []})["pages"].append(page)
        return 200, reply

    def _flickr(self, query, _):
        if query.get("api_key") != KEY:
            return 200, {"stat": "fail", "code": 100, "message": "Invalid API Key"}
        if query["method"] == "flickr.tags.getRelated":
            tags = {tag: None for p in self._matching(query["tag"]) for tag in p.tags}
            if not tags:
                return 200, {"stat": "fail", "code": 1, "message": "Tag not found"}
            return 200, {"stat": "ok", "tags": {"tag": [{"_content": tag} for tag in tags]}}
        if query["method"] == "flickr.groups.search":
            names = {photo.group: None for photo in self.photos if photo.group}
            groups = [{"nsid": n, "name": n, "eighteenplus": int("18" in n)} for n in names]
            return 200, {"stat": "ok", "groups": {"group": groups}}
        page, size = int(query["page"]), int(query["per_page"])
        found = [
            photo
            for photo in self._matching(query.get("text") or query["tags"])
            if query.get("group_id") in (None, photo.group)
            and FLICKR_LICENCES[photo.licence] in query["license"].split(",")
        ]
        photos = [
            {
                "id": str(photo.number),
                "owner": photo.owner,
                "title": photo.title,
                "tags": " ".join(photo.tags),
                "license": FLICKR_LICENCES[photo.licence],
                "url_l": f"{self.url}/full/{photo.number}",
                "url_s": f"{self.url}/small/{photo.number}",
            }
            for photo in found[(page - 1) * size : page * size]
        ]
        return 200, {"stat": "ok", "photos": {"pages": -(-len(found) // size), "photo": photos}}


@pytest.fixture
def new_site():
    sites = []

    def make(context=None):
        sites.append(Site(context))
        return sites[-1]

    yield make
    for each in sites:
        each.close()


@pytest.fixture(autouse=True)
def site(new_site, monkeypatch):
    site = new_site()
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("NO_PROXY", "nothing.test")  # Or else the system's settings would count.
    for service in "OPENVERSE", "COMMONS", "FLICKR":
        monkeypatch.setenv(f"LIMNER_{service}_URL", site.url)
    monkeypatch.setenv("LIMNER_FLICKR_KEY", KEY)
    monkeypatch.setenv("LIMNER_CONTACT", "operator@example.org")
    monkeypatch.setattr(transport, "BACKOFF", 0.001)
    return site


@pytest.fixture(autouse=True)
def hosts(monkeypatch):
    """The stand-in resolver's table. Every name leads to loopback, or nowhere."""
    table = {"127.0.0.1": ["127.0.0.1"]}
    monkeypatch.setattr(addresses, "resolve", lambda host: table.get(host, []))
    return table
