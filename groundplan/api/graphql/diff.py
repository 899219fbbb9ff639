"""What differs between two snapshots."""

from asyncio import to_thread
from typing import Annotated

import strawberry

from groundplan.api.graphql.edges import Edge, page_of_edges
from groundplan.api.graphql.enums import BreakKind, ChangeKind, NodeKind
from groundplan.api.graphql.fields import After, First, described, resolver
from groundplan.api.graphql.knowledge import Completeness, completeness
from groundplan.api.graphql.nodes import Node, load_node
from groundplan.api.graphql.paging import Connection, Page
from groundplan.api.graphql.snapshots import SnapshotCore
from groundplan.api.graphql.view import View
from groundplan.graph.store import Graph
from groundplan.queries import changes
from groundplan.queries.diff import between_components, breaking
from groundplan.queries.question import DEFAULT_LIMIT


@strawberry.type(description="A node that changed.")
class Change:
    view: strawberry.Private[View]
    id: str = described("The node's id; for a renamed node, the new one.")
    change: ChangeKind = described("How it changed.")
    kind: NodeKind = described("What the node stands for.")
    path: str | None = described("The file that defines it, or did.")
    line: int | None = described("The line that defines it, or did.")
    old_id: str | None = described("The id that a renamed node had.")

    @resolver("The node itself; null if it was removed.")
    async def node(self) -> Node | None:
        return await load_node(self.view, self.id)


def page_of_changes(
    view: View, found: list[changes.Change], first: int, after: str | None
) -> Connection[Change]:
    page = Page(view, found, first, after)
    return page.of(
        Change(
            view=view,
            id=c.id,
            change=ChangeKind(c.change),
            kind=NodeKind(c.kind),
            path=c.path,
            line=c.line,
            old_id=c.old_id,
        )
        for c in page.items
    )


@strawberry.type(description="A change to a contract that its consumers cannot ignore.")
class BreakingChange:
    view: strawberry.Private[View]
    consumer_ids: strawberry.Private[tuple[str, ...]]
    contract: str = described("The id of the contract.")
    kind: BreakKind = described("How it breaks.")
    message: str = described("What changed, in words.")
    path: str = described("The file that describes it; at the base, for what is gone.")
    line: int = described("The line in that file.")

    @resolver("The ids of the code and components that consume it, in any repository of the store.")
    def consumers(self, first: First = DEFAULT_LIMIT, after: After = None) -> Connection[str]:
        page = Page(self.view, self.consumer_ids, first, after)
        return page.of(page.items)


@strawberry.type(description="The difference from a base commit to a snapshot.")
class Diff:
    view: strawberry.Private[View]
    before: strawberry.Private[Graph]
    found: strawberry.Private[changes.Comparison]
    base: str = described("The id of the base commit.")
    completeness: Completeness = described("Whether a file changed in a way that the graph does not show.")

    @resolver("The nodes that were added, removed, modified or renamed, in source order.")
    def changes(self, first: First = DEFAULT_LIMIT, after: After = None) -> Connection[Change]:
        return page_of_changes(self.view, self.found.changes, first, after)

    @resolver("The edges that only the snapshot has, CONTAINS aside.")
    def added_edges(self, first: First = DEFAULT_LIMIT, after: After = None) -> Connection[Edge]:
        return page_of_edges(self.view, self.found.added_edges, first, after)

    @resolver("The edges that only the base has, CONTAINS aside.")
    def removed_edges(self, first: First = DEFAULT_LIMIT, after: After = None) -> Connection[Edge]:
        return page_of_edges(self.view, self.found.removed_edges, first, after)

    @resolver("The added edges that are between components.")
    def added_dependencies(self, first: First = DEFAULT_LIMIT, after: After = None) -> Connection[Edge]:
        return page_of_edges(self.view, between_components(self.found.added_edges), first, after)

    @resolver("The removed edges that were between components.")
    def removed_dependencies(self, first: First = DEFAULT_LIMIT, after: After = None) -> Connection[Edge]:
        return page_of_edges(self.view, between_components(self.found.removed_edges), first, after)

    @resolver("The changes that break a contract, in order of contract.")
    async def breaking(self, first: First = DEFAULT_LIMIT, after: After = None) -> Connection[BreakingChange]:
        view = self.view
        page = Page(view, await to_thread(breaking, view.workspace, self.before, view.graph), first, after)
        return page.of(
            BreakingChange(
                view=view,
                consumer_ids=change.consumers,
                contract=change.contract,
                kind=BreakKind(change.kind),
                message=change.message,
                path=change.path,
                line=change.line,
            )
            for change in page.items
        )


@strawberry.type
class SnapshotDiff(SnapshotCore):
    @resolver("What differs from a commit to this snapshot.")
    async def diff(
        self,
        base: Annotated[str, strawberry.argument(description="A git revision, compared as it is.")],
    ) -> Diff | None:
        view = self.view
        before = await to_thread(view.workspace.graph, base)
        found = await to_thread(changes.compare, before, view.graph)
        return Diff(
            view=view,
            before=before,
            found=found,
            base=before.info.commit,
            completeness=completeness(view, found.unknowns),
        )
