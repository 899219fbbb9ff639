"""What is left to say of one rule, once the baseline and the base have had theirs."""

from msgspec.structs import replace

from groundplan.model.graph import Link, Trait
from groundplan.model.verdict import Result
from groundplan.queries.rules.baseline import Accepted
from groundplan.queries.rules.change import Change
from groundplan.queries.rules.judging import Judgement
from groundplan.queries.rules.rule import Key, Rule, Violation
from groundplan.queries.rules.verdict import Code, RuleFinding

# A finding, its chain, and the traits of the evidence that its rule does not count.
Shown = tuple[RuleFinding, tuple[Link, ...], frozenset[Trait]]


class Tally:
    """Of the rule in the head's form and in the base's."""

    def __init__(self, rule: Rule, path: str, line: int | None) -> None:
        self.rule = rule
        self.place = path, line
        self.violations: dict[Key, tuple[Violation, Result, frozenset[Trait]]] = {}
        self.notes: dict[RuleFinding, None] = {}
        self.baselined: set[Key] = set()
        self.preexisting: set[Key] = set()
        self.files: set[str] = set()
        self.counts_dynamic = False

    def take_as_head(self, judgement: Judgement, baseline: Accepted, change: Change | None) -> None:
        rule = self.rule
        self.take(rule, judgement, baseline, change, as_base=False)
        for reason in judgement.idle:
            self._note(Code.IDLE, Result.PASS, reason, *self.place)
        for unused in judgement.unused_exemptions:
            is_old = change and unused in change.earlier(rule, as_base=False).unused_exemptions
            if unused.if_unused != "ignore":
                fails = unused.if_unused == rule.severity == "error" and not is_old
                ends = f"from {', '.join(unused.sources)} to {', '.join(unused.targets)}"
                message = f"no edge matches the exemption {ends}; remove it"
                self._note(Code.UNUSED_EXEMPTION, Result.FAIL if fails else Result.PASS, message, *self.place)

    def take(
        self, rule: Rule, judgement: Judgement, baseline: Accepted, change: Change | None, as_base: bool
    ) -> None:
        broken, undecided = (Result.FAIL, Result.HOLD) if rule.severity == "error" else (Result.PASS,) * 2
        self.files |= judgement.files
        self.counts_dynamic |= Trait.DYNAMIC not in judgement.ignored
        for nodes, violation in judgement.violations.items():
            if (rule.id, nodes) in baseline:
                self.baselined.add(nodes)
            elif change and change.is_preexisting(rule, nodes, as_base):
                self.preexisting.add(nodes)
            elif nodes not in self.violations or broken is Result.FAIL:
                if not violation.path and not violation.chain:
                    violation = replace(violation, path=self.place[0], line=self.place[1])
                self.violations[nodes] = violation, broken, judgement.ignored
        for unread in judgement.unread:
            message = f"{unread.path} could not be analysed in full: {unread.reason}"
            self._note(Code.NOT_ANALYSED, undecided, message, unread.path, unread.line)
        for unknown in judgement.unknowns:
            place = (unknown.path, unknown.line) if unknown.path else self.place
            self._note(Code.UNKNOWN, undecided, unknown.reason, *place)

    def findings(self) -> list[Shown]:
        """The gravest first, and of those the most direct."""
        rule = self.rule
        tangles = {violation.tangle for violation, _, _ in self.violations.values()} - {""}
        found = [
            (
                RuleFinding(Code.BROKEN, result, v.message, v.path, v.line, rule.id, rule.because, v.nodes),
                v.chain,
                t,
            )
            for v, result, t in self.violations.values()
            if v.follows_from not in tangles
        ]
        found.sort(key=lambda each: (len(each[1]) > 1, each[0].nodes))
        found += [(note, (), frozenset()) for note in self.notes]
        ranks = {result: result.rank for result in Result}
        return sorted(found, key=lambda each: -ranks[each[0].result])

    def _note(self, code: Code, result: Result, message: str, path: str | None, line: int | None) -> None:
        self.notes[RuleFinding(code, result, message, path, line, self.rule.id, self.rule.because)] = None
