"""Keeps the stores up to date with a clone. The builder is imported only when something must be built."""

from pathlib import Path

from xxhash import xxh3_128_hexdigest

from groundplan.extractors.registry import ANALYSIS_VERSION
from groundplan.graph.activity import Activity
from groundplan.graph.build.problems import MISSING_BLOB
from groundplan.graph.build.results import IndexResult
from groundplan.graph.sqlite.store import SqliteStore
from groundplan.graph.store import Graph, SnapshotStore
from groundplan.graph.transfer import transfer
from groundplan.model.errors import StoreUnavailableError
from groundplan.repository.blobs import Blobs
from groundplan.repository.edits import Edits
from groundplan.repository.git import Commit, Git
from groundplan.repository.status import Status

KEPT_WORK_TREES = 4


def is_current(graph: Graph, git: Git) -> bool:
    """False if building it again would give a better graph."""
    if graph.info.analysis < ANALYSIS_VERSION:
        return False
    unread = [diagnostic.path for diagnostic in graph.diagnostics() if diagnostic.code == MISSING_BLOB]
    return not unread or not git.blobs(graph.info.commit).sizes(
        [packed.blob for packed in graph.slices(unread)]
    )


def work_tree_key(head: str, edits: Edits) -> str:
    state = [(path, entry and (entry.blob, bool(entry.special))) for path, entry in sorted(edits.items())]
    return f"worktree:{xxh3_128_hexdigest(ascii((head, state)).encode())}" if edits else head


class Indexer:
    def __init__(self, git: Git, repository: str, local: SqliteStore, activity: Activity) -> None:
        self._git = git
        self._repository = repository
        self._local = local
        self._activity = activity

    def index_commit(self, commit: Commit, store: SnapshotStore) -> IndexResult:
        """Build a commit in the local store, and send it on if `store` is another."""
        result = self._build(commit, {}, self._git.blobs(commit.id))
        if store is not self._local:
            transfer(self.built(self._local, commit.id), self._local, store)
        return result

    def index_work_tree(self, head: str, status: Status) -> Graph:
        from tempfile import TemporaryDirectory

        # The files are hashed again as they are saved, so an edit made meanwhile cannot get the wrong id.
        with TemporaryDirectory(prefix="groundplan-") as folder:
            edits = self._git.edits(status, keep_in=Path(folder))
            result = self._build(self._git.commit(head), edits, self._git.blobs(head).including(Path(folder)))
        keys = self._local.work_tree_keys(self._repository)
        # They go several at a time, as each removal reads every snapshot's bitmaps.
        if len(keys) >= 2 * KEPT_WORK_TREES:
            self._local.drop(self._repository, keys[KEPT_WORK_TREES:])
        return self.built(self._local, result.info.key)

    def built(self, store: SnapshotStore, key: str) -> Graph:
        graph = store.graph(self._repository, key)
        if graph is None:
            raise StoreUnavailableError(f"snapshot {key} was removed as soon as it was built; ask again.")
        return graph

    def _build(self, commit: Commit, edits: Edits, blobs: Blobs) -> IndexResult:
        listed = self._git.start_tree(commit.id)
        from groundplan.graph.build.builder import Target, build

        tree = listed().edited(edits)
        target = Target(self._repository, work_tree_key(commit.id, edits), commit, tree, blobs)
        with self._activity.building() as progress:
            return build(self._local, target, lambda graph: is_current(graph, self._git), progress)
