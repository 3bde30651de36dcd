"""How hard a sentence is to read, and its mood."""

import re
from functools import cache, lru_cache
from typing import Any

_VOWEL_RUN = re.compile(r"[aeiouy]+")
_SILENT_END = re.compile(
    r"(?<=[^aeiouyl])e$|(?<=[aeiou]l)e$|(?<=[^aeioutd])ed$|(?<=[^aeiouscxzgh])es$"
)
_HIATUS = re.compile(r"[^cstg]i[ao]|[^gq]u[ao]|eo(?!p)|[aeiouy]ing$")


@lru_cache(50_000)
def syllables(word: str) -> int:
    """By English spelling rules."""
    word = word.lower().strip(".,;:!?()\"'“”‘’")
    return max(1, len(_VOWEL_RUN.findall(_SILENT_END.sub("", word))) + len(_HIATUS.findall(word)))


def sentence_length(sentence: str) -> int:
    return len(sentence.split())


def fog_index(sentence: str) -> float:
    """Gunning's index for one sentence (eq. 4 of Jhamtani et al.)."""
    words = sentence.split()
    complex_words = sum(syllables(word) >= 3 for word in words)
    return 0.4 * len(words) + 40 * complex_words / max(len(words), 1)


def sentiment(sentence: str) -> float:
    """From -1 to 1, by VADER, which knows English only and misreads curly apostrophes."""
    return float(_vader().polarity_scores(sentence.replace("’", "'"))["compound"])


@cache
def _vader() -> Any:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer()
