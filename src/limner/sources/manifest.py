"""Manifests: a row of words and rights for each picture file."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from limner.errors import LimnerError, SourceError
from limner.files import read_bytes, reason
from limner.notices import Notice
from limner.pictures.dates import iso_date
from limner.pictures.wording import shorten, tidy
from limner.progress import log
from limner.sources.columns import DATES, LISTS, field_of, json_cell, row_fields
from limner.sources.folder import PICTURES
from limner.tables import MAX_BYTES, WORKBOOKS, numbered_rows
from limner.text import decode

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
SUFFIXES = (".csv", ".tsv", ".tab", ".txt", *WORKBOOKS, *JSON_SUFFIXES)

MOST_COLUMNS = 256  # Of those that are read. Every row holds a cell for each.
UNRELATED = "unrelated-table"  # The code of the error for a table that is not about pictures.
_DAY_OR_MONTH_FIRST = re.compile(r"(\d\d?)[-/](\d\d?)[-/](\d{4})( \d.*)?", re.ASCII)
_HEADER_SEARCH = 30  # Rows of titles and notes that may stand above the header.
_NO_FILE_COLUMN = "has no column of file names. Head one 'file', 'path' or 'filename'."


class Row(NamedTuple):
    place: str  # Such as "line 7".
    file: str  # As written; empty if the row names none.
    columns: tuple[str, ...]  # The field of each cell. They are interpreted only if it changed.
    cells: tuple[str, ...]


def read_manifest(path: Path) -> list[Row]:
    if path.suffix.lower() not in SUFFIXES:
        kinds = "a folder, a picture, or a CSV, TSV, XLSX, JSON or JSONL manifest"
        raise SourceError(f"{path} is not {kinds}.", paths=[path])
    try:
        rows = list(_json_rows(path) if path.suffix.lower() in JSON_SUFFIXES else _table_rows(path))
    except LimnerError as problem:
        notice = Notice(problem.notice.code, problem.notice.fact, problem.notice.remedy, [path])
        raise SourceError(notice) from None
    rows = _with_iso_dates(rows)
    warn_of_dates(rows, path)
    return rows


def _with_iso_dates(rows: list[Row]) -> list[Row]:
    """04/03/2024 is in March if the other dates of its field, such as 14/03/2024, all say so."""
    dates = [
        (index, at, found)
        for index, row in enumerate(rows)
        for at in _date_columns(row.columns)
        if (found := _DAY_OR_MONTH_FIRST.fullmatch(row.cells[at]))
    ]
    day_groups: dict[str, set[int]] = defaultdict(set)  # Which of the two numbers exceeds 12.
    for index, at, found in dates:
        day_groups[rows[index].columns[at]].update(n for n in (1, 2) if int(found[n]) > 12)
    for index, at, found in dates:
        if len(groups := day_groups[rows[index].columns[at]]) == 1:
            (day,), cells = groups, list(rows[index].cells)
            cells[at] = f"{found[3]}-{found[3 - day]:0>2}-{found[day]:0>2}{found[4] or ''}"
            rows[index] = rows[index]._replace(cells=tuple(cells))
    return rows


@lru_cache(maxsize=64)
def _date_columns(columns: tuple[str, ...]) -> list[int]:
    return [at for at, field in enumerate(columns) if field in DATES]


def warn_of_dates(rows: list[Row], path: Path | None = None) -> None:
    for row in (row for row in rows if not set(DATES).isdisjoint(row.columns)):
        fields = row_fields(row.columns, row.cells)
        for date in filterfalse(iso_date, filter(None, map(fields.get, DATES))):
            where = f"{path}, {row.place}" if path else row.place.capitalize()
            fact = f"{where}: ignored {date!r} and dates like it. Write the year first: 2024-03-14."
            log.warning(Notice("unclear-date", fact, paths=[path]))
            return


def _table_rows(path: Path) -> Iterator[Row]:
    rows = numbered_rows(path)
    if not rows:
        raise SourceError(Notice(UNRELATED, f"{path} is empty."))
    start, written, header = _header(path, [cells for _, cells in rows[: 2 * _HEADER_SEARCH]])
    columns = _columns(header)
    _refuse_wide(path, header)
    _refuse_twins(path, header, columns)
    _report_unused(path, header, {field for field, _ in columns})
    unit = "row" if path.suffix.lower() in WORKBOOKS else "line"
    make_row = _row_maker(tuple(header))
    for number, cells in rows[start + 1 :]:
        if any(cells[len(header) :]):
            raise SourceError(
                f"{path}, line {number}, has {len(cells)} cells under {len(header)} headings. "
                "Put quotes around text that holds the separator."
            )
        if cells != written:  # Joined exports repeat their header.
            yield make_row(f"{unit} {number}", cells)


def _header(path: Path, rows: list[list[str]]) -> tuple[int, list[str], list[str]]:
    """Its index, its cells, and those with "file" for a heading that only the cells below show."""
    candidates = range(min(len(rows), _HEADER_SEARCH))
    start = max(candidates, key=lambda index: _header_score(rows[index]))
    if _header_score(rows[start]):
        return start, rows[start], rows[start]
    start = max(candidates, key=lambda index: len(_fields_of(rows[index])))
    header, below = rows[start], rows[start + 1 :]
    files = Counter(
        at
        for cells in below
        for at, cell in enumerate(cells[: len(header)])
        if "://" not in cell and cell.rpartition(".")[2].lower() in PICTURES and "." in cell
    )
    columns = [at for at, n in files.items() if 2 * n > len(below) and not field_of(header[at])]
    if len(columns) == 1 and _fields_of(header):
        return start, header, [*header[: columns[0]], "file", *header[columns[0] + 1 :]]
    is_of_pictures = columns or _fields_of(header) & {"caption", "alt", "credit", "creator"}
    code = "no-file-column" if is_of_pictures else UNRELATED
    raise SourceError(Notice(code, f"{path} {_NO_FILE_COLUMN}"))


def _report_unused(path: Path, header: list[str], fields: set[str]) -> None:
    """A credit or an embargo may stand under a heading that Limner does not know."""
    unused = shorten(tidy(", ".join(name for name in header if name and not field_of(name))), 300)
    unused = unused.rstrip(".")
    if unused and fields.isdisjoint(["caption", "alt", "title", "tags"]):
        fact = f"{path} has no 'caption', 'alt', 'title' or 'tags' column. Ignored: {unused}."
        log.warning(Notice("unknown-columns", fact, paths=[path]))
    elif unused:
        fact = f"Limner does not read these columns of {path}: {unused}."
        log.info(Notice("unknown-columns", fact, paths=[path]))


def _fields_of(header: list[str]) -> set[str]:
    return {found[0] for found in map(field_of, header) if found}


def _header_score(cells: list[str]) -> int:
    fields = _fields_of(cells)
    return len(fields) if "file" in fields else 0


def _columns(header: Sequence[str]) -> list[tuple[str, int]]:
    """Each known column's field and position, preferred names first."""
    known = [(found, index) for index, name in enumerate(header) if (found := field_of(name))]
    return [(field, index) for (field, _), index in sorted(known)]


def _refuse_wide(path: Path, header: Collection[str]) -> None:
    if len(header) > MOST_COLUMNS and sum(map(bool, map(field_of, header))) > MOST_COLUMNS:
        raise SourceError(
            f"{path} has over {MOST_COLUMNS} columns of captions, tags and the like. "
            "Put the tags in one column."
        )


def _refuse_twins(path: Path, header: list[str], columns: list[tuple[str, int]]) -> None:
    names = [header[index].casefold() for field, index in columns if field not in LISTS]
    for name in names:
        if names.count(name) > 1:
            raise SourceError(f"{path} has two columns headed {name!r}. Rename or remove one.")


@lru_cache(maxsize=64)
def _row_maker(header: tuple[str, ...]) -> Callable[[str, list[str]], Row]:
    columns = _columns(header)
    files, folders = ([i for field, i in columns if field == name] for name in ("file", "folder"))
    others = [index for _, index in columns if index not in files + folders]
    fields = tuple(field for field, index in columns if index in others)

    def make_row(place: str, cells: list[str]) -> Row:
        is_short = len(cells) < len(header)
        at = (defaultdict(str, enumerate(cells)) if is_short else cells).__getitem__
        file = next(filter(None, map(at, files)), "")
        if folders and file and at(folders[0]) and "/" not in file and "\\" not in file:
            file = f"{at(folders[0])}/{file}"
        return Row(place, file, fields, tuple(map(at, others)))

    return make_row


def record_row(place: str, record: Mapping[str, object]) -> Row:
    cells = [json_cell(heading, value) for heading, value in record.items()]
    return _row_maker(tuple(record))(place, cells)


def _json_rows(path: Path) -> Iterator[Row]:
    named = False
    records = _json_records(path)
    for number, record in enumerate(records, 1):
        if isinstance(record, str):
            record = {"file": record}
        if not isinstance(record, dict):
            raise SourceError(f"{path}, record {number}, is not an object with a 'file'.")
        _refuse_wide(path, record)
        row = record_row(f"record {number}", record)
        named = named or bool(row.file)
        yield row
    if records and not named:
        raise SourceError(f"{path} {_NO_FILE_COLUMN}")


def _json_records(path: Path) -> list[object]:
    """From a list, an object that holds the list, an object keyed by file, or JSON Lines."""
    values = _json_values(path)
    if len(values) != 1:
        return values
    (whole,) = values
    if not isinstance(whole, dict):
        return whole if isinstance(whole, list) else values
    if any("." in json_cell(*item) for item in whole.items() if _names_a_file(*item)):
        return values  # One record. A collection's own "name" has no suffix.
    if all("." in key for key in whole):
        return [
            {**value, "file": key} if isinstance(value, dict) else {"file": key, "caption": value}
            for key, value in whole.items()
        ]
    lists = [
        value
        for value in whole.values()
        if isinstance(value, list)
        and any(isinstance(item, dict) and _header_score(list(item)) for item in value[:10])
    ]
    if len(lists) > 1:
        raise SourceError(f"{path} holds several lists of records. Keep only that of the pictures.")
    return lists[0] if lists else values


def _names_a_file(heading: str, value: object) -> bool:
    return isinstance(value, str) and _header_score([heading]) > 0


def _json_values(path: Path) -> list[object]:
    """Every value in the file, so that JSON and JSON Lines are one case."""
    data = read_bytes(path, MAX_BYTES)
    decoder = json.JSONDecoder(strict=False)
    values, position = [], 0
    try:
        text = decode(data)[0]
        while position < len(text):
            if text[position] in " \t\r\n,\ufeff":
                position += 1
            else:
                value, position = decoder.raw_decode(text, position)
                values.append(value)
    except (LimnerError, ValueError, RecursionError) as problem:
        raise SourceError(f"Cannot read {path} as JSON: {reason(problem)}.") from None
    if not values:
        raise SourceError(f"{path} is empty.")
    return values
