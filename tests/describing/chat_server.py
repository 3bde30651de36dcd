"""A server on loopback that speaks OpenAI's chat protocol, and is named in the settings."""

import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest


class Asked(NamedTuple):
    path: str
    headers: dict
    body: dict

    def part(self, kind):
        return next(p[kind] for p in self.body["messages"][0]["content"] if p["type"] == kind)

    @property
    def picture(self):
        return base64.b64decode(self.part("image_url")["url"].partition(",")[2])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append(Asked(self.path, dict(self.headers), body))
        reply = self.server.replies.pop(0) if self.server.replies else self.server.usual
        if isinstance(reply, str):
            reply = 200, {"choices": [{"message": {"role": "assistant", "content": reply}}]}
        data = reply[1] if isinstance(reply[1], bytes) else json.dumps(reply[1]).encode()
        self.send_response(reply[0])
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def chat_server(monkeypatch):
    """It gives its `replies`, each a text or (status, body), and then the `usual` one."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.asked, server.replies, server.usual = [], [], "Coloured circles."
        server.host = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("LIMNER_DESCRIBE_URL", f"http://{server.host}/v1")
        yield server
        server.shutdown()
