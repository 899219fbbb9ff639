"""The files of a commit or of the work tree, as paths and blob ids."""

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from groundplan.repository.process import decode


class Special(Enum):
    """An entry that is not a regular file, by its git mode."""

    SYMLINK = "120000"
    SUBMODULE = "160000"


SPECIAL_MODES = {special.value: special for special in Special}


class Entry(NamedTuple):
    blob: str
    special: Special | None = None
    size: int | None = None  # Set only on an uncommitted file that was not read, whose id is a stand-in.


class Tree(NamedTuple):
    blobs: dict[str, str]  # By path, special entries included.
    special: dict[str, Special]
    unread: dict[str, int]  # The sizes of the blobs whose ids are stand-ins.

    def edited(self, edits: Mapping[str, Entry | None]) -> "Tree":
        if not edits:
            return self
        blobs, special = dict(self.blobs), dict(self.special)
        for path, entry in edits.items():
            blobs.pop(path, None)
            special.pop(path, None)
            if entry:
                blobs[path] = entry.blob
            if entry and entry.special:
                special[path] = entry.special
        unread = {entry.blob: entry.size for entry in edits.values() if entry and entry.size is not None}
        return Tree(blobs, special, unread)


def parse_tree(listing: bytes) -> Tree:
    """Read the output of `git ls-tree -r -z`."""
    tree = Tree({}, {}, {})
    blobs = tree.blobs
    for record in decode(listing).split("\0")[:-1]:
        details, _, path = record.partition("\t")
        if details[1] == "0":  # `100644 blob ` or `100755 blob `, as nearly all are.
            blobs[path] = details[12:]
        else:
            mode, _, blobs[path] = details.split(" ")
            tree.special[path] = SPECIAL_MODES[mode]
    return tree
