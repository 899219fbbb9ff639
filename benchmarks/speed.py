"""Measure indexing and questions against their targets: `uv run python benchmarks/speed.py`.

Times are in bare parses, so that they compare across machines. The exit code is 1 if a target is missed.
"""

import argparse
import json
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import NamedTuple

import corpus
import rivals
from meters import BareParse, peak_memory, seconds
from service import BLAST_RADIUS, DEPENDENTS, repeated_times, serving, walk_times

DJANGO_VERSION = "5.2.7"
DJANGO_FUNCTION = "django/db/models/query.py#QuerySet.filter"
COLD_RUNS, ROUNDS, RUNS, REQUESTS, HUBS = 5, 3, 8, 200, 20
COMMITS = ROUNDS * RUNS


class Figure(NamedTuple):
    name: str
    value: float | None
    target: float
    unit: str

    @property
    def is_met(self) -> bool:
        return self.value is not None and self.value <= self.target

    def __str__(self) -> str:
        value = "unknown" if self.value is None else f"{self.value:.3g}"
        verdict = "met" if self.is_met else "MISSED"
        return f"{self.name:<56}{value:>8} {self.unit:<12} target {self.target:<5g} {verdict}"


def report(figures: Iterable[Figure]) -> int:
    """Prints each as it comes, and returns the exit code."""
    all_met = True
    for figure in figures:
        print(figure, flush=True)
        all_met &= figure.is_met
    return 0 if all_met else 1


def most_used(groundplan: list[str]) -> list[str]:
    rows = map(json.loads, subprocess.check_output([*groundplan, "export"]).splitlines())
    uses = Counter(row["target"] for row in rows if "#" in row.get("target", ""))
    return [node_id for node_id, _ in uses.most_common(HUBS)]


def over_graphql(groundplan: list[str], function_id: str, commit: str, parse: BareParse) -> Iterator[Figure]:
    def p95(times: list[float]) -> float:
        return quantiles(times, n=20)[-1]

    with serving(groundplan) as ask:
        idle = p95(repeated_times(ask, "{ __typename }", REQUESTS))
        for name, times, at in (
            ("repeated", repeated_times, commit),
            ("walked anew", walk_times, commit),
            ("repeated, of the work tree", repeated_times, None),
        ):
            busy = p95(times(ask, DEPENDENTS, REQUESTS, id=function_id, at=at))
            yield Figure(f"`dependents` p95, {name} ({busy * 1e3:.1f} ms)", busy / idle, 3, "empty queries")
        width, widest = max(
            (ask(BLAST_RADIUS, id=hub, at=commit)[1]["snapshot"]["impact"]["affected"]["totalCount"], hub)
            for hub in most_used(groundplan)
        )
        for name, times in ("repeated", repeated_times), ("walked anew", walk_times):
            page = partial(times, ask, BLAST_RADIUS, RUNS, id=widest, at=commit)
            ratio = parse.ratio(lambda page=page: median(page()), ROUNDS)
            yield Figure(f"First page of {width:,} nodes, {name}", ratio, 0.15, "bare parses")

    def first_request() -> float:
        with serving(groundplan) as ask:
            return ask(BLAST_RADIUS, id=widest, at=commit)[0]

    ratio = parse.ratio(first_request, ROUNDS)
    yield Figure(f"First page of {width:,} nodes, in a new server", ratio, 0.15, "bare parses")


def measure(root: Path, function_id: str, with_rivals: bool) -> Iterator[Figure]:
    groundplan = [sys.executable, "-m", "groundplan", "-C", str(root)]
    store = root / ".git" / "groundplan"
    index = [*groundplan, "--store", f"{store}/", "index"]
    question = [*groundplan, "--store", f"{store}/", "dependents", function_id]
    files = corpus.source_files(root, ".py")
    parse = BareParse(files)
    unit = median(parse.seconds() for _ in range(ROUNDS))
    print(f"One bare parse of {len(files):,} Python files takes {unit:.2f} s.")
    if with_rivals:
        print(*rivals.codegraph(root, function_id, unit), sep="\n")
        print(*rivals.import_linter(root, function_id.partition("/")[0], unit), sep="\n")

    def timed(
        name: str, run: Callable[[], float], target: float, rounds: int = ROUNDS, runs: int = RUNS
    ) -> Figure:
        ratio = parse.ratio(lambda: median(run() for _ in range(runs)), rounds)
        return Figure(name, ratio, target, "bare parses")

    def index_after(commit: Callable[[], None]) -> float:
        commit()
        return seconds(index)

    def store_bytes() -> int:
        return sum(file.stat().st_size for file in store.iterdir())

    def cold_index() -> float:
        shutil.rmtree(store)
        return seconds(index)

    # Sampling takes time of its own, so memory has a run to itself.
    memory = peak_memory(index)
    yield Figure("Peak memory, all processes", memory and memory / 1e6, 700, "MB")
    yield timed("Cold index", cold_index, 3.0, COLD_RUNS, 1)
    yield timed("`dependents`, whole process", lambda: seconds(question), 0.05)
    first_size = store_bytes()
    yield Figure("Store after one commit", first_size / 1e6, 80, "MB")
    commit = corpus.git(root, "rev-parse", "HEAD").strip()
    yield from over_graphql([*groundplan, "--store", f"{store}/"], function_id, commit, parse)
    function = corpus.Function(root, function_id)
    edits = (partial(function.commit_body_edit, number) for number in range(COMMITS))
    yield timed("Commit that edits the body of that function", lambda: index_after(next(edits)), 0.10)
    yield Figure("Store growth per one-file commit", (store_bytes() - first_size) / COMMITS / 1e3, 100, "kB")
    others = corpus.sample_of_functions(root, function_id.partition("/")[0], COMMITS)
    edits = (partial(other.commit_body_edit, number) for number, other in enumerate(others))
    yield timed("Commit that edits the body of a random function", lambda: index_after(next(edits)), 0.10)
    yield timed(
        "Commit that renames the first function", lambda: index_after(function.commit_rename), 1.0, 1, 1
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "repository", nargs="?", type=Path, help=f"default: Django {DJANGO_VERSION}, downloaded"
    )
    parser.add_argument(
        "--function", default=DJANGO_FUNCTION, help="the id of the function to edit and ask about"
    )
    parser.add_argument("--alone", action="store_true", help="do not run the other tools")
    arguments = parser.parse_args()
    corpus.keep_bytecode()
    with TemporaryDirectory() as folder:
        if arguments.repository:
            root = corpus.repository_from_clone(arguments.repository, Path(folder))
        else:
            root = corpus.repository_from_archive(
                corpus.source_distribution("django", DJANGO_VERSION), Path(folder)
            )
        if not (root / arguments.function.rpartition("#")[0]).is_file():
            parser.error(f"the repository has no {arguments.function}; pass --function PATH#NAME")
        return report(measure(root, arguments.function, not arguments.alone))


if __name__ == "__main__":
    sys.exit(main())
