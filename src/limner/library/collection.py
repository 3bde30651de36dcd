"""The pictures that one job may choose from, and the first stage of every ranking."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import NamedTuple

import numpy as np

from limner.arrays import Flags, Floats, Ints, top
from limner.encoders.protocols import Encoders, TextEncoder
from limner.encoders.shipped import shipped_encoders
from limner.errors import ModelError
from limner.language.terms import Analyser, analyser
from limner.library.catalog import Catalog
from limner.library.entry import Entry, shots_of
from limner.library.filters import Filters
from limner.library.jobs import batches
from limner.library.looking import remembered_queries
from limner.library.neighbours import Neighbours, probed_share
from limner.library.postings import term_keys
from limner.library.rows import model_key
from limner.library.segments import Segment
from limner.notices import Notice, Remedy
from limner.pictures.record import Picture
from limner.pictures.sequence import serial_of
from limner.pictures.signature import Shots, near_copies
from limner.progress import log

RECENT = 5_000  # Entries kept in memory, about 40 MB.
QUERY_TERMS = 24  # The weightiest; the rest would rarely change a short list.
# Some pictures are near every query. How near they are to these shows by how much.
NOTHING_IN_PARTICULAR = "a photo of something", "a photo of an object"


class Shard(NamedTuple):
    """A segment, and those of its pictures that may be used."""

    catalog: Catalog
    segment: Segment
    allowed: Flags | None = None  # None: all of its pictures.

    @classmethod
    def filtered(
        cls, catalog: Catalog, segments: Iterable[Segment], filters: Filters
    ) -> tuple[Shard, ...]:
        hidden = np.array(catalog.hidden(filters), int)
        return tuple(
            cls(catalog, each).keeping(~np.isin(each.revisions, hidden)) for each in segments
        )

    def keeping(self, flags: Flags) -> Shard:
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

    shards: tuple[Shard, ...] = ()
    language: str = "en"
    encoders: Encoders = field(default_factory=shipped_encoders)
    excluded: Shots | None = None  # What the user ruled out, whose copies are left out too.
    recent: dict[int, Entry] = field(default_factory=dict, repr=False)  # Read lately, by id.

    @cached_property
    def size(self) -> int:
        return len(self.ids)

    @property
    def ids(self) -> Ints:
        return np.concatenate([np.zeros(0, np.int64), *(shard.ids for shard in self.shards)])

    @cached_property
    def has_pixels(self) -> bool:
        return any(shard.among(shard.segment.pixels.members) for shard in self.shards)

    @property
    def has_words(self) -> bool:
        return any(len(shard.segment.postings.terms) for shard in self.shards)

    @property
    def analyser(self) -> Analyser:
        return analyser(self.language)

    @cached_property
    def encoder(self) -> TextEncoder | None:
        """None if meanings cannot be compared, and words must do."""
        catalogs = {each.catalog for each in self.shards if len(each.segment.meanings.members)}
        if catalogs and self._is_usable("text", catalogs, "Matching on words alone."):
            return self.encoders.text
        if self.has_words and not catalogs:
            fact = "Matching on words alone: the library was indexed without its model."
            log.warning(Notice("no-text-model", fact, Remedy.REFRESH))
        return None

    @cached_property
    def sees(self) -> bool:
        """Whether texts can be matched to pixels. Without pixel vectors the model never loads."""
        catalogs = {each.catalog for each in self.shards if len(each.segment.pixels.members)}
        lead = "Pictures without words cannot be searched."
        return self.has_pixels and self._is_usable("pixel", catalogs, lead)

    def _is_usable(self, kind: str, catalogs: set[Catalog], lead: str) -> bool:
        encoder = self.encoders.text if kind == "text" else self.encoders.pictures
        try:
            encoder.load()
        except ModelError as problem:
            log.warning(problem.notice.after(f"no-{kind}-model", lead))
            return False
        if any(catalog.encoded_by(kind) != model_key(encoder) for catalog in catalogs):
            fact = f"{lead} The library was indexed with another model."
            log.warning(Notice(f"other-{kind}-model", fact, Remedy.REFRESH))
            return False
        return True

    @cached_property
    def width(self) -> int:
        """Of the vectors of texts."""
        return self.shards[0].catalog.text_width if self.shards else 1

    def encode(self, texts: Sequence[str]) -> Floats:
        if self.encoder is None:
            return np.zeros((len(texts), self.width), np.float32)
        return self.encoder.encode(texts)

    def encode_for_pixels(self, texts: Sequence[str], contrast: float = 1) -> Floats:
        """Vectors whose product with a picture is its cosine, less a share of its usual one."""
        vectors = self.encoders.pictures.encode(texts)
        if not contrast:
            return vectors
        usual = remembered_queries(NOTHING_IN_PARTICULAR, self.encoders.pictures).mean(axis=0)
        return np.asarray(vectors - contrast * usual)

    def only(self, ids: Iterable[int]) -> Collection:
        wanted = np.fromiter(ids, np.int64)
        shards = (shard.keeping(np.isin(shard.segment.ids, wanted)) for shard in self.shards)
        return replace(self, shards=tuple(shards))

    def without(self, ids: Iterable[int]) -> Collection:
        return self.only(np.setdiff1d(self.ids, np.fromiter(ids, np.int64)))

    def frequency(self, terms: Sequence[str]) -> Floats:
        """How many pictures have each term."""
        keys = term_keys(terms)
        counts = (s.segment.postings.frequency(keys, s.allowed) for s in self.shards)
        return np.minimum(sum(counts, np.zeros(len(keys))), self.size)  # Under a filter, estimated.

    def idf(self, terms: Sequence[str], least_size: int = 0) -> Floats:
        """From 0 to 1. A smaller library counts as if unrelated pictures made up `least_size`."""
        return self._idf(terms, self.frequency(terms), least_size)

    def _idf(self, terms: Sequence[str], frequency: Floats, least_size: int = 0) -> Floats:
        size = max(self.size, least_size) + 2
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
                s.segment.postings.search(keys, weights[best], n, s.allowed) for s in self.shards
            ]
            results.append(self._merged(found, n))
        return results

    def by_meaning(self, vectors: Floats, n: int) -> list[Ints]:
        return self._nearest("meanings", vectors, n) if vectors.any() else []

    def by_pixels(self, vectors: Floats, n: int) -> list[Ints]:
        return self._nearest("pixels", vectors, n)

    def _nearest(self, kind: str, vectors: Floats, n: int) -> list[Ints]:
        indexes: list[Neighbours] = [getattr(shard.segment, kind) for shard in self.shards]
        share = probed_share(min(self.size, sum(len(index.members) for index in indexes)))
        found = [
            index.search(vectors, n, shard.allowed, share)
            for index, shard in zip(indexes, self.shards, strict=True)
        ]
        return [self._merged(each, n) for each in zip(*found, strict=True)]

    def _merged(self, found: Sequence[tuple[Ints, Floats]], n: int) -> Ints:
        if not found:
            return np.zeros(0, np.int64)
        ids = [s.segment.ids[members] for s, (members, _) in zip(self.shards, found, strict=True)]
        best = top(np.concatenate([scores for _, scores in found]), n)
        return np.asarray(np.concatenate(ids)[best])

    def around(self, pictures: Sequence[Picture], n: int) -> Ints:
        """Those that were taken, or are numbered, just before and after these."""
        timed = [int(p.id, 16) for p in pictures if p.taken]
        numbered = [int(p.id, 16) for p in pictures if serial_of(p)]
        return self._allowed(
            lambda c: c.around(timed, n, by_time=True) + c.around(numbered, n, by_time=False)
        )

    def taken_within(self, first: date, last: date, most: int) -> Ints:
        return self._allowed(lambda c: c.taken_within(first.isoformat(), last.isoformat(), most))

    def with_file_name(self, name: str, most: int) -> Ints:
        return self._allowed(lambda catalog: catalog.with_file_name(name, most))

    def _allowed(self, find: Callable[[Catalog], list[int]]) -> Ints:
        catalogs = {shard.catalog: None for shard in self.shards}
        ids = np.array([id for catalog in catalogs for id in find(catalog)], np.int64)
        return ids[np.isin(ids, self.ids)] if len(ids) else ids

    def entries(self, *id_lists: Iterable[int]) -> list[Entry]:
        """In the order given, each once."""
        wanted = list({int(id): None for ids in id_lists for id in ids})
        found = {id: entry for id in wanted if (entry := self.recent.get(id))}
        if missing := [id for id in wanted if id not in found]:
            same_scene = self.encoders.pictures.calibration.same_scene
            for catalog in {shard.catalog: None for shard in self.shards}:
                read = catalog.entries(catalog.get(missing), same_scene)
                found |= {int(entry.picture.id, 16): entry for entry in read}
            if len(self.recent) + len(missing) > RECENT:
                self.recent.clear()
            self.recent.update(found if len(found) <= RECENT else {})
        return self.without_excluded([found[id] for id in wanted if id in found])

    def without_excluded(self, entries: list[Entry]) -> list[Entry]:
        """Copies are told only on a short list, so an exclusion costs a large library little."""
        if self.excluded is None or not entries:
            return entries
        copies = (near_copies(shots_of(some), self.excluded) for some in batches(entries, 64))
        barred = np.concatenate([each.any(axis=1) for each in copies])
        return [entry for entry, is_barred in zip(entries, barred, strict=True) if not is_barred]
