"""Replies and downloads on disk, named by a digest of what was asked. Never holds a key."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path

from limner import settings
from limner.errors import OutputError
from limner.files import write_bytes

HOUR, DAY = 3600, 86400
_KEPT = 30 * DAY  # Then a file is deleted. A plan that names it fetches it again.


def path_for(kind: str, name: str) -> Path:
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:32]
    return settings.cache_folder() / "online" / kind / digest


def read(path: Path, lifetime: float = _KEPT) -> bytes | None:
    try:
        return path.read_bytes() if time.time() - path.stat().st_mtime < lifetime else None
    except OSError:
        return None


def remember(path: Path, data: bytes) -> None:
    """For what a job can do without, so a full or read-only cache does not stop it."""
    with suppress(OutputError):
        write_bytes(path, data, overwrite=True)


def sweep() -> None:
    """Delete old files, at most once a day."""
    mark = path_for("marks", "swept")
    if read(mark, DAY) is not None:
        return
    remember(mark, b"")
    for path in mark.parents[1].glob("*/*"):
        with suppress(OSError):
            lifetime = DAY if path.parent.name == "replies" else _KEPT
            if time.time() - path.stat().st_mtime > lifetime:
                path.unlink()
