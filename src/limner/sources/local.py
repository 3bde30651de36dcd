"""A folder, a manifest, a picture or records of pictures on this computer. None is opened."""

import hashlib
import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter
from pathlib import Path

from limner.errors import PictureError, SourceError
from limner.files import reason
from limner.notices import Notice
from limner.progress import log
from limner.sources.columns import KEPT_WHEN_OUTRANKED
from limner.sources.finder import Finder
from limner.sources.folder import PICTURES, Walk
from limner.sources.listing import Listing, Scan, Skipped
from limner.sources.manifest import UNRELATED, Row, read_manifest
from limner.sources.records import Record, read_records
from limner.version import __version__


def scan(location: Path, known: str = "") -> Scan:
    """A folder gives all its pictures, described by its manifests. A manifest gives its rows.

    A folder whose fingerprint is the `known` one is only walked.
    """
    location = location.absolute()
    try:
        location.stat()
    except (OSError, ValueError) as problem:
        raise SourceError(f"Cannot read {location}: {reason(problem)}.", paths=[location]) from None
    if location.is_dir():
        return _scan_folder(location, known)
    is_picture = location.suffix[1:].lower() in PICTURES
    return _scan_picture(location) if is_picture else _scan_manifest(location)


def scan_records(records: Iterable[Record]) -> Scan:
    """Mappings with a manifest's column names. The root is the folder that holds all the files."""
    root, rows = read_records(records)
    found = Scan(root)
    found.listings += _listings(rows, "", Finder(found, []), found).values()
    return found


def _scan_picture(path: Path) -> Scan:
    """With its sidecars, and its row in the manifest beside it."""
    walk = Walk(path.parent)
    walk.folder("")
    near, found = walk.scan, Scan(path.parent)
    finder = Finder(near, near.listings)
    found.skipped += [skipped for skipped in near.skipped if skipped.path == path.name]
    if not found.skipped:
        listings = {(listing := finder.find(path.name)).key: listing}
        for key in walk.manifests:
            _overlay(listings, _described(key, finder, near))
        found.listings.append(listings[listing.key])
    return found


def _scan_manifest(path: Path) -> Scan:
    found = Scan(path.parent)
    found.listings += _described(path.name, Finder(found), found).values()
    return found


def _scan_folder(root: Path, known: str) -> Scan:
    walk = Walk(root).everything()
    found = walk.scan
    found.fingerprint = _fingerprint(walk)
    found.unchanged = found.fingerprint == known
    if found.unchanged or not (walk.manifests or walk.tables):
        return found
    finder, skipped = Finder(found, found.listings), len(found.skipped)
    listings = {listing.key: listing for listing in found.listings}
    per_folder = defaultdict(list)
    for key in walk.manifests:
        per_folder[posixpath.dirname(key)].append(key)
    if "" not in per_folder:
        _overlay(listings, _described_by_any(list(walk.tables), finder, found))
    for folder, keys in per_folder.items():  # Outermost first, so the nearest has the last word.
        try:
            if len(keys) > 1:
                fact = f"{root} has both {keys[0]} and {keys[1]}."
                raise SourceError(
                    f"{fact} Remove one, or name it instead of the folder.", None, [root]
                )
            _overlay(listings, _described(keys[0], finder, found))
        except SourceError as problem:
            if not folder:
                raise
            why = reason(problem).replace(f"{root}{os.sep}", "").replace(str(root), root.name)
            found.skipped += [Skipped(key, why) for key in keys]
    if len(listings) > len(found.listings) or len(found.skipped) > skipped:
        found.fingerprint = ""  # A row names, or may name, a file that the walk did not see.
    found.listings = list(listings.values())
    return found


def _fingerprint(walk: Walk) -> str:
    found = walk.scan
    parts = [
        __version__,
        repr((walk.manifests, walk.tables, found.skipped, found.empty)),
        *map(attrgetter("key"), found.listings),
        *map(attrgetter("stamp"), found.listings),
    ]
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()


def _described_by_any(tables: list[str], finder: Finder, found: Scan) -> dict[str, Listing]:
    """A table of any name is the folder's manifest if it names most pictures, or few others."""
    fitting, faults = {}, []
    for key in tables:
        trial = Scan(found.root)
        try:
            listings = _described(key, finder, trial)
        except SourceError as problem:
            faults += [problem.notice] * (problem.notice.code != UNRELATED)
            continue
        if len(listings) > min(len(trial.skipped), len(found.listings) / 2):
            fitting[key] = listings, trial.skipped
        elif trial.skipped:
            path = found.root / key
            fact = f"Most rows of {path} name no picture here, such as {trial.skipped[0].path}."
            faults.append(Notice("unmatched-table", fact, paths=[path]))
    for fault in () if fitting else faults:
        log.warning(fault.after("table-not-used", "No captions were taken from a table."))
    if len(fitting) == 1:
        [(listings, skipped)] = fitting.values()
        found.skipped += skipped
        return listings
    why = "several tables describe these pictures. Name one instead of the folder"
    found.skipped += [Skipped(key, why) for key in fitting]
    rivals = defaultdict(list)
    for listings, _ in fitting.values():
        for key, listing in listings.items():
            rivals[key].append(listing)
    return {key: _outranking(finder.find(key), rows) for key, rows in rivals.items()}


def _described(manifest: str, finder: Finder, found: Scan) -> dict[str, Listing]:
    return _listings(read_manifest(found.root / manifest), manifest, finder, found)


def _listings(rows: list[Row], manifest: str, finder: Finder, found: Scan) -> dict[str, Listing]:
    """Rows that cannot be used are added to `found.skipped`."""
    base = manifest[: manifest.rfind("/") + 1]

    def skip(row: Row, why: str) -> None:
        where = f"{manifest}, {row.place}" if manifest else row.place
        found.skipped.append(Skipped(f"{row.file} ({where})" if row.file else where, why))

    listings: dict[str, Listing] = {}
    chosen: dict[str, Row] = {}
    outranked = defaultdict(list)
    for row in rows:
        try:
            listing = _listing(row, base, finder)
        except PictureError as problem:
            skip(row, str(problem))
            continue
        key = listing.key
        if listings.setdefault(key, listing) != listing:
            # A row that had to be searched for yields to one that names the file in full.
            path = key.removeprefix(base)
            if _names_in_full(row, path) and not _names_in_full(chosen[key], path):
                listing, listings[key] = listings[key], listing
                row, chosen[key] = chosen[key], row
            outranked[key].append(listing)
            skip(row, "another row describes the same file")
        chosen.setdefault(key, row)
    return listings | {key: _outranking(listings[key], lost) for key, lost in outranked.items()}


def _overlay(listings: dict[str, Listing], nearer: dict[str, Listing]) -> None:
    for key, listing in nearer.items():
        former = listings.get(key)
        listings[key] = _outranking(listing, [former]) if former and former.columns else listing


def _outranking(winner: Listing, losers: list[Listing]) -> Listing:
    """A row that loses to another still has its keywords and marks heeded."""
    kept = [
        (KEPT_WHEN_OUTRANKED[field], cell)
        for loser in losers
        for field, cell in zip(loser.columns, loser.cells, strict=True)
        if cell and field in KEPT_WHEN_OUTRANKED
    ]
    return _with_row(winner, *zip(*kept, strict=True)) if kept else winner


def _names_in_full(row: Row, key: str) -> bool:
    return row.file.replace("\\", "/").endswith(key)


def _listing(row: Row, base: str, finder: Finder) -> Listing:
    if not row.file:
        raise PictureError("the row names no file")
    return _with_row(finder.find(row.file, base), row.columns, row.cells)


def _with_row(listing: Listing, columns: tuple[str, ...], cells: tuple[str, ...]) -> Listing:
    text = "\0".join(columns + cells).encode(errors="surrogatepass")
    stamp = f"{listing.stamp} {hashlib.blake2b(text, digest_size=8).hexdigest()}"
    columns, cells = listing.columns + columns, listing.cells + cells
    return Listing(listing.key, stamp, listing.sidecars, columns, cells)
