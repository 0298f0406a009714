"""The campaign file: SQLite in WAL mode, holding JSON documents and the journal."""

import json
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from mechatron.campaign import backups
from mechatron.campaign.journal import Document, Entry
from mechatron.refusal import Refusal

T = TypeVar("T")
Raw = TypeVar("Raw", str, bytes)

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"MECH")
_SCHEMA = (
    "CREATE TABLE documents (key TEXT PRIMARY KEY, body TEXT NOT NULL)",
    "CREATE TABLE journal (number INTEGER PRIMARY KEY, told INTEGER NOT NULL, body TEXT NOT NULL)",
    "CREATE INDEX players_log ON journal (number) WHERE told",
    "CREATE TABLE touched (key TEXT, number INTEGER, PRIMARY KEY (key, number)) WITHOUT ROWID",
    # What is outside the game, and so outside undo: the action in progress, drafts, settings.
    "CREATE TABLE desk (key TEXT PRIMARY KEY, body TEXT NOT NULL)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


class Store:
    def __init__(self, path: Path) -> None:
        """Open the file, or create it. One that is not a sound campaign is refused before anything is written."""
        self.path = path
        self._lock = threading.RLock()  # JupyterLab may run a widget's callback in another thread
        try:
            if path.is_dir():
                raise sqlite3.DatabaseError("it is a folder")
            if path.exists() and path.stat().st_size:
                _check(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(path, isolation_level=None, timeout=10, check_same_thread=False)
            self._db.execute("PRAGMA journal_mode = wal")
            self._db.execute("PRAGMA synchronous = full")
            self._db.execute("PRAGMA fullfsync = on")  # or macOS leaves a write in the drive's cache
            self._db.text_factory = lambda raw: self._read(bytes.decode, raw)
            self._place, self._file = path.absolute(), path.stat()
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            advice = f" {_advice(path)}" if os.path.isfile(path) else ""  # noqa: PTH113 - `is_file` can raise
            raise Refusal(
                f"{path} cannot be opened as a campaign ({cause}). It has not been changed.{advice}"
            ) from error
        with self.transaction(write=True):
            if not self._one("PRAGMA user_version"):
                for statement in _SCHEMA:
                    self._db.execute(statement)

    def close(self) -> None:
        self._db.close()

    def check_in_place(self) -> None:
        """Outside Windows an open file can be deleted, and SQLite would go on saving to what nobody can open again."""
        with suppress(OSError):
            if os.path.samestat(self._file, self._place.stat()):
                return
        raise Refusal(
            f"{self.path} has been deleted, moved or replaced, so nothing more can be saved. "
            "Put it back, or export the campaign from the Campaigns page and import that."
        )

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[None]:
        """All that is done inside sees one state of the file, and is saved whole or not at all."""
        if write:
            self.check_in_place()
        with self._lock:
            try:
                with self._db:
                    self._db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                    yield
            except sqlite3.Error as error:
                if type(error) is sqlite3.DatabaseError:  # a full disk or a lock is one of its subclasses
                    raise self._damaged() from error
                outcome = (
                    f"saved ({error}). That was not done, and all before it is safe" if write else f"read ({error})"
                )
                raise Refusal(f"{self.path.name} could not be {outcome}.") from error

    def copy_to(self, target: Path) -> None:
        with self._lock, closing(sqlite3.connect(target)) as copy:
            self._db.backup(copy)
            copy.execute("PRAGMA journal_mode = delete")  # so that it is one file

    def back_up(self) -> Path:
        try:
            return backups.rotate(self.path, self.copy_to)
        except (OSError, sqlite3.Error) as error:
            raise Refusal(f"No backup could be made in {backups.folder(self.path)} ({error}).") from error

    @property
    def data_version(self) -> int:
        """Changes whenever another connection has written."""
        with self.transaction():
            return int(self._one("PRAGMA data_version"))

    def documents(self) -> dict[str, Document]:
        return {key: self._read(json.loads, body) for key, body in self._db.execute("SELECT key, body FROM documents")}

    def entry(self, number: int) -> Entry | None:
        body = self._one("SELECT body FROM journal WHERE number = ?", number)
        return self._read(Entry.model_validate_json, body) if body else None

    def latest(self, count: int, *, told: bool = False) -> list[Entry]:
        """The newest entries, newest first: of them all, or of those that the players were `told` of."""
        return self._entries(f"SELECT body FROM journal {'WHERE told' * told} ORDER BY number DESC LIMIT ?", count)

    def since(self, number: int) -> list[Entry]:
        """That entry and all after it, oldest first."""
        return self._entries("SELECT body FROM journal WHERE number >= ? ORDER BY number", number)

    def touching(self, key: str, count: int) -> list[Entry]:
        """The newest entries that changed one document, newest first."""
        query = "SELECT body FROM touched JOIN journal USING (number) WHERE key = ? ORDER BY number DESC LIMIT ?"
        return self._entries(query, key, count)

    def append(self, entry: Entry) -> None:
        """Add an entry to the journal, and make its changes."""
        self._db.execute(
            "INSERT INTO journal VALUES (?, ?, ?)", [entry.number, bool(entry.told), entry.model_dump_json()]
        )
        for key, (_, after) in entry.changes.items():
            self._put("documents", key, after)
            self._db.execute("INSERT INTO touched VALUES (?, ?)", [key, entry.number])

    def desk(self) -> dict[str, Any]:
        return {key: self._read(json.loads, body) for key, body in self._db.execute("SELECT key, body FROM desk")}

    def from_desk(self, key: str) -> Any:
        return self._read(json.loads, self._one("SELECT body FROM desk WHERE key = ?", key) or "null")

    def to_desk(self, key: str, value: object) -> None:
        self._put("desk", key, value)

    def _entries(self, query: str, *parameters: object) -> list[Entry]:
        return [self._read(Entry.model_validate_json, body) for (body,) in self._db.execute(query, parameters)]

    def _read(self, parse: Callable[[Raw], T], body: Raw) -> T:
        """SQLite's own check does not look inside a row."""
        try:
            return parse(body)
        except ValueError as error:
            raise self._damaged() from error

    def _damaged(self) -> Refusal:
        return Refusal(f"{self.path} could not be read (it is damaged). {backups.advice(self.path)}")

    def _put(self, table: str, key: str, value: object) -> None:
        if value is None:
            self._db.execute(f"DELETE FROM {table} WHERE key = ?", [key])
        else:
            self._db.execute(f"REPLACE INTO {table} VALUES (?, ?)", [key, json.dumps(value)])

    def _one(self, query: str, *values: object) -> Any:
        row = self._db.execute(query, values).fetchone()
        return row and row[0]


def _advice(path: Path) -> str:
    """SQLite writes beside a campaign even to read it."""
    if os.access(path.parent, os.W_OK):
        return backups.advice(path)
    return "Its folder is read-only. Copy it to one that is not, and open the copy with --campaign."


def _check(path: Path) -> None:
    if path.stat().st_size == 1:  # SQLite takes such a file for an empty one, and would overwrite it
        raise sqlite3.DatabaseError("file is not a database")
    # Not `as_uri`, which makes a host of a Windows network folder, and SQLite refuses any host.
    with closing(sqlite3.connect(f"file:{quote(bytes(path), safe='')}?mode=ro", uri=True, timeout=10)) as db:
        application, version, tables, health = db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master), (SELECT * FROM pragma_quick_check)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if (application, version) == (APPLICATION_ID, FORMAT):
            db.execute("SELECT 1 FROM documents, journal, touched, desk LIMIT 0")  # fails if one has been lost
    if application != APPLICATION_ID and (application or tables or version):
        raise sqlite3.DatabaseError("it is another program’s database")
    if version > FORMAT:
        raise sqlite3.DatabaseError(
            f"it is in format {version}, from a newer version of the workbook, so update the workbook"
        )
    if health != "ok":
        raise sqlite3.DatabaseError("it is damaged")
