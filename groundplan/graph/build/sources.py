"""The files of the snapshot being built, as resolvers see them. Each index is made when first asked for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Protocol

from groundplan.extractors.protocol import Extraction
from groundplan.extractors.registry import registrations_for
from groundplan.graph.build.facts import FactsKey, Outcome, unpack_extraction
from groundplan.graph.build.keys import announcement_term, folders_of
from groundplan.graph.build.problems import MISSING, Problem, internal_error
from groundplan.repository.tree import Tree


class Facts(Protocol):
    def outcome(self, key: FactsKey) -> Outcome | None: ...

    def announcing(self, term: int) -> Iterable[FactsKey]: ...


def claimants(tree: Tree, path: str) -> list[str]:
    """The extractors that read a file."""
    return [] if path in tree.special else [registration.name for registration in registrations_for(path)]


class TreeSources:
    def __init__(self, tree: Tree, facts: Facts) -> None:
        self.tree = tree
        self._facts = facts
        self._extractions: dict[tuple[str, str], Extraction[Any] | None] = {}
        self._in_hand: dict[tuple[str, str], Extraction[Any] | Problem] = {}
        self._announcers: dict[str, list[str]] = {}

    def is_file(self, path: str) -> bool:
        return path in self.tree.blobs

    def is_folder(self, path: str) -> bool:
        return path in self._folders

    def files_in(self, folder: str) -> Sequence[str]:
        return sorted(self._by_folder.get(folder, ()))

    def files_named(self, name: str) -> Sequence[str]:
        return sorted(self._by_name.get(name, ()))

    def extraction(self, extractor: str, path: str) -> Extraction[Any] | None:
        try:
            return self._extractions[extractor, path]
        except KeyError:
            is_claimed = self.is_file(path) and extractor in claimants(self.tree, path)
            found = self._unpack(extractor, path) if is_claimed else None
            extraction = self._extractions[extractor, path] = None if isinstance(found, Problem) else found
            return extraction

    def offer(self, extractor: str, path: str, extraction: Extraction[Any]) -> None:
        """Add facts that come from no one file."""
        self._extractions[extractor, path] = extraction

    def announcers(self, key: str) -> Sequence[str]:
        if key not in self._announcers:
            self._announcers[key] = sorted(
                {
                    path
                    for blob, extractor in self._facts.announcing(announcement_term(key))
                    for path in self._by_blob.get(blob, ())
                    if extractor in claimants(self.tree, path)
                }
            )
        return self._announcers[key]

    def read(self, extractor: str, path: str) -> Extraction[Any] | Problem:
        """The facts of the file to be resolved next. They stay only if a look-up asks for them."""
        found = self._extractions.get((extractor, path)) or self._unpack(extractor, path)
        self._in_hand = {(extractor, path): found}
        return found

    def _unpack(self, extractor: str, path: str) -> Extraction[Any] | Problem:
        if found := self._in_hand.get((extractor, path)):
            return found
        outcome = self._facts.outcome((self.tree.blobs[path], extractor)) or MISSING
        if isinstance(outcome, Problem):
            return outcome
        try:
            return unpack_extraction(extractor, outcome)
        except Exception as error:
            return internal_error(extractor, error)

    @cached_property
    def _folders(self) -> set[str]:
        return folders_of(self.tree.blobs)

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        return self._grouped(path.rpartition("/")[0] for path in self.tree.blobs)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return self._grouped(path.rpartition("/")[2] for path in self.tree.blobs)

    @cached_property
    def _by_blob(self) -> dict[str, list[str]]:
        return self._grouped(self.tree.blobs.values())

    def _grouped(self, keys: Iterable[str]) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for key, path in zip(keys, self.tree.blobs, strict=True):
            groups[key].append(path)
        return groups
