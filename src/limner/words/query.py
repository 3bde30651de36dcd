"""The word that is asked about, and how it can be spelt in a picture's text."""

import re
from dataclasses import dataclass
from functools import cached_property

from limner.errors import LimnerError
from limner.language import wordnet
from limner.language.terms import Analyser, analyser, fold, words

LONGEST = 200  # Characters, of a word or of a hint.

_NOUN = re.compile(r"(n|noun|pl|plural)\.?", re.IGNORECASE)
_NOT_A_NOUN = re.compile(r"(vb?|verb|adj|adjective|adv|adverb)\.?", re.IGNORECASE)
_HINTED = re.compile(r"(.+?)\s*\(([^()]+)\)")


@dataclass(frozen=True)
class Query:
    word: str
    hint: str = ""
    language: str = "en"
    part_of_speech: str = ""  # As it was typed in place of a hint, unless it means "noun".

    @classmethod
    def parse(cls, word: str, hint: str | int | None = None, language: str = "en") -> "Query":
        """A hint may also follow the word in brackets: "crane (bird)"."""
        if not isinstance(word, str) or len(word) > LONGEST or len(str(hint)) > LONGEST:
            raise LimnerError(f"A word or a hint is text of at most {LONGEST} characters.")
        word, hint = one_line(word), one_line("" if hint is None else str(hint))
        if hinted := _HINTED.fullmatch(word):
            word, hint = hinted[1], hint or hinted[2]
        if not words(word):
            raise LimnerError(f"Give a word to explain, not {word!r}.")
        if _NOUN.fullmatch(hint):
            return cls(word, "", language)
        if _NOT_A_NOUN.fullmatch(hint):
            return cls(word, "", language, hint)
        return cls(word, hint, language)

    @property
    def label(self) -> str:
        """What stands in brackets after the word."""
        return self.hint or self.part_of_speech

    @property
    def analyser(self) -> Analyser:
        return analyser(self.language)

    @cached_property
    def noun(self) -> str:
        """Its spelling in WordNet, which has "t-shirt", "ice cream" and "seahorse"."""
        parts = words(fold(self.word))
        if len(parts) > 1 and parts[0] in ("a", "an", "the"):
            parts = parts[1:]
        spellings = [fold(self.word.lower()).replace("’", "'"), *(gap.join(parts) for gap in " -")]
        spellings += ["".join(parts), " ".join(map(wordnet.lemma, parts))]  # "Birds of prey".
        return next(filter(wordnet.lemmas, spellings), " ".join(parts))

    @cached_property
    def senses(self) -> list[wordnet.Synset]:
        is_noun = self.language == "en" and not self.part_of_speech
        return wordnet.senses(self.noun) if is_noun else []

    @property
    def is_seldom_a_noun(self) -> bool:
        """As "swim" and "cold" are, whose nouns' definitions would mislead."""
        entry = wordnet.look_up(wordnet.lemma(self.noun))
        return entry.other_uses > 3 * (sum(entry.uses) + 1)

    @property
    def hint_words(self) -> str:
        """The hint, unless it is the number of a sense."""
        return "" if self.hint.isdigit() else self.hint

    @property
    def is_known(self) -> bool:
        """False only in English, for what WordNet has as no part of speech."""
        return self.language != "en" or all(map(wordnet.is_known, self.noun.split()))

    @cached_property
    def stems(self) -> list[str]:
        return self.analyser.stems(self.word)

    @cached_property
    def spellings(self) -> list[str]:
        """As typed, in the singular, and run together as in Flickr's tags."""
        forms = [self.word.lower(), *(wordnet.lemmas(self.noun) if self.senses else ())]
        return list(dict.fromkeys([*forms, *("".join(words(form)) for form in forms)]))


def one_line(text: str) -> str:
    """Without control codes. Joiners stay, since Persian and Indic spelling needs them."""
    kept = (c for c in text if c.isprintable() or c.isspace() or c in "\u200c\u200d")
    return " ".join("".join(kept).split())
