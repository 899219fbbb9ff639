"""What `check` answers."""

from enum import StrEnum

from msgspec import Struct

from groundplan.model.graph import EdgeKind
from groundplan.model.knowledge import Unknown
from groundplan.model.verdict import Finding, Result, Verdict


class Code(StrEnum):
    BROKEN = "rule-broken"
    NOT_ANALYSED = "not-analysed"
    UNKNOWN = "rule-undecided"
    UNUSED_EXEMPTION = "unused-exemption"
    IDLE = "rule-idle"
    STALE_BASELINE = "stale-baseline"
    LOOSENED = "rule-loosened"
    BASELINE_GROWN = "baseline-grown"
    OPTION_NOT_APPLIED = "option-not-applied"
    OPTION_UNSUPPORTED = "option-not-supported"
    BAD_BASE = "base-rules-unreadable"


class Hop(Struct, frozen=True, gc=False):
    kind: EdgeKind
    source: str
    target: str
    confidence: float
    path: str | None
    line: int | None


class RuleFinding(Finding, frozen=True):
    rule: str | None = None
    because: str = ""
    nodes: tuple[str, ...] = ()
    chain: tuple[Hop, ...] = ()


class RuleResult(Struct, frozen=True):
    id: str
    type: str
    because: str
    severity: str
    result: Result
    total: int  # Of its findings.
    baselined: int
    preexisting: int  # Violations that the merge base has too.


class CheckVerdict(Verdict, frozen=True, kw_only=True):
    commit: str
    uncommitted: bool
    base: str | None  # The merge base.
    configuration: str
    rules: tuple[RuleResult, ...]
    total: int
    findings: tuple[RuleFinding, ...]
    unknowns_total: int
    unknowns: tuple[Unknown, ...]  # Imports that could not be followed. They do not decide the result.
