"""The default method: chooses pictures and places together, and then arranges those chosen."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from limner.arrays import Floats, sigmoid, softmax, top
from limner.articles.article import Article
from limner.articles.auto.arranging import Arrangement, crowding, nearby
from limner.articles.auto.occasion import own_days, photos_of_own_days
from limner.articles.auto.scoring import SHORT_LIST, Scores, evidence_for, score
from limner.articles.ranking import Offer, Option, Request
from limner.library.collection import Collection
from limner.parallel import in_threads
from limner.pictures.sequence import earlier

RIVALS = 16
CONVINCING = 0.3  # The `sureness` that settles it. From `benchmarks/first_post.py tuning`.


def rank(request: Request) -> Pairs:
    """If the photos of a text's own days serve it, no other photo is matched by its pixels."""
    collection = request.collection
    if collection.has_pixels and not request.all_pictures and own_days(request.article):
        photos = photos_of_own_days(request.article, collection)
        if photos.has_pixels and request.k <= photos.size < collection.size:
            ranking = _rank(request, photos)
            if sureness(ranking.offers([], 0), request.k) >= CONVINCING:
                return ranking
    return _rank(request, collection)


def sureness(offers: Iterable[Offer], wanted: int) -> float:
    """The mean confidence of the first few."""
    n = min(max(wanted, 1), 3)
    return sum(offer.options[0].confidence for offer in islice(offers, n)) / n


def _rank(request: Request, photos: Collection) -> Pairs:
    article, collection, model = request.article, request.collection, request.model
    n = max(SHORT_LIST, 3 * request.k // len(article.windows) + len(request.occupied))
    n = max(n, collection.size) if request.all_pictures else n

    def scores_in(window: Article) -> list[Scores]:
        evidence = evidence_for(window, collection, model, n, photos)
        return [score(window, *each, model) for each in evidence]

    scored = [each for some in in_threads(scores_in, article.windows) for each in some]
    if request.all_pictures:
        matched = [int(entry.picture.id, 16) for each in scored for entry in each.entries]
        if rest := collection.entries(np.setdiff1d(collection.ids, matched)):
            scored.append(Scores.unknown(article, rest))
    return Pairs(request, scored)


class _Table(NamedTuple):
    """Pictures x places."""

    worth: Floats
    confidence: Floats


class Pairs:
    def __init__(self, request: Request, scored: list[Scores]) -> None:
        self._request, self._scored, self._layout = request, scored, request.model.arranging
        self._tables = list(map(self._table, scored))
        paragraphs = request.article.paragraphs
        self._words = np.cumsum([0, *(len(each.text.split()) for each in paragraphs)])
        self._sections = np.array([paragraphs[0].section, *(each.section for each in paragraphs)])

    def _table(self, scores: Scores) -> _Table:
        near = nearby(softmax(scores.place), scores.neighbourly)
        best = near.max(axis=1, keepdims=True)
        worth = sigmoid(scores.choice)[:, None] * best**self._layout.place_weight
        # At a lesser place it is worth that much less, or it would dodge the cost of crowding.
        return _Table(worth * near / best, scores.fit[:, None] * near / best)

    @cached_property
    def appeal(self) -> list[float]:
        appeal = np.zeros(len(self._words))
        for scores, table in zip(self._scored, self._tables, strict=True):
            np.maximum.at(appeal, scores.places, table.confidence.max(axis=0))
        return list(appeal[1:].tolist())

    def offers(self, accepted: Sequence[Offer], least: float) -> Iterator[Offer]:
        """The best pair, again and again. Each choice makes its surroundings worth less."""
        room = np.ones(len(self._words))
        worths = [
            np.where(each.confidence >= least, each.worth + 1e-30, 0) for each in self._tables
        ]
        for place in self._request.occupied:
            room *= self._room_beside(place)
        counted = 0
        while worths:
            for offer in accepted[counted:]:
                room *= self._room_beside(offer.paragraph)
            counted = len(accepted)
            now = [each * room[s.places] for each, s in zip(worths, self._scored, strict=True)]
            number = int(np.argmax([each.max() for each in now]))
            column, row = map(int, np.unravel_index(now[number].argmax(), now[number].shape))
            if not now[number][column, row]:
                return
            worths[number][column] = 0
            entry, confidence = (
                self._scored[number].entries[column],
                self._tables[number].confidence,
            )
            yield self._offer(Option(entry, float(confidence[column, row])), number, column, row)

    def _room_beside(self, place: int) -> Floats:
        """What each place is still worth. A picture speaks for its share of the whole text."""
        layout, words = self._layout, self._words
        share = words[-1] / (2 * (self._request.k + len(self._request.occupied)) + 1) + 1
        cost = layout.spread * np.exp(-np.abs(words - words[place]) / share)
        room = np.exp(-cost - layout.place_weight * crowding(words, layout, np.array([place]))[0])
        if self._request.each_section:
            room[self._sections == self._sections[place]] = 0
        return np.asarray(room)

    def _offer(self, option: Option, number: int, column: int, row: int) -> Offer:
        scores = self._scored[number]
        ranked = [
            (-table.worth[rival, row], Option(other.entries[rival], table.confidence[rival, row]))
            for other, table in zip(self._scored, self._tables, strict=True)
            if other.window is scores.window
            for rival in top(table.worth[:, row], RIVALS)
        ]
        rivals = [rival for _, rival in sorted(ranked, key=lambda each: each[0])]
        sentence = scores.sentence(row, column)
        return Offer(int(scores.places[row]), sentence, [option], rivals, (number, column))

    def arranged(self, accepted: Sequence[Offer]) -> list[Offer]:
        moved = list(accepted)
        for window in {self._scored[offer.origin[0]].window: None for offer in accepted}:
            here = [n for n, o in enumerate(accepted) if self._scored[o.origin[0]].window is window]
            others = [offer.paragraph for n, offer in enumerate(moved) if n not in here]
            rows = self.arrangement([accepted[n] for n in here], others).places(self._layout)
            for n, row in zip(here, rows.tolist(), strict=True):
                (number, column), [option] = accepted[n].origin, accepted[n].options
                if not self._request.each_section:  # Its first place was only provisional.
                    option = option._replace(confidence=float(self._scored[number].fit[column]))
                moved[n] = self._offer(option, number, column, row)
        taken = sorted({*self._request.occupied, *(offer.paragraph for offer in moved)})
        return [
            each._replace(paragraph=self._request.figure_place(each.paragraph, taken))
            for each in moved
        ]

    def arrangement(self, offers: Sequence[Offer], others: Sequence[int] = ()) -> Arrangement:
        """Of some pictures in one window."""
        places = self._scored[offers[0].origin[0]].places
        logits = np.array(
            [self._scored[n].place[column] for n, column in (o.origin for o in offers)]
        )
        if self._request.each_section:
            own = self._sections[[offer.paragraph for offer in offers]]
            logits -= 99 * (self._sections[places] != own[:, None])
        rows = {place: row for row, place in enumerate(places.tolist())}
        occupied = [rows[place] for place in (*self._request.occupied, *others) if place in rows]
        order = earlier([offer.picture for offer in offers])
        neighbourly = np.array([[self._scored[offer.origin[0]].neighbourly] for offer in offers])
        return Arrangement(logits, order, self._words[places], np.array(occupied, int), neighbourly)
