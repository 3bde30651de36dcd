"""The evidence that a picture's words fit each paragraph: shared terms and close meanings."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from limner.arrays import Floats, unit
from limner.articles.article import Article
from limner.language.rarity import rarity
from limner.library.collection import Collection
from limner.library.entry import Entry

_NAME = re.compile(r"(?<=[\w,;] )[A-ZÀ-Þ][\w-]+|\b\d{3,4}\b")
_SUBJECT = 8  # A caption's first terms say what it shows; the rest is often background.


@dataclass(frozen=True)
class Evidence:
    """Named signals about a short list of pictures."""

    entries: Sequence[Entry]
    pairs: dict[str, Floats]  # Paragraphs x pictures.
    whole: dict[str, Floats]  # One number a picture, from the whole article.
    match: Floats  # Paragraphs x pictures: a plain sum, from which rivals and neighbours are read.
    overall: Floats  # The like for the whole article.
    likeness: Floats  # Pictures x pictures.
    sentences: Floats  # Sentences x pictures: finds the sentence that a picture answers.


def word_evidence(article: Article, collection: Collection, n: int) -> Evidence | None:
    """Short-list pictures by their words, and keep the `n` likeliest."""
    stems = collection.analyser.stems
    # Across languages only names and numbers are the same words.
    comparable = article.language == collection.language
    terms = [stems(each if comparable else _names(each)) for each in article.sentences]
    headings = [paragraph.heading or article.title for paragraph in article.paragraphs]
    vectors = article.meanings([*article.sentences, *headings, article.title], collection)
    sentences, titles = vectors[: len(terms)], vectors[len(terms) :]
    lengths = np.sqrt([len(each) + 1 for each in terms], dtype=np.float32)[:, None]
    summed = np.add.reduceat(sentences * lengths, article.starts[:-1])
    paragraphs, whole = unit(summed), unit(summed.sum(axis=0, keepdims=True))

    queries = [Counter(t for each in terms[a:b] for t in each) for a, b in pairwise(article.starts)]
    everything = Counter(term for each in [*terms, stems(article.title)] for term in each)
    depth = max(8, n // len(queries))
    found = collection.entries(
        *collection.by_terms([_damped(query) for query in queries], depth),
        *collection.by_meaning(paragraphs, depth),
        *collection.by_terms([_damped(everything)], 30),
        *collection.by_meaning(np.vstack([whole, titles[-1:]]), 25),
    )
    entries = [entry for entry in found if entry.text]
    if not entries:
        return None
    pairs, totals, by_sentence = _term_signals(article, collection, terms, headings, entries)

    fields = np.array([entry.fields for entry in entries])
    meanings = unit(fields.sum(axis=1))
    main = fields[np.arange(len(entries)), fields.any(axis=2).argmax(axis=1)]
    near = sentences @ meanings.T
    pairs |= {
        "meaning": paragraphs @ meanings.T,
        "meaning of sentence": _best(article, near),
        "meaning of first sentence": near[article.starts[:-1]],
        "meaning of last sentence": near[article.starts[1:] - 1],
        "meaning of heading": titles[:-1] @ meanings.T,
        "field": paragraphs @ main.T,
        "field of sentence": _best(article, (fields @ sentences.T).max(axis=1).T),
    }
    totals |= {
        "meaning of article": meanings @ whole[0],
        "meaning of title": meanings @ titles[-1],
        "field of article": main @ whole[0],
        "meaning is known": np.full(len(entries), float(whole.any())),
        "terms are comparable": np.full(len(entries), float(comparable)),
        "field count": fields.any(axis=2).sum(axis=1).astype(float),
    }
    match = pairs["meaning"] + pairs["meaning of sentence"] + pairs["terms"]
    match += pairs["terms of sentence"]
    overall = totals["meaning of article"] + totals["terms of article"]
    evidence = Evidence(
        entries, pairs, totals, match, overall, meanings @ meanings.T, near + by_sentence
    )
    return likeliest(evidence, n)


def likeliest(evidence: Evidence, n: int) -> Evidence:
    strength = evidence.match.max(axis=0) + evidence.overall
    kept = np.lexsort(([entry.picture.id for entry in evidence.entries], -strength))[:n]
    return Evidence(
        [evidence.entries[i] for i in kept],
        {name: signal[:, kept] for name, signal in evidence.pairs.items()},
        {name: signal[kept] for name, signal in evidence.whole.items()},
        evidence.match[:, kept],
        evidence.overall[kept],
        evidence.likeness[np.ix_(kept, kept)],
        evidence.sentences[:, kept],
    )


def _term_signals(
    article: Article,
    collection: Collection,
    terms: list[list[str]],
    headings: list[str],
    entries: list[Entry],
) -> tuple[dict[str, Floats], dict[str, Floats], Floats]:
    stems = collection.analyser.stems
    captions = [stems(entry.text) for entry in entries]
    titles = [stems(heading) for heading in [*headings, article.title]]
    shared = {term for each in [*terms, *titles] for term in each}
    vocabulary = sorted(shared) + sorted({t for each in captions for t in each} - shared)
    weights = np.sqrt(collection.idf(vocabulary) * rarity(vocabulary)).astype(np.float32)
    columns = {term: n for n, term in enumerate(vocabulary)}
    weight, width = weights[: len(shared)], len(shared)

    counts = _counts(terms, columns, width)
    in_paragraph = np.add.reduceat(counts, article.starts[:-1])
    present = (in_paragraph > 0).astype(np.float32)
    anywhere = present.max(axis=0)
    # A word that is all over the article says nothing about the place.
    local = present / np.sqrt(np.maximum(present.sum(axis=0), 1))
    first_use = present * (present.cumsum(axis=0) == 1)

    described = _counts(captions, columns, len(columns))
    vectors = unit(np.sqrt(described) * weights**2)[:, :width]
    masses = (described > 0) * weights**2
    shares = _shares(masses)[:, :width]
    subjects = _counts([each[:_SUBJECT] for each in captions], columns, len(columns)) > 0
    subjects = _shares(subjects * weights**2)[:, :width]
    names = _counts([stems(_names(e.text)) for e in entries], columns, len(columns))
    names = ((names > 0) * weights**2).astype(np.float32)
    name_mass = names.sum(axis=1) + 1
    names = names[:, :width]

    phrases = [list(pairwise(each)) for each in terms]
    phrase_columns = {p: n for n, p in enumerate({p: None for each in phrases for p in each})}
    phrase_weight = np.array([weight[columns[a]] * weight[columns[b]] for a, b in phrase_columns])
    phrased = _counts(phrases, phrase_columns, len(phrase_columns))
    phrased = (np.add.reduceat(phrased, article.starts[:-1]) > 0) * phrase_weight.astype(np.float32)
    in_caption = _counts([list(pairwise(c)) for c in captions], phrase_columns, len(phrase_columns))
    in_caption = np.minimum(in_caption, 1)

    def cosine(table: Floats) -> Floats:
        return np.asarray(unit(np.sqrt(table) * weight**2) @ vectors.T)

    by_sentence, by_title = cosine(counts), cosine(_counts(titles, columns, width))
    pairs = {
        "terms": cosine(in_paragraph),
        "terms of sentence": _best(article, by_sentence),
        "terms of heading": by_title[:-1],
        "terms covered": present @ shares.T,
        "terms found": np.log1p(present @ masses[:, :width].T),
        "terms of subject": present @ subjects.T,
        "local terms": local @ vectors.T,
        "local first uses": first_use @ vectors.T,
        "local subject": local @ subjects.T,
        "names": np.log1p(local @ names.T),
        "phrases": np.log1p(phrased @ in_caption.T),
    }
    totals = {
        "terms of article": cosine(in_paragraph.sum(axis=0, keepdims=True))[0],
        "terms of title": by_title[-1],
        "terms covered by article": shares @ anywhere,
        "terms of subject in article": subjects @ anywhere,
        "terms in caption": np.log1p([len(each) for each in captions]),
        "names covered": names @ anywhere / name_mass,
        "names missing": np.log(name_mass - names @ anywhere),
        "phrases in article": np.log1p(in_caption @ phrased.max(axis=0)),
    }
    return pairs, totals, by_sentence


def _counts(bags: Sequence[Sequence[Hashable]], columns: Mapping[Any, int], width: int) -> Floats:
    cells = [
        row * width + column
        for row, bag in enumerate(bags)
        for column in map(columns.get, bag)
        if column is not None
    ]
    table = np.zeros(len(bags) * width, np.float32)
    np.add.at(table, np.array(cells, int), np.float32(1))
    return table.reshape(len(bags), width)


def _names(text: str) -> str:
    return " ".join(_NAME.findall(text))


def _shares(masses: Floats) -> Floats:
    return np.asarray(masses / (masses.sum(axis=1, keepdims=True) + 0.5))


def _best(article: Article, by_sentence: Floats) -> Floats:
    return np.maximum.reduceat(by_sentence, article.starts[:-1])


def _damped(counts: Counter[str]) -> dict[str, float]:
    return dict(zip(counts, np.sqrt(list(counts.values())) * rarity(list(counts)), strict=True))
