"""Running one rule on one snapshot."""

from msgspec import Struct

from groundplan.model.graph import Trait
from groundplan.model.knowledge import Unknown
from groundplan.queries.rules.rule import EdgeRule, Exemption, Key, Rule, Violation
from groundplan.queries.rules.rulebook import Entry, Rulebook, RulesError
from groundplan.queries.rules.run import Run
from groundplan.queries.rules.scene import Scene
from groundplan.repository.configuration import Mistake


class Judgement(Struct):
    violations: dict[Key, Violation]
    unknowns: list[Unknown]  # What the rule needs to know and cannot.
    unread: list[Unknown]
    unused_exemptions: list[Exemption]
    mistakes: list[tuple[str, str]]
    idle: list[str]
    files: frozenset[str]  # Those whose imports it followed.
    ignored: frozenset[Trait]


Judged = list[tuple[Entry, Judgement]]


def judge(scene: Scene, rule: Rule) -> Judgement:
    run = Run(scene, rule)
    violations: dict[Key, Violation] = {}
    unknowns = []
    for outcome in rule.check(run):
        if isinstance(outcome, Violation):
            violations.setdefault(outcome.nodes, outcome)
        else:
            unknowns.append(outcome)
    unknowns += [*run.misplaced_imports(), *run.imports_of_misnamed_packages()]
    empty = [(s, f"{s!r} matches nothing; mend it, or set allow_empty = true") for s in run.unmatched()]
    has_edges = isinstance(rule, EdgeRule)
    return Judgement(
        violations=violations,
        unknowns=list(dict.fromkeys(unknowns)),
        unread=run.unread(),
        unused_exemptions=run.unused_exemptions,
        mistakes=[] if rule.allow_empty else [*empty, *run.mistakes],
        idle=run.idle,
        files=run.files_in_scope() if has_edges else frozenset(),
        ignored=run.counted.ignored if has_edges else frozenset(),
    )


def judge_all(scene: Scene, book: Rulebook) -> Judged:
    """Raises RulesError with every mistake, whether it shows in the file or only against the snapshot."""
    judged = [(entry, judge(scene, entry.rule)) for entry in (*book.entries, *book.drafts)]
    mistakes = book.mistakes + [
        Mistake(f"rule {entry.rule.id!r}: {message}", book.line_of(selector, entry.line))
        for entry, judgement in judged
        for selector, message in judgement.mistakes
    ]
    if mistakes:
        raise RulesError(book.path, mistakes)
    return judged
