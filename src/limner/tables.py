"""CSV, TSV and spreadsheet files as rows of text."""

import csv
import datetime
import io
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from limner.errors import LimnerError
from limner.files import read_bytes, reason
from limner.text import decode

MAX_BYTES = 2**30
WORKBOOK_MEMORY = 2**29
WORKBOOK_EXPANSION = 100  # Times the file's size, beyond that allowance.
WORKBOOK_SECONDS = 5  # Of CPU time, for each half megabyte.
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")

_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)


def read_rows(path: Path) -> list[list[str]]:
    """The rows that are not blank, with their cells trimmed."""
    return [row for _, row in numbered_rows(path)]


def numbered_rows(path: Path) -> list[tuple[int, list[str]]]:
    """The same, each with the line or spreadsheet row at which it starts."""
    data = read_bytes(path, MAX_BYTES)
    try:
        rows: Iterable[tuple[int, list[str]]]
        if (suffix := path.suffix.lower()) in WORKBOOKS:
            rows = _workbook_rows(data, suffix)
        else:
            rows = _text_rows(decode(data)[0].lstrip("\ufeff"))
        trimmed = ((number, list(map(str.strip, row))) for number, row in rows)
        return [(number, row) for number, row in trimmed if any(row)]
    except LimnerError as problem:
        raise LimnerError(f"Cannot read {path}: {reason(problem)}.") from None


def cell_text(value: object) -> str:
    """A spreadsheet's or JSON's value as it was typed: 1234, not 1234.0."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.date):
        return value.isoformat()
    return "" if value is None else str(value)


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


def _workbook_rows(data: bytes, suffix: str) -> list[tuple[int, list[str]]]:
    """In a process of its own: a tiny file can ask for gigabytes, and calamine then aborts."""
    import subprocess

    child = subprocess.run(
        [sys.executable, "-P", "-m", __name__, suffix],
        input=data,
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "RUST_BACKTRACE": "0"},
    )
    if child.returncode:
        raise LimnerError(
            "it is damaged, or takes far more memory or time than a workbook of its size. "
            "Save it as CSV"
        )
    answer = json.loads(child.stdout)
    if isinstance(answer, str):
        raise LimnerError(f"it is not a readable workbook ({answer})")
    return [(number, row) for number, row in answer]


def _first_sheet(data: bytes, has_merges: bool) -> list[list[str]]:
    """The first visible one that holds anything."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=has_merges)
            rows = [list(map(cell_text, row)) for row in sheet.to_python(skip_empty_area=False)]
            # A cell merged down several rows belongs to each of them.
            for (top, column), (bottom, _) in sheet.merged_cell_ranges if has_merges else ():
                for row in rows[top + 1 : bottom + 1]:
                    row[column : column + 1] = rows[top][column : column + 1]
            if rows:
                return rows
    return []


def _limit_this_process(size: int) -> None:
    if sys.platform == "linux":  # Other systems do not enforce a limit on memory.
        import resource

        for kind, wanted in {
            resource.RLIMIT_AS: WORKBOOK_MEMORY + WORKBOOK_EXPANSION * size,
            resource.RLIMIT_CPU: WORKBOOK_SECONDS * (1 + size // 2**19),
            resource.RLIMIT_CORE: 0,
        }.items():
            soft, hard = resource.getrlimit(kind)
            if soft == resource.RLIM_INFINITY or wanted < soft:
                resource.setrlimit(kind, (wanted, hard))


def _answer_parent(suffix: str) -> None:
    """From a workbook on standard input to JSON: its numbered rows, or why it cannot be read."""
    from python_calamine import CalamineError

    data = sys.stdin.buffer.read()
    _limit_this_process(len(data))
    try:
        rows = _first_sheet(data, has_merges=suffix != ".ods")
        print(json.dumps([(number, row) for number, row in enumerate(rows, 1) if any(row)]))
    except CalamineError as problem:
        print(json.dumps(reason(problem)))


if __name__ == "__main__":
    _answer_parent(sys.argv[1])
