"""Finding the file that a manifest's row means, though it was written on another computer."""

import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from limner.errors import PictureError
from limner.sources.folder import PICTURES, Walk
from limner.sources.listing import Listing

_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_JPEG = re.compile(r"\.jpeg$")
_WEB = re.compile(r"https?://", re.IGNORECASE)


class Finder:
    """Lists only the folders that rows name, until a row's file is not where it says."""

    def __init__(self, root: Path, everything: list[Listing] | None = None) -> None:
        self._root = root
        self._everything = everything
        self._listings = {listing.key: listing for listing in everything or ()}
        self._listed: set[str] = set()
        self.unreadable: list[str] = []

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
                self.unreadable += walk.scan.unreadable
        return self._listings.get(key)

    def _search(self, key: str, base: str) -> Listing:
        """Allow another case, a missing suffix or folder, or another computer's leading folders."""
        foreign = _ABSOLUTE.match(key) is not None
        wanted = _fold(key if foreign else key.removeprefix(base)).split("/")
        matches: dict[int, list[Listing]] = defaultdict(list)
        for listing in self._by_name.get(wanted[-1], ()):
            if listing.key.startswith(base):
                folders = _fold(listing.key.removeprefix(base)).split("/")[:-1]
                home = _fold((self._real_root / base).name)
                if folders == wanted[:-1] or [home, *folders] == wanted[:-1]:
                    matches[len(wanted) + 1].append(listing)
                elif foreign and folders == wanted[-1 - len(folders) : -1]:
                    matches[len(folders) + 1].append(listing)
                elif len(wanted) == 1:
                    matches[0].append(listing)
        if not matches:
            raise PictureError("its file is missing")
        best = matches[max(matches)]
        if len(best) > 1:
            raise PictureError(f"it could be {best[0].key} or {best[1].key}")
        return best[0]

    @cached_property
    def _real_root(self) -> Path:
        return self._root.resolve()

    @cached_property
    def _by_name(self) -> dict[str, list[Listing]]:
        if self._everything is None:
            whole = Walk(self._root).everything().scan
            self._everything = whole.listings
            self.unreadable += whole.unreadable
        index = defaultdict(list)
        for listing in self._everything:
            name = _fold(listing.key.rpartition("/")[2])
            index[name].append(listing)
            if (stem := name.rpartition(".")[0]).rpartition(".")[2] not in PICTURES:
                index[stem].append(listing)
        return index


def _fold(path: str) -> str:
    """Windows ignores case, macOS decomposes accents, and people write .jpeg for .jpg."""
    with suppress(UnicodeError):  # Under an ASCII locale, UTF-8 names arrive escaped.
        path = path.encode(errors="surrogateescape").decode()
    return _JPEG.sub(".jpg", unicodedata.normalize("NFC", path).casefold())
