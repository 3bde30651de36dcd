"""Bringing the catalog up to date with a source: words first, then pixels.

Each batch is committed as it is done, and what is left to do is read from the catalog. So a run
that stops at any moment is finished by the next.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial

from limner.encoders.protocols import Encoders
from limner.errors import ModelError, SourceError
from limner.library import jobs, segments, vector_cache
from limner.library.captions import Captions
from limner.library.catalog import Catalog
from limner.library.entry import field_texts
from limner.library.identity import Identifier, mark_doubles
from limner.library.jobs import Batch, Mapper, batches
from limner.library.report import Report
from limner.library.rows import Caption, Row, Source, model_key
from limner.notices import Notice, Remedy
from limner.parallel import in_threads
from limner.pictures.marks import UNWANTED
from limner.progress import count, log, may_download, progress
from limner.sources.listing import Listing, Scan, Skipped

SEAL_EVERY = 4096  # Readers index what is not sealed for themselves.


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

    def update(self, location: str, scan: Scan, pixels: bool | None) -> Report:
        catalog = self._catalog
        known = {source.location: source for source in catalog.sources()}.get(location)
        if known and scan.unchanged:
            report = Report(location, unchanged=catalog.count(known))
            report.skipped = catalog.skipped(known)
            self.finish(known, pixels, report)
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
        self.read(source, scan, changed, scan.gone(stamps), report)
        self.finish(source, pixels, report)
        # A file that could not be read is tried again.
        if set(report.skipped) <= {*scan.skipped, *_unwanted(report.skipped)}:
            catalog.set_fingerprint(location, scan.fingerprint)
        return report

    def finish(self, source: Source, pixels: bool | None, report: Report) -> None:
        mark_doubles(self._catalog)
        self.encode_missing_texts(source)
        if pixels is not False:
            self._look(source, bool(pixels), report)
        segments.seal(self._catalog, tidy=True)
        report.skipped = list(dict.fromkeys(report.skipped))
        self._catalog.set_skipped(source, report.skipped)

    def read(
        self, source: Source, scan: Scan, changed: list[Listing], gone: list[str], report: Report
    ) -> None:
        known = self._catalog.stamps(source).keys()
        unchanged = {item.key for item in scan.listings} - {item.key for item in changed}
        identifier = Identifier(self._catalog, known - unchanged)
        read = self._map(partial(jobs.read_files, source.id, scan.root), batches(changed, 32))

        def completed(batch: Batch) -> Batch:
            rows = map(self._captions.applied, map(identifier.identified, batch.rows))
            return batch._replace(rows=list(rows))

        with progress("Reading", len(changed)) as advance:
            for batch in self._with_text_vectors(map(completed, read)) if changed else ():
                self.store(batch)
                updated = sum(row.key in known for row in batch.rows)
                report.updated += updated
                report.added += len(batch.rows) - updated
                report.skipped += batch.skipped
                gone += [key for key, _ in batch.skipped if key in known]
                advance(len(batch.rows) + len(batch.skipped))
        if len(gone) == len(known) > 1 and not (report.added or _unwanted(report.skipped)):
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

    def _look(self, source: Source, everything: bool, report: Report) -> None:
        catalog, encoder = self._catalog, self._encoders.pictures
        model = model_key(encoder)
        ids = catalog.lacking_pixels(
            source, model, Caption.TELLING if everything else Caption.TERSE
        )
        bare = len(catalog.lacking_pixels(source, model, Caption.NONE)) if ids else 0
        if not ids or not (everything or self._may_fetch(bare)):
            return
        # The words can be searched while the pixels take their time.
        segments.seal(catalog, tidy=True)
        try:
            encoder.load()
        except ModelError as problem:
            lead = f"{count(len(ids), 'picture')} cannot be searched by their pixels."
            log.warning(problem.notice.after("no-picture-model", lead))
            return
        catalog.encode_by("pixel", model)
        ids = [id for some in batches(ids, 512) for id in self._not_seen_before(some, model)]
        work = partial(jobs.encode_pixels, encoder)
        with progress("Looking", len(ids)) as advance:
            for batch in self._map(work, map(catalog.get, batches(ids, encoder.batch_size))):
                vector_cache.remember(batch.vectors)
                self.store(batch)
                report.looked_at += len(batch.rows)
                report.skipped += batch.skipped
                advance(len(batch.rows) + len(batch.skipped))

    def _not_seen_before(self, ids: Sequence[int], model: str) -> list[int]:
        """The others are stored with the vectors that this or another library made for them."""
        keys = {row.id: (row, row.pixel_key(model)) for row in self._catalog.get(ids)}
        vectors = vector_cache.recall(key for _, key in keys.values())
        known = self._catalog.known_vectors(key for _, key in keys.values()).union(vectors)
        seen = [row._replace(pixel_model=model) for row, key in keys.values() if key in known]
        self.store(Batch(seen, vectors, []))
        return [id for id in ids if keys[id][1] not in known]

    def _may_fetch(self, uncaptioned: int) -> bool:
        """One stray photo must not cost a large download that nobody asked for."""
        catalog, many = self._catalog, f"{count(uncaptioned, 'picture')} without a caption"
        if not (size := self._encoders.pictures.download):
            return True
        if not uncaptioned:
            return False
        answer: bool | None = False
        if not catalog.setting("pixels_declined"):
            question = (
                f"{many} can be searched by their pixels. Download the picture model ({size})?"
            )
            answer = may_download(question, lambda: catalog.set("pixels_declined", "yes"))
        if answer is None:
            counts = catalog.counts()
            answer = 2 * counts.captioned < counts.pictures
        if not answer:
            fact = (
                f"{many} can be found only by tags and file names, "
                f"until the picture model ({size}) is downloaded."
            )
            log.warning(Notice("not-looked-at", fact, Remedy.LOOK))
        return answer


def _unwanted(skipped: list[Skipped]) -> list[Skipped]:
    return [each for each in skipped if each.reason in UNWANTED]
