from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct

from groundplan.queries.rules.rule import ChainRule, Outcomes, Selectors, SomeSelectors, Text, Violation
from groundplan.queries.rules.run import Run
from groundplan.queries.rules.selectors import Part, ids_of, is_exclusion, names_branches, part_of
from groundplan.queries.rules.separation import crossings
from groundplan.queries.rules.trees import Branch, captures


class Layer(Struct, frozen=True, forbid_unknown_fields=True):
    members: SomeSelectors
    independent: bool = True


class Layers(ChainRule, frozen=True, kw_only=True, tag="layers"):
    """No layer depends on one above it. The first is the highest."""

    judged = ("containers",)
    spared = ("optional", "unlayered")
    raised = (*ChainRule.raised, "exhaustive")

    layers: Annotated[tuple[Text | SomeSelectors | Layer, ...], Meta(min_length=1)]
    containers: Selectors = ()
    optional: Selectors = ()
    exhaustive: bool = False
    unlayered: Selectors = ()

    def selectors(self) -> list[str]:
        return [*super().selectors(), *self._members()]

    def mistakes(self) -> Iterator[str]:
        members = self._members()
        if self.exhaustive and not self.containers:
            yield "exhaustive needs containers, whose children must all be layers"
        yield from (f"{name!r} is optional, but no layer" for name in self.optional if name not in members)
        yield from (f"{name!r} is in two layers" for name in members if members.count(name) > 1)
        if not all(map(names_branches, self.containers)):
            yield "a container is a folder or a module"

    def check(self, run: Run) -> Outcomes:
        run.may_be_absent(self.optional)
        stacks = self._stacks(run)
        if not stacks and not self.allow_empty:
            run.idle.append("no container has code below it, so none has layers to judge")
        for container, stack in stacks:
            yield from self._check_stack(run, stack)
            if self.exhaustive and container and container.branch:
                yield from self._strays(run, container, container.branch)

    def partitions(self, run: Run) -> list[list[Part]]:
        return [[part for layer in stack for part in layer] for _, stack in self._stacks(run)]

    def _stacks(self, run: Run) -> list[tuple[Part | None, list[list[Part]]]]:
        """Each container, if there are any, with the members of each layer."""
        if not self.containers:
            return [(None, [_whole(run, layer.members) for layer in self._layers()])]
        return [
            (container, [self._inside(run, container, layer) for layer in self._layers()])
            for container in run.parts(self.containers)
            if container.branch and container.branch.children and run.holds_code(container)
        ]

    def _layers(self) -> list[Layer]:
        return [
            layer if isinstance(layer, Layer) else Layer((layer,) if isinstance(layer, str) else layer)
            for layer in self.layers
        ]

    def _members(self) -> list[str]:
        return [name for layer in self._layers() for name in layer.members if not is_exclusion(name)]

    def _check_stack(self, run: Run, stack: list[list[Part]]) -> Outcomes:
        parts = [part for layer in stack for part in layer]
        levels = [level for level, layer in enumerate(stack) for _ in layer]
        independent = [layer.independent for layer in self._layers()]

        def objection(source: int, target: int) -> str | None:
            names = parts[source].name, parts[target].name
            if levels[source] > levels[target]:
                return "{} is below {}".format(*names)
            is_sibling = levels[source] == levels[target] and independent[levels[source]]
            return "{} must be independent of {}".format(*names) if is_sibling else None

        return crossings(run, parts, objection)

    def _inside(self, run: Run, container: Part, layer: Layer) -> list[Part]:
        assert container.branch
        parts = []
        for name in layer.members:
            branches = list(_below(container.branch, name))
            ids = ids_of(run.widened(part_of(b)) for b in branches) & container.ids
            if branches:
                parts.append(Part(container.name + container.branch.separator + name, ids, {}))
            elif name not in self.optional:
                run.mistakes.append((name, f"{container.name} has no layer {name!r}; list it as optional"))
        return parts

    def _strays(self, run: Run, container: Part, branch: Branch) -> Outcomes:
        named = [name.partition(branch.separator)[0] for name in (*self._members(), *self.unlayered)]
        placed = {child.name for name in named for child in _below(branch, name)}
        for name, child in branch.children.items():
            stray = part_of(child)._replace(ids=child.files & container.ids)
            if child.name not in placed and not name.startswith("__init__.") and run.holds_code(stray):
                message = f"{child.name} is in no layer; list it under layers or unlayered"
                yield Violation((child.name,), message, path=min(stray.ids), line=1)


def _whole(run: Run, members: Selectors) -> list[Part]:
    """All that one selector matches is one member."""
    return [
        Part(parts[0].name if len(parts) == 1 else name, ids_of(parts), {})
        for name, parts in run.parts_by_selector(members)
        if parts
    ]


def _below(container: Branch, name: str) -> Iterator[Branch]:
    """A layer may be a folder in one container and a file in the next."""
    *folders, last = name.removesuffix("/**").split(container.separator)
    for parent, _ in container.matching(folders):
        for own, child in parent.children.items():
            stem = own.rpartition(".")[0] if child.own_files else own
            if captures(last, own) is not None or stem == last:
                yield child
