"""PageRank on an undirected graph, as TextRank uses it (Mihalcea and Tarau, 2004)."""

from collections.abc import Callable

import numpy as np

from limner.arrays import Floats

DAMPING = 0.85


def pagerank(spread: Callable[[Floats], Floats], vertices: int) -> Floats:
    """`spread` multiplies by the edge weights, so a dense graph need never be built."""
    degrees = spread(np.ones(vertices))
    shares = np.divide(1, degrees, out=np.zeros(vertices), where=degrees > 1e-9)
    ranks: Floats = np.ones(vertices)
    for _ in range(200):
        ranks, previous = 1 - DAMPING + DAMPING * spread(ranks * shares), ranks
        if np.abs(ranks - previous).max(initial=0) < 1e-6:
            break
    return ranks
