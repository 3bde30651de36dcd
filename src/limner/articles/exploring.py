"""Which of a folder's photos to look at for one text, when looking at all would take minutes.

The search widens from the photos of the text's own days and places to all. In each circle it looks
at a sample of every outing, and then around the likeliest photos. It ends when the text is served.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from limner.arrays import Flags
from limner.articles.article import Article
from limner.articles.auto import occasion
from limner.articles.auto.method import CONVINCING, rank, sureness
from limner.articles.model import Model
from limner.articles.ranking import Offer, Request
from limner.articles.roll import Roll
from limner.articles.selection import InUse, Rules
from limner.articles.wishes import fill_wishes
from limner.documents.model import Document
from limner.library.filters import Filters
from limner.library.lazy import FEW, LazyLibrary
from limner.library.supply import Supply
from limner.notices import Notice, Remedy
from limner.pictures.record import Picture

WHOLE_CIRCLE = 60  # Photos. A circle of no more is not sampled.
SPARE_LEADS = 3, 16  # Beyond the number wanted: within an occasion, and among all photos.
_CIRCLES = 0.3, 2  # How far a circle's log-odds by date and place may lie below the best.
_MOST_ROUNDS = 6


@dataclass(frozen=True)
class Exploration:
    library: LazyLibrary
    filters: Filters
    document: Document
    article: Article
    model: Model
    wanted: int

    def run(self, photos: Sequence[Picture]) -> list[Notice]:
        """Have the library look at what the text can use, and say what is left."""
        library, wishes = self.library, " ".join(wish.phrase for wish in self.document.wishes)
        library.look_at(p for p in photos if p.path and p.path.stem.casefold() in wishes.casefold())
        if (self.wanted or wishes) and (len(photos) <= FEW or not self._is_served(Roll(photos))):
            library.look_at(photos)
        if not (left := sum(each.path in library.waiting for each in photos)):
            return []
        fact = (
            f"{left:,} of {len(photos):,} photos were not looked at, as they are unlikely to fit."
        )
        return [Notice("not-all-looked-at", fact, Remedy.LOOK_AT_ALL)]

    def _is_served(self, roll: Roll) -> bool:
        for circle in _circles(self.article, roll):
            offers, has_every_wish = self._search(roll, circle, SPARE_LEADS[0])
            inside = {each.path for each in roll.photos_at(circle)}
            ours = [each for each in offers[: self.wanted] if each.picture.path in inside]
            if has_every_wish and (sureness(ours, self.wanted) >= CONVINCING or not self.wanted):
                return True
        _, has_every_wish = self._search(roll, np.ones(len(roll.photos), bool), SPARE_LEADS[1])
        return has_every_wish and roll.neighbours_are_alike(self.library.collection(self.filters))

    def _search(self, roll: Roll, circle: Flags, spare: int) -> tuple[list[Offer], bool]:
        """The best offers once their photos' neighbours are seen, and whether each wish is met."""
        due = roll.photos_at(circle if circle.sum() <= WHOLE_CIRCLE else roll.sample(circle))
        for _ in range(_MOST_ROUNDS):
            self.library.look_at(due)
            offers, wished = self._leads(self.wanted + spare)
            due = roll.photos_at(roll.around([*(each.picture for each in offers), *wished]))
            if not any(each.path in self.library.waiting for each in due):
                break
        return offers, len(wished) == len(self.document.wishes)

    def _leads(self, n: int) -> tuple[list[Offer], list[Picture]]:
        if not self.library.collection(self.filters).size:
            return [], []
        supply, rules = Supply(self.library, self.filters), Rules(len(self.document.wishes))
        wished, _ = fill_wishes(self.document, (), supply, InUse(), rules, self.model)
        ranking = rank(Request(self.article, supply.collection, self.model, self.wanted))
        return list(islice(ranking.offers([], 0), n)), [each.picture for each in wished]


def _circles(article: Article, roll: Roll) -> Iterator[Flags]:
    """Each is wider than the one before it, and none has every photo."""
    days = np.array([each.taken[:10] for each in roll.photos])
    circle = np.zeros(len(days), bool)
    for first, last in occasion.own_days(article):
        circle |= (first.isoformat() <= days) & (days <= last.isoformat())
    if circle.any() and not circle.all():
        yield circle
    odds = occasion.log_odds(article, roll.photos, np.ones(len(days)))
    for below in _CIRCLES:
        wider = circle | (odds >= odds.max() - below)
        if wider.sum() > circle.sum() and not wider.all():
            yield (circle := wider)
