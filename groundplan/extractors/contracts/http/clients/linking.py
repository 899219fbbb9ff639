"""Turns each request into an edge to the route that it reaches, or into a gap."""

import re
from collections.abc import Iterable

from groundplan.extractors.components.catalog import is_loopback
from groundplan.extractors.contracts.http.clients.declared import declared_requests
from groundplan.extractors.contracts.http.clients.requests import Request, Requests
from groundplan.extractors.contracts.http.clients.tables import Relative
from groundplan.extractors.contracts.http.clients.urls import Url
from groundplan.extractors.contracts.http.directory import Directory, Target, as_route
from groundplan.extractors.contracts.http.routes import ANY_METHOD, SCHEME, Route
from groundplan.extractors.contracts.http.servers.served import ROOT
from groundplan.extractors.contracts.view.source import Call, Code
from groundplan.extractors.contracts.view.texts import HOLE
from groundplan.model.confidence import Method
from groundplan.model.graph import Mark

_TO_REPLACE = re.compile(r"[A-Z]+(?:_[A-Z]+)+(?::\d+)?")  # As in `http://YOUR_HOST`.

Found = tuple[list[Target], Method]


def link_requests(code: Code) -> None:
    linker = _Linker(code)
    for call, request in (*Requests(code).find(), *declared_requests(code)):
        linker.link(call, request)


class _Linker:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._directory = Directory(code.project)

    def link(self, call: Call, request: Request) -> None:
        reached: list[tuple[Target, Method, str]] = []
        reasons = []
        urls = [(text, url) for text in request.urls if (url := Url.of(text.value))]
        sent_anywhere = {url.path for _, url in urls if url.host and HOLE in url.name}
        for text, url in urls:
            # An address for development, which the code replaces at run time, proves no route.
            is_stand_in = url.path in sent_anywhere and is_loopback(url.name)
            for method in request.methods:
                targets, found_by = self._reached(method, url, request.relative)
                targets = [
                    t for t in targets if t.is_known or not (is_stand_in or t.route.method == ANY_METHOD)
                ]
                reached += [(target, found_by, url.path) for target in targets]
                if not targets:
                    shown = text.value.partition("?")[0].rpartition("@")[2].replace(HOLE, "{}")[:200]
                    reasons.append(
                        f"requests {shown}, and {text.reason or 'nothing tells which route that is'}"
                    )
        # A client that several services are given takes each path to the one that has it.
        servers = {target.server for target, _, _ in reached if target.is_known}
        paths = {path for target, _, path in reached if target.is_known}
        for target, found_by, path in reached:
            if target.is_known or not servers or (target.server in servers and path not in paths):
                self._code.consumes(call.owner, target.route.contract(target.server), found_by, call.line)
        if reasons and request.relative not in (Relative.OWN_ROUTES, Relative.KNOWN_ROUTES):
            self._code.admit(call, SCHEME, reasons[0])

    def _reached(self, method: str, url: Url, relative: Relative) -> Found:
        request = Route(method, "/" + url.path.lstrip("/"))
        if url.path.startswith(HOLE) or (
            url.host is None and not url.path and relative is Relative.OWN_ORIGIN
        ):
            return [], Method.FRAMEWORK
        if url.host is None:
            return self._relative(request, relative)
        name = HOLE if _TO_REPLACE.fullmatch(url.host) else url.name
        if server := HOLE not in name and self._directory.components.for_host(url.host):
            targets = self._directory.at(server, request)
        elif HOLE in name or is_loopback(name) or not name:
            return self._by_route(request, may_be_own=HOLE not in name)
        else:
            servers = [] if "." in name else self._directory.known_as(name)
            found = [t for server in servers for t in self._directory.at(server, request) if t.is_known]
            if _one_server(found):
                return found, Method.CONTRACT_HINT
            targets = self._directory.at(name, request)
        # A path that is all unknown may have any number of segments.
        is_vague = request.path == f"/{HOLE}"
        return [target for target in targets if target.is_known or not is_vague], Method.FRAMEWORK

    def _relative(self, request: Route, relative: Relative) -> Found:
        directory, own = self._directory, self._code.environment.component or ROOT
        if relative is Relative.UNKNOWN and Mark.TEST_CODE in self._code.out.marks and directory.serves(own):
            relative = Relative.OWN_ROUTES
        if relative is Relative.UNKNOWN:
            return self._by_route(request, may_be_own=False, trusts_root=True)
        targets = directory.at(own, request)
        is_sent = relative is Relative.OWN_ORIGIN
        if found := [target for target in targets if target.is_known or (is_sent and target.server != own)]:
            return found, Method.FRAMEWORK
        if relative is Relative.OWN_ROUTES:
            return [], Method.FRAMEWORK
        behind = [target for front in directory.fronts_of(own) for target in directory.at(front, request)]
        found = [target for target in behind if target.server != own and (is_sent or target.is_known)]
        return (
            (found, Method.CONTRACT_HINT) if _one_server(found) else self._by_route(request, may_be_own=False)
        )

    def _by_route(self, request: Route, may_be_own: bool, trusts_root: bool = False) -> Found:
        """With no host to go by, the one component that has the route. Its environment narrows the choice."""
        directory, own = self._directory, self._code.environment.component or ROOT
        if as_route(request).path == "/{}":
            return [], Method.FRAMEWORK
        servers = directory.named_by(own)
        # Many servers have a `/`, so it counts only where the environment leaves no choice.
        is_root_of_one = (
            trusts_root and request.path == "/" and len(list(filter(directory.serves, servers))) == 1
        )
        reached = dict.fromkeys(target for server in servers for target in directory.at(server, request))
        named = [t for t in reached if t.is_distinctive or (t.is_known and is_root_of_one)]
        if _one_server(named):
            return named, Method.CONTRACT_HINT
        found = [t for t in directory.anywhere(request) if t.is_distinctive]
        is_sure = _one_server(found) and (may_be_own or found[0].server != own)
        # A description that no code serves counts for less than a gateway in the environment that takes all.
        is_sure = is_sure and (directory.serves(found[0].server) or not any(t.is_known for t in reached))
        return found if is_sure else [], Method.CONTRACT_SHAPE


def _one_server(targets: Iterable[Target]) -> bool:
    return len({target.server for target in targets}) == 1
