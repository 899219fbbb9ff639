"""The look-up tables of a snapshot, and the rows that slices add to them.

Names, widths, the placing of keys and the order of fields are all part of the stored format.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.msgpack import Decoder, Encoder

from groundplan.graph.compression import decompress
from groundplan.graph.neo4j.parts import hash_of
from groundplan.graph.packing import PackedSlice, unpack_nodes, unpack_notes
from groundplan.model.graph import Diagnostic, EdgeKind, Link, Node
from groundplan.model.ids import leads_to

Row = TypeVar("Row")


@dataclass(frozen=True)
class Table(Generic[Row]):
    """Rows by key, spread over `width` directories of `width` pages each."""

    name: str
    width: int
    decoder: Decoder[list[Row]]
    by_file: bool = False  # Keeps the ids of one file on one page, which is then all that its edit rewrites.

    def place(self, key: str) -> tuple[int, int]:
        """The directory, and the page within it."""
        text = key.partition("#")[0] if self.by_file else key
        return divmod(zlib.crc32(text.encode(errors="replace")) % (self.width * self.width), self.width)


class FileRow(Struct, frozen=True, array_like=True, gc=False):
    """A packed slice, with the hash of each part in place of its bytes."""

    path: str
    blob: str
    content: bytes
    nodes: bytes
    edges: bytes
    notes: bytes

    @property
    def parts(self) -> tuple[bytes, bytes, bytes]:
        return self.nodes, self.edges, self.notes


FILES = Table("files", 16, Decoder(list[FileRow]))
INCOMING = Table("incoming", 64, Decoder(list[Link]))
OUTGOING = Table("outgoing", 48, Decoder(list[Link]), by_file=True)
# By name: an id, and the path of a slice that holds it.
NAMES = Table("names", 32, Decoder(list[tuple[str, str]]))
# By id, the nodes that do not lead to their slice by their id, each after the path of a slice that holds it.
GUESTS = Table("guests", 16, Decoder(list[tuple[str, Node]]))
# By name, the paths of the slices that have such a gap.
GAPS = Table("gaps", 24, Decoder(list[str]))
DIAGNOSTICS = Table("diagnostics", 4, Decoder(list[Diagnostic]))

TABLES: dict[str, Table[Any]] = {
    table.name: table for table in (FILES, INCOMING, OUTGOING, NAMES, GUESTS, GAPS, DIAGNOSTICS)
}


class _Ends(Struct, array_like=True, gc=False):
    """The first fields of a stored edge. Its evidence, which is most of it, is skipped."""

    kind: EdgeKind
    source: str
    target: str
    confidence: float


_ENDS = Decoder(list[_Ends])
EncodedRows = defaultdict[str, list[bytes]]  # By key.


def rows_of(slices: Iterable[PackedSlice]) -> dict[str, EncodedRows]:
    """By the name of their table. Every row names its slice, so no two slices add the same one."""
    rows = {name: EncodedRows(list) for name in TABLES}
    incoming, outgoing, names = rows[INCOMING.name], rows[OUTGOING.name], rows[NAMES.name]
    encode = Encoder().encode
    for packed in slices:
        path = packed.path
        hashes = map(hash_of, (packed.nodes, packed.edges, packed.notes))
        rows[FILES.name][path].append(encode(FileRow(path, packed.blob, packed.content, *hashes)))
        for edge in _ENDS.decode(decompress(packed.edges)):
            link = encode(Link(edge.kind, edge.source, edge.target, edge.confidence, path))
            incoming[edge.target].append(link)
            outgoing[edge.source].append(link)
        for node in unpack_nodes(packed.nodes):
            names[node.name].append(encode((node.id, path)))
            if not leads_to(node.id, path):
                rows[GUESTS.name][node.id].append(encode((path, node)))
        gaps, diagnostics = unpack_notes(packed.notes)
        for name in {gap.name for gap in gaps}:
            rows[GAPS.name][name].append(encode(path))
        for diagnostic in diagnostics:
            rows[DIAGNOSTICS.name][path].append(encode(diagnostic))
    return rows
