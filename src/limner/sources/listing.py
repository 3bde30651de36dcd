"""What a scan finds, before any picture is opened."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from limner.notices import Notice
from limner.progress import count, log


class Listing(NamedTuple):
    key: str  # A POSIX path such that `root / key` is the file.
    stamp: str  # Changes whenever the file, a sidecar or its manifest row does.
    sidecars: tuple[str, ...] = ()  # Names in the same folder, the most trusted first.
    columns: tuple[str, ...] = ()  # With `cells`, its row in a manifest.
    cells: tuple[str, ...] = ()


class Skipped(NamedTuple):
    path: str
    reason: str


@dataclass(slots=True)
class Scan:
    root: Path
    listings: list[Listing] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)  # Key prefixes that may still exist.
    empty: list[str] = field(default_factory=list)  # Prefixes of folders with nothing in them.
    fingerprint: str = ""  # Of all that the scan rests on; empty if that is more than one folder.
    unchanged: bool = False  # The fingerprint was the known one, so no manifest was read.

    def gone(self, known: Iterable[str]) -> list[str]:
        """The known keys whose pictures have left for good.

        A disk that is not mounted leaves an empty folder, so the pictures of one are kept.
        """
        empty, unreadable = set(self.empty), set(self.unreadable)
        gone, kept = [], Counter[str]()
        for key in sorted(set(known).difference(listing.key for listing in self.listings)):
            folders = [key[: end + 1] for end, mark in enumerate(key) if mark == "/"]
            if bare := empty.intersection(folders):
                kept.update(bare)
            elif unreadable.isdisjoint([key, *folders]):
                gone.append(key)
        for prefix, pictures in kept.items():
            folder = self.root / prefix
            fact = (
                f"{folder} is empty, as if it were not mounted, so the library keeps its "
                f"{count(pictures, 'picture')}. If they are gone for good, delete the folder too."
            )
            log.warning(Notice("empty-folder", fact, paths=[folder]))
        return gone
