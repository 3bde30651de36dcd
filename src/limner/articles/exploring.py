"""Which of a folder's photos to look at for one text, when looking at all would take minutes.

The search widens from the photos of the text's own days and places to all. In each circle it looks
at a sample of every outing, and then around the likeliest photos. It ends when the text is served.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from limner.arrays import Flags
from limner.articles.article import Article
from limner.articles.auto import occasion
from limner.articles.methods import rank
from limner.articles.model import Model
from limner.articles.ranking import Request
from limner.articles.roll import Roll
from limner.articles.selection import WEAK, InUse, Rules
from limner.articles.wishes import fill_wishes
from limner.documents.model import Document
from limner.library.filters import Filters
from limner.library.lazy import FEW, LazyLibrary
from limner.library.supply import Supply
from limner.notices import Notice, Remedy
from limner.pictures.record import Picture

# benchmarks/first_post.py compares other values of these on the training articles.
CONVINCING = 0.5  # A photo of the occasion that is this sure ends the search.
SPARE_LEADERS = 3, 16  # Beyond the number wanted: within an occasion, and among all photos.
_CIRCLES = 0.3, 2  # How far a circle's log-odds by date and place may lie below the best.
_MOST_ROUNDS = 6


class _Lead(NamedTuple):
    picture: Picture
    confidence: float


def explore(
    library: LazyLibrary,
    photos: Sequence[Picture],
    filters: Filters,
    document: Document,
    article: Article,
    model: Model,
    wanted: int,
) -> list[Notice]:
    """Have the library look at what the text can use, and say what is left."""
    roll, wishes = Roll(photos), [wish.phrase.casefold() for wish in document.wishes]

    def leads(n: int) -> tuple[list[_Lead], bool]:
        """The likeliest photos, and whether each wish has one."""
        if not library.collection(filters).size:
            return [], False
        supply = Supply(library, filters)
        wished, _ = fill_wishes(document, (), supply, InUse(), Rules(len(wishes)), model)
        offers = rank(Request(article, supply.collection, model, wanted), "auto").offers([], 0)
        found = [_Lead(o.picture, o.options[0].confidence) for o in islice(offers, n)]
        return found + [_Lead(p.picture, 0) for p in wished], len(wished) == len(wishes)

    def served_by(circle: Flags) -> bool:
        everything = bool(circle.all())
        library.look_at(roll.photos_at(roll.sample(circle)))
        for _ in range(_MOST_ROUNDS):
            found, all_wishes = leads(wanted + SPARE_LEADERS[everything])
            near = roll.photos_at(roll.around([each.picture for each in found]))
            if not any(each.path in library.waiting for each in near):
                break
            library.look_at(near)
        if everything:
            sure = any(each.confidence >= WEAK for each in found) or not wanted
            return all_wishes and sure and roll.neighbours_are_alike(library.collection(filters))
        inside = {each.path for each in roll.photos_at(circle)}
        ours = [each.confidence for each in found[:wanted] if each.picture.path in inside]
        return all_wishes and sum(ours) >= CONVINCING * wanted

    library.look_at(p for p in photos if p.path and p.path.stem.casefold() in " ".join(wishes))
    if (wanted or wishes) and (
        len(photos) <= FEW or not any(map(served_by, _circles(article, roll)))
    ):
        library.look_at(photos)
    if not (left := sum(each.path in library.waiting for each in photos)):
        return []
    fact = f"{left:,} of {len(photos):,} photos were not looked at, as they are unlikely to fit."
    return [Notice("not-all-looked-at", fact, Remedy.LOOK_AT_ALL)]


def _circles(article: Article, roll: Roll) -> Iterator[Flags]:
    odds = occasion.log_odds(article, roll.photos, np.ones(len(roll.photos)))
    circles = [odds >= odds.max() - below for below in (*_CIRCLES, np.inf)]
    yield from {int(circle.sum()): circle for circle in circles}.values()
