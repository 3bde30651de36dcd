"""Spreadsheet files as rows of text, read in a process whose memory and time are limited."""

import datetime
import io
import json
import os
import sys

from limner.errors import LimnerError
from limner.files import reason

WORKBOOK_MEMORY = 2**29
WORKBOOK_EXPANSION = 100  # Times the file's size, beyond that allowance.
WORKBOOK_SECONDS = 5  # Of CPU time, for each half megabyte.


def cell_text(value: object) -> str:
    """A spreadsheet's or JSON's value as it was typed: 1234, not 1234.0."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.date):
        return value.isoformat()
    return "" if value is None else str(value)


def workbook_rows(data: bytes, suffix: str) -> list[tuple[int, list[str]]]:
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
