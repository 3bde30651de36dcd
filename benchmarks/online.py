"""How much of a local library's `picture` score do a dozen online searches reach?

A loopback stand-in for Openverse serves the archive. A picture's title is the first 12 words of
its caption, its tags are the caption's 8 rarest other words, and every query word must match
exactly. Results come in the archive's own order, which says nothing about relevance.
"""

import argparse
import csv
import json
import os
import random
import tempfile
from collections import Counter, defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import fmean
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

import numpy as np

import limner
from limner.articles import queries
from limner.articles.article import Article
from limner.documents.reading import read_document
from limner.encoders.minilm import ENGLISH, MiniLM
from limner.encoders.models import Model
from limner.language.terms import words

DATA = Path(os.environ.get("LIMNER_DATA", Path(__file__).parents[2] / "shared/data")).resolve()
ARTICLES = DATA / "articles"


def rows_of(name):
    with (ARTICLES / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


class Archive:
    def __init__(self):
        captions = {row["file"]: row["caption"] for row in rows_of("archive/pictures.csv")}
        counts = Counter(word for caption in captions.values() for word in set(words(caption)))
        self.records, self._holders = {}, defaultdict(set)
        for file, caption in captions.items():
            title = " ".join(caption.split()[:12])
            others = set(words(caption)) - set(words(title))
            tags = sorted(others, key=lambda word: (counts[word], word))[:8]
            self.records[file] = title, tags
            for word in (*words(title), *tags):
                self._holders[word].add(file)

    def search(self, query):
        return sorted(set.intersection(*(self._holders[word] for word in words(query) or [""])))

    def library(self, folder):
        """The same titles and tags, as a local library."""
        with (folder / "pictures.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["file", "title", "tags"])
            for name, (title, tags) in self.records.items():
                writer.writerow([ARTICLES / "archive" / name, title, ";".join(tags)])
        return limner.Library.of(folder / "pictures.csv", pixels=False)


def serve(archive, requests):
    class Openverse(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            requests.append(url.path)
            if url.path == "/v1/images/":
                body = json.dumps(self.page(dict(parse_qsl(url.query)))).encode()
            else:
                body = (ARTICLES / "archive/pictures" / Path(url.path).name).read_bytes()
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def page(self, query):
            found, size = archive.search(query["q"])[:240], int(query["page_size"])
            results = [
                {
                    "title": archive.records[file][0],
                    "tags": [{"name": tag} for tag in archive.records[file][1]],
                    "url": f"{base}/{file}",
                    "foreign_landing_url": f"{base}/about/{file}",
                    "license": "by",
                    "license_version": "4.0",
                }
                for file in found[(int(query["page"]) - 1) * size :][:size]
            ]
            return {"page_count": -(-len(found) // size), "results": results}

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Openverse)
    base = f"http://127.0.0.1:{server.server_port}"
    Thread(target=server.serve_forever, daemon=True).start()
    return base


def answers(split, sample):
    wanted = defaultdict(list)
    for row in rows_of("answers.csv"):
        if row["article"].startswith(split):
            wanted[row["article"]].append(Path(row["picture"]).name)
    names = random.Random(0).sample(sorted(wanted), min(sample or len(wanted), len(wanted)))
    return {name: wanted[name] for name in names}


def isolate(folder):
    """A cache of its own, and of the models only the text model."""
    text_model = Model(ENGLISH).prepare()
    (folder / "models").mkdir()
    (folder / "models" / text_model.name).symlink_to(text_model)
    for name in ("models", "cache", "config"):
        os.environ[f"LIMNER_{name.upper()}"] = str(folder / name)
    from huggingface_hub import constants

    constants.HF_HUB_CACHE = str(folder / "hub")


def picture_score(plan, truth):
    chosen = {Path(each.picture.url or each.picture.path).name for each in plan.placements}
    return len(chosen & set(truth)) / len(truth)


def measure(archive, articles, folder):
    requests, results = [], []
    os.environ["LIMNER_OPENVERSE_URL"] = serve(archive, requests)
    library = archive.library(folder)
    for name, truth in articles.items():
        document, k = read_document(ARTICLES / name), len(truth)
        result = {"k": k}
        for fill in (False, True):
            local = limner.illustrate(document, library, k, fill=fill)
            plan = limner.illustrate(document, None, k, fill=fill, online=["openverse"])
            result["local", fill] = picture_score(local, truth)
            result["online", fill] = picture_score(plan, truth)
        requests.clear()
        limner.illustrate(document, None, k, fill=True, online=["openverse"])
        results.append(result | {"searches": len(plan.phrases), "again": len(requests)})
    for label, some in ("K <= 5", [r for r in results if r["k"] <= 5]), ("all", results):
        searches = [result["searches"] for result in some]
        print(
            f"{label}: {len(some)} articles, {fmean(searches):.1f} searches, most {max(searches)}"
        )
        for fill in (False, True):
            local, online = (fmean(r[side, fill] for r in some) for side in ("local", "online"))
            print(f"  fill={fill}: local {local:.3f}, online {online:.3f}, {online / local:.0%}")
    print("Requests in repeated runs:", sum(result["again"] for result in results))


def fit(archive, articles):
    from sklearn.linear_model import LogisticRegression

    tables, labels = [], []
    for name, truth in articles.items():
        article = Article.of(read_document(ARTICLES / name))
        subjects, signals = queries.described_subjects(article, MiniLM(), 24)
        tables.append(np.column_stack([signals[signal] for signal in queries.WEIGHTS]))
        pages = (archive.search(subject.word)[:20] for subject in subjects)
        labels += [any(Path(file).name in truth for file in page) for page in pages]
    model = LogisticRegression(fit_intercept=False, max_iter=500).fit(np.vstack(tables), labels)
    print(json.dumps(dict(zip(queries.WEIGHTS, model.coef_[0].round(2), strict=True)), indent=4))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["train", "test"], default="test")
    parser.add_argument("--sample", type=int, help="only this many articles")
    parser.add_argument("--fit", action="store_true", help="print query weights fitted on train")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        isolate(Path(folder))
        if arguments.fit:
            fit(Archive(), answers("train", arguments.sample))
        else:
            measure(Archive(), answers(arguments.split, arguments.sample), Path(folder))


if __name__ == "__main__":
    main()
