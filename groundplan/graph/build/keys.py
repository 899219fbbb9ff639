"""The keys that files read and offer, as hashes. Two keys with one hash only cause needless work."""

from array import array
from collections.abc import Collection, Iterable, Iterator
from itertools import repeat
from operator import methodcaller
from typing import Any

import msgspec
from xxhash import xxh3_64_intdigest, xxh32_intdigest

from groundplan.extractors.languages.shared.facts import BODY
from groundplan.extractors.project import announcement_key, file_name_key, listing_key, offer_key, path_key
from groundplan.extractors.protocol import Extraction

# What other files can learn from one: the hash of each key, with its fingerprint.
Interface = frozenset[tuple[int, int]]

_INTERFACE = msgspec.msgpack.Decoder(Interface)


def key_hash(key: str) -> int:
    return xxh32_intdigest(key.encode("utf-8", "surrogatepass"))


def key_hashes(keys: Iterable[str]) -> Iterator[int]:
    """`key_hash` of each, with no Python call in the loop."""
    return map(xxh32_intdigest, map(str.encode, keys, repeat("utf-8"), repeat("surrogatepass")))


def body_key(extractor: str, path: str) -> int:
    return key_hash(offer_key(extractor, path, BODY))


def body_reads(keys: Iterable[str]) -> tuple[int, ...]:
    return tuple(key_hashes(filter(methodcaller("endswith", BODY), keys))) if BODY in "".join(keys) else ()


def announcement_term(key: str) -> int:
    return xxh3_64_intdigest(key.encode("utf-8", "surrogatepass")) >> 1


def pack_reads(hashes: Iterable[int]) -> bytes:
    return array("I", hashes).tobytes()


def unpack_reads(data: bytes) -> Iterable[int]:
    return memoryview(data).cast("I")


def interface_of(path: str, extractions: Iterable[tuple[str, Extraction[Any]]]) -> Interface:
    entries: list[tuple[int, int]] = []
    for extractor, extraction in extractions:
        entries += [
            (key_hash(offer_key(extractor, path, key)), mark) for key, mark in extraction.offers.items()
        ]
        entries += [(key_hash(announcement_key(key)), 0) for key in extraction.announces]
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
        yield from map(key_hash, (path_key(path), listing_key(folder), file_name_key(name)))
    yield from (key_hash(path_key(folder)) for folder in folders_of(before) ^ folders_of(after))


def folders_of(paths: Iterable[str]) -> set[str]:
    folders = {""}
    for folder in {path.rpartition("/")[0] for path in paths}:
        while folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return folders
