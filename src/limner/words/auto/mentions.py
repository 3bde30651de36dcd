"""How a picture's words name a thing: as its title, as a tag, in passing, or as something else."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache, lru_cache
from itertools import dropwhile, islice, pairwise
from typing import NamedTuple

import numpy as np

from limner.arrays import Floats
from limner.language import wordnet
from limner.language.rarity import rarity
from limner.language.terms import ENGLISH_STOP_WORDS, analyser, fold, words
from limner.pictures.record import Picture
from limner.words.everyday import subject_of, usual_sense
from limner.words.keywords import opening
from limner.words.labels import is_titled_drawing
from limner.words.query import Query
from limner.words.senses import are_kin

KIND_DEPTH = 6
MOST_KINDS = 1500
LONGEST_TEXT = 1500
_DETERMINERS = frozenset(words("a an the one this that each his her my its their your our s"))
_CLAUSE = re.compile(r"[.,;:!?()\[\]|–—\n]| - ")

Phrase = tuple[str, ...]


class Mark(Enum):
    """What is noted of one mention."""

    PLAIN = auto()  # It names the thing, or a kind of it.
    OWN = auto()  # By the word that was asked for.
    WHOLE = auto()  # It is all of its title or tag.
    EXACT = auto()  # It is that, and the word or a synonym: "plate", but not "salad plate".
    SUBJECT = auto()
    MODIFIER = auto()  # Of another noun.
    MISFIT = auto()  # It is another part of speech.
    PROPER = auto()
    COMPOUND = auto()  # It follows another noun.


Marks = frozenset[Mark]


@lru_cache(200_000)
def _base(word: str, language: str, part: str) -> str:
    """In English the lemma, since a stem would take "training" for the noun "train"."""
    if language != "en":
        return analyser(language).stem(word)
    lemmas = wordnet.lemmas(fold(word), part) or (fold(word),)
    return lemmas[0] if part != wordnet.VERB else max(lemmas, key=lambda w: wordnet.uses(w, part))


@lru_cache(50_000)
def phrase(text: str, language: str, part: str = wordnet.NOUN) -> Phrase:
    return tuple(_base(word, language, part) for word in words(text))


@lru_cache(256)
def other_names(sense: wordnet.Synset) -> frozenset[str]:
    """Its synonyms and kinds, but for words that usually mean something else."""
    depth = KIND_DEPTH if sense.part_of_speech == wordnet.NOUN else 0
    kinds = [sense, *list(wordnet.hyponyms(sense, depth))[:MOST_KINDS]]
    return frozenset(w.lower() for kind in kinds for w in kind.words if _usually(w.lower(), kind))


def _usually(word: str, sense: wordnet.Synset) -> bool:
    return len(word) > 2 and usual_sense(word) == sense


def _is_noun(word: str) -> bool:
    return (
        word.isalpha()
        and word not in ENGLISH_STOP_WORDS
        and wordnet.is_known(word)
        and wordnet.usual_part(word) == wordnet.NOUN
        and not _is_participle(word)
    )


def _is_adjective(word: str) -> bool:
    return word not in ENGLISH_STOP_WORDS and wordnet.usual_part(word) == wordnet.ADJECTIVE


def _is_participle(word: str) -> bool:
    return word.endswith(("ing", "ed")) and any(
        w != word for w in wordnet.lemmas(word, wordnet.VERB)
    )


class _Part(NamedTuple):
    """One word of a phrase."""

    weight: float  # Its share of the phrase. A rare word tells more.
    run_together: list[str]  # With each of its neighbours, as in the tag "fortstanwix".


def _parts_of(query: Query) -> dict[str, _Part]:
    said, content = words(fold(query.word.lower())), query.analyser.content_words(query.word)
    bases = {phrase(word, query.language)[0]: word for word in content}
    if len(bases) < 2:
        return {}
    rarities = rarity(list(map(query.analyser.stem, bases.values())))
    return {
        base: _Part(weight, ["".join(pair) for pair in pairwise(said) if fold(word) in pair])
        for (base, word), weight in zip(bases.items(), rarities / rarities.sum(), strict=True)
    }


class Mentions:
    def __init__(self, query: Query, sense: wordnet.Synset | None = None) -> None:
        self._query, self._sense = query, sense
        self._part = sense.part_of_speech if sense else wordnet.NOUN
        own = [*query.spellings, *([query.headword] if sense else [])]
        self._own = {
            self._phrase(spelling) for name in own for spelling in (name, "".join(words(name)))
        }
        others = other_names(sense) if sense else ()
        self._names = self._own | {self._phrase(s) for n in others for s in (n, "".join(words(n)))}
        synonyms = (name for name in sense.words if name.lower() in others) if sense else ()
        self._exact = self._own | set(map(self._phrase, synonyms))
        self._starts = {name[0] for name in self._names if name}
        self._longest = max(map(len, self._names))
        self._parts = _parts_of(query) if not sense or sense.is_name else {}
        self._marks = cache(self._marks_in)

    def _phrase(self, text: str) -> Phrase:
        return phrase(text, self._query.language, self._part)

    def features(self, pictures: Sequence[Picture]) -> dict[str, Floats]:
        rows = list(map(self._of, pictures))
        names = self._of(Picture())
        return {name: np.array([row[name] for row in rows], float) for name in names}

    def _of(self, picture: Picture) -> dict[str, float]:
        tags = *picture.tags, *picture.private.tags
        tagged = Marks().union(*map(self._marks, tags))
        title, names = self._marks(picture.title), self._marks(picture.names)
        told = title | self._marks(opening(picture.caption)) | self._marks(opening(picture.alt))
        early = tagged | told | names
        if not self._query.stems:  # "Can" names a thing only as a whole tag or title.
            early = marks = tagged | title if Mark.WHOLE in tagged | title else Marks()
        else:
            marks = early | self._marks(picture.caption[:LONGEST_TEXT])
            marks |= self._marks(picture.alt[:LONGEST_TEXT])
        named = Mark.PLAIN in marks
        is_drawing = is_titled_drawing(picture)
        texts = *tags, picture.title, opening(picture.caption), picture.alt
        subject = subject_of(picture.title) if self._sense else None
        is_kin = bool(subject and self._sense and are_kin(subject, self._sense))
        is_kin |= picture.title.lower().endswith(self._query.headword)  # A sailboat is a boat.
        is_of_a_kind = Mark.EXACT not in title and (Mark.OWN not in marks or Mark.WHOLE in title)
        return {
            "named": named,
            "by its own name": Mark.OWN in marks,
            "as the title": named and Mark.EXACT in (title if picture.title else names),
            "as a tag": named and Mark.WHOLE in tagged,
            "as the subject": named and Mark.SUBJECT in told,
            "after another noun": named and Mark.COMPOUND in told,
            "in passing only": named and Mark.PLAIN not in early,
            "as a modifier only": not named and Mark.MODIFIER in marks,
            "as another part of speech only": not named and Mark.MISFIT in marks,
            "as a proper name": Mark.PROPER in marks,
            "titled otherwise": named and bool(title) and Mark.PLAIN not in title,
            "in part": 0 if marks else self._share(texts),
            # A goose looks much like a duck, but its owner has said what it is.
            "titled as another thing": Mark.PLAIN not in title and bool(subject) and not is_kin,
            # A drawing has one subject, which its title gives. Its tags are mere associations.
            "a drawing of something else": named and is_drawing and Mark.PLAIN not in title,
            "a drawing with more in its title": named and is_drawing and Mark.WHOLE not in title,
            "a drawing of someone using it": named and is_drawing and Mark.SUBJECT not in title,
            "a drawing of a kind": named and is_drawing and is_of_a_kind,
            "a drawing that only mentions it": is_drawing and bool(marks) and not named,
            "a drawing": named and is_drawing,
            "tags": named * np.log1p(len(tags)),
        }

    def _share(self, texts: Sequence[str]) -> float:
        """Of a phrase's words, wherever they stand. "Hot" and "dog" apart are no hot dog."""
        if not self._parts:
            return 0
        found = {word for text in texts for word in self._phrase(text)}
        joined = fold(" ".join(texts).lower())
        return (
            sum(
                part.weight
                for word, part in self._parts.items()
                if word in found or any(pair in joined for pair in part.run_together)
            )
            ** 2
        )

    def _marks_in(self, text: str) -> Marks:
        if not text or self._starts.isdisjoint(self._phrase(text)):
            return Marks()
        spans = list(self._spans(text))
        # A name may hold punctuation itself, as "St. Peter's" does.
        clauses = [text] if any(end - start > 1 for start, end in spans) else _CLAUSE.split(text)
        return Marks(
            mark
            for place, clause in enumerate(clauses)
            for span in self._spans(clause)
            for mark in self._marks_of(clause, *span, first=not place, alone=len(clauses) == 1)
        )

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        found = self._phrase(text)
        for start in (place for place, word in enumerate(found) if word in self._starts):
            ends = range(min(start + self._longest, len(found)), start, -1)
            if end := next((end for end in ends if found[start:end] in self._names), 0):
                yield start, end

    def _marks_of(self, clause: str, start: int, end: int, first: bool, alone: bool) -> list[Mark]:
        said, found = words(clause), self._phrase(clause)
        before, after = said[:start], said[end:]
        marks = [Mark.PLAIN, *[Mark.OWN] * (found[start:end] in self._own)]
        marks += [Mark.WHOLE] * (
            alone and not after and before in ([], ["a"], ["an"], ["the"], ["to"])
        )
        marks += [Mark.EXACT] * (Mark.WHOLE in marks and found[start:end] in self._exact)
        marks += [Mark.SUBJECT] * (
            first
            and ENGLISH_STOP_WORDS.isdisjoint(before[1:])
            and (self._part == wordnet.VERB or before[:1] != ["to"])
        )
        if not (sense := self._sense) or sense.is_name:
            return marks
        if self._is_another_thing(found, start, end):
            return []
        if before and self._is_proper(clause, said[start]):
            return [Mark.PROPER]
        if self._is_another_part(said[end - 1], before, after):
            return [Mark.MISFIT]
        if self._part != wordnet.NOUN:
            return marks
        is_singular = said[end - 1] == found[end - 1]  # A plural describes no other noun.
        if is_singular and any(map(_is_noun, islice(dropwhile(_is_adjective, after), 1))):
            return [Mark.MODIFIER]
        return marks + [Mark.COMPOUND] * any(map(_is_noun, before[-1:]))

    def _is_proper(self, clause: str, word: str) -> bool:
        """As in "flag of Turkey", but not in a title whose every word has a capital."""
        lower = any(w.islower() and w not in ENGLISH_STOP_WORDS for w in clause.split())
        is_common = bool(self._sense and all(map(str.islower, self._sense.words[:1])))
        return is_common and lower and word.capitalize() in clause and word not in clause

    def _is_another_part(self, word: str, before: list[str], after: list[str]) -> bool:
        """As "orange" is no fruit in "turning orange", nor "train" an action in "a train"."""
        has_article = not _DETERMINERS.isdisjoint(before[-1:])
        is_usual = wordnet.usual_part(word) == self._part
        if self._part == wordnet.NOUN:
            is_counted = wordnet.lemma(word) != word or not _DETERMINERS.isdisjoint(before[-3:])
            is_infinitive = before == ["to"] and bool(wordnet.lemmas(word, wordnet.VERB))
            is_a_quality = 2 * wordnet.uses(word, wordnet.ADJECTIVE) > wordnet.uses(
                word, self._part
            )
            return is_infinitive or bool(
                before and not is_counted and (is_a_quality or not is_usual)
            )
        if self._part == wordnet.VERB:
            is_bare = not (before or _is_participle(word))
            return has_article or (
                is_bare
                and (
                    bool(after)
                    or not is_usual
                    or any(map(wordnet.is_thing, wordnet.senses(word)[:2]))
                )
            )
        return before == ["to"] or (has_article and not after)

    def _is_another_thing(self, found: Phrase, start: int, end: int) -> bool:
        """A tiger lily is no tiger and a hot dog no dog, but a polar bear is a bear."""
        longer = {found[max(start - 1, 0) : end], found[start : end + 1]} - {found[start:end]}
        spellings = (gap.join(name) for name in longer for gap in (" ", ""))
        own = self._sense
        return any(
            own and not any(are_kin(own, sense) for sense in senses)
            for senses in filter(None, map(wordnet.senses, spellings))
        )
