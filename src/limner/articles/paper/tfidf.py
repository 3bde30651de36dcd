"""The paper's vector space (section 4.2), over an article and its likely descriptions."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from limner.arrays import Floats
from limner.articles.article import Article
from limner.language.terms import analyser
from limner.library.collection import Collection
from limner.library.entry import Entry

Sparse = Any
SHORT_LIST = 10  # Descriptions for each sentence.


@dataclass(frozen=True)
class Space:
    terms: list[list[str]]  # Of each sentence.
    entries: list[Entry]
    descriptions: list[list[str]]
    weights: Sparse  # Sentences x terms.
    similarity: Sparse  # Sentences x pictures: cosines.
    documents: int

    @classmethod
    def of(cls, article: Article, collection: Collection) -> Space:
        stems, own = collection.analyser.stems, analyser(article.language)
        terms = [stems(" ".join(own.content_words(sentence))) for sentence in article.sentences]
        found = collection.by_terms([Counter(each) for each in terms], SHORT_LIST)
        entries = collection.entries(*found)
        descriptions = [stems(entry.text) for entry in entries]
        counts, vocabulary = count_matrix([*terms, *descriptions])
        documents = collection.size + len(terms)
        containing = collection.frequency(vocabulary) + (counts[: len(terms)] > 0).sum(axis=0)
        weights = tfidf(counts, idf(containing, documents))
        sentences, pictures = weights[: len(terms)], weights[len(terms) :]
        similarity = (unit_rows(sentences) @ unit_rows(pictures).T).tocsr()
        return cls(terms, entries, descriptions, sentences, similarity, documents)


def idf(containing: Floats, documents: int) -> Floats:
    """Eq. 2, which the paper prints upside down."""
    return np.asarray(np.log2(documents / np.maximum(containing, 1)))


def tfidf(counts: Sparse, idfs: Floats) -> Sparse:
    """Eq. 3."""
    return counts.multiply(1 / np.maximum(counts.sum(axis=1), 1)[:, None]).multiply(idfs).tocsr()


def unit_rows(matrix: Sparse) -> Sparse:
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    return matrix.multiply(1 / np.maximum(lengths, 1e-12)[:, None]).tocsr()


def count_matrix(documents: Sequence[Sequence[Hashable]]) -> tuple[Sparse, list[Any]]:
    columns: dict[Hashable, int] = {}
    cells = [columns.setdefault(term, len(columns)) for terms in documents for term in terms]
    starts = np.cumsum([0, *map(len, documents)])
    shape = len(documents), len(columns)
    matrix = sparse.csr_array((np.ones(len(cells)), np.array(cells, int), starts), shape=shape)
    matrix.sum_duplicates()
    return matrix, list(columns)
