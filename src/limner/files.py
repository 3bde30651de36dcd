"""Bounded reads and atomic writes."""

import os
import stat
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
def replacing(path: Path, *, overwrite: bool = False, like: Path | None = None) -> Iterator[Path]:
    """Yield a scratch path that becomes `path`, whole or not at all, when the block ends.

    A file that is replaced keeps its owner and mode. Nobody may read it who may not read `like`.
    """
    refuse_existing(path, overwrite)
    target = Path(os.path.realpath(path))  # Write through a symlink rather than over it.
    scratch = target.parent / f".limner-{os.urandom(8).hex()}.tmp"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        old, model = _status(target), _status(like)
        allowed = _allowed_by(model)
        scratch.touch(0o600 if old else 0o666 & allowed, exist_ok=False)
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        if old:
            _take_place_of(target, old, scratch, stat.S_IMODE(old.st_mode) & allowed)
            return
        if model and not model.st_mode & stat.S_IROTH and not _give_to_owner_of(model, scratch):
            scratch.chmod(0o600 if scratch.stat().st_gid != model.st_gid else 0o666 & allowed)
        if not overwrite:
            with suppress(OSError):  # Unlike a rename, a link cannot replace what came meanwhile.
                os.link(scratch, target)
                return
            refuse_existing(path, overwrite)
        scratch.replace(target)
    except OSError as problem:
        raise OutputError(f"Cannot write {path}: {reason(problem)}.", paths=[path]) from problem
    finally:
        with suppress(OSError):
            scratch.unlink()


def _status(path: Path | None) -> os.stat_result | None:
    with suppress(OSError):
        return path.stat() if path else None
    return None


def _allowed_by(model: os.stat_result | None) -> int:
    """A mask without the rights of those who may not read the model."""
    readers = model.st_mode if model else 0o044
    return 0o7700 | 0o070 * bool(readers & stat.S_IRGRP) | 0o007 * bool(readers & stat.S_IROTH)


def _give_to_owner_of(model: os.stat_result, path: Path) -> bool:
    """Only root may give a file away, but anyone may choose among their groups."""
    for owner in (model.st_uid, -1) if hasattr(os, "chown") else ():
        with suppress(OSError):
            os.chown(path, owner, model.st_gid)
            break
    return (path.stat().st_uid, path.stat().st_gid) == (model.st_uid, model.st_gid)


def _take_place_of(target: Path, old: os.stat_result, scratch: Path, mode: int) -> None:
    import shutil

    if _give_to_owner_of(old, scratch) or not os.access(target, os.W_OK):
        with suppress(OSError):  # Some file systems have no modes.
            shutil.copystat(target, scratch)  # For its access lists and other attributes.
            scratch.chmod(mode)
        os.utime(scratch)
        scratch.replace(target)
    else:
        # Another's file stays theirs only if it is written into. If that is cut short, the whole
        # text lies beside it.
        whole = scratch.replace(scratch.with_name(f"{scratch.stem}-{target.name[-100:]}"))
        with target.open("rb+") as file:
            file.write(whole.read_bytes())
            file.truncate()
            os.fsync(file.fileno())
        whole.unlink()


def private_folder(path: Path, *, like: Path | None) -> None:
    """Make the folder, if `like` is private: the names in it tell what the pictures show."""
    if (model := _status(like)) and not model.st_mode & stat.S_IROTH:
        with suppress(OSError):
            path.mkdir(0o777 & _allowed_by(model), parents=True)
            _give_to_owner_of(model, path)


def write_bytes(
    path: Path, data: bytes, *, overwrite: bool = False, like: Path | None = None
) -> None:
    with replacing(path, overwrite=overwrite, like=like) as scratch:
        scratch.write_bytes(data)
