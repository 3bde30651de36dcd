"""WordNet 3.0's nouns (Princeton University; see data/wordnet-LICENSE.txt).

The table is a zip of small parts, so that looking up a word unpacks only a few kilobytes.
"""

import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from limner.parallel import once

ARCHIVE = Path(__file__).parents[1] / "data/wordnet.zip"
SENSES_A_PART = 512
WORD_PARTS = 256

# Of WordNet's lexicographer files, those whose nouns can be seen.
ANIMAL, ARTIFACT, BODY, FOOD, OBJECT, PHENOMENON, PLANT = 5, 6, 8, 13, 17, 19, 20
THINGS = frozenset([ANIMAL, ARTIFACT, BODY, FOOD, OBJECT, PLANT])

_TOP, _WHOLE = 3, 5  # The file of the most general nouns, and the sense above all objects.
_ENDINGS = (
    *(("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z")),
    *(("ches", "ch"), ("shes", "sh"), ("men", "man"), ("ies", "y")),
)


class Synset(NamedTuple):
    id: int
    words: tuple[str, ...]
    category: int
    is_name: bool  # Of one person, place or event.
    hypernyms: tuple[int, ...]
    hyponyms: tuple[int, ...]
    meronyms: tuple[int, ...]
    definition: str


class Word(NamedTuple):
    senses: tuple[int, ...] = ()  # As a noun, the commonest first.
    uses: tuple[int, ...] = ()  # How often each was met in WordNet's tagged texts.
    other_uses: int = 0  # As a verb, adjective or adverb; at least 1 if it can be one.
    singular: str = ""  # Of an irregular plural.


def word_part(word: str) -> str:
    return f"words/{zlib.crc32(word.encode(errors='replace')) % WORD_PARTS}"


@lru_cache(50_000)
def look_up(word: str) -> Word:
    """By its exact spelling, in lower case."""
    rows = _words(word_part(word))
    if "\t" in word or (start := rows.find(f"\n{word}\t")) < 0:
        return Word()
    row = rows[start + len(word) + 2 : rows.index("\n", start + 1)]
    senses, uses, other_uses, singular = row.split("\t")
    return Word(_numbers(senses), _numbers(uses), int(other_uses), singular)


@lru_cache(50_000)
def synset(id: int) -> Synset:
    row = _rows(f"senses/{id // SENSES_A_PART}")[id % SENSES_A_PART]
    words, category, is_name, above, below, parts, definition = row.split("\t")
    links = _numbers(above), _numbers(below), _numbers(parts)
    return Synset(id, tuple(words.split("|")), int(category), bool(is_name), *links, definition)


@lru_cache(50_000)
def lemmas(word: str) -> tuple[str, ...]:
    """The nouns that a spelling may stand for, the likeliest first: "glasses", then "glass"."""
    guesses = [word, look_up(word).singular]
    if len(word) > 3 and not word.endswith("ss"):
        guesses += [word[: -len(end)] + base for end, base in _ENDINGS if word.endswith(end)]
    found = [guess for guess in dict.fromkeys(guesses) if guess and look_up(guess).senses]
    # "Windows" and "rocks" have entries of their own, but are nearly always plurals.
    return tuple(sorted(found, key=lambda noun: noun == word and not any(look_up(noun).uses)))


def lemma(word: str) -> str:
    """The singular of a noun; any other word as it is."""
    return next(iter(lemmas(word)), word)


def senses(word: str) -> list[Synset]:
    ids = {id: None for noun in lemmas(word) for id in look_up(noun).senses}
    return list(map(synset, ids))


def is_thing(sense: Synset) -> bool:
    """Whether it can be seen. WordNet files "plant", "animal" and "cell" among its top nouns."""
    return sense.category in THINGS or (sense.category == _TOP and _WHOLE in ancestors(sense.id))


def is_known(word: str) -> bool:
    return bool(lemmas(word) or look_up(word).other_uses)


def hyponyms(sense: Synset, depth: int) -> Iterator[Synset]:
    """Its kinds, and theirs, to `depth` levels."""
    for kind in map(synset, sense.hyponyms if depth else ()):
        yield kind
        yield from hyponyms(kind, depth - 1)


@lru_cache(50_000)
def ancestors(id: int, depth: int = 20) -> frozenset[int]:
    """What a sense is a kind of, to `depth` levels."""
    parents = synset(id).hypernyms if depth else ()
    return frozenset(parents).union(*(ancestors(parent, depth - 1) for parent in parents))


def nouns() -> Iterator[str]:
    """All of them, which unpacks every word."""
    for part in range(WORD_PARTS):
        yield from re.findall(r"\n([^\t]+)\t\d", _words(f"words/{part}"))


@cache
def _words(part: str) -> str:
    """Left as text: searching it is quicker than making a table of it."""
    return f"\n{_archive(ARCHIVE).read(part).decode()}\n"


@lru_cache(256)
def _rows(part: str) -> list[str]:
    return _archive(ARCHIVE).read(part).decode().split("\n")


@once
def _archive(path: Path) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split()))
