"""Keeps a reader's view of a catalog up to date while another process writes."""

from threading import Lock

import numpy as np

from limner.library.catalog import Catalog
from limner.library.collection import Collection, Shelf
from limner.library.entry import Entry
from limner.library.filters import Filters, is_library_id
from limner.library.segments import Segment, segment_folder
from limner.progress import log

_MOST_LOOSE = 8


class Snapshots:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._lock = Lock()
        self._state: object = None
        self._collections: dict[Filters, Collection] = {}
        self._recent: dict[int, Entry] = {}
        self._sealed: dict[str, Segment] = {}
        self._loose: list[Segment] = []  # Built in memory from rows that are not yet sealed.

    def current(self, filters: Filters) -> Collection:
        with self._lock, self._catalog.transaction(write=False):
            state = self._catalog.state()
            if state != self._state or len(self._collections) > 16:
                self._refresh()
                self._state, self._collections, self._recent = state, {}, {}
            if filters not in self._collections:
                self._collections[filters] = self._collect(filters)
            return self._collections[filters]

    def _refresh(self) -> None:
        catalog = self._catalog
        ranges = catalog.rows("SELECT name, first, last FROM segments ORDER BY first")
        sealed = {
            name: self._sealed.get(name)
            or Segment.load(segment_folder(catalog, name))
            or Segment.build(catalog, first, last)
            for name, first, last in ranges
        }
        if sealed.keys() != self._sealed.keys() or len(self._loose) >= _MOST_LOOSE:
            self._loose = []
        self._sealed = sealed
        covered = ranges[-1][2] if ranges else 0
        if self._loose:
            covered = int(self._loose[-1].revisions[-1])
        [newest] = catalog.column("SELECT coalesce(max(revision), 0) FROM pictures")
        if newest > covered:
            self._loose.append(Segment.build(catalog, covered + 1, newest))

    def _collect(self, filters: Filters) -> Collection:
        catalog = self._catalog
        for name in (*filters.exclude_folders, *filters.exclude_pictures):
            if not is_library_id(name) and not catalog.named(
                name, 1
            ):  # An id may be an online picture's.
                log.warning("No picture or folder is named %s, so it excludes nothing.", name)
        gone = np.array(
            catalog.column("SELECT revision FROM retired") + catalog.barred(filters), int
        )
        shelves = tuple(
            Shelf(catalog, segment).keeping(~np.isin(segment.revisions, gone))
            for segment in (*self._sealed.values(), *self._loose)
        )
        return Collection(
            shelves, catalog.setting("language", "en"), catalog.text_model, self._recent
        )
