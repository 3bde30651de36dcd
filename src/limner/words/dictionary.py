"""Many words at once: a picture dictionary to print, or a deck of flashcards."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from limner.errors import LimnerError, SourceError
from limner.files import PathLike, refuse_existing, write_bytes
from limner.library.filters import NO_FILTERS, Filters
from limner.library.library import Library
from limner.parallel import in_threads
from limner.progress import progress
from limner.sources.online.options import Online
from limner.storage import to_json
from limner.words.collage import Collage, checked_suffix
from limner.words.drawing.deck import TITLE, deck
from limner.words.explaining import check_options, explain
from limner.words.wordlist import ListedWord, distinct

SUFFIXES = (".html", ".htm", ".apkg", ".json")
TILES = 5


@dataclass
class Dictionary:
    collages: list[Collage] = field(default_factory=list)  # In the list's order, found or not.
    title: str = TITLE

    @property
    def found(self) -> list[Collage]:
        return [collage for collage in self.collages if collage.tiles]

    @property
    def missing(self) -> list[str]:
        return [collage.word for collage in self.collages if not collage.tiles]

    def to_dict(self) -> dict[str, Any]:
        collages = [collage.to_dict() for collage in self.collages]
        return {"title": self.title, "collages": collages, "missing": self.missing}

    def to_bytes(self, suffix: str = ".html") -> bytes:
        """As a file of that kind: .html, .apkg or .json."""
        suffix = checked_suffix(suffix, SUFFIXES, "several words")
        if suffix == ".json":
            return f"{to_json(self.to_dict())}\n".encode()
        if not self.found:
            raise LimnerError("No picture was found for any of the words.")
        if suffix == ".apkg":
            return deck(self.found, self.title)
        from limner.words.drawing.pages import dictionary_page

        return dictionary_page(self.title, self.found, self.missing).encode(errors="replace")

    def write(self, out: PathLike, *, overwrite: bool = False) -> Path:
        """In the format that the name's ending asks for."""
        path = Path(out)
        refuse_existing(path, overwrite)
        write_bytes(path, self.to_bytes(path.suffix), overwrite=overwrite)
        return path


def explain_all(
    words: Iterable[str | ListedWord],
    library: Library | None = None,
    n: int = TILES,
    method: str = "auto",
    *,
    title: str = TITLE,
    filters: Filters = NO_FILTERS,
    online: Online | Sequence[str] = (),
) -> Dictionary:
    """A collage of up to `n` pictures for each word. A word may bring a hint: "crane (bird)"."""
    listed = distinct([words] if isinstance(words, str) else words)
    check_options(n, method)

    def explained(each: ListedWord) -> Collage | SourceError:
        try:
            return explain(
                each.word, library, n, method, sense=each.hint, filters=filters, online=online
            )
        except SourceError as problem:
            return problem

    collages: list[Collage] = []
    run = map if Online.of(online).services else in_threads  # Services are asked in turn.
    with progress("Explaining", len(listed), "word") as advance:
        for each, collage in zip(listed, run(explained, listed), strict=True):
            if isinstance(collage, SourceError):  # A spent quota must not lose the words before it.
                if not collages:
                    raise collage
                collage = Collage(each.word, notes=[str(collage)])
            collage.definition = each.definition or collage.definition
            collages.append(collage)
            advance(1)
    return Dictionary(collages, title)
