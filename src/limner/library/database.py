"""The catalog's SQLite file: its format, its transactions and its errors.

Only the catalog and its migrations speak SQL to it.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

from limner.errors import LibraryError
from limner.files import reason
from limner.library.filters import under

CATALOG = "catalog.sqlite"
FORMAT = 2
APPLICATION_ID = 0x4C4D4E52  # "LMNR"

# A picture's row is never updated: a change replaces it under a higher revision. So a search
# segment is a range of revisions, less those that are `retired`. `identities` has the id that each
# content was first given, and `doubles` the rows whose file another source lists too.
SCHEMA = f"""
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS sources (
    id INTEGER PRIMARY KEY, location BLOB UNIQUE NOT NULL, root BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS pictures (
    revision INTEGER PRIMARY KEY AUTOINCREMENT, id INTEGER UNIQUE NOT NULL,
    source INTEGER NOT NULL, key BLOB NOT NULL, stamp TEXT NOT NULL,
    text_model TEXT NOT NULL, pixel_model TEXT NOT NULL, captioned INTEGER NOT NULL,
    commercial INTEGER, modifiable INTEGER, short_side INTEGER NOT NULL, tags TEXT NOT NULL,
    signature BLOB NOT NULL, record TEXT NOT NULL,
    content TEXT NOT NULL DEFAULT '', taken TEXT NOT NULL DEFAULT '');
CREATE INDEX IF NOT EXISTS contents ON pictures (content);
CREATE INDEX IF NOT EXISTS times ON pictures (taken, key);
CREATE TABLE IF NOT EXISTS identities (content TEXT PRIMARY KEY, id INTEGER NOT NULL);
CREATE INDEX IF NOT EXISTS identified ON identities (id);
CREATE TABLE IF NOT EXISTS doubles (id INTEGER PRIMARY KEY);
CREATE INDEX IF NOT EXISTS stamps ON pictures (source, key, stamp);
CREATE INDEX IF NOT EXISTS work ON pictures (
    source, text_model, pixel_model, captioned, commercial);
CREATE TABLE IF NOT EXISTS vectors (key INTEGER UNIQUE NOT NULL, vector BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS skipped (source INTEGER NOT NULL, path TEXT NOT NULL, reason TEXT);
CREATE TABLE IF NOT EXISTS segments (name TEXT NOT NULL, first INTEGER, last INTEGER);
CREATE TABLE IF NOT EXISTS retired (revision INTEGER PRIMARY KEY);
CREATE TRIGGER IF NOT EXISTS retire AFTER DELETE ON pictures
    BEGIN INSERT OR IGNORE INTO retired VALUES (old.revision); END;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
"""


def is_intact(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path, timeout=30)) as connection:
            return bool(connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
    except sqlite3.DatabaseError as problem:
        return isinstance(problem, sqlite3.OperationalError)  # Busy or read-only, but not damaged.


class Database:
    """One connection that threads may share. With no path it lives in memory."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._lock = RLock()
        with self._errors():
            self._connection = sqlite3.connect(
                path or ":memory:", timeout=30, isolation_level=None, check_same_thread=False
            )
            self._connection.create_function("under", 3, under, deterministic=True)
            self._open()

    def _open(self) -> None:
        run = self._connection.execute
        version, owner, tables = run(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_user_version, pragma_application_id"
        ).fetchone()
        if tables and owner != APPLICATION_ID:
            raise LibraryError(f"{self.path} is not a Limner catalog.", paths=[self.path])
        if version > FORMAT:
            raise LibraryError(
                f"{self.path} is in format {version}, and this Limner reads up to {FORMAT}. "
                "Upgrade Limner to open it.",
                paths=[self.path],
            )
        if not tables:
            run("PRAGMA journal_mode = WAL")  # Readers go on while the writer works.
            self._connection.executescript(f"BEGIN IMMEDIATE; {SCHEMA} COMMIT;")
        run("PRAGMA synchronous = NORMAL")
        run("PRAGMA recursive_triggers = ON")  # So that REPLACE retires the row it replaces.
        run("PRAGMA cache_size = -32000")

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.Error as problem:
            message = f"Cannot use {self.path}: {reason(problem)}."
            raise LibraryError(message, paths=[self.path]) from problem

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        with self._errors(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._errors():
            return self._connection.execute(sql, values).fetchall()

    def column(self, sql: str, *values: object) -> list[Any]:
        with self._errors():
            return [row[0] for row in self._connection.execute(sql, values)]

    def many(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        with self._errors():
            self._connection.executemany(sql, rows)

    @property
    def format(self) -> int:
        return int(self.column("PRAGMA user_version")[0])

    def state(self) -> tuple[int, int]:
        """Changes whenever anyone has written."""
        return self.column("PRAGMA data_version")[0], self._connection.total_changes

    def close(self) -> None:
        with self._lock:
            self._connection.close()
