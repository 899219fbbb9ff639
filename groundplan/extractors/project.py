"""A resolver's only window on other files. It records every look-up, misses included.

A file is resolved again when a key that it read has changed, so whatever a resolver learns in any
other way makes an incremental build differ from a fresh one.
"""

from array import array
from collections.abc import Callable, Hashable, Sequence
from typing import Any, Protocol, TypeVar

from msgspec import Struct

from groundplan.extractors.keys import announcement_key, file_name_key, listing_key, offer_key, path_key
from groundplan.extractors.protocol import BODY, WHOLE_FILE, Extraction

T = TypeVar("T")

# Each level costs a few Python frames, and real code stays far below it.
MAX_LOOKUP_DEPTH = 48


class Sources(Protocol):
    """The files of the snapshot being built. The root folder is the empty string."""

    def is_file(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def files_in(self, folder: str) -> Sequence[str]:
        """The sorted paths of the files directly in a folder."""

    def files_named(self, name: str) -> Sequence[str]:
        """The sorted paths of the files with this last part."""

    def extraction(self, extractor: str, path: str) -> Extraction[Any] | None:
        """None if there is no such file, the extractor does not claim it, or it was not read."""

    def announcers(self, key: str) -> Sequence[str]:
        """The sorted paths of the files that announce a key."""


class _Answer(Struct, gc=False, eq=False):
    """A remembered value, with the keys that it read and the answers that it used."""

    # With repeats, since most are short and a set costs several times as much to make.
    reads: "array[int]"
    used: "list[_Answer]"
    value: Any = None
    height: int = 0
    cut_short: bool = False


class Project:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._for_all_files: dict[Hashable, _Answer] = {}
        self._complete = self._for_all_files
        self._cut_short: dict[Hashable, _Answer] = {}
        self._open: set[Hashable] = set()
        self._current = _Answer(array("I"), [])
        self.body_keys: set[int] = set()  # Those that were read so far and stand for all of a file.

    def take_reads(self) -> set[int]:
        """End one file: the keys that it read."""
        new = {self._current}
        seen = set(new)
        while new:
            new = set().union(*[answer.used for answer in new]) - seen
            seen |= new
        reads = set(array("I", b"".join([answer.reads for answer in seen])))
        self._current = _Answer(array("I"), [])
        self._complete = self._for_all_files
        self._cut_short.clear()
        self._open.clear()
        return reads

    def is_file(self, path: str) -> bool:
        self._current.reads.append(path_key(path))
        return self._sources.is_file(path)

    def is_folder(self, path: str) -> bool:
        self._current.reads.append(path_key(path))
        return self._sources.is_folder(path)

    def files_in(self, folder: str) -> Sequence[str]:
        self._current.reads.append(listing_key(folder))
        return self._sources.files_in(folder)

    def files_named(self, name: str) -> Sequence[str]:
        self._current.reads.append(file_name_key(name))
        return self._sources.files_named(name)

    def announcers(self, key: str) -> Sequence[str]:
        self._current.reads.append(announcement_key(key))
        return self._sources.announcers(key)

    def nobody_announces(self, key: str) -> bool:
        """A short cut past look-ups that would all miss. Only a yes is recorded: after a no, make them."""
        if self._sources.announcers(key):
            return False
        self._current.reads.append(announcement_key(key))
        return True

    def facts(self, extractor: str, path: str, key: str = WHOLE_FILE) -> Any | None:
        """A file's facts if it offers the key. Use only the part that the key's fingerprint covers."""
        self._current.reads.append(read := offer_key(extractor, path, key))
        if key == BODY:
            self.body_keys.add(read)
        extraction = self._sources.extraction(extractor, path)
        return extraction.facts if extraction and key in extraction.offers else None

    def remember(self, compute: Callable[..., T], *arguments: Hashable, otherwise: T) -> T:
        """`compute(*arguments)`, worked out once for all files; `otherwise` in a cycle or when too deep.

        An answer that was cut short depends on where the question started, so it is kept for the
        current file only. That keeps each file's result independent of the order of the files.
        """
        key = compute, arguments
        asker = self._current
        depth = len(self._open)
        answer = self._complete.get(key)
        if answer is None or depth + answer.height > MAX_LOOKUP_DEPTH:
            answer = self._cut_short.get(key) if self._cut_short else None
        if answer is None:
            if key in self._open or depth >= MAX_LOOKUP_DEPTH:
                if depth >= MAX_LOOKUP_DEPTH and self._complete is self._for_all_files:
                    # Another file may have got to the bottom of this, which must not show here.
                    self._complete = {}
                asker.cut_short = True
                return otherwise
            answer = self._current = _Answer(array("I"), [])
            self._open.add(key)
            try:
                answer.value = compute(*arguments)
            finally:
                self._open.discard(key)
                self._current = asker
            answer.height += 1
            (self._cut_short if answer.cut_short else self._complete)[key] = answer
        asker.used.append(answer)
        if answer.height > asker.height:
            asker.height = answer.height
        if answer.cut_short:
            asker.cut_short = True
        value: T = answer.value
        return value
