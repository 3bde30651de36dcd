"""Fitted models as data: the shipped ones, and the files that `limner train` writes."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from limner.arrays import Floats
from limner.articles.auto.features import Table
from limner.errors import ModelError
from limner.files import PathLike
from limner.storage import load_versioned, save_versioned

FORMAT = 1
# How the inputs of earlier models begin that are no longer worked out. Each counts as its average.
RETIRED = ("library size", "hubness", "phrases", "rivals: phrases")
SHIPPED = Path(__file__).parents[1] / "data/ranker.json"


@dataclass(frozen=True)
class Network:
    """A linear model plus one hidden layer. It finds its inputs by name."""

    inputs: list[str]
    means: list[float]
    scales: list[float]
    hidden: int
    weights: list[float]

    def __post_init__(self) -> None:
        width = len(self.inputs)
        sizes = len(self.means), len(self.scales), len(self.weights)
        if sizes != (width, width, weight_count(width, self.hidden)) or 0 in self.scales:
            raise ValueError("a network's weights do not match its inputs")

    def standardised(self, table: Table) -> Floats:
        if unknown := {
            n for n in self.inputs if n not in table.names and not n.startswith(RETIRED)
        }:
            raise ModelError(f"The model needs {min(unknown)!r}, which this Limner does not know.")
        columns = [table.names.index(name) if name in table.names else 0 for name in self.inputs]
        values = table.values[..., columns]
        scaled = (values - np.array(self.means, np.float32)) / np.array(self.scales, np.float32)
        return np.asarray(np.clip(scaled, -6, 6) * np.isin(self.inputs, table.names))

    def __call__(self, table: Table) -> Floats:
        values = self.standardised(table)
        weights = np.array(self.weights, np.float32)
        logits, _ = forward(weights, self.hidden, values.reshape(-1, len(self.inputs)))
        return logits.reshape(values.shape[:-1])


def weight_count(inputs: int, hidden: int) -> int:
    return (inputs + 1) * (hidden + 1) + hidden


def forward(weights: Floats, hidden: int, values: Floats) -> tuple[Floats, Floats]:
    """The logits, and the hidden layer. The first layer's last column is the linear model."""
    first = weights[: len(weights) - hidden].reshape(-1, hidden + 1)
    sums = values @ first[:-1] + first[-1]
    activity = np.tanh(sums[:, :-1])
    return sums[:, -1] + activity @ weights[len(weights) - hidden :], activity


@dataclass(frozen=True)
class Ranker:
    """`auto`'s networks for one kind of evidence; see `Features`."""

    fit: Network
    choice: Network
    place: Network
    neighbourly: float = 0.5  # How far its neighbours' chances speak for a place.
    strictness: float = 0.3  # How far it speaks against a place that another matches better.


@dataclass(frozen=True)
class Layout:
    """How `auto` weighs pictures against each other; see `arranging` and `method`."""

    sharpness: float = 1  # On a picture's own log-odds for each place.
    stack: float = 1  # The cost of two pictures at one place,
    near: float = 1  # and of two close together,
    reach: float = 50  # which fades over this many words.
    order: float = 2  # The cost of standing out of order,
    order_prior: float = 0  # the log-odds that order holds at all,
    order_evidence: float = 2  # and what it adds that the text agrees with it.
    place_weight: float = 0.7  # How far a clear place speaks for choosing a picture.
    spread: float = 0.5  # How far the pictures around a place speak against it.


@dataclass(frozen=True)
class Regression:
    """The paper's picturizing score, and the log-odds that a match of some cosine fits."""

    coefficients: dict[str, float]
    intercept: float
    confidence: tuple[float, float]  # At a cosine of 0, and its slope.


@dataclass(frozen=True)
class Model:
    """What a file leaves out is taken from the shipped model."""

    format: int = FORMAT
    rankers: dict[str, Ranker] = field(default_factory=dict)  # For "words" and for "pixels".
    regression: Regression | None = None
    before: bool = False  # Whether pictures stand before the text that they belong to.
    trained_on: str = ""
    layout: Layout | None = None
    outings: Network | None = None  # Whether the next photo is of the same outing.
    rivals: Network | None = None  # Whether a name in the text stands for one in a caption.

    @classmethod
    def load(cls, path: PathLike) -> Model:
        return load_versioned(Path(path), cls, FORMAT, "model", ModelError)

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        save_versioned(Path(path), self, overwrite=overwrite, indent=None)

    def ranker(self, kind: str) -> Ranker:
        return self.rankers.get(kind) or shipped().rankers[kind]

    @property
    def arranging(self) -> Layout:
        return self.layout or shipped().layout or Layout()

    def outing_goes_on(self, table: Table) -> Floats:
        network = self.outings or shipped().outings
        assert network
        return network(table)

    def are_rivals(self, table: Table) -> Floats:
        network = self.rivals or shipped().rivals
        assert network
        return network(table)

    @property
    def paper(self) -> Regression:
        regression = self.regression or shipped().regression
        assert regression
        return regression


@cache
def shipped() -> Model:
    return Model.load(SHIPPED)
