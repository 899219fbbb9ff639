"""The `groundplan` command: global options, finding the subcommand, and exit codes."""

import errno
import gc
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import click

from groundplan.cli.output import warn
from groundplan.model.errors import ExitCode, GroundplanError
from groundplan.repository.git import Git

_COMMANDS = Path(__file__).with_name("commands")
# What a shell reports for a process that the signal ended. Windows has no SIGPIPE to take the number from.
_INTERRUPTED = 128 + signal.SIGINT
_PIPE_CLOSED = 141
# The commands that ask about the work tree unless they are given a commit.
_ON_WORK_TREE = ("dependencies", "dependents", "find", "impact", "owners", "path", "show", "tests")
_CLONE = "groundplan.clone"


class _Commands(click.Group):
    """Each module under commands/ defines `command`, and is imported only when it is needed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.stem for module in _COMMANDS.glob("[a-z]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"groundplan.cli.commands.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Left to itself, click cuts each summary at the end of its line."""
        commands = {name: self.get_command(ctx, name) for name in self.list_commands(ctx)}
        summaries = [(name, each.get_short_help_str(sys.maxsize)) for name, each in commands.items() if each]
        with formatter.section("Commands"):
            formatter.write_dl(summaries)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        is_local = not ctx.params.get("server") and not any(
            arg.startswith(("--at", "--help", "-h")) for arg in args
        )
        if args[0] in _ON_WORK_TREE and is_local and not ctx.resilient_parsing:
            # Git looks at the files while the command's modules load, which takes about as long.
            with suppress(GroundplanError):
                ctx.meta[_CLONE] = clone = Git(ctx.params["directory"])
                clone.start_status()
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand:
            raise click.NoSuchCommand(args[0], possibilities=self.list_commands(ctx), ctx=ctx) from None

    def invoke(self, ctx: click.Context) -> object:
        # Left to itself, click ends both with exit code 1, which CI would read as a verdict.
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except click.NoSuchOption as error:
            if any(error.option_name in option.opts for option in self.params):
                raise click.UsageError(f"{error.option_name} stands before the command.", ctx) from None
            raise
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)
        except BrokenPipeError:
            _discard_output()
            ctx.exit(_PIPE_CLOSED)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            _discard_output()
            warn(f"groundplan: cannot write: {error.strerror}; free some space and try again.")
            ctx.exit(ExitCode.FAULT)
        return None


def _discard_output() -> None:
    """Python would try what is buffered once more as it ends, and fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group("groundplan", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-C",
    "directory",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=".",
    metavar="DIR",
    help="Run as if started in DIR.",
)
@click.option(
    "--store",
    envvar="GROUNDPLAN_STORE",
    show_envvar=True,
    metavar="PATH|URL",
    help="Where graphs are kept. By default, inside the repository's .git folder.",
)
@click.option(
    "--server",
    envvar="GROUNDPLAN_SERVER",
    show_envvar=True,
    metavar="URL",
    help="Ask a team's service instead of a store, with the token in GROUNDPLAN_TOKEN.",
)
@click.option("--repository", metavar="NAME", help="The repository's name in the store.")
@click.version_option(package_name="groundplan", message="%(prog)s %(version)s")
@click.pass_context
def groundplan(
    ctx: click.Context, directory: Path, store: str | None, server: str | None, repository: str | None
) -> None:
    """Map a git repository at any commit, and ask what depends on what."""
    from groundplan.cli.session import Session

    ctx.obj = ctx.with_resource(Session(directory, store, repository, server, ctx.meta.get(_CLONE)))


def main() -> NoReturn:
    code = _run()
    gc.freeze()  # The last collection would walk all that was loaded, only for the process to end.
    sys.exit(code)


def _run() -> int:
    try:
        return groundplan.main(prog_name="groundplan", standalone_mode=False) or ExitCode.DONE
    except click.ClickException as error:
        error.show()
        return ExitCode.BAD_INPUT
    except GroundplanError as error:
        warn(f"groundplan: {error}", *getattr(error, "__notes__", ()))
        return error.exit_code
    except click.Abort:
        return _INTERRUPTED
    except Exception:
        sys.excepthook(*sys.exc_info())
        warn("groundplan: this is a fault in groundplan itself; please report it with the lines above")
        return ExitCode.FAULT
