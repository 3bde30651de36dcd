"""From 1,000 candidates to a finished collage, warm, against the paper written plainly.

usage: words_speed.py [--library DIR]

The candidates are the first 1,000 photos of LIMNER_DATA's tagged set, each given one more tag.
Both sides read them from the same catalog, and end with a JPEG of ten tiles.
"""

import argparse
import io
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image, ImageDraw, ImageOps
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import pairwise_distances
from sklearn.preprocessing import minmax_scale
from words_data import DATA

import limner
from limner.encoders.shipped import shipped_encoders
from limner.language import wordnet
from limner.language.terms import analyser
from limner.library.catalog import Catalog
from limner.library.snapshots import Snapshots
from limner.pictures.signature import colour_moments
from limner.words.drawing import layout
from limner.words.explaining import explain_in
from limner.words.paper.saliency import hyponyms_within, kinds_and_parts

WORD = "photograph"


def moments_of(path):
    image = np.asarray(Image.open(path).convert("YCbCr").resize((48, 48)), float) / 255
    cells = image.reshape(3, 16, 3, 16, 3).transpose(0, 2, 4, 1, 3).reshape(27, -1)
    centred = cells - cells.mean(axis=1, keepdims=True)
    return np.hstack([cells.mean(axis=1), cells.std(axis=1), np.cbrt((centred**3).mean(axis=1))])


def plain(collection, indexed):
    """`indexed` lends it the colour moments from Limner's catalog."""
    entries = collection.entries(*collection.by_terms([{WORD: 1.0}], 1000))
    pictures, moments = [e.picture for e in entries], colour_moments([e.signature for e in entries])
    stem = analyser("en", "porter").stem
    counter = CountVectorizer(analyzer=lambda p: [stem(tag) for tag in p.tags], binary=True)
    table, terms = counter.fit_transform(pictures), counter.get_feature_names_out()
    counts = table.sum(axis=0).A1
    related = np.isin(np.arange(len(terms)), np.argsort(-counts)[:21])
    kept = np.flatnonzero(table[:, related].sum(axis=1).A1 > 2)
    kinds = np.isin(terms, [stem(word) for word in kinds_and_parts(wordnet.senses(WORD))])
    saliency = table[kept].sum(axis=0).A1 * np.log(len(pictures) / counts) * (counts > 1)
    saliency *= (1 + kinds) * (1 + related) / (1 + hyponyms_within(terms))
    best = np.argsort(-saliency)[:100]
    vectors, moments = table[kept][:, best].toarray() * saliency[best] + 1e-9, moments[kept]
    if not indexed:
        moments = np.array([moments_of(pictures[n].path) for n in kept])
    labels = fcluster(linkage(vectors, "average", "cosine"), 0.8)
    topics = []
    for rows in (np.flatnonzero(labels == label) for label in np.unique(labels)):
        top = set(np.argsort(-vectors[rows].sum(axis=0))[:6])
        if alike := [topic for topic in topics if len(topic[0] & top) > 3]:
            alike[0][1].extend(rows)
        else:
            topics.append((top, list(rows)))
    clusters = []
    for rows in (np.array(rows) for _, rows in topics):
        k = max(round(len(rows) / 20), 1)
        labels = KMeans(k, random_state=0).fit_predict(moments[rows]) if k > 1 else rows * 0
        clusters += [rows[labels == label] for label in np.unique(labels)]
    apart = pairwise_distances(vectors, metric="cosine") + pairwise_distances(moments)
    criteria = [
        (vectors[c].max(axis=0).sum(), len(c), apart[c].mean() / (apart[c][:, c].mean() + 0.1))
        for c in clusters
    ]
    canvas = Image.new("RGB", (1200, 800), "white")
    for n, index in enumerate(np.argsort(-minmax_scale(criteria).sum(axis=1))[:10]):
        c = clusters[index]
        image = Image.open(pictures[kept[c[apart[c][:, c].sum(axis=1).argmin()]]].path)
        x, y = n % 5 * 240, n // 5 * 400
        canvas.paste(ImageOps.fit(image.convert("RGB"), (240, 400)), (x, y))
        words = terms[best[np.argsort(-vectors[c].sum(axis=0))[:4]]]
        ImageDraw.Draw(canvas).text((x + 8, y + 376), " ".join(words), font_size=17)
    canvas.save(io.BytesIO(), "JPEG", quality=86)


def candidates(library, folder):
    """A copy of the catalog in which 1,000 pictures have the word."""
    original = Catalog(library.directory / "catalog.sqlite")
    original.rows("VACUUM INTO ?", str(folder / "catalog.sqlite"))
    catalog = Catalog(folder / "catalog.sqlite")
    rows = catalog.get(catalog.column("SELECT id FROM pictures ORDER BY key LIMIT 1000"))
    rows = [r._replace(picture=replace(r.picture, tags=(*r.picture.tags, WORD))) for r in rows]
    catalog.put(rows, {})
    return Snapshots(catalog, shipped_encoders).current(limner.Filters())


def timed(name, work):
    runs = []
    for _ in range(8):
        layout._lay_out.cache_clear()
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        runs.append((time.perf_counter() - wall, time.process_time() - cpu))
    wall, cpu = (1000 * median(each) for each in zip(*runs[1:], strict=True))
    print(f"{name:36}{wall:6.0f} ms, {cpu:.0f} ms of CPU")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", type=Path)
    where = parser.parse_args().library
    library = (
        limner.Library(where, create=False) if where else limner.Library.of(DATA / "tagged/library")
    )
    with tempfile.TemporaryDirectory() as folder:
        collection = candidates(library, Path(folder))
        timed("plain", lambda: plain(collection, indexed=False))
        timed("plain, with Limner's colour moments", lambda: plain(collection, indexed=True))
        for method in "paper", "auto":
            timed(method, lambda m=method: explain_in(WORD, collection, 10, m).to_bytes(".jpg"))
