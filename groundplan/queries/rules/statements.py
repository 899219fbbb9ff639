"""Python's import statements as they are written.

The graph has edges to files and packages only. Rules about the standard library, or about which names are
imported, read the statements again from the few files that may hold them.
"""

from collections.abc import Collection, Iterator

from msgspec import msgpack

from groundplan.extractors.languages.python.extractor import PYTHON
from groundplan.extractors.languages.shared.facts import Body, Import
from groundplan.model.confidence import CONFIDENCE, Method
from groundplan.model.graph import Edge, EdgeKind, Evidence, Source
from groundplan.model.limits import MAX_SOURCE_BYTES
from groundplan.queries.rules.scene import Scene
from groundplan.queries.rules.selectors import IMPORT_PREFIX


def statements_in(
    scene: Scene, ids: Collection[str], words: Collection[str] = ("",)
) -> dict[str, tuple[Import, ...]]:
    """By path, for the Python files that hold any of the words."""
    sources = scene.read([node_id for node_id in ids if node_id.endswith((".py", ".pyi"))])
    return {
        path: msgpack.decode(PYTHON.extract(source).facts.body, type=Body).imports
        for path, source in sources.items()
        if len(source) <= MAX_SOURCE_BYTES and any(word.encode() in source for word in words)
    }


def imported_names(statement: Import) -> list[str]:
    """In full, with the leading dots of a relative import."""
    prefix = statement.specifier if statement.specifier.endswith(".") else f"{statement.specifier}."
    return [prefix + name for name in statement.names] or [statement.specifier]


def imports_by_name(scene: Scene, ids: Collection[str], names: Collection[str]) -> Iterator[Edge]:
    for path, statements in statements_in(scene, ids, {name.partition(".")[0] for name in names}).items():
        for name in names:
            evidence = tuple(
                Evidence(Source.STATIC, Method.IMPORT, path, statement.line, statement.traits)
                for statement in statements
                if any(f"{imported}.".startswith(f"{name}.") for imported in imported_names(statement))
            )
            if evidence:
                yield Edge(EdgeKind.IMPORTS, path, IMPORT_PREFIX + name, CONFIDENCE[Method.IMPORT], evidence)
