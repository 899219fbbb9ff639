"""MSBuild projects: their references, packages and usings, with what they import. All conditions hold."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple, cast

from groundplan.extractors.languages.csharp.msbuild import MsBuildFile, read_msbuild
from groundplan.extractors.languages.nominal.manifests import LinkedManifestExtractor
from groundplan.extractors.languages.nominal.types import Module, Tier
from groundplan.extractors.languages.shared.paths import child, folder_of, joined, name_of, upwards
from groundplan.extractors.languages.shared.reach import reachable
from groundplan.extractors.project import Project

_ANNOUNCEMENT = "csharp project"
_AUTOMATIC = ("Directory.Build.props", "Directory.Build.targets", "Directory.Packages.props")
_THIS_FOLDER = "$(MSBuildThisFileDirectory)"
_TEST_NAME = re.compile(r"(?:Tests?|Specs)(?:\.\w+)?\.csproj$")
_TEST_PACKAGE = re.compile(r"xunit(?:\.v3)?$|nunit$|mstest|microsoft\.net\.test\.sdk", re.IGNORECASE)


class Evaluated(NamedTuple):
    """A project with all that it imports."""

    references: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    usings: tuple[str, ...] = ()
    borrows: tuple[str, ...] = ()
    unread: str = ""


class Projects:
    """The projects of one folder count as one, under the path of the first."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def at(self, folder: str) -> Module:
        path = next(filter(None, map(self._in_folder, upwards(folder))), "")
        return self._project.remember(self._module, path, otherwise=Module()) if path else Module()

    def evaluated(self, path: str) -> Evaluated:
        return self._project.remember(self._evaluate, path, otherwise=Evaluated())

    def cycle_at(self, path: str) -> str:
        if path in reachable(path, self._imports):
            return "it imports itself"
        is_project = path.endswith(".csproj")
        return "it references itself" if is_project and path in reachable(path, self._sure_references) else ""

    def _file(self, path: str) -> MsBuildFile | None:
        extractor = "csproj" if path.endswith(".csproj") else "msbuild"
        return cast("MsBuildFile | None", self._project.facts(extractor, path))

    def _all(self) -> dict[str, list[str]]:
        by_folder: dict[str, list[str]] = {}
        for path in self._project.announcers(_ANNOUNCEMENT):
            by_folder.setdefault(folder_of(path), []).append(path)
        return by_folder

    def _by_folder(self) -> dict[str, list[str]]:
        return self._project.remember(self._all, otherwise={})

    def _in_folder(self, folder: str) -> str:
        return self._by_folder().get(folder, [""])[0]

    def _named(self, file_name: str) -> list[str]:
        """The project that is known by its name alone, if only one has that name."""
        paths = self._project.files_named(file_name)
        return list(paths) if len(paths) == 1 and file_name.endswith(".csproj") else []

    def _referenced(self, project: str, stated_in: str, written: str) -> list[str]:
        path = _path(project, stated_in, written) or ""
        if "*" in path:
            return [
                p
                for paths in self._by_folder().values()
                for p in paths
                if fnmatchcase(p, path.replace("**/", "*"))
            ]
        if self._file(path):
            return [path]
        # Projects are often written where paths ignore case.
        alike = [p for paths in self._by_folder().values() for p in paths if p.lower() == path.lower()]
        return alike or self._named(name_of(written).rpartition(")")[2])

    def _sure_references(self, path: str) -> tuple[str, ...]:
        file = self._file(path)
        written = [r for r in file.references if r not in file.conditional and "*" not in r] if file else []
        return tuple(found for each in written for found in self._referenced(path, path, each))

    def _above(self, folder: str, name: str) -> Iterator[str]:
        return (path for around in upwards(folder) if self._file(path := child(around, name)))

    def _imports(self, path: str) -> tuple[str, ...]:
        file, folder, found = self._file(path), folder_of(path), []
        for written in file.imports if file else ():
            if "Above(" in written and (name := re.search(r"[\w.]+\.(?:props|targets)", written)):
                found += list(self._above(folder_of(folder), name[0]) if folder else ())[:1]
            elif (imported := _path(path, path, written)) and self._file(imported):
                found.append(imported)
        return tuple(found)

    def _evaluate(self, path: str) -> Evaluated:
        folder = folder_of(path)
        starts = [*self._by_folder()[folder], *(next(self._above(folder, name), "") for name in _AUTOMATIC)]
        paths = dict.fromkeys(p for start in starts for p in (start, *reachable(start, self._imports)))
        files = {name: file for name in paths if (file := self._file(name))}
        references = [
            found
            for name, file in files.items()
            for written in file.references
            for found in self._referenced(path, name, written)
        ]
        packages = [package for file in files.values() for package in file.packages]
        for name in (*packages, *(assembly for file in files.values() for assembly in file.assemblies)):
            references += self._named(f"{name}.csproj")
        sources = [_path(path, name, written) for name, file in files.items() for written in file.sources]
        return Evaluated(
            tuple(self._in_folder(folder_of(reference)) for reference in references),
            tuple(packages),
            tuple(part for file in files.values() for part in file.usings),
            tuple(
                s.partition("*")[0] for s in sources if s and not s.startswith((child(folder, "*")[:-1], "*"))
            ),
            next((name for name, file in files.items() if file.problem or self.cycle_at(name)), ""),
        )

    def _module(self, path: str) -> Module:
        own = self.evaluated(path)
        sees = () if own.unread == path else reachable(path, lambda other: self.evaluated(other).references)
        packages = dict.fromkeys(name for other in (path, *sees) for name in self.evaluated(other).packages)
        unread = next(filter(None, (self.evaluated(other).unread for other in (path, *sees))), "")
        file = self._file(path)
        is_test = _TEST_NAME.search(path) or (file and any(map(_TEST_PACKAGE.match, file.packages)))
        return Module(path, sees, tuple(packages), unread, Tier.TEST if is_test else Tier.OTHER, own.borrows)


def _path(project: str, stated_in: str, written: str) -> str | None:
    """An item's path starts from the project, even where an imported file states it."""
    if written.startswith(_THIS_FOLDER):
        return joined(folder_of(stated_in), written.removeprefix(_THIS_FOLDER).lstrip("/"))
    return None if "$(" in written else joined(folder_of(project), written)


PROJECT = LinkedManifestExtractor(
    MsBuildFile, read_msbuild, lambda project: Projects(project).cycle_at, lambda file: (_ANNOUNCEMENT,)
)
IMPORTED = LinkedManifestExtractor(MsBuildFile, read_msbuild, lambda project: Projects(project).cycle_at)
