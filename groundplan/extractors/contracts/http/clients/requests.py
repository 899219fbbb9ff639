"""Finds the requests that a file sends: by a library, or by a function that wraps one."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from groundplan.extractors.contracts.http.clients.bases import bases_of
from groundplan.extractors.contracts.http.clients.tables import (
    BASE_NAMES,
    CLIENTS,
    URL_KEYWORDS,
    Client,
    Relative,
    Sends,
)
from groundplan.extractors.contracts.http.clients.urls import PLACEHOLDER, Url, UrlFolder, with_base
from groundplan.extractors.contracts.http.routes import ANY_METHOD, METHODS
from groundplan.extractors.contracts.http.signs import SENDS
from groundplan.extractors.contracts.http.syntax import chain, chained_to, methods_in
from groundplan.extractors.contracts.view.source import Call, Code, call_sites
from groundplan.extractors.contracts.view.terms import Reader, Term, cuts
from groundplan.extractors.contracts.view.texts import (
    FURTHER_VALUES,
    HOLE,
    Text,
    Texts,
    bounded,
    changed,
    hole,
    joined,
    literal,
)
from groundplan.extractors.languages.shared.facts import Expression, Op
from groundplan.extractors.languages.shared.values import Kind, Value
from groundplan.model.graph import Mark

MAX_WRAPPERS = 3

_STUBS = ("when", "given", "verify")  # A call that Mockito stubs or checks sends nothing.
_SET_METHOD = ("method", "setRequestMethod")
# A wrapper is entered only if it has a parameter that may be the address, or a record that holds it.
_ADDRESS_NAME = re.compile(r"(?i)^$|url|uri|path|endpoint|route|resource|input|config|opt|param|args|req")


class Request(NamedTuple):
    methods: list[str]
    urls: Texts
    relative: Relative = Relative.UNKNOWN


class Requests:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._folder = UrlFolder(code.environment)
        self._clients = [client for client in CLIENTS if client.language == code.language]
        self._names = {name for client in self._clients for name in client.sends}
        self._spelled: dict[tuple[str, int], set[str]] = {}

    def find(self) -> Iterator[tuple[Call, Request]]:
        code = self._code
        table = code.facts.expressions
        slashed = _with_slashes(table)

        is_test = Mark.TEST_CODE in code.out.marks
        stubbed = {
            a.number for call in (code.calls_named(_STUBS) if is_test else ()) for a in call.term.arguments
        }

        def is_wanted(name: str, number: int) -> bool:
            arguments = table[number][1][1:]
            return name in self._names or not slashed.isdisjoint(arguments)

        for call in code.calls_where(is_wanted):
            is_checked = call.receiver is not None and call.receiver.name in _STUBS and is_test
            if not (call.is_decorator or is_checked or call.term.number in stubbed):
                function = call.symbol.qualified_name if call.symbol else ""
                term = code.flow.local(call.term)
                sent = list(self._sent_by(term, function, 0)) or self._spelled_out(term)
                yield from ((call, request) for request in sent)

    def _sent_by(self, call: Term, function: str, depth: int) -> Iterator[Request]:
        if found := self._library_of(call):
            yield from self._request(call, function, *found)
        elif self._may_be_library(call):
            yield Request([ANY_METHOD], FURTHER_VALUES)
        elif depth < MAX_WRAPPERS:
            for callee in call.head.values:
                reader = self._code.flow.entering(callee, call) if self._may_wrap(callee) else None
                for inner in self._calls_within(callee, reader) if reader else ():
                    yield from self._sent_by(inner, callee.name, depth + 1)

    def _spelled_out(self, call: Term) -> Iterator[Request]:
        """A generated client passes a record with a path to a function that is too deep to follow."""
        for record in call.arguments if self._code.language == "typescript" else ():
            fields = dict(record.own_fields())
            if (url := fields.get("url")) and url.op == Op.STRING:
                given = methods_in(self._code, fields["method"]) if "method" in fields else []
                if methods := given or [method for method in METHODS if method == call.name.upper()]:
                    yield Request(methods, literal(PLACEHOLDER.sub(HOLE, url.text)), Relative.KNOWN_ROUTES)

    def _library_of(self, call: Term) -> tuple[Client, Sends] | None:
        code, callee = self._code, call.head.head if call.head.op == Op.INDEX else call.head
        is_method = callee.op == Op.MEMBER
        if call.name not in self._names and (is_method or "" not in self._names):
            return None
        subject = callee.head if is_method else callee
        spellings = self._spellings(subject)
        if not is_method:
            # `from requests import get` is the same as `requests.get`.
            spellings = spellings | {s.rpartition(".")[0] for s in spellings if s.endswith(f".{call.name}")}
        name = parameter.name if (parameter := code.flow.parameter(subject)) else subject.name
        for client in self._clients:
            sends = client.sends.get(call.name) or (None if is_method else client.sends.get(""))
            is_named = name in client.receivers and (not client.signs or code.imports(*client.signs))
            if sends and (is_named or any(map(client.library.search, spellings))):
                return client, sends
        return None

    def _may_be_library(self, call: Term) -> bool:
        """A library's verb is given an address, and its receiver comes from further than is followed."""
        if call.name not in self._names or call.head.op != Op.MEMBER or not call.arguments:
            return False
        is_too_far = self._code.flow.outward(call.head.head).is_too_far
        return is_too_far and any("/" in text.value for text in self._folder.fold(call.arguments[0]))

    def _spellings(self, subject: Term) -> set[str]:
        plain = self._code.plainly(subject)
        if plain.key not in self._spelled:
            self._spelled[plain.key] = {*plain.spellings(), *self._code.flow.outward(subject).spellings()}
        return self._spelled[plain.key]

    def _may_wrap(self, callee: Value) -> bool:
        if callee.kind != Kind.FUNCTION or not self._code.inference.declarations.offering(callee.path, SENDS):
            return False
        facts = self._code.inference.declarations.with_signature(callee.path, callee.name)
        signatures = facts.signatures[callee.name] if facts else ()
        return any(_ADDRESS_NAME.search(name) for signature in signatures for name in signature.names)

    def _calls_within(self, function: Value, reader: Reader) -> Iterator[Term]:
        """Those that are given something of the function's parameters."""
        file, body = self._code.flow.file(function.path), reader.body(function.path)
        if not (file and body):
            return
        owners = {n for n, s in enumerate(body.symbols, 1) if function.name in (s.qualified_name, s.parent)}
        for number, owner, _ in call_sites(body.sites, range(len(file.facts.expressions))):
            if owner in owners:
                call = reader.term(function.path, file.facts, number)
                if any(self._has_parameter(argument, function.name) for argument in call.arguments):
                    yield call

    def _has_parameter(self, term: Term, function: str) -> bool:
        pending, seen = [term], {term.number}
        for part in pending:
            if (parameter := self._code.flow.parameter(part)) and parameter.function == function:
                if _ADDRESS_NAME.search(parameter.name):
                    return True
            elif len(seen) < 64:
                held = [s for s in part.steps() if s.frame is part.frame] if part.op == Op.INSTANCE else []
                new = [inner for inner in (*part.operands, *held) if inner.number not in seen]
                seen.update(inner.number for inner in new)
                pending += new
        return False

    def _request(self, call: Term, function: str, client: Client, sends: Sends) -> Iterator[Request]:
        given = call.head.head if sends.url is None else call.argument(sends.url, *URL_KEYWORDS)
        if given is None or (given.name == "Request" and self._library_of(given)):
            return
        records = [given, *filter(None, [call.argument(sends.options)])] if sends.options is not None else []
        records += [
            made.arguments[1] for made in given.origins() if made.name == "Request" and made.arguments[1:]
        ]
        urls = self._in_parts(given) if records else ()
        urls = urls or self._urls(
            next((url for record in records for url in record.field("url", "uri")), given)
        )
        if client.has_templates:
            urls = changed(urls, lambda url: PLACEHOLDER.sub(HOLE, url))
        bases = [base for record in records for base in record.field(*BASE_NAMES)]
        bases = bases or bases_of(
            self._code, call.head.head if call.head.op == Op.MEMBER else call.head, function
        )
        starts = [text for base in bases for text in self._folder.fold(base)] or (hole() if bases else ())
        starts = self._addresses_in(client.base_variable) or starts
        if starts and client.relative is not Relative.OWN_ROUTES:
            urls = bounded(with_base(start, url, client.resolves) for start in starts for url in urls)
        methods = self._methods(call, sends, records)
        yield Request(methods or [ANY_METHOD], urls if methods else FURTHER_VALUES, client.relative)

    def _addresses_in(self, variable: str) -> list[Text]:
        """Those that name a component. Sample manifests hold others for their reader to replace."""
        environment = self._code.environment
        given = [(text, Url.of(text.value)) for text in environment.variable(variable)] if variable else []
        return [text for text, url in given if url and url.host and environment.components.for_host(url.host)]

    def _in_parts(self, record: Term) -> Texts:
        """Node's `{ hostname, path }`."""
        hosts, paths = record.field("hostname", "host"), record.field("path")
        if not (hosts and paths):
            return ()
        return joined(
            [
                literal("//"),
                self._urls(hosts[0]),
                literal(f":{HOLE}/"),
                changed(self._urls(paths[0]), lambda path: path.lstrip("/")),
            ]
        )

    def _urls(self, term: Term) -> Texts:
        """A base that is a parameter is what callers pass. A path that is one is left to each caller."""
        urls = self._folder.fold(term) or hole()
        lacks_base = any(url.value.split("://")[-1].startswith((f"{HOLE}/", f"{HOLE}:")) for url in urls)
        if lacks_base and term.key == self._code.flow.local(term).key:
            return self._folder.fold(self._code.flow.outward(term)) or urls
        return urls

    def _methods(self, call: Term, sends: Sends, records: list[Term]) -> list[str]:
        """Empty if something past a limit may give the method."""
        given = [term for record in records for term in record.field("method")]
        given += [term for record in records for term in record.field("type") if call.name == "ajax"]
        given += filter(None, [call.argument(sends.method_at, "method")])
        if sends.is_link:
            own = call.frame.path == self._code.path
            links = [*chain(call), *(chained_to(self._code, call) if own else ())]
            given += [link.arguments[0] for link in links if link.name in _SET_METHOD and link.arguments]
            if named := [link.name.upper() for link in links if link.name.upper() in METHODS]:
                return list(dict.fromkeys(named))
            if cuts(links) and not given:
                return []
        if not given and any(record.is_too_far for record in records):
            return []
        if not given and call.name != "get" and any(map(self._is_passed_in, records[1:])):
            return [ANY_METHOD]
        if not given:
            has_body = call.name in ("urlopen", "Request") and call.argument(1, "data")
            return ["POST" if has_body else sends.method]
        return [method for term in given for method in methods_in(self._code, term)] or [ANY_METHOD]

    def _is_passed_in(self, options: Term) -> bool:
        """Whether a record is, or spreads, a parameter. Callers may then set any of its fields."""
        records = [options, *options.spreads()]
        return any(self._code.flow.parameter(origin) for record in records for origin in record.origins())


def _with_slashes(table: Sequence[Expression]) -> set[int]:
    """The strings that hold a slash, and what is built of them. An operand comes before its user."""
    found: set[int] = set()
    for number, (op, operands, text) in enumerate(table):
        if "/" in text if op == Op.STRING else op != Op.MEMBER and not found.isdisjoint(operands):
            found.add(number)
    return found
