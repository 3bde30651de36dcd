"""What a library needs of its models. Any object of these shapes can be handed to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

import numpy as np

from limner.arrays import Floats

if TYPE_CHECKING:
    from PIL.Image import Image


class Encoder(Protocol):
    @property
    def fingerprint(self) -> str:
        """Differs between any two encoders whose vectors cannot be compared."""

    @property
    def width(self) -> int: ...

    def load(self) -> None:
        """Get ready for `encode`, or raise ModelError."""

    def encode(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text."""


class TextEncoder(Encoder, Protocol):
    """Texts that mean the same lie close. An empty text gives zeros."""

    @property
    def multilingual(self) -> bool: ...


@dataclass(frozen=True)
class Calibration:
    """What a picture model's cosines mean. Each model has a narrow range of its own."""

    cosines: tuple[float, ...]  # Between a word and a picture, less part of the picture's usual,
    scores: tuple[float, ...]  # and the scores by words that are as often right.
    per_word: float  # A longer query is nearer to every picture, up to about six words.
    usual: float  # Between a paragraph and a picture that have nothing in common.
    scale: float  # Brings cosines to the range of a text model's.
    same_scene: float  # Between two shots of one scene.
    # The average vector of many pictures, and then the main ways in which they differ from it.
    reference: Floats | None = field(default=None, compare=False)

    def centred(self, pictures: Floats) -> Floats:
        """Some queries are near every picture. A product with these leaves that nearness out."""
        return pictures if self._lacks(pictures) else pictures - np.asarray(self.reference)[0]

    def levelled(self, centred: Floats) -> Floats:
        """With less of what marks a whole kind of picture, so that what is its own counts more."""
        if self._lacks(centred):
            return centred
        directions = np.asarray(self.reference)[1:]
        return np.asarray(centred - centred @ directions.T @ directions)

    def offset(self, pictures: Floats) -> float:
        """What is left of the usual cosine once they are `centred`."""
        return self.usual if self._lacks(pictures) else 0

    def _lacks(self, pictures: Floats) -> bool:
        return self.reference is None or self.reference.shape[1] != pictures.shape[1]


class PictureEncoder(Encoder, Protocol):
    """Pictures lie close to the texts that describe them."""

    @property
    def calibration(self) -> Calibration: ...

    @property
    def side(self) -> int:
        """It reads no more pixels than this each way."""

    @property
    def batch_size(self) -> int: ...

    @property
    def download(self) -> str:
        """The size of what `load` would have to fetch; empty if nothing."""

    def encode_pictures(self, images: Sequence[Image]) -> Floats: ...


@dataclass(frozen=True)
class Encoders:
    text: TextEncoder
    pictures: PictureEncoder
