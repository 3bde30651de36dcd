"""Finding the file that a manifest's row means, though it was written on another computer."""

import os
import posixpath
import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from urllib.parse import unquote

from limner.errors import PictureError
from limner.sources.folder import PICTURES, Walk, why_unwanted
from limner.sources.listing import Listing, Scan

_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_JPEG = re.compile(r"\.jpeg$")
_DEEPEST = 64  # Folders of a foreign path that are compared.
_KEY = attrgetter("key")
_WEB = re.compile(r"https?://", re.IGNORECASE)


class Finder:
    """Lists only the folders that rows name, until a row's file is not where it says."""

    def __init__(self, found: Scan, everything: list[Listing] | None = None) -> None:
        """It searches `everything` if given, and tells `found` of empty and unreadable folders."""
        self._found, self._root = found, found.root
        self._everything = everything
        self._listings = {listing.key: listing for listing in everything or ()}
        self._listed: set[str] = set()

    def find(self, written: str, base: str = "") -> Listing:
        """The picture at a path relative to the folder `base`. Raises PictureError."""
        if listing := self._listings.get(base + written):
            return listing
        if _WEB.match(written):
            raise PictureError("a web address, not a file")
        if written.startswith("file://"):
            written = unquote(written.removeprefix("file://"))
        path = written.replace("\\", "/")
        if path.startswith("~/"):
            path = Path.home().as_posix() + path[1:]
        key = posixpath.normpath(path if _ABSOLUTE.match(path) else base + path)
        for root in (self._root, self._real_root):
            key = key.removeprefix(f"{root.as_posix()}/")
        folders = [] if _ABSOLUTE.match(key) else key.split("/")[:-1]
        if why := next(filter(None, map(why_unwanted, folders)), ""):
            raise PictureError(why)
        if listing := self._at(key):
            return listing
        if os.path.lexists(self._root / key):
            raise PictureError("not a picture that Limner reads")
        return self._search(key, base)

    def _at(self, key: str) -> Listing | None:
        prefix = key[: key.rfind("/") + 1]
        if key not in self._listings and prefix not in self._listed:
            self._listed.add(prefix)
            walk = Walk(self._root)
            walk.folder(prefix)
            self._listings.update((listing.key, listing) for listing in walk.scan.listings)
            if os.path.lexists(self._root / prefix):
                self._report(walk.scan)
        return self._listings.get(key)

    def _report(self, walked: Scan) -> None:
        self._found.unreadable += walked.unreadable
        self._found.empty += walked.empty

    def _search(self, key: str, base: str) -> Listing:
        """Allow another case, a missing suffix or folder, or another computer's leading folders."""
        foreign = _ABSOLUTE.match(key) is not None
        wanted = _fold(key if foreign else key.removeprefix(base)).split("/")
        by_path, by_name = self._index

        def at(parts: list[str]) -> list[Listing]:
            return _first_two(by_path.get(_fold(base) + "/".join(parts), []), base)

        found = at(wanted)
        if wanted[0] == _fold((self._real_root / base).name):
            found += at(wanted[1:])
        for depth in range(min(len(wanted), _DEEPEST), 0, -1) if foreign else ():
            found = found or at(wanted[-depth:])
        if not found and len(wanted) == 1:
            found = _first_two(by_name.get(wanted[0], []), base)
        if not found:
            raise PictureError("its file is missing")
        if len(found) > 1:
            raise PictureError(f"it could be {found[0].key} or {found[1].key}")
        return found[0]

    @cached_property
    def _real_root(self) -> Path:
        return self._root.resolve()

    @cached_property
    def _index(self) -> tuple[dict[str, list[Listing]], dict[str, list[Listing]]]:
        """By folded path and by folded name, each with its suffix and without, in order of key."""
        if self._everything is None:
            whole = Walk(self._root).everything().scan
            self._everything = whole.listings
            self._report(whole)
        by_path, by_name = defaultdict(list), defaultdict(list)
        for listing in sorted(self._everything, key=_KEY):
            path = _fold(listing.key)
            stem = path.rpartition(".")[0]
            is_bare = stem.rpartition("/")[2].rpartition(".")[2] not in PICTURES
            for spelling in (path, stem) if is_bare else (path,):
                by_path[spelling].append(listing)
                by_name[spelling.rpartition("/")[2]].append(listing)
        return by_path, by_name


def _first_two(listings: list[Listing], base: str) -> list[Listing]:
    """Of those within the folder `base`. Two are enough to show that a row is ambiguous."""
    start = bisect_left(listings, base, key=_KEY)
    return [listing for listing in listings[start : start + 2] if listing.key.startswith(base)]


def _fold(path: str) -> str:
    """Windows ignores case, macOS decomposes accents, and people write .jpeg for .jpg."""
    with suppress(UnicodeError):  # Under an ASCII locale, UTF-8 names arrive escaped.
        path = path.encode(errors="surrogateescape").decode()
    return _JPEG.sub(".jpg", unicodedata.normalize("NFC", path).casefold())
