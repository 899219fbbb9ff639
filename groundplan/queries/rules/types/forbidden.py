from collections.abc import Iterator

from msgspec import field

from groundplan.queries.rules.rule import ChainRule, Outcomes, SomeSelectors
from groundplan.queries.rules.run import Run
from groundplan.queries.rules.selectors import Part, ids_of, split


class Forbidden(ChainRule, frozen=True, kw_only=True, tag="forbidden"):
    """Nothing in `from` depends on anything in `to`."""

    judged = ("sources", "targets")

    sources: SomeSelectors = field(name="from")
    targets: SomeSelectors = field(name="to")

    def check(self, run: Run) -> Outcomes:
        run.packages_may_be_absent(self.targets)
        for binding in run.bindings(self.sources):
            sources = run.parts_by_selector(self.sources, binding)
            targets = run.parts_by_selector(self.targets, binding)
            forbidden = list(_sides(targets, run.select(self.sources, binding)))
            for source in _sides(sources, run.select(self.targets, binding)):
                reached, between = run.reach(source.ids)
                for target in forbidden:
                    if not reached.isdisjoint(target.ids) and source.ids != target.ids:
                        yield from _breaches(run, source, target, between)


def _sides(selected: list[tuple[str, list[Part]]], opposite: frozenset[str]) -> Iterator[Part]:
    """The many files that a glob matches are one side, unless some of them are on the other side too."""
    for selector, parts in selected:
        ids = ids_of(parts)
        if len(parts) > 1 and split(selector)[0] in ("path", "symbol") and ids.isdisjoint(opposite):
            yield Part(selector, ids, {})
        else:
            yield from parts


def _breaches(run: Run, source: Part, target: Part, between: set[str]) -> Outcomes:
    heads, tails = source.ids, target.ids
    # Where one holds the other, the inner one is meant.
    if len(heads) > len(tails):
        heads -= tails
    else:
        tails -= heads
    for chain in run.dependencies.chains(heads, tails, between):
        yield run.breach(chain, target.name, f"{source.name} must not depend on {target.name}")
