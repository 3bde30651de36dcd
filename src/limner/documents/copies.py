"""The picture files that a document links to. None is ever replaced or deleted.

Its owner may have retouched one, and any page anywhere may show it.
"""

import filecmp
import io
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from limner.documents import limits, names
from limner.documents.model import Document
from limner.documents.reading import local_picture
from limner.errors import OutputError
from limner.files import read_bytes, write_bytes
from limner.notices import Notice
from limner.pictures.marks import NAME_INFIX


@dataclass
class Copies:
    """The folder that a document's new pictures go to."""

    folder: Path
    notices: list[Notice] = field(default_factory=list)

    def name_for(self, name: str, data: bytes, original: Path | None) -> str:
        """`name`, or a numbered one if another file has that."""
        slug, _, rest = name.rpartition(NAME_INFIX)
        for number in count(1):
            path = self.folder / (f"{slug}-{number}{NAME_INFIX}{rest}" if number > 1 else name)
            if not os.path.lexists(path) or _holds(path, data):
                break
            if original and _is_retouched(path, original):
                fact = f"{path} differs from a fresh copy. It is kept, and shown as it is."
                self.notices.append(Notice("changed-copy-kept", fact, paths=[path]))
                break
        return path.name


def _holds(path: Path, data: bytes) -> bool:
    with suppress(OSError):
        return path.stat().st_size == len(data) and path.read_bytes() == data
    return False


def _is_retouched(copy: Path, original: Path) -> bool:
    """What was blacked out of the copy must not return; but a newer original must show."""
    from PIL import Image

    with suppress(Exception):  # Pillow raises errors of every kind on a damaged file.
        if copy.stat().st_mtime >= original.stat().st_mtime:
            data = read_bytes(copy, limits.PICTURE_BYTES)
            Image.open(io.BytesIO(data), formats=["JPEG", "PNG"]).load()
            return True
    return False


def write_copy(path: Path, data: bytes, like: Path | None) -> None:
    try:
        if not os.path.lexists(path):
            write_bytes(path, data, like=like)
    except OutputError:
        if not _holds(path, data):  # Another document of the batch may have just written it.
            raise
    with suppress(OSError):  # It may have been made for a private draft.
        if like and (readers := like.stat().st_mode & ~path.stat().st_mode & 0o044) & 0o004:
            path.chmod(path.stat().st_mode | readers)


def no_longer_shown(old: Path, new: bytes, folder: Path) -> Iterator[Notice]:
    """Copies that the document `old` shows and `new` does not. A site would still serve them."""
    with suppress(OSError):
        for name in sorted(names.names_in(old.read_bytes()) - names.names_in(new)):
            if (copy := folder / name).exists():
                fact = f"This document no longer shows {copy}. Delete it unless another does."
                yield Notice("unused-copy", fact, paths=[copy])


def copy_linked_pictures(document: Document, home: Path) -> Iterator[Notice]:
    """Copy Limner's own to where their links lead from `home`, and report the writer's.

    Those may hold the place where they were taken, and `home` may be published.
    """
    for source, own in {each.source: each.limner_id for each in document.pictures}.items():
        original = None if source.startswith(("/", "{")) else local_picture(document, source)
        if not (document.path and original):
            continue
        target = Path(os.path.realpath(home / original.relative_to(document.path.parent)))
        if own and target.is_relative_to(home) and not os.path.lexists(target):
            data = read_bytes(original, limits.PICTURE_BYTES, OutputError)
            write_copy(target, data, document.path)
        elif not (target.is_file() and filecmp.cmp(original, target)):
            fact = f"From {home}, the link {source} no longer leads to its picture."
            yield Notice("broken-link", fact, paths=[home])
