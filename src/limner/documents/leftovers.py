"""Exported pictures that a document no longer shows, and that its site would still publish."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from limner.documents import formats, names
from limner.progress import log


def dropped_copies(old: Path, new: bytes, folder: Path) -> list[Path]:
    """Limner's copies in `folder` that the document `old` names, and its replacement does not."""
    with suppress(OSError):
        dropped = names.ids_in(old.read_bytes()) - names.ids_in(new)
        return sorted(path for path in folder.iterdir() if names.limner_id(path.name) in dropped)
    return []


def clear_away(copies: Iterable[Path], home: Path, *, shared: bool) -> None:
    """Delete those that no document in `home` names. Any page may use those of a shared folder."""
    for copy in copies:
        if shared:
            log.warning("This document no longer shows %s. Delete it unless another does.", copy)
            continue
        with suppress(OSError):
            beside = (path for path in home.iterdir() if formats.format_of(path.name))
            if not any(_may_show(document, copy) for document in beside):
                copy.unlink()


def _may_show(document: Path, copy: Path) -> bool:
    """It names the picture, and has no other copy in a folder of its own."""
    own = document.parent / names.pictures_folder(document.name) / copy.name
    has_its_own = own != copy and own.exists()
    return not has_its_own and names.limner_id(copy.name) in names.ids_in(document.read_bytes())
