"""A client for the HTTP API that sends its token, and otherwise exactly what it is given."""

import time
from urllib.parse import urlencode

import urllib3

TOKEN = "a-token-for-the-tests"


class Client:
    def __init__(self, port, stop=None, token=TOKEN):
        self.port, self.root, self.stop = port, f"http://127.0.0.1:{port}", stop
        self.url = f"{self.root}/?token={token}"  # As it is printed, for a browser.
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._pool = urllib3.HTTPConnectionPool("127.0.0.1", port, timeout=120, retries=False)

    def request(self, method, path, headers=(), **options):
        headers = self.headers | dict(headers)
        return self._pool.request(method, path, redirect=False, headers=headers, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, /, **body):
        return self.request("POST", f"/api/{path}", json=body)

    def call(self, path, /, **body):
        """The answer to a request that has to succeed."""
        return _succeeded(self.request("POST", f"/api/{path}", json=body))

    def upload(self, data, name):
        return self.request("POST", f"/api/documents?{urlencode({'name': name})}", body=data)

    def open(self, path):
        return _succeeded(self.upload(path.read_bytes(), path.name))["id"]

    def status(self):
        return _succeeded(self.get("/api/status"))

    def settled(self):
        """The status once indexing has ended."""
        while (status := self.status())["job"]["state"] == "running":
            time.sleep(0.02)
        return status


def _succeeded(reply):
    assert reply.status < 300, reply.data
    return reply.json()
