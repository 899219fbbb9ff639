"""A rule may name a package that nothing imports yet. But the name may be that of an import, by mistake."""

from collections.abc import Iterator, Set

from groundplan.extractors.languages.python.distributions import distribution
from groundplan.extractors.languages.python.standard_names import MODULES
from groundplan.extractors.languages.typescript.standard_names import NODE_MODULES
from groundplan.model.ids import package_id
from groundplan.model.knowledge import Unknown
from groundplan.queries.rules.scene import Scene
from groundplan.queries.rules.selectors import split
from groundplan.queries.rules.statements import imported_names, statements_in
from groundplan.repository.globs import is_literal

_STANDARD = "is in the standard library, which is no package"
_FAMILIES = {"pypi": "python", "npm": "javascript", "golang": "go"}


def imports_of_misnamed(scene: Scene, selector: str, files: Set[str]) -> Iterator[Unknown]:
    """Where the files import the very name of a `pkg:` selector, and yet it matches nothing."""
    ecosystem, _, name = split(selector)[1].partition("/")
    if not name or ecosystem not in _FAMILIES or not is_literal(name.replace("{", "*")):
        return
    problem = _misnaming(scene, ecosystem, name)
    if problem is None:
        return
    name, separator = name.removeprefix("node:"), "." if ecosystem == "pypi" else "/"
    users = [path for path in files if scene.families.get(path) == _FAMILIES[ecosystem]]
    word = name.partition(separator)[0]
    for path, statements in sorted(statements_in(scene, users, [word], _FAMILIES[ecosystem]).items()):
        for statement in statements:
            names = imported_names(statement) if ecosystem == "pypi" else [statement.specifier]
            if any((each.removeprefix("node:") + separator).startswith(name + separator) for each in names):
                reason = f"{path} imports {name}, but {selector!r} matches nothing, as it {problem}"
                yield Unknown(reason, path, statement.line)
                break


def _misnaming(scene: Scene, ecosystem: str, name: str) -> str | None:
    segments = name.split("/")
    if ecosystem == "pypi":
        return _misnamed_distribution(scene, name)
    if ecosystem == "npm":
        if segments[0] in NODE_MODULES or name.startswith("node:"):
            return _STANDARD
        package = "/".join(segments[: 1 + name.startswith("@")])
        return f"is a file of a package; name {package_id('npm', package)}" if package != name else None
    return _STANDARD if "." not in segments[0] else None


def _misnamed_distribution(scene: Scene, name: str) -> str | None:
    if name.partition(".")[0] in MODULES:
        return f"{_STANDARD}; name import:{name}"
    suppliers = [package_id("pypi", each) for each in (distribution(name, ())[0], f"{name}-binary")]
    found = scene.graph.nodes(suppliers)
    return f"is supplied by {min(found)}; name that, or import:{name}" if found else None
