"""The libraries in the cache, one for each source that was named on the spot."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from limner import settings
from limner.errors import SourceError
from limner.library.database import CATALOG, is_intact
from limner.library.entry import digest
from limner.sources.local import scan_records
from limner.sources.records import Record


def directory_for(source: Path | Iterable[Record]) -> Path:
    """One that is damaged is thrown away, since all that it holds can be made again."""
    if isinstance(source, Path) and not os.path.exists(source):  # noqa: PTH110 (raises on some names)
        raise SourceError(f"{source} does not exist.", paths=[source])
    key = digest(str(source) if isinstance(source, Path) else repr(scan_records(source)))
    directory = _home() / f"{key:016x}"
    with suppress(OSError):
        if directory.exists() and not _is_sound(directory):
            shutil.rmtree(directory)
    return directory


def holds(directory: Path) -> bool:
    return str(directory.parent) == os.path.realpath(_home())


def _home() -> Path:
    return settings.cache_folder() / "libraries"


def _is_sound(directory: Path) -> bool:
    """The catalog is read through only after it has changed."""
    file, mark = directory / CATALOG, directory / "checked"
    if not file.exists():
        return not (directory / "search").exists()
    stamp = f"{(status := file.stat()).st_size} {status.st_ctime_ns}".encode()
    if mark.exists() and mark.read_bytes() == stamp:
        return True
    return is_intact(file) and bool(mark.write_bytes(stamp))
