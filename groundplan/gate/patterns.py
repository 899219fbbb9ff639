"""The sets of paths that mandates and policies name."""

import posixpath
import re
from collections.abc import Iterable

from groundplan.model.ids import COMPONENT_PREFIX
from groundplan.model.limits import MAX_BRACE_CHOICES
from groundplan.repository.globs import ANY_DEPTH, GlobIndex

OWN_FOLDER = ".groundplan"

_CHOICES = re.compile(r"\{([^{},]*,[^{}]*)\}")


class PathSet:
    """Files, folders and globs, from the root. `*` stays within a folder, and `**` crosses folders."""

    def __init__(self, patterns: Iterable[str]) -> None:
        plain = [plain_path(pattern) for pattern in patterns]
        # `app/[id]` is a folder in some frameworks, so a bracket is never a wildcard.
        globs = [tuple(pattern.replace("[", "[[]").split("/")) for pattern in plain]
        self._index = GlobIndex((_with_contents(glob), True) for glob in globs)

    def __contains__(self, path: str) -> bool:
        return bool(self._index.matching(path))


def plain_path(written: str) -> str:
    return posixpath.normpath(written.strip().replace("\\", "/").strip("/"))


def is_glob(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern


def is_own(path: str) -> bool:
    """Some file systems ignore case."""
    return path.partition("/")[0].casefold() == OWN_FOLDER


def refuse_bad_patterns(field: str, patterns: Iterable[str], *, components: bool = False) -> None:
    for pattern in patterns:
        path = plain_path(pattern)
        if path.partition("/")[0] == ".." or re.match("[A-Za-z]:/", path):
            raise ValueError(f"`{field}` has {pattern!r}, which leaves the repository")
        if path.startswith("!"):
            raise ValueError(f"`{field}` has the negation {pattern!r}; list what belongs")
        if path.startswith(COMPONENT_PREFIX) and not components:
            raise ValueError(f"`{field}` has {pattern!r}, and takes only paths and globs")


def with_choices(patterns: Iterable[str]) -> list[str]:
    """Each as it is, and with `{a,b}` expanded. For guarded paths, where a miss would go unnoticed."""
    found = []
    for pattern in patterns:
        forms = [pattern]
        for form in forms:
            if braces := _CHOICES.search(form):
                forms += [form[: braces.start()] + c + form[braces.end() :] for c in braces[1].split(",")]
            if len(forms) > MAX_BRACE_CHOICES:
                raise ValueError(f"{pattern[:80]!r} has over {MAX_BRACE_CHOICES:,} choices; use a wildcard")
        found += forms
    return found


def _with_contents(glob: tuple[str, ...]) -> tuple[str, ...]:
    if glob == (".",):
        return (ANY_DEPTH,)
    return glob if is_glob(glob[-1]) else (*glob, ANY_DEPTH)
