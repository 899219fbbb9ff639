"""What a rule keeps from what, so that two forms of it can be compared."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from typing import NamedTuple


class Barrier(NamedTuple):
    """Nothing in `sources` may depend on anything in `targets`."""

    name: str  # Of the targets.
    sources: Set[str]
    targets: Set[str]


def opened(old: Sequence[Barrier], new: Sequence[Barrier], counts: Callable[[str], bool]) -> Iterator[str]:
    """The old barriers with a source and a target that no new one parts."""
    standing = {(frozenset(barrier.sources), frozenset(barrier.targets)) for barrier in new}
    moved = [b for b in old if (frozenset(b.sources), frozenset(b.targets)) not in standing]
    if not moved:
        return
    as_source, as_target = _masks([b.sources for b in new]), _masks([b.targets for b in new])
    for barrier in moved:
        sources = {as_source[node_id] for node_id in barrier.sources if counts(node_id)}
        targets = {as_target[node_id] for node_id in barrier.targets if counts(node_id)}
        if not all(source & target for source in sources for target in targets):
            yield barrier.name


def _masks(sides: Sequence[Set[str]]) -> dict[str, int]:
    """For each node, a bit for every side that holds it. Many nodes share a mask, so few are compared."""
    masks: dict[str, int] = defaultdict(int)
    for place, side in enumerate(sides):
        for node_id in side:
            masks[node_id] |= 1 << place
    return masks
