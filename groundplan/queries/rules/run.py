"""One rule at work on one snapshot: what it selects, and what it had to read to be sure."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import cached_property

from groundplan.model.confidence import CONFIDENCE, Method
from groundplan.model.graph import EdgeKind, Trait
from groundplan.model.ids import COMPONENT_PREFIX, possible_paths
from groundplan.model.knowledge import Unknown
from groundplan.queries.rules.dependencies import USES, Chain, Dependencies, Filter, Pair
from groundplan.queries.rules.rule import ChainRule, EdgeRule, Exemption, Rule, Violation
from groundplan.queries.rules.scene import Scene
from groundplan.queries.rules.selectors import (
    CONTRACT_KINDS,
    IMPORT_PREFIX,
    Part,
    ids_of,
    is_exclusion,
    parts_named,
    split,
)
from groundplan.queries.rules.trees import CAPTURE, Binding, family_of

_VERBS = {EdgeKind.INHERITS: "inherits from", EdgeKind.DEPENDS_ON: "depends on"}
_USERS = {
    "pkg:pypi": "python",
    "pkg:npm": "javascript",
    "pkg:golang": "go",
    "pkg:maven": "java",
    "pkg:nuget": "c#",
}


class Passable:
    """The nodes that a chain may go through."""

    def __init__(self, test: Callable[[str], bool]) -> None:
        self._test = test

    def __contains__(self, node_id: object) -> bool:
        return self._test(str(node_id))


class Run:
    def __init__(self, scene: Scene, rule: Rule) -> None:
        self.scene = scene
        self.rule = rule
        self.scope: set[str] = set()  # The nodes whose code the result rests on.
        self.mistakes: list[tuple[str, str]] = []  # Each is a selector, and what is wrong.
        self.unused_exemptions: list[Exemption] = []
        self.idle: list[str] = []  # Why a part of the rule has nothing to judge for now.
        self._absent_packages: list[str] = []
        self._selected: list[frozenset[str]] = []
        self._matched: dict[str, bool] = {}

    def parts(self, selectors: Sequence[str], binding: Binding | None = None) -> list[Part]:
        """What each selector names, less what the exclusions after it do."""
        return [part for _, parts in self.parts_by_selector(selectors, binding) for part in parts]

    def parts_by_selector(
        self, selectors: Sequence[str], binding: Binding | None = None
    ) -> list[tuple[str, list[Part]]]:
        found = []
        excluded: frozenset[str] = frozenset()
        for selector in reversed(selectors):
            bound = _bound(selector, binding or {})
            parts = self.named(bound)
            self._matched[selector] = self._matched.get(selector, False) or bool(parts)
            self._selected += [part.ids for part in parts]
            if is_exclusion(selector):
                excluded |= ids_of(parts)
            elif excluded:
                found.append((bound, [p._replace(ids=kept) for p in parts if (kept := p.ids - excluded)]))
            else:
                found.append((bound, parts))
        if selectors and not any(parts for _, parts in found) and not binding and excluded:
            self._matched.setdefault(", ".join(selectors), False)
        return found[::-1]

    def select(self, selectors: Sequence[str], binding: Binding | None = None) -> frozenset[str]:
        return ids_of(self.parts(selectors, binding))

    def named(self, selector: str) -> list[Part]:
        """As `parts`, for one selector that need not match."""
        return [self.widened(part) for part in parts_named(self.scene, selector)]

    def widened(self, part: Part) -> Part:
        """Where edges join symbols, a file stands for its symbols too."""
        if self._joins_symbols:
            return part._replace(ids=part.ids.union(self.scene.symbols(part.ids)))
        return part

    def bindings(self, selectors: Sequence[str]) -> list[Binding]:
        """Each way to fill in the selectors' captures. Without captures there is one."""
        found = [p.binding for s in selectors if not is_exclusion(s) for p in parts_named(self.scene, s)]
        return [dict(items) for items in sorted({tuple(sorted(b.items())) for b in found})] or [{}]

    def holds_code(self, part: Part) -> bool:
        return not self.scene.families.keys().isdisjoint(part.ids) or not part.ids <= self.scene.paths

    def expect_several(self, parts: Sequence[Part], selectors: Sequence[str]) -> None:
        if len(parts) < 2 and not self.unmatched():
            advice = "name several, or use a wildcard such as apps/*"
            self.mistakes.append((selectors[0], f"it has fewer than two members to keep apart; {advice}"))

    def possible_users(self, ids: Set[str]) -> frozenset[str]:
        """The files in any language that could depend on these nodes."""
        families = set(map(_family_of_node, ids)) - {None}
        code = self.scene.families
        return frozenset([path for path in code if not families or code[path] in families])

    def place_of(self, node_id: str) -> tuple[str | None, int | None]:
        if node_id in self.scene.paths:
            return node_id, 1
        node = self.scene.graph.nodes([node_id]).get(node_id)
        return (node.path, node.line) if node else (None, None)

    def may_be_absent(self, selectors: Iterable[str]) -> None:
        self._matched |= dict.fromkeys(selectors, True)

    def packages_may_be_absent(self, selectors: Iterable[str]) -> None:
        for selector in selectors:
            if split(selector)[0] != "pkg":
                continue
            self.may_be_absent([selector])
            if not is_exclusion(selector) and not parts_named(self.scene, selector):
                self._absent_packages.append(selector)

    def imports_of_misnamed_packages(self) -> Iterator[Unknown]:
        for selector in () if self.rule.allow_empty else self._absent_packages:
            from groundplan.queries.rules.absent_packages import imports_of_misnamed

            yield from imports_of_misnamed(self.scene, selector, self.files_in_scope())

    def unmatched(self) -> list[str]:
        return [selector for selector, matched in self._matched.items() if not matched]

    @cached_property
    def counted(self) -> Filter:
        rule = self.rule
        assert isinstance(rule, EdgeRule)
        flags = {Trait.TYPE_ONLY: rule.type_only, Trait.LAZY: rule.lazy, Trait.DYNAMIC: rule.dynamic}
        kinds = frozenset(map(EdgeKind, rule.edges)) or _kinds_for(rule.selectors())
        ignored = frozenset(trait for trait, counts in flags.items() if not counts)
        names = frozenset(name for kind, name in map(split, rule.selectors()) if kind == "import")
        return Filter(kinds, rule.min_confidence, ignored, names)

    @cached_property
    def dependencies(self) -> Dependencies:
        assert isinstance(self.rule, EdgeRule)
        exempt: set[Pair] = set()
        for exemption in self.rule.exempt:
            pairs = set(self._exempted(exemption))
            exempt |= pairs
            if not pairs:
                self.unused_exemptions.append(exemption)
        return self._view(self.counted._replace(exempt=frozenset(exempt)))

    def reach(self, heads: Set[str], blocked: Set[str] = frozenset()) -> tuple[set[str], set[str]]:
        """What the heads lead to, and those of them that a chain may go on from."""
        may_pass = self._may_pass
        passable = Passable(lambda node_id: node_id not in blocked and may_pass(node_id))
        reached = self.dependencies.reach(heads, passable)
        between = set(filter(may_pass, reached - blocked))
        self.scope |= heads | between
        return reached, between

    def breach(self, chain: Chain, target: str, advice: str) -> Violation:
        """A chain is known by its first edge, which is the one to remove, and by where it leads."""
        first = chain[0]
        ends = self.dependencies.ends(first)
        start = f"{first.source} {_VERBS.get(first.kind, first.kind)} {_shown(first.target)}"
        if len(chain) == 1:
            return Violation(ends, f"{start}; {advice}", chain)
        return Violation(
            (*ends, target), f"{start}, which leads to {_shown(chain[-1].target)}; {advice}", chain
        )

    def files_in_scope(self) -> frozenset[str]:
        if not self._joins_symbols:
            return self.scene.paths & self.scope
        return self.scene.paths.intersection(path for i in self.scope for path in possible_paths(i))

    def unread(self) -> list[Unknown]:
        files = self.files_in_scope()
        hiding = [d for d in self.scene.graph.diagnostics() if d.hides_code and d.path in files]
        hiding.sort(key=lambda d: (d.path, d.line or 0, d.message), reverse=True)
        return list({d.path: Unknown(d.message, d.path, d.line) for d in hiding}.values())[::-1]

    def misplaced_imports(self) -> Iterator[Unknown]:
        """Imports taken for a third party's, though the rule is about a package here of the same name."""
        if not isinstance(self.rule, EdgeRule):
            return
        for package, own in self.scene.namesakes.items():
            if any(own in ids for ids in self._selected):
                reason = f"imports {package}, which may be {own}; declare its source folder in a manifest"
                links = self.scene.graph.incoming([package], [EdgeKind.IMPORTS])
                users = {k.source for k in links if k.confidence < CONFIDENCE[Method.DECLARED_PACKAGE]}
                yield from (Unknown(f"{path} {reason}", path) for path in sorted(users & self.scope))

    @cached_property
    def _joins_symbols(self) -> bool:
        file_kinds = {EdgeKind.IMPORTS, EdgeKind.DEPENDS_ON}
        return isinstance(self.rule, EdgeRule) and not self.counted.kinds <= file_kinds

    @cached_property
    def _may_pass(self) -> Callable[[str], bool]:
        rule = self.rule
        if not isinstance(rule, ChainRule) or rule.transitive is False:
            return lambda node_id: False
        if rule.through:
            return self.select(rule.through).__contains__
        return lambda node_id: bool(rule.transitive) or not node_id.startswith(COMPONENT_PREFIX)

    def _exempted(self, exemption: Exemption) -> Iterator[Pair]:
        view = self._view(self.counted)
        trial = Run(self.scene, self.rule)  # An exemption that matches nothing is unused, and no mistake.
        for binding in trial.bindings(exemption.sources):
            targets = trial.select(exemption.targets, binding)
            for source, target, _ in view.leaving(trial.select(exemption.sources, binding)):
                if target in targets:
                    yield source, target

    def _view(self, counted: Filter) -> Dependencies:
        if counted not in self.scene.views:
            self.scene.views[counted] = Dependencies(self.scene, counted)
        view: Dependencies = self.scene.views[counted]
        return view


def _shown(node_id: str) -> str:
    return node_id.removeprefix(IMPORT_PREFIX)


def _family_of_node(node_id: str) -> str | None:
    return _USERS.get(node_id.partition("/")[0]) or family_of(node_id.partition("#")[0])


def _bound(selector: str, binding: Binding) -> str:
    return CAPTURE.sub(lambda name: binding.get(name[1], name[0]), selector) if binding else selector


def _kinds_for(selectors: list[str]) -> frozenset[EdgeKind]:
    named = {split(selector)[0] for selector in selectors}
    kinds = {EdgeKind.IMPORTS}
    if not named.isdisjoint(CONTRACT_KINDS):
        kinds |= {EdgeKind.CONSUMES, *USES}
    if "symbol" in named:
        kinds |= USES
    if not named.isdisjoint(("component", "tag")):
        kinds.add(EdgeKind.DEPENDS_ON)
    return frozenset(kinds)
