"""What every method is asked, and what it answers. A method opens no file, and claims nothing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import tee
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
    all_pictures: bool = False
    each_section: bool = False

    def figure_place(self, paragraph: int, taken: Sequence[int] = ()) -> int:
        """Where a picture stands that belongs to a paragraph. It passes none that is `taken`."""
        paragraphs = self.article.paragraphs
        if self.model.before and paragraph:  # But never above the heading of its own section.
            sections = {each.section for each in paragraphs[max(paragraph - 2, 0) : paragraph]}
            return paragraph - (len(sections) == 1)
        later = _after_speech(paragraphs, paragraph) if paragraph else 0
        return paragraph if any(paragraph < place <= later for place in taken) else later


class Option(NamedTuple):
    entry: Entry
    confidence: float
    cautions: Sequence[str] = ()


class Offer(NamedTuple):
    """A place, and what could stand there."""

    paragraph: int
    sentence: str
    options: Sequence[Option]  # Best first.
    rivals: Sequence[Option] = ()  # Only as alternatives.
    origin: tuple[int, int] = (0, 0)  # For its ranking to know it again.

    @property
    def picture(self) -> Picture:
        return self.options[0].entry.picture


class Ranking(Protocol):
    @property
    def appeal(self) -> list[float]:
        """How much each paragraph calls for a picture, from 0 to 1."""

    def offers(self, accepted: Sequence[Offer], least: float) -> Iterator[Offer]:
        """Best first, as far as they reach the `least` confidence. `accepted` grows meanwhile."""

    def arranged(self, accepted: Sequence[Offer]) -> list[Offer]:
        """The same pictures, each at its final place."""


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

    def arranged(self, accepted: Sequence[Offer]) -> list[Offer]:
        return list(accepted)


def _after_speech(paragraphs: Sequence[Paragraph], place: int) -> int:
    """A picture does not part a question from its answer, or a speaker from their words."""
    section = paragraphs[place - 1].section
    for later in range(place, place + LONGEST_EXCHANGE + 1):
        following = paragraphs[later] if later < len(paragraphs) else None
        if not (following and following.section == section and _SPEECH.match(following.text)):
            return later
    return place
