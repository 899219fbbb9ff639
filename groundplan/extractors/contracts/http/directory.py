"""Which component answers a request, and by which of its routes."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from groundplan.extractors.components.catalog import Components
from groundplan.extractors.contracts.http.openapi import described_routes
from groundplan.extractors.contracts.http.proxies.files import runners_of, upstreams
from groundplan.extractors.contracts.http.proxies.rules import Rule, first_rule
from groundplan.extractors.contracts.http.registration import PROXIES
from groundplan.extractors.contracts.http.routes import PARAMETER, REST, Route, RouteIndex, template
from groundplan.extractors.contracts.http.servers.served import coded_routes, server_files
from groundplan.extractors.contracts.view.environment import Environment, relaxed
from groundplan.extractors.contracts.view.texts import HOLE
from groundplan.extractors.project import Project

MAX_PROXIES = 3  # In a row.

_HOST_IN_VALUE = re.compile(r"(?:\w+://)?([\w.-]+(?::\d+)?)")
_UNFINISHED = re.compile(rf"(?<=[^/]){HOLE}$")


class Target(NamedTuple):
    server: str
    route: Route
    is_known: bool  # Whether the server is known to have the route.

    @property
    def is_distinctive(self) -> bool:
        """Whether the route says enough to tell its server by."""
        segments = self.route.path.split("/")
        return self.is_known and REST not in segments and bool(set(segments) - {"", PARAMETER})


class Directory:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.components = Components(project)

    def at(self, server: str, request: Route, proxies: int = MAX_PROXIES) -> list[Target]:
        """What a request that is sent to a component reaches, there or behind it. None past the limit."""
        rule = first_rule(self._rules.get(server, ()), request.path)
        behind = sorted(set(upstreams(self._project, server, rule)) - {server}) if rule else []
        if behind and not proxies:
            return []
        if rule and behind:
            forwarded = request._replace(path=re.sub("//+", "/", rule.forwarded(request.path)))
            return [target for other in behind for target in self.at(other, forwarded, proxies - 1)]
        index = self._project.remember(_routes_of, self._project, server, otherwise=RouteIndex(()))
        known = index.reached_by(request)
        return [Target(server, route, True) for route in known] or [Target(server, as_route(request), False)]

    def serves(self, component: str) -> bool:
        return bool(coded_routes(self._project, component))

    def anywhere(self, request: Route) -> list[Target]:
        servers = {*server_files(self._project), *described_routes(self._project), *self._rules}
        found = {target for server in servers for target in self.at(server, request) if target.is_known}
        return sorted(found)

    def known_as(self, host: str) -> list[str]:
        """The servers that service discovery finds by a name: `ordering-api` may be `Ordering.API`."""
        found = []
        for server, paths in server_files(self._project).items():
            registered = Environment(self._project, paths[0]).setting("spring.application.name")
            if relaxed(host) in map(relaxed, (server, *(text.value for text in registered))):
                found.append(server)
        return found

    def named_by(self, component: str) -> list[str]:
        """The other components whose addresses its environment holds."""
        values = [value for found in self.components.environment(component).values() for value in found]
        hosts = [found[1] for found in map(_HOST_IN_VALUE.match, values) if found]
        return sorted(set(filter(None, map(self.components.for_host, hosts))) - {component})

    def fronts_of(self, component: str) -> Iterator[str]:
        """The proxies through which a browser reaches a component."""
        for proxy, rules in self._rules.items():
            if any(component in upstreams(self._project, proxy, rule) for rule in rules):
                yield proxy

    @property
    def _rules(self) -> Mapping[str, list[Rule]]:
        return self._project.remember(_rules_by_proxy, self._project, otherwise={})


def as_route(request: Route) -> Route:
    """The route that a request stands for where the server's own are not known."""
    return request._replace(path=template(_UNFINISHED.sub("", request.path).replace(HOLE, PARAMETER)))


def _routes_of(project: Project, server: str) -> RouteIndex:
    return RouteIndex(coded_routes(project, server) | described_routes(project).get(server, frozenset()))


def _rules_by_proxy(project: Project) -> dict[str, list[Rule]]:
    found: dict[str, list[Rule]] = {}
    for path in project.announcers(PROXIES):
        proxy = project.facts(PROXIES, path)
        for runner in runners_of(project, path) if proxy else ():
            found.setdefault(runner, []).extend(proxy.rules if proxy else ())
    return found
