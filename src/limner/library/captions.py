"""The words that a user has given their pictures. They are kept apart from all that is derived."""

import csv
import io
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from limner.errors import LibraryError, LimnerError, OutputError
from limner.library.catalog import Catalog
from limner.library.entry import digest
from limner.library.rows import Row
from limner.pictures.record import Picture
from limner.pictures.wording import MAX_LENGTH, tidy
from limner.storage import load_versioned, save_versioned, to_json

FORMAT = 1
FILE = "captions.json"


@dataclass(frozen=True)
class Words:
    """None leaves what the file or its manifest says."""

    caption: str | None = None
    alt: str | None = None
    tags: tuple[str, ...] | None = None

    @classmethod
    def checked(cls, caption: object, alt: object, tags: object) -> Words:
        listed = (
            [tags] if isinstance(tags, str) else list(tags) if isinstance(tags, Iterable) else tags
        )
        texts = [caption, alt, *(listed if isinstance(listed, list) else [listed])]
        if not all(
            each is None or (isinstance(each, str) and len(each) <= MAX_LENGTH) for each in texts
        ):
            raise LimnerError(f"Give words as text, of at most {MAX_LENGTH:,} characters.")
        lines = [None if each is None else tidy(str(each)) for each in texts]
        split = (tag.strip() for line in lines[2:] for tag in re.split("[,;]", line or ""))
        return cls(
            lines[0], lines[1], None if tags is None else tuple(dict.fromkeys(filter(None, split)))
        )

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def updated(self, newer: Words) -> Words:
        return replace(self, **newer.given)


@dataclass(frozen=True)
class Captioned:
    """An edit of a file's metadata changes its content, but not its id, or its name and pixels."""

    content: str
    id: str
    likeness: str
    words: Words


@dataclass
class Captions:
    pictures: list[Captioned] = field(default_factory=list)
    format: int = FORMAT

    def __post_init__(self) -> None:
        self._by_key = {
            key: each
            for each in self.pictures
            for key in (each.content, each.id, each.likeness)
            if key
        }

    @classmethod
    def load(cls, path: Path) -> Captions:
        if not path.exists():
            return cls()
        return load_versioned(path, cls, FORMAT, "file of captions", LibraryError)

    def save(self, path: Path) -> None:
        save_versioned(path, self, overwrite=True)

    def of(self, row: Row) -> Words:
        found = self._find(row)
        return found.words if found else Words()

    def with_words(self, row: Row, words: Words) -> Captions:
        """Words that were reset keep their entry, so that every library learns of the reset."""
        old = self._find(row)
        others = [each for each in self.pictures if each is not old]
        return Captions([*others, Captioned(*_keys(row), words)])

    def applied(self, row: Row) -> Row:
        """The row with its user's words, and a note of those that it was read with."""
        picture, words = _as_read(row.picture), self.of(row)
        if words != Words():
            private = picture.private
            read = json.dumps([picture.caption, picture.alt, picture.tags, private.tags])
            # An outranked tag still excludes its picture.
            outranked = () if words.tags is None else picture.tags
            private = replace(private, tags=(*private.tags, *outranked), as_read=read)
            picture = replace(picture, private=private, **words.given)
        return row._replace(picture=picture)

    def rows_in(self, catalog: Catalog) -> list[Row]:
        return catalog.with_contents(
            [each.content for each in self.pictures], [int(each.id, 16) for each in self.pictures]
        )

    def _find(self, row: Row) -> Captioned | None:
        return next(filter(None, map(self._by_key.get, _keys(row))), None) if self._by_key else None


def manifest(pictures: Iterable[tuple[Picture, Words]], suffix: str) -> bytes:
    records = [
        {"file": str(p.path or p.url), "caption": w.caption, "alt": w.alt, "tags": w.tags}
        for p, w in pictures
    ]
    if suffix.lower() == ".json":
        return f"{to_json(records)}\n".encode()
    if suffix.lower() != ".csv":
        raise OutputError("To write a manifest, use a name ending in .csv or .json.")
    writer = csv.writer(table := io.StringIO())
    writer.writerow(["file", "caption", "alt", "tags"])
    for record in records:
        cells = ("; ".join(v) if isinstance(v, tuple) else v or "" for v in record.values())
        # A spreadsheet would run such a cell as a formula.
        writer.writerow(re.sub(r"^(?=[-=+@])", "'", cell) for cell in cells)
    return table.getvalue().encode("utf-8-sig", "surrogateescape")  # Excel needs the mark.


def _keys(row: Row) -> tuple[str, str, str]:
    name = row.key.rpartition("/")[2]
    return row.picture.content, row.picture.id, f"{digest(name, row.signature):x}"


def _as_read(picture: Picture) -> Picture:
    if not picture.private.as_read:
        return picture
    caption, alt, tags, private_tags = json.loads(picture.private.as_read)
    private = replace(picture.private, tags=tuple(private_tags), as_read="")
    return replace(picture, caption=caption, alt=alt, tags=tuple(tags), private=private)
