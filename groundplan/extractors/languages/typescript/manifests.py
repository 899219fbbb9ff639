"""Reads package.json and pnpm-workspace.yaml."""

import json
import re
from typing import Any

from groundplan.extractors.languages.shared.manifests import Manifest, ManifestExtractor

# Announced by a package.json that could not be read, and so may be any package.
UNREADABLE_PACKAGE = "npm package that is unreadable"

_DEPENDENCIES = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
_ENTRY_FIELDS = ("source", "types", "typings", "module", "main")
_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*"?)|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_STRING_OR_LAST_COMMA = re.compile(r'("(?:[^"\\\n]|\\.)*"?)|,(?=\s*[}\]])')

# A path, or "" where `null` forbids the import, with the conditions that lead to it.
Target = tuple[str, tuple[str, ...]]


class PackageJson(Manifest, frozen=True, kw_only=True):
    name: str = ""
    version: str = ""
    entries: tuple[str, ...] = ()
    exports: dict[str, tuple[Target, ...]] | None = None
    imports: dict[str, tuple[Target, ...]] | None = None
    dependencies: dict[str, str] | None = None
    workspaces: tuple[str, ...] = ()


class PnpmWorkspace(Manifest, frozen=True, kw_only=True):
    workspaces: tuple[str, ...] = ()


def package_announcement(name: str) -> str:
    return f"npm package named {name}"


def read_object(text: str, with_comments: bool = False) -> dict[str, Any]:
    if with_comments:
        text = _STRING_OR_COMMENT.sub(lambda match: match[1] or " " + "\n" * match[0].count("\n"), text)
        text = _STRING_OR_LAST_COMMA.sub(lambda match: match[1] or " ", text).strip() or "{}"
    found = json.loads(text)
    if not isinstance(found, dict):
        raise ValueError("it is not a JSON object")
    json.dumps(found, ensure_ascii=False).encode()  # Half a surrogate pair could not be stored.
    return found


def object_in(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def texts_in(value: object) -> tuple[str, ...]:
    return tuple(item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str))


def _targets(value: object, conditions: tuple[str, ...] = ()) -> list[Target]:
    """In the order that Node tries them."""
    if isinstance(value, dict):
        return [target for key, inner in value.items() for target in _targets(inner, (*conditions, key))]
    if isinstance(value, list):
        return [target for inner in value for target in _targets(inner, conditions)]
    return [(value if isinstance(value, str) else "", conditions)]


def _subpaths(value: object) -> dict[str, tuple[Target, ...]] | None:
    if value is None:
        return None
    has_subpaths = any(key.startswith((".", "#")) for key in object_in(value))
    return {
        key: tuple(_targets(inner))
        for key, inner in object_in(value if has_subpaths else {".": value}).items()
    }


def _read_package(text: str) -> PackageJson:
    package = read_object(text)
    workspaces = package.get("workspaces")
    return PackageJson(
        name="".join(texts_in(package.get("name"))),
        version="".join(texts_in(package.get("version"))),
        entries=texts_in([package.get(field) for field in _ENTRY_FIELDS]),
        exports=_subpaths(package.get("exports")),
        imports=_subpaths(package.get("imports")),
        dependencies={
            name: str(version)
            for key in _DEPENDENCIES
            for name, version in object_in(package.get(key)).items()
        },
        workspaces=texts_in(object_in(workspaces).get("packages", workspaces)),
    )


def _announcements(package: PackageJson) -> tuple[str, ...]:
    if package.problem:
        return (UNREADABLE_PACKAGE,)
    return (package_announcement(package.name),) if package.name else ()


def _read_pnpm_workspace(text: str) -> PnpmWorkspace:
    # Loading YAML takes longer than indexing a changed script does.
    from groundplan.extractors.yaml_documents import list_at, load_documents

    document = next(iter(load_documents(text.encode())), None)
    return PnpmWorkspace(workspaces=texts_in(list_at(document, "packages")))


PACKAGE_JSON = ManifestExtractor(PackageJson, _read_package, announces=_announcements)
PNPM_WORKSPACE = ManifestExtractor(PnpmWorkspace, _read_pnpm_workspace)
