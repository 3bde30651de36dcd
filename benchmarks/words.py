"""Precision and variety of collages, on Flickr photos with NUS-WIDE's labels.

usage: words.py [--library DIR] [--dev]

LIMNER_DATA names the data folder. Without --library, its photos are indexed with their pixels.
"""

import argparse
import csv
import os
from pathlib import Path

import numpy as np

import limner
from limner.library.entry import pixel_matrix

DATA = Path(os.environ.get("LIMNER_DATA", "../shared/data")) / "tagged"
DEV_WORDS = (
    "animal grass ocean plants buildings rocks person vehicle lake reflection road sunset "
    "mountain garden valley beach bridge sun railroad"
)


def labels():
    with (DATA / "answers.csv").open(newline="") as file:
        return {Path(r["file"]).name: set(r["labels"].split(", ")) for r in csv.DictReader(file)}


def shown(method, word, library, n):
    if method == "search":
        return [hit.picture for hit in library.search(word, n)]
    return [tile.picture for tile in limner.explain(word, library, n, method).tiles]


def distance(pictures, library):
    vectors = pixel_matrix(library.collection().entries(int(p.id, 16) for p in pictures))
    pairs = np.triu_indices(len(pictures), 1)
    return (1 - vectors @ vectors.T)[pairs].mean() if len(pictures) > 1 else np.nan


def report(method, words, library):
    truth, rows = labels(), []
    for word in words:
        row = []
        for n in 20, 10:
            pictures = shown(method, word, library, n)
            right = sum(word in truth[picture.path.name] for picture in pictures)
            row = [right / len(pictures) if pictures else np.nan, right / n, *row]
        rows.append([*row, distance(pictures, library)])
    print(f"{method:8}" + "".join(f"{mean:12.3f}" for mean in np.nanmean(rows, axis=0)))
    return rows


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", type=Path)
    parser.add_argument("--dev", action="store_true", help="the labels that were tuned on")
    arguments = parser.parse_args()
    if arguments.library:
        library = limner.Library(arguments.library, create=False)
    else:
        library = limner.Library.of(DATA / "library", pixels=True)
    words = (DEV_WORDS if arguments.dev else (DATA / "words.txt").read_text()).split()
    print(" " * 8 + "  P@10 shown    P@10 all  P@20 shown    P@20 all    distance")
    for method in "search", "tags", "paper", "auto":
        report(method, words, library)
