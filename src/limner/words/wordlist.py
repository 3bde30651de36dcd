"""Word lists as people save them. Every line becomes an entry, or is named in a note."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from limner.errors import LimnerError
from limner.files import read_bytes, reason
from limner.language import wordnet
from limner.language.terms import words
from limner.notices import Notice
from limner.tables import WORKBOOKS, numbered_rows
from limner.text import decode
from limner.words.headings import Columns, columns_of
from limner.words.pictograms.translating import is_english
from limner.words.query import Query, one_line

MOST_WORDS = 1_000
MAX_BYTES = 2**20
LONGEST_DEFINITION = 1_000
MOST_NOTES = 20
SUFFIXES = (".txt", ".csv", ".tsv", ".md", *WORKBOOKS)

_MARKER = re.compile(
    r"[-–•*·▪◦☐]\s*(?:\[[ x]\]\s*)?|\(?\d{1,4}(?:[.):](?!\d)|\s+[-–—=](?=\s))\s*|[a-z]\)\s+"
)
_NUMBER = re.compile(r"(\d{1,4})\s+(?=\S)")
_DEFINED = re.compile(r"(?<!\s)(?:\s++[-–]\s|\s*+(?:[-=]+>|[=—→]|:(?!\d)))(?![^()]{0,200}+\))")
_SEPARATOR = re.compile(r"[,;|](?![^()]{0,200}+\))")
_EMPHASIS = re.compile(r"(\*\*|__)(?=\w)(.{1,200}?)\1")


@dataclass(frozen=True)
class ListedWord:
    word: str
    hint: str = ""
    definition: str = ""  # The list's own, or its translation, in place of Limner's.


class WordList(list[ListedWord]):
    """The entries, with notes on what was left out or could be read in two ways."""

    def __init__(self, entries: Iterable[ListedWord] = (), notes: Iterable[str] = ()) -> None:
        super().__init__(entries)
        self.notes = list(notes)


class _Line(NamedTuple):
    number: int
    cells: list[str]
    is_marked: bool = False  # By a number or a bullet.
    is_defined: bool = False  # Its cells stand apart by a dash, a colon or the like.
    is_heading: bool = False


def read_words(path: Path) -> WordList:
    data = read_bytes(path, MAX_BYTES)
    is_table = path.suffix.lower() in (".csv", ".tsv", *WORKBOOKS)
    rows = numbered_rows(path) if is_table else []
    try:
        return _listed(rows) if is_table else parse_words(decode(data)[0])
    except LimnerError as problem:
        raise LimnerError(f"Cannot read {path}: {reason(problem)}.", paths=[path]) from None


def parse_words(text: str) -> WordList:
    """From text that was typed or pasted."""
    if len(text) > MAX_BYTES:
        raise LimnerError(f"The list is longer than the limit of {MAX_BYTES:,} characters.")
    rows = []
    for number, line in enumerate(text.lstrip("\ufeff").splitlines(), 1):
        line = _EMPHASIS.sub(r"\2", line)
        if line.lstrip().startswith("|"):  # A Markdown table.
            rows.append((number, line.strip().strip("|").split("|")))
        else:
            rows.append((number, line.split("\t") if "\t" in line.strip() else [line]))
    return _listed(rows)


def distinct(listed: Iterable[ListedWord | str]) -> list[ListedWord]:
    """Checked, with hints out of their brackets. A repeated word has all its definitions."""
    found: dict[tuple[str, str], ListedWord] = {}
    for each in listed:
        each = each if isinstance(each, ListedWord) else ListedWord(each)
        query, definition = Query.parse(each.word, each.hint), one_line(each.definition)
        key = query.word.casefold(), query.label.casefold()
        entry = found.setdefault(key, ListedWord(query.word, query.label))
        if definition not in entry.definition.split("; "):
            definition = "; ".join(filter(None, (entry.definition, definition)))
            found[key] = replace(entry, definition=definition)
        if len(definition) > LONGEST_DEFINITION:
            raise LimnerError(f"A definition has at most {LONGEST_DEFINITION:,} characters.")
        if len(found) > MOST_WORDS:
            raise LimnerError(f"A list has at most {MOST_WORDS:,} words.")
    if not found:
        raise LimnerError("The list has no words.")
    return list(found.values())


def _listed(rows: list[tuple[int, list[str]]]) -> WordList:
    rows = [(number, row) for number, row in rows if any(map(words, row))]
    _check_length(len(rows))
    numbers = [int(m[1]) for _, row in rows if (m := re.match(r"\s*(\d{1,4})\W", row[0]))]
    is_counted = numbers == [1] or any(n + 1 in numbers for n in numbers[:20])  # Not "3 bears".
    lines = [_line(number, row, is_counted) for number, row in rows]
    reader = _Reader()
    for start, line in enumerate(lines[:10]):
        columns = columns_of(line.cells)
        if columns and (start == 0 or len(columns.texts) or _is_titled(lines, start)):
            return reader.table(lines[:start], columns, line, lines[start + 1 :])
    return reader.plain(lines)


def _check_length(length: int) -> None:
    """Quickly, before repeats are merged."""
    if length > 25 * MOST_WORDS:
        raise LimnerError(f"A list has at most {MOST_WORDS:,} words.")


def _line(number: int, row: list[str], is_counted: bool) -> _Line:
    first, *rest = (" ".join(cell.split()) for cell in row)
    marker = _MARKER.match(first) or (_NUMBER.match(first) if is_counted else None)
    first = first[marker.end() :] if marker else first
    is_heading = not marker and not any(rest) and (first.startswith("#") or first.endswith(":"))
    cells, is_defined = [first, *rest], False
    if not rest and not is_heading and len(first) < 10_000:
        cells = _DEFINED.split(first, 1)
        is_defined = len(cells) > 1
        cells = cells if is_defined else _SEPARATOR.split(first)
    cells = [cell.strip().strip('"') for cell in cells]
    return _Line(number, cells, bool(marker), is_defined, is_heading)


def _is_titled(lines: list[_Line], start: int) -> bool:
    """Whether the lines above this one are a title, and not words of a list that has "word"."""
    wider = sum(map(bool, lines[start].cells)) > 1
    return all(wider or len(" ".join(line.cells).split()) > 1 for line in lines[:start])


def _is_word(cell: str) -> bool:
    return any(map(str.isalpha, cell))


class _Reader:
    def __init__(self) -> None:
        self._entries: list[tuple[_Line, ListedWord]] = []
        self._notes: list[tuple[int, Notice]] = []

    def _note(self, line: _Line, code: str, what: str) -> None:
        first = islice(filter(None, line.cells), 21)  # A long row may get a note for each cell.
        text = one_line(", ".join(cell[:200] for cell in first))[:60]
        self._notes.append((line.number, Notice(code, f"Line {line.number}, “{text}”, {what}.")))

    def table(
        self, above: list[_Line], columns: Columns, head: _Line, body: list[_Line]
    ) -> WordList:
        for line in above:
            self._note(line, "list-heading", "was taken for a heading")
        for line in body:
            cell = dict(enumerate(line.cells)).get
            word = cell(columns.word, "").rstrip(":")
            if line.is_heading or line.cells == head.cells:
                self._note(line, "list-heading", "was taken for a heading")
            elif not _is_word(word):
                self._note(line, "list-no-word", "has no word")
            else:
                texts = [cell(column, "") for column in columns.texts]
                if columns.texts and max(columns.texts) == len(head.cells) - 1:  # Unquoted commas.
                    last = columns.texts.index(len(head.cells) - 1)
                    texts[last] = ", ".join(filter(None, line.cells[len(head.cells) - 1 :]))
                elif not columns.texts and line.is_defined:
                    texts = line.cells[1:]
                hint = "" if columns.hint is None else cell(columns.hint, "")
                self._entries.append(
                    (line, ListedWord(word, hint, " — ".join(filter(None, texts))))
                )
        if columns.unread:
            named = " or ".join(f"“{head.cells[column][:40]}”" for column in columns.unread)
            self._note(head, "list-column", f"heads a table, and nothing is read under {named}")
        return self._finished()

    def plain(self, lines: list[_Line]) -> WordList:
        first_marked = next((line.number for line in lines if line.is_marked), 0)
        body = []
        for line in lines:
            cells = list(filter(_is_word, line.cells[:1] if line.is_defined else line.cells))
            if line.is_heading or (line.number < first_marked and _is_title(line)):
                self._note(line, "list-heading", "was taken for a heading")
            elif not cells:
                self._note(line, "list-no-word", "has no word")
            else:
                body.append(line if line.is_defined else line._replace(cells=cells))
        paired = self._are_paired([line for line in body if line.cells[1:] and not line.is_defined])
        for line in body:
            if line.is_defined or paired:
                entry = ListedWord(line.cells[0].rstrip("."), "", ", ".join(line.cells[1:]))
                self._entries.append((line, entry))
            else:
                self._entries += [(line, ListedWord(cell.rstrip("."))) for cell in line.cells]
        return self._finished()

    def _are_paired(self, rows: list[_Line]) -> bool:
        """Whether what follows the first cell explains it, as opposed to being more words."""
        pairs = [row.cells[:2] for row in rows[:100]]
        explained = sum(len(b.split()) > 2 or is_english(a) != is_english(b) for a, b in pairs)
        if len(rows) == 1 and len(rows[0].cells) > 2 and len(pairs[0][1].split()) <= 2:
            return False
        if rows and 2 * explained >= len(pairs):
            if any(len(b.split()) <= 2 for _, b in pairs):
                self._note(
                    rows[0],
                    "list-ambiguous",
                    "and any like it were read as a word and its translation",
                )
            return True
        if len(rows) > 1 and all(len(row.cells) == 2 for row in rows):
            raise LimnerError(
                f"On line {rows[0].number}, “{pairs[0][1][:40]}” may be a word, a hint or a "
                "translation. Put one word on a line, or start with headings such as word,hint."
            )
        return False

    def _finished(self) -> WordList:
        _check_length(len(self._entries))
        entries = self._with_translations()
        seen: set[ListedWord] = set()
        for (line, _), entry in zip(self._entries, entries, strict=True):
            if (folded := replace(entry, word=entry.word.casefold())) in seen:
                self._note(line, "list-repeat", f"repeats “{entry.word}”")
            seen.add(folded)
        notes = [note for _, note in sorted(self._notes, key=lambda each: each[0])]
        if rest := [str(number) for number, _ in sorted(self._notes)[MOST_NOTES:]]:
            fact = f"There is the like to say of lines {', '.join(rest)}."
            notes[MOST_NOTES:] = [Notice("list-more", fact)]
        return WordList(distinct(entries), notes)

    def _with_translations(self) -> list[ListedWord]:
        """Brackets hold a hint, as in "crane (bird)", or a translation, as in "owl (Eule)"."""
        queries = [Query.parse(entry.word, entry.hint) for _, entry in self._entries]
        open_rows = [
            n
            for n, query in enumerate(queries)
            if query.hint_words and not self._entries[n][1].hint
        ]
        foreign = {
            n for n in open_rows if is_english(queries[n].word) != is_english(queries[n].hint)
        }
        if 2 * len(foreign) > len(open_rows):  # Then "cat (chat)" is one more translation.
            foreign |= {n for n in open_rows if not _is_class(queries[n])}
        entries = []
        for row, ((_, entry), query) in enumerate(zip(self._entries, queries, strict=True)):
            hint, own = ("", [query.hint]) if row in foreign else (query.label, [])
            entries.append(
                ListedWord(query.word, hint, " — ".join(filter(None, [*own, entry.definition])))
            )
        if foreign:
            what = "and any like it have a translation in brackets, and no hint"
            self._note(self._entries[min(foreign)][0], "list-ambiguous", what)
        return entries


def _is_title(line: _Line) -> bool:
    text = line.cells[0].lower()
    is_phrase = len(words(text[:200])) > 1 and not wordnet.is_known(
        Query.parse(text[:200]).headword
    )
    return is_phrase and (not line.is_defined or any(map(str.isdigit, text)))


def _is_class(query: Query) -> bool:
    """Whether the hint names what the word is a kind of."""
    above = {id for sense in query.senses for id in wordnet.ancestors(sense.id)}
    return any(sense.id in above for sense in wordnet.senses(query.hint.lower()))
