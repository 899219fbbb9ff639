from collections.abc import Iterator
from functools import partial

import click

from groundplan.cli import options
from groundplan.cli.changes import change_options, explaining_branches, nothing_changed, since
from groundplan.cli.comment import comment
from groundplan.cli.listing import Row, change_rows, reached_rows, section, unknown_lines
from groundplan.cli.output import emit
from groundplan.cli.session import Session
from groundplan.model.text import certainty, count, found, place, short
from groundplan.queries.groups import Group
from groundplan.queries.impact import Impact, ImpactAnswer
from groundplan.queries.selection.reach import Untested


@click.command("impact", epilog=options.NODE_FORMS)
@change_options
@options.depth(0)
@options.min_confidence
@options.at
@options.limit
@options.formats("text", "json", "markdown", "html")
@click.pass_obj
def command(
    session: Session,
    nodes: tuple[str, ...],
    base: str | None,
    depth: int,
    min_confidence: float,
    at: str | None,
    limit: int | None,
    output_format: str,
) -> None:
    """List all that a change affects, and the tests it reaches.

    The change is to each NODE, and all that differs from --base. With neither, it is what is
    uncommitted, or with --at what that commit changed.
    """
    named = tuple(map(session.node_name, nodes))
    tests_apart, is_drawn = output_format != "json", output_format == "markdown"
    asked = Impact(named, base, at, depth, min_confidence, limit, session.folder, tests_apart, is_drawn)
    if output_format == "html":
        from groundplan.cli.page import write_page

        write_page(session, asked)
        return
    with explaining_branches(session, nodes):
        answer = session.ask(asked)
    emit(answer, output_format, comment if is_drawn else partial(_render, has_base_option=bool(base)))


def _untested_rows(code: tuple[Untested, ...]) -> list[Row]:
    return [
        (
            place(u.path, u.line),
            short(u.id, u.path),
            f"unknown: {u.unknown.reason}" if u.unknown else "no test reaches it",
        )
        for u in code
    ]


def _render(answer: ImpactAnswer, has_base_option: bool) -> Iterator[str]:
    if not (answer.changes_total or answer.total or answer.tests_total or answer.unknowns_total):
        yield nothing_changed(answer.base, has_base_option)
        return
    affected = found(answer.total, answer.unknowns_total, "affected node")
    tests = found(answer.tests_total, answer.unknowns_total, "test")
    yield f"{count(answer.changes_total, 'change')}{since(answer.base)}: {affected}, {tests}"
    yield from section("changed", change_rows(answer.changes), answer.changes_total)
    yield from section("affected", reached_rows(answer.affected), answer.total)
    yield from section("tests", reached_rows(answer.tests), answer.tests_total)
    yield from section("untested", _untested_rows(answer.untested), answer.untested_total)
    components = [(*_group_row(each), " ".join(each.owners)) for each in answer.components]
    yield from section("components", components, answer.components_total)
    yield from section("contracts", [*map(_group_row, answer.contracts)], answer.contracts_total)
    yield from section("owners", [*map(_group_row, answer.owners)], answer.owners_total)
    yield from section("unowned", [(path,) for path in answer.unowned], answer.unowned_total)
    # Whom to ask matters once a change leaves its component.
    if answer.owners_unknown and answer.components_total > 1:
        yield f"some owners are not known: {answer.owners_unknown.reason}"
    yield from unknown_lines(answer.unknowns, answer.unknowns_total)


def _group_row(group: Group) -> Row:
    return group.id, certainty(group.confidence), count(group.nodes, "node")
