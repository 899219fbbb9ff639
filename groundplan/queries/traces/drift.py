"""Where what ran and what is written differ."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct

from groundplan.extractors.traces.conventions import GRPC, HTTP, TABLE, TOPIC
from groundplan.extractors.traces.paths import is_asset
from groundplan.graph.observations.joined import ObservedGraph
from groundplan.graph.observations.sources import TRACES
from groundplan.graph.store import Graph
from groundplan.graph.traces.layer import TraceLayer
from groundplan.graph.traces.tallies import iso
from groundplan.graph.workspace import Workspace
from groundplan.model.graph import Edge, EdgeKind, Link
from groundplan.model.ids import COMPONENT_PREFIX, component_id
from groundplan.model.knowledge import Unknown
from groundplan.queries.nodes import edge_key, edges_behind
from groundplan.queries.question import Question, cut
from groundplan.queries.records import EdgeRecord, edge_record
from groundplan.queries.selection.folders import is_code
from groundplan.queries.unknowns import CONTRACT_GAPS, DEFAULT_UNKNOWNS

# Health checks, reflection and the export of telemetry come with libraries.
_BUILT_IN = ("grpc:grpc.", "grpc:opentelemetry.proto.")
_ALIAS = "if they are one, add an alias to groundplan.toml"


class Window(Struct, frozen=True):
    first_seen: str
    last_seen: str
    spans: int


class Differences(Struct, frozen=True):
    """Every edge starts at a component."""

    window: Window | None  # None if no trace is stored.
    unexpected: list[Edge]  # It ran, but is neither in the code nor declared.
    unseen: list[Edge]  # It is in the code or declared, and traces could have shown it.
    unknowns: list[Unknown]


class DriftAnswer(Struct, frozen=True):
    commit: str
    uncommitted: bool
    window: Window | None
    unexpected_total: int
    unexpected: tuple[EdgeRecord, ...]
    unseen_total: int
    unseen: tuple[EdgeRecord, ...]
    unknowns_total: int
    unknowns: tuple[Unknown, ...]


class Drift(Question[DriftAnswer], frozen=True, tag="drift"):
    """What ran but is neither in the code nor declared, and what is written but was never seen."""

    at: str | None = None
    limit: int | None = None

    def answer(self, workspace: Workspace) -> DriftAnswer:
        graph = workspace.graph(self.at)
        found = drift(graph)
        return DriftAnswer(
            commit=graph.info.commit,
            uncommitted=graph.info.is_work_tree,
            window=found.window,
            unexpected_total=len(found.unexpected),
            unexpected=tuple(map(edge_record, cut(found.unexpected, self.limit))),
            unseen_total=len(found.unseen),
            unseen=tuple(map(edge_record, cut(found.unseen, self.limit))),
            unknowns_total=len(found.unknowns),
            unknowns=cut(found.unknowns, self.limit, DEFAULT_UNKNOWNS),
        )


def drift(graph: Graph) -> Differences:
    """Of a graph with its observations, as `Workspace.graph` gives it."""
    layer = graph.layer(TRACES) if isinstance(graph, ObservedGraph) else None
    if not isinstance(layer, TraceLayer):
        return Differences(None, [], [], [Unknown("no traces are stored; ingest some, or export to `serve`")])
    catalog, static = layer.catalog, layer.catalog.graph
    components = set(map(component_id, catalog.components))
    with_code = _with_code(static, components)
    stated = static.outgoing(components, [EdgeKind.DEPENDS_ON, EdgeKind.CONSUMES, EdgeKind.PROVIDES])
    ran = {edge_key(edge): edge for edge in layer.edges() if edge.source.startswith(COMPONENT_PREFIX)}
    unstated = [
        ran[key] for key in ran.keys() - set(map(edge_key, stated)) if not _needs_no_code(ran[key].target)
    ]
    unexpected = [edge for edge in unstated if edge.kind is EdgeKind.DEPENDS_ON or edge.source in with_code]
    unread = ({e.source for e in unstated if e.kind is not EdgeKind.DEPENDS_ON} & components) - with_code
    names_tables = {edge.source for edge in ran.values() if edge.target.startswith(f"{TABLE}:")}
    absent = [link for link in stated if edge_key(link) not in ran and _shows_in_traces(link)]
    silent = {link.source for link in absent} - layer.traced
    judged = [link for link in absent if link.source not in silent]
    blind = {link.source for link in judged if link.target.startswith(f"{TABLE}:")} - names_tables
    unseen = [link for link in judged if not (link.source in blind and link.target.startswith(f"{TABLE}:"))]
    services = [service for service in layer.services.values() if service.spans]
    first, last = min(each.first for each in services), max(each.last for each in services)
    return Differences(
        Window(iso(first), iso(last), sum(each.spans for each in services)),
        sorted(unexpected, key=_order),
        sorted(edges_behind(static, unseen).values(), key=_order),
        [
            *_renamed(layer, components),
            *_serving_alike(layer, components, stated),
            *(Unknown(f"{each} sent no spans, so its edges are not judged") for each in sorted(silent)),
            *(
                Unknown(f"no code of {each} is read, so its contracts are not judged")
                for each in sorted(unread)
            ),
            *(Unknown(f"no span of {each} names a table, so none is judged") for each in sorted(blind)),
            *_unresolved(layer, {edge.source for edge in unexpected}),
        ],
    )


def _with_code(graph: Graph, components: set[str]) -> set[str]:
    """A proxy's configuration, or a language that is not read, cannot show that a contract is absent."""
    held = graph.outgoing(components, [EdgeKind.CONTAINS])
    return {link.source for link in held if is_code(link.target)}


def _needs_no_code(target: str) -> bool:
    return target.startswith(_BUILT_IN) or (target.startswith(f"{HTTP}:") and is_asset(target))


def _shows_in_traces(link: Link) -> bool:
    """Importing a library and creating a table leave no span."""
    if link.kind is EdgeKind.DEPENDS_ON:
        return link.origin == link.source
    if _needs_no_code(link.target):
        return False
    scheme = link.target.partition(":")[0]
    return scheme in (HTTP, GRPC, TOPIC) or (scheme == TABLE and link.kind is EdgeKind.CONSUMES)


def _renamed(layer: TraceLayer, components: set[str]) -> list[Unknown]:
    """A service that is no component, and serves the RPCs of one that sent no spans."""
    pairs = {
        (edge.source.removeprefix(COMPONENT_PREFIX), provider)
        for edge in layer.edges()
        if edge.kind is EdgeKind.PROVIDES and edge.target.startswith(f"{GRPC}:")
        if edge.source in layer.traced and edge.source not in components
        if not edge.target.startswith(_BUILT_IN)
        for provider in layer.catalog.providers.get(edge.target, ())
        if component_id(provider) not in layer.traced
    }
    return [Unknown(f"{service} serves the RPCs of {known}; {_ALIAS}") for service, known in sorted(pairs)]


def _serving_alike(layer: TraceLayer, components: set[str], stated: Iterable[Link]) -> Iterator[Unknown]:
    """The same for routes. Strangers share a few, such as `GET /`, so several and most must match."""
    served, written = _routes(layer.edges()), _routes(stated)
    for service in sorted(served.keys() & layer.traced - components):
        for known in sorted(written.keys() - layer.traced):
            shared = len(served[service] & written[known])
            if shared > 1 and 2 * shared > len(served[service]):
                names = (each.removeprefix(COMPONENT_PREFIX) for each in (service, known))
                yield Unknown("{} serves the routes of {}; {}".format(*names, _ALIAS))


def _routes(edges: Iterable[Edge | Link]) -> dict[str, set[str]]:
    """By provider, without its name."""
    routes = defaultdict(set)
    for edge in edges:
        is_route = edge.kind is EdgeKind.PROVIDES and edge.target.startswith(f"{HTTP}:")
        if is_route and not _needs_no_code(edge.target):
            routes[edge.source].add(edge.target.partition("/")[2])
    return routes


def _unresolved(layer: TraceLayer, components: set[str]) -> Iterator[Unknown]:
    """The code may make an unexpected call after all, where its address could not be worked out."""
    graph = layer.catalog.graph
    files = {link.target for link in graph.outgoing(components, [EdgeKind.CONTAINS])}
    gaps = {(path, gap.line, gap.reason) for path, gap in graph.gaps_naming(CONTRACT_GAPS) if path in files}
    return (Unknown(reason, path, line) for path, line, reason in sorted(gaps))


def _order(edge: Edge) -> tuple[bool, str, str, str]:
    return edge.kind is not EdgeKind.DEPENDS_ON, *edge_key(edge)
