"""Follows manifests that name each other."""

from collections.abc import Callable


def reachable(start: str, next_to: Callable[[str], tuple[str, ...]]) -> tuple[str, ...]:
    """All that lies beyond `start`, the nearest first. It holds `start` only if that is on a cycle."""
    found = list(dict.fromkeys(next_to(start)))
    seen = set(found)
    for name in found:
        new = [other for other in dict.fromkeys(next_to(name)) if other not in seen]
        seen.update(new)
        found += new
    return tuple(found)
