"""Reads a Python project's name, source folders and dependencies from its manifests, without running them."""

import ast
import warnings
from collections.abc import Iterable
from typing import Any

from groundplan.extractors.languages.python.distributions import canonicalize_name
from groundplan.extractors.languages.shared.manifests import Manifest, ManifestExtractor
from groundplan.model.patterns import lazy_pattern

PROJECT_ANNOUNCEMENT = "python project"
REQUIREMENTS_ANNOUNCEMENT = "python requirements"

_REQUIREMENT = lazy_pattern(r"\s*([A-Za-z0-9][\w.-]*)\s*(?:$|[\[(<>=!~;@#\\]|--)|.*[#&]egg=([\w.-]+)")


class PythonManifest(Manifest, frozen=True, kw_only=True):
    name: str = ""
    # Each is the package that a folder holds (empty if it holds top-level ones), then the folder.
    roots: tuple[tuple[str, str], ...] = ()
    dependencies: tuple[str, ...] = ()


def _manifest(name: object, roots: Iterable[tuple[str, str]], requirements: Iterable[str]) -> PythonManifest:
    matches = filter(None, map(_REQUIREMENT.match, requirements))
    return PythonManifest(
        name=canonicalize_name(name) if isinstance(name, str) else "",
        roots=tuple(dict.fromkeys((package, folder.replace("\\", "/")) for package, folder in roots)),
        dependencies=tuple(sorted({canonicalize_name(match[1] or match[2]) for match in matches})),
    )


def _at(value: Any, *paths: str) -> list[Any]:
    """What stands at dotted paths, where `*` is every entry of a table or a list. Lists are flattened."""
    found = []
    for path in paths:
        level = [value]
        for key in path.split("."):
            level = [child for parent in level for child in _children(parent, key)]
        found += [item for leaf in level for item in (leaf if isinstance(leaf, list | tuple) else [leaf])]
    return found


def _children(parent: Any, key: str) -> list[Any]:
    if isinstance(parent, dict):
        return list(parent.values()) if key == "*" else [parent[key]] if key in parent else []
    return parent if key == "*" and isinstance(parent, list) else []


def _texts(value: Any, *paths: str) -> list[str]:
    return [item for item in _at(value, *paths) if isinstance(item, str)]


def _pairs(value: Any, *paths: str) -> list[tuple[str, Any]]:
    return [pair for table in _at(value, *paths) if isinstance(table, dict) for pair in table.items()]


def _folders(value: Any, *paths: str) -> list[tuple[str, str]]:
    return [
        (key, folder)
        for key, folder in _pairs(value, *paths)
        if isinstance(key, str) and isinstance(folder, str)
    ]


def _tables(text: str) -> dict[str, Any]:
    import tomllib  # Most builds only use what earlier ones read, so each parser is loaded when needed.

    return tomllib.loads(text)


def read_pyproject(text: str) -> PythonManifest:
    data = _tables(text)
    tool = data.get("tool")
    folders = _texts(
        tool,
        "setuptools.packages.find.where",
        "poetry.packages.*.from",
        "pdm.build.package-dir",
        "uv.build-backend.module-root",
        "maturin.python-source",
        "hatch.build.sources",
        "hatch.build.targets.wheel.sources",
        "pytest.ini_options.pythonpath",
        "pytest.pythonpath",
    )
    packages = _texts(tool, "hatch.build.packages", "hatch.build.targets.wheel.packages")
    folders += [package.rstrip("/").rpartition("/")[0] for package in packages]
    requirements = _texts(
        data,
        "project.dependencies",
        "project.optional-dependencies.*",
        "dependency-groups.*",
        "build-system.requires",
        "tool.uv.dev-dependencies",
        "tool.pdm.dev-dependencies.*",
        "tool.hatch.envs.*.dependencies",
    )
    poetry = _pairs(tool, "poetry.dependencies", "poetry.dev-dependencies", "poetry.group.*.dependencies")
    pipenv = _pairs(data, "packages", "dev-packages")
    return _manifest(
        next(iter(_texts(data, "project.name", "tool.poetry.name")), None),
        _folders(tool, "setuptools.package-dir") + [("", folder) for folder in folders],
        requirements + [name for name, _ in poetry + pipenv if name != "python"],
    )


def read_setup_cfg(text: str) -> PythonManifest:
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise ValueError(error) from None
    data = {section: dict(parser[section]) for section in parser.sections()}

    def lines(*paths: str) -> list[str]:
        return [line.strip() for value in _texts(data, *paths) for line in value.splitlines() if line.strip()]

    mapped = [
        (line.partition("=")[0].strip(), line.partition("=")[2].strip())
        for line in lines("options.package_dir")
    ]
    where = data.get("options.packages.find", {}).get("where") or ""
    folders = " ".join([where, *lines("pytest.pythonpath", "tool:pytest.pythonpath")]).split()
    extras = [
        line
        for value in data.get("options.extras_require", {}).values()
        for line in (value or "").splitlines()
    ]
    return _manifest(
        next(iter(lines("metadata.name")), None),
        mapped + [("", folder) for folder in folders],
        lines("options.install_requires", "options.tests_require", "testenv.deps") + extras,
    )


def read_setup_py(text: str) -> PythonManifest:
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text)
    constants = {
        target.id: node.value
        for node in tree.body
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }
    options: dict[str, Any] = {}
    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and ast.unparse(call.func).rpartition(".")[2] == "setup":
            options |= {
                keyword.arg: _literal(keyword.value, constants) for keyword in call.keywords if keyword.arg
            }
    requirements = _texts(options, "install_requires", "tests_require", "extras_require.*")
    return _manifest(options.get("name"), _folders(options, "package_dir"), requirements)


def _literal(node: ast.expr | None, constants: dict[str, ast.expr]) -> Any:
    """As much of a value as is written out."""
    if isinstance(node, ast.Name):
        return _literal(constants.get(node.id), {k: v for k, v in constants.items() if k != node.id})
    if isinstance(node, ast.Dict):
        keys = [key.value if isinstance(key, ast.Constant) else None for key in node.keys]
        return {key: _literal(value, constants) for key, value in zip(keys, node.values, strict=True)}
    if isinstance(node, ast.List | ast.Tuple):
        return [item.value for item in node.elts if isinstance(item, ast.Constant)]
    if isinstance(node, ast.BinOp):
        sides = [
            constants.get(side.id) if isinstance(side, ast.Name) else side for side in (node.left, node.right)
        ]
        return _texts([_literal(side, {}) for side in sides], "*")
    return node.value if isinstance(node, ast.Constant) else None


def read_tach(text: str) -> PythonManifest:
    return _manifest(None, [("", folder) for folder in _texts(_tables(text), "source_roots")], ())


def read_requirements(text: str) -> PythonManifest:
    return _manifest(None, (), text.splitlines())


def _announces(manifest: PythonManifest) -> tuple[str, ...]:
    return (PROJECT_ANNOUNCEMENT,) if manifest.name else ()


PYPROJECT = ManifestExtractor(PythonManifest, read_pyproject, announces=_announces)
TACH = ManifestExtractor(PythonManifest, read_tach)
SETUP_CFG = ManifestExtractor(PythonManifest, read_setup_cfg, announces=_announces)
SETUP_PY = ManifestExtractor(PythonManifest, read_setup_py, (SyntaxError,), _announces)
REQUIREMENTS = ManifestExtractor(
    PythonManifest, read_requirements, announces=lambda _: (REQUIREMENTS_ANNOUNCEMENT,)
)
