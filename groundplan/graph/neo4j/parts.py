"""Byte strings stored under their hash. All of a repository's history is made of them."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import zstandard
from neo4j import ManagedTransaction

from groundplan.graph.cache import Cache
from groundplan.graph.neo4j.connection import Connection
from groundplan.model.errors import StoreUnavailableError

T = TypeVar("T")
Decoded = Cache[bytes, Any]  # Parts by their hash.

_BATCH_BYTES = 4 << 20
_BYTES_PER_NODE = 500  # Roughly what a node costs a transaction, apart from its data.


def hash_of(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:16]


def chunks(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def batches(parts: Mapping[bytes, bytes]) -> Iterator[dict[bytes, bytes]]:
    """Shares that are small enough for one transaction each."""
    batch: dict[bytes, bytes] = {}
    size = 0
    for key, data in parts.items():
        batch[key] = data
        size += len(data) + _BYTES_PER_NODE
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = {}, 0
    if batch:
        yield batch


class Parts:
    """The parts of one repository. They are never shared with another, so each is swept alone."""

    def __init__(self, connection: Connection, cache: Decoded, prefix: str) -> None:
        self._connection = connection
        self._cache = cache
        self._prefix = prefix

    def fetch(self, hashes: Iterable[bytes]) -> dict[bytes, bytes]:
        wanted = list(set(hashes))
        if not wanted:
            return {}
        # The driver is slow for each value and slower for each record, so little but bytes is returned.
        [record] = self._connection.read(
            "UNWIND split($hashes, ' ') AS hash MATCH (p:GroundplanPart {key: $prefix + hash}) "
            "RETURN collect(p.data) AS found",
            hashes=_joined(wanted),
            prefix=self._prefix,
        )
        found = {hash_of(data): data for data in record["found"]}
        if found.keys() != set(wanted):
            raise StoreUnavailableError(
                f"part of a snapshot is missing from {self._connection.address}: it was dropped while "
                "in use, or the store is damaged. Try again."
            )
        return found

    def decoded(self, hashes: Iterable[bytes], decode: Callable[[bytes], T]) -> dict[bytes, T]:
        """In at most one round trip. Callers share the values, and must not change them."""
        wanted = set(hashes)
        found: dict[bytes, T] = self._cache.find(wanted)
        for key, data in self.fetch(wanted - found.keys()).items():
            found[key] = decode(data)
            self._cache.add(key, found[key], zstandard.frame_content_size(data))
        return found

    def put(self, tx: ManagedTransaction, parts: Mapping[bytes, bytes]) -> None:
        """Add those that are missing. The transaction must hold the repository's lock."""
        if not parts:
            return
        [missing] = tx.run(
            "UNWIND split($hashes, ' ') AS hash "
            "WITH hash WHERE NOT EXISTS { (:GroundplanPart {key: $prefix + hash}) } RETURN collect(hash)",
            hashes=_joined(parts),
            prefix=self._prefix,
        ).value()
        tx.run(
            "UNWIND $rows AS row CREATE (:GroundplanPart {key: $prefix + row[0], data: row[1]})",
            rows=[[name, parts[bytes.fromhex(name)]] for name in missing],
            prefix=self._prefix,
        )

    def stored(self) -> set[bytes]:
        [record] = self._connection.read(
            "MATCH (p:GroundplanPart) WHERE p.key STARTS WITH $prefix "
            "RETURN collect(substring(p.key, size($prefix))) AS hashes",
            prefix=self._prefix,
        )
        return set(map(bytes.fromhex, record["hashes"]))

    def delete(self, tx: ManagedTransaction, hashes: Iterable[bytes]) -> None:
        tx.run(
            "UNWIND split($hashes, ' ') AS hash MATCH (p:GroundplanPart {key: $prefix + hash}) DELETE p",
            hashes=_joined(hashes),
            prefix=self._prefix,
        )


def _joined(hashes: Iterable[bytes]) -> str:
    return " ".join(map(bytes.hex, hashes))
