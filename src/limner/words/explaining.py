"""A word and some pictures to a Collage."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from limner.blas import one_blas_thread
from limner.errors import LimnerError
from limner.library.collection import Collection
from limner.library.filters import NO_FILTERS, Filters
from limner.library.library import Library, local_pictures
from limner.library.online.choosing import with_files
from limner.progress import count
from limner.sources.online.options import Online, notices_for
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
    online = Online.of(online)
    collection = local_pictures(library, filters, online)
    query = Query.parse(word, sense, collection.language)
    check_options(n, method, bool(query.hint))
    related: list[str] = []
    pool = None
    if online.services:
        from limner.library.online.pool import FLICKR_ON_A_PAGE, Pool

        pool = Pool(online, collection, filters)
        n = min(n, FLICKR_ON_A_PAGE) if "flickr" in online.services else n
        if query.hint_words:
            pool.add(f"{query.word} {query.hint}")
        collection, _, related = pool.gather(query.word, CANDIDATES_PER_TILE * n, 4 * n)
    collage, usable, notes = with_files(
        partial(explain_in, word, n=n, method=method, sense=sense, related=related),
        lambda collage: (tile.picture for tile in collage.tiles),
        collection,
        unfiltered=online.unfiltered,
    )
    collage.tiles = [
        replace(tile, picture=entry.picture)
        for tile in collage.tiles
        if (entry := usable.get(tile.picture.id))
    ]
    collage.notes += notes
    services = [*online.services, *(tile.picture.service for tile in collage.tiles)]
    collage.notices = notices_for(services)
    if pool:
        collage.phrases, collage.notes = pool.phrases, collage.notes + pool.notes
    return collage


def check_options(n: int, method: str, hinted: bool = False) -> None:
    if not isinstance(n, int) or not 1 <= n <= MOST_TILES:
        raise LimnerError(f"-n must be a whole number from 1 to {MOST_TILES}, not {n!r}.")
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
