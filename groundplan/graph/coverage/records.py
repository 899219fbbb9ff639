"""Coverage in the observation store: a record for each covered commit, and one for each of its files."""

import zlib
from collections.abc import Collection, Mapping
from operator import attrgetter

import msgspec

from groundplan.graph.observations.sources import COVERAGE
from groundplan.graph.observations.store import Records, Transaction
from groundplan.model.coverage import CoveredCommit, FileCoverage, SymbolCoverage, count_best
from groundplan.model.limits import MAX_COVERED_COMMITS
from groundplan.model.snapshot import SnapshotInfo

_COMMITS = COVERAGE.record_kind
_FILES = "coverage-files"
_TESTS = "coverage-tests"
_COMPARED_COMMITS = 5


def covered_commits(records: Records) -> list[CoveredCommit]:
    """The newest first."""
    commits = [msgspec.msgpack.decode(data, type=CoveredCommit) for data in records.scan(_COMMITS).values()]
    return sorted(commits, key=lambda each: (each.committed_at, each.order), reverse=True)


def compared_commits(records: Records) -> list[str]:
    """Those whose snapshots test selection compares with, to see whether their coverage still holds."""
    return [each.commit for each in covered_commits(records) if each.has_tests][:_COMPARED_COMMITS]


def covered_paths(records: Records, commit: str) -> list[str]:
    return [key.partition("/")[2] for key in records.keys(_FILES, f"{commit}/")]


def read_files(records: Records, commit: str, paths: Collection[str]) -> dict[str, FileCoverage]:
    found = records.get(_FILES, [f"{commit}/{path}" for path in paths])
    return {
        key.partition("/")[2]: msgspec.msgpack.decode(zlib.decompress(data), type=FileCoverage)
        for key, data in found.items()
    }


def measured_tests(records: Records, commit: str) -> set[str]:
    data = records.get(_TESTS, [commit]).get(commit)
    return msgspec.msgpack.decode(zlib.decompress(data), type=set[str]) if data else set()


def add_files(transaction: Transaction, info: SnapshotInfo, files: Mapping[str, FileCoverage]) -> None:
    """Reports of one commit add up, as those of a sharded run should."""
    if not files:
        return
    commit = info.commit
    held = read_files(transaction, commit, files)
    transaction.put(_FILES, {f"{commit}/{p}": _packed(merged(held.get(p), f)) for p, f in files.items()})
    tests = measured_tests(transaction, commit).union(*(file.tests for file in files.values()))
    transaction.put(_TESTS, {commit: _packed(sorted(tests))})
    others = sorted(
        (each for each in covered_commits(transaction) if each.commit != commit), key=attrgetter("order")
    )
    record = CoveredCommit(commit, info.committed_at, others[-1].order + 1 if others else 0, bool(tests))
    transaction.put(_COMMITS, {commit: msgspec.msgpack.encode(record)})
    for old in others[: max(0, len(others) + 1 - MAX_COVERED_COMMITS)]:
        transaction.delete(_FILES, transaction.keys(_FILES, f"{old.commit}/"))
        transaction.delete(_TESTS, [old.commit])
        transaction.delete(_COMMITS, [old.commit])


def merged(first: FileCoverage | None, second: FileCoverage) -> FileCoverage:
    if first is None:
        return second
    tests = sorted({*first.tests, *second.tests})
    places = {test: place for place, test in enumerate(tests)}
    symbols: dict[str, SymbolCoverage] = {}
    for file in (first, second):
        for name, part in file.symbols.items():
            whole = symbols.setdefault(name, SymbolCoverage(part.fingerprint))
            whole.fingerprint = part.fingerprint
            for counts, more in ((whole.lines, part.lines), (whole.branches, part.branches)):
                for line, (covered, total) in more.items():
                    count_best(counts, line, covered, total)
            whole.tests = sorted({*whole.tests, *(places[file.tests[place]] for place in part.tests)})
            whole.ran_outside_tests |= part.ran_outside_tests
    return FileCoverage(max(first.unit, second.unit), symbols, tests)


def _packed(value: object) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(value))
