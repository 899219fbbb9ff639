"""Finds the calls of a stub's methods. Building a stub is no call."""

import re
from collections.abc import Iterator
from functools import cached_property

from groundplan.extractors.contracts.grpc import naming
from groundplan.extractors.contracts.grpc.naming import services_named
from groundplan.extractors.contracts.grpc.services import (
    EVERY_SERVERS,
    SCHEME,
    Service,
    Services,
    contracts_named,
    plain,
    rpc_contract,
)
from groundplan.extractors.contracts.view.source import Call, Code
from groundplan.extractors.contracts.view.terms import NAMED, Term
from groundplan.extractors.contracts.view.texts import HOLE
from groundplan.extractors.languages.shared.facts import Op
from groundplan.extractors.languages.shared.values import Kind
from groundplan.model.confidence import Method

# Members of a stub's method that run it, or give it back.
_WAYS_TO_RUN = frozenset(("bind", "call", "apply", "future", "with_call"))
_SAME_STUB = re.compile(r"[wW]ith[A-Z]\w*")  # `withDeadlineAfter`, `WithHost`
_WRAPS_STUB = re.compile(r"(?i)promisify\w*|attachHeaders|Proxy")
# These take a service's definition, its name, or a stub's type.
_MAKES_STUB = re.compile(r"(?i)create(Promise|Callback)?Client|get(Required)?Service|getClientByServiceName")
# These take a method's path.
_RAW_CALLS = re.compile(r"(unary|stream)_(unary|stream)|Invoke|NewStream|make\w+Request")
_METHOD_PATH = re.compile(r"/(\w+(?:\.\w+)+)/(\w+)")
_STUB_NAME = re.compile(r"(?i)stub|client")
_SURE_STUB = re.compile(r"[A-Z]\w+Stub|New\w+Client|\w+ServiceClient")
_UNPLACED = (Kind.UNKNOWN, Kind.NONE)


class Clients:
    def __init__(self, code: Code, services: Services) -> None:
        self._code = code
        self._services = services

    def find(self) -> None:
        code = self._code
        members = {text for op, _, text in code.facts.expressions if op == Op.MEMBER}
        methods = set(filter(self._services.has_method, members))
        if methods or self._built_here:
            for call in code.calls():
                for method in _methods_behind(call.callee):
                    self._link(call, method, methods)
                # A method that is handed on, to `promisify` or to a retrying helper, is called from here.
                for argument in call.term.arguments:
                    for method in _methods_behind(argument):
                        if method.text in methods:
                            self._consume(call, self._stubs(method.head), method.text, Method.FRAMEWORK)
        if any(SCHEME in module.lower() for module in code.modules):
            self._find_raw_calls()
            self._find_undescribed(members - methods)

    def _link(self, call: Call, method: Term, known: set[str]) -> None:
        if method.op == Op.INDEX:
            if stubs := self._stubs(method.head):
                self._link_computed(call, method, stubs)
        elif method.text in known:
            if stubs := self._stubs(method.head):
                self._consume(call, stubs, method.text, Method.FRAMEWORK)
            elif not method.reader.dialect.typed and all(v.kind in _UNPLACED for v in method.head.values):
                self._guess(call, method)

    def _link_computed(self, call: Call, method: Term, stubs: list[Service]) -> None:
        for text in self._code.strings(method.operands[-1]):
            if text.is_whole:
                self._consume(call, stubs, text.value, Method.FRAMEWORK)
            else:
                self._code.admit(
                    call, SCHEME, f"calls a method of {stubs[0].name} that is chosen at run time"
                )

    def _consume(self, call: Call, stubs: list[Service], name: str, method: Method) -> None:
        contracts, is_sure = contracts_named(stubs, name)
        for contract in contracts.values():
            if contract.id.startswith(EVERY_SERVERS):
                reason = f"calls {contract.id} on a server that is not known"
                self._code.out.add_gap(call.owner, contract.name, reason, call.line)
            elif is_sure:
                self._code.consumes(call.owner, contract, method, call.line)
            else:
                reason = f"calls one of {', '.join(sorted(contracts))}, and nothing tells which"
                self._code.out.add_gap(call.owner, contract.name, reason, call.line)

    def _guess(self, call: Call, method: Term) -> None:
        """The receiver is a parameter or a field of no known type. Other signs may show it to be a stub."""
        name = method.text
        candidates = self._services.with_method(name)
        holders = [n for n in (method.head.name, *self._parameters(call, method)) if _STUB_NAME.search(n)]
        # Nothing but a generator gives a method a capital in these languages.
        speaks_grpc = name[0].isupper() or any(SCHEME in module.lower() for module in self._code.modules)
        likely = (
            [c for c in candidates if any(plain(c).removesuffix("service") in plain(h) for h in holders)]
            or [c for c in candidates if c in self._built_here and (holders or name[0].isupper())]
            or (candidates if speaks_grpc and (holders or self._imports_messages) else [])
        )
        if len(likely) == 1:
            self._consume(call, self._services.named(likely[0]), name, Method.CONTRACT_SHAPE)
        elif likely or holders:
            for service in self._services.named((likely or candidates or [""])[0]):
                if contract := service.contract(name):
                    reason = f"`{name}` may be a gRPC call, but its receiver is of unknown type"
                    self._code.out.add_gap(call.owner, contract.name, reason, call.line)

    def _parameters(self, call: Call, method: Term) -> list[str]:
        if call.symbol is None or method.head.op != Op.UNKNOWN:
            return []
        signatures = self._code.facts.signatures
        owners = (call.symbol.qualified_name, call.symbol.parent)
        return [name for owner in owners for s in signatures.get(owner, ()) for name in s.names]

    def _stubs(self, receiver: Term) -> list[Service]:
        """The services of which the receiver may be a stub."""
        found: list[Service] = []
        pending, seen, receivers = [receiver], {receiver.key}, [receiver]
        for term in pending:
            made = self._made_by(term)
            found += made
            wrapped = _stub_within(term)
            receivers += wrapped
            for step in () if made else (*wrapped, *term.steps()):
                if step.key not in seen:
                    seen.add(step.key)
                    pending.append(step)
        return found or [service for each in receivers for service in self._inferred(each)]

    def _made_by(self, term: Term) -> list[Service]:
        services, name = self._services, term.name
        if term.op not in (Op.CALL, Op.INSTANCE):
            return []
        if found := services_named(services, term.head, naming.STUBS):
            return found
        if term.op == Op.INSTANCE:
            if name in self._typed_as:
                return self._typed_as[name]
            # `Client<typeof CartService>`
            given = term.type_arguments[:1] if name.endswith("Client") else []
            return [s for type_ in given for s in services_named(services, type_, naming.DEFINITIONS)]
        if naming.STUB_FACTORY.fullmatch(name) and term.head.op == Op.MEMBER:
            return services_named(services, term.head.head, naming.FACTORY_CLASSES)
        if _MAKES_STUB.fullmatch(name) and (found := self._given_to_factory(term)):
            return found
        # With proto-loader, a service is its own stub's constructor: `new shop.CartService(address, …)`.
        loaded = [t for t in term.head.origins() if t.op == Op.MEMBER and len(term.arguments) > 1]
        return [s for t in loaded for s in services_named(services, t, naming.DEFINITIONS[-1:])]

    def _given_to_factory(self, call: Term) -> list[Service]:
        types = call.type_arguments[:1]
        for given in (*types, *call.arguments[:1]):
            if given.op == Op.STRING:
                return self._services.named(given.text) if call.name == "getService" else []
            forms = naming.STUBS if types and call.name[0].isupper() else naming.DEFINITIONS
            if found := services_named(self._services, given, forms):
                return found
        return []

    def _inferred(self, receiver: Term) -> list[Service]:
        """Inference sees through what the trail does not, such as fixtures and generic containers."""
        found: list[Service] = []
        for value in receiver.values:
            name = value.name.removesuffix("()").rpartition(".")[2]
            for match in filter(None, (form.fullmatch(name) for form in naming.STUBS)):
                named = self._services.named(match[1], [value.name], [value.path])
                if named and (not value.path or self._services.is_generated(value.path)):
                    found += named
        return found

    @cached_property
    def _built_here(self) -> set[str]:
        """The services whose stubs the file names."""
        names = {text for op, _, text in self._code.facts.expressions if op in NAMED}
        matches = [form.fullmatch(name) for name in filter(_STUB_NAME.search, names) for form in naming.STUBS]
        return {service.name for match in matches if match for service in self._services.named(match[1])}

    @cached_property
    def _typed_as(self) -> dict[str, list[Service]]:
        """With NestJS a person writes a stub's type, and pairs it: `getService<Carts>("CartService")`."""
        count = len(self._code.facts.expressions) if "getService" in self._code.words else 0
        calls = [t for t in map(self._code.term, range(count)) if t.op == Op.CALL and t.name == "getService"]
        return {type_.name: self._given_to_factory(call) for call in calls for type_ in call.type_arguments}

    @cached_property
    def _imports_messages(self) -> bool:
        return any("_pb2" in module for module in self._code.modules)

    def _find_undescribed(self, methods: set[str]) -> None:
        """A stub from a package has no `.proto` here, so its contract has no id. Another repository may."""
        if not any(_SURE_STUB.fullmatch(word) for word in self._code.words):
            return
        for call in self._code.calls(methods.__contains__):
            receivers = call.callee.head.trail() if call.callee.op == Op.MEMBER else ()
            names = [
                term.name
                for term in receivers
                if term.op in (Op.CALL, Op.INSTANCE) and not any(value.path for value in term.head.located)
            ]
            for stub in filter(_SURE_STUB.fullmatch, names[:1]):
                method = call.name[0].upper() + call.name[1:]
                reason = f"calls `{method}` on a {stub}, whose .proto is not in the repository"
                self._code.out.add_gap(call.owner, method, reason, call.line)

    def _find_raw_calls(self) -> None:
        for call in self._code.calls(_RAW_CALLS.fullmatch):
            for text in (text for given in call.term.arguments[:3] for text in self._code.strings(given)):
                if path := _METHOD_PATH.fullmatch(text.value):
                    self._code.consumes(call.owner, rpc_contract(*path.groups()), Method.FRAMEWORK, call.line)
                elif _METHOD_PATH.fullmatch(text.value.replace(f"/{HOLE}/", "/a.b/").replace(HOLE, "a")):
                    self._code.admit(call, SCHEME, f"calls an RPC that is not known: {text.reason}")


def _stub_within(call: Term) -> list[Term]:
    if call.op != Op.CALL:
        return []
    if _SAME_STUB.fullmatch(call.name):
        return [call.head.head]
    return call.arguments[:1] if _WRAPS_STUB.fullmatch(call.name) else []


def _methods_behind(callee: Term) -> Iterator[Term]:
    """The members that a callee may be, through variables, `bind` and `promisify`."""
    pending, seen = [callee], set()
    for term in pending:
        if term.key in seen:
            continue
        seen.add(term.key)
        pending += term.steps()
        if term.op in (Op.MEMBER, Op.INDEX):
            yield term
        if term.op == Op.MEMBER and term.text in _WAYS_TO_RUN:
            pending.append(term.head)
        elif term.op == Op.CALL and term.name in ("promisify", "partial") and term.arguments:
            pending.append(term.arguments[0])
        elif term.op == Op.CALL and term.name == "bind":
            pending.append(term.head.head)
