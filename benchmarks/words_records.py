"""Word2Image on labelled records that have no picture files.

usage: words_records.py mirflickr [--dev]    Table 1's P-IR
       words_records.py div400 [--dev]       precision, cluster recall and F1 at 10

LIMNER_DATA names the data folder, and LIMNER_PEERS a Python that has pyversity.
"""

import argparse
import gzip
import json
import os
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from limner import Filters, Picture, settings
from limner.encoders.shipped import shipped_encoders
from limner.library import segments
from limner.library.catalog import Catalog
from limner.library.indexing import Indexer
from limner.library.rows import Row, picture_id
from limner.library.snapshots import Snapshots
from limner.words.explaining import explain_in
from limner.words.keywords import opening
from limner.words.paper import method as paper
from limner.words.query import Query

DATA = Path(os.environ.get("LIMNER_DATA", "../shared/data")) / "tags-only"
DEV_WORDS = ["sky", "water", "sunset", "food", "lake", "animals"]
MMR = """
import json, sys, numpy, pyversity
for vectors, scores in numpy.load(sys.argv[1], allow_pickle=True):
    print(json.dumps(pyversity.diversify(vectors, scores, 10, strategy="mmr").indices.tolist()))
"""


def records(name):
    with gzip.open(DATA / f"{name}.jsonl.gz", "rt") as file:
        return [json.loads(line) for line in file]


def collection_of(name, items, *, meanings):
    """Kept in the cache. Each item is a key, a picture and a signature; returns their ids too."""
    folder = settings.cache_folder() / "benchmarks" / name
    folder.mkdir(parents=True, exist_ok=True)
    catalog = Catalog(folder / "catalog.sqlite")
    source = catalog.source(name, "")
    known, encoders = catalog.stamps(source), shipped_encoders()
    rows = [Row(source.id, key, "", *rest) for key, *rest in items if key not in known]
    if meanings:
        Indexer(catalog, encoders).add_rows(rows)
    else:
        catalog.put(rows, {})
    segments.seal(catalog, tidy=True)
    ids = [picture_id(source.id, key) for key, *_ in items]
    return Snapshots(catalog, lambda: encoders).current(Filters()), ids


def mirflickr(dev):
    found = records("mirflickr")
    items = [(r["id"], Picture(tags=tuple(r["tags"])), b"") for r in found]
    collection, ids = collection_of("mirflickr", items, meanings=False)
    record = {f"{id:016x}": r for id, r in zip(ids, found, strict=True)}
    words = DEV_WORDS if dev else sorted({word for r in found for word in r["labels_strict"]})
    for labels in ["labels"] if dev else ["labels", "labels_strict"]:
        table = []
        for word in words:
            candidates = paper.tagged(Query(word), collection)
            if not candidates:  # Nobody tagged "male" or "female".
                continue
            passed, _ = paper.correlated(candidates, Query(word), collection, ())
            right = [
                np.mean([word in record[entry.picture.id][labels] for entry in entries])
                for entries in (candidates, passed or candidates)
            ]
            table.append([*right, len(passed) / len(candidates)])
        line = "{}, {} words: tags {:.3f}, with the filter {:.3f}, which keeps {:.0%}"
        print(line.format(labels, len(table), *np.mean(table, axis=0)))


def signatures_of(moments):
    """Div400's colour moments in place of Limner's, with random sketches that match nothing."""
    scaled = (moments - moments.mean(axis=0)) / moments.std(axis=0)
    sketches = np.random.default_rng(0).integers(0, 256, (len(moments), 257))
    table = np.hstack([sketches, np.clip(128 + 40 * scaled, 0, 255)]).astype(np.uint8)
    return list(map(bytes, table))


def landmarks(dev):
    """Each query, its pool, and its records by picture id in Flickr's order."""
    split = "devset" if dev else "testset"
    found = sorted(records("div400"), key=lambda r: (r["query"], r["rank"]))
    found = [r for r in found if r["split"] == split]
    moments = {(r["query"], r["id"]): r["cm3x3"] for r in records("div400-colour-moments")}
    signatures = signatures_of(np.nan_to_num([moments[r["query"], r["id"]] for r in found]))
    items = [
        (
            f"{r['query']}/{r['id']}",
            Picture(
                title=r.get("title", ""),
                caption=opening(r.get("caption", "")),
                tags=tuple(r.get("tags", ())),
                creator=r.get("owner", ""),
                taken=r.get("taken", "").replace(" ", "T"),
                service="flickr",
            ),
            signature,
        )
        for r, signature in zip(found, signatures, strict=True)
    ]
    collection, ids = collection_of(f"div400-{split}", items, meanings=True)
    pools = defaultdict(dict)
    for id, r in zip(ids, found, strict=True):
        pools[r["query"]][f"{id:016x}"] = r
    return [(q, collection.only(int(id, 16) for id in pool), pool) for q, pool in pools.items()]


def measures(chosen, pool):
    clusters = [pool[id].get("cluster") for id in chosen if pool[id]["relevant"] == 1]
    every = {r.get("cluster") for r in pool.values() if r["relevant"] == 1}
    precision, recall = len(clusters) / 10, len(set(clusters)) / max(len(every), 1)
    return precision, recall, 2 * precision * recall / (precision + recall or 1)


def pyversity_mmr(queries):
    """At its default weight, on the same text vectors, with relevance from Flickr's order."""
    jobs = np.empty((len(queries), 2), object)
    for row, (_, collection, pool) in enumerate(queries):
        entries = collection.entries(int(id, 16) for id in pool)
        jobs[row, 0] = np.array([entry.meaning for entry in entries])
        jobs[row, 1] = np.linspace(1, 0, len(entries))
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "jobs.npy"), jobs)
        lines = subprocess.check_output([os.environ["LIMNER_PEERS"], "-c", MMR, path]).splitlines()
    pools = [list(pool) for _, _, pool in queries]
    return [[ids[n] for n in json.loads(line)] for ids, line in zip(pools, lines, strict=True)]


def div400(dev):
    queries = landmarks(dev)
    results = {"Flickr's order": [list(pool)[:10] for _, _, pool in queries]}
    for method in "paper", "auto":
        collages = (explain_in(query, collection, 10, method) for query, collection, _ in queries)
        results[method] = [[tile.picture.id for tile in collage.tiles] for collage in collages]
    if os.environ.get("LIMNER_PEERS"):
        results["pyversity MMR"] = pyversity_mmr(queries)
    for name, chosen in results.items():
        means = np.mean([measures(c, q[2]) for c, q in zip(chosen, queries, strict=True)], axis=0)
        print("{:16}P {:.3f}  CR {:.3f}  F1 {:.3f}".format(name, *means))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", choices=["mirflickr", "div400"])
    parser.add_argument("--dev", action="store_true", help="the part that was tuned on")
    arguments = parser.parse_args()
    {"mirflickr": mirflickr, "div400": div400}[arguments.data](arguments.dev)
