"""The everyday sites as records, and each site's library under each condition."""

import csv
import random
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path

from article_data import DATA, ENCODERS, read_examples

import limner
from limner.encoders.protocols import Encoders
from limner.library.catalog import Catalog
from limner.library.collection import Collection, Shard
from limner.library.rows import Row, model_key
from limner.library.segments import Segment
from limner.pictures.record import Picture

EVERYDAY = DATA / "everyday"
SITES = sorted(path.name for path in EVERYDAY.iterdir())
# These conditions run so many outings into one, since a real outing has photos that go unused.
JOINED = {"mixed": 3, "crowded": 12}


@cache
def seen(folder):
    """Each picture's entry, by its file's name."""
    collection = limner.Library.of(folder, pixels=True, **ENCODERS).collection()
    return {entry.picture.path.name: entry for entry in collection.entries(collection.ids)}


def bare(site):
    return seen(EVERYDAY / site / "archive/pictures")


@cache
def examples(site, split):
    return read_examples(EVERYDAY / site, split, {n: e.picture for n, e in bare(site).items()})


@cache
def captioned(site):
    return limner.Library.of(EVERYDAY / site / "archive", pixels=False, **ENCODERS)


@cache
def captioned_examples(site, split):
    by_name = {p.path.name: p for p in captioned(site).browse(0, len(captioned(site)))}
    return read_examples(EVERYDAY / site, split, by_name)


@cache
def times(site):
    with (EVERYDAY / site / "roll.csv").open(encoding="utf-8") as file:
        return {Path(row["file"]).name: row["taken"] for row in csv.DictReader(file)}


def collection_of(shots):
    """From (entry, file name, time taken). Nothing else is known of a picture but its pixels."""
    encoders = Encoders(*ENCODERS.values())
    catalog, model = Catalog(None), model_key(encoders.pictures)
    source = catalog.source("roll", "/roll")
    rows, vectors = [], {}
    for entry, name, taken in shots:
        picture = Picture(
            entry.picture.id, width=entry.picture.width, height=entry.picture.height, taken=taken
        )
        rows.append(Row(source.id, name, "", picture, entry.signature, "", model))
        vectors[rows[-1].pixel_key(model)] = entry.pixels
    catalog.encode_by("pixel", model)
    catalog.put(rows, vectors)
    return Collection((Shard(catalog, Segment.build(catalog)),), "en", encoders)


def shots(site, condition):
    entries, taken, rng = bare(site), dict(times(site)), random.Random(site)
    names = sorted(entries, key=lambda name: (taken[name], name))
    if condition == "numbered":
        return [(entries[name], f"IMG_{n:04}.jpg", "") for n, name in enumerate(names, 1)]
    if condition == "shuffled":
        taken = dict(zip(names, rng.sample(sorted(taken.values()), len(names)), strict=True))
    if joined := JOINED.get(condition):
        days = sorted({time[:10] for time in taken.values()})
        rng.shuffle(days)
        to = {day: datetime.fromisoformat(days[n - n % joined]) for n, day in enumerate(days)}
        later = {day: timedelta(hours=3 * (n % joined) / joined) for n, day in enumerate(days)}
        for name, time in taken.items():
            day = time[:10]
            hours = datetime.fromisoformat(time) - datetime.fromisoformat(day)
            taken[name] = (to[day] + hours + later[day]).isoformat()
    fixed = {"bare": "", "alike": "2024-03-01T10:15:30"}.get(condition)
    return [(entries[name], name, taken[name] if fixed is None else fixed) for name in names]


@cache
def library(site, condition, unrelated=None):
    """The Flickr photos of the data set that is named `unrelated` lie beside the site's own."""
    others = seen(DATA / unrelated / "library").values() if unrelated else ()
    return collection_of([*shots(site, condition), *((e, f"x/{e.picture.id}", "") for e in others)])


@cache
def snapshots():
    """Flickr photos that have nothing to do with any site."""
    entries = seen(DATA / "tagged/library").values()
    return collection_of([(entry, entry.picture.id, "") for entry in entries])
