"""Maven projects: what each inherits from its parents, and which others it sees."""

import re
from typing import NamedTuple, cast

from groundplan.extractors.languages.java.poms import Dependency, Pom, read_pom
from groundplan.extractors.languages.nominal.manifests import LinkedManifestExtractor
from groundplan.extractors.languages.nominal.types import Module
from groundplan.extractors.languages.shared.paths import child, folder_of, joined, shared_folders
from groundplan.extractors.languages.shared.reach import reachable
from groundplan.extractors.project import Project

POM_NAME = "pom.xml"
_PROPERTY = re.compile(r"\$\{([^}]+)\}")
_MAX_NESTING = 8
_MAX_NAME_LENGTH = 300


class Effective(NamedTuple):
    """A project with what it inherits, and with its properties filled in."""

    group: str = ""
    dependencies: tuple[Dependency, ...] = ()
    sources: str = ""
    test_sources: str = ""
    unread: str = ""


def _announcement(artifact: str) -> str:
    return f"maven project {artifact}"


class Maven:
    def __init__(self, project: Project) -> None:
        self._project = project

    def effective(self, path: str) -> Effective:
        return self._project.remember(self._effective, path, otherwise=Effective(unread=path))

    def module(self, path: str) -> Module:
        return self._project.remember(self._module, path, otherwise=Module(path, unread=path))

    def cycle_at(self, path: str) -> str:
        if path in reachable(path, self._parent):
            return "it is among its own parents"
        return "it is among its own modules" if path in reachable(path, self._children) else ""

    def _pom(self, path: str) -> Pom | None:
        return cast("Pom | None", self._project.facts("maven", path))

    def _pom_at(self, path: str, relative: str) -> str:
        found = joined(folder_of(path), relative.replace("\\", "/"))
        return "" if found is None else found if found.endswith(".xml") else child(found, POM_NAME)

    def _children(self, path: str) -> tuple[str, ...]:
        pom = self._pom(path)
        return tuple(self._pom_at(path, module) for module in pom.modules) if pom else ()

    def _parent(self, path: str) -> tuple[str, ...]:
        pom = self._pom(path)
        if pom is None or pom.parent is None:
            return ()
        group, artifact, relative = pom.parent
        beside = self._pom_at(path, relative) if relative else ""
        found = self._pom(beside)
        if found and (found.artifact == artifact or found.problem):
            return (beside,)
        announcers = self._project.announcers(_announcement(artifact))
        return _nearest(path, [p for p in announcers if (other := self._pom(p)) and other.group == group])

    def _effective(self, path: str) -> Effective:
        line = [path, *reachable(path, self._parent)]
        poms = {name: self._pom(name) or Pom(problem="unread") for name in line}
        own = poms[path]
        if self._parent(line[-1]) or self.cycle_at(path):
            return Effective(own.group, unread=path)
        properties = {
            name: value for pom in reversed(poms.values()) for name, value in pom.properties.items()
        }
        properties |= {"project.groupId": own.group, "pom.groupId": own.group, "groupId": own.group}
        properties |= {"project.artifactId": own.artifact, "basedir": ".", "project.basedir": "."}
        if own.parent:
            properties |= {
                "project.parent.groupId": own.parent[0],
                "project.parent.artifactId": own.parent[1],
            }
        fill = _Filler(properties)
        return Effective(
            fill(own.group),
            tuple((fill(g), fill(a), passed) for pom in poms.values() for g, a, passed in pom.dependencies),
            fill(next((pom.sources for pom in poms.values() if pom.sources), "")),
            fill(next((pom.test_sources for pom in poms.values() if pom.test_sources), "")),
            next((name for name, pom in poms.items() if pom.problem), path if fill.gave_up else ""),
        )

    def _own_project(self, path: str, group: str, artifact: str) -> tuple[str, ...]:
        # Every source file depends on these look-ups, and a lone project needs none for each dependency.
        if len(self._project.files_named(POM_NAME)) == 1:
            return ()
        announcers = self._project.announcers(_announcement(artifact))
        return _nearest(path, [other for other in announcers if self.effective(other).group == group])

    def _module(self, path: str) -> Module:
        def given(by: str) -> list[tuple[str, str]]:
            return [(g, a) for g, a, passed in self.effective(by).dependencies if passed or by == path]

        sees = reachable(path, lambda by: tuple(p for d in given(by) for p in self._own_project(by, *d)))
        outside = [d for by in (path, *sees) for d in given(by) if not self._own_project(by, *d)]
        packages = tuple(dict.fromkeys(f"{g}/{a}" for g, a in outside if g and a and "${" not in g + a))
        return Module(path, sees, packages, self.effective(path).unread)


def _nearest(path: str, others: list[str]) -> tuple[str, ...]:
    return (max(others, key=lambda other: shared_folders(path, other)),) if others else ()


class _Filler:
    """Fills in properties. A text that nests too deeply or grows too long stays as it was written."""

    def __init__(self, properties: dict[str, str]) -> None:
        self._properties = properties
        self.gave_up = False

    def __call__(self, written: str) -> str:
        text = written
        for _ in range(_MAX_NESTING + 1):
            filled = _PROPERTY.sub(lambda found: self._properties.get(found[1], found[0]), text)
            if filled == text:
                return text
            if len(filled) > _MAX_NAME_LENGTH:
                break
            text = filled
        self.gave_up = True
        return written


POM = LinkedManifestExtractor(
    Pom, read_pom, lambda project: Maven(project).cycle_at, lambda pom: (_announcement(pom.artifact),)
)
