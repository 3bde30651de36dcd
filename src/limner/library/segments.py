"""Search structures, derived from the catalog in immutable segments.

New pictures go into a new segment, and small segments are merged as they add up. So adding costs
little however large the library is, and a segment that is lost can always be built again.
"""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from limner import integrity
from limner.arrays import Floats, Ints, unit
from limner.language.detection import detect_language
from limner.language.terms import analyser
from limner.library.catalog import LATEST, Catalog, Span
from limner.library.neighbours import Neighbours, mapped
from limner.library.postings import Postings, PostingsBuilder

FULL, LARGEST = 250_000, 270_000  # Revisions; they bound the memory and time that a merge takes.
QUICK_TO_BUILD = 2_000


@dataclass(frozen=True, eq=False)
class Segment:
    revisions: Ints
    ids: Ints
    postings: Postings
    meanings: Neighbours
    pixels: Neighbours

    @classmethod
    def build(cls, catalog: Catalog, first: int = 0, last: int = LATEST) -> Segment:
        stems = analyser(catalog.language).stems
        revisions: list[int] = []
        ids: list[int] = []
        postings, meanings, pixels = PostingsBuilder(), _Vectors(), _Vectors()
        for batch, rows in catalog.between(first, last):
            entries = catalog.entries(rows)
            for entry in entries:
                postings.add(stems(entry.text))
            members = np.arange(len(ids), len(ids) + len(rows))
            meanings.add(members, unit(np.array([entry.fields for entry in entries]).sum(axis=1)))
            if seen := {n: e.pixels for n, e in enumerate(entries) if e.pixels is not None}:
                pixels.add(members[list(seen)], np.array(list(seen.values())))
            revisions += batch
            ids += [int(row.picture.id, 16) for row in rows]
        numbers = np.array([revisions, ids], np.int64)
        return cls(numbers[0], numbers[1], postings.finish(), meanings.finish(), pixels.finish())

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        arrays = {"revisions": self.revisions, "ids": self.ids, **self.postings._asdict()}
        for name, array in arrays.items():
            np.save(folder / name, array)
        self.meanings.save(folder / "meanings")
        self.pixels.save(folder / "pixels")
        integrity.record(folder)

    @classmethod
    def load(cls, folder: Path) -> Segment | None:
        """None if its files are gone or damaged."""
        if not integrity.is_intact(folder):
            return None
        try:
            return cls(
                mapped(folder / "revisions.npy"),
                mapped(folder / "ids.npy"),
                Postings(*(mapped(folder / f"{name}.npy") for name in Postings._fields)),
                Neighbours.load(folder / "meanings"),
                Neighbours.load(folder / "pixels"),
            )
        except OSError, ValueError, RuntimeError, ImportError:  # Just replaced, or FAISS's.
            return None


class _Vectors:
    def __init__(self) -> None:
        self._members: list[Ints] = [np.zeros(0, np.int64)]
        self._vectors: list[Floats] = []

    def add(self, members: Ints, vectors: Floats) -> None:
        present = vectors.any(axis=1)
        self._members.append(members[present])
        self._vectors.append(vectors[present].astype(np.float16))

    def finish(self) -> Neighbours:
        vectors = np.vstack(self._vectors or [np.zeros((0, 1))])
        self._vectors.clear()
        return Neighbours.build(np.concatenate(self._members), vectors)


def segment_folder(catalog: Catalog, name: str = "") -> Path:
    assert catalog.path
    return catalog.path.parent / "search" / name


def seal(catalog: Catalog, *, tidy: bool = False) -> None:
    """Put the newest pictures into a segment.

    `tidy` ends a run: it merges small segments, and renews stale or damaged ones. Until then they
    are merged only into a full one, so that a picture is indexed twice however many follow it.
    """
    ranges, newest = catalog.spans(), catalog.newest_revision()
    covered = ranges[-1].last if ranges else 0
    newest, first = max(newest, covered), covered + 1
    for _, start, end in ranges:
        after, merged = newest - end, newest - start
        small = after and end - start <= max(2 * after, QUICK_TO_BUILD)
        if small and (0 if tidy else FULL) <= merged <= LARGEST:
            first = start
            break
    if first <= newest:
        _rebuild(catalog, first, newest)
    for span in ranges if tidy else ():
        if span.first < first and _is_stale(catalog, span):
            _rebuild(catalog, span.first, span.last)
    in_use = {span.name for span in catalog.spans()}
    for folder in segment_folder(catalog).glob("*"):
        if folder.name not in in_use:
            shutil.rmtree(folder, ignore_errors=True)


def _is_stale(catalog: Catalog, span: Span) -> bool:
    segment, gone = Segment.load(segment_folder(catalog, span.name)), catalog.retired_in(span)
    return not segment or bool(gone and len(segment.ids) < max(5 * gone, QUICK_TO_BUILD))


def _rebuild(catalog: Catalog, first: int, last: int) -> None:
    if not catalog.has_revisions_outside(first, last):
        settle_language(catalog)  # All segments must share their stems, so only now.
    name = os.urandom(8).hex()
    Segment.build(catalog, first, last).save(segment_folder(catalog, name))
    catalog.save_span(Span(name, first, last))


def settle_language(catalog: Catalog) -> None:
    """Stem in the language of the captions."""
    sample = catalog.captioned_sample(100)
    text = "\n".join((row.picture.caption or row.picture.alt)[:100] for row in sample)
    catalog.set("language", detect_language(text))
