"""HTTP in code: the routes that a file serves, and the requests that it sends."""

from operator import itemgetter

from groundplan.extractors.contracts.http.signs import SENDS, SERVES
from groundplan.extractors.contracts.view.framework import Framework
from groundplan.extractors.contracts.view.source import Code
from groundplan.extractors.languages.shared.facts import Op
from groundplan.model.graph import EdgeKind, Mark

_USES = (EdgeKind.CALLS, EdgeKind.REFERENCES)


def _find(code: Code) -> None:
    if Mark.TEST_CODE not in code.out.marks and (SERVES in code.facts.lists or _is_route_file(code)):
        from groundplan.extractors.contracts.http.servers.providing import provide_routes

        provide_routes(code)
    if SENDS in code.facts.lists or _may_use_client(code):
        from groundplan.extractors.contracts.http.clients.linking import link_requests

        link_requests(code)


def _is_route_file(code: Code) -> bool:
    if "pages/api" not in code.path and "/route." not in code.path:
        return False
    from groundplan.extractors.contracts.http.servers.nextjs import is_route_file

    return is_route_file(code.path)


def _may_use_client(code: Code) -> bool:
    """A file with no sign of its own may call a wrapper, or use a client, that it has from another."""
    strings = [(Op.STRING, (), text) for text in code.phrases if "/" in text and " " not in text]
    if not strings:
        return False
    edges, offering = code.out.sightings, code.inference.declarations.offering
    paths = {target.partition("#")[0] for target in set(map(itemgetter(2), edges))} - {code.path}
    senders = {path for path in paths if offering(path, SENDS)}
    if not (senders and any(map(code.facts.expressions.__contains__, strings))):
        return False
    return any(kind in _USES and end.partition("#")[0] in senders for _, kind, end in edges)


FRAMEWORKS = (Framework(_find, always=True),)
