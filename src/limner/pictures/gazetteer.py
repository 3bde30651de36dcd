"""The world's towns, regions and countries (GeoNames; see data/places-LICENSE.txt).

It knows the middle of each town and no borders, so a position belongs to the nearest town.
"""

import math
import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limner.pictures.positions import Position
from limner.pictures.wording import without_accents

TABLE = Path(__file__).parents[1] / "data/places.npz"
TOWN, REGION, COUNTRY = range(3)
IS_WORD, IS_NAME = 1, 2  # What else a place's name is: a common word, or a person's.
STEPS = 180  # To a degree, so that a longitude fits 16 bits. A step is at most 620 m.
SIZES = 8  # To a doubling of the population, so that it fits 8 bits.

_KM_A_DEGREE = 111.2
_NEAR_TOWN, _NEAR_LAND = 30, 200  # In km. Further out, a photo is in no town, or in no country.
_DENSITY = 5000  # People to a square km, which gives a town's extent.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "ð": "d"})
_SHORT_FORMS = {"st": "saint", "mt": "mount", "ft": "fort"}


@dataclass(frozen=True)
class Gazetteer:
    """A row for each place, in the order of `fold(name)`."""

    names: list[str]
    kinds: NDArray[np.uint8]
    latitudes: NDArray[np.int16]
    longitudes: NDArray[np.int16]
    sizes: NDArray[np.uint8]
    ambiguities: NDArray[np.uint8]
    area_numbers: NDArray[np.uint16]
    areas: list[str]  # A region, a tab and its country.
    first_names: frozenset[str]
    surnames: frozenset[str]

    def area(self, row: int) -> tuple[str, str]:
        """Its region, which may be empty, and its country."""
        region, _, country = self.areas[self.area_numbers[row]].partition("\t")
        return region, country

    def position(self, row: int) -> Position:
        north, east = int(self.latitudes[row]), int(self.longitudes[row])
        return round(north / STEPS, 3), round(east / STEPS, 3)

    def population(self, rows: Any) -> Any:
        return 2 ** (self.sizes[rows] / SIZES)

    def radius(self, rows: Any) -> Any:
        """Of a town, in km."""
        return np.sqrt(self.population(rows) / _DENSITY / math.pi)

    def distance(self, rows: Any, position: Position) -> Any:
        """In km, and right only for short ways."""
        north = self.latitudes[rows] / STEPS - position[0]
        east = (self.longitudes[rows] / STEPS - position[1] + 180) % 360 - 180
        return _KM_A_DEGREE * np.hypot(north, east * math.cos(math.radians(position[0])))


@cache
def gazetteer() -> Gazetteer:
    with np.load(TABLE) as table:
        columns = dict(table)
    for name in ("names", "areas", "first_names", "surnames"):
        lines = columns[name].tobytes().decode().split("\n")
        columns[name] = lines if name in ("names", "areas") else frozenset(lines)
    return Gazetteer(**columns)


@cache
def first_names() -> frozenset[str]:
    """In lower case. They are read without the places, which take far longer."""
    with np.load(TABLE) as table:
        return frozenset(table["first_names"].tobytes().decode().split("\n"))


def fold(name: str) -> str:
    """Without case, accents or punctuation, so that "St. Gallen" finds "Saint Gallen"."""
    letters = unicodedata.normalize("NFKC", name.casefold().translate(_PLAIN_LETTERS))
    words = re.findall(r"[^\W_]+", without_accents(letters))
    return " ".join(_SHORT_FORMS.get(word, word) for word in words)


def place_of(position: Position) -> str:
    """Such as "Florence, Tuscany, Italy". A suburb comes before its city. Empty far out at sea."""
    towns, area = surroundings(position)
    return ", ".join(dict.fromkeys(filter(None, (*towns, *area))))


@lru_cache(maxsize=4096)
def surroundings(position: Position) -> tuple[tuple[str, ...], tuple[str, str]]:
    """The nearest town and any city that reaches here; then the region and the country."""
    table = gazetteer()
    middle, reach = round(position[0] * STEPS), round(_NEAR_LAND / _KM_A_DEGREE * STEPS)
    band = (table.latitudes > middle - reach) & (table.latitudes < middle + reach)
    rows = np.flatnonzero(band & (table.kinds == TOWN))
    apart = table.distance(rows, position)
    if not len(rows) or apart.min() > _NEAR_LAND:
        return (), ("", "")
    nearest = int(rows[apart.argmin()])
    area = table.area(nearest)
    if apart.min() > _NEAR_TOWN:
        return (), area
    rows, apart = rows[apart <= _NEAR_TOWN], apart[apart <= _NEAR_TOWN]
    around = [row for row in rows[apart < table.radius(rows)] if table.area(row)[1] == area[1]]
    town, city = table.names[nearest], table.names[max([nearest, *around], key=table.population)]
    return (city,) if city in town else (town, city), area
