"""From examples to fitted models, for either method. The shipped models are made here too."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from limner.arrays import Floats, top
from limner.articles.auto.features import Table, features
from limner.articles.auto.scoring import evidence_for
from limner.articles.learning import fitting
from limner.articles.learning.examples import Example
from limner.articles.model import Model, Network, Ranker, Regression
from limner.articles.paper import method as paper
from limner.articles.paper.tfidf import Space
from limner.library.collection import Collection

HIDDEN = 12
ALIKE = {"words": 0.5, "pixels": 0.7}  # Cosines between pictures.
PULL = 120.0  # Towards zero, when there is no prior.
PULL_TO_PRIOR = 150.0
REGRESSION_PULL = 50.0  # In sentences, roughly.


@dataclass(frozen=True)
class ShortList:
    """One article's short list, and what its editor made of it."""

    kind: str
    fit: Table
    choice: Table
    used: Floats  # For each picture, 1 if the editor used it.
    like_used: Floats  # How like it is to the likest that the editor used.
    place: Table  # For the used pictures only.
    stood: Floats  # Used pictures x places: 1 where the editor put it.
    weight: float = 1


def short_lists_of(
    example: Example, collection: Collection, model: Model | None = None
) -> Iterator[ShortList]:
    places = {placed.picture.id: placed.paragraph for placed in example.placements}
    for window in example.article.windows:
        numbers = [0 if window.paragraphs[0].number == 1 else -1]
        numbers += [paragraph.number for paragraph in window.paragraphs]
        for kind, evidence in evidence_for(window, collection, model or Model()):
            inputs = features(window, evidence)
            where = [places.get(entry.picture.id, -2) for entry in evidence.entries]
            stood = np.equal.outer(where, numbers).astype(float)
            used = stood.any(axis=1)
            place = inputs.place._replace(values=inputs.place.values[used])
            like_used = np.asarray(evidence.likeness[used].max(axis=0, initial=0))
            yield ShortList(
                kind, inputs.fit, inputs.choice, used.astype(float), like_used, place, stood[used]
            )


def fit_ranker(short_lists: Sequence[ShortList], prior: Ranker | None = None) -> Ranker:
    """With a prior, its `fit` is kept: confidence needs libraries of many sizes to learn from."""
    used, stood = choice_loss(short_lists), place_loss(short_lists)
    choice = stacked([short_list.choice for short_list in short_lists])
    place = stacked([short_list.place for short_list in short_lists])
    if prior:
        return replace(
            prior,
            choice=fitting.fitted(prior.choice, choice, used, PULL_TO_PRIOR),
            place=fitting.fitted(prior.place, place, stood, PULL_TO_PRIOR),
        )
    return Ranker(
        fit_confidence(short_lists), _from_nothing(choice, used), _from_nothing(place, stood)
    )


def fit_confidence(short_lists: Sequence[ShortList]) -> Network:
    table = stacked([short_list.fit for short_list in short_lists])
    return _from_nothing(table, fit_loss(short_lists))


def choice_loss(short_lists: Sequence[ShortList]) -> fitting.Loss:
    used = np.concatenate([each.used for each in short_lists])
    return fitting.yes_or_no(used, _weights(short_lists))


def fit_loss(short_lists: Sequence[ShortList]) -> fitting.Loss:
    """A picture much like one that the editor used may well fit too, so it is no example."""
    used = np.concatenate([each.used for each in short_lists])
    unlike = np.concatenate([each.like_used < ALIKE[each.kind] for each in short_lists])
    return fitting.yes_or_no(used, _weights(short_lists) * (unlike | (used > 0)))


def place_loss(short_lists: Sequence[ShortList]) -> fitting.Loss:
    rows = [row * each.weight for each in short_lists for row in each.stood]
    return fitting.one_of(np.concatenate(rows), np.array([len(row) for row in rows]))


def _weights(short_lists: Sequence[ShortList]) -> Floats:
    return np.concatenate([np.full(len(each.used), each.weight) for each in short_lists])


def _from_nothing(table: Table, loss: fitting.Loss) -> Network:
    return fitting.fitted(fitting.untrained(table, HIDDEN), table, loss, PULL)


def stacked(tables: list[Table]) -> Table:
    names = tables[0].names
    return Table(names, np.vstack([table.values.reshape(-1, len(names)) for table in tables]))


@dataclass(frozen=True)
class Sentences:
    """One article as the paper's regression sees it."""

    features: Floats
    targets: Floats
    cosines: Floats  # Of the best pictures for its most picturable sentences,
    used: Floats  # and whether the editor used those.


def sentences_from(example: Example, collection: Collection) -> Sentences:
    space = Space.of(example.article, collection)
    cosines = paper.picturability(space)
    best = [n for n in top(cosines, 2 * len(example.placements)) if cosines[n]]
    ids = {placed.picture.id for placed in example.placements}
    used = [space.entries[space.similarity[[n]].argmax()].picture.id in ids for n in best]
    return Sentences(
        paper.sentence_features(example.article, space),
        paper.picturizing_target(example.pictures_per_sentence()),
        cosines[best],
        np.array(used, float),
    )


def fit_regression(articles: Sequence[Sentences], prior: Regression | None = None) -> Regression:
    """Ordinary least squares (section 4.4), or ridge regression towards a prior."""
    x = np.vstack([article.features for article in articles])
    x, y = np.column_stack([x, np.ones(len(x))]), np.concatenate([a.targets for a in articles])
    if prior:
        anchor = [*(prior.coefficients.get(name, 0) for name in paper.FEATURES), prior.intercept]
        pull = np.sqrt(REGRESSION_PULL) * np.eye(len(anchor))
        x, y = np.vstack([x, pull]), np.concatenate([y, pull @ anchor])
    *slopes, intercept = np.linalg.lstsq(x, y)[0].round(5).tolist()
    confidence = prior.confidence if prior else _confidence(articles)
    return Regression(dict(zip(paper.FEATURES, slopes, strict=True)), intercept, confidence)


def _confidence(articles: Sequence[Sentences]) -> tuple[float, float]:
    table = Table.of({"cosine": np.concatenate([article.cosines for article in articles])})
    used = fitting.yes_or_no(np.concatenate([article.used for article in articles]))
    line = fitting.fitted(fitting.untrained(table, 0), table, used, 0.1)
    slope = line.weights[0] / line.scales[0]
    return round(line.weights[1] - slope * line.means[0], 3), round(slope, 3)
