"""A snapshot as a tree of parts: a root, directories, pages of rows, and the slices that FILES points to.

A part is named by its hash, so a commit shares with every other whatever it did not change,
and a question costs the same however long the history is.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Raw, msgpack

from groundplan.graph.compression import compress, decompress
from groundplan.graph.neo4j.parts import Parts, chunks, hash_of
from groundplan.graph.neo4j.tables import FILES, TABLES, Row, Table, rows_of
from groundplan.graph.packing import PackedSlice

Directory = dict[int, bytes]
Page = dict[str, Raw]  # A key's rows are decoded only when they are asked for.
Place = tuple[int, int]

EMPTY_ROOT = msgpack.encode({})
_MARKS_PER_FETCH = 1000
_ROOT = msgpack.Decoder(dict[str, Directory])
_DIRECTORY = msgpack.Decoder(Directory)
_PAGE = msgpack.Decoder(Page)
_RAW_ROWS = msgpack.Decoder(list[Raw])


class Tree:
    def __init__(self, parts: Parts, root: bytes) -> None:
        self.parts = parts
        self.top = _ROOT.decode(root)

    def directories(self, table: Table[Any]) -> dict[int, Directory]:
        """All are fetched at once, so that each later look-up takes one round trip."""
        hashes = self.top.get(table.name, {})
        found = self.parts.decoded(hashes.values(), _decode_directory)
        return {number: found[key] for number, key in hashes.items()}

    def pages(self, table: Table[Any], places: Iterable[Place]) -> dict[Place, Page]:
        """Empty pages are left out."""
        directories = self.directories(table)
        hashes = {(d, p): directories[d][p] for d, p in places if p in directories.get(d, ())}
        found = self.parts.decoded(hashes.values(), _decode_page)
        return {place: found[key] for place, key in hashes.items()}

    def look_up(self, table: Table[Row], keys: Iterable[str]) -> list[Row]:
        places = {key: table.place(key) for key in keys}
        if not places:
            return []
        pages = self.pages(table, set(places.values()))
        rows: list[Row] = []
        for key, place in places.items():
            if place in pages and key in pages[place]:
                rows += table.decoder.decode(pages[place][key])
        return rows

    def scan(self, table: Table[Row]) -> list[Row]:
        return _rows_on(self.parts, table, self._page_hashes(table))

    def rows_not_in(self, other: "Tree", table: Table[Row]) -> set[Row]:
        """Only the pages that differ are read."""
        ours, theirs = self._page_hashes(table), other._page_hashes(table)
        return set(_rows_on(self.parts, table, ours - theirs)) - set(
            _rows_on(self.parts, table, theirs - ours)
        )

    def _page_hashes(self, table: Table[Any]) -> set[bytes]:
        return {key for directory in self.directories(table).values() for key in directory.values()}


class TreeEdit:
    """The root, and the new pages and directories, after some slices are exchanged for others."""

    def __init__(self, base: Tree, old: Iterable[PackedSlice], new: Iterable[PackedSlice]) -> None:
        self._base = base
        self.parts: dict[bytes, bytes] = {}
        before, after = rows_of(old), rows_of(new)
        top = {name: self._edit_table(table, before[name], after[name]) for name, table in TABLES.items()}
        self.root = msgpack.encode(top)

    def _edit_table(
        self, table: Table[Any], before: Mapping[str, list[bytes]], after: Mapping[str, list[bytes]]
    ) -> Directory:
        keys_at: defaultdict[Place, list[str]] = defaultdict(list)
        for key in before.keys() | after.keys():
            if before.get(key) != after.get(key):
                keys_at[table.place(key)].append(key)
        top = dict(self._base.top.get(table.name, {}))
        if not keys_at:
            return top
        pages, old_directories = self._base.pages(table, keys_at), self._base.directories(table)
        directories = {number: dict(old_directories.get(number, {})) for number, _ in keys_at}
        for (directory, number), keys in keys_at.items():
            page = dict(pages.get((directory, number), {}))
            for key in keys:
                _exchange_rows(page, key, before.get(key, []), after.get(key, []))
            self._attach(directories[directory], number, page)
        for number, edited in directories.items():
            self._attach(top, number, edited)
        return dict(sorted(top.items()))

    def _attach(self, parent: Directory, number: int, child: Page | Directory) -> None:
        if not child:
            parent.pop(number, None)
            return
        data = compress(msgpack.encode(dict(sorted(child.items()))))
        parent[number] = hash_of(data)
        self.parts[parent[number]] = data


def mark_used(parts: Parts, roots: Iterable[bytes], used: set[bytes]) -> None:
    """Add the parts of these trees to `used`. What is in it already is not read again."""
    tops = [_ROOT.decode(root) for root in roots]
    for name in TABLES:
        directories = {key for top in tops for key in top.get(name, {}).values()} - used
        for batch in chunks(list(directories), _MARKS_PER_FETCH):
            found = parts.decoded(batch, _decode_directory).values()
            pages = {key for directory in found for key in directory.values()} - used
            if name == FILES.name:
                used.update([key for row in _rows_on(parts, FILES, pages) for key in row.parts])
            used.update(batch, pages)


def _rows_on(parts: Parts, table: Table[Row], hashes: Iterable[bytes]) -> list[Row]:
    pages = parts.decoded(hashes, _decode_page).values()
    return [row for page in pages for rows in page.values() for row in table.decoder.decode(rows)]


def _exchange_rows(page: Page, key: str, old: list[bytes], new: list[bytes]) -> None:
    rows = set(map(bytes, _RAW_ROWS.decode(page.pop(key)))) if key in page else set()
    rows.difference_update(old)
    rows.update(new)
    if rows:
        page[key] = Raw(msgpack.encode(list(map(Raw, sorted(rows)))))


def _decode_directory(data: bytes) -> Directory:
    return _DIRECTORY.decode(decompress(data))


def _decode_page(data: bytes) -> Page:
    return _PAGE.decode(decompress(data))
