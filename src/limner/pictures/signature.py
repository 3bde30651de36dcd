"""A picture's signature: enough of it, in 338 bytes, to find copies and to compare colours.

The bytes are a 16 x 16 sketch of its brightness at full contrast, that contrast, and the colour
moments of Stricker and Orengo (1995) on a 3 x 3 grid, in YCbCr because hue wraps around.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from PIL import Image

    from limner.pictures.decoding import Decoded

SIDE = 48  # A signature is made from this many pixels each way.
SIGNATURE_BYTES = 338

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]

_SKETCH = slice(0, 256)
_CONTRAST = 256
_MOMENTS = slice(257, SIGNATURE_BYTES)
_MEANS = slice(257, 284)
_LEAST_CONTRAST = 16  # Stretching less than this would only show noise.

_COPY_DISTANCE = 5.0  # Root mean square, in levels of the sketch.
_COPY_DETAIL = 20  # The most that any one cell of the sketch may differ.
_COPY_COLOUR = 6  # The most that any mean colour may differ.
_BURST_SECONDS = 10
_BURST_DISTANCE = 36.0
_ALIKE_COLOUR = 10.0  # Root mean square over the mean colours.


def signature_of_file(data: bytes) -> bytes:
    """Decoded as the library decodes it, since another way of reducing gives other levels."""
    from limner.pictures.colour import on_white

    return signature_of(on_white(decode_small(data).image))


def decode_small(data: bytes) -> Decoded:
    from PIL.Image import Resampling

    from limner.pictures.decoding import decode

    return decode(data, lambda *_: (SIDE, SIDE), Resampling.BILINEAR)


def signature_of(image: Image.Image) -> bytes:
    from PIL import Image

    small = image.resize((SIDE, SIDE), Image.Resampling.BILINEAR).convert("YCbCr")
    pixels = np.frombuffer(small.tobytes(), np.uint8).reshape(3, 16, 3, 16, 3)
    cells = pixels.transpose(0, 2, 4, 1, 3).astype(np.float32, order="C").reshape(27, 256)
    mean = cells.sum(axis=1) / 256
    cells -= mean[:, None]
    squares = cells * cells
    spread = np.sqrt(squares.sum(axis=1) / 256)
    skew = np.cbrt((squares * cells).sum(axis=1) / 256)

    sketch = np.frombuffer(small.getchannel("Y").convert("F").reduce(3).tobytes(), np.float32)
    darkest = sketch.min()
    contrast = max(float(sketch.max() - darkest), _LEAST_CONTRAST)
    levels = np.hstack([(sketch - darkest) * (255 / contrast), contrast, mean, spread, skew + 128])
    return bytes((levels + 0.5).clip(0, 255).astype(np.uint8))


def colour_moments(signatures: Sequence[bytes]) -> Floats:
    """27 means, 27 deviations and 27 skews a picture, with 1 for the full range of a channel.

    An empty signature gives zeros.
    """
    table, known = _table(signatures)
    moments = table[:, _MOMENTS].astype(np.float32)
    moments[known, 54:] -= 128
    return moments / np.float32(255)


class Shots(NamedTuple):
    """Some pictures, as far as it takes to tell their copies."""

    table: NDArray[np.uint8]
    known: Mask
    seconds: NDArray[np.float64]

    @classmethod
    def of(cls, signatures: Sequence[bytes], taken: Sequence[str]) -> Shots:
        return cls(*_table(signatures), np.array([seconds_of(moment) for moment in taken], float))


def near_copies(ours: Shots, theirs: Shots, same_scene: Mask | None = None) -> Mask:
    """Which of ours and theirs are one picture saved twice, or shots of one moment.

    `same_scene` marks the pairs that a picture model cannot tell apart.
    """
    colours_apart = _mean_squares(ours.table[:, _MEANS], theirs.table[:, _MEANS])
    alike = ours.known[:, None] & theirs.known & (colours_apart <= _ALIKE_COLOUR**2)
    near = np.zeros_like(alike) if same_scene is None else alike & same_scene
    for row in np.flatnonzero(alike.any(axis=1)):
        others = np.flatnonzero(alike[row])
        gaps = np.abs(theirs.table[others].astype(np.float32) - ours.table[row])
        apart = np.sqrt(np.square(gaps[:, _SKETCH]).mean(axis=1))
        # Two pictograms or screenshots can agree on average, and differ in one place.
        copy = (apart <= _COPY_DISTANCE) & (gaps[:, _SKETCH].max(axis=1) <= _COPY_DETAIL)
        copy &= gaps[:, _MEANS].max(axis=1) <= _COPY_COLOUR
        seconds = np.abs(theirs.seconds[others] - ours.seconds[row])
        # Little moves within a second, so two scans with one time are not taken for a burst.
        moved = np.where(seconds, _BURST_DISTANCE, _BURST_DISTANCE / 2)
        near[row, others] |= copy | ((seconds <= _BURST_SECONDS) & (apart <= moved))
    return near


def _table(signatures: Sequence[bytes]) -> tuple[NDArray[np.uint8], Mask]:
    known = [len(signature) == SIGNATURE_BYTES for signature in signatures]
    blank = bytes(SIGNATURE_BYTES)
    joined = b"".join(
        signature if ok else blank for signature, ok in zip(signatures, known, strict=True)
    )
    return np.frombuffer(joined, np.uint8).reshape(-1, SIGNATURE_BYTES), np.array(known, np.bool_)


def _mean_squares(rows: NDArray[np.uint8], others: NDArray[np.uint8]) -> Floats:
    """The mean squared difference between each row and each of the others."""
    left, right = (each.astype(np.float32) - 128 for each in (rows, others))
    squares: Floats = left @ right.T
    squares *= -2
    squares += np.square(left).sum(axis=1)[:, None] + np.square(right).sum(axis=1)
    return np.asarray(squares / np.float32(rows.shape[1]))


def seconds_of(taken: str) -> float:
    """NaN unless the time is known to the second. Midnight is how software pads a bare date."""
    if len(taken) < 19 or taken[11:19] == "00:00:00":
        return np.nan
    try:
        return (datetime.fromisoformat(taken[:19]) - datetime.min).total_seconds()
    except ValueError, TypeError:
        return np.nan
