"""A library on disk: the public face of the catalog, indexing and search."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from limner import settings
from limner.encoders.models import TEXT_MODELS
from limner.errors import LibraryError, LimnerError, SourceError
from limner.files import PathLike, reason
from limner.library import jobs, segments
from limner.library.catalog import Catalog, Source
from limner.library.collection import Collection
from limner.library.database import FORMAT
from limner.library.entry import digest
from limner.library.filters import NO_FILTERS, Filters, is_library_id
from limner.library.indexing import Indexer
from limner.library.report import Info, Report, SourceInfo, skipped_lines
from limner.library.search import Hit, search, search_like
from limner.library.snapshots import Snapshots
from limner.pictures.record import Picture
from limner.progress import log
from limner.sources.local import scan
from limner.sources.online.options import Online, kept_query

CATALOG = "catalog.sqlite"
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")


class Library:
    """Opens the library in `directory`, by default the user's own. Threads may share it."""

    def __init__(self, directory: PathLike | None = None, *, create: bool = True) -> None:
        self.directory = _resolved(settings.default_library() if directory is None else directory)
        try:
            if not (self.directory / CATALOG).exists():
                self._create(create)
        except OSError as problem:
            raise LibraryError(f"Cannot use {self.directory}: {reason(problem)}.") from problem
        self._catalog = Catalog(self.directory / CATALOG)
        self._snapshots = Snapshots(self._catalog)

    def _create(self, allowed: bool) -> None:
        if self.directory.exists() and any(
            path.name not in _LITTER and not path.name.startswith(CATALOG)
            for path in self.directory.iterdir()
        ):
            raise LibraryError(
                f"{self.directory} holds other things and is not a Limner library. "
                "For a folder of pictures, use --pictures or `limner index`."
            )
        if not allowed:
            raise LibraryError(
                f"There is no library in {self.directory}. Make one with `limner index FOLDER`, "
                "or use --pictures FOLDER, or --online openverse."
            )
        self.directory.mkdir(parents=True, exist_ok=True)

    @classmethod
    def of(
        cls, source: PathLike, *, pixels: bool | None = None, text_model: str | None = None
    ) -> "Library":
        """The library of one folder or manifest, kept in the cache and brought up to date."""
        location = _resolved(source)
        if not os.path.exists(location):  # noqa: PTH110 (Path.exists raises on some names)
            raise SourceError(f"{source} does not exist.")
        library = cls(settings.cache_folder() / "libraries" / f"{digest(str(location)):016x}")
        before = {
            item for each in library._catalog.sources() for item in library._catalog.skipped(each)
        }
        report = library.add(location, pixels=pixels, text_model=text_model)
        for line in skipped_lines([item for item in report.skipped if item not in before]):
            log.warning("%s", line)
        if not len(library):
            raise SourceError(f"{source} has no picture that Limner can read.")
        return library

    @classmethod
    def own(cls) -> "Library | None":
        """The user's own library, if they have made one."""
        exists = os.path.exists(_resolved(settings.default_library()) / CATALOG)  # noqa: PTH110
        return cls(create=False) if exists else None

    def __len__(self) -> int:
        return self._catalog.count()

    def __repr__(self) -> str:
        return f"Library({str(self.directory)!r})"

    def close(self) -> None:
        self._catalog.close()

    def add(
        self,
        source: PathLike,
        *,
        pixels: bool | None = None,
        text_model: str | None = None,
        scheduler: str | None = None,
        n: int | None = None,
        terms: Online | None = None,
    ) -> Report:
        """Index a folder or manifest, or catch up with its changes.

        `pixels` looks at every picture, or at none; by default at those without a caption.
        `text_model`, "english" or "multilingual", becomes the whole library's.
        A source such as "openverse:snow leopard" keeps `n` results of that search, on `terms`.
        """
        if text_model not in (None, *TEXT_MODELS):
            raise LimnerError(f"The text model is {' or '.join(TEXT_MODELS)}, not {text_model!r}.")
        location, query = _resolved(source), kept_query(source)
        with self._writing() as catalog, jobs.workers(scheduler) as mapper:
            found = None if query else scan(location, catalog.fingerprint(str(location)))
            if text_model and text_model != catalog.text_model:
                catalog.change_text_model(text_model)
            indexer = Indexer(catalog, mapper)
            for other in catalog.sources():
                if other.location != str(location):
                    indexer.encode_missing_texts(other)
            if found is not None:
                return indexer.update(location, found, pixels)
            from limner.library.online.keeping import keep_results

            assert query
            return keep_results(catalog, *query, n, terms)

    def remove(self, source: PathLike) -> int:
        """Forget a source, and say how many pictures went. Its files are not touched."""
        with self._writing() as catalog:
            before = catalog.count()
            catalog.forget(self._source(source))
            segments.seal(catalog, tidy=True)
            return before - catalog.count()

    def move(self, source: PathLike, to: PathLike) -> None:
        """Point a source at its new location. Its pictures keep their ids and vectors."""
        location = _resolved(to)
        with self._writing() as catalog:
            old, found = self._source(source), scan(location)
            if not old.root:
                raise SourceError(f"{source} is an online search, and cannot be moved.")
            if any(each.location == str(location) for each in catalog.sources()):
                raise SourceError(f"{to} is a source already. Remove {source} instead.")
            if not catalog.stamps(old).keys() & {listing.key for listing in found.listings}:
                raise SourceError(f"{to} has none of the pictures of {source}.")
            catalog.set_fingerprint(old.location, "")
            catalog.save_source(Source(old.id, str(location), str(found.root)))

    def _source(self, name: PathLike) -> Source:
        spellings = str(_resolved(name)), os.fspath(name), ":".join(kept_query(name) or ())
        for source in self._catalog.sources():
            if source.location in spellings:
                return source
        raise SourceError(f"{name} is not a source of this library. `limner info` lists them.")

    @contextmanager
    def _writing(self) -> Iterator[Catalog]:
        """The one writer's connection. The system frees the lock if its holder dies."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.directory / "writer.lock")
        try:
            try:
                lock.acquire(timeout=0.5)
            except Timeout:
                log.warning("Waiting for another process to finish indexing %s.", self.directory)
                lock.acquire()
            with closing(Catalog(self.directory / CATALOG)) as catalog:
                yield catalog
        except OSError as problem:
            raise LibraryError(f"Cannot write {self.directory}: {reason(problem)}.") from problem
        finally:
            lock.release()

    def collection(self, filters: Filters = NO_FILTERS) -> Collection:
        return self._snapshots.current(filters)

    def search(self, text: str, n: int = 10, *, filters: Filters = NO_FILTERS) -> list[Hit]:
        """The best pictures for some words, best first. Unrelated ones are left out."""
        return search(self.collection(filters), text, n)

    def search_like(
        self, example: PathLike | bytes, n: int = 10, *, filters: Filters = NO_FILTERS
    ) -> list[Hit]:
        """The pictures that look most like an example."""
        from limner.encoders.pixels import picture_encoder
        from limner.pictures.decoding import open_picture

        collection = self.collection(filters)
        if not collection.has_pixels:
            raise LibraryError("No picture here has been looked at. Index them with --pixels.")
        encoder = picture_encoder()
        image = open_picture(example if isinstance(example, bytes) else Path(example), encoder.side)
        return search_like(collection, encoder.encode([encoder.pixels(image)])[0], n)

    def picture(self, id: str) -> Picture | None:
        rows = self._catalog.get([int(id, 16)] if is_library_id(id) else [])
        return rows[0].picture if rows else None

    def find(self, name: PathLike) -> Picture:
        """The one picture with this file name, path or id."""
        rows = self._catalog.get(self._catalog.named(os.fspath(name), 2))
        if not rows:
            raise LibraryError(f"No picture in the library is named {name}.")
        if len(rows) > 1:
            raise LibraryError(f"{name} could be {rows[0].key} or {rows[1].key}. Give its path.")
        return rows[0].picture

    def browse(
        self, start: int = 0, n: int = 60, *, filters: Filters = NO_FILTERS
    ) -> list[Picture]:
        """A page of the pictures, in the order that they were indexed."""
        collection = self.collection(filters)
        return [entry.picture for entry in collection.entries(collection.ids[start : start + n])]

    def info(self) -> Info:
        catalog = self._catalog
        return Info(
            directory=str(self.directory),
            format=FORMAT,
            pictures=catalog.count(),
            captioned=catalog.count("captioned"),
            looked_at=catalog.count("pixel_model != ''"),
            unknown_rights=catalog.count("commercial IS NULL"),
            language=catalog.setting("language", "en"),
            text_model=catalog.text_model,
            sources=[
                SourceInfo(
                    each.location, catalog.count("source = ?", each.id), catalog.skipped(each)
                )
                for each in catalog.sources()
            ],
        )


def local_pictures(
    library: Library | None, filters: Filters, online: Online, language: str = "en"
) -> Collection:
    """What a job starts from. Only with an online source may that be nothing."""
    if library is not None and len(library):
        collection = library.collection(filters)
        if not collection.size and not online.services:
            raise LibraryError("The filters rule out every picture in the library.")
        return collection
    if online.services:
        return Collection(language=language, text_model=online.text_model)
    if library is None:
        raise LibraryError("Give a library, or name an online source: online=['openverse'].")
    raise LibraryError(
        "The library is empty. Add pictures with `limner index FOLDER`, or use --online openverse."
    )


def _resolved(path: PathLike) -> Path:
    try:
        return Path(os.path.realpath(Path(path).expanduser()))
    except (ValueError, RuntimeError) as problem:
        raise LimnerError(f"{path!r} is not a usable path: {reason(problem)}.") from None
