"""Selected tests as the arguments of a test runner. Where a name cannot be passed safely, more is run."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from groundplan.graph.store import Graph
from groundplan.model.graph import OUTSIDE_BASE, Mark, Node, NodeKind
from groundplan.model.knowledge import Unknown
from groundplan.queries.nodes import nodes_in, parent_id, qualified_name

# Linux refuses a single argument of more than 128 KiB, and Windows a command line of more than 32 KiB.
MAX_NAME_CHARACTERS = 24_000


class Runner(StrEnum):
    PYTEST = "pytest"
    JEST = "jest"
    VITEST = "vitest"
    GO = "go"
    MAVEN = "maven"


class Arguments(NamedTuple):
    words: list[str]  # Empty if the runner has no test to run.
    left_out: Unknown | None  # The selected tests that they do not run.


def runner_arguments(graph: Graph, tests: Sequence[Node], runner: Runner, folder: str = "") -> Arguments:
    """For a runner that is started in `folder`, and so gets only the tests below it."""
    suffixes, spell = _RUNNERS[runner]
    prefix = posixpath.normpath(f"/{folder.strip('/')}").removeprefix("/")
    prefix += "/" if prefix else ""
    own: list[Node] = []
    others: list[Node] = []
    for test in tests:
        (own if _path(test).startswith(prefix) and _path(test).endswith(suffixes) else others).append(test)
    reason = f"left out, as they are for another runner or another folder: {len(others):,} of {len(tests):,}"
    left_out = Unknown(reason, others[0].path, others[0].line) if others else None
    return Arguments(spell(graph, own, len(prefix)) if own else [], left_out)


def _path(test: Node) -> str:
    return test.path or ""


def _not_an_option(path: str) -> str:
    return f"./{path}" if path.startswith(("-", "@")) else path


def _pytest(graph: Graph, tests: list[Node], skip: int) -> list[str]:
    by_file = defaultdict(list)
    for test in tests:
        by_file[_path(test)].append(test)
    ids = {test.id for test in tests}
    nodes = {node.id: node for node in nodes_in(graph, by_file)}
    in_part = {n.path for n in nodes.values() if Mark.TEST in n.marks and n.id not in ids}
    files = {path: _not_an_option(path[skip:]) for path in by_file}
    words = []
    for path, selected in by_file.items():
        if path not in in_part or not all(_pytest_collects(test, nodes) for test in selected):
            words.append(files[path])
            continue
        names = [qualified_name(test) for test in selected if test.id.rpartition(".")[0] not in ids]
        words += ["::".join((files[path], *name.split("."))) for name in names]
    return words if sum(map(len, words)) <= MAX_NAME_CHARACTERS else list(files.values())


def _pytest_collects(test: Node, nodes: Mapping[str, Node]) -> bool:
    """One id that pytest does not find fails the whole run, and a class may be a mere mixin."""
    class_ = test if test.kind is NodeKind.CLASS else nodes.get(parent_id(test) or "")
    if class_ is None:
        return test.kind is not NodeKind.FILE
    if parent_id(class_) or f"{class_.id}.__test__" in nodes:
        return False
    is_case = any(key == OUTSIDE_BASE and base.endswith("TestCase") for key, base in class_.details)
    return is_case or (class_.name.startswith("Test") and f"{class_.id}.__init__" not in nodes)


def _files(tests: Iterable[Node], skip: int) -> list[str]:
    return list(dict.fromkeys(_not_an_option(_path(test)[skip:]) for test in tests))


def _jest(graph: Graph, tests: list[Node], skip: int) -> list[str]:
    """Whole files, as a title may be computed. Without the option, Jest reads a path as a pattern."""
    return ["--runTestsByPath", *_files(tests, skip)]


def _vitest(graph: Graph, tests: list[Node], skip: int) -> list[str]:
    return _files(tests, skip)


def _go(graph: Graph, tests: list[Node], skip: int) -> list[str]:
    folders = (posixpath.dirname(_path(test)[skip:]) for test in tests)
    packages = list(dict.fromkeys(f"./{folder}" if folder else "." for folder in folders))
    pattern = f"^({'|'.join(sorted({re.escape(test.name) for test in tests}))})$"
    # A suite's method runs under the name of whichever function starts the suite.
    if len(pattern) > MAX_NAME_CHARACTERS or any(test.kind is not NodeKind.FUNCTION for test in tests):
        return packages
    return [*packages, "-run", pattern]


def _maven(graph: Graph, tests: list[Node], skip: int) -> list[str]:
    """Whole classes, with those nested in them: a method may be inherited, or named by its parameters."""
    classes = sorted({qualified_name(test).partition(".")[0] for test in tests})
    patterns = ",".join(f"{name},{name}$*" for name in classes)
    if len(patterns) > MAX_NAME_CHARACTERS:
        return ["-Dsurefire.failIfNoSpecifiedTests=false"]
    return [f"-Dtest={patterns}", "-Dsurefire.failIfNoSpecifiedTests=false"]


_SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
_RUNNERS: dict[Runner, tuple[tuple[str, ...], Callable[[Graph, list[Node], int], list[str]]]] = {
    Runner.PYTEST: ((".py",), _pytest),
    Runner.JEST: (_SCRIPTS, _jest),
    Runner.VITEST: (_SCRIPTS, _vitest),
    Runner.GO: ((".go",), _go),
    Runner.MAVEN: ((".java",), _maven),
}
