"""The evidence that a picture's words fit each paragraph: shared terms and close meanings."""

from collections import Counter
from itertools import chain, pairwise

import numpy as np

from limner.arrays import unit
from limner.articles.article import Article
from limner.articles.auto.evidence import Evidence
from limner.articles.auto.overlap import names_in, overlap
from limner.language.rarity import rarity
from limner.library.collection import Collection


def word_evidence(article: Article, collection: Collection, n: int) -> Evidence | None:
    """Short-list pictures by their words, and keep the `n` likeliest."""
    stems = collection.analyser.stems
    # Across languages only names and numbers are the same words.
    comparable = article.language == collection.language
    terms = [stems(each if comparable else names_in(each)) for each in article.sentences]
    vectors = article.meanings([*article.sentences, *article.headings, article.title], collection)
    sentences, headings, title = vectors[: len(terms)], vectors[len(terms) : -1], vectors[-1]
    lengths = np.sqrt([len(each) + 1 for each in terms], dtype=np.float32)[:, None]
    summed = article.summed(sentences * lengths)
    paragraphs, whole = unit(summed), unit(summed.sum(axis=0))

    queries = [_query(terms[start:end]) for start, end in pairwise(article.starts)]
    depth = max(8, n // len(queries))
    found = collection.entries(
        *collection.by_terms(queries, depth),
        *collection.by_meaning(paragraphs, depth),
        *collection.by_terms([_query([*terms, stems(article.title)])], 30),
        *collection.by_meaning(np.array([whole, title]), max(25, n // 2)),
    )
    # A town's or a folder's name says nothing of which photo shows what. Pixels do.
    entries = [e for e in found if e.text and (e.pixels is None or e.picture.has_words)]
    if not entries:
        return None
    shared = overlap(article, terms, entries, collection)

    fields = np.array([entry.fields for entry in entries])
    meanings, filled = unit(fields.sum(axis=1)), fields.any(axis=2)
    main = fields[np.arange(len(entries)), np.argmax(filled, axis=1)]
    near = sentences @ meanings.T
    by_field = (fields.reshape(-1, len(whole)) @ sentences.T).reshape(len(entries), 3, -1)
    pairs = shared.pairs | {
        "meaning": paragraphs @ meanings.T,
        "meaning of sentence": article.best(near),
        "meaning of first sentence": near[article.starts[:-1]],
        "meaning of last sentence": near[article.starts[1:] - 1],
        "meaning of heading": headings @ meanings.T,
        "field": paragraphs @ main.T,
        "field of sentence": article.best(by_field.max(axis=1).T),
    }
    totals = shared.whole | {
        "meaning of article": meanings @ whole,
        "meaning of title": meanings @ title,
        "field of article": main @ whole,
        "meaning is known": np.full(len(entries), float(whole.any())),
        "terms are comparable": np.full(len(entries), float(comparable)),
        "field count": np.sum(filled, axis=1, dtype=float),
    }
    match = pairs["meaning"] + pairs["meaning of sentence"]
    match += pairs["terms"] + pairs["terms of sentence"]
    overall = totals["meaning of article"] + totals["terms of article"]
    by_title = 2 * (totals["meaning of title"] + totals["terms of title"])
    likeness, answered = meanings @ meanings.T, near + shared.sentences
    evidence = Evidence(entries, pairs, totals, match, overall, by_title, likeness, answered)
    return evidence.likeliest(n, evidence.strength)


def _query(sentences: list[list[str]]) -> dict[str, float]:
    counts = Counter(chain(*sentences))
    return dict(zip(counts, np.sqrt(list(counts.values())) * rarity(list(counts)), strict=True))
