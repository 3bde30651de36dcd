"""The chance that a candidate shows the word."""

from collections.abc import Sequence

import numpy as np

from limner.arrays import Floats, sigmoid
from limner.words.pool import Pool, prompt
from limner.words.senses import meanings_of, sights_of


def relevance(pool: Pool, named: Floats, related: Sequence[str]) -> Floats:
    close = pool.meanings @ meanings_of([pool.query.word], pool.collection)[0]
    logits = -3 + 3.5 * named + 2 * close
    if pool.collection.sees and pool.pixels.any():
        seen = pool.pixels @ sights_of([prompt(pool.query)])[0]
        logits = np.where(pool.pixels.any(axis=1), -5 + 2 * named + 70 * seen, logits)
    return sigmoid(logits)
