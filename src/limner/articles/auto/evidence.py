"""What is known about a short list of pictures, for one article."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from limner.arrays import Floats
from limner.library.entry import Entry


@dataclass(frozen=True)
class Evidence:
    entries: Sequence[Entry]
    pairs: dict[str, Floats]  # Named signals, each paragraphs x pictures.
    whole: dict[str, Floats]  # Named signals from the whole article, a number a picture.
    match: Floats  # Paragraphs x pictures: a plain sum, from which rivals and neighbours are read.
    overall: Floats  # The like for the whole article,
    title: Floats  # and for its title.
    likeness: Floats  # Pictures x pictures.
    sentences: Floats  # Sentences x pictures: finds the sentence that a picture answers.

    @property
    def strength(self) -> Floats:
        return np.asarray(self.match.max(axis=0) + self.overall)

    def with_signals(self, whole: dict[str, Floats]) -> Evidence:
        return replace(self, whole=self.whole | whole)

    def likeliest(self, n: int, by: Floats) -> Evidence:
        ids = np.array([entry.picture.id for entry in self.entries])
        kept = np.lexsort((ids, -by))[:n]
        return Evidence(
            [self.entries[i] for i in kept],
            {name: signal[:, kept] for name, signal in self.pairs.items()},
            {name: signal[kept] for name, signal in self.whole.items()},
            self.match[:, kept],
            self.overall[kept],
            self.title[kept],
            self.likeness[np.ix_(kept, kept)],
            self.sentences[:, kept],
        )
