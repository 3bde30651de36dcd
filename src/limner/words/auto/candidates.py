"""The default method's candidates: found by words, by meaning and by pixels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from limner.arrays import Flags, Floats, Ints, unit
from limner.language.terms import Analyser
from limner.library.collection import RECENT, Collection
from limner.library.entry import Entry, pixel_matrix
from limner.pictures.record import Picture
from limner.pictures.screenshots import is_stray_screenshot
from limner.words import parameters, sampling
from limner.words.auto.mentions import LONGEST_TEXT, Mentions, other_names
from limner.words.auto.sight import Sight, sense_prompt
from limner.words.keywords import Keywords, is_noise, telling_words
from limner.words.meanings import meanings_of
from limner.words.query import Query
from limner.words.readings import Readings

BY_WORD, BY_OTHER_NAMES, BY_MEANING, BY_PIXELS = 2_000, 200, 100, 250
NEIGHBOURS = 10


@dataclass(frozen=True, eq=False)
class Candidates:
    readings: Readings
    entries: Sequence[Entry]
    is_checked: bool = False  # Whether the likeliest were looked at just now.

    @classmethod
    def gather(cls, readings: Readings) -> Candidates:
        query, collection = readings.query, readings.collection
        likeliest = readings.all[: 1 if query.hint else 2]
        named = collection.entries(*sampling.matching(query, collection, BY_WORD))
        entries = sampling.sample_evenly(named, parameters.CANDIDATES)
        names = [{query.headword, *other_names(r.synset)} for r in likeliest if r.synset]
        stems = [
            {s: 1.0 for name in sorted(each) for s in query.analyser.stems(name)[-1:]}
            for each in names
        ]
        texts = [query.word, *map(sense_prompt, likeliest if query.hint else ())]
        found = [
            *collection.by_terms(stems, BY_OTHER_NAMES),
            *collection.by_meaning(meanings_of(texts, collection), BY_MEANING),
        ]
        if collection.sees:
            found += collection.by_pixels(Sight.of(readings).vector[None], BY_PIXELS)
        known = {int(entry.picture.id, 16) for entry in entries}
        entries += collection.entries(id for ids in found for id in ids.tolist() if id not in known)
        return cls(readings, [e for e in entries if not is_stray_screenshot(e.picture)])

    @cached_property
    def mentions(self) -> Callable[[int], dict[str, Floats]]:
        """How their words name each reading."""
        senses = [reading.synset for reading in self.readings.all] or [None]
        query, pictures = self.query, self.pictures
        return cache(lambda index: Mentions(query, senses[index]).features(pictures))

    def with_pixels(self, looked_at: Sequence[Entry]) -> Candidates:
        seen = {entry.picture.id: entry for entry in looked_at}
        return Candidates(self.readings, [seen.get(e.picture.id, e) for e in self.entries], True)

    @property
    def query(self) -> Query:
        return self.readings.query

    @property
    def collection(self) -> Collection:
        return self.readings.collection

    @cached_property
    def seen(self) -> Flags:
        """Which were looked at, by a model that can also read the word."""
        seen = np.asarray(self.pixels.any(axis=1))
        return seen & bool(self.is_checked or (seen.any() and self.collection.sees))

    @cached_property
    def pictures(self) -> list[Picture]:
        return [entry.picture for entry in self.entries]

    @cached_property
    def meanings(self) -> Floats:
        return unit(np.array([e.fields for e in self.entries]).sum(axis=1))

    @cached_property
    def pixels(self) -> Floats:
        return pixel_matrix(self.entries)

    @cached_property
    def look_alikes(self) -> Ints:
        """For each picture, the rows of the few others whose pixels are most like its own."""
        apart = -(self.pixels @ self.pixels.T)
        np.fill_diagonal(apart, np.inf)
        n = min(NEIGHBOURS, len(apart) - 1)
        return np.argpartition(apart, n, axis=1)[:, :n]

    @cached_property
    def keywords(self) -> Keywords:
        return Keywords.of(self.pictures, self.query, telling_words, is_noise)

    @cached_property
    def in_collection(self) -> Floats:
        return self.keywords.in_collection(self.collection)

    @cached_property
    def stems(self) -> list[frozenset[str]]:
        return [_stems(e.text[:LONGEST_TEXT], self.query.analyser) for e in self.entries]


@lru_cache(RECENT)
def _stems(text: str, analyser: Analyser) -> frozenset[str]:
    """The words of a list share many candidates."""
    return frozenset(analyser.stems(text))
