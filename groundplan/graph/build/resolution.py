"""Resolution: from a file's facts, and those that it looks up, to its slice."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from groundplan.extractors.components.apis import add_apis
from groundplan.extractors.components.membership import add_component, rolled_up_contracts
from groundplan.extractors.contracts.grpc.registration import OTHER_LANGUAGES
from groundplan.extractors.owners.extractor import add_owners
from groundplan.extractors.project import Project
from groundplan.extractors.protocol import Extraction
from groundplan.extractors.registry import load_extractor, registrations_for
from groundplan.extractors.slices import SliceBuilder
from groundplan.graph.build.keys import interface_of, pack_interface, pack_reads
from groundplan.graph.build.problems import LINKED, NESTED, Problem, internal_error, language_of, unsupported
from groundplan.graph.build.sources import TreeSources, claimants
from groundplan.graph.packing import pack
from groundplan.graph.sqlite.rows import SliceRows, rows_of
from groundplan.model.graph import Edge
from groundplan.repository.tree import Special


class Resolved(Struct, frozen=True, array_like=True, gc=False):
    rows: SliceRows
    is_claimed: bool
    reads: bytes
    interface: bytes
    rolled_up: tuple[Edge, ...]  # The contracts that the file's component provides and consumes through it.
    body_reads: tuple[int, ...] = ()


class Resolver:
    """Resolves batches of files. What one file looked up is remembered for the next."""

    def __init__(self, sources: TreeSources) -> None:
        self._sources = sources
        self._project = Project(sources)
        self._resolvers: dict[str, Callable[[str, Any, SliceBuilder], None]] = {}

    def __call__(self, paths: list[str]) -> list[Resolved]:
        return [self._resolve(path) for path in paths]

    def _resolve(self, path: str) -> Resolved:
        tree = self._sources.tree
        builder = SliceBuilder(path, tree.blobs[path])
        extractors = claimants(tree, path)
        extractions = []
        for extractor in extractors:
            found = self._sources.read(extractor, path)
            if isinstance(found, Problem):
                builder.add_diagnostic(*found, hides_code=_may_have_edges(path))
            else:
                extractions.append((extractor, found))
                self._add_facts(builder, extractor, found)
        if extractors in ([], [OTHER_LANGUAGES]):
            _describe_unread(builder, tree.special.get(path))
        try:
            add_component(self._project, builder)
            add_apis(self._project, builder)
            add_owners(self._project, builder)
            slice_ = builder.build()
            packed = pack(slice_)
        except Exception as error:
            # A resolver added something that cannot be stored.
            builder = SliceBuilder(path, tree.blobs[path])
            builder.add_diagnostic(*internal_error(" or ".join(extractors) or "components", error))
            slice_ = builder.build()
            packed = pack(slice_)
        reads = self._project.take_reads()
        return Resolved(
            rows_of(slice_, packed),
            is_claimed=bool(extractors),
            reads=pack_reads(reads),
            interface=pack_interface(interface_of(path, extractions)),
            rolled_up=rolled_up_contracts(slice_.edges),
            body_reads=tuple(reads & self._project.body_keys),
        )

    def _add_facts(self, builder: SliceBuilder, extractor: str, extraction: Extraction[Any]) -> None:
        if extractor not in self._resolvers:
            self._resolvers[extractor] = load_extractor(extractor).resolver(self._project)
        try:
            self._resolvers[extractor](builder.path, extraction.facts, builder)
        except Exception as error:
            builder.add_diagnostic(*internal_error(extractor, error))


def _may_have_edges(path: str) -> bool:
    return any(registration.makes_edges for registration in registrations_for(path))


def _describe_unread(builder: SliceBuilder, special: Special | None) -> None:
    language = language_of(builder.path)
    if special is Special.SUBMODULE:
        builder.add_diagnostic(*NESTED, hides_code=False)
    elif special is Special.SYMLINK:
        builder.add_diagnostic(*LINKED, hides_code=bool(language) or _may_have_edges(builder.path))
    elif language:
        builder.describe_file(language)
        builder.add_diagnostic(*unsupported(language))
