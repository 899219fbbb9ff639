"""Which files each of tach's modules holds: a file belongs to the nearest module above it."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable

from pathspec import GitIgnoreSpec

from groundplan.queries.rules.foreign.tach_project import ROOT, Module, Project
from groundplan.queries.rules.scene import Scene
from groundplan.repository.globs import is_literal, matches

_PYTHON = "**/*.py"
_MANIFESTS = ("pyproject.toml", "setup.py", "requirements.txt")


def name_matches(pattern: str, name: str) -> bool:
    return matches(tuple(pattern.split(".")), name.split("."))


def source_roots(scene: Scene, folder: str, project: Project) -> list[str]:
    """Each ends in a slash, unless it is the repository's own root."""
    patterns = [
        posixpath.normpath(posixpath.join(folder, root.replace("\\", "/"))) for root in project.source_roots
    ]
    found = (b for p in patterns for b, _ in scene.folders.matching([] if p == "." else p.split("/")))
    return [f"{branch.name}/".lstrip("/") for branch in found if branch.children]


def _distribution_of(root: str, paths: Collection[str]) -> str:
    """The nearest folder with a manifest, at or above a source root."""
    folder = root.rstrip("/")
    while folder and not any(f"{folder}/{name}" in paths for name in _MANIFESTS):
        folder = posixpath.dirname(folder)
    return folder


class Exclusions:
    def __init__(self, folder: str, patterns: Collection[str]) -> None:
        self._prefix = f"{folder}/".lstrip("/")
        self._spec = GitIgnoreSpec.from_lines(patterns)

    def __contains__(self, path: str) -> bool:
        return self._spec.match_file(path.removeprefix(self._prefix))

    def outermost(self, path: str) -> str:
        """The largest excluded folder around an excluded file, or else the file."""
        parts = path.split("/")
        folders = ("/".join(parts[:count]) for count in range(self._prefix.count("/") + 1, len(parts)))
        return next((folder for folder in folders if f"{folder}/" in self), path)


class Modules:
    def __init__(
        self, scene: Scene, roots: list[str], excluded: Exclusions, declared: Iterable[Module]
    ) -> None:
        self._roots = roots
        self._places: dict[str, set[str]] = defaultdict(set)  # By dotted name, its folders and files.
        self._names: dict[str, str] = {}
        self._excluded: set[str] = set()
        for path in scene.paths:
            root = max((root for root in roots if path.startswith(root)), key=len, default=None)
            if root is not None and path.endswith(".py"):
                if path in excluded:
                    self._excluded.add(excluded.outermost(path))
                else:
                    self._place(root, path)
        self._importable = set(self._names.values()) - {""}
        self.missing: list[str] = []
        self.declared: dict[str, Module] = {}
        for module in declared:
            for pattern in module.paths or (module.path,):
                self.declared |= dict.fromkeys(self._matching(pattern), module)
        self.declared.setdefault(ROOT, Module(ROOT, depends_on=()))
        self.holders = {path: self._nearest(name) for path, name in self._names.items()}
        self._distributions: dict[str, set[str]] = defaultdict(set)
        by_root = {root: _distribution_of(root, scene.paths) for root in roots}
        for path, name in self.holders.items():
            self._distributions[name].add(by_root[max(filter(path.startswith, roots), key=len)])

    def are_shipped_apart(self, name: str, other: str) -> bool:
        """tach takes an import between two distributions for a third party's, and does not judge it."""
        return self._distributions[name].isdisjoint(self._distributions[other])

    def holder_of(self, imported: str) -> str | None:
        """The module of the file that an absolute import loads, if that is under the source roots."""
        names = (imported, imported.rpartition(".")[0])
        return next((self._nearest(name) for name in names if name in self._importable), None)

    def selectors(self, names: Collection[str]) -> list[str]:
        """For just the files of these modules. A later selector overrides an earlier one."""
        found = [root + _PYTHON for root in self._roots] if ROOT in names else []
        for name in sorted(self.declared.keys() - {ROOT}):
            if (name in names) != (self._nearest(name.rpartition(".")[0]) in names):
                found += self._own_selectors(name, name in names)
        starts = tuple(selector.removesuffix(_PYTHON) for selector in found)
        return found + [f"!{path}" for path in sorted(self._excluded) if path.startswith(starts)]

    def each_apart(self, names: Iterable[str]) -> list[str]:
        """As `selectors`, but no module's files are covered by another's selector."""
        return [
            selector
            for name in sorted(names, key=lambda name: name.removeprefix(ROOT))
            for selector in self.selectors([name])
        ]

    def _own_selectors(self, name: str, is_wanted: bool) -> list[str]:
        places = sorted(self._places[name])
        if is_wanted:
            return [place if place.endswith(".py") else f"{place}/{_PYTHON}" for place in places]
        return [f"!{place}" for place in places]

    def _place(self, root: str, path: str) -> None:
        parts = path.removeprefix(root).removesuffix(".py").split("/")
        for count in range(1, len(parts)):
            self._places[".".join(parts[:count])].add(root + "/".join(parts[:count]))
        if parts[-1] == "__init__":
            parts.pop()
        else:
            self._places[".".join(parts)].add(path)
        self._names[path] = ".".join(parts)

    def _matching(self, pattern: str) -> list[str]:
        if pattern in (ROOT, "."):
            return [ROOT]
        if not is_literal(pattern):
            return [n for n in self._places if n in self._importable and name_matches(pattern, n)]
        if pattern not in self._places:
            self.missing.append(pattern)
            return []
        return [pattern]

    def _nearest(self, name: str) -> str:
        while name and name not in self.declared:
            name = name.rpartition(".")[0]
        return name or ROOT
