"""The chance that a candidate shows the word."""

from collections.abc import Sequence

import numpy as np

from limner.arrays import Flags, Floats
from limner.language import wordnet
from limner.language.rarity import rarity
from limner.words.auto.candidates import Candidates
from limner.words.auto.sight import Sight
from limner.words.meanings import meanings_of
from limner.words.model import Features
from limner.words.query import Query
from limner.words.senses import are_kin

ALSO_VISIBLE = (wordnet.PERSON, wordnet.PHENOMENON, wordnet.SUBSTANCE)


def shown_features(candidates: Candidates, reading: int, related: Sequence[str] = ()) -> Features:
    """A picture's words count twice over: once for all, and once more if it was not looked at."""
    readings, query = candidates.readings, candidates.query
    sense = readings.all[reading].synset if readings.all else None
    told = dict(candidates.mentions(reading))
    named, worded = told["named"], candidates.meanings.any(axis=1) | (told["named"] > 0)
    told["meaning"] = candidates.meanings @ meanings_of([query.word], candidates.collection)[0]
    told["support"] = support(candidates, named + told["in part"], related)
    seen = candidates.seen
    features: dict[str, Floats] = told | {"unseen": ~seen * 1.0, "seen": seen * worded * 1.0}
    features["seen, wordless"] = seen * ~worded * 1.0
    features |= {f"{name}, unseen": value * ~seen for name, value in told.items()}
    if seen.any():
        looks = Sight.of(readings, reading).features(candidates.pixels)
        looks["named look-alikes"] = neighbour_vote(candidates, named * seen, worded & seen)
        looks |= _word_features(query, sense)
        features |= {name: np.asarray(value * seen) for name, value in looks.items()}
    return features


def presence_features(chances: Floats, query: Query, sense: wordnet.Synset | None) -> Features:
    """Whether the likeliest photo, which does not name the word, really shows it."""
    best = float(np.clip(chances.max(), 1e-6, 1 - 1e-6))
    return _word_features(query, sense) | {
        "any word": 1,
        "its likeliest photo": np.log(best / (1 - best)),
        "is an animal": bool(sense and sense.category == wordnet.ANIMAL),
        "is clothing": bool(sense and are_kin(sense, wordnet.named("clothing.n1"))),
    }


def _word_features(query: Query, sense: wordnet.Synset | None) -> dict[str, float]:
    """A hat is a small part of many photos, and a kangaroo would be all of a rare one."""
    is_thing = bool(sense and (wordnet.is_thing(sense) or sense.category in ALSO_VISIBLE))
    # A compound is rare, however common its words are.
    commonness = 1 - float(rarity(query.stems)[0]) if len(query.stems) == 1 else 0
    return {
        "is no noun": bool(sense and sense not in query.senses),
        "is a common thing": is_thing * commonness,
    }


def support(candidates: Candidates, named: Floats, related: Sequence[str]) -> Floats:
    """The paper's correlation score, levelling off at 1, for the pictures that name the word."""
    keywords = candidates.keywords
    shares = keywords.total(named) / candidates.in_collection
    usual = keywords.among(related) if related else shares * (keywords.counts > 1)
    return np.asarray(np.tanh(keywords.score(usual) / 3) * named)


def neighbour_vote(candidates: Candidates, named: Floats, worded: Flags) -> Floats:
    """How many of a picture's look-alikes name the word."""
    if not named.any():
        return named
    nearest = candidates.look_alikes
    return np.asarray(named[nearest].sum(axis=1) / (worded[nearest].sum(axis=1) + 1))
