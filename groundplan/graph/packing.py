"""Slices as bytes: the form in which they cross processes and rest in every store."""

from collections.abc import Iterable

import msgspec
from msgspec import Struct

from groundplan.graph.compression import compress, decompress
from groundplan.model.graph import Diagnostic, Edge, Gap, Link, Node, Slice

_Notes = tuple[tuple[Gap, ...], tuple[Diagnostic, ...]]
_NODES = msgspec.msgpack.Decoder(tuple[Node, ...])
_EDGES = msgspec.msgpack.Decoder(tuple[Edge, ...])
_NOTES = msgspec.msgpack.Decoder(_Notes)
_DIGEST_BITS = 256


class PackedSlice(Struct, frozen=True, array_like=True, gc=False):
    """The three parts are compressed apart, so that a question decodes only what it needs."""

    path: str
    blob: str
    content: bytes  # SHA-256 of the parts. The same path, blob and content are the same slice.
    nodes: bytes
    edges: bytes
    notes: bytes


def pack(slice_: Slice) -> PackedSlice:
    import hashlib  # Loading OpenSSL would slow every question.

    parts = [
        msgspec.msgpack.encode(p) for p in (slice_.nodes, slice_.edges, (slice_.gaps, slice_.diagnostics))
    ]
    content = hashlib.sha256(b"".join(parts)).digest()
    nodes, edges, notes = map(compress, parts)
    return PackedSlice(slice_.path, slice_.blob, content, nodes, edges, notes)


def unpack(packed: PackedSlice) -> Slice:
    gaps, diagnostics = unpack_notes(packed.notes)
    nodes, edges = unpack_nodes(packed.nodes), unpack_edges(packed.edges)
    return Slice(packed.path, packed.blob, nodes, edges, gaps, diagnostics)


def unpack_nodes(data: bytes) -> tuple[Node, ...]:
    return _NODES.decode(decompress(data))


def unpack_edges(data: bytes) -> tuple[Edge, ...]:
    return _EDGES.decode(decompress(data))


def unpack_notes(data: bytes) -> _Notes:
    return _NOTES.decode(decompress(data))


def mentioning(parts: Iterable[bytes], texts: Iterable[str]) -> list[bytes]:
    """The packed parts in which any of the texts stands. That is much quicker than decoding them."""
    wanted = [text.encode() for text in texts]
    return [part for part in parts if any(map(decompress(part).__contains__, wanted))]


def links_of(path: str, edges: Iterable[Edge]) -> list[Link]:
    return [Link(edge.kind, edge.source, edge.target, edge.confidence, path) for edge in edges]


def digest_of(contents: Iterable[bytes]) -> str:
    """A sum, so that the order in which slices were built or stored cannot matter."""
    total = sum(map(int.from_bytes, contents)) % (1 << _DIGEST_BITS)
    return f"{total:0{_DIGEST_BITS // 4}x}"
