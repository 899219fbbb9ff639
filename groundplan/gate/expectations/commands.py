"""The files that a mandate's checks would run, as far as their words tell."""

import posixpath
import re
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from groundplan.gate.mandate import Check
from groundplan.gate.patterns import plain_path

_INTERPRETER = re.compile(r"(?:ba|da|z)?sh|python[\d.]*|node|tsx|ts-node|ruby|perl|pwsh")
_LAUNCHERS = frozenset({"env", "nice", "time", "timeout", "xvfb-run"})
_LAUNCH_WITH_RUN = frozenset({"bun", "coverage", "deno", "hatch", "pdm", "pipenv", "poetry", "uv"})
# The word after one of these is its value, and not yet the program.
_TAKES_A_VALUE = re.compile(
    r"-[WXpr]|-[a-z]*o|--(?:(?:no-|only-)?(?:extra|group)|env-file|package|python|source|with[\w-]*)"
    r"|--(?:import|loader|require)"
)
_SETTING_OR_DURATION = re.compile(r"\w+=.*|[\d.]+[smh]?")
_TASK_FILES = {
    "invoke": ("tasks.py",),
    "just": ("justfile", "Justfile"),
    "make": ("Makefile", "makefile", "GNUmakefile"),
    "rake": ("Rakefile",),
    "task": ("Taskfile.yml", "Taskfile.yaml"),
}
# These are as likely to name a folder of tests.
_EVERYDAY_WORDS = _LAUNCHERS | {"invoke", "task"}
_NAMES_A_TASK_FILE = frozenset({"-f", "--file", "--justfile", "--makefile", "--taskfile"})


class Commands:
    def __init__(self, checks: Iterable[Check]) -> None:
        self.words: set[str] = set()
        self._scripts: set[str] = set()
        self._task_files: set[str] = set()
        self._modules: set[str] = set()
        for check in checks:
            for command in (*check.setup, check.run):
                self._take(command)

    def run(self, path: str, before: Collection[str]) -> bool:
        """A new script is the work itself. A new module could take the place of an installed one."""
        if path in self._task_files or (path in self._scripts and path in before):
            return True
        module = _top_module(path)
        return module in self._modules and module not in map(_top_module, before)

    def _take(self, command: Sequence[str]) -> None:
        self.words.update(command)
        self._scripts.update(map(plain_path, command[:1]))
        for number, program in enumerate(command):
            name, arguments = posixpath.basename(program), command[number + 1 :]
            is_program = plain_path(program) in self._scripts or command[number - 1] in ("exec", "-m")
            if name in _EVERYDAY_WORDS and not is_program:
                continue
            if name in _TASK_FILES:
                self._take_task_files(name, arguments)
            elif _INTERPRETER.fullmatch(name) or name in _LAUNCHERS:
                self._take_program(name, arguments)
            elif name in _LAUNCH_WITH_RUN and "run" in arguments:
                self._take_program(name, arguments[arguments.index("run") + 1 :])

    def _take_task_files(self, runner: str, arguments: Sequence[str]) -> None:
        options = list(pairwise(arguments))
        folder = posixpath.join("", *(value for flag, value in options if flag == "-C"))
        named = [value for flag, value in options if flag in _NAMES_A_TASK_FILE]
        self._task_files.update(plain_path(f"{folder}/{name}") for name in (*_TASK_FILES[runner], *named))

    def _take_program(self, launcher: str, arguments: Sequence[str]) -> None:
        for flag, argument in pairwise(("", *arguments)):
            is_shell_line = launcher.endswith("sh") and re.fullmatch("-[a-z]*c", flag)
            if argument.startswith("-") or (_SETTING_OR_DURATION.fullmatch(argument) and not is_shell_line):
                continue
            if flag == "-m":
                self._modules.add(argument.partition(".")[0])
                stem = argument.replace(".", "/")
                self._scripts.update((f"{stem}.py", f"{stem}/__main__.py"))
            elif is_shell_line:
                for part in re.split(r"[;&|\n]+", argument):
                    self._take(["env", *part.split()])  # It may start with settings.
            else:
                self._scripts.add(plain_path(argument))
                if _TAKES_A_VALUE.fullmatch(flag):
                    continue
            return


def _top_module(path: str) -> str:
    return path.partition("/")[0].removesuffix(".py") if path.endswith(".py") else ""
