"""One snapshot as rules see it. What one rule looked up is kept for the next."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from groundplan.graph.store import Graph
from groundplan.graph.workspace import Workspace
from groundplan.model.errors import InputError
from groundplan.model.graph import EdgeKind, Node, NodeKind
from groundplan.model.ids import COMPONENT_PREFIX, package_id
from groundplan.queries.nodes import nodes_in
from groundplan.queries.rules.links import Links
from groundplan.queries.rules.trees import Branch, family_of, folder_tree, module_tree

if TYPE_CHECKING:
    from groundplan.queries.components import Component
    from groundplan.queries.rules.selectors import Part


class Scene:
    def __init__(self, workspace: Workspace, graph: Graph, before: "Scene | None" = None) -> None:
        self.workspace = workspace
        self.graph = graph
        self.before = before  # The merge base, when a change is judged.
        self.links = Links(graph)
        self.selected: dict[tuple[str, str], list[Part]] = {}
        self.views: dict[object, Any] = {}
        self._modules: dict[str, Branch] = {}
        self._symbols: dict[str, list[str]] = {}
        self._ids: dict[str, list[str]] = {}

    @cached_property
    def paths(self) -> frozenset[str]:
        return frozenset([path for path in self.graph.files() if not path.startswith(COMPONENT_PREFIX)])

    @cached_property
    def folders(self) -> Branch:
        return folder_tree(self.paths)

    @cached_property
    def families(self) -> dict[str, str]:
        """The files of code, each with the family of its language."""
        by_extension = cache(family_of)
        return {path: family for path in self.paths if (family := by_extension(path[path.rfind(".") :]))}

    @cached_property
    def namesakes(self) -> dict[str, str]:
        """The third-party packages that are named as a top-level Python package here is, with its file."""
        folders = {path.rpartition("/")[0] for path in self.paths if path.endswith("/__init__.py")}
        tops = {
            name: f"{folder}/__init__.py"
            for folder in sorted(folders)
            for parent, _, name in [folder.rpartition("/")]
            if parent not in folders
        }
        # What lies in a source folder is top-level too, though it be one file or a namespace package.
        for path in sorted(path for path in self.paths if "/src/" in path and path.endswith(".py")):
            tops.setdefault(path.rpartition("/src/")[2].partition("/")[0].removesuffix(".py"), path)
        own = {package_id("pypi", name.lower().replace("_", "-")): path for name, path in tops.items()}
        return {package: own[package] for package in sorted(self.graph.nodes(own))}

    def modules(self, top: str) -> Branch:
        if top not in self._modules:
            self._modules[top] = module_tree(self.families, top)
        return self._modules[top]

    @cached_property
    def file_nodes(self) -> dict[str, Node]:
        return self.graph.nodes(self.paths)

    def symbols(self, ids: Iterable[str]) -> list[str]:
        """Those in the files among these ids."""
        files = self.paths.intersection(ids)
        if missing := files - self._symbols.keys():
            self._symbols |= {path: [] for path in missing}
            for node in nodes_in(self.graph, missing):
                if node.path and node.kind is not NodeKind.FILE:
                    self._symbols[node.path].append(node.id)
        return [symbol for path in files for symbol in self._symbols[path]]

    def ids_starting(self, prefix: str) -> list[str]:
        if prefix not in self._ids:
            self._ids[prefix] = sorted(i for i in self.graph.ids_containing(prefix) if i.startswith(prefix))
        return self._ids[prefix]

    @cached_property
    def components(self) -> "list[Component]":
        from groundplan.queries.components import components

        return components(self.graph)

    @cached_property
    def holders(self) -> dict[str, str]:
        """The component of each file that has one."""
        links = self.graph.outgoing([component.id for component in self.components], [EdgeKind.CONTAINS])
        return {link.target: link.source for link in links}

    def members(self, component: str) -> frozenset[str]:
        return frozenset([path for path, holder in self.holders.items() if holder == component])

    @cached_property
    def owned(self) -> dict[str, set[str]]:
        """The files of each owner."""
        from groundplan.queries.owners import owning_links

        files = defaultdict(set)
        for path, links in owning_links(self.graph, self.paths).items():
            for link in links:
                files[link.source].add(path)
        return dict(files)

    def read(self, paths: Collection[str]) -> dict[str, bytes]:
        """The content of those of the files that the snapshot has."""
        git, files = self.workspace.git, self.graph.files()
        blobs = {path: files[path].blob for path in paths if path in self.paths}
        if not blobs:
            return {}
        if git is None:
            raise InputError(
                f"reading {min(blobs)} needs a clone, and there is none here; pass -C with its folder."
            )
        found = git.blobs(self.graph.info.commit).read(set(blobs.values()))
        contents = {path: found[blob] for path, blob in blobs.items() if blob in found}
        for path in sorted(blobs.keys() - contents.keys()):
            file = git.root / path if git.root and self.graph.info.is_work_tree else None
            if file is None or file.is_symlink() or not file.is_file():
                raise InputError(f"{path} cannot be read; it must be a regular file that git has in full.")
            contents[path] = file.read_bytes()
        return contents
