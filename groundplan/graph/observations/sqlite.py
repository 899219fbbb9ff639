"""The observation store on SQLite. It has a file of its own, as a cold index holds the other's lock."""

import os
import sqlite3
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from groundplan.graph.observations.store import Records, Transaction
from groundplan.graph.sqlite.database import Database
from groundplan.graph.sqlite.schema import Format

T = TypeVar("T")

_TABLES = """
CREATE TABLE kinds (
    id INTEGER PRIMARY KEY, repository TEXT NOT NULL, name TEXT NOT NULL, token TEXT NOT NULL,
    UNIQUE (repository, name)
);
CREATE TABLE records (kind INTEGER NOT NULL, key BLOB NOT NULL, value BLOB NOT NULL, UNIQUE (kind, key))
"""
# Trace ids are random, so a larger cache would only fill up as an ingest goes on.
FORMAT = Format(int.from_bytes(b"gpob"), 1, _TABLES, can_be_rebuilt=False, cache_kib=1024)

_OF_KIND = "FROM records WHERE kind = (SELECT id FROM kinds WHERE repository = ? AND name = ?)"
_KEYS_PER_STATEMENT = 128

_Select = Callable[[str, Sequence[object]], list[Any]]


def file_beside(snapshots: Path) -> Path:
    return snapshots.with_name(f"{snapshots.stem}.observations{snapshots.suffix}")


class SqliteObservations:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._database: Database | None = None

    def repositories(self) -> list[str]:
        return [name for (name,) in self._select("SELECT DISTINCT repository FROM kinds ORDER BY 1", ())]

    def kinds(self, repository: str) -> dict[str, str]:
        statement = "SELECT name, token FROM kinds WHERE repository = ? ORDER BY name"
        return dict(self._select(statement, [repository]))

    def records(self, repository: str) -> Records:
        return _Records(self._select, repository)

    def change(self, repository: str, work: Callable[[Transaction], T]) -> T:
        with self._open().writing() as db:
            return work(_Transaction(db, repository))

    def close(self) -> None:
        if self._database:
            self._database.close()

    def _open(self) -> Database:
        with self._lock:
            if self._database is None:
                self._database = Database(self._path, FORMAT)
            return self._database

    def _select(self, statement: str, parameters: Sequence[object]) -> list[Any]:
        if self._database is None and not self._path.exists():
            return []
        with self._open().reading() as db:
            return db.execute(statement, parameters).fetchall()


class _Records:
    def __init__(self, select: _Select, repository: str) -> None:
        self._select = select
        self._repository = repository

    def get(self, kind: str, keys: Collection[str]) -> dict[str, bytes]:
        wanted = [key.encode() for key in keys]
        rows = []
        for start in range(0, len(wanted), _KEYS_PER_STATEMENT):
            part = wanted[start : start + _KEYS_PER_STATEMENT]
            # sqlite3 keeps each distinct statement, so one for every length would fill memory.
            part += part[-1:] * (_KEYS_PER_STATEMENT - len(part) if len(part) > 1 else 0)
            statement = f"SELECT key, value {_OF_KIND} AND key IN ({','.join('?' * len(part))})"
            rows += self._select(statement, [self._repository, kind, *part])
        return {key.decode(): value for key, value in rows}

    def scan(self, kind: str, prefix: str = "") -> dict[str, bytes]:
        return {key.decode(): value for key, value in self._starting("key, value", kind, prefix)}

    def keys(self, kind: str, prefix: str = "") -> list[str]:
        return [key.decode() for (key,) in self._starting("key", kind, prefix)]

    def _starting(self, columns: str, kind: str, prefix: str) -> list[Any]:
        # No byte of UTF-8 is as high as 0xFF.
        return self._select(
            f"SELECT {columns} {_OF_KIND} AND key >= ? AND key < ? ORDER BY key",
            [self._repository, kind, prefix.encode(), prefix.encode() + b"\xff"],
        )


class _Transaction(_Records):
    def __init__(self, db: sqlite3.Connection, repository: str) -> None:
        super().__init__(lambda statement, values: db.execute(statement, values).fetchall(), repository)
        self._db = db

    def put(self, kind: str, records: Mapping[str, bytes]) -> None:
        if not records:
            return
        number = self._touch(kind)
        self._db.executemany(
            "INSERT INTO records VALUES (?, ?, ?) "
            "ON CONFLICT (kind, key) DO UPDATE SET value = excluded.value",
            [(number, key.encode(), value) for key, value in records.items()],
        )

    def delete(self, kind: str, keys: Collection[str]) -> None:
        if not keys:
            return
        number = self._touch(kind)
        rows = [(number, key.encode()) for key in keys]
        self._db.executemany("DELETE FROM records WHERE kind = ? AND key = ?", rows)
        if not self._select("SELECT 1 FROM records WHERE kind = ? LIMIT 1", [number]):
            self._db.execute("DELETE FROM kinds WHERE id = ?", [number])

    def _touch(self, kind: str) -> int:
        number: int = self._select(
            "INSERT INTO kinds (repository, name, token) VALUES (?, ?, ?) "
            "ON CONFLICT (repository, name) DO UPDATE SET token = excluded.token RETURNING id",
            [self._repository, kind, os.urandom(8).hex()],
        )[0][0]
        return number
