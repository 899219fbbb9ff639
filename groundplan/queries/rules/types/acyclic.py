from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated

from msgspec import Meta

from groundplan.model.graph import Link
from groundplan.queries.rules.cycles import Arc, edges_to_cut, shortest_path, successors_of, tangles
from groundplan.queries.rules.rule import EdgeRule, Outcomes, Selectors, Violation
from groundplan.queries.rules.run import Run
from groundplan.queries.rules.selectors import Part, part_of
from groundplan.queries.rules.separation import distinct_code, holders_of


class Acyclic(EdgeRule, frozen=True, kw_only=True, tag="acyclic"):
    """The members form no cycle; nor do the children of what is in `within`, and theirs, down to `depth`."""

    judged = ("members", "within")
    spared = ("skip",)
    raised = (*EdgeRule.raised, "depth")

    members: Selectors = ()
    within: Selectors = ()
    depth: Annotated[int, Meta(ge=0)] = 10
    skip: Selectors = ()

    def mistakes(self) -> Iterator[str]:
        if not self.members and not self.within:
            yield "it needs the key 'members' or the key 'within'"

    def partitions(self, run: Run) -> list[list[Part]]:
        return [distinct_code(run, run.parts(self.members))]

    def check(self, run: Run) -> Outcomes:
        if self.members:
            (parts,) = self.partitions(run)
            run.expect_several(parts, self.members)
            yield from _cycles(run, parts)
        skipped = {part.name for part in run.parts(self.skip)}
        parents = [(part, self.depth) for part in run.parts(self.within)]
        if any(part.branch is None for part, _ in parents):
            advice = "within takes folders and modules; list anything else in members"
            run.mistakes.append(("within", advice))
            run.idle.append(advice)  # For when allow_empty lets the mistake through.
        elif parents and not self.allow_empty and all(part.name in run.scene.paths for part, _ in parents):
            run.idle.append("within selects only files, which have no children to judge; use members")
        run.dependencies.leaving(run.select(self.within))  # Fetched at once, and not a folder at a time.
        for parent, depth in parents:
            below = (
                [run.widened(part_of(child)) for child in parent.branch.children.values()]
                if parent.branch
                else []
            )
            # A package's own module is no sibling of its children.
            children = [
                c._replace(ids=c.ids & parent.ids) for c in below if not c.name.endswith("/__init__.py")
            ]
            if len(children) > 1:
                yield from _cycles(run, distinct_code(run, children))
            deeper = [child for child in children if len(child.ids) > 1 and child.name not in skipped]
            parents += [(child, depth - 1) for child in deeper if depth]


def _cycles(run: Run, parts: list[Part]) -> Outcomes:
    """Every dependency in a tangle is a violation, so what is new does not depend on the cut."""
    holders = holders_of(parts)
    run.scope |= holders.keys()
    beneath: dict[Arc, list[Link]] = defaultdict(list)
    for source, target, link in run.dependencies.leaving(holders):
        if target in holders and holders[source] != holders[target]:
            beneath[holders[source], holders[target]].append(link)
    for members in tangles(beneath):
        weights = {arc: len(links) for arc, links in beneath.items() if members.issuperset(arc)}
        first = {arc: min(beneath[arc], key=lambda link: (link.source, link.target)) for arc in weights}
        cut, successors = edges_to_cut(weights), successors_of(weights)
        tangle = f"{parts[min(members)].name} {len(members)}"
        for arc, weight in weights.items():
            cycle = [arc[0], *shortest_path(successors, arc[1], arc[0])]
            names = [parts[place].name for place in cycle]
            edges = "1 edge" if weight == 1 else f"{weight} edges"
            yield Violation(
                (names[0], names[1]),
                f"{' -> '.join(names)} is a cycle; cut {names[0]} -> {names[1]} ({edges})",
                tuple([first[step] for step in pairwise(cycle)]),
                tangle=tangle if arc in cut else "",
                follows_from="" if arc in cut else tangle,
            )
