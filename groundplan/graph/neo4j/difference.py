"""What must change in the published graph to take it from one snapshot to another."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from msgspec import Struct

from groundplan.graph.neo4j.graph import nodes_in, slices_in
from groundplan.graph.neo4j.tables import FILES
from groundplan.graph.neo4j.tree import Tree
from groundplan.graph.packing import PackedSlice, unpack_edges, unpack_nodes
from groundplan.model.confidence import CONFIDENCE
from groundplan.model.graph import EdgeKind, Evidence, Node
from groundplan.model.ids import leads_to

_STRENGTH: dict[str, float] = {method.value: confidence for method, confidence in CONFIDENCE.items()}


class Relationship(Struct, frozen=True, gc=False):
    """An edge as one file states it, with its best evidence."""

    kind: EdgeKind
    source: str
    target: str
    stated_in: str | None  # None for the source's own file.
    confidence: float
    method: str | None
    line: int | None
    evidence_path: str | None  # None for the source's own file.


class Difference(NamedTuple):
    added_nodes: Sequence[Node] = ()
    changed_nodes: Sequence[Node] = ()
    removed_nodes: Sequence[str] = ()
    added_relationships: Sequence[Relationship] = ()
    removed_relationships: Sequence[Relationship] = ()


def from_nothing(tree: Tree, at_once: int) -> Iterator[Difference]:
    """A whole snapshot in steps, so that it is never all in memory: its nodes, then its relationships."""
    slices = list(slices_in(tree, None))
    own: dict[str, Node] = {}
    guests: dict[str, Node] = {}
    for packed in slices:
        for node in unpack_nodes(packed.nodes):
            (own if leads_to(node.id, packed.path) else guests).setdefault(node.id, node)
    yield Difference(added_nodes=list((guests | own).values()))
    relationships = chain.from_iterable(map(_relationships, slices))
    while step := list(islice(relationships, at_once)):
        yield Difference(added_relationships=step)


def difference(old: Tree, new: Tree) -> Difference:
    old_files, new_files = old.rows_not_in(new, FILES), new.rows_not_in(old, FILES)
    old_ids, old_relationships = _contents(old, [row.path for row in old_files])
    new_ids, new_relationships = _contents(new, [row.path for row in new_files])
    # A package may stand in other slices too, so only the whole snapshot tells whether it came or went.
    ids = old_ids | new_ids
    before, after = nodes_in(old, ids), nodes_in(new, ids)
    return Difference(
        added_nodes=[after[node_id] for node_id in sorted(after.keys() - before.keys())],
        changed_nodes=[node for node in after.values() if before.get(node.id, node) != node],
        removed_nodes=list(before.keys() - after.keys()),
        added_relationships=[r for r in new_relationships if r not in old_relationships],
        removed_relationships=[r for r in old_relationships if r not in new_relationships],
    )


def _contents(tree: Tree, paths: list[str]) -> tuple[set[str], dict[Relationship, None]]:
    ids: set[str] = set()
    relationships: dict[Relationship, None] = {}  # Kept in order, which Neo4j writes faster.
    for packed in slices_in(tree, paths):
        ids.update(node.id for node in unpack_nodes(packed.nodes))
        relationships.update(dict.fromkeys(_relationships(packed)))
    return ids, relationships


def _relationships(packed: PackedSlice) -> Iterator[Relationship]:
    path = packed.path
    for edge in unpack_edges(packed.edges):
        best = edge.evidence[0] if len(edge.evidence) == 1 else max(edge.evidence, key=_strength)
        stated_in = _unless_own(path, edge.source)
        yield Relationship(
            edge.kind,
            edge.source,
            edge.target,
            stated_in,
            edge.confidence,
            best.method,
            best.line,
            stated_in if best.path == path else _unless_own(best.path, edge.source),
        )


def _unless_own(path: str | None, source: str) -> str | None:
    return None if path is None or leads_to(source, path) else path


def _strength(evidence: Evidence) -> float:
    return _STRENGTH.get(evidence.method, 0)
