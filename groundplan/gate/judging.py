"""Running a mandate's gate: every fact first, then the checks, then the verdict."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from groundplan.gate.approval import approver, subject_of
from groundplan.gate.change import Change, trusted
from groundplan.gate.checks import CheckRun, run_check
from groundplan.gate.citations import Citations
from groundplan.gate.delegation import delegated
from groundplan.gate.exposure import Exposure
from groundplan.gate.files import File, from_json
from groundplan.gate.handoff import handoff
from groundplan.gate.ledger import Documents
from groundplan.gate.mandate import Mandate
from groundplan.gate.planted import Planted
from groundplan.gate.record import record
from groundplan.gate.report import Report
from groundplan.gate.review import Received, latest, receive
from groundplan.gate.risk import exposure_reasons, risk
from groundplan.gate.rounds import track
from groundplan.gate.rows import checks, integrity, receipts, reviews
from groundplan.gate.rows.expectations import expectations
from groundplan.gate.rows.exposure import silent_and_wide
from groundplan.gate.rows.rules import rules
from groundplan.gate.rows.scope import scope
from groundplan.gate.scope import strays
from groundplan.gate.settings import read_settings
from groundplan.gate.submission import Anchor, Submission
from groundplan.gate.verdict import CheckResult, Code, GateFinding, GateVerdict, ReviewResult
from groundplan.graph.workspace import Workspace
from groundplan.model.errors import GroundplanError
from groundplan.model.knowledge import Known, Unknown
from groundplan.model.verdict import Result, result_of


class GateRun(NamedTuple):
    verdict: GateVerdict
    checks: list[CheckRun]  # With their output, which is no part of the verdict.
    unrecorded: str | None  # Why the run is not on record.


def run_gate(
    workspace: Workspace,
    submission: Submission,
    *,
    store_is_named: bool = False,
    announce: Callable[[str], None] = lambda check_id: None,
) -> GateRun:
    """Unless the caller named the workspace's store, the graph is built anew. The run is recorded there."""
    with trusted(workspace, store_is_named) as source:
        trial = _Trial(Change(source, submission.base, submission.head), submission)
    runs = trial.run_checks(announce)
    verdict = trial.verdict()
    try:
        record(workspace.observations, workspace.repository, verdict, trial.report, trial.downgraded)
    except GroundplanError as error:
        return GateRun(verdict, runs, str(error))
    return GateRun(verdict, runs, None)


class _Trial:
    """Making one reads all that is to be read, so nothing that a check writes can become a fact."""

    def __init__(self, change: Change, given: Submission) -> None:
        self._change, self._id = change, given.mandate
        self._citations = Citations(change.head)
        self.report = given.report and from_json(given.report, Report)
        reviewers = given.reviewers and given.reviewers.trusted_for(change)
        self._reviews = receive(given.reviews, reviewers if isinstance(reviewers, File) else None)
        self._tracked = track(self._reviews)
        self._approver = _approver(change, given)
        documents = Documents(change.base)
        found = documents.mandate(self._id)
        self._mandate = mandate = found if isinstance(found, Mandate) else None
        self._findings = list(integrity.evidence(change, read_settings(change.base)))
        self._passed: dict[str, bool] = {}
        self.downgraded: dict[Received, list[str]] = {}
        self._strays: list[str] = []
        self._risks: list[str] = []
        if isinstance(found, Mandate):
            self._examine(found, has_reviewers=given.reviewers is not None)
        else:
            self._findings.append(Code.NOT_IN_FORCE.finding(f"not in force, as {found.reason}", found.path))
        self._findings += rules(change)
        self._delegated = delegated(documents, self._id, mandate, change.paths, self._strays)
        milestones = mandate.milestones if mandate else ()
        self._handoff = handoff(change, milestones, self.report, self._tracked, self._citations)

    def _examine(self, mandate: Mandate, has_reviewers: bool) -> None:
        change, head = self._change, self._change.head.commit
        self._strays = strays(change, self._id, mandate)
        self._planted = Planted(change, mandate)
        exposure = Exposure(change)
        self._risks = exposure_reasons(mandate, exposure)
        self._findings += [
            *scope(change, self._strays),
            *integrity.planted_files(change, self._planted),
            *expectations(change, mandate),
            *(receipts.receipts(mandate, self.report, head, self._citations) if self.report else ()),
            *reviews.presence(mandate, self._reviews, has_reviewers),
            *(f for r in latest(self._reviews) for f in reviews.contract(mandate, r, head, self._citations)),
            *reviews.convergence(mandate, self._reviews, self._tracked),
            *silent_and_wide(change, mandate, exposure),
        ]

    def run_checks(self, announce: Callable[[str], None]) -> list[CheckRun]:
        mandate, head = self._mandate, self._change.head
        if mandate is None:
            return []
        runs = []
        for check in mandate.checks:
            announce(check.id)
            runs.append(run_check(head, check, self._planted.paths))
            problems = list(checks.check(runs[-1], self._planted))
            self._findings += problems
            self._passed[check.id] = not problems
        if not runs:
            self._findings.append(Code.NO_CHECKS.finding("the mandate has no checks, so nothing was run"))
        if self.report:
            self._findings += receipts.testimony(self.report, self._passed)
        self.downgraded = {
            each: reviews.downgrades(mandate, each.review, self._passed, self._tracked)
            for each in latest(self._reviews)
            if reviews.is_of(each.review, head.commit)
        }
        self._findings += reviews.acceptance(self.downgraded)
        return runs

    def verdict(self) -> GateVerdict:
        change = self._change
        found = sorted(dict.fromkeys(self._findings), key=lambda finding: -finding.result.rank)
        findings = _after_approval(found, self._approver)
        said = {check.id: check.passed for check in self.report.checks} if self.report else {}
        return GateVerdict(
            result=result_of(findings),
            mandate=self._id,
            goal=self._mandate.goal if self._mandate else None,
            base=change.base.commit,
            merge_base=change.before.commit,
            head=change.head.commit,
            findings=tuple(findings),
            checks=tuple(CheckResult(name, passed, said.get(name)) for name, passed in self._passed.items()),
            reviews=tuple(ReviewResult.of(each, self.downgraded.get(each, ())) for each in self._reviews),
            approved_by=self._approver.value if isinstance(self._approver, Known) else None,
            delegation=self._delegated,
            risk=risk(found, self._risks),
            handoff=self._handoff,
        )


def _approver(change: Change, given: Submission) -> Known[str] | Unknown | None:
    if given.approval is None:
        return None
    authority = (
        given.authority.trusted_for(change) if isinstance(given.authority, Anchor) else given.authority
    )
    return approver(given.approval, subject_of(change, given.mandate), authority)


def _after_approval(findings: list[GateFinding], approver: Known[str] | Unknown | None) -> list[GateFinding]:
    """Without a mandate in force nothing was checked, so there is nothing that an approval could complete."""
    if approver is None:
        return findings
    if isinstance(approver, Unknown):
        return [*findings, Code.APPROVAL_REJECTED.finding(f"the approval clears nothing: {approver.reason}")]
    return [
        replace(finding, result=Result.PASS, cleared=True)
        if finding.result is Result.HOLD and finding.code != Code.NOT_IN_FORCE
        else finding
        for finding in findings
    ]
