"""A change as git has it, and as the graph has it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from groundplan.graph.locations import FILE_NAME
from groundplan.graph.store import Graph
from groundplan.graph.stores import Stores
from groundplan.graph.workspace import Workspace
from groundplan.model.errors import InputError
from groundplan.queries.changes import Comparison, compare
from groundplan.repository.commit_files import CommitFiles
from groundplan.repository.git import Git
from groundplan.repository.history import refs_named


class Change:
    """What judges it comes from `base`. What it did is the difference from `before`, the merge base."""

    def __init__(self, workspace: Workspace, base: str, head: str) -> None:
        self.workspace = workspace
        self.git = clone_of(workspace)
        files = cache(partial(CommitFiles, self.git))
        self.base, self.head = files(commit_of(self.git, base)), files(commit_of(self.git, head))
        self.before = files(self.git.merge_base(self.base.commit, self.head.commit))
        self.paths = self.before.differences(self.head)
        self._graphs: dict[str, Graph] = {}

    def graph(self, side: CommitFiles) -> Graph:
        if side.commit not in self._graphs:
            self._graphs[side.commit] = self.workspace.graph(side.commit)
        return self._graphs[side.commit]

    @cached_property
    def comparison(self) -> Comparison:
        """Of the static graphs: what was observed at run time is no part of a change."""
        return compare(*[self.workspace.static_graph(side.commit) for side in (self.before, self.head)])

    def verb(self, path: str) -> str:
        if path not in self.before.versions:
            return "added"
        return "changed" if path in self.head.versions else "removed"


def commit_of(git: Git, revision: str) -> str:
    """Whoever may push a tag named `main` could otherwise choose the base, and so the mandate."""
    commit = git.commit_id(revision)
    refs = {} if commit == revision else refs_named(git, revision)
    if len(set(refs.values())) > 1:
        raise InputError(f"{revision!r} is ambiguous; name one of {', '.join(refs)}")
    return commit


def base_of(git: Git, revision: str | None) -> str | None:
    """By default, the tip of the main branch."""
    return commit_of(git, revision) if revision else git.default_tip()


def clone_of(workspace: Workspace) -> Git:
    if workspace.git is None:
        raise InputError("this needs a clone, and there is none here; pass -C with its folder.")
    return workspace.git


@contextmanager
def trusted(workspace: Workspace, is_named: bool) -> Iterator[Workspace]:
    """The store that the caller named, or else a new one: the worker could have written the clone's own."""
    if is_named:
        yield workspace
        return
    with TemporaryDirectory(prefix="groundplan-") as folder:
        stores = Stores(Path(folder) / FILE_NAME)
        with Workspace.over(stores, workspace.repository, clone_of(workspace)) as private:
            private.activity = workspace.activity
            yield private
