"""Online pictures that are in no library, kept in the cache so that an id is enough to name one."""

import json
from dataclasses import dataclass, replace

from limner.errors import LimnerError
from limner.pictures.record import Picture
from limner.sources.online import cache
from limner.storage import from_plain, to_json

FORMAT = 1


@dataclass(frozen=True)
class _Record:
    picture: Picture
    format: int = FORMAT


def remember(picture: Picture) -> None:
    record = _Record(replace(picture, path=None))
    cache.remember(cache.path_for("records", picture.id), to_json(record, None).encode())


def recall(id: str) -> Picture | None:
    try:
        data = json.loads(cache.read(cache.path_for("records", id)) or b"")
        return from_plain(data, _Record, FORMAT, "record", LimnerError).picture
    except LimnerError, ValueError:
        return None
