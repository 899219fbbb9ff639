from collections.abc import Iterator

import click

from groundplan.cli import options
from groundplan.cli.listing import section, table, unknown_lines
from groundplan.cli.output import emit, warn
from groundplan.cli.session import Session
from groundplan.gate.ledger import MAIN_BRANCH, Ledger, has_unmerged_documents, ledger
from groundplan.model.text import count, snapshot_name
from groundplan.repository.git import Git


@click.command("ledger")
@click.option("--at", metavar="REV", help="Take this commit for the main branch's tip.")
@options.output_format
@click.pass_obj
def command(session: Session, at: str | None, output_format: str) -> None:
    """List the mandates, policies and documents in force."""
    git = Git(session.directory)
    answer = ledger(git, at)
    emit(answer, output_format, _render)
    if at is None and has_unmerged_documents(git, answer):
        warn(f"groundplan: HEAD has other documents, which count once they are on {MAIN_BRANCH}")


def _render(answer: Ledger) -> Iterator[str]:
    yield f"{count(len(answer.documents), 'document')} in force at {snapshot_name(answer.commit)}"
    rows = [(document.path, f"since {snapshot_name(document.merged)}") for document in answer.documents]
    yield from table(rows, len(rows))
    rows = [(document.path, f"by {', '.join(document.superseded_by)}") for document in answer.superseded]
    yield from section("superseded", rows, len(rows))
    yield from unknown_lines(answer.unknowns, len(answer.unknowns))
