"""The tests that a change needs, each with its reason, in order of rank."""

from collections.abc import Sequence
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from msgspec import Struct

from groundplan.graph.store import Graph
from groundplan.graph.workspace import Workspace
from groundplan.model.graph import Node
from groundplan.model.knowledge import Unknown
from groundplan.queries.coverage.figures import coverage_layer
from groundplan.queries.impact import BlastRadius, blast_radius
from groundplan.queries.nodes import edge_key
from groundplan.queries.radius import Radius
from groundplan.queries.reached import rounded
from groundplan.queries.records import EdgeRecord, edge_record
from groundplan.queries.selection.measured import covering_tests, open_to_doubt, unaffected_tests
from groundplan.queries.selection.widening import widened_tests
from groundplan.queries.unknowns import distinct
from groundplan.queries.walk import Bounds, Step


class Reason(StrEnum):
    """In order of rank."""

    CHANGED = "changed"
    COVERS = "covers"  # It was seen to run what changed.
    REACHES = "reaches"  # Edges lead from it to what changed.
    WIDENED = "widened"  # Something unknown may lead from it to what changed.


class SelectedTest(Struct, frozen=True, gc=False):
    id: str
    path: str | None
    line: int | None
    reason: Reason
    confidence: float | None  # None for a widened test, as no edge gives one.
    via: tuple[str, ...]  # From what changed to the test, both included.
    edge: EdgeRecord | None  # The last edge of that path, if the graph holds one for it.
    unknown: Unknown | None  # The first thing that a widened test was selected in doubt of.


class Choice(NamedTuple):
    test: Node
    reason: Reason
    step: Step
    doubts: tuple[Unknown, ...] = ()


class Selection(Struct, frozen=True):
    base: str | None
    changes: int
    radius: Radius
    choices: list[Choice]
    spared: int  # The tests that would have been selected, had coverage not ruled them out.
    unknowns: list[Unknown]

    def describe(self, page: Sequence[Choice]) -> tuple[SelectedTest, ...]:
        edges = self.radius.sides.edges([choice.step.link for choice in page if choice.step.link])
        return tuple(
            SelectedTest(
                id=test.id,
                path=test.path,
                line=test.line,
                reason=reason,
                confidence=None if reason is Reason.WIDENED else rounded(step.confidence),
                via=tuple([passed.node for passed in step.path()]),
                edge=edge_record(edge) if step.link and (edge := edges.get(edge_key(step.link))) else None,
                unknown=doubts[0] if doubts else None,
            )
            for test, reason, step, doubts in page
        )


def select_tests(
    workspace: Workspace, head: Graph, named: list[Node], base: str | None, *, is_commit: bool
) -> Selection:
    """For the same change as `blast_radius` takes."""
    found = blast_radius(workspace, head, named, base, Bounds(), is_commit=is_commit)
    return workspace.memory(head).answer(("tests", found), partial(_selection, head, found))


def _selection(head: Graph, found: BlastRadius) -> Selection:
    radius, changed, removed = found.radius, found.changed, found.radius.sides.removed
    coverage = coverage_layer(head)

    choices = [Choice(radius.nodes[s.node], Reason.CHANGED, s) for s in radius.tests if not s.depth]
    if coverage:
        choices += [
            Choice(test, Reason.COVERS, step) for test, step in covering_tests(head, coverage, changed)
        ]
    choices += [Choice(radius.nodes[s.node], Reason.REACHES, s) for s in radius.tests if s.depth]
    choices += [Choice(w.test, Reason.WIDENED, w.step, w.doubts) for w in widened_tests(radius, changed)]
    first: dict[str, Choice] = {}
    for choice in choices:
        if choice.test.id not in removed:
            first.setdefault(choice.test.id, choice)
    inferred = {i: c.step for i, c in first.items() if c.reason in (Reason.REACHES, Reason.WIDENED)}
    unaffected = unaffected_tests(head, coverage, changed) if coverage and inferred else set()
    spared = open_to_doubt(
        radius.sides.at_head(), {i: step for i, step in inferred.items() if i in unaffected}
    )
    choices = [choice for test_id, choice in first.items() if test_id not in spared]
    doubts = [choice.doubts[0] for choice in choices if choice.doubts]
    unknowns = distinct(doubts, radius.unknowns)
    return Selection(found.base, len(found.changes), radius, choices, len(spared), unknowns)
