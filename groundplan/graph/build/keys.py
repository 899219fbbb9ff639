"""The keys that a file offers or read, as they are stored, and those that a change of paths touches."""

from array import array
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import msgspec
from xxhash import xxh3_64_intdigest

from groundplan.extractors.keys import announcement_key, file_name_key, listing_key, offer_key, path_key
from groundplan.extractors.protocol import Extraction

# What other files can learn from one: the hash of each key, with its fingerprint.
Interface = frozenset[tuple[int, int]]

_INTERFACE = msgspec.msgpack.Decoder(Interface)


def announcement_term(key: str) -> int:
    return xxh3_64_intdigest(key.encode("utf-8", "surrogatepass")) >> 1


def pack_reads(hashes: Iterable[int]) -> bytes:
    return array("I", hashes).tobytes()


def unpack_reads(data: bytes) -> Iterable[int]:
    return memoryview(data).cast("I")


def interface_of(path: str, extractions: Iterable[tuple[str, Extraction[Any]]]) -> Interface:
    entries: list[tuple[int, int]] = []
    for extractor, extraction in extractions:
        entries += [(offer_key(extractor, path, key), mark) for key, mark in extraction.offers.items()]
        entries += [(announcement_key(key), 0) for key in extraction.announces]
    return frozenset(entries)


def pack_interface(interface: Interface) -> bytes:
    return msgspec.msgpack.encode(interface)


def unpack_interface(data: bytes) -> Interface:
    return _INTERFACE.decode(data)


def layout_changes(before: Collection[str], after: Collection[str], moved: Collection[str]) -> Iterator[int]:
    """The keys that change when the `moved` paths appear or go."""
    if not moved:
        return
    for path in moved:
        folder, _, name = path.rpartition("/")
        yield from (path_key(path), listing_key(folder), file_name_key(name))
    yield from map(path_key, folders_of(before) ^ folders_of(after))


def folders_of(paths: Iterable[str]) -> set[str]:
    folders = {""}
    for folder in {path.rpartition("/")[0] for path in paths}:
        while folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return folders
