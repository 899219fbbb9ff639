"""Edges with their evidence, and a node's members."""

from asyncio import to_thread
from collections.abc import Iterable
from typing import Annotated

import strawberry
from msgspec.structs import asdict

from groundplan.api.graphql.enums import EdgeKind, Source, Trait
from groundplan.api.graphql.fields import After, First, described, resolver
from groundplan.api.graphql.knowledge import Completeness, completeness
from groundplan.api.graphql.nodes import Node, NodeCore, load_node, node_of
from groundplan.api.graphql.paging import Connection, Page
from groundplan.api.graphql.snapshots import SnapshotCore
from groundplan.api.graphql.view import View
from groundplan.model import graph
from groundplan.queries.export import all_edges
from groundplan.queries.question import DEFAULT_LIMIT
from groundplan.queries.records import EdgeRecord, EvidenceRecord
from groundplan.queries.show import EDGE_KINDS, by_edge, hiding_edges, in_source_order

EdgeKinds = Annotated[list[EdgeKind] | None, strawberry.argument(description="Only edges of these kinds.")]
_CONTAINS = frozenset({graph.EdgeKind.CONTAINS})


@strawberry.type(description="How often and when traces showed an edge.")
class Seen:
    count: float = described("How many times it ran. It is whole, but may be too large for an Int.")
    errors: float = described("How many of those failed.")
    first_seen: str = described("When it first ran, in ISO 8601.")
    last_seen: str = described("When it last ran, in ISO 8601.")
    commit: str = described("The commit that ran then.")
    traces: list[str] = described("The ids of the latest few traces that show it.")


@strawberry.type(description="One finding of an edge.")
class Evidence:
    source: Source = described("Where the finding comes from.")
    method: str = described("How it was made, such as `import` or `annotation`. This sets the confidence.")
    path: str | None = described("The file that shows it.")
    line: int | None = described("The line that shows it.")
    traits: list[Trait] = described("How the use differs from a plain one.")
    seen: Seen | None = described("What traces showed; null for any other source.")


@strawberry.type(description="A relation from a dependent to what it depends on.")
class Edge:
    view: strawberry.Private[View]
    kind: EdgeKind = described("How the source relates to the target.")
    source: str = described("The id of the dependent.")
    target: str = described("The id of what it depends on.")
    confidence: float = described("The measured share of edges found this way that are real.")
    evidence: list[Evidence] = described("Every finding of the edge.")

    @resolver("The dependent; null if a change removed it.")
    async def source_node(self) -> Node | None:
        return await load_node(self.view, self.source)

    @resolver("What it depends on; null if a change removed it.")
    async def target_node(self) -> Node | None:
        return await load_node(self.view, self.target)


def evidence_of(evidence: Iterable[graph.Evidence | EvidenceRecord]) -> list[Evidence]:
    return [
        Evidence(
            source=Source(e.source),
            method=e.method,
            path=e.path,
            line=e.line,
            traits=list(map(Trait, e.traits)),
            seen=Seen(**asdict(e.seen)) if e.seen else None,
        )
        for e in evidence
    ]


def edge_of(view: View, edge: graph.Edge | EdgeRecord) -> Edge:
    return Edge(
        view=view,
        kind=EdgeKind(edge.kind),
        source=edge.source,
        target=edge.target,
        confidence=edge.confidence,
        evidence=evidence_of(edge.evidence),
    )


def page_of_edges(view: View, edges: Iterable[graph.Edge], first: int, after: str | None) -> Connection[Edge]:
    page = Page(view, edges, first, after)
    return page.of(edge_of(view, edge) for edge in page.items)


@strawberry.type
class NodeEdges(NodeCore):
    @resolver("What the node directly contains, in source order.")
    async def members(self, first: First = DEFAULT_LIMIT, after: After = None) -> Connection[Node]:
        links = await self.view.outgoing.load((self.stored.id, _CONTAINS))
        members = await self.view.nodes.load_many({link.target for link in links})
        page = Page(self.view, in_source_order(filter(None, members)), first, after)
        return page.of(node_of(self.view, member) for member in page.items)

    @resolver("Edges to the node, the most certain first. By default all but CONTAINS.")
    async def incoming(
        self, kinds: EdgeKinds = None, first: First = DEFAULT_LIMIT, after: After = None
    ) -> Connection[Edge]:
        links = await self.view.incoming.load((self.stored.id, _stored(kinds) or frozenset(EDGE_KINDS)))
        return await _page_of_links(self.view, links, first, after)

    @resolver("Edges from the node, the most certain first. By default all but CONTAINS.")
    async def outgoing(
        self, kinds: EdgeKinds = None, first: First = DEFAULT_LIMIT, after: After = None
    ) -> Connection[Edge]:
        links = await self.view.outgoing.load((self.stored.id, _stored(kinds) or frozenset(EDGE_KINDS)))
        return await _page_of_links(self.view, links, first, after)

    @resolver("Whether `incoming` and `outgoing` are all the edges that the node has.")
    async def completeness(self) -> Completeness:
        incoming = await self.view.incoming.load((self.stored.id, frozenset(EDGE_KINDS)))
        return completeness(self.view, await to_thread(hiding_edges, self.view.graph, self.stored, incoming))


@strawberry.type
class SnapshotEdges(SnapshotCore):
    @resolver("Every edge, at every confidence, file by file.")
    async def edges(
        self, kinds: EdgeKinds = None, first: First = DEFAULT_LIMIT, after: After = None
    ) -> Connection[Edge]:
        wanted = _stored(kinds)
        found = (edge for edge in all_edges(self.view.graph) if not wanted or edge.kind in wanted)
        return await to_thread(page_of_edges, self.view, found, first, after)

    @resolver("The edges between two nodes, in either direction, the most certain first. CONTAINS aside.")
    async def edges_between(
        self,
        one: Annotated[str, strawberry.argument(description="A node's id. One that is absent has no edges.")],
        other: Annotated[str, strawberry.argument(description="Another node's id.")],
        first: First = DEFAULT_LIMIT,
        after: After = None,
    ) -> Connection[Edge]:
        view, ends = self.view.linked, {one, other}
        found = await view.outgoing.load_many([(end, frozenset(EDGE_KINDS)) for end in sorted(ends)])
        links = [link for links in found for link in links if {link.source, link.target} == ends]
        return await _page_of_links(view, links, first, after)


async def _page_of_links(
    view: View, links: list[graph.Link], first: int, after: str | None
) -> Connection[Edge]:
    page = Page(view, by_edge(links), first, after)
    return page.of(edge_of(view, edge) for edge in await view.edges.load_many(map(tuple, page.items)))


def _stored(kinds: list[EdgeKind] | None) -> frozenset[graph.EdgeKind]:
    return frozenset(graph.EdgeKind[kind.name] for kind in kinds or ())
