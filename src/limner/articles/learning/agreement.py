"""How far a method agrees with the editor."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from limner.articles.cautions import Cautions
from limner.articles.learning.examples import Example
from limner.articles.methods import rank
from limner.articles.model import Model
from limner.articles.ranking import Offer, Request
from limner.articles.selection import Rules, select
from limner.library.collection import Collection


@dataclass(frozen=True)
class Agreement:
    """Each is a share of the editor's pictures, averaged over articles."""

    picture: float  # Chosen too.
    placed: float  # Chosen too, and within one paragraph of the editor's place.
    spot: float  # Some picture was put at exactly that place.

    def __str__(self) -> str:
        return f"{self.picture:7.3f}{self.placed:8.3f}{self.spot:7.3f}"

    @classmethod
    def mean(cls, each: Sequence[Agreement]) -> Agreement:
        return cls(
            *(fmean(getattr(a, name) for a in each) for name in ("picture", "placed", "spot"))
        )


def illustrate_again(
    example: Example, collection: Collection, method: str, model: Model, *, fill: bool = True
) -> list[Offer]:
    """As if it had no pictures."""
    request = Request(example.article, collection, model, len(example.placements))
    return select(
        rank(request, method), Rules(request.k, fill, Cautions(example.article, model))
    ).choices


def agreement(example: Example, choices: Sequence[Offer]) -> Agreement:
    theirs = [(placed.picture.id, placed.place) for placed in example.placements]
    ours = {choice.picture.id: choice.paragraph for choice in choices}
    placed = {id for id, place in theirs if id in ours and abs(ours[id] - place) <= 1}
    spots = Counter(ours.values()) & Counter(place for _, place in theirs)
    counts = len(ours.keys() & dict(theirs).keys()), len(placed), spots.total()
    return Agreement(*(number / len(theirs) for number in counts))
