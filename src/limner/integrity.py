"""Notices damage to a folder of derived files, at the cost of a `stat` for each."""

import json
import os
import zlib
from contextlib import suppress
from pathlib import Path

CHECKSUMS = "checksums.json"


def record(folder: Path, origin: str = "") -> None:
    """Flush the files to disk, and note what they hold and what they were made from."""
    files = {}
    for path in folder.iterdir():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
        files[path.name] = _checksum(path), _stamp(path)
    (folder / CHECKSUMS).write_text(json.dumps([origin, files]))


def origin(folder: Path) -> str:
    with suppress(OSError, ValueError, LookupError, TypeError):
        return str(json.loads((folder / CHECKSUMS).read_bytes())[0])
    return ""


def is_intact(folder: Path, origin: str = "") -> bool:
    """Only a file that was touched since is read again."""
    try:
        recorded, files = json.loads((folder / CHECKSUMS).read_bytes())
        touched = [name for name, (_, stamp) in files.items() if _stamp(folder / name) != stamp]
        if recorded != origin or any(_checksum(folder / n) != files[n][0] for n in touched):
            return False
    except OSError, ValueError, TypeError, AttributeError:
        return False
    if touched:  # Copied, say. The next start need not read them.
        files |= {name: (files[name][0], _stamp(folder / name)) for name in touched}
        with suppress(OSError):
            (scratch := folder / f"{CHECKSUMS}.{os.getpid()}").write_text(
                json.dumps([origin, files])
            )
            scratch.replace(folder / CHECKSUMS)
    return True


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum
