"""The evidence that a picture's pixels fit each paragraph."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from limner.arrays import Floats, top
from limner.articles.article import Article, without_pointers
from limner.articles.auto.evidence import Evidence
from limner.language.rarity import rarity
from limner.language.terms import analyser
from limner.library.collection import Collection
from limner.library.entry import pixel_matrix

# The model reads 64 tokens, so a paragraph's telling words serve better than its opening.
KEY_WORDS = 24
FEWEST_WORDS = 5  # A shorter paragraph shares the next one's query, since each query is slow.
# Pictures that match this, such as pages of text, match everything.
ANYTHING = "time people way year work part place number example system change important"


def key_words(text: str, language: str) -> str:
    """The rarest and most repeated words, in their own order."""
    words = analyser(language).content_words(without_pointers(text))
    stems = list(map(analyser(language).stem, words))
    counts, spelling = Counter(stems), dict(zip(stems, words, strict=True))
    best = top(np.sqrt(list(counts.values())) * rarity(list(counts)), KEY_WORDS)
    return " ".join(np.array(list(spelling.values()))[np.sort(best)])


def passages(article: Article) -> Iterator[str]:
    """The query of each paragraph."""
    run: list[str] = []
    for paragraph, following in zip(
        article.paragraphs, [*article.paragraphs[1:], None], strict=True
    ):
        run.append(paragraph.text)
        query = key_words(" ".join(run), article.language)
        if (
            len(query.split()) >= FEWEST_WORDS
            or not following
            or following.section != paragraph.section
        ):
            yield from [query] * len(run)
            run = []


def pixel_evidence(article: Article, collection: Collection, n: int) -> Evidence | None:
    n *= 2  # Pixels are less sure than words, so their list is longer.
    whole = key_words(" ".join(article.sentences), article.language)
    title = article.title or whole
    headings = [heading or title for heading in article.headings]
    queries = article.pixel_queries(
        [*passages(article), *headings, whole, title, ANYTHING], collection
    )
    own, above = np.split(queries[:-3], 2)
    asked = np.vstack([own + 0.4 * above, queries[-3:-1]])
    found = collection.entries(*collection.by_pixels(asked, max(24, n // len(own))))
    entries = [entry for entry in found if entry.pixels is not None]
    if not entries:
        return None
    pixels = pixel_matrix(entries)
    model = collection.encoders.pictures.calibration
    cosines = queries @ pixels.T * model.scale
    # Some queries are near every picture. The few unseen ones steady a small library's mean.
    usual = (cosines.sum(axis=1, keepdims=True) + 10 * model.usual * model.scale) / (
        len(entries) + 10
    )
    unusual = cosines - usual
    pairs = {}
    for suffix, values in ("", cosines), (" above the usual", unusual):
        pairs[f"pixels{suffix}"], pairs[f"pixels of heading{suffix}"] = np.split(values[:-3], 2)
    match = pairs["pixels above the usual"] + 0.4 * pairs["pixels of heading above the usual"]
    pairs["pixels and heading"] = match
    totals = {
        "pixels of article": cosines[-3],
        "pixels of title": cosines[-2],
        "pixels of article above the usual": unusual[-3],
        "pixels of title above the usual": unusual[-2],
        "pixels of anything": cosines[-1],
        "pixels at least": match.min(axis=0),
    }
    overall = 0.2 * (unusual[-3] + unusual[-2])
    sentences = _by_sentence(article, match)
    likeness = pixels @ pixels.T
    return Evidence(entries, pairs, totals, match, overall, likeness, sentences).likeliest(n)


def _by_sentence(article: Article, match: Floats) -> Floats:
    """Sentences are not encoded, so a paragraph's most telling one speaks for it."""
    stems = analyser(article.language).stems
    telling = np.array([rarity(stems(sentence)).sum() for sentence in article.sentences])
    return np.asarray(np.repeat(match, np.diff(article.starts), axis=0) + 1e-4 * telling[:, None])
