"""Best paths: for each node in reach, the path to it with the highest confidence.

The search goes a level at a time, so a store is asked about a whole frontier at once. A node is walked
again whenever a longer path turns out to be more certain. After N levels, each node therefore holds the
best path of at most N edges, which the first path found, or the best of any length, would not give.
"""

from collections.abc import Callable, Container, Iterable, Sequence
from enum import IntEnum
from math import nextafter
from typing import NamedTuple

from msgspec import Struct

from groundplan.model.errors import InputError
from groundplan.model.graph import Link

# Products of the same factors in another order differ in their last bits, which must not break a tie.
_ROUNDING = 1 + 1e-9


class Role(IntEnum):
    """Why a node is in a walk, which decides the edges that lead on from it."""

    ORIGIN = 0  # Asked about or changed, or bound by such a node's signature.
    REACHED = 1
    INTERFACE = 2  # A base method or contract, through which a reached node can be called.
    RUNNER = 3  # A test that runs reached code without naming it. Nothing leads on from it.
    END = 4  # A whole component, or a description, that uses a contract. Nothing leads on from it.
    REGISTRAR = 5  # It puts a reached handler on a server, or uses what does. Its own routes are not reached.


class Step(Struct, frozen=True, gc=False):
    """The end of a path."""

    node: str
    role: Role = Role.ORIGIN
    confidence: float = 1.0
    depth: int = 0
    link: Link | None = None
    previous: "Step | None" = None

    def path(self) -> list["Step"]:
        steps = [self]
        while previous := steps[-1].previous:
            steps.append(previous)
        return steps[::-1]


# From a node, along a link, to a node in a role.
Move = tuple[str, Link, str, Role]
MovesByNode = dict[str, Sequence[Move]]


class Bounds(NamedTuple):
    depth: int | None = None
    min_confidence: float = 0.0

    def walked_on_from(self, steps: Iterable[Step]) -> list[Step]:
        interface, end, limit = Role.INTERFACE, Role.END, self.depth or float("inf")
        return [s for s in steps if s.role is interface or (s.role is not end and s.depth < limit)]

    def admits(self, step: Step) -> bool:
        return step.confidence * _ROUNDING >= self.min_confidence and step.depth <= (self.depth or step.depth)


def bounds(depth: int | None, min_confidence: float) -> Bounds:
    """Checked bounds. A depth of 0 is no limit, as a limit of 0 is for lists."""
    if depth is not None and depth < 0:
        raise InputError(f"the depth is {depth}; give 0 for no limit, or more")
    if not 0 <= min_confidence <= 1:
        raise InputError(f"the minimum confidence is {min_confidence}; give a number from 0 to 1")
    return Bounds(depth or None, min_confidence)


def is_better(confidence: float, depth: int, than: Step | None) -> bool:
    if than is None or confidence > than.confidence * _ROUNDING:
        return True
    return confidence * _ROUNDING >= than.confidence and depth < than.depth


def best_by_node(steps: Iterable[Step]) -> dict[str, Step]:
    """Of equals, the first stands."""
    best: dict[str, Step] = {}
    for step in steps:
        held = best.setdefault(step.node, step)
        if held is not step and is_better(step.confidence, step.depth, held):
            best[step.node] = step
    return best


class Moves:
    """Asks for the moves from each node once, however often the node is walked."""

    def __init__(self, find: Callable[[Role, list[str]], Iterable[Move]]) -> None:
        self._find = find
        self._own: list[MovesByNode] = [{} for _ in Role]
        self._shared: list[MovesByNode] = [{} for _ in Role]
        self._lasts: Callable[[Role, str, Sequence[Move]], bool] = lambda *_: True
        self._changed: Container[str] = ()

    def sharing(
        self,
        tables: list[MovesByNode],
        lasts: Callable[[Role, str, Sequence[Move]], bool],
        changed: Container[str],
    ) -> "Moves":
        """Share with other walks, by role, the moves that last. Those from `changed` nodes are not taken."""
        self._shared, self._lasts, self._changed = tables, lasts, changed
        return self

    def of(self, frontier: list[Step]) -> list[tuple[Step, Sequence[Move]]]:
        """The steps that have moves, in order of node."""
        shared, changed = self._shared, self._changed
        found, rest = [], []
        for step in frontier:
            moves = shared[step.role].get(step.node)
            if moves is None or step.node in changed:
                rest.append(step)
            elif moves:
                found.append((step, moves))
        if rest:
            self._fetch(rest)
            found += [(step, moves) for step in rest if (moves := self._own[step.role][step.node])]
        return sorted(found, key=lambda pair: (pair[0].node, pair[0].role))

    def _fetch(self, steps: list[Step]) -> None:
        for role, own, shared in zip(Role, self._own, self._shared, strict=True):
            new: dict[str, list[Move]] = {s.node: [] for s in steps if s.role is role and s.node not in own}
            for move in self._find(role, list(new)) if new and role is not Role.END else ():
                new[move[0]].append(move)
            own.update(new)
            shared.update({n: tuple(moves) for n, moves in new.items() if self._lasts(role, n, moves)})


def walk(starts: Iterable[Step], limits: Bounds, moves: Moves, free_moves: Moves | None = None) -> list[Step]:
    """Each path that was the best to its node at some level, starts included. See `best_by_node`.

    A free move belongs to the same level as the move after it. A start of depth 1 joins after one level.
    """
    search = _Search(limits.min_confidence)
    waiting = [start for start in starts if limits.admits(start)]
    frontier = search.offer(start for start in waiting if start.depth == 0)
    walked = []
    depth = 0
    while (frontier or depth == 0) and depth != limits.depth:
        depth += 1
        added = frontier
        while free_moves and added:
            added = search.advance(added, free_moves, depth)
            frontier = frontier + added
        walked += frontier
        frontier = search.advance(frontier, moves, depth)
        if depth == 1:
            frontier += search.offer(start for start in waiting if start.depth == 1)
    return walked + frontier


class _Search:
    def __init__(self, min_confidence: float) -> None:
        self._floor = nextafter(min_confidence / _ROUNDING, -1)
        self._best: list[dict[str, Step]] = [{} for _ in Role]
        # The confidence to beat, apart from the steps because most moves fail on it alone.
        self._bars: list[dict[str, float]] = [{} for _ in Role]

    def offer(self, steps: Iterable[Step]) -> list[Step]:
        taken = []
        for step in steps:
            if is_better(step.confidence, step.depth, self._best[step.role].get(step.node)):
                self._best[step.role][step.node] = step
                self._bars[step.role][step.node] = step.confidence * _ROUNDING
                taken.append(step)
        return taken

    def advance(self, frontier: list[Step], moves: Moves, depth: int) -> list[Step]:
        """The paths that one more move improves."""
        best, bars, floor, improved = self._best, self._bars, self._floor, []
        for step, onward in moves.of(frontier):
            so_far = step.confidence
            for _, link, node, role in onward:
                confidence = so_far * link.confidence
                if confidence > bars[role].get(node, floor):
                    bars[role][node] = confidence * _ROUNDING
                    best[role][node] = found = Step(node, role, confidence, depth, link, step)
                    improved.append(found)
        return [step for step in improved if best[step.role][step.node] is step]
