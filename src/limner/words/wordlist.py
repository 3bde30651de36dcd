"""Word lists as people save them: a word a line, a row of words, or a table."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from limner.errors import LimnerError
from limner.files import read_bytes, reason
from limner.language.terms import words
from limner.tables import WORKBOOKS, numbered_rows
from limner.text import decode
from limner.words.query import Query, one_line

MOST_WORDS = 1_000
MAX_BYTES = 2**20
LONGEST_DEFINITION = 1_000
SUFFIXES = (".txt", ".csv", ".tsv", ".md", *WORKBOOKS)

_HEADINGS = {
    "word": r"((english|spelling|vocab\w*|key|new|target) ?)?(words?|terms?)( list)?"
    r"|vocab\w*|english|front",
    "hint": r"senses?|hints?",
    "definition": r"definitions?|meanings?|explanations?|descriptions?|back",
    "translation": r"translations?|arabic|chinese|dutch|french|german|greek|hindi|italian|japanese"
    r"|korean|mandarin|polish|portuguese|russian|spanish|swedish|turkish|ukrainian|vietnamese",
}
_MARKER = re.compile(r"^(?:[-–•*·▪◦☐]\s*|\(?\d{1,4}[.)]\s+|\d{1,4}[.)](?=[^\W\d]))")
_DEFINED = re.compile(r"(?<!\s)\s++[-–—=]\s+|:\s+|—")
_SEPARATOR = re.compile(r"[,;\t|](?![^()]{0,200}+\))")

Rows = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class ListedWord:
    word: str
    hint: str = ""
    definition: str = ""  # The list's own, in place of WordNet's.


def read_words(path: Path) -> list[ListedWord]:
    data = read_bytes(path, MAX_BYTES)
    is_table = path.suffix.lower() in (".csv", ".tsv", *WORKBOOKS)
    rows = numbered_rows(path) if is_table else []
    try:
        return _listed(rows) if is_table else parse_words(decode(data)[0])
    except LimnerError as problem:
        raise LimnerError(f"Cannot read {path}: {reason(problem)}.", paths=[path]) from None


def parse_words(text: str) -> list[ListedWord]:
    """From text that was typed or pasted."""
    if len(text) > MAX_BYTES:
        raise LimnerError(f"The list is longer than the limit of {MAX_BYTES:,} characters.")
    rows = []
    for number, line in enumerate(text.lstrip("\ufeff").splitlines(), 1):
        cells = line.split("\t") if "\t" in line.strip() else [line]
        if len(cells) == 1 and len(line) < 10_000 and not _DEFINED.search(line):
            cells = _SEPARATOR.split(line)
        rows.append((number, [cell.strip().strip('"') for cell in cells]))
    return _listed(rows)


def distinct(listed: Iterable[ListedWord | str]) -> list[ListedWord]:
    """Checked, with hints taken out of their brackets, and each word and hint once."""
    found: dict[tuple[str, str], ListedWord] = {}
    for each in listed:
        each = each if isinstance(each, ListedWord) else ListedWord(each)
        query = Query.parse(each.word, each.hint)
        if len(each.definition) > LONGEST_DEFINITION:
            raise LimnerError(f"A definition has at most {LONGEST_DEFINITION:,} characters.")
        entry = ListedWord(query.word, query.label, one_line(each.definition))
        found.setdefault((query.word.casefold(), query.label.casefold()), entry)
        if len(found) > MOST_WORDS:
            raise LimnerError(f"A list has at most {MOST_WORDS:,} words.")
    if not found:
        raise LimnerError("The list has no words.")
    return list(found.values())


def _listed(rows: Rows) -> list[ListedWord]:
    rows = [(n, row) for n, row in rows if any(map(words, row))]
    for start, (_, row) in enumerate(rows[:10]):
        columns = _columns(row)
        if "word" in columns and (start == 0 or len(columns) > 1 or _is_titled(rows, start)):
            body = (row for _, row in rows[start + 1 :] if _columns(row) != columns)
            cells = ({k: "".join(row[c : c + 1]) for k, c in columns.items()} for row in body)
            return distinct(_from_cells(**each) for each in cells if _is_word(each["word"]))
    return distinct(_without_headings(rows))


def _from_cells(
    word: str, hint: str = "", definition: str = "", translation: str = ""
) -> ListedWord:
    return ListedWord(word, hint, " — ".join(filter(None, (translation, definition))))


def _columns(row: list[str]) -> dict[str, int]:
    return {
        name: column
        for column, cell in reversed(list(enumerate(row)))
        for name, pattern in _HEADINGS.items()
        if re.fullmatch(pattern, " ".join(words(cell[:40])))
    }


def _is_titled(rows: Rows, start: int) -> bool:
    """Whether the rows above this one are a title, and not words of a list that includes "word"."""
    above = [[cell for cell in row if cell] for _, row in rows[:start]]
    wider = sum(map(bool, rows[start][1])) > 1
    return all(wider or len(" ".join(row).split()) > 1 for row in above)


def _is_word(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not cell.startswith("#") and not cell.endswith(":")


def _without_headings(rows: Rows) -> list[ListedWord]:
    marked = [(number, row) for number, row in rows if _MARKER.match(row[0])]
    if len(marked) > max(2, 0.75 * len(rows)):  # The other lines are titles and headings.
        rows = marked
    filled = [
        (number, [_MARKER.sub("", cell) for cell in row if _is_word(cell)])
        for number, row in rows
        if not row[0].startswith("#")
    ]
    filled = [(number, row) for number, row in filled if row]
    seconds = [row[1] for _, row in filled if len(row) > 1]
    if seconds and 2 * sum(len(cell.split()) > 2 for cell in seconds) >= len(seconds):
        return [ListedWord(row[0], "", ", ".join(row[1:])) for _, row in filled]
    if len(seconds) > 1 and all(len(row) <= 2 for _, row in filled):
        number, row = next((number, row) for number, row in filled if len(row) > 1)
        raise LimnerError(
            f"On line {number}, “{row[1][:40]}” may be a word, a hint or a definition. "
            "Put one word on a line, or start with headings such as word,hint."
        )
    split = (_DEFINED.split(cell, 1) for _, row in filled for cell in row)
    return [ListedWord(word.rstrip("."), "", "".join(rest)) for word, *rest in split]
