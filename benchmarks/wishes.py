"""The search score from which a wish is filled: wishes that a library can meet, and that it cannot.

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
            best = np.array([sum(hit.score for hit in library.search(p, 1)) for p in phrases])
            shares = (f"{t:.2f}: {np.mean(best >= t):.0%}" for t in np.arange(0.2, 0.66, 0.05))
            print(f"{kind}, {name}. Filled from", ", ".join(shares), flush=True)
        library.close()
