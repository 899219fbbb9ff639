"""Gradle projects: which folders they have, and what each depends on."""

from typing import NamedTuple, cast

from groundplan.extractors.languages.java.gradle_scripts import (
    EVERY_PROJECT,
    ROOT,
    Catalog,
    Dependency,
    Script,
    accessor,
)
from groundplan.extractors.languages.nominal.types import Module
from groundplan.extractors.languages.shared.paths import child, folder_of, joined, name_of, upwards
from groundplan.extractors.languages.shared.reach import reachable
from groundplan.extractors.project import Project

BUILD_NAME = "build.gradle"


class Build(NamedTuple):
    """What a settings script says."""

    root: str = ""
    paths: tuple[tuple[str, str], ...] = ()  # Each project's path, without its first colon, and its folder.
    unread: str = ""


class Declared(NamedTuple):
    """The modules and artifacts that one project names, each with whether it is passed on."""

    modules: tuple[tuple[str, bool], ...] = ()
    packages: tuple[tuple[str, bool], ...] = ()
    unread: str = ""


class Gradle:
    """A project is named by where its build.gradle would be, whatever its script is called."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def has_project(self, folder: str) -> bool:
        return bool(self._scripts(folder)) or any(folder == f for _, f in self._build_of(folder).paths)

    def module(self, folder: str) -> Module:
        return self._project.remember(self._module, child(folder, BUILD_NAME), otherwise=Module())

    def _script(self, path: str) -> Script | None:
        return cast("Script | None", self._project.facts("gradle", path))

    def _scripts(self, folder: str, *stems: str) -> dict[str, Script]:
        stems = stems or ("build", name_of(folder))
        paths = [child(folder, f"{stem}.gradle{suffix}") for stem in stems for suffix in ("", ".kts")]
        return {path: script for path in paths if (script := self._script(path))}

    def _build_of(self, folder: str) -> Build:
        return self._project.remember(self._find_build, folder, otherwise=Build())

    def _find_build(self, folder: str) -> Build:
        for path, settings in self._scripts(folder, "settings").items():
            folders = {
                p: joined(folder, settings.folders.get(p, p.replace(":", "/"))) for p in settings.includes
            }
            paths = [("", folder), *((p, f) for p, f in folders.items() if f is not None)]
            return Build(folder, tuple(paths), path if settings.problem else "")
        return self._build_of(folder_of(folder)) if folder else Build()

    def _module(self, name: str) -> Module:
        def declared(by: str) -> Declared:
            return self._project.remember(self._declared, folder_of(by), otherwise=Declared())

        sees = reachable(
            name, lambda by: tuple(m for m, passed in declared(by).modules if passed or by == name)
        )
        packages = [p for by in (name, *sees) for p, passed in declared(by).packages if passed or by == name]
        return Module(name, sees, tuple(dict.fromkeys(packages)), declared(name).unread)

    def _declared(self, folder: str) -> Declared:
        build = self._build_of(folder)
        own_paths = {path for path, its_folder in build.paths if its_folder == folder}
        around = [f for f in upwards(folder) if len(f) >= len(build.root)]
        scripts = {path: script for f in around for path, script in self._scripts(f).items()}
        own = {path: script for path, script in scripts.items() if folder_of(path) == folder}
        own |= self._conventions(build, own)
        dependencies = [
            dependency
            for path, script in (scripts | own).items()
            for dependency in script.dependencies
            if dependency.applies_to == EVERY_PROJECT
            or (dependency.applies_to.strip(":") in own_paths if dependency.applies_to else path in own)
        ]
        unread = [build.unread, *(path for path, script in (own | scripts).items() if script.problem)]
        modules, packages = [], []
        for dependency in dependencies:
            if dependency.kind == "project":
                modules += [
                    (name, dependency.is_passed_on) for name in self._projects(build, dependency.name)
                ]
            else:
                packages += [
                    (name, dependency.is_passed_on) for name in self._artifacts(build, dependency, unread)
                ]
        return Declared(tuple(modules), tuple(packages), next(filter(None, unread), ""))

    def _conventions(self, build: Build, scripts: dict[str, Script]) -> dict[str, Script]:
        """The scripts that these apply, and those of the repository's own plugins, as under buildSrc."""

        def applied_by(path: str) -> tuple[str, ...]:
            script = self._script(path) or Script()
            names = [f"{plugin}.gradle{suffix}" for plugin in script.plugins for suffix in ("", ".kts")]
            plugins = [p for name in names for p in self._project.files_named(name) if "/src/main/" in p]
            applied = [
                joined(build.root if other.startswith(ROOT) else folder_of(path), other.removeprefix(ROOT))
                for other in script.applied
            ]
            return *plugins, *filter(None, applied)

        paths = [path for start in scripts for path in reachable(start, applied_by)]
        return {path: script for path in paths if (script := self._script(path))}

    def _projects(self, build: Build, path: str) -> list[str]:
        folders = [folder for known, folder in build.paths if accessor(known) == accessor(path)]
        usual = child(build.root, path.strip(":").replace(":", "/"))
        return [child(folder, BUILD_NAME) for folder in folders[:1] or [usual]]

    def _artifacts(self, build: Build, dependency: Dependency, unread: list[str]) -> tuple[str, ...]:
        if dependency.kind == "artifact":
            return (dependency.name,)
        name, _, alias = dependency.name.partition(".")
        path = child(build.root, f"gradle/{name}.versions.toml")
        catalog = cast("Catalog | None", self._project.facts("gradle-catalog", path))
        if catalog and catalog.problem:
            unread.append(path)
        return catalog.aliases.get(accessor(alias.removesuffix(".get")), ()) if catalog else ()
