"""A proxy's routes, whichever proxy it is."""

import re
from collections.abc import Iterable

from msgspec import Struct


class Rule(Struct, frozen=True, array_like=True):
    path: str
    is_exact: bool
    hosts: tuple[str, ...]  # They may hold `${VARIABLES}`. Empty where the proxy answers by itself.
    line: int
    rewrite: str | None = None  # What stands in place of `path` in the request that is passed on.
    is_read: bool = True  # If not, `path` is a pattern that says more than a prefix, and nothing fits it.

    def forwarded(self, path: str) -> str:
        return path if self.rewrite is None else f"/{self.rewrite}{path[len(self.path) :]}"


class Proxy(Struct, frozen=True, array_like=True):
    rules: tuple[Rule, ...] = ()  # The first that fits answers.
    fault: tuple[str, int | None] | None = None


def first_rule(rules: Iterable[Rule], path: str) -> Rule | None:
    read = (rule for rule in rules if rule.is_read)
    return next((r for r in read if (path == r.path if r.is_exact else path.startswith(r.path))), None)


def unread_rule(pattern: str, line: int) -> Rule:
    return Rule(pattern[:200], False, (), line, is_read=False)


def literal_prefix(pattern: str) -> str | None:
    """`/api/` for the regular expressions `^/api/` and `^/api/(.*)$`; None for any that says more."""
    found = re.fullmatch(r"\^?(/[\w/-]*?)(?:/?\(?/?\.[*+]\)?\??\$?)?", pattern)
    return found[1] + "/" * pattern.startswith("/", found.end(1)) if found else None
