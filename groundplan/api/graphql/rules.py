"""Whether a snapshot keeps the architecture rules."""

from asyncio import to_thread
from enum import Enum
from typing import Annotated

import strawberry
from strawberry import enum_value

from groundplan.api.graphql.enums import EdgeKind
from groundplan.api.graphql.fields import After, First, described, mirrored, resolver
from groundplan.api.graphql.knowledge import Completeness, completeness
from groundplan.api.graphql.paging import Connection, Page
from groundplan.api.graphql.snapshots import SnapshotCore
from groundplan.api.graphql.view import View
from groundplan.queries.question import DEFAULT_LIMIT
from groundplan.queries.rules import verdict
from groundplan.queries.rules.check import check


@strawberry.enum(description="What a verdict concludes.")
class Result(Enum):
    PASS = enum_value("pass", description="Nothing stands against it.")
    HOLD = enum_value("hold", description="A person must decide.")
    FAIL = enum_value("fail", description="A rule is broken or a check is red.")
    INTEGRITY = enum_value("integrity", description="Something frozen, planted or on record changed.")


@strawberry.type(description="One edge of a chain that breaks a rule.")
class RuleHop:
    kind: EdgeKind = described("How the source depends on the target.")
    source: str = described("The id of the dependent.")
    target: str = described("The id of what it depends on.")
    confidence: float = described("The chance that the edge is real.")
    path: str | None = described("The file that shows the edge.")
    line: int | None = described("The line that shows the edge.")


@strawberry.type(description="A violation, or something else that bears on the verdict.")
class RuleFinding:
    code: str = described("A stable name for this kind of finding.")
    result: Result = described("What this finding alone makes of the verdict. A warning passes.")
    message: str = described("What is wrong.")
    path: str | None = described("The file to look at.")
    line: int | None = described("The line to look at.")
    rule: str | None = described("The id of the rule.")
    because: str = described("The rule's reason.")
    nodes: list[str] = described("What a baseline knows the violation by.")
    chain: list[RuleHop] = described("The shortest chain of edges behind it.")


@strawberry.type(description="How one rule fared.")
class RuleResult:
    id: str = described("The rule's id.")
    type: str = described("Its type, such as `forbidden`.")
    because: str = described("Its reason.")
    severity: str = described("`error` or `warning`.")
    result: Result = described("The gravest result among its findings.")
    total: int = described("How many findings it has.")
    baselined: int = described("How many of its violations the baseline accepts.")
    preexisting: int = described("How many of its violations the merge base has too.")


@strawberry.type(description="A verdict on the architecture rules. It never authorizes a change.")
class Check:
    view: strawberry.Private[View]
    found: strawberry.Private[verdict.CheckVerdict]
    result: Result = described("The gravest result among the findings.")
    base: str | None = described("The merge base, if a change was judged.")
    rules: list[RuleResult] = described("Each rule that was applied, in the order of the file.")
    completeness: Completeness = described("Whether an import in a rule's scope could not be followed.")

    @resolver("The findings, by rule and then the gravest first.")
    def findings(self, first: First = DEFAULT_LIMIT, after: After = None) -> Connection[RuleFinding]:
        page = Page(self.view, self.found.findings, first, after)
        return page.of(map(_finding, page.items))


def _finding(found: verdict.RuleFinding) -> RuleFinding:
    chain = [mirrored(RuleHop, hop, kind=EdgeKind(hop.kind)) for hop in found.chain]
    return mirrored(RuleFinding, found, result=Result(found.result), chain=chain)


@strawberry.type
class SnapshotCheck(SnapshotCore):
    @resolver("Whether the architecture rules hold.")
    async def check(
        self,
        base: Annotated[
            str | None,
            strawberry.argument(description="A git revision. Only what is new since the merge base fails."),
        ] = None,
        config: Annotated[
            str | None,
            strawberry.argument(description="Rules to try instead of those in groundplan.toml, as its text."),
        ] = None,
    ) -> Check | None:
        view = self.view
        found = await to_thread(check, view.workspace, view.graph, base, config, limit=0)
        return Check(
            view=view,
            found=found,
            result=Result(found.result),
            base=found.base,
            rules=[mirrored(RuleResult, rule, result=Result(rule.result)) for rule in found.rules],
            completeness=completeness(view, found.unknowns),
        )
