"""What a word may mean, how usual each sense is, and which one a hint asks for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from limner.arrays import Flags, Floats, softmax, unit
from limner.errors import LimnerError
from limner.language import wordnet
from limner.library.collection import Collection
from limner.words.collage import Collage, Sense
from limner.words.definitions import plain_definition
from limner.words.everyday import everyday_senses
from limner.words.meanings import meanings_of
from limner.words.model import log_odds
from limner.words.query import Query

MOST_SENSES = 12
EVERYDAY = 0.8  # The share of the prior that goes to the senses in the learners' dictionary.
RARE = 0.05
SURE = 0.6  # A sense less likely than this gets no definition.
SAME_SENSE = 0.5  # Definitions of one category that are this alike are shades of one sense.
OWN_SENSE = 0.22  # A hint less like every definition than this is a sense of its own.
_NOT_FOR_CLASS = re.compile(
    r"street names?|ethnic slur|(offensive|obscene|vulgar|disparaging) (term|name|word|slang)"
    r"|sexual (intercourse|desire)|sexually|contraceptive"
)


@dataclass(frozen=True, eq=False)
class Reading:
    """One thing that the word may mean."""

    query: Query
    synset: wordnet.Synset | None  # None for a hint's own sense, such as Jaguar the car.
    prior: float  # Its chance before any picture is seen.

    @cached_property
    def sense(self) -> Sense:
        if self.synset is None:
            return Sense(0, self.query.hint, "")
        number = self.query.all_senses.index(self.synset) + 1
        parents = [wordnet.synset(id).words[0] for id in self.synset.hypernyms]
        part = self.synset.part_of_speech
        label = parents[0] if parents and part == wordnet.NOUN else part
        definition = plain_definition(self.synset, wordnet.lemma(self.query.headword, part))
        return Sense(number, label, definition, part_of_speech=part)

    @property
    def gloss(self) -> str:
        """WordNet's own wording, in which all senses are described alike."""
        return f"{self.sense.label}: {self.synset.definition}" if self.synset else self.query.hint

    @cached_property
    def signature(self) -> frozenset[str]:
        """Stems that go with it."""
        if not (own := self.synset):
            return frozenset(self.query.analyser.stems(self.query.hint))
        near = [*wordnet.ancestors(own.id, 3), *own.meronyms, *own.hyponyms[:60], *own.related[:9]]
        names = [word for each in (own, *map(wordnet.synset, near)) for word in each.words]
        stems = self.query.analyser.stems(" ".join([own.definition, *names]))
        return frozenset(stems) - {*self.query.stems}

    @cached_property
    def classes(self) -> frozenset[str]:
        """Stems of all that it is a kind of: "animal" for a live fish, "food" for a dish."""
        above = map(wordnet.synset, wordnet.ancestors(self.synset.id) if self.synset else ())
        names = (word for each in above for word in each.words if " " not in word)
        return frozenset(self.query.analyser.stems(" ".join(names))) - {*self.query.stems}


def usual_features(spelling: str, sense: wordnet.Synset) -> dict[str, float]:
    """What tells the sense that people mean, and that a picture could show."""
    part = sense.part_of_speech
    lemmas = wordnet.lemmas(spelling, part)
    word = next(each for each in lemmas if sense.id in wordnet.look_up(each, part).senses)
    entry = wordnet.look_up(word, part)
    place = entry.senses.index(sense.id)
    return {
        "uses": np.log1p(entry.uses[place]),
        "uses of its part of speech": np.log(wordnet.uses(spelling, part)),
        "place": np.log1p(place),
        "is first name": sense.words[0] == word,
        "is proper": word not in sense.words,
        "is in a field": sense.definition.startswith("("),
        "kinds": np.log1p(len(sense.hyponyms)),
        "parts": np.log1p(len(sense.meronyms)),
        "defined by the word": bool(re.search(rf"\b{re.escape(word)}s?\b", sense.definition)),
        "is thing": wordnet.is_thing(sense),
        part: 1,
        f"category {sense.category}": 1,
    }


@lru_cache(256)
def wordnet_readings(query: Query) -> tuple[Reading, ...]:
    """The most usual first."""
    senses = [
        sense
        for place, sense in enumerate(query.all_senses)
        if not (place and _NOT_FOR_CLASS.search(sense.definition))
    ]
    senses = [s for s in senses if s.part_of_speech == query.wanted_part] or senses
    if not senses:
        return ()
    odds = [log_odds("usual", usual_features(query.headword, sense)) for sense in senses]
    priors = softmax(np.array([odds], float))[0]
    priors = (1 - RARE) * priors + RARE / len(senses)  # Pictures must be able to overrule it.
    if rows := [senses.index(s) for s in everyday_senses(query.headword) if s in senses]:
        shares = 0.25 ** np.arange(len(rows))
        priors *= 1 - EVERYDAY
        priors[rows] += EVERYDAY * shares / shares.sum()
    order = np.argsort(-priors, kind="stable")
    return tuple(Reading(query, senses[row], float(priors[row])) for row in order)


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
            hinted = _hinted(query, found, collection) or Reading(query, None, 0)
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


def sense_defined_as(query: Query, definition: str) -> int | None:
    """The number of an unusual sense that a teacher's definition plainly describes."""
    if not (stems := {*query.analyser.stems(definition)}):
        return None
    readings = wordnet_readings(query)[:MOST_SENSES]
    shared = [
        len(stems & {*r.signature, *query.analyser.stems(r.sense.definition)}) for r in readings
    ]
    if len(shared) < 2 or max(shared) <= 2 * shared[0]:
        return None
    return readings[shared.index(max(shared))].sense.number


def are_kin(one: wordnet.Synset, other: wordnet.Synset) -> bool:
    """Whether they are the same, or one is a kind of the other."""
    return one.id in {other.id, *wordnet.ancestors(other.id)} or other.id in wordnet.ancestors(
        one.id
    )


def _are_shades(one: wordnet.Synset, other: wordnet.Synset, alike: bool) -> bool:
    if one.part_of_speech != other.part_of_speech and other.id in one.related:
        return True  # A photo of skateboarding has a skateboard.
    things = wordnet.is_thing(one) or wordnet.is_thing(other)
    if one.category == other.category or not things:
        return alike or are_kin(one, other) or other.id in one.related
    return {one.category, other.category} == {wordnet.PLANT, wordnet.FOOD} and alike


def _hinted(query: Query, readings: Sequence[Reading], collection: Collection) -> Reading | None:
    if query.hint.isascii() and query.hint.isdigit():
        for reading in readings:
            if reading.sense.number == int(query.hint):
                return reading
        raise LimnerError(f"“{query.word}” has no sense {query.hint}. Give a word as the hint.")
    if not readings:
        return None
    for reading in readings:  # A form of the word says only its part of speech: "go (went)".
        if query.headword in wordnet.lemmas(query.hint.lower(), reading.sense.part_of_speech):
            return reading
    stems, kinds = set(query.analyser.stems(query.hint)), wordnet.senses(query.hint.lower())
    # A crane is no machine to WordNet, but both are devices.
    parents = {id for kind in kinds[:1] for id in kind.hypernyms}

    def is_named(sense: wordnet.Synset) -> bool:
        return any(are_kin(kind, sense) for kind in kinds) or bool(
            parents & wordnet.ancestors(sense.id, 2)
        )

    named = [bool(stems & r.signature or (r.synset and is_named(r.synset))) for r in readings]
    hint, both, word, *glosses = meanings_of(
        [query.hint, f"{query.hint} {query.word}", query.word, *(r.gloss for r in readings)],
        collection,
    )
    # Cosines decide, with a bonus for being named, and the usual sense breaks near ties.
    fit = np.array(glosses) @ unit(hint + both - word / 2) + np.array(named) / 4
    part = readings[0].sense.part_of_speech
    usual = [np.log(r.prior) + 3 * (r.sense.part_of_speech == part) for r in readings]
    best = int((fit + np.array(usual) / 40).argmax())
    return readings[best] if named[best] or glosses[best] @ hint >= OWN_SENSE else None
