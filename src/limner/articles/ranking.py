"""What every method is asked, and what it answers. A method opens no file, and claims nothing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, tee
from typing import NamedTuple, Protocol

from limner.articles.article import Article
from limner.articles.model import Model
from limner.documents.model import Paragraph
from limner.library.collection import Collection
from limner.library.entry import Entry
from limner.pictures.record import Picture

LONGEST_EXCHANGE = 6  # Lines of speech. A picture is not moved further from its paragraph.
_SPEECH = re.compile(r"[\"“‘„«»「—].{0,300}$")


@dataclass(frozen=True)
class Request:
    article: Article
    collection: Collection
    model: Model
    k: int
    occupied: Sequence[int] = ()  # The places of the pictures that are there already.
    mmr_lambda: float = 0.5

    @cached_property
    def figure_places(self) -> list[int]:
        """For each paragraph, the place of a picture that belongs to it."""
        paragraphs = self.article.paragraphs
        if self.model.before:  # But never above the heading of the paragraph's own section.
            together = (a.section == b.section for a, b in pairwise(paragraphs))
            return [0, 0, *(n - same for n, same in enumerate(together, 2))]
        return [0, *(_after_speech(paragraphs, each.number) for each in paragraphs)]


class Option(NamedTuple):
    entry: Entry
    confidence: float


class Offer(NamedTuple):
    """A place, and what could stand there."""

    paragraph: int
    sentence: str
    options: Sequence[Option]  # Best first.
    rivals: Sequence[Option] = ()  # Only as alternatives.

    @property
    def picture(self) -> Picture:
        return self.options[0].entry.picture


class Ranking(Protocol):
    @property
    def appeal(self) -> list[float]:
        """How much each paragraph calls for a picture, from 0 to 1."""

    def offers(self, accepted: Sequence[Offer], least: float) -> Iterator[Offer]:
        """Best first, as far as they reach the `least` confidence. `accepted` grows meanwhile."""


class Listed:
    """A ranking in which no offer depends on those accepted. Each is worked out once, if needed."""

    def __init__(self, in_order: Iterator[Offer], appeal: list[float]) -> None:
        self._in_order, self.appeal = in_order, appeal

    def offers(self, accepted: Sequence[Offer], least: float) -> Iterator[Offer]:
        self._in_order, again = tee(self._in_order)
        answered = Counter(offer[:2] for offer in accepted)
        for offer in again:
            answered[offer[:2]] -= 1
            if answered[offer[:2]] < 0:
                yield offer


def _after_speech(paragraphs: Sequence[Paragraph], place: int) -> int:
    """A picture does not part a question from its answer, or a speaker from their words."""
    section = paragraphs[place - 1].section
    for later in range(place, place + LONGEST_EXCHANGE + 1):
        following = paragraphs[later] if later < len(paragraphs) else None
        if not (following and following.section == section and _SPEECH.match(following.text)):
            return later
    return place
