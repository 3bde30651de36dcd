"""Fits what ranks pictures by their pixels, on the training splits. train_shipped.py calls it."""

import random
from dataclasses import replace

import article_data
import everyday_data as everyday
import numpy as np

from limner.arrays import unit
from limner.articles.auto.features import Table
from limner.articles.auto.outings import boundaries
from limner.articles.learning import fitting, training_data
from limner.encoders.siglip import REFERENCE

TEXTBOOK_ARTICLES = 10  # One in so many, since the picture model's text tower is slow.
DIRECTIONS, DAMPING = 96, 0.01  # A direction of that variance is halved.
TEXTBOOKS = "articles"


def used_in_training(site):
    ids = {p.picture.id for each in everyday.examples(site, "train") for p in each.placements}
    return [shot for shot in everyday.shots(site, "dated") if shot[0].picture.id in ids]


def save_reference():
    """Photos, drawings and textbook figures count a third each."""
    bare = article_data.variant("bare").collection()
    groups = [
        everyday.seen(article_data.DATA / "tagged/library").values(),
        [entry for site in everyday.SITES for entry, *_ in used_in_training(site)[:150]],
        bare.entries(article_data.ids_of(article_data.examples("train"))),
    ]
    groups = [np.array([entry.pixels for entry in group]) for group in groups]
    average = np.mean([group.mean(axis=0) for group in groups], axis=0)
    spread = np.mean([(g - average).T @ (g - average) / len(g) for g in groups], axis=0)
    variances, directions = (each[..., -DIRECTIONS:] for each in np.linalg.eigh(spread))
    damped = directions * np.sqrt(variances / (variances + DAMPING))
    np.save(REFERENCE, np.vstack([average, damped.T]).astype(np.float16))


def outings():
    """Whether the next photo of a roll is of the same article."""
    tables, labels, weights = [], [], []
    for site in everyday.SITES:
        shots = used_in_training(site)
        vectors = unit(np.array([entry.pixels for entry, *_ in shots]) - np.load(REFERENCE)[0])
        tables.append(boundaries(np.arange(len(shots)), vectors @ vectors.T))
        days = np.array([taken[:10] for *_, taken in shots])
        labels.append(days[1:] == days[:-1])
        weights.append(np.full(len(shots) - 1, 100 / len(shots)))
    table = Table(tables[0].names, np.vstack([each.values for each in tables]))
    loss = fitting.yes_or_no(np.concatenate(labels).astype(float), np.concatenate(weights))
    return fitting.fitted(fitting.untrained(table, 0), table, loss, 1)


def libraries_for(site, example):
    """Only pictures of training articles, with and without times, and with and without its own."""
    rng = random.Random(example.document.name)
    pool = article_data.ids_of(everyday.examples(site, "train"))
    own = article_data.ids_of([example])
    others = sorted(set(pool) - set(own))
    for condition in "bare", "dated", rng.choice(["numbered", "mixed"]):
        yield everyday.library(site, condition).only(pool)
    some = rng.sample(others, min(len(others), round(2 ** rng.uniform(1, 5))))
    yield everyday.library(site, rng.choice(["bare", "dated"])).only(own + some)
    # Nothing fits: among the site's other pictures, or among snapshots.
    if rng.random() < 0.5:
        yield everyday.library(site, rng.choice(["bare", "dated", "mixed"])).only(others)
    if rng.random() < 0.3:
        yield everyday.snapshots()


def short_lists_by_article(model):
    """Each site counts alike, and within a site each article."""
    taught = {}
    for site in everyday.SITES:
        examples = everyday.examples(site, "train")
        for example in examples:
            weight = 40 / len(examples) * min(1, 3 / len(example.placements))
            taught[site, example] = [
                replace(each, weight=weight)
                for library in libraries_for(site, example)
                for each in training_data.short_lists_of(example, library, model)
            ]
    training = article_data.examples("train")
    archive = article_data.variant("bare").collection().only(article_data.ids_of(training))
    for example in training[::TEXTBOOK_ARTICLES]:
        taught[TEXTBOOKS, example] = list(training_data.short_lists_of(example, archive, model))
    return taught


def ranker(taught, leave_out=None):
    kept = (some for (site, _), some in taught.items() if site != leave_out)
    return training_data.fit_ranker([each for some in kept for each in some])
