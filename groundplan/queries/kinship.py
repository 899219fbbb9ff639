"""Nodes that edges of one kind relate, such as classes and their heirs."""

from collections.abc import Callable, Collection

from groundplan.model.graph import EdgeKind
from groundplan.queries.sides import Sides


def related(sides: Sides, ids: Collection[str], kind: EdgeKind, *, downwards: bool) -> dict[str, list[str]]:
    """The direct heirs, or bases, of these classes or methods, and of all those found."""
    relatives: dict[str, list[str]] = {}
    frontier = set(ids)
    while frontier:
        relatives |= {node_id: [] for node_id in frontier}
        if downwards:
            pairs = [(link.target, link.source) for link in sides.incoming(frontier, [kind])]
        else:
            pairs = [(link.source, link.target) for link in sides.outgoing(frontier, [kind])]
        for known, found in sorted(pairs):
            relatives[known].append(found)
        frontier = {found for _, found in pairs if found not in relatives}
    return relatives


def closure(relatives: dict[str, list[str]], start: str, admit: Callable[[str], bool] = bool) -> list[str]:
    found = [start]
    seen = {start}
    for class_id in found:
        new = [other for other in relatives[class_id] if other not in seen and admit(other)]
        seen.update(new)
        found += new
    return found[1:]
