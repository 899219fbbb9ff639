"""The blast radius of a change."""

from collections.abc import Collection, Iterator
from functools import cached_property

from msgspec import Struct

from groundplan.graph.memory import Memory
from groundplan.graph.store import Graph
from groundplan.graph.workspace import Workspace
from groundplan.model.graph import Link, Node
from groundplan.model.ids import COMPONENT_PREFIX
from groundplan.model.knowledge import Unknown
from groundplan.queries.changes import Change, ChangeKind, Comparison, change_of, compare, once_changed
from groundplan.queries.groups import ComponentGroup, Group, Groups, groups
from groundplan.queries.linked import Linked
from groundplan.queries.naming import resolve
from groundplan.queries.neighbours import DEPENDENCY_KINDS
from groundplan.queries.nodes import with_members
from groundplan.queries.outline import Outline, outline
from groundplan.queries.question import Question, cut
from groundplan.queries.radius import Radius, radius
from groundplan.queries.reached import Reached
from groundplan.queries.selection.reach import Untested, untested_within
from groundplan.queries.sides import Sides
from groundplan.queries.unknowns import DEFAULT_UNKNOWNS, distinct, unread_subjects
from groundplan.queries.walk import Bounds, Role, Step, bounds


class ImpactAnswer(Struct, frozen=True, omit_defaults=True):
    commit: str
    uncommitted: bool
    base: str | None
    changed_total: int
    changed: tuple[str, ...]
    changes: tuple[Change, ...]
    changes_total: int
    total: int
    affected: tuple[Reached, ...]
    tests_total: int
    tests: tuple[Reached, ...]
    untested_total: int
    untested: tuple[Untested, ...]
    components_total: int
    components: tuple[ComponentGroup, ...]
    contracts_total: int
    contracts: tuple[Group, ...]
    owners_total: int
    owners: tuple[Group, ...]
    unowned_total: int
    unowned: tuple[str, ...]  # Changed and affected files that CODEOWNERS gives to nobody.
    owners_unknown: Unknown | None  # Why some of the files may have an owner that is not listed.
    unknowns_total: int
    unknowns: tuple[Unknown, ...]
    outline: Outline | None = None


class Impact(Question[ImpactAnswer], frozen=True, tag="impact"):
    """What is affected if `nodes` change, and by all that changed since the merge base with `base`.

    With neither, the change is what is uncommitted, or with `at` what that commit did to its first parent.
    """

    nodes: tuple[str, ...] = ()
    base: str | None = None
    at: str | None = None
    depth: int = 0
    min_confidence: float = 0.0
    limit: int | None = None
    folder: str = ""
    tests_apart: bool = False  # Leave the tests out of `affected`.
    with_outline: bool = False

    def answer(self, workspace: Workspace) -> ImpactAnswer:
        limits = bounds(self.depth, self.min_confidence)
        head = workspace.graph(self.at)
        named = [resolve(Linked(workspace, head), text, self.folder) for text in self.nodes]
        found = blast_radius(
            workspace, head, named, self.base, limits, is_commit=self.at is not None, linked=True
        )
        changed = found.changed
        reach = found.radius
        affected = reach.without_tests() if self.tests_apart else reach.steps
        untested = found.untested
        return ImpactAnswer(
            commit=head.info.commit,
            uncommitted=head.info.is_work_tree,
            base=found.base,
            changed_total=len(changed),
            changed=cut(changed, self.limit),
            changes_total=len(found.changes),
            changes=cut(found.changes, self.limit),
            total=len(affected),
            affected=reach.describe(cut(affected, self.limit)),
            tests_total=len(reach.tests),
            tests=reach.describe(cut(reach.tests, self.limit)),
            untested_total=len(untested),
            untested=cut(untested, self.limit),
            components_total=len(found.groups.components),
            components=cut(found.groups.components, self.limit),
            contracts_total=len(found.groups.contracts),
            contracts=cut(found.groups.contracts, self.limit),
            owners_total=len(found.groups.owners),
            owners=cut(found.groups.owners, self.limit),
            unowned_total=len(found.groups.unowned),
            unowned=cut(found.groups.unowned, self.limit),
            owners_unknown=found.groups.owners_unknown,
            unknowns_total=len(reach.unknowns),
            unknowns=cut(reach.unknowns, self.limit, DEFAULT_UNKNOWNS),
            outline=found.outline() if self.with_outline else None,
        )


class BlastRadius:
    def __init__(self, base: str | None, changes: list[Change], radius: Radius) -> None:
        self.base = base
        self.changes = changes
        self.changed = _ids(changes)
        self.radius = radius

    @cached_property
    def groups(self) -> Groups:
        reach = self.radius
        return groups(reach.sides, [*map(Step, self.changed), *reach.steps], reach.nodes)

    def outline(self, opened: Collection[str] | None = None) -> Outline:
        return outline(self.radius, self.changed, opened)

    @cached_property
    def untested(self) -> list[Untested]:
        """The changed and affected functions and methods that no test is known to reach."""
        changed = [change.id for change in self.changes if change.change is not ChangeKind.REMOVED]
        return untested_within(self.radius, [*changed, *(step.node for step in self.radius.steps)])


def blast_radius(
    workspace: Workspace,
    head: Graph,
    named: list[Node],
    base: str | None,
    limits: Bounds,
    *,
    is_commit: bool,
    linked: bool = False,
) -> BlastRadius:
    """`is_commit` tells a commit that was asked for from a work tree that happens to be clean.

    With `linked`, the walk goes on into the other repositories of the store.
    """
    is_compared = base is not None or not named
    before = _base_graph(workspace, head, base, is_commit) if is_compared else None
    both = Linked(workspace, head)
    memory = both.memory

    def work_out() -> BlastRadius:
        compared = compare(before, head) if is_compared else Comparison([], [], [], [])
        if linked:
            return _blast_radius(both, before and Linked(workspace, before), compared, named, limits, memory)
        return _blast_radius(head, before, compared, named, limits, memory)

    question = "impact", is_compared, before, *named, limits, linked
    return memory.answer(question, work_out, lambda kept: both.agrees_with(kept.radius.sides.head))


def _blast_radius(
    head: Graph, before: Graph | None, compared: Comparison, named: list[Node], limits: Bounds, memory: Memory
) -> BlastRadius:
    changes = {change.id: change for change in compared.changes}
    for node in named:
        for member in with_members(head, node):
            changes.setdefault(member.id, change_of(member, ChangeKind.NAMED))
    changed = _ids(list(changes.values()))
    removed = {i for i in changed if i not in changes or changes[i].change is ChangeKind.REMOVED}

    def amend(unknowns: list[Unknown]) -> list[Unknown]:
        unread = {unknown.path for unknown in compared.unknowns}
        return distinct(
            compared.unknowns,
            unread_subjects(node for node in named if node.path not in unread),
            # A changed file's diagnostic is already stated, together with the change.
            [u for u in unknowns if u.path not in unread or once_changed(u) not in compared.unknowns],
        )

    sides = Sides(head, before, removed, memory)
    found = radius(sides, changed, limits, changing=True, amend=amend, also=_rebound(compared, set(changed)))
    return BlastRadius(before.info.commit if before else None, list(changes.values()), found)


def _ids(changes: list[Change]) -> list[str]:
    return [node_id for change in changes for node_id in (change.old_id, change.id) if node_id]


def _base_graph(workspace: Workspace, head: Graph, base: str | None, is_commit: bool) -> Graph | None:
    if base is not None:
        return workspace.graph(workspace.merge_base(base, head.info.commit))
    if not is_commit:
        return workspace.graph(head.info.commit)
    return workspace.graph(head.info.parents[0]) if head.info.parents else None


def _rebound(compared: Comparison, changed: set[str]) -> Iterator[Step]:
    """Nodes whose code is as it was, but in which a name now means something else, or nothing."""
    for edge in (*compared.added_edges, *compared.removed_edges):
        if (
            edge.kind in DEPENDENCY_KINDS
            and not edge.source.startswith(COMPONENT_PREFIX)
            and edge.source not in changed
        ):
            origin = next((evidence.path for evidence in edge.evidence if evidence.path), "")
            link = Link(edge.kind, edge.source, edge.target, edge.confidence, origin)
            yield Step(edge.source, Role.REACHED, edge.confidence, 1, link, Step(edge.target))
