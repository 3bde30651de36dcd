"""Limner's own filter on words. The services' flags miss things, and Commons has none.

A word with two senses is taken in the worse one, unless the words around it show the other.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from limner.language.terms import fold
from limner.pictures.record import Picture

_TOKEN = re.compile(r"[^\W_]+|[,;:!?()|/]|\.(?<!\b..\.)(?<!\b.\.)")  # Not the stop of "Mt.".
_REACH = 4  # Tokens on each side that may settle a word's sense.


class _Sense(NamedTuple):
    """A word's innocent sense. screening.toml explains the parts."""

    words: str
    before: str = ""
    after: str = ""
    topic: str = ""
    unless: str = ""
    name: bool = False


def is_unsafe(*texts: str) -> bool:
    """Whether the texts of one picture point to sex, nudity or gore. Mostly English."""
    always, doubtful, senses = _vocabulary()
    written = [_TOKEN.findall(unicodedata.normalize("NFKC", text)) for text in texts]
    record = " | ".join(" ".join(fold(token.lower()) for token in text) for text in written)
    if always.search(record):
        return True
    found = set(doubtful.findall(record))
    return any(
        not _is_innocent(word, sense, written, record)
        for word in found
        for sense in senses
        if re.fullmatch(sense.words, word)
    )


def has_unsafe_words(picture: Picture) -> bool:
    said = picture.title, picture.caption, picture.names, picture.group, picture.credit
    return is_unsafe(*said, *picture.tags)


def _is_innocent(word: str, sense: _Sense, written: list[list[str]], record: str) -> bool:
    uses = list(_uses(word, written))
    certain = [
        _has(sense.before, " ".join(before).lower(), end="$")
        or _has(sense.after, " ".join(after).lower(), start="^")
        for before, _, after in uses
    ]
    # A tag of one word only repeats what the title has settled.
    settled = (sure or not (use[0] or use[2]) for sure, use in zip(certain, uses, strict=True))
    if any(certain) and all(settled):
        return True
    is_named = sense.name and any(_is_name(*use) for use in uses)
    likely = is_named or _has(sense.topic, record) or (any(certain) and bool(sense.unless))
    return likely and not _has(sense.unless, record)


def _uses(word: str, written: list[list[str]]) -> Iterator[tuple[list[str], str, list[str]]]:
    for text in written:
        for at, token in enumerate(text):
            if fold(token.lower()) == word:
                yield text[max(0, at - _REACH) : at], token, text[at + 1 : at + 1 + _REACH]


def _is_name(before: list[str], word: str, after: list[str]) -> bool:
    """It has a capital that the start of a sentence does not explain."""
    in_sentence = bool(before) and before[-1] != "."
    goes_on = bool(after) and (after[0] in ("s", ",") or after[0].istitle())
    return word.istitle() and (in_sentence or goes_on)


def _has(pattern: str, text: str, start: str = r"\b", end: str = r"\b") -> bool:
    return bool(pattern and re.search(f"{start}(?:{pattern}){end}", text))


@cache
def _vocabulary() -> tuple[re.Pattern[str], re.Pattern[str], list[_Sense]]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))

    def pattern(listed: Any) -> Any:
        if isinstance(listed, bool):
            return listed
        listed = re.sub(r"\{([a-z]+)\}", lambda name: table["lists"][name[1]], listed)
        return "|".join(listed.split()).replace("_", " ")

    senses = [_Sense(**{k: pattern(v) for k, v in each.items()}) for each in table["senses"]]
    doubtful = "|".join(sense.words for sense in senses)
    always = pattern(table["always"])
    return re.compile(rf"\b(?:{always})\b"), re.compile(rf"\b(?:{doubtful})\b"), senses
