"""Which language a text is in."""

from typing import Any

from limner.language.terms import ENGLISH_STOP_WORDS, stop_words, words
from limner.parallel import once

_SAMPLE = 6000  # Characters.
_UNMISTAKABLE = frozenset(["the", "and", "with", "that", "this", "from", "which", "were", "their"])


def detect_language(text: str) -> str:
    """An ISO 639 code. English unless the text is plainly something else.

    Tags and names have no grammar to go by, so another language must also show its stop words.
    """
    sample = text[:_SAMPLE]
    found = words(sample)
    english = sum(word in ENGLISH_STOP_WORDS for word in found)
    # The usual case is settled without the classifier, which takes half a second to load.
    if len(found) < 5 or sum(word in _UNMISTAKABLE for word in found) > 0.03 * len(found):
        return "en"
    if sample.isascii() and sum(len(word) <= 3 for word in found) < 0.12 * len(found):
        return "en"
    language = likeliest_language(sample)
    if sum(word[0] > "\u036f" for word in found) > len(found) / 2:  # Not the Latin alphabet.
        return language
    theirs = stop_words(language)
    if not theirs:
        return language if english < 0.1 * len(found) and not sample.isascii() else "en"
    return language if sum(w in theirs for w in found) > max(english, 0.1 * len(found)) else "en"


def likeliest_language(text: str) -> str:
    """A guess, which for a few words is often wrong about which foreign language it is."""
    return str(_classifier(None)(text)[0])


@once
def _classifier(_: None) -> Any:
    from py3langid import classify

    classify("load")
    return classify
