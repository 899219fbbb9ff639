"""What the commands that ask about a change have in common."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click

from groundplan.cli.options import F
from groundplan.cli.session import Session
from groundplan.model.text import snapshot_name
from groundplan.queries.naming import UnknownNodeError


def change_options(command: F) -> F:
    base = click.option("--base", metavar="REV", help="Take the change from the merge base with REV.")
    return click.argument("nodes", metavar="[NODE]...", nargs=-1)(base(command))


@contextmanager
def explaining_branches(session: Session, nodes: Sequence[str]) -> Iterator[None]:
    """`impact main` is how git would be asked."""
    try:
        yield
    except UnknownNodeError as error:
        from groundplan.repository.history import refs_named

        if branch := next((name for name in nodes if session.git and refs_named(session.git, name)), None):
            error.add_note(f"To compare with that revision, pass --base {branch}")
        raise


def since(base: str | None) -> str:
    return f" since {snapshot_name(base)}" if base else ""


def nothing_changed(base: str | None, has_base_option: bool) -> str:
    advice = "" if has_base_option else "; name a node, or compare with a branch using --base"
    return f"no code has changed{since(base)}{advice}"
