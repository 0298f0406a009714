"""The SQLite file itself: its tables, opening it, and telling whether it is sound.

It uses the rollback journal, so that between two steps the one file holds all of them.
"""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path
from typing import Any

from mechatron import disk
from mechatron.campaign import pictures

FORMAT = 2
APPLICATION_ID = int.from_bytes(b"MECH")
# The seal covers a picture's name, which is a digest of its content. A file that lacks this table is given it.
PICTURES = "CREATE TABLE IF NOT EXISTS pictures (name TEXT NOT NULL UNIQUE, content BLOB NOT NULL)"
SCHEMA = (
    # `total` is the sum of every row's `checksum`, and `home` is where the file was when it was last backed up.
    "CREATE TABLE seal (total INTEGER NOT NULL, home BLOB)",
    "INSERT INTO seal VALUES (0, NULL)",
    "CREATE TABLE documents (key TEXT PRIMARY KEY, body TEXT NOT NULL)",
    # What is outside the game, and so outside undo: the action in progress, drafts, settings.
    "CREATE TABLE desk (key TEXT PRIMARY KEY, body TEXT NOT NULL)",
    "CREATE TABLE journal (number INTEGER PRIMARY KEY, session INTEGER NOT NULL, told INTEGER, reverses INTEGER,"
    " body TEXT NOT NULL)",
    "CREATE INDEX by_session ON journal (session)",
    "CREATE UNIQUE INDEX players_log ON journal (told) WHERE told IS NOT NULL",
    "CREATE INDEX reversals ON journal (number, reverses) WHERE reverses IS NOT NULL",
    "CREATE TABLE touched (key TEXT, number INTEGER, PRIMARY KEY (key, number)) WITHOUT ROWID",
    PICTURES,
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)
BATCH = 200  # journal rows that are read at once. A writer waits for every reader, so no read may be long
DAMAGED = "it is damaged, or was copied while a step was being saved"
LOST_WAL = "its steps were in a file beside it whose name ends in -wal, and that is missing"
_CAUSES = {
    sqlite3.SQLITE_FULL: disk.FULL,
    sqlite3.SQLITE_READONLY: disk.READ_ONLY,
    sqlite3.SQLITE_BUSY: "another program is keeping it locked",
    sqlite3.SQLITE_CORRUPT: DAMAGED,
}


def connect(path: Path) -> sqlite3.Connection:
    """Open a file. The first read rolls back any step that was being written when its writer was killed."""
    db = sqlite3.connect(path, isolation_level=None, timeout=30, check_same_thread=False)
    db.text_factory = _decoded
    return db


def _decoded(raw: bytes) -> str:
    try:
        return raw.decode()
    except ValueError as error:
        raise sqlite3.DatabaseError(DAMAGED) from error


def one(db: sqlite3.Connection, query: str, *values: object) -> Any:
    """Return the first value of a query's first row, or None."""
    row = db.execute(query, values).fetchone()
    return row and row[0]


def checksum(*row: object) -> int:
    """Return the CRC-32 of a row's values. The seal is the sum of these."""
    return zlib.crc32(" ".join(map(str, row)).encode())


def cause(error: OSError | sqlite3.Error, path: Path) -> str:
    """Return why a file could not be used, in words that can stand in brackets."""
    if isinstance(error, OSError):
        return disk.cause(error)
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_CANTOPEN and not os.access(path.parent, os.W_OK):
        return disk.READ_ONLY
    return _CAUSES.get(code) or str(error)


def format_of(db: sqlite3.Connection) -> int:
    """Return a campaign's format, or 0 for a file with nothing in it. Anything else raises `DatabaseError`."""
    application, version, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != APPLICATION_ID and (application or tables or version):
        raise sqlite3.DatabaseError("it is another program’s database")
    if version > FORMAT:
        raise sqlite3.DatabaseError(
            f"it is in format {version}, from a newer version of the workbook, so update the workbook"
        )
    if not version and one(db, "PRAGMA journal_mode") == "wal":
        raise sqlite3.DatabaseError(LOST_WAL)
    if tables and version < 1:
        raise sqlite3.DatabaseError(DAMAGED)
    return int(version)


def check(db: sqlite3.Connection) -> None:
    """Read all of a campaign, and raise `DatabaseError` unless it is sound.

    SQLite's own check does not look inside a row, nor notice that two pages are from different moments. The seal does.
    """
    if one(db, "PRAGMA integrity_check(1)") != "ok":
        raise sqlite3.DatabaseError(DAMAGED)
    try:
        with db:
            db.execute("BEGIN")
            sealed = format_of(db) > 1
            total = one(db, "SELECT total FROM seal") if sealed else 0
            rows = [(table, *row) for table in ("documents", "desk") for row in db.execute(f"SELECT * FROM {table}")]
            touches, last = one(db, "SELECT count(*) FROM touched"), one(db, "SELECT max(number) FROM journal") or 0
            names = picture_names(db)
        for name in names:  # each in a read of its own
            picture(db, name)
        rows += [("pictures", name) for name in names]
        journal = (row for batch in batches(db, 1, last) for row in batch)
        if not sealed:
            for *_, body in chain(rows, journal):
                json.loads(body)
        elif touches + sum(checksum(*row) for row in chain(rows, journal)) != total:
            raise sqlite3.DatabaseError(DAMAGED)
    except (ValueError, TypeError) as error:
        raise sqlite3.DatabaseError(DAMAGED) from error


def picture_names(db: sqlite3.Connection) -> list[str]:
    """Return the names of a campaign's pictures, oldest first."""
    if not one(db, "SELECT 1 FROM sqlite_master WHERE name = 'pictures'"):
        return []
    return [name for (name,) in db.execute("SELECT name FROM pictures ORDER BY rowid")]


def picture(db: sqlite3.Connection, name: str) -> bytes | None:
    """Return a picture, or None if there is none of this name. A damaged one raises `DatabaseError`."""
    content: bytes | None = one(db, "SELECT CAST(content AS BLOB) FROM pictures WHERE name = ?", name)
    if content is not None and pictures.name_of(content) != name:
        raise sqlite3.DatabaseError(DAMAGED)
    return content


def batches(db: sqlite3.Connection, first: int, last: int) -> Iterator[list[Any]]:
    """Yield the journal's rows between two numbers, a few at a time. They never change, so no lock is kept between."""
    for start in range(first, last + 1, BATCH):
        query = "SELECT * FROM journal WHERE number BETWEEN ? AND ? ORDER BY number"
        yield db.execute(query, [start, min(start + BATCH - 1, last)]).fetchall()


def is_sound(path: Path) -> bool:
    """Return whether the file at this path is a campaign that passes `check`."""
    with suppress(sqlite3.Error, OSError):
        if path.stat().st_size:
            with closing(connect(path)) as db:
                check(db)
                return True
    return False


def peek(path: Path, query: str, *values: object) -> Any:
    """Return one value from a file that may be damaged, or None if it cannot be read."""
    with suppress(sqlite3.Error, OSError):
        if path.stat().st_size:
            with closing(connect(path)) as db:
                db.execute("PRAGMA writable_schema = on")  # or a file that is cut short cannot be read at all
                return one(db, query, *values)
    return None
