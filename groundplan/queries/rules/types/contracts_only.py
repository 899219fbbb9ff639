from collections.abc import Iterator

from groundplan.model.graph import EdgeKind
from groundplan.queries.rules.barriers import Barrier
from groundplan.queries.rules.rule import EdgeRule, Outcomes, Selectors, SomeSelectors
from groundplan.queries.rules.run import Run
from groundplan.queries.rules.separation import barriers_between, distinct_code, holders_of


class ContractsOnly(EdgeRule, frozen=True, kw_only=True, tag="contracts-only"):
    """The members talk to each other through contracts, and never use each other's code."""

    judged = ("members",)
    spared = ("shared",)

    members: SomeSelectors = ("component:*",)
    shared: Selectors = ()

    def barriers(self, run: Run) -> Iterator[Barrier]:
        shared = run.select(self.shared)
        for barrier in barriers_between(distinct_code(run, run.parts(self.members))):
            yield barrier._replace(targets=barrier.targets - shared)

    def check(self, run: Run) -> Outcomes:
        parts = distinct_code(run, run.parts(self.members))
        run.expect_several(parts, self.members)
        holders, shared = holders_of(parts), run.select(self.shared)
        run.scope |= holders.keys()
        for source, target, link in run.dependencies.leaving(holders):
            is_foreign = holders.get(target, holders[source]) != holders[source] and target not in shared
            if is_foreign and link.kind is not EdgeKind.DEPENDS_ON:
                names = parts[holders[source]].name, parts[holders[target]].name
                yield run.breach((link,), target, "{} must reach {} through a contract".format(*names))
