"""How plainly a picture's words name a thing."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

import numpy as np

from limner.arrays import Floats
from limner.language import wordnet
from limner.language.terms import ENGLISH_STOP_WORDS, analyser, fold, words
from limner.pictures.record import Picture
from limner.words.keywords import opening
from limner.words.query import Query

# What a mention is worth: by the name used, and by where it stands.
SYNONYM, KIND = 0.8, 0.7
TAG, DESCRIPTION, FILE_NAME, IN_PASSING, SCATTERED = 1.0, 0.9, 0.8, 0.5, 0.6
KIND_DEPTH = 6
MOST_KINDS = 1500
LONGEST_TEXT = 1500
_DETERMINERS = {"a", "an", "the", "one", "this", "that", "each", "his", "her", "my", "s"}

Phrase = tuple[str, ...]


@lru_cache(200_000)
def _base(word: str, language: str) -> str:
    """In English the singular, since a stem would take "training" for "train"."""
    return wordnet.lemma(fold(word)) if language == "en" else analyser(language).stem(word)


@lru_cache(50_000)
def phrase(text: str, language: str) -> Phrase:
    return tuple(_base(word, language) for word in words(text))


@lru_cache(256)
def other_names(sense: wordnet.Synset) -> dict[str, float]:
    """Its synonyms and kinds, but for words that usually mean something else."""
    kinds = list(wordnet.hyponyms(sense, KIND_DEPTH))[:MOST_KINDS]
    named = [(word, each, KIND) for each in kinds for word in each.words]
    named += [(word, sense, SYNONYM) for word in sense.words]
    return {word.lower(): worth for word, each, worth in named if _usually(word.lower(), each)}


def _usually(word: str, sense: wordnet.Synset) -> bool:
    entry = wordnet.look_up(word)
    first = wordnet.synset(entry.senses[0])
    return len(word) > 2 and first.id == sense.id and entry.other_uses <= sum(entry.uses) + 1


def _is_often_a_colour(noun: str, sense: wordnet.Synset) -> bool:
    """Whether the name of this thing is mostly used for the colour of others."""
    [colour], entry = wordnet.senses("chromatic color"), wordnet.look_up(noun)
    is_colour = any(colour.id in wordnet.ancestors(id) for id in entry.senses)
    return is_colour and wordnet.is_thing(sense) and entry.other_uses > max(*entry.uses, 5)


def is_titled_as_a_cousin(picture: Picture, sense: wordnet.Synset) -> bool:
    """A goose looks much like a duck, but its owner has said what it is."""
    titled, above = wordnet.senses(picture.title.lower()), wordnet.ancestors(sense.id)
    if any(s.id in {sense.id, *above} or sense.id in wordnet.ancestors(s.id) for s in titled):
        return False
    near = wordnet.ancestors(sense.id, 2)
    return any(near & wordnet.ancestors(each.id, 3) for each in titled)


class Mentions:
    def __init__(self, query: Query, sense: wordnet.Synset | None = None) -> None:
        self._language = language = query.language
        self._family = {each.id for each in ([sense] if sense else query.senses)}
        names = (other_names(sense) if sense else {}) | dict.fromkeys(query.spellings, 1.0)
        self._worth: dict[Phrase, float] = {}
        for name, worth in names.items():
            for spelling in name, "".join(words(name)):
                self._worth[phrase(spelling, language)] = worth
        self._starts = {name[0] for name in self._worth if name}
        self._longest = max(map(len, self._worth))
        self._parts = set(phrase(" ".join(query.analyser.content_words(query.word)), language))
        self._word = query.word
        self._is_stop_word = not query.stems
        self._may_be_a_colour = bool(sense and _is_often_a_colour(query.noun, sense))
        self._in = cache(self._in_text)

    def of(self, pictures: Sequence[Picture]) -> Floats:
        """From 0 for no mention to 1 for the word itself as a tag."""
        return np.array([self._of(picture) for picture in pictures], float)

    def _of(self, picture: Picture) -> float:
        if self._word in picture.tags:
            return TAG
        if self._is_stop_word:  # "Can" names a thing only as a whole tag.
            return TAG * any(phrase(tag, self._language) in self._worth for tag in picture.tags)
        best = TAG * max(map(self._in, picture.tags), default=0)
        for text, worth in (
            (picture.title, DESCRIPTION),
            (opening(picture.caption), DESCRIPTION),
            (opening(picture.alt), DESCRIPTION),
            (picture.names, FILE_NAME),
            (picture.caption[:LONGEST_TEXT], IN_PASSING),
            (picture.alt[:LONGEST_TEXT], IN_PASSING),
        ):
            if text and worth > best:
                best = max(best, worth * self._in(text))
        if len(self._parts) > 1 and best < SCATTERED:
            texts = (*picture.tags, picture.title, picture.caption[:LONGEST_TEXT], picture.alt)
            best = max(best, SCATTERED * self._share(texts) ** 2)
        return best

    def _share(self, texts: Iterable[str]) -> float:
        found = {word for text in texts for word in phrase(text, self._language)}
        return len(self._parts & found) / len(self._parts)

    def _in_text(self, text: str) -> float:
        found, best = phrase(text, self._language), 0.0
        if self._starts.isdisjoint(found):
            return best
        for start, word in enumerate(found):
            if word in self._starts:
                for end in range(start + 1, min(start + self._longest, len(found)) + 1):
                    worth = self._worth.get(found[start:end], 0)
                    if worth <= best or (end == start + 1 and self._is_the_colour(text, start)):
                        continue
                    if not self._is_another_thing(found, start, end):
                        best = worth
        return best

    def _is_the_colour(self, text: str, at: int) -> bool:
        """As in "an orange suit" and "turning orange", but not "an orange on a plate"."""
        if not self._may_be_a_colour or (said := words(text))[at] != self._word.lower():
            return False
        ends = at + 1 == len(said) or said[at + 1] in ENGLISH_STOP_WORDS - {"and", "or"}
        return not (ends and (at == 0 or said[at - 1] in _DETERMINERS))

    def _is_another_thing(self, found: Phrase, start: int, end: int) -> bool:
        """A tiger lily is no tiger and a hot dog no dog, but a polar bear is a bear."""
        if not self._family:
            return False
        longer = {found[max(start - 1, 0) : end], found[start : end + 1]} - {found[start:end]}
        spellings = (gap.join(name) for name in longer for gap in (" ", ""))
        compounds = filter(None, map(wordnet.senses, spellings))
        return any(all(map(self._is_unrelated, senses)) for senses in compounds)

    def _is_unrelated(self, sense: wordnet.Synset) -> bool:
        return self._family.isdisjoint({sense.id, *wordnet.ancestors(sense.id)})
