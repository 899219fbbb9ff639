"""Finds the functions that handle RPCs: by the base of their class, or by how they are put on a server."""

from collections.abc import Iterator

from groundplan.extractors.contracts.grpc import naming
from groundplan.extractors.contracts.grpc.naming import services_named
from groundplan.extractors.contracts.grpc.services import SCHEME, Service, Services, contracts_named
from groundplan.extractors.contracts.view.source import Call, Code
from groundplan.extractors.contracts.view.terms import Term
from groundplan.extractors.contracts.view.texts import literal
from groundplan.extractors.languages.shared.facts import Op
from groundplan.extractors.languages.shared.values import Kind, Value
from groundplan.model.confidence import Method
from groundplan.model.graph import NodeKind
from groundplan.model.ids import symbol_id

# grpc-js, nice-grpc and Connect take a service's definition, then its handlers.
_ADDS_SERVICE = frozenset(("addService", "addProtoService", "add", "service"))
_NEST_DECORATORS = frozenset(("GrpcMethod", "GrpcStreamMethod", "GrpcStreamCall"))


class Servers:
    def __init__(self, code: Code, services: Services) -> None:
        self._code = code
        self._services = services

    def find(self) -> None:
        code = self._code
        for parent, members in code.members.items():
            handlers = [m for m in members if parent and m.kind is not NodeKind.CLASS]
            handlers = [m for m in handlers if self._services.has_method(m.name)]
            served = self._served_by(parent) if handlers else []
            for handler in handlers:
                self._provide(code.id_of(handler), served, handler.name, handler.line)
        for call in code.calls(lambda name: name.endswith(("erver", "Handler"))):
            for forms, position in naming.REGISTRARS:
                if served := services_named(self._services, call.callee, forms):
                    self._register(call, served, call.argument(position, "servicer"))
        for call in code.calls_named(_ADDS_SERVICE):
            definition, given = call.argument(0), call.argument(1)
            if definition and given and (served := self._defined_by(definition)):
                self._register(call, served, given)
        for call in code.calls_named(_NEST_DECORATORS):
            self._decorated(call)

    def _served_by(self, class_name: str) -> list[Service]:
        code = self._code
        path = code.path
        if class_name not in code.facts.declarations:  # A Go type may be declared apart from its methods.
            path = code.inference.free_name(path, class_name)[0].path
        ancestors = code.inference.hierarchy.ancestors(path, class_name) if path else ()
        classes = [(path, class_name), *((a.path, a.name) for a in ancestors if a.kind == Kind.CLASS)]
        found: list[Service] = []
        for base in (base for class_ in classes for base in code.reader.bases(*class_)):
            if interface := naming.JAVA_INTERFACE.search(base.text):
                found += self._services.named(interface[1], [base.text])
            else:
                found += services_named(self._services, base, naming.BASES)
        return found

    def _defined_by(self, definition: Term) -> list[Service]:
        for term in definition.trail():
            named = term.head if term.op == Op.MEMBER and term.text == "service" else term
            for origin in named.trail():
                if origin.op != Op.CALL and (
                    found := services_named(self._services, origin, naming.DEFINITIONS)
                ):
                    return found
        return []

    def _register(self, call: Call, served: list[Service], implementation: Term | None) -> None:
        handlers = list(self._handlers(call, served, implementation)) if implementation else []
        for name, handler in handlers:
            self._provide(handler, served, name, call.line)
        if not handlers and implementation and any(v.kind == Kind.UNKNOWN for v in implementation.values):
            self._code.admit(
                call, SCHEME, f"serves {served[0].full_name} with handlers that could not be found"
            )

    def _handlers(self, call: Call, served: list[Service], implementation: Term) -> Iterator[tuple[str, str]]:
        """Each method's name, and the id of its handler."""
        listed = [(n, term) for n, term in implementation.fields() if any(s.contract(n) for s in served)]
        for name, term in listed:
            # A handler that is written in place has no node of its own.
            yield from ((name, handler) for handler in _functions_in(term) or [call.owner])
        owners = [v for v in implementation.values if v.kind in (Kind.INSTANCE, Kind.CLASS, Kind.MODULE)]
        for method in () if listed else [method for service in served for method in service.methods]:
            for name in dict.fromkeys((method, method[0].lower() + method[1:])):
                for owner in owners:
                    found = self._code.inference.member(owner, name)
                    yield from ((method, symbol_id(v.path, v.name)) for v in found if self._is_handler(v))

    def _is_handler(self, value: Value) -> bool:
        return value.kind in (Kind.FUNCTION, Kind.VARIABLE) and not self._services.is_generated(value.path)

    def _decorated(self, call: Call) -> None:
        """NestJS takes a name that is left out from the class, or from the method."""
        if call.symbol is None:
            return
        defaults = call.symbol.parent.rpartition(".")[2], call.symbol.name
        service, method = (
            ((self._code.strings(given) if (given := call.argument(place)) else ()) or literal(default))[0]
            for place, default in enumerate(defaults)
        )
        if service.is_whole and method.is_whole:
            self._provide(call.owner, self._services.named(service.value), method.value, call.line)
        else:
            self._code.admit(
                call, SCHEME, f"serves an RPC that is not known: {service.reason or method.reason}"
            )

    def _provide(self, handler: str, served: list[Service], name: str, line: int) -> None:
        contracts, is_sure = contracts_named(served, name)
        for contract in contracts.values():
            if is_sure:
                self._code.provides(handler, contract, Method.FRAMEWORK, line)
            else:
                reason = f"serves one of {', '.join(sorted(contracts))}, and nothing tells which"
                self._code.out.add_gap(self._code.path, contract.name, reason, line)


def _functions_in(handler: Term, wrappers: int = 3) -> list[str]:
    """Through `bind`, and through wrappers such as `callbackify(handler)`."""
    if handler.op == Op.CALL and wrappers:
        inner = [handler.head.head] if handler.name == "bind" else handler.arguments
        return [found for term in inner for found in _functions_in(term, wrappers - 1)]
    functions = [value for value in handler.values if value.kind == Kind.FUNCTION]
    named = functions or [value for value in handler.located if value.kind == Kind.VARIABLE]
    return [symbol_id(value.path, value.name) for value in named]
