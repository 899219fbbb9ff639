"""Clients that are declared and not written: annotated interfaces, and Kiota's request builders."""

from collections.abc import Iterator

from groundplan.extractors.contracts.http.clients.bases import registered_bases
from groundplan.extractors.contracts.http.clients.requests import Request
from groundplan.extractors.contracts.http.clients.urls import PLACEHOLDER, UrlFolder, with_base
from groundplan.extractors.contracts.http.routes import ANY_METHOD, METHODS, verbs
from groundplan.extractors.contracts.http.servers.annotations import SPRING, Annotated, Annotations
from groundplan.extractors.contracts.view.source import Call, Code
from groundplan.extractors.contracts.view.texts import HOLE, Text, Texts, bounded, changed, hole, literal
from groundplan.extractors.languages.shared.facts import Symbol

_KIOTA_BASE = "{+baseurl}"
# Interfaces that do not say where they are sent, each with the module that gives its annotations.
_INTERFACES = {
    "java": (
        ("org.springframework.web.service", Annotations(("HttpExchange",), verbs("{title}Exchange"))),
        ("retrofit2", Annotations((), verbs("{upper}"))),
    ),
    "csharp": (("", Annotations((), verbs("{title}"))),),  # Refit, which is most often a global import.
}


def declared_requests(code: Code) -> Iterator[tuple[Call, Request]]:
    if "FeignClient" in code.words:
        yield from _feign(code)
    for module, table in _INTERFACES.get(code.language, ()):
        if not code.words.isdisjoint(table.verbs) and (not module or code.imports(module)):
            annotated, fold = Annotated(code, table), UrlFolder(code.environment).fold
            for class_ in code.classes():
                bases = bounded(text for base in registered_bases(code, {class_.name}) for text in fold(base))
                yield from _sent(annotated, class_, bases or hole())
    if "BaseRequestBuilder" in code.words:
        yield from _kiota(code)


def _sent(annotated: Annotated, class_: Symbol, bases: Texts) -> Iterator[tuple[Call, Request]]:
    for call, method, written in annotated.routes(class_):
        path = Text("/" + PLACEHOLDER.sub(HOLE, written).lstrip("/"))
        urls = bounded(with_base(base, path, resolves=False) for base in bases)
        yield call, Request([method.replace(ANY_METHOD, "GET")], urls)


def _feign(code: Code) -> Iterator[tuple[Call, Request]]:
    annotated = Annotated(code, SPRING)

    def given(annotation: Call, position: int | None, *names: str) -> Texts:
        term = annotation.argument(position, *names)
        texts = code.strings(term) if term else ()
        return tuple(filled for text in texts for filled in code.environment.placeholders(text.value))

    for class_ in code.classes():
        for client in annotated.on(class_, SPRING.clients):
            hosts = given(client, None, "url") or given(client, 0, "name", "value") or hole()
            hosts = changed(hosts, lambda host: host if "//" in host else f"//{host}")
            prefixes = given(client, None, "path") or literal("")
            bases = bounded(with_base(host, prefix, resolves=False) for host in hosts for prefix in prefixes)
            yield from _sent(annotated, class_, bases)


def _kiota(code: Code) -> Iterator[tuple[Call, Request]]:
    """A builder's file holds one URL template, and a method for each verb."""
    templates = sorted(word for word in code.words if word.startswith(_KIOTA_BASE))
    urls = tuple(Text(PLACEHOLDER.sub(HOLE, template.partition("{?")[0])) for template in templates)
    for symbol in code.body.symbols:
        if symbol.parent and (method := symbol.name.removesuffix("Async").upper()) in METHODS:
            call = Call(
                code.term(0), symbol.name, code.id_of(symbol), symbol.line, symbol, is_decorator=False
            )
            yield call, Request([method], urls)
