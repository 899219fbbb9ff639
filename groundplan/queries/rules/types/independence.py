from collections.abc import Iterator

from groundplan.queries.rules.barriers import Barrier
from groundplan.queries.rules.rule import ChainRule, Outcomes, SomeSelectors
from groundplan.queries.rules.run import Run
from groundplan.queries.rules.separation import barriers_between, crossings, distinct_code


class Independence(ChainRule, frozen=True, kw_only=True, tag="independence"):
    """No member depends on another. Each match of a wildcard is a member."""

    judged = ("members",)

    members: SomeSelectors

    def barriers(self, run: Run) -> Iterator[Barrier]:
        return barriers_between(distinct_code(run, run.parts(self.members)))

    def check(self, run: Run) -> Outcomes:
        parts = distinct_code(run, run.parts(self.members))
        run.expect_several(parts, self.members)
        return crossings(run, parts, lambda a, b: f"{parts[a].name} must be independent of {parts[b].name}")
