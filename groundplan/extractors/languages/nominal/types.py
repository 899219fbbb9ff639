"""Finds a top-level type by its name, as the modules of the build let one file see it."""

from collections.abc import Callable
from typing import Final, NamedTuple

from groundplan.extractors.languages.nominal.facts import (
    NominalFlag,
    full_name_key,
    namespace_announcement,
    pairs,
    type_announcement,
)
from groundplan.extractors.languages.shared.declarations import Declarations
from groundplan.extractors.languages.shared.paths import folder_of, name_of, shared_folders
from groundplan.extractors.languages.shared.values import UNKNOWN, Kind, Value, Values, found_by
from groundplan.extractors.project import Project
from groundplan.model.confidence import Method


class Tier:
    """Which of a module's sets of source a folder belongs to."""

    MAIN: Final = 0
    OTHER: Final = 1
    TEST: Final = 2


class Module(NamedTuple):
    """What is compiled together."""

    name: str = ""  # The path of its manifest, or of where that would be. Empty outside any module.
    sees: tuple[str, ...] = ()  # The modules that it depends on, the nearest first.
    packages: tuple[str, ...] = ()  # Its declared outside dependencies.
    unread: str = ""  # A malformed manifest that would have told more.
    tier: int = Tier.MAIN
    borrows: tuple[str, ...] = ()  # Prefixes of the paths elsewhere that it compiles as its own.


class Types:
    def __init__(
        self, project: Project, language: str, declarations: Declarations, module_at: Callable[[str], Module]
    ) -> None:
        self._project = project
        self._language = language
        self._declarations = declarations
        self._module_at = module_at

    def module_of(self, path: str) -> Module:
        return self._project.remember(self._module_at, folder_of(path), otherwise=Module())

    def named(self, name: str) -> dict[str, list[Value]]:
        """Every top-level type with this simple name, by namespace."""
        return self._project.remember(self._named, name, otherwise={})

    def has_namespace(self, namespace: str) -> bool:
        return bool(self._project.announcers(namespace_announcement(self._language, namespace)))

    def full_name(self, class_: Value) -> tuple[str, ...]:
        """The namespace and the name of the top-level type that holds a declaration."""
        key = full_name_key(class_.name.partition(".")[0])
        return self._declarations.names(class_.path, key) or ("", "")

    def find(self, path: str, namespace: str, name: str) -> Values:
        """Empty if the file sees no such type, and UNKNOWN if nothing decides between several."""
        candidates = self.named(name).get(namespace)
        if not candidates:
            return ()
        if len(candidates) == 1 and folder_of(candidates[0].path) == folder_of(path):
            return (candidates[0],)
        return self._project.remember(self._find, folder_of(path), namespace, name, otherwise=UNKNOWN)

    def stray(self, namespace: str, name: str) -> Values:
        """A type that the manifests do not show to be visible, for when they may not tell all."""
        candidates = self.named(name).get(namespace)
        return found_by(self._one(candidates), Method.GUESSED_ROOT) if candidates else ()

    def is_visible(self, path: str, other: str) -> bool:
        return self._distance(self.module_of(path), other) is not None

    def parts(self, class_: Value) -> Values:
        """The declarations of a partial top-level class, the main one first."""
        namespace, name = self.full_name(class_)
        home = self.module_of(class_.path)
        found = [
            part
            for part in self.named(name).get(namespace, ())
            if self._declarations.flags(part) & NominalFlag.PARTIAL
            if self.module_of(part.path).name == home.name or part.path.startswith(home.borrows)
        ]
        return tuple(sorted(found, key=_main_part_first))

    def _named(self, name: str) -> dict[str, list[Value]]:
        key = type_announcement(self._language, name)
        found: dict[str, list[Value]] = {}
        for path in self._project.announcers(key):
            for namespace, qualified_name in dict.fromkeys(pairs(self._declarations.names(path, key))):
                found.setdefault(namespace, []).append(Value(Kind.CLASS, path, qualified_name))
        return found

    def _find(self, folder: str, namespace: str, name: str) -> Values:
        home = self.module_of(f"{folder}/")
        ranked: dict[tuple[int, int, int], list[Value]] = {}
        for candidate in self.named(name)[namespace]:
            distance = self._distance(home, candidate.path)
            if distance is not None:
                shared = 0 if distance else shared_folders(f"{folder}/", candidate.path)
                rank = distance, -shared, self.module_of(candidate.path).tier
                ranked.setdefault(rank, []).append(candidate)
        return self._one(ranked[min(ranked)]) if ranked else ()

    def _one(self, candidates: list[Value]) -> Values:
        first = candidates[0]
        parts = self.parts(first) if self._declarations.flags(first) & NominalFlag.PARTIAL else (first,)
        return parts[:1] if set(candidates) <= set(parts) else UNKNOWN

    def _distance(self, home: Module, path: str) -> int | None:
        theirs = self.module_of(path)
        if theirs.tier == Tier.TEST and home.tier == Tier.MAIN:
            return None
        if theirs.name == home.name or path.startswith(home.borrows):
            return 0
        if theirs.name in home.sees:
            return 1 + home.sees.index(theirs.name) + len(home.sees) * (theirs.tier == Tier.TEST)
        return None if home.name and theirs.name else 1 + 2 * len(home.sees)


def _main_part_first(part: Value) -> tuple[bool, str]:
    return name_of(part.path).rpartition(".")[0] != part.name, part.path
