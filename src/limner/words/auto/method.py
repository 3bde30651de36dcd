"""The default method: one sense of the word, in pictures that are sure and varied."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from limner.arrays import Floats, Ints, sigmoid, top
from limner.language import wordnet
from limner.library.entry import Entry
from limner.words.auto.candidates import Candidates
from limner.words.auto.disambiguation import (
    sense_chances,
    sense_features,
    shares_in_library,
    with_unlisted,
)
from limner.words.auto.relevance import presence_features, shown_features
from limner.words.auto.topics import tiles_of
from limner.words.collage import Collage
from limner.words.labels import is_titled_drawing
from limner.words.model import weighted_sum
from limner.words.readings import SURE, Readings

LIKELY = 0.5
NEAR_THE_BEST = 0.7  # Of its chance. Beside a plain picture, a doubtful one is not worth a tile.
FURTHER = 0.4  # Enough for a picture that was looked at, once the word is surely in the library.
SENSES_TRIED = 2
EXPECTED = 3  # Pictures of a sense that is asked for: half of a few, but not half of hundreds.


class Ranking(NamedTuple):
    collage: Collage  # Without its tiles.
    sense: wordnet.Synset | None
    chances: Floats  # That each candidate shows that sense.
    rows: Ints  # Of those that are likely to.


def auto_collage(candidates: Candidates, n: int, related: Sequence[str] = ()) -> Collage:
    collage, sense, chances, rows = ranked(candidates, related)
    if candidates.is_checked:  # No picture gets a tile by having escaped the check.
        is_trusted = candidates.seen | [not _is_checkable(each) for each in candidates.entries]
        rows = rows[is_trusted[rows]]
    return replace(collage, tiles=tiles_of(candidates, rows, chances, n, sense))


def short_list(candidates: Candidates, n: int, related: Sequence[str] = ()) -> list[Entry]:
    """The pictures that may get a tile on their words alone."""
    if not any(map(_is_checkable, candidates.entries)):
        return []
    _, _, chances, rows = ranked(candidates, related)
    best = (candidates.entries[row] for row in rows[top(chances[rows], n + min(n, 6) + 2)])
    return list(filter(_is_checkable, best))


def _is_checkable(entry: Entry) -> bool:
    """A drawing's title says more than the picture model can, which knows photos."""
    return (
        entry.pixels is None and bool(entry.picture.path) and not is_titled_drawing(entry.picture)
    )


def ranked(candidates: Candidates, related: Sequence[str]) -> Ranking:
    readings = candidates.readings
    if not candidates.entries:
        return Ranking(readings.without_pictures(), None, np.zeros(0), np.zeros(0, np.int64))
    chances_for = cache(lambda reading: chances_of(candidates, reading, related))
    if not readings.all:
        rows = _likely_rows(chances_for(0), candidates, 0)
        return Ranking(readings.without_pictures(), None, chances_for(0), rows)

    # A picture that names the word has a say, even if it cannot be of the usual sense.
    says = [
        np.maximum(chances_for(each), LIKELY * candidates.mentions(each)["named"])
        for each in readings.first_of_parts
    ]
    voters = np.max(says, axis=0) >= LIKELY
    evidence, priors = (
        weighted_sum("sense", sense_features(candidates)),
        with_unlisted(readings.priors),
    )
    shares = shares_in_library(evidence, voters * 1.0, priors)
    counts = (sense_chances(evidence, shares)[voters] >= LIKELY).sum(axis=0)[:-1]
    counts[0] = counts[readings.shades(0)].sum()  # Of its shades, the usual one is the plainest.
    if readings.query.hint:
        shares[0] += EXPECTED / (voters.sum() + 2 * EXPECTED)
    # A picture's own evidence counts for more than its company, so that the odd one is left out.
    of_sense = sense_chances(evidence, np.sqrt(shares))

    def ranking(chosen: int) -> Ranking:
        shades, chances = readings.shades(chosen), chances_for(chosen)
        share = of_sense[:, :-1][:, shades].sum(axis=1)
        # Two likely rivals count for more than one, and a dozen faint ones for little.
        rival = np.linalg.norm(of_sense[:, np.append(~shades, True)], axis=1)
        rows = _likely_rows(chances * (share >= rival), candidates, chosen)
        tally = np.where(shades, 0, counts)
        tally[chosen] = len(rows)
        sureness = share / (share + rival)
        is_shown = bool(len(rows) and np.median(sureness[rows]) >= SURE)
        collage = readings.collage(chosen, tally.tolist(), is_shown=is_shown)
        return Ranking(
            collage, readings.all[chosen].synset, chances * np.minimum(sureness / SURE, 1), rows
        )

    order = [] if readings.query.hint else likeliest(readings, counts.astype(float))
    return next((each for each in map(ranking, order) if len(each.rows)), None) or ranking(0)


def _likely_rows(chances: Floats, candidates: Candidates, reading: int) -> Ints:
    """None, unless the word is likely to be in the library at all."""
    readings, seen = candidates.readings, candidates.seen
    by_sight = seen & (candidates.mentions(reading)["named"] == 0)
    best = chances[by_sight].max(initial=0)
    sense = readings.all[reading].synset if readings.all else None
    is_seen = (
        best
        and weighted_sum("present", presence_features(chances[by_sight], candidates.query, sense))
        >= 0
    )
    if not is_seen and chances[~by_sight].max(initial=0) < LIKELY:
        return np.zeros(0, np.int64)
    least_seen = min(FURTHER, NEAR_THE_BEST * float(chances.max()))
    least_unseen = max(LIKELY, NEAR_THE_BEST * float(chances[~seen].max(initial=0)))
    return np.flatnonzero(chances >= np.where(seen, least_seen, least_unseen))


def chances_of(candidates: Candidates, reading: int, related: Sequence[str] = ()) -> Floats:
    features = shown_features(candidates, reading, related)
    # The picture model has a nearest picture for any string of letters.
    possible = candidates.query.is_known or (features["named"] + features["in part"]) > 0
    return np.asarray(sigmoid(weighted_sum("shown", features)) * possible)


def likeliest(readings: Readings, counts: Floats) -> list[int]:
    """The senses that have pictures, the usual ones first. A small letter rules out a name."""
    is_lower = readings.query.word.islower()
    proper = np.array([bool(is_lower and r.synset and r.synset.is_name) for r in readings.all])
    proper[0] = False
    weights = counts * readings.priors * ~proper
    return [int(index) for index in top(weights, SENSES_TRIED) if weights[index] > 0]
