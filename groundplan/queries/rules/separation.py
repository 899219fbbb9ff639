"""Keeping parts apart, which layers and independence both come down to."""

from collections.abc import Callable, Iterator, Sequence

from groundplan.queries.rules.barriers import Barrier
from groundplan.queries.rules.rule import Outcomes
from groundplan.queries.rules.run import Run
from groundplan.queries.rules.selectors import Part


def holders_of(parts: Sequence[Part]) -> dict[str, int]:
    """The place of each node's part. Where parts overlap, the smaller one has the node."""
    by_size = sorted(range(len(parts)), key=lambda place: -len(parts[place].ids))
    return {node_id: place for place in by_size for node_id in parts[place].ids}


def barriers_between(parts: Sequence[Part]) -> Iterator[Barrier]:
    holders = holders_of(parts)
    for place, part in enumerate(parts):
        own = {node_id for node_id in part.ids if holders[node_id] == place}
        yield Barrier(part.name, holders.keys() - own, own)


def crossings(run: Run, parts: Sequence[Part], objection: Callable[[int, int], str | None]) -> Outcomes:
    """A chain ends at the first part that it meets: if that one goes on wrongly, it is the one at fault."""
    holders = holders_of(parts)
    reached, between = run.reach(holders.keys(), blocked=holders.keys())
    dependencies = run.dependencies
    for place, part in enumerate(parts):
        tails = {node_id for node_id in part.ids & reached if holders[node_id] == place}
        advice = [objection(other, place) if other != place else None for other in range(len(parts))]
        if tails and any(advice):
            for chain in dependencies.chains(holders, tails, between):
                if said := advice[holders[dependencies.ends(chain[0])[0]]]:
                    yield run.breach(chain, part.name, said)


def distinct_code(run: Run, parts: Sequence[Part]) -> list[Part]:
    """Each once, and none that is only documents or data."""
    return list({part.name: part for part in parts if run.holds_code(part)}.values())
