"""Measure a cold index of any repositories: `uv run python benchmarks/cold_index.py REPOSITORY…`.

The unit is one bare parse of the repository's own source files, in every language that is read. The exit code
is 1 if the target is missed.
"""

import argparse
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import corpus
from meters import GRAMMARS, BareParse, seconds
from speed import COLD_RUNS, Figure

TARGET = 4.0


def cold_index(root: Path) -> float:
    with TemporaryDirectory() as store:
        return seconds([sys.executable, "-m", "groundplan", "-C", str(root), "--store", f"{store}/", "index"])


def measure(root: Path) -> Figure:
    files = corpus.source_files(root, *GRAMMARS)
    parse = BareParse(files)
    name = f"{root.name}: {len(files):,} files, {parse.seconds():.2f} s a parse"
    return Figure(name, parse.ratio(lambda: cold_index(root), COLD_RUNS), TARGET, "bare parses")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path, metavar="REPOSITORY")
    os.environ.update(PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=str(corpus.CACHE / "bytecode"))
    all_met = True
    for root in parser.parse_args().repositories:
        figure = measure(root.resolve())
        print(figure, flush=True)
        all_met &= figure.is_met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
