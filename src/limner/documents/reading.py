"""From a file or an upload to a Document."""

import os
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from limner.documents import formats, limits
from limner.documents.model import Document, ExistingPicture
from limner.errors import DocumentError, LimnerError
from limner.files import read_bytes

_LARGEST = {"docx": limits.DOCX_BYTES, "html": limits.HTML_BYTES}
_OTHER_KINDS = {b"{\\rtf": "RTF", b"%PDF-": "a PDF"}
_PICTURE_SUFFIXES = {
    *(".avif", ".bmp", ".gif", ".heic", ".heif", ".jfif", ".jpeg", ".jpg"),
    *(".png", ".svg", ".tif", ".tiff", ".webp"),
}


def read_document(path: Path) -> Document:
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        raise DocumentError(f"{path} is a folder. Name the documents in it.")
    data = read_bytes(path, _largest(_format(str(path))), DocumentError)
    return _parse(data, path.name, path)


def parse_document(data: bytes, name: str) -> Document:
    """Read an upload. Nothing that it names is ever opened or fetched."""
    return _parse(data, name, None)


def existing_picture_bytes(document: Document, existing: ExistingPicture) -> bytes | None:
    """The picture as embedded in the document, or from the local file that it names."""
    if existing.data is not None:
        return existing.data
    path = local_picture(document, existing.source)
    try:
        return read_bytes(path, limits.PICTURE_BYTES) if path else None
    except LimnerError:
        return None


def local_picture(document: Document, source: str) -> Path | None:
    """The picture file that a relative link names, if there is one."""
    if document.path is None or document.format == "docx":
        return None
    link = unquote(source.partition("#")[0].partition("?")[0]).replace("\\", "/")
    if link.startswith("/") or ":" in link.partition("/")[0]:
        return None
    if PurePosixPath(link).suffix.lower() not in _PICTURE_SUFFIXES:
        return None
    path = document.path.parent / link
    try:
        return path if path.is_file() else None
    except OSError:
        return None


def _format(name: str) -> str:
    if format := formats.format_of(name):
        return format
    raise DocumentError(
        f"Cannot read {name}: unsupported type of document. Save it as .md, .html, .docx or .txt."
    )


def _largest(format: str) -> int:
    return _LARGEST.get(format, limits.TEXT_BYTES)


def _parse(data: bytes, name: str, path: Path | None) -> Document:
    format = _format(name)
    try:
        if len(data) > _largest(format):
            raise DocumentError(f"it is over the limit of {_largest(format) // limits.MB} MB")
        if not data or data.isspace():
            raise DocumentError("it is empty")
        if kind := _OTHER_KINDS.get(data[:5]):
            raise DocumentError(f"it is {kind} under another name. Save it as .docx or .txt")
        found = formats.load(format).read(data, name)
    except LimnerError as problem:
        cause = str(problem).rstrip(".")
        raise DocumentError(
            f"Cannot read {path or name}: {cause[:1].lower()}{cause[1:]}."
        ) from problem
    if not found.paragraphs:
        raise DocumentError(f"{path or name} has no paragraphs of prose to illustrate.")
    # The document's own pictures must still be found after a change of directory.
    path = path and path.absolute()
    return Document(
        name, format, data, path, found.title, found.paragraphs, found.pictures, found.anchors
    )
