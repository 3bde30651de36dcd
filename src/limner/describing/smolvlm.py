"""The vision-language model, and a beam search for its likeliest answers."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from limner.arrays import Flags, Floats, top
from limner.encoders.models import Files, Pretrained
from limner.encoders.runtime import Session

BEAMS = 4
MOST_TOKENS = 18
# Asked for a description or an alt text, it runs on until it invents something.
QUESTION = "What is shown? Answer in a few words."
BEFORE_PICTURE = "<|im_start|>User:<fake_token_around_image><global-img>"
AFTER_PICTURE = f"<fake_token_around_image>{QUESTION}<end_of_utterance>\nAssistant:"
# So that no answer starts with a name, or with "The image shows".
_OPENER = re.compile(r" (An?|Two|Three|Four|Several|Some|People|Children)")
_NEEDLESS = (" is", " are")  # With these, half of the drafts would be the other half again.
HOPELESS = 5  # A draft this far below a finished one, in log-chance, is given up.


def _build(files: Files, folder: Path, quantised: bool) -> None:
    from limner.describing.graphs import build

    build(files, folder, quantised)


SMOLVLM = Pretrained(
    "smolvlm2",
    "HuggingFaceTB/SmolVLM2-500M-Video-Instruct",
    "4cde9d208e19519c36917aa170fffc7e381aa0ad",
    ("config.json", "tokenizer.json", "model.safetensors"),
    "2 GB",
    "describe_model",
    _build,
)


class Answer(NamedTuple):
    pieces: tuple[str, ...] = ()  # A piece that starts a word starts with a space.
    log_chances: tuple[float, ...] = ()

    @property
    def log_chance(self) -> float:
        return sum(self.log_chances)


class SmolVLM:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._text, self._vision = Session(folder / "text.onnx"), Session(folder / "vision.onnx")
        self._table = np.load(folder / "tokens.npy", mmap_mode="r")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._pieces = [self._tokenizer.decode([id]) for id in range(len(self._table))]
        self._openers = np.array([bool(_OPENER.fullmatch(piece)) for piece in self._pieces])
        self._needless = np.isin(self._pieces, _NEEDLESS)
        self._caches = {n: s for n, s in self._text.inputs.items() if n.startswith("cache")}
        self.side: int = self._vision.inputs["pixels"][1]

    def prompt(self, image: Image.Image) -> Floats:
        """One tile, stretched as in the model's training."""
        pixels = np.asarray(image.resize((self.side, self.side), Image.Resampling.LANCZOS))
        [picture] = self._vision.outputs(pixels=pixels[None])
        return np.vstack([self.embed(BEFORE_PICTURE), picture, self.embed(AFTER_PICTURE)])

    def embed(self, text: str) -> Floats:
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        return np.asarray(self._table[ids], np.float32)

    def advance(
        self, tokens: Floats, sees: Flags, read: Sequence[int], cache: Sequence[Any] = ()
    ) -> tuple[Floats, list[Any]]:
        """The log-chances of what follows the `read` ones of the new tokens, and the new cache."""
        cache = cache or [np.zeros((1, s[1], 0, s[3]), np.float32) for s in self._caches.values()]
        past = dict(zip(self._caches, cache, strict=True))
        chances, *cache = self._text.outputs(
            tokens=tokens[None], sees=sees, read=np.array(read, np.int64), **past
        )
        return chances[0], cache

    def answers(self, prompt: Floats, has_strayed: Callable[[Answer], bool]) -> list[Answer]:
        """The likeliest. One that strays is broken off, and another takes its place."""
        chances, cache = self.advance(prompt, np.tri(len(prompt), dtype=bool), [len(prompt) - 1])
        chances = np.where(self._openers, chances, -np.inf)
        running, sees = [Answer()], np.ones((1, len(prompt)), bool)
        ended, strayed = list[Answer](), list[Answer]()
        while True:
            totals = chances + np.array([[each.log_chance] for each in running], np.float32)
            totals[:, self._needless] = -np.inf
            best = top(totals.ravel(), 4 * BEAMS)
            least = max((each.log_chance for each in ended), default=-np.inf) - HOPELESS
            best = best[totals.ravel()[best] > least]
            going_on: list[tuple[Answer, int, int]] = []
            for parent, id in zip(*np.unravel_index(best, totals.shape), strict=True):
                if len(ended) + len(going_on) == BEAMS:
                    break
                pieces, log_chances = running[parent]
                piece = self._pieces[id] or "."  # The mark that ends a turn has no text.
                answer = Answer((*pieces, piece), (*log_chances, float(chances[parent, id])))
                if has_strayed(answer):
                    strayed.append(answer)
                elif "." in piece or len(answer.pieces) == MOST_TOKENS:
                    ended.append(answer)
                else:
                    going_on.append((answer, parent, id))
            if not going_on:
                return [*ended, *sorted(strayed, key=lambda each: -each.log_chance)[:1]]
            running, parents, ids = map(list, zip(*going_on, strict=True))
            sees = np.hstack([sees[parents], np.eye(len(ids), dtype=bool)])
            tokens = np.asarray(self._table[ids], np.float32)
            chances, cache = self.advance(tokens, sees, range(len(ids)), cache)
