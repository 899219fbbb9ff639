"""Questions about one stored snapshot."""

from collections.abc import Collection, Iterator, Mapping
from operator import attrgetter, itemgetter

from groundplan.graph.neo4j.parts import chunks
from groundplan.graph.neo4j.tables import (
    DIAGNOSTICS,
    FILES,
    GAPS,
    GUESTS,
    INCOMING,
    NAMES,
    OUTGOING,
)
from groundplan.graph.neo4j.tree import Tree
from groundplan.graph.packing import PackedSlice, unpack_nodes, unpack_notes
from groundplan.graph.store import FileVersion
from groundplan.model.graph import Diagnostic, EdgeKind, Gap, Link, Node
from groundplan.model.ids import leads_to, possible_paths
from groundplan.model.snapshot import SnapshotInfo

_SLICES_PER_FETCH = 1000


class Neo4jGraph:
    def __init__(self, info: SnapshotInfo, tree: Tree) -> None:
        self.info = info
        self._tree = tree
        self._files: dict[str, FileVersion] | None = None

    def __eq__(self, other: object) -> bool:
        """It is read anew for each question, but what was worked out from it still holds."""
        return isinstance(other, Neo4jGraph) and other.info == self.info

    def __hash__(self) -> int:
        return hash(self.info)

    def files(self) -> Mapping[str, FileVersion]:
        if self._files is None:
            self._files = {row.path: FileVersion(row.blob, row.content) for row in self._tree.scan(FILES)}
        return self._files

    def nodes(self, ids: Collection[str]) -> dict[str, Node]:
        return nodes_in(self._tree, ids)

    def nodes_named(self, name: str) -> list[Node]:
        ids = {node_id for node_id, _ in self._tree.look_up(NAMES, [name])}
        return [node for node in self.nodes(ids).values() if node.name == name]

    def ids_containing(self, text: str) -> list[str]:
        lowered = text.lower()
        return list({node_id for node_id, _ in self._tree.scan(NAMES) if lowered in node_id.lower()})

    def incoming(self, ids: Collection[str], kinds: Collection[EdgeKind]) -> list[Link]:
        return [link for link in self._tree.look_up(INCOMING, ids) if link.kind in kinds]

    def outgoing(self, ids: Collection[str], kinds: Collection[EdgeKind]) -> list[Link]:
        return [link for link in self._tree.look_up(OUTGOING, ids) if link.kind in kinds]

    def gaps_naming(self, names: Collection[str]) -> list[tuple[str, Gap]]:
        wanted = set(names)
        files = self._tree.look_up(FILES, self._tree.look_up(GAPS, wanted))
        notes = self._tree.parts.decoded((row.notes for row in files), unpack_notes)
        return [(row.path, gap) for row in files for gap in notes[row.notes][0] if gap.name in wanted]

    def diagnostics(self) -> list[Diagnostic]:
        return self._tree.scan(DIAGNOSTICS)

    def slices(self, paths: Collection[str] | None = None) -> Iterator[PackedSlice]:
        return slices_in(self._tree, paths)


def nodes_in(tree: Tree, ids: Collection[str]) -> dict[str, Node]:
    wanted = set(ids)
    files = tree.look_up(FILES, {path for node_id in wanted for path in possible_paths(node_id)})
    files.sort(key=attrgetter("path"))
    held = tree.parts.decoded((row.nodes for row in files), _nodes_by_id)
    found: dict[str, Node] = {}
    for row in files:
        for node_id in held[row.nodes].keys() & wanted:
            if leads_to(node_id, row.path):
                found.setdefault(node_id, held[row.nodes][node_id])
    for _, node in sorted(tree.look_up(GUESTS, wanted - found.keys()), key=itemgetter(0)):
        found.setdefault(node.id, node)
    return found


def slices_in(tree: Tree, paths: Collection[str] | None) -> Iterator[PackedSlice]:
    files = tree.scan(FILES) if paths is None else tree.look_up(FILES, paths)
    files.sort(key=attrgetter("path"))
    for batch in chunks(files, _SLICES_PER_FETCH):
        data = tree.parts.fetch(key for row in batch for key in row.parts)
        for row in batch:
            yield PackedSlice(row.path, row.blob, row.content, *(data[key] for key in row.parts))


def _nodes_by_id(data: bytes) -> dict[str, Node]:
    return {node.id: node for node in unpack_nodes(data)}
