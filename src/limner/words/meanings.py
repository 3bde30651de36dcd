"""Text vectors of words and definitions."""

from collections.abc import Sequence

from limner.arrays import Floats
from limner.library.collection import Collection

MOST_KEPT = 512

_recent: dict[tuple[str, ...], Floats] = {}


def meanings_of(texts: Sequence[str], collection: Collection) -> Floats:
    """Remembered, since choosing another sense or size asks about the same definitions again."""
    if collection.encoder is None:
        return collection.encode(texts)
    key = collection.encoder.fingerprint, *texts
    if (vectors := _recent.get(key)) is None:
        if len(_recent) >= MOST_KEPT:
            _recent.clear()
        vectors = _recent[key] = collection.encode(texts)
    return vectors
