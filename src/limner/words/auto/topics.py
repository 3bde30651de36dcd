"""Choosing pictures that are sure and unlike each other, and naming the topic of each."""

import numpy as np

from limner.arrays import Flags, Floats, Ints, top, unit
from limner.language import wordnet
from limner.library.entry import copies_among
from limner.pictures.signature import colour_moments
from limner.words.auto.candidates import Candidates
from limner.words.labels import keywords_for
from limner.words.model import weighted_sum
from limner.words.sampling import owners
from limner.words.tile import MOST_OTHERS, Tile

SHORT_LIST = 300
MOST_GIVEN_UP = 0.3  # Of chance, for variety. The picture least like the rest is often wrong.
PIXELS = 1.92  # The chance that a tile gives up for each unit of cosine with one before it.


def likeness_features(candidates: Candidates, rows: Ints) -> dict[str, Floats]:
    """Between every two of these pictures, from all but the picture model."""
    entries, meanings = [candidates.entries[row] for row in rows], candidates.meanings[rows]
    moments = colour_moments([entry.signature for entry in entries])
    colours = unit(moments - moments.mean(axis=0)) * moments.any(axis=1, keepdims=True)
    owner = owners([entry.picture for entry in entries])
    day = np.array([entry.picture.taken[:10] or entry.picture.id for entry in entries])
    same_owner = owner[:, None] == owner
    return {
        "words": meanings @ meanings.T,
        "colours": colours @ colours.T,
        "owner": same_owner * 1.0,
        "owner and day": same_owner * (day[:, None] == day) * 1.0,
    }


def likeness(candidates: Candidates, rows: Ints) -> Floats:
    """Between every two of these pictures; about 0 for unrelated ones."""
    pixels = candidates.pixels[rows]
    seen = np.asarray(pixels.any(axis=1))
    # The picture model finds any two photos about half alike.
    by_pixels = PIXELS * (pixels @ pixels.T - 0.5)
    by_the_rest = weighted_sum("alike", likeness_features(candidates, rows))
    return np.asarray(np.where(seen[:, None] & seen, by_pixels, by_the_rest))


def choose(chances: Floats, alike: Floats, copies: Flags, n: int) -> list[int]:
    """The surest first, then greedily the best chance less the likeness to any before it."""
    chosen = [int(chances.argmax())]
    nearest, free = alike[chosen[0]], ~copies[chosen[0]]
    while len(chosen) < n and free.any():
        sure = free & (chances >= chances[free].max() - MOST_GIVEN_UP)
        best = int(np.where(sure, chances - nearest, -np.inf).argmax())
        chosen.append(best)
        nearest, free = np.maximum(nearest, alike[best]), free & ~copies[best]
    return chosen


def tiles_of(
    candidates: Candidates, rows: Ints, chances: Floats, n: int, sense: wordnet.Synset | None
) -> list[Tile]:
    """From the candidates in `rows`."""
    if not len(rows):
        return []
    rows = rows[top(chances[rows], SHORT_LIST)]
    alike, copies = (
        likeness(candidates, rows),
        copies_among([candidates.entries[row] for row in rows]),
    )
    chosen = choose(chances[rows], alike, copies, n)
    topic = alike[chosen].argmax(axis=0)
    topic[chosen] = np.arange(len(chosen))
    spare = ~copies[chosen].any(axis=0)
    tiles = []
    for index in range(len(chosen)):
        row, others = rows[chosen[index]], rows[(topic == index) & spare][:MOST_OTHERS]
        keywords = keywords_for(candidates.pictures[row], candidates.query, sense)
        tiles.append(
            Tile(candidates.pictures[row], keywords, tuple(candidates.pictures[o] for o in others))
        )
    return tiles
