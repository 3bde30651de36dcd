"""Bounded reads and atomic writes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from limner.errors import LimnerError, OutputError
from limner.notices import Remedy

PathLike = str | os.PathLike[str]


def read_bytes(path: Path, limit: int, error: type[LimnerError] = LimnerError) -> bytes:
    """Read a user's file of at most `limit` bytes."""
    try:
        if path.stat().st_size > limit:
            raise error(f"{path} is larger than the limit of {limit // 2**20} MB.", paths=[path])
        if not path.is_file():
            raise error(f"{path} is not a file.", paths=[path])
        return path.read_bytes()
    except (OSError, ValueError) as problem:
        raise error(f"Cannot read {path}: {reason(problem)}.", paths=[path]) from problem


def reason(problem: Exception) -> str:
    """What went wrong, on one line and without Python's decoration."""
    text = getattr(problem, "strerror", None) or str(problem).strip() or type(problem).__name__
    return text.splitlines()[0].rstrip(".")


def refuse_existing(path: Path, overwrite: bool) -> None:
    if os.path.lexists(path) and not overwrite:
        raise OutputError(f"{path} exists.", Remedy.OVERWRITE, [path])


@contextmanager
def replacing(path: Path, *, overwrite: bool = False) -> Iterator[Path]:
    """Yield a scratch path that becomes `path`, whole or not at all, when the block ends."""
    refuse_existing(path, overwrite)
    target = Path(os.path.realpath(path))  # Write through a symlink rather than over it.
    scratch = target.parent / f".limner-{os.urandom(8).hex()}.tmp"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            scratch.chmod(target.stat().st_mode)
        scratch.replace(target)
    except OSError as problem:
        raise OutputError(f"Cannot write {path}: {reason(problem)}.", paths=[path]) from problem
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_bytes(path: Path, data: bytes, *, overwrite: bool = False) -> None:
    with replacing(path, overwrite=overwrite) as scratch:
        scratch.write_bytes(data)
