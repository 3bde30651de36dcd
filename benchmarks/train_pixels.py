"""Fits what ranks pictures by their pixels, on the training splits. train_shipped.py calls it."""

import random
from collections import Counter
from dataclasses import replace

import article_data
import everyday_data as everyday
import numpy as np
from scipy.special import logit

from limner.arrays import unit
from limner.articles.auto.features import Table
from limner.articles.auto.outings import boundaries
from limner.articles.learning import fitting, training_data
from limner.articles.model import Ranker
from limner.articles.selection import WEAK
from limner.encoders.siglip import REFERENCE

DIRECTIONS, DAMPING = 96, 0.01  # A direction of that variance is halved.
# How the names of the networks' inputs begin.
FITS = "strength", "match on average", "pixels of anything", "kind", "outing"
PLACES = "pixels", "margin", "position"
NOT_PLACES = ("position: lead for the best",)
RANKING = 20  # The weight of each list's own order, against that of each picture's yes or no.
FIT_PULL, PLACE_PULL = 30, 100
PLACED = 0.62  # The share of the editors' count that bare photos are to reach by default.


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
    for condition in "bare", "mixed", rng.choice(["numbered", "dated"]), "crowded":
        yield everyday.library(site, condition).only(pool)
    in_test = set(everyday.library(site, "bare").ids.tolist()) - set(pool)
    yield everyday.library(site, "bare", "tagged").without(in_test)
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
    return taught


def linear(table, loss, pull):
    """With a few hundred articles, a hidden layer learns the sites and not the task."""
    return fitting.fitted(fitting.untrained(table, 0), table, loss, pull)


def reaching(fit, bare):
    """With its bias set by PLACED, since many a photo fits that its editor did not use."""
    counts = Counter()
    for site, example in bare:
        counts[site] += len(example.placements)
    logits, shares = np.transpose(
        [
            (odds, 1 / counts[site] / len(counts))
            for (site, example), short_list in bare.items()
            for odds in np.sort(fit(short_list.fit))[-len(example.placements) :]
        ]
    )
    least = np.quantile(logits, 1 - PLACED, weights=shares, method="inverted_cdf")
    *weights, bias = fit.weights
    return replace(fit, weights=[*weights, round(float(bias + logit(WEAK) - least), 3)])


def ranker(taught, leave_out=None):
    """One network gives both the choice and the confidence."""
    lists = [each for (site, _), some in taught.items() if site != leave_out for each in some]
    # Yes or no alone would learn which sites have small libraries, and mark down all photographs.
    shares = np.concatenate([RANKING * each.weight * each.used / 3 for each in lists])
    ranking = fitting.one_of(shares, np.array([len(each.used) for each in lists]))
    losses = ranking, training_data.fit_loss(lists)

    def both(logits):
        return tuple(map(sum, zip(*(loss(logits) for loss in losses), strict=True)))

    table = training_data.stacked([each.fit for each in lists])
    fit = linear(table.only(lambda name: name.startswith(FITS)), both, FIT_PULL)
    fit = reaching(fit, {key: some[0] for key, some in taught.items() if key[0] != leave_out})
    table = training_data.stacked([each.place for each in lists])
    table = table.only(lambda name: name.startswith(PLACES) and name not in NOT_PLACES)
    return Ranker(fit, fit, linear(table, training_data.place_loss(lists), PLACE_PULL))
