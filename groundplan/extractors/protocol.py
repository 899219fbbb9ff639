"""What the graph builder asks of an extractor."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, NamedTuple, Protocol, TypeVar

from msgspec import Struct

if TYPE_CHECKING:
    from groundplan.extractors.project import Project
    from groundplan.extractors.slices import SliceBuilder

F = TypeVar("F")

# The key that a file offers when other files read all of it, as they do a manifest.
WHOLE_FILE = ""
# The key under which a source file offers all of its facts. A reader is resolved again at any edit.
BODY = "<body>"


class Registration(NamedTuple):
    name: str
    version: int  # Raise it whenever facts or edges change: it is part of every cache key.
    target: str  # `module:attribute`, below groundplan.extractors.
    patterns: tuple[str, ...]  # Globs for the end of a path.
    makes_edges: bool = True  # If not, a file that cannot be read hides no code.


class Extraction(Struct, Generic[F], frozen=True):
    """What one file's bytes say."""

    facts: F
    # A 63-bit fingerprint for each part of the facts that other files may read. When a fingerprint
    # changes, appears or goes, the files that read its key are resolved again.
    offers: dict[str, int]
    # Keys under which other files can find this one without knowing its path.
    announces: tuple[str, ...] = ()


class Extractor(Protocol[F]):
    facts_type: type[F]  # Anything that msgspec can encode.

    def extract(self, source: bytes) -> Extraction[F]:
        """A pure function of the bytes. Broken input gives partial facts, and never an exception."""

    def resolver(self, project: "Project") -> Callable[[str, F, "SliceBuilder"], None]:
        """A function that adds one file's nodes and edges to its slice, given its path and facts."""
