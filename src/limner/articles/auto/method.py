"""The default method: chooses places and pictures together."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from limner.arrays import Floats, Ints, sigmoid, softmax, top
from limner.articles.article import Article
from limner.articles.auto.evidence import Evidence
from limner.articles.auto.features import features
from limner.articles.auto.pixel_evidence import pixel_evidence
from limner.articles.auto.word_evidence import word_evidence
from limner.articles.ranking import Offer, Option, Request
from limner.library.collection import Collection
from limner.parallel import in_threads

SHORT_LIST = 40
NEIGHBOURLY = 0.5  # A place gains this share of its neighbours' chances.
WORDS_AWAY, WORTH_THERE = (15, 40, 100), (0.4, 0.85, 1.0)  # What a place near a picture is worth.
NEXT_PLACE = 0.85  # The most that the place beside a picture is worth.
PLACE_WEIGHT = 0.7
# Pixels are weaker evidence than captions, so by chance alone captioned pictures crowd out others.
UNCAPTIONED = 5.0  # On the odds, so that no doubtful picture passes a sure one.
PLAINLY_WORSE = 0.8


@dataclass(frozen=True, eq=False)
class Scores:
    """Places x pictures, for one window and one kind of evidence."""

    window: Article
    evidence: Evidence
    places: Ints
    worth: Floats
    confidence: Floats


def evidence_for(
    window: Article, collection: Collection, n: int = SHORT_LIST
) -> Iterator[tuple[str, Evidence]]:
    if words := word_evidence(window, collection, n):
        yield "words", words
    if collection.sees and (pixels := pixel_evidence(window, collection, n)):
        yield "pixels", pixels


def score(request: Request, window: Article, kind: str, evidence: Evidence) -> Scores:
    ranker = request.model.ranker(kind)
    inputs = features(window, evidence, request.collection.drawn_from)
    choice, logits = ranker.choice(inputs.choice), ranker.place(inputs.place).T
    # Editors sometimes put a picture by text that has nothing to do with it. Limner does not.
    behind = evidence.match.max(axis=0) - np.vstack([evidence.match[:1], evidence.match])
    logits -= 2 * np.maximum(behind - PLAINLY_WORSE, 0)
    if window.paragraphs[0].number > 1:
        logits[0] = -np.inf
    where = softmax(logits, axis=0)
    padded = np.pad(where, ((1, 1), (0, 0)))
    near = where + np.minimum(NEIGHBOURLY * (padded[:-2] + padded[2:]), 2 * where)
    if kind == "pixels":
        choice += np.log([1 if e.picture.has_caption else UNCAPTIONED for e in evidence.entries])
    worth = sigmoid(choice) * near**PLACE_WEIGHT
    confidence = sigmoid(ranker.fit(inputs.fit)) * np.sqrt(np.minimum(3 * where / where.max(0), 1))
    places = np.array([0, *(paragraph.number for paragraph in window.paragraphs)])
    return Scores(window, evidence, places, worth, confidence)


def rank(request: Request) -> "Pairs":
    article, collection = request.article, request.collection
    n = max(SHORT_LIST, 3 * request.k // len(article.windows) + len(request.occupied))

    def scores_in(window: Article) -> list[Scores]:
        return [score(request, window, *each) for each in evidence_for(window, collection, n)]

    scored = [each for some in in_threads(scores_in, article.windows) for each in some]
    appeal = np.zeros(len(article.paragraphs) + 1)
    for scores in scored:
        np.maximum.at(appeal, scores.places, scores.confidence.max(axis=1))
    return Pairs(request, scored, appeal[1:].tolist())


@dataclass(frozen=True)
class Pairs:
    request: Request
    scored: list[Scores]
    appeal: list[float]

    def offers(self, accepted: Sequence[Offer], least: float) -> Iterator[Offer]:
        """The best pair, again and again. Each choice makes its surroundings worth less."""
        scored, homes = self.scored, np.array(self.request.figure_places)
        words = np.cumsum(
            [0, *(len(each.text.split()) for each in self.request.article.paragraphs)]
        )
        room: Floats = np.ones(len(homes))
        for place in (*self.request.occupied, *(offer.paragraph for offer in accepted)):
            room = _room_left(room, place, words)
        # Worth only ever falls, so a picture is looked at again only when it reaches the top.
        queue = [
            (-worth, number, column)
            for number, scores in enumerate(scored)
            for column, worth in enumerate(scores.worth.max(axis=0).tolist())
        ]
        heapq.heapify(queue)
        while queue:
            _, number, column = heapq.heappop(queue)
            scores = scored[number]
            usable = scores.confidence[:, column] >= least
            worths = np.where(usable, scores.worth[:, column] * room[homes[scores.places]], -1)
            worth, row = float(worths.max()), int(worths.argmax())
            if worth < 0:
                continue
            if queue and worth < -queue[0][0]:
                heapq.heappush(queue, (-worth, number, column))
                continue
            entry, place = scores.evidence.entries[column], int(homes[scores.places[row]])
            wanted, before = Option(entry, float(scores.confidence[row, column])), len(accepted)
            rivals = _rivals([each for each in scored if each.window is scores.window], row)
            yield Offer(place, _sentence(scores, row, column), [wanted], rivals)
            if len(accepted) > before:
                room = _room_left(room, place, words)


def _room_left(room: Floats, place: int, words: Ints) -> Floats:
    """What each place is still worth, by the words between it and the nearest picture.

    Only pictures at one place add up, or a gap between two would be worse than a stack.
    """
    gaps, beside = np.abs(words - words[place]), np.abs(np.arange(len(words)) - place) == 1
    close = np.interp(gaps, WORDS_AWAY, WORTH_THERE)
    left = np.minimum(room, np.minimum(close, np.where(beside, NEXT_PLACE, 1)))
    left[place] = room[place] * WORTH_THERE[0]
    return np.asarray(left)


def _rivals(scored: list[Scores], row: int) -> list[Option]:
    ranked = [
        (
            -scores.worth[row, column],
            Option(scores.evidence.entries[column], scores.confidence[row, column]),
        )
        for scores in scored
        for column in top(scores.worth[row], 16)
    ]
    return [option for _, option in sorted(ranked, key=lambda each: each[0])]


def _sentence(scores: Scores, row: int, column: int) -> str:
    window = scores.window
    start, end = window.starts[row - 1 : row + 1] if row else (0, len(window.quotes))
    return str(window.quotes[start + scores.evidence.sentences[start:end, column].argmax()])
