"""The graph that plain Cypher sees: one commit of each repository."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any, TypeVar

from neo4j import ManagedTransaction

from groundplan.graph.neo4j.difference import Difference, Relationship
from groundplan.graph.neo4j.parts import chunks
from groundplan.graph.neo4j.schema import LABEL_OF, NODE_LABELS, indexable
from groundplan.model.graph import Node, NodeKind
from groundplan.model.snapshot import SnapshotInfo

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)

_ROWS_PER_STATEMENT = 10_000
_NODE_PROPERTIES = """{
    repository: $repository, kind: $kind, id: row[0], name: row[1], path: row[2], line: row[3],
    end_line: row[4], language: row[5], marks: row[6], details: row[7], full_id: row[8]
}"""
_MATCH_ENDS = (
    "MATCH (a) WHERE elementId(a) = row[0] "
    "MATCH (b) WHERE elementId(b) = row[1] AND b.repository = $repository"
)

# Runs a statement with its parameters, and returns the first column.
Run = Callable[[str, dict[str, Any]], list[Any]]


def describe_commit(tx: ManagedTransaction, info: SnapshotInfo) -> None:
    tx.run(
        """MERGE (r:Repository {name: $repository})
        MERGE (r)-[:PUBLISHES]->(c:Commit {repository: $repository})
        SET c.id = $id, c.digest = $digest, c.parents = $parents, c.subject = $subject,
            c.committed_at = datetime({epochSeconds: $committed_at})""",
        repository=indexable(info.repository),
        id=info.commit,
        digest=info.digest,
        parents=info.parents,
        subject=info.subject,
        committed_at=info.committed_at,
    )


def labelling(kind: NodeKind) -> str:
    """The clauses that make the node `n` a part of the published graph of `$repository`."""
    clauses = f"SET n:{LABEL_OF[kind]}"
    if kind is NodeKind.FILE:
        clauses += " WITH n MATCH (r:Repository {name: $repository}) CREATE (r)-[:HAS_FILE]->(n)"
    return clauses


class Publication:
    """Changes one repository's nodes and relationships, while its lock is held."""

    def __init__(self, run: Run, repository: str, label: Callable[[NodeKind], str] = labelling) -> None:
        self._run_statement = run
        self._repository = indexable(repository)
        self._label = label
        self._elements: dict[str, str] = {}  # Neo4j's own ids.

    def apply(self, change: Difference) -> None:
        self._create_nodes(change.added_nodes)
        relationships = (*change.added_relationships, *change.removed_relationships)
        ends = {end for r in relationships for end in (r.source, r.target)}
        self._locate({*ends, *change.removed_nodes, *(node.id for node in change.changed_nodes)})
        self._delete_relationships(change.removed_relationships)
        self._delete_nodes(change.removed_nodes)
        self._update_nodes(change.changed_nodes)
        self._create_relationships(change.added_relationships)

    def _create_nodes(self, nodes: Sequence[Node]) -> None:
        for kind, batch in _batches(nodes, attrgetter("kind")):
            [created] = self._run(
                f"CREATE (n {_NODE_PROPERTIES}) {self._label(kind)} RETURN collect([n.id, elementId(n)])",
                map(_node_row, batch),
                kind=kind.value,
            )
            elements = dict(created)
            self._elements.update((node.id, elements[indexable(node.id)]) for node in batch)

    def _locate(self, ids: set[str]) -> None:
        wanted = {indexable(node_id): node_id for node_id in ids.difference(self._elements)}
        # One seek for each label: the planner scans when it is given a choice of labels.
        seek = "WITH row MATCH (n:{} {{repository: $repository, id: row}}) RETURN n"
        seeks = " UNION ALL ".join(map(seek.format, NODE_LABELS))
        for batch in chunks(list(wanted), _ROWS_PER_STATEMENT):
            [found] = self._run(f"CALL {{ {seeks} }} RETURN collect([row, elementId(n)])", batch)
            self._elements.update((wanted[node_id], element) for node_id, element in found)

    def _update_nodes(self, nodes: Sequence[Node]) -> None:
        for kind, batch in _batches(nodes, attrgetter("kind")):
            others = ":".join(label for label in NODE_LABELS if label != LABEL_OF[kind])
            self._run(
                "MATCH (n) WHERE elementId(n) = row[-1] "
                f"REMOVE n:{others} SET n:{LABEL_OF[kind]}, n += {_NODE_PROPERTIES}",
                ([*_node_row(node), self._elements.get(node.id)] for node in batch),
                kind=kind.value,
            )

    def _delete_nodes(self, ids: Sequence[str]) -> None:
        for batch in chunks(ids, _ROWS_PER_STATEMENT):
            elements = [self._elements.pop(node_id, None) for node_id in batch]
            self._run("MATCH (n) WHERE elementId(n) = row DETACH DELETE n", elements)

    def _create_relationships(self, relationships: Sequence[Relationship]) -> None:
        shared = attrgetter("kind", "confidence", "method")
        for (kind, confidence, method), batch in _batches(relationships, shared):
            self._run(
                f"{_MATCH_ENDS} CREATE (a)-[:{kind.name} "
                "{confidence: $confidence, method: $method, "
                "line: row[2], stated_in: row[3], evidence_path: row[4]}]->(b)",
                map(self._relationship_row, batch),
                confidence=confidence,
                method=method,
            )

    def _delete_relationships(self, relationships: Sequence[Relationship]) -> None:
        for kind, batch in _batches(relationships, attrgetter("kind")):
            self._run(
                f"{_MATCH_ENDS} MATCH (a)-[r:{kind.name}]->(b) "
                "WHERE coalesce(r.stated_in, '') = coalesce(row[3], '') DELETE r",
                map(self._relationship_row, batch),
            )

    def _relationship_row(self, r: Relationship) -> list[object]:
        row: list[object] = [self._elements.get(r.source), self._elements.get(r.target), r.line]
        # A row that ends early reads as null there, and is cheaper to send.
        return [*row, r.stated_in, r.evidence_path] if r.stated_in or r.evidence_path else row

    def _run(self, for_each_row: str, rows: Iterable[object], **parameters: Any) -> list[Any]:
        query = f"UNWIND $rows AS row {for_each_row}"
        return self._run_statement(query, {**parameters, "rows": list(rows), "repository": self._repository})


def _node_row(node: Node) -> list[object]:
    shown_id = indexable(node.id)
    marks = [mark.value for mark in node.marks] or None
    details = [f"{name}={value}" for name, value in node.details] or None
    full_id = None if shown_id == node.id else node.id
    place = node.path, node.line, node.end_line
    return [shown_id, indexable(node.name), *place, node.language, marks, details, full_id]


def _batches(items: Iterable[T], key: Callable[[T], K]) -> Iterator[tuple[K, Sequence[T]]]:
    """What the items of a batch have in common is sent once, not in each row."""
    groups: defaultdict[K, list[T]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    for shared, group in groups.items():
        for batch in chunks(group, _ROWS_PER_STATEMENT):
            yield shared, batch
