"""Words to try in place of one that has no pictures."""

from difflib import get_close_matches

from limner.language import wordnet
from limner.library.collection import Collection
from limner.words.everyday import rows_by_word
from limner.words.keywords import Keywords, is_noise, telling_words
from limner.words.meanings import meanings_of
from limner.words.query import Query

MOST = 5
SPELT_ALIKE = 0.74
NEAR = 0.45  # The least cosine of a word with a like meaning.


def near_words(query: Query, collection: Collection) -> list[str]:
    """Like spellings for an unknown word, else like meanings; all are in the pictures' text."""
    found = [] if query.is_known and query.language == "en" else _spelt_alike(query, collection)
    return list(dict.fromkeys(found or _meaning_alike(query, collection)))[:MOST]


def near_pictograms(query: Query) -> list[str]:
    """Like spellings for an unknown word, among those that have a pictogram."""
    drawn = [word for word, rows in rows_by_word().items() if rows[0].drawings]
    return (
        []
        if query.is_known or not query.stems
        else get_close_matches(query.headword, drawn, 3, SPELT_ALIKE)
    )


def _spelt_alike(query: Query, collection: Collection) -> list[str]:
    word = query.headword
    # Few misspellings get both ends wrong, and comparing with every noun takes seconds.
    nouns = [
        noun
        for noun in wordnet.nouns()
        if abs(len(noun) - len(word)) <= 2 and (noun[0] == word[0] or noun[-2:] == word[-2:])
    ]
    stems = [(query.analyser.stems(noun) or [""])[-1] for noun in nouns]
    counts = collection.frequency(stems)
    present = [noun for noun, count in zip(nouns, counts, strict=True) if count and noun != word]
    return get_close_matches(word, [*present, *_nearby(query, collection)], 3, SPELT_ALIKE)


def _meaning_alike(query: Query, collection: Collection) -> list[str]:
    nearby = [w for w in _nearby(query, collection) if not query.senses or wordnet.lemmas(w)][:40]
    asked, *others = meanings_of([query.word, *nearby], collection)
    ranked = sorted(zip((float(other @ asked) for other in others), nearby, strict=True))
    return [word for closeness, word in reversed(ranked) if closeness >= NEAR]


def _nearby(query: Query, collection: Collection) -> list[str]:
    """The keywords of the pictures that are nearest in meaning, commonest first."""
    entries = collection.entries(*collection.by_meaning(meanings_of([query.word], collection), 20))
    keywords = Keywords.of([entry.picture for entry in entries], query, telling_words, is_noise)
    return [word.lower() for word in keywords.named(range(len(keywords.shown)))]
