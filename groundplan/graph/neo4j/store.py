"""Snapshots of many repositories in one Neo4j database."""

from collections.abc import Collection, Iterable

from groundplan.graph.collector import collector_paused
from groundplan.graph.neo4j import schema
from groundplan.graph.neo4j.connection import Connection
from groundplan.graph.neo4j.history import History
from groundplan.graph.neo4j.parts import Decoded
from groundplan.graph.packing import PackedSlice
from groundplan.graph.store import Graph
from groundplan.model.snapshot import RepositoryInfo, SnapshotInfo

_CACHED_BYTES = 128 << 20  # Of parts, uncompressed.


class Neo4jStore:
    """Threads may share it. Reading creates nothing in the database."""

    def __init__(self, url: str) -> None:
        self._connection = Connection(url)
        self._cache = Decoded(_CACHED_BYTES)
        self._format_is_known = False

    def repositories(self) -> list[RepositoryInfo]:
        self._check_format()
        records = self._connection.read(
            "MATCH (h:GroundplanHistory) WHERE EXISTS { (:GroundplanSnapshot {history: h.key}) } "
            "RETURN h.repository, h.published"
        )
        return sorted((RepositoryInfo(*record) for record in records), key=lambda info: info.name)

    def snapshots(self, repository: str) -> list[SnapshotInfo]:
        return self._for_reading(repository).snapshots()

    def graph(self, repository: str, key: str) -> Graph | None:
        return self._for_reading(repository).graph(key)

    def write(
        self, info: SnapshotInfo, base: str | None, changed: Iterable[PackedSlice], removed: Collection[str]
    ) -> None:
        with collector_paused():
            self._for_writing(info.repository).write(info, base, changed, removed)

    def publish(self, repository: str, commit: str) -> None:
        with collector_paused():
            self._for_writing(repository).publish(commit)

    def drop(self, repository: str, keys: Collection[str]) -> None:
        self._for_writing(repository).drop(keys)

    def close(self) -> None:
        self._connection.close()

    def _check_format(self) -> None:
        self._format_is_known = self._format_is_known or schema.is_prepared(self._connection)

    def _for_reading(self, repository: str) -> History:
        self._check_format()
        return History(self._connection, self._cache, repository)

    def _for_writing(self, repository: str) -> History:
        # Asked each time: a long-running process must not write to a store that was upgraded under it.
        schema.prepare(self._connection)
        return History(self._connection, self._cache, repository)
