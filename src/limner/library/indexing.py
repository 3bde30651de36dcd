"""Bringing the catalog up to date with a source: words first, then pixels.

Each batch is committed as it is done, and what is left to do is read from the catalog. So a run
that stops at any moment is finished by the next.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path

from limner.encoders import models
from limner.errors import ModelError, SourceError
from limner.library import jobs, segments
from limner.library.catalog import Catalog, Row, Source
from limner.library.entry import field_texts
from limner.library.jobs import Batch, Mapper, batches
from limner.library.report import Report
from limner.progress import ask, count, log, progress
from limner.sources.listing import Scan

PIXEL_MODEL = models.SIGLIP.name
SEAL_EVERY = 4096  # Readers index what is not sealed for themselves.


class Indexer:
    def __init__(self, catalog: Catalog, mapper: Mapper) -> None:
        self._catalog, self._map = catalog, mapper
        self._unsealed = 0

    def update(self, location: Path, scan: Scan, pixels: bool | None) -> Report:
        catalog = self._catalog
        known = {source.location: source for source in catalog.sources()}.get(str(location))
        if known and scan.unchanged:
            report = Report(str(location), unchanged=catalog.count("source = ?", known.id))
            report.skipped = catalog.skipped(known)
            self.finish(known, pixels, report)
            return report
        stamps = catalog.stamps(known) if known else {}
        if stamps and not scan.listings:
            raise SourceError(
                f"{location} has no pictures now, so the library was left as it is. "
                "Mount it, or drop it with `limner index --remove`."
            )
        report = Report(str(location), skipped=list(scan.skipped))
        if not scan.listings:
            return report
        source = known or catalog.source(str(location), str(scan.root))
        catalog.set_fingerprint(source.location, "")
        self._read_changes(source, scan, stamps, report)
        self.finish(source, pixels, report)
        if report.skipped == scan.skipped:  # A file that could not be read is tried again.
            catalog.set_fingerprint(source.location, scan.fingerprint)
        return report

    def finish(self, source: Source, pixels: bool | None, report: Report) -> None:
        self.encode_missing_texts(source)
        if pixels is not False:
            self._look(source, bool(pixels), report)
        segments.seal(self._catalog, tidy=True)
        report.skipped = list(dict.fromkeys(report.skipped))
        self._catalog.set_skipped(source, report.skipped)

    def _read_changes(
        self, source: Source, scan: Scan, stamps: dict[str, str], report: Report
    ) -> None:
        changed = [item for item in scan.listings if stamps.get(item.key) != item.stamp]
        report.unchanged = len(scan.listings) - len(changed)
        unreadable = tuple(scan.unreadable)
        absent = stamps.keys() - {item.key for item in scan.listings}
        gone = [key for key in absent if not key.startswith(unreadable)]
        read = self._map(partial(jobs.read_files, source.id, scan.root), batches(changed, 32))
        with progress("Reading", len(changed)) as advance:
            for batch in self._with_text_vectors(read) if changed else ():
                self.store(batch)
                updated = sum(row.key in stamps for row in batch.rows)
                report.updated += updated
                report.added += len(batch.rows) - updated
                report.skipped += batch.skipped
                gone += [key for key, _ in batch.skipped if key in stamps]
                advance(len(batch.rows) + len(batch.skipped))
        if len(gone) == len(stamps) > 1 and not report.added:
            cause = report.skipped[-1].reason if report.skipped else "they are gone"
            raise SourceError(
                f"No picture of {source.location} could be read ({cause}), "
                "so the library was left as it is."
            )
        if gone:
            self._catalog.delete(source, gone)
        report.removed = len(gone)

    def add_rows(self, rows: Sequence[Row]) -> None:
        for batch in self._with_text_vectors(Batch(list(b), {}, []) for b in batches(rows, 16)):
            self.store(batch)

    def encode_missing_texts(self, source: Source) -> None:
        """For pictures indexed under another model, or while the model could not be had."""
        catalog = self._catalog
        ids = catalog.ids("source = ? AND text_model != ?", source.id, catalog.text_model)
        if ids and self._text_model:
            stale = (Batch(catalog.get(some), {}, []) for some in batches(ids, 32))
            with progress("Encoding", len(ids)) as advance:
                for batch in self._with_text_vectors(stale):
                    self.store(batch)
                    advance(len(batch.rows))

    @cached_property
    def _text_model(self) -> str:
        """Empty if it cannot be had."""
        try:
            models.prepare(models.TEXT_MODELS[self._catalog.text_model])
        except ModelError as problem:
            log.warning("Indexing words alone, without their meaning. %s", problem)
            return ""
        return self._catalog.text_model

    def _with_text_vectors(self, read: Iterable[Batch]) -> Iterator[Batch]:
        model = self._text_model

        def with_unknown_texts(batch: Batch) -> tuple[Batch, dict[int, str]]:
            rows = [row._replace(text_model=model) for row in batch.rows]
            texts = {
                key: text
                for row in rows
                for key, text in zip(row.text_keys, field_texts(row.picture), strict=True)
                if text and model
            }
            known = self._catalog.known_vectors([*texts, *(r.pixel_key(PIXEL_MODEL) for r in rows)])
            rows = [
                row._replace(pixel_model=PIXEL_MODEL)
                if row.pixel_key(PIXEL_MODEL) in known
                else row
                for row in rows
            ]
            return batch._replace(rows=rows), {k: t for k, t in texts.items() if k not in known}

        return self._map(partial(jobs.encode_texts, model), map(with_unknown_texts, read))

    def store(self, batch: Batch) -> None:
        self._catalog.put(batch.rows, batch.vectors)
        self._unsealed += len(batch.rows)
        if self._unsealed >= SEAL_EVERY and self._catalog.path:
            segments.seal(self._catalog)
            self._unsealed = 0

    def _look(self, source: Source, everything: bool, report: Report) -> None:
        catalog = self._catalog
        waiting = "source = ? AND pixel_model != ? AND captioned <= ?"
        ids = sorted(catalog.ids(waiting, source.id, PIXEL_MODEL, everything))
        if not ids or not (everything or self._may_fetch(len(ids))):
            return
        # The words can be searched while the pixels take their time.
        segments.seal(catalog, tidy=True)
        from limner.encoders.pixels import batch_size, pixel_model_folder

        try:
            pixel_model_folder()
        except ModelError as problem:
            log.warning("%s cannot be searched by their pixels. %s", _many(len(ids)), problem)
            return
        work = partial(jobs.encode_pixels, PIXEL_MODEL)
        with progress("Looking", len(ids)) as advance:
            for batch in self._map(work, map(catalog.get, batches(ids, batch_size()))):
                self.store(batch)
                report.looked_at += len(batch.rows)
                report.skipped += batch.skipped
                advance(len(batch.rows) + len(batch.skipped))

    def _may_fetch(self, uncaptioned: int) -> bool:
        """One stray photo must not cost a large download that nobody asked for."""
        catalog, size = self._catalog, models.SIGLIP.size
        if not models.needs_download(models.SIGLIP):
            return True
        answer: bool | None = False
        if not catalog.setting("pixels_declined"):
            answer = ask(
                f"{_many(uncaptioned)} without a caption can be searched by their pixels. "
                f"Download the picture model ({size})?"
            )
            if answer is False:
                catalog.set("pixels_declined", "yes")
        if answer is None:
            answer = 2 * catalog.count("NOT captioned") > catalog.count()
        if not answer:
            log.warning(
                "%s without a caption can be found only by tags and file names. "
                "--pixels downloads the picture model (%s) and looks at them.",
                _many(uncaptioned),
                size,
            )
        return answer


def _many(pictures: int) -> str:
    return count(pictures, "picture")
