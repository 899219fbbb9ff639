from importlib import import_module
from pathlib import Path

import click

from groundplan.cli import options, rule_files
from groundplan.cli.output import emit
from groundplan.cli.session import Session
from groundplan.queries.rules.check import Check

# Programs read these, so nothing is left out unless that is asked for.
_UNCUT = ("sarif", "junit")


@click.command("check")
@click.option("--base", metavar="REV", help="Fail only on what is new since the merge base with REV.")
@rule_files.option
@options.at
@options.limit
@options.formats("text", "json", "sarif", "junit", "github", "markdown")
@click.pass_obj
def command(
    session: Session,
    base: str | None,
    config: Path | None,
    at: str | None,
    limit: int | None,
    output_format: str,
) -> None:
    """Check the architecture rules in groundplan.toml.

    Exits 1 if a rule is broken, and 3 if a person must decide.
    """
    if limit is None and output_format in _UNCUT:
        limit = 0
    verdict = session.ask(Check(base, at, *rule_files.given(session, config), limit))
    report = "text" if output_format == "json" else output_format
    emit(verdict, output_format, import_module(f"groundplan.cli.reports.{report}").render)
    click.get_current_context().exit(verdict.result.exit_code)
