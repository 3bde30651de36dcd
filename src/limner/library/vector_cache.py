"""Vectors that any library on this machine has made, so that no picture is encoded twice."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress

import numpy as np

from limner import settings
from limner.arrays import Floats


def recall(keys: Iterable[int]) -> dict[int, Floats]:
    sql = "SELECT * FROM vectors WHERE key IN (SELECT value FROM json_each(?))"
    rows = []
    with suppress(sqlite3.Error, OSError), _opened() as cache:
        rows = cache.execute(sql, [json.dumps(list(keys))]).fetchall()
    return {
        key: np.frombuffer(blob, "<f2").astype(np.float32)
        for key, blob, checksum in rows
        if isinstance(blob, bytes) and zlib.crc32(blob) == checksum
    }


def remember(vectors: Mapping[int, Floats]) -> None:
    """A full or read-only cache costs only time, so it stops no job."""
    blobs = ((key, vector.astype("<f2").tobytes()) for key, vector in vectors.items())
    rows = [(key, blob, zlib.crc32(blob)) for key, blob in blobs]
    with suppress(sqlite3.Error, OSError), _opened() as cache:
        cache.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", rows)


@contextmanager
def _opened() -> Iterator[sqlite3.Connection]:
    path = settings.cache_folder() / "vectors.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path)) as cache, cache:
            cache.execute("PRAGMA synchronous = OFF")  # Damage is noticed, and mended.
            cache.execute(
                "CREATE TABLE IF NOT EXISTS vectors (key INTEGER PRIMARY KEY, vector, sum)"
            )
            yield cache
    except sqlite3.DatabaseError as problem:
        if not isinstance(problem, sqlite3.OperationalError):  # Damaged, rather than busy or full.
            path.unlink()
        raise
