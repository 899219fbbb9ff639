from collections.abc import Iterator

from msgspec import field

from groundplan.queries.rules.barriers import Barrier
from groundplan.queries.rules.rule import EdgeRule, Outcomes, Selectors, SomeSelectors
from groundplan.queries.rules.run import Run
from groundplan.queries.rules.selectors import CONTRACT_KINDS

_EVERYTHING = ("**", *(f"{kind}:*" for kind in ("component", "pkg", *CONTRACT_KINDS)))


class Allowed(EdgeRule, frozen=True, kw_only=True, tag="allowed"):
    """What is in `from` depends directly only on itself and on `to`."""

    judged = ("sources", "among")
    spared = ("targets",)

    sources: SomeSelectors = field(name="from")
    targets: Selectors = field(name="to")
    among: Selectors = ()

    def barriers(self, run: Run) -> Iterator[Barrier]:
        for binding in run.bindings(self.sources):
            sources = run.select(self.sources, binding)
            among = run.select(self.among or _EVERYTHING, binding)
            refused = among - sources - run.select(self.targets, binding)
            yield Barrier("what was added to `from`", sources, refused)

    def check(self, run: Run) -> Outcomes:
        for binding in run.bindings(self.sources):
            sources = run.select(self.sources, binding)
            allowed = sources | run.select(self.targets, binding)
            among = run.select(self.among, binding)
            run.scope |= sources
            for _, target, link in run.dependencies.leaving(sources):
                if target not in allowed and (target in among or not self.among):
                    yield run.breach((link,), target, "that is not among its allowed dependencies")
