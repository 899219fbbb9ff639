"""Measure ten times the code, and a thousand commits: `uv run python benchmarks/scale.py`.

Each figure is a ratio to Django at one commit, in the same run. The exit code is 1 if a target is missed.
Memory is that of groundplan's processes, without Neo4j's.
"""

import argparse
import os
import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import corpus
from meters import peak_memory, seconds
from speed import DJANGO_FUNCTION, DJANGO_VERSION, Figure, report

from groundplan import Dependents, Groundplan, Impact

sys.path.append(str(Path(__file__).parent.parent))
from tests.neo4j import LocalServer

PACKAGES = """astropy==7.1.0 matplotlib==3.10.6 networkx==3.5 numpy==2.3.3 pandas==2.3.3 scikit-learn==1.7.2
    scipy==1.16.2 sqlalchemy==2.0.43 sympy==1.14.0 transformers==4.57.1""".split()
# Each with its number of runs: a short time needs more of them to be steady.
QUERIES = {
    "dependents": (Dependents(DJANGO_FUNCTION, at="HEAD"), 21),
    "dependents at depth 3": (Dependents(DJANGO_FUNCTION, at="HEAD", depth=3), 21),
    "impact": (Impact((DJANGO_FUNCTION,), at="HEAD"), 3),
}
EDITS = 7


class Costs(NamedTuple):
    seconds_per_line: float
    bytes_per_line: float
    commit_seconds: float


def groundplan(root: Path, store: str | None) -> list[str]:
    options = ["--store", store] if store else []
    return [sys.executable, "-m", "groundplan", "-C", str(root), "--repository", root.parent.name, *options]


def costs(root: Path, store: str | None) -> Costs:
    lines = sum(file.read_bytes().count(b"\n") for file in corpus.source_files(root, ".py"))
    index = [*groundplan(root, store), "index"]
    memory = []
    cold = seconds(lambda: memory.append(peak_memory(index)))
    function, times = corpus.Function(root, DJANGO_FUNCTION), []
    for number in range(EDITS):
        function.commit_body_edit(number)
        times.append(seconds(index))
    print(f"{lines:,} lines: cold {cold:.1f} s, {memory[0] / 1e6:,.0f} MB, commit {median(times):.2f} s")
    return Costs(cold / lines, memory[0] / lines, median(times))


def size(folder: Path, store: str | None, packages: list[str]) -> Iterator[Figure]:
    small = costs(django(folder / "small"), store)
    root = django(folder / "large")
    corpus.commit_wheels(root, packages)
    large = costs(root, store)
    names = "Time per line", "Memory per line", "One-file commit"
    for name, ours, theirs, target in zip(names, large, small, (1.5, 1.5, 3), strict=True):
        yield Figure(f"{name} at ten times the size", ours / theirs, target, "Djangos")


def history(folder: Path, store: str | None, commits: int) -> Iterator[Figure]:
    root = django(folder / "history")
    command = groundplan(root, store)

    def first_answer(question: Dependents | Impact) -> float:
        """The store is opened anew, as a second answer would come from memory."""
        with Groundplan(root, store=store, repository=root.parent.name) as plan:
            return seconds(lambda: plan.ask(question))

    def query_times() -> list[float]:
        times = [median(first_answer(question) for _ in range(runs)) for question, runs in QUERIES.values()]
        print(", ".join(f"{name} {time:.3g} s" for name, time in zip(QUERIES, times, strict=True)))
        return times

    seconds([*command, "index"])
    first_answer(QUERIES["impact"][0])  # Or the first times would pay for imports, and for compiling Neo4j.
    before = query_times()
    # One commit in ten edits the function that is asked about, and the others any module of the package.
    chance, function = random.Random(1), corpus.Function(root, DJANGO_FUNCTION)
    modules = [file for file in corpus.source_files(root, ".py") if file.is_relative_to(root / "django")]
    for number in range(commits):
        if number % 10:
            corpus.commit_new_function(root, chance.choice(modules), number)
        else:
            function.commit_body_edit(number)
    print(f"{commits:,} commits are indexed in {seconds([*command, 'index', f'HEAD~{commits}..HEAD']):.0f} s")
    for name, first, last in zip(QUERIES, before, query_times(), strict=True):
        yield Figure(f"{name} after {commits:,} commits", last / first, 2, "first times")


def django(folder: Path) -> Path:
    folder.mkdir()
    return corpus.repository_from_archive(corpus.source_distribution("django", DJANGO_VERSION), folder)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--neo4j", action="store_true", help="use a Neo4j, which it starts, and not SQLite")
    parser.add_argument("--only", choices=["size", "history"])
    parser.add_argument("--commits", type=int, default=1000)
    parser.add_argument("--packages", nargs="+", default=PACKAGES, metavar="NAME==VERSION", help="to add")
    parser.add_argument("--heap", default="4g", help="of Neo4j")
    arguments = parser.parse_args()
    corpus.keep_bytecode()
    sys.stdout.reconfigure(line_buffering=True)
    os.environ.pop("NEO4J_DATABASE", None)
    with ExitStack() as stack:
        folder, store = Path(stack.enter_context(TemporaryDirectory())), None
        if arguments.neo4j:
            (folder / "neo4j").mkdir()
            server = stack.enter_context(LocalServer(folder / "neo4j", f"-Xmx{arguments.heap}"))
            os.environ.update(server.environment)
            store = server.url
        parts = {
            "history": history(folder, store, arguments.commits),
            "size": size(folder, store, arguments.packages),
        }
        return max([report(figures) for name, figures in parts.items() if arguments.only in (None, name)])


if __name__ == "__main__":
    sys.exit(main())
