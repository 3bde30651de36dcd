"""An inverted index: for each term, the pictures that have it, strongest first."""

from array import array
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from limner.arrays import Flags, Floats, Ints, top
from limner.library.entry import digest

CHAMPIONS = 2000  # A term's list is read no further, so a query's cost is bounded.
SAMPLE = 256  # Postings checked to estimate how common a term is under a filter.
_TYPICAL_LENGTH = 25


def term_keys(terms: Iterable[str]) -> Ints:
    return np.fromiter(map(_key, terms), np.int64)


_key = lru_cache(200_000)(digest)


def saturation(counts: Floats, lengths: Floats) -> Floats:
    """BM25's weight for a term that occurs `counts` times in a text."""
    return counts * 2.2 / (counts + 1.2 * (0.25 + 0.75 * lengths / _TYPICAL_LENGTH))


class Postings(NamedTuple):
    terms: Ints  # Sorted keys.
    starts: Ints
    members: Ints
    weights: Floats

    def _spans(self, keys: Ints) -> tuple[Ints, Ints]:
        return (
            self.starts[np.searchsorted(self.terms, keys, "left")],
            self.starts[np.searchsorted(self.terms, keys, "right")],
        )

    def frequency(self, keys: Ints, allowed: Flags | None) -> Floats:
        starts, ends = self._spans(keys)
        counts = (ends - starts).astype(float)
        if allowed is None:
            return counts
        taken = np.minimum(ends - starts, SAMPLE)
        stride = counts / np.maximum(taken, 1)
        term = np.repeat(np.arange(len(keys)), taken)
        step = np.arange(len(term)) - np.repeat(np.cumsum(taken) - taken, taken)
        sampled = self.members[starts[term] + (step * stride[term]).astype(int)]
        return np.asarray(np.bincount(term, allowed[sampled], len(keys)) * stride)

    def search(
        self, keys: Ints, weights: Floats, n: int, allowed: Flags | None
    ) -> tuple[Ints, Floats]:
        members, scores = [self.members[:0]], [self.weights[:0]]
        depth = max(CHAMPIONS, n, 100_000 // max(len(keys), 1) ** 2)  # Short queries can go deep.
        for start, end, weight in zip(*self._spans(keys), weights, strict=True):
            if start == end:
                continue
            have, strengths = self.members[start:end], self.weights[start:end]
            kept = slice(depth) if allowed is None else np.flatnonzero(allowed[have])[:depth]
            members.append(have[kept])
            scores.append(strengths[kept] * weight)
        found, positions = np.unique(np.concatenate(members), return_inverse=True)
        totals = np.bincount(positions, np.concatenate(scores), len(found)).astype(np.float32)
        best = top(totals, n)
        return found[best], totals[best]


class PostingsBuilder:
    def __init__(self) -> None:
        self._keys, self._counts = array("q"), array("f")
        self._distinct, self._lengths = array("i"), array("f")

    def add(self, terms: list[str]) -> None:
        counts = Counter(terms)
        self._keys.extend(map(_key, counts))
        self._counts.extend(counts.values())
        self._distinct.append(len(counts))
        self._lengths.append(len(terms))

    def finish(self) -> Postings:
        keys = np.asarray(self._keys)
        members = np.repeat(np.arange(len(self._distinct), dtype=np.int32), self._distinct)
        weights = saturation(np.asarray(self._counts), np.asarray(self._lengths)[members])
        order = np.lexsort((-weights, keys))
        keys = keys[order]
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        return Postings(keys[starts], np.append(starts, len(keys)), members[order], weights[order])
