"""Limner's own filter on pixels: which description the picture model finds nearest."""

import numpy as np

from limner.arrays import Flags, Floats
from limner.encoders.protocols import PictureEncoder
from limner.library.looking import remembered_queries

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


def is_unsafe(vectors: Floats, encoder: PictureEncoder) -> Flags:
    cosines = vectors @ remembered_queries([*UNSAFE, *HARMLESS], encoder).T
    fits = cosines.max(axis=-1) >= encoder.calibration.usual  # And not just better than the rest.
    return np.asarray((cosines.argmax(axis=-1) < len(UNSAFE)) & fits)
