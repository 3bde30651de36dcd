"""The file in which work is kept: each piece with its history, under a revision."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from limner.errors import LimnerError
from limner.files import reason

FORMAT = 1
STEPS = 100  # That can be undone.
AMEND = "amend"  # A gesture that joins the present step, whatever made that.
DERIVED = "derived"  # Joins it too, and is no new revision: it can be made again if it is lost.
DAYS_IN_BIN = 30
_DAY = 86_400

# A state is JSON, which names pictures by id and files by digest. `pictures` has each as it was
# last seen, so that one which has left the library can still be named.
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS works (
    id TEXT PRIMARY KEY, library TEXT, kind TEXT, name TEXT, title TEXT, pictures INTEGER,
    revision INTEGER, step INTEGER, changed REAL, discarded REAL);
CREATE TABLE IF NOT EXISTS steps (
    work TEXT REFERENCES works ON DELETE CASCADE, number INTEGER, gesture TEXT, summary TEXT,
    state TEXT, PRIMARY KEY (work, number));
CREATE TABLE IF NOT EXISTS files (work TEXT, digest TEXT, added REAL, data BLOB,
    PRIMARY KEY (work, digest));
CREATE TABLE IF NOT EXISTS pictures (id TEXT PRIMARY KEY, record TEXT);
PRAGMA user_version = {FORMAT};
"""
_ITEMS = """
SELECT id, kind, name, title, pictures, revision, discarded IS NOT NULL AS discarded,
    library = :library AS here,
    EXISTS (SELECT 1 FROM steps WHERE work = id AND number < step) AS can_undo,
    EXISTS (SELECT 1 FROM steps WHERE work = id AND number > step) AS can_redo
FROM works"""


class Summary(BaseModel):
    kind: Literal["document", "word", "list", "preferences"]
    name: str = ""
    title: str = ""
    pictures: int = 0


class Item(Summary):
    id: str
    revision: int = Field(default=0, description="Grows with every change, and with every undo.")
    discarded: bool = False
    here: bool = Field(default=True, description="Whether it was last changed with this library.")
    can_undo: bool = False
    can_redo: bool = False


class Step(NamedTuple):
    summary: Summary
    state: str
    pictures: Mapping[str, str]  # Their records, by id.


class Store:
    """Threads may share it, and several servers its file. `library` names this server's."""

    def __init__(self, folder: Path, library: str) -> None:
        self.path, self._library = folder / "work.sqlite", library
        self._lock = RLock()
        self._connection: sqlite3.Connection | None = None

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    @contextmanager
    def _transaction(self, kind: str = "IMMEDIATE") -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                connection = self._connection = self._connection or self._opened()
                with connection:
                    connection.execute(f"BEGIN {kind}")
                    yield connection
        except (OSError, sqlite3.Error) as problem:
            fact = f"Your work cannot be kept in {self.path}: {reason(problem)}."
            raise LimnerError(fact, paths=[self.path]) from problem

    def _opened(self) -> sqlite3.Connection:
        self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        self.path.touch(0o600)
        connection = sqlite3.connect(
            self.path, timeout=30, isolation_level=None, check_same_thread=False
        )
        [version] = connection.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            connection.close()
            raise LimnerError(f"Your work is kept in format {version}. Upgrade Limner to open it.")
        connection.executescript(f"PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; {_SCHEMA}")
        connection.row_factory = sqlite3.Row
        return connection

    def items(self) -> list[Item]:
        """The latest first."""
        with self._transaction("DEFERRED") as sql:
            rows = sql.execute(f"{_ITEMS} ORDER BY changed DESC", {"library": self._library})
            return [Item(**row) for row in rows]

    def read(self, id: str) -> tuple[Item, str] | None:
        with self._transaction("DEFERRED") as sql:
            names = {"id": id, "library": self._library}
            if not (row := sql.execute(f"{_ITEMS} WHERE id = :id", names).fetchone()):
                return None
            present = "SELECT state FROM steps, works WHERE id = ? AND work = id AND number = step"
            return Item(**row), sql.execute(present, [id]).fetchone()[0]

    def write(self, id: str, revision: int, step: Step, gesture: str = "") -> bool:
        """False if the work is no longer at `revision`. One gesture's steps are undone as one."""
        with self._transaction() as sql:
            found = sql.execute(
                "SELECT revision, step, gesture FROM works, steps "
                "WHERE id = ? AND work = id AND number = step",
                [id],
            ).fetchone()
            present, number, last_gesture = found or (0, 0, "")
            if present != revision:
                return False
            sql.executemany("REPLACE INTO pictures VALUES (?, ?)", step.pictures.items())
            if gesture == DERIVED:
                amend = "UPDATE steps SET state = ? WHERE work = ? AND number = ?"
                sql.execute(amend, [step.state, id, number])
                return True
            if gesture == AMEND:
                gesture = last_gesture
            elif not gesture or gesture != last_gesture:
                number += 1
            sql.execute("INSERT OR IGNORE INTO works (id, revision) VALUES (?, 0)", [id])
            stale = "DELETE FROM steps WHERE work = ? AND number NOT BETWEEN ? AND ?"
            sql.execute(stale, [id, number - STEPS, number - 1])
            row = id, number, gesture, step.summary.model_dump_json(), step.state
            sql.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?)", row)
            self._go_to(sql, id, number)
            return True

    def move_in_history(self, id: str, revision: int, steps: int) -> bool:
        """Undo or redo. False if the work is no longer at `revision`."""
        with self._transaction() as sql:
            asked = "SELECT step FROM works WHERE id = ? AND revision = ?"
            if found := sql.execute(asked, [id, revision]).fetchone():
                # What is typed after an undo must not replace the step that it led back to.
                sql.execute("UPDATE steps SET gesture = '' WHERE work = ?", [id])
                self._go_to(sql, id, found[0] + steps)
            return bool(found)

    def _go_to(self, sql: sqlite3.Connection, id: str, number: int) -> None:
        asked = "SELECT summary FROM steps WHERE work = ? AND number = ?"
        if found := sql.execute(asked, [id, number]).fetchone():
            facts = {"id": id, "step": number, "library": self._library, "now": time.time()}
            sql.execute(
                "UPDATE works SET kind = :kind, name = :name, title = :title, pictures = :pictures,"
                " step = :step, revision = revision + 1, library = :library, changed = :now,"
                " discarded = NULL WHERE id = :id",
                json.loads(found[0]) | facts,
            )

    def discard(self, id: str, discarded: bool) -> None:
        with self._transaction() as sql:
            when = time.time() if discarded else None
            sql.execute("UPDATE works SET discarded = ? WHERE id = ?", [when, id])

    def tidy(self) -> None:
        """Delete what has been in the bin for long enough, and files that no step names."""
        with self._transaction() as sql:
            now = time.time()
            sql.execute("DELETE FROM works WHERE discarded < ?", [now - DAYS_IN_BIN * _DAY])
            sql.execute(
                "DELETE FROM files WHERE added < ? AND NOT EXISTS "
                "(SELECT 1 FROM steps WHERE steps.work = files.work AND instr(state, digest))",
                [now - _DAY],
            )

    def put_file(self, id: str, data: bytes) -> str:
        digest = hashlib.sha256(data).hexdigest()
        with self._transaction() as sql:
            sql.execute("REPLACE INTO files VALUES (?, ?, ?, ?)", [id, digest, time.time(), data])
        return digest

    def file(self, id: str, digest: str) -> bytes:
        with self._transaction("DEFERRED") as sql:
            asked = "SELECT data FROM files WHERE work = ? AND digest = ?"
            return bytes(sql.execute(asked, [id, digest]).fetchone()[0])

    def update_records(self, pictures: Mapping[str, str]) -> None:
        with self._transaction() as sql:
            sql.executemany("REPLACE INTO pictures VALUES (?, ?)", pictures.items())

    def record(self, picture: str) -> str | None:
        with self._transaction("DEFERRED") as sql:
            found = sql.execute("SELECT record FROM pictures WHERE id = ?", [picture]).fetchone()
            return found and found[0]  # type: ignore[no-any-return]
