"""Fits how `auto` weighs pictures against each other, on training articles."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from operator import attrgetter
from statistics import fmean

import numpy as np
from scipy.optimize import minimize

from limner.articles.auto.arranging import Arrangement
from limner.articles.auto.method import Pairs
from limner.articles.auto.scoring import evidence_for, score
from limner.articles.learning.agreement import agreement
from limner.articles.ranking import Request
from limner.articles.selection import WEAK
from limner.pictures.sequence import earlier

ARRANGING = ("sharpness", "stack", "near", "reach", "order", "order_prior", "order_evidence")
CHOOSING = {"place_weight": (0.15, 0.4), "spread": (0.4, 0.8, 1.4)}
PLACING = {"neighbourly": (0.5, 0.9), "strictness": (0.3, 4, 8)}
# Agreement cannot see that readers like pictures spread out, and beside what they show.
# So the most that costs little wins.
TOLERANCES = {"spread": 0.004, "strictness": 0.008}
# A textbook's figure follows its paragraph. A site's photo stands above it as often as below.
MEASURES = {"words": ("picture", "placed", "spot"), "pixels": ("picture", "placed")}


@dataclass
class Case:
    group: str  # Groups count alike.
    example: object
    collection: object
    evidence: list  # Each with its window and kind.
    scored: list = ()

    @classmethod
    def of(cls, group, example, collection, model):
        evidence = [
            (window, *each)
            for window in example.article.windows
            for each in evidence_for(window, collection, model)
        ]
        return cls(group, example, collection, evidence)

    def scored_by(self, model):
        return replace(self, scored=[score(*each, model) for each in self.evidence])

    def agreement(self, model):
        """Without the selector's rules, which take most of the time."""
        k, accepted = len(self.example.placements), []
        pairs = Pairs(Request(self.example.article, self.collection, model, k), self.scored)
        for least in WEAK, 0:
            fresh = (
                o
                for o in pairs.offers(accepted, least)
                if all(o.picture != a.picture for a in accepted)
            )
            for offer in islice(fresh, k - len(accepted)):
                accepted.append(offer)
        return agreement(self.example, pairs.arranged(accepted))

    def truth(self):
        """The editor's pictures as an arrangement, and their places."""
        places = {placed.picture.id: placed.place for placed in self.example.placements}
        scores = self.scored[0]
        own = [n for n, entry in enumerate(scores.entries) if entry.picture.id in places]
        pictures = [scores.entries[n].picture for n in own]
        words = np.cumsum([0, *(len(p.text.split()) for p in scores.window.paragraphs)])
        arrangement = Arrangement(scores.place[own], earlier(pictures), words, np.zeros(0, int))
        return arrangement, [places[picture.id] for picture in pictures]


def by_group(cases, values):
    groups = {case.group: [] for case in cases}
    for case, value in zip(cases, values, strict=True):
        groups[case.group].append(value)
    return fmean(map(fmean, groups.values()))


def fit_arranging(cases, layout):
    """By the likelihood of the editors' places."""
    cases = [c for c in cases if len(c.scored) == 1 and len(c.example.article.windows) == 1]
    cases = [case for case in cases if len(case.truth()[1]) > 1]
    truths = [case.truth() for case in cases]

    def with_values(values):
        named = dict(zip(ARRANGING, np.round(values, 3).tolist(), strict=True))
        return replace(layout, **named | {"reach": round(float(np.exp(values[3])), 1)})

    def surprise(values):
        chances = (each.chances(with_values(values))[range(len(at)), at] for each, at in truths)
        return by_group(cases, [-np.log(each + 0.005).mean() for each in chances])

    start = np.array(
        [np.log(layout.reach) if n == "reach" else getattr(layout, n) for n in ARRANGING]
    )
    simplex = np.vstack([start, start + 0.6 * np.eye(len(start))])
    best = minimize(
        surprise, start, method="Nelder-Mead", options={"maxfev": 140, "initial_simplex": simplex}
    )
    return with_values(best.x)


def best_of(name, values, cases, results_with, measures=("picture", "placed")):
    """By agreement with the editors."""
    totals = {
        value: by_group(cases, [fmean(attrgetter(*measures)(each)) for each in results_with(value)])
        for value in values
    }
    print(name, {value: round(total, 3) for value, total in totals.items()}, flush=True)
    least = max(totals.values()) - TOLERANCES.get(name, 0)
    return max(value for value, total in totals.items() if total >= least)


def fit_placing(cases, model, kind):
    """The settings of one kind's ranker, one at a time."""

    def with_value(name, value):
        ranker = replace(model.ranker(kind), **{name: value})
        return replace(model, rankers=model.rankers | {kind: ranker})

    def results(name, value):
        tried = with_value(name, value)
        return (case.scored_by(tried).agreement(tried) for case in cases)

    for name, values in PLACING.items():
        best = best_of(name, values, cases, partial(results, name), MEASURES[kind])
        model = with_value(name, best)
    return model


def fit_choosing(cases, model):
    """One setting at a time."""

    def with_value(name, value):
        return replace(model, layout=replace(model.arranging, **{name: value}))

    def results(name, value):
        return (case.agreement(with_value(name, value)) for case in cases)

    for name, values in CHOOSING.items():
        model = with_value(name, best_of(name, values, cases, partial(results, name)))
    return model
