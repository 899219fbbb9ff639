"""Import statements as they are written.

The graph has edges to files and packages only. Rules about the standard library, or about which names are
imported, read the statements again from the few files that may hold them.
"""

from collections.abc import Collection, Iterator

from msgspec import msgpack

from groundplan.extractors.languages.shared.facts import Body, Import
from groundplan.extractors.registry import load_extractor, registrations_for
from groundplan.model.confidence import CONFIDENCE, Method
from groundplan.model.graph import Edge, EdgeKind, Evidence, Source
from groundplan.model.limits import MAX_SOURCE_BYTES
from groundplan.queries.rules.scene import Scene
from groundplan.queries.rules.selectors import IMPORT_PREFIX


def statements_in(
    scene: Scene, ids: Collection[str], words: Collection[str] = ("",), family: str = "python"
) -> dict[str, tuple[Import, ...]]:
    """By path, for the files of a family of languages that hold any of the words."""
    sources = scene.read([node_id for node_id in ids if scene.families.get(node_id) == family])
    return {
        path: _statements(path, source)
        for path, source in sources.items()
        if len(source) <= MAX_SOURCE_BYTES and any(word.encode() in source for word in words)
    }


def _statements(path: str, source: bytes) -> tuple[Import, ...]:
    language = next((each for each in registrations_for(path) if each.target.startswith("languages.")), None)
    if language is None:  # Such as Vue, which is of a family and is not read.
        return ()
    return msgpack.decode(load_extractor(language.name).extract(source).facts.body, type=Body).imports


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
