"""The policies on the base branch that answer routine items."""

import posixpath
import shlex
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase

from groundplan.gate.approvals.items import OWN_PREFIX, Call, Party, Ruling
from groundplan.gate.calls.tools import EDITORS, SHELL
from groundplan.gate.change import base_of
from groundplan.gate.files import File, Shape, Text, from_toml
from groundplan.gate.ledger import MAIN_BRANCH, Documents, id_of
from groundplan.gate.mandate import Command, Mandate, Names, mandate_path
from groundplan.gate.patterns import OWN_FOLDER, PathSet, refuse_bad_patterns, with_choices
from groundplan.gate.scope import outside_of
from groundplan.graph.workspace import Workspace
from groundplan.model.errors import InputError
from groundplan.repository.commit_files import CommitFiles
from groundplan.repository.configuration import CONFIGURATION_PATH

APPROVALS = f"{OWN_FOLDER}/approvals"

# Whoever writes these changes the policies, the hook's settings, or what git runs.
_PROTECTED = frozenset({OWN_FOLDER, CONFIGURATION_PATH, ".git", ".claude", ".mcp.json"})


class Rule(Shape, frozen=True):
    """The calls that meet all of its conditions. `commands` holds the words that a command starts with."""

    tools: tuple[Text, ...] = ()
    paths: tuple[Text, ...] = ()
    commands: tuple[Text, ...] = ()
    mandate: Text | None = None
    because: str = ""

    def __post_init__(self) -> None:
        if not (self.tools or self.paths or self.commands or self.mandate):
            raise ValueError("a rule needs `tools`, `paths`, `commands` or `mandate`")
        if self.commands and (self.paths or self.mandate):
            raise ValueError("the paths of a command are not known, so `commands` needs a rule of its own")
        refuse_bad_patterns("paths", self.paths)
        for command in self.commands:
            shlex.split(command)
        if self.mandate:
            mandate_path(self.mandate.strip())

    def names(self, tool: str) -> bool:
        return not self.tools or any(fnmatchcase(tool, pattern.strip()) for pattern in self.tools)

    def starts(self, words: Sequence[str]) -> bool:
        return any(list(words[: len(start)]) == start for start in map(shlex.split, self.commands))


class Policy(Shape, frozen=True):
    """What is answered without a person, in `.groundplan/approvals/ID.toml`."""

    approve: tuple[Rule, ...] = ()
    deny: tuple[Rule, ...] = ()
    gate_commands: tuple[Command, ...] = ()
    supersedes: Names = ()

    def __post_init__(self) -> None:
        if any(SHELL in rule.tools and not rule.commands for rule in self.approve):
            raise ValueError(f"a shell can do anything, so approving {SHELL} needs `commands`")
        if any(rule.mandate for rule in self.deny):
            raise ValueError("a `mandate` can only approve")
        refuse_bad_patterns("paths", with_choices(path for rule in self.deny for path in rule.paths))


class Policies:
    """Those in force on `base`, which is by default the main branch."""

    def __init__(self, workspace: Workspace, base: str | None = None) -> None:
        self._workspace = workspace
        self._policies: dict[str, Policy] = {}
        self.problems: list[str] = []
        self._base = base or MAIN_BRANCH
        git = workspace.git
        commit = git and base_of(git, base)
        if not (git and commit):
            return
        self._documents = documents = Documents(CommitFiles(git, commit))
        for path in documents.in_force(APPROVALS):
            try:
                if path in documents.unreadable:
                    raise InputError(documents.unreadable[path])
                self._policies[id_of(path)] = from_toml(File(path, documents.contents[path]), Policy)
            except InputError as error:
                self.problems.append(str(error))

    def refuse_unlisted(self, command: Sequence[str]) -> None:
        if not any(tuple(command) in policy.gate_commands for policy in self._policies.values()):
            raise InputError(
                f"`{shlex.join(command)}` is not among the `gate_commands` of {APPROVALS}/*.toml "
                f"on {self._base}{''.join(f'; {problem}' for problem in self.problems)}"
            )

    def ruling(self, call: Call) -> Ruling | None:
        """A denial wins. A policy that cannot be read may hold one, so nothing is approved meanwhile."""
        for name, policy in self._policies.items():
            for rule in policy.deny:
                if _denies(rule, call):
                    return Ruling(False, Party(f"policy:{name}"), rule.because)
        if self.problems or call.needs_a_person or any(map(_is_protected, call.paths)):
            return None
        rules = [(n, r) for n, policy in self._policies.items() for r in policy.approve if r.names(call.tool)]
        # Each command of a script may be approved by another rule.
        choices = [[(n, r) for n, r in rules if r.starts(words)] for words in call.commands]
        if call.tool != SHELL:
            choices = [list(self._covering(rules, call))]
        if not choices or not all(choices):
            return None
        names = sorted({choice[0][0] for choice in choices})
        return Ruling(True, Party(f"policy:{'+'.join(names)}"), choices[0][0][1].because)

    def _covering(self, rules: list[tuple[str, Rule]], call: Call) -> Iterator[tuple[str, Rule]]:
        # Of any other tool, a `command` may be a script in a language that is not read.
        if "command" in call.arguments and not call.tool.startswith(("mcp__", OWN_PREFIX)):
            return
        for name, rule in rules:
            if rule.commands or ((rule.paths or rule.mandate) and not (call.tool in EDITORS and call.paths)):
                continue
            if rule.paths and not all(map(PathSet(rule.paths).__contains__, call.paths)):
                continue
            if not rule.mandate or self._is_in_scope(rule.mandate.strip(), call.paths):
                yield name, rule

    def _is_in_scope(self, mandate_id: str, paths: Sequence[str]) -> bool:
        try:
            mandate = self._documents.mandate(mandate_id)
            if not isinstance(mandate, Mandate) or any(map(_ignoring_case(mandate.planted), paths)):
                return False
            commit = self._documents.files.commit
            return not outside_of(mandate_id, mandate, paths, lambda: self._workspace.graph(commit))
        except InputError as error:
            self.problems.append(str(error))
            return False


def _denies(rule: Rule, call: Call) -> bool:
    """In any case, so that a slip of spelling does not let a wider approval through."""
    return (
        (not rule.tools or any(fnmatchcase(call.tool.casefold(), p.strip().casefold()) for p in rule.tools))
        and (not rule.paths or any(map(_ignoring_case(with_choices(rule.paths)), call.paths)))
        and (not rule.commands or any(map(rule.starts, call.commands)))
    )


def _ignoring_case(patterns: Sequence[str]) -> Callable[[str], bool]:
    """As some file systems do."""
    paths = PathSet(pattern.casefold() for pattern in patterns)
    return lambda path: path.casefold() in paths


def _is_protected(path: str) -> bool:
    segments = path.casefold().split("/")
    return (
        posixpath.isabs(path) or ":" in segments[0] or not _PROTECTED.isdisjoint(segments) or ".." in segments
    )
