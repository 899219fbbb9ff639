"""What one file says of routes, before the prefixes that other files give its routers are known."""

from collections.abc import Iterable
from typing import NamedTuple

from groundplan.extractors.contracts.http.routes import ANY_METHOD, METHODS
from groundplan.extractors.contracts.view.source import Code
from groundplan.extractors.contracts.view.terms import Term
from groundplan.extractors.contracts.view.texts import HOLE
from groundplan.extractors.languages.shared.facts import Op, methods_key
from groundplan.extractors.languages.shared.values import Kind
from groundplan.model.ids import symbol_id

RouterKey = tuple[str, int]  # The file and the expression that make a router.
TOP: RouterKey = ("", 0)

_BARE_VIEWS = (".View", ".APIView", ".GenericAPIView", ".MethodView", "Mixin", "object")


class Place(NamedTuple):
    """A path below a router."""

    router: RouterKey = TOP
    path: str = ""
    prefix: str = ""  # The router's own.
    needs_mount: bool = False  # Whether the router is known to serve nothing until it is mounted.

    def below(self, path: str) -> "Place":
        return self._replace(path=f"{self.path}/{path}")


# Stands for the places past a limit, so that a route there is an unknown.
FURTHER_PLACES = Place(("", -1), HOLE)


class Endpoint(NamedTuple):
    method: str
    place: Place
    handler: str
    line: int


class Mount(NamedTuple):
    router: RouterKey
    place: Place
    replaces_prefix: bool = False


Finding = Endpoint | Mount


def key_of(term: Term) -> RouterKey:
    return term.frame.path, term.number


def paths_in(code: Code, term: Term | None) -> list[str]:
    """One empty path if none is given. A default stands for a prefix that no deployment sets."""
    if term is None:
        return [""]
    texts = [text for item in code.flow.outward(term).elements() for text in code.strings(item)]
    if any(text.is_whole for text in texts):
        texts = [text for text in texts if not text.lacks_setting]
    return list(dict.fromkeys(text.value for text in texts)) or [HOLE]


def handlers_in(
    term: Term, methods: Iterable[str] = (ANY_METHOD,), wrappers: int = 3
) -> list[tuple[str, str]]:
    """Each method with the id of its handler, through wrappers such as `login_required(view)`."""
    if term.op == Op.CALL and wrappers:
        inner = [term.head.head] if term.name in ("bind", "as_view") else term.arguments
        found = [pair for part in inner for pair in handlers_in(part, methods, wrappers - 1)]
        # A function that makes the handler holds its code.
        return found or handlers_in(term.head, methods, 0)
    if passed := term.reader.passed_for(term):
        return [pair for given in passed for pair in handlers_in(given, methods, wrappers)]
    inference, found = term.reader.inference, []
    for value in term.values:
        own = symbol_id(value.path, value.name)
        if value.kind == Kind.FUNCTION:
            found += [(method, own) for method in methods]
        elif value.kind == Kind.CLASS and not term.reader.dialect.typed:
            # A view has a method for each verb. Its other methods are hooks of the verbs that it inherits.
            named = [(verb, v) for verb in METHODS for v in inference.member(value, verb.lower())]
            verbs = [(verb, symbol_id(v.path, v.name)) for verb, v in named if v.kind == Kind.FUNCTION]
            bases = [base for base in inference.hierarchy.ancestors(value.path, value.name) if not base.path]
            inherits = not verbs or not all(base.name.endswith(_BARE_VIEWS) for base in bases)
            found += verbs + [(verb, own) for verb in (*dict(verbs), *(methods if inherits else ()))]
            hooks = inference.declarations.names(value.path, methods_key(value.name)) if inherits else None
            found += [
                (m, f"{own}.{name}") for name in hooks or () if name.upper() not in METHODS for m in methods
            ]
        elif value.kind == Kind.INSTANCE:
            served = [v for v in inference.member(value, "ServeHTTP") if v.kind == Kind.FUNCTION]
            found += [(method, symbol_id(v.path, v.name)) for method in methods for v in served]
    if not found and term.op == Op.FIRST_KNOWN and wrappers:
        # Go's middleware may be a struct that holds the handler.
        found = [pair for held in term.field("Handler") for pair in handlers_in(held, methods, wrappers - 1)]
    variables = [v for v in term.located if v.kind == Kind.VARIABLE and not term.reader.dialect.typed]
    is_made = any(origin.op == Op.CALL for origin in term.origins()) and wrappers == 3
    return found or [(m, symbol_id(v.path, v.name)) for v in variables if is_made for m in methods]
