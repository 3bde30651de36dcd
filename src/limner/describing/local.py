"""Several drafts from the model on this machine, cut down to what the picture bears out."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import accumulate, takewhile
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import numpy as np
from PIL.Image import Image

from limner.describing.hedging import Doubts, hedged
from limner.describing.phrases import claims, has_lettering, is_guess, phrases, plain
from limner.describing.sentence import as_sentence
from limner.describing.smolvlm import SMOLVLM, Answer, SmolVLM
from limner.encoders.models import Model
from limner.encoders.protocols import PictureEncoder
from limner.parallel import once

RULES = 3  # Raised when the same models would give another draft, so that cached ones lapse.

# These were set by reading the drafts of `benchmarks/alt_text.py development`.
WEIGHT = 150  # Of a cosine beside a log-chance.
FAINTEST = 0.07  # The cosine below which a draft is not about the picture.
# The chance that a word needs, in a draft with a poor cosine and in one with a good cosine.
COSINES, LEAST_CHANCES = (0.08, 0.11), (0.55, 0.32)
# Where that leaves only a bare subject, a lower chance will do if the cosine is this good.
BOLD_CHANCE, BOLD_COSINE = 0.1, 0.145
LEGIBLE = 0.5  # The chance of a whole quotation below which it may be misread, or made up.
LOSS = 0.008  # The most that a phrase may take from the cosine.
BARE = 0.016  # What it is worth to say more than a bare "A dog".


class Draft(NamedTuple):
    text: str
    log_chance: float
    chances: dict[str, float]  # Of each word, after those before it.


class LocalDrafter:
    side, only_english = 512, True
    at_once = 2  # One looks while the other writes.

    def __init__(self, checker: PictureEncoder) -> None:
        self._model, self._checker = Model(SMOLVLM), checker
        # Memory grows with each input that a graph runs at once, so pictures take turns.
        self._looking, self._writing, self._checking = Lock(), Lock(), Lock()

    def fingerprint(self, paragraph: str, language: str) -> str:
        return f"{self._model.fingerprint} {self._checker.fingerprint} {RULES}"

    def load(self, require_consent: Callable[[dict[str, str]], None]) -> None:
        sizes = {
            "the alt text model": self._model.download,
            "the picture model": self._checker.download,
        }
        if downloads := {name: size for name, size in sizes.items() if size}:
            require_consent(downloads)
        self._checker.load()
        # Opening its towers leaves gaps in memory, which the larger model then fills.
        self._checker.side, self._checker.width  # noqa: B018
        self._writer = _writer((self._model.prepare(), self._model.fingerprint))

    def draft(self, image: Image, paragraph: str, language: str) -> str:
        """The paragraph is not read: a model this small repeats it, whatever the picture shows."""
        with self._looking:
            prompt = self._writer.prompt(image)
        with self._writing:
            answers = self._writer.answers(prompt, _has_strayed)
        with self._checking:
            [seen] = self._checker.encode_pictures([image])
            return truest(answers, lambda text: float(self._checker.encode([text])[0] @ seen))


def truest(answers: Sequence[Answer], cosine: Callable[[str], float]) -> str:
    """The draft that both models believe most, as far as it is sure; or nothing."""
    drafts = [draft for draft in map(_draft, answers) if claims(draft.text)]
    if not (fitting := [draft for draft in drafts if cosine(draft.text) >= FAINTEST]):
        return ""
    least = float(np.interp(max(cosine(draft.text) for draft in fitting), COSINES, LEAST_CHANCES))

    def agreement(word: str) -> float:
        return sum(word in claims(draft.text) for draft in drafts) / len(drafts)

    def sure(draft: Draft, least: float) -> Draft:
        chances = {
            word: chance * min(1, 0.5 + agreement(word)) for word, chance in draft.chances.items()
        }
        text = _without_absent_subject(draft.text, cosine)
        return draft._replace(text=hedged(text, Doubts(chances, least)))

    def belief(draft: Draft) -> float:
        if not draft.text:
            return -math.inf
        return draft.log_chance + WEIGHT * (cosine(draft.text) - _bare(draft.text))

    best = max((sure(draft, least) for draft in fitting), key=belief)
    if _bare(best.text):
        bolder = max((sure(draft, BOLD_CHANCE) for draft in fitting), key=belief)
        if cosine(bolder.text) >= max(BOLD_COSINE, cosine(best.text) + 2 * BARE):
            best = bolder
    cuts = list(accumulate(phrases(best.text)))
    worth = [cosine(cut) - _bare(cut) + LOSS * n for n, cut in enumerate(cuts)]
    text = cuts[np.argmax(worth)]
    return as_sentence(text) if cosine(text) >= FAINTEST else ""


def _bare(text: str) -> float:
    return BARE if len(claims(text)) <= 2 else 0


def _without_absent_subject(text: str, cosine: Callable[[str], float]) -> str:
    """Of "a person sitting on a bean bag", the picture may bear out only "a bean bag"."""
    subject = phrases(text)[0]
    rest = re.search(r" (?:on|in|at) (an? .*)", text.removeprefix(subject))
    if rest and cosine(subject) < COSINES[0] and cosine(rest[1]) > cosine(text) + 2 * LOSS:
        return rest[1]
    return text


def _draft(answer: Answer) -> Draft:
    said = "".join(answer.pieces).strip()
    # A full stop after one letter is an abbreviation's.
    finished = said.endswith((".", '."')) and not re.search(r"\b\w\.$", said)
    words: list[tuple[str, float]] = []
    for piece, log_chance in zip(*answer, strict=True):
        word, before = words.pop() if words and re.match(r"[\w-]", piece) else ("", 0)
        words.append((word + piece.strip(' "').lower(), before + log_chance))
    chances = {word: math.exp(log_chance) for word, log_chance in reversed(words)}
    return Draft("".join(_safe_phrases(answer, finished)[0]), answer.log_chance, chances)


def _safe_phrases(answer: Answer, finished: bool) -> tuple[list[str], bool]:
    """Those before its first name, guess or unsure lettering, and whether that is all."""
    said = re.sub(r'\.("?)$', r"\1", "".join(answer.pieces).strip())
    legible = said.split('"')[1] if '"' in said and _reading_chance(answer) >= LEGIBLE else ""
    parts = phrases(plain(said), finished=finished)
    safe = list(takewhile(lambda part: not (has_lettering(part, legible) or is_guess(part)), parts))
    return safe, safe == parts


def _reading_chance(answer: Answer) -> float:
    """Of the words in its first quotation."""
    marks = accumulate(piece.count('"') for piece in answer.pieces)
    within = zip(marks, *answer, strict=True)
    return math.exp(sum(log for n, piece, log in within if n == 1 and piece.strip(' ".')))


def _has_strayed(answer: Answer) -> bool:
    """Nothing after this would be kept."""
    said = "".join(answer.pieces).strip()
    return (
        _reading_chance(answer) < LEGIBLE
        or is_guess(said)
        or not _safe_phrases(answer, finished=False)[1]
    )


@once
def _writer(built: tuple[Path, str]) -> SmolVLM:
    return SmolVLM(built[0])
