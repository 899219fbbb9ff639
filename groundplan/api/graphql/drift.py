"""Where what ran and what is written differ."""

from asyncio import to_thread

import strawberry
from msgspec.structs import asdict

from groundplan.api.graphql.edges import Edge, page_of_edges
from groundplan.api.graphql.fields import After, First, described, resolver
from groundplan.api.graphql.knowledge import Completeness, completeness
from groundplan.api.graphql.paging import Connection
from groundplan.api.graphql.snapshots import SnapshotCore
from groundplan.api.graphql.view import View
from groundplan.queries.question import DEFAULT_LIMIT
from groundplan.queries.traces import drift


@strawberry.type(description="The time that the stored traces cover.")
class TraceWindow:
    first_seen: str = described("When the earliest span began, in ISO 8601.")
    last_seen: str = described("When the latest span began, in ISO 8601.")
    spans: float = described("How many spans there were. It is whole, but may be too large for an Int.")


@strawberry.type(description="The edges of components on which traces and the repository differ.")
class Drift:
    view: strawberry.Private[View]
    found: strawberry.Private[drift.Differences]
    window: TraceWindow | None = described("Null if no traces are stored, and so nothing was compared.")

    @resolver("What ran, but is neither in the code nor declared.")
    def unexpected(self, first: First = DEFAULT_LIMIT, after: After = None) -> Connection[Edge]:
        return page_of_edges(self.view, self.found.unexpected, first, after)

    @resolver("What is in the code or declared, but was never seen, though its component sent spans.")
    def unseen(self, first: First = DEFAULT_LIMIT, after: After = None) -> Connection[Edge]:
        return page_of_edges(self.view, self.found.unseen, first, after)

    @resolver("Whether everything could be compared.")
    def completeness(self) -> Completeness:
        return completeness(self.view, self.found.unknowns)


@strawberry.type
class SnapshotDrift(SnapshotCore):
    @resolver("Where the stored traces differ from the snapshot.")
    async def drift(self) -> Drift:
        found = await to_thread(drift.drift, self.view.graph)
        window = TraceWindow(**asdict(found.window)) if found.window else None
        return Drift(view=self.view, found=found, window=window)
