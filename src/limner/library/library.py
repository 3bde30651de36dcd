"""A library on disk: the public face of the catalog, indexing and search."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from limner import settings
from limner.encoders.protocols import Encoders, PictureEncoder, TextEncoder
from limner.encoders.shipped import shipped_encoders
from limner.errors import LibraryError, LimnerError, SourceError
from limner.files import PathLike, reason, write_bytes
from limner.library import cached, captions, migration, segments
from limner.library.captions import Captions, Words
from limner.library.catalog import Catalog
from limner.library.collection import Collection
from limner.library.database import CATALOG as CATALOG
from limner.library.filters import NO_FILTERS, Filters, id_in
from limner.library.identity import mark_doubles
from limner.library.indexing import Indexer
from limner.library.jobs import Mapper
from limner.library.languages import query_notices
from limner.library.report import Info, Report, SourceInfo, skipped_lines
from limner.library.rows import Caption, Source
from limner.library.search import Hit, search, search_like
from limner.library.snapshots import Snapshots
from limner.notices import Notice, Remedy
from limner.parallel import in_threads
from limner.pictures.record import Picture
from limner.progress import log
from limner.sources.listing import Scan
from limner.sources.local import scan, scan_records
from limner.sources.online.options import Online, kept_query
from limner.sources.records import Record

RECORDS = " (records)"  # Ends the name of a source that a program gave, after its folder.
_LOCK = "writer.lock"
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")


class _Busy(LibraryError):
    """Another process is writing."""


class Library:
    """Opens the library in `directory`, by default the user's own. Threads may share it.

    The encoders, if given, stand in for the models that Limner brings along.
    """

    def __init__(
        self,
        directory: PathLike | None = None,
        *,
        create: bool = True,
        text_encoder: TextEncoder | None = None,
        picture_encoder: PictureEncoder | None = None,
    ) -> None:
        self.directory = resolved(settings.default_library() if directory is None else directory)
        self._text_encoder, self._picture_encoder = text_encoder, picture_encoder
        try:
            if not (self.directory / CATALOG).exists():
                self._create(create)
        except OSError as problem:
            fact = f"Cannot use {self.directory}: {reason(problem)}."
            raise LibraryError(fact, paths=[self.directory]) from problem
        self._catalog = Catalog(self.directory / CATALOG)
        self._snapshots = Snapshots(self._catalog, lambda: self.encoders)
        if migration.is_outdated(self._catalog):
            with self._writing() as catalog:
                migration.upgrade(catalog, self.encoders)
        self._apply_captions()

    def _create(self, allowed: bool) -> None:
        here = self.directory
        was_one = (here / _LOCK).exists()  # Its catalog was deleted, say because it was damaged.
        if (
            here.exists()
            and not was_one
            and any(
                path.name not in _LITTER and not path.name.startswith((CATALOG, captions.FILE))
                for path in here.iterdir()
            )
        ):
            fact = f"{here} holds other things and is not a Limner library."
            raise LibraryError(fact, Remedy.INDEX_FOLDER, [here])
        if not allowed:
            raise LibraryError(f"There are no pictures in {here}.", Remedy.ADD_PICTURES, [here])
        here.mkdir(parents=True, exist_ok=True)

    @classmethod
    def of(
        cls,
        source: PathLike | Iterable[Record],
        *,
        pixels: bool | None = None,
        text_model: str | None = None,
        text_encoder: TextEncoder | None = None,
        picture_encoder: PictureEncoder | None = None,
    ) -> Library:
        """The library of one source, kept in the cache and brought up to date."""
        if isinstance(source, str | os.PathLike):
            name = str(source := resolved(source))
        else:
            source, name = list(source) if isinstance(source, Iterator) else source, "This list"
        directory = cached.directory_for(source)
        library = cls(directory, text_encoder=text_encoder, picture_encoder=picture_encoder)
        library._index_on_the_spot(
            lambda: library.add(source, pixels=pixels, text_model=text_model)
        )
        library._require_pictures(name)
        return library

    def _index_on_the_spot(self, index: Callable[[], Report]) -> None:
        """A skipped file is named only the first time, and not in every job."""
        catalog = self._catalog
        before = {item for each in catalog.sources() for item in catalog.skipped(each)}
        for line in skipped_lines([item for item in index().skipped if item not in before]):
            log.warning(line)

    def _require_pictures(self, name: str) -> None:
        if not len(self):
            raise SourceError(f"{name} has no picture that Limner can read.", paths=[name])

    @classmethod
    def own(cls) -> Library | None:
        """The user's own library, if they have made one."""
        exists = os.path.exists(resolved(settings.default_library()) / CATALOG)  # noqa: PTH110
        return cls(create=False) if exists else None

    @property
    def encoders(self) -> Encoders:
        shipped = shipped_encoders(self._catalog.setting("text_model", "english"))
        return Encoders(
            self._text_encoder or shipped.text, self._picture_encoder or shipped.pictures
        )

    def __len__(self) -> int:
        return self._catalog.count()

    def __repr__(self) -> str:
        return f"Library({str(self.directory)!r})"

    def close(self) -> None:
        self._catalog.close()

    def add(
        self,
        source: PathLike | Iterable[Record],
        *,
        pixels: bool | None = None,
        text_model: str | None = None,
        scheduler: str | None = None,
        n: int | None = None,
        terms: Online | None = None,
    ) -> Report:
        """Index a folder, a manifest, a picture or some records, or catch up with its changes.

        `pixels` looks at every picture, or at none; by default at those without a caption.
        `text_model`, "english" or "multilingual", becomes the whole library's.
        A source such as "openverse:snow leopard" keeps `n` results of that search, on `terms`.
        """
        query = kept_query(source) if isinstance(source, str | os.PathLike) else None
        with self._writing() as catalog, _workers(scheduler) as mapper:
            location, found = ("", None) if query else _scanned(source, catalog)
            indexer = self._indexer(catalog, text_model, mapper)
            for other in catalog.sources():
                if other.location != location:
                    indexer.encode_missing_texts(other)
            if found is not None:
                report = indexer.update(location, found, pixels)
            else:
                from limner.library.online.keeping import keep_results

                assert query
                report = keep_results(catalog, indexer, *query, n, terms)
        self._apply_captions()  # Any that were given meanwhile.
        return report

    def _indexer(
        self, catalog: Catalog, text_model: str | None = None, mapper: Mapper = in_threads
    ) -> Indexer:
        if text_model is not None:
            shipped_encoders(text_model)
            catalog.set("text_model", text_model)
        return Indexer(catalog, self.encoders, mapper, Captions.load(self._captions_file))

    def caption(
        self,
        name: PathLike,
        *,
        caption: str | None = None,
        alt: str | None = None,
        tags: Iterable[str] | None = None,
        reset: bool = False,
    ) -> Picture:
        """Give a picture words that outrank all others. Its file is not touched.

        What is not given stays, unless `reset` goes back to the picture's own words first.
        """
        from filelock import FileLock

        [row] = self._catalog.get([int(self.find(name).id, 16)])
        if (given := Words.checked(caption, alt, tags)) == Words() and not reset:
            return row.picture
        file = self._captions_file
        Library(file.parent).close()  # The user's own, if this one is in the cache.
        with FileLock(f"{file}.lock"):
            known = Captions.load(file)
            known = known.with_words(row, given if reset else known.of(row).updated(given))
            known.save(file)
        self._apply_captions()
        return known.applied(row).picture

    def export_captions(self, path: PathLike, *, overwrite: bool = False) -> int:
        """Write the words given by `caption` as a manifest, and say for how many pictures."""
        known = Captions.load(self._captions_file)
        pairs = [(row.picture, known.of(row)) for row in known.rows_in(self._catalog)]
        pairs = [(picture, words) for picture, words in pairs if words != Words()]
        write_bytes(Path(path), captions.manifest(pairs, Path(path).suffix), overwrite=overwrite)
        return len(pairs)

    @property
    def _captions_file(self) -> Path:
        """Never in the cache, which may be cleared."""
        home = settings.default_library() if cached.holds(self.directory) else self.directory
        return home / captions.FILE

    def _apply_captions(self) -> None:
        """If the library is being indexed, that run does it when it ends."""
        with suppress(OSError, _Busy):
            status = self._captions_file.stat()
            stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ino}"
            if stamp != self._catalog.setting("captions"):
                with self._writing(wait=False) as catalog:
                    known = Captions.load(self._captions_file)
                    Indexer(catalog, self.encoders, captions=known).apply_captions()
                    catalog.set("captions", stamp)

    def remove(self, source: PathLike) -> int:
        """Forget a source, and say how many pictures went. Its files are not touched."""
        with self._writing() as catalog:
            before = catalog.count()
            catalog.forget(self._source(source))
            mark_doubles(catalog)
            segments.seal(catalog, tidy=True)
            return before - catalog.count()

    def move(self, source: PathLike, to: PathLike) -> None:
        """Point a source at its new location. Its pictures keep their ids and vectors."""
        location = resolved(to)
        with self._writing() as catalog:
            old, found = self._source(source), scan(location)
            if not old.root:
                raise SourceError(f"{source} is an online search, and cannot be moved.")
            if any(each.location == str(location) for each in catalog.sources()):
                raise SourceError(
                    f"{to} is a source already. Remove {source} instead.", paths=[to, source]
                )
            if not catalog.stamps(old).keys() & {listing.key for listing in found.listings}:
                raise SourceError(f"{to} has none of the pictures of {source}.", paths=[to, source])
            catalog.set_fingerprint(old.location, "")
            catalog.save_source(Source(old.id, str(location), str(found.root)))

    def _source(self, name: PathLike) -> Source:
        spellings = str(resolved(name)), os.fspath(name), ":".join(kept_query(name) or ())
        for source in self._catalog.sources():
            if source.location in spellings:
                return source
        raise SourceError(f"{name} is none of this library's sources.", Remedy.SEE_INFO, [name])

    @contextmanager
    def _writing(self, *, wait: bool = True) -> Iterator[Catalog]:
        """The one writer's connection. The system frees the lock if its holder dies."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.directory / _LOCK)
        try:
            try:
                lock.acquire(timeout=0.5)
            except Timeout:
                if not wait:
                    raise _Busy("The library is being indexed.") from None
                fact = f"Waiting for another process to finish indexing {self.directory}."
                log.warning(Notice("waiting", fact, paths=[self.directory]))
                lock.acquire()
            with closing(Catalog(self.directory / CATALOG)) as catalog:
                yield catalog
        except OSError as problem:
            fact = f"Cannot write {self.directory}: {reason(problem)}."
            raise LibraryError(fact, paths=[self.directory]) from problem
        finally:
            lock.release()

    def collection(self, filters: Filters = NO_FILTERS) -> Collection:
        if not isinstance(filters, Filters):
            raise LimnerError(f"Give filters as limner.Filters, not {type(filters).__name__}.")
        collection = self._snapshots.current(filters)
        if self._snapshots.found_damage():
            with suppress(LibraryError), self._writing(wait=False) as catalog:
                segments.seal(catalog, tidy=True)
        return collection

    def search(self, text: str, n: int = 10, *, filters: Filters = NO_FILTERS) -> list[Hit]:
        """The best pictures for some words, best first. Unrelated ones are left out."""
        hits = search(collection := self.collection(filters), text, n)
        for notice in query_notices(text, collection):
            log.warning(notice)
        return hits

    def search_like(
        self, example: PathLike | bytes, n: int = 10, *, filters: Filters = NO_FILTERS
    ) -> list[Hit]:
        """The pictures that look most like an example."""
        from limner.pictures.decoding import open_picture

        collection = self.collection(filters)
        if not collection.sees:
            raise LibraryError("No picture here has been looked at.", Remedy.LOOK)
        encoder = collection.encoders.pictures
        image = open_picture(example if isinstance(example, bytes) else Path(example), encoder.side)
        return search_like(collection, encoder.encode_pictures([image])[0], n)

    def picture(self, id: str) -> Picture | None:
        """Wherever that picture is now."""
        if (number := id_in(id)) is None:
            return None
        rows = self._catalog.get([number]) or self._catalog.named(id, 1)
        return rows[0].picture if rows else None

    def find(self, name: PathLike) -> Picture:
        """The one picture with this file name, path or id."""
        if picture := self.picture(os.fspath(name)):
            return picture
        rows = self._catalog.named(os.fspath(name), 2)
        if not rows:
            raise LibraryError(f"No picture in the library is named {name}.", paths=[name])
        if len(rows) > 1:
            fact = f"{name} could be {rows[0].key} or {rows[1].key}. Give its path."
            raise LibraryError(fact, paths=[name])
        return rows[0].picture

    def browse(
        self, start: int = 0, n: int = 60, *, filters: Filters = NO_FILTERS
    ) -> list[Picture]:
        """A page of the pictures, in the order that they were indexed."""
        collection = self.collection(filters)
        return [entry.picture for entry in collection.entries(collection.ids[start : start + n])]

    def info(self) -> Info:
        catalog = self._catalog

        def unseen(source: Source) -> int:
            model = catalog.encoded_by("pixel") or "none"
            return len(catalog.lacking_pixels(source, model, Caption.NONE)) if source.root else 0

        return Info(
            str(self.directory),
            catalog.format,
            *catalog.counts(),
            catalog.language,
            catalog.setting("text_model", "english"),
            [
                SourceInfo(s.location, catalog.count(s), catalog.skipped(s), unseen(s))
                for s in catalog.sources()
            ],
        )


def _scanned(source: PathLike | Iterable[Record], catalog: Catalog) -> tuple[str, Scan]:
    known = {each.location: each for each in catalog.sources()}
    if not isinstance(source, str | os.PathLike):
        found = scan_records(source)
        if earlier := known.get(name := f"{found.root}{RECORDS}"):
            found.unreadable += catalog.stamps(earlier)  # So that they stay.
        return name, found
    if (name := os.fspath(source)).endswith(RECORDS) and name in known:
        return name, Scan(Path(), unchanged=True)  # Only their program knows of changes.
    location = resolved(source)
    return str(location), scan(location, catalog.fingerprint(str(location)))


@contextmanager
def _workers(scheduler: str | None) -> Iterator[Mapper]:
    """A `map` over this machine's cores, or over a Dask cluster's."""
    if scheduler is None:
        yield in_threads
        return
    try:
        from limner.library.cluster import cluster_map
    except ImportError:
        raise LimnerError("A scheduler needs Dask. Install Limner's `cluster` extra.") from None
    with cluster_map(scheduler) as mapper:
        yield mapper


def resolved(path: PathLike) -> Path:
    try:
        return Path(os.path.realpath(Path(path).expanduser()))
    except (TypeError, ValueError, RuntimeError) as problem:
        raise LimnerError(f"{path!r:.80} is not a usable path: {reason(problem)}.") from None
