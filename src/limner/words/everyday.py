"""A small dictionary for learners: the everyday sense of common words, in plain words.

Each row of data/everyday-words.tsv has a WordNet sense, the pictograms that show it (the plainest
first) and its definition; the rows are model-labelled. A word's usual sense is its first row, and
a synonym's row may leave the rest to another's.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from limner.language import wordnet
from limner.language.terms import ENGLISH_STOP_WORDS, words

LONGEST_TITLE = 4  # Words, of one that says what is shown.
TABLE = Path(__file__).parents[1] / "data/everyday-words.tsv"


class Row(NamedTuple):
    key: str
    drawings: tuple[str, ...]
    definition: str

    @property
    def word(self) -> str:
        return self.key.rpartition(".")[0]

    @property
    def sense(self) -> wordnet.Synset:
        return wordnet.named(self.key)


@cache
def rows_by_word() -> dict[str, list[Row]]:
    table: dict[str, list[Row]] = {}
    for line in TABLE.read_text("utf-8").splitlines():
        key, drawings, definition, *_ = *line.split("\t"), "", ""
        row = Row(key, tuple(filter(None, drawings.split("; "))), definition)
        table.setdefault(row.word, []).append(row)
    return table


def everyday_senses(spelling: str) -> list[wordnet.Synset]:
    """The usual one first. "Running" has the verb's, and "flies" the noun's as well."""
    table = rows_by_word()
    found = [row.sense for row in table.get(spelling, ())]
    for part in wordnet.PARTS_OF_SPEECH:
        rows = (row for word in wordnet.lemmas(spelling, part) for row in table.get(word, ()))
        found += [row.sense for row in rows if row.sense.part_of_speech == part]
    return list(dict.fromkeys(found))


@lru_cache(20_000)
def listed(sense: wordnet.Synset, word: str = "") -> Row:
    """What the table has for a sense, under `word` or else under a synonym."""
    rows = list(_rows_of(sense, word))
    drawings = next((row.drawings for row in rows if row.drawings), ())
    return Row(
        rows[0].key if rows else "",
        drawings,
        next((row.definition for row in rows if row.definition), ""),
    )


def _rows_of(sense: wordnet.Synset, word: str) -> Iterator[Row]:
    for each in word, *sense.words:
        yield from (row for row in rows_by_word().get(each.lower(), ()) if row.sense.id == sense.id)


@lru_cache(50_000)
def usual_sense(word: str) -> wordnet.Synset | None:
    """A quick guess, for the many words of pictures' texts."""
    return next(iter(everyday_senses(word) or wordnet.senses(word, wordnet.usual_part(word))), None)


@lru_cache(50_000)
def subject_of(title: str) -> wordnet.Synset | None:
    """The thing that a short title names: a nest, for "Nest with eggs"."""
    said = words(title[:100])
    head = list(takewhile(lambda word: word not in ENGLISH_STOP_WORDS, said))
    names = (
        " ".join(head[start:]) for start in range(len(head) if len(said) <= LONGEST_TITLE else 0)
    )
    sense = next(filter(None, map(usual_sense, names)), None)
    return sense if sense and wordnet.is_thing(sense) and not sense.is_name else None
