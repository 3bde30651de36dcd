"""The chance that a candidate shows the word, with weights set on development data."""

from collections.abc import Sequence

import numpy as np

from limner.arrays import Flags, Floats, sigmoid
from limner.words.auto.candidates import Candidates, prompt
from limner.words.senses import meanings_of

FEWEST_EXAMPLES = 3
UNKNOWN_WORD = 0.015  # A misspelling means nothing to the picture model, and matches at random.
TITLED = 1.5  # Log-odds that a picture gains when the word is its whole title.
# Log-odds for a picture that was looked at, and for one known by its words alone.
SEEN = {"base": -2.85, "named": 1.9, "worded": -0.25, "sight": 64.0, "vote": 3.0}
UNSEEN = {"base": -2.8, "named": 3.5, "meaning": 2.0, "support": 0.6}


def relevance(candidates: Candidates, named: Floats, related: Sequence[str]) -> Floats:
    evidence = {
        "base": np.ones(len(named)),
        "named": named,
        "meaning": candidates.meanings
        @ meanings_of([candidates.query.word], candidates.collection)[0],
        "support": support(candidates, named, related),
    }
    logits = _weighed(evidence, UNSEEN)
    if (seen := candidates.pixels.any(axis=1)).any() and candidates.collection.sees:
        worded = np.array([bool(p.tags or p.title or p.has_caption) for p in candidates.pictures])
        evidence["worded"] = worded * 1.0
        [sight] = candidates.collection.encode_for_pixels([prompt(candidates.query)])
        evidence["sight"] = candidates.pixels @ sight
        if not (named.any() or candidates.query.is_known):
            evidence["sight"] -= UNKNOWN_WORD
        evidence["vote"] = neighbour_vote(candidates, named * seen, worded & seen)
        logits = np.where(seen, _weighed(evidence, SEEN), logits)
        logits = np.where(
            as_telling(evidence["sight"], seen & (logits > 0)), np.maximum(logits, 0), logits
        )
    titled = [
        picture.title.lower() in candidates.query.spellings for picture in candidates.pictures
    ]
    return sigmoid(logits + TITLED * np.array(titled))


def as_telling(sight: Floats, sure: Flags) -> Flags:
    """Which look as much like the word as a typical sure picture: grass never scores high."""
    return sight >= (np.median(sight[sure]) if sure.sum() >= FEWEST_EXAMPLES else np.inf)


def support(candidates: Candidates, named: Floats, related: Sequence[str]) -> Floats:
    """The paper's correlation score, levelling off at 1, for the pictures that name the word."""
    keywords = candidates.keywords
    shares = keywords.total(named) / candidates.in_collection
    usual = keywords.among(related) if related else shares * (keywords.counts > 1)
    return np.asarray(np.tanh(keywords.score(usual) / 3) * (named > 0))


def neighbour_vote(candidates: Candidates, named: Floats, worded: Flags) -> Floats:
    """How many of a picture's look-alikes name the word."""
    nearest = candidates.look_alikes
    return np.asarray(named[nearest].sum(axis=1) / (worded[nearest].sum(axis=1) + 1))


def _weighed(evidence: dict[str, Floats], weights: dict[str, float]) -> Floats:
    return np.asarray(sum(weight * evidence[name] for name, weight in weights.items()))
