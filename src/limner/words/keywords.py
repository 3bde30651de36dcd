"""The keywords of a set of pictures: their tags and the words of their titles."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from limner.arrays import Floats, Ints
from limner.language.terms import analyser, words
from limner.library.collection import Collection
from limner.pictures.record import Picture
from limner.pictures.wording import title_for
from limner.words.query import Query, one_line

LONGEST = 40  # Characters; a longer tag is a sentence.
OPENING = 160

# Tags about the camera, the processing, or the groups and awards of a photo site.
_NOISE = re.compile(
    r"\d|:|^.$|flickr|photo(?!s?ynth|ns?$)|foto|award|fave|^favou?rite|picture|^pics?$|^images?$"
    r"|^(canon|nikon|nikkor|sony|olympus|pentax|fuji|leica|lumix|panasonic|sigma|tamron|kodak)"
    r"|^(eos|d?slr|hdr|raw|bw|bn|dof|soe|bravo|bokeh|macro|lomo|holga|xpro|gimp|lightroom|digital"
    r"|explored?|geotagged|powershot|rebel|xti?|wow|cool|nice|beautiful|amazing|top|closeup)$"
    r"|interesting|finest|impressed|awesome|masterpiece|winner|outstanding|excellen|abigf"
    r"|(super|ultimate|perfect|great|best|top|my|night)shots?$|best$|^(the)?best(?!ia)|superaplus"
    r"|blueribbon|diamondclass|platinum.|goldstar|^spec(animal|nature|land|object|sky)|^superb."
    r"|supershot|naturewatcher|wonderworld|animalkingdomelite|^www|gallery.|.gallery|exposure"
    r"|creative ?commons|all ?rights|copyright|^uploaded|instagram|^iphoneo|strobist|lens(baby)$"
)


@lru_cache(200_000)
def is_noise(tag: str) -> bool:
    return _NOISE.search(tag) is not None


def tags_and_title(picture: Picture, language: str) -> list[str]:
    """A caption stands in for the title of a picture that has neither title nor tags."""
    title = title_for(picture) or ("" if picture.tags else picture.caption)
    return [*picture.tags, *analyser(language).content_words(title)]


def telling_words(picture: Picture, language: str) -> list[str]:
    """Tags, title and the start of the caption."""
    text = f"{title_for(picture)} {opening(picture.caption)}"
    return [*picture.tags, *analyser(language).content_words(text)]


def opening(caption: str) -> str:
    """The start of a caption says what is shown; the rest is often background."""
    return caption if len(caption) <= OPENING else caption[:OPENING].rpartition(" ")[0]


@lru_cache(200_000)
def keyword_stem(keyword: str, language: str) -> str:
    """Porter's, as in the paper. Spaces go, so that "polar bear" is "polarbear"."""
    stem = analyser(language, "porter" if language == "en" else "").stem
    return stem("".join(words(keyword))) if len(keyword) <= LONGEST else ""


@lru_cache(200_000)
def _index_terms(keyword: str, language: str) -> list[str]:
    return analyser(language).stems(keyword) or [keyword]


@dataclass(frozen=True, eq=False)
class Keywords:
    """Which picture has which keyword, as pairs of a row and a column."""

    stems: list[str]
    shown: list[str]  # The commonest spelling of each stem.
    rows: Ints
    columns: Ints
    pictures: int
    language: str

    @classmethod
    def of(
        cls,
        pictures: Sequence[Picture],
        query: Query,
        read: Callable[[Picture, str], list[str]] = tags_and_title,
        unwanted: Callable[[str], bool] = lambda _: False,
    ) -> Keywords:
        """All but the query itself."""
        language = query.language
        found = [read(picture, language) for picture in pictures]
        own = {
            "",
            *(keyword_stem(text, language) for text in (*query.spellings, *words(query.word))),
        }
        column_of_stem: dict[str, int] = {}
        column_of: dict[str, int] = {}
        shown: list[str] = []
        for keyword, _ in Counter(keyword for each in found for keyword in each).most_common():
            stem = keyword_stem(keyword, language)
            if stem not in own and not unwanted(keyword.lower()):
                if stem not in column_of_stem:
                    column_of_stem[stem] = len(shown)
                    shown.append(keyword)
                column_of[keyword] = column_of_stem[stem]
        held = [{column_of[k] for k in each if k in column_of} for each in found]
        rows = np.repeat(np.arange(len(held)), [len(each) for each in held])
        columns = np.fromiter((column for each in held for column in each), np.int64)
        return cls(list(column_of_stem), shown, rows, columns, len(held), language)

    @cached_property
    def counts(self) -> Floats:
        return self.total(np.ones(self.pictures))

    def total(self, weights: Floats) -> Floats:
        """For each keyword, the sum of the weights of the pictures that have it."""
        return np.bincount(self.columns, weights[self.rows], len(self.stems)).astype(float)

    def score(self, weights: Floats) -> Floats:
        """For each picture, the sum of the weights of its keywords."""
        return np.bincount(self.rows, weights[self.columns], self.pictures).astype(float)

    def among(self, keywords: Iterable[str]) -> Floats:
        """1 for each keyword that is one of these, else 0."""
        stems = {keyword_stem(keyword, self.language) for keyword in keywords}
        return np.array([stem in stems for stem in self.stems], float)

    def matrix(self, columns: Ints) -> Floats:
        """Pictures by the given keywords, 1 where a picture has one."""
        place = np.full(len(self.stems), len(columns))
        place[columns] = np.arange(len(columns))
        table = np.zeros((self.pictures, len(columns) + 1), np.float32)
        table[self.rows, place[self.columns]] = 1
        return table[:, :-1]

    def in_collection(self, collection: Collection) -> Floats:
        """How many pictures of the whole collection have each; for a phrase, its rarest word."""
        terms = [_index_terms(keyword, self.language) for keyword in self.shown]
        if not terms:
            return np.zeros(0)
        counts = collection.frequency([term for each in terms for term in each])
        starts = np.cumsum([0, *map(len, terms[:-1])])
        return np.asarray(np.maximum(np.minimum.reduceat(counts, starts), self.counts))

    def named(self, columns: Iterable[int]) -> tuple[str, ...]:
        return tuple(one_line(self.shown[column]) for column in columns)
