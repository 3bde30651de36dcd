"""Pictures and texts in one space, from SigLIP 2."""

import json
import shutil
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from limner.arrays import Floats
from limner.encoders.models import Files, Model, Pretrained
from limner.encoders.protocols import Calibration
from limner.encoders.runtime import Session, TokenTable, gpu_providers, sentence_pieces
from limner.parallel import in_threads, once

if TYPE_CHECKING:
    from PIL.Image import Image

END, PADDING = 1, 0
REFERENCE = Path(__file__).parents[1] / "data/siglip2-reference.npy"
# The same pieces as tokenizer.json, which takes twenty times as long to load.
_PIECES = "tokenizer.model"


def _build(files: Files, folder: Path, quantised: bool) -> None:
    from limner.encoders.architectures import MERGES, Weights, siglip_text, siglip_vision

    config = json.loads(files["config.json"].read_bytes())
    heads = config["vision_config"].get("num_attention_heads", 12)
    vision, text = map(Weights(files["model.safetensors"]).under, ("vision_model", "text_model"))
    merges = MERGES if quantised else ()
    (folder / "vision.onnx").write_bytes(siglip_vision(vision, heads, quantised, merges))
    (folder / "text.onnx").write_bytes(siglip_text(text, heads, quantised))
    tables = (text.tensor(f"embeddings.{name}_embedding.weight") for name in ("token", "position"))
    TokenTable.save(folder, *tables)
    shutil.copyfile(files[_PIECES], folder / _PIECES)


SIGLIP = Pretrained(
    "siglip2",
    "google/siglip2-base-patch16-224",
    "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    ("config.json", _PIECES, "model.safetensors"),
    "1.5 GB",
    "pixel_model",
    _build,
)


class SigLIP:
    """A PictureEncoder. On a CPU an int8 graph that merges tokens; on a GPU a float one."""

    @property
    def calibration(self) -> Calibration:
        return _calibration()

    def __init__(self, *, quantised: bool | None = None) -> None:
        self._model, self._quantised = Model(SIGLIP), quantised

    def __reduce__(self) -> tuple[object, ...]:
        return SigLIP, ()

    @property
    def fingerprint(self) -> str:
        return self._model.fingerprint

    @property
    def download(self) -> str:
        return self._model.download

    @property
    def width(self) -> int:
        return int(_text_tower(self._built).table.width)

    @property
    def side(self) -> int:
        return int(_vision_tower(self._built).inputs["pixels"][1])

    @property
    def batch_size(self) -> int:
        return 32 if gpu_providers() else 2

    def load(self) -> None:
        """Each tower is opened only when it is used."""
        self._built  # noqa: B018

    def encode(self, texts: Sequence[str]) -> Floats:
        vectors = list(in_threads(_text_tower(self._built).encode, texts))
        return np.array(vectors, np.float32).reshape(-1, self.width)

    def encode_pictures(self, images: Sequence[Image]) -> Floats:
        from PIL.Image import Resampling

        size = self.side, self.side
        pixels = np.stack([np.asarray(each.resize(size, Resampling.BILINEAR)) for each in images])
        batches = [pixels] if gpu_providers() else np.split(pixels, len(pixels))
        return np.vstack([_vision_tower(self._built).run(pixels=batch) for batch in batches])

    @cached_property
    def _built(self) -> tuple[Path, str]:
        quantised = not gpu_providers() if self._quantised is None else self._quantised
        return self._model.prepare(quantised=quantised), self.fingerprint


@cache
def _calibration() -> Calibration:
    """benchmarks/train_pixels.py makes the reference."""
    return Calibration(
        cosines=(0.016, 0.051, 0.066, 0.081, 0.126, 0.22),
        scores=(0, 0.2, 0.36, 0.52, 0.72, 1),
        per_word=0.005,
        usual=0.06,
        scale=12,
        same_scene=0.95,
        reference=np.load(REFERENCE).astype(np.float32),
    )


class _TextTower:
    """It takes any language."""

    def __init__(self, folder: Path) -> None:
        self._session = Session(folder / "text.onnx", gpu_providers())
        self.table = TokenTable(folder)
        self._pieces = sentence_pieces(folder / _PIECES)
        self.encode = lru_cache(4096)(self._encode)  # A query takes 75 ms.

    def _encode(self, text: str) -> Floats:
        longest = self.table.longest
        text = text[: longest * 12].lower().encode(errors="ignore").decode()
        ids = [*self._pieces.encode(text)[: longest - 1], END]
        # The model computes in its padding: dropping even half of it changes the vector (cos 0.89).
        tokens = self.table.embed(ids + [PADDING] * (longest - len(ids)))
        return np.asarray(self._session.run(tokens=tokens[None])[0])


@once
def _text_tower(built: tuple[Path, str]) -> _TextTower:
    return _TextTower(built[0])


@once
def _vision_tower(built: tuple[Path, str]) -> Session:
    return Session(built[0] / "vision.onnx", gpu_providers())
