"""Online results as one more shelf, to take the same filters and ranking as local ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from limner.arrays import Floats
from limner.errors import PictureError, SourceError
from limner.language.rarity import rarity
from limner.library.catalog import Catalog, Row, picture_id
from limner.library.collection import Collection, Shelf
from limner.library.filters import NO_FILTERS, Filters
from limner.library.indexing import PIXEL_MODEL, Indexer
from limner.library.jobs import Batch
from limner.library.online import fetching, suitability
from limner.library.search import MOST_HITS, Hit, check_count, search
from limner.library.segments import Segment
from limner.parallel import in_threads
from limner.pictures.record import Picture
from limner.progress import count, progress
from limner.sources.online.options import Online, notices_for
from limner.sources.online.searching import PAGE, Searcher
from limner.sources.online.service import Wanted

LOOKED_AT = 40  # Of a word's candidates. Each costs a request and a run of the picture model.
FLICKR_ON_A_PAGE = 30  # Its terms allow no more.


class Gathered(NamedTuple):
    collection: Collection  # The local pictures and the candidates.
    ids: list[int]  # The candidates, in the order that they were drawn.
    related: list[str]  # Empty unless the service has related tags.


@dataclass(frozen=True, eq=False)
class _Extended(Collection):
    """A collection whose last shelf holds search results."""

    @property
    def drawn_from(self) -> int:
        return 10**6  # A few results are the best matches of a whole service.

    def _idf(self, terms: Sequence[str], frequency: Floats) -> Floats:
        """The words searched for are all over the results, and are no less telling for that."""
        idf = super()._idf(terms, frequency)
        if self.language != "en":
            return idf
        online = len(self.shelves[-1].ids) / max(1, self.size)
        return np.asarray(np.maximum(idf, online * rarity(terms)))


def searcher_for(online: Online, filters: Filters) -> Searcher:
    commercial = filters.commercial or not online.noncommercial
    return Searcher(online, Wanted(commercial, filters.modifiable, filters.min_size))


class Pool:
    """What one job finds online, beside a local collection. Each thread makes its own."""

    def __init__(
        self,
        online: Online | Sequence[str],
        local: Collection | None = None,
        filters: Filters = NO_FILTERS,
    ) -> None:
        self.online = Online.of(online)
        self._local = Collection(text_model=self.online.text_model) if local is None else local
        self._filters = filters
        self._searcher = searcher_for(self.online, filters)
        self._catalog = Catalog(None)
        self._catalog.set("language", self._local.language)
        self._catalog.set("text_model", self._local.text_model)
        self._source = self._catalog.source("online", "")
        self._indexer = Indexer(self._catalog, in_threads)
        self._unseen = 0
        self._known = {
            url
            for catalog in {shelf.catalog for shelf in self._local.shelves}
            for source in catalog.sources()
            if not source.root
            for url in catalog.stamps(source)
        }

    @property
    def phrases(self) -> list[str]:
        """All that was asked of the services, whether they or the cache answered."""
        return self._searcher.phrases

    @property
    def notes(self) -> list[str]:
        unseen = f"Left out {count(self._unseen, 'online picture')} on looking at the thumbnails."
        return self._searcher.notes + [unseen] * bool(self._unseen)

    @property
    def notices(self) -> list[str]:
        return notices_for(self.online.services)

    def may_send(self, phrase: str) -> bool:
        return self._searcher.may_send(phrase)

    def add(self, phrase: str, n: int = PAGE) -> list[Picture]:
        """Search each service for a phrase, keep what is new, and return all that was found."""
        found = self._searcher.search(phrase, n)
        self._keep(found)
        return found

    def extend(self, phrases: Iterable[str] = (), n: int = PAGE) -> Collection:
        """The local pictures with all that has been found, for these phrases and before.

        Raises SourceError only if a service failed and there is nothing at all to choose from.
        """
        for phrase in phrases:
            self.add(phrase, n)
        catalog = self._catalog
        if not catalog.count():
            if self._searcher.failures and not self._local.size:
                raise SourceError(" ".join(self._searcher.failures.values()))
            return self._local
        segment = Segment.build(catalog)
        allowed = ~np.isin(segment.revisions, catalog.barred(self._filters))
        shelf = Shelf(catalog, segment).keeping(allowed)
        local = self._local
        return _Extended((*local.shelves, shelf), local.language, local.text_model)

    def gather(self, word: str, n: int = 60, look_at: int = LOOKED_AT) -> Gathered:
        """Up to `n` candidates for a word. The first `look_at` get a look and a pixel vector."""
        check_count(n)
        ids = self._keep(self._searcher.sample(word, n))
        related = self._searcher.related(word)
        allowed = set(self.extend().ids.tolist())
        ids = [id for id in ids if id in allowed]
        gone = self._look_at(ids[:look_at])
        return Gathered(self.extend(), [id for id in ids if id not in gone], related)

    def search(self, text: str, n: int = 10) -> list[Hit]:
        """The best local and online pictures for some words, best first."""
        check_count(n)
        collection = self.extend([text], max(n, PAGE))
        hits: list[Hit] = []
        from_flickr = 0
        for hit in search(collection, text, min(2 * n, MOST_HITS)):
            from_flickr += hit.picture.service == "flickr"
            if hit.picture.service == "flickr" and from_flickr > FLICKR_ON_A_PAGE:
                continue
            if len(hits) < n and self._suits(hit.picture):
                hits.append(hit)
        return hits

    def _suits(self, picture: Picture) -> bool:
        if not picture.service or self.online.unfiltered or not suitability.can_look():
            return True
        try:
            fetching.thumbnail(picture)
        except PictureError:
            self._unseen += 1
            return False
        return True

    def _keep(self, found: Sequence[Picture]) -> list[int]:
        """The ids of the pictures, whose key is their address: two services may list one file."""
        source = self._source.id
        new = {p.url: p for p in reversed(found) if p.url not in self._known}
        self._known.update(new)
        self._indexer.add_rows([Row(source, url, "", p, b"") for url, p in new.items()])
        return list({picture_id(source, picture.url): None for picture in found})

    def _look_at(self, ids: list[int]) -> set[int]:
        """Store what the thumbnails show. Returns the ids of the unsuitable or missing."""
        if not ids or not suitability.can_look():
            return set()

        def seen(row: Row) -> Batch:
            try:
                path = fetching.thumbnail(row.picture, unfiltered=self.online.unfiltered)
                row = row._replace(signature=fetching.look_at(path), pixel_model=PIXEL_MODEL)
                return Batch([row], {row.pixel_key(PIXEL_MODEL): suitability.vector_of(path)}, [])
            except PictureError:
                return Batch([], {}, [])

        rows, dropped = self._catalog.get(ids), []
        with progress("Looking", len(rows)) as advance:
            for row, batch in zip(rows, in_threads(seen, rows), strict=True):
                self._indexer.store(batch)
                dropped += [] if batch.rows else [row.key]
                advance(1)
        self._catalog.delete(self._source, dropped)
        self._unseen += len(dropped)
        return {picture_id(self._source.id, key) for key in dropped}
