"""The evidence that a picture's pixels fit each paragraph, and that those of its outing do.

Signals are measured against fixed averages, and not against the rest of the library. So a photo's
confidence depends on the text, on itself and on its outing. Other pictures lower it only if the
best matches are drawings, since a snapshot has no place in a picture book.
"""

from dataclasses import dataclass

import numpy as np

from limner.arrays import Floats, Ints, softmax, top, unit
from limner.articles.article import Article
from limner.articles.auto import occasion
from limner.articles.auto.evidence import Evidence
from limner.articles.auto.outings import Judge, same_outing
from limner.articles.auto.pixel_queries import key_words, passages, picturable_clauses
from limner.library.collection import Collection
from limner.library.entry import Entry, pixel_matrix
from limner.library.looking import remembered_queries

LEADERS, AROUND = 36, 14  # The likeliest, and how many of each one's neighbours join the list.
_BORROWED = 0.2  # What a short paragraph loses by having the next one's query.
_DRAWN = 0.1, 0.3  # Few photographs are more like a drawing than the first, few drawings less.
# Pictures that match this, such as pages of text, match everything.
ANYTHING = "time people way year work part place number example system change important"
KINDS = {
    "photo": "a photo taken with a camera",
    "screenshot": "a screenshot of a website or an app",
    "banner": "a logo or a banner with large lettering",
    "chart": "a chart, a diagram or a slide",
    "drawing": "a drawing or a painting",
    "portrait": "a portrait of a person",
    "page": "a page of text",
}


@dataclass(frozen=True)
class Queries:
    paragraphs: Floats
    headings: Floats
    clauses: Floats
    whole: Floats  # The whole text's key words, and its title.
    clause_sentences: Ints

    @classmethod
    def of(cls, article: Article, collection: Collection) -> Queries:
        whole = key_words(" ".join(article.sentences), article.language)
        title, clauses = article.title or whole, picturable_clauses(article)
        texts = [
            [*passages(article)],
            [heading or title for heading in article.headings],
            [clause.text for clause in clauses],
            [whole, title],
        ]
        vectors = article.pixel_queries([text for some in texts for text in some], collection)
        parts = np.split(vectors, np.cumsum([len(some) for some in texts[:-1]]))
        return cls(
            parts[0], parts[1], parts[2], parts[3], np.array([c.sentence for c in clauses], int)
        )


def pixel_evidence(
    article: Article, collection: Collection, n: int, judge: Judge
) -> Evidence | None:
    n *= 3  # Pixels are less sure than words, so their list is longer.
    queries = Queries.of(article, collection)
    asked = np.vstack([queries.paragraphs + 0.4 * queries.headings, queries.clauses])
    levelled = collection.encoders.pictures.calibration.levelled  # It works from either side.
    entries = _looked_at(
        collection,
        *collection.by_pixels(levelled(queries.whole), n),
        *collection.by_pixels(levelled(asked), 12),
        *occasion.candidates(article, collection),
    )
    if not entries:
        return None
    leaders = top(_alone(article, queries, entries, collection).strength, LEADERS)
    entries = _looked_at(
        collection,
        np.array([int(entry.picture.id, 16) for entry in entries]),
        collection.around([entries[index].picture for index in leaders], AROUND),
    )
    alone = _alone(article, queries, entries, collection)
    together = same_outing([entry.picture for entry in entries], alone.likeness, judge)
    outing = _outing(together, alone.strength)
    return alone.with_signals(outing).likeliest(n, alone.strength + 2 * outing["outing on average"])


def _looked_at(collection: Collection, *ids: Ints) -> list[Entry]:
    return [entry for entry in collection.entries(*ids) if entry.pixels is not None]


def _alone(
    article: Article, queries: Queries, entries: list[Entry], collection: Collection
) -> Evidence:
    encoder, pixels = collection.encoders.pictures, pixel_matrix(entries)
    model = encoder.calibration
    centred = model.centred(pixels)
    directions, levelled = unit(centred), model.levelled(centred)

    def cosines(vectors: Floats) -> Floats:
        return np.asarray((vectors @ levelled.T - model.offset(pixels)) * model.scale)

    own, above, clauses = map(cosines, (queries.paragraphs, queries.headings, queries.clauses))
    of_article, of_title = cosines(queries.whole)
    # Of paragraphs that share a query the last has most of its words, so the others come second.
    own[:-1] -= _BORROWED * (queries.paragraphs[:-1] == queries.paragraphs[1:]).all(axis=1)[:, None]
    sentences = np.repeat(own, np.diff(article.starts), axis=0)
    by_clause = np.full_like(sentences, -np.inf)
    np.maximum.at(by_clause, queries.clause_sentences, clauses)
    best_clause = article.best(by_clause)
    best_clause = np.where(np.isfinite(best_clause), best_clause, own)
    match = 0.4 * own + 0.6 * np.maximum(own, best_clause) + 0.3 * above
    overall = 0.4 * (of_article + of_title)
    pairs = {
        "pixels": own,
        "pixels of heading": above,
        "pixels of clause": best_clause,
        "pixels and heading": match,
    }
    fixed = remembered_queries([ANYTHING, *KINDS.values()], encoder)
    anything, *kinds = cosines(fixed)
    shares = dict(zip(KINDS, softmax(np.array(kinds) * 6, axis=0), strict=True))
    prompts = dict(zip(KINDS, fixed[1:], strict=True))
    drawn = centred @ (prompts["drawing"] - prompts["photo"]) * model.scale
    strength = match.max(axis=0) + overall
    totals = {
        "strength": strength,
        "pixels of anything": anything,
        "kind: banner": shares["banner"],
        "kind: page": shares["page"],
        "kind: photo among drawings": _among_drawings(drawn, strength),
    }
    answered = np.where(np.isfinite(by_clause), by_clause, sentences - 0.5)
    likeness = directions @ directions.T
    return Evidence(entries, pairs, totals, match, overall, 1.3 * of_title, likeness, answered)


def _among_drawings(drawn: Floats, strength: Floats) -> Floats:
    """How far each is a photograph while the best matches are drawings."""
    drawing, best = np.interp(drawn, _DRAWN, (0, 1)), top(strength, 5)
    share = softmax(4 * strength[best]) @ drawing[best]
    return np.asarray((1 - drawing) * max(2 * share - 1, 0))


def _outing(together: Floats, strength: Floats) -> dict[str, Floats]:
    """What is evidence for one photo is evidence for those that were taken with it."""
    sizes = together.sum(axis=1)
    mean = together @ strength / sizes
    company = (sizes - 1) / (sizes + 2)  # It levels off, since a real outing may have hundreds.
    return {
        "outing on average": mean,
        "outing at its best": np.log(together @ np.exp(3 * strength) / sizes) / 3,
        "outing has company": company,
        "outing agrees": company * mean,
        # One that plainly shows the text is not held back by the many that do not.
        "outing stands out": np.maximum(strength - mean - 0.4, 0),
    }
