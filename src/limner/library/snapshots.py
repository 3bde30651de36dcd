"""Keeps a reader's view of a catalog up to date while another process writes."""

from collections.abc import Callable
from threading import Lock

from limner.encoders.protocols import Encoders
from limner.library.catalog import Catalog
from limner.library.collection import Collection, Shard
from limner.library.entry import Entry
from limner.library.filters import NO_FILTERS, Filters, id_in
from limner.library.segments import Segment, segment_folder
from limner.notices import Notice
from limner.progress import log

_MOST_LOOSE = 8


class Snapshots:
    def __init__(self, catalog: Catalog, encoders: Callable[[], Encoders]) -> None:
        self._catalog, self._encoders = catalog, encoders
        self._lock = Lock()
        self._state: object = None
        self._damaged = False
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
        ranges = catalog.spans()
        sealed = {
            name: self._sealed.get(name)
            or Segment.load(segment_folder(catalog, name))
            or self._rebuilt(first, last)
            for name, first, last in ranges
        }
        if sealed.keys() != self._sealed.keys() or len(self._loose) >= _MOST_LOOSE:
            self._loose = []
        self._sealed = sealed
        covered = ranges[-1].last if ranges else 0
        if self._loose:
            covered = int(self._loose[-1].revisions[-1])
        if (newest := catalog.newest_revision()) > covered:
            self._loose.append(Segment.build(catalog, covered + 1, newest))

    def _rebuilt(self, first: int, last: int) -> Segment:
        self._damaged = True
        return Segment.build(self._catalog, first, last)

    def found_damage(self) -> bool:
        """Whether a segment could not be loaded, since this was last asked."""
        damaged, self._damaged = self._damaged, False
        return damaged

    def _collect(self, filters: Filters) -> Collection:
        catalog = self._catalog
        excluded = (*filters.exclude_folders, *filters.exclude_pictures)
        for name in (*excluded, *filters.only_pictures):
            # An id may be an online picture's.
            if id_in(name) is None and not catalog.named(name, 1):
                effect = "excludes" if name in excluded else "selects"
                fact = f"No picture or folder is named {name}, so it {effect} nothing."
                log.warning(Notice("unknown-name", fact, paths=[name]))
        segments = [*self._sealed.values(), *self._loose]
        exclusions = filters.exclusions
        return Collection(
            Shard.filtered(catalog, segments, filters),
            catalog.language,
            self._encoders(),
            None if exclusions == NO_FILTERS else catalog.barred_shots(exclusions),
            self._recent,
        )
