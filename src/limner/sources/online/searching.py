"""One job's searches of several services: what may be used, what was sent, and what went wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pkgutil import resolve_name

from limner.errors import LimnerError
from limner.notices import Notice, Remedy
from limner.pictures.record import Picture
from limner.pictures.wording import shorten
from limner.progress import count
from limner.services import SERVICES
from limner.sources.online import cache
from limner.sources.online.deadline import Deadline
from limner.sources.online.failures import Failure
from limner.sources.online.options import Online, plain_phrase
from limner.sources.online.records import LONGEST_NAME
from limner.sources.online.screening import has_unsafe_words, is_unsafe
from limner.sources.online.service import Service, Wanted

PAGE = 20  # What one request gives at every service.
_LONGEST_TEXT = 600


class Searcher:
    """A service that fails is noted in `failures`, and the search goes on with the others."""

    def __init__(self, online: Online, wanted: Wanted, deadline: Deadline | None = None) -> None:
        self._online, self._wanted, self.deadline = online, wanted, deadline or Deadline()
        self._services: list[Service] = [
            resolve_name(f"{__package__}.{SERVICES[name].client}")(name, wanted, self.deadline)
            for name in online.services
        ]
        self._withheld: set[str] = set()
        self.phrases: list[str] = []
        self.failures: dict[str, Notice] = {}
        cache.sweep()

    @property
    def notes(self) -> list[Notice]:
        notes = [*self.failures.values(), *filter(None, (each.advice for each in self._services))]
        if self._withheld:
            many = count(len(self._withheld), "online picture")
            fact = f"Left out {many} whose words may not suit a classroom."
            notes.append(Notice("unsuitable-words", fact))
        return notes

    def may_send(self, phrase: str) -> bool:
        return bool(plain_phrase(phrase)) and (self._online.unfiltered or not is_unsafe(phrase))

    def search(self, phrase: str, n: int = PAGE) -> list[Picture]:
        """About `n` pictures from each service, in no more requests than that many should take."""
        phrase, found = self._sending(phrase), []
        for service in self._services:
            pages = islice(service.pages(phrase, n), -(-n // PAGE))
            found += self._read(service, pages, n)
        return found

    def sample(self, word: str, n: int) -> list[Picture]:
        """Up to `n` pictures in all, drawn evenly from the services, their groups and owners."""
        word, found = self._sending(word), []
        share = -(-n // max(1, len(self._services)))
        for service in self._services:
            groups = service.groups
            pages = islice(service.samples(word, share), groups + 1 + -(-share // PAGE))
            found += self._read(service, pages, share, at_least=groups + 1)
        return evenly(found)[:n]

    def related(self, word: str) -> list[str]:
        word, tags = self._sending(word), []
        for service in self._services:
            with self._noting(service):
                tags += service.related(word)
        return [tag for tag in dict.fromkeys(tags) if self.may_send(tag)]

    def _sending(self, text: str) -> str:
        if not (phrase := plain_phrase(text)):
            raise LimnerError(f"{text[:60]!r} has no word to search for online.")
        if not self.may_send(phrase):
            fact = f"{phrase!r} was not sent, as its results may not suit a classroom."
            raise LimnerError(fact, Remedy.UNFILTERED)
        if phrase not in self.phrases:
            self.phrases.append(phrase)
        return phrase

    def _read(
        self, service: Service, pages: Iterator[list[Picture]], n: int, at_least: int = 1
    ) -> list[Picture]:
        found: dict[str, Picture] = {}
        with self._noting(service):
            for number, page in enumerate(pages, 1):
                for picture in filter(self._usable, page):
                    if picture.group or picture.url not in found:
                        found[picture.url] = _trimmed(picture)
                if len(found) >= n and number >= at_least:
                    break
        return list(found.values())

    @contextmanager
    def _noting(self, service: Service) -> Iterator[None]:
        try:
            yield
        except Failure as problem:
            what = f"{service.info.label} could not be searched"
            self.failures[service.info.name] = problem.explaining(what)

    def _usable(self, picture: Picture) -> bool:
        """The services were asked for these licences too, but are not taken at their word."""
        licence = picture.licence
        is_open = licence.name.startswith(("CC", "Public", "No known")) and ";" not in licence.name
        if not is_open or (self._wanted.commercial and not licence.commercial):
            return False
        if not self._online.unfiltered and has_unsafe_words(picture):
            self._withheld.add(picture.url)
            return False
        return True


def evenly(pictures: Sequence[Picture]) -> list[Picture]:
    """Every owner's first picture before anyone's second, and the groups taking turns."""
    owners: Counter[str] = Counter()
    rounds: dict[int, list[Picture]] = defaultdict(list)
    for picture in pictures:
        owner = picture.creator_url or picture.creator or picture.url
        rounds[owners[owner]].append(picture)
        owners[owner] += 1
    turns: Counter[tuple[int, str, str]] = Counter()
    order = []
    for number, members in rounds.items():
        for picture in members:
            turns[group := (number, picture.service, picture.group)] += 1
            order.append((number, turns[group], picture))
    return [picture for *_, picture in sorted(order, key=lambda each: each[:2])]


def _trimmed(picture: Picture) -> Picture:
    """Some descriptions run to pages. A licence without a deed links to the page that states it."""
    return replace(
        picture,
        caption=shorten(picture.caption, _LONGEST_TEXT),
        names=shorten(picture.names, _LONGEST_TEXT),
        title=shorten(picture.title, LONGEST_NAME),
        creator=shorten(picture.creator, LONGEST_NAME),
        credit=shorten(picture.credit, LONGEST_NAME),
        licence=replace(picture.licence, url=picture.licence.url or picture.page_url),
    )
