"""From a path, a text or an upload to a Document."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path, PurePath, PurePosixPath
from typing import IO
from urllib.parse import unquote

from limner.documents import formats, limits
from limner.documents.dates import date_in_path
from limner.documents.formats import FORMATS, Format
from limner.documents.model import Document, ExistingPicture
from limner.documents.sites import find_site
from limner.errors import DocumentError, LimnerError
from limner.files import PathLike, read_bytes, reason
from limner.notices import Notice

NO_PROSE = "no-prose"  # The code of the error for a document with nothing to illustrate.
_OTHER_KINDS = {b"{\\rtf": "RTF", b"%PDF-": "a PDF"}
PICTURE_SUFFIXES = {
    *(".avif", ".bmp", ".gif", ".heic", ".heif", ".jfif", ".jpeg", ".jpg"),
    *(".png", ".svg", ".tif", ".tiff", ".webp"),
}


@dataclass(frozen=True, slots=True)
class Text:
    """A document that is not a file. `format` is the ending that it would have, such as "html"."""

    content: str | bytes = field(repr=False)
    format: str = "md"


DocumentSource = PathLike | Text | bytes | IO[str] | IO[bytes] | Document


def open_document(source: DocumentSource) -> Document:
    """Only a document that is given by its path may name other files."""
    if isinstance(source, Document):
        return source
    if isinstance(source, Text):
        return _from_text(source)
    if isinstance(source, bytes | bytearray | memoryview):
        return _from_text(Text(bytes(source), _suffix_by_content(source)))
    if isinstance(source, str) and _is_prose(source):
        raise DocumentError(
            "That string names no document. To illustrate a text itself, pass limner.Text(text)."
        )
    if isinstance(source, str | os.PathLike):
        return read_document(Path(os.fsdecode(source)))
    if hasattr(source, "read"):
        return _from_open_file(source)
    raise DocumentError(
        f"A document is a path, a limner.Text, bytes or an open file, not {type(source).__name__}."
    )


def _is_prose(name: str) -> bool:
    if os.path.lexists(name):
        return False
    has_suffix = re.search(r"\w\.[A-Za-z]\w{1,7}\Z", name[-20:]) or formats.format_of(name)
    return "\n" in name or len(name) > 1000 or not (has_suffix or re.fullmatch(r"[!-~]+", name))


def _suffix_by_content(content: str | bytes) -> str:
    data = content[:1000].encode(errors="replace") if isinstance(content, str) else content
    known = (f for f in FORMATS.values() if f.signature and re.search(f.signature, data))
    return next(known, FORMATS["markdown"]).suffixes[0]


def _from_open_file(file: IO[str] | IO[bytes]) -> Document:
    name = getattr(file, "name", "")
    name = PurePath(name).name if isinstance(name, str | PurePath) else ""
    format = formats.format_of(name)
    try:
        content = file.read((format.largest if format else limits.DOCX_BYTES) + 1)
    except (OSError, ValueError) as problem:
        raise DocumentError(f"Cannot read the open file: {reason(problem)}.") from problem
    if format:
        return _from_text(Text(content, format.name), name)
    return _from_text(Text(content, _suffix_by_content(content)))


def _from_text(text: Text, name: str = "") -> Document:
    content, ending = text.content, str(text.format).lower().removeprefix(".")
    suffix = FORMATS[ending].suffixes[0] if ending in FORMATS else f".{ending}"
    if "/" in ending:  # A media type, as a web request gives it.
        import mimetypes

        suffix = mimetypes.guess_extension(ending.partition(";")[0].strip()) or ""
    if suffix not in formats.SUFFIXES:
        raise DocumentError(f"A text's format is one of {formats.usual_suffixes()}.")
    if isinstance(content, str):
        if not formats.SUFFIXES[suffix].is_text:
            raise DocumentError(f"A {suffix} document is bytes, not a string.")
        # Python keeps the stray bytes of what it has read as lone surrogates.
        content = re.sub("[\ud800-\udc7f\udd00-\udfff]", "\ufffd", content)
        content = content.encode(errors="surrogateescape")
    if not isinstance(content, bytes | bytearray | memoryview):
        raise DocumentError(f"A text is a string or bytes, not {type(content).__name__}.")
    return parse_document(bytes(content), name or f"text{suffix}")


def read_document(path: Path) -> Document:
    if path.is_dir():
        raise DocumentError(f"{path} is a folder. Name the documents in it.", paths=[path])
    if _is_prose(str(path)):
        raise DocumentError(f"There is no file {path!s:.60}. Name a document, not its text.")
    data = read_bytes(path, _format(path).largest, DocumentError)
    return _parse(data, path.name, path)


def parse_document(data: bytes, name: str) -> Document:
    """Read an upload. Nothing that it names is ever opened or fetched."""
    return _parse(data, name, None)


def existing_picture_bytes(document: Document, existing: ExistingPicture) -> bytes | None:
    """The picture as embedded in the document, or from the local file that it names."""
    if existing.data is not None:
        return existing.data
    if data := document.attached.get(file_link(existing.source)):
        return data
    path = local_picture(document, existing.source)
    try:
        return read_bytes(path, limits.PICTURE_BYTES) if path else None
    except LimnerError:
        return None


def file_link(source: str) -> str:
    return unquote(source.partition("#")[0].partition("?")[0])


def local_picture(document: Document, source: str) -> Path | None:
    """The picture file that a link names, from its folder or within its site, if there is one."""
    if document.path is None or not FORMATS[document.format].is_text:
        return None
    link = file_link(source).replace("\\", "/")
    if ":" in link.partition("/")[0] or PurePosixPath(link).suffix.lower() not in PICTURE_SUFFIXES:
        return None
    path: Path | None = document.path.parent / link
    if link.startswith(("/", "{")):
        site = find_site(document.path)
        path = site.file_at(link) if site else None
    try:
        return path if path and path.is_file() else None
    except OSError:
        return None


def _format(name: Path | str) -> Format:
    if format := formats.format_of(str(name)):
        return format
    raise DocumentError(
        f"Cannot read {name}: unsupported type of document. Save it as {formats.usual_suffixes()}.",
        paths=[name],
    )


def _parse(data: bytes, name: str, path: Path | None) -> Document:
    format = _format(name)
    if not data or data.isspace():
        fact = f"Cannot read {path or name}: it is empty."
        raise DocumentError(Notice(NO_PROSE, fact, paths=[path]))
    try:
        if len(data) > format.largest:
            raise DocumentError(f"it is over the limit of {format.largest // limits.MB} MB")
        if kind := _OTHER_KINDS.get(data[:5]):
            raise DocumentError(f"it is {kind} under another name. Save it as .docx or .txt")
        found = format.handler.read(data, path.absolute() if path else PurePath(name))
    except LimnerError as problem:
        cause = str(problem).rstrip(".")
        raise DocumentError(
            f"Cannot read {path or name}: {cause[:1].lower()}{cause[1:]}.", paths=[path]
        ) from problem
    if not found.paragraphs:
        fact = f"{path or name} has no paragraphs of prose to illustrate."
        if format.name == "markdown" and re.match(rb"\s*<[a-z]", data):
            fact += " It was read as Markdown. If it is HTML, give that as its format or ending."
        elif format.name == "markdown" and re.search(rb"(?m)\A[^`~]*^( {4}|\t)\s*\S", data[:2000]):
            fact += " Markdown takes indented lines for code, so remove their indent."
        raise DocumentError(Notice(NO_PROSE, fact, paths=[path]))
    # The document's own pictures must still be found after a change of directory.
    path = path and path.absolute()
    date = (found.date_is_stated and found.date) or date_in_path(path or PurePath(name))
    return Document(
        name,
        format.name,
        data,
        path,
        found.title,
        found.paragraphs,
        found.pictures,
        found.anchors,
        date or found.date,
        bool(date),
        found.tags,
        found.free_slides,
        found.wishes,
    )
