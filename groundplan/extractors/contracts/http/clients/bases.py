"""Finds the base URL that a client was given."""

from collections.abc import Iterator

from groundplan.extractors.contracts.http.clients.tables import BASE_NAMES
from groundplan.extractors.contracts.http.signs import ADD_CLIENT, CONFIGURES_CLIENTS
from groundplan.extractors.contracts.http.syntax import chain
from groundplan.extractors.contracts.view.source import Code
from groundplan.extractors.contracts.view.terms import Term
from groundplan.extractors.languages.shared.facts import Op
from groundplan.extractors.languages.shared.values import Kind


def bases_of(code: Code, client: Term, function: str) -> list[Term]:
    """`function` is the qualified name of the code, in the client's file, that sends the request."""
    client = code.flow.outward(client)
    class_name = function.rpartition(".")[0]
    return (
        list(_built_with(client))
        or list(_assigned(code, client))
        or list(_registered(code, client, class_name))
        or list(_locust_host(code, client, class_name))
    )


def _built_with(client: Term) -> Iterator[Term]:
    for call in chain(client):
        takes_base = call.name in BASE_NAMES or call.name == "ClientSession"
        if takes_base or (call.name == "create" and call.head.head.name.endswith("Client")):
            yield from filter(None, [call.argument(0)])
        yield from filter(None, [call.argument(None, *BASE_NAMES)])
        yield from (base for options in call.arguments[:1] for base in options.field(*BASE_NAMES))


def _assigned(code: Code, client: Term) -> Iterator[Term]:
    """`client.BaseAddress = …` and `axios.defaults.baseURL = …`."""
    trail = {(term.frame.path, term.number) for term in client.trail()}
    for path in sorted({path for path, _ in trail}):
        for target, value in (pair for name in BASE_NAMES for pair in code.flow.assignments_in(path, name)):
            owner = target.head.head if target.head.name == "defaults" else target.head
            if target.op == Op.MEMBER and any((t.frame.path, t.number) in trail for t in owner.trail()):
                yield value


def _registered(code: Code, client: Term, class_name: str) -> Iterator[Term]:
    named = [call.arguments[0] for call in chain(client) if call.name == "CreateClient" and call.arguments]
    names = {text.value for name in named for text in code.strings(name)} or {class_name.rpartition(".")[2]}
    return registered_bases(code, names)


def registered_bases(code: Code, names: set[str]) -> Iterator[Term]:
    """.NET's `AddHttpClient<Class>(c => c.BaseAddress = …)`, or the same with a name."""
    if code.language != "csharp":
        return
    for path in code.flow.announcers_beside(code.path, CONFIGURES_CLIENTS):
        for target, value in code.flow.assignments_in(path, "BaseAddress"):
            # The lambda's parameter is typed by the call that it is passed to.
            callee = target.head.head.head
            if callee.name == "ConfigureHttpClient":
                callee = next((call.head for call in chain(callee.head) if call.name in ADD_CLIENT), callee)
            if callee.name in ADD_CLIENT:
                _, arguments, *types = callee.operands
                given = [text.value for first in arguments.operands[:1] for text in code.strings(first)]
                if not names.isdisjoint([*given, *(type_.name for type_ in types)]):
                    yield value


def _locust_host(code: Code, client: Term, class_name: str) -> Iterator[Term]:
    if code.language == "python" and code.imports("locust") and client.frame.path == code.path:
        hosts = [name for name in code.facts.declarations if name.endswith(".host")]
        for name in [name for name in hosts if name == f"{class_name}.host"] or hosts:
            symbol = code.inference.declarations.symbol(code.path, name)
            if symbol and symbol.kind == Kind.VARIABLE:
                yield from map(code.flow.outward, filter(None, [code.reader.value(code.path, name)]))
