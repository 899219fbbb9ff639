"""What makes the next build incremental. Its tables can be dropped at any time, at the cost of speed."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from itertools import repeat

from pyroaring import BitMap

from groundplan.extractors.registry import REGISTRATIONS
from groundplan.graph.build.facts import Extracted, FactsKey, Outcome
from groundplan.graph.build.keys import Interface, pack_reads, unpack_interface, unpack_reads
from groundplan.graph.build.problems import Problem
from groundplan.graph.sqlite.database import BATCH, batch, bitmap_bytes, run_script

# Facts that no build has used for between one and two such periods are evicted.
BUILDS_PER_SWEEP = 8

# Up to this many are found sooner by searching the bytes than by unpacking them.
_FEW_KEYS = 8

_LAYOUT_VERSION = 2
_VERSIONS = {registration.name: registration.version for registration in REGISTRATIONS}
_ANALYSIS = repr([(r.name, r.version, r.patterns) for r in REGISTRATIONS])
_TABLES = """
CREATE TABLE cache_stamp (layout INTEGER NOT NULL, analysis TEXT NOT NULL);
CREATE TABLE cache_facts (
    id INTEGER PRIMARY KEY, blob TEXT NOT NULL, extractor TEXT NOT NULL, version INTEGER NOT NULL,
    problem TEXT, data BLOB NOT NULL, UNIQUE (blob, extractor)
);
CREATE TABLE cache_announcements (term INTEGER, facts INTEGER, PRIMARY KEY (term, facts)) WITHOUT ROWID;
CREATE TABLE cache_slices (
    slice INTEGER PRIMARY KEY REFERENCES slices ON DELETE CASCADE,
    interface BLOB NOT NULL, reads BLOB NOT NULL
);
CREATE TABLE cache_body_reads (
    slice INTEGER REFERENCES slices ON DELETE CASCADE, key INTEGER, PRIMARY KEY (slice, key)
) WITHOUT ROWID;
CREATE TABLE cache_bases (snapshot INTEGER PRIMARY KEY REFERENCES snapshots ON DELETE CASCADE);
CREATE TABLE cache_usage (
    repository TEXT PRIMARY KEY, latest INTEGER NOT NULL, builds INTEGER NOT NULL, facts BLOB NOT NULL
)
"""


class LoadedFacts:
    """Facts in memory, for workers: they cannot see the open transaction."""

    def __init__(self, outcomes: dict[FactsKey, Outcome], announcers: dict[int, list[FactsKey]]) -> None:
        self._outcomes = outcomes
        self._announcers = announcers

    def outcome(self, key: FactsKey) -> Outcome | None:
        return self._outcomes.get(key)

    def announcing(self, term: int) -> Iterable[FactsKey]:
        return self._announcers.get(term, ())


class FactsCache:
    """Extractions by blob and extractor, for one build. The latest snapshot's are never evicted."""

    def __init__(self, db: sqlite3.Connection, repository: str) -> None:
        self._db = db
        self._repository = repository
        row = db.execute("SELECT latest, builds, facts FROM cache_usage WHERE repository = ?", (repository,))
        latest, builds, used = row.fetchone() or (None, 0, BitMap().serialize())
        self.latest_snapshot: int | None = latest
        self._builds: int = builds + 1
        self._used_before = BitMap.deserialize(used)
        self._used = BitMap()

    @property
    def is_sweep_due(self) -> bool:
        """If so, the build must claim the facts of all its files."""
        return self._builds % BUILDS_PER_SWEEP == 0

    def claim(self, keys: Collection[FactsKey]) -> set[FactsKey]:
        """Note that the snapshot needs these facts, and return those that are not cached."""
        rows = self._db.execute(
            f"SELECT id, blob, extractor FROM cache_facts WHERE blob IN {BATCH}",
            (batch({blob for blob, _ in keys}),),
        )
        cached = {(blob, extractor): number for number, blob, extractor in rows}
        self._used.update(cached.values())
        return set(keys) - cached.keys()

    def sizes_of(self, blobs: Iterable[str]) -> dict[str, int]:
        statement = f"SELECT blob, length(data) FROM cache_facts WHERE blob IN {BATCH}"
        return dict(self._db.execute(statement, (batch(blobs),)))

    def add(self, extracted: Extracted) -> None:
        key, outcome, announcements = extracted
        problem, data = (
            (outcome.code, outcome.message.encode()) if isinstance(outcome, Problem) else (None, outcome)
        )
        number = self._db.execute(
            "INSERT INTO cache_facts VALUES (NULL, ?, ?, ?, ?, ?)", (*key, _VERSIONS[key[1]], problem, data)
        ).lastrowid
        assert number is not None
        self._db.executemany(
            "INSERT INTO cache_announcements VALUES (?, ?)", [(t, number) for t in announcements]
        )
        self._used.add(number)

    def outcome(self, key: FactsKey) -> Outcome | None:
        row = self._db.execute("SELECT problem, data FROM cache_facts WHERE blob = ? AND extractor = ?", key)
        return next((_outcome(*found) for found in row.fetchall()), None)

    def announcing(self, term: int) -> Iterable[FactsKey]:
        return self._db.execute(
            "SELECT blob, extractor FROM cache_announcements JOIN cache_facts ON id = facts WHERE term = ?",
            (term,),
        ).fetchall()

    def load(self, blobs: Iterable[str]) -> LoadedFacts:
        keys: dict[int, FactsKey] = {}
        outcomes = {}
        for number, blob, extractor, problem, data in self._db.execute(
            f"SELECT id, blob, extractor, problem, data FROM cache_facts WHERE blob IN {BATCH}",
            (batch(blobs),),
        ):
            keys[number] = blob, extractor
            outcomes[blob, extractor] = _outcome(problem, data)
        announcers: dict[int, list[FactsKey]] = {}
        for term, number in self._db.execute("SELECT term, facts FROM cache_announcements"):
            if number in keys:
                announcers.setdefault(term, []).append(keys[number])
        return LoadedFacts(outcomes, announcers)

    def finish(self, snapshot: int) -> None:
        used = self._used | self._used_before
        if self.is_sweep_due:
            self._evict(used)
            used = self._used
        self._db.execute(
            "INSERT OR REPLACE INTO cache_usage VALUES (?, ?, ?, ?)",
            (self._repository, snapshot, self._builds, bitmap_bytes(used)),
        )

    def _evict(self, used: BitMap) -> None:
        unused = BitMap(number for (number,) in self._db.execute("SELECT id FROM cache_facts")) - used
        for (data,) in self._db.execute("SELECT facts FROM cache_usage"):
            unused -= BitMap.deserialize(data)
        _delete_facts(self._db, unused)


class ReadsCache:
    """What each slice offers and read, and the snapshots for which that is known of every slice."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def base_key(self, repository: str, preferred: Iterable[str]) -> str | None:
        """The first preferred snapshot that can be built upon, else the latest that can."""
        bases = "SELECT key FROM snapshots JOIN cache_bases ON snapshot = id WHERE repository = ?"
        for key in preferred:
            if self._db.execute(f"{bases} AND key = ?", (repository, key)).fetchone():
                return key
        latest = self._db.execute(f"{bases} ORDER BY written DESC LIMIT 1", (repository,)).fetchone()
        return latest[0] if latest else None

    def add_base(self, snapshot: int) -> None:
        self._db.execute("INSERT OR IGNORE INTO cache_bases VALUES (?)", (snapshot,))

    def add(self, slice_: int, interface: bytes, reads: bytes) -> None:
        """Snapshots share a slice that each may have reached by other look-ups, so the reads add up."""
        earlier = self._db.execute("SELECT reads FROM cache_slices WHERE slice = ?", (slice_,)).fetchone()
        if earlier:
            known = set(unpack_reads(earlier[0]))
            if known.issuperset(unpack_reads(reads)):
                return
            reads = pack_reads(known.union(unpack_reads(reads)))
        self._db.execute("INSERT OR REPLACE INTO cache_slices VALUES (?, ?, ?)", (slice_, interface, reads))

    def add_body_reads(self, slice_: int, keys: Iterable[int]) -> None:
        """Every edit changes its file's body key, and most no other, so these reads have a small table."""
        self._db.executemany(
            "INSERT OR IGNORE INTO cache_body_reads VALUES (?, ?)", zip(repeat(slice_), keys)
        )

    def body_readers(self, keys: set[int]) -> set[int]:
        rows = self._db.execute(f"SELECT slice FROM cache_body_reads WHERE key IN {BATCH}", (batch(keys),))
        return {number for (number,) in rows}

    def interface(self, slice_: int) -> Interface:
        row = self._db.execute("SELECT interface FROM cache_slices WHERE slice = ?", (slice_,)).fetchone()
        return unpack_interface(row[0]) if row else frozenset()

    def readers(self, slices: Iterable[int], keys: set[int]) -> Iterator[int]:
        if not keys:
            return
        rows: Iterable[tuple[int, bytes]] = self._db.execute(
            f"SELECT slice, reads FROM cache_slices WHERE slice IN {BATCH}", (batch(slices),)
        )
        if len(keys) <= _FEW_KEYS:
            packed = [pack_reads([key]) for key in keys]
            rows = (row for row in rows if any(map(row[1].__contains__, packed)))
        yield from (number for number, reads in rows if not keys.isdisjoint(unpack_reads(reads)))


def prepare_cache(db: sqlite3.Connection) -> None:
    """Create the tables, and discard what another version of groundplan left in them."""
    tables = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE name GLOB 'cache_*'")]
    stamp = (
        db.execute("SELECT layout, analysis FROM cache_stamp").fetchone() if "cache_stamp" in tables else None
    )
    if stamp == (_LAYOUT_VERSION, _ANALYSIS):
        return
    if stamp and stamp[0] == _LAYOUT_VERSION:
        for table in ("cache_stamp", "cache_slices", "cache_body_reads", "cache_bases", "cache_usage"):
            db.execute(f"DELETE FROM {table}")
        rows = db.execute("SELECT id, extractor, version FROM cache_facts")
        _delete_facts(db, BitMap(number for number, name, version in rows if _VERSIONS.get(name) != version))
    else:
        for table in tables:
            db.execute(f'DROP TABLE IF EXISTS "{table}"')
        run_script(db, _TABLES)
    db.execute("INSERT INTO cache_stamp VALUES (?, ?)", (_LAYOUT_VERSION, _ANALYSIS))


def _outcome(problem: str | None, data: bytes) -> Outcome:
    return Problem(problem, data.decode()) if problem else data


def _delete_facts(db: sqlite3.Connection, numbers: BitMap) -> None:
    if numbers:
        db.execute(f"DELETE FROM cache_facts WHERE id IN {BATCH}", (batch(numbers),))
        db.execute(f"DELETE FROM cache_announcements WHERE facts IN {BATCH}", (batch(numbers),))
