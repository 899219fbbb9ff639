"""tach's configuration: tach.toml, and the tach.domain.toml files under its source roots."""

import posixpath
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from groundplan.queries.rules.foreign.translation import Translation

ROOT = "<root>"
PROJECT_FILE = "tach.toml"
DOMAIN_FILE = "tach.domain.toml"

S = TypeVar("S", bound=Struct)
Setting = Literal["error", "warn", "off"]


class Dependency(Struct, frozen=True, forbid_unknown_fields=True):
    path: str
    deprecated: bool = False


class Module(Struct, frozen=True, forbid_unknown_fields=True):
    path: str = ""
    paths: tuple[str, ...] = ()
    depends_on: tuple[str | Dependency, ...] | None = None
    cannot_depend_on: tuple[str | Dependency, ...] = ()
    depends_on_external: tuple[str, ...] | None = None
    cannot_depend_on_external: tuple[str, ...] | None = None
    layer: str | None = None
    visibility: tuple[str, ...] | None = None
    utility: bool = False
    unchecked: bool = False


class Interface(Struct, frozen=True, forbid_unknown_fields=True):
    expose: tuple[str, ...]
    modules: tuple[str, ...] = field(name="from", default=(".*",))
    visibility: tuple[str, ...] | None = None
    exclusive: bool = False
    data_types: Literal["all", "primitive"] = "all"


class Layer(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    closed: bool = False


class Severities(Struct, frozen=True, forbid_unknown_fields=True):
    local_imports: Setting = "error"
    unused_ignore_directives: Setting | None = None
    require_ignore_directive_reasons: Setting | None = None
    unused_external_dependencies: Setting | None = None


class Domain(Struct, frozen=True, forbid_unknown_fields=True):
    root: Module | None = None
    modules: tuple[Module, ...] = ()
    interfaces: tuple[Interface, ...] = ()


class Project(Struct, frozen=True, forbid_unknown_fields=True):
    modules: tuple[Module, ...] = ()
    interfaces: tuple[Interface, ...] = ()
    layers: tuple[str | Layer, ...] = ()
    layers_explicit_depends_on: bool = False
    source_roots: tuple[str, ...] = (".",)
    exclude: tuple[str, ...] = ("**/tests", "**/docs", "**/*__pycache__", "**/*egg-info", "**/venv")
    exact: bool = False
    forbid_circular_dependencies: bool = False
    ignore_type_checking_imports: bool = True
    include_string_imports: bool = False
    respect_gitignore: bool | str = True
    root_module: Literal["ignore", "allow", "dependenciesonly", "forbid"] = "ignore"
    rules: Severities = Severities()
    plugins: dict[str, Any] | None = None
    cache: dict[str, Any] | None = None
    external: dict[str, Any] | None = None
    map: dict[str, Any] | None = None
    disable_logging: bool | None = None


def read(out: Translation, document: Any, kind: type[S], place: str = "") -> S | None:
    try:
        return msgspec.convert(document, kind)
    except msgspec.ValidationError as error:
        before = len(out.mistakes)
        if isinstance(document, dict) and not place:
            out.refuse_unknown(document, kind.__struct_encode_fields__)
        if len(out.mistakes) == before:
            named = str(error).split("`")
            out.refuse(f"{place}this is not supported: {error}", named[1] if len(named) > 1 else "")
        return None


def dependencies(listed: tuple[str | Dependency, ...] | None) -> list[Dependency]:
    return [Dependency(each) if isinstance(each, str) else each for each in listed or ()]


def with_domain(project: Project, domain: Domain, folder: str) -> Project:
    """`folder` is the domain's, from its source root."""
    own = posixpath.normpath(folder).replace("/", ".").strip(".")

    def absolute(path: str) -> str:
        if path.startswith("//"):
            return path[2:]
        return path if path == ROOT else own if path == "<domain_root>" else f"{own}.{path}".lstrip(".")

    def seen_by(paths: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return paths and tuple(map(absolute, paths))

    def placed(listed: tuple[str | Dependency, ...] | None) -> tuple[Dependency, ...]:
        return tuple(replace(each, path=absolute(each.path)) for each in dependencies(listed))

    modules = [
        replace(
            module,
            path="",
            paths=tuple(map(absolute, module.paths or (module.path or "<domain_root>",))),
            depends_on=module.depends_on and placed(module.depends_on),
            cannot_depend_on=placed(module.cannot_depend_on),
            visibility=seen_by(module.visibility),
        )
        for module in (domain.root, *domain.modules)
        if module
    ]
    interfaces = [
        replace(each, modules=tuple(map(absolute, each.modules)), visibility=seen_by(each.visibility))
        for each in domain.interfaces
    ]
    return replace(
        project, modules=(*project.modules, *modules), interfaces=(*project.interfaces, *interfaces)
    )
