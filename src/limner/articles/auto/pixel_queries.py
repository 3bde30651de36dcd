"""What the picture model is asked about a text. It reads 64 tokens, and each query is slow."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from limner.arrays import top
from limner.articles.article import Article, without_pointers
from limner.language import wordnet
from limner.language.rarity import rarity
from limner.language.terms import analyser

KEY_WORDS = 24
FEWEST_WORDS = 5  # A shorter paragraph shares the next one's query.
MOST_CLAUSES, WORDS_PER_CLAUSE = 28, 22
_PERSON = 18  # WordNet's category.
_SHORTEST, _LONGEST = 4, 30  # Words in a clause.
_JOINT = re.compile(
    r"[;:()]|\s[—–-]+\s|—|,\s+(?:and|but|so|then|while|which|where)\s|\s(?:but|while)\s"
)


class Clause(NamedTuple):
    text: str
    sentence: int


def key_words(text: str, language: str) -> str:
    """The rarest and most repeated words, in their own order."""
    words = analyser(language).content_words(without_pointers(text))
    stems = list(map(analyser(language).stem, words))
    counts, spelling = Counter(stems), dict(zip(stems, words, strict=True))
    best = top(np.sqrt(list(counts.values())) * rarity(list(counts)), KEY_WORDS)
    return " ".join(np.array(list(spelling.values()))[np.sort(best)])


def passages(article: Article) -> Iterator[str]:
    """The key words of each paragraph."""
    run: list[str] = []
    paragraphs = article.paragraphs
    for paragraph, following in zip(paragraphs, [*paragraphs[1:], None], strict=True):
        run.append(paragraph.text)
        query = key_words(" ".join(run), article.language)
        ends_section = not following or following.section != paragraph.section
        if len(query.split()) >= FEWEST_WORDS or ends_section:
            yield from [query] * len(run)
            run = []


def picturable_clauses(article: Article) -> list[Clause]:
    """Those that name the most things to see. A bag of words blurs a paragraph's scenes."""
    clauses = [
        Clause(text, number)
        for number, sentence in enumerate(article.sentences)
        for text in _clauses(sentence)
    ]
    worth = np.array([picturability(each.text, article.language) for each in clauses])
    places, taken = article.places[[each.sentence for each in clauses]], Counter[int]()
    for index in top(worth, len(worth)):  # Each paragraph's best comes before another's third.
        taken[places[index]] += 1
        worth[index] /= np.sqrt(taken[places[index]])
    words = sum(len(sentence.split()) for sentence in article.sentences)
    best = top(worth, min(MOST_CLAUSES, 2 + words // WORDS_PER_CLAUSE))
    return [clauses[index] for index in np.sort(best) if worth[index]]


def picturability(text: str, language: str) -> float:
    """WordNet is English, so in other languages every content word counts alike."""
    words = set(analyser(language).content_words(text))
    visible = sum(map(_visibility, words)) if language == "en" else len(words) / 2
    return float(visible / np.sqrt(len(words) + 3))


@lru_cache(100_000)
def _visibility(word: str) -> float:
    sense = next(iter(wordnet.look_up(wordnet.lemma(word)).senses), None)
    if sense is None:
        return 0
    first = wordnet.synset(sense)
    return 1 if wordnet.is_thing(first) else 0.5 * (first.category == _PERSON)


def _clauses(sentence: str) -> Iterator[str]:
    """A part too short to stand alone stays with the one before it."""
    start, ends = 0, [*(joint.span() for joint in _JOINT.finditer(sentence)), (len(sentence),) * 2]
    for end, following in ends:
        words, rest = sentence[start:end].split(), sentence[following:].split(maxsplit=_SHORTEST)
        if len(words) >= _SHORTEST and (len(rest) >= _SHORTEST or end == len(sentence)):
            parts = -(-len(words) // _LONGEST)
            yield from (" ".join(part) for part in np.array_split(words, parts))
            start = following
