"""Django's URL patterns, and the view sets of Django REST framework."""

import re
from collections.abc import Iterator

from groundplan.extractors.contracts.http.routes import ANY_METHOD, PARAMETER, REST
from groundplan.extractors.contracts.http.servers.findings import (
    Endpoint,
    Finding,
    Mount,
    Place,
    RouterKey,
    handlers_in,
    key_of,
    paths_in,
)
from groundplan.extractors.contracts.http.syntax import is_from
from groundplan.extractors.contracts.view.source import Call, Code
from groundplan.extractors.contracts.view.terms import Term
from groundplan.extractors.languages.shared.facts import Op
from groundplan.extractors.languages.shared.values import Kind, Value
from groundplan.model.ids import symbol_id
from groundplan.model.patterns import lazy_pattern

_MODULES = ("django.urls", "django.conf.urls", "rest_framework")
_ROUTER = lazy_pattern(r"routers\.(Default|Simple)Router\(\)$")
_GROUP = lazy_pattern(r"\((?:[^()]|\([^()]*\))*\)[?*+]?")
_PATTERN_SYNTAX = lazy_pattern(r"^\^|\$$|\\Z$|\\(?=\W)|(?<=/)\?")
# Each action's method, whether it is about one object, and the bases that supply it.
_ACTIONS = {
    "list": ("GET", False, "List|ModelViewSet"),
    "create": ("POST", False, r"Create|\.ModelViewSet"),
    "retrieve": ("GET", True, "Retrieve|ModelViewSet"),
    "update": ("PUT", True, r"Update|\.ModelViewSet"),
    "partial_update": ("PATCH", True, r"Update|\.ModelViewSet"),
    "destroy": ("DELETE", True, r"Destroy|\.ModelViewSet"),
}


def find(code: Code) -> Iterator[Finding]:
    if code.language != "python" or not code.imports(*_MODULES):
        return
    patterns = [
        (call, view)
        for call in code.calls_named(("path", "re_path", "url"))
        if (view := call.argument(1, "view")) and not call.is_decorator
    ]
    included = {call.term.number: _included(code, view) for call, view in patterns if view.name == "include"}
    inner = {router for routers in included.values() for router in routers}
    for call, view in patterns:
        # A pattern in a list that is included stands for a router of its own. The others are the module's.
        router = key_of(call.term) if key_of(call.term) in inner else (code.path, 0)
        for written in paths_in(code, call.argument(0, "route", "regex")):
            place = Place(router, written if call.name == "path" else _from_pattern(written))
            if view.name in ("include", "urls"):
                found = included.get(call.term.number) or _routers(code, view)
                yield from (Mount(child, place) for child in found)
            else:
                for method, handler in handlers_in(view) or [(ANY_METHOD, code.path)]:
                    yield Endpoint(method, place, handler, call.line)
    for call in code.calls_named(("register",)):
        if call.receiver and is_from(code, call.receiver, _ROUTER):
            mounted = inner.union(*(_routers(code, view) for _, view in patterns))
            yield from _view_set(code, call, call.receiver, mounted)


def _included(code: Code, view: Term) -> list[RouterKey]:
    given = view.argument(0, "arg")
    found: list[RouterKey] = []
    for term in given.origins() if given else ():
        term = term.operands[0] if term.op == Op.OBJECT and term.text == "tuple" and term.operands else term
        modules = code.inference.module(code.path, term.text) if term.op == Op.STRING else term.values
        found += [(module.path, 0) for module in modules if module.kind == Kind.MODULE]
        found += _routers(code, term)
        for item in term.elements():
            for call in (origin for origin in item.origins() if origin.op == Op.CALL):
                found.append(key_of(call) if call.frame.path == code.path else (call.frame.path, 0))
    return list(dict.fromkeys(found))


def _routers(code: Code, urls: Term) -> list[RouterKey]:
    origins = urls.head.origins() if urls.op == Op.MEMBER and urls.text == "urls" else []
    return [
        key_of(origin) for origin in origins if origin.op == Op.CALL and code.reader.body(origin.frame.path)
    ]


def _from_pattern(pattern: str) -> str:
    path = _PATTERN_SYNTAX.sub("", _GROUP.sub(PARAMETER, pattern))
    return re.sub(r"\.[*+]$", REST, path)


def _view_set(code: Code, call: Call, receiver: Term, mounted: set[RouterKey]) -> Iterator[Finding]:
    view = call.argument(1, "viewset")
    classes = [value for value in view.values if value.kind == Kind.CLASS] if view else []
    actions = [action for class_ in classes for action in _actions(code, class_)]
    for router in (key_of(origin) for origin in receiver.origins() if origin.op == Op.CALL):
        if router[0] == code.path and router not in mounted and "urlpatterns" in code.facts.declarations:
            yield Mount(router, Place((code.path, 0)))
        for prefix in paths_in(code, call.argument(0, "prefix")):
            place = Place(router, _from_pattern(prefix))
            yield from (
                Endpoint(method, place.below(path), node, call.line) for method, path, node in actions
            )


def _actions(code: Code, class_: Value) -> Iterator[tuple[str, str, str]]:
    """Each method and path, with the id of its handler."""
    inference, own = code.inference, symbol_id(class_.path, class_.name)
    bases = [base.name for base in inference.hierarchy.ancestors(class_.path, class_.name) if not base.path]
    for name, (method, is_detail, supplied_by) in _ACTIONS.items():
        found = [symbol_id(v.path, v.name) for v in inference.member(class_, name) if v.kind == Kind.FUNCTION]
        if found or any(re.search(supplied_by, base) for base in bases):
            yield from ((method, PARAMETER * is_detail, node) for node in (*found, own))
