"""Routes that are annotations on a class and its methods: Spring, JAX-RS, ASP.NET and NestJS."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from groundplan.extractors.contracts.http.routes import ANY_METHOD, verbs
from groundplan.extractors.contracts.http.servers.findings import (
    TOP,
    Endpoint,
    Finding,
    Mount,
    Place,
    RouterKey,
    paths_in,
)
from groundplan.extractors.contracts.http.syntax import methods_in
from groundplan.extractors.contracts.view.source import Call, Code
from groundplan.extractors.contracts.view.terms import Term
from groundplan.extractors.languages.shared.facts import Op, Symbol
from groundplan.extractors.languages.shared.values import Kind
from groundplan.model.graph import NodeKind
from groundplan.model.patterns import lazy_pattern


class Annotations(NamedTuple):
    prefixes: tuple[str, ...]  # On a class.
    verbs: Mapping[str, str]  # On a method.
    router: RouterKey = TOP
    mounted_by: str = ""  # A call that gives every route a prefix.
    setting: str = ""  # Likewise, a key of the application's settings.
    absolute: tuple[str, ...] = ()  # A method's path that starts so ignores the class's.
    clients: tuple[str, ...] = ()  # A class with one of these sends its routes, and does not serve them.


SPRING = Annotations(
    ("RequestMapping",),
    {**verbs("{title}Mapping"), "RequestMapping": ANY_METHOD},
    setting="server.servlet.context-path",
    clients=("FeignClient",),
)
ASP_NET = Annotations(
    ("Route", "RoutePrefix"),
    {**verbs("Http{title}", "Http{title}Attribute"), "Route": ANY_METHOD},
    absolute=("/", "~/"),
)
NEST = Annotations(("Controller",), {**verbs("{title}"), "All": ANY_METHOD}, ("nestjs", 0), "setGlobalPrefix")

JAX_RS = Annotations(
    ("Path",),
    {**verbs("{upper}"), "Path": ANY_METHOD},
    ("jax-rs", 0),
    "ApplicationPath",
    "quarkus.http.root-path",
    clients=("RegisterRestClient",),
)

TABLES = {"java": (SPRING, JAX_RS), "csharp": (ASP_NET,), "typescript": (NEST,)}

_TOKENS = lazy_pattern(r"\[(controller|action)\]", re.IGNORECASE)


def find(code: Code) -> Iterator[Finding]:
    for table in TABLES.get(code.language, ()):
        yield from _find(code, table)


def _find(code: Code, table: Annotations) -> Iterator[Finding]:
    for call in code.calls_named((table.mounted_by,) if table.mounted_by else ()):
        yield from (
            Mount(table.router, Place(path=path)) for path in paths_in(code, call.argument(0, "value"))
        )
    annotated = Annotated(code, table)
    settings = code.environment.setting(table.setting) if table.setting else ()
    roots = [Place(table.router, text.value) for text in settings if text.is_whole] or [Place(table.router)]
    for class_ in code.classes():
        if not annotated.on(class_, table.clients):
            for call, method, path in annotated.routes(class_):
                yield from (Endpoint(method, root.below(path), call.owner, call.line) for root in roots)


class Annotated:
    def __init__(self, code: Code, table: Annotations) -> None:
        self._code = code
        self._table = table
        self._calls: dict[str, list[Call]] = defaultdict(list)
        for call in code.calls_named({*table.prefixes, *table.verbs, *table.clients}):
            if call.is_decorator:
                self._calls[call.owner].append(call)

    def on(self, symbol: Symbol, names: tuple[str, ...]) -> list[Call]:
        return [call for call in self._calls.get(self._code.id_of(symbol), ()) if call.name in names]

    def routes(self, class_: Symbol) -> Iterator[tuple[Call, str, str]]:
        """Each annotation of a method, with a method and a whole path that it gives."""
        table = self._table
        declared = self._prefixes(class_)
        prefixes = [path for term in declared for path in self.paths(term)] or [""]
        for member in self._code.members.get(class_.qualified_name, ()):
            calls = self.on(member, tuple(table.verbs)) if member.kind is not NodeKind.CLASS else []
            # In `[HttpGet] [Route("a")]`, one gives the method and the other the path.
            with_verb = [call for call in calls if table.verbs[call.name] != ANY_METHOD]
            shared = [
                path
                for call in calls
                if with_verb and call not in with_verb
                for path in self.paths(call.term)
            ]
            for call in with_verb or calls:
                paths = [path for path in self.paths(call.term) if path] or shared
                # With neither, ASP.NET goes by conventions that are not read, and NestJS has no controller.
                if not declared and (table.mounted_by or (table.absolute and not paths)):
                    continue
                given = call.argument(None, "method")
                for method in (given and methods_in(self._code, given)) or [table.verbs[call.name]]:
                    for path in paths or [""]:
                        for prefix in [""] if path.startswith(table.absolute) else prefixes:
                            yield call, method, _named(f"{prefix}/{path.removeprefix('~')}", class_, member)

    def paths(self, annotation: Term) -> list[str]:
        given = annotation.argument(0, "value", "path", "template", "url")
        if given and given.op == Op.CALL and given.fields():
            given = next(iter(given.field("path")), None)
        placeholders = self._code.environment.placeholders
        return [text.value for path in paths_in(self._code, given) for text in placeholders(path)]

    def _prefixes(self, class_: Symbol) -> list[Term]:
        """Its own, or else the nearest base's."""
        code, names = self._code, self._table.prefixes
        found = [call.term for call in self.on(class_, names)]
        for base in () if found else code.inference.hierarchy.ancestors(code.path, class_.qualified_name):
            if base.kind == Kind.CLASS and not found:
                found = [term for term in code.reader.decorators(base.path, base.name) if term.name in names]
        return found


def _named(path: str, class_: Symbol, method: Symbol) -> str:
    names = {
        "controller": class_.name.removesuffix("Controller"),
        "action": method.name.removesuffix("Async"),
    }
    return _TOKENS.sub(lambda token: names[token[1].lower()], path)
