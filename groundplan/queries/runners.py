"""The tests that run a piece of test code without naming it, because the test runner does.

A test that a class only inherits has no node of its own, so that class stands for it.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from groundplan.model.graph import EdgeKind, Mark, Node, NodeKind
from groundplan.queries.kinship import closure, related
from groundplan.queries.nodes import parent_id
from groundplan.queries.sides import Sides

# What unittest, pytest and Django call around the tests of a class or a module.
_HOOKS = frozenset(
    {
        *("setUp", "tearDown", "asyncSetUp", "asyncTearDown", "setUpClass", "tearDownClass", "setUpTestData"),
        *("setup_method", "teardown_method", "setup_class", "teardown_class"),
        *("setUpModule", "tearDownModule", "setup_module", "teardown_module"),
        *("setup_function", "teardown_function"),
    }
)
_TEST_PREFIX = "test"


def tests_running(
    sides: Sides, ids: Collection[str], nodes: Mapping[str, Node], *, scopes: bool
) -> dict[str, Sequence[Node]]:
    """By the id of the code that they run, if there are any.

    With `scopes`, the code of a file or a class also counts as run by the tests inside it.
    """
    known: dict[str, Sequence[Node]] = sides.memory.table("runners", scopes)
    new: dict[str, Sequence[Node]] = {i: () for i in ids if i not in known or i in sides.removed}
    if run := [nodes[i] for i in new if _is_run(nodes[i], scopes)]:
        suite = _Suite(sides.at_head(), run)
        new |= {node.id: suite.running(node) or () for node in run}
    known.update(sides.settled(new))
    return {i: tests for i in ids if (tests := new[i] if i in new else known[i])}


def _is_run(node: Node, scopes: bool) -> bool:
    if node.kind is NodeKind.METHOD:
        return node.name in _HOOKS or node.name.startswith(_TEST_PREFIX)
    if node.kind is NodeKind.FILE:
        return scopes and Mark.TEST_CODE in node.marks
    return scopes if node.kind is NodeKind.CLASS else node.name in _HOOKS


class _Suite:
    """The classes related to some nodes by inheritance, and all that their files define."""

    def __init__(self, head: Sides, nodes: list[Node]) -> None:
        owners = {owner for node in nodes if node.kind is NodeKind.METHOD and (owner := parent_id(node))}
        owners |= {node.id for node in nodes if node.kind is NodeKind.CLASS}
        self._classes: defaultdict[str, list[str]] = defaultdict(list)
        modules = {n.path or "" for n in nodes if n.kind not in (NodeKind.CLASS, NodeKind.METHOD)}
        for node in head.nodes_in(modules):
            if node.kind is NodeKind.CLASS:
                self._classes[node.path or ""].append(node.id)
                owners.add(node.id)
        self._heirs = related(head, owners, EdgeKind.INHERITS, downwards=True)
        family = owners.union(*self._heirs.values())
        self._bases = related(head, family, EdgeKind.INHERITS, downwards=False)
        classes = head.nodes(family.union(*self._bases.values())).values()
        paths = {node.path for node in (*nodes, *classes) if node.path}
        self._nodes = {node.id: node for node in head.nodes_in(paths)}
        self._tests: defaultdict[str, list[Node]] = defaultdict(list)
        self._with_test_methods: set[str | None] = set()
        for node in self._nodes.values():
            if node.kind is NodeKind.METHOD and node.name.startswith(_TEST_PREFIX):
                self._with_test_methods.add(parent_id(node))
            if Mark.TEST in node.marks and node.kind is not NodeKind.CLASS:
                for scope in filter(None, (node.path, parent_id(node))):
                    self._tests[scope].append(node)

    def running(self, node: Node) -> list[Node]:
        if node.kind is NodeKind.CLASS:
            return [*self._tests[node.id], *self._inheriting_tests([node.id])]
        if node.kind is not NodeKind.METHOD:
            path = node.path or ""
            return [*self._tests[path], *self._inheriting_tests(self._classes[path])]
        owner = parent_id(node) or ""
        if node.name not in _HOOKS and not self._heirs[owner]:
            return []
        # A class that defines the name again runs this one only through a call, which is an edge.
        heirs = closure(self._heirs, owner, lambda heir: f"{heir}.{node.name}" not in self._nodes)
        if node.name not in _HOOKS:
            return self._test_classes(heirs)
        classes = [owner, *heirs]
        return [
            *(test for class_id in classes for test in self._tests[class_id]),
            *self._inheriting_tests(classes),
        ]

    def _inheriting_tests(self, ids: list[str]) -> list[Node]:
        bases = self._bases
        return self._test_classes(
            [c for c in ids if not self._with_test_methods.isdisjoint(closure(bases, c))]
        )

    def _test_classes(self, ids: list[str]) -> list[Node]:
        classes = [self._nodes[class_id] for class_id in ids if class_id in self._nodes]
        return [node for node in classes if Mark.TEST_CODE in self._nodes[node.path or ""].marks]
