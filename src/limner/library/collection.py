"""The pictures that one job may choose from, and the first stage of every ranking."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from limner.arrays import Flags, Floats, Ints, top
from limner.encoders.pixels import query_encoder
from limner.encoders.text import WIDTH, TextEncoder, text_encoder
from limner.errors import ModelError
from limner.language.terms import Analyser, analyser
from limner.library.catalog import Catalog
from limner.library.entry import Entry
from limner.library.neighbours import Neighbours, probed_share
from limner.library.postings import term_keys
from limner.library.segments import Segment
from limner.progress import log

RECENT = 5_000  # Entries kept in memory, about 40 MB.
QUERY_TERMS = 24  # The weightiest; the rest would rarely change a short list.


class Shelf(NamedTuple):
    catalog: Catalog
    segment: Segment
    allowed: Flags | None = None  # None: all of its pictures.

    def keeping(self, flags: Flags) -> "Shelf":
        if flags.all():
            return self
        return self._replace(allowed=flags if self.allowed is None else flags & self.allowed)

    def among(self, members: Ints) -> int:
        return len(members) if self.allowed is None else int(self.allowed[members].sum())

    @property
    def ids(self) -> Ints:
        return self.segment.ids if self.allowed is None else self.segment.ids[self.allowed]


@dataclass(frozen=True, eq=False)
class Collection:
    """A library at one moment, filtered, perhaps with online pictures beside it.

    The searches return picture ids, best first; `entries` turns ids into what is known of them.
    """

    shelves: tuple[Shelf, ...] = ()
    language: str = "en"
    text_model: str = "english"
    recent: dict[int, Entry] = field(default_factory=dict, repr=False)  # Read lately, by id.

    @cached_property
    def size(self) -> int:
        return len(self.ids)

    @property
    def drawn_from(self) -> int:
        """How many pictures had the chance to match, which a confidence must allow for."""
        return self.size

    @property
    def ids(self) -> Ints:
        return np.concatenate([np.zeros(0, np.int64), *(shelf.ids for shelf in self.shelves)])

    @cached_property
    def has_pixels(self) -> bool:
        return any(shelf.among(shelf.segment.pixels.members) for shelf in self.shelves)

    @property
    def has_words(self) -> bool:
        return any(len(shelf.segment.postings.terms) for shelf in self.shelves)

    @property
    def analyser(self) -> Analyser:
        return analyser(self.language)

    @cached_property
    def encoder(self) -> TextEncoder | None:
        """None if meanings cannot be compared, and words must do."""
        if not any(len(shelf.segment.meanings.members) for shelf in self.shelves):
            if self.has_words:
                log.warning("Matching on words alone: the library was indexed without its model.")
            return None
        try:
            return text_encoder(self.text_model)
        except ModelError as problem:
            log.warning("Matching on words alone. %s", problem)
            return None

    def encode(self, texts: Sequence[str]) -> Floats:
        if self.encoder is None:
            return np.zeros((len(texts), WIDTH), np.float32)
        return self.encoder.encode(texts)

    def encode_for_pixels(self, texts: Sequence[str], contrast: float = 1) -> Floats:
        return query_encoder().against_anything(texts, contrast)

    @cached_property
    def sees(self) -> bool:
        """Whether texts can be matched to pixels. Without pixel vectors the model never loads."""
        if not self.has_pixels:
            return False
        try:
            query_encoder()
        except ModelError as problem:
            log.warning("Pictures without words cannot be searched. %s", problem)
            return False
        return True

    def only(self, ids: Iterable[int]) -> "Collection":
        wanted = np.fromiter(ids, np.int64)
        shelves = (shelf.keeping(np.isin(shelf.segment.ids, wanted)) for shelf in self.shelves)
        return replace(self, shelves=tuple(shelves))

    def without(self, ids: Iterable[int]) -> "Collection":
        return self.only(np.setdiff1d(self.ids, np.fromiter(ids, np.int64)))

    def frequency(self, terms: Sequence[str]) -> Floats:
        """How many pictures have each term."""
        keys = term_keys(terms)
        counts = (s.segment.postings.frequency(keys, s.allowed) for s in self.shelves)
        return np.minimum(sum(counts, np.zeros(len(keys))), self.size)  # Under a filter, estimated.

    def idf(self, terms: Sequence[str]) -> Floats:
        """From 0 to 1, so that it means the same in a library of any size."""
        return self._idf(terms, self.frequency(terms))

    def _idf(self, terms: Sequence[str], frequency: Floats) -> Floats:
        size = self.size + 2
        return np.asarray(np.log(size / (frequency + 1)) / np.log(size))

    def by_terms(self, queries: Sequence[Mapping[str, float]], n: int) -> list[Ints]:
        """By BM25. A query maps stems to their weights."""
        terms = list({term: None for query in queries for term in query})
        frequency = self.frequency(terms)
        idf = dict(zip(terms, self._idf(terms, frequency) * (frequency > 0), strict=True))
        results = []
        for query in queries:
            weights = np.array([weight * idf[term] for term, weight in query.items()], np.float32)
            best = top(weights, QUERY_TERMS)
            keys = term_keys(query)[best]
            found = [
                s.segment.postings.search(keys, weights[best], n, s.allowed) for s in self.shelves
            ]
            results.append(self._merged(found, n))
        return results

    def by_meaning(self, vectors: Floats, n: int) -> list[Ints]:
        return self._nearest("meanings", vectors, n) if vectors.any() else []

    def by_pixels(self, vectors: Floats, n: int) -> list[Ints]:
        return self._nearest("pixels", vectors, n)

    def _nearest(self, kind: str, vectors: Floats, n: int) -> list[Ints]:
        indexes: list[Neighbours] = [getattr(shelf.segment, kind) for shelf in self.shelves]
        share = probed_share(min(self.size, sum(len(index.members) for index in indexes)))
        found = [
            index.search(vectors, n, shelf.allowed, share)
            for index, shelf in zip(indexes, self.shelves, strict=True)
        ]
        return [self._merged(each, n) for each in zip(*found, strict=True)]

    def _merged(self, found: Sequence[tuple[Ints, Floats]], n: int) -> Ints:
        if not found:
            return np.zeros(0, np.int64)
        ids = [s.segment.ids[members] for s, (members, _) in zip(self.shelves, found, strict=True)]
        return np.concatenate(ids)[top(np.concatenate([scores for _, scores in found]), n)]

    def entries(self, *id_lists: Iterable[int]) -> list[Entry]:
        """In the order given, each once."""
        wanted = list({int(id): None for ids in id_lists for id in ids})
        found = {id: entry for id in wanted if (entry := self.recent.get(id))}
        if missing := [id for id in wanted if id not in found]:
            for catalog in {shelf.catalog: None for shelf in self.shelves}:
                found |= {int(e.picture.id, 16): e for e in catalog.entries(catalog.get(missing))}
            if len(self.recent) + len(missing) > RECENT:
                self.recent.clear()
            self.recent.update(found if len(found) <= RECENT else {})
        return [found[id] for id in wanted if id in found]
