"""A loopback stand-in for the model hub, which serves one folder's files under any name."""

import hashlib
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from huggingface_hub import constants

PADDING = 6 * 10**6  # So that a tiny model has megabytes to count.


class Hub:
    def __init__(self, folder, cache, monkeypatch):
        self.files = {path.name: path.read_bytes() for path in folder.iterdir()}
        self.files["config.json"] += b" " * PADDING
        self.seen, self.is_slow, self.can_resume, self.spoil = [], False, True, lambda data: data
        hub = self

        class Handler(BaseHTTPRequestHandler):
            def do_HEAD(self):
                hub.seen.append(dict(self.headers))
                data = hub.files[self.path.rpartition("/")[2]]
                start = int(self.headers.get("Range", "bytes=0-")[6:-1]) * hub.can_resume
                self.send_response(206 if start else 200)
                self.send_header("ETag", f'"{hashlib.sha256(data).hexdigest()}"')
                self.send_header("Content-Length", str(len(data) - start))
                self.end_headers()
                return data[start:]

            def do_GET(self):
                data, sent = hub.spoil(self.do_HEAD()), 0
                with suppress(OSError):
                    while sent < len(data):
                        crawls = hub.is_slow and sent > 2 * 10**6
                        sent += self.wfile.write(data[sent : sent + (100 if crawls else 10**5)])
                        time.sleep(0.05 * crawls)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        url = f"http://127.0.0.1:{self._server.server_port}"
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(cache))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("HF_TOKEN", "hf_the_users_own")

    def __enter__(self):
        Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
