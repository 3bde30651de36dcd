"""Word2Image (Li, Tang, Li and Chua, ACM Multimedia 2008), step by step.

docs/word-methods.md says where it departs from the paper.
"""

from collections.abc import Sequence
from itertools import islice, zip_longest

import numpy as np

from limner.arrays import Ints
from limner.library.collection import Collection
from limner.library.entry import Entry
from limner.notices import Notice
from limner.pictures.signature import colour_moments
from limner.words import parameters, sampling
from limner.words.keywords import Keywords, keyword_stem, tags_and_title
from limner.words.labels import is_printable
from limner.words.paper import clustering
from limner.words.paper.saliency import keyword_saliency, keyword_vectors
from limner.words.query import Query
from limner.words.tile import MOST_OTHERS, Tile


def tagged(query: Query, collection: Collection) -> list[Entry]:
    """The candidates: pictures with the word among their tags or in their title."""
    language = query.language
    wanted = {keyword_stem(spelling, language) for spelling in query.spellings}
    parts = {keyword_stem(word, language) for word in query.analyser.content_words(query.word)}

    def has_word(entry: Entry) -> bool:
        stems = {keyword_stem(word, language) for word in tags_and_title(entry.picture, language)}
        return bool(wanted & stems) or parts <= stems

    found = list(filter(has_word, collection.entries(*sampling.matching(query, collection))))
    return sampling.sample_evenly(found, parameters.CANDIDATES)


def correlated(
    candidates: list[Entry], query: Query, collection: Collection, related: Sequence[str]
) -> tuple[list[Entry], Sequence[str]]:
    """Those that pass the correlation filter, and the related tags that it used."""
    pictures = [entry.picture for entry in candidates]
    keywords = Keywords.of(pictures, query)
    related = related or sampling.related_tags(keywords, pictures, collection)
    passed = sampling.correlation_score(keywords, related) > parameters.CORRELATION_THRESHOLD
    return [candidates[row] for row in np.flatnonzero(passed)], related


def representatives(
    entries: list[Entry], query: Query, collection: Collection, related: Sequence[str], n: int
) -> list[Tile]:
    if not entries:
        return []
    keywords = Keywords.of([entry.picture for entry in entries], query)
    saliency = keyword_saliency(keywords, query, related, collection)
    columns, vectors = keyword_vectors(keywords, saliency)
    semantic = clustering.cosine_distances(vectors)
    moments = colour_moments([entry.signature for entry in entries])
    topics = clustering.merge(clustering.agglomerate(semantic), vectors)
    clusters = [part for topic in topics for part in clustering.split_by_colour(topic, moments)]
    distances = clustering.combined_distances(semantic, moments)
    scores = clustering.cluster_scores(clusters, vectors, distances)
    best = np.argsort(-scores, kind="stable")[:n]
    ranked = [clustering.by_representativeness(clusters[each], distances) for each in best]
    chosen = in_turn(ranked, n)
    shown = {row for row, _ in chosen}

    def tile(row: int, cluster: Ints) -> Tile:
        salient = clustering.top_keywords(vectors[cluster], parameters.SHOWN_KEYWORDS)
        others = [entries[other].picture for other in cluster if other not in shown]
        picture = entries[row].picture
        words = tuple(
            w for w in keywords.named(columns[salient]) if is_printable(w, picture, query.language)
        )
        return Tile(picture, words or (query.word,), tuple(others[:MOST_OTHERS]))

    return [tile(row, cluster) for row, cluster in chosen]


def in_turn(clusters: list[Ints], n: int) -> list[tuple[int, Ints]]:
    """Each cluster's first picture, then each one's second, until there are `n`."""
    turns = (zip(turn, clusters, strict=True) for turn in zip_longest(*clusters))
    pairs = ((int(row), cluster) for turn in turns for row, cluster in turn if row is not None)
    return list(islice(pairs, n))


def paper_tiles(
    query: Query, collection: Collection, n: int, related: Sequence[str], *, filtered: bool
) -> tuple[list[Tile], list[str]]:
    """The tiles and notes. Without the correlation filter, this is Table 1's baseline."""
    candidates = tagged(query, collection)
    passed, related = correlated(candidates, query, collection, related)
    notes: list[str] = []
    if filtered and passed:
        candidates = passed
    elif filtered and candidates:
        fact = "These pictures share too few tags for the correlation filter to be used."
        notes.append(Notice("too-few-tags", fact))
    return representatives(candidates, query, collection, related, n), notes
