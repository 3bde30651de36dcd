"""How rare a word is in English at large, which a small library cannot tell."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from limner.arrays import Floats

_RARE, _EVERYWHERE = 6, 20_000  # Counts in WordNet's glosses.


def rarity(stems: Sequence[str]) -> Floats:
    """From about 0.2 for the commonest content words to 1 for those that the table lacks."""
    counts = _counts()
    found = np.array([counts.get(stem, _RARE) for stem in stems], float)
    return np.asarray(np.log(_EVERYWHERE / found) / np.log(_EVERYWHERE / _RARE))


@cache
def _counts() -> dict[str, int]:
    cells = (Path(__file__).parents[1] / "data/common-words.txt").read_text("utf-8").split()
    return dict(zip(cells[::2], map(int, cells[1::2]), strict=True))
