"""Connections and transactions. One process writes at a time, and readers never wait for it."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pyroaring import BitMap

from groundplan.graph.sqlite.schema import SNAPSHOTS, Format
from groundplan.model.errors import GroundplanError, InputError, StoreUnavailableError

# Stands for a list of any length in a statement; `batch` makes its parameter.
BATCH = "(SELECT value FROM json_each(?))"

_BUSY_SECONDS = 1.0
_KEPT_LOG_BYTES = 1024 * 1024


def batch(values: Iterable[str | int]) -> str:
    return json.dumps(list(values))


def bitmap_bytes(numbers: BitMap) -> bytes:
    numbers.run_optimize()
    return numbers.serialize()


def run_script(db: sqlite3.Connection, script: str) -> None:
    """Unlike `executescript`, this stays inside the open transaction."""
    for statement in script.split(";"):
        db.execute(statement)


class Database:
    def __init__(self, path: Path, format_: Format = SNAPSHOTS) -> None:
        self.path = path
        self._format = format_
        self._idle: list[sqlite3.Connection] = []
        try:
            self._set_up()
        except GroundplanError:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._connection() as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self._connection() as db:
            _when_free(db, "BEGIN IMMEDIATE")
            yield db
            db.commit()

    def compact(self) -> None:
        """Give the space of deleted rows back to the file system."""
        with self._connection() as db:
            if db.execute("PRAGMA freelist_count").fetchone()[0]:
                _when_free(db, "VACUUM")
                db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            try:
                db = self._idle.pop()
            except IndexError:
                db = self._connect()
            try:
                yield db
            finally:
                db.rollback()
                self._idle.append(db)
        except sqlite3.DatabaseError as error:
            explained = self._explain(error)
            if explained is None:
                raise
            raise explained from error

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self.path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            _when_free(db, f"PRAGMA cache_size = -{self._format.cache_kib}")
            db.execute(f"PRAGMA synchronous = {'NORMAL' if self._format.can_be_rebuilt else 'FULL'}")
            db.execute(f"PRAGMA mmap_size = {self._format.mapped_bytes}")
            db.execute("PRAGMA foreign_keys = ON")
            db.execute(f"PRAGMA journal_size_limit = {_KEPT_LOG_BYTES}")
        except sqlite3.Error:
            db.close()
            raise
        return db

    def _set_up(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            # SQLite would take a file of one byte for an empty one, and overwrite it.
            if self.path.is_file() and self.path.stat().st_size == 1:
                raise self._foreign()
        except OSError as error:
            raise self._unavailable(error.strerror) from error
        with self.reading() as db:
            if self._has_format(db):
                return
        with self._connection() as db:
            _when_free(db, "PRAGMA journal_mode = WAL")
        with self.writing() as db:
            if not self._has_format(db):
                run_script(db, self._format.tables)
                db.execute(f"PRAGMA application_id = {self._format.application_id}")
                db.execute(f"PRAGMA user_version = {self._format.version}")

    def _has_format(self, db: sqlite3.Connection) -> bool:
        """False for an empty file. Anything else that this version cannot use is refused."""
        (application,) = _when_free(db, "PRAGMA application_id").fetchone()
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if application != self._format.application_id:
            if application or db.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise self._foreign()
            return False
        if version > self._format.version:
            raise InputError(
                f"the store {self.path} has format {version}, newer than the {self._format.version} that "
                "this version reads; upgrade groundplan, or pass --store with another path."
            )
        return True

    def _explain(self, error: sqlite3.DatabaseError) -> GroundplanError | None:
        """None for a fault in groundplan's own statements."""
        code = _code(error)
        if code == sqlite3.SQLITE_NOTADB:
            return self._foreign()
        if code == sqlite3.SQLITE_CORRUPT:
            cure = "index" if self._format.can_be_rebuilt else "ingest"
            return StoreUnavailableError(f"the store {self.path} is damaged; move it away and {cure} again.")
        if isinstance(error, sqlite3.OperationalError) and code != sqlite3.SQLITE_ERROR:
            return self._unavailable(error)
        return None

    def _foreign(self) -> InputError:
        return InputError(f"{self.path} is not a groundplan store; move it away, or pass another --store.")

    def _unavailable(self, reason: object) -> StoreUnavailableError:
        return StoreUnavailableError(
            f"cannot use the store {self.path}: {reason}; check its permissions and free space, "
            "or pass --store with another path."
        )


def _when_free(db: sqlite3.Connection, statement: str) -> sqlite3.Cursor:
    """Wait as long as another writer takes. SQLite's own wait is kept short, as Ctrl-C cannot end it."""
    while True:
        try:
            return db.execute(statement)
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY:
                raise
            time.sleep(0.01)


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
