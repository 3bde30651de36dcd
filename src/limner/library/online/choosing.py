"""Choosing again until every chosen picture has a file, and none proves to be a copy."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from limner.errors import PictureError
from limner.library.collection import Collection
from limner.library.entry import Entry, copies_among
from limner.parallel import in_threads
from limner.pictures.record import Picture

ROUNDS = 6
PATIENCE = 60  # Seconds, after which what has been fetched must do.

Result = TypeVar("Result")


def with_files(
    choose: Callable[[Collection], Result],
    pictures_of: Callable[[Result], Iterable[Picture]],
    collection: Collection,
    *,
    unfiltered: bool,
    in_use: Sequence[Entry] = (),
) -> tuple[Result, dict[str, Entry], list[str]]:
    """The last result, those of its pictures that stand, by id, and why others could not be had."""
    started, notes = time.monotonic(), []
    for _ in range(ROUNDS):
        result = choose(collection)
        chosen = collection.entries(int(picture.id, 16) for picture in pictures_of(result))
        usable: dict[str, Entry] = {}
        online = any(entry.picture.service for entry in chosen)
        run = in_threads if online else map
        for entry in run(partial(_with_file, unfiltered=unfiltered), chosen):
            if isinstance(entry, str):
                notes.append(entry)
            elif not (online and _repeats(entry, [*in_use, *usable.values()])):
                usable[entry.picture.id] = entry
        lost = [int(each.picture.id, 16) for each in chosen if each.picture.id not in usable]
        if not lost or time.monotonic() - started > PATIENCE:
            break
        collection = collection.without(lost)
    return result, usable, notes


def _with_file(entry: Entry, unfiltered: bool) -> Entry | str:
    """Or else why not."""
    picture = entry.picture
    if not picture.service:
        gone = picture.path and not picture.path.is_file()
        return f"Skipped {picture.path}: it is gone." if gone else entry
    from limner.library.online.fetching import fetched, look_at

    try:
        picture = fetched(picture, unfiltered=unfiltered)
        assert picture.path
        return replace(entry, picture=picture, signature=look_at(picture.path))
    except PictureError as problem:
        return str(problem)


def _repeats(entry: Entry, others: Sequence[Entry]) -> bool:
    """Only its file shows that an online picture is a copy of another."""
    return bool(copies_among([entry, *others])[0, 1:].any())
