"""Fits the shipped models on the training articles, by the code behind `limner train`.

usage: train_shipped.py [PART ...] [-o FILE]

The parts are reference, outings, rivals, regression, words, pixels and layout. By default all are
fitted. Those that are not named stay as shipped. Fit the layout again after words or pixels.
"""

import argparse
import random
from dataclasses import replace
from functools import cache
from math import log

import everyday_data as everyday
import rivals
import train_pixels
from article_data import archive, examples, ids_of, source_of, variant
from fit_layout import Case, fit_arranging, fit_choosing, fit_placing

from limner.articles.learning import training_data
from limner.articles.learning.examples import Example, Placed
from limner.articles.model import SHIPPED, Layout, shipped
from limner.documents.model import Paragraph

# Sources whose pictures might fit each other's articles, and so are no sure misses.
SUBJECTS = {
    "blog-18f": "software",
    "gutenberg-wonder-book": "people",
    "openstax-anthropology": "people",
    "openstax-us-history": "people",
    "openstax-world-history": "people",
    "openstax-astronomy": "science",
    "openstax-biology": "science",
}
TRAINED_ON = (
    "1,088 articles from OpenStax, African Storybook, Openscapes and Australia's Digital "
    "Transformation Agency (CC BY), One Army (CC BY-SA), the 18F blog and the Tech Workers "
    "Coalition (CC0), "
    "and citizenscience.gov, based.cooking and The Wonder Book of Knowledge (public domain)"
)
WORDINGS = ["whole", "alt", "short", "tags"]


def without_model(collection):
    blind = replace(collection)
    vars(blind)["encoder"] = None
    return blind


def small(collection, example, pool, rng):
    """A user's own folder: a few of the article's pictures among unrelated ones."""
    size = round(2 ** rng.uniform(1, 9))
    own = ids_of([example])
    own = rng.sample(own, min(len(own), rng.randint(0, 1 + size // 6)))
    return collection.only(own + rng.sample(pool, max(size - len(own), 0)))


def libraries_for(example, names, chosen):
    """The whole training archive, and then libraries of other sizes, wordings and subjects."""
    rng = random.Random(example.document.name)
    everything, unrelated = pools(chosen, SUBJECTS[source_of(example)])

    def some_wording():
        return variant(rng.choice(names)).collection()

    yield variant(names[0]).collection().only(everything)
    if len(names) > 1:
        yield variant(rng.choice(names[1:])).collection().only(everything)
    for _ in range(3):
        collection = small(some_wording(), example, unrelated, rng)
        yield without_model(collection) if rng.random() < 0.1 else collection
    if rng.random() < 0.5:
        yield some_wording().only(unrelated)


@cache
def pools(chosen, subject):
    return ids_of(chosen), ids_of([e for e in chosen if SUBJECTS[source_of(e)] != subject])


def foreign_lists(example, chosen):
    """As if the text were in another language than the captions, so that meaning must do."""
    rng, foreign = random.Random(f"{example.document.name}, foreign"), replace(example)
    vars(foreign)["article"] = replace(example.article, language="und")
    everything, unrelated = pools(chosen, SUBJECTS[source_of(example)])
    collection = variant(rng.choice(["whole", "short", "tags"])).collection()
    if rng.random() < 0.2:
        return list(training_data.short_lists_of(foreign, collection.only(everything)))
    return list(training_data.short_lists_of(foreign, small(collection, example, unrelated, rng)))


def digest_of(examples, rng):
    """A short text on several subjects, like a guide or a short_list, with a few lines on each."""
    paragraphs, placements = [], []
    for section, example in enumerate(examples):
        article, placed = example.article, rng.choice(example.placements)
        home = max(placed.paragraph, 1)
        telling = replace(example, placements=(placed,))
        vars(telling)["article"] = article
        for number in range(home, min(home + rng.randint(1, 2), len(article.paragraphs) + 1)):
            sentences = range(*article.starts[number - 1 : number + 1])
            kept = set(rng.sample(sentences, min(len(sentences), rng.randint(1, 2))))
            if number == home:
                kept.add(max(sentences, key=telling.pictures_per_sentence().__getitem__))
                placements.append(Placed(len(paragraphs) + 1, len(paragraphs) + 1, placed.picture))
            text = " ".join(article.quotes[n] for n in sorted(kept))
            heading = article.headings[number - 1]
            paragraphs.append(Paragraph(len(paragraphs) + 1, None, text, heading, section))
    return Example(replace(examples[0].document, paragraphs=tuple(paragraphs)), tuple(placements))


@cache
def digest_lists(example, chosen):
    """Textbooks dwell on one subject, and their captions repeat them. Most texts do neither."""
    rng = random.Random(f"{example.document.name}, digest")
    kin = [each for each in chosen if source_of(each) == source_of(example)]
    sources = [example, *rng.sample(kin, rng.randint(0, 4))]
    digest = digest_of(sources, rng)
    everything, unrelated = pools(chosen, SUBJECTS[source_of(example)])
    others = sorted(set(everything) - set(ids_of(sources)))
    whole, some = (variant(name).collection() for name in ("whole", rng.choice(WORDINGS)))
    libraries = [
        whole.only(others + ids_of([digest])),
        small(some, digest, rng.choice([others, unrelated]), rng),
        *[some.only(unrelated)] * (rng.random() < 0.3),
    ]
    return [
        short_list
        for library in libraries
        for short_list in training_data.short_lists_of(digest, library)
    ]


def short_lists_by_article():
    chosen = tuple(examples("train"))
    return {
        example: [
            *(
                short_list
                for collection in libraries_for(example, WORDINGS, chosen)
                for short_list in training_data.short_lists_of(example, collection)
            ),
            *foreign_lists(example, chosen),
            *digest_lists(example, chosen)[:1],
        ]
        for example in chosen
    }


def everyday_short_lists():
    """Real sites' captions are terse, and many pictures have none."""
    found = []
    for site in everyday.SITES:
        some = everyday.captioned_examples(site, "train")
        collection = everyday.captioned(site).collection().only(ids_of(some))
        for example in some:
            rng = random.Random(example.document.name)
            others = sorted(set(ids_of(some)) - set(ids_of([example])))
            few = ids_of([example]) + rng.sample(others, min(len(others), 10))
            for library in collection, collection.only(rng.choice([few, others])):
                found += training_data.short_lists_of(example, library)
    return found


def near_short_lists():
    """Confidence also learns from small libraries whose other pictures may be on the subject."""
    chosen, near = tuple(examples("train")), []
    for example in chosen:
        rng = random.Random(f"{example.document.name}, near")
        others = sorted(set(pools(chosen, "")[0]) - set(ids_of([example])))
        for name in "whole", rng.choice(["whole", "alt"]), rng.choice(["short", "tags"]):
            collection = small(variant(name).collection(), example, others, rng)
            near += training_data.short_lists_of(example, collection)
        near += digest_lists(example, chosen)[1:]
    return near


def terse_short_lists():
    """Confidence also learns from captions of a word or two, as file names are."""
    chosen, found, collection = tuple(examples("train")), [], variant("terse").collection()
    for example in chosen:
        rng = random.Random(f"{example.document.name}, terse")
        unrelated = pools(chosen, SUBJECTS[source_of(example)])[1]
        own = rng.sample(ids_of([example]), min(2, len(ids_of([example]))))
        some = rng.sample(unrelated, round(2 ** rng.uniform(0, 6)))
        found += training_data.short_lists_of(example, collection.only(own + some))
    return found


def ranker(taught, more=(), leave_out=None, stress=2):
    """Choosing is hardest in the whole archive, so that list counts `stress` times more."""
    lists = [
        # Agreement is a mean over articles, so one with many pictures must not outweigh the rest.
        replace(each, weight=(1 + stress * (n == 0)) * 2 / len(example.placements) ** 0.5)
        for example, some in taught.items()
        if source_of(example) != leave_out
        for n, each in enumerate(some)
    ]
    return training_data.fit_ranker([*lists, *more])


def words_ranker():
    taught, more = short_lists_by_article(), everyday_short_lists()
    everything = [
        *(each for some in taught.values() for each in some),
        *more,
        *near_short_lists(),
        *terse_short_lists(),
    ]
    return replace(ranker(taught, more), fit=training_data.fit_confidence(everything))


def layout(model):
    """The model with the settings that say where pictures stand."""
    training = examples("train")
    in_training = ids_of(training)

    def textbooks(name, some):
        collection = variant(name).collection().only(in_training)
        return [Case.of(name, example, collection, model) for example in some]

    def sites(condition, pictures_of):
        return [
            Case.of(
                site,
                example,
                everyday.library(site, condition).only(pictures_of(some, example)),
                model,
            )
            for site in everyday.SITES
            for some in [everyday.examples(site, "train")]
            for example in some
        ]

    def scored(cases):
        return [case.scored_by(model) for case in cases]

    captioned = textbooks("whole", training)
    own, shuffled = (sites(times, lambda _, e: ids_of([e])) for times in ("dated", "shuffled"))
    bare, dated = (sites(times, lambda some, _: ids_of(some)) for times in ("bare", "dated"))
    # Strictness departs from the editors on purpose, and their likelihood would undo it.
    rankers = {kind: replace(ranker, strictness=0) for kind, ranker in model.rankers.items()}
    model = replace(model, rankers=rankers)
    fitted = fit_arranging(scored(own + shuffled + captioned[::3]), Layout())
    # Half of those times were shuffled. We assume that three in four real ones are not.
    model = replace(
        model, layout=replace(fitted, order_prior=round(fitted.order_prior + log(3), 3))
    )
    model = fit_placing(captioned, model, "words")
    model = fit_placing(own + bare + dated, model, "pixels")
    # The captioned archive counts as much as all the sites together.
    together = [replace(case, group="sites") for case in bare + dated]
    return fit_choosing(scored(captioned + together), model)


def regression():
    collection = archive().collection().only(ids_of(examples("train")))
    return training_data.fit_regression(
        [training_data.sentences_from(e, collection) for e in examples("train")]
    )


def with_ranker(model, kind, ranker):
    return replace(model, rankers=model.rankers | {kind: ranker})


# In this order, since the later ones read the earlier.
PARTS = {
    "outings": lambda model: replace(model, outings=train_pixels.outings()),
    "rivals": lambda model: replace(model, rivals=rivals.fit()),
    "regression": lambda model: replace(model, regression=regression()),
    "words": lambda model: with_ranker(model, "words", words_ranker()),
    "pixels": lambda model: with_ranker(
        model, "pixels", train_pixels.ranker(train_pixels.short_lists_by_article(model))
    ),
    "layout": layout,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=["reference", *PARTS])
    parser.add_argument("-o", "--output", default=SHIPPED)
    arguments = parser.parse_args()
    wanted = arguments.parts or ["reference", *PARTS]
    if "reference" in wanted:
        train_pixels.save_reference()
    model = replace(shipped(), trained_on=TRAINED_ON)
    for name in (name for name in PARTS if name in wanted):
        model = PARTS[name](model)
        model.save(arguments.output, overwrite=True)


if __name__ == "__main__":
    main()
