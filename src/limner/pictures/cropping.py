"""Which part of a picture to keep when it must take another shape."""

import numpy as np
from PIL import Image

from limner.arrays import Floats
from limner.pictures.record import Picture

_MAP = 40  # Cells each way in the map of what matters.


def may_crop(picture: Picture) -> bool:
    return picture.licence.modifiable is not False


def overview(image: Image.Image) -> Floats:
    return np.asarray(image.resize((_MAP, _MAP), Image.Resampling.BOX), np.float32)


def ground_of(small: Floats) -> tuple[str, bool]:
    """The colour of its edges, and whether it stands on white, as diagrams and cut-outs do."""
    rim = np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]])
    edge = np.median(rim, axis=0)
    on_paper = bool(edge.min() > 235 and (np.abs(rim - edge).max(axis=1) < 24).mean() > 0.8)
    return "#" + bytes(edge.astype(np.uint8)).hex(), on_paper


def cropped(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """An RGB image at `size`, cut around its subject."""
    ratio = (image.width * size[1]) / (image.height * size[0])
    window = subject_window(interest(overview(image)), min(ratio, 1 / ratio), across=ratio > 1)
    left, top, right, bottom = (float(edge) for edge in window * (image.size * 2))
    return image.resize(size, Image.Resampling.BICUBIC, (left, top, right, bottom))


def interest(small: Floats) -> Floats:
    """Where the subject probably is: detail, and colours unlike the picture's usual one."""
    detail = np.hypot(*np.gradient(small.mean(axis=2)))
    unusual = np.linalg.norm(small - np.median(small, axis=(0, 1)), axis=2)
    return np.asarray((detail / (detail.mean() + 1e-3) + unusual / (unusual.mean() + 1e-3)) ** 2)


def subject_window(interest: Floats, kept: float, *, across: bool) -> Floats:
    """The left, top, right and bottom, from 0 to 1, of the crop that holds most interest."""
    profile = interest.sum(axis=0 if across else 1) + 1e-6
    totals = np.concatenate([[0], np.cumsum(profile / profile.sum())])
    edges, shifts = np.linspace(0, 1, len(totals)), np.linspace(0, 1, 21)
    starts = shifts * (1 - kept)
    held = np.interp(starts + kept, edges, totals) - np.interp(starts, edges, totals)
    usual = 0.5 if across else 0.2  # Heads are near the top.
    start = starts[(held - (0.8 if across else 1.6) * (1 - kept) * (shifts - usual) ** 2).argmax()]
    end = min(start + kept, 1)
    return np.array([start, 0, end, 1] if across else [0, start, 1, end])
