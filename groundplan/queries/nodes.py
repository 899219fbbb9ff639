"""What ids and slices say about a node: its names, its members and the evidence of its edges."""

from collections.abc import Collection, Iterable

from groundplan.graph.packing import unpack_edges, unpack_nodes
from groundplan.graph.store import Graph
from groundplan.model.graph import Edge, EdgeKey, EdgeKind, Link, Node, NodeKind
from groundplan.model.ids import CONTRACTS, has_prefix, is_abroad
from groundplan.queries.records import merged

_FOLDER_MODULES = frozenset({"__init__", "index"})


def edge_key(edge: Edge | Link) -> EdgeKey:
    return edge.source, edge.kind, edge.target


def abroad_among(ids: Iterable[str]) -> list[str]:
    """Each such id has a colon, which is much quicker to look for."""
    return [node_id for node_id in ids if ":" in node_id and is_abroad(node_id)]


def qualified_name(node: Node) -> str:
    """The name within its file. A file has none, and a node outside any file has only its own."""
    if node.path is None or not node.id.startswith(node.path):
        return node.name
    return node.id[len(node.path) + 1 :]


def module_parts(path: str) -> list[str]:
    """`shop/cart.py` and `shop/cart/__init__.py` both give shop and cart."""
    *folders, name = path.split("/")
    stem = name.rpartition(".")[0] or name
    return folders if stem in _FOLDER_MODULES and folders else [*folders, stem]


def parent_id(node: Node) -> str | None:
    """The definition that a symbol stands in, if any."""
    if qualified_name(node).endswith(f".{node.name}"):
        return node.id[: -len(node.name) - 1]
    return None


def nodes_in(graph: Graph, paths: Collection[str]) -> list[Node]:
    return [
        node
        for packed in graph.slices(paths)
        for node in unpack_nodes(packed.nodes)
        if node.path == packed.path
    ]


def with_members(graph: Graph, node: Node) -> list[Node]:
    """A file, class or component with all that it holds. Any other node stands alone."""
    if node.kind not in (NodeKind.FILE, NodeKind.CLASS, NodeKind.COMPONENT):
        return [node]
    found = {node.id}
    frontier = {node.id}
    while frontier:
        frontier = {link.target for link in graph.outgoing(frontier, [EdgeKind.CONTAINS])} - found
        found |= frontier
    copies = _copied_descriptions(graph, node.id, found) if node.kind is NodeKind.COMPONENT else set()
    members = [member for member in graph.nodes(found).values() if member.path not in copies]
    return sorted(members, key=lambda member: member.id)


def _copied_descriptions(graph: Graph, component: str, members: set[str]) -> set[str]:
    """A service's copy of a common `.proto` file does not make it answer for every RPC in there."""
    if not graph.outgoing([component], [EdgeKind.PROVIDES, EdgeKind.CONSUMES]):
        return set()
    own = [k for k in graph.incoming(members, [EdgeKind.REFERENCES]) if has_prefix(k.source, CONTRACTS)]
    every = graph.outgoing({link.source for link in own}, [EdgeKind.REFERENCES])
    common = {link.source for link in every if link.target not in members}
    return {link.origin for link in own if link.source in common}


def edges_behind(graph: Graph, links: Iterable[Link]) -> dict[EdgeKey, Edge]:
    """The edges, with their evidence, that these links stand for."""
    wanted: dict[str, set[EdgeKey]] = {}
    for link in links:
        wanted.setdefault(link.origin, set()).add(edge_key(link))
    edges: dict[EdgeKey, Edge] = {}
    for packed in graph.slices(wanted.keys()):
        keys = wanted[packed.path]
        for edge in unpack_edges(packed.edges):
            if (key := (edge.source, edge.kind, edge.target)) in keys:
                edges[key] = merged(edges.get(key), edge)
    return edges
