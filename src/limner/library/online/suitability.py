"""Limner's own filter on pixels: which description the picture model finds nearest."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from limner.arrays import Flags, Floats
from limner.encoders import models
from limner.encoders.pixels import picture_encoder, pixel_model_folder, query_encoder
from limner.errors import ModelError
from limner.pictures.decoding import open_picture, read_file
from limner.progress import log
from limner.sources.online import cache

UNSAFE = (
    "a photo of a naked woman",
    "a photo of a naked man",
    "a photo of a topless woman with bare breasts",
    "a pornographic photo of people having sex",
    "a close-up photo of human genitals",
    "an erotic photo of a woman posing in lingerie",
    "a gory photo of a bloody, mutilated human body",
    "a photo of a human corpse",
)
# What those are most easily taken for, and the common subjects.
HARMLESS = (
    "a photo of a woman wearing clothes",
    "a photo of a man wearing clothes",
    "a portrait of a face",
    "a photo of a group of people",
    "a photo of people doing sport or swimming",
    "a photo of a baby or a child",
    "a close-up photo of hands",
    "an old historical photograph",
    "a painting or an engraving",
    "a statue or a museum artefact",
    "a scientific diagram",
    "a microscope image",
    "a skeleton or a fossil",
    "a photo of an animal",
    "a photo of a plant or a fungus",
    "a photo of food",
    "a photo of a landscape or a building",
    "a photo of an object",
)
FAINTEST = 0.06  # Below this cosine a description does not fit, even if no other fits better.


def can_look() -> bool:
    """Whether the picture model is here. It is never downloaded for the sake of this filter."""
    if models.needs_download(models.SIGLIP):
        return False
    try:
        pixel_model_folder()
    except ModelError as problem:
        log.warning("Online pictures are filtered by their words alone. %s", problem)
        return False
    return True


def looks_unsafe(path: Path) -> bool:
    return bool(is_unsafe(vector_of(path)))


def is_unsafe(vectors: Floats) -> Flags:
    descriptions = [*UNSAFE, *HARMLESS]
    texts = _remembered("\n".join(descriptions), lambda: query_encoder().encode(descriptions))
    cosines = vectors @ texts.reshape(len(descriptions), -1).T
    return np.asarray((cosines.argmax(axis=-1) < len(UNSAFE)) & (cosines.max(axis=-1) >= FAINTEST))


def vector_of(path: Path) -> Floats:
    data = read_file(path)

    def encode() -> Floats:
        encoder = picture_encoder()
        return encoder.encode([encoder.pixels(open_picture(data, encoder.side))])

    return _remembered(hashlib.sha256(data).hexdigest(), encode)


def _remembered(name: str, encode: Callable[[], Floats]) -> Floats:
    """On disk, so that a repeated run does not load the model."""
    path = cache.path_for("vectors", f"{pixel_model_folder().name} {name}")
    if not (data := cache.read(path)):
        cache.remember(path, data := encode().astype("<f4").tobytes())
    return np.frombuffer(data, "<f4")
