"""Builds one snapshot from the nearest one that is stored, in one transaction."""

import sqlite3
from collections.abc import Callable, Collection
from contextlib import closing
from typing import NamedTuple

from groundplan.extractors.keys import offer_key
from groundplan.extractors.protocol import BODY
from groundplan.extractors.registry import ANALYSIS_VERSION
from groundplan.graph.build.cache import FactsCache, ReadsCache, prepare_cache
from groundplan.graph.build.components import DERIVED, ComponentSlices
from groundplan.graph.build.facts import extract_all
from groundplan.graph.build.keys import Interface, interface_of, layout_changes
from groundplan.graph.build.pool import in_batches, run_batches, workers_for
from groundplan.graph.build.problems import INTERNAL_ERROR, MISSING_BLOB, SUBMODULE, SYMLINK
from groundplan.graph.build.resolution import Resolved, Resolver
from groundplan.graph.build.results import IndexResult, Progress
from groundplan.graph.build.sources import TreeSources, claimants
from groundplan.graph.collector import collect_earlier_builds, collector_paused
from groundplan.graph.packing import digest_of
from groundplan.graph.sqlite.graph import SqliteGraph
from groundplan.graph.sqlite.snapshots import find_snapshot, list_slices
from groundplan.graph.sqlite.store import SqliteStore
from groundplan.graph.sqlite.writer import SnapshotWriter
from groundplan.graph.store import Graph
from groundplan.model.snapshot import SnapshotInfo
from groundplan.repository.blobs import Blobs
from groundplan.repository.git import Commit
from groundplan.repository.tree import Tree

# Resolution is shared out by the size of the packed facts.
_BATCH_BYTES = 96 * 1024
_BYTES_PER_FILE = 100


class Target(NamedTuple):
    """The snapshot to build."""

    repository: str
    key: str
    commit: Commit
    tree: Tree
    blobs: Blobs


def build(
    store: SqliteStore, target: Target, is_current: Callable[[Graph], bool], progress: Progress
) -> IndexResult:
    with store.database.writing() as db, collector_paused():
        # Another indexer may have built it while this one waited for its turn.
        if (stored := store.graph(target.repository, target.key)) and is_current(stored):
            return IndexResult(stored.info, 0, 0)
        collect_earlier_builds()
        prepare_cache(db)
        return _Build(store, db, target, progress).run()


class _Build:
    def __init__(
        self, store: SqliteStore, db: sqlite3.Connection, target: Target, progress: Progress
    ) -> None:
        self._target = target
        self._tree = target.tree
        self._progress = progress
        self._facts = FactsCache(db, target.repository)
        self._reads = ReadsCache(db)
        self._sources = TreeSources(target.tree, self._facts)
        base_key = self._reads.base_key(target.repository, (target.commit.id, *target.commit.parents))
        self._base = base = find_snapshot(db, target.repository, base_key) if base_key else None
        listing = list_slices(db, base.slices) if base else []
        self._base_files = {row[1]: row for row in listing}
        derived = [path for _, path, blob, _ in listing if blob.startswith(DERIVED)]
        self._base_components = {path: self._base_files.pop(path) for path in derived}
        self._base_graph = SqliteGraph(store.database, base) if base else None
        self._base_diagnostics = self._base_graph.diagnostics() if self._base_graph else []
        self._contents = {path: content for _, path, _, content in self._base_files.values()}
        self._writer = SnapshotWriter(db, base)

    def run(self) -> IndexResult:
        changed = self._changed_paths()
        removed = self._contents.keys() - self._tree.blobs.keys()
        extracted = self._extract(changed)
        components = ComponentSlices(self._sources)
        stale = changed | self._affected_paths(changed, removed, components.interface)
        self._writer.remove(removed | (self._base_components.keys() - components.paths))
        resolved = self._resolve(sorted(stale), components)
        self._state_components(components)
        target = self._target
        info = SnapshotInfo(
            repository=target.repository,
            key=target.key,
            commit=target.commit.id,
            digest=digest_of(map(self._contents.__getitem__, [*self._tree.blobs, *components.paths])),
            analysis=ANALYSIS_VERSION,
            parents=target.commit.parents,
            committed_at=target.commit.committed_at,
            subject=target.commit.subject,
            files=len(self._tree.blobs),
        )
        snapshot = self._writer.finish(info)
        self._reads.add_base(snapshot)
        self._facts.finish(snapshot)
        return IndexResult(info, extracted, resolved)

    def _changed_paths(self) -> set[str]:
        """The files whose own facts may differ from the base's."""
        blobs, before = self._tree.blobs, self._base_files
        changed = {path for path, blob in blobs.items() if path not in before or before[path][2] != blob}
        # A file can become a symbolic link and keep its blob.
        was_special = {d.path for d in self._base_diagnostics if d.code in (SYMLINK, SUBMODULE)}
        # A blob may have arrived since, and a resolver that failed may not have recorded all that it read.
        unsettled = {d.path for d in self._base_diagnostics if d.code in (MISSING_BLOB, INTERNAL_ERROR)}
        return changed | {
            path for path in unsettled | (was_special ^ self._tree.special.keys()) if path in blobs
        }

    def _extract(self, changed: set[str]) -> int:
        tree, facts = self._tree, self._facts
        others_are_cached = self._base and self._base.id == facts.latest_snapshot and not facts.is_sweep_due
        paths = changed if others_are_cached else tree.blobs
        wanted = [(tree.blobs[path], name, path) for path in paths for name in claimants(tree, path)]
        missing = facts.claim([(blob, name) for blob, name, _ in wanted])
        sizes = self._target.blobs.sizes({blob for blob, _ in missing} - tree.unread.keys()) | tree.unread
        done = set()
        with closing(extract_all(self._target.blobs, missing, sizes)) as batches:
            for batch in batches:
                for extracted in batch:
                    facts.add(extracted)
                    done.add(extracted.key)
                if batch:
                    self._progress("Extracting", len(done), len(missing))
        return len({path for blob, name, path in wanted if (blob, name) in done})

    def _affected_paths(self, changed: set[str], removed: set[str], surveyed: Interface) -> set[str]:
        """The files that stay, but read something that changed."""
        touched = changed | removed
        numbers = {path: self._base_files[path][0] for path in touched if path in self._base_files}
        if len(numbers) == len(self._base_files):
            return set()
        keys = set(layout_changes(self._contents, self._tree.blobs, removed | (changed - numbers.keys())))
        keepers = (number for number, _, blob, _ in self._base_components.values() if blob != DERIVED)
        keys.update(key for key, _ in surveyed ^ frozenset().union(*map(self._reads.interface, keepers)))
        for path in touched:
            before = self._reads.interface(numbers[path]) if path in numbers else frozenset()
            after = self._interface(path) if path in changed else frozenset()
            keys.update(key for key, _ in before ^ after)
        bodies = {offer_key(name, path, BODY) for path in changed for name in claimants(self._tree, path)}
        every_slice = (row[0] for row in self._base_files.values())
        readers = self._reads.body_readers(keys & bodies)
        readers.update(self._reads.readers(every_slice, keys - bodies))
        return {path for number, path, _, _ in self._base_files.values() if number in readers} - touched

    def _interface(self, path: str) -> Interface:
        found = ((name, self._sources.extraction(name, path)) for name in claimants(self._tree, path))
        return interface_of(path, ((name, extraction) for name, extraction in found if extraction))

    def _resolve(self, paths: Collection[str], components: ComponentSlices) -> int:
        blobs = self._tree.blobs
        sizes = self._facts.sizes_of({blobs[path] for path in paths})
        batches = in_batches(
            ((path, sizes.get(blobs[path], 0) + _BYTES_PER_FILE) for path in paths), _BATCH_BYTES
        )
        workers = workers_for(batches)
        sources = self._sources if workers == 1 else TreeSources(self._tree, self._facts.load(blobs.values()))
        components.offer_to(sources)
        done = claimed = 0
        with closing(run_batches(Resolver(sources), batches, workers)) as results:
            for batch in results:
                for resolved in batch:
                    self._put(resolved)
                    components.note(resolved)
                    claimed += resolved.is_claimed
                done += len(batch)
                self._progress("Resolving", done, len(paths))
        return claimed

    def _state_components(self, components: ComponentSlices) -> None:
        for resolved in components.resolve(self._base_graph, self._base_components):
            packed = resolved.rows.packed
            self._contents[packed.path] = packed.content
            if self._base_components.get(packed.path, ())[2:] != (packed.blob, packed.content):
                self._put(resolved)

    def _put(self, resolved: Resolved) -> None:
        number = self._writer.put(resolved.rows)
        self._reads.add(number, resolved.interface, resolved.reads)
        if resolved.body_reads:
            self._reads.add_body_reads(number, resolved.body_reads)
        self._contents[resolved.rows.packed.path] = resolved.rows.packed.content
