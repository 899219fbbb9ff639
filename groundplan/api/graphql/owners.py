"""Owners."""

from asyncio import to_thread
from typing import Annotated

import strawberry

from groundplan.api.graphql.edges import Evidence, evidence_of
from groundplan.api.graphql.fields import After, First, described, resolver
from groundplan.api.graphql.knowledge import Completeness, Unknown, completeness, unknown_of
from groundplan.api.graphql.nodes import NodeCore
from groundplan.api.graphql.paging import Connection, Page
from groundplan.api.graphql.view import View
from groundplan.model.graph import NodeKind
from groundplan.queries.owners import OwnerStatus, ownership
from groundplan.queries.question import DEFAULT_LIMIT


@strawberry.type(description="A team or a person to ask.")
class Owner:
    id: str = described("Such as `@org/team`, an e-mail address, or Backstage's `group:default/team`.")
    confidence: float = described("That of the most certain statement that it is an owner.")
    file_count: int = described("How many of the files asked about it owns.")
    evidence: list[Evidence] = described("The lines that name it.")


@strawberry.type(description="Files that CODEOWNERS gives to nobody.")
class Unowned:
    view: strawberry.Private[View]
    paths: strawberry.Private[list[str]]

    @resolver("The files, in order of path.")
    def files(self, first: First = DEFAULT_LIMIT, after: After = None) -> Connection[str]:
        page = Page(self.view, self.paths, first, after)
        return page.of(page.items)


@strawberry.type(description="At least one file of the node, or its component, has an owner.")
class Owned:
    owners: list[Owner] = described("Those with the most files first.")
    unowned: Unowned = described("The node's other files.")
    completeness: Completeness = described("Whether there could be more owners.")


Ownership = Annotated[
    Owned | Unowned | Unknown, strawberry.union("Ownership", description="Whom to ask, nobody, or unknown.")
]
OwnerlessFiles = Annotated[
    Unowned | Unknown,
    strawberry.union("OwnerlessFiles", description="The files with no owner, or why they cannot be told."),
]


@strawberry.type
class NodeOwners(NodeCore):
    @resolver("Who owns the node; null on an owner. A contract goes by what provides or describes it.")
    async def ownership(self) -> Ownership | None:
        if self.stored.kind is NodeKind.OWNER:
            return None
        found = await to_thread(ownership, self.view.graph, self.stored)
        if found.status is OwnerStatus.UNKNOWN:
            return unknown_of(found.unknowns[0])
        unowned = Unowned(view=self.view, paths=found.unowned)
        owners = [
            Owner(id=o.id, confidence=o.confidence, file_count=o.files, evidence=evidence_of(o.evidence))
            for o in found.owners
        ]
        if not owners:
            return unowned
        return Owned(owners=owners, unowned=unowned, completeness=completeness(self.view, found.unknowns))
