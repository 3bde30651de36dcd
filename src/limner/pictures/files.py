"""A picture's file as bytes. This needs no Pillow, which is slow to import."""

import hashlib
import stat
from pathlib import Path

from limner.errors import PictureError
from limner.files import reason
from limner.pictures.record import Picture

MAX_BYTES = 512 * 2**20


def read_file(path: Path) -> bytes:
    """Errors give only the reason: callers name the picture."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise PictureError("not a file")
        if status.st_size > MAX_BYTES:
            raise PictureError(f"larger than the limit of {MAX_BYTES // 2**20} MB")
        return path.read_bytes()
    except (OSError, ValueError) as problem:
        raise PictureError(reason(problem).lower()) from None


def content_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def is_unchanged(picture: Picture) -> bool:
    """Whether its file, if it has one, is the one that the record describes."""
    return not picture.path or content_of(read_file(picture.path)).startswith(picture.content)
