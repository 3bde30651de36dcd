"""Online results as one more shard, to take the same filters and ranking as local ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from limner.arrays import Floats
from limner.errors import PictureError
from limner.language.rarity import rarity
from limner.library.catalog import Catalog
from limner.library.collection import Collection, Shard
from limner.library.filters import Filters
from limner.library.indexing import Indexer
from limner.library.jobs import Batch
from limner.library.looking import can_look, vector_of
from limner.library.online.fetching import Fetcher, signature_at
from limner.library.rows import Row, model_key, picture_id
from limner.library.segments import Segment
from limner.parallel import in_threads
from limner.pictures.record import Picture
from limner.progress import progress
from limner.sources.online.deadline import Deadline
from limner.sources.online.options import Online
from limner.sources.online.searching import Searcher
from limner.sources.online.service import Wanted


@dataclass(frozen=True, eq=False)
class _Extended(Collection):
    """A collection whose last shard holds search results."""

    def _idf(self, terms: Sequence[str], frequency: Floats, least_size: int = 0) -> Floats:
        """The words searched for are all over the results, and are no less telling for that."""
        idf = super()._idf(terms, frequency, least_size)
        if self.language != "en":
            return idf
        online = len(self.shards[-1].ids) / max(1, self.size)
        return np.asarray(np.maximum(idf, online * rarity(terms)))


def searcher_for(online: Online, filters: Filters, deadline: Deadline) -> Searcher:
    commercial = filters.commercial or not online.noncommercial
    return Searcher(online, Wanted(commercial, filters.modifiable, filters.min_size), deadline)


class Pool:
    """The results of one job's searches, indexed in memory like the local pictures."""

    def __init__(self, local: Collection, filters: Filters, *, unfiltered: bool) -> None:
        self._local, self._filters, self._unfiltered = local, filters, unfiltered
        self._catalog = Catalog(None)
        self._catalog.set("language", local.language)
        self._catalog.set("text_width", str(local.width))
        self._source = self._catalog.source("online", "")
        self._indexer = Indexer(self._catalog, local.encoders)
        self._known = {
            url
            for catalog in {shard.catalog for shard in local.shards}
            for source in catalog.sources()
            if not source.root
            for url in catalog.stamps(source)
        }

    def keep(self, found: Sequence[Picture]) -> list[int]:
        """The ids of the pictures, whose key is their address: two services may list one file."""
        source, unfiltered = self._source.id, self._unfiltered
        new = {p.url: p for p in reversed(found) if p.url not in self._known}
        self._known.update(new)
        rows = [
            Row(source, url, "", replace(p, unfiltered=unfiltered), b"") for url, p in new.items()
        ]
        if self._local.shards and self._local.encoder is None:  # Then words must do for all.
            self._catalog.put(rows, {})
        else:
            self._indexer.add_rows(rows)
        return list({picture_id(source, picture.url): None for picture in found})

    def collection(self) -> Collection:
        """The local pictures, and all that has been kept."""
        local, catalog = self._local, self._catalog
        if not catalog.count():
            return local
        shards = Shard.filtered(catalog, [Segment.build(catalog)], self._filters)
        return _Extended((*local.shards, *shards), local.language, local.encoders, local.excluded)

    def look_at(self, ids: Sequence[int], fetcher: Fetcher) -> list[PictureError]:
        """Store what the thumbnails show. Drops the unsuitable or missing, and says why."""
        encoder = self._local.encoders.pictures
        if not ids or not can_look(encoder):
            return []
        self._catalog.encode_by("pixel", model := model_key(encoder))

        def seen(row: Row) -> Batch | PictureError:
            try:
                path = fetcher.thumbnail(row.picture)
                row = row._replace(signature=signature_at(path), pixel_model=model)
                vector = vector_of(path, row.signature, encoder)
                return Batch([row], {row.pixel_key(model): vector}, [])
            except PictureError as problem:
                return problem

        rows, dropped = self._catalog.get(ids), {}
        with progress("Looking", len(rows)) as advance:
            for row, batch in zip(rows, in_threads(seen, rows), strict=True):
                if isinstance(batch, Batch):
                    self._indexer.store(batch)
                else:
                    dropped[row.key] = batch
                advance(1)
        self._catalog.delete(self._source, dropped)
        return list(dropped.values())
