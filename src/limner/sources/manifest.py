"""Manifests: a row of words and rights for each picture file."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from limner.errors import LimnerError, SourceError
from limner.files import read_bytes, reason
from limner.pictures.fields import Fields
from limner.sources.columns import field_of, split_tags
from limner.tables import MAX_BYTES, WORKBOOKS, cell_text, numbered_rows
from limner.text import decode

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
SUFFIXES = (".csv", ".tsv", ".tab", ".txt", *WORKBOOKS, *JSON_SUFFIXES)

_HEADER_SEARCH = 30  # Rows of titles and notes that may stand above the header.
_BLANKS = frozenset(["", "-", "–", "—", "n/a", "#n/a", "na", "nan", "null", "none", "\\n"])
_NO_FILE_COLUMN = "has no column of file names. Head one 'file', 'path' or 'filename'."


class Row(NamedTuple):
    place: str  # Such as "line 7".
    file: str  # As written; empty if the row names none.
    fields: Fields


def read_manifest(path: Path) -> list[Row]:
    if path.suffix.lower() not in SUFFIXES:
        raise SourceError(f"{path} is not a folder, or a CSV, TSV, XLSX, JSON or JSONL manifest.")
    try:
        return list(_json_rows(path) if path.suffix.lower() in JSON_SUFFIXES else _table_rows(path))
    except LimnerError as problem:
        raise SourceError(str(problem)) from None


def _table_rows(path: Path) -> Iterator[Row]:
    rows = numbered_rows(path)
    if not rows:
        raise SourceError(f"{path} is empty.")
    start = max(range(min(len(rows), _HEADER_SEARCH)), key=lambda i: _header_score(rows[i][1]))
    header = rows[start][1]
    if not _header_score(header):
        raise SourceError(f"{path} {_NO_FILE_COLUMN}")
    columns = _columns(header)
    _refuse_twins(path, header, columns)
    unit = "row" if path.suffix.lower() in WORKBOOKS else "line"
    for number, cells in rows[start + 1 :]:
        if any(cells[len(header) :]):
            raise SourceError(
                f"{path}, line {number}, has {len(cells)} cells under {len(header)} headings. "
                "Put quotes around text that holds the separator."
            )
        if cells != header:  # Joined exports repeat their header.
            yield _row(f"{unit} {number}", columns, cells)


def _header_score(cells: list[str]) -> int:
    fields = {found[0] for found in map(field_of, cells) if found}
    return len(fields) if "file" in fields else 0


def _columns(header: Sequence[str]) -> list[tuple[str, int]]:
    """Each known column's field and position, preferred names first."""
    known = [(found, index) for index, name in enumerate(header) if (found := field_of(name))]
    return [(field, index) for (field, _), index in sorted(known)]


def _refuse_twins(path: Path, header: list[str], columns: list[tuple[str, int]]) -> None:
    names = [header[index].casefold() for field, index in columns if field != "tags"]
    for name in names:
        if names.count(name) > 1:
            raise SourceError(f"{path} has two columns headed {name!r}. Rename or remove one.")


def _row(place: str, columns: list[tuple[str, int]], values: Sequence[object]) -> Row:
    fields: Fields = {}
    tags: list[str] = []
    for field, index in columns:
        value = values[index] if index < len(values) else ""
        texts = [text for text in _texts(value) if text.lower() not in _BLANKS]
        if texts and field == "tags":
            tags += texts if isinstance(value, list) else split_tags(texts[0])
        elif texts:
            fields.setdefault(field, (" " if field == "caption" else ", ").join(texts))
    if tags:
        fields["tags"] = "\n".join(tag.strip() for tag in tags)
    if source := fields.pop("source", ""):
        fields.setdefault("page_url" if source.startswith("http") else "credit", source)
    file, folder = fields.pop("file", ""), fields.pop("folder", "")
    if file and folder and "/" not in file and "\\" not in file:
        fields["folder"] = folder
    return Row(place, file, fields)


def _texts(value: object) -> list[str]:
    """A cell's text, or that of each item in a JSON list. An object stands for its name."""
    if isinstance(value, str):
        return [value.strip()]
    items = value if isinstance(value, list) else [value]
    items = [item.get("name") if isinstance(item, dict) else item for item in items]
    return [cell_text(item).strip() for item in items if not isinstance(item, list | dict | bool)]


def _json_rows(path: Path) -> Iterator[Row]:
    named = False
    records = _json_records(path)
    for number, record in enumerate(records, 1):
        if isinstance(record, str):
            record = {"file": record}
        if not isinstance(record, dict):
            raise SourceError(f"{path}, record {number}, is not an object with a 'file'.")
        row = _row(f"record {number}", _columns(list(record)), list(record.values()))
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
    if any(field == "file" and _is_scalar(whole, index) for field, index in _columns(list(whole))):
        return values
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


def _is_scalar(record: dict[str, object], index: int) -> bool:
    """Whether a value could name a file, as a collection's own "name" could not."""
    value = list(record.values())[index]
    return isinstance(value, str) and "." in value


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
