"""The imports that tach follows through its source roots, and the graph does not.

The graph takes its source folders from manifests, and from tach.toml only those that have no wildcard.
"""

from collections import defaultdict
from collections.abc import Iterator

from groundplan.model.graph import EdgeKind
from groundplan.queries.rules.foreign.tach_modules import Modules
from groundplan.queries.rules.scene import Scene
from groundplan.queries.rules.statements import imported_names, statements_in


def unfollowed_imports(scene: Scene, modules: Modules) -> Iterator[tuple[str, int, str]]:
    """The file, line and name of each that leads into another module, where the file has no edge."""
    holders = modules.holders
    reached = defaultdict(set)
    for link in scene.links.outgoing(holders, frozenset({EdgeKind.IMPORTS})):
        reached[link.source].add(holders.get(link.target))
    for path, statements in sorted(statements_in(scene, holders).items()):
        for statement in statements:
            for name in imported_names(statement):
                used = modules.holder_of(name)
                is_new = used != holders[path] and used not in reached[path]
                if used and is_new and not modules.are_shipped_apart(holders[path], used):
                    yield path, statement.line, name
