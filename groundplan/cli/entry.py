"""Where the program starts. The hook runs before every tool call, so a read is answered without click."""

import gc
import os
import sys

_GLOBAL_OPTIONS = ("-C", "--store", "--server", "--repository")
_HOOK_OPTIONS = ("--wait", "--base", "--secret")
_BLOCKING = 2
# These end with one answer. Collecting their garbage, and taking Python down, would add an eighth to it.
_BRIEF = ("dependencies", "dependents", "find", "impact", "index", "owners", "path", "show", "tests")
# Nearly all that is made lives on, so Python's 700 would spend a tenth of the time finding no garbage.
_ALLOCATIONS_PER_COLLECTION = 100_000


def main() -> None:
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    words = sys.argv[1:]
    while words[1:] and words[0].partition("=")[0] in _GLOBAL_OPTIONS:
        del words[: 1 if "=" in words[0] else 2]
    if words[:1] == ["hook"]:
        sys.exit(_hook(words[1:]))
    if words and words[0] in _BRIEF:
        _run_briefly()
    _run_command()


def _run_briefly() -> None:
    """Frees no memory, as the system soon will. By the end the command has closed all that it opened."""
    gc.disable()
    try:
        _run_command()
    except SystemExit as stop:
        if stop.code:
            raise
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)


def _hook(words: list[str]) -> int:
    """Claude Code lets a call go ahead after any other exit code, so every fault gives this one."""
    try:
        from groundplan.cli.hook.protocol import allowed_as_read

        options = list(zip(words[::2], words[1::2], strict=False))
        is_plain = len(words) % 2 == 0 and all(name in _HOOK_OPTIONS for name, _ in options)
        secrets = [value for name, value in options if name == "--secret"]
        if not (is_plain and not sys.stdin.isatty() and allowed_as_read(secrets)):
            _run_command()
    except SystemExit as stop:
        return _BLOCKING if stop.code else 0
    except BaseException as error:
        print(
            f"groundplan: the hook failed, so the call is blocked: {str(error) or repr(error)}",
            file=sys.stderr,
        )
        return _BLOCKING
    return 0


def _run_command() -> None:
    from groundplan.cli.main import main as run

    run()
