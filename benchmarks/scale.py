"""Large libraries, large folders, and kills.

usage: scale.py [sizes] [rescan]

The generated pictures have no files. Each has the first half of one real caption and the second
half of a related one, and their blended vectors with noise: encoding a million would take hours.
"""

import os
import random
import shutil
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from article_data import ARTICLES, archive
from speed import documents
from timing import LIMNER, parts, run, seconds

import limner
from limner.arrays import top, unit
from limner.library.indexing import Indexer
from limner.library.jobs import Batch
from limner.library.rows import Row, model_key
from limner.library.segments import seal
from limner.pictures.record import Picture
from limner.settings import cache_folder

SIZES = (10_000, 100_000, 1_000_000)
QUERIES = 60


def generated(size):
    """Batches of rows, and their vectors."""
    collection, rng = archive().collection(), np.random.default_rng(0)
    real = [entry for entry in collection.entries(sorted(collection.ids)) if entry.picture.caption]
    words, vectors = (
        [e.picture.caption.split()[:36] for e in real],
        np.array([e.fields[0] for e in real]),
    )
    model = model_key(collection.encoders.text)
    related = np.argsort(-vectors @ vectors.T, axis=1)[:, 1:201]
    for start in range(0, size, 1000):
        first = rng.integers(len(real), size=1000)
        second = related[first, rng.integers(200, size=1000)]
        share = rng.uniform(0.3, 0.7, (1000, 1))
        blends = unit(share * vectors[first] + (1 - share) * vectors[second])
        blends = unit(blends + 0.3 * unit(rng.normal(size=blends.shape)))
        rows = []
        for n, (a, b) in enumerate(zip(first, second, strict=True), start):
            caption = [*words[a][: len(words[a]) // 2], *words[b][len(words[b]) // 2 :], f"({n})"]
            picture = replace(Picture(), caption=" ".join(caption), width=320, height=240)
            rows.append(Row(0, str(n), "", picture, rng.bytes(len(real[0].signature)), model))
        yield rows, blends


def built(size):
    library = limner.Library(cache_folder() / f"benchmarks/generated-{size}")
    if len(library) < size:
        spent = 0
        with library._writing() as catalog:
            source = catalog.source("generated", "")
            indexer = Indexer(catalog, library.encoders, map)
            catalog.encode_by("text", model_key(library.encoders.text))
            catalog.set("text_width", str(library.encoders.text.width))
            for rows, vectors in generated(size):
                start = time.perf_counter()
                rows = [row._replace(source=source.id) for row in rows]
                keys = (row.text_keys[0] for row in rows)
                indexer.store(Batch(rows, dict(zip(keys, vectors, strict=True)), []))
                spent += time.perf_counter() - start
            spent += seconds(lambda: seal(catalog, tidy=True), 1)
        print(f"{size:,}: stored and indexed at {size / spent:.0f}/s")
    return library


def sizes():
    with tempfile.TemporaryDirectory() as scratch:
        article = next(documents(1500, Path(scratch)))
        for size in SIZES:
            measure(built(size), article)


def measure(library, article):
    size, collection = len(library), library.collection()
    disk = sum(path.stat().st_size for path in library.directory.rglob("*")) / 2**20
    run(LIMNER, "illustrate", article, "--library", library.directory, "--json")  # Off the disk.
    cold = run(LIMNER, "illustrate", article, "--library", library.directory, "--json")
    jobs = {
        "search": lambda: library.search("soldiers crossing a river"),
        "illustrate": lambda: limner.illustrate(article, library),
        "explain": lambda: limner.explain("telescope", library),
    }

    def unremembered(job):
        collection.recent.clear()
        job()

    jobs = {name: partial(unremembered, job) for name, job in jobs.items()}
    warm = ", ".join(f"{name} {seconds(job, 7) * 1000:.0f} ms" for name, job in jobs.items())
    print(
        f"{size:,}: disk {disk:.0f} MB; cold {cold.seconds:.2f} s, {cold.megabytes:.0f} MB; {warm}"
    )

    lines = [
        line for path in sorted(ARTICLES.glob("test/*")) for line in path.read_text().split("\n")
    ]
    queries = collection.encode(
        random.Random(0).sample([x for x in lines if len(x) > 200], QUERIES)
    )
    vectors = np.vstack([vectors for _, vectors in generated(size)])
    ids = collection.ids
    exact = [ids[top(row, 10)] for row in queries @ vectors.T]
    ours = collection.by_meaning(queries, 10)
    recall = np.mean([len({*a} & {*b}) / 10 for a, b in zip(exact, ours, strict=True)])
    theirs = seconds(lambda: np.argpartition(queries @ vectors.T, -10, axis=1))
    quick = seconds(lambda: collection.by_meaning(queries, 10), 7)
    print(
        f"  recall@10 {recall:.3f}; {QUERIES} queries {quick:.3f} s, "
        f"NumPy {theirs:.3f} s: {theirs / quick:.1f}x"
    )


WALK = """import os, sys
def walk(folder):
    for entry in os.scandir(folder):
        walk(entry.path) if entry.is_dir() else entry.stat()
walk(sys.argv[1])"""


def rescan():
    from PIL import Image

    folder = cache_folder() / "benchmarks/many-files"
    if not folder.exists():
        for group in range(500):
            (inner := folder / f"{group:03}").mkdir(parents=True)
            Image.new("RGB", (32, 32), (group % 256, 0, 0)).save(inner / "IMG_0000.jpg")
            for n in range(1, 200):
                os.link(inner / "IMG_0000.jpg", inner / f"IMG_{n:04}.jpg")
    manifest, library = folder / "pictures.csv", f"{folder}-library"
    rows = "".join(f"{path.relative_to(folder)},A red square\n" for path in folder.rglob("*.jpg"))
    line = LIMNER, "index", folder, "--library", library, "--no-pixels"
    shutil.rmtree(library, ignore_errors=True)
    manifest.write_text(f"file,caption\n{rows}")
    print(f"first run: {run(*line).seconds:.0f} s")
    ours = seconds(lambda: run(*line), 5)
    bare = seconds(lambda: run(sys.executable, "-c", WALK, folder), 5)
    print(
        f"100,000 unchanged files and their manifest: {ours:.2f} s, "
        f"a bare walk {bare:.2f} s: {ours / bare:.1f}x"
    )


if __name__ == "__main__":
    parts(globals(), ["sizes", "rescan"])
