"""Bringing the catalog up to date with a source: pictures with words first, then photos.

Each batch is committed as it is done, and what is left to do is read from the catalog. So a run
that stops at any moment is finished by the next.
"""

from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property, partial
from typing import NamedTuple

from limner.encoders.protocols import Encoders
from limner.errors import ModelError, SourceError
from limner.library import jobs, segments
from limner.library.captions import Captions
from limner.library.catalog import Catalog
from limner.library.entry import field_texts
from limner.library.identity import Identifier, mark_doubles
from limner.library.jobs import Batch, Mapper, batches
from limner.library.picture_model import Download
from limner.library.pixel_indexing import PixelIndexer
from limner.library.report import Report
from limner.library.rows import Row, Source, model_key
from limner.notices import Remedy
from limner.parallel import in_threads
from limner.pictures.marks import UNWANTED
from limner.progress import log, progress
from limner.sources.listing import Listing, Scan, Skipped

SEAL_EVERY = 4096  # Readers index what is not sealed for themselves.
AT_ONCE = 64  # Photos that are kept decoded, from reading them to looking at them.


class Postponed(NamedTuple):
    """Keys that a run leaves to a later one."""

    unread: Set[str] = frozenset()  # Only files that are new to the library.
    unseen: Set[str] = frozenset()


NOTHING = Postponed()


class Indexer:
    def __init__(
        self,
        catalog: Catalog,
        encoders: Encoders,
        mapper: Mapper = in_threads,
        captions: Captions | None = None,
    ) -> None:
        self._catalog, self._encoders, self._map = catalog, encoders, mapper
        self._captions, self._unsealed = captions or Captions(), 0
        self.download = Download(catalog, encoders.pictures)

    def update(
        self, location: str, scan: Scan, pixels: bool | None, later: Postponed = NOTHING
    ) -> Report:
        catalog = self._catalog
        known = {source.location: source for source in catalog.sources()}.get(location)
        if known and scan.unchanged:
            report = Report(location, unchanged=catalog.count(known))
            report.skipped = catalog.skipped(known)
            self.finish(known, pixels, report, later)
            return report
        stamps = catalog.stamps(known) if known else {}
        if stamps and not scan.listings and not _unwanted(scan.skipped):
            fact = f"{location} has no pictures now, so the library was left as it is."
            raise SourceError(fact, Remedy.FORGET_SOURCE, [location])
        report = Report(location, skipped=list(scan.skipped))
        if not (scan.listings or stamps):
            return report
        source = known or catalog.source(location, str(scan.root))
        catalog.set_fingerprint(location, "")
        changed = [item for item in scan.listings if stamps.get(item.key) != item.stamp]
        report.unchanged = len(scan.listings) - len(changed)
        self.read(source, scan, changed, scan.gone(stamps), report, pixels=pixels, later=later)
        self.finish(source, pixels, report, later)
        # A file that could not be read is tried again.
        if not later.unread and set(report.skipped) <= {*scan.skipped, *_unwanted(report.skipped)}:
            catalog.set_fingerprint(location, scan.fingerprint)
        return report

    def finish(
        self, source: Source, pixels: bool | None, report: Report, later: Postponed = NOTHING
    ) -> None:
        mark_doubles(self._catalog)
        self.encode_missing_texts(source)
        if pixels is not False:
            looker = self._pixel_indexer(everything=bool(pixels))
            looker.look_at_the_rest(source, report, later.unseen)
        segments.seal(self._catalog, tidy=True)
        report.skipped = list(dict.fromkeys(report.skipped))
        self._catalog.set_skipped(source, report.skipped)

    def read(
        self,
        source: Source,
        scan: Scan,
        changed: list[Listing],
        gone: list[str],
        report: Report,
        *,
        pixels: bool | None = False,
        later: Postponed = NOTHING,
    ) -> None:
        known = self._catalog.stamps(source).keys()
        unchanged = {item.key for item in scan.listings} - {item.key for item in changed}
        identifier = Identifier(self._catalog, known - unchanged)

        def completed(batch: Batch) -> Batch:
            rows = map(self._captions.applied, map(identifier.identified, batch.rows))
            return batch._replace(rows=list(rows))

        def stored(listings: Sequence[Listing], side: int, size: int) -> Iterator[Batch]:
            work = partial(jobs.read_files, source.id, scan.root, side=side)
            read = map(completed, self._map(work, batches(listings, size)))
            for batch in self._with_text_vectors(read) if listings else ():
                self.store(batch)
                updated = sum(row.key in known for row in batch.rows)
                report.updated += updated
                report.added += len(batch.rows) - updated
                report.skipped += batch.skipped
                gone.extend(key for key, _ in batch.skipped if key in known)
                yield batch

        due = {item.key: item for item in changed if item.key not in later.unread}
        looker = self._pixel_indexer(everything=bool(pixels))
        allowed = [] if pixels is False else [due[key] for key in due if key not in later.unseen]
        photos = looker.photos_among(scan.root, allowed)
        for item in photos:
            del due[item.key]
        with progress("Reading", len(due)) as advance:
            for batch in stored([*due.values()], 0, 32):
                advance(len(batch.rows) + len(batch.skipped))
        if photos and 0 < len(gone) < len(known):  # So that none is chosen during the long part.
            self._catalog.delete(source, gone)
        if photos:
            with progress("Looking", len(photos)) as advance:
                for some in batches(photos, AT_ONCE):
                    read = list(stored(some, self._encoders.pictures.side, 4))
                    looker.look_at_decoded(read, report, advance)
        if len(gone) == len(known) > 1 and not (
            report.added or later.unread or _unwanted(report.skipped)
        ):
            cause = report.skipped[-1].reason if report.skipped else "they are gone"
            raise SourceError(
                f"No picture of {source.location} could be read ({cause}), "
                "so the library was left as it is.",
                paths=[source.location],
            )
        if gone:
            self._catalog.delete(source, gone)
        report.removed = len(gone)

    def apply_captions(self) -> None:
        """To the pictures that are in the catalog already."""
        pairs = (
            (row, self._captions.applied(row)) for row in self._captions.rows_in(self._catalog)
        )
        self.add_rows(
            [new for old, new in pairs if new.picture.private != old.picture.private or new != old]
        )

    def add_rows(self, rows: Sequence[Row]) -> None:
        some = (Batch(list(each), {}, []) for each in batches(rows, 16))
        for batch in self._with_text_vectors(some) if rows else ():
            self.store(batch)

    def encode_missing_texts(self, source: Source) -> None:
        """For pictures indexed under another model, or while the model could not be had."""
        catalog = self._catalog
        ids = catalog.lacking_texts(source, model_key(self._encoders.text))
        if ids and self._text_model:
            stale = (Batch(catalog.get(some), {}, []) for some in batches(ids, 32))
            with progress("Encoding", len(ids)) as advance:
                for batch in self._with_text_vectors(stale):
                    self.store(batch)
                    advance(len(batch.rows))

    @cached_property
    def _text_model(self) -> str:
        """Empty if it cannot be had."""
        encoder = self._encoders.text
        try:
            encoder.load()
        except ModelError as problem:
            lead = "Indexing words alone, without their meaning."
            log.warning(problem.notice.after("no-text-model", lead))
            return ""
        self._catalog.encode_by("text", model_key(encoder))
        self._catalog.set("text_width", str(encoder.width))
        return model_key(encoder)

    def _with_text_vectors(self, read: Iterable[Batch]) -> Iterator[Batch]:
        model, seen_by = self._text_model, self._catalog.encoded_by("pixel")

        def with_unknown_texts(batch: Batch) -> tuple[Batch, dict[int, str]]:
            rows = [row._replace(text_model=model) for row in batch.rows]
            texts = {
                key: text
                for row in rows
                for key, text in zip(row.text_keys, field_texts(row.picture), strict=True)
                if text and model
            }
            known = self._catalog.known_vectors([*texts, *(row.pixel_key(seen_by) for row in rows)])
            rows = [
                r._replace(pixel_model=seen_by) if r.pixel_key(seen_by) in known else r
                for r in rows
            ]
            return batch._replace(rows=rows), {k: t for k, t in texts.items() if k not in known}

        work = partial(jobs.encode_texts, self._encoders.text)
        return self._map(work, map(with_unknown_texts, read))

    def store(self, batch: Batch) -> None:
        self._catalog.put(batch.rows, batch.vectors)
        self._unsealed += len(batch.rows)
        if self._unsealed >= SEAL_EVERY and self._catalog.path:
            segments.seal(self._catalog)
            self._unsealed = 0

    def _pixel_indexer(self, *, everything: bool) -> PixelIndexer:
        parts = self._catalog, self._encoders.pictures, self._map, self.store, self.download
        return PixelIndexer(*parts, everything=everything)


def _unwanted(skipped: list[Skipped]) -> list[Skipped]:
    return [each for each in skipped if each.reason in UNWANTED]
