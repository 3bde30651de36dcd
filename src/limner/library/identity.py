"""A picture is known by its content: its id follows a rename, and never passes to another."""

import os
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from limner.library.catalog import Catalog
from limner.library.entry import digest, field_texts
from limner.library.rows import Row


class Identifier:
    """Gives ids to the files that one run reads. `in_doubt` are the keys changed or gone."""

    def __init__(self, catalog: Catalog, in_doubt: Collection[str]) -> None:
        self._catalog, self._in_doubt = catalog, in_doubt
        self._given: set[int] = set()

    def identified(self, row: Row) -> Row:
        content = row.picture.content
        before = self._catalog.at(row.source, row.key) if row.key in self._in_doubt else None
        first = self._catalog.first_id(content)
        choices = [digest(content) if first is None else first]
        # New bytes and the same pixels: only its metadata was edited.
        edited = before and first is None and before.signature == row.signature
        if before and (edited or before.picture.content == content):
            choices.insert(0, before.id)
        # A second file with the same bytes may have other words, and so needs an id of its own.
        spare = digest(content, str(row.source), row.key)
        while not self._is_free(id := choices.pop(0) if choices else spare, row):
            spare += id == spare
        self._given.add(id)
        return row._replace(picture=replace(row.picture, id=f"{id:016x}"))

    def _is_free(self, id: int, row: Row) -> bool:
        return id not in self._given and all(
            holder.source == row.source
            and holder.key in self._in_doubt
            and (holder.key == row.key or holder.picture.content == row.picture.content)
            for holder in self._catalog.get([id])
        )


def mark_doubles(catalog: Catalog) -> None:
    """A file that two sources list counts once, as the one that says more about it has it."""
    by_file = defaultdict(list)
    for row in catalog.shared_by_sources() if len(catalog.sources()) > 1 else ():
        by_file[os.path.realpath(row.picture.path or row.key)].append(row)
    ranked = (sorted(rows, key=_worth, reverse=True) for rows in by_file.values())
    catalog.set_doubles(row.id for rows in ranked for row in rows[1:])


def _worth(row: Row) -> tuple[object, ...]:
    picture = row.picture
    rights = bool(picture.licence.name), bool(picture.creator or picture.credit)
    return picture.has_caption, rights, len("".join(field_texts(picture))), row.id
