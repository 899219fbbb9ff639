"""Does each claim have a receipt, and does the worker's account of its checks match the gate's?"""

from collections.abc import Iterator, Mapping

from groundplan.gate.citations import Citations
from groundplan.gate.mandate import Mandate
from groundplan.gate.report import Claim, Report
from groundplan.gate.verdict import Code, GateFinding


def receipts(mandate: Mandate, report: Report, head: str, citations: Citations) -> Iterator[GateFinding]:
    if report.commit.strip().lower() != head:
        yield Code.REPORT_STALE.finding(f"the report is about {report.commit}, and head is {head}")
    for claim in report.claims:
        if problem := flaw_in(claim, citations):
            yield Code.NO_RECEIPT.finding(f"the claim {claim.says!r} has no receipt: {problem}")
        if claim.milestone and claim.milestone not in mandate.milestones:
            yield Code.MILESTONE_UNKNOWN.finding(f"the mandate has no milestone {claim.milestone!r}")


def flaw_in(claim: Claim, citations: Citations) -> str:
    """Every receipt that it gives must exist."""
    if not (claim.commit or claim.file or claim.call):
        return "it cites no commit, file or call"
    return (
        (claim.commit and citations.of_commit(claim.commit))
        or (claim.file and citations.of_file(claim.file))
        or (citations.of_call(claim.call) if claim.call else "")
    )


def testimony(report: Report, passed: Mapping[str, bool]) -> Iterator[GateFinding]:
    for said in report.checks:
        if said.id not in passed:
            yield Code.TESTIMONY_DIFFERS.finding(
                f"the worker reports on {said.id}, which is no check of the mandate"
            )
        elif said.passed and not passed[said.id]:
            yield Code.TESTIMONY_FALSE.finding(f"the worker says that check {said.id} passed, and it is red")
        elif passed[said.id] and not said.passed:
            yield Code.TESTIMONY_DIFFERS.finding(
                f"the worker says that check {said.id} failed, and it is green"
            )
