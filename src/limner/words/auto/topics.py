"""Choosing pictures that are sure and unlike each other, and naming the topic of each."""

import numpy as np

from limner.arrays import Flags, Floats, Ints, top, unit
from limner.language import wordnet
from limner.library.entry import copies_among
from limner.pictures.signature import colour_moments
from limner.words import parameters
from limner.words.auto.candidates import Candidates
from limner.words.labels import is_printable
from limner.words.sampling import owners
from limner.words.tile import MOST_OTHERS, Tile

SHORT_LIST = 300
VARIETY = 0.5  # How much chance a tile may give up for being unlike those before it.
MOST_GIVEN_UP = 0.15  # The picture least like the rest is often the wrong one.
# The shares of the likeness of two pictures that were not both looked at.
WORDS, COLOURS, OWNER, OCCASION = 0.4, 0.2, 0.2, 0.2
PIXELS = 4.8  # Pixels are better evidence of likeness, and count for more.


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
    return np.where(seen[:, None] & seen, PIXELS * (pixels @ pixels.T - 0.5), told)


def choose(chances: Floats, alike: Floats, copies: Flags, n: int) -> list[int]:
    """Greedily, the picture with the best chance less its likeness to any already chosen."""
    typical = alike @ chances / chances.sum()
    chosen = [int((chances + 0.3 * typical).argmax())]
    nearest, free = alike[chosen[0]], ~copies[chosen[0]]
    while len(chosen) < n and free.any():
        sure = free & (chances >= chances[free].max() - MOST_GIVEN_UP)
        best = int(np.where(sure, chances - VARIETY * nearest, -np.inf).argmax())
        chosen.append(best)
        nearest, free = np.maximum(nearest, alike[best]), free & ~copies[best]
    return chosen


def tiles_of(
    candidates: Candidates, rows: Ints, chances: Floats, n: int, sense: wordnet.Synset | None
) -> list[Tile]:
    """From the candidates in `rows`. The tile that stands for most of them comes first."""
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
    weight = chances[rows[chosen]] ** 4 * np.sqrt(np.bincount(topic, chances[rows]))
    weight[0] = np.inf
    namer = _Namer(candidates, rows, sense)
    tiles = []
    for index in np.argsort(-weight, kind="stable"):
        row, others = rows[chosen[index]], rows[(topic == index) & spare][:MOST_OTHERS]
        keywords = namer.keywords(row, rows[topic == index])
        tiles.append(
            Tile(candidates.pictures[row], keywords, tuple(candidates.pictures[o] for o in others))
        )
    return tiles


class _Namer:
    """Gives a tile only words that its own picture has, and a first one that is not yet used."""

    def __init__(self, candidates: Candidates, rows: Ints, sense: wordnet.Synset | None) -> None:
        self._pool, self._sense = candidates, sense
        self._overall = self._counts(rows)
        self._used: set[int] = set()

    def _counts(self, rows: Ints) -> Floats:
        return self._pool.keywords.total(np.bincount(rows, minlength=len(self._pool.entries)) * 1.0)

    def keywords(self, row: int, topic: Ints) -> tuple[str, ...]:
        candidates, keywords = self._pool, self._pool.keywords
        own = np.sort(keywords.columns[keywords.rows == row])
        rarity = np.log1p(candidates.collection.size / candidates.in_collection[own])
        shared = np.sqrt(self._counts(topic)[own]) * np.minimum(self._overall[own], 3) ** 0.25
        tags = {tag.lower() for tag in candidates.pictures[row].tags}
        worth = [
            self._worth(word.lower(), word.lower() in tags)
            * (0.4 if column in self._used else 1)
            * is_printable(word, candidates.pictures[row], candidates.query.language)
            for word, column in zip(keywords.named(own), own, strict=True)
        ]
        scores = rarity * shared * np.array(worth)
        best = own[[n for n in top(scores, parameters.SHOWN_KEYWORDS) if scores[n] > 0]]
        self._used.update(best[:1].tolist())
        return keywords.named(best) or (candidates.query.word,)

    def _worth(self, word: str, is_tag: bool) -> float:
        """Kinds and parts of the thing are worth most, then things, then any real word."""
        if self._pool.query.language != "en":
            return 1.5 if is_tag else 1
        senses, sense = wordnet.senses(word), self._sense
        if sense and any(
            sense.id in wordnet.ancestors(s.id) or s.id in sense.meronyms for s in senses
        ):
            return 4
        if sense and any(s.id == sense.id or s.id in wordnet.ancestors(sense.id) for s in senses):
            return 0.3  # True of every tile.
        entry = wordnet.look_up(wordnet.lemma(word))
        if senses and entry.other_uses <= 2 * sum(entry.uses) + 1:
            return (1.5 if senses[0].category in wordnet.THINGS else 1) * (1 if is_tag else 0.7)
        return is_tag * (0.6 if " " in word or wordnet.is_known(word) else 0.25)
