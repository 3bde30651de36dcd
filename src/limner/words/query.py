"""The word that is asked about, and how it can be spelt in a picture's text."""

import re
from dataclasses import dataclass
from functools import cached_property

from limner.errors import LimnerError
from limner.language import wordnet
from limner.language.terms import Analyser, analyser, fold, words
from limner.pictures.wording import tidy

LONGEST = 200  # Characters, of a word or of a hint.

_PARTS = {
    wordnet.NOUN: r"n|noun|pl|plural",
    wordnet.VERB: r"v|vb|verb",
    wordnet.ADJECTIVE: r"adj|adjective",
    wordnet.ADVERB: r"adv|adverb",
}
_MARKERS = {"a": wordnet.NOUN, "an": wordnet.NOUN, "the": wordnet.NOUN, "to": wordnet.VERB}
_OPTIONAL_MARKER = re.compile(rf"^\(({'|'.join(_MARKERS)})\) ?")  # As in "(to) swim".
_HINTED = re.compile(r"(.+?)\s*\(([^()]+)\)")


@dataclass(frozen=True)
class Query:
    word: str
    hint: str = ""
    language: str = "en"
    part_of_speech: str = ""  # If one was given in place of a hint.

    @classmethod
    def parse(cls, word: str, hint: str | int | None = None, language: str = "en") -> Query:
        """A hint may also follow the word in brackets: "crane (bird)"."""
        if not isinstance(word, str) or len(word) > LONGEST or len(str(hint)) > LONGEST:
            raise LimnerError(f"A word or a hint is text of at most {LONGEST} characters.")
        word, hint = one_line(word), one_line("" if hint is None else str(hint))
        word = _OPTIONAL_MARKER.sub(r"\1 ", word)
        if hinted := _HINTED.fullmatch(word):
            word, hint = hinted[1], hint or hinted[2]
        if not words(word):
            raise LimnerError(f"Give a word to explain, not {word!r}.")
        part = part_of_speech(hint)
        return cls(word, "" if part else hint, language, part)

    @property
    def label(self) -> str:
        """What stands in brackets after the word."""
        return self.hint or self.part_of_speech

    @property
    def analyser(self) -> Analyser:
        return analyser(self.language)

    @cached_property
    def headword(self) -> str:
        """Its spelling in WordNet, which has "t-shirt", "ice cream" and "seahorse"."""
        parts = words(fold(self.word))
        spellings = [fold(self.word.lower()).replace("’", "'")]
        if len(parts) > 1 and parts[0] in _MARKERS:
            parts = parts[1:]
        spellings += [*(gap.join(parts) for gap in (" ", "-", ""))]
        spellings += [" ".join(map(wordnet.lemma, parts))]  # "Birds of prey".
        return next(filter(wordnet.is_known, spellings), " ".join(parts))

    @cached_property
    def all_senses(self) -> list[wordnet.Synset]:
        """Nouns, verbs, adjectives and adverbs. A sense's number is its place here, from 1."""
        parts = wordnet.PARTS_OF_SPEECH if self.language == "en" else ()
        return [sense for part in parts for sense in wordnet.senses(self.headword, part)]

    @cached_property
    def senses(self) -> list[wordnet.Synset]:
        """As a noun."""
        return [sense for sense in self.all_senses if sense.part_of_speech == wordnet.NOUN]

    @property
    def wanted_part(self) -> str:
        """The part of speech that a hint asks for, or an opening "to" or "a"."""
        first, *rest = words(self.word)
        return self.part_of_speech or (_MARKERS.get(first, "") if rest else "")

    @property
    def hint_words(self) -> str:
        """The hint, unless it is the number of a sense."""
        return "" if self.hint.isdigit() else self.hint

    @property
    def is_known(self) -> bool:
        """False only in English, for what WordNet has as no part of speech."""
        return self.language != "en" or all(map(wordnet.is_known, words(self.headword)))

    @cached_property
    def stems(self) -> list[str]:
        return self.analyser.stems(self.word)

    @cached_property
    def spellings(self) -> list[str]:
        """As typed, in the singular, and run together as in Flickr's tags."""
        forms = [self.word.lower(), *(wordnet.lemmas(self.headword) if self.senses else ())]
        return list(dict.fromkeys([*forms, *("".join(words(form)) for form in forms)]))


def part_of_speech(hint: str) -> str:
    """The one that a hint such as "v." names, if any."""
    said = hint.lower().removesuffix(".")
    return next((part for part, names in _PARTS.items() if re.fullmatch(names, said)), "")


def one_line(text: str) -> str:
    return tidy(text, None)
