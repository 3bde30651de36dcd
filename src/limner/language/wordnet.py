"""WordNet 3.0 (Princeton University; see data/wordnet-LICENSE.txt).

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

NOUN, VERB, ADJECTIVE, ADVERB = PARTS_OF_SPEECH = "noun", "verb", "adjective", "adverb"

# Some of WordNet's lexicographer files, which are the broad categories of its senses.
ANIMAL, ARTIFACT, BODY, FOOD, OBJECT, PERSON, PHENOMENON, PLANT = 5, 6, 8, 13, 17, 18, 19, 20
SUBSTANCE = 27
THINGS = frozenset([ANIMAL, ARTIFACT, BODY, FOOD, OBJECT, PLANT])

_TOP, _WHOLE = 3, 5  # The file of the most general nouns, and the sense above all objects.
_PART_OF_FILE = [ADJECTIVE] * 2 + [ADVERB] + [NOUN] * 26 + [VERB] * 15 + [ADJECTIVE]
_ENDINGS = {
    NOUN: "s> ses>s xes>x zes>z ches>ch shes>sh men>man ies>y",
    VERB: "s> ies>y es> ed>e ed> ing>e ing>",
    ADJECTIVE: "er>e est>e er> est>",
    ADVERB: "",
}
_RULES = {part: [rule.split(">") for rule in rules.split()] for part, rules in _ENDINGS.items()}


class Synset(NamedTuple):
    id: int
    words: tuple[str, ...]
    category: int
    is_name: bool  # Of one person, place or event.
    hypernyms: tuple[int, ...]
    hyponyms: tuple[int, ...]
    meronyms: tuple[int, ...]
    related: tuple[int, ...]  # Derived from it or like it, in any part of speech.
    definition: str

    @property
    def part_of_speech(self) -> str:
        return _PART_OF_FILE[self.category]


class Word(NamedTuple):
    """A spelling as one part of speech."""

    senses: tuple[int, ...] = ()  # The commonest first.
    uses: tuple[int, ...] = ()  # How often each was met in WordNet's tagged texts.
    base: str = ""  # Of an irregular form.


def word_part(word: str) -> str:
    return f"words/{zlib.crc32(word.encode(errors='replace')) % WORD_PARTS}"


@lru_cache(100_000)
def look_up(word: str, part: str = NOUN) -> Word:
    """By its exact spelling, in lower case."""
    rows = _words(word_part(word))
    if "\t" in word or (start := rows.find(f"\n{word}\t")) < 0:
        return Word()
    cells = rows[start + len(word) + 2 : rows.index("\n", start + 1)].split("\t")
    senses, uses, base = (cells[PARTS_OF_SPEECH.index(part)] or "||").split("|")
    return Word(_numbers(senses), _numbers(uses), base)


@lru_cache(50_000)
def synset(id: int) -> Synset:
    row = _rows(f"senses/{id // SENSES_A_PART}")[id % SENSES_A_PART]
    words, category, is_name, above, below, parts, related, definition = row.split("\t")
    links = _numbers(above), _numbers(below), _numbers(parts), _numbers(related)
    return Synset(id, tuple(words.split("|")), int(category), bool(is_name), *links, definition)


@lru_cache(100_000)
def lemmas(word: str, part: str = NOUN) -> tuple[str, ...]:
    """The words that a spelling may stand for, the likeliest first: "glasses", then "glass"."""
    guesses = [word, look_up(word, part).base]
    # WordNet lists "seed" as its own base, so that it is not taken for a form of "see".
    if len(word) > 3 and not word.endswith("ss") and (part == NOUN or not guesses[1]):
        guesses += [word[: -len(end)] + base for end, base in _RULES[part] if word.endswith(end)]
    found = [guess for guess in dict.fromkeys(guesses) if guess and look_up(guess, part).senses]
    # "Windows" and "rocks" have entries of their own, but are nearly always plurals.
    found.sort(key=lambda each: each == word and not any(look_up(each, part).uses))
    return tuple(found)


def lemma(word: str, part: str = NOUN) -> str:
    """The singular of a noun, or the plain form of a verb; any other word as it is."""
    return next(iter(lemmas(word, part)), word)


def gerund(verb: str) -> str:
    """Its form in -ing: "running", "riding", "lying", "waking up"."""
    first, gap, rest = verb.partition(" ")
    odd = (first + first[-1] + "ing", first[:-2] + "ying")
    regular = re.sub(r"(?<=\w[^eoy])e$", "", first) + "ing"
    return next((form for form in odd if look_up(form, VERB).base == first), regular) + gap + rest


def senses(word: str, part: str = NOUN) -> list[Synset]:
    ids = {id: None for each in lemmas(word, part) for id in look_up(each, part).senses}
    return list(map(synset, ids))


def named(key: str) -> Synset:
    """The sense with a key such as "crane.n4" or "run.v1"; "a" is adjective and "r" adverb."""
    word, _, place = key.rpartition(".")
    part = PARTS_OF_SPEECH["nvar".index(place[0])]
    return synset(look_up(word, part).senses[int(place[1:]) - 1])


@lru_cache(100_000)
def uses(word: str, part: str) -> int:
    """How common a spelling is as that part of speech; at least 1 if it can be one."""
    return max((sum(look_up(each, part).uses) + 1 for each in lemmas(word, part)), default=0)


def usual_part(word: str) -> str:
    """Its commonest part of speech. Unknown words are mostly nouns."""
    return max(PARTS_OF_SPEECH, key=lambda part: uses(word, part))


def is_thing(sense: Synset) -> bool:
    """Whether it can be seen. WordNet files "plant", "animal" and "cell" among its top nouns."""
    return sense.category in THINGS or (sense.category == _TOP and _WHOLE in ancestors(sense.id))


def is_known(word: str) -> bool:
    return any(lemmas(word, part) for part in PARTS_OF_SPEECH)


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
