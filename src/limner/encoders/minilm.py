"""Sentence vectors from MiniLM."""

import json
import shutil
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from limner.arrays import Floats
from limner.encoders.models import Files, Model, Pretrained
from limner.encoders.runtime import Session, TokenTable, sentence_pieces
from limner.parallel import in_threads, once

LONGEST = 128  # Tokens; the models were trained on no more.
_JSON, _PIECES = "tokenizer.json", "sentencepiece.bpe.model"


def _build(files: Files, folder: Path, quantised: bool) -> None:
    from limner.encoders.architectures import Weights, bert

    weights = Weights(files["model.safetensors"])
    heads = json.loads(files["config.json"].read_bytes())["num_attention_heads"]
    (folder / "text.onnx").write_bytes(bert(weights, heads, quantised))
    tokens, positions, types = (
        weights.tensor(f"embeddings.{name}_embeddings.weight")
        for name in ("word", "position", "token_type")
    )
    TokenTable.save(folder, tokens, positions + types[0])
    tokenizer = _JSON if _JSON in files else _PIECES
    shutil.copyfile(files[tokenizer], folder / tokenizer)


ENGLISH = Pretrained(
    "english",
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    ("config.json", _JSON, "model.safetensors"),
    "90 MB",
    "text_model",
    _build,
)
MULTILINGUAL = Pretrained(
    "multilingual",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ("config.json", _PIECES, "model.safetensors"),
    "480 MB",
    "multilingual_model",
    _build,
)


class MiniLM:
    """A TextEncoder. It holds only names, so a cluster's workers can be sent one."""

    def __init__(self, pretrained: Pretrained = ENGLISH, *, quantised: bool = True) -> None:
        self._model, self._quantised = Model(pretrained), quantised
        self.multilingual = pretrained is MULTILINGUAL

    def __reduce__(self) -> tuple[object, ...]:
        return MiniLM, (self._model.pretrained,)

    @property
    def fingerprint(self) -> str:
        return self._model.fingerprint

    @property
    def width(self) -> int:
        return int(self._network.table.width)

    def load(self) -> None:
        self._network  # noqa: B018

    def encode(self, texts: Sequence[str]) -> Floats:
        distinct = list(dict.fromkeys(texts))
        vectors = dict(zip(distinct, in_threads(self._network.encode, distinct), strict=True))
        return np.array([vectors[text] for text in texts], np.float32).reshape(-1, self.width)

    @cached_property
    def _network(self) -> _Network:
        return _load((self._model.prepare(quantised=self._quantised), self.fingerprint))


class _Network:
    def __init__(self, folder: Path) -> None:
        self._session = Session(folder / "text.onnx")
        self.table = TokenTable(folder)
        self._tokenize = _tokenizer(folder)
        self.encode = lru_cache(8192)(self._encode)  # An edited text repeats most of its sentences.

    def _encode(self, text: str) -> Floats:
        if not text:
            return np.zeros(self.table.width, np.float32)
        ids = self._tokenize(text[: LONGEST * 12].encode(errors="ignore").decode())
        ids = ids[:-1][: LONGEST - 1] + ids[-1:]
        return np.asarray(self._session.run(tokens=self.table.embed(ids)[None])[0])


@once
def _load(built: tuple[Path, str]) -> _Network:
    return _Network(built[0])


def _tokenizer(folder: Path) -> Callable[[str], list[int]]:
    if (folder / _JSON).exists():
        from tokenizers import Tokenizer

        compiled = Tokenizer.from_file(str(folder / _JSON)).compile()
        return lambda text: list(compiled.encode(text, padding=None, truncation=None).ids)
    pieces = sentence_pieces(folder / _PIECES)
    # XLM-R numbers SentencePiece's pieces one higher, after its own start, end and unknown marks.
    return lambda text: [0, *(piece + 1 if piece else 3 for piece in pieces.encode(text)), 2]
