"""What a base adds to a check: its rules, what was broken before, and what the change did to the rules."""

from collections.abc import Iterator
from functools import cached_property

from groundplan.model.errors import InputError
from groundplan.model.verdict import Result
from groundplan.queries.rules.baseline import BASELINE_PATH, Accepted, read_baseline
from groundplan.queries.rules.judging import Judgement, judge
from groundplan.queries.rules.loosening import groups_by_declaration, loosened_keys, redrawn_selectors, shifts
from groundplan.queries.rules.regrouped import RegroupedScene
from groundplan.queries.rules.rule import Key, Rule
from groundplan.queries.rules.rulebook import Rulebook, read_rulebook
from groundplan.queries.rules.run import Run
from groundplan.queries.rules.scene import Scene
from groundplan.queries.rules.verdict import Code, RuleFinding


class Change:
    """Rules come from the base's tip, and the code to compare with from the merge base."""

    def __init__(self, head: Scene, before: Scene, tip: Scene, book: Rulebook, source: bytes | None) -> None:
        """`source` is the content of rules that are kept outside the repository, and so on both sides."""
        self._head, self._before, self._tip = head, before, tip
        self._book = book
        self._tip_book = read_rulebook(tip, book.path, source)
        self._old_book = self._tip_book if before is tip else read_rulebook(before, book.path, source)
        self._regrouped = RegroupedScene(head, lambda: tip), RegroupedScene(before, lambda: tip)
        self._earlier: dict[tuple[Rule, bool], Judgement] = {}

    @property
    def rules(self) -> list[Rule]:
        return [entry.rule for entry in self._tip_book.entries]

    @property
    def has_rules(self) -> bool:
        return bool(self._tip_book.entries or self._tip_book.mistakes or self._tip_book.unsupported)

    @cached_property
    def baseline(self) -> Accepted:
        return _baseline_or_none(self._tip)

    def judge_as_base(self, rule: Rule) -> Judgement:
        return judge(self._grouped_as_base(rule), rule)

    def earlier(self, rule: Rule, as_base: bool) -> Judgement:
        key = rule, as_base and groups_by_declaration(rule)
        if key not in self._earlier:
            self._earlier[key] = judge(self._regrouped[1] if key[1] else self._before, rule)
        return self._earlier[key]

    def is_preexisting(self, rule: Rule, nodes: Key, as_base: bool) -> bool:
        earlier = self.earlier(rule, as_base).violations
        return bool(earlier) and (nodes in earlier or self._as_before(nodes) in earlier)

    def findings(self, baseline: Accepted) -> Iterator[RuleFinding]:
        """What only a person can allow."""
        path = self._book.path
        for mistake in self._tip_book.mistakes[:1]:
            message = f"not all of the base's rules could be applied: {mistake.message}"
            yield RuleFinding(Code.BAD_BASE, Result.HOLD, message, path)
        yield from self._dropped_demands()
        in_force = {rule.id for rule in self.rules}
        for entry in self._old_book.entries:
            if entry.rule.id in in_force:
                yield from self._loosening(entry.rule)
        known = _baseline_or_none(self._before) | self.baseline
        for rule, nodes in sorted(baseline - known):
            if (rule, self._as_before(nodes)) not in known:
                message = f"the baseline now accepts {' -> '.join(nodes)}"
                yield RuleFinding(
                    Code.BASELINE_GROWN, Result.HOLD, message, BASELINE_PATH, None, rule, "", nodes
                )

    def _grouped_as_base(self, rule: Rule) -> Scene:
        return self._regrouped[0] if groups_by_declaration(rule) else self._head

    def _dropped_demands(self) -> Iterator[RuleFinding]:
        path = self._book.path
        for demand in self._tip_book.demands:
            if demand in self._book.demands:
                continue
            if demand in self._old_book.demands:
                yield RuleFinding(Code.LOOSENED, Result.HOLD, f"{demand} was removed", path)
            elif self._tip_book.unsupported:
                message = f"not all of the base's rules could be applied: it has {demand}"
                yield RuleFinding(Code.BAD_BASE, Result.HOLD, message, path)

    def _loosening(self, old: Rule) -> Iterator[RuleFinding]:
        entries = self._book.entries
        # A rule may go on under another id, or as the base has since made it.
        forms = [old, *(rule for rule in self.rules if rule.id == old.id)]
        successor = next((e for e in entries for form in forms if not loosened_keys(form, e.rule)), None)
        entry = successor or next((e for e in entries if e.rule.id == old.id), None)
        as_base = Run(self._grouped_as_base(old), old)
        if entry is None:
            message = "the rule was removed"
        elif successor is None:
            message = f"the rule may be looser than it was: see {', '.join(loosened_keys(old, entry.rule))}"
        elif redrawn := list(redrawn_selectors(old, self._before, self._head)):
            message = f"the rule may be looser than it was: other files fall under {', '.join(redrawn)}"
        elif shift := next(shifts(as_base, Run(self._head, entry.rule), self._before.paths), None):
            message = f"the rule may be looser than it was: {shift}"
        else:
            return
        line = entry.line if entry else None
        yield RuleFinding(Code.LOOSENED, Result.HOLD, message, self._book.path, line, old.id, old.because)

    def _as_before(self, nodes: Key) -> Key:
        return tuple(self._old_ids.get(node_id, node_id) for node_id in nodes)

    @cached_property
    def _old_ids(self) -> dict[str, str]:
        """A violation that only moved with its file is not new."""
        from groundplan.queries.changes import compare

        changes = compare(self._before.graph, self._head.graph).changes
        return {change.id: change.old_id for change in changes if change.old_id}


def _baseline_or_none(scene: Scene) -> Accepted:
    """A malformed baseline accepts nothing, and must not block the change that mends it."""
    try:
        return read_baseline(scene)
    except InputError:
        return set()
