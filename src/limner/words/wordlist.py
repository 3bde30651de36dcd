"""Word lists as people save them. Every line becomes an entry, or is named in a note."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from limner.errors import LimnerError
from limner.files import read_bytes, reason
from limner.language import wordnet
from limner.language.terms import words
from limner.notices import Notice
from limner.tables import WORKBOOKS, numbered_rows
from limner.text import decode
from limner.words.headings import Columns, columns_of
from limner.words.list_lines import Line, Rows, lines_of, rows_of
from limner.words.pictograms.translating import ARTICLES, is_english
from limner.words.query import LONGEST, Query, one_line

MOST_WORDS = 1_000
MAX_BYTES = 2**20
LONGEST_DEFINITION = 1_000
MOST_NOTES = 20
SUFFIXES = (".txt", ".csv", ".tsv", ".md", *WORKBOOKS)

_TITLE_WORD = re.compile(r"\b(?:words|vocab\w*|spellings?|list|(?:unit|week|lesson|chapter) \d+)\b")
_READ_AS_PAIRS = "and any like it were read as a word and its translation"
_WORD_GAP = re.compile(r"[ -]")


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
    return _listed(rows_of(text))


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


def _listed(rows: Rows) -> WordList:
    _check_length(len(rows))
    lines = lines_of(rows)
    reader = _Reader()
    for start, line in enumerate(lines[:10]):
        columns = None if _is_row_of_words(line) else columns_of(line.cells)
        if columns and (start == 0 or len(columns.texts) or _is_titled(lines, start)):
            return reader.table(lines[:start], columns, line, lines[start + 1 :])
    return reader.plain(lines)


def _check_length(length: int) -> None:
    """Quickly, before repeats are merged."""
    if length > 25 * MOST_WORDS:
        raise LimnerError(f"A list has at most {MOST_WORDS:,} words.")


def _is_titled(lines: list[Line], start: int) -> bool:
    """Whether the lines above this one are a title, and not words of a list that has "word"."""
    wider = sum(map(bool, lines[start].cells)) > 1
    return all(wider or len(" ".join(line.cells).split()) > 1 for line in lines[:start])


def _is_word(cell: str) -> bool:
    return any(map(str.isalpha, cell))


class _Reader:
    def __init__(self) -> None:
        self._entries: list[tuple[Line, ListedWord]] = []
        self._notes: list[tuple[int, Notice]] = []

    def _note(self, line: Line, code: str, what: str) -> None:
        first = islice(filter(None, line.cells), 21)  # A long row may get a note for each cell.
        text = one_line(", ".join(cell[:200] for cell in first))[:60]
        self._notes.append((line.number, Notice(code, f"Line {line.number}, “{text}”, {what}.")))

    def table(self, above: list[Line], columns: Columns, head: Line, body: list[Line]) -> WordList:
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

    def plain(self, lines: list[Line]) -> WordList:
        first_marked = next((line.number for line in lines if line.is_marked), 0)
        body, rows_of_words = [], []
        for line in lines:
            cells = list(filter(_is_word, line.cells[:1] if line.is_defined else line.cells))
            is_above = line.number < first_marked
            if _is_row_of_words(line):
                self._note(line, "list-heading", "was taken for a heading and its words")
                rows_of_words.append(line._replace(cells=_items(line.cells[1]), is_defined=False))
            elif line.is_heading or _is_title(line, is_above, line is lines[0] and len(lines) > 1):
                self._note(line, "list-heading", "was taken for a heading")
            elif not cells:
                self._note(line, "list-no-word", "has no word")
            else:
                body.append(line if line.is_defined else line._replace(cells=_without_and(cells)))
        body = self._with_run_on_translations(body)
        paired = self._are_paired([line for line in body if line.cells[1:] and not line.is_defined])
        for line in body:
            if line.is_defined or paired:
                entry = ListedWord(line.cells[0].rstrip("."), "", ", ".join(line.cells[1:]))
                self._entries.append((line, entry))
            else:
                self._entries += [(line, ListedWord(cell.rstrip("."))) for cell in line.cells]
        if rows_of_words:
            self._entries += [
                (row, ListedWord(cell)) for row in rows_of_words for cell in row.cells
            ]
            self._entries.sort(key=lambda each: each[0].number)
        return self._finished()

    def _with_run_on_translations(self, lines: list[Line]) -> list[Line]:
        """If most lines run from English into another language, as "owl Eule" and "owl-Eule" do."""
        pairs = [None if line.cells[1:] else _run_on_pair(line.cells[0]) for line in lines]
        if 2 * sum(map(bool, pairs)) <= max(len(lines), 2):
            return lines
        first = next(line for line, pair in zip(lines, pairs, strict=True) if pair)
        self._note(first, "list-ambiguous", _READ_AS_PAIRS)
        return [
            line._replace(cells=pair, is_defined=True) if pair else line
            for line, pair in zip(lines, pairs, strict=True)
        ]

    def _are_paired(self, rows: list[Line]) -> bool:
        """Whether what follows the first cell explains it, as opposed to being more words."""
        pairs = [row.cells[:2] for row in rows[:100]]
        explained = sum(_is_definition(b) or is_english(a) != is_english(b) for a, b in pairs)
        if len(rows) == 1 and len(rows[0].cells) > 2 and not _is_definition(pairs[0][1]):
            return False
        if rows and 2 * explained >= len(pairs):
            if not all(_is_definition(b) for _, b in pairs):
                self._note(rows[0], "list-ambiguous", _READ_AS_PAIRS)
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
            foreign |= {n for n in open_rows if not _is_kind(queries[n].word, queries[n].hint)}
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


def _is_title(line: Line, is_above_numbers: bool, is_first: bool) -> bool:
    text = line.cells[0][:200].lower()
    if is_above_numbers and line.is_defined and line.cells[-1].endswith(":"):  # "Name: Date:".
        return True
    if not (is_above_numbers or (is_first and _TITLE_WORD.search(text))):
        return False
    is_phrase = len(words(text)) > 1 and not _is_term(text)
    return is_phrase and (not line.is_defined or any(map(str.isdigit, text)))


def _is_row_of_words(line: Line) -> bool:
    """As in "Week 3: owl, duck" and "Fruit: apple, pear, plum", but not "big: large, huge"."""
    items = _items(line.cells[1]) if line.is_defined and len(line.cells[0]) < LONGEST else []
    if len(items) < 2 or not all(0 < len(words(item)) <= 3 for item in items):
        return False
    if _TITLE_WORD.search(line.cells[0].lower()) and line.cells[0].lower() != "list":
        return True
    return len(items) > 2 and 2 * sum(_is_kind(item, line.cells[0]) for item in items) > len(items)


def _items(text: str) -> list[str]:
    return _without_and([item.strip() for item in text.split(",") if _is_word(item)])


def _without_and(cells: list[str]) -> list[str]:
    """The last of several words may follow "and", but "fish and chips" is one."""
    last = re.split(r"(?:^| )and ", cells[-1].rstrip(".")) if len(cells) > 1 else []
    if len(last) != 2 or _is_term(cells[-1]) or not all(map(_is_term, filter(None, last))):
        return cells
    return [*cells[:-1], *filter(None, last)]


def _run_on_pair(text: str) -> list[str] | None:
    if len(text) > LONGEST or "(" in text or is_english(text):
        return None
    pairs = ([text[: gap.start()], text[gap.end() :]] for gap in _WORD_GAP.finditer(text))
    fitting = [
        [word, rest]
        for word, rest in pairs
        # A foreign article, such as "die" or "la", may be an English word too.
        if _is_term(word) and word.lower() not in ARTICLES and not is_english(rest)
    ]
    return fitting[-1] if fitting else None


def _is_definition(text: str) -> bool:
    return len(text.split()) > 2 and not _is_term(text)


def _is_term(text: str) -> bool:
    """Whether WordNet has it as a whole."""
    return len(text) <= LONGEST and wordnet.is_known(Query(text).headword)


def _is_kind(word: str, of: str) -> bool:
    above = {id for sense in Query(word[:LONGEST]).senses for id in wordnet.ancestors(sense.id)}
    return any(sense.id in above for sense in wordnet.senses(of.lower()))
