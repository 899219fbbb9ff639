"""Whether an edit may have made a rule easier to keep. What cannot be shown to be safe counts as looser."""

from collections.abc import Iterator, Sequence, Set
from itertools import chain
from typing import Any

from groundplan.model.ids import COMPONENT_PREFIX, possible_paths
from groundplan.queries.rules.barriers import opened
from groundplan.queries.rules.rule import Rule
from groundplan.queries.rules.run import Run
from groundplan.queries.rules.scene import Scene
from groundplan.queries.rules.selectors import is_exclusion, parts_named, split
from groundplan.queries.rules.separation import holders_of

_GROUPINGS = ("component", "tag", "owner")
_TRANSITIVE = (False, None, True)


def loosened_keys(old: Rule, new: Rule) -> list[str]:
    if type(old) is not type(new):
        return ["type"]
    return [
        key
        for name, key in zip(old.__struct_fields__, old.__struct_encode_fields__, strict=True)
        if getattr(old, name) != getattr(new, name)
        and not _is_stricter(old, name, getattr(old, name), getattr(new, name))
    ]


def groups_by_declaration(rule: Rule) -> bool:
    return rule.type in ("contracts-only", "single-writer") or any(
        split(selector)[0] in _GROUPINGS for selector in chain(rule.selectors(), *rule.exempted())
    )


def redrawn_selectors(rule: Rule, before: Scene, after: Scene) -> Iterator[str]:
    """Those that the same files fall under differently, because components, tags, owners or marks changed."""
    kept = before.paths & after.paths
    spared = {selector for name in rule.spared for selector in getattr(rule, name)}
    uses = [(selector, selector in spared) for selector in rule.selectors()]
    uses += [(selector, True) for name in rule.two_edged() for selector in getattr(rule, name)]
    for selector, spares in dict.fromkeys([*uses, *((each, True) for each in chain(*rule.exempted()))]):
        if split(selector)[0] in (*_GROUPINGS, "is"):
            old, new = (
                {(part.name, path) for part in parts_named(scene, selector) for path in part.ids & kept}
                for scene in (before, after)
            )
            if new - old if spares != is_exclusion(selector) else old - new:
                yield selector


def shifts(old: Run, new: Run, earlier_paths: Set[str]) -> Iterator[str]:
    """How files that stay selected may now do more. Both runs are on the head, each with its own groups."""
    selectors = [selector for selector in old.rule.selectors() if split(selector)[0] in _GROUPINGS]
    is_regrouped = any(parts_named(old.scene, s) != parts_named(new.scene, s) for s in selectors)
    if old.rule == new.rule and not is_regrouped:
        return
    added = new.scene.paths - earlier_paths

    def counts(node_id: str) -> bool:
        """The base's groups cannot say where a new file belongs, and may hold a component that is gone."""
        return not is_regrouped or not (
            node_id.startswith(COMPONENT_PREFIX) or added.intersection(possible_paths(node_id))
        )

    if members := {member for node_id, member in _placed(old) - _placed(new) if counts(node_id)}:
        yield f"files were taken out of {', '.join(sorted(members))}"
    elif names := set(opened(list(old.rule.barriers(old)), list(new.rule.barriers(new)), counts)):
        yield f"more files may depend on {', '.join(sorted(names))}"


def _placed(run: Run) -> set[tuple[str, str]]:
    partitions = run.rule.partitions(run)
    return {(node_id, parts[i].name) for parts in partitions for node_id, i in holders_of(parts).items()}


def _is_stricter(rule: Rule, name: str, old: Any, new: Any) -> bool:
    if name in ("id", "because"):
        return True
    if name == "severity":
        return bool(new == "error")
    if name == "transitive" and name not in rule.lowered:
        return _TRANSITIVE.index(new) > _TRANSITIVE.index(old)
    if name == "exempt":
        return {(e.source, e.target) for e in new} <= {(e.source, e.target) for e in old}
    if name == "layers":
        remaining = iter(new)
        return all(layer in remaining for layer in old)
    if name in rule.demanded:
        shared = [selector for selector in new if selector in old or is_exclusion(selector)]
        return _selects_all_of(new, old) and _selects_all_of(old, shared)
    if name in rule.two_edged():
        return False
    if name in rule.judged:
        # An empty list stands for everything.
        return bool(old) and _selects_all_of(new, old)
    if name in rule.spared:
        return bool(new or name != "entries") and _selects_all_of(old, new)
    if name in rule.raised:
        return bool(new > old)
    return name in rule.lowered and bool(new < old)


def _selects_all_of(wider: Sequence[str], narrower: Sequence[str]) -> bool:
    """Each selector is still there, with no new exclusion after it."""

    def exclusions(selectors: Sequence[str], after: str) -> set[str]:
        return set(filter(is_exclusion, selectors[selectors.index(after) :]))

    return all(
        selector in wider and exclusions(wider, selector) <= exclusions(narrower, selector)
        for selector in narrower
        if not is_exclusion(selector)
    )
