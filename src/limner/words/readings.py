"""The senses of a word that compete for a library's pictures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from limner.arrays import Flags, Floats
from limner.language import wordnet
from limner.library.collection import Collection
from limner.words.collage import Collage
from limner.words.hints import hinted_reading
from limner.words.meanings import meanings_of
from limner.words.query import Query
from limner.words.senses import MOST_SENSES, RARE, Reading, are_kin, wordnet_readings

SURE = 0.6  # A sense less likely than this gets no definition.
SAME_SENSE = 0.5  # Definitions of one category that are this alike are shades of one sense.


@dataclass(frozen=True, eq=False)
class Readings:
    """The readings that compete for pictures. One that a hint asks for is put first."""

    query: Query
    collection: Collection
    all: tuple[Reading, ...]

    @classmethod
    def of(cls, query: Query, collection: Collection) -> Readings:
        found = wordnet_readings(replace(query, hint=""))
        if query.hint:
            hinted = hinted_reading(query, found, collection) or Reading(query, None, 0)
            found = hinted, *(reading for reading in found if reading is not hinted)
        return cls(query, collection, found[:MOST_SENSES])

    @property
    def priors(self) -> Floats:
        return np.array([reading.prior for reading in self.all])

    @cached_property
    def first_of_parts(self) -> list[int]:
        """The first reading of each part of speech that is not rare."""
        parts = [reading.sense.part_of_speech for reading in self.all]
        firsts = map(parts.index, dict.fromkeys(parts))
        return [index for index in firsts if not index or self.all[index].prior >= RARE]

    @cached_property
    def glosses(self) -> Floats:
        return meanings_of([reading.gloss for reading in self.all], self.collection)

    def shades(self, index: int) -> Flags:
        """Which readings one picture would show with this one: a window, and its opening."""
        own, alike = self.all[index].synset, self.glosses @ self.glosses[index] >= SAME_SENSE
        flags = [
            bool(own and other.synset and _are_shades(own, other.synset, close))
            for other, close in zip(self.all, alike, strict=True)
        ]
        return np.asarray(np.array(flags) | (np.arange(len(flags)) == index))

    def collage(self, chosen: int, counts: Sequence[int], *, is_shown: bool) -> Collage:
        """Without tiles. It is defined if pictures show that sense, or it is the usual one."""
        collage = Collage(self.query.word, hint=self.query.label, language=self.query.language)
        if self.all:
            senses = [replace(r.sense, pictures=n) for r, n in zip(self.all, counts, strict=True)]
            collage.sense = senses.pop(chosen)
            collage.other_senses = sorted(senses, key=lambda sense: -sense.pictures)
            if is_shown or self.is_sure(chosen, self.priors):
                collage.definition = collage.sense.definition
        return collage

    def without_pictures(self) -> Collage:
        return self.collage(0, [0] * len(self.all), is_shown=False)

    def is_sure(self, index: int, chances: Floats) -> bool:
        return bool(self.query.hint or chances[self.shades(index)].sum() >= SURE * chances.sum())


def _are_shades(one: wordnet.Synset, other: wordnet.Synset, alike: bool) -> bool:
    if one.part_of_speech != other.part_of_speech and other.id in one.related:
        return True  # A photo of skateboarding has a skateboard.
    if one.id in other.meronyms:
        return True  # The sea is "water", and so is the liquid that it is made of.
    things = wordnet.is_thing(one) or wordnet.is_thing(other)
    if one.category == other.category or not things:
        return alike or are_kin(one, other) or other.id in one.related
    return {one.category, other.category} == {wordnet.PLANT, wordnet.FOOD} and alike
