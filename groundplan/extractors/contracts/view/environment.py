"""What the deployment files give the component in which a source file runs."""

from collections.abc import Iterable
from functools import cached_property

from groundplan.extractors.components.catalog import Components
from groundplan.extractors.contracts.view.registration import SERVED_SETTINGS, SETTINGS
from groundplan.extractors.contracts.view.texts import (
    HOLE,
    Origin,
    Text,
    Texts,
    bounded,
    changed,
    hole,
    joined,
    literal,
)
from groundplan.extractors.languages.shared.paths import name_of
from groundplan.extractors.project import Project
from groundplan.model.patterns import lazy_pattern

MAX_PLACEHOLDER_DEPTH = 4

_PLACEHOLDER = lazy_pattern(r"\$\{([^{}:]+)(?::((?:[^{}]|\{[^{}]*\})*))?\}")
_SEPARATORS = lazy_pattern(r"[\W_]+")
_UNFILLED = lazy_pattern(r"\$\{[^{}]*\}")


class Environment:
    def __init__(self, project: Project, path: str) -> None:
        self.components = Components(project)
        self._project = project
        self._path = path

    @cached_property
    def component(self) -> str | None:
        return self.components.of_file(self._path)

    def variable(self, name: str) -> Texts:
        values = self.components.environment(self.component).get(name, ()) if self.component else ()
        found = tuple(
            Text(_UNFILLED.sub(HOLE, value), f"{name} depends on {part[0]}" if part else "", Origin.SETTING)
            for value in values
            if not _UNFILLED.fullmatch(value)
            for part in [_UNFILLED.search(value)]
        )
        return found or hole(f"no deployment file sets the environment variable {name}", Origin.UNSET)

    def setting(self, key: str, depth: int = 0) -> Texts:
        """A key of Spring's or .NET's configuration. The environment wins over the settings files."""
        wanted = relaxed(key)
        names = self.components.environment(self.component) if self.component else ()
        found = [text for name in names if relaxed(name) == wanted for text in self.variable(name)]
        for written in () if found else self._settings.get(wanted, ()):
            found += changed(self.placeholders(written, depth + 1), str.strip)
        given = bounded(text._replace(origin=Origin.SETTING) for text in found if text.value != HOLE)
        return given or hole(f"nothing in the repository sets {key}", Origin.UNSET)

    def placeholders(self, text: str, depth: int = 0) -> Texts:
        """Fills in each of Spring's `${key:default}`."""
        if depth > MAX_PLACEHOLDER_DEPTH:
            return hole("its settings refer to each other")
        first, *rest = _PLACEHOLDER.split(text)
        parts = [literal(first)]
        for key, default, following in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            value = self.setting(key, depth)
            uses_default = default is not None and value[0].origin is Origin.UNSET
            parts += self.placeholders(default, depth + 1) if uses_default else value, literal(following)
        return joined(part for part in parts if part != literal(""))

    @cached_property
    def _settings(self) -> dict[str, list[str]]:
        """What a configuration server gives wins over the application's own files."""
        project = self._project
        served = [
            p for p in project.announcers(SERVED_SETTINGS) if self.component in configured_by(project, p)
        ]
        return _read(project, SETTINGS, _own_files(project).get(self.component, ())) | _read(
            project, SERVED_SETTINGS, served
        )


def configured_by(project: Project, path: str) -> list[str]:
    """The components to which a Spring Cloud Config server gives a file, going by its name."""
    by_name: dict[str, list[str]] = project.remember(_by_application_name, project, otherwise={})
    return by_name.get(name_of(path).rpartition(".")[0], [])


def _by_application_name(project: Project) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for component, paths in _own_files(project).items():
        for name in _read(project, SETTINGS, paths).get(relaxed("spring.application.name"), ()):
            found.setdefault(name, []).extend(filter(None, [component]))
    return found


def _own_files(project: Project) -> dict[str | None, list[str]]:
    found: dict[str | None, list[str]] = {}
    for path in project.announcers(SETTINGS):
        if "/src/test/" not in f"/{path}":
            found.setdefault(Components(project).of_file(path), []).append(path)
    return found


def _read(project: Project, extractor: str, paths: Iterable[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for key, value in (pair for path in paths for pair in project.facts(extractor, path) or ()):
        found.setdefault(relaxed(key), []).append(value)
    return found


def relaxed(key: str) -> str:
    """`users.base-url`, `Users:BaseUrl` and `USERS__BASEURL` are one key."""
    return _SEPARATORS.sub("", key).lower()
