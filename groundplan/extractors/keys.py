"""The keys that files read and offer, as hashes. Two keys with one hash only cause needless work."""

from xxhash import xxh32_intdigest


def path_key(path: str) -> int:
    """Changes when a file or a folder appears or goes at the path."""
    return _hash(f"path\0{path}")


def listing_key(folder: str) -> int:
    """Changes when a file directly in the folder appears or goes."""
    return _hash(f"listing\0{folder}")


def file_name_key(name: str) -> int:
    """Changes when a file with this last part appears or goes."""
    return _hash(f"name\0{name}")


def offer_key(extractor: str, path: str, key: str) -> int:
    return _hash(f"offer\0{extractor}\0{path}\0{key}")


def announcement_key(key: str) -> int:
    """Changes when any file starts or stops announcing the key."""
    return _hash(f"announced\0{key}")


def _hash(key: str) -> int:
    return xxh32_intdigest(key.encode("utf-8", "surrogatepass"))
