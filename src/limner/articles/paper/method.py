"""Jhamtani et al., "A Supervised Approach for Text Illustration" (ACM MM 2016).

Sections 4.1 to 4.6. docs/methods.md names each departure.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from limner.arrays import Floats, rescale, sigmoid, top
from limner.articles.article import Article
from limner.articles.model import Regression
from limner.articles.paper.pagerank import pagerank
from limner.articles.paper.tfidf import Space, Sparse, count_matrix, idf, tfidf, unit_rows
from limner.articles.ranking import Listed, Offer, Option, Request
from limner.language.readability import fog_index, sentence_length, sentiment

FEATURES = ("lsa", "textrank", "fog", "tfidf", "picturability", "sentiment", "length")
_MOST_TOPICS = 100


def picturizing_target(pictures: Floats) -> Floats:
    """Eq. 1, from the number of pictures that belong to each of an article's sentences."""
    return np.asarray(pictures / np.log2(max(float(pictures.sum()), 1) + 1))


def picturability(space: Space) -> Floats:
    if not space.entries:
        return np.zeros(len(space.terms))
    return np.asarray(space.similarity.max(axis=1).toarray()).ravel()


def textrank(weights: Sparse) -> Floats:
    vectors = unit_rows(weights)
    to_itself = vectors.power(2).sum(axis=1)
    return pagerank(lambda x: vectors @ (vectors.T @ x) - to_itself * x, vectors.shape[0])


def lsa_score(weights: Sparse) -> Floats:
    """Steinberger and Jezek: a sentence's length among the topics at least half the strongest."""
    if weights.shape[0] <= 5 * _MOST_TOPICS or weights.shape[1] <= _MOST_TOPICS:
        squares, sentences = np.linalg.eigh((weights @ weights.T).toarray())
    else:
        from scipy.sparse.linalg import svds

        sentences, singular, _ = svds(weights, _MOST_TOPICS, random_state=0)
        squares = singular**2
    strong = squares >= max(squares.max(), 0) / 4
    return np.asarray(np.sqrt(sentences[:, strong] ** 2 @ squares[strong]))


def tfidf_score(space: Space) -> Floats:
    """Unigrams, bigrams and trigrams. The longer two are counted within the short list."""
    scores, sentences = space.weights.sum(axis=1), len(space.terms)
    for n in (2, 3):
        grams = [
            list(zip(*(t[i:] for i in range(n)), strict=False))
            for t in space.terms + space.descriptions
        ]
        counts, _ = count_matrix(grams)
        idfs = idf((counts > 0).sum(axis=0), space.documents)
        scores = scores + tfidf(counts[:sentences], idfs).sum(axis=1)
    return np.asarray(scores)


def sentence_features(article: Article, space: Space) -> Floats:
    """Sentences x FEATURES, each scaled to 0..1 within the article (sections 4.3 and 4.4)."""
    columns: list[ArrayLike] = [
        lsa_score(space.weights),
        textrank(space.weights),
        [fog_index(sentence) for sentence in article.sentences],
        tfidf_score(space),
        picturability(space),
        [sentiment(sentence) for sentence in article.sentences],
        [sentence_length(sentence) for sentence in article.sentences],
    ]
    return rescale(np.column_stack(columns))


def picturizing_score(features: Floats, regression: Regression) -> Floats:
    coefficients = [regression.coefficients.get(name, 0) for name in FEATURES]
    return np.asarray(features @ coefficients + regression.intercept)


def mmr(scores: Floats, weights: Sparse, balance: float) -> Iterator[int]:
    """Eq. 5: all the sentences, each the best given those before it."""
    vectors, overlap, scores = unit_rows(weights), np.zeros(len(scores)), balance * scores
    for _ in range(len(scores)):
        best = int(np.argmax(scores - (1 - balance) * overlap))
        yield best
        scores[best] = -np.inf
        overlap = np.maximum(overlap, vectors @ vectors[[best]].toarray()[0])


def confidence(cosines: Floats, regression: Regression) -> Floats:
    return sigmoid(regression.confidence[0] + regression.confidence[1] * cosines)


def pictures_for(sentence: int, space: Space, regression: Regression) -> list[Option]:
    """Section 4.6, best first."""
    row = space.similarity[[sentence]]
    best = top(row.data, 20)
    chances = confidence(row.data[best], regression)
    return [Option(space.entries[n], c) for n, c in zip(row.indices[best], chances, strict=True)]


def rank(request: Request) -> Listed:
    article, regression = request.article, request.model.paper
    space = Space.of(article, request.collection)
    scores = rescale(picturizing_score(sentence_features(article, space), regression))
    offers = (
        Offer(request.figure_place(place), article.quotes[n], pictures_for(n, space, regression))
        for n in mmr(scores, space.weights, request.mmr_lambda)
        if (place := int(article.places[n])) not in request.occupied
    )
    return Listed(offers, article.best(scores).tolist())
