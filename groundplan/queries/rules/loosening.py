"""Whether an edit may have made a rule easier to keep. What cannot be shown to be safe counts as looser."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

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


def split_members(old: Rule, new: Rule, scene: Scene) -> list[str]:
    """Those that lose nodes to an added member, which may then do what they may not."""
    return sorted({member for _, member in _placed(old, scene) - _placed(new, scene)}) if old != new else []


def _placed(rule: Rule, scene: Scene) -> set[tuple[str, str]]:
    partitions = rule.partitions(Run(scene, rule))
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
