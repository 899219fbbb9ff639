"""Both sides of a change, as one graph to walk."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import chain
from operator import attrgetter
from typing import TypeVar

from groundplan.graph.memory import Memory
from groundplan.graph.store import Graph
from groundplan.model.graph import Edge, EdgeKey, EdgeKind, Link, Node
from groundplan.model.ids import is_abroad
from groundplan.queries.nodes import abroad_among, edge_key, edges_behind, nodes_in

T = TypeVar("T")

# A walk that asks for this many nodes will ask for their neighbours, so it keeps the whole of each file.
_WIDE = 500
# Stores return links in any order. Between two nodes, this one decides which of equals is shown.
_ORDER = attrgetter("kind", "origin")


class Sides:
    """The graph after a change, in which the nodes that the change removed keep their old edges."""

    def __init__(
        self,
        head: Graph,
        base: Graph | None = None,
        removed: Collection[str] = (),
        memory: Memory | None = None,
    ) -> None:
        """`memory` is the head's. Without one, nothing outlasts these sides."""
        self.head = head
        self.memory = memory or Memory()
        self._base = base
        self.removed = frozenset(removed)

    def at_head(self) -> "Sides":
        """Without what the change removed."""
        return Sides(self.head, memory=self.memory)

    def is_settled(self, node_id: str) -> bool:
        """Whether the head alone decides the node and its edges, so that they may be remembered."""
        return node_id not in self.removed and not is_abroad(node_id)

    def nodes(self, ids: Collection[str]) -> dict[str, Node]:
        known = self.memory.nodes
        if len(ids) >= _WIDE:
            self._read_files({i.partition("#")[0] for i in ids if i not in known and ":" not in i})
        found = {node_id: known[node_id] for node_id in ids if node_id in known}
        if len(found) < len(ids):
            for graph, part in self._split([node_id for node_id in ids if node_id not in found]):
                read = graph.nodes(part)
                found |= read
                known.update(self.settled(read))
        return found

    def nodes_in(self, paths: Collection[str]) -> list[Node]:
        """Of the head's files, in order of path."""
        known, new = self.memory.table("files"), self._read_files(paths)
        return [node for path in sorted(paths) for node in (new[path] if path in new else known[path])]

    def incoming(self, ids: Collection[str], kinds: Collection[EdgeKind]) -> list[Link]:
        return self._links(ids, kinds, incoming=True)

    def outgoing(self, ids: Collection[str], kinds: Collection[EdgeKind]) -> list[Link]:
        return self._links(ids, kinds, incoming=False)

    def edges(self, links: Collection[Link]) -> dict[EdgeKey, Edge]:
        edges = edges_behind(self.head, links)
        if self._base and (lost := [link for link in links if edge_key(link) not in edges]):
            edges |= edges_behind(self._base, lost)
        return edges

    def _read_files(self, paths: Collection[str]) -> dict[str, list[Node]]:
        """The nodes in those that are not remembered yet."""
        known = self.memory.table("files")
        new: dict[str, list[Node]] = {path: [] for path in paths if path not in known}
        nodes = nodes_in(self.head, new) if new else []
        for node in nodes:
            new[node.path or ""].append(node)
        # A node whose id does not start with its path, such as a contract, may stand in other files too.
        self.memory.nodes.update(self.settled({n.id: n for n in nodes if n.id.startswith(n.path or "")}))
        known.update(self.settled(new))
        return new

    def _links(self, ids: Collection[str], kinds: Collection[EdgeKind], *, incoming: bool) -> list[Link]:
        known: dict[str, Sequence[Link]] = self.memory.table("links", incoming, frozenset(kinds))
        wanted = set(ids)
        new = wanted.difference(known) | (wanted & self.removed)
        read = defaultdict(list)
        end = attrgetter("target" if incoming else "source")
        for graph, part in self._split(new) if new else ():
            for link in graph.incoming(part, kinds) if incoming else graph.outgoing(part, kinds):
                read[end(link)].append(link)
        for links in read.values():
            if len(links) > 1:
                links.sort(key=_ORDER)
        known.update(self.settled(dict.fromkeys(new, ()) | read))
        return list(chain(*read.values(), *filter(None, map(known.__getitem__, wanted - new))))

    def settled(self, found: dict[str, T]) -> dict[str, T]:
        unsettled = self.removed.union(abroad_among(found))
        return found if unsettled.isdisjoint(found) else {i: found[i] for i in found.keys() - unsettled}

    def _split(self, ids: Collection[str]) -> list[tuple[Graph, Collection[str]]]:
        if self._base and (gone := self.removed.intersection(ids)):
            return [(self.head, [i for i in ids if i not in gone]), (self._base, gone)]
        return [(self.head, ids)]
