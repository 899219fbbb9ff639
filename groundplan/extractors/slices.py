"""Collects what the extractors say about one file."""

from collections.abc import Collection, Mapping
from operator import itemgetter

from msgspec.structs import replace

from groundplan.model.confidence import CONFIDENCE, Method
from groundplan.model.graph import (
    Diagnostic,
    Edge,
    EdgeKey,
    EdgeKind,
    Evidence,
    Gap,
    Mark,
    Node,
    NodeKind,
    Slice,
    Source,
    Trait,
)

# The path, the line, and how the edge was found there.
Sighting = tuple[str, int, Method, tuple[Trait, ...], Source]


class SliceBuilder:
    def __init__(self, path: str, blob: str) -> None:
        self.path = path
        self._blob = blob
        self._file = Node(path, NodeKind.FILE, path.rpartition("/")[2], path, line=1)
        self._nodes: dict[str, Node] = {}
        self._edges: dict[EdgeKey, list[Sighting]] = {}  # With repeats, as a set costs more to make.
        self._gaps: dict[tuple[str, str, str], int] = {}
        self._diagnostics: set[Diagnostic] = set()

    @property
    def marks(self) -> tuple[Mark, ...]:
        return self._file.marks

    @property
    def sightings(self) -> Mapping[EdgeKey, Collection[Sighting]]:
        """The edges so far, by source, kind and target."""
        return self._edges

    def describe_file(self, language: str, end_line: int | None = None, fingerprint: int = 0) -> None:
        self._file = replace(self._file, language=language, end_line=end_line, fingerprint=fingerprint)

    def mark_file(self, mark: Mark) -> None:
        self._file = replace(self._file, marks=tuple(sorted({*self._file.marks, mark})))

    def add_node(self, node: Node) -> None:
        self._nodes.setdefault(node.id, node)

    def add_details(self, node_id: str, details: tuple[tuple[str, str], ...]) -> None:
        node = self._nodes[node_id]
        self._nodes[node_id] = replace(node, details=tuple(sorted((*node.details, *details))))

    def add_edge(
        self,
        kind: EdgeKind,
        source: str,
        target: str,
        method: Method,
        line: int,
        traits: tuple[Trait, ...] = (),
        stated_by: Source = Source.STATIC,
        stated_in: str = "",
    ) -> None:
        """Both ends must be nodes of the snapshot: of this slice, or of a file that was looked up.

        `line` is in this file, unless `stated_in` names another.
        """
        sighting = stated_in or self.path, line, method, traits, stated_by
        sightings = self._edges.get(key := (source, kind, target))
        if sightings is None:
            self._edges[key] = [sighting]
        else:
            sightings.append(sighting)

    def add_gap(self, source: str, name: str, reason: str, line: int) -> None:
        """Repeats within one node are kept once, at their first line."""
        key = source, name, reason
        if self._gaps.setdefault(key, line) > line:
            self._gaps[key] = line

    def add_diagnostic(
        self, code: str, message: str, line: int | None = None, hides_code: bool = True
    ) -> None:
        self._diagnostics.add(Diagnostic(code, message, self.path, line, hides_code))

    def build(self) -> Slice:
        return Slice(
            self.path,
            self._blob,
            nodes=(self._file, *(self._nodes[node_id] for node_id in sorted(self._nodes))),
            edges=self._sorted_edges(),
            gaps=tuple([Gap(*key, self._gaps[key]) for key in sorted(self._gaps)]),
            diagnostics=tuple(sorted(self._diagnostics, key=lambda d: (d.line or 0, d.code, d.message))),
        )

    def _sorted_edges(self) -> tuple[Edge, ...]:
        edges = []
        for (source, kind, target), sightings in sorted(self._edges.items(), key=itemgetter(0)):
            confidence = 0.0
            evidence = []
            distinct = sightings if len(sightings) == 1 else sorted(set(sightings))
            for path, line, method, traits, stated_by in distinct:
                # Two findings in one file are not independent, so the better one stands.
                if CONFIDENCE[method] > confidence:
                    confidence = CONFIDENCE[method]
                evidence.append(Evidence(stated_by, method, path, line, traits))
            edges.append(Edge(kind, source, target, confidence, tuple(evidence)))
        return tuple(edges)
