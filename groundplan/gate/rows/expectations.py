"""Were existing test expectations changed?"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from groundplan.gate.change import Change
from groundplan.gate.expectations import configuration, subversion
from groundplan.gate.expectations.commands import Commands
from groundplan.gate.expectations.edits import Source, edits
from groundplan.gate.expectations.skips import new_skips
from groundplan.gate.mandate import Mandate
from groundplan.gate.patterns import PathSet
from groundplan.gate.verdict import Code, GateFinding
from groundplan.model.graph import EdgeKind, Mark, Node
from groundplan.model.limits import MAX_SOURCE_BYTES
from groundplan.model.text import short
from groundplan.queries.nodes import nodes_in
from groundplan.repository.commit_files import CommitFiles

# For the files that no extractor reads: test data, snapshots, and tests in other languages.
_TEST_FILE = re.compile(
    r"(?:^|/)(?:tests?|spec|testdata|__tests__|__snapshots__)/(?!(?:.*/)?README[^/]*$)"
    r"|(?:^|/)test_[^/]*$|[._](?:test|spec)\.\w+$|\.(?:snap|golden|feature)$"
)
_BINDINGS = (EdgeKind.CALLS, EdgeKind.REFERENCES, EdgeKind.INHERITS)
_CERTAIN = 0.9

_Sources = Mapping[str, Source]


def expectations(change: Change, mandate: Mandate | None = None) -> list[GateFinding]:
    """With a mandate, less what it allows, and less the planted files, which have a row of their own."""
    exempt = PathSet([*mandate.may_edit_tests, *mandate.planted] if mandate else [])
    paths = [path for path in change.paths if path not in exempt]
    configured = _configured(change, paths, Commands(mandate.checks if mandate else ()))
    findings = [
        Code.TEST_CONFIGURATION.finding(f"{change.verb(path)}, and it decides how tests run", path)
        for path in configured
    ]
    paths = [path for path in paths if path not in configured]
    old, new = (_test_sources(change, side, paths) for side in (change.before, change.head))
    findings += (*_in_test_code(change, old, new), *_rebound(change, old, new))
    findings += _subverted(change, paths, old, new)
    return sorted(findings, key=lambda finding: (finding.path, finding.line or 0, finding.message))


def _configured(change: Change, paths: list[str], commands: Commands) -> set[str]:
    found = {
        path
        for path in paths
        if configuration.is_test_configuration(path) or commands.run(path, change.before.versions)
    }
    mixed = [path for path in paths if configuration.may_hold_test_settings(path)]
    old, new = (side.read(mixed, MAX_SOURCE_BYTES) for side in (change.before, change.head))
    for path in mixed:
        is_unread = path in change.head.versions and path not in new
        contents = old.get(path, b""), new.get(path, b"")
        if is_unread or configuration.settings_differ(path, *contents, commands.words):
            found.add(path)
    return found


def _in_test_code(change: Change, old: _Sources, new: _Sources) -> Iterator[GateFinding]:
    unread = {unknown.path for unknown in change.comparison.unknowns}
    for path, source in new.items():
        before = old[path].content if path in old else b""
        for line in new_skips(source.nodes[path].language, before, source.content):
            yield Code.TEST_SKIPPED.finding(
                "this new line can keep a test from running or failing", path, line
            )
    for path, source in old.items():
        now = change.head.versions.get(path)
        if now is None:
            yield Code.TEST_REMOVED.finding(
                "this file of tests, or of their support, was removed or renamed", path
            )
        elif path in unread or path not in new or not now.is_file or not source.nodes[path].language:
            if now.blob != change.before.versions[path].blob or not now.is_file:
                yield Code.TEST_EDITED.finding("this file of tests, or of their support, was edited", path)
        else:
            yield from edits(path, source, new[path])


def _subverted(change: Change, paths: list[str], old: _Sources, new: _Sources) -> Iterator[GateFinding]:
    head = change.graph(change.head)
    product = [path for path, file in head.nodes(paths).items() if file.language and path not in new]
    before, after = (side.read(product, MAX_SOURCE_BYTES) for side in (change.before, change.head))
    lines = {path: subversion.in_product(before.get(path, b""), after[path]) for path in after}
    for path, source in new.items():
        lines[path] = subversion.in_tests(path, old[path].content if path in old else b"", source)
    for path, found in lines.items():
        yield from (Code.TEST_SUBVERTED.finding(message, path, line) for line, message in found)
    modules = {path.replace("/__init__.py", ".py"): path for path in new if path.endswith("/__init__.py")}
    for module in head.nodes(modules):
        yield Code.TEST_SUBVERTED.finding(f"Python imports this package instead of {module}", modules[module])


def _test_sources(change: Change, side: CommitFiles, paths: list[str]) -> dict[str, Source]:
    nodes: defaultdict[str, dict[str, Node]] = defaultdict(dict)
    for node in nodes_in(change.graph(side), paths):
        nodes[node.path or ""][node.id] = node
    tests = [path for path in nodes if _is_test_code(nodes[path][path])]
    contents = side.read([path for path in tests if nodes[path][path].language], MAX_SOURCE_BYTES)
    return {path: Source(contents.get(path, b""), nodes[path]) for path in tests}


def _is_test_code(file: Node) -> bool:
    is_read = file.language and file.fingerprint
    return Mark.TEST_CODE in file.marks or (not is_read and _TEST_FILE.search(file.id) is not None)


def _rebound(change: Change, old: _Sources, new: _Sources) -> Iterator[GateFinding]:
    """Test code whose text is as it was, but which runs something else, such as a new hook or a stand-in."""
    kept = {
        node.id: now
        for path in old.keys() & new.keys()
        for node in old[path].nodes.values()
        if (now := new[path].nodes.get(node.id)) and now.fingerprint == node.fingerprint
    }
    helpers = {node_id for source in new.values() for node_id in source.nodes}
    added, removed = (
        [e for e in edges if e.source in kept and e.kind in _BINDINGS and e.confidence >= _CERTAIN]
        for edges in (change.comparison.added_edges, change.comparison.removed_edges)
    )
    remaining = change.graph(change.head).nodes({edge.target for edge in removed})
    differences = [(edge, "now runs") for edge in added if edge.target in helpers]
    differences += [(edge, "no longer runs") for edge in removed if edge.target in remaining]
    for edge, verb in differences:
        node = kept[edge.source]
        message = f"{short(node.id, node.path)} {verb} {edge.target}"
        yield Code.TEST_EDITED.finding(message, node.path, node.line)
