"""Whether a photo was taken when and where a text says, by its date, position and folder.

No training article has a date or a position, so these log-odds are assumptions, and are not fitted.
"""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import chain

import numpy as np

from limner.arrays import Floats, Ints
from limner.articles.article import Article
from limner.language.dates import mentions
from limner.language.terms import analyser
from limner.library.collection import Collection
from limner.pictures.record import Picture

FOR, AGAINST = 1.5, 3.0
CONVINCING = 0.2  # A photo of the occasion that fits this well shows that the text is about it.
MOST_CANDIDATES = 150
# Days from a photo to its post, and how well each agrees. A post cannot show the future.
_DAYS_BEFORE, _AGREEMENT = (-3, -1, 10, 45, 180), (0, 1, 1, 0.6, 0)
_MOST_PERIODS = 12


def own_days(article: Article) -> list[tuple[date, date]]:
    """The fortnight up to its date, and the days or months that it names."""
    before = [(article.date - timedelta(14), article.date)] if article.date else []
    return before + [
        (first, last) for first, last in _periods(article) if (last - first).days <= 31
    ]


def candidates(article: Article, collection: Collection) -> Iterator[Ints]:
    for n, days in enumerate(own_days(article)):
        yield collection.taken_within(*days, MOST_CANDIDATES // 3 if n else MOST_CANDIDATES)


def photos_of_own_days(article: Article, collection: Collection) -> Collection:
    taken = (collection.taken_within(*days, collection.size + 1) for days in own_days(article))
    return collection.only(chain(*taken))


def log_odds(article: Article, pictures: Sequence[Picture], fits: Floats) -> Floats:
    """For and against each picture. A stock archive has none of the occasion, and is left alone."""
    total = np.zeros(len(pictures))
    for agreement in _by_date(article, pictures), _by_place(article, pictures).max(axis=0):
        applies = min(1.0, float(np.nan_to_num(agreement * fits).max()) / CONVINCING)
        total += applies * np.nan_to_num(FOR * agreement - AGAINST * (1 - agreement))
    return np.asarray(total + FOR * _by_folder(article, pictures))


def place_log_odds(article: Article, pictures: Sequence[Picture]) -> Floats:
    """Pictures x paragraphs: a photo belongs where the text names the town that it was taken in."""
    return np.asarray(FOR * (_by_place(article, pictures) == 1).T)


def _periods(article: Article) -> list[tuple[date, date]]:
    text = "\n".join([article.title, *dict.fromkeys(article.headings), *article.sentences])
    return list({each[:2]: None for each in mentions(text, article.date)})[:_MOST_PERIODS]


def _by_date(article: Article, pictures: Sequence[Picture]) -> Floats:
    """From 0 to 1, or NaN if either has no date."""
    days = np.array([_day(picture.taken) for picture in pictures])
    if np.isnan(days).all():
        return days
    agreements = [np.full(len(days), np.nan)]
    if article.date:
        agreements.append(np.interp(article.date.toordinal() - days, _DAYS_BEFORE, _AGREEMENT))
    for first, last in _periods(article):
        outside = np.maximum(first.toordinal() - days, days - last.toordinal())
        # A year that is merely mentioned says less than a day, for a photo and against one.
        is_year = (last - first).days > 31
        within = np.interp(outside, (0, 10), (0.8 if is_year else 1, 0))
        agreements.append(np.where(is_year & (within == 0), np.nan, within))
    return np.asarray(np.fmax.reduce(agreements))


def _day(taken: str) -> float:
    try:
        return date.fromisoformat(taken[:10]).toordinal()
    except ValueError:
        return np.nan


def _by_place(article: Article, pictures: Sequence[Picture]) -> Floats:
    """Paragraphs x pictures: 1 for a town that it names, less for a wider area; NaN if unknown."""
    agreement = np.full((len(article.paragraphs), len(pictures)), np.nan)
    if not (
        located := {n: p.private.position for n, p in enumerate(pictures) if p.private.position}
    ):
        return agreement
    if any(article.places_named):
        agreement[:, list(located)] = 0
    for row, places in enumerate(article.places_named):
        for place in places:
            there = [n for n, position in located.items() if place.covers(position)]
            agreement[row, there] = np.maximum(
                agreement[row, there], 1 if place.kind == "town" else 0.7
            )
    return agreement


def _by_folder(article: Article, pictures: Sequence[Picture]) -> Floats:
    """The share of its folder's words that the text has, for a photo with no other words."""
    stems = analyser(article.language).stems
    folders = {p.names: set(stems(p.names)) for p in pictures if p.names and not p.has_words}
    text = set(stems(" ".join([article.title, *article.sentences]))) if folders else set()
    shares = {name: len(own & text) / max(len(own), 1) for name, own in folders.items()}
    return np.array([shares.get(picture.names, 0) for picture in pictures])
