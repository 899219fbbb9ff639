"""Turns each route that a file serves into an edge, or into a gap."""

from groundplan.extractors.contracts.http.openapi import described_routes
from groundplan.extractors.contracts.http.routes import ANY_METHOD, SCHEME
from groundplan.extractors.contracts.http.servers.served import served_by, server_of_file
from groundplan.extractors.contracts.nodes import unknown_contract
from groundplan.extractors.contracts.view.source import Code
from groundplan.extractors.contracts.view.texts import HOLE


def provide_routes(code: Code) -> None:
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
