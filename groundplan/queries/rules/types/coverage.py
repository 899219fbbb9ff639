from collections import defaultdict
from functools import partial
from typing import Annotated

from msgspec import Meta, field

from groundplan.model.graph import CALLABLES, EdgeKind, Mark, Node
from groundplan.model.knowledge import Unknown
from groundplan.queries.changes import ChangeKind, compare
from groundplan.queries.coverage.figures import NO_LINES, coverage_of
from groundplan.queries.nodes import nodes_in
from groundplan.queries.rules.rule import Fraction, Outcomes, Rule, SomeSelectors, Violation
from groundplan.queries.rules.run import Run
from groundplan.queries.rules.selectors import ids_of, is_exclusion

_NOT_JUDGED = frozenset({Mark.TEST_CODE, Mark.GENERATED, Mark.VENDORED})


class Coverage(Rule, frozen=True, kw_only=True, tag="coverage"):
    """Tests run at least the share `minimum` of each function in `in`."""

    judged = ("subjects",)
    raised = ("minimum",)
    lowered = (*Rule.lowered, "changed", "min_dependents")

    minimum: Fraction
    subjects: SomeSelectors = field(name="in", default=("**",))
    changed: bool = False
    min_dependents: Annotated[int, Meta(ge=0)] = 0

    def check(self, run: Run) -> Outcomes:
        selected = run.select(self.subjects)
        if self.changed and run.scene.before is None:
            yield Unknown("there is no change to judge; pass --base")
            return
        functions = self._functions(run, selected)
        figures = coverage_of(run.scene.graph, functions)
        for node in functions:
            found = figures[node.id]
            if not isinstance(found, Unknown):
                covered, total, unit = found.value.covered, found.value.total, found.value.unit
                if covered / total < self.minimum:
                    message = (
                        f"{node.id} has {covered} of {total} {unit} covered, under {self.minimum * 100:g}%"
                    )
                    yield Violation((node.id,), message, path=node.path, line=node.line)
            elif found.path is None:
                yield Unknown(f"{found.reason}; see `groundplan ingest`")
            # The project's own settings left a longer function out of its report.
            elif found.reason != NO_LINES or node.line == node.end_line:
                yield Unknown(f"the coverage of {node.id} is not known: {found.reason}", node.path, node.line)

    def _functions(self, run: Run, selected: frozenset[str]) -> list[Node]:
        scene = run.scene
        paths = {node_id if node_id in scene.paths else node_id.rpartition("#")[0] for node_id in selected}
        paths = {
            p for p in paths & scene.families.keys() if _NOT_JUDGED.isdisjoint(scene.file_nodes[p].marks)
        }
        if not paths and not run.unmatched():
            run.mistakes.append(("in", "it selects no code, apart from test, generated and vendored code"))
        edited = None
        if self.changed and scene.before:
            changes = compare(scene.before.graph, scene.graph).changes
            edited = {c.id for c in changes if c.change in (ChangeKind.ADDED, ChangeKind.MODIFIED)}
            paths &= {change.path for change in changes}
        run.scope |= paths
        is_selected = partial(_is_selected, [(s, ids_of(run.named(s))) for s in self.subjects])
        functions = [
            node
            for node in sorted(nodes_in(scene.graph, paths), key=lambda node: node.id)
            if node.kind in CALLABLES and is_selected(node)
            if edited is None or node.id in edited
        ]
        return self._widely_used(run, functions) if self.min_dependents else functions

    def _widely_used(self, run: Run, functions: list[Node]) -> list[Node]:
        users, files = defaultdict(set), run.scene.file_nodes
        ids = [node.id for node in functions]
        for link in run.scene.graph.incoming(ids, [EdgeKind.CALLS, EdgeKind.REFERENCES]):
            is_test = link.origin in files and Mark.TEST_CODE in files[link.origin].marks
            if link.confidence >= self.min_confidence and link.source != link.target and not is_test:
                users[link.target].add(link.source)
        return [node for node in functions if len(users[node.id]) >= self.min_dependents]


def _is_selected(named: list[tuple[str, frozenset[str]]], node: Node) -> bool:
    """The last selector that names a function or its file decides."""
    deciding = (selector for selector, ids in reversed(named) if node.id in ids or node.path in ids)
    return not is_exclusion(next(deciding, "!"))
