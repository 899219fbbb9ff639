from collections.abc import Iterator

from msgspec import field

from groundplan.model.ids import possible_paths
from groundplan.queries.rules.barriers import Barrier
from groundplan.queries.rules.rule import EdgeRule, Outcomes, Selectors, SomeSelectors
from groundplan.queries.rules.run import Run


class Protected(EdgeRule, frozen=True, kw_only=True, tag="protected"):
    """Only `allow` depends directly on what is in `to`, apart from what is `public`."""

    judged = ("targets", "sources")
    spared = ("allow", "public")

    targets: SomeSelectors = field(name="to")
    allow: Selectors = ()
    public: Selectors = ()
    sources: Selectors = field(name="from", default=())

    def barriers(self, run: Run) -> Iterator[Barrier]:
        for binding in run.bindings(self.targets):
            allowed, sources = run.select(self.allow, binding), run.select(self.sources, binding)
            public = run.select(self.public, binding)
            for part in run.parts(self.targets, binding):
                users = sources if self.sources else run.possible_users(part.ids)
                yield Barrier(part.name, users - allowed - part.ids, part.ids - public)

    def check(self, run: Run) -> Outcomes:
        run.packages_may_be_absent(self.targets)
        for binding in run.bindings(self.targets):
            allowed, sources = run.select(self.allow, binding), run.select(self.sources, binding)
            public = run.select(self.public, binding)
            # A public symbol cannot be used without importing its file.
            public |= run.scene.paths.intersection(path for i in public for path in possible_paths(i))
            for part in run.parts(self.targets, binding):
                inside = allowed | part.ids
                run.scope |= (sources if self.sources else run.possible_users(part.ids)) - inside
                for source, target, link in run.dependencies.entering(part.ids - public):
                    if source not in inside and (source in sources or not self.sources):
                        advice = (
                            f"that is not public in {part.name}" if public else f"{part.name} is protected"
                        )
                        yield run.breach((link,), target, advice)
