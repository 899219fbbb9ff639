"""Components, and the edges beneath their dependencies."""

from asyncio import to_thread
from typing import Annotated

import strawberry

from groundplan.api.graphql.edges import Edge, page_of_edges
from groundplan.api.graphql.fields import After, First, described, resolver
from groundplan.api.graphql.knowledge import Completeness, completeness
from groundplan.api.graphql.nodes import Node, NodeCore, load_node
from groundplan.api.graphql.paging import Connection, Page
from groundplan.api.graphql.snapshots import SnapshotCore
from groundplan.api.graphql.view import View
from groundplan.graph.observations.joined import static_graph
from groundplan.model.graph import EdgeKind, Link, NodeKind
from groundplan.model.ids import COMPONENT_PREFIX
from groundplan.queries import components
from groundplan.queries.question import DEFAULT_LIMIT
from groundplan.queries.show import by_edge
from groundplan.queries.starter import starter

_DEPENDS_ON = frozenset({EdgeKind.DEPENDS_ON})
_CONTAINS = frozenset({EdgeKind.CONTAINS})


@strawberry.type(description="That one component depends on another.")
class Dependency:
    view: strawberry.Private[View]
    stated: strawberry.Private[list[Link]]
    source: str = described("The id of the dependent component.")
    target: str = described("The id of the component that it depends on.")
    confidence: float = described("That of the most certain edge beneath it.")

    @resolver("The code, uses of contracts and declarations that it stands for.")
    async def beneath(self, first: First = DEFAULT_LIMIT, after: After = None) -> Connection[Edge]:
        edges = await to_thread(components.beneath, self.view.graph, self.stated)
        return page_of_edges(self.view, edges, first, after)


@strawberry.type(description="A service or a package of the repository, or an image that it deploys.")
class Component:
    view: strawberry.Private[View]
    found: strawberry.Private[components.Component]
    id: str = described("Such as `component:checkout`.")
    name: str = described("The name under which it is declared or deployed, else that of its folder.")
    paths: list[str] = described("Its folders, or its declared paths. Empty if it has no source here.")
    aliases: list[str] = described("Its other names, such as hosts and package names.")
    tags: list[str] = described("Its tags, from groundplan.toml and Backstage.")
    found_in: list[str] = described("The files that tell of it.")

    @resolver("Its node, which has its files, contracts and owners.")
    async def node(self) -> Node | None:
        return await load_node(self.view, self.id)

    @resolver("What it depends on, the most certain first.")
    async def dependencies(
        self,
        on: Annotated[
            str | None, strawberry.argument(description="Only on the component of this id, name or alias.")
        ] = None,
        first: First = DEFAULT_LIMIT,
        after: After = None,
    ) -> Connection[Dependency]:
        if on is not None and not on.startswith(COMPONENT_PREFIX):
            on = (await _named(self.view, on)).id
        links = await self.view.outgoing.load((self.id, _DEPENDS_ON))
        return _dependencies(self.view, [link for link in links if on in (None, link.target)], first, after)

    @resolver("What depends on it, the most certain first.")
    async def dependents(self, first: First = DEFAULT_LIMIT, after: After = None) -> Connection[Dependency]:
        return _dependencies(self.view, await self.view.incoming.load((self.id, _DEPENDS_ON)), first, after)

    @resolver("Whether `dependencies` are all that it has.")
    async def completeness(self) -> Completeness:
        unknowns = await to_thread(
            components.hiding_dependencies_of, self.view.graph, [self.found], alone=True
        )
        return completeness(self.view, unknowns)


def _dependencies(view: View, links: list[Link], first: int, after: str | None) -> Connection[Dependency]:
    page = Page(view, by_edge(links), first, after)
    return page.of(
        Dependency(
            view=view,
            stated=stated,
            source=stated[0].source,
            target=stated[0].target,
            confidence=max(link.confidence for link in stated),
        )
        for stated in page.items
    )


async def _named(view: View, name: str) -> components.Component:
    return components.component_named(await to_thread(components.components, view.graph), name)


def _component(view: View, found: components.Component) -> Component:
    return Component(
        view=view,
        found=found,
        id=found.id,
        name=found.name,
        paths=list(found.paths),
        aliases=list(found.aliases),
        tags=list(found.tags),
        found_in=list(found.found_in),
    )


@strawberry.type
class NodeComponent(NodeCore):
    @resolver("The component that holds the node's file, or that the node is.")
    async def component(self) -> Component | None:
        view, node = self.view, self.stored
        links = await view.incoming.load((node.path, _CONTAINS)) if node.path else []
        holder = await view.nodes.load(links[0].source) if links else node
        is_component = holder and holder.kind is NodeKind.COMPONENT
        return _component(view, components.component_of(holder)) if holder and is_component else None


@strawberry.type
class SnapshotComponents(SnapshotCore):
    @resolver("The components, in order of name.")
    async def components(self, first: First = DEFAULT_LIMIT, after: After = None) -> Connection[Component]:
        page = Page(self.view, await to_thread(components.components, self.view.graph), first, after)
        return page.of(_component(self.view, found) for found in page.items)

    @resolver("Whether `components` and their dependencies are all that there are.")
    async def component_completeness(self) -> Completeness:
        graph = self.view.graph
        everything = await to_thread(components.components, graph)
        unknowns = await to_thread(components.hiding_dependencies_of, graph, everything, alone=False)
        return completeness(self.view, unknowns)

    @resolver("One component.")
    async def component(
        self, name: Annotated[str, strawberry.argument(description="Its id, its name or an alias.")]
    ) -> Component | None:
        return _component(self.view, await _named(self.view, name))

    @resolver("The groundplan.toml that `groundplan init` would write.")
    async def starter_configuration(self) -> str:
        return (await to_thread(starter, static_graph(self.view.graph))).text
