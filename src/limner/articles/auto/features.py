"""From evidence to the inputs of the ranker's three networks."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from limner.arrays import Floats, softmax
from limner.articles.article import Article
from limner.articles.auto.evidence import Evidence


class Table(NamedTuple):
    names: tuple[str, ...]
    values: Floats  # The last axis runs over the names.

    @classmethod
    def of(cls, columns: dict[str, Floats]) -> Table:
        values = np.stack(np.broadcast_arrays(*columns.values()), axis=-1, dtype=np.float32)
        return cls(tuple(columns), values)

    def only(self, wanted: Callable[[str], bool]) -> Table:
        kept = [n for n, name in enumerate(self.names) if wanted(name)]
        return Table(tuple(self.names[n] for n in kept), self.values[..., kept])


class Features(NamedTuple):
    fit: Table  # Pictures. Does it fit the article, whatever else is on offer?
    choice: Table  # Pictures. Would the editor take it over its rivals?
    place: Table  # Pictures x places, of which the first is the lead. Where would it stand?


def features(article: Article, evidence: Evidence) -> Features:
    alone = _alone(article, evidence)
    return Features(
        Table.of(alone), Table.of(alone | _rivals(evidence)), Table.of(_places(article, evidence))
    )


def _alone(article: Article, evidence: Evidence) -> dict[str, Floats]:
    match = evidence.match
    at_best = match.argmax(axis=0), np.arange(match.shape[1])
    return {
        **evidence.whole,
        **{f"{name} at most": signal.max(axis=0) for name, signal in evidence.pairs.items()},
        **{f"{name} at best": signal[at_best] for name, signal in evidence.pairs.items()},
        "match of runner-up": np.sort(match, axis=0)[-2:][0],
        "match on average": match.mean(axis=0),
        "article length": np.log([len(article.sentences)]),
    }


def _rivals(evidence: Evidence) -> dict[str, Floats]:
    match, strength = evidence.match, evidence.strength
    stronger = strength[None, :] > strength[:, None]
    whole = {"strength": strength, **evidence.whole}
    return {
        **{f"rivals: {name}": signal - _top_mean(signal, 5) for name, signal in whole.items()},
        "rivals: rank": np.log1p(stronger.sum(axis=1)),
        "rivals: lead in a paragraph": _lead(match, axis=1).max(axis=0),
        "rivals: lead for a sentence": _lead(evidence.sentences, axis=1).max(axis=0),
        "rivals: share of paragraphs": softmax(match * 6, axis=1).mean(axis=0),
    }


def _places(article: Article, evidence: Evidence) -> dict[str, Floats]:
    match, paragraphs = evidence.match, article.paragraphs
    gap = match - match.max(axis=0)
    sections = np.array([paragraph.section for paragraph in paragraphs])
    together = (sections[:, None] == sections).astype(np.float32)
    share = softmax(match * 5, axis=0)
    edge = gap.min(axis=0, keepdims=True)
    by_pair = {
        **evidence.pairs,
        **{f"{name} gap": signal - signal.max(axis=0) for name, signal in evidence.pairs.items()},
        "margin over paragraphs": _lead(match, axis=0),
        "margin share": share,
        "margin over the average": (match - match.mean(axis=0)) / (match.std(axis=0) + 0.05),
        "rivals: margin over pictures": _lead(match, axis=1),
        "rivals: margin over the usual": match - _top_mean(match.T, 10)[:, None],
        "neighbour before": np.vstack([edge, gap[:-1]]),
        "neighbour after": np.vstack([gap[1:], edge]),
        "neighbours earlier": share.cumsum(axis=0) - share,
        "neighbours in section": together @ share,
    }
    lengths = np.log1p([len(paragraph.text.split()) for paragraph in paragraphs])
    by_paragraph = {
        "position": np.linspace(0, 1, len(paragraphs)),
        "position: first": np.arange(len(paragraphs)) == 0,
        "position: last": np.arange(len(paragraphs)) == len(paragraphs) - 1,
        "position: opens a section": np.diff(sections, prepend=-1) != 0,
        "position: ends a section": np.diff(sections, append=-1) != 0,
        "position: words": lengths - np.median(lengths),
        "position: length": lengths,
        "position: length of next": np.append(lengths[1:], lengths[-1]),
        "position: near the top": 1 / np.arange(1, len(paragraphs) + 1),
        "position: leads on": np.array([p.text.endswith(":") for p in paragraphs]),
    }
    columns = by_pair | {name: value[:, None] for name, value in by_paragraph.items()}
    # The lead place has no paragraph of its own, so it is judged by the first and by the whole.
    columns = {name: np.vstack([value[:1], value]).T for name, value in columns.items()}
    lead = (np.arange(len(paragraphs) + 1) == 0).astype(np.float32)
    for_title = evidence.title[:, None] * bool(article.title)
    return {
        **columns,
        "position: lead": lead,
        "position: lead for the whole": lead * evidence.overall[:, None],
        "position: lead for a vague one": lead * (match.max(axis=0) - match.mean(axis=0))[:, None],
        "position: lead for the best": lead * (evidence.overall - evidence.overall.max())[:, None],
        "position: lead for the title": lead * for_title,
        "position: lead for the title more": lead * (for_title - match.max(axis=0)[:, None]),
        # A recipe is mostly short lines, and opens with the dish that its title names.
        "position: lead for a dish": lead * for_title * np.mean(lengths < np.log(9)),
        "position: lead of a long text": lead * np.log(np.expm1(lengths).sum() + 1),
        "position: lead of many places": lead * np.log(len(paragraphs)),
    }


def _top_mean(values: Floats, n: int) -> Floats:
    return np.asarray(np.sort(values, axis=0)[-n:].mean(axis=0))


def _lead(values: Floats, axis: int) -> Floats:
    """Each value less the best of the others along an axis."""
    ordered = np.sort(values, axis=axis)
    best = ordered.take([-1], axis)
    second = ordered.take([-min(2, values.shape[axis])], axis)
    return np.where(values == best, values - second, values - best)
