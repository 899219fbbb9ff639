"""Whether any test reaches a piece of code."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

from msgspec import Struct

from groundplan.graph.store import Graph
from groundplan.model.graph import CALLABLES, EdgeKind, Mark, Node, NodeKind
from groundplan.model.ids import REPOSITORY_MARK
from groundplan.model.knowledge import Known, Unknown
from groundplan.queries.coverage.figures import coverage_layer, coverage_of
from groundplan.queries.radius import Radius
from groundplan.queries.records import is_second_hand
from groundplan.queries.runners import tests_running
from groundplan.queries.selection.leads import Leads
from groundplan.queries.selection.loaded import LoadedNodes
from groundplan.queries.sides import Sides
from groundplan.queries.spread import IMPLEMENTS, USES
from groundplan.queries.walk import Step

T = TypeVar("T")


class Untested(Struct, frozen=True, gc=False):
    """A function or a method that no test is known to reach."""

    id: str
    path: str | None
    line: int | None
    unknown: Unknown | None  # Why one might all the same; None if none does.


def reached_by_tests(graph: Graph, ids: Collection[str]) -> dict[str, Known[bool] | Unknown]:
    """For each of these nodes that the graph has. Coverage counts if the graph is joined to it."""
    head = Sides(graph)
    nodes = LoadedNodes(head, head.nodes(ids))
    return _verdicts(head, nodes, [node_id for node_id in ids if node_id in nodes], set())


def untested_within(radius: Radius, ids: Collection[str]) -> list[Untested]:
    """Of the project's own functions and methods outside its tests. The radius has settled some already."""
    tested: set[str] = set()
    for test in radius.tests:
        step: Step | None = test
        while step and step.node not in tested and _is_use(step):
            tested.add(step.node)
            step = step.previous
        if step and step.previous is None:
            tested.add(step.node)
    head = radius.sides.at_head()
    rest = [node_id for node_id in ids if node_id not in tested and REPOSITORY_MARK not in node_id]
    nodes = LoadedNodes(head, {i: radius.nodes[i] for i in rest if i in radius.nodes})
    return _untested(head, nodes, rest, tested)


def _is_use(step: Step) -> bool:
    """Whether what runs the step's node also runs the one before."""
    link = step.link
    return link is not None and (link.kind in USES or (link.kind in IMPLEMENTS and link.target == step.node))


def _untested(head: Sides, nodes: LoadedNodes, ids: Collection[str], tested: set[str]) -> list[Untested]:
    code = [
        node
        for node in filter(None, map(nodes.get, dict.fromkeys(ids)))
        if node.kind in CALLABLES and not (nodes.is_test_code(node.id) or is_second_hand(node))
    ]
    verdicts = _verdicts(head, nodes, [node.id for node in code], tested)
    found = [
        Untested(node.id, node.path, node.line, verdict if isinstance(verdict, Unknown) else None)
        for node in code
        if (verdict := verdicts[node.id]) != Known(True)
    ]
    return sorted(found, key=lambda each: each.unknown is not None)


def _verdicts(
    head: Sides, nodes: LoadedNodes, ids: list[str], known: set[str]
) -> dict[str, Known[bool] | Unknown]:
    if not ids:
        return {}
    nodes.load(ids)
    uses, walked = _uses_above(head, nodes, ids, known)
    present = [nodes[node_id] for node_id in sorted(walked) if node_id in nodes]
    run = tests_running(head, [node.id for node in present], nodes, scopes=False)
    tests = {
        *known,
        *(node.id for node in present if Mark.TEST in node.marks),
        *run,
    }
    tested = _passed_down(dict.fromkeys(tests, True), uses)
    if coverage_layer(head.head):
        figures = coverage_of(
            head.head, [nodes[i] for i in ids if i not in tested and nodes[i].kind in CALLABLES]
        )
        tested |= {
            i: True for i, figure in figures.items() if isinstance(figure, Known) and figure.value.covered
        }
    if all(i in tested for i in ids):
        return dict.fromkeys(ids, Known(True))
    doubts = _passed_down(_doubts(head, nodes, [n for n in present if n.id not in tested], ids), uses)
    return {i: Known(True) if i in tested else doubts.get(i) or Known(False) for i in ids}


def _uses_above(
    head: Sides, nodes: LoadedNodes, ids: list[str], known: set[str]
) -> tuple[dict[str, list[str]], set[str]]:
    """What each user of these nodes uses, and all that was met. A node is given up once a test reaches it."""
    uses, users = defaultdict(list), defaultdict(list)
    tests, met = set(known), set(ids)
    walked: set[str] = set()
    frontier = set(ids)
    while frontier:
        walked |= frontier
        # Asked apart, as the walk that found the nodes has read their uses.
        links = head.incoming(frontier, USES) + head.incoming(frontier, [EdgeKind.COVERS])
        pairs = [(link.source, link.target) for link in links]
        pairs += [(link.target, link.source) for link in head.outgoing(frontier, IMPLEMENTS)]
        for user, used in sorted(pairs):
            uses[user].append(used)
            users[used].append(user)
        new = {user for user, _ in pairs} - met - known
        met |= new
        nodes.load(new)
        tests.update(user for user in new if user in nodes and Mark.TEST in nodes[user].marks)
        tested = _passed_down(dict.fromkeys(tests, True), uses)
        frontier = _passed_down({i: True for i in ids if i not in tested}, users).keys() - walked
    return uses, met


def _passed_down(values: dict[str, T], uses: Mapping[str, list[str]]) -> dict[str, T]:
    """Each node gets the value of the nearest user that has one."""
    queue = list(values)
    for user in queue:
        for used in uses.get(user, ()):
            if used not in values:
                values[used] = values[user]
                queue.append(used)
    return values


def _doubts(head: Sides, nodes: LoadedNodes, code: list[Node], asked: Iterable[str]) -> dict[str, Unknown]:
    leads = Leads(head, nodes, set(asked))
    code = [node for node in code if node.path]
    files = [node for node in code if node.kind is NodeKind.FILE]
    doubts: dict[str, Unknown] = {}
    for lead in (
        *leads.within([node for node in code if node.kind is not NodeKind.FILE]),
        *leads.unresolved_uses(code, each=True),
        *leads.loaders(files),
        *leads.partly_read(code),
        *leads.applications(code, each=True),
    ):
        if not lead.is_baseless:
            node = nodes[lead.used]
            doubt = lead.doubt or Unknown(
                f"`{node.name}` may be run with what holds it", node.path, node.line
            )
            doubts.setdefault(lead.used, doubt)
    return doubts
