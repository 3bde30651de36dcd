"""Each formula against a plain reading of it."""

import numpy as np
import pytest
from scipy import sparse, stats

from limner.articles.article import Article, without_pointers
from limner.articles.learning.regression_study import t_tests
from limner.articles.paper import baseline as keywords
from limner.articles.paper import method as paper
from limner.articles.paper.tfidf import count_matrix, idf, tfidf
from limner.documents.reading import parse_document

RNG = np.random.default_rng(0)
WEIGHTS = RNG.random((9, 14)) * (RNG.random((9, 14)) < 0.4)


def test_equation_1():
    assert paper.picturizing_target(np.array([2, 0, 1])).tolist() == [1, 0, 0.5]


def test_equations_2_and_3():
    counts, terms = count_matrix([["dog", "dog", "snow"], ["snow"], ["cat"], ["cat"]])
    weights = tfidf(counts, idf((counts > 0).sum(axis=0), 4)).toarray()
    assert dict(zip(terms, weights[0], strict=True)) == pytest.approx(
        {"dog": 2 / 3 * 2, "snow": 1 / 3, "cat": 0}
    )


def test_textrank_solves_pagerank():
    unit = WEIGHTS / np.linalg.norm(WEIGHTS, axis=1, keepdims=True)
    edges = unit @ unit.T - np.eye(9)
    exact = np.linalg.solve(np.eye(9) - 0.85 * edges / edges.sum(axis=0), np.full(9, 0.15))
    assert paper.textrank(sparse.csr_array(WEIGHTS)) == pytest.approx(exact, abs=1e-4)


def test_lsa_is_the_length_in_the_weighted_topic_space():
    _, singular, sentences = np.linalg.svd(WEIGHTS.T, full_matrices=False)
    strong = singular >= singular[0] / 2
    exact = np.linalg.norm(singular[strong, None] * sentences[strong], axis=0)
    assert paper.lsa_score(sparse.csr_array(WEIGHTS)) == pytest.approx(exact)


@pytest.mark.parametrize(("balance", "order"), [(1, [0, 1, 2]), (0.5, [0, 2, 1])])
def test_equation_5_discounts_overlap(balance, order):
    twins_and_other = sparse.csr_array([[1.0, 0], [1, 0], [0, 1]])
    assert list(paper.mmr(np.array([1, 0.9, 0.3]), twins_and_other, balance)) == order


def test_t_tests_agree_with_scipy():
    features = np.zeros((400, 7))
    features[:, 0] = RNG.random(400)
    targets = 0.3 * features[:, 0] + RNG.normal(size=400)
    line, ours = stats.linregress(features[:, 0], targets), t_tests(features, targets)["lsa"]
    assert ours.value == pytest.approx(line.slope)
    assert ours.p == pytest.approx(line.pvalue, rel=0.2)


def test_the_baseline_joins_top_words_and_finds_their_first_mention():
    text = (
        b"We left early. The steam engine puffed smoke. Boys oiled a steam engine at dawn. "
        b"The steam engine has pulled coal wagons uphill."
    )
    assert next(keywords.key_terms(Article.of(parse_document(text, "a.txt")))) == (
        "steam engine",
        1,
    )


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("It erupted (see Figure 3.2).", "It erupted."),
        ("It erupted [Fig. 4b, left].", "It erupted."),
        ("The cone (pictured below) fell.", "The cone fell."),
        ("We ate a fig and took a picture.", "We ate a fig and took a picture."),
    ],
)
def test_pointers_are_hidden(text, left):
    assert without_pointers(text) == left
