"""From a word of another language to English, through the names that both give the drawings."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from limner.language import wordnet
from limner.language.terms import analyser, fold, words
from limner.words.everyday import rows_by_word
from limner.words.pictograms.drawings import names, plain_name

LANGUAGES = {
    "de": "german",
    "es": "spanish",
    "fr": "french",
    "it": "italian",
    "pt": "portuguese",
    "ru": "russian",
    "tr": "turkish",
    "id": "indonesian",
    "ar": "arabic",
    "fa": "persian",
    "zh": "chinese",
    "ja": "japanese",
    "ko": "korean",
}
LEAST_AGREEMENT = 0.4  # Dice's coefficient, of the drawings whose names have each word.
_UNSPACED = ("zh", "ja", "ko")
ARTICLES = {
    *("der", "die", "das", "ein", "eine", "el", "la", "los", "las", "un", "una", "le", "les"),
    *("l", "une", "il", "lo", "o", "a", "os", "as", "um", "uma"),
}


class Translation(NamedTuple):
    sureness: float
    english: str  # An everyday word, or a drawing's name.
    language: str


def is_english(word: str) -> bool:
    """Whether each of its words is English, and no mere surname, as "Baum" is to WordNet."""
    return all(map(_is_english, words(word)))


def _is_english(word: str) -> bool:
    senses = (s for part in wordnet.PARTS_OF_SPEECH for s in wordnet.senses(fold(word), part))
    is_function_word = word in analyser("en").stop_words or word.isdigit()
    return is_function_word or any(not (s.is_name and s.category == wordnet.PERSON) for s in senses)


@lru_cache(4096)
def translated(word: str, language: str = "") -> Translation | None:
    """From that language, or else from whichever has the word."""
    languages = [each for each in LANGUAGES if language in ("", each)]
    found = filter(None, (_translated(word, each) for each in languages))
    return max(found, key=lambda each: each.sureness, default=None)


def in_english(word: str) -> str:
    """Nothing for a word that is English already, or that names no drawing."""
    found = None if is_english(word) else translated(word)
    return found.english if found else ""


def language_of(listed: Iterable[str]) -> str:
    """That of a list which is mostly not English: there, "pain" is bread. Else nothing."""
    listed = list(listed)[:50]
    foreign = [word for word in listed if not is_english(word)]
    if 2 * len(foreign) < len(listed):
        return ""
    votes = Counter(each for word in foreign for each in LANGUAGES if _translated(word, each))
    return max(votes, key=votes.__getitem__, default="")


@lru_cache(20_000)
def _translated(word: str, language: str) -> Translation | None:
    first, *rest = plain_name(word).replace("’", " ").replace("'", " ").split() or [""]
    word = " ".join(rest if rest and first in ARTICLES else [first, *rest])
    own, english = names(language), names("en")
    if character := next((each for each, name in own.items() if name == word), ""):
        return Translation(3, english[character], language)
    if " " in word or not word or word in analyser(language).stop_words:
        return None
    stem = analyser(language).stem
    near = {c: words(name) for c, name in own.items() if word[:3] in name}
    tiers = (
        {c for c in near if word in (own[c] if language in _UNSPACED else near[c])},
        {c for c in near if len(word) > 3 and stem(word) in map(stem, near[c])},
        # A German compound is a kind of its last part, and made of its first.
        {c for c in near if language == "de" and len(word) > 3 and word in own[c]},
    )
    for tier, characters in enumerate(tiers):
        if found := _aligned(characters):
            return Translation(found[0] + 1 - tier, found[1], language)
    return None


def _aligned(characters: set[str]) -> tuple[float, str] | None:
    """The everyday English word that is in the names of these drawings, and of few others."""
    having = _characters_by_word()
    said = {word for each in characters for word in _english_words(names("en").get(each, ""))}
    dice = {w: 2 * len(having[w] & characters) / (len(having[w]) + len(characters)) for w in said}
    best = max(dice.values(), default=0)
    tied = [word for word in said if dice[word] == best]
    everyday = [word for word in tied if word in rows_by_word()]
    return (
        (best, everyday[0])
        if best >= LEAST_AGREEMENT and len(everyday) == 1 and len(tied) < 3
        else None
    )


@cache
def _characters_by_word() -> dict[str, set[str]]:
    having = defaultdict(set)
    for character, name in names("en").items():
        for word in _english_words(name):
            having[word].add(character)
    return having


def _english_words(name: str) -> list[str]:
    return [_everyday_form(word) for word in analyser("en").content_words(name)]


@cache
def _everyday_form(word: str) -> str:
    if word in rows_by_word() or not word.endswith(("s", "ing")):
        return word
    return wordnet.lemma(word, wordnet.VERB if word.endswith("ing") else wordnet.NOUN)
