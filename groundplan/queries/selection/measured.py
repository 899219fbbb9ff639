"""What per-test coverage says of a change: the tests that ran it, and those that cannot have come to."""

from collections import Counter
from collections.abc import Collection, Mapping

from groundplan.graph.coverage.layer import CoverageLayer
from groundplan.graph.observations.joined import static_graph
from groundplan.graph.store import Graph
from groundplan.model.graph import CALLABLES, EdgeKind, Link, Mark, Node, NodeKind
from groundplan.queries.changes import compare
from groundplan.queries.selection.folders import is_prose
from groundplan.queries.selection.loaded import LoadedNodes
from groundplan.queries.sides import Sides
from groundplan.queries.spread import USES
from groundplan.queries.walk import Role, Step


def covering_tests(head: Graph, layer: CoverageLayer, changed: Collection[str]) -> list[tuple[Node, Step]]:
    """Those that ran the most of the change first. It counts that they ran a symbol before it changed."""
    measured = layer.measured(changed)
    links = {(k.source, k.target): k for k in head.incoming(changed, [EdgeKind.COVERS])}
    steps: dict[str, Step] = {}
    counts = Counter[str]()
    for node_id, (at, _, tests) in sorted(measured.items(), key=lambda item: item[0]):
        counts.update(tests)
        for test in set(tests) - steps.keys():
            link: Link | None = links.get((test, node_id))
            steps[test] = Step(test, Role.RUNNER, layer.confidence(at), 1, link, Step(node_id))
    nodes = head.nodes(steps)
    return [(nodes[test], steps[test]) for test in sorted(nodes, key=lambda test: (-counts[test], test))]


def open_to_doubt(head: Sides, paths: Mapping[str, Step]) -> set[str]:
    """Of tests and their paths to a change, those that coverage may rule out.

    Coverage shows neither another process nor a result that was cached for an earlier test. So a path stands
    if it crosses a contract, is made of plain calls, or uses a decorated function, which may be a cache.
    """
    steps = {test: step.path() for test, step in paths.items()}
    nodes = LoadedNodes(head, {})
    nodes.load(step.node for path in steps.values() for step in path)

    decorated = [
        node.id
        for node in nodes.values()
        if node.kind is NodeKind.FUNCTION
        and node.first_line not in (None, node.line)
        and not nodes.is_test_code(node.id)
    ]
    cached = {(link.target, link.source) for link in head.incoming(decorated, USES)}

    def stands(step: Step) -> bool:
        node = nodes.get(step.node)
        if node is None or node.kind is NodeKind.CONTRACT:
            return True
        return (
            node.kind in CALLABLES and step.previous is not None and (step.previous.node, node.id) in cached
        )

    return {
        test
        for test, path in steps.items()
        if not (any(map(stands, path)) or all(s.link and s.link.kind is EdgeKind.CALLS for s in path[1:]))
    }


def unaffected_tests(head: Graph, layer: CoverageLayer, changed: Collection[str]) -> set[str]:
    """The measured tests that ran nothing that is `changed`, or has changed since, and so will run the same.

    There are none if anything changed whose effect coverage does not show, such as a constant.
    """
    run = layer.last_run()
    if run is None:
        return set()
    then, tests = run
    drift = compare(then, static_graph(head)).changes
    ids = {*changed, *(node_id for change in drift for node_id in (change.id, change.old_id) if node_id)}
    old, new, measured = then.nodes(ids), head.nodes(ids), layer.measured(ids)
    # A class or a file stands for tests that are defined elsewhere, so a change to any test may be to them.
    stand_ins = [test.id for test in head.nodes(tests).values() if test.kind not in CALLABLES]
    for node_id in ids:
        node, found = old.get(node_id) or new.get(node_id), measured.get(node_id)
        if node is None or Mark.TEST in node.marks:
            tests -= {node_id, *stand_ins}
        elif node.kind is NodeKind.FUNCTION and node_id not in old and node.first_line in (None, node.line):
            continue  # Only code that changed can call a new function, unless a decorator registers it.
        elif (
            node.kind in CALLABLES
            and found
            and found.at.commit == then.info.commit
            and found.symbol.lines
            and not found.symbol.ran_outside_tests
        ):
            tests -= set(found.tests)
        elif not is_prose(node_id):
            return set()
    return tests
