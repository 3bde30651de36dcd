"""The default method: one sense of the word, in pictures that are sure and varied."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from limner.arrays import Floats
from limner.language import wordnet
from limner.library.collection import Collection
from limner.words.auto.candidates import Candidates
from limner.words.auto.mentions import Mentions
from limner.words.auto.relevance import relevance
from limner.words.auto.topics import tiles_of
from limner.words.collage import Collage
from limner.words.query import Query
from limner.words.senses import Readings

LEAST_CHANCE = 0.5
LEAST_OF_THE_BEST = 0.6  # Any large library has a few doubtful pictures for any word.
# The least chance that a picture is of the chosen sense: with a hint, and without.
SURE_OF_SENSE, NOT_ANOTHER_SENSE = 0.45, 0.15
WITHOUT_HINT = 0.8
PLAINLY_ANOTHER = 0.7  # Only such pictures are counted for the other senses.


def auto_collage(query: Query, collection: Collection, n: int, related: Sequence[str]) -> Collage:
    readings = Readings.of(query, collection)
    candidates = Candidates.gather(readings)
    collage = Collage(query.word, hint=query.label)
    if not candidates.entries:
        return collage
    chances = relevance(candidates, Mentions(query).of(candidates.pictures), related)
    fits, synset = np.ones(len(chances), bool), None
    if readings.all:
        of_sense = readings.chances(candidates.meanings, candidates.stems, candidates.pixels)
        chosen = (
            likeliest(readings, of_sense, chances) if readings.hinted is None else readings.hinted
        )
        alike = readings.alike(chosen)
        least = NOT_ANOTHER_SENSE if readings.hinted is None else SURE_OF_SENSE
        fits = of_sense[:, alike].sum(axis=1) >= least
        elsewhere = of_sense.argmax(axis=1)[
            (chances >= LEAST_CHANCE) & ~fits & (of_sense.max(axis=1) >= PLAINLY_ANOTHER)
        ]
        counts = np.bincount(elsewhere, minlength=len(alike)) * ~alike
        synset = readings.all[chosen].synset
        chances = relevance(candidates, Mentions(query, synset).of(candidates.pictures), related)
        counts[chosen] = (fits & (chances >= LEAST_CHANCE)).sum()
        senses = [
            replace(r.sense, pictures=int(c)) for r, c in zip(readings.all, counts, strict=True)
        ]
        collage.sense = senses.pop(chosen)
        if query.hint or not query.is_seldom_a_noun or (synset and wordnet.is_thing(synset)):
            collage.definition = collage.sense.definition
        collage.other_senses = sorted(senses, key=lambda sense: -sense.pictures)
    rows = np.flatnonzero(fits & (chances >= LEAST_CHANCE))
    if chances[rows].max(initial=0) < LEAST_OF_THE_BEST:
        return collage
    if hint := set(query.analyser.stems(query.hint_words)):
        # A hint can be narrower than any sense: WordNet's cell is a plant's or an animal's.
        chances = chances * np.where([hint <= each for each in candidates.stems], 1, WITHOUT_HINT)
    collage.tiles = tiles_of(candidates, rows, chances, n, synset)
    return collage


def likeliest(readings: Readings, of_sense: Floats, chances: Floats) -> int:
    """The sense of most of the pictures that show the word; of few, the usual sense."""
    votes = (chances * (chances >= LEAST_CHANCE)) @ of_sense
    return int(((votes + 1) * np.exp([reading.prior / 3 for reading in readings.all])).argmax())
