"""Telling a word's senses apart, by comparing pictures with WordNet's definitions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from limner.arrays import Flags, Floats, softmax, unit
from limner.errors import LimnerError
from limner.language import wordnet
from limner.library.collection import Collection
from limner.words.collage import Sense
from limner.words.query import Query

MOST_SENSES = 12
MOST_LOOKED_FOR = 3  # Each costs a run of the picture model's text tower.
# What each kind of evidence adds to the log-odds of a sense.
MEANING, SIGNATURE, LABEL, PIXELS, HINT_SIGNATURE = 14.0, 1.2, 3.0, 70.0, 0.25
WORD_SHARE = 0.6  # The cosine with the bare word that every sense is given.
HINT_SHARE = 0.5
OWN_SENSE = 0.22  # A hint less like every definition than this is a sense of its own.
UNLISTED = -1.0  # The log-odds of a sense that WordNet lacks, against the likeliest that it has.
UNLISTED_COSINE = 0.2, 0.5  # Its cosine is the bare word's, within these bounds.
SAME_SENSE = 0.5  # Definitions this alike are shades of one sense.
_NOT_FOR_CLASS = re.compile(
    r"street names?|ethnic slur|(offensive|obscene|vulgar) (term|name|word)"
)


@dataclass(frozen=True)
class Reading:
    """One thing that the word may mean."""

    sense: Sense
    synset: wordnet.Synset | None
    prior: float  # Log-odds, before any picture is seen.
    signature: frozenset[str]  # Stems that go with it.

    @property
    def gloss(self) -> str:
        return ": ".join(filter(None, (self.sense.label, self.sense.definition)))


def prior(noun: str, synset: wordnet.Synset) -> float:
    """Common senses, and things that can be seen, come first; proper names last."""
    entries = [wordnet.look_up(each) for each in wordnet.lemmas(noun)]
    entry = next(each for each in entries if synset.id in each.senses)
    place = entry.senses.index(synset.id)
    visible = wordnet.is_thing(synset) or synset.category == wordnet.PHENOMENON
    # There is one sun, but it is spelt like any other noun.
    common = noun in synset.words if synset.is_name else any(map(str.islower, synset.words))
    share = (entry.uses[place] + 1) / (max(entry.uses) + 1)
    return float(0.5 * np.log(share) - 0.3 * np.log(place + 1) + 1.5 * visible - 2 * (not common))


@lru_cache(256)
def wordnet_readings(query: Query) -> tuple[Reading, ...]:
    """The likeliest first."""
    readings = []
    for number, synset in enumerate(query.senses, 1):
        if number > 1 and _NOT_FOR_CLASS.search(synset.definition):
            continue
        parents = [wordnet.synset(id) for id in synset.hypernyms]
        near = [*wordnet.ancestors(synset.id, 3), *synset.meronyms, *synset.hyponyms[:60]]
        names = [word for each in (synset, *map(wordnet.synset, near)) for word in each.words]
        stems = frozenset(query.analyser.stems(" ".join([synset.definition, *names])))
        sense = Sense(number, parents[0].words[0] if parents else "", synset.definition)
        readings.append(Reading(sense, synset, prior(query.noun, synset), stems - {*query.stems}))
    return tuple(sorted(readings, key=lambda reading: -reading.prior))


@dataclass(frozen=True, eq=False)
class Readings:
    query: Query
    collection: Collection
    all: tuple[Reading, ...]
    hinted: int | None  # The one that the hint asks for, which is put first.

    @classmethod
    def of(cls, query: Query, collection: Collection) -> "Readings":
        found = wordnet_readings(replace(query, hint=""))
        if not query.hint:
            return cls(query, collection, found[:MOST_SENSES], None)
        chosen = _hinted(query, found, collection)
        stems = frozenset(query.analyser.stems(query.hint))
        if chosen is None:
            chosen = Reading(Sense(0, query.hint, ""), None, 0, stems)
        others = [reading for reading in found if reading is not chosen]
        chosen = Reading(chosen.sense, chosen.synset, chosen.prior, chosen.signature | stems)
        return cls(query, collection, (chosen, *others[: MOST_SENSES - 1]), 0)

    def described(self, index: int) -> str:
        hint = self.query.hint_words if index == self.hinted else ""
        return f"{hint} {self.query.word}, {self.all[index].gloss}".strip()

    def alike(self, index: int) -> Flags:
        """Which readings are shades of this one: a window, and the opening that holds it."""
        vectors = meanings_of([reading.gloss for reading in self.all], self.collection)
        own = self.all[index].synset
        kin = [bool(own and r.synset and _are_kin(own, r.synset)) for r in self.all]
        close = (vectors @ vectors[index] >= SAME_SENSE) | np.array(kin)
        return np.asarray(close | (np.arange(len(kin)) == index))

    def chances(
        self,
        meanings: Floats,
        stems: Sequence[frozenset[str]],
        pixels: Floats,
        labelled: Floats | float = 0,
    ) -> Floats:
        """Pictures by readings: the chance that each picture shows each.

        What is left over is the chance of a sense that is not listed, such as Jaguar the car.
        """
        count = len(self.all)
        shared = [[len(each & reading.signature) for reading in self.all] for each in stems]
        priors = np.array([reading.prior for reading in self.all])
        if self.hinted is not None:
            priors = np.minimum(priors, priors[self.hinted])
        word = meanings_of([self.query.word], self.collection)[0]
        glosses = meanings_of([reading.gloss for reading in self.all], self.collection)
        if self.query.hint_words:
            [hint] = meanings_of([self.query.hint_words], self.collection)
            glosses = np.vstack([unit(glosses[0] + HINT_SHARE * hint), glosses[1:]])
        # A definition that is nearer than the rest to the bare word would win every picture.
        glosses = glosses + np.outer(WORD_SHARE - glosses @ word, word)
        logits = priors + MEANING * meanings @ glosses.T + LABEL * labelled
        logits += SIGNATURE * np.sqrt(np.array(shared, float).reshape(-1, count))
        if count > 1 and pixels.any() and self.collection.sees:
            texts = list(map(self.described, range(min(count, MOST_LOOKED_FOR))))
            seen = pixels @ self.collection.encode_for_pixels(texts).T
            logits[:, :MOST_LOOKED_FOR] += PIXELS * (seen - seen.mean(axis=1, keepdims=True))
        cosine = np.clip(meanings @ word, *UNLISTED_COSINE)
        unlisted = np.where(meanings.any(axis=1), priors.max() + UNLISTED + MEANING * cosine, -99)
        return softmax(np.column_stack([logits, unlisted]))[:, :-1]


def sense_in_context(query: Query, context: str, collection: Collection) -> Reading:
    """The sense that a few sentences use, for a word that WordNet has."""
    readings = Readings.of(query, collection)
    if len(readings.all) == 1:
        return readings.all[0]
    stems = [frozenset(query.analyser.stems(context))]
    chances = readings.chances(collection.encode([context]), stems, np.zeros((1, 1)))
    return readings.all[int(chances.argmax())]


def _are_kin(one: wordnet.Synset, other: wordnet.Synset) -> bool:
    return one.id in wordnet.ancestors(other.id) or other.id in wordnet.ancestors(one.id)


def _hinted(query: Query, readings: Sequence[Reading], collection: Collection) -> Reading | None:
    if query.hint.isascii() and query.hint.isdigit():
        for reading in readings:
            if reading.sense.number == int(query.hint):
                return reading
        raise LimnerError(f"“{query.word}” has no sense {query.hint}. Give a word as the hint.")
    if not readings:
        return None
    stems = set(query.analyser.stems(query.hint))
    classes = {sense.id for sense in wordnet.senses(query.hint.lower())}
    # A crane is no machine to WordNet, but both are devices.
    parents = {id for sense in wordnet.senses(query.hint.lower())[:1] for id in sense.hypernyms}
    hint, both, word, *glosses = meanings_of(
        [query.hint, f"{query.hint} {query.word}", query.word, *(r.gloss for r in readings)],
        collection,
    )
    named = [
        bool(stems & r.signature)
        or bool(r.synset and classes & wordnet.ancestors(r.synset.id))
        or bool(r.synset and parents & wordnet.ancestors(r.synset.id, 2))
        for r in readings
    ]
    fit = np.array(glosses) @ unit(hint + both - word / 2) + HINT_SIGNATURE * np.array(named)
    best = int((fit + 0.04 * np.array([reading.prior for reading in readings])).argmax())
    return readings[best] if named[best] or glosses[best] @ hint >= OWN_SENSE else None


def meanings_of(texts: Sequence[str], collection: Collection) -> Floats:
    """Remembered, since choosing another sense or size asks about the same definitions again."""
    if collection.encoder is None:
        return collection.encode(texts)
    return _meanings(tuple(texts), collection.text_model)


@lru_cache(512)
def _meanings(texts: tuple[str, ...], model: str) -> Floats:
    from limner.encoders.text import text_encoder

    return text_encoder(model).encode(texts)
