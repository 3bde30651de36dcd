"""The default method: one sense of the word, in pictures that are sure and varied."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from limner.arrays import Floats
from limner.language import wordnet
from limner.library.collection import Collection
from limner.words.auto.candidates import Candidates
from limner.words.auto.mentions import Mentions, is_titled_as_a_cousin, other_names
from limner.words.auto.relevance import relevance
from limner.words.auto.topics import tiles_of
from limner.words.collage import Collage
from limner.words.query import Query
from limner.words.senses import MOST_LOOKED_FOR, Readings

LEAST_CHANCE = 0.5
LEAST_OF_THE_BEST = 0.6  # Any large library has a few doubtful pictures for any word.
# The least chance that a picture is of the chosen sense: with a hint, and without.
SURE_OF_SENSE, NOT_ANOTHER_SENSE = 0.45, 0.15
USUAL_SENSE = 0.3  # Enough when the hint names the usual sense, and no picture is sure.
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
        of_sense = readings.chances(
            candidates.meanings, candidates.stems, candidates.pixels, labelled(candidates, readings)
        )
        chosen = (
            likeliest(readings, of_sense, chances) if readings.hinted is None else readings.hinted
        )
        alike, synset = readings.alike(chosen), readings.all[chosen].synset
        plainly = (chances >= LEAST_CHANCE) & (of_sense.max(axis=1) >= PLAINLY_ANOTHER)
        chances = chances_of(synset, candidates, related)
        shown, share = chances >= LEAST_CHANCE, of_sense[:, alike].sum(axis=1)
        fits = share >= least_share(readings, share[shown])
        elsewhere = of_sense.argmax(axis=1)[plainly & ~fits]
        counts = np.bincount(elsewhere, minlength=len(alike)) * ~alike
        counts[chosen] = (fits & shown).sum()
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


def chances_of(
    sense: wordnet.Synset | None, candidates: Candidates, related: Sequence[str]
) -> Floats:
    """Once the sense is known, its synonyms and kinds count, and its look-alikes do not."""
    named = Mentions(candidates.query, sense).of(candidates.pictures)
    chances = relevance(candidates, named, related)
    for row in np.flatnonzero((named == 0) & (chances >= LEAST_CHANCE)):
        if sense and is_titled_as_a_cousin(candidates.pictures[row], sense):
            chances[row] = 0
    return chances


def least_share(readings: Readings, shares: Floats) -> float:
    """How likely the chosen sense must be. Short captions are never sure of any."""
    if readings.hinted is None:
        return NOT_ANOTHER_SENSE
    is_usual = readings.all[readings.hinted] is max(readings.all, key=lambda each: each.prior)
    return USUAL_SENSE if is_usual and shares.max(initial=0) < SURE_OF_SENSE else SURE_OF_SENSE


def labelled(candidates: Candidates, readings: Readings) -> Floats:
    """Pictures by readings: 1 where a title or tag is another name or a kind of that sense."""
    labels = [{each.lower() for each in (p.title, *p.tags)} for p in candidates.pictures]
    found = np.zeros((len(labels), len(readings.all)))
    for column, reading in enumerate(readings.all[:MOST_LOOKED_FOR]):
        if reading.synset:
            names = other_names(reading.synset).keys() - readings.query.spellings
            found[:, column] = [not names.isdisjoint(each) for each in labels]
    return found


def likeliest(readings: Readings, of_sense: Floats, chances: Floats) -> int:
    """The sense of most of the pictures that show the word; of few, the usual sense."""
    votes = (chances * (chances >= LEAST_CHANCE)) @ of_sense
    return int(((votes + 1) * np.exp([reading.prior / 3 for reading in readings.all])).argmax())
