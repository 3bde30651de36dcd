"""Sentence vectors from MiniLM."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from limner.arrays import Floats
from limner.encoders.models import TEXT_MODELS, prepare
from limner.encoders.runtime import Session, TokenTable
from limner.parallel import in_threads, once

WIDTH = 384
LONGEST = 128  # Tokens; the models were trained on no more.


class TextEncoder:
    def __init__(self, folder: Path) -> None:
        self._session = Session(folder / "text.onnx")
        self._table = TokenTable(folder)
        self._tokenize = _tokenizer(folder)

    def encode_one(self, text: str) -> Floats:
        """A unit vector; zeros for an empty text."""
        if not text:
            return np.zeros(WIDTH, np.float32)
        ids = self._tokenize(text[: LONGEST * 12].encode(errors="ignore").decode())
        ids = ids[:-1][: LONGEST - 1] + ids[-1:]
        return np.asarray(self._session.run(tokens=self._table.embed(ids)[None])[0])

    def encode(self, texts: Sequence[str]) -> Floats:
        distinct = list(dict.fromkeys(texts))
        vectors = dict(zip(distinct, in_threads(self.encode_one, distinct), strict=True))
        return np.array([vectors[text] for text in texts], np.float32).reshape(-1, WIDTH)


def text_encoder(name: str) -> TextEncoder:
    return _load(prepare(TEXT_MODELS[name]))


_load = once(TextEncoder)


def _tokenizer(folder: Path) -> Callable[[str], list[int]]:
    if (folder / "tokenizer.json").exists():
        from tokenizers import Tokenizer

        compiled = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        return lambda text: list(compiled.encode(text, padding=None, truncation=None).ids)
    from sentencepiece import SentencePieceProcessor

    pieces = SentencePieceProcessor(str(folder / "sentencepiece.bpe.model"))
    # XLM-R numbers SentencePiece's pieces one higher, after its own start, end and unknown marks.
    return lambda text: [0, *(piece + 1 if piece else 3 for piece in pieces.encode(text)), 2]
