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
    """Copy Limner's own to where their links lead from `home`, and report the writer's.

    Those may hold the place where they were taken, and `home` may be published.
    """
    for source, own in {each.source: each.limner_id for each in document.pictures}.items():
        if not (document.path and (original := local_picture(document, source))):
            continue
        target = Path(os.path.realpath(home / original.relative_to(document.path.parent)))
        if own and target.is_relative_to(home) and not os.path.lexists(target):
            data = read_bytes(original, limits.PICTURE_BYTES, OutputError)
            write_bytes(target, data, overwrite=False)
        elif not (target.is_file() and filecmp.cmp(original, target)):
            log.warning("From %s, the link %s no longer leads to its picture.", home, source)
