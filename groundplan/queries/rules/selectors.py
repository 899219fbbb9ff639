"""The selector language: from a text to the parts of a snapshot that it names."""

import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from groundplan.model.graph import Mark
from groundplan.queries.nodes import nodes_in, qualified_name
from groundplan.queries.rules.scene import Scene
from groundplan.queries.rules.trees import CAPTURE, Binding, Branch, captures
from groundplan.repository.globs import ANY_DEPTH, is_literal

CONTRACT_KINDS = ("grpc", "http", "table", "topic")
IMPORT_PREFIX = "import:"
ECOSYSTEMS = ("golang", "maven", "npm", "nuget", "pypi")

_PREFIX = re.compile(r"([a-z-]{2,}):(.*)", re.DOTALL)
_MARKS = {"test": Mark.TEST_CODE, "generated": Mark.GENERATED, "vendored": Mark.VENDORED}
_MAX_LENGTH = 1000
_MAX_WILDCARDS_BY_CAPTURE = 4


class Part(NamedTuple):
    """One thing that a selector names, such as a folder, a module or a component, with all that it holds."""

    name: str
    ids: frozenset[str]
    binding: Binding
    branch: Branch | None = None


def split(selector: str) -> tuple[str, str]:
    """Its kind and its pattern."""
    text = selector.strip().removeprefix("!")
    if prefix := _PREFIX.fullmatch(text):
        return prefix[1], prefix[2]
    return "owner" if text.startswith("@") and "." not in text else "symbol" if "#" in text else "path", text


def is_exclusion(selector: str) -> bool:
    return selector.lstrip().startswith("!")


def names_branches(selector: str) -> bool:
    """Whether what it names can have children."""
    return split(selector)[0] in ("path", "module")


def mistake_in(selector: str) -> str | None:
    kind, pattern = split(selector)
    if len(selector) > _MAX_LENGTH:
        return f"has over {_MAX_LENGTH} characters"
    if kind not in _KINDS:
        return f"has no known prefix; use one of {', '.join(f'{kind}:' for kind in sorted(_KINDS))}"
    if not pattern:
        return "names nothing"
    if kind == "pkg" and not any(fnmatchcase(name, pattern.partition("/")[0]) for name in ECOSYSTEMS):
        return f"names no ecosystem; start it with one of {', '.join(f'pkg:{e}/' for e in ECOSYSTEMS)}"
    if kind == "is" and pattern not in _MARKS:
        return f"is none of {', '.join(f'is:{mark}' for mark in _MARKS)}"
    if kind == "module" and not is_literal(pattern.partition(".")[0].replace("{", "*")):
        return "must start with the name of a top-level module"
    if kind == "import" and not all(map(str.isidentifier, pattern.split("."))):
        return "must be a dotted name, with no wildcard"
    crowded = [s for s in pattern.split("/") if s.count("*") + s.count("{") > _MAX_WILDCARDS_BY_CAPTURE]
    if any(map(CAPTURE.search, crowded)):
        return f"has over {_MAX_WILDCARDS_BY_CAPTURE} wildcards and captures in one segment"
    return None


def parts_named(scene: Scene, selector: str) -> list[Part]:
    kind, pattern = split(selector)
    if (kind, pattern) not in scene.selected:
        scene.selected[kind, pattern] = list(_KINDS[kind](scene, pattern))
    return scene.selected[kind, pattern]


def ids_of(parts: Iterable[Part]) -> frozenset[str]:
    return frozenset[str]().union(*[part.ids for part in parts])


def part_of(branch: Branch, binding: Binding | None = None) -> Part:
    return Part(branch.name or "the repository", branch.files, binding or {}, branch)


def _paths(scene: Scene, pattern: str) -> list[Part]:
    segments = [segment for segment in pattern.replace("\\", "/").split("/") if segment not in ("", ".")]
    # A folder stands for all that is in it.
    while segments[-1:] == [ANY_DEPTH]:
        segments.pop()
    found = [part_of(*match) for match in scene.folders.matching(segments) if match[0].files]
    is_dotted = re.fullmatch(r"\w+(\.[\w*{}]+)*", pattern)
    return found or (list(_modules(scene, pattern)) if is_dotted else [])


def _modules(scene: Scene, pattern: str) -> Iterator[Part]:
    segments = pattern.removeprefix("=").split(".")
    for branch, binding in scene.modules(segments[0]).matching(segments):
        if pattern.startswith("="):
            yield Part(branch.name, branch.own_files, binding)
        else:
            yield part_of(branch, binding)


def _symbols(scene: Scene, pattern: str) -> Iterator[Part]:
    place, _, name = pattern.rpartition("#")
    for files in _paths(scene, place):
        for node in nodes_in(scene.graph, files.ids):
            captured = captures(name, qualified_name(node)) if node.id != node.path else None
            if node.path and captured is not None:
                inside = [i for i in scene.symbols([node.path]) if i.startswith(f"{node.id}.")]
                yield Part(node.id, frozenset([node.id, *inside]), files.binding | captured)


def _components(scene: Scene, pattern: str) -> Iterator[Part]:
    for component in scene.components:
        for name in (component.name, *component.aliases):
            if (captured := _captures_in_any_case(pattern, name)) is not None:
                yield Part(component.id, scene.members(component.id) | {component.id}, captured)
                break


def _tags(scene: Scene, pattern: str) -> Iterator[Part]:
    for component in scene.components:
        for tag in component.tags:
            if (captured := captures(pattern, tag)) is not None:
                yield Part(component.id, scene.members(component.id) | {component.id}, captured)


def _owners(scene: Scene, pattern: str) -> Iterator[Part]:
    for owner, files in sorted(scene.owned.items()):
        if (captured := _captures_in_any_case(pattern, owner)) is not None:
            yield Part(owner, frozenset(files), captured)


def _marked(scene: Scene, pattern: str) -> Iterator[Part]:
    if files := [node.id for node in scene.file_nodes.values() if _MARKS[pattern] in node.marks]:
        yield Part(f"is:{pattern}", frozenset(files), {})


def _packages(scene: Scene, pattern: str) -> Iterable[Part]:
    if pattern.startswith("pypi/") and not CAPTURE.search(pattern):
        pattern = re.sub(r"[-_.]+", "-", pattern).lower()
    return _outside_files(scene, "pkg:", pattern if "/" in pattern else f"{pattern}/*")


def _outside_files(scene: Scene, prefix: str, pattern: str) -> Iterator[Part]:
    if scene.graph.nodes([prefix + pattern]):
        yield Part(prefix + pattern, frozenset([prefix + pattern]), {})
        return
    for node_id in scene.ids_starting(prefix):
        if (captured := _captures_in_any_case(prefix + pattern, node_id)) is not None:
            yield Part(node_id, frozenset([node_id]), captured)


def _contracts(kind: str) -> Callable[[Scene, str], Iterable[Part]]:
    return lambda scene, pattern: _outside_files(scene, f"{kind}:", pattern)


def _captures_in_any_case(pattern: str, text: str) -> Binding | None:
    return captures(pattern, text) if CAPTURE.search(pattern) else captures(pattern.lower(), text.lower())


_KINDS: dict[str, Callable[[Scene, str], Iterable[Part]]] = {
    "path": _paths,
    "module": _modules,
    "symbol": _symbols,
    "component": _components,
    "tag": _tags,
    "owner": _owners,
    "is": _marked,
    "pkg": _packages,
    "import": lambda scene, name: [Part(name, frozenset([IMPORT_PREFIX + name]), {})],
    **{kind: _contracts(kind) for kind in CONTRACT_KINDS},
}
