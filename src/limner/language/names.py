"""The proper names and years of a text, as far as its capitals and digits show them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from limner.language import wordnet
from limner.language.terms import ENGLISH_STOP_WORDS

_WORD = r"(?:[A-ZÀ-Þ]\.|[A-ZÀ-Þ][^\W\d_]*(?:['’-][A-ZÀ-Þ][^\W\d_]+)?)"
_NAME = re.compile(rf"(?<![\w-]){_WORD}(?:(?: (?:de|van|von|bin|al|da|del))? {_WORD})*(?!\w)")
_OPENING = re.compile(r"(^|[.!?:\n“\"(])\s*(\(?[a-z]\) )?$")
_YEAR = re.compile(r"(?<![\w$£€.,])(?:1\d|20)\d\ds?(?![\w%]|[.,]\d)")


class Name(NamedTuple):
    text: str
    start: int
    end: int


def years_in(text: str) -> Iterator[Name]:
    return (Name(found[0], *found.span()) for found in _YEAR.finditer(text))


def names_in(text: str) -> Iterator[Name]:
    """For English. In a line in Title Case, only a word that is no ordinary one shows a name."""
    for line in re.finditer(".+", text):
        long_words = re.findall(r"[^\W\d_]{4,}", line[0])
        is_title = sum(word[0].isupper() for word in long_words) > 0.85 * len(long_words)
        for found in _NAME.finditer(text, *line.span()):
            words, start = found[0].split(" "), found.start()
            opens = _OPENING.search(text[max(start - 9, 0) : start])
            # "Hurricane" is part of "Hurricane Katrina", but no name by itself.
            if opens and (_is_no_noun(words[0]) or (len(words) == 1 and is_ordinary(words[0]))):
                start += len(words.pop(0)) + 1
            if len(" ".join(words)) > 2 and not (is_title and all(map(is_ordinary, words))):
                yield Name(" ".join(words), start, found.end())


@lru_cache(20_000)
def is_ordinary(word: str) -> bool:
    """Whether it is also written in lower case."""
    word = word.lower()
    if word in ENGLISH_STOP_WORDS or not (senses := wordnet.senses(word)):
        return word in ENGLISH_STOP_WORDS or wordnet.is_known(word)
    return any(spelling.islower() and spelling[:3] == word[:3] for spelling in senses[0].words)


def _is_no_noun(word: str) -> bool:
    lower = word.lower()
    return lower in ENGLISH_STOP_WORDS or (
        is_ordinary(word) and lower.endswith(("ly", "ing", "ed"))
    )
