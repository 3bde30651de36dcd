"""Finds a picture again by its content, after its file was renamed or moved."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePath

from limner.errors import PictureError
from limner.notices import Notice
from limner.pictures.files import is_unchanged
from limner.pictures.record import Picture

MOST_FILES = 200_000


def relocated(picture: Picture) -> Picture:
    """Another file at a picture's path must never be published under its caption and credit."""
    if picture.service or not picture.path:
        return picture
    for path in islice(_nearby(picture.path, picture.group), MOST_FILES):
        with suppress(OSError, PictureError):
            same_size = picture.file_size in (0, path.stat().st_size) or path == picture.path
            if same_size and is_unchanged(found := replace(picture, path=path)):
                return found
        if not picture.content:  # Any file would pass for it.
            break
    state = "is not the picture that was chosen" if os.path.lexists(picture.path) else "is gone"
    fact = f"{picture.path} {state}, and no file near it is that picture. Choose another."
    raise PictureError(Notice("picture-gone", fact, paths=[picture.path]))


def _nearby(path: Path, group: str) -> Iterator[Path]:
    """Itself, its folder, and then the rest of its source, which `group` is a path within."""
    yield path
    depth = len(parts := PurePath(group).parts)
    root = (
        path.parents[depth]
        if 0 < depth < len(path.parents) and path.parent.parts[-depth:] == parts
        else None
    )
    for top in filter(None, (path.parent, root)):
        for folder, inner, names in top.walk():
            inner[:] = [name for name in inner if folder / name != path.parent]
            yield from (folder / name for name in names)
