"""How well bare photos are chosen and placed, as means over the everyday sites' test articles.

usage: everyday.py [conditions] [sites] [unrelated] [default]
"""

from dataclasses import replace
from statistics import fmean

import train_pixels
from article_data import ids_of
from everyday_data import SITES, examples, library
from timing import parts

from limner.articles.learning.agreement import Agreement, agreement, illustrate_again
from limner.articles.model import Model, shipped

CONDITIONS = "bare", "dated", "numbered", "shuffled", "alike", "own"


def chosen(site, example, condition, model=None, fill=True, unrelated=None):
    collection = library(site, "dated" if condition == "own" else condition, unrelated)
    collection = collection.only(ids_of([example])) if condition == "own" else collection
    return illustrate_again(example, collection, "auto", model or Model(), fill=fill)


def report(condition, model_for=lambda site: None):
    by_site = {
        site: Agreement.mean(
            [
                agreement(e, chosen(site, e, condition, model_for(site)))
                for e in examples(site, "test")
            ]
        )
        for site in SITES
    }
    each = "  ".join(f"{site} {a.picture:.2f}/{a.placed:.2f}" for site, a in by_site.items())
    print(f"{condition:9}{Agreement.mean(list(by_site.values()))}   {each}", flush=True)


def conditions():
    for condition in CONDITIONS:
        report(condition)


def sites():
    """Each by networks that were fitted without it. The layout and the outings are as shipped."""
    taught = train_pixels.short_lists_by_article(shipped())

    def without(site):
        fitted, settings = train_pixels.ranker(taught, leave_out=site), shipped().ranker("pixels")
        ranker = replace(settings, fit=fitted.fit, choice=fitted.choice, place=fitted.place)
        return Model(rankers={"pixels": ranker})

    models = {site: without(site) for site in SITES}
    for condition in "bare", "dated", "own":
        report(condition, models.get)


def unrelated():
    """The share of the placements at default settings that 1,000 Flickr photos change."""
    for condition in "bare", "dated":
        changed = total = 0
        for site in SITES:
            for example in examples(site, "test"):
                before, after = (
                    {
                        (c.picture.id, c.paragraph)
                        for c in chosen(site, example, condition, None, False, more)
                    }
                    for more in (None, "described")
                )
                changed += max(len(before - after), len(after - before))
                total += max(len(before), len(after))
        print(f"{condition}: {changed} of {total} placements change ({changed / total:.1%})")


def default():
    """Without fill: how many of the editors' count are placed, and how many are their own."""
    for condition in "bare", "dated":
        placed, right = [], []
        for site in SITES:
            pairs = [(e, chosen(site, e, condition, fill=False)) for e in examples(site, "test")]
            own = [
                c.picture.id in {p.picture.id for p in e.placements}
                for e, some in pairs
                for c in some
            ]
            placed.append(len(own) / sum(len(e.placements) for e, _ in pairs))
            right.append(fmean(own or [0]))
            print(f"  {site}: {placed[-1]:.0%} placed, {right[-1]:.0%} the editor's")
        print(f"{condition}: {fmean(placed):.1%} placed, {fmean(right):.1%} the editor's")


if __name__ == "__main__":
    parts(globals(), ["conditions"])
