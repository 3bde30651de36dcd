"""Why a picture may mislead: its caption and the text are of rival people, events, places or years.

A caption may well add a name that the text lacks. So each such name is set against each that the
paragraph has and the caption lacks, and a fitted model says whether one stands for the other.
"""

import calendar
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from limner.articles.article import Article
from limner.articles.auto.features import Table
from limner.articles.embargo import is_embargoed
from limner.articles.model import Model
from limner.language.names import Name, is_ordinary, names_in, years_in
from limner.language.sentences import sentences
from limner.language.terms import analyser, fold, words
from limner.pictures.gazetteer import gazetteer
from limner.pictures.places import Place, places_in
from limner.pictures.record import Picture
from limner.pictures.wording import title_for

_CREDIT = re.compile(r"\((?:credit|source|photo)[^)]*\)?|\b(?:photo(?:graph)?|image) by .*", re.I)
_TITLES = frozenset(
    words(
        "president senator king queen prince general dr mr mrs ms sir pope emperor prime minister"
    )
)
_GENERATION = re.compile(r"[a-z]|jr|sr|[ivx]+")  # What tells George H. W. Bush from his son.
_CONTEXT = 60  # Characters on each side.


class _Mention(NamedTuple):
    text: str
    kind: str  # "year", "place" or "name".
    parts: tuple[str, ...]
    before: tuple[str, ...]  # The words around it.
    after: tuple[str, ...]
    place: Place | None


class Pair(NamedTuple):
    its: str
    ours: str
    signals: dict[str, float]


class Cautions:
    def __init__(self, article: Article, model: Model) -> None:
        self._article, self._model = article, model
        self._near: dict[int, list[_Mention]] = {}

    def __call__(self, picture: Picture, place: int) -> list[str]:
        if is_embargoed(picture):
            return ["It is under an embargo."]
        if not (pairs := list(self.pairs(picture, place))):
            return []
        table = Table.of(
            {name: np.array([p.signals[name] for p in pairs]) for name in pairs[0].signals}
        )
        odds = self._model.are_rivals(table) + 99 * np.array(
            [p.signals["generation"] for p in pairs]
        )
        its, ours, _ = pairs[int(odds.argmax())]
        return [f"Its caption is of {its}, and the text of {ours}."] * bool(odds.max() > 0)

    def pairs(self, picture: Picture, place: int) -> Iterator[Pair]:
        subject = self._mentions(_subject(picture))
        strange = [each for each in subject if self._lacks(each) or _marks(each)]
        told = set(_parts(f"{picture.title} {picture.caption} {picture.alt}")) if strange else set()
        for its in (each for each in strange if not self._is_implied(each, place)):
            kin = [each for each in subject if each.kind == its.kind]
            near = [
                each
                for each in self._mentions_near(place)
                if (each.kind == "year") == (its.kind == "year")
            ]
            most = max((self._uses[each.parts[-1]] for each in near), default=1)
            for ours in near:
                generation = _is_another_generation(its, ours) and its.text not in self._text
                if not (generation or (self._lacks(its) and set(ours.parts) - told)):
                    continue
                uses = min(self._uses[part] for part in set(ours.parts) - told or ours.parts)
                signals = {
                    "generation": generation,
                    "year": its.kind == "year",
                    "place": its.kind == "place",
                    "same kind": its.kind == ours.kind,
                    "is a person": its.parts[0] in gazetteer().first_names and len(its.parts) > 1,
                    "partly told": any(self._uses[part] for part in its.parts),
                    "shared part": bool({*its.parts} & {*ours.parts}),
                    "ordinary": all(is_ordinary(p) for p in its.parts if not self._uses[p]),
                    "same company": np.log1p(len(self._company(its) & self._company(ours))),
                    "first in caption": its is subject[0],
                    "all are strange": all(map(self._lacks, kin)),
                    "dwelt on": np.log(max(uses, 1)),
                    "foremost": uses / max(most, 1),
                    "in heading": set(ours.parts) <= set(_parts(self._heading(place))),
                    "others in paragraph": np.log(len({each.text for each in near})),
                    "others are told": np.mean([set(each.parts) <= told for each in near]),
                    "both are places": bool(its.place and ours.place),
                    "same rank": _rank(its) == _rank(ours) != "",
                    "length": np.log(len(its.parts)),
                    "same before": _shared(its.before[::-1], ours.before[::-1]),
                    "same after": _shared(its.after, ours.after),
                    "ours ordinary": all(map(is_ordinary, set(ours.parts) - told)),
                    "last part told": bool(self._uses[its.parts[-1]]),
                    "uses near": np.log(sum(each.parts[-1] == ours.parts[-1] for each in near)),
                    "early in caption": np.log1p(len(its.before)),
                    "kin told": np.log1p(sum(not self._lacks(each) for each in kin)),
                }
                yield Pair(its.text, ours.text, {k: float(v) for k, v in signals.items()})

    def _lacks(self, mention: _Mention) -> bool:
        """Whether the text has neither it, nor a decade that overlaps it."""
        if mention.kind == "year":
            return not _span(mention.text) & self._years
        return not all(self._uses[part] for part in mention.parts)

    def _is_implied(self, its: _Mention, place: int) -> bool:
        """Whether the paragraph is of that place, by its people or an area in or around it.

        The rest of the text does not count, since a long one touches on many places.
        """
        return its.place is not None and any(
            each.parts[-1].startswith(its.parts[-1][:-1])
            or (each.place and _overlap(its.place, each.place))
            for each in self._mentions_near(place)
        )

    def _mentions_near(self, place: int) -> list[_Mention]:
        if place not in self._near:
            text = self._article.paragraphs[max(place, 1) - 1].text
            self._near[place] = self._mentions(f"{self._heading(place)}\n{text}")
        return self._near[place]

    def _heading(self, place: int) -> str:
        return f"{self._article.title}\n{self._article.paragraphs[max(place, 1) - 1].heading}"

    def _mentions(self, text: str) -> list[_Mention]:
        def mention(name: Name, kind: str, place: Place | None = None) -> _Mention:
            before, after = (
                text[max(name.start - _CONTEXT, 0) : name.start],
                text[name.end :][:_CONTEXT],
            )
            parts = tuple(part for part in _parts(name.text) if part not in _TITLES)
            return _Mention(
                name.text, kind, parts, tuple(words(before)), tuple(words(after)), place
            )

        # Other languages have other rules for capitals.
        names = list(names_in(text)) if self._article.language == "en" else []
        places = {place.name.casefold(): place for place in places_in(text)} if names else {}
        found = [
            mention(name, "place" if place else "name", place)
            for name in names
            for place in [places.get(name.text.casefold())]
        ]
        found = [each for each in found if each.text not in calendar.month_name]
        return [
            each for each in (*found, *(mention(y, "year") for y in years_in(text))) if each.parts
        ]

    def _company(self, mention: _Mention) -> set[str]:
        return set(analyser(self._article.language).stems(" ".join(mention.before + mention.after)))

    @cached_property
    def _text(self) -> str:
        article = self._article
        return "\n".join([article.title, *dict.fromkeys(article.headings), *article.sentences])

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(_parts(self._text))

    @cached_property
    def _years(self) -> set[int]:
        written = {self._article.date.year} if self._article.date else set()
        return written.union(*(_span(year.text) for year in years_in(self._text)))


def _subject(picture: Picture) -> str:
    """A caption's first sentence says what it shows; the rest is background."""
    caption = _CREDIT.sub("", picture.caption or picture.alt)
    return "\n".join([*sentences(caption[:600])[:1], title_for(picture)])


def _parts(text: str) -> list[str]:
    return [
        fold(word).removesuffix("s") or word if len(word) > 4 else fold(word)
        for word in words(text)
    ]


def _span(year: str) -> set[int]:
    """The 1860s stand for ten, and the 1800s for a hundred."""
    length = 100 if year.endswith("00s") else 10 if year.endswith("s") else 1
    return set(range(int(year[:4]), int(year[:4]) + length))


def _overlap(one: Place, other: Place) -> bool:
    return one.covers(other.position) or other.covers(one.position)


def _rank(mention: _Mention) -> str:
    return mention.place.kind if mention.place else ""


def _shared(one: tuple[str, ...], other: tuple[str, ...]) -> float:
    """How far the two begin with the same words."""
    same = takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))
    return float(np.log1p(len(list(same))))


def _marks(mention: _Mention) -> list[str]:
    return [part for part in mention.parts if _GENERATION.fullmatch(part)]


def _is_another_generation(one: _Mention, other: _Mention) -> bool:
    marks = _marks(one), _marks(other)
    rests = [[part for part in each.parts if part not in _marks(each)] for each in (one, other)]
    both_say = all(marks) or "sr" in marks[0] or "jr" in marks[1]
    return bool(rests[0]) and rests[0] == rests[1] and marks[0] != marks[1] and both_say
