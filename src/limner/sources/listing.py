"""What a scan finds, before any picture is opened."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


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
    fingerprint: str = ""  # Of all that the scan rests on; empty if that is more than one folder.
    unchanged: bool = False  # The fingerprint was the known one, so no manifest was read.
