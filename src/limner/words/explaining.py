"""A word and some pictures to a Collage."""

from collections.abc import Sequence
from dataclasses import replace

from limner.blas import one_blas_thread
from limner.errors import LimnerError
from limner.library.collection import Collection
from limner.library.filters import NO_FILTERS, Filters
from limner.library.library import Library
from limner.library.supply import Supply
from limner.progress import count
from limner.sources.online.options import Online
from limner.words.auto.method import auto_collage
from limner.words.collage import MOST_TILES, Collage
from limner.words.paper.method import paper_tiles
from limner.words.query import Query
from limner.words.senses import wordnet_readings
from limner.words.suggestions import near_words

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
) -> Collage:
    """Up to `n` pictures that show what a word means. It has no tiles if none does.

    `sense` is a hint such as "bird" for "crane", or the number of one of `other_senses`.
    The services in `online` are sent the word and its hint; `library` may then be None.
    """
    supply = Supply(library, filters, online)
    query = Query.parse(word, sense, supply.collection.language)
    check_options(n, method, bool(query.hint))
    n = supply.most_on_page(n)
    if query.hint_words:
        supply.ask(f"{query.word} {query.hint}")
    related = supply.gather(query.word, CANDIDATES_PER_TILE * n, 4 * n)
    supply.require_pictures()

    def chosen(lost: set[str]) -> Collage:
        some = supply.collection.without(int(id, 16) for id in lost) if lost else supply.collection
        return explain_in(word, some, n, method, sense=sense, related=related)

    collage, usable = supply.with_files(chosen, lambda each: (t.picture for t in each.tiles))
    collage.tiles = [
        replace(tile, picture=entry.picture)
        for tile in collage.tiles
        if (entry := usable.get(tile.picture.id))
    ]
    collage.notes += supply.notes
    collage.phrases, collage.notices = (
        supply.phrases,
        supply.notices(t.picture for t in collage.tiles),
    )
    return collage


def check_options(n: int, method: str, hinted: bool = False) -> None:
    if not isinstance(n, int) or not 1 <= n <= MOST_TILES:
        raise LimnerError(f"The number of tiles must be from 1 to {MOST_TILES}, not {n!r}.")
    if method not in METHODS:
        raise LimnerError(f"The method is one of {', '.join(METHODS)}, not {method!r}.")
    if hinted and method != "auto":
        raise LimnerError(f"The method `{method}` does not tell senses apart. Use `auto`.")


def explain_in(
    word: str,
    collection: Collection,
    n: int = 10,
    method: str = "auto",
    *,
    sense: str | int | None = None,
    related: Sequence[str] = (),
) -> Collage:
    """`related` are a service's related tags; without them, those of the collection are used."""
    query = Query.parse(word, sense, collection.language)
    check_options(n, method, bool(query.hint))
    if method == "auto":
        collage = auto_collage(query, collection, n, related)
    else:
        tiles, notes = paper_tiles(query, collection, n, related, filtered=method == "paper")
        definition = next((reading.sense.definition for reading in wordnet_readings(query)), "")
        collage = Collage(query.word, definition, tiles, method=method, notes=notes)
    pictured = [other for other in collage.other_senses if other.pictures]
    if not collage.tiles:
        collage.suggestions = [] if pictured else near_words(query, collection)
        hint = f" ({query.hint})" if query.hint else ""
        advice = f" Try {', '.join(collage.suggestions)}." if collage.suggestions else ""
        collage.notes.append(f"No picture of “{query.word}”{hint} was found.{advice}")
    elif len(collage.tiles) < n:
        collage.notes.append(
            f"Found only {count(len(collage.tiles), 'picture')} of “{query.word}”."
        )
    collage.notes += [
        f"Sense {other.number} has {count(other.pictures, 'picture')}: {other.definition}."
        for other in pictured[:3]
        if other.pictures > 1 or not collage.tiles
    ]
    return collage
