"""The places that an English text names."""

# ruff: noqa: SIM905

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, zip_longest
from typing import NamedTuple

from limner.pictures.gazetteer import (
    COUNTRY,
    IS_NAME,
    IS_WORD,
    REGION,
    TOWN,
    fold,
    gazetteer,
    surroundings,
)
from limner.pictures.positions import Position

_KINDS = {TOWN: "town", REGION: "region", COUNTRY: "country"}
_OUTSKIRTS = 15  # In km. A day "in Bergen" includes the hills around it.
_KNOWN, _FAMOUS = 50_000, 500_000  # Populations from which a name needs less to show it a place.
_AREA_NAMED = 2.5  # How much likelier a namesake is for its region, or country, being named.
_MOST_WORDS = 6

_ALIASES = {
    **dict.fromkeys(["US", "U S", "USA", "U S A"], "united states"),
    **dict.fromkeys(["UK", "U K", "Britain", "Great Britain"], "united kingdom"),
    **dict.fromkeys(["NYC", "New York"], "new york city"),
    "UAE": "united arab emirates",
    "Holland": "netherlands",
    "Türkiye": "turkey",
    "Czech Republic": "czechia",
    "Korea": "south korea",
    "Burma": "myanmar",
    "Palestine": "palestinian territory",
    "Cologne": "koln",
    "Kiev": "kyiv",
    "Seville": "sevilla",
    "Frankfurt": "frankfurt am main",
}
_TOKEN = re.compile(r"[^\W_][\w\u0300-\u036f]*")
_JOINS = re.compile(r"[-'’\xa0]|\s|\. ?")
_WHERE = re.compile(
    r"\b(in|near|around|across|throughout|outside|downtown|visit(ed|ing)?|toured|explor(ed|ing)"
    r"|(north|south|east|west|town|city|village|state|province|coast|streets|tour|outskirts) of"
    r"|(trips?|went|go(ing)?|drove|driv(e|ing)|fl(ew|y|ying|ight)|train|ferry|bus|travell?(ed|ing)?"
    r"|moved|headed|returned|visit|journey|way|road|sailed|cycled|hiked)( \w+)? (to|from|through)"
    r")\s\Z",
    re.IGNORECASE,
)
_ARTICLES = frozenset("a an the my our your his her their this that some".split())
_TITLE = re.compile(r"\b((Mrs?|Ms|Dr|Prof)\.?|Miss|Sir|Lady|Lord|President|Senator|Aunt|Uncle) \Z")
_PREVIOUS, _FOLLOWING = re.compile(r"\b(\w+)[ -]\Z"), re.compile(r"[ -](\w\w+)")
_PARTS = frozenset("north south east west central northern southern eastern western".split())


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    kind: str  # "town", "region" or "country"
    position: Position  # Of a region or a country, the middle of its towns.
    region: str
    country: str
    row: int = field(repr=False, compare=False)

    def covers(self, position: Position) -> bool:
        """Whether a photo that was taken there is of this place."""
        if self.kind == "town":
            table = gazetteer()
            return bool(table.distance(self.row, position) <= table.radius(self.row) + _OUTSKIRTS)
        region, country = surroundings(position)[1]
        return country == self.country and self.region in ("", region)


class _Mention(NamedTuple):
    rows: range  # Every place of that name.
    start: int
    end: int


def places_in(text: str) -> list[Place]:
    """Each place once, in the order of the text. Of namesakes, the one whose area it also names."""
    table, mentions = gazetteer(), list(_mentions(text))
    found: dict[range, Sequence[int]] = {}  # The rows that each name may still mean.
    for mention, following in zip_longest(mentions, mentions[1:]):
        if following and text[mention.end : following.start] == ", ":  # As in "Reading, England".
            found |= _one_within_other(mention.rows, following.rows)
        if mention.rows not in found and _is_place(mention, text):
            found[mention.rows] = mention.rows
    named = _areas_among(chain(*found.values()))

    def likelihood(row: int) -> float:
        others = named.intersection(table.area(row)) - {table.names[row]}
        return _weight(row) * _AREA_NAMED ** len(others)

    return [_place(max(rows, key=likelihood)) for rows in found.values()]


def is_well_known(name: str) -> bool:
    """Whether it is that of a country, a region or a city, and so most likely means that."""
    return any(_weight(row) >= _KNOWN for row in _look_up(name)[0])


def _one_within_other(inner: range, outer: range) -> dict[range, Sequence[int]]:
    """What the two names mean if the first lies in the second. "China, Japan" is only a list."""
    table, areas = gazetteer(), _areas_among(outer)
    kind = table.kinds[max(inner, key=_weight)]
    within = [r for r in inner if table.kinds[r] >= kind and areas.intersection(table.area(r))]
    countries = {table.area(row)[1] for row in within}
    around = [r for r in outer if table.kinds[r] != TOWN and table.area(r)[1] in countries]
    return {inner: within, outer: around} if around else {}


def _areas_among(rows: Iterable[int]) -> set[str]:
    table = gazetteer()
    return {table.names[row] for row in rows if table.kinds[row] != TOWN}


def _weight(row: int) -> float:
    """Where a city shares its name with its region, writers mean the city."""
    table = gazetteer()
    return float(table.population(row)) * {TOWN: 1, REGION: 0.1, COUNTRY: 1}[int(table.kinds[row])]


def _place(row: int) -> Place:
    table = gazetteer()
    kind = _KINDS[int(table.kinds[row])]
    return Place(table.names[row], kind, table.position(row), *table.area(row), row)


def _mentions(text: str) -> Iterator[_Mention]:
    """The longest name that starts at each capital letter."""
    tokens, reached = list(_TOKEN.finditer(text)), 0
    for number, first in enumerate(tokens):
        if first.start() < reached or not first[0][0].isupper():
            continue
        words: list[str] = []
        end, best = first.start(), None
        for token in tokens[number : number + _MOST_WORDS]:
            gap = text[end : token.start()]
            if words and not (_JOINS.fullmatch(gap) and ("." not in gap or len(words[-1]) < 3)):
                break
            words.append(token[0])
            end = token.end()
            rows, goes_on = _look_up(" ".join(words))
            if rows and (token[0][0].isupper() or gap in "'’-"):
                best = _Mention(rows, first.start(), end)
            if not goes_on:
                break
        if best:
            reached = best.end
            yield best


@lru_cache(maxsize=2**16)
def _look_up(written: str) -> tuple[range, bool]:
    """The rows of that name, and whether a longer name starts with it."""
    names, key = gazetteer().names, _ALIASES.get(written) or fold(written)
    start, end, beyond = (bisect_left(names, key + tail, key=fold) for tail in ("", " ", "!"))
    is_acronym = written.isupper() and len(written) < 5
    is_name = written in _ALIASES or not (is_acronym or len(key) < 3)
    goes_on = beyond > end or any(alias.startswith(f"{written} ") for alias in _ALIASES)
    return range(start, end) if is_name else range(0), goes_on


def _is_place(mention: _Mention, text: str) -> bool:
    """The smaller a place is, and the more else its name means, the more its context must show."""
    table, row = gazetteer(), max(mention.rows, key=_weight)
    before, after = (
        text[max(0, mention.start - 60) : mention.start],
        text[mention.end : mention.end + 30],
    )
    previous = match[1] if (match := _PREVIOUS.search(before)) else ""
    following = match[1] if (match := _FOLLOWING.match(after)) else ""
    if _TITLE.search(before) or (previous.istitle() and previous.lower() in table.first_names):
        return False  # Jack London
    if following.istitle() and following.lower() in table.surnames:
        return False  # Paris Hilton

    is_country = table.kinds[row] == COUNTRY
    size = max(table.population(row), _FAMOUS * is_country)
    ambiguity = table.ambiguities[row]
    if size >= _KNOWN and not ambiguity:
        is_part_of_name = previous.istitle() or following.istitle()  # San Quentin
        return bool(size >= _FAMOUS or not is_part_of_name or _where(before, previous))
    if following.istitle() or (ambiguity & IS_NAME and after.startswith(("'s", "’s"))):
        return False
    if _where(before, previous):
        return bool(size >= _KNOWN or not ambiguity)
    # A capital in the middle of a sentence sets Turkey apart from the bird.
    in_prose = previous.islower() and previous not in _ARTICLES
    return bool(
        ambiguity == IS_WORD and size >= _FAMOUS and in_prose and table.kinds[row] != REGION
    )


def _where(before: str, previous: str) -> bool:
    return bool(_WHERE.search(before)) or previous.lower() in _PARTS
