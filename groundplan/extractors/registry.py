"""Which extractor reads which file. Importing this loads no parser, so a query can afford it."""

from fnmatch import fnmatchcase
from functools import cache, lru_cache
from importlib import import_module
from typing import Any, cast

from groundplan.extractors.plugins import modules_below
from groundplan.extractors.protocol import Extractor, Registration
from groundplan.model.patterns import lazy_pattern

# A text that every match holds, and the glob, unless the ending alone decides.
_Glob = tuple[str, str | None, Registration]

_WILDCARD = lazy_pattern(r"[*?]|\[.*?\]")
_REMEMBERED_ENDINGS = 1024


def _discover() -> tuple[Registration, ...]:
    """An extractor is a folder with a `registration.py`, so adding one edits no other file."""
    modules = [
        *modules_below("groundplan.extractors", "registration"),
        *modules_below("groundplan.extractors.languages", "registration"),
    ]
    modules.sort(key=lambda module: module.__name__)
    return tuple(registration for module in modules for registration in module.REGISTRATIONS)


REGISTRATIONS = _discover()

# Rises with any extractor's version, so a stored graph can tell that it is out of date.
ANALYSIS_VERSION = sum(registration.version for registration in REGISTRATIONS)


def registrations_for(path: str) -> list[Registration]:
    folder, _, name = path.rpartition("/")
    tail = f"{folder.rpartition('/')[2]}/{name}"
    found: list[Registration] = []
    for needle, glob, registration in _globs_for(_ending(name)):
        is_candidate = needle in tail and registration not in found
        if is_candidate and (glob is None or fnmatchcase(tail if "/" in glob else name, glob)):
            found.append(registration)
    return found


def _ending(name: str) -> str:
    return name[max(name.rfind("."), 0) :]


@lru_cache(_REMEMBERED_ENDINGS)
def _globs_for(ending: str) -> list[_Glob]:
    """Every path of a repository is asked about, so few globs are tried on each, and fewer compiled."""
    return [glob for fixed, glob in _globs() if fixed in (ending, None)]


@cache
def _globs() -> list[tuple[str | None, _Glob]]:
    """Each with the ending of all that it matches, if there is one."""
    globs = []
    for registration in REGISTRATIONS:
        for pattern in registration.patterns:
            ending = _ending(pattern.rpartition("/")[2])
            fixed = ending if set(ending).isdisjoint("*?]") else None
            needle = max(_WILDCARD.split(pattern), key=len)
            glob = None if pattern == f"*{fixed}" else pattern
            globs.append((fixed, (needle, glob, registration)))
    return globs


@cache
def load_extractor(name: str) -> Extractor[Any]:
    target = next(registration.target for registration in REGISTRATIONS if registration.name == name)
    module, _, attribute = target.partition(":")
    return cast("Extractor[Any]", getattr(import_module(f"groundplan.extractors.{module}"), attribute))
