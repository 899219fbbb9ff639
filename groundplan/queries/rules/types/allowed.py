from msgspec import field

from groundplan.queries.rules.rule import EdgeRule, Outcomes, Selectors, SomeSelectors
from groundplan.queries.rules.run import Run


class Allowed(EdgeRule, frozen=True, kw_only=True, tag="allowed"):
    """What is in `from` depends directly only on itself and on `to`."""

    judged = ("sources", "among")
    spared = ("targets",)

    sources: SomeSelectors = field(name="from")
    targets: Selectors = field(name="to")
    among: Selectors = ()

    def two_edged(self) -> tuple[str, ...]:
        return ("sources",)

    def check(self, run: Run) -> Outcomes:
        for binding in run.bindings(self.sources):
            sources = run.select(self.sources, binding)
            allowed = sources | run.select(self.targets, binding)
            among = run.select(self.among, binding)
            run.scope |= sources
            for _, target, link in run.dependencies.leaving(sources):
                if target not in allowed and (target in among or not self.among):
                    yield run.breach((link,), target, "that is not among its allowed dependencies")
