"""The illustrated articles as records, and the libraries that they are tried against."""

import csv
import os
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

import limner
from limner.articles.learning.examples import Example, Placed
from limner.documents.reading import read_document
from limner.encoders.minilm import MiniLM
from limner.encoders.siglip import SigLIP
from limner.language.terms import analyser
from limner.library import vector_cache
from limner.library.entry import digest
from limner.library.indexing import Indexer
from limner.library.rows import Row, model_key
from limner.library.segments import seal
from limner.settings import cache_folder

DATA = Path(os.environ.get("LIMNER_DATA", Path(__file__).parents[2] / "shared/data")).resolve()
ARTICLES = DATA / "articles"


def source_of(example):
    return example.document.name.rsplit("-", 1)[0]


class Remembering:
    """An encoder whose texts' vectors are kept on disk: fitting and scoring ask for them often."""

    def __init__(self, encoder):
        self._encoder, self._known = encoder, {}

    def __getattr__(self, name):
        return getattr(self._encoder, name)

    def encode(self, texts):
        keys = [digest(self.fingerprint, "text", text) for text in texts]
        if missing := [key for key in keys if key not in self._known]:
            self._known |= vector_cache.recall(missing)
        if new := {k: text for k, text in zip(keys, texts, strict=True) if k not in self._known}:
            self._known |= (
                made := dict(zip(new, self._encoder.encode([*new.values()]), strict=True))
            )
            vector_cache.remember(made)
        return np.array([self._known[key] for key in keys]).reshape(
            len(keys), -1 if keys else self.width
        )


ENCODERS = {"text_encoder": Remembering(MiniLM()), "picture_encoder": Remembering(SigLIP())}


@cache
def archive():
    return limner.Library.of(ARTICLES / "archive", pixels=False, **ENCODERS)


@cache
def pictures():
    return {picture.path.name: picture for picture in archive().browse(0, len(archive()))}


@cache
def examples(split):
    return read_examples(ARTICLES, split, pictures())


def read_examples(folder, split, by_name):
    rows = defaultdict(list)
    with (folder / "answers.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if row["article"].startswith(split):
                rows[row["article"]].append(row)
    found = []
    for name, answers in rows.items():
        document = read_document(folder / name)
        placements = []
        for row in answers:
            place = sum(paragraph.line <= int(row["line"]) for paragraph in document.paragraphs)
            picture = by_name[Path(row["picture"]).name]
            placements.append(Placed(place, place, picture, row["cited_sentence"]))
        found.append(Example(document, tuple(placements)))
    return found


def ids_of(some):
    return sorted({int(placed.picture.id, 16) for each in some for placed in each.placements})


def rarest_words(text, n):
    collection = archive().collection()
    words = [word for word in dict.fromkeys(analyser("en").content_words(text)) if word.isalpha()]
    counts = dict(
        zip(words, collection.frequency([analyser("en").stem(w) for w in words]), strict=True)
    )
    return tuple(sorted(words, key=counts.get)[:n])


def first_words(text, n):
    return " ".join(text.split(". ")[0].split()[:n])


def is_captioned(picture):
    """In the half-captioned archive."""
    return int(picture.path.stem, 16) % 2 == 1


# The words that each variant of the archive keeps for a picture.
VARIANTS = {
    "whole": lambda p: {"caption": p.caption, "alt": p.alt},
    "alt": lambda p: {"alt": p.alt},
    "short": lambda p: {"caption": first_words(p.alt or p.caption, 14)},
    "tags": lambda p: {
        "tags": rarest_words(first_words(p.caption, 20) + " " + first_words(p.alt, 12), 8)
    },
    "terse": lambda p: {
        "caption": " ".join(rarest_words(first_words(p.caption or p.alt, 7), 1 + is_captioned(p)))
    },
    "bare": lambda p: {},
    "half": lambda p: {"caption": p.caption, "alt": p.alt} if is_captioned(p) else {},
}


@cache
def variant(name):
    """The archive with fewer words, under the same ids. "bare" and "half" have pixel vectors."""
    if name == "whole":
        return archive()
    library = limner.Library(cache_folder() / "benchmarks" / name, **ENCODERS)
    if len(library) == len(archive()):
        return library
    whole = archive()._catalog
    seen = {}
    if name in ("bare", "half"):
        bare = limner.Library.of(
            ARTICLES / "archive/pictures", pixels=True, **ENCODERS
        ).collection()
        seen = {entry.picture.path.name: entry.pixels for entry in bare.entries(bare.ids)}
    rows, vectors = [], {}
    model = model_key(library.encoders.pictures)
    for row in (row for _, some in whole.between(0) for row in some):
        words = {"caption": "", "alt": "", "names": ""} | VARIANTS[name](row.picture)
        row = Row(*row[:3], replace(row.picture, **words), row.signature)
        if seen and not row.picture.has_caption:
            vectors[row.pixel_key(model)] = seen[row.picture.path.name]
        rows.append(row)
    with library._writing() as catalog:
        catalog.save_source(whole.sources()[0])
        catalog.encode_by("pixel", model)
        catalog.put([], vectors)
        Indexer(catalog, library.encoders).add_rows(rows)
        seal(catalog, tidy=True)
    return library
