"""Judging a snapshot, or a change, by the declared rules."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from groundplan.graph.store import Graph
from groundplan.graph.workspace import Workspace
from groundplan.model.errors import InputError
from groundplan.model.graph import Edge, EdgeKey, Link, Trait
from groundplan.model.verdict import Result, result_of
from groundplan.queries.nodes import edge_key, edges_behind
from groundplan.queries.question import Question, cut
from groundplan.queries.rules.baseline import BASELINE_PATH, read_baseline, stale_entries
from groundplan.queries.rules.change import Change
from groundplan.queries.rules.judging import judge_all
from groundplan.queries.rules.loosening import groups_by_declaration
from groundplan.queries.rules.rule import Key
from groundplan.queries.rules.rulebook import GIVEN_RULES, NoRulesError, Rulebook, read_rulebook
from groundplan.queries.rules.scene import Scene
from groundplan.queries.rules.tally import Shown, Tally
from groundplan.queries.rules.verdict import CheckVerdict, Code, Hop, RuleFinding, RuleResult
from groundplan.queries.unknowns import DEFAULT_UNKNOWNS
from groundplan.repository.configuration import CONFIGURATION_PATH


class Check(Question[CheckVerdict], frozen=True, tag="check"):
    """Whether the rules hold. With `base`, whether the change since then keeps them.

    `config` is the text of rules to use instead of groundplan.toml, and `config_path` its place in the
    repository, where the base's version is looked for. `limit` cuts each rule's findings.
    """

    base: str | None = None
    at: str | None = None
    config: str | None = None
    config_path: str | None = None
    limit: int | None = None

    def answer(self, workspace: Workspace) -> CheckVerdict:
        return check(
            workspace, workspace.graph(self.at), self.base, self.config, self.config_path, self.limit
        )


def check(
    workspace: Workspace,
    graph: Graph,
    base: str | None = None,
    config: str | None = None,
    config_path: str | None = None,
    limit: int | None = None,
) -> CheckVerdict:
    """Raises NoRulesError if there is nothing to check, and RulesError for mistakes in the head's rules."""
    head = Scene(workspace, graph)
    book = rulebook_for(head, config, config_path)
    change = None
    if base is not None:
        head.before = Scene(workspace, workspace.graph(workspace.merge_base(base, graph.info.commit)))
        tip_graph = workspace.graph(base)
        tip = head.before if tip_graph.info == head.before.graph.info else Scene(workspace, tip_graph)
        outside = config is not None and book.path not in head.paths | tip.paths
        change = Change(head, head.before, tip, book, (config or "").encode() if outside else None)
    judged = judge_all(head, book)
    if not judged and not book.unsupported and not (change and change.has_rules):
        raise _no_rules(
            book.path, has_file=config is not None or book.path in head.paths, has_base=bool(change)
        )

    baseline = read_baseline(head)
    tallies = {entry.rule.id: Tally(entry.rule, book.path, entry.line) for entry, _ in judged}
    for entry, judgement in judged:
        tallies[entry.rule.id].take_as_head(judgement, baseline, change)
    others = [
        RuleFinding(code, result, note.message, book.path, note.line)
        for code, result, notes in (
            (Code.OPTION_UNSUPPORTED, Result.HOLD, book.unsupported),
            (Code.OPTION_NOT_APPLIED, Result.PASS, book.notes),
        )
        for note in notes
    ]
    if change:
        known = {
            entry.rule: judgement for entry, judgement in judged if not groups_by_declaration(entry.rule)
        }
        for rule in change.rules:
            tally = tallies.setdefault(rule.id, Tally(rule, book.path, None))
            tally.take(
                rule, known.get(rule) or change.judge_as_base(rule), change.baseline, change, as_base=True
            )
        others += change.findings(baseline)
    others += _stale(stale_entries(baseline, judged, book.path))
    return _verdict(head, book, list(tallies.values()), others, limit)


def rulebook_for(scene: Scene, config: str | None, config_path: str | None) -> Rulebook:
    if config is not None:
        return read_rulebook(scene, config_path or GIVEN_RULES, config.encode())
    if config_path is not None and config_path not in scene.paths:
        raise InputError(f"the snapshot has no file {config_path[:200]!r} to read rules from")
    return read_rulebook(scene, config_path or CONFIGURATION_PATH)


def _no_rules(path: str, *, has_file: bool, has_base: bool) -> NoRulesError:
    where = f"{path} declares none" if has_file else f"there is no {path}"
    cure = "Add a [[rules]] table" if has_file else "Start one with `groundplan init`"
    sides = "neither side has any, and " if has_base else ""
    return NoRulesError(f"there are no rules to check: {sides}{where}. {cure}, or pass --config.")


def _stale(entries: Iterable[tuple[str, Key]]) -> Iterator[RuleFinding]:
    for rule, nodes in sorted(entries):
        message = f"{' -> '.join(nodes)} no longer breaks the rule; `groundplan baseline --prune` removes it"
        yield RuleFinding(Code.STALE_BASELINE, Result.PASS, message, BASELINE_PATH, None, rule, "", nodes)


def _verdict(
    head: Scene, book: Rulebook, tallies: list[Tally], others: list[RuleFinding], limit: int | None
) -> CheckVerdict:
    by_id = {tally.rule.id: tally for tally in tallies}
    loose = [finding for finding in others if finding.rule not in by_id]
    for finding in others:
        if finding.rule in by_id:
            by_id[finding.rule].notes[finding] = None
    results = []
    shown: list[Shown] = []
    for tally in tallies:
        rule, found = tally.rule, tally.findings()
        shown += cut(found, limit)
        result = found[0][0].result if found else Result.PASS
        spared = (len(keys - tally.violations.keys()) for keys in (tally.baselined, tally.preexisting))
        results.append(
            RuleResult(rule.id, rule.type, rule.because, rule.severity, result, len(found), *spared)
        )
    edges = edges_behind(head.graph, [link for _, chain, _ in shown for link in chain])
    edges |= head.links.by_name
    findings = [*(_with_chain(*each, edges) for each in shown), *cut(loose, limit)]
    files = set[str]().union(*[tally.files for tally in tallies])
    with_dynamic = set[str]().union(*[tally.files for tally in tallies if tally.counts_dynamic])
    unknowns = head.links.lost_imports(sorted(files), with_dynamic)
    return CheckVerdict(
        result=result_of([*findings, *loose]),
        commit=head.graph.info.commit,
        uncommitted=head.graph.info.is_work_tree,
        base=head.before.graph.info.commit if head.before else None,
        configuration=book.path,
        rules=tuple(results),
        total=sum(result.total for result in results) + len(loose),
        findings=tuple(findings),
        unknowns_total=len(unknowns),
        unknowns=cut(unknowns, limit, DEFAULT_UNKNOWNS),
    )


def _with_chain(
    finding: RuleFinding, chain: tuple[Link, ...], ignored: frozenset[Trait], edges: dict[EdgeKey, Edge]
) -> RuleFinding:
    hops = []
    for link in chain:
        seen = (e for e in edges[edge_key(link)].evidence if e.path and ignored.isdisjoint(e.traits))
        path, line = next(((e.path, e.line) for e in seen), (None, None))
        hops.append(Hop(link.kind, link.source, link.target, link.confidence, path, line))
    if hops and finding.path:
        hops[0] = replace(hops[0], path=finding.path, line=finding.line)
    start = hops[0] if hops else finding
    return replace(finding, chain=tuple(hops), path=start.path, line=start.line)
