"""A document with the pictures that it links, in a ZIP file, to download or drop back."""

import io
import mimetypes
import posixpath
import zlib
from collections.abc import Mapping
from pathlib import PurePosixPath, PureWindowsPath
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from limner.documents.formats import format_of
from limner.documents.limits import MB
from limner.errors import DocumentError
from limner.files import reason

LARGEST = 256 * MB  # Unpacked.


def unpacked(data: bytes, name: str) -> tuple[bytes, str, dict[str, bytes]]:
    """The document's bytes and name, and the pictures by their paths from its folder."""
    if not name.lower().endswith(".zip"):
        return data, name, {}
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST:
                raise ValueError(f"it unpacks to more than the limit of {LARGEST // MB} MB")
            members = [each for each in archive.namelist() if "/." not in f"/{each}"]
            documents = list(filter(format_of, members))
            if len(documents) != 1:
                raise ValueError(f"it holds {len(documents)} documents, and not one")
            home = posixpath.dirname(documents[0]) or "."
            pictures = {
                posixpath.relpath(f"/{member}", f"/{home}"): archive.read(member)
                for member in members
                if (mimetypes.guess_file_type(member)[0] or "").startswith("image/")
            }
            return archive.read(documents[0]), PurePosixPath(documents[0]).name, pictures
    except (BadZipFile, ValueError, RuntimeError, EOFError, OSError, zlib.error) as problem:
        raise DocumentError(f"Cannot read {name}: {reason(problem)}.") from None


def with_files(name: str, data: bytes, files: Mapping[str, bytes]) -> tuple[str, bytes]:
    """A download, with those of `files` whose links lead into its own folder."""
    inside = {
        posixpath.normpath(link): content
        for link, content in files.items()
        if not PureWindowsPath(link).anchor and ".." not in PureWindowsPath(link).parts
    }
    if not inside:
        return name, data
    is_zip = name.endswith(".zip")
    packed = io.BytesIO(data if is_zip else b"")
    with ZipFile(packed, "a") as archive:
        if not is_zip:
            archive.writestr(name, data, ZIP_DEFLATED)
        for path in sorted(inside.keys() - set(archive.namelist())):
            archive.writestr(path, inside[path])
    return f"{PurePosixPath(name).stem}.zip", packed.getvalue()
