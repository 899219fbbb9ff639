"""HTTP in code: the routes that a file serves, and the requests that it sends."""

from groundplan.extractors.contracts.http.routes import ANY_METHOD, SCHEME
from groundplan.extractors.contracts.http.servers.nextjs import is_route_file
from groundplan.extractors.contracts.http.signs import SENDS, SERVES
from groundplan.extractors.contracts.nodes import unknown_contract
from groundplan.extractors.contracts.view.framework import Framework
from groundplan.extractors.contracts.view.source import Code
from groundplan.extractors.contracts.view.texts import HOLE
from groundplan.extractors.languages.shared.facts import Op
from groundplan.model.graph import EdgeKind, Mark

_USES = (EdgeKind.CALLS, EdgeKind.REFERENCES)


def _find(code: Code) -> None:
    if Mark.TEST_CODE not in code.out.marks and (SERVES in code.facts.lists or is_route_file(code.path)):
        _provide(code)
    if SENDS in code.facts.lists or _may_use_client(code):
        from groundplan.extractors.contracts.http.clients.linking import link_requests

        link_requests(code)


def _may_use_client(code: Code) -> bool:
    """A file with no sign of its own may call a wrapper, or use a client, that it has from another."""
    strings = [(Op.STRING, (), word) for word in code.words if "/" in word and " " not in word]
    if not any(map(code.facts.expressions.__contains__, strings)):
        return False
    targets = {target for _, kind, target in code.out.sightings if kind in _USES}
    used = {target.partition("#")[0] for target in targets}
    return any(code.inference.declarations.offering(path, SENDS) for path in sorted(used - {code.path}))


def _provide(code: Code) -> None:
    from groundplan.extractors.contracts.http.openapi import described_routes
    from groundplan.extractors.contracts.http.servers.served import served_by, server_of_file

    server = server_of_file(code.project, code.path)
    for route, handler, line, found_by in served_by(code.project, code.path):
        if HOLE in route.path:
            reason = f"serves {route}, where a part of the path is not a constant or is past a limit"
            code.out.add_gap(code.path, unknown_contract(SCHEME), reason, line)
            continue
        # A handler that takes every method serves those that a description lists for its path.
        described = described_routes(code.project).get(server, ()) if route.method == ANY_METHOD else ()
        for each in (route, *(other for other in described if other.path == route.path)):
            code.provides(handler, each.contract(server), found_by, line)


FRAMEWORKS = (Framework(_find, always=True),)
