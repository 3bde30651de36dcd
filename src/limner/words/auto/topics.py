"""Choosing pictures that are sure and unlike each other, and naming the topic of each."""

import numpy as np

from limner.arrays import Flags, Floats, Ints, top, unit
from limner.language import wordnet
from limner.library.entry import copies_among
from limner.pictures.signature import colour_moments
from limner.words.auto.candidates import Candidates
from limner.words.labels import keywords_for
from limner.words.sampling import owners
from limner.words.tile import MOST_OTHERS, Tile

SHORT_LIST = 300
VARIETY = 0.2  # How much chance a tile may give up for being unlike those before it.
MOST_GIVEN_UP = 0.2  # The picture least like the rest is often the wrong one.
# The shares of the likeness of two pictures that were not both looked at.
WORDS, COLOURS, OWNER, OCCASION = 0.4, 0.2, 0.2, 0.2
PIXELS = 9.6  # Pixels are better evidence of likeness, and count for more.


def likeness(candidates: Candidates, rows: Ints) -> Floats:
    """Between every two of these pictures; about 0 for unrelated ones."""
    entries = [candidates.entries[row] for row in rows]
    meanings, pixels = candidates.meanings[rows], candidates.pixels[rows]
    moments = colour_moments([entry.signature for entry in entries])
    colours = unit(moments - moments.mean(axis=0)) * moments.any(axis=1, keepdims=True)
    owner = owners([entry.picture for entry in entries])
    day = np.array([entry.picture.taken[:10] or entry.picture.id for entry in entries])
    same_owner = owner[:, None] == owner
    told = WORDS * meanings @ meanings.T + COLOURS * colours @ colours.T
    told += same_owner * (OWNER + OCCASION * (day[:, None] == day))
    seen = np.asarray(pixels.any(axis=1))
    # The picture model finds any two photos about half alike.
    return np.asarray(np.where(seen[:, None] & seen, PIXELS * (pixels @ pixels.T - 0.5), told))


def choose(chances: Floats, alike: Floats, copies: Flags, n: int) -> list[int]:
    """The surest first, then greedily the best chance less the likeness to those before it.

    Likeness to the nearest of them keeps twins out, and likeness to all spreads the tiles.
    """
    chosen = [int(chances.argmax())]
    free = ~copies[chosen[0]]
    while len(chosen) < n and free.any():
        sure = free & (chances >= chances[free].max() - MOST_GIVEN_UP)
        sameness = (alike[chosen].max(axis=0) + alike[chosen].mean(axis=0)) / 2
        chosen.append(int(np.where(sure, chances - VARIETY * sameness, -np.inf).argmax()))
        free &= ~copies[chosen[-1]]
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
