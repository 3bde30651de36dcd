"""Text vectors of words and definitions."""

from collections.abc import Sequence
from functools import lru_cache

from limner.arrays import Floats
from limner.encoders.protocols import TextEncoder
from limner.library.collection import Collection


def meanings_of(texts: Sequence[str], collection: Collection) -> Floats:
    """Remembered, since choosing another sense or size asks about the same definitions again."""
    if collection.encoder is None:
        return collection.encode(texts)
    return _meanings(tuple(texts), collection.encoder)


@lru_cache(512)
def _meanings(texts: tuple[str, ...], encoder: TextEncoder) -> Floats:
    return encoder.encode(texts)
