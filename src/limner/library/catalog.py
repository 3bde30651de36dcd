"""The catalog: the only truth about a library's sources, pictures and vectors."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from limner.arrays import Floats
from limner.library.database import Database
from limner.library.entry import Entry, digest
from limner.library.filters import Filters, id_in, tag_line
from limner.library.rows import Caption, Row, Source, from_columns, to_columns
from limner.pictures.signature import Shots
from limner.sources.listing import Skipped

LATEST = 2**62  # Above every revision.
_AMONG = "IN (SELECT value FROM json_each(?))"
_JOINED = "pictures CROSS JOIN sources ON sources.id = source"
_SINGLE = "pictures.id NOT IN doubles"

Test = tuple[str, list[object]]  # A condition, and its values.


class Counts(NamedTuple):
    pictures: int
    captioned: int
    looked_at: int
    unknown_rights: int


class Span(NamedTuple):
    """A segment's name, and the revisions that it covers."""

    name: str
    first: int
    last: int


class Catalog(Database):
    def setting(self, name: str, default: str = "") -> str:
        found = self.column("SELECT value FROM settings WHERE name = ?", name)
        return str(found[0]) if found else default

    def set(self, name: str, value: str) -> None:
        if value != self.setting(name):  # Any write makes readers start afresh.
            self.rows("REPLACE INTO settings VALUES (?, ?)", name, value)

    @property
    def language(self) -> str:
        return self.setting("language", "en")

    @property
    def text_width(self) -> int:
        return int(self.setting("text_width", "1"))

    def encoded_by(self, kind: str) -> str:
        """The key of the model behind the "text" or the "pixel" vectors."""
        return self.setting(f"{kind}_encoder")

    def encode_by(self, kind: str, model: str) -> None:
        """Two models' vectors cannot be compared, so the old ones leave the searches at once."""
        if (before := self.encoded_by(kind)) != model:
            with self.transaction():
                self.set(f"{kind}_encoder", model)
                if before:
                    self.rows(f"UPDATE pictures SET {kind}_model = ''")
                    self.rows("UPDATE segments SET name = 'stale-' || name")

    # Sources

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

    def forget(self, source: Source) -> None:
        """Remove a source, its pictures, and every vector that no picture uses."""
        with self.transaction():
            self.rows("DELETE FROM pictures WHERE source = ?", source.id)
            self.set_fingerprint(source.location, "")
            self.rows("DELETE FROM skipped WHERE source = ?", source.id)
            self.rows("DELETE FROM sources WHERE id = ?", source.id)
            self.rows("DELETE FROM doubles")
            used = [key for _, rows in self.between(0) for key in _vector_keys(rows)]
            self.rows(f"DELETE FROM vectors WHERE key NOT {_AMONG}", json.dumps(used))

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
        self.set(f"fingerprint {digest(location)}", fingerprint)

    def stamps(self, source: Source) -> dict[str, str]:
        rows = self.rows("SELECT key, stamp FROM pictures WHERE source = ?", source.id)
        return {key.decode(errors="surrogateescape"): stamp for key, stamp in rows}

    # Pictures

    def count(self, source: Source | None = None) -> int:
        condition, values = ("source = ?", [source.id]) if source else (_SINGLE, [])
        return int(self.column(f"SELECT count(*) FROM pictures WHERE {condition}", *values)[0])

    def counts(self) -> Counts:
        [totals] = self.rows(
            "SELECT count(*), total(captioned > 0), total(pixel_model != ''), "
            f"total(commercial IS NULL) FROM pictures WHERE {_SINGLE}"
        )
        return Counts(*map(int, totals))

    def put(self, rows: Sequence[Row], vectors: Mapping[int, Floats]) -> None:
        """Each takes the place of any row with its id, or with its source and key."""
        blobs = [(key, vector.astype("<f2").tobytes()) for key, vector in vectors.items()]
        columns = list(map(to_columns, rows))
        contents = [(row.picture.content, row.id) for row in rows if row.picture.content]
        with self.transaction():
            self.many("INSERT OR IGNORE INTO vectors VALUES (?, ?)", blobs)
            self.many(
                "DELETE FROM pictures WHERE source = ? AND key = ?", [c[1:3] for c in columns]
            )
            self.many(f"REPLACE INTO pictures VALUES (NULL{', ?' * 15})", columns)
            self.many("INSERT OR IGNORE INTO identities VALUES (?, ?)", contents)

    def delete(self, source: Source, keys: Iterable[str]) -> None:
        rows = [(source.id, key.encode(errors="surrogateescape")) for key in keys]
        with self.transaction():
            self.many("DELETE FROM pictures WHERE source = ? AND key = ?", rows)

    def get(self, ids: Iterable[int]) -> list[Row]:
        return self._select(f"pictures.id {_AMONG}", _list(ids))[1]

    def at(self, source: int, key: str) -> Row | None:
        name = key.encode(errors="surrogateescape")
        return next(iter(self._select("source = ? AND key = ?", source, name)[1]), None)

    def first_id(self, content: str) -> int | None:
        """The id that this content was first given."""
        return next(iter(self.column("SELECT id FROM identities WHERE content = ?", content)), None)

    def named(self, name: str, most: int) -> list[Row]:
        """The pictures that a file's or folder's name, a path or an id stands for."""
        condition, values = _naming(name)
        return self._select(f"({condition}) AND {_SINGLE} LIMIT ?", *values, most)[1]

    def around(self, ids: Iterable[int], n: int, *, by_time: bool) -> list[int]:
        """The `n` before and after each, by the time taken or else by name within its source."""
        order, found = "taken" if by_time else "source", []
        for at in self.rows(f"SELECT {order}, key FROM pictures WHERE id {_AMONG}", _list(ids)):
            for side, direction in ("<", "DESC"), (">", "ASC"):
                found += self.column(
                    f"SELECT id FROM pictures WHERE ({order}, key) {side} (?, ?) AND {order} != '' "
                    f"ORDER BY {order} {direction}, key {direction} LIMIT ?",
                    *(*at, n),
                )
        return found

    def taken_within(self, first: str, last: str, most: int) -> list[int]:
        """From the first day to the last, and spread evenly over them if there are more."""
        sql = "SELECT id FROM pictures WHERE taken BETWEEN ? AND ? ORDER BY taken"
        ids = self.column(sql, first, f"{last}~")
        return ids[:: -(-len(ids) // most) or 1]

    def with_contents(self, contents: list[str], ids: list[int]) -> list[Row]:
        """The pictures with any of these contents, or any of these ids."""
        condition = f"content {_AMONG} OR pictures.id {_AMONG}"
        return self._select(condition, json.dumps(list(filter(None, contents))), _list(ids))[1]

    def with_file_name(self, name: str, most: int) -> list[int]:
        """With or without its ending, and with a space for any one separator."""
        pattern = re.sub(r"[\\%]", r"\\\g<0>", name.encode(errors="replace").decode()).replace(
            " ", "_"
        )
        like = "'/' || CAST(key AS TEXT) LIKE ? ESCAPE '\\'"
        patterns = f"%/{pattern}", f"%/{pattern}.%", f"%\\_{pattern}.%"
        sql = f"SELECT id FROM pictures WHERE {like} OR {like} OR {like} LIMIT ?"
        return self.column(sql, *patterns, most)

    def shared_by_sources(self) -> list[Row]:
        """The pictures whose content is in more than one source."""
        shared = "SELECT content FROM pictures WHERE content != '' GROUP BY content"
        return self._select(f"content IN ({shared} HAVING min(source) < max(source))")[1]

    def set_doubles(self, ids: Iterable[int]) -> None:
        if (wanted := sorted(ids)) != self.column("SELECT id FROM doubles ORDER BY id"):
            with self.transaction():
                self.rows("DELETE FROM doubles")
                self.many("INSERT INTO doubles VALUES (?)", [(id,) for id in wanted])

    def captioned_at_most(self, source: Source, most: Caption) -> list[Row]:
        return self._select("source = ? AND captioned <= ?", source.id, most)[1]

    def captioned_sample(self, n: int) -> list[Row]:
        return self._select("captioned ORDER BY pictures.id LIMIT ?", n)[1]

    def between(self, first: int, last: int = LATEST) -> Iterator[tuple[list[int], list[Row]]]:
        """The revisions in a range and their rows, a batch at a time."""
        condition = "revision BETWEEN ? AND ? ORDER BY revision LIMIT 2048"
        while (batch := self._select(condition, first, last))[0]:
            yield batch
            first = batch[0][-1] + 1

    def _select(self, condition: str, *values: object) -> tuple[list[int], list[Row]]:
        found = self.rows(
            "SELECT revision, pictures.id, root, record, source, key, stamp, signature, "
            f"text_model, pixel_model FROM {_JOINED} WHERE {condition}",
            *values,
        )
        return [row[0] for row in found], [from_columns(*row[1:]) for row in found]

    # Filters

    def hidden(self, filters: Filters) -> list[int]:
        """The revisions that a search under these filters must not find."""
        gone = self.column("SELECT revision FROM retired")
        gone += self.column("SELECT revision FROM doubles CROSS JOIN pictures USING (id)")
        condition, values = _barring(filters)
        return gone + self.column(f"SELECT revision FROM {_JOINED} WHERE {condition}", *values)

    def barred_shots(self, filters: Filters) -> Shots:
        condition, values = _barring(filters)
        rows = self.rows(f"SELECT signature, taken FROM {_JOINED} WHERE {condition}", *values)
        return Shots.of([row[0] for row in rows], [row[1] for row in rows])

    # Vectors

    def lacking_texts(self, source: Source, model: str) -> list[int]:
        sql = "SELECT id FROM pictures WHERE source = ? AND text_model != ?"
        return self.column(sql, source.id, model)

    def lacking_pixels(self, source: Source, model: str, most: Caption) -> list[tuple[str, int]]:
        """The key and id of those with at most such a caption, the newest first."""
        rows = self.rows(
            "SELECT key, id FROM pictures WHERE source = ? AND pixel_model != ? AND captioned <= ? "
            f"AND {_SINGLE} ORDER BY taken DESC, id",
            *(source.id, model, most),
        )
        return [(key.decode(errors="surrogateescape"), id) for key, id in rows]

    def known_vectors(self, keys: Iterable[int]) -> frozenset[int]:
        return frozenset(self.column(f"SELECT key FROM vectors WHERE key {_AMONG}", _list(keys)))

    def entries(self, rows: Sequence[Row], same_scene: float = 1) -> list[Entry]:
        keys, width = _vector_keys(rows), self.text_width
        blobs = dict(self.rows(f"SELECT key, vector FROM vectors WHERE key {_AMONG}", _list(keys)))
        blank = bytes(2 * width)
        texts = b"".join(blobs.get(key, blank) for n, key in enumerate(keys) if n % 4 < 3)
        pixels = (blobs.get(key) for key in keys[3::4])
        return [
            Entry(row.picture, row.signature, vectors, _floats(blob) if blob else None, same_scene)
            for row, vectors, blob in zip(
                rows, _floats(texts).reshape(-1, 3, width), pixels, strict=True
            )
        ]

    # Segments

    def newest_revision(self) -> int:
        return int(self.column("SELECT coalesce(max(revision), 0) FROM pictures")[0])

    def has_revisions_outside(self, first: int, last: int) -> bool:
        sql = "SELECT 1 FROM pictures WHERE revision NOT BETWEEN ? AND ? LIMIT 1"
        return bool(self.column(sql, first, last))

    def spans(self) -> list[Span]:
        return [Span(*row) for row in self.rows("SELECT * FROM segments ORDER BY first")]

    def retired_in(self, span: Span) -> int:
        sql = "SELECT count(*) FROM retired WHERE revision BETWEEN ? AND ?"
        return int(self.column(sql, span.first, span.last)[0])

    def save_span(self, span: Span) -> None:
        """It replaces those that it covers."""
        with self.transaction():
            self.rows("DELETE FROM segments WHERE first BETWEEN ? AND ?", *span[1:])
            self.rows("DELETE FROM retired WHERE revision BETWEEN ? AND ?", *span[1:])
            self.rows("INSERT INTO segments VALUES (?, ?, ?)", *span)


def _barring(filters: Filters) -> Test:
    """Holds for the pictures that are ruled out."""
    limits = {
        "commercial IS NOT ?": filters.commercial,
        "modifiable IS NOT ?": filters.modifiable,
        "short_side < ?": filters.min_size,
        # A picture that is known only by its year or month passes if any of that is in range.
        "substr(taken || '~', 1, 10) < ? OR taken = ''": filters.since,
        "substr(taken, 1, 10) > ? OR taken = ''": filters.until,
    }
    tests: list[Test] = [(test, [value]) for test, value in limits.items() if value]
    tags = (tag for each in filters.exclude_tags for tag in each.split(",") if tag.strip())
    tests += [("instr(tags, ?)", [tag_line([tag])]) for tag in tags]
    tests += [("under(root, key, ?)", [os.fsencode(path)]) for path in filters.exclude_folders]
    tests += map(_naming, filters.exclude_pictures)
    if filters.only_pictures:
        condition, values = _any(list(map(_naming, filters.only_pictures)))
        tests.append((f"NOT {condition}", values))
    return _any(tests)


def _naming(name: str) -> Test:
    by_path: Test = "under(root, key, ?)", [os.fsencode(name)]
    if (id := id_in(name)) is None:
        return by_path
    by_id = "pictures.id = ? OR content IN (SELECT content FROM identities WHERE id = ?)"
    return by_id, [id, id]


def _any(tests: Sequence[Test]) -> Test:
    """As one list, since SQLite limits the depth of a chain of ORs."""
    conditions = ", ".join(f"({condition}) IS TRUE" for condition, _ in tests)
    return f"1 IN ({conditions})", [value for _, values in tests for value in values]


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
