"""Array types, and the few operations that every ranking shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def unit(vectors: Floats) -> Floats:
    """Scale each vector to length one; a zero vector stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)


def top(scores: Floats, n: int) -> Ints:
    """The indices of the `n` highest scores, best first; of equals, the earlier."""
    if len(scores) <= n:
        return np.argsort(-scores, kind="stable")
    kept = np.flatnonzero(scores >= np.partition(scores, -n)[-n])
    return kept[np.argsort(-scores[kept], kind="stable")[:n]]


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def softmax(logits: Floats, axis: int = -1) -> Floats:
    powers = np.exp(logits - logits.max(axis, keepdims=True))
    return np.asarray(powers / powers.sum(axis, keepdims=True))


def rescale(values: Floats) -> Floats:
    """Stretch each column to 0..1; a constant column becomes 0."""
    low = values.min(axis=0)
    return np.asarray((values - low) / np.maximum(values.max(axis=0) - low, 1e-12))
