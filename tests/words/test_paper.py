import numpy as np
import pytest

from limner import Picture
from limner.language import wordnet
from limner.library.entry import Entry
from limner.words import sampling
from limner.words.keywords import Keywords
from limner.words.paper import clustering, saliency
from limner.words.paper import method as paper
from limner.words.query import Query


def test_wordnet_knows_plurals_kinds_and_parts():
    found = [wordnet.lemma(word) for word in ("mice", "windows", "glasses", "grass")]
    assert found == ["mouse", "window", "glasses", "grass"]
    assert {"tusk", "african elephant"} <= set(saliency.kinds_and_parts(wordnet.senses("elephant")))


def test_the_correlation_score_counts_related_tags_and_title_words():
    pictures = [Picture(tags=("elephant", "zoos"), title="On safari"), Picture(tags=("toy",))]
    keywords = Keywords.of(pictures, Query("elephant"))
    assert sampling.correlation_score(keywords, ["zoo", "safari", "kenya"]).tolist() == [2, 0]


def test_saliency_follows_the_equations():
    tfidf = saliency.tfidf(np.array([3.0]), np.array([10.0]), 100)
    one = np.ones(1)
    assert saliency.saliency(tfidf, one, one, 2 * one) == pytest.approx(4 * np.log(10))
    assert saliency.hyponyms_within(["dogs", "poodle", "spaniel", "sofa"]).tolist() == [2, 0, 0, 0]


def test_sampling_gives_a_prolific_owner_no_more_than_others():
    creators = ["a"] * 50 + list("bcdef") * 2
    entries = [Entry(Picture(creator=name), b"", np.zeros(1), None) for name in creators]
    sample = sampling.sample_evenly(entries, 12)
    assert sorted(entry.picture.creator for entry in sample) == sorted("abcdef" * 2)


def test_clusters_merge_on_their_top_keywords():
    vectors = np.array([[1, 1, 1, 1, 1, 0, 0], [1, 1, 1, 1, 0, 1, 0], [1, 0, 0, 0, 0, 1, 1.0]])
    merged = clustering.merge(list(np.arange(3)[:, None]), vectors)
    assert [cluster.tolist() for cluster in merged] == [[0, 1], [2]]


def test_colours_split_a_topic_into_clusters_of_about_twenty():
    moments = np.repeat(np.eye(3), 20, axis=0) + np.random.default_rng(0).normal(0, 0.01, (60, 3))
    parts = clustering.split_by_colour(np.arange(60), moments)
    assert sorted(part.tolist() for part in parts) == np.arange(60).reshape(3, 20).tolist()


def test_few_clusters_take_turns():
    chosen = paper.in_turn([np.array([0, 1, 2]), np.array([3])], 9)
    assert [row for row, _ in chosen] == [0, 3, 1, 2]
