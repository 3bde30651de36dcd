"""Many words at once: a picture dictionary to print, or a deck of flashcards."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from limner.errors import LibraryError, LimnerError, SourceError
from limner.files import PathLike, refuse_existing, write_bytes
from limner.language.terms import words as words_in
from limner.library.filters import NO_FILTERS, Filters
from limner.library.library import Library
from limner.notices import Remedy
from limner.parallel import in_threads
from limner.progress import progress
from limner.sources.online.options import Online
from limner.storage import to_json
from limner.words.collage import Collage, checked_suffix
from limner.words.drawing.deck import TITLE, deck
from limner.words.explaining import check_options, explain, from_pictograms, has_no_pictures
from limner.words.hints import sense_defined_as
from limner.words.pictograms.translating import is_english, language_of
from limner.words.query import LONGEST, Query
from limner.words.sharing import share_out
from limner.words.wordlist import ListedWord, distinct

SUFFIXES = (".html", ".htm", ".apkg", ".pdf", ".json")
TILES = 5
NOT_FOUND = ("no-picture", "other-sense", "picture-taken")  # Notes that a pictogram makes untrue.


@dataclass
class Dictionary:
    collages: list[Collage] = field(default_factory=list)  # In the list's order, found or not.
    title: str = TITLE

    @property
    def found(self) -> list[Collage]:
        return [collage for collage in self.collages if collage.tiles]

    @property
    def missing(self) -> list[str]:
        """The words without a picture."""
        return [collage.word for collage in self.collages if not collage.tiles]

    @property
    def entries(self) -> list[Collage]:
        """Those that get a card: with a picture, a definition or a translation."""
        return [collage for collage in self.collages if collage.tiles or collage.definition]

    def to_dict(self) -> dict[str, Any]:
        collages = [collage.to_dict() for collage in self.collages]
        return {"title": self.title, "collages": collages, "missing": self.missing}

    def to_bytes(
        self, suffix: str = ".html", *, reverse: bool = False, worksheet: bool = False
    ) -> bytes:
        """As a file of that kind: .html, .apkg, .pdf or .json.

        With `reverse`, a deck also has cards from each word to its pictures. With `worksheet`, the
        PDF is a matching exercise and its key, in place of cards to cut out.
        """
        suffix = checked_kind(suffix, reverse=reverse, worksheet=worksheet)
        if suffix == ".json":
            return f"{to_json(self.to_dict())}\n".encode()
        if not self.entries:
            raise LimnerError("No picture was found for any of the words.")
        if suffix == ".apkg":
            return deck(self.entries, self.title, reverse=reverse)
        if suffix == ".pdf":
            from limner.words.drawing import sheets

            return (sheets.worksheet if worksheet else sheets.cards)(self.entries, self.title)
        from limner.words.drawing.pages import dictionary_page

        bare = [each.word for each in self.collages if not (each.tiles or each.definition)]
        return dictionary_page(self.title, self.entries, bare).encode(errors="replace")

    def write(
        self,
        out: PathLike,
        *,
        overwrite: bool = False,
        reverse: bool = False,
        worksheet: bool = False,
    ) -> Path:
        """In the format that the name's ending asks for."""
        path = Path(out)
        refuse_existing(path, overwrite)
        data = self.to_bytes(path.suffix, reverse=reverse, worksheet=worksheet)
        write_bytes(path, data, overwrite=overwrite)
        return path


def checked_kind(suffix: str, *, reverse: bool, worksheet: bool) -> str:
    if reverse:
        checked_suffix(suffix, (".apkg",), "reverse cards")
    if worksheet:
        checked_suffix(suffix, (".pdf",), "a worksheet")
    return checked_suffix(suffix, SUFFIXES, "several words")


def explain_all(
    words: Iterable[str | ListedWord],
    library: Library | None = None,
    n: int = TILES,
    method: str = "auto",
    *,
    title: str = TITLE,
    filters: Filters = NO_FILTERS,
    online: Online | Sequence[str] = (),
    look: bool = True,
    pictograms: bool = True,
) -> Dictionary:
    """A collage of up to `n` pictures for each word. A word may bring a hint: "crane (bird)".

    No picture serves two words. The built-in pictograms fill in for those that have none, unless
    `pictograms` is false.
    """
    listed = distinct([words] if isinstance(words, str) else words)
    check_options(n, method)
    pictograms = pictograms and method == "auto"
    if (is_bare := has_no_pictures(library, online)) and not pictograms:
        raise LibraryError("There are no pictures to choose from.", Remedy.ADD_PICTURES)

    english = _english_queries(listed)
    reads_english = method == "auto" and (is_bare or _language(library) == "en")
    queries = english if reads_english else [_query(each, method) for each in listed]

    def explained(each: Query) -> Collage | SourceError:
        if is_bare:
            return Collage(each.word)
        try:
            return explain(
                each.word,
                library,
                n,
                method,
                sense=each.label,
                filters=filters,
                online=online,
                look=look,
            )
        except SourceError as problem:
            return problem

    collages: list[Collage] = []
    run = map if Online.of(online).services else in_threads  # Services are asked in turn.
    with progress("Explaining", len(listed), "word") as advance:
        for each, collage in zip(listed, run(explained, queries), strict=True):
            if isinstance(collage, SourceError):  # A spent quota must not lose the words before it.
                if not collages:
                    raise collage
                collage = Collage(each.word, notes=[collage.notice])
            collages.append(collage)
            advance(1)
    share_out(collages)
    if pictograms:
        _fill_in(collages, english, n, filters)
    for each, collage in zip(listed, collages, strict=True):
        if collage.word != each.word:  # The senses are those of its translation.
            collage.word, collage.sense, collage.other_senses = each.word, None, []
        collage.hint, collage.definition = each.hint, each.definition or collage.definition
    return Dictionary(collages, title)


def _language(library: Library | None) -> str:
    return library.collection().language if isinstance(library, Library) else "en"


def _query(listed: ListedWord, method: str = "auto") -> Query:
    """With its hint, or else the sense that its own definition describes."""
    if listed.hint or method != "auto":
        return Query.parse(listed.word, listed.hint)
    return Query.parse(listed.word, sense_defined_as(Query(listed.word), listed.definition))


def _english_queries(listed: list[ListedWord]) -> list[Query]:
    """A foreign word is found by its English translation, if the list gives one."""
    english = list(map(_in_english, listed))
    foreign = [
        bool(query) and not is_english(each.word)
        for each, query in zip(listed, english, strict=True)
    ]
    is_foreign_list = 2 * sum(foreign) > len(listed)  # Then "Hose - trousers" is no pipe.
    return [
        query if query and (is_foreign or is_foreign_list) else _query(each)
        for each, query, is_foreign in zip(listed, english, foreign, strict=True)
    ]


def _in_english(listed: ListedWord) -> Query | None:
    """Its first translation, if that is an English word or a set phrase."""
    first = re.split("[,;/—]", listed.definition)[0][:LONGEST]
    query = Query.parse(first) if words_in(first.partition("(")[0]) else None
    return query if query and query.all_senses and is_english(query.word) else None


def _fill_in(collages: list[Collage], queries: list[Query], n: int, filters: Filters) -> None:
    rows = [row for row, collage in enumerate(collages) if not collage.tiles]
    language = language_of(each.word for each in queries) if rows else ""
    for row in rows:
        drawn, notes = from_pictograms(queries[row], n, filters, language), collages[row].notes
        if drawn.tiles or not notes:
            drawn.notes += [note for note in notes if getattr(note, "code", "") not in NOT_FOUND]
            drawn.phrases, drawn.notices = collages[row].phrases, collages[row].notices
            collages[row] = drawn
    share_out([collages[row] for row in rows])
