from collections.abc import Iterator

from msgspec import field

from groundplan.queries.rules.barriers import Barrier
from groundplan.queries.rules.rule import ChainRule, Outcomes, SomeSelectors
from groundplan.queries.rules.run import Run
from groundplan.queries.rules.selectors import Part, ids_of, split


class Forbidden(ChainRule, frozen=True, kw_only=True, tag="forbidden"):
    """Nothing in `from` depends on anything in `to`."""

    judged = ("sources", "targets")

    sources: SomeSelectors = field(name="from")
    targets: SomeSelectors = field(name="to")

    def barriers(self, run: Run) -> Iterator[Barrier]:
        for source, targets in self._opposed(run):
            apart = [target for target in targets if source.ids.isdisjoint(target.ids)]
            yield Barrier(", ".join(self.targets), source.ids, ids_of(apart))
            for target in targets:
                if not source.ids.isdisjoint(target.ids) and source.ids != target.ids:
                    yield Barrier(target.name, *_ends(source, target))

    def check(self, run: Run) -> Outcomes:
        run.packages_may_be_absent(self.targets)
        for source, targets in self._opposed(run):
            reached, between = run.reach(source.ids)
            for target in targets:
                if not reached.isdisjoint(target.ids) and source.ids != target.ids:
                    advice = f"{source.name} must not depend on {target.name}"
                    for chain in run.dependencies.chains(*_ends(source, target), between):
                        yield run.breach(chain, target.name, advice)

    def _opposed(self, run: Run) -> Iterator[tuple[Part, list[Part]]]:
        for binding in run.bindings(self.sources):
            sources = run.parts_by_selector(self.sources, binding)
            targets = run.parts_by_selector(self.targets, binding)
            forbidden = list(_sides(targets, run.select(self.sources, binding)))
            for source in _sides(sources, run.select(self.targets, binding)):
                yield source, forbidden


def _sides(selected: list[tuple[str, list[Part]]], opposite: frozenset[str]) -> Iterator[Part]:
    """The many files that a glob matches are one side, unless some of them are on the other side too."""
    for selector, parts in selected:
        ids = ids_of(parts)
        if len(parts) > 1 and split(selector)[0] in ("path", "symbol") and ids.isdisjoint(opposite):
            yield Part(selector, ids, {})
        else:
            yield from parts


def _ends(source: Part, target: Part) -> tuple[frozenset[str], frozenset[str]]:
    """Where one holds the other, the inner one is meant."""
    if len(source.ids) > len(target.ids):
        return source.ids - target.ids, target.ids
    return source.ids, target.ids - source.ids
