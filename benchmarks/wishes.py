"""The share of wishes that are filled, of those that a library can meet and those that it cannot.

    python benchmarks/wishes.py

A wish that can be met is the shortest description of one of 200 photos in the library. A near miss
is the same with an animal for its subject that no photo shows. An unrelated one is a short caption
from the everyday sites. The photos are searched bare, and then captioned with another description.
"""

import csv
import logging
import random
import re
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from article_data import DATA

import limner
from limner.articles.wishes import SURE_SCORE, SURE_SUBJECT, matches
from limner.library.supply import Supply


def filled(found, score, subject):
    return np.mean([any(a >= score and b >= subject for _, a, b in some) for some in found])


described = defaultdict(list)
with (DATA / "described/answers.csv").open(encoding="utf-8") as file:
    for row in csv.DictReader(file):
        described[DATA / "described/library" / row["file"]].append(row["description"])
photos = {path: sorted(described[path], key=len) for path in sorted(described)[:200]}
captions = set()
for manifest in DATA.glob("everyday/*/archive/pictures.csv"):
    with manifest.open(encoding="utf-8") as file:
        captions |= {row["caption"] or row["alt"] for row in csv.DictReader(file)}
short = sorted(caption for caption in captions if 2 <= len(caption.split()) <= 8)
chance, met = random.Random(0), [texts[0] for texts in photos.values()]
subject = re.compile(r"(?i)\b(dog|boy|girl|man|woman|child)\b")
animals = ["cat", "fox", "goat", "monkey", "penguin", "rabbit"]
wishes = {
    "can be met": met[:80],
    "unrelated": chance.sample(short, 80),
    "near miss": [subject.sub(chance.choice(animals), t) for t in met if subject.search(t)][:80],
}
logging.disable()
for kind in "bare", "captioned":
    with TemporaryDirectory() as folder:
        with Path(folder, "pictures.csv").open("w", encoding="utf-8", newline="") as file:
            rows = [(path, texts[2] * (kind != "bare")) for path, texts in photos.items()]
            csv.writer(file).writerows([("file", "caption"), *rows])
        library = limner.Library(Path(folder, "library"))
        library.add(Path(folder, "pictures.csv"), pixels=kind == "bare")
        for name, phrases in wishes.items():
            found = [matches(phrase, Supply(library)) for phrase in phrases]
            for least in 0.35, SURE_SCORE, 0.45, 0.5:
                shares = (
                    f"{s}: {filled(found, least, s):.0%}" for s in (0, 0.1, SURE_SUBJECT, 0.2)
                )
                print(f"{kind}, {name}, from {least}. With a subject from", ", ".join(shares))
        library.close()
