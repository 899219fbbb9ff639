"""Next.js, where a file's path is its route."""

from collections.abc import Iterator

from groundplan.extractors.contracts.http.routes import ANY_METHOD, verbs
from groundplan.extractors.contracts.http.servers.findings import Endpoint, Finding, Place, handlers_in
from groundplan.extractors.contracts.view.source import Code
from groundplan.extractors.languages.shared.paths import child
from groundplan.extractors.languages.typescript.facts import export_key
from groundplan.extractors.protocol import BODY
from groundplan.model.patterns import lazy_pattern

_PAGES_ROUTE = lazy_pattern(r"(?:^|/)pages(/api(?:/.+?)??)(?:/index)?\.[jt]sx?$")
_APP_ROUTE = lazy_pattern(r"(?:^|/)app((?:/.+)?)/route\.[jt]sx?$")
_UNSEEN_FOLDERS = lazy_pattern(r"/(?:\([^/]*\)|@[^/]*)(?=/|$)")


def is_route_file(path: str) -> bool:
    return bool(_PAGES_ROUTE.search(path) or _APP_ROUTE.search(path))


def find(code: Code) -> Iterator[Finding]:
    if code.language != "typescript":
        return
    if found := _APP_ROUTE.search(code.path):
        exports = verbs("{upper}")
    elif found := _PAGES_ROUTE.search(code.path):
        exports = {"default": ANY_METHOD}
    else:
        return
    root = code.path[: found.start()].removesuffix("src").rstrip("/")
    place = Place(path=_base_path(code, root) + _UNSEEN_FOLDERS.sub("", found[1]))
    lines = {code.id_of(symbol): symbol.line for symbol in code.body.symbols}
    for name, method in exports.items():
        if declaration := code.facts.declarations.get(export_key(name)):
            term = code.term(declaration.binding or declaration.value)
            origins = [pair for step in term.steps() for pair in handlers_in(step, [method])]
            origins = origins or handlers_in(term, [method])
            for _, handler in dict.fromkeys(origins) or [(method, code.path)]:
                yield Endpoint(method, place, handler, lines.get(handler, 1))


def _base_path(code: Code, root: str) -> str:
    for path in (child(root, f"next.config.{ending}") for ending in ("js", "mjs", "ts")):
        if facts := code.inference.declarations.offering(path, BODY):
            terms = (code.reader.term(path, facts, number) for number in range(len(facts.expressions)))
            given = filter(None, (term.argument(None, "basePath") for term in terms))
            return next((text.value for term in given for text in code.strings(term) if text.is_whole), "")
    return ""
