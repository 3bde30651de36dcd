"""CSV, TSV and spreadsheet files as rows of text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from limner.errors import LimnerError
from limner.files import read_bytes, reason
from limner.text import decode
from limner.workbooks import workbook_rows

MAX_BYTES = 2**30
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")

_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)


def numbered_rows(path: Path) -> list[tuple[int, list[str]]]:
    """The rows that are not blank, trimmed, each with the line or spreadsheet row it starts at."""
    data = read_bytes(path, MAX_BYTES)
    try:
        rows: Iterable[tuple[int, list[str]]]
        if (suffix := path.suffix.lower()) in WORKBOOKS:
            rows = workbook_rows(data, suffix)
        else:
            rows = _text_rows(decode(data)[0].lstrip("\ufeff"))
        trimmed = ((number, list(map(str.strip, row))) for number, row in rows)
        return [(number, row) for number, row in trimmed if any(row)]
    except LimnerError as problem:
        raise LimnerError(f"Cannot read {path}: {reason(problem)}.", paths=[path]) from None


def _text_rows(text: str) -> list[tuple[int, list[str]]]:
    if hint := _EXCEL_HINT.match(text):
        text, delimiter = text[hint.end() :], hint[1]
    else:
        delimiter = _delimiter(text)
    try:
        return list(_parse(text, delimiter))
    except LimnerError:
        if delimiter != "\t":
            raise
        # Plain tab-separated files have no quoting: their quotes are part of the text.
        return list(enumerate((line.split("\t") for line in re.split(r"\r\n?|\n", text)), 1))


def _parse(text: str, delimiter: str, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    line = 1
    try:
        lines = io.StringIO(text, newline=None)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except (csv.Error, ValueError) as problem:
        if "field limit" in str(problem):
            raise LimnerError(
                f"a cell on line {line} is over the limit of {csv.field_size_limit():,} "
                "characters, or its quote is not closed"
            ) from None
        raise LimnerError(
            f'a quote on line {line} is not closed where its cell ends; write "" for one in a cell'
        ) from None


def _delimiter(text: str) -> str:
    """The one that splits most rows, and most evenly. csv.Sniffer is misled by lists of tags."""

    def evenness(delimiter: str) -> tuple[bool, int]:
        widths: list[int] = []
        with suppress(LimnerError):
            rows = (row for _, row in _parse(text[:100_000], delimiter, strict=False) if any(row))
            widths.extend(len(row) for row in islice(rows, 100))
        split = Counter(width for width in widths if width > 1)
        if 2 * split.total() < len(widths):
            return False, 0
        commonest = max(split.values(), default=0)
        return 0 < commonest == len(widths), split.total() + commonest

    best = max("\t,;|", key=evenness)
    return best if any(evenness(best)) else ","
