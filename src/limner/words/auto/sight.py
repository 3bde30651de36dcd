"""What the picture model sees of a word, measured against other everyday words.

The model always finds a nearest picture: for a kangaroo, a tiger. What gives the tiger away is
that it looks more like a tiger.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np

from limner.arrays import Flags, Floats
from limner.language import wordnet
from limner.library.collection import Collection
from limner.words.readings import Readings
from limner.words.senses import Reading, are_kin

FILE = Path(__file__).parents[2] / "data/word-sights.npz"
WORDS = 500  # A rank counts as if among this many.
FEW = 64  # Words to encode on the spot, for another picture model than the stored one.
PROBE = "a photo of a dog."


def prompts(word: str, part: str) -> tuple[str, str]:
    """Their mean finds more than either."""
    if part == wordnet.VERB:
        return (doing := wordnet.gerund(word)), f"someone {doing}"
    if part == wordnet.NOUN:
        return word, f"a photo of {'an' if word[0] in 'aeiou' else 'a'} {word}."
    return word, f"a photo of something {word}."


def sense_prompt(reading: Reading) -> str:
    return f"{reading.query.word}, {reading.gloss.partition(';')[0]}"


@dataclass(frozen=True, eq=False)
class Vocabulary:
    keys: list[str]  # Of WordNet senses.
    ids: list[int]
    vectors: Floats
    usual_photo: Floats  # The mean of everyday photos' vectors.

    @classmethod
    def of(cls, collection: Collection) -> Vocabulary:
        stored, probe = _stored()
        [own] = collection.encode_for_pixels([PROBE])
        if own.shape == probe.shape and np.linalg.norm(own - probe) < np.linalg.norm(probe) / 2:
            return stored
        step = len(stored.keys) // FEW
        keys = stored.keys[::step]
        return cls(keys, stored.ids[::step], encoded(keys, collection), np.zeros_like(own))

    @cached_property
    def centred(self) -> Floats:
        return np.asarray(self.vectors - self.vectors.mean(axis=0))

    @cached_property
    def ridged_gram(self) -> Floats:
        return np.asarray(self.centred @ self.centred.T + np.eye(len(self.keys), dtype=np.float32))

    def vector(self, word: str, sense: wordnet.Synset | None, collection: Collection) -> Floats:
        part = sense.part_of_speech if sense else wordnet.NOUN
        word = wordnet.lemma(word, part)
        for key, id, vector in zip(self.keys, self.ids, self.vectors, strict=True):
            if sense and id == sense.id and key.startswith(f"{word}."):
                return np.asarray(vector)
        return np.asarray(collection.encode_for_pixels(prompts(word, part)).mean(axis=0))


def encoded(keys: Sequence[str], collection: Collection) -> Floats:
    pairs = [prompts(key.rpartition(".")[0], wordnet.named(key).part_of_speech) for key in keys]
    vectors = collection.encode_for_pixels([text for pair in pairs for text in pair])
    return np.asarray(vectors.reshape(len(keys), 2, -1).mean(axis=1))


@cache
def _stored() -> tuple[Vocabulary, Floats]:
    with np.load(FILE) as file:
        vectors = file["vectors"] * file["scales"][:, None]
        known = Vocabulary(
            file["keys"].tolist(), file["ids"].tolist(), vectors, file["usual_photo"]
        )
        return known, file["probe"]


@dataclass(frozen=True, eq=False)
class Sight:
    """One reading of a word, as the picture model knows it."""

    vocabulary: Vocabulary
    word: Floats  # Without regard to the sense.
    vector: Floats
    unrelated: Flags  # The everyday words that mean something else.

    @classmethod
    def of(cls, readings: Readings, index: int = 0) -> Sight:
        query, collection = readings.query, readings.collection
        known = Vocabulary.of(collection)
        reading = readings.all[index] if readings.all else None
        sense = reading.synset if reading else None
        vector = word = known.vector(
            query.headword if sense else query.word.lower(), sense, collection
        )
        if reading and reading.prior < readings.priors.max():
            vector = (word + collection.encode_for_pixels([sense_prompt(reading)])[0]) / 2
        # A dog is a rival of "hot dog", but not of "black dog", which WordNet lacks.
        parts = [] if sense else query.headword.split()
        own = tuple(f"{each}." for each in (query.headword, *map(wordnet.lemma, parts)))
        unrelated = np.array([not key.startswith(own) for key in known.keys])
        if sense:
            unrelated &= ~_kin(sense, known)
        elif query.language != "en":  # Its English translation is the nearest word.
            unrelated[np.linalg.norm(known.vectors - word, axis=1).argmin()] = False
        return cls(known, word, vector, unrelated)

    def features(self, pixels: Floats) -> dict[str, Floats | float]:
        known = self.vocabulary
        rivals = known.vectors[self.unrelated]
        own, others = pixels @ self.vector, pixels @ rivals.T
        usual, usual_others = known.usual_photo @ self.vector, rivals @ known.usual_photo
        ahead = (others - usual_others >= (own - usual)[:, None] - 1e-6).mean(axis=1)
        return {
            "sight": own,
            "sight over all words": own - others.max(axis=1),
            "sight over the mean word": own - others.mean(axis=1),
            "words ahead of it": np.log1p(ahead * WORDS),
            "sight of what is peculiar": pixels @ self.peculiar(),
        }

    def peculiar(self) -> Floats:
        """What no mixture of the other words explains: of a fox, what dogs and cats lack.

        It is the residual of a ridge regression of the word's vector on theirs.
        """
        known, rows = self.vocabulary, self.unrelated
        own, rivals = self.vector - known.vectors.mean(axis=0), known.centred[rows]
        mixture = np.linalg.solve(known.ridged_gram[rows][:, rows], rivals @ own)
        return np.asarray(own - mixture @ rivals)


@lru_cache(64)
def _kin(sense: wordnet.Synset, known: Vocabulary) -> Flags:
    near = {*sense.related, *sense.meronyms}
    return np.array([id in near or are_kin(sense, wordnet.synset(id)) for id in known.ids])
