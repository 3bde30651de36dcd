"""The pictures that a document already links, when it is written to another folder."""

import filecmp
import os
from pathlib import Path

from limner.documents import limits
from limner.documents.model import Document
from limner.documents.reading import local_picture
from limner.errors import OutputError
from limner.files import read_bytes, write_bytes
from limner.progress import log


def bring_along(document: Document, home: Path) -> None:
    """Copy each to where its link leads from `home`, if that is within it and free."""
    for source in dict.fromkeys(picture.source for picture in document.pictures):
        if not (document.path and (original := local_picture(document, source))):
            continue
        target = Path(os.path.realpath(home / original.relative_to(document.path.parent)))
        if target.is_relative_to(home) and not os.path.lexists(target):
            data = read_bytes(original, limits.PICTURE_BYTES, OutputError)
            write_bytes(target, data, overwrite=False)
        elif not (target.is_file() and filecmp.cmp(original, target)):
            log.warning("From %s, the link %s no longer leads to its picture.", home, source)
