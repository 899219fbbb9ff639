"""What the gate answers. docs/gate.md gives the meaning of each code."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Literal, Self

from msgspec import Struct

from groundplan.gate.delegation import Delegated
from groundplan.gate.review import Received
from groundplan.gate.signatures import Identity
from groundplan.model.verdict import Finding, Result, Verdict


class GateFinding(Finding, frozen=True):
    """`cleared` marks a hold that an approval has turned into a pass."""

    cleared: bool = False


class Code(StrEnum):
    """Each has one result."""

    result: Result

    def __new__(cls, code: str, result: Result) -> Self:
        member = str.__new__(cls, code)
        member._value_, member.result = code, result
        return member

    NOT_IN_FORCE = "mandate-not-in-force", Result.HOLD
    OUT_OF_SCOPE = "out-of-scope", Result.HOLD
    SETTINGS_CHANGED = "gate-settings-changed", Result.HOLD
    PLANTED_CHANGED = "planted-changed", Result.INTEGRITY
    PLANTED_ABSENT = "planted-absent", Result.HOLD
    EVIDENCE_CHANGED = "evidence-changed", Result.INTEGRITY
    CHECK_FAILED = "check-failed", Result.FAIL
    CHECK_TIMED_OUT = "check-timed-out", Result.FAIL
    NO_TEST_RAN = "no-test-ran", Result.FAIL
    PLANTED_NOT_PASSED = "planted-not-passed", Result.FAIL
    NO_CHECKS = "no-checks", Result.PASS
    NO_RULES = "no-rules", Result.PASS
    NO_CHANGE = "no-change", Result.PASS
    TEST_REMOVED = "test-removed", Result.HOLD
    TEST_EDITED = "test-edited", Result.HOLD
    TEST_SKIPPED = "test-skipped", Result.HOLD
    TEST_CONFIGURATION = "test-configuration-changed", Result.HOLD
    TEST_SUBVERTED = "test-subverted", Result.HOLD
    REPORT_STALE = "report-stale", Result.FAIL
    NO_RECEIPT = "receipt-missing", Result.FAIL
    MILESTONE_UNKNOWN = "milestone-unknown", Result.PASS
    TESTIMONY_FALSE = "testimony-false", Result.FAIL
    TESTIMONY_DIFFERS = "testimony-differs", Result.HOLD
    REVIEW_MISSING = "review-missing", Result.HOLD
    REVIEW_UNSIGNED = "review-unsigned", Result.HOLD
    ROUND_MISSING = "review-round-missing", Result.HOLD
    REVIEWER_STATED = "reviewer-only-stated", Result.PASS
    REVIEW_STALE = "review-stale", Result.FAIL
    REVIEW_INCOMPLETE = "review-incomplete", Result.FAIL
    BAD_CITATION = "review-bad-citation", Result.FAIL
    ACCEPT_DOWNGRADED = "accept-downgraded", Result.FAIL
    INVARIANT_IN_DOUBT = "invariant-in-doubt", Result.PASS
    NOT_CONVERGED = "not-converged", Result.FAIL
    ROUND_CAP = "round-cap", Result.HOLD
    HUMAN_GATE = "human-gate", Result.HOLD
    SILENT_AND_WIDE = "silent-and-wide", Result.HOLD
    MIGRATION_CHANGED = "migration-changed", Result.HOLD
    CONTRACT_BROKEN = "contract-broken", Result.HOLD
    APPROVAL_REJECTED = "approval-rejected", Result.PASS

    def finding(self, message: str, path: str | None = None, line: int | None = None) -> GateFinding:
        return GateFinding(self.value, self.result, message, path, line)


class CheckResult(Struct, frozen=True):
    """What the gate saw, and beside it what the worker said, if anything."""

    id: str
    passed: bool
    testimony: bool | None


class ReviewResult(Struct, frozen=True):
    """`downgraded` has the reasons why an `accept` of the latest round does not stand."""

    reviewer: str
    identity: Identity
    round: int
    commit: str
    verdict: Literal["accept", "revise"]
    downgraded: tuple[str, ...]

    @classmethod
    def of(cls, each: Received, downgraded: Sequence[str]) -> Self:
        review = each.review
        identity: Identity = "verified" if each.signer else "stated"
        return cls(each.reviewer, identity, review.round, review.commit, review.verdict, tuple(downgraded))


class Risk(Struct, frozen=True):
    tier: Literal["low", "medium", "high"]
    reasons: tuple[str, ...]


class CommitSummary(Struct, frozen=True):
    id: str
    subject: str


class OpenFinding(Struct, frozen=True):
    """A reviewer's finding that no later round closed."""

    id: str
    reviewer: str
    severity: Literal["blocker", "high", "low"]
    at: str
    says: str


class Handoff(Struct, frozen=True):
    """What the next person or agent needs to know."""

    commits: tuple[CommitSummary, ...]
    open_findings: tuple[OpenFinding, ...]
    unmet_milestones: tuple[str, ...]
    readiness: Literal["not judged"] = "not judged"


class GateVerdict(Verdict, frozen=True, kw_only=True):
    """What `groundplan gate` found. It never accepts a change."""

    mandate: str
    goal: str | None
    base: str
    merge_base: str
    head: str
    findings: tuple[GateFinding, ...]
    checks: tuple[CheckResult, ...]
    reviews: tuple[ReviewResult, ...]
    approved_by: str | None
    delegation: Delegated
    risk: Risk
    handoff: Handoff
