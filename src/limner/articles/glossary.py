"""A text's hard words that pictures can explain, each with a small collage and a definition."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from math import log
from typing import TYPE_CHECKING

from limner.articles.article import Article
from limner.documents.model import Document, GlossaryEntry
from limner.language import wordnet
from limner.language.rarity import rarity
from limner.language.terms import ENGLISH_STOP_WORDS, analyser, fold
from limner.library.collection import Collection
from limner.library.online.fetching import fetched
from limner.parallel import in_threads
from limner.pictures.record import Picture
from limner.pictures.relocating import relocated

if TYPE_CHECKING:
    from limner.words.collage import Collage
    from limner.words.wordlist import ListedWord

Uses = list[tuple[str, str]]  # A word's spellings in a text, each with its sentence.

MOST_WORDS = 12
TILES = 3
MOST_TILES = 12  # In an edited plan. The layout takes cubic time.
TILE_WIDTH = 213
LEAST_RARITY = 0.8  # Of the rarest word in a term; see language.rarity.
MOST_USES = 2  # In WordNet's tagged texts, which have everyday words more often.
SHORTEST = 5

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


@dataclass(frozen=True)
class GlossaryWord:
    word: str
    forms: tuple[str, ...]  # As the text spells it.
    definition: str
    pictures: tuple[Picture, ...]

    def __post_init__(self) -> None:
        if len(self.pictures) > MOST_TILES:
            raise ValueError(f"a glossary word has at most {MOST_TILES} pictures")


def glossary_words(
    document: Document,
    collection: Collection,
    most: int = MOST_WORDS,
    own: Iterable[str | ListedWord] | None = None,
) -> list[GlossaryWord]:
    """In alphabetical order: the text's hard words that have pictures, or else one's `own`.

    WordNet is English, so no words are chosen from other texts.
    """
    from limner.words.sharing import share_out
    from limner.words.wordlist import ListedWord, distinct

    article = Article.of(document)
    if own is not None:
        listed = distinct([own] if isinstance(own, str) else own)
        uses = {each.word: uses_of(each.word, article) for each in listed}
    elif article.language == collection.language == "en":
        uses = hard_terms(article.sentences)
        terms = sorted(uses, key=lambda term: -_hardness(term) * (2 + log(len(uses[term]))))
        if not collection.sees:
            terms = [t for t in terms if collection.frequency(collection.analyser.stems(t)).all()]
        # Each try is a whole collage, so their number is bounded.
        listed = list(map(ListedWord, terms[: 3 * most]))
    else:
        return []

    collages = in_threads(lambda e: _explained(e, uses[e.word], collection, own is None), listed)
    found = list(
        islice((each for each in collages if each.tiles), most) if own is None else collages
    )
    share_out(found)
    entries = (
        GlossaryWord(
            each.word,
            tuple(dict.fromkeys(form for form, _ in uses[each.word])),
            each.definition,
            tuple(tile.picture for tile in each.tiles),
        )
        for each in found
        if each.tiles or own is not None
    )
    return sorted(entries, key=lambda each: fold(each.word.lower()))


def _explained(
    listed: ListedWord, uses: Uses, collection: Collection, things_only: bool
) -> Collage:
    """In the sense that the text uses, unless the word brings a hint."""
    from limner.words.auto.disambiguation import sense_in_context
    from limner.words.collage import Collage
    from limner.words.explaining import explain_in
    from limner.words.query import Query

    context = " ".join([listed.definition, *dict.fromkeys(sentence for _, sentence in uses[:3])])
    query = Query.parse(listed.word, listed.hint, collection.language)
    reading = sense_in_context(query, context, collection)
    if things_only and not (reading and reading.synset and wordnet.is_thing(reading.synset)):
        return Collage(listed.word)
    sense = reading.sense.number if reading and reading.synset else listed.hint
    collage = explain_in(listed.word, collection, TILES, sense=sense)
    collage.definition = listed.definition or collage.definition
    return collage


def glossary_entries(words: Sequence[GlossaryWord]) -> list[GlossaryEntry]:
    from limner.words.drawing.poster import mosaic

    def entry(word: GlossaryWord) -> GlossaryEntry:
        pictures = [relocated(fetched(picture)) for picture in word.pictures]
        width = TILE_WIDTH * min(len(pictures), TILES)
        image, credit = mosaic(pictures, width, in_a_row=True) if pictures else (None, "")
        return GlossaryEntry(word.word, word.forms, word.definition, image, credit)

    return list(map(entry, words))


def uses_of(term: str, article: Article) -> Uses:
    """Where the text has it, in any of its forms: "ran" for "run"."""
    stem = analyser(article.language).stem

    def bases(word: str) -> set[str]:
        if article.language != "en":
            return {stem(word)}
        return {word, *(b for part in wordnet.PARTS_OF_SPEECH for b in wordnet.lemmas(word, part))}

    wanted = [word.lower() for word in _WORD.findall(term.removeprefix("to "))]
    uses = []
    for sentence in article.sentences if wanted else ():
        tokens = list(_WORD.finditer(sentence))
        for start in range(len(tokens) - len(wanted) + 1):
            run = tokens[start : start + len(wanted)]
            if all({w, stem(w)} & bases(t[0].lower()) for w, t in zip(wanted, run, strict=True)):
                uses.append((sentence[run[0].start() : run[-1].end()], sentence))
    return uses


def hard_terms(sentences: Sequence[str]) -> dict[str, Uses]:
    """Rare nouns of one or two words that name things, each with its spellings and sentences."""
    uses = defaultdict(list)
    for sentence in sentences:
        tokens, covered = list(_WORD.finditer(sentence)), 0
        for index, token in enumerate(tokens):
            pair = sentence[token.start() : tokens[min(index + 1, len(tokens) - 1)].end()]
            form = pair if wordnet.lemmas(pair.lower()) else token[0]
            if token.start() >= covered:
                covered, term = token.start() + len(form), wordnet.lemma(fold(form.lower()))
                is_name = index > 0 and form[0].isupper()
                if not is_name and _is_hard_thing(term):
                    uses[term].append((form, sentence))
    return uses


def _hardness(term: str) -> float:
    return float(rarity(analyser("en").stems(term)).max(initial=0))


def _is_hard_thing(term: str) -> bool:
    return (
        len(term) >= SHORTEST
        and term.split()[0] not in ENGLISH_STOP_WORDS
        and sum(wordnet.uses(term, part) for part in wordnet.PARTS_OF_SPEECH) <= MOST_USES + 1
        and any(sense.category in wordnet.THINGS for sense in wordnet.senses(term)[:2])
        and _hardness(term) >= LEAST_RARITY
        and not _is_comparative(term)
    )


def _is_comparative(term: str) -> bool:
    """WordNet has "lighter" only as a noun."""
    return term.endswith("er") and wordnet.uses(term, wordnet.ADJECTIVE) > MOST_USES
