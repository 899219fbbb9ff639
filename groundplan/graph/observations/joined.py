"""A snapshot with its observations, as one Graph. They add nodes, edges and evidence, and remove nothing.

The snapshot's own slices and links stay as they are. An observed edge is one more statement, in a slice
that is made when asked for, and has the confidence and the evidence of all its sources together.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from heapq import merge
from importlib import import_module
from operator import attrgetter

from groundplan.graph.cache import Cache
from groundplan.graph.observations.sources import SOURCES, Layer, ObservationSource, Setting
from groundplan.graph.observations.store import ObservationStore
from groundplan.graph.packing import PackedSlice, pack, unpack_edges
from groundplan.graph.store import FileVersion, Graph, SnapshotStore
from groundplan.model.graph import Diagnostic, Edge, EdgeKey, EdgeKind, Gap, Link, Node, NodeKind, Slice
from groundplan.model.observations import combined
from groundplan.model.snapshot import SnapshotInfo
from groundplan.repository.git import Git

# No path in git starts with a slash.
_OBSERVED = "/observed/"
_BLOB = "observed"
_KEPT_GRAPHS = 8


def static_graph(graph: Graph) -> Graph:
    """For what must depend on git alone, such as the difference between two commits."""
    return graph.static if isinstance(graph, ObservedGraph) else graph


class Joiner:
    """Keeps the latest joins until their observations change. Threads may share it."""

    def __init__(self, sources: Sequence[ObservationSource] = SOURCES) -> None:
        self._sources = sources
        self._lock = threading.Lock()
        self._kept: Cache[SnapshotInfo, tuple[list[str | None], ObservedGraph]] = Cache(_KEPT_GRAPHS)

    def join(
        self, graph: Graph, snapshots: SnapshotStore, observations: ObservationStore, git: Git | None = None
    ) -> Graph:
        repository = graph.info.repository
        kinds = observations.kinds(repository)
        tokens = [kinds.get(source.record_kind) for source in self._sources]
        if not any(tokens):
            return graph
        with self._lock:
            kept = self._kept.get(graph.info)
            if kept is None or kept[0] != tokens or kept[1].static != graph:
                setting = Setting(
                    graph, observations.records(repository), partial(snapshots.graph, repository), git
                )
                kept = tokens, ObservedGraph(setting, [s for s in self._sources if s.record_kind in kinds])
                self._kept.add(graph.info, kept)
            return kept[1]


class ObservedGraph:
    def __init__(self, setting: Setting, sources: Sequence[ObservationSource]) -> None:
        self.static = setting.graph
        self._setting = setting
        self._sources = sources
        self._lock = threading.Lock()
        self._layers: dict[ObservationSource, Layer] = {}
        self._nodes: dict[str, Node] | None = None

    @property
    def info(self) -> SnapshotInfo:
        return self.static.info

    def files(self) -> Mapping[str, FileVersion]:
        """A component has a slice whose path is its id, and so has one that is only observed."""
        added = {node.id: FileVersion(_BLOB, b"") for node in self._added().values() if _has_slice(node)}
        return {**self.static.files(), **added} if added else self.static.files()

    def nodes(self, ids: Collection[str]) -> dict[str, Node]:
        found = self.static.nodes(ids)
        missing = [node_id for node_id in ids if node_id not in found]
        return found | {i: node for i in missing if (node := self._added().get(i))}

    def nodes_named(self, name: str) -> list[Node]:
        return self.static.nodes_named(name) + [node for node in self._added().values() if node.name == name]

    def ids_containing(self, text: str) -> list[str]:
        lowered = text.lower()
        return self.static.ids_containing(text) + [i for i in self._added() if lowered in i.lower()]

    def incoming(self, ids: Collection[str], kinds: Collection[EdgeKind]) -> list[Link]:
        return _with_observed(
            self.static.incoming(ids, kinds), self._seen(kinds, lambda it: it.incoming(ids))
        )

    def outgoing(self, ids: Collection[str], kinds: Collection[EdgeKind]) -> list[Link]:
        return _with_observed(
            self.static.outgoing(ids, kinds), self._seen(kinds, lambda it: it.outgoing(ids))
        )

    def gaps_naming(self, names: Collection[str]) -> list[tuple[str, Gap]]:
        return self.static.gaps_naming(names)

    def diagnostics(self) -> list[Diagnostic]:
        return self.static.diagnostics()

    def slices(self, paths: Collection[str] | None = None) -> Iterator[PackedSlice]:
        if paths is None:
            seen = self._seen(list(EdgeKind), lambda layer: layer.edges())
            nodes = list(self._added().values())
        else:
            seen = self._seen_in({path for path in paths if path.startswith(_OBSERVED)})
            wanted = [path for path in paths if path.startswith("component:") or path == _OBSERVED]
            nodes = [node for node in self._added().values() if _path_of(node) in wanted] if wanted else []
        held: dict[str, tuple[list[Node], list[Edge]]] = defaultdict(lambda: ([], []))
        for node in sorted(nodes, key=attrgetter("id")):
            held[_path_of(node)][0].append(node)
        for edge in self._with_static_evidence(seen):
            held[_origin(edge.source, edge.kind)][1].append(edge)
        own = (pack(Slice(p, _BLOB, tuple(held[p][0]), tuple(held[p][1]), (), ())) for p in sorted(held))
        return iter(merge(self.static.slices(paths), own, key=attrgetter("path")))

    def layer(self, source: ObservationSource) -> Layer | None:
        """None while the source has no records."""
        return self._layer(source) if source in self._sources else None

    def _layer(self, source: ObservationSource) -> Layer:
        with self._lock:
            if source not in self._layers:
                module, _, name = source.layer.partition(":")
                self._layers[source] = getattr(import_module(module), name)(self._setting)
            return self._layers[source]

    def _added(self) -> dict[str, Node]:
        if self._nodes is None:
            layers = [self._layer(source) for source in self._sources if source.adds_nodes]
            self._nodes = {node.id: node for layer in layers for node in layer.nodes().values()}
        return self._nodes

    def _seen(
        self, kinds: Collection[EdgeKind], ask: Callable[[Layer], Iterable[Edge]]
    ) -> dict[EdgeKey, list[Edge]]:
        """Each source's statement of each edge."""
        seen: dict[EdgeKey, list[Edge]] = {}
        for source in self._sources:
            if not source.edge_kinds.isdisjoint(kinds):
                for edge in ask(self._layer(source)):
                    if edge.kind in kinds:
                        seen.setdefault((edge.source, edge.kind, edge.target), []).append(edge)
        return seen

    def _seen_in(self, origins: set[str]) -> dict[EdgeKey, list[Edge]]:
        parts = [origin.removeprefix(_OBSERVED).partition("/") for origin in origins]
        ids, kinds = {part[2] for part in parts}, set(EdgeKind).intersection(part[0] for part in parts)
        seen = self._seen(kinds, lambda layer: layer.outgoing(ids))
        return {key: edges for key, edges in seen.items() if _origin(*key[:2]) in origins}

    def _with_static_evidence(self, seen: dict[EdgeKey, list[Edge]]) -> Iterator[Edge]:
        if not seen:
            return
        best = _best(self.static.outgoing({key[0] for key in seen}, {key[1] for key in seen}), seen)
        for packed in self.static.slices({link.origin for link in best.values()}):
            for edge in unpack_edges(packed.edges):
                key = edge.source, edge.kind, edge.target
                if key in best and best[key].origin == packed.path:
                    seen[key].insert(0, edge)
        for (source, kind, target), edges in sorted(seen.items()):
            evidence = tuple([each for edge in edges for each in edge.evidence])
            yield Edge(kind, source, target, combined([edge.confidence for edge in edges]), evidence)


def _with_observed(links: list[Link], seen: dict[EdgeKey, list[Edge]]) -> list[Link]:
    best = _best(links, seen) if seen else {}
    observed = []
    for key, edges in seen.items():
        source, kind, target = key
        stated: list[Edge | Link] = [best[key], *edges] if key in best else [*edges]
        confidence = combined([each.confidence for each in stated])
        observed.append(Link(kind, source, target, confidence, _origin(source, kind)))
    return links + observed


def _best(links: Iterable[Link], wanted: Collection[EdgeKey]) -> dict[EdgeKey, Link]:
    """The most certain statement of each wanted edge. Two files' statements are not independent."""
    found = [link for link in links if (link.source, link.kind, link.target) in wanted]
    found.sort(key=lambda link: (-link.confidence, link.origin), reverse=True)
    return {(link.source, link.kind, link.target): link for link in found}


def _origin(source: str, kind: EdgeKind) -> str:
    return f"{_OBSERVED}{kind}/{source}"


def _has_slice(node: Node) -> bool:
    return node.kind is NodeKind.COMPONENT


def _path_of(node: Node) -> str:
    return node.id if _has_slice(node) else _OBSERVED
