"""A folder or a manifest on this computer. Scanning opens no picture."""

import hashlib
import posixpath
from collections import Counter
from contextlib import suppress
from operator import attrgetter
from pathlib import Path

from limner.errors import PictureError, SourceError
from limner.files import reason
from limner.sources.finder import Finder
from limner.sources.folder import Walk
from limner.sources.listing import Listing, Scan, Skipped
from limner.sources.manifest import Row, read_manifest
from limner.version import __version__


def scan(location: Path, known: str = "") -> Scan:
    """A folder gives all its pictures, described by its manifests. A manifest gives its rows.

    A folder whose fingerprint is the `known` one is only walked.
    """
    location = location.absolute()
    try:
        location.stat()
    except (OSError, ValueError) as problem:
        raise SourceError(f"Cannot read {location}: {reason(problem)}.") from None
    return _scan_folder(location, known) if location.is_dir() else _scan_manifest(location)


def _scan_manifest(path: Path) -> Scan:
    found, finder = Scan(path.parent), Finder(path.parent)
    found.listings += _described(path.name, finder, found).values()
    found.unreadable += finder.unreadable
    return found


def _scan_folder(root: Path, known: str) -> Scan:
    walk = Walk(root).everything()
    found = walk.scan
    found.fingerprint = _fingerprint(walk)
    found.unchanged = found.fingerprint == known
    if found.unchanged or not (walk.manifests or walk.tables):
        return found
    finder, skipped = Finder(root, found.listings), len(found.skipped)
    listings = {listing.key: listing for listing in found.listings}
    per_folder = Counter(map(posixpath.dirname, walk.manifests))
    if not per_folder[""]:
        listings.update(_described_by_any(list(walk.tables), finder, found))
    for key in walk.manifests:  # Outermost first, so the nearest manifest has the last word.
        folder = posixpath.dirname(key)
        try:
            if per_folder[folder] > 1:
                twins = [twin for twin in walk.manifests if posixpath.dirname(twin) == folder]
                raise SourceError(
                    f"{root} has both {twins[0]} and {twins[1]}. Remove one, or name it instead "
                    "of the folder."
                )
            listings.update(_described(key, finder, found))
        except SourceError as problem:
            if not folder:
                raise
            found.skipped.append(Skipped(key, reason(problem)))
    if len(listings) > len(found.listings) or len(found.skipped) > skipped:
        found.fingerprint = ""  # A row names, or may name, a file that the walk did not see.
    found.listings = list(listings.values())
    found.unreadable += finder.unreadable
    return found


def _fingerprint(walk: Walk) -> str:
    found = walk.scan
    parts = [
        __version__,
        repr((walk.manifests, walk.tables, found.skipped)),
        *map(attrgetter("key"), found.listings),
        *map(attrgetter("stamp"), found.listings),
    ]
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()


def _described_by_any(tables: list[str], finder: Finder, found: Scan) -> dict[str, Listing]:
    """A table of any name is the folder's manifest if it names most pictures, or few others."""
    fitting = {}
    for key in tables:
        trial = Scan(found.root)
        with suppress(SourceError):
            listings = _described(key, finder, trial)
            if len(listings) > min(len(trial.skipped), len(found.listings) / 2):
                fitting[key] = listings, trial.skipped
    if len(fitting) == 1:
        [(listings, skipped)] = fitting.values()
        found.skipped += skipped
        return listings
    why = "several tables describe these pictures. Name one instead of the folder"
    found.skipped += [Skipped(key, why) for key in fitting]
    return {}


def _described(manifest: str, finder: Finder, found: Scan) -> dict[str, Listing]:
    """The listings of a manifest's rows. Rows that cannot be used are added to `found.skipped`."""
    base = manifest[: manifest.rfind("/") + 1]

    def skip(row: Row, why: str) -> None:
        where = f"{manifest}, {row.place}"
        found.skipped.append(Skipped(f"{row.file} ({where})" if row.file else where, why))

    listings: dict[str, Listing] = {}
    rows: dict[str, Row] = {}
    for row in read_manifest(found.root / manifest):
        try:
            listing = _listing(row, base, finder)
        except PictureError as problem:
            skip(row, str(problem))
            continue
        if listings.setdefault(listing.key, listing) != listing:
            # A row that had to be searched for yields to one that names the file in full.
            key = listing.key.removeprefix(base)
            if _names_in_full(row, key) and not _names_in_full(rows[listing.key], key):
                listings[listing.key] = listing
                row, rows[listing.key] = rows[listing.key], row
            skip(row, "another row describes the same file")
        rows.setdefault(listing.key, row)
    return listings


def _names_in_full(row: Row, key: str) -> bool:
    return row.file.replace("\\", "/").endswith(key)


def _listing(row: Row, base: str, finder: Finder) -> Listing:
    if not row.file:
        raise PictureError("the row names no file")
    listing = finder.find(row.file, base)
    text = "\0".join(row.columns + row.cells).encode(errors="surrogatepass")
    stamp = f"{listing.stamp} {hashlib.blake2b(text, digest_size=8).hexdigest()}"
    return Listing(listing.key, stamp, listing.sidecars, row.columns, row.cells)
