"""A word and some pictures to a Collage."""

from collections.abc import Sequence
from dataclasses import replace

from limner.blas import one_blas_thread
from limner.errors import LimnerError
from limner.library.collection import Collection
from limner.library.filters import NO_FILTERS, Filters
from limner.library.in_memory import passing
from limner.library.library import Library
from limner.library.looking import can_look, looked_at
from limner.library.supply import Supply
from limner.notices import Notice, Remedy
from limner.pictures.record import Picture
from limner.progress import count
from limner.sources.online.options import Online
from limner.words.auto.candidates import Candidates
from limner.words.auto.method import auto_collage, short_list
from limner.words.collage import Collage, check_size
from limner.words.paper.method import paper_tiles
from limner.words.pictograms.method import pictogram_collage
from limner.words.pictograms.translating import in_english
from limner.words.query import Query
from limner.words.readings import Readings
from limner.words.suggestions import near_pictograms, near_words

METHODS = ("auto", "paper", "tags")
CANDIDATES_PER_TILE = 6  # From an online service, whose requests are few.


@one_blas_thread()
def explain(
    word: str,
    library: Library | None = None,
    n: int = 10,
    method: str = "auto",
    *,
    sense: str | int | None = None,
    filters: Filters = NO_FILTERS,
    online: Online | Sequence[str] = (),
    look: bool = True,
) -> Collage:
    """Up to `n` pictures that show what a word means. It has no tiles if none does.

    `sense` is a hint such as "bird" for "crane", or the number of one of `other_senses`.
    The services in `online` are sent the word and its hint. With neither they nor a library, the
    pictures are the built-in pictograms. If the picture model is on this machine, it checks the
    likeliest pictures, unless `look` is false.
    """
    check_options(n, method, bool(Query.parse(word, sense).hint))
    if method == "auto" and has_no_pictures(library, online):
        return from_pictograms(Query.parse(word, sense), n, filters)
    supply = Supply(library, filters, online)
    query = Query.parse(word, sense, supply.collection.language)
    n = supply.most_on_page(n)
    if query.hint_words:
        supply.ask(f"{query.word} {query.hint}")
    related = supply.gather(query.word, CANDIDATES_PER_TILE * n, 4 * n)
    supply.require_pictures()

    def chosen(lost: set[str]) -> Collage:
        some = supply.collection.without(int(id, 16) for id in lost) if lost else supply.collection
        return explain_in(word, some, n, method, sense=sense, related=related, look=look)

    collage, usable = supply.with_files(chosen, lambda each: (t.picture for t in each.tiles))
    collage.tiles = [
        replace(tile, picture=entry.picture)
        for tile in collage.tiles
        if (entry := usable.get(tile.picture.id))
    ]
    collage.notes += supply.notes
    collage.phrases = supply.phrases
    collage.notices = supply.notices(tile.picture for tile in collage.tiles)
    return collage


def has_no_pictures(library: Library | None, online: Online | Sequence[str]) -> bool:
    is_empty = library is None or (isinstance(library, Library) and not len(library))
    return is_empty and not Online.of(online).services


def check_options(n: int, method: str, hinted: bool = False) -> None:
    check_size(n)
    if method not in METHODS:
        raise LimnerError(f"The method is one of {', '.join(METHODS)}, not {method!r}.")
    if hinted and method != "auto":
        raise LimnerError(f"The method `{method}` does not tell senses apart. Use `auto`.")


def from_pictograms(query: Query, n: int, filters: Filters, language: str = "") -> Collage:
    def allowed(pictures: list[Picture]) -> list[Picture]:
        return pictures if filters == NO_FILTERS else passing(pictures, filters)

    collage = pictogram_collage(query, n, allowed, language)
    if not collage.tiles:
        collage.suggestions = near_pictograms(query)
        collage.notes += [_nothing_found(collage, query, Remedy.ADD_PICTURES), *_senses(collage)]
    return collage


def explain_in(
    word: str,
    collection: Collection,
    n: int = 10,
    method: str = "auto",
    *,
    sense: str | int | None = None,
    related: Sequence[str] = (),
    look: bool = False,
) -> Collage:
    """`related` are a service's related tags; without them, those of the collection are used."""
    query = Query.parse(word, sense, collection.language)
    check_options(n, method, bool(query.hint))
    if method != "auto":
        collage = Readings.of(query, collection).without_pictures()
        collage.method, collage.sense, collage.other_senses = method, None, []
        collage.tiles, collage.notes = paper_tiles(
            query, collection, n, related, filtered=method == "paper"
        )
    elif english := _translation(query, collection):
        found = _auto(Query(english), collection, n, related, look)
        collage = Collage(query.word, tiles=found.tiles)
    else:
        collage = _auto(query, collection, n, related, look)
    if not collage.tiles:
        is_pictured = any(other.pictures for other in collage.other_senses)
        collage.suggestions = [] if is_pictured else near_words(query, collection)
        collage.notes.append(_nothing_found(collage, query))
    elif len(collage.tiles) < n:
        fact = f"Found only {count(len(collage.tiles), 'picture')} of “{query.word}”."
        collage.notes.append(Notice("few-pictures", fact))
    collage.notes += _senses(collage)
    return collage


def _auto(
    query: Query, collection: Collection, n: int, related: Sequence[str], look: bool
) -> Collage:
    candidates = Candidates.gather(Readings.of(query, collection))
    encoder = collection.encoders.pictures
    # Vectors of another model cannot be mixed with this one's.
    if look and not encoder.download and (collection.sees or not collection.has_pixels):
        unseen = short_list(candidates, n, related)
        if unseen and can_look(encoder):
            candidates = candidates.with_pixels(looked_at(unseen, encoder))
    return auto_collage(candidates, n, related)


def _translation(query: Query, collection: Collection) -> str:
    """Of a foreign word that no picture's text has, for a library in English."""
    if query.language != "en" or query.hint or collection.frequency(query.stems).any():
        return ""
    return in_english(query.word)


def _nothing_found(collage: Collage, query: Query, remedy: Remedy | None = None) -> Notice:
    hint = f" ({query.hint})" if query.hint else ""
    advice = f" Try {', '.join(collage.suggestions)}." if collage.suggestions else ""
    return Notice("no-picture", f"No picture of “{query.word}”{hint} was found.{advice}", remedy)


def _senses(collage: Collage) -> list[Notice]:
    return [
        Notice(
            "other-sense",
            f"Sense {other.number} has {count(other.pictures, 'picture')}: {other.definition}.",
        )
        for other in collage.other_senses[:3]
        if other.pictures > bool(collage.tiles)
    ]
