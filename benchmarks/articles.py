"""How well each method illustrates the test articles.

usage: articles.py [methods] [pixels] [confidence] [regression] [sources] [features]
"""

import importlib.util
import random
from dataclasses import replace
from functools import cache

import numpy as np
import train_shipped
from article_data import ARTICLES, DATA, archive, examples, ids_of, is_captioned, source_of, variant
from timing import parts

import limner
from limner.articles.learning import training_data
from limner.articles.learning.agreement import Agreement, agreement, illustrate_again
from limner.articles.learning.regression_study import study
from limner.articles.model import Model

# The inputs of the ranker's networks, by words in their names.
GROUPS = {
    "meaning": ("meaning", "field"),
    "terms": ("terms", "local"),
    "names and dates": ("names",),
    "caption and alt text apart": ("field",),
    "margins over rival pictures": ("rivals",),
    "margins over rival paragraphs": ("margin", "gap"),
    "neighbouring paragraphs": ("neighbour",),
    "position": ("position",),
}


def official(proposals):
    spec = importlib.util.spec_from_file_location("scorer", DATA.parent / "tools/score_articles.py")
    spec.loader.exec_module(scorer := importlib.util.module_from_spec(spec))
    return scorer.score(ARTICLES / "answers.csv", proposals)


def again(example, library, method="auto", model=None, fill=True):
    collection = library.collection() if isinstance(library, limner.Library) else library
    return illustrate_again(example, collection, method, model or Model(), fill=fill)


def scored(library, model=None, some=None):
    return Agreement.mean(
        [agreement(e, again(e, library, model=model)) for e in some or examples("test")]
    )


def interval(values):
    means = np.random.default_rng(0).choice(values, (5000, len(values))).mean(axis=1)
    return "{:.3f} to {:.3f}".format(*np.quantile(means, [0.025, 0.975]))


def by_scorer(name, library, method="auto"):
    proposals, each = [], []
    for example in examples("test"):
        choices = again(example, library, method)
        each.append(agreement(example, choices))
        lines = [0, *(paragraph.line for paragraph in example.document.paragraphs)]
        proposals += [
            {
                "article": f"test/{example.document.name}",
                "line": lines[choice.paragraph],
                "picture": str(choice.picture.path),
            }
            for choice in choices
        ]
    print(name, official(proposals), "95%: picture", interval([a.picture for a in each]), end=", ")
    print("placed", interval([a.placed for a in each]))


def methods():
    for method in "keywords", "paper", "auto":
        by_scorer(method, archive(), method)
    for name in "alt", "tags":
        by_scorer(f"auto, {name} only", variant(name))


def pixels():
    for name in "bare", "half", "whole":
        by_scorer(name, variant(name))
        found = {True: [], False: []}
        for example in examples("test"):
            chosen = {choice.picture.id for choice in again(example, variant(name))}
            for placed in example.placements:
                found[is_captioned(placed.picture)].append(placed.picture.id in chosen)
        print(f"  found of the half with captions {np.mean(found[True]):.3f}", end=", ")
        print(f"of the other half {np.mean(found[False]):.3f}")


def confidence():
    test, everything = examples("test"), examples("test") + examples("train")
    some = [e for e in test if source_of(e) in ("blog-18f", "openstax-us-history")]
    science = ids_of([e for e in everything if train_shipped.SUBJECTS[source_of(e)] == "science"])
    whole = archive().collection()
    for name, collection in ("Biology and Astronomy", whole.only(science)), ("the archive", whole):
        inserted = sum(len(again(example, collection, fill=False)) for example in some)
        print(
            f"Inserted against {name}: {inserted / sum(len(e.placements) for e in some):.1%} of K"
        )

    def thirty(example):
        own = ids_of([example])[:15]
        others = sorted(set(whole.ids.tolist()) - set(ids_of([example])))
        # Half of its own pictures are missing, so that some choices must be wrong.
        own = own[: (len(own) + 1) // 2]
        return whole.only(own + random.Random(example.document.name).sample(others, 30 - len(own)))

    libraries = {
        "30 pictures": thirty,
        "the archive": lambda _: whole,
        "tags": lambda _: variant("tags"),
    }
    for name, library in libraries.items():
        pairs = np.array(
            [
                (option.confidence, option.entry.picture.id in {p.picture.id for p in e.placements})
                for e in test
                for option in (choice.options[0] for choice in again(e, library(e)))
            ]
        )
        bands = np.digitize(pairs[:, 0], [0.1, 0.2, 0.5, 0.75])
        cells = (f"{pairs[bands == n, 1].mean():.2f} ({sum(bands == n)})" for n in range(5))
        print(f"Precision by band, {name}:", " | ".join(cells))


def regression():
    collection = archive().collection()
    print(
        study([training_data.sentences_from(example, collection) for example in examples("train")])
    )


@cache
def taught():
    return train_shipped.short_lists_by_article()


def sources():
    for source in train_shipped.SUBJECTS:
        model = Model(rankers={"words": train_shipped.ranker(taught(), leave_out=source)})
        some = [example for example in examples("test") if source_of(example) == source]
        print(f"{source:24}{len(some):4} shipped", scored(archive(), None, some), end="  left out")
        print(scored(archive(), model, some))


def features():
    """Fitted on the whole archive alone, to spare time."""

    def without(table, words):
        return table.only(lambda name: not any(word in name for word in words))

    for group, words in {"nothing": (), **GROUPS}.items():
        some = [
            replace(
                first, **{n: without(getattr(first, n), words) for n in ("fit", "choice", "place")}
            )
            for first, *_ in taught().values()
        ]
        print(
            f"without {group:32}",
            scored(archive(), Model(rankers={"words": training_data.fit_ranker(some)})),
        )


if __name__ == "__main__":
    parts(globals(), ["methods", "confidence"])
