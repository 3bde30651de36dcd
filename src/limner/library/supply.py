"""What one job may use, and getting it: the library, its filters, the services, and screening."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from limner.encoders.shipped import shipped_encoders
from limner.errors import LibraryError, LimnerError, PictureError, SourceError
from limner.files import reason
from limner.library import search as ranking
from limner.library.collection import Collection
from limner.library.entry import Entry, copies_among
from limner.library.filters import NO_FILTERS, Filters
from limner.library.languages import query_notices
from limner.library.library import Library
from limner.library.looking import can_look
from limner.library.online.fetching import Fetcher, Unsuitable, signature_at
from limner.notices import Notice, Remedy
from limner.parallel import in_threads
from limner.pictures.files import is_unchanged
from limner.pictures.record import Picture
from limner.progress import count, log
from limner.services import SERVICES
from limner.sources.online.options import Online, notices_for

if TYPE_CHECKING:
    from limner.library.online.pool import Pool
    from limner.sources.online.searching import Searcher

PAGE = 20  # Results, which is what one request gives at every service.
ROUNDS = 8  # Of choosing again. Only pictures from the web fail that often.


def search(
    text: str,
    library: Library | None = None,
    n: int = 10,
    *,
    filters: Filters = NO_FILTERS,
    online: Online | Sequence[str] = (),
) -> list[ranking.Hit]:
    """The best pictures for some words, best first. The services in `online` are sent them."""
    supply = Supply(library, filters, online)
    hits = supply.search(text, n)
    for phrase in supply.phrases:
        log.info("Searched online for: %s.", phrase)
    for notice in (*supply.notes, *supply.notices(hit.picture for hit in hits)):
        log.warning(notice)
    return hits


class Supply:
    """`language` is the job's, for when there are no local pictures to have one."""

    def __init__(
        self,
        library: Library | None,
        filters: Filters = NO_FILTERS,
        online: Online | Sequence[str] = (),
        language: str = "en",
    ) -> None:
        if not isinstance(library, Library | None):
            kind = type(library).__name__
            raise LimnerError(f"Give a limner.Library, not {kind}.", Remedy.INDEX_FOLDER)
        self.online, self._filters = Online.of(online), filters
        self._problems: list[Notice] = []
        self._left_out: list[PictureError] = []  # On looking at their thumbnails.
        self._collection: Collection | None = None
        if library is not None and len(library):
            self._local = library.collection(filters)
        elif self.online.services:
            encoders = (
                shipped_encoders(self.online.text_model) if library is None else library.encoders
            )
            self._local = Collection(language=language, encoders=encoders)
        else:
            raise LibraryError("There are no pictures to choose from.", Remedy.ADD_PICTURES)
        self.fetcher = Fetcher(self._local.encoders.pictures)

    @property
    def collection(self) -> Collection:
        """The local pictures, with all that has been found online so far."""
        if not self.online.services:
            return self._local
        if self._collection is None:
            self._collection = self._pool.collection()
        return self._collection

    def require_pictures(self) -> None:
        """Having none is an error where it has a cause other than that nothing matches."""
        if self.collection.size:
            return
        if not self.online.services:
            raise LibraryError("The filters rule out every picture in the library.")
        failures = [*self._searcher.failures.values(), *self._failed_downloads[:1]]
        if failures:
            raise SourceError(" ".join(each.fact for each in failures), failures[0].remedy)

    @property
    def phrases(self) -> list[str]:
        """All that was asked of the services, whether they or the cache answered."""
        return self._searcher.phrases if self.online.services else []

    @property
    def notes(self) -> list[Notice]:
        notes = [*(self._searcher.notes if self.online.services else ()), *self._problems]
        notes += [*self._failed_downloads[:1], *self.fetcher.deadline.notes]
        if unsuitable := sum(isinstance(each, Unsuitable) for each in self._left_out):
            fact = f"Left out {count(unsuitable, 'online picture')} that may not suit a classroom."
            notes.append(Notice("unsuitable", fact))
        return list(dict.fromkeys(notes))

    def notices(self, pictures: Iterable[Picture]) -> list[str]:
        """What the services require to be shown, having been asked or having given pictures."""
        return notices_for([*self.online.services, *(picture.service for picture in pictures)])

    def most_on_page(self, n: int) -> int:
        return min([n, *(SERVICES[name].most_on_page or n for name in self.online.services)])

    def may_send(self, phrase: str) -> bool:
        return self._searcher.may_send(phrase)

    def ask(self, phrase: str, n: int = PAGE) -> list[Picture]:
        """Search each service, and return all that was found. It joins the collection."""
        found = self._searcher.search(phrase, n) if self.online.services else []
        self._keep(found)
        return found

    def gather(self, word: str, n: int, look_at: int) -> list[str]:
        """Add up to `n` varied pictures of a word, and look at the first. Gives related tags."""
        if not self.online.services:
            return []
        ids = self._keep(self._searcher.sample(word, n))
        allowed = set(self.collection.ids.tolist())
        self._left_out += self._pool.look_at(
            [i for i in ids if i in allowed][:look_at], self.fetcher
        )
        self._collection = None
        return self._searcher.related(word)

    def search(self, text: str, n: int) -> list[ranking.Hit]:
        ranking.check_query(text, n)
        self._problems += query_notices(text, self._local)
        if not self.online.services:
            return ranking.search(self._local, text, n)
        self.ask(text, max(n, PAGE))
        self.require_pictures()
        hits: list[ranking.Hit] = []
        shown: Counter[str] = Counter()
        for hit in ranking.search(self.collection, text, min(2 * n, ranking.MOST_HITS)):
            shown[service := hit.picture.service] += 1
            most = (service and SERVICES[service].most_on_page) or 2 * n
            if len(hits) < n and shown[service] <= most and self._suits(hit.picture):
                hits.append(hit)
        if not hits and self._failed_downloads:
            raise SourceError(self._failed_downloads[0])
        return hits

    def with_files[Result](
        self,
        choose: Callable[[set[str]], Result],
        pictures_of: Callable[[Result], Iterable[Picture]],
        in_use: Sequence[Entry] = (),
    ) -> tuple[Result, dict[str, Entry]]:
        """Choose until each picture has its file, passing the ids of those that do not.

        Returns the last result, and those of its pictures that can be used, by id.
        """
        lost: set[str] = set()
        fetched: dict[str, Entry | Notice] = {}
        rounds = 0
        while True:
            result = choose(lost)
            chosen = self.collection.entries(int(each.id, 16) for each in pictures_of(result))
            new = {e.picture.id: e for e in chosen if e.picture.id not in fetched}
            fetched |= zip(new, in_threads(self._with_file, new.values()), strict=True)
            usable: dict[str, Entry] = {}
            online = any(entry.picture.service for entry in chosen)
            for entry in (fetched[each.picture.id] for each in chosen):
                if isinstance(entry, Notice):
                    self._problems.append(entry)
                elif not (online and self._proves_a_copy(entry, [*in_use, *usable.values()])):
                    usable[entry.picture.id] = entry
            failed = {each.picture.id for each in chosen} - usable.keys()
            lost |= failed
            rounds += online
            if not failed or rounds == ROUNDS:
                return result, usable

    def _with_file(self, entry: Entry) -> Entry | Notice:
        """Or else why not. A local file may have gone, or been changed, since it was indexed."""
        picture = entry.picture
        try:
            if picture.service:
                picture = self.fetcher.fetched(replace(picture, unfiltered=self.online.unfiltered))
                assert picture.path
                return replace(entry, picture=picture, signature=signature_at(picture.path))
            if is_unchanged(picture):
                return entry
            cause = "it has changed since it was indexed"
        except PictureError as problem:
            if picture.service:
                return problem.notice
            cause = reason(problem)
        return Notice(
            "skipped", f"Skipped {picture.path}: {cause}.", Remedy.REFRESH, [picture.path]
        )

    def _proves_a_copy(self, entry: Entry, others: Sequence[Entry]) -> bool:
        """Only its file shows that an online picture is one in use, or one that is excluded."""
        repeats = copies_among([entry, *others])[0, 1:].any()
        return bool(repeats) or not self._local.without_excluded([entry])

    def _suits(self, picture: Picture) -> bool:
        encoder = self.fetcher.encoder
        try:
            if picture.service and not self.online.unfiltered and can_look(encoder):
                self.fetcher.thumbnail(picture)
        except PictureError as problem:
            self._left_out.append(problem)
            return False
        return True

    def _keep(self, found: Sequence[Picture]) -> list[int]:
        self._collection = None
        return self._pool.keep(found) if found else []

    @property
    def _failed_downloads(self) -> list[Notice]:
        return [each.notice for each in self._left_out if not isinstance(each, Unsuitable)]

    @cached_property
    def _searcher(self) -> Searcher:
        from limner.library.online.pool import searcher_for

        return searcher_for(self.online, self._filters, self.fetcher.deadline)

    @cached_property
    def _pool(self) -> Pool:
        from limner.library.online.pool import Pool

        return Pool(self._local, self._filters, unfiltered=self.online.unfiltered)
