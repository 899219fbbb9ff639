"""A route's one spelling, whatever the framework, and which route a request reaches."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from groundplan.extractors.contracts.nodes import contract_node
from groundplan.extractors.contracts.view.texts import HOLE
from groundplan.model.graph import Node
from groundplan.model.patterns import lazy_pattern

SCHEME = "http"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE")
ANY_METHOD = "ANY"
PARAMETER = "{}"
REST = "{*}"  # The last segment of a route that takes all that is below it.

_REST = lazy_pattern(r"\{(?:\*[^{}]*|\w+(?:\.\.\.|:path|:\.[*+]\??))\}|<path:\w+>|\[+\.\.\.\w+\]+|:\w+[*+]$")
_STARS = lazy_pattern(r"(?:^|(?<=/))\*+\w*$")
_PARAMETER = lazy_pattern(
    r"\{(?!\*\})(?:[^{}]|\{[^{}]*\})*\}|<[^<>]+>|\[\w+\]|(?:^|(?<=[/.-])):[A-Za-z_]\w*(?:\([^()]*\))?\??"
    r"|(?<=/)\*(?=/)"
)


class Route(NamedTuple):
    method: str
    path: str  # As `template` spells it. A request's has HOLE for each part that is not known.

    def __str__(self) -> str:
        return f"{self.method} {self.path.replace(HOLE, PARAMETER)}"

    def contract(self, server: str) -> Node:
        """`server` is a component, or a host outside the repository."""
        return contract_node(SCHEME, f"{server}/{self}", str(self))


def verbs(*spellings: str) -> dict[str, str]:
    """Each method by its name in a library. A spelling has `{lower}`, `{title}` or `{upper}` for it."""
    return {s.format(lower=m.lower(), title=m.title(), upper=m): m for m in METHODS for s in spellings}


def split_contract(contract_id: str) -> tuple[str, Route]:
    """The server and the route that an HTTP contract's id names."""
    server, _, route = contract_id.removeprefix(f"{SCHEME}:").partition("/")
    method, _, path = route.partition(" ")
    return server, Route(method, path)


def template(written: str) -> str:
    """`/users/{}` for `users/<int:id>/`, `/users/:id`, `/users/{id}` and `/users/[id]`."""
    text = _STARS.sub(REST, _REST.sub(REST, written.replace("{$}", "")))
    return "/" + "/".join(_segments(_PARAMETER.sub(PARAMETER, text)))


def best_route(method: str, path: str, routes: Iterable[Route]) -> Route | None:
    """The most specific of the routes that a request reaches. A query and a final `/` are ignored."""
    found = best_routes(Route(method.upper(), path), routes)
    return found[0] if found else None


def best_routes(request: Route, routes: Iterable[Route]) -> list[Route]:
    """Several only if the request's method is ANY_METHOD, as it is where that is not known."""
    segments = _segments(re.split("[?#]", request.path, maxsplit=1)[0])
    ranked = [
        (rank, route)
        for route in set(routes)
        if _accepts(route.method, request.method) and (rank := _rank(segments, route.path)) is not None
    ]
    best = max((rank for rank, _ in ranked), default=None)
    found = sorted(route for rank, route in ranked if rank == best)
    if request.method == ANY_METHOD:
        return found
    return sorted(found, key=lambda route: (route.method != request.method, route.method == ANY_METHOD))[:1]


class RouteIndex:
    """Many routes, of which a request is compared with few."""

    def __init__(self, routes: Iterable[Route]) -> None:
        self._routes: dict[tuple[int, str], list[Route]] = {}
        for route in routes:
            segments = _segments(route.path)
            # Routes go by their length and their last segment that is plain text.
            plain = [segment.lower() for segment in segments if "{" not in segment]
            key = -1 if segments[-1:] == [REST] else len(segments), "".join(plain[-1:])
            self._routes.setdefault(key, []).append(route)

    def reached_by(self, request: Route) -> list[Route]:
        segments = _segments(request.path)
        words = {"", *(segment.removesuffix(HOLE).lower() for segment in segments)}
        keys = [(length, word) for length in (-1, len(segments)) for word in words]
        return best_routes(request, [route for key in keys for route in self._routes.get(key, ())])


def _accepts(offered: str, asked: str) -> bool:
    return offered == asked or ANY_METHOD in (offered, asked) or (offered, asked) == ("GET", "HEAD")


def _segments(path: str) -> list[str]:
    return [segment for segment in path.split("/") if segment]


def _rank(segments: list[str], path: str) -> tuple[int, ...] | None:
    """How closely each segment fits, from the left, as routers decide. None if one does not."""
    wanted = _segments(path)
    takes_rest = wanted[-1:] == [REST]
    if takes_rest:
        wanted.pop()
    if len(segments) < len(wanted) or (len(segments) > len(wanted) and not takes_rest):
        return None
    fits = tuple(map(_fit, segments, wanted))
    return (*fits, -takes_rest) if all(fits) else None


def _fit(segment: str, wanted: str) -> int:
    if segment == wanted or segment.replace(HOLE, PARAMETER) == wanted:
        return 4
    if wanted == PARAMETER:
        return 1
    if PARAMETER in wanted:
        return 2 if _fills(segment, wanted) else 0
    # What follows a whole name is most often a query, and ASP.NET ignores case.
    return 3 if segment.removesuffix(HOLE).lower() == wanted.lower() else 0


def _fills(segment: str, wanted: str) -> bool:
    """Without a regular expression, which many parameters in one segment would make slow."""
    first, *middle, last = wanted.split(PARAMETER)
    end = len(first)
    for part in middle:
        if (end := segment.find(part, end + 1)) < 0:
            return False
        end += len(part)
    return segment.startswith(first) and segment.endswith(last) and len(segment) - len(last) > end
