"""Running the git program, and saying what its failures mean."""

import os
import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path
from threading import Thread
from typing import NamedTuple

from groundplan.model.errors import InputError

_ENVIRONMENT = {
    "LC_ALL": "C",  # Failures are recognised by their text.
    "GIT_NO_REPLACE_OBJECTS": "1",  # A commit id means the same files on every machine.
    "GIT_GRAFT_FILE": "",  # And the same parents.
    "GIT_TERMINAL_PROMPT": "0",
}
_NO_HOOKS = ("-c", "core.fsmonitor=", "-c", f"core.hooksPath={os.devnull}")
# Before git 2.42, a clone's own setting overrides the variable.
_NO_REPLACEMENTS = ("-c", "core.useReplaceRefs=false")


class NoCloneError(InputError):
    """There is no repository to read, though a store may still have answers."""


class GitFailedError(InputError):
    """Git refused, for a reason that only its own message gives."""


class Running:
    """A git process. Work done before its output is asked for overlaps with it."""

    def __init__(self, process: "subprocess.Popen[bytes]", directory: Path) -> None:
        self._process = process
        self._directory = directory

    def output(
        self, stdin: bytes = b"", accept: tuple[int, ...] = (0,), seconds: float | None = None
    ) -> bytes:
        with self._process as process:
            try:
                stdout, stderr = process.communicate(stdin, seconds)
            except subprocess.TimeoutExpired:
                process.terminate()
                raise
        if process.returncode not in accept:
            raise _failure(decode(stderr), self._directory)
        return stdout

    def output_later(self) -> Callable[[], bytes]:
        """For more output than a pipe holds: a thread takes it, so git need not wait for the caller."""
        assert self._process.stdout
        read, parts = self._process.stdout.read, list[bytes]()
        reader = Thread(target=lambda: parts.append(read()), daemon=True)
        reader.start()

        def output() -> bytes:
            assert self._process.stderr
            stderr = self._process.stderr.read()
            reader.join()
            with self._process as process:
                if process.wait():
                    raise _failure(decode(stderr), self._directory)
            return parts[0]

        return output


class GitCommand(NamedTuple):
    """The git program, set up for one repository."""

    directory: Path
    options: tuple[str, ...] = ()
    environment: Mapping[str, str] = {}

    def with_environment(self, **variables: str) -> "GitCommand":
        return self._replace(environment={**self.environment, **variables})

    def start(self, *arguments: str) -> Running:
        try:
            process = subprocess.Popen(
                ["git", "-C", self.directory, *_NO_HOOKS, *_NO_REPLACEMENTS, *self.options, *arguments],
                env={**os.environ, **_ENVIRONMENT, **self.environment},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except FileNotFoundError:
            raise NoCloneError("git is not on PATH; install git and try again.") from None
        return Running(process, self.directory)

    def run(self, *arguments: str, stdin: bytes = b"", accept: tuple[int, ...] = (0,)) -> bytes:
        return self.start(*arguments).output(stdin, accept)


def decode(data: bytes) -> str:
    """Bytes that are not UTF-8 become `\\xNN`, so that any path can be stored and printed."""
    return data.decode("utf-8", "backslashreplace")


def _failure(message: str, directory: Path) -> InputError:
    lines = [line.strip() for line in message.splitlines() if line.strip()] or ["no reason was given"]
    if "dubious ownership" in message:
        return InputError(
            f"git reports dubious ownership of {directory}, which belongs to another user; "
            f"if you trust it, run: {lines[-1]}"
        )
    if "not a git repository" in message:
        return NoCloneError(f"{directory} is not a git repository; run `git init` there, or pass -C DIR.")
    reason = next((line for line in lines if line.startswith("fatal: ")), lines[-1])
    return GitFailedError(f"git failed in {directory}: {reason.removeprefix('fatal: ')}")
