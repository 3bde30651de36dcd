"""Walking a folder of pictures as people really keep them."""

# ruff: noqa: SIM905

import errno
import os
import stat
import sys
import unicodedata
from collections import deque
from itertools import repeat
from pathlib import Path

from limner.errors import SourceError
from limner.files import reason
from limner.pictures import marks
from limner.sources.folder_notes import is_folder_notes
from limner.sources.listing import Listing, Scan, Skipped
from limner.sources.sidecars import SIDECAR_SUFFIXES, sidecars_of

PICTURES = frozenset("jpg jpeg jpe jfif png webp heic heif hif avif gif tif tiff svg".split())
MANIFESTS = frozenset(f"pictures.{suffix}" for suffix in ("csv", "tsv", "xlsx", "json", "jsonl"))

_TABLES, _LARGEST_TABLE = ("csv", "tsv", "xlsx", "xls", "ods"), 16 * 2**20
_RAW = frozenset("3fr arw cr2 cr3 crw dng erf iiq nef nrw orf pef raf raw rw2 srw x3f".split())
_UNSUPPORTED = frozenset("ai bmp eps jp2 jxl psd svgz xcf".split())
_SYSTEM_FOLDERS = frozenset(
    "@eadir|@recycle|@recently-snapshot|#recycle|#snapshot|$recycle.bin|__macosx|lost+found"
    "|system volume information|node_modules".split("|")
)
# As systems, cloud exports and photo managers name them.
_UNWANTED_FOLDERS = {
    name: why
    for why, names in {
        marks.TRASHED: "bin|trash|trashbin|files_trashbin|recycle bin|recycler|deleted"
        "|deleted items|deleted photos|recently deleted|network trash folder|papierkorb"
        "|zuletzt gelöscht|corbeille|papelera|cestino|lixeira|prullenbak|papperskorg|papirkurv"
        "|kosz|корзина|ゴミ箱|回收站|휴지통",
        marks.REJECTED: "rejected|rejects",
        marks.HIDDEN: "hidden|hidden album|locked folder|secure folder|personal vault"
        "|gesperrter ordner|dossier verrouillé|carpeta privada",
    }.items()
    for name in names.split("|")
}
_PHOTO_LIBRARIES = ("photoslibrary", "photolibrary", "aplibrary")
_LITTER = (".ds_store", "thumbs.db", "desktop.ini", ".directory", ".keep", ".gitkeep")
_NO_MEDIA = ".nomedia"  # Hides its folder from Android's galleries.
_HAS_HIDDEN_FLAG = sys.platform in ("win32", "darwin")
_READER = 3  # Part of each stamp. Raise it when more is read from a file, to have all read again.
_USUAL = (".jpg", ".JPG", ".png", ".jpeg", ".HEIC", ".heic", ".webp", ".tif", ".svg", ".PNG")
# Stats relative to an open folder spare the kernel a walk down the whole path.
_BY_DESCRIPTOR = os.scandir in os.supports_fd


class Walk:
    """Lists folders into a Scan."""

    def __init__(self, root: Path) -> None:
        self.scan = Scan(root)
        self.manifests: dict[str, str] = {}  # The stamp of each key.
        self.tables: dict[str, str] = {}  # Others at the top, which may be manifests too.
        self._folders: deque[str] = deque()
        self._linked_folders: deque[str] = deque()

    def everything(self) -> Walk:
        """Links come last, so that a folder that is reached twice keeps its real name."""
        root = self.scan.root
        seen = {_identity(parent) for parent in root.resolve().parents}
        self._folders.append("")
        while queue := self._folders or self._linked_folders:
            prefix = queue.popleft()
            identity = _identity(root / prefix)
            if identity and identity in seen:
                self._skip(prefix, "a link to a folder that is already included, or above it")
            else:
                seen.add(identity)
                self.folder(prefix, unasked=bool(prefix))
        return self

    def folder(self, prefix: str, unasked: bool = False) -> None:
        """List one folder. Its `prefix` is empty or ends with a slash.

        One that is listed `unasked` may hide itself.
        """
        path = self.scan.root / prefix
        try:
            if not _BY_DESCRIPTOR:
                return self._list(prefix, path, unasked)
            descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
            try:
                return self._list(prefix, descriptor, unasked)
            finally:
                os.close(descriptor)
        except (OSError, ValueError) as problem:
            if not prefix:
                raise SourceError(f"Cannot read {path}: {reason(problem)}.", paths=[path]) from None
            self._skip(prefix, f"an unreadable folder ({reason(problem).lower()})")
            self.scan.unreadable.append(prefix)

    def _list(self, prefix: str, folder: Path | int, unasked: bool) -> None:
        stamps: dict[str, str] = {}
        others: list[os.DirEntry[str]] = []
        infix = marks.NAME_INFIX
        with os.scandir(folder) as entries:
            for entry in entries:  # A rescan is little more than this loop.
                name = entry.name
                if name.endswith(_USUAL) and name[0] != "." and infix not in name:
                    try:
                        if entry.is_file() and not (_HAS_HIDDEN_FLAG and _is_hidden(entry.stat())):
                            stamps[name] = _stamp(entry.stat())
                            continue
                    except OSError:
                        pass
                others.append(entry)

        if unasked and any(entry.name == _NO_MEDIA for entry in others):
            self._skip(prefix, marks.HIDDEN)
            return
        if prefix and not stamps and all(entry.name.lower() in _LITTER for entry in others):
            self.scan.empty.append(prefix)

        sidecars: dict[str, tuple[str, str]] = {}
        raws: list[str] = []
        for entry in sorted(others, key=lambda entry: entry.name):
            self._sort(prefix, entry, stamps, sidecars, raws)
        if raws:
            stems = {name.rpartition(".")[0].lower() for name in stamps}
            for name in raws:
                if name.rpartition(".")[0].lower() not in stems:
                    self._skip(prefix + name, "a RAW file with no JPEG beside it")

        if not sidecars:
            # NamedTuple's own constructor is written in Python, which a rescan would feel.
            names, nothing = sorted(stamps), repeat(())
            keys = map(prefix.__add__, names)
            fields = zip(keys, map(stamps.get, names), nothing, nothing, nothing, strict=False)
            self.scan.listings += map(tuple.__new__, repeat(Listing), fields)
            return
        notes = list(filter(is_folder_notes, sidecars))
        for name in sorted(stamps):
            found = [sidecars[one] for one in sidecars_of(name, sidecars) + notes]
            stamp = " ".join([stamps[name], *(stamp for _, stamp in found)])
            self.scan.listings.append(Listing(prefix + name, stamp, tuple(n for n, _ in found)))

    def _sort(
        self,
        prefix: str,
        entry: os.DirEntry[str],
        stamps: dict[str, str],
        sidecars: dict[str, tuple[str, str]],
        raws: list[str],
    ) -> None:
        """Put an entry where it belongs."""
        name, key = entry.name, prefix + entry.name
        lower = name.lower()
        suffix = lower.rpartition(".")[2] if "." in lower else ""
        is_hidden = name[0] == "." and not is_folder_notes(name)
        if is_hidden or lower in _SYSTEM_FOLDERS or suffix == "lrdata":
            if suffix in PICTURES or entry.is_dir(follow_symlinks=False):
                self._skip(key, "hidden, or kept by the system")
            return
        try:
            status = entry.stat()
        except OSError as problem:
            gone = problem.errno in (errno.ENOENT, errno.ELOOP)
            self._skip(key, "a broken link" if gone else reason(problem).lower())
            if suffix not in PICTURES:  # It may lead to a disk that is not mounted.
                self.scan.unreadable.append(f"{key}/")
            elif not gone:
                self.scan.unreadable.append(key)
            return
        is_folder = stat.S_ISDIR(status.st_mode)
        if (is_folder or suffix in PICTURES) and _is_hidden(status):
            self._skip(key, marks.HIDDEN)
        elif is_folder and (why := why_unwanted(name)):
            self._skip(key, why)
        elif is_folder and suffix in _PHOTO_LIBRARIES:
            self._skip(key, "a Photos library, which also holds hidden and deleted photos")
        elif is_folder:
            (self._linked_folders if entry.is_symlink() else self._folders).append(f"{key}/")
        elif not stat.S_ISREG(status.st_mode):
            if suffix in PICTURES:
                self._skip(key, "not a file")
        elif suffix in PICTURES and marks.is_export_name(name):
            self._skip(key, marks.REASON)
        elif suffix in PICTURES:
            stamps[name] = _stamp(status)
        elif (suffix in SIDECAR_SUFFIXES and lower not in MANIFESTS) or is_folder_notes(name):
            sidecars[lower] = name, _stamp(status)
        elif lower in MANIFESTS:
            self.manifests[key] = _stamp(status)
        elif suffix in _TABLES and not prefix and status.st_size <= _LARGEST_TABLE:
            self.tables[key] = _stamp(status)
        elif suffix in _RAW:
            raws.append(name)
        elif suffix in _UNSUPPORTED:
            self._skip(key, "a format that Limner does not read")

    def _skip(self, key: str, why: str) -> None:
        self.scan.skipped.append(Skipped(key.rstrip("/"), why))


def why_unwanted(folder: str) -> str:
    """The reason to leave out a folder of this name, if there is one."""
    return _UNWANTED_FOLDERS.get(unicodedata.normalize("NFC", folder).lower().strip("_ "), "")


def _is_hidden(status: os.stat_result) -> bool:
    """By the flag that Windows and macOS keep."""
    on_windows = getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
    return bool(on_windows or getattr(status, "st_flags", 0) & stat.UF_HIDDEN)


def _stamp(status: os.stat_result) -> str:
    # Tag editors can keep both the size and the modification time, but not the change time.
    # A hash of integers is the same in every process, and far quicker than formatting them.
    return hex(hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, _READER)))


def _identity(folder: Path) -> tuple[int, int] | None:
    try:
        status = folder.stat()
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if status.st_ino else None
