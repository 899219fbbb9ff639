import shlex
from collections.abc import Iterator

import click

from groundplan.cli import options
from groundplan.cli.changes import change_options, explaining_branches, nothing_changed, since
from groundplan.cli.listing import Row, table, unknown_lines
from groundplan.cli.output import emit, warn
from groundplan.cli.session import Session
from groundplan.model.text import certainty, count, found, place, short
from groundplan.queries.selection.arguments import Runner
from groundplan.queries.selection.question import Tests, TestsAnswer
from groundplan.queries.selection.selection import Reason, SelectedTest


@click.command("tests", epilog=options.NODE_FORMS)
@change_options
@click.option(
    "--runner",
    type=click.Choice([runner.value for runner in Runner]),
    help="Print only this runner's arguments, quoted for xargs or a shell.",
)
@options.at
@options.limit
@options.output_format
@click.pass_obj
def command(
    session: Session,
    nodes: tuple[str, ...],
    base: str | None,
    runner: str | None,
    at: str | None,
    limit: int | None,
    output_format: str,
) -> None:
    """Select the tests that a change needs, with the reasons.

    The change is given as for `impact`. Where something unknown could hide a test, the selection is
    widened, and says so.
    """
    named = tuple(map(session.node_name, nodes))
    asked = Tests(named, base, at, Runner(runner) if runner else None, limit, session.folder)
    with explaining_branches(session, nodes):
        answer = session.ask(asked)
    headline = _headline(answer, has_base_option=bool(base))
    if runner and output_format == "text":
        warn(headline, *([answer.left_out.reason] if answer.left_out else ()))
    emit(answer, output_format, _render_arguments if runner else lambda _: [headline, *_lines(answer)])


def _render_arguments(answer: TestsAnswer) -> Iterator[str]:
    return map(shlex.quote, answer.arguments or ())


def _lines(answer: TestsAnswer) -> Iterator[str]:
    yield from table([_row(test) for test in answer.tests], answer.total)
    yield from unknown_lines(answer.unknowns, answer.unknowns_total)


def _headline(answer: TestsAnswer, has_base_option: bool) -> str:
    if not (answer.changes_total or answer.total or answer.unknowns_total):
        return nothing_changed(answer.base, has_base_option)
    tests = found(answer.total, answer.unknowns_total, "test")
    widened = f", widened by {answer.widened_total:,} for what is unknown" if answer.widened_total else ""
    spared = f"; coverage rules out {answer.spared_total:,} more" if answer.spared_total else ""
    return f"{count(answer.changes_total, 'change')}{since(answer.base)}: {tests}{widened}{spared}"


def _row(test: SelectedTest) -> Row:
    confidence = "?" if test.confidence is None else certainty(test.confidence)
    return place(test.path, test.line), short(test.id, test.path), confidence, _why(test)


def _why(test: SelectedTest) -> str:
    if test.reason is Reason.CHANGED:
        return "changed"
    if test.reason is Reason.WIDENED and test.unknown:
        return f"widened: {test.unknown.reason}"
    through = f" through {short(test.via[-2])}" if test.via[-2] != test.via[0] else ""
    return f"{'may run' if test.reason is Reason.WIDENED else test.reason} {short(test.via[0])}{through}"
