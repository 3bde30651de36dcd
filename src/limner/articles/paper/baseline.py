"""The baseline of Jhamtani et al., section 5.2: a picture for each of TextRank's top terms."""

from collections.abc import Iterator
from itertools import groupby, islice

import numpy as np
from scipy import sparse

from limner.arrays import top
from limner.articles.article import Article
from limner.articles.paper.method import confidence
from limner.articles.paper.pagerank import pagerank
from limner.articles.paper.tfidf import count_matrix, idf, tfidf, unit_rows
from limner.articles.ranking import Listed, Offer, Option, Request
from limner.language.terms import stop_words, words
from limner.library.collection import Collection
from limner.library.entry import Entry

WINDOW = 8
TOP_SHARE = 1 / 3  # The paper's T, as Mihalcea and Tarau set it.


def word_ranks(sentences: list[list[str]], language: str) -> dict[str, float]:
    """The top words, by PageRank over those that occur within a window of each other."""
    ignored = stop_words(language)
    text = [word for each in sentences for word in each]
    vertices = {w: n for n, w in enumerate({w: None for w in text if w not in ignored})}
    numbers = np.array([vertices.get(word, -1) for word in text], int)
    pairs = np.hstack([[numbers[:-gap], numbers[gap:]] for gap in range(1, WINDOW)])
    pairs = pairs[:, (pairs >= 0).all(axis=0) & (pairs[0] != pairs[1])]
    edges = sparse.csr_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(len(vertices),) * 2)
    edges = ((edges + edges.T) > 0).astype(float)
    ranks, names = pagerank(edges.dot, len(vertices)), list(vertices)
    return {names[n]: ranks[n] for n in top(ranks, max(1, int(len(names) * TOP_SHARE)))}


def key_terms(article: Article) -> Iterator[tuple[str, int]]:
    """Runs of top words, best first, each with the sentence that first has it."""
    sentences = list(map(words, article.sentences))
    ranks = word_ranks(sentences, article.language)
    first: dict[tuple[str, ...], int] = {}
    for number, sentence in enumerate(sentences):
        for significant, run in groupby(sentence, ranks.__contains__):
            if significant:
                first.setdefault(tuple(run), number)
    for term in sorted(first, key=lambda term: -sum(ranks[word] for word in term)):
        yield " ".join(term), first[term]


def pictures_containing(term: str, collection: Collection) -> list[Entry]:
    wanted = dict.fromkeys(collection.analyser.stems(term), 1.0)
    found = collection.entries(*collection.by_terms([wanted], 20))
    return [e for e in found if wanted.keys() <= set(collection.analyser.stems(e.text))]


def _options(sentence: str, entries: list[Entry], request: Request) -> list[Option]:
    """The baseline has no confidence, so it borrows that of the paper's method."""
    collection = request.collection
    texts = [sentence, *(entry.text for entry in entries)]
    counts, terms = count_matrix(list(map(collection.analyser.stems, texts)))
    vectors = unit_rows(tfidf(counts, idf(collection.frequency(terms), collection.size + 1)))
    chances = confidence(vectors[1:] @ vectors[[0]].toarray()[0], request.model.paper)
    return list(map(Option, entries, chances, strict=True))


def rank(request: Request) -> Listed:
    article = request.article
    terms = list(islice(key_terms(article), 50 + 20 * request.k))
    offers = (
        Offer(place, article.quotes[n], _options(article.sentences[n], found, request))
        for term, n in terms
        if (place := int(article.places[n])) not in request.occupied
        and (found := pictures_containing(term, request.collection))
    )
    appeal = np.zeros(len(article.paragraphs))
    for order, (_, sentence) in enumerate(terms):
        index = article.places[sentence] - 1
        appeal[index] = max(appeal[index], 1 - order / len(terms))
    return Listed(offers, appeal.tolist())
