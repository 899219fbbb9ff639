"""The format of the file. Any change here that an older version could misread raises FORMAT_VERSION."""

from typing import NamedTuple

from xxhash import xxh3_64_intdigest


class Format(NamedTuple):
    application_id: int
    version: int
    tables: str
    can_be_rebuilt: bool  # If not, each commit waits for the disk.
    cache_kib: int = 48 * 1024
    mapped_bytes: int = 0  # Scattered pages are read sooner through a map than one call at a time.


FORMAT_VERSION = 1

TABLES = """
CREATE TABLE repositories (name TEXT PRIMARY KEY, published TEXT) WITHOUT ROWID;
CREATE TABLE snapshots (
    id INTEGER PRIMARY KEY AUTOINCREMENT, repository TEXT NOT NULL, key TEXT NOT NULL,
    written INTEGER NOT NULL, info TEXT NOT NULL, slices BLOB NOT NULL, links BLOB NOT NULL,
    UNIQUE (repository, key)
);
CREATE TABLE slices (id INTEGER PRIMARY KEY, path TEXT NOT NULL, blob TEXT NOT NULL, content BLOB NOT NULL);
CREATE INDEX slices_by_path ON slices (path);
CREATE TABLE parts (
    slice INTEGER PRIMARY KEY, links BLOB NOT NULL, names BLOB NOT NULL,
    nodes BLOB NOT NULL, notes BLOB NOT NULL, edges BLOB NOT NULL
);
CREATE TABLE names (id INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE);
CREATE TABLE links (
    target INTEGER, number INTEGER, kind INTEGER NOT NULL, source INTEGER NOT NULL,
    origin INTEGER NOT NULL, confidence REAL NOT NULL,
    PRIMARY KEY (target, number)
) WITHOUT ROWID;
CREATE INDEX links_by_source ON links (source, kind);
CREATE TABLE gaps (
    name INTEGER, slice INTEGER, source INTEGER, reason INTEGER, line INTEGER,
    PRIMARY KEY (name, slice, source, reason, line)
) WITHOUT ROWID;
CREATE TABLE postings (term INTEGER, slice INTEGER, PRIMARY KEY (term, slice)) WITHOUT ROWID;
CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO counters VALUES ('links', 0), ('writes', 0)
"""
SNAPSHOTS = Format(int.from_bytes(b"gpln"), FORMAT_VERSION, TABLES, can_be_rebuilt=True, mapped_bytes=1 << 30)

# The kinds of term under which a slice is posted. Each seeds the hash.
NODE_NAME, PATHLESS_ID, HAS_DIAGNOSTICS = range(3)


def term(kind: int, text: str = "") -> int:
    """A hash that fits SQLite's signed integers. Readers check what they find, so a collision is harmless."""
    return xxh3_64_intdigest(text.encode("utf-8", "surrogatepass"), kind) - (1 << 63)
