"""A snapshot and the published commits of the store's other repositories, as one Graph.

Contracts and owners keep their ids, and so join the repositories. All else of another one is `REPO::id`.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from heapq import merge
from operator import attrgetter
from pathlib import Path

from msgspec.structs import replace

from groundplan.extractors.components.roll_up import server_of
from groundplan.graph.packing import PackedSlice, pack, unpack
from groundplan.graph.store import FileVersion, Graph
from groundplan.graph.workspace import Workspace
from groundplan.model.graph import Diagnostic, Edge, EdgeKind, Gap, Link, Node, NodeKind, Slice
from groundplan.model.ids import REPOSITORY_MARK, SHARED_CONTRACTS
from groundplan.model.snapshot import SnapshotInfo
from groundplan.queries.nodes import abroad_among
from groundplan.queries.shared_routes import SharedRoutes


class Linked:
    """Searches, gaps and diagnostics are of the home repository alone. The others are opened when needed."""

    def __init__(self, workspace: Workspace, home: Graph) -> None:
        self.home = home
        self.memory = workspace.memory(home)
        self._workspace = workspace

    @cached_property
    def others(self) -> list["Guest"]:
        workspace, graphs = self._workspace, []
        for name, commit in map(attrgetter("name", "published"), workspace.store.repositories()):
            is_other = commit and name != self.info.repository and not self._is_own(commit)
            if commit and is_other and (graph := workspace.store.graph(name, commit)):
                graphs.append(workspace.observed(graph))
        routes = SharedRoutes(self.home, graphs)
        return [Guest(graph, routes) for graph in graphs]

    def agrees_with(self, earlier: Graph) -> bool:
        """Whether the other repositories are as an earlier view of this snapshot saw them, if it looked."""
        seen = vars(earlier).get("others")
        return seen is None or [guest.graph for guest in seen] == [guest.graph for guest in self.others]

    @property
    def info(self) -> SnapshotInfo:
        return self.home.info

    def files(self) -> Mapping[str, FileVersion]:
        return self.home.files()

    def nodes(self, ids: Collection[str]) -> dict[str, Node]:
        found = self.home.nodes(ids)
        for guest, part in self._holders([node_id for node_id in ids if node_id not in found])[1:]:
            found = guest.nodes(part) | found
        return found

    def nodes_named(self, name: str) -> list[Node]:
        return self.home.nodes_named(name)

    def ids_containing(self, text: str) -> list[str]:
        return self.home.ids_containing(text)

    def incoming(self, ids: Collection[str], kinds: Collection[EdgeKind]) -> list[Link]:
        return [link for graph, part in self._holders(ids) for link in graph.incoming(part, kinds)]

    def outgoing(self, ids: Collection[str], kinds: Collection[EdgeKind]) -> list[Link]:
        return [link for graph, part in self._holders(ids) for link in graph.outgoing(part, kinds)]

    def gaps_naming(self, names: Collection[str]) -> list[tuple[str, Gap]]:
        return self.home.gaps_naming(names)

    def diagnostics(self) -> list[Diagnostic]:
        return self.home.diagnostics()

    def slices(self, paths: Collection[str] | None = None) -> Iterator[PackedSlice]:
        if paths is None:
            return self.home.slices()
        return iter(merge(*(g.slices(part) for g, part in self._holders(paths)), key=attrgetter("path")))

    def _holders(self, ids: Collection[str]) -> list[tuple[Graph, Collection[str]]]:
        abroad = abroad_among(ids)
        return [(self.home, ids), *((guest, abroad) for guest in (self.others if abroad else ()))]

    def _is_own(self, commit: str) -> bool:
        """A clone's name changes when it gains an origin, and its file then holds it twice."""
        git = self._workspace.git
        return (
            isinstance(self._workspace.stores.location, Path) and git is not None and git.has_commit(commit)
        )


class Guest:
    """Another repository, under the ids that it has in a linked graph."""

    def __init__(self, graph: Graph, routes: SharedRoutes) -> None:
        self.graph = graph
        self.prefix = f"{graph.info.repository}{REPOSITORY_MARK}"
        self._routes = routes

    @property
    def info(self) -> SnapshotInfo:
        return self.graph.info

    def files(self) -> Mapping[str, FileVersion]:
        return {self.prefix + path: version for path, version in self.graph.files().items()}

    def nodes(self, ids: Collection[str]) -> dict[str, Node]:
        inner = self._inner(ids)
        return {node.id: node for node in map(self._node, self.graph.nodes(inner).values() if inner else ())}

    def nodes_named(self, name: str) -> list[Node]:
        return list(map(self._node, self.graph.nodes_named(name)))

    def ids_containing(self, text: str) -> list[str]:
        return list(map(self._outer, self.graph.ids_containing(text)))

    def incoming(self, ids: Collection[str], kinds: Collection[EdgeKind]) -> list[Link]:
        return self._links(self.graph.incoming, ids, kinds)

    def outgoing(self, ids: Collection[str], kinds: Collection[EdgeKind]) -> list[Link]:
        return self._links(self.graph.outgoing, ids, kinds)

    def gaps_naming(self, names: Collection[str]) -> list[tuple[str, Gap]]:
        return [(self.prefix + path, self._gap(gap)) for path, gap in self.graph.gaps_naming(names)]

    def diagnostics(self) -> list[Diagnostic]:
        return list(map(self._diagnostic, self.graph.diagnostics()))

    def slices(self, paths: Collection[str] | None = None) -> Iterator[PackedSlice]:
        inner = None if paths is None else [p[len(self.prefix) :] for p in paths if p.startswith(self.prefix)]
        for own in map(unpack, self.graph.slices(inner) if inner != [] else ()):
            nodes, edges = tuple(map(self._node, own.nodes)), tuple(map(self._edge, own.edges))
            notes = tuple(map(self._gap, own.gaps)), tuple(map(self._diagnostic, own.diagnostics))
            yield pack(Slice(self.prefix + own.path, own.blob, nodes, edges, *notes))

    def _links(
        self,
        fetch: Callable[[Collection[str], Collection[EdgeKind]], list[Link]],
        ids: Collection[str],
        kinds: Collection[EdgeKind],
    ) -> list[Link]:
        inner = self._inner(ids)
        return [
            Link(link.kind, *self._ends(link), link.confidence, self.prefix + link.origin)
            for link in (fetch(inner, kinds) if inner else ())
        ]

    def _inner(self, ids: Collection[str]) -> list[str]:
        inner = []
        for node_id in ids:
            if node_id.startswith(self.prefix):
                own = node_id.removeprefix(self.prefix)
                inner += [own] if self._outer(own) == node_id else []
            elif server_of(node_id):
                inner += self._routes.spellings(self.info.repository).get(node_id, ())
            elif node_id.startswith(SHARED_CONTRACTS):
                inner.append(node_id)
        return inner

    def _outer(self, node_id: str) -> str:
        if server_of(node_id):
            return self._routes.shared_id(node_id, self.info.repository) or self.prefix + node_id
        return node_id if node_id.startswith(SHARED_CONTRACTS) else self.prefix + node_id

    def _ends(self, edge: Edge | Link) -> tuple[str, str]:
        return edge.source if edge.kind is EdgeKind.OWNS else self._outer(edge.source), self._outer(
            edge.target
        )

    def _node(self, node: Node) -> Node:
        if node.kind is NodeKind.OWNER:
            return node
        return replace(node, id=self._outer(node.id), path=node.path and self.prefix + node.path)

    def _edge(self, edge: Edge) -> Edge:
        evidence = tuple(replace(each, path=each.path and self.prefix + each.path) for each in edge.evidence)
        return Edge(edge.kind, *self._ends(edge), edge.confidence, evidence)

    def _gap(self, gap: Gap) -> Gap:
        return replace(gap, source=self._outer(gap.source))

    def _diagnostic(self, diagnostic: Diagnostic) -> Diagnostic:
        return replace(diagnostic, path=self.prefix + diagnostic.path)
