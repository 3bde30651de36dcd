"""From evidence to chances: that a picture fits, that it is chosen, and where it stands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from limner.arrays import Floats, Ints, sigmoid
from limner.articles.article import Article
from limner.articles.auto import occasion
from limner.articles.auto.evidence import Evidence
from limner.articles.auto.features import features
from limner.articles.auto.pixel_evidence import pixel_evidence
from limner.articles.auto.word_evidence import word_evidence
from limner.articles.model import Model
from limner.library.collection import Collection
from limner.library.entry import Entry

SHORT_LIST = 40
_SHOWS = (0.5, 1), (0, 1)  # Strengths: half of a short list's average, and that average.


@dataclass(frozen=True, eq=False)
class Scores:
    """For one window of the text, and one kind of evidence."""

    window: Article
    entries: Sequence[Entry]
    fit: Floats  # The chance that each fits the text.
    choice: Floats  # The log-odds that an editor takes it.
    place: Floats  # Pictures x places: log-odds.
    sentences: Floats  # Sentences x pictures.
    neighbourly: float = 0  # As its ranker's.

    @property
    def places(self) -> Ints:
        return np.array([0, *(paragraph.number for paragraph in self.window.paragraphs)])

    @classmethod
    def unknown(cls, window: Article, entries: Sequence[Entry]) -> Scores:
        """For pictures that nothing matches. Only their order can place them."""
        n, none = len(entries), np.zeros(len(entries))
        place = _with_lead(window, np.zeros((n, len(window.paragraphs) + 1)))
        return cls(window, entries, none, none - 9, place, np.zeros((len(window.quotes), n)))

    def sentence(self, row: int, column: int) -> str:
        window = self.window
        start, end = window.starts[row - 1 : row + 1] if row else (0, len(window.quotes))
        return str(window.quotes[start + self.sentences[start:end, column].argmax()])


def evidence_for(
    window: Article,
    collection: Collection,
    model: Model,
    n: int = SHORT_LIST,
    photos: Collection | None = None,
) -> Iterator[tuple[str, Evidence]]:
    """`photos`, if given, are the only ones to be matched by their pixels."""
    if collection.has_words and (words := word_evidence(window, collection, n)):
        yield "words", words
    photos = photos or collection
    if collection.sees and (pixels := pixel_evidence(window, photos, n, model.outing_goes_on)):
        yield "pixels", pixels


def score(window: Article, kind: str, evidence: Evidence, model: Model) -> Scores:
    ranker, inputs = model.ranker(kind), features(window, evidence)
    pictures, fit = [entry.picture for entry in evidence.entries], ranker.fit(inputs.fit)
    shift = occasion.log_odds(window, pictures, sigmoid(fit))
    if kind == "pixels":  # Most photos of the right day show nothing that the text tells of.
        shift = np.minimum(shift, 0) + np.maximum(shift, 0) * np.interp(evidence.strength, *_SHOWS)
    place = ranker.place(inputs.place)
    # Editors often put a picture by text that has nothing to do with it, so the network is vague.
    # The surer a picture's fit, the more it is held to the paragraph that it matches best.
    behind = evidence.match.max(axis=0) - evidence.match
    place[:, 1:] -= ranker.strictness * (sigmoid(fit) * behind).T
    place[:, 1:] += occasion.place_log_odds(window, pictures)
    return Scores(
        window,
        evidence.entries,
        sigmoid(fit + shift),
        ranker.choice(inputs.choice) + shift,
        _with_lead(window, place),
        evidence.sentences,
        ranker.neighbourly,
    )


def _with_lead(window: Article, place: Floats) -> Floats:
    """Only the first window has the place at the top, and a lead picture speaks for a title."""
    place[:, 0] -= 99 * (window.paragraphs[0].number > 1 or not window.title)
    return place
