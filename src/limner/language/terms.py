"""Words, stop words and stems, by language."""

import re
import unicodedata
from functools import cache, lru_cache

import Stemmer

from limner.pictures.wording import without_accents

_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_MARKS = "\u0300-\u036f\u0900-\u0963\u0981-\u0dff"  # Vowel signs, which \w leaves out.
_LETTER = rf"(?:[^\W_{_IDEOGRAPHS}]|[{_MARKS}])"
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_BEYOND_QUOTES = re.compile("[^\x00-\x7f\u2010-\u2027]")

# Function words only: published English lists also drop "fire", "home" and "world".
_ENGLISH = """
a about above after again against all almost along already also although always am among an and
another any are aren around as at be because been before being below between both but by can cannot
could couldn d did didn do does doesn doing don down during each either else even ever every few
for from further had hadn has hasn have haven having he her here hers herself him himself his how
however i if in into is isn it its itself just ll m many may me might more most much must my myself
neither no nor not now of off often on once only onto or other others our ours ourselves out over
own per quite rather re s same shall she should shouldn since so some such t than that the their
theirs them themselves then there therefore these they this those though through thus to too toward
towards under until up upon us ve very via was wasn we were weren what when where whether which
while who whom whose why will with within without would wouldn yet you your yours yourself
yourselves
"""
ENGLISH_STOP_WORDS = frozenset(_ENGLISH.split())


def words(text: str) -> list[str]:
    """In lower case. Chinese and Japanese, which have no spaces, give pairs of characters."""
    if text.isascii() or not _BEYOND_QUOTES.search(text):
        return _ASCII_WORD.findall(text.lower())
    found = _any_word().findall(unicodedata.normalize("NFKC", text).lower())
    return [word or pair or single for word, pair, single in found]


@cache
def _any_word() -> re.Pattern[str]:
    ideograph = f"[{_IDEOGRAPHS}]"
    return re.compile(rf"({_LETTER}+)|(?=({ideograph}{{2}})).|({ideograph})")


def fold(word: str) -> str:
    """Without accents, so that "cafe" finds "café"."""
    return word if word.isascii() else without_accents(word.casefold())


@cache
def stop_words(language: str) -> frozenset[str]:
    if language == "en":
        return ENGLISH_STOP_WORDS
    import stop_words as lists

    return frozenset(lists.safe_get_stop_words({"no": "nb"}.get(language, language)))


class Analyser:
    """Turns text into the terms that are matched: the stems of its content words."""

    def __init__(self, language: str, algorithm: str = "") -> None:
        self.language = language
        self.stop_words = stop_words(language)
        try:
            stem = Stemmer.Stemmer(algorithm or language, 0).stemWord
        except KeyError:
            stem = str
        self.stem = lru_cache(200_000)(lambda word: fold(stem(word)))

    def content_words(self, text: str) -> list[str]:
        return [word for word in words(text) if word not in self.stop_words]

    def stems(self, text: str) -> list[str]:
        return list(map(self.stem, self.content_words(text)))


analyser = cache(Analyser)
