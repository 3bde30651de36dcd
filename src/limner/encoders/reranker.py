"""A cross-encoder, which reads a caption and a paragraph together."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from limner.arrays import Floats
from limner.encoders.models import RERANKER, is_at_hand, prepare
from limner.encoders.runtime import Session, TokenTable
from limner.encoders.text import tokenizer
from limner.parallel import in_threads, once

WORTHWHILE_FROM = 1000  # Pictures. A smaller library has too few rivals to repay a second model.
LONGEST_CAPTION, LONGEST_PAIR = 64, 192  # Tokens.


class Reranker:
    def __init__(self, folder: Path) -> None:
        self._session, self._table = Session(folder / "text.onnx"), TokenTable(folder)
        self._tokenize, self._second = tokenizer(folder), np.load(folder / "second.npy")

    def judge(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each (caption, paragraph), a logit from about -11 to 11."""
        return np.array(list(in_threads(self._judge_one, pairs)))

    def _judge_one(self, pair: tuple[str, str]) -> float:
        first = self._tokenize(pair[0], LONGEST_CAPTION)
        tokens = self._table.embed(first + self._tokenize(pair[1], LONGEST_PAIR - len(first))[1:])
        tokens[len(first) :] += self._second
        return float(self._session.run(tokens=tokens[None]).item())


def reranker() -> Reranker | None:
    """None unless indexing has fetched it."""
    return _load(prepare(RERANKER)) if is_at_hand(RERANKER) else None


_load = once(Reranker)
