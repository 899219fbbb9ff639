from collections.abc import Set

from msgspec import field

from groundplan.queries.rules.rule import EdgeRule, Outcomes, SomeSelectors, Violation
from groundplan.queries.rules.run import Passable, Run
from groundplan.queries.rules.selectors import Part
from groundplan.queries.rules.trees import family_of


class Required(EdgeRule, frozen=True, kw_only=True, tag="required"):
    """Each file or symbol in `from` depends on something of each selector in `to`."""

    judged = ("sources", "targets")
    demanded = ("targets",)
    raised = ("each",)
    # Here every edge that counts makes the rule easier to keep.
    lowered = ("allow_empty", "transitive", *EdgeRule.raised)

    sources: SomeSelectors = field(name="from")
    targets: SomeSelectors = field(name="to")
    each: bool = True
    transitive: bool = False

    def two_edged(self) -> tuple[str, ...]:
        """Any one file of a selector will do, and without `each` any one of the sources."""
        return ("targets",) if self.each else ("targets", "sources")

    def check(self, run: Run) -> Outcomes:
        # That nothing uses a package is the very violation.
        run.packages_may_be_absent(self.targets)
        for binding in run.bindings(self.sources):
            wanted = run.parts_by_selector(self.targets, binding)
            parts = run.parts(self.sources, binding)
            everything = run.select(self.sources, binding)
            run.dependencies.leaving(everything)  # Fetched at once, and not a file at a time.
            subjects = _singly(run, parts) if self.each else {self.sources[0]: everything}
            for name, ids in subjects.items():
                reached = run.dependencies.reach(ids, Passable(lambda _: self.transitive))
                run.scope |= ids | reached if self.transitive else ids
                for selector, targets in wanted:
                    if ids and all(t.ids.isdisjoint(reached) and not ids <= t.ids for t in targets):
                        path, line = run.place_of(name if self.each else min(ids))
                        yield Violation((name, selector), f"{name} must depend on {selector}", (), path, line)


def _singly(run: Run, parts: list[Part]) -> dict[str, Set[str]]:
    subjects: dict[str, Set[str]] = {}
    for part in parts:
        files = sorted(filter(family_of, part.ids & run.scene.paths))
        subjects |= {path: run.widened(Part(path, frozenset([path]), {})).ids & part.ids for path in files}
        if part.ids.isdisjoint(run.scene.paths):
            subjects[part.name] = part.ids
    return subjects
