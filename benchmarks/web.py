"""What HTTP adds to the Python calls, and eight clients at once during indexing.

python benchmarks/web.py [overhead] [load]      LIMNER_SECONDS shortens either (default: 120)
"""

import json
import os
import random
import secrets
import shutil
import subprocess
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import cycle
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from article_data import ARTICLES, DATA, archive
from timing import LIMNER, parts

import limner
from limner.documents.reading import parse_document

SECONDS = float(os.environ.get("LIMNER_SECONDS", 120))
CLIENTS = 8
WORDS = ["ship", "bridge", "soldier", "bird", "map", "tree", "aircraft", "child", "river", "star"]
TOKEN = secrets.token_urlsafe()
HEADERS = {"Content-Type": "application/json", "Authorization": f"Bearer {TOKEN}"}
INDEXED = DATA / "described/library"


class Client:
    def __init__(self, port):
        self._port, self._connection, self._used = port, None, 0

    def send(self, method, path, body=None):
        if time.monotonic() - self._used > 3:  # The server closes an idle connection after 5 s.
            self._connection = HTTPConnection("127.0.0.1", self._port, timeout=120)
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        self._connection.request(method, f"/api/{path}", data, HEADERS)
        reply = self._connection.getresponse()
        data, self._used = reply.read(), time.monotonic()
        if reply.status >= 300:
            raise RuntimeError(f"{path}: {reply.status} {data[:200]}")
        return json.loads(data) if reply.headers["Content-Type"] == "application/json" else data

    def post(self, path, /, **body):
        return self.send("POST", path, body)

    def open(self, document):
        return self.send("POST", f"documents?name={document.name}", document.data)["id"]


@contextmanager
def serving(directory):
    line = [LIMNER, "serve", "--library", directory, "--port", "0", "--no-pixels"]
    work = TemporaryDirectory()
    env = os.environ | {"LIMNER_TOKEN": TOKEN, "LIMNER_DESK": work.name}
    with work, subprocess.Popen(line, stdout=subprocess.PIPE, text=True, env=env) as process:
        try:
            yield urlsplit(process.stdout.readline()).port, process.pid
        finally:
            process.terminate()


def documents():
    paths = sorted(path for path in (ARTICLES / "test").iterdir() if path.is_file())
    chosen = random.Random(0).sample(paths, 20)
    return [parse_document(path.read_bytes(), path.name) for path in chosen]


def timed(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def overhead():
    library, texts = archive(), documents()
    with serving(library.directory) as (port, _):
        client = Client(port)
        ids = {document.name: client.open(document) for document in texts}
        phrases = [" ".join(p.text.split()[:6]) for text in texts for p in text.paragraphs[:10]]
        calls = {
            "search": (phrases, library.search, lambda text: client.post("search", text=text)),
            "illustrate": (
                texts,
                lambda text: limner.illustrate(text, library, 3),
                lambda text: client.post(f"documents/{ids[text.name]}/plan", k=3),
            ),
            "explain": (
                WORDS,
                lambda word: limner.explain(word, library).layout,
                lambda word: client.post("collages", word=word),
            ),
        }
        print(f"{len(library):,} pictures; each input goes to both in turn, after one to warm up")
        for name, (inputs, *ways) in calls.items():
            for way in ways:
                way(inputs[0])
            pairs, end = [], time.monotonic() + SECONDS / 6
            for each in cycle(inputs[1:]):
                pairs.append([timed(way, each) for way in ways])
                if time.monotonic() > end:
                    break
            python, http = (1000 * median(times) for times in zip(*pairs, strict=True))
            added = median(http / python for python, http in pairs) - 1
            times = f"Python {python:7.1f} ms  HTTP {http:7.1f} ms"
            print(f"{name:11}{times}  {added:+.0%}  ({len(pairs)} pairs)")


def use(client, seed, texts, pictures, end):
    """One user's requests until `end`, as (kind, seconds or the error)."""
    chance, results = random.Random(seed), []
    actions = {
        "search": lambda: client.post("search", text=" ".join(chance.sample(WORDS, 2))),
        "thumbnail": lambda: client.send("GET", f"pictures/{chance.choice(pictures)}"),
        "illustrate": lambda: client.post(f"documents/{client.open(chance.choice(texts))}/plan"),
        "explain": lambda: client.post("collages", word=chance.choice(WORDS)),
        "status": lambda: client.send("GET", "status"),
    }
    while time.monotonic() < end:
        [kind] = chance.choices(list(actions), [4, 4, 1, 1, 1])
        try:
            results.append((kind, timed(actions[kind])))
        except (OSError, RuntimeError) as error:
            results.append(("error", error))
    return results


def keep_indexing(client):
    """Adds a folder, or forgets it if it is there, whenever no job is running."""
    status = client.send("GET", "status")
    if status["job"] and status["job"]["state"] != "done":
        assert status["job"]["state"] == "running", status["job"]
    elif added := [each for each in status["sources"] if each["name"] == INDEXED.name]:
        client.send("DELETE", f"sources/{added[0]['id']}")
    else:
        client.post("sources", path=str(INDEXED))
    return status


def megabytes(pid):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


def load():
    texts, pictures = documents(), [picture.id for picture in archive().browse(0, 2000)]
    with TemporaryDirectory() as folder:
        copy = shutil.copytree(archive().directory, f"{folder}/library")
        with serving(copy) as (port, pid), ThreadPoolExecutor(CLIENTS) as pool:
            keeper, memory, sizes = Client(port), [], []
            keeper.post("collages", word=WORDS[0])  # Loads the models.
            keep_indexing(keeper)
            end = time.monotonic() + SECONDS
            users = [
                pool.submit(use, Client(port), n, texts, pictures, end) for n in range(CLIENTS)
            ]
            while time.monotonic() < end:
                sizes.append(keep_indexing(keeper)["pictures"])
                memory.append(megabytes(pid))
                time.sleep(0.5)
            results = defaultdict(list)
            for kind, result in (each for user in users for each in user.result()):
                results[kind].append(result)
    errors = results.pop("error", [])
    print(f"{CLIENTS} clients for {SECONDS:.0f} s, with {min(sizes):,} to {max(sizes):,} pictures")
    print(f"{sum(map(len, results.values())):,} requests, {len(errors)} errors", *errors[:3])
    for kind, times in sorted(results.items()):
        slow = quantiles(times * 2, n=20, method="inclusive")[-1]
        print(f"{kind:11}median {1000 * median(times):6.0f} ms  p95 {1000 * slow:6.0f} ms")
    sixths = [memory[len(memory) * n // 6 : len(memory) * (n + 1) // 6] for n in range(6)]
    print("Resident MB, by sixth of the run:", *(f"{median(each):.0f}" for each in sixths if each))


if __name__ == "__main__":
    parts({"overhead": overhead, "load": load}, ["overhead", "load"])
