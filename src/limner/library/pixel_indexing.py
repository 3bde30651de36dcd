"""Giving a source's pictures their pixel vectors. No picture is encoded twice on a machine."""

from collections.abc import Callable, Sequence, Set
from functools import cached_property, partial
from pathlib import Path

from limner.encoders.protocols import PictureEncoder
from limner.errors import ModelError
from limner.library import jobs, segments, vector_cache
from limner.library.catalog import Catalog
from limner.library.jobs import Batch, Images, Mapper, batches
from limner.library.picture_model import Download
from limner.library.report import Report
from limner.library.rows import Caption, Source, caption_of, model_key
from limner.notices import Notice
from limner.parallel import in_threads
from limner.progress import count, log, progress
from limner.sources.headers import wordless
from limner.sources.listing import Listing

type Advance = Callable[[int], object]


class PixelIndexer:
    """With `everything`, it looks at pictures whatever their captions, and asks no question."""

    def __init__(
        self,
        catalog: Catalog,
        encoder: PictureEncoder,
        mapper: Mapper,
        store: Callable[[Batch], None],
        download: Download,
        *,
        everything: bool,
    ) -> None:
        self._catalog, self._encoder, self._map, self._store = catalog, encoder, mapper, store
        self._download, self._everything = download, everything
        self._most = Caption.TELLING if everything else Caption.TERSE

    def photos_among(self, root: Path, listings: list[Listing]) -> list[Listing]:
        """Those to look at as they are read, so that each is decoded once.

        The newest, which get written about, come first. A missing model is fetched meanwhile.
        """
        if self._map is not in_threads:  # A cluster's workers decode anew.
            return []
        photos = wordless(root, listings)
        if photos and self._encoder.download:
            are_most = 2 * len(photos) > self._catalog.count() + len(listings)
            if self._everything or (
                are_most and self._download.is_allowed(len(photos), are_most=True)
            ):
                self._download.start()
            return []
        return photos if photos and not self._model_problem else []

    def look_at_decoded(self, read: list[Batch], report: Report, advance: Advance) -> None:
        rows = [row for batch in read for row in batch.rows]
        due = [r.id for r in rows if not r.pixel_model and caption_of(r.picture) <= self._most]
        ids = self._not_seen_before(due)
        advance(len(rows) - len(ids) + sum(len(batch.skipped) for batch in read))
        images = {key: image for batch in read for key, image in batch.images.items()}
        self._encode(ids, images, report, advance)

    def look_at_the_rest(self, source: Source, report: Report, postponed: Set[str]) -> None:
        """Those that have words, and those that were read while the model was not there."""
        catalog, model = self._catalog, model_key(self._encoder)
        lacking = catalog.lacking_pixels(source, model, self._most)
        if not (ids := [id for key, id in lacking if key not in postponed]):
            return
        bare, counts = len(catalog.lacking_pixels(source, model, Caption.NONE)), catalog.counts()
        are_most = 2 * counts.captioned < counts.pictures
        if not (self._everything or self._download.is_allowed(bare, are_most=are_most)):
            return
        # The words can be searched while the pixels take their time.
        segments.seal(catalog, tidy=True)
        if problem := self._model_problem:
            lead = f"{count(len(ids), 'picture')} cannot be searched by their pixels."
            log.warning(problem.after("no-picture-model", lead))
            return
        ids = [id for some in batches(ids, 512) for id in self._not_seen_before(some)]
        with progress("Looking", len(ids)) as advance:
            self._encode(ids, {}, report, advance)

    @cached_property
    def _model_problem(self) -> Notice | None:
        try:
            self._encoder.load()
        except ModelError as problem:
            return problem.notice
        self._catalog.encode_by("pixel", model_key(self._encoder))
        return None

    def _encode(self, ids: Sequence[int], images: Images, report: Report, advance: Advance) -> None:
        some = map(self._catalog.get, batches(ids, self._encoder.batch_size))
        for batch in self._map(partial(jobs.encode_pixels, self._encoder, images=images), some):
            vector_cache.remember(batch.vectors)
            self._store(batch)
            report.looked_at += len(batch.rows)
            report.skipped += batch.skipped
            advance(len(batch.rows) + len(batch.skipped))

    def _not_seen_before(self, ids: Sequence[int]) -> list[int]:
        """The others are stored with the vectors that this or another library made for them."""
        model = model_key(self._encoder)
        keys = {row.id: (row, row.pixel_key(model)) for row in self._catalog.get(ids)}
        vectors = vector_cache.recall(key for _, key in keys.values())
        known = self._catalog.known_vectors(key for _, key in keys.values()).union(vectors)
        seen = [row._replace(pixel_model=model) for row, key in keys.values() if key in known]
        self._store(Batch(seen, vectors, []))
        return [id for id in ids if keys[id][1] not in known]
