"""A text's hard words that pictures can explain, each with a small collage and a definition."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from math import log

from limner.articles.article import Article
from limner.documents.model import Document, GlossaryEntry
from limner.language import wordnet
from limner.language.rarity import rarity
from limner.language.terms import ENGLISH_STOP_WORDS, analyser, fold
from limner.library.collection import Collection
from limner.library.online.fetching import fetched
from limner.parallel import in_threads
from limner.pictures.record import Picture

MOST_WORDS = 12
TILES = 3
MOST_TILES = 12  # In an edited plan. The layout takes cubic time.
WIDTH = 640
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
    document: Document, collection: Collection, most: int = MOST_WORDS
) -> list[GlossaryWord]:
    """In alphabetical order. WordNet is English, so other texts get none."""
    from limner.words.explaining import explain_in
    from limner.words.query import Query
    from limner.words.senses import sense_in_context

    article = Article.of(document)
    if article.language != "en" or collection.language != "en":
        return []
    uses = hard_terms(article.sentences)
    terms = sorted(uses, key=lambda term: -_hardness(term) * (2 + log(len(uses[term]))))
    if not collection.sees:
        stems = analyser("en").stems
        terms = [term for term in terms if collection.frequency(stems(term)).all()]

    def explained(term: str) -> GlossaryWord | None:
        context = " ".join(dict.fromkeys(sentence for _, sentence in uses[term][:3]))
        reading = sense_in_context(Query(term), context, collection)
        if not (reading.synset and wordnet.is_thing(reading.synset)):
            return None
        collage = explain_in(term, collection, TILES, sense=reading.sense.number)
        pictures = tuple(tile.picture for tile in collage.tiles)
        forms = tuple(dict.fromkeys(form for form, _ in uses[term]))
        return GlossaryWord(term, forms, collage.definition, pictures) if pictures else None

    # Each try is a whole collage, so their number is bounded.
    found = islice(filter(None, in_threads(explained, terms[: 3 * most])), most)
    return sorted(found, key=lambda each: each.word)


def glossary_entries(words: Sequence[GlossaryWord]) -> list[GlossaryEntry]:
    from limner.words.drawing.poster import mosaic

    return [
        GlossaryEntry(
            each.word,
            each.forms,
            each.definition,
            *mosaic(list(map(fetched, each.pictures)), WIDTH),
        )
        for each in words
        if each.pictures
    ]


def hard_terms(sentences: Sequence[str]) -> dict[str, list[tuple[str, str]]]:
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
    entry = wordnet.look_up(term)
    return (
        len(term) >= SHORTEST
        and term.split()[0] not in ENGLISH_STOP_WORDS
        and sum(entry.uses) + entry.other_uses <= MOST_USES
        and any(sense.category in wordnet.THINGS for sense in wordnet.senses(term)[:2])
        and _hardness(term) >= LEAST_RARITY
        and not _is_comparative(term)
    )


def _is_comparative(term: str) -> bool:
    """WordNet has "lighter" only as a noun."""
    bases = (term[:-2], term[:-1]) if term.endswith("er") else ()
    return any(wordnet.look_up(base).other_uses > MOST_USES for base in bases)
