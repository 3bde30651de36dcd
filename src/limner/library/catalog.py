"""The catalog: the only truth about a library's sources, pictures and vectors."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from limner.arrays import Floats
from limner.encoders.text import WIDTH
from limner.library.database import Database
from limner.library.entry import Entry, digest, field_texts
from limner.library.filters import Filters, tag_line
from limner.pictures.licences import Licence
from limner.pictures.record import Picture, Private
from limner.sources.listing import Skipped

LATEST = 2**62  # Above every revision.
_STORED = [f.name for f in fields(Picture) if f.name not in ("id", "path", "licence", "private")]
_AMONG = "IN (SELECT value FROM json_each(?))"
_JOINED = "pictures CROSS JOIN sources ON sources.id = source"


class Source(NamedTuple):
    id: int
    location: str  # What the user named.
    root: str  # The folder that its keys are relative to; empty for an online source.


class Row(NamedTuple):
    source: int
    key: str
    stamp: str
    picture: Picture
    signature: bytes
    text_model: str = ""  # The models whose vectors for it are in the catalog.
    pixel_model: str = ""

    @property
    def text_keys(self) -> list[int]:
        """Keyed by the text, so that a moved file or a shared caption is encoded once."""
        return [digest(self.text_model, text) if text else 0 for text in field_texts(self.picture)]

    def pixel_key(self, model: str) -> int:
        """Keyed by the look rather than the bytes, which change when a caption is edited."""
        return digest(model, self.signature)


class Catalog(Database):
    def setting(self, name: str, default: str = "") -> str:
        found = self.column("SELECT value FROM settings WHERE name = ?", name)
        return str(found[0]) if found else default

    def set(self, name: str, value: str) -> None:
        self.rows("REPLACE INTO settings VALUES (?, ?)", name, value)

    @property
    def text_model(self) -> str:
        return self.setting("text_model", "english")

    def change_text_model(self, name: str) -> None:
        """Two models' vectors cannot be compared, so the old ones leave the searches at once."""
        with self.transaction():
            self.set("text_model", name)
            self.rows("UPDATE pictures SET text_model = ''")
            self.rows("UPDATE segments SET name = 'stale-' || name")

    def skipped(self, source: Source) -> list[Skipped]:
        rows = self.rows("SELECT path, reason FROM skipped WHERE source = ?", source.id)
        return [Skipped(*map(json.loads, row)) for row in rows]

    def set_skipped(self, source: Source, skipped: list[Skipped]) -> None:
        if skipped != self.skipped(source):
            # As JSON, which can hold file names that are not valid Unicode.
            rows = [(source.id, *map(json.dumps, item)) for item in skipped]
            with self.transaction():
                self.rows("DELETE FROM skipped WHERE source = ?", source.id)
                self.many("INSERT INTO skipped VALUES (?, ?, ?)", rows)

    def fingerprint(self, location: str) -> str:
        """That of the scan to which a source is up to date, if it is."""
        return self.setting(f"fingerprint {digest(location)}")

    def set_fingerprint(self, location: str, fingerprint: str) -> None:
        if fingerprint != self.fingerprint(location):  # Any write makes readers start afresh.
            self.set(f"fingerprint {digest(location)}", fingerprint)

    def sources(self) -> list[Source]:
        rows = self.rows("SELECT * FROM sources ORDER BY location")
        return [Source(id, os.fsdecode(where), os.fsdecode(root)) for id, where, root in rows]

    def source(self, location: str, root: str) -> Source:
        """Find or add a source."""
        known = self.sources()
        for source in known:
            if source.location == location:
                return source
        # A source that was re-pointed keeps the id that its first location gave it.
        source = Source(digest(location), location, root)
        while source.id in {each.id for each in known}:
            source = source._replace(id=source.id + 1)
        self.save_source(source)
        return source

    def save_source(self, source: Source) -> None:
        paths = map(os.fsencode, (source.location, source.root))
        self.rows("REPLACE INTO sources VALUES (?, ?, ?)", source.id, *paths)

    def count(self, condition: str = "1", *values: object) -> int:
        return int(self.column(f"SELECT count(*) FROM pictures WHERE {condition}", *values)[0])

    def ids(self, condition: str, *values: object) -> list[int]:
        return self.column(f"SELECT id FROM pictures WHERE {condition}", *values)

    def stamps(self, source: Source) -> dict[str, str]:
        rows = self.rows("SELECT key, stamp FROM pictures WHERE source = ?", source.id)
        return {key.decode(errors="surrogateescape"): stamp for key, stamp in rows}

    def barred(self, filters: Filters) -> list[int]:
        condition, values = filters.barred()
        if not condition:
            return []
        return self.column(f"SELECT revision FROM {_JOINED} WHERE {condition}", *values)

    def named(self, name: str, most: int) -> list[int]:
        """The ids of the pictures that a file's or folder's name, a path or an id stands for."""
        condition, values = Filters(exclude_pictures=(name,)).barred()
        sql = f"SELECT pictures.id FROM {_JOINED} WHERE {condition} LIMIT ?"
        return self.column(sql, *values, most)

    def put(self, rows: Sequence[Row], vectors: Mapping[int, Floats]) -> None:
        blobs = [(key, vector.astype("<f2").tobytes()) for key, vector in vectors.items()]
        with self.transaction():
            self.many("INSERT OR IGNORE INTO vectors VALUES (?, ?)", blobs)
            self.many(f"REPLACE INTO pictures VALUES (NULL{', ?' * 13})", list(map(_columns, rows)))

    def delete(self, source: Source, keys: Iterable[str]) -> None:
        ids = [picture_id(source.id, key) for key in keys]
        self.rows(f"DELETE FROM pictures WHERE id {_AMONG}", json.dumps(ids))

    def forget(self, source: Source) -> None:
        """Remove a source, its pictures, and every vector that no picture uses."""
        with self.transaction():
            self.rows("DELETE FROM pictures WHERE source = ?", source.id)
            self.set_fingerprint(source.location, "")
            self.rows("DELETE FROM skipped WHERE source = ?", source.id)
            self.rows("DELETE FROM sources WHERE id = ?", source.id)
            used = [key for _, rows in self.between(0) for key in _vector_keys(rows)]
            self.rows(f"DELETE FROM vectors WHERE key NOT {_AMONG}", json.dumps(used))

    def known_vectors(self, keys: Iterable[int]) -> frozenset[int]:
        return frozenset(self.column(f"SELECT key FROM vectors WHERE key {_AMONG}", _list(keys)))

    def get(self, ids: Iterable[int]) -> list[Row]:
        return self._select(f"pictures.id {_AMONG}", _list(ids))[1]

    def between(self, first: int, last: int = LATEST) -> Iterator[tuple[list[int], list[Row]]]:
        """The revisions in a range and their rows, a batch at a time."""
        condition = "revision BETWEEN ? AND ? ORDER BY revision LIMIT 2048"
        while (batch := self._select(condition, first, last))[0]:
            yield batch
            first = batch[0][-1] + 1

    def _select(self, condition: str, *values: object) -> tuple[list[int], list[Row]]:
        found = self.rows(
            "SELECT revision, pictures.id, root, record, source, key, stamp, look, text_model, "
            f"pixel_model FROM {_JOINED} WHERE {condition}",
            *values,
        )
        return [row[0] for row in found], [_row(*row[1:]) for row in found]

    def entries(self, rows: Sequence[Row]) -> list[Entry]:
        keys = _vector_keys(rows)
        blobs = dict(self.rows(f"SELECT key, vector FROM vectors WHERE key {_AMONG}", _list(keys)))
        blank = bytes(2 * WIDTH)
        texts = b"".join(blobs.get(key, blank) for n, key in enumerate(keys) if n % 4 < 3)
        pixels = (blobs.get(key) for key in keys[3::4])
        return [
            Entry(row.picture, row.signature, vectors, _floats(blob) if blob else None)
            for row, vectors, blob in zip(
                rows, _floats(texts).reshape(-1, 3, WIDTH), pixels, strict=True
            )
        ]


def picture_id(source: int, key: str) -> int:
    return digest(str(source), key)


def _vector_keys(rows: Sequence[Row]) -> list[int]:
    """Four for each row: its three texts', then its pixels'."""
    return [
        key
        for row in rows
        for key in (*row.text_keys, row.pixel_key(row.pixel_model) if row.pixel_model else 0)
    ]


def _list(numbers: Iterable[int]) -> str:
    return json.dumps(list(map(int, numbers)))


def _floats(blob: bytes) -> Floats:
    return np.frombuffer(blob, "<f2").astype(np.float32)


def _columns(row: Row) -> tuple[object, ...]:
    picture, licence = row.picture, row.picture.licence
    record: dict[str, Any] = {name: value for name in _STORED if (value := getattr(picture, name))}
    record["licence"] = licence.name, licence.url, licence.commercial, licence.modifiable
    if picture.private != Private():
        record["private"] = astuple(picture.private)
    return (
        picture_id(row.source, row.key),
        row.source,
        row.key.encode(errors="surrogateescape"),
        row.stamp,
        row.text_model,
        row.pixel_model,
        picture.has_caption,
        licence.commercial,
        licence.modifiable,
        min(picture.width, picture.height),
        tag_line(picture.tags + picture.private.tags),
        row.signature,
        json.dumps(record, separators=(",", ":")),
    )


def _row(id: int, root: bytes, record: str, source: int, key: bytes, stamp: str, *rest: Any) -> Row:
    values, name = json.loads(record), key.decode(errors="surrogateescape")
    values["licence"], values["tags"] = Licence(*values["licence"]), tuple(values.get("tags", ()))
    if "private" in values:
        parts = (tuple(part) if isinstance(part, list) else part for part in values["private"])
        values["private"] = Private(*parts)  # type: ignore[arg-type]
    path = Path(os.fsdecode(root), name) if root else None
    return Row(source, name, stamp, Picture(id=f"{id:016x}", path=path, **values), *rest)
