"""Reads the calls on routers that a row of `tables.py` describes."""

from collections.abc import Iterator

from groundplan.extractors.contracts.http.routes import ANY_METHOD, METHODS, REST
from groundplan.extractors.contracts.http.servers.findings import (
    FURTHER_PLACES,
    Endpoint,
    Finding,
    Mount,
    Place,
    handlers_in,
    key_of,
    paths_in,
)
from groundplan.extractors.contracts.http.servers.tables import ROUTERS, Adds, Mounts, Routers
from groundplan.extractors.contracts.http.signs import ROUTER_NAME
from groundplan.extractors.contracts.http.syntax import chain, chained_to, methods_in
from groundplan.extractors.contracts.view.dialects import CUT
from groundplan.extractors.contracts.view.source import Call, Code
from groundplan.extractors.contracts.view.terms import Term, cuts
from groundplan.extractors.contracts.view.texts import HOLE
from groundplan.extractors.languages.go.facts import GoOp
from groundplan.extractors.languages.shared.facts import Op
from groundplan.extractors.languages.shared.values import Kind, Value

MAX_GROUPS = 24
MAX_PLACES = 16

_PATH_KEYWORDS = ("path", "rule", "pattern")
_FLUENT = ("With", "Has", "Require", "Add", "Allow", "Disable")  # These give their receiver back.


def find(code: Code) -> Iterator[Finding]:
    if code.imports("django") and not code.imports("fastapi", "flask"):
        return  # Each `get` of a dictionary or a query would be traced for nothing.
    for table in ROUTERS:
        if table.language == code.language:
            yield from _RouterCalls(code, table).find()


class _RouterCalls:
    def __init__(self, code: Code, table: Routers) -> None:
        self._code = code
        self._table = table
        self._known: dict[tuple[str, int], list[Place]] = {}

    def find(self) -> Iterator[Finding]:
        table = self._table
        for call in self._code.calls(lambda name: name in table.adds or name in table.mounts):
            places = self._places(self._code.flow.outward(call.receiver)) if call.receiver else []
            mounts = table.mounts.get(call.name)
            mounted = list(self._mounts(call, mounts, places)) if mounts and places else []
            if any(mount.router == FURTHER_PLACES.router for mount in mounted):
                yield Endpoint(ANY_METHOD, FURTHER_PLACES, call.owner, call.line)
                mounted = [mount for mount in mounted if mount.router != FURTHER_PLACES.router]
            yield from mounted
            if places and not mounted and (adds := table.adds.get(call.name)):
                yield from self._endpoints(call, adds, places)

    def _endpoints(self, call: Call, adds: Adds, places: list[Place]) -> Iterator[Endpoint]:
        arguments = call.term.arguments
        earlier = [link.name for link in chain(call.receiver)] if call.receiver else []
        # Express's `route("/a").get(handler)` has its path already, and `app.get("setting")` adds nothing.
        has_path = adds.path is not None and "route" not in earlier
        written = call.argument(adds.path, *_PATH_KEYWORDS) if has_path else None
        handler = self._handler(call, adds)
        if (has_path and not written) or not (handler or call.is_decorator):
            return
        if handler and has_path and len(arguments) < 2:
            return
        links = [*chain(call.term), *chained_to(self._code, call.term)] if self._table.narrowed_by else []
        methods = self._methods(call, adds, links)
        places = [FURTHER_PLACES] if cuts(links) else places
        ending = f"/{REST}" if not has_path and "PathPrefix" in earlier[:1] else ""
        for pattern, given in self._for_each_caller(written, handler):
            stated, path = self._split(pattern)
            verbs = stated or methods
            found = handlers_in(given, verbs) if given else []
            for method, node in found or [(method, call.owner) for method in verbs]:
                yield from (Endpoint(method, p.below(path + ending), node, call.line) for p in places)

    def _for_each_caller(self, path: Term | None, handler: Term | None) -> list[tuple[str, Term | None]]:
        """A helper that is passed a path and a handler adds one route for each of its callers."""
        code, flow = self._code, self._code.flow
        found: list[tuple[str, Term | None]] = []
        if path and handler and (parameter := flow.parameter(path)):
            helper = Value(Kind.FUNCTION, code.path, parameter.function)
            for caller in flow.callers(code.path, parameter.function, path):
                if caller.op != CUT and (reader := flow.entering(helper, caller)):
                    texts = code.strings(Term(reader, path.frame, path.number))
                    found += [(text.value, Term(reader, handler.frame, handler.number)) for text in texts]
                else:
                    found.append((HOLE, None))
        return found or [(each, handler) for each in paths_in(code, path)]

    def _handler(self, call: Call, adds: Adds) -> Term | None:
        if adds.handler is None:
            # The decorator may be applied by hand: `app.post("/a")(handler)`.
            applied = () if call.is_decorator else self._code.calls_named((call.name,))
            return next((c.argument(0) for c in applied if c.callee.number == call.term.number), None)
        position = adds.handler if adds.handler >= 0 else len(call.term.arguments) - 1
        return call.argument(position, "view_func", "endpoint" if adds.handler == 1 else "handler")

    def _methods(self, call: Call, adds: Adds, links: list[Term]) -> list[str]:
        given = list(filter(None, [call.argument(adds.method_at, "methods")]))
        given += [a for link in links if link.name == self._table.narrowed_by for a in link.arguments]
        found = [method for term in given for method in methods_in(self._code, self._code.flow.outward(term))]
        return found or [ANY_METHOD if any(term.op != Op.NONE for term in given) else adds.method]

    def _split(self, pattern: str) -> tuple[list[str], str]:
        if not self._table.method_in_path:
            return [], pattern
        method, _, path = pattern.rpartition(" ")
        path = path[max(path.find("/"), 0) :] if path[:1].isalnum() else path  # It may start with a host.
        return [method.strip()] if method.strip() in METHODS else [], path + REST * path.endswith("/")

    def _mounts(self, call: Call, mounts: Mounts, places: list[Place]) -> Iterator[Mount]:
        code, arguments = self._code, call.term.arguments
        written = call.argument(mounts.path, mounts.keyword)
        for argument in map(code.flow.outward, arguments):
            is_first = written is not None and written.number == arguments[0].number
            if is_first and (self._is_router(arguments[0]) or _is_function(arguments[0])):
                written = None
            paths, below = paths_in(code, written), places
            if mounts.keeps_path:
                strips = argument.name == "StripPrefix" and argument.arguments
                paths = paths_in(code, argument.arguments[0]) if strips else [""]
                below = [place._replace(path="") for place in places]
            replaces = mounts.replaces_prefix and written is not None
            for router in self._routers_in(argument):
                yield from (Mount(router.router, p.below(path), replaces) for p in below for path in paths)

    def _is_router(self, term: Term) -> bool:
        places = self._routers_in(self._code.flow.outward(term))
        return any(place.router != FURTHER_PLACES.router for place in places)

    def _routers_in(self, given: Term) -> list[Place]:
        """A router, one that is wrapped in middleware, or the parameter of a function that fills one."""
        is_go = self._table.language == "go"
        found: list[Place] = []
        pending, seen = [given], {given.key}
        for term in pending:
            if is_go and (filled := self._first_parameter(term)):
                found += self._made(filled)
            elif places := [p for item in term.elements() for p in self._places(item, by_name=False)]:
                found += places
            elif is_go:
                pending += [inner for inner in term.arguments if inner.key not in seen]
                seen.update(inner.key for inner in term.arguments)
        return found

    def _first_parameter(self, function: Term) -> Term | None:
        if function.op == GoOp.CLOSURE:
            return next(iter(function.head.operands[1:]), None)
        for value in function.values:
            facts = (
                self._code.inference.declarations.with_signature(value.path, value.name)
                if value.path
                else None
            )
            if value.kind == Kind.FUNCTION and facts and self._code.flow.file(value.path):
                numbers = facts.signatures[value.name][0].values
                return function.reader.term(value.path, facts, numbers[0]) if numbers else None
        return None

    def _places(self, term: Term, depth: int = 0, by_name: bool = True) -> list[Place]:
        """Empty if the term is no router of this framework."""
        if term.key not in self._known:
            if term.op == CUT or depth >= MAX_GROUPS:
                return [FURTHER_PLACES]
            self._known[term.key] = []
            traced = list(dict.fromkeys(self._traced(term, depth + 1)))
            self._known[term.key] = [*traced[:MAX_PLACES], FURTHER_PLACES] if traced[MAX_PLACES:] else traced
        found = self._known[term.key]
        if found or not (by_name and self._table.known_by_name):
            return found
        parameter = self._code.flow.parameter(term)
        is_named = parameter and ROUTER_NAME.search(parameter.name) and not term.steps()
        return [Place(key_of(term), needs_mount=True)] if is_named and term.op != Op.INSTANCE else []

    def _traced(self, term: Term, depth: int) -> list[Place]:
        table, name = self._table, term.name
        if term.op == Op.CALL and term.head.op == Op.MEMBER and not term.steps():
            passes_on = name in table.adds or name in table.mounts or name.startswith(_FLUENT)
            if name in table.groups or passes_on:
                paths = paths_in(self._code, term.argument(table.groups.get(name), "prefix"))
                return [p.below(path) for p in self._places(term.head.head, depth) for path in paths]
        steps = term.steps()
        # Where a value is known, its declared type adds nothing.
        steps = [step for step in steps if step.op != Op.INSTANCE or step.steps()] or steps
        found = [place for step in steps for place in self._places(step, depth, by_name=False)]
        return found or self._made(term)

    def _made(self, term: Term) -> list[Place]:
        table = self._table
        spelled = [name for name in self._code.plainly(term).spellings() if table.library.search(name)]
        if not spelled and term.op == Op.CALL:
            spelled = self._inherited(term)
        if not spelled:
            return []
        self._code.reader.body(term.frame.path)  # A router is known by its number, which any edit may change.
        needs_mount = bool(table.inner and table.inner.search(spelled[0]))
        own = term.argument(None, table.prefix) if table.prefix else None
        return [Place(key_of(term), "", prefix, needs_mount) for prefix in paths_in(self._code, own)]

    def _inherited(self, call: Term) -> list[str]:
        hierarchy = self._code.inference.hierarchy
        classes = [value for value in call.head.values if value.kind == Kind.CLASS]
        names = [base.name for class_ in classes for base in hierarchy.ancestors(class_.path, class_.name)]
        return list(filter(self._table.library.search, names))


def _is_function(term: Term) -> bool:
    return term.op == Op.CALL or any(value.kind in (Kind.FUNCTION, Kind.CALLABLE) for value in term.values)
