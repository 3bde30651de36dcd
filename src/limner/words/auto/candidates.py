"""The default method's candidates: found by words, by meaning and by pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from limner.arrays import Floats, Ints, unit
from limner.encoders.text import WIDTH
from limner.language.terms import Analyser
from limner.library.collection import RECENT, Collection
from limner.library.entry import Entry, pixel_matrix
from limner.pictures.record import Picture
from limner.pictures.screenshots import is_stray_screenshot
from limner.words import parameters, sampling
from limner.words.auto.mentions import LONGEST_TEXT, other_names
from limner.words.keywords import Keywords, is_noise, telling_words
from limner.words.query import Query
from limner.words.senses import Readings, meanings_of

BY_WORD, BY_OTHER_NAMES, BY_MEANING, BY_PIXELS = 2_000, 200, 100, 250
NEIGHBOURS = 10


def prompt(query: Query) -> str:
    """Without an article, the picture model takes a dog for a bear or a fox."""
    return f"a photo of the {query.word.removeprefix('a ').removeprefix('the ')}."


@dataclass(frozen=True, eq=False)
class Candidates:
    query: Query
    collection: Collection
    entries: Sequence[Entry]

    @classmethod
    def gather(cls, readings: Readings) -> "Candidates":
        query, collection = readings.query, readings.collection
        named = collection.entries(*sampling.matching(query, collection, BY_WORD))
        entries = sampling.sample_evenly(named, parameters.CANDIDATES)
        likeliest = readings.all[: 2 if readings.hinted is None else 1]
        names = [other_names(reading.synset) for reading in likeliest if reading.synset]
        stems = [
            {s: 1.0 for name in each for s in query.analyser.stems(name)[-1:]} for each in names
        ]
        hinted = [] if readings.hinted is None else [readings.described(readings.hinted)]
        found = [
            *collection.by_terms(stems, BY_OTHER_NAMES),
            *collection.by_meaning(meanings_of([query.word, *hinted], collection), BY_MEANING),
        ]
        if collection.sees:
            sights = collection.encode_for_pixels([prompt(query), *hinted])
            found += collection.by_pixels(sights, BY_PIXELS)
        known = {int(entry.picture.id, 16) for entry in entries}
        entries += collection.entries(id for ids in found for id in ids.tolist() if id not in known)
        return cls(query, collection, [e for e in entries if not is_stray_screenshot(e.picture)])

    @cached_property
    def pictures(self) -> list[Picture]:
        return [entry.picture for entry in self.entries]

    @cached_property
    def meanings(self) -> Floats:
        return unit(np.array([e.fields for e in self.entries]).reshape(-1, 3, WIDTH).sum(axis=1))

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
