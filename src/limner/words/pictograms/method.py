"""A word's collage from the built-in pictograms. It needs no library and no model."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from limner.language import wordnet
from limner.library.collection import Collection
from limner.pictures.record import Picture
from limner.words.collage import Collage
from limner.words.everyday import everyday_senses, listed
from limner.words.pictograms.drawings import drawing
from limner.words.pictograms.translating import LANGUAGES, is_english, translated
from limner.words.query import Query
from limner.words.readings import Readings
from limner.words.senses import Reading
from limner.words.tile import MOST_OTHERS, Tile

KIND_DEPTH, MOST_KINDS = 8, 2500
LIKELY = 0.3  # A sense that is less usual than this is shown only when it is asked for.
_PLAIN_VERB = re.compile(
    r"(?:to )?(be|feel|do|drink|drive|eat|go|have|play|read|ride|take|watch|wear)"
    r"(?: to| by)?(?: an?| the| your| some)? (.+)"
)

Allowed = Callable[[list[Picture]], list[Picture]]


def pictogram_collage(query: Query, n: int, allowed: Allowed, language: str = "") -> Collage:
    """`language` is that of the word, if it is known not to be English."""
    named = next((code for code, name in LANGUAGES.items() if name == query.hint.lower()), "")
    language = named or language
    if (language or not is_english(query.word)) and (found := translated(query.word, language)):
        english = _collage(Query(found.english), n, allowed)
        tiles = [replace(tile, keywords=(query.word,)) for tile in english.tiles]
        return Collage(query.word, tiles=tiles, hint=query.label)
    if language:  # It may be spelt like an English word, but it is none.
        return Collage(query.word, hint=query.label)
    collage = _collage(query, n, allowed)
    if not collage.tiles and (shown := _shown_in_phrase(query)):
        return replace(collage, tiles=_collage(shown, n, allowed).tiles)
    # "Milch" and "Tasse" are English too, but nobody uses them.
    is_rare = all(wordnet.uses(query.headword, part) <= 1 for part in wordnet.PARTS_OF_SPEECH)
    if not collage.tiles and is_rare and query.word.istitle() and translated(query.word, "de"):
        return pictogram_collage(query, n, allowed, "de")
    return collage


def _shown_in_phrase(query: Query) -> Query | None:
    """What follows a verb that adds nothing to a picture: "play football", "go swimming"."""
    phrase = _PLAIN_VERB.fullmatch(query.word.lower())
    if not phrase or query.all_senses or query.hint:
        return None
    part = wordnet.ADJECTIVE if phrase[1] in ("be", "feel") else ""
    return Query(phrase[2], part_of_speech=part)


def _collage(query: Query, n: int, allowed: Allowed) -> Collage:
    readings = Readings.of(query, Collection())
    everyday = everyday_senses(query.headword)
    drawn = [
        _allowed(list(_tiles(reading)), allowed)
        if index == 0 or reading.synset in everyday or reading.prior >= LIKELY
        else []
        for index, reading in enumerate(readings.all)
    ]
    chosen = 0 if query.hint else next((index for index, tiles in enumerate(drawn) if tiles), 0)
    tiles = drawn[chosen] if drawn else []
    named = None if tiles or query.hint or query.wanted_part else drawing(query.word)
    if named and allowed([named]):
        return Collage(query.word, tiles=[Tile(named, (query.word,))])
    collage = readings.collage(chosen, list(map(len, drawn)), is_shown=bool(tiles))
    collage.tiles = tiles[:n]
    if tiles:
        collage.tiles[0] = replace(
            tiles[0], others=tuple(t.picture for t in tiles[n:][:MOST_OTHERS])
        )
    return collage


def _allowed(tiles: list[Tile], allowed: Allowed) -> list[Tile]:
    kept = {picture.id for picture in allowed([tile.picture for tile in tiles])} if tiles else ()
    return [tile for tile in tiles if tile.picture.id in kept]


def _tiles(reading: Reading) -> Iterator[Tile]:
    """Its own drawings, and then one of each of its kinds."""
    if not (sense := reading.synset):
        return
    word = wordnet.lemma(reading.query.headword, sense.part_of_speech)
    found = [(word, name) for name in listed(sense, word).drawings]
    own = len(found)
    if wordnet.is_thing(sense):
        kinds = map(listed, islice(wordnet.hyponyms(sense, KIND_DEPTH), MOST_KINDS))
        commonest = sorted(
            (kind for kind in kinds if kind.drawings),
            key=lambda kind: -wordnet.uses(kind.word, wordnet.NOUN),
        )
        found += [(kind.word, name) for kind in commonest for name in kind.drawings[:1]]
    seen = set()
    for place, (word, name) in enumerate(found):
        if (picture := drawing(name)) and picture.id not in seen:
            seen.add(picture.id)
            # Unicode calls the caterpillar "bug".
            is_telling = sense.part_of_speech != wordnet.NOUN or word in name or 0 < place < own
            yield Tile(picture, (picture.title.lower() if is_telling else word,))
