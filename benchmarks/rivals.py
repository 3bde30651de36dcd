"""Whether a picture is left out once its text is about another name, place or year.

usage: rivals.py [train|test]

A case is an editor's picture that Limner chooses too, and whose caption opens with a name, place or
year that its paragraph has. All those of one kind are then changed throughout the text.
"""

import random
import re
import sys
from calendar import month_name
from collections import Counter
from dataclasses import replace

import numpy as np
from article_data import archive, examples

from limner.articles.auto.features import Table
from limner.articles.cautions import Cautions
from limner.articles.learning import fitting
from limner.articles.learning.agreement import illustrate_again
from limner.articles.learning.examples import Example
from limner.articles.model import Model
from limner.language.names import is_ordinary, names_in
from limner.language.sentences import sentences
from limner.pictures.gazetteer import gazetteer
from limner.pictures.places import places_in

FALSE_ALARMS = 0.08
RIVALS = {
    "name": ["Okafor", "Lindqvist", "Marlowe", "Castellano", "Whitfield", "Haldane"],
    "country": ["Turkey", "Portugal", "Uruguay", "Kenya", "Vietnam", "Norway"],
    "region": ["Queensland", "Bavaria", "Manitoba", "Nebraska"],
    "town": ["Lisbon", "Nairobi", "Osaka", "Denver", "Glasgow"],
}


def changes(caption, paragraph, rng):
    """For each kind that the two share, what becomes of each such word."""
    subject = sentences(caption)[0]
    places = {
        p.name: p.kind for p in places_in(subject) if p.name in paragraph and p.name in subject
    }
    names = {n.text for n in names_in(subject) if n.text not in (*places, *month_name)}
    # A person's or an event's name, and not the Earth, DNA or a Party.
    names = {
        last
        for *first, last in map(str.split, names)
        if not last.isupper()
        and (not is_ordinary(last) or (first and first[0].lower() in gazetteer().first_names))
        if first or not last.endswith(("an", "ans", "ese", "ish", "ic"))
    }
    names &= {n.text.split()[-1] for n in names_in(paragraph)}
    years = set(re.findall(r"\b(?:1\d|20)\d\d\b", subject)) & set(re.findall(r"\d+", paragraph))
    shift = rng.choice([-1, 1]) * rng.randint(4, 30)
    kinds = {
        "name": {name: rng.choice(RIVALS["name"]) for name in sorted(names)},
        "place": {name: rng.choice(RIVALS[kind]) for name, kind in places.items()},
        "year": {year: str(int(year) + shift) for year in years}
        | {f"{year[:3]}0s": f"{(int(year) + shift) // 10}0s" for year in years},
    }
    return {kind: words for kind, words in kinds.items() if words}


def changed(example, words):
    def swapped(text):
        return re.sub(rf"\b({'|'.join(map(re.escape, words))})\b", lambda m: words[m[0]], text)

    document = example.document
    paragraphs = (
        replace(p, text=swapped(p.text), heading=swapped(p.heading)) for p in document.paragraphs
    )
    document = replace(document, title=swapped(document.title), paragraphs=tuple(paragraphs))
    return Example(document, example.placements)


def fit():
    """On the training articles. It cautions against FALSE_ALARMS of their editors' pictures."""
    true, natural = [], []
    for example in examples("train"):
        rng, cautions = random.Random(example.document.name), Cautions(example.article, Model())
        for placed in (each for each in example.placements if each.picture.caption):
            natural.append(list(cautions.pairs(placed.picture, placed.place)))
            paragraph = example.document.paragraphs[max(placed.place, 1) - 1].text
            for words in changes(placed.picture.caption, paragraph, rng).values():
                pairs = Cautions(changed(example, words).article, Model()).pairs(
                    placed.picture, placed.place
                )
                true += [
                    pair
                    for pair in pairs
                    if any(old in pair.its and new in pair.ours for old, new in words.items())
                ][:3]

    def table(pairs):
        return Table.of(
            {name: np.array([p.signals[name] for p in pairs]) for name in true[0].signals}
        )

    everything = table(true + [pair for pairs in natural for pair in pairs])
    labels = (np.arange(len(everything.values)) < len(true)).astype(float)
    loss = fitting.yes_or_no(labels)
    network = fitting.fitted(fitting.untrained(everything, 0), everything, loss, 1)
    highest = [network(table(pairs)).max() if pairs else -99 for pairs in natural]
    *weights, bias = network.weights
    weights.append(round(bias - float(np.quantile(highest, 1 - FALSE_ALARMS)), 3))
    return replace(network, weights=weights)


def chosen(example, fill=False):
    return illustrate_again(example, archive().collection(), "auto", Model(), fill=fill)


def cases(some):
    for example in some:
        rng, used = random.Random(example.document.name), {p.picture.id for p in example.placements}
        found = [
            (kind, choice, words)
            for choice in chosen(example)
            if choice.picture.id in used and choice.picture.caption
            for paragraph in [example.document.paragraphs[max(choice.paragraph, 1) - 1].text]
            for kind, words in changes(choice.picture.caption, paragraph, rng).items()
        ]
        for kind, choice, words in rng.sample(found, min(len(found), 2)):
            yield kind, choice, words, changed(example, words)


def main(split="test"):
    some, total, left_out = examples(split), Counter(), Counter()
    for kind, choice, _, example in cases(some):
        total[kind] += 1
        left_out[kind] += all(each.picture != choice.picture for each in chosen(example))
    for kind in total:
        print(f"{kind}: {left_out[kind]} of {total[kind]} left out")
    print(f"In all {left_out.total() / total.total():.1%}")
    right = [
        bool(choice.options[0].cautions)
        for example in some
        for choice in chosen(example, fill=True)
        if any(placed.picture == choice.picture for placed in example.placements)
    ]
    print(f"In unchanged texts {sum(right)} of {len(right)} right pictures have a caution")


if __name__ == "__main__":
    main(*sys.argv[1:])
