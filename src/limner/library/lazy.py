"""The library of a folder whose photos are read and looked at only when a job asks for them.

What was done is kept, in the same cached library as `Library.of` fills.
"""

from collections.abc import Iterable, Set
from dataclasses import replace
from itertools import batched
from pathlib import Path

from limner.encoders.protocols import PictureEncoder, TextEncoder
from limner.errors import ModelError
from limner.files import PathLike
from limner.library import cached
from limner.library.collection import Collection
from limner.library.filters import NO_FILTERS, Filters, id_in
from limner.library.in_memory import passing
from limner.library.indexing import Postponed
from limner.library.library import Library, resolved
from limner.library.picture_model import Download
from limner.library.report import Report
from limner.library.rows import Caption, Row, model_key
from limner.pictures.record import Picture
from limner.sources.headers import remembered_headers
from limner.sources.local import scan

FEW = 150  # So many are looked at in seconds, and then nothing is missed.


class LazyLibrary(Library):
    """Pictures with words are read at once. A photo that has none is hidden while it waits."""

    def __init__(
        self,
        source: PathLike,
        *,
        text_model: str | None = None,
        text_encoder: TextEncoder | None = None,
        picture_encoder: PictureEncoder | None = None,
    ) -> None:
        location = resolved(source)
        super().__init__(
            cached.directory_for(location),
            text_encoder=text_encoder,
            picture_encoder=picture_encoder,
        )
        self._location, self._text_model = str(location), text_model
        self._scan = scan(location, self._catalog.fingerprint(self._location))
        self._unread: dict[Path, str] = {}  # Each file's key.
        self._unseen: dict[Path, str] = {}  # Those, and the ones that have been read.
        self._headers: dict[str, Picture] = {}
        self._download = Download(self._catalog, self.encoders.pictures)
        self._survey()
        if len(self._unseen) <= FEW or not self._has_picture_model():
            self._unread, self._unseen = {}, {}
        self._update()
        if not self._unread:
            self._require_pictures(self._location)

    @property
    def waiting(self) -> Set[Path]:
        """The files that have not been looked at."""
        return self._unseen.keys()

    def photos(self, filters: Filters) -> list[Picture]:
        """Those that are matched by their pixels and that the filters allow, waiting or not."""
        if filters.exclusions != NO_FILTERS or any(map(id_in, filters.only_pictures)):
            self._read([*self._unread])  # Only a file's content shows that it is one, or its copy.
        for name in filters.only_pictures:  # So that a name is known not to be mistyped.
            named = self._unread_photos(Filters(only_pictures=(name,)))
            self._read(each.path for each in named[:1])
        allowed = set(super().collection(filters).ids.tolist())
        rows = (r for r in self._rows() if r.id in allowed)
        return [*(row.picture for row in rows), *self._unread_photos(filters)]

    def look_at(self, photos: Iterable[Picture]) -> None:
        paths = [each.path for each in photos if each.path and each.path in self._unseen]
        for path in paths:
            self._unseen.pop(path, None)
            self._unread.pop(path, None)
        if paths:
            self._update()

    def collection(self, filters: Filters = NO_FILTERS) -> Collection:
        """A folder's or a town's name is no reason to choose a photo that nobody has seen."""
        if len(self._unseen) == len(self._unread):
            return super().collection(filters)
        waiting = (r for r in self._rows() if r.picture.path in self._unseen)
        return super().collection(filters).without(r.id for r in waiting if not r.picture.has_words)

    def _survey(self) -> None:
        catalog, root = self._catalog, self._scan.root
        known: Set[str] = frozenset()
        for source in catalog.sources():
            lacking = catalog.lacking_pixels(
                source, model_key(self.encoders.pictures), Caption.TERSE
            )
            self._unseen = {root / key: key for key, _ in lacking}
            known = known if self._scan.unchanged else catalog.stamps(source).keys()
        new = [] if self._scan.unchanged else [e for e in self._scan.listings if e.key not in known]
        if len(new) + len(self._unseen) > FEW:
            self._headers = remembered_headers(root, new, self.directory / "headers.json")
        self._unseen |= {root / key: key for key in self._headers}
        self._unread = {root / k: k for k, each in self._headers.items() if not each.has_words}

    def _has_picture_model(self) -> bool:
        """While it is downloaded, the newest photos are read."""
        encoder = self.encoders.pictures
        if encoder.download:
            total = len(self._scan.listings)
            if not self._download.is_allowed(
                len(self._unseen), are_most=2 * len(self._unseen) > total
            ):
                return False
            fetching = self._download.start()
            newest = sorted(self._unread, key=lambda p: self._headers[self._unread[p]].taken)[::-1]
            for some in batched(newest, 256, strict=False):
                if fetching.is_alive():
                    self._read(some)
        try:
            encoder.load()
        except ModelError:  # Indexing says why.
            return False
        return True

    def _rows(self) -> list[Row]:
        catalog = self._catalog
        return [r for s in catalog.sources() for r in catalog.captioned_at_most(s, Caption.TERSE)]

    def _unread_photos(self, filters: Filters) -> list[Picture]:
        photos = [self._headers[key] for key in self._unread.values()]
        if filters == NO_FILTERS:
            return photos
        return passing([replace(each, id=f"{n:016x}") for n, each in enumerate(photos)], filters)

    def _read(self, paths: Iterable[Path | None]) -> None:
        if [self._unread.pop(path) for path in paths if path]:
            self._update()

    def _update(self) -> None:
        later = Postponed({*self._unread.values()}, {*self._unseen.values()})

        def update() -> Report:
            with self._writing() as catalog:
                indexer = self._indexer(catalog, self._text_model)
                indexer.download = self._download
                return indexer.update(self._location, self._scan, None, later)

        self._index_on_the_spot(update)
        self._apply_captions()
        found = self._scan  # An empty folder has been warned of.
        self._scan = replace(found, unreadable=[*found.unreadable, *found.empty], empty=[])
