"""The edges that count for one rule, and the shortest chains along them."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Set
from typing import NamedTuple

from groundplan.graph.packing import links_of
from groundplan.model.graph import EdgeKind, Link, Trait
from groundplan.model.ids import COMPONENT_PREFIX, possible_paths
from groundplan.queries.nodes import edge_key
from groundplan.queries.rules.scene import Scene
from groundplan.queries.rules.selectors import IMPORT_PREFIX

USES = frozenset({EdgeKind.CALLS, EdgeKind.REFERENCES, EdgeKind.INHERITS})
# Code in these languages can use a class that it never imports.
_NEED_NO_IMPORT = (".java", ".cs")

Chain = tuple[Link, ...]
Pair = tuple[str, str]


class Filter(NamedTuple):
    kinds: frozenset[EdgeKind]
    min_confidence: float
    ignored: frozenset[Trait]
    names: frozenset[str]  # Of the `import:` selectors.
    exempt: frozenset[Pair] = frozenset()


class Dependencies:
    """Loaded a frontier at a time. Of several edges between two nodes, one stands for all."""

    def __init__(self, scene: Scene, counted: Filter) -> None:
        self._scene = scene
        self._filter = counted
        self._lifts_uses = EdgeKind.IMPORTS in counted.kinds and USES.isdisjoint(counted.kinds)
        self._targets: dict[str, dict[str, Link]] = {}
        self._sources: dict[str, list[str]] = defaultdict(list)

    def leaving(self, ids: Collection[str]) -> Iterator[tuple[str, str, Link]]:
        self._load(ids)
        return ((source, *edge) for source in ids for edge in self._targets[source].items())

    def entering(self, ids: Set[str]) -> Iterator[tuple[str, str, Link]]:
        sources = {link.source for link in self._scene.graph.incoming(ids, self._filter.kinds)}
        if any(node_id.startswith(IMPORT_PREFIX) for node_id in ids):
            sources |= self._scene.families.keys()
        if self._lifts_uses and (classes := self._classes_in(ids)):
            sources |= {link.origin for link in self._scene.graph.incoming(classes, USES)}
        return (edge for edge in self.leaving(sources) if edge[1] in ids)

    def reach(self, ids: Collection[str], passable: Container[str]) -> set[str]:
        """All that the nodes lead to, going on only from what is passable."""
        reached: set[str] = set()
        while ids:
            self._load(ids)
            found = set().union(*[self._targets[source] for source in ids]) - reached
            reached |= found
            ids = [node_id for node_id in found if node_id in passable]
        return reached

    def chains(self, heads: Container[str], tails: Set[str], between: Container[str]) -> Iterator[Chain]:
        """For each edge that leaves a head, the shortest chain from it to a tail. Call `reach` first."""
        onward: dict[str, Chain] = {}
        frontier = sorted(tails)
        while frontier:
            found = []
            for target in frontier:
                rest = onward.get(target, ())
                for source in self._sources.get(target, ()):
                    if source in heads:
                        yield self._targets[source][target], *rest
                    elif source not in onward and source in between and source not in tails:
                        onward[source] = self._targets[source][target], *rest
                        found.append(source)
            frontier = sorted(found)

    def ends(self, link: Link) -> Pair:
        """A use that stands for an import joins files."""
        if self._lifts_uses and link.kind in USES:
            return link.origin, self._file_of(link.target)
        return link.source, link.target

    def _load(self, ids: Iterable[str]) -> None:
        missing = [node_id for node_id in ids if node_id not in self._targets]
        if not missing:
            return
        self._targets |= {node_id: {} for node_id in missing}
        counted, links = self._filter, self._scene.links
        found = links.outgoing(missing, counted.kinds)
        if EdgeKind.DEPENDS_ON in counted.kinds and EdgeKind.IMPORTS in counted.kinds:
            # The import itself is counted already.
            found = [
                k
                for k in found
                if not (k.source.startswith(COMPONENT_PREFIX) and k.origin in self._scene.paths)
            ]
        if self._lifts_uses and (classes := self._classes_in(missing)):
            found += links.outgoing(classes, USES)
        found = links.without(counted.ignored, [k for k in found if k.confidence >= counted.min_confidence])
        if counted.names:
            found += self._imports_by_name(missing)
        found.sort(key=lambda k: (k.kind is not EdgeKind.IMPORTS, -k.confidence, k.kind, k.source, k.target))
        for link in found:
            source, target = pair = self.ends(link)
            if source != target and target not in self._targets[source] and pair not in counted.exempt:
                self._targets[source][target] = link
                self._sources[target].append(source)

    def _imports_by_name(self, ids: list[str]) -> list[Link]:
        from groundplan.queries.rules.statements import imports_by_name

        found = []
        for edge in imports_by_name(self._scene, ids, self._filter.names):
            self._scene.links.by_name[edge_key(edge)] = edge
            if any(self._filter.ignored.isdisjoint(evidence.traits) for evidence in edge.evidence):
                found += links_of(edge.source, [edge])
        return found

    def _classes_in(self, ids: Iterable[str]) -> list[str]:
        files = [path for path in ids if path.endswith(_NEED_NO_IMPORT) and path in self._scene.paths]
        return [*files, *self._scene.symbols(files)]

    def _file_of(self, node_id: str) -> str:
        return next((path for path in possible_paths(node_id) if path in self._scene.paths), node_id)
