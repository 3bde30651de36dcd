"""The paper's section 3.1 and eq. 7: which keywords tell a word's topics apart."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from limner.arrays import Flags, Floats, Ints, top
from limner.language import wordnet
from limner.library.collection import Collection
from limner.words import parameters
from limner.words.keywords import Keywords
from limner.words.query import Query


def tfidf(frequency: Floats, in_collection: Floats, size: int) -> Floats:
    """Eq. 2."""
    return np.asarray(frequency * np.log(size / in_collection))


def is_ordinary(in_collection: Floats, size: int) -> Flags:
    """Neither too rare nor too common."""
    most = parameters.COMMONEST_KEYWORD * size
    return (in_collection >= parameters.RAREST_KEYWORD) & (in_collection <= most)


def kinds_and_parts(senses: Sequence[wordnet.Synset]) -> list[str]:
    """The words for which eq. 3 is 1."""
    kinds = [kind for s in senses for kind in wordnet.hyponyms(s, parameters.HYPONYM_DEPTH)]
    parts = [wordnet.synset(id) for sense in senses for id in sense.meronyms]
    return [word.lower() for sense in kinds + parts for word in sense.words]


def hyponyms_within(keywords: Sequence[str]) -> Floats:
    """Eq. 4: how many of the keywords are kinds of each one."""
    below = Counter(broader for keyword in keywords for broader in _broader(keyword.lower()))
    return np.array([below[wordnet.lemma(keyword.lower())] for keyword in keywords], float)


@lru_cache(50_000)
def _broader(keyword: str) -> frozenset[str]:
    """By its commonest sense: through rare ones, nearly anything is a kind of person."""
    above = (
        id
        for sense in wordnet.senses(keyword)[:1]
        for id in wordnet.ancestors(sense.id, parameters.HYPONYM_DEPTH)
    )
    found = {word.lower() for id in above for word in wordnet.synset(id).words}
    return frozenset(found - {wordnet.lemma(keyword)})


def saliency(tfidf: Floats, kind_or_part: Floats, related: Floats, hyponyms: Floats) -> Floats:
    """Eq. 6, from eqs. 2, 3, 5 and 4."""
    return np.asarray(tfidf * (1 + kind_or_part) * (1 + related) / (1 + hyponyms))


def keyword_saliency(
    keywords: Keywords, query: Query, related: Sequence[str], collection: Collection
) -> Floats:
    counts = keywords.in_collection(collection)
    ordinary = is_ordinary(counts, collection.size)
    hyponyms = np.zeros(len(counts))
    if query.language == "en":
        hyponyms[ordinary] = hyponyms_within(keywords.named(np.flatnonzero(ordinary)))
    return saliency(
        tfidf(keywords.counts, counts, collection.size) * ordinary,
        keywords.among(kinds_and_parts(query.senses)),
        keywords.among(related),
        hyponyms,
    )


def keyword_vectors(keywords: Keywords, saliency: Floats) -> tuple[Ints, Floats]:
    """Eq. 7: the top M keywords, and a row for each picture."""
    best = top(saliency, parameters.TOP_KEYWORDS)
    best = best[saliency[best] > 0]
    return best, keywords.matrix(best) * saliency[best].astype(np.float32)
