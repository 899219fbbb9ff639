"""The blast radius of a change."""

from asyncio import gather, to_thread
from typing import Annotated

import strawberry

from groundplan.api.graphql.diff import Change, page_of_changes
from groundplan.api.graphql.fields import (
    After,
    Base,
    ChangedNodes,
    Depth,
    First,
    MinConfidence,
    described,
    resolver,
)
from groundplan.api.graphql.knowledge import Completeness, Unknown, unknown_of
from groundplan.api.graphql.nodes import Node, load_node
from groundplan.api.graphql.outline import Outline, outline_of
from groundplan.api.graphql.owners import OwnerlessFiles, Unowned
from groundplan.api.graphql.paging import Connection, Page
from groundplan.api.graphql.search import named
from groundplan.api.graphql.snapshots import SnapshotCore
from groundplan.api.graphql.view import View
from groundplan.api.graphql.walks import ReachedConnection, completeness_of, reached_page
from groundplan.queries import groups
from groundplan.queries.impact import BlastRadius, blast_radius
from groundplan.queries.question import DEFAULT_LIMIT
from groundplan.queries.walk import bounds


@strawberry.type(description="A contract or an owner that a change touches.")
class Group:
    view: strawberry.Private[View]
    id: str = described("Its id.")
    confidence: float = described("That of the most certain node under it.")
    node_count: int = described("How many changed or affected nodes fall under it.")

    @resolver("The node itself; null if the change removed it.")
    async def node(self) -> Node | None:
        return await load_node(self.view, self.id)


@strawberry.type(description="A component that a change touches.")
class ComponentGroup(Group):
    owners: list[str] = described("Whom to ask: its owner, and those of its changed and affected files.")


@strawberry.type(description="A function or a method that no test is known to reach.")
class Untested:
    id: str = described("Its id.")
    unknown: Unknown | None = described("Why a test might reach it all the same; null if none does.")


@strawberry.type(description="All that a change affects.")
class Impact:
    view: strawberry.Private[View]
    found: strawberry.Private[BlastRadius]
    base: str | None = described("The commit that the snapshot was compared with, if any.")

    @resolver("Whether the change could reach further than is shown.")
    async def completeness(self) -> Completeness:
        return await completeness_of(self.view, self.found.radius)

    @resolver("The changed and affected nodes as a few boxes, which open from components down to symbols.")
    async def outline(
        self,
        open: Annotated[
            list[str] | None,
            strawberry.argument(description="The boxes to open, or `*` for all. By default, a telling few."),
        ] = None,
    ) -> Outline:
        return outline_of(await to_thread(self.found.outline, open))

    @resolver("The nodes that changed.")
    def changes(self, first: First = DEFAULT_LIMIT, after: After = None) -> Connection[Change]:
        return page_of_changes(self.view, self.found.changes, first, after)

    @resolver("The nodes that did not change, but depend on one that did.")
    async def affected(
        self,
        tests: Annotated[bool, strawberry.argument(description="Whether to list tests among them.")] = True,
        first: First = DEFAULT_LIMIT,
        after: After = None,
    ) -> ReachedConnection:
        radius = self.found.radius
        steps = await to_thread(lambda: radius.steps if tests else radius.without_tests())
        return reached_page(self.view, radius, steps, first, after)

    @resolver("The tests that changed or are affected.")
    async def tests(self, first: First = DEFAULT_LIMIT, after: After = None) -> ReachedConnection:
        radius = self.found.radius
        return reached_page(self.view, radius, await to_thread(lambda: radius.tests), first, after)

    @resolver("The changed and affected functions and methods that no test is known to reach.")
    async def untested(self, first: First = DEFAULT_LIMIT, after: After = None) -> Connection[Untested]:
        page = Page(self.view, await to_thread(lambda: self.found.untested), first, after)
        return page.of(
            Untested(id=u.id, unknown=unknown_of(u.unknown) if u.unknown else None) for u in page.items
        )

    @resolver("The components that hold changed or affected nodes.")
    async def components(
        self, first: First = DEFAULT_LIMIT, after: After = None
    ) -> Connection[ComponentGroup]:
        view = self.view
        page = Page(view, (await _groups(self.found)).components, first, after)
        return page.of(
            ComponentGroup(
                view=view, id=g.id, confidence=g.confidence, node_count=g.nodes, owners=[*g.owners]
            )
            for g in page.items
        )

    @resolver("The contracts that changed, or that the change passes through.")
    async def contracts(self, first: First = DEFAULT_LIMIT, after: After = None) -> Connection[Group]:
        return _page_of_groups(self.view, (await _groups(self.found)).contracts, first, after)

    @resolver("The owners of the changed and affected files and components.")
    async def owners(self, first: First = DEFAULT_LIMIT, after: After = None) -> Connection[Group]:
        return _page_of_groups(self.view, (await _groups(self.found)).owners, first, after)

    @resolver("The changed and affected files that have no owner.")
    async def unowned(self) -> OwnerlessFiles:
        found = await _groups(self.found)
        if unknown := found.owners_unknown:
            return unknown_of(unknown)
        return Unowned(view=self.view, paths=found.unowned)


async def _groups(found: BlastRadius) -> groups.Groups:
    return await to_thread(lambda: found.groups)


def _page_of_groups(
    view: View, found: list[groups.Group], first: int, after: str | None
) -> Connection[Group]:
    page = Page(view, found, first, after)
    return page.of(Group(view=view, id=g.id, confidence=g.confidence, node_count=g.nodes) for g in page.items)


@strawberry.type
class SnapshotImpact(SnapshotCore):
    @resolver(
        "The blast radius of a change. With neither `nodes` nor `base`, the change is what is "
        "uncommitted, or for a snapshot asked for with `at`, what that commit did to its first parent."
    )
    async def impact(
        self,
        nodes: ChangedNodes = None,
        base: Base = None,
        depth: Depth = 0,
        min_confidence: MinConfidence = 0,
    ) -> Impact | None:
        view, limits = self.view, bounds(depth, min_confidence)
        subjects = await gather(*(named(view.linked, name) for name in nodes or ()))
        found = await to_thread(
            blast_radius,
            view.workspace,
            view.graph,
            subjects,
            base,
            limits,
            is_commit=view.is_commit,
            linked=True,
        )
        return Impact(view=view, found=found, base=found.base)
