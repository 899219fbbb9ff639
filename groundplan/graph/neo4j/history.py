"""The snapshots of one repository.

Every transaction that changes a repository first takes the lock on its GroundplanHistory node.
"""

from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

import msgspec
from neo4j import ManagedTransaction, Record

from groundplan.graph.neo4j.connection import Connection
from groundplan.graph.neo4j.difference import Difference, difference, from_nothing
from groundplan.graph.neo4j.drafts import MOST_CREATED_AT_ONCE, Drafts
from groundplan.graph.neo4j.graph import Neo4jGraph, slices_in
from groundplan.graph.neo4j.parts import Decoded, Parts, batches, hash_of
from groundplan.graph.neo4j.publishing import Publication, describe_commit
from groundplan.graph.neo4j.tree import EMPTY_ROOT, Tree, TreeEdit, mark_used
from groundplan.graph.packing import PackedSlice
from groundplan.graph.store import not_stored
from groundplan.model.errors import StoreUnavailableError
from groundplan.model.snapshot import SnapshotInfo

_DELETES_PER_TRANSACTION = 2000
_INFO = msgspec.json.Decoder(SnapshotInfo)
_SNAPSHOT = "MATCH (s:GroundplanSnapshot {history: $history, key: $key}) RETURN s.info, s.root"


class _Locked(NamedTuple):
    turn: int  # Counts the times that the lock was taken.
    published: str | None
    # What the published graph was drawn from. Its snapshot may have been replaced since.
    published_root: bytes


class History:
    def __init__(self, connection: Connection, cache: Decoded, repository: str) -> None:
        self._connection = connection
        self._repository = repository
        self._key = hash_of(repository.encode(errors="surrogatepass")).hex()[:20]
        self._parts = Parts(connection, cache, self._key)
        self._drafts = Drafts(connection, self._key)

    def snapshots(self) -> list[SnapshotInfo]:
        records = self._connection.read(
            "MATCH (s:GroundplanSnapshot {history: $history}) RETURN s.info AS info ORDER BY s.turn DESC",
            history=self._key,
        )
        return [_INFO.decode(record["info"]) for record in records]

    def graph(self, key: str) -> Neo4jGraph | None:
        for info, root in self._connection.read(_SNAPSHOT, history=self._key, key=key):
            return Neo4jGraph(_INFO.decode(info), Tree(self._parts, root))
        return None

    def write(
        self, info: SnapshotInfo, base: str | None, changed: Iterable[PackedSlice], removed: Collection[str]
    ) -> None:
        base_root = self._base_root(base, self._connection.read)
        tree, slices = Tree(self._parts, base_root), {packed.path: packed for packed in changed}
        parts = {hash_of(data): data for s in slices.values() for data in (s.nodes, s.edges, s.notes)}
        with ThreadPoolExecutor(1) as pool:
            # Neo4j stores the slices while their tables are worked out.
            sending = pool.submit(self._send_ahead, parts)
            edit = TreeEdit(tree, slices_in(tree, {*slices, *removed}), slices.values())
        self._send_ahead(sending.result() | edit.parts)

        def finish(tx: ManagedTransaction) -> None:
            turn = self._lock(tx).turn
            # Since the edit began, a drop may have swept the base, or the parts that went ahead.
            if self._base_root(base, tx.run) not in (base_root, edit.root):
                raise StoreUnavailableError(f"snapshot {base} was replaced during a write; try again.")
            self._parts.put(tx, parts | edit.parts)
            tx.run(
                "MERGE (s:GroundplanSnapshot {history: $history, key: $key}) "
                "SET s.info = $info, s.root = $root, s.turn = $turn",
                history=self._key,
                key=info.key,
                info=msgspec.json.encode(info).decode(),
                root=edit.root,
                turn=turn,
            )

        self._connection.write(finish)

    def publish(self, commit: str) -> None:
        self._connection.write(partial(self._publish, commit=commit))

    def drop(self, keys: Collection[str]) -> None:
        self._connection.write(partial(self._delete_snapshots, keys=list(keys)))
        candidates = self._parts.stored()
        used: set[bytes] = set()
        last_turn = 0
        while candidates:
            last_turn, deleted = self._connection.write(
                partial(self._sweep, candidates=candidates, used=used, since=last_turn)
            )
            candidates = candidates - used - deleted

    def _lock(self, tx: ManagedTransaction) -> _Locked:
        turn, published, root = tx.run(
            "MERGE (h:GroundplanHistory {key: $history}) ON CREATE SET h.repository = $name, h.turn = 0 "
            "SET h.turn = h.turn + 1 RETURN h.turn, h.published, h.published_root",
            history=self._key,
            name=self._repository,
        ).single(strict=True)
        return _Locked(turn, published, root or EMPTY_ROOT)

    def _base_root(self, base: str | None, run: Callable[..., Iterable[Record]]) -> bytes:
        if base is None:
            return EMPTY_ROOT
        for _, root in run(_SNAPSHOT, history=self._key, key=base):
            return bytes(root)
        raise not_stored(self._repository, base)

    def _send_ahead(self, parts: dict[bytes, bytes]) -> dict[bytes, bytes]:
        """Store all but a last batch, which is returned."""
        *ahead, last = list(batches(parts)) or [{}]
        for batch in ahead:
            self._connection.write(partial(self._put, parts=batch))
        return last

    def _put(self, tx: ManagedTransaction, parts: dict[bytes, bytes]) -> None:
        self._lock(tx)
        self._parts.put(tx, parts)

    def _publish(self, tx: ManagedTransaction, commit: str) -> None:
        shown = self._lock(tx).published_root
        record = tx.run(_SNAPSHOT, history=self._key, key=commit).single()
        if record is None:
            raise not_stored(self._repository, commit)
        info, root = record
        describe_commit(tx, _INFO.decode(info))
        tree = Tree(self._parts, root)
        if shown == EMPTY_ROOT:
            self._show_first(tx, tree)
        else:
            self._show(tx, [difference(Tree(self._parts, shown), tree)])
        tx.run(
            "MATCH (h:GroundplanHistory {key: $history}) SET h.published = $commit, h.published_root = $root",
            history=self._key,
            commit=commit,
            root=root,
        )

    def _show_first(self, tx: ManagedTransaction, tree: Tree) -> None:
        self._drafts.discard()
        steps = from_nothing(tree, MOST_CREATED_AT_ONCE)
        opening = list(islice(steps, 2))
        size = sum(len(step.added_nodes) + len(step.added_relationships) for step in opening)
        if size > MOST_CREATED_AT_ONCE:
            self._drafts.publish(tx, self._repository, chain(opening, steps))
        else:
            self._show(tx, chain(opening, steps))

    def _show(self, tx: ManagedTransaction, steps: Iterable[Difference]) -> None:
        publication = Publication(lambda query, values: tx.run(query, values).value(), self._repository)
        for step in steps:
            publication.apply(step)

    def _delete_snapshots(self, tx: ManagedTransaction, keys: list[str]) -> None:
        published = self._lock(tx).published
        self._drafts.discard()
        tx.run(
            "UNWIND $keys AS key MATCH (s:GroundplanSnapshot {history: $history, key: key}) DELETE s",
            history=self._key,
            keys=[key for key in keys if key != published],
        )

    def _sweep(
        self, tx: ManagedTransaction, candidates: set[bytes], used: set[bytes], since: int
    ) -> tuple[int, set[bytes]]:
        """Mark what the snapshots written after a turn use, and delete some of the other candidates."""
        locked = self._lock(tx)
        roots = tx.run(
            "MATCH (s:GroundplanSnapshot {history: $history}) WHERE s.turn > $since RETURN s.root",
            history=self._key,
            since=since,
        ).value()
        mark_used(self._parts, [locked.published_root, *roots], used)
        doomed = set(islice(candidates - used, _DELETES_PER_TRANSACTION))
        self._parts.delete(tx, doomed)
        return locked.turn, doomed
