"""Splitting prose into sentences."""

import re

import sentencex

LONGEST = 1000  # Characters; text without full stops is cut here, so that all of it is read.
_PIECE = re.compile(rf"\S.{{0,{LONGEST}}}(?:\s|$)|\S{{1,{LONGEST}}}")


def sentences(text: str, language: str = "en") -> list[str]:
    """A line break ends a sentence too: it separates the items of a list."""
    return [
        piece.strip()
        for line in text.split("\n")
        for sentence in sentencex.segment(language, line)
        for piece in _PIECE.findall(sentence)
    ]
