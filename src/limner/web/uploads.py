"""The documents that programs have open. One that is dropped from memory is sent again."""

import hashlib
from collections import OrderedDict
from pathlib import PureWindowsPath
from threading import Lock

from limner.documents.limits import MB
from limner.documents.model import Document
from limner.documents.reading import parse_document
from limner.web.problems import Refusal

MOST_DOCUMENTS = 32
MOST_BYTES = 128 * MB


def bare_name(name: str) -> str:
    """It comes back in a header and in a ZIP file, where it must not be a path."""
    return "".join(filter(str.isprintable, PureWindowsPath(name).name))


class Uploads:
    def __init__(self) -> None:
        self._documents: OrderedDict[str, Document] = OrderedDict()
        self._lock = Lock()

    def add(self, data: bytes, name: str) -> tuple[str, Document]:
        """The id depends only on the name and the bytes, so it outlives the server."""
        name = bare_name(name)
        document = parse_document(data, name)
        id = hashlib.sha256(f"{name}\0".encode() + data).hexdigest()[:32]
        with self._lock:
            kept = self._documents
            kept[id] = document
            kept.move_to_end(id)
            while (
                len(kept) > MOST_DOCUMENTS or sum(len(d.data) for d in kept.values()) > MOST_BYTES
            ):
                kept.popitem(last=False)
        return id, document

    def get(self, id: str) -> Document:
        with self._lock:
            if id not in self._documents:
                raise Refusal(404, "no-document", "That document is not here. Upload it again.")
            self._documents.move_to_end(id)
            return self._documents[id]
