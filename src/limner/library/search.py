"""One ranking from exact words, stems, meaning and pixels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from limner.arrays import Floats, unit
from limner.blas import one_blas_thread
from limner.encoders.protocols import Calibration
from limner.errors import LimnerError
from limner.language.dates import mentions
from limner.language.terms import fold, words
from limner.library.collection import Collection
from limner.library.entry import Entry, distinct, pixel_matrix
from limner.library.languages import is_foreign
from limner.pictures.record import Picture

LONGEST_QUERY = 10_000
MOST_HITS = 2_000
WEAKEST = 0.2  # Hits below this score are noise.
STEM_ONLY = 0.8  # What a word is worth when only its stem matches.
_OF_DATE = 0.3  # What having been taken at the time asked for adds.
_OF_ANY_PICTURE = frozenset(["photo", "photos", "picture", "pictures", "taken"])
# Names made of words are found by those.
_FILE_NAME = re.compile(r"[^/]{1,100}\.\w{3,4}|(\w{1,8} )?[\w.-]{0,60}\d[\w.()-]{0,40}")
_CONTRAST = 0.4  # Single words are best served by all of it, and long queries by a quarter.


@dataclass(frozen=True, slots=True)
class Hit:
    picture: Picture
    score: float  # From 0 to 1.


@one_blas_thread()
def search(collection: Collection, text: str, n: int) -> list[Hit]:
    check_query(text, n)
    depth = max(2 * n, 40)
    scores = match_scores(collection, text, depth)
    if when := next(mentions(text), None):
        # Those taken then match the date, and need only match the rest.
        rest = f"{text[: when.start]} {text[when.end :]}"
        if set(collection.analyser.content_words(rest)) - _OF_ANY_PICTURE:
            then = collection.only(
                collection.taken_within(when.first, when.last, collection.size + 1)
            )
            dated = {
                e: _OF_DATE + (1 - _OF_DATE) * s
                for e, s in match_scores(then, rest, depth).items()
                if s >= WEAKEST
            }
        else:
            ids = collection.taken_within(when.first, when.last, depth)
            dated = dict.fromkeys(collection.entries(ids), 2 * _OF_DATE)
        scores |= {entry: max(score, scores.get(entry, 0)) for entry, score in dated.items()}
    if _FILE_NAME.fullmatch(name := text.strip()):
        scores |= dict.fromkeys(collection.entries(collection.with_file_name(name, depth)), 1.0)
    return _hits(list(scores), np.array(list(scores.values())), n, WEAKEST)


def match_scores(collection: Collection, text: str, depth: int) -> dict[Entry, float]:
    """Of the candidates for a text, however weak."""
    stems = collection.analyser.stems(text)
    # To a model that knows only English, "Angeln" is an angel.
    meaning = collection.encode(["" if is_foreign(text, collection) else text])
    pixels = collection.encode_for_pixels([text], _CONTRAST) if collection.sees else None
    entries = collection.entries(
        *collection.by_terms([dict.fromkeys(stems, 1.0)], depth),
        *collection.by_meaning(meaning, depth),
        *(() if pixels is None else collection.by_pixels(pixels, depth)),
    )
    if not entries:
        return {}
    scores = word_scores(collection, text, meaning[0], entries)
    if pixels is not None:
        seen = pixel_scores(
            pixels[0], entries, len(stems), collection.encoders.pictures.calibration
        )
        # The stronger witness decides, so that having both is no reason to crowd others out.
        scores = np.maximum(scores, seen) + 0.15 * scores * seen * (1 - np.maximum(scores, seen))
    return dict(zip(entries, scores.tolist(), strict=True))


def search_like(collection: Collection, example: Floats, n: int) -> list[Hit]:
    check_count(n)
    entries = collection.entries(*collection.by_pixels(example[None], max(2 * n, 40)))
    return _hits(entries, pixel_matrix(entries) @ example, n, 0) if entries else []


def word_scores(
    collection: Collection, text: str, meaning: Floats, entries: Sequence[Entry]
) -> Floats:
    fields = np.array([entry.fields for entry in entries])
    closeness = ((fields @ meaning).max(axis=1) + unit(fields.sum(axis=1)) @ meaning) / 2
    found = word_coverage(collection, text, entries)
    return np.asarray(0.4 * found + 0.6 * np.clip(closeness, 0, 1)) if meaning.any() else found


def word_coverage(collection: Collection, text: str, entries: Sequence[Entry]) -> Floats:
    """The share of the query in each picture's words. Rare words and phrases count most."""
    analyser = collection.analyser
    asked = analyser.content_words(text) or words(text)
    stems = [analyser.stem(word) for word in asked]
    weights = collection.idf(stems) + 0.1
    phrases = set(pairwise(stems))
    shares = np.zeros(len(entries))
    for row, entry in enumerate(entries if asked else ()):
        have = analyser.content_words(entry.text)
        exact, have_stems = set(map(fold, have)), list(map(analyser.stem, have))
        matches = [
            1 if fold(word) in exact else STEM_ONLY * (stem in have_stems)
            for word, stem in zip(asked, stems, strict=True)
        ]
        in_order = len(phrases.intersection(pairwise(have_stems))) / len(phrases) if phrases else 1
        shares[row] = weights @ matches / weights.sum() * (0.8 + 0.2 * in_order)
    return shares


def pixel_scores(
    query: Floats, entries: Sequence[Entry], length: int, model: Calibration
) -> Floats:
    """On the scale of `word_scores`, for a query of `length` words."""
    cosines = np.array([0 if entry.pixels is None else entry.pixels @ query for entry in entries])
    cosines = cosines - model.per_word * (np.clip(length, 1, 6) - 1)
    return np.asarray(np.interp(cosines, model.cosines, model.scores))


def check_query(text: str, n: int) -> None:
    if not isinstance(text, str) or not text.strip() or len(text) > LONGEST_QUERY:
        raise LimnerError(f"Give words to search for, of at most {LONGEST_QUERY:,} characters.")
    check_count(n)


def check_count(n: int) -> None:
    if not isinstance(n, int) or not 1 <= n <= MOST_HITS:
        raise LimnerError(
            f"The number of hits must be a whole number from 1 to {MOST_HITS:,}, not {n!r}."
        )


def _hits(entries: Sequence[Entry], scores: Floats, n: int, weakest: float) -> list[Hit]:
    order = sorted(
        np.flatnonzero(scores >= weakest).tolist(),
        key=lambda i: (-scores[i], entries[i].picture.id),
    )
    kept = distinct([entries[i] for i in order[: 2 * n + 40]])[:n]
    return [Hit(entry.picture, round(float(scores[order[rank]]), 4)) for rank, entry in kept]
