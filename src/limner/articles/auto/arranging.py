"""Where the chosen pictures stand, together: apart from each other, and in the order taken."""

from dataclasses import dataclass

import numpy as np

from limner.arrays import Floats, Ints, sigmoid, softmax
from limner.articles.model import Layout

ROUNDS = 8


@dataclass(frozen=True, eq=False)
class Arrangement:
    """A mean-field estimate: each picture's chances answer those of all the others."""

    logits: Floats  # Pictures x places, each judged alone.
    earlier: Floats  # Pictures x pictures: 1, -1 or 0.
    words: Ints  # How many stand before each place.
    occupied: Ints
    neighbourly: Floats | float = 0.5  # For all the pictures, or a column with each one's.

    def chances(self, layout: Layout) -> Floats:
        """Pictures x places."""
        crowding, order = self._costs(layout)
        chances = softmax(self.logits)
        for _ in range(ROUNDS):
            chances = (chances + self._answer(chances, crowding, order, layout)) / 2
        return chances

    def places(self, layout: Layout) -> Ints:
        """The surest picture is settled first, and the others make way for it."""
        crowding, order = self._costs(layout)
        chances, free = self.chances(layout), np.ones(len(self.logits), bool)
        while free.any():
            near = nearby(chances, self.neighbourly)
            for _ in range(1 + len(free) // 40):  # Several at a time, where there are very many.
                surest = np.argmax(np.where(free, near.max(axis=1), -1))
                if free[surest]:
                    free[surest] = False
                    chances[surest] = np.arange(len(self.words)) == near[surest].argmax()
            answer = self._answer(chances, crowding, order, layout)
            chances[free] = (chances[free] + 3 * answer[free]) / 4
        return np.asarray(chances.argmax(axis=1))

    def _answer(self, chances: Floats, crowding: Floats, order: Floats, layout: Layout) -> Floats:
        total = chances.sum(axis=0) + np.bincount(self.occupied, minlength=len(self.words))
        above, below = chances.cumsum(axis=1) - chances, chances[:, ::-1].cumsum(axis=1)[:, ::-1]
        inverted = np.maximum(order, 0) @ above + np.maximum(-order, 0) @ (below - chances)
        return softmax(layout.sharpness * self.logits - (total - chances) @ crowding - inverted)

    def _costs(self, layout: Layout) -> tuple[Floats, Floats]:
        """Of two pictures' places, and of each pair standing out of order."""
        chances = softmax(self.logits)
        precedes = chances @ (1 - 2 * chances.cumsum(axis=1) + chances).T  # Less "follows".
        pairs = np.abs(self.earlier)
        # Kendall's z between the camera's order and the text's, which shuffled times fail.
        agreement = (self.earlier * precedes).sum() / (pairs.sum() + 1) ** 0.75
        trust = sigmoid(np.array(layout.order_prior + layout.order_evidence * agreement))
        each = layout.order * trust / np.sqrt(1 + pairs.sum(axis=1, keepdims=True))
        return crowding(self.words, layout, np.arange(len(self.words))), each * self.earlier


def crowding(words: Ints, layout: Layout, places: Ints) -> Floats:
    """What a picture at each of `places` adds to the cost of another at any place."""
    near = layout.near * np.exp(-np.abs(words - words[places, None]) / layout.reach)
    return np.asarray(near + layout.stack * (np.arange(len(words)) == places[:, None]))


def nearby(chances: Floats, neighbourly: Floats | float) -> Floats:
    """A place beside the right one is nearly as good, so its neighbours' chances speak for it."""
    padded = np.pad(chances, ((0, 0), (1, 1)))
    around = chances + padded[:, :-2] + padded[:, 2:]
    return np.asarray(chances ** (1 - neighbourly) * around**neighbourly)
