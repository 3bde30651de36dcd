"""The weights that benchmarks/words_fit.py fits: five sets, each for a sum.

`usual`: which sense of a word people mean. `sense`: which sense a picture is of.
`shown`: whether a picture shows the word. `present`: whether photos without words have it at all.
Those sums are log-odds. `alike` gives the chance that a tile gives up for being like another.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from limner.arrays import Floats

FILE = Path(__file__).parents[1] / "data/word-model.json"

Features = Mapping[str, Floats | float]


@cache
def weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(FILE.read_text("utf-8")))


def weighted_sum(part: str, features: Features) -> Floats:
    fitted = weights()[part]
    return np.asarray(sum(fitted.get(name, 0) * value for name, value in features.items()))
