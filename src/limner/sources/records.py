"""Pictures that a Python program describes, with a manifest's column names."""

import datetime
import os
from collections.abc import Iterable, Mapping
from numbers import Number
from pathlib import Path

from limner.errors import SourceError
from limner.sources.columns import field_of
from limner.sources.manifest import Row, record_row, warn_of_dates

Record = Mapping[str, object] | str | os.PathLike[str]  # A path alone is a record of only a file.


def read_records(records: Iterable[Record]) -> tuple[Path, list[Row]]:
    """The folder that holds all the files, and a row for each, with its absolute path."""
    is_table = hasattr(records, "columns")  # A data frame would yield its headings.
    if is_table or isinstance(records, str | bytes | Mapping) or not isinstance(records, Iterable):
        raise SourceError(
            "Records are a list of mappings such as {'file': 'a.jpg', 'caption': 'A dog'}, "
            f"not {type(records).__name__}."
        )
    rows = [_row(f"record {number}", record) for number, record in enumerate(records, 1)]
    warn_of_dates(rows)
    try:
        return Path(os.path.commonpath([Path(row.file).parent for row in rows])), rows
    except ValueError:  # There are none, or they lie on several drives.
        return Path.cwd(), rows


def _row(place: str, record: object) -> Row:
    if isinstance(record, str | os.PathLike):
        record = {"file": record}
    if not isinstance(record, Mapping):
        raise SourceError(f"Expected a mapping or a path as {place}, not {type(record).__name__}.")
    known = {name: value for name, value in record.items() if field_of(str(name))}
    row = record_row(place, {str(n): _plain(place, n, value) for n, value in known.items()})
    if not row.file:
        raise SourceError(f"There is no 'file' in {place}.")
    if "://" in row.file:
        raise SourceError(f"The 'file' of {place} is an address, not a path.")
    return row._replace(file=os.path.abspath(os.path.expanduser(row.file)))  # noqa: PTH100, PTH111


def _plain(place: str, name: object, value: object, nested: bool = False) -> object:
    """The value as JSON would hold it."""
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers.
        value = value.tolist()
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Number | datetime.date):
        return value if isinstance(value, int | float) else str(value)
    if isinstance(value, list | tuple | set | frozenset) and not nested:
        items = [_plain(place, name, item, nested=True) for item in value]
        return sorted(items, key=str) if isinstance(value, set | frozenset) else items
    if isinstance(value, Mapping) and "name" in value:
        return dict(value)
    raise SourceError(f"The {name!r} of {place} must be text, not {type(value).__name__}.")
