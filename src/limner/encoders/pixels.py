"""Pictures and texts in one space, from SigLIP 2."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from limner.arrays import Floats, Ints
from limner.encoders.models import SIGLIP, prepare
from limner.encoders.runtime import Session, TokenTable, gpu_providers
from limner.parallel import in_threads, once

if TYPE_CHECKING:
    from PIL.Image import Image

END, PADDING = 1, 0
# Some pictures are near every query. How near they are to these shows by how much.
NOTHING_IN_PARTICULAR = "a photo of something", "a photo of an object"


class PictureEncoder:
    """On a CPU an int8 graph that merges tokens; on a GPU a float graph, in batches."""

    def __init__(self, folder: Path) -> None:
        self._session = Session(folder / "vision.onnx", gpu_providers())
        self._batched = bool(gpu_providers())
        self.side: int = self._session.inputs["pixels"][1]

    def pixels(self, image: "Image") -> Ints:
        from PIL.Image import Resampling

        return np.asarray(image.resize((self.side, self.side), Resampling.BILINEAR))

    def encode(self, pixels: Sequence[Ints]) -> Floats:
        batches = [np.stack(pixels)] if self._batched else [each[None] for each in pixels]
        return np.vstack([self._session.run(pixels=batch) for batch in batches])


class QueryEncoder:
    """The text tower, which takes any language."""

    def __init__(self, folder: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._session = Session(folder / "text.onnx", gpu_providers())
        self._table = TokenTable(folder)
        # The same pieces as tokenizer.json, which takes twenty times as long to load.
        self._pieces = SentencePieceProcessor(str(folder / SIGLIP.tokenizer))
        self._remembered = lru_cache(1024)(self._encode_one)  # A query takes 75 ms.

    def encode(self, texts: Sequence[str]) -> Floats:
        vectors = list(in_threads(self._remembered, texts))
        return np.array(vectors, np.float32).reshape(-1, self._table.width)

    def against_anything(self, texts: Sequence[str], share: float = 1) -> Floats:
        """Vectors whose product with a picture is its cosine, less a share of its usual one."""
        vectors = self.encode([*texts, *NOTHING_IN_PARTICULAR])
        return np.asarray(vectors[: len(texts)] - share * vectors[len(texts) :].mean(axis=0))

    def _encode_one(self, text: str) -> Floats:
        longest = self._table.longest
        text = text[: longest * 12].lower().encode(errors="ignore").decode()
        ids = [*self._pieces.encode(text)[: longest - 1], END]
        # The model computes in its padding: dropping even half of it changes the vector (cos 0.89).
        tokens = self._table.embed(ids + [PADDING] * (longest - len(ids)))
        return np.asarray(self._session.run(tokens=tokens[None])[0])


def picture_encoder() -> PictureEncoder:
    return _load_pictures(pixel_model_folder())


def query_encoder() -> QueryEncoder:
    return _load_queries(pixel_model_folder())


def batch_size() -> int:
    return 32 if gpu_providers() else 2


def pixel_model_folder() -> Path:
    return prepare(SIGLIP, quantised=not gpu_providers())


_load_pictures, _load_queries = once(PictureEncoder), once(QueryEncoder)
