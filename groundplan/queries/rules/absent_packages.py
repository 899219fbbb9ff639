"""A rule may name a package that nothing imports yet, but not by a name that no import would ever have."""

from groundplan.extractors.languages.python.distributions import distribution
from groundplan.extractors.languages.python.standard_names import MODULES
from groundplan.extractors.languages.typescript.standard_names import NODE_MODULES
from groundplan.model.ids import package_id
from groundplan.queries.rules.scene import Scene
from groundplan.repository.globs import is_literal

_STANDARD = "is in the standard library, which is no package"


def misnaming(scene: Scene, pattern: str) -> str | None:
    """What is wrong with the pattern of a `pkg:` selector that matches nothing, if anything is."""
    ecosystem, _, name = pattern.partition("/")
    if not name or not is_literal(name.replace("{", "*")):
        return None
    segments = name.split("/")
    if ecosystem == "pypi":
        return _misnamed_distribution(scene, name)
    if ecosystem == "npm":
        if segments[0] in NODE_MODULES or name.startswith("node:"):
            return _STANDARD
        package = "/".join(segments[: 1 + name.startswith("@")])
        return f"is a file of a package; name {package_id('npm', package)}" if package != name else None
    return _STANDARD if ecosystem == "golang" and "." not in segments[0] else None


def _misnamed_distribution(scene: Scene, name: str) -> str | None:
    if name.partition(".")[0] in MODULES:
        return f"{_STANDARD}; name import:{name}"
    suppliers = [package_id("pypi", each) for each in (distribution(name, ())[0], f"{name}-binary")]
    found = scene.graph.nodes(suppliers)
    return f"is supplied by {min(found)}; name that, or import:{name}" if found else None
