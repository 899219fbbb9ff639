"""Folds URLs: the strings of `Folder`, and the calls that join addresses."""

import re
from collections.abc import Callable
from typing import NamedTuple

from groundplan.extractors.contracts.view.strings import Folder
from groundplan.extractors.contracts.view.terms import Term
from groundplan.extractors.contracts.view.texts import (
    HOLE,
    Text,
    Texts,
    bounded,
    changed,
    hole,
    joined,
    literal,
)
from groundplan.extractors.languages.nominal.facts import NominalOp

PLACEHOLDER = re.compile(r"\{[^{}]*\}")

_ORIGIN = re.compile(rf"(?:[a-z+{HOLE}]+:)?//(?:[^/@?]*@)?([^/?#]*)", re.IGNORECASE)
_PATH_IN_HOST = re.compile(f"(?<!:){HOLE}")
_BARE_HOST = re.compile(rf"[\w.-]+:(?:\d+|{HOLE})(?=/|$)")
_OTHER_SCHEME = re.compile(r"(?:data|blob|file|mailto):")
_BUILDERS = ("create", "fromUriString", "fromHttpUrl", "parse", "Parse", "target")
_PASS_ON = (
    "build",
    "toUri",
    "toUriString",
    "toURL",
    "queryParam",
    "buildAndExpand",
    "encode",
    "href",
    "resolveTemplate",
)


class Url(NamedTuple):
    host: str | None  # None for a relative URL. It may have holes, and may be one.
    path: str

    @property
    def name(self) -> str:
        """The host without its port."""
        return (self.host or "").partition(":")[0].lower()

    @classmethod
    def of(cls, text: str) -> "Url | None":
        if _OTHER_SCHEME.match(text):
            return None
        if found := _ORIGIN.match(text):
            host, rest = found[1], text[found.end() :]
            # In `http://users\0`, the hole is the path. In `http://users:\0/a`, it is the port.
            if not rest.startswith("/") and (path := _PATH_IN_HOST.search(host)):
                host, rest = host[: path.start()], HOLE
        elif found := _BARE_HOST.match(text) or re.match(f"{HOLE}(?::(?:\\d+|{HOLE}))?", text):
            host, rest = found[0], text[found.end() :]
            rest = HOLE if host == HOLE and not rest.startswith("/") else rest
        else:
            host, rest = None, text
        return cls(host, re.split("[?#]", rest, maxsplit=1)[0])


class UrlFolder(Folder):
    def _rules(self) -> dict[str, Callable[[Term], Texts]]:
        return super()._rules() | {
            "urljoin": lambda call: self._resolved(call, 0, 1),
            "Uri": lambda call: self._resolved(call, 0, 1),
            "URL": lambda call: self._resolved(call, 1, 0),
            "Request": self._first,
            "": lambda call: self._first(call) if call.head.op == NominalOp.CLASS_OF else (),  # `new("…")`
            "JoinPath": self._path_of,
            "Join": self._path_of,
            "path": self._below,
            **dict.fromkeys(_BUILDERS, self._first),
            **dict.fromkeys(_PASS_ON, lambda call: self.fold(call.head.head)),
        }

    def _first(self, call: Term) -> Texts:
        return self.fold(call.arguments[0]) if call.arguments else ()

    def _below(self, call: Term) -> Texts:
        parts = [self.fold(call.head.head), literal("/"), *map(self.fold, call.arguments[:1])]
        return changed(joined(parts), _tidied)

    def _path_of(self, call: Term) -> Texts:
        if call.head.head.name not in ("url", "path", "") or call.head.head.text in ("strings", "string"):
            return ()
        return changed(joined(p for a in call.arguments for p in (self.fold(a), literal("/"))), _tidied)

    def _resolved(self, call: Term, base_at: int, path_at: int) -> Texts:
        if len(call.arguments) != 2 or call.arguments[1].head.name == "UriKind":
            return self._first(call)
        bases, paths = (self.fold(call.arguments[at]) or hole() for at in (base_at, path_at))
        return bounded(with_base(base, path, resolves=True) for base in bases for path in paths)


def with_base(base: Text, path: Text, resolves: bool) -> Text:
    if _ORIGIN.match(path.value):
        return path
    start = base.value
    if resolves and (origin := _ORIGIN.match(start)):
        start = origin[0] + ("" if path.value.startswith("/") else start[origin.end() :].rpartition("/")[0])
    separator = "" if path.value.startswith(HOLE) else "/"
    return Text(f"{start.rstrip('/')}{separator}{path.value.lstrip('/')}", base.reason or path.reason)


def _tidied(url: str) -> str:
    return re.sub("(?<!:)//+", "/", url).removesuffix("/")
