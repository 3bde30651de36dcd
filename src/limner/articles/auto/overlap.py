"""The terms and names that an article shares with each picture's words."""

import re
from collections.abc import Hashable, Mapping, Sequence
from math import fsum
from typing import Any, NamedTuple

import numpy as np

from limner.arrays import Floats, unit
from limner.articles.article import Article
from limner.language.rarity import rarity
from limner.library.collection import Collection
from limner.library.entry import Entry

_NAME = re.compile(r"(?<=[\w,;] )[A-ZÀ-Þ][\w-]+|\b\d{3,4}\b")
_USUAL_SIZE = 3000  # Up to this many pictures, unrelated ones change no signal.
_SUBJECT = 8  # A caption's first terms say what it shows; the rest is often background.


class Overlap(NamedTuple):
    pairs: dict[str, Floats]
    whole: dict[str, Floats]
    sentences: Floats


def names_in(text: str) -> str:
    """Names and years."""
    return " ".join(_NAME.findall(text))


class _Vocabulary:
    """The article's terms as columns. A caption's other terms count only towards its length."""

    def __init__(self, own: list[list[str]], captions: list[list[str]], collection: Collection):
        self.columns = {term: n for n, term in enumerate(sorted(set().union(*own)))}
        terms = [*self.columns, *set().union(*captions).difference(self.columns)]
        masses = collection.idf(terms, _USUAL_SIZE) * rarity(terms)
        self.mass_of: dict[str, float] = dict(zip(terms, masses.tolist(), strict=True))
        self.masses = masses[: len(self.columns)].astype(np.float32)

    def counts(self, texts: Sequence[Sequence[str]]) -> Floats:
        return _counts(texts, self.columns)

    def held(self, texts: Sequence[Sequence[str]]) -> tuple[Floats, Floats]:
        """The mass of each term that a text holds, and of all its terms."""
        totals = [fsum(self.mass_of.get(term, 0) for term in set(text)) for text in texts]
        return np.minimum(self.counts(texts), 1) * self.masses, np.array(totals, np.float32)

    def shares(self, texts: Sequence[Sequence[str]]) -> Floats:
        masses, totals = self.held(texts)
        return masses / (totals[:, None] + 0.5)

    def vectors(self, texts: Sequence[Sequence[str]]) -> Floats:
        lengths = np.sqrt([sum(self.mass_of[term] ** 2 for term in text) + 1e-12 for text in texts])
        return np.asarray(np.sqrt(self.counts(texts)) * self.masses / lengths[:, None], np.float32)


def overlap(
    article: Article, terms: list[list[str]], entries: list[Entry], collection: Collection
) -> Overlap:
    """`terms` are those of each sentence."""
    stems = collection.analyser.stems
    captions = [stems(entry.text) for entry in entries]
    titles = [stems(heading) for heading in [*article.headings, article.title]]
    vocabulary = _Vocabulary([*terms, *titles], captions, collection)

    counts = vocabulary.counts(terms)
    in_paragraph = article.summed(counts)
    present = np.minimum(in_paragraph, 1)
    anywhere = present.max(axis=0)
    # A word that is all over the article says nothing about the place.
    local = present / np.sqrt(np.maximum(present.sum(axis=0), 1))
    first_use = present * (present.cumsum(axis=0) == 1)

    vectors, shares = vocabulary.vectors(captions), vocabulary.shares(captions)
    subjects = vocabulary.shares([caption[:_SUBJECT] for caption in captions])
    names, all_names = vocabulary.held([stems(names_in(entry.text)) for entry in entries])

    def cosine(table: Floats) -> Floats:
        return np.asarray(unit(np.sqrt(table) * vocabulary.masses) @ vectors.T)

    by_sentence, by_title = cosine(counts), cosine(vocabulary.counts(titles))
    pairs = {
        "terms": cosine(in_paragraph),
        "terms of sentence": article.best(by_sentence),
        "terms of heading": by_title[:-1],
        "terms covered": present @ shares.T,
        "terms found": np.log1p(present @ vocabulary.held(captions)[0].T),
        "terms of subject": present @ subjects.T,
        "local terms": local @ vectors.T,
        "local first uses": first_use @ vectors.T,
        "local subject": local @ subjects.T,
        "names": np.log1p(local @ names.T),
    }
    whole = {
        "terms of article": cosine(in_paragraph.sum(axis=0, keepdims=True))[0],
        "terms of title": by_title[-1],
        "terms covered by article": shares @ anywhere,
        "terms of subject in article": subjects @ anywhere,
        "terms in caption": np.log1p([len(caption) for caption in captions]),
        "names covered": names @ anywhere / (all_names + 1),
        "names missing": np.log1p(all_names - names @ anywhere),
    }
    return Overlap(pairs, whole, by_sentence)


def _counts(bags: Sequence[Sequence[Hashable]], columns: Mapping[Any, int]) -> Floats:
    width = len(columns)
    cells = [
        row * width + column
        for row, bag in enumerate(bags)
        for column in map(columns.get, bag)
        if column is not None
    ]
    table = np.zeros(len(bags) * width, np.float32)
    np.add.at(table, np.array(cells, int), np.float32(1))
    return table.reshape(len(bags), width)
