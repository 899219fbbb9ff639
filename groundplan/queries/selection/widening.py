"""Walks on from a blast radius, along leads and the edges behind them."""

import re
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from groundplan.model.graph import SYMBOLS, EdgeKind, Mark, Node, NodeKind
from groundplan.model.knowledge import Unknown
from groundplan.queries.radius import Radius
from groundplan.queries.runners import tests_running
from groundplan.queries.selection.folders import is_test_setup
from groundplan.queries.selection.leads import Lead, Leads
from groundplan.queries.selection.loaded import LoadedNodes
from groundplan.queries.spread import IMPLEMENTS, USES
from groundplan.queries.walk import Role, Step

_RUNNING = (Role.ORIGIN, Role.REACHED, Role.REGISTRAR)
_PARTS = re.compile(r"[#.]")
_TEST_WORDS = re.compile(r"^test|tests?$|[-_]")


class Widened(NamedTuple):
    test: Node
    step: Step
    doubts: tuple[Unknown, ...]  # Of the leads on the way.


def widened_tests(radius: Radius, subjects: Collection[str]) -> list[Widened]:
    """The tests beyond the radius: those named after the change first, then by doubts, then the nearest."""
    widening = _Widening(radius, subjects)
    widening.walk()
    tests = widening.tests()
    if not (tests or radius.tests):
        widening.walk(every_file=True)
        tests = widening.tests()
    names = {_plain(part) for subject in subjects for part in _PARTS.split(subject.rpartition("/")[2])}
    names.discard("")
    files = {found.test.path or "" for found in tests}
    namesakes = {path for path in files if _plain(PurePosixPath(path).name.partition(".")[0]) in names}
    return sorted(tests, key=lambda w: (w.test.path not in namesakes, len(w.doubts), w.step.depth, w.test.id))


def _plain(name: str) -> str:
    """`cart` for `test_cart`, `CartTests` and `Cart`."""
    return _TEST_WORDS.sub("", name.lower())


class _Widening:
    def __init__(self, radius: Radius, subjects: Collection[str]) -> None:
        self._sides = radius.sides
        self._nodes = LoadedNodes(radius.sides, radius.nodes)
        self._leads = Leads(radius.sides, self._nodes, subjects)
        self._steps = {step.node: step for step in (*radius.steps, *map(Step, subjects))}
        self._known = {step.node for step in radius.tests}
        self._doubts: dict[str, tuple[Unknown, ...]] = {}
        self._imported: set[str] = set()
        self._kept = {
            (self._nodes[step.node].path, step.link.target)
            for step in radius.steps
            if step.link and self._nodes[step.node].kind is NodeKind.VARIABLE
        }

    def walk(self, *, every_file: bool = False) -> None:
        frontier = sorted(self._steps)
        while frontier:
            leads = self._leads_from(frontier, every_file)
            self._nodes.load(lead.user for lead in leads)
            frontier = self._with_users(
                [lead.user for lead in leads if self._follow(lead.used, lead.user, lead.doubt, Role.REACHED)]
            )

    def tests(self) -> list[Widened]:
        found = {
            node_id: Widened(self._nodes[node_id], self._steps[node_id], doubts)
            for node_id, doubts in self._doubts.items()
            if Mark.TEST in self._nodes[node_id].marks
        }
        code = [i for i, step in self._steps.items() if step.role in _RUNNING]
        for node_id, tests in tests_running(self._sides, code, self._nodes, scopes=True).items():
            ran, doubts = self._steps[node_id], self._doubts.get(node_id, ())
            for test in tests:
                if test.id not in found and test.id not in self._known:
                    step = Step(test.id, Role.RUNNER, ran.confidence, ran.depth + 1, None, ran)
                    found[test.id] = Widened(test, step, doubts)
        return [test for node_id, test in found.items() if node_id not in self._known]

    def _leads_from(self, ids: list[str], every_file: bool) -> list[Lead]:
        nodes = [n for n in map(self._nodes.__getitem__, ids) if n.path and Mark.TEST not in n.marks]
        files = [n for n in nodes if n.kind is NodeKind.FILE and (every_file or self._is_near(n))]
        symbols = [n for n in nodes if n.kind in SYMBOLS and self._steps[n.id].role is not Role.INTERFACE]
        within = list(self._leads.within(symbols))
        registering = {lead.user for lead in within if lead.is_registered} - self._imported
        self._imported |= registering
        # A file that is reached already will be in no later frontier.
        files += [
            self._nodes[i]
            for i in sorted(registering)
            if i in self._steps and self._nodes[i].kind is NodeKind.FILE
        ]
        loaders = list(self._leads.loaders(files))
        self._imported.update(lead.user for lead in loaders)
        return [
            *within,
            *self._leads.unresolved_uses(nodes),
            *loaders,
            *self._leads.partly_read(nodes),
            *self._leads.applications(nodes),
        ]

    def _is_near(self, file: Node) -> bool:
        """The importers of a file are most of any suite, so a distant one is not followed."""
        step = self._steps[file.id]
        if step.link and step.link.kind is EdgeKind.REFERENCES and (file.id, step.link.target) in self._kept:
            return file.id in self._imported  # It only stores the value, and the variable's users are walked.
        return file.id in self._imported or step.depth <= 1 or is_test_setup(file.id)

    def _follow(self, used: str, user: str, doubt: Unknown | None, role: Role) -> bool:
        held = self._steps.get(user)
        if (held and (held.role is not Role.INTERFACE or role is held.role)) or user not in self._nodes:
            return False
        previous = self._steps[used]
        self._steps[user] = Step(user, role, previous.confidence, previous.depth + 1, None, previous)
        self._doubts[user] = self._doubts.get(used, ()) + ((doubt,) if doubt else ())
        return True

    def _with_users(self, ids: list[str]) -> list[str]:
        """With all that edges lead to from them, and that was not reached before."""
        found, frontier = set(ids), ids
        while frontier:
            frontier = [
                user for used, user, role in self._moves(frontier) if self._follow(used, user, None, role)
            ]
            found.update(frontier)
        return sorted(found)

    def _moves(self, ids: list[str]) -> Iterable[tuple[str, str, Role]]:
        uses = [(link.target, link.source, Role.REACHED) for link in self._sides.incoming(ids, USES)]
        bases = [(link.source, link.target, Role.INTERFACE) for link in self._sides.outgoing(ids, IMPLEMENTS)]
        self._nodes.load(user for _, user, _ in (*uses, *bases))
        # A test's stand-in for some class is run by the tests that make it, not by all users of that class.
        is_test_code = self._nodes.is_test_code
        return sorted(uses + [move for move in bases if is_test_code(move[1]) or not is_test_code(move[0])])
