"""The evidence that a picture's pixels fit each paragraph, and that those of its outing do.

Signals are measured against fixed averages and a picture's look-alikes, not against the whole
library, so that pictures which have nothing to do with the text have little effect.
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
from limner.library.looking import fixed_queries

LEADERS, AROUND, LOOK_ALIKES = 36, 14, 16  # The likeliest, and how many join the list with each.
_UNLIKE = 0.15  # Pictures are at most this alike by chance.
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
    first = _alone(article, queries, entries, collection)
    leaders = [entries[index] for index in top(first.strength + first.whole["special"], LEADERS)]
    entries = _looked_at(
        collection,
        np.array([int(entry.picture.id, 16) for entry in entries]),
        collection.around([entry.picture for entry in leaders], AROUND),
        *collection.by_pixels(pixel_matrix(leaders[:8]), LOOK_ALIKES),
    )
    alone = _alone(article, queries, entries, collection)
    together = same_outing([entry.picture for entry in entries], alone.likeness, judge)
    alike = np.exp((alone.likeness - 1) / 0.2) * (alone.likeness > 2 * _UNLIKE)
    company = _company("outing", together, alone) | _company("look-alikes", alike, alone)
    company["outing is known"] = np.full(len(entries), float(together.sum() > len(entries)))
    support = company["outing on average"] + company["outing special"] + alone.whole["special"]
    for name, signal in ("strength", alone.strength), ("special", alone.whole["special"]):
        company[f"{name}, behind"] = signal - signal.max()
    return alone.with_signals(company).likeliest(n, company["look-alikes on average"] + support)


def _looked_at(collection: Collection, *ids: Ints) -> list[Entry]:
    return [entry for entry in collection.entries(*ids) if entry.pixels is not None]


def _alone(
    article: Article, queries: Queries, entries: list[Entry], collection: Collection
) -> Evidence:
    encoder, pixels = collection.encoders.pictures, pixel_matrix(entries)
    model = encoder.calibration
    centred = model.centred(pixels)
    directions, levelled = unit(centred), model.levelled(centred)
    likeness = directions @ directions.T

    def cosines(vectors: Floats) -> Floats:
        return np.asarray((vectors @ levelled.T - model.offset(pixels)) * model.scale)

    own, above, clauses = map(cosines, (queries.paragraphs, queries.headings, queries.clauses))
    of_article, of_title = cosines(queries.whole)
    sentences = np.repeat(own, np.diff(article.starts), axis=0)
    by_clause = np.full_like(sentences, -np.inf)
    np.maximum.at(by_clause, queries.clause_sentences, clauses)
    best_clause = article.best(by_clause)
    has_clause = np.isfinite(best_clause)
    best_clause = np.where(has_clause, best_clause, own)

    def matches(own: Floats, clause: Floats, above: Floats) -> Floats:
        return np.asarray(0.4 * own + 0.6 * np.maximum(own, clause) + 0.3 * above)

    # What a picture shares with its look-alikes, such as a site's logo, tells it from none of them.
    kin = np.exp((likeness - _UNLIKE) / 0.2) * (likeness > _UNLIKE) * (1 - np.eye(len(entries)))
    kin = (0.7 * kin / (kin.sum(axis=1, keepdims=True) + 3)).astype(np.float32)
    match = matches(own, best_clause, above)
    special = matches(*(each - each @ kin.T for each in (own, best_clause, above)))
    overall = 0.4 * (of_article + of_title)
    shared = kin @ overall
    pairs = {
        "pixels": own,
        "pixels of heading": above,
        "pixels of clause": best_clause,
        "pixels and heading": match,
        "pixels beyond its look-alikes": special,
        "pixels have a clause": has_clause.astype(np.float32),
    }
    anything, *kinds = cosines(fixed_queries([ANYTHING, *KINDS.values()], encoder))
    totals = {
        "pixels of article": of_article,
        "pixels of title": of_title,
        "pixels of title as they are": pixels @ queries.whole[1] * model.scale,
        "pixels at most as they are": (queries.paragraphs @ pixels.T).max(axis=0) * model.scale,
        "pixels of the whole beyond its look-alikes": overall - shared,
        "special": special.max(axis=0) + overall - shared,
        "pixels of anything": anything,
        "pixels at least": match.min(axis=0),
        **{
            f"kind: {k}": v
            for k, v in zip(KINDS, softmax(np.array(kinds) * 6, axis=0), strict=True)
        },
    }
    answered = np.where(np.isfinite(by_clause), by_clause, sentences - 0.5)
    return Evidence(entries, pairs, totals, match, overall, 1.3 * of_title, likeness, answered)


def _company(name: str, together: Floats, alone: Evidence) -> dict[str, Floats]:
    """What is evidence for one photo is evidence for those that it belongs with."""
    shares = together / together.sum(axis=1, keepdims=True)
    mean, apart = shares @ alone.strength, np.log(together + 1e-9) / 3
    # For each paragraph, the best that the picture's company has to offer.
    answers = np.array([(row + apart).max(axis=1) for row in alone.match])
    signals = {
        "on average": mean,
        "special": shares @ alone.whole["special"],
        "at best": (alone.strength + apart).max(axis=1),
        "for the whole": shares @ alone.overall,
        "covers the text": answers.mean(axis=0),
    }
    behind = {f"{key}, behind": signals[key] - signals[key].max() for key in signals}
    return {f"{name} {key}": signal for key, signal in (signals | behind).items()}
