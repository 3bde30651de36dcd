"""Looking at a few pictures in the middle of a job, through the machine's cache of vectors."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from limner.arrays import Floats
from limner.encoders.protocols import PictureEncoder
from limner.errors import ModelError, PictureError
from limner.library import vector_cache
from limner.library.entry import Entry, digest
from limner.library.rows import model_key
from limner.parallel import in_threads
from limner.progress import log


def can_look(encoder: PictureEncoder) -> bool:
    """Whether the picture model is here. It is never downloaded for this."""
    if encoder.download:
        return False
    try:
        encoder.load()
    except ModelError as problem:
        log.warning(problem.notice.after("no-pixel-model", "Pictures are judged by their words."))
        return False
    return True


def vector_of(path: Path, signature: bytes, encoder: PictureEncoder) -> Floats:
    key = digest(model_key(encoder), signature)
    if not (known := vector_cache.recall([key])):
        from limner.pictures.decoding import open_picture  # Pillow is slow to import.

        [vector] = encoder.encode_pictures([open_picture(path, encoder.side)])
        vector_cache.remember(known := {key: vector})
    return known[key]


def remembered_queries(texts: Sequence[str], encoder: PictureEncoder) -> Floats:
    """For descriptions that come again: Limner's own, and those of a text that is being edited."""
    model = model_key(encoder)
    keys = [digest(model, "text", text) for text in texts]
    known = vector_cache.recall(keys)
    if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
        vector_cache.remember(made := dict(zip(new, encoder.encode([*new.values()]), strict=True)))
        known |= made
    return np.array([known[key] for key in keys], np.float16).astype(np.float32)


def looked_at(entries: Sequence[Entry], encoder: PictureEncoder) -> list[Entry]:
    """With the pixels of each that has a readable file."""

    def seen(entry: Entry) -> Entry:
        with suppress(PictureError):
            if entry.pixels is None and entry.signature and entry.picture.path:
                return replace(
                    entry, pixels=vector_of(entry.picture.path, entry.signature, encoder)
                )
        return entry

    return list(in_threads(seen, entries))
