"""Reads OpenAPI 2 and 3. Each operation under `paths` is a contract; webhooks and callbacks are not."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from groundplan.extractors.components.catalog import Components
from groundplan.extractors.contracts.http.routes import ANY_METHOD, METHODS, Route, template
from groundplan.extractors.contracts.http.servers.served import ROOT, coded_routes, server_files
from groundplan.extractors.contracts.schemas.describer import Describer
from groundplan.extractors.contracts.schemas.references import Part, References, parsed
from groundplan.extractors.contracts.schemas.registration import DOCUMENTS
from groundplan.extractors.contracts.shapes import Field, Side
from groundplan.extractors.project import Project
from groundplan.extractors.slices import SliceBuilder
from groundplan.extractors.yaml_documents import YamlMapping, list_at, mapping_at, text_at

DESCRIBES = "http description"

_URL = re.compile(r"(?:(?:[\w{}]+:)?//([^/]*))?(.*)", re.DOTALL)
_SAMPLES = re.compile(r"(?:^|/)(?:tests?|testdata|fixtures|node_modules|vendor)/")


class Operation(NamedTuple):
    route: Route  # Without the base path.
    part: Part
    item: Part  # The path item that holds it.


def announces(document: YamlMapping) -> list[str]:
    return [DESCRIBES] if mapping_at(document, "paths") else []


def describe(describer: Describer) -> None:
    root = describer.root
    version = root.at("openapi" if "openapi" in root.value else "swagger")
    if not text_at(version.value).startswith(("2.", "3.")):
        message = f"OpenAPI {text_at(version.value)} is not read; versions 2 and 3 are."
        describer.out.add_diagnostic("bad-description", message, version.line)
        return
    if not isinstance(root.at("paths").value, dict | None):
        describer.out.add_diagnostic("bad-description", "`paths` is not a mapping.", root.at("paths").line)
    operations = list(_operations(root, describer.references))
    server, base = _served_at(describer.project, root, operations)
    for operation in operations:
        route = _below(base, operation.route)
        name = text_at(operation.part.value, "operationId") or str(operation.route)
        shape = [*_inputs(describer, operation), *_outputs(describer, operation.part)]
        describer.add_operation(
            name, route.contract(server), operation.part, shape, operation.item.at("parameters")
        )


def described_routes(project: Project) -> Mapping[str, frozenset[Route]]:
    """By server."""
    return project.remember(_described_routes, project, otherwise={})


def _described_routes(project: Project) -> dict[str, frozenset[Route]]:
    found: dict[str, frozenset[Route]] = defaultdict(frozenset)
    for path in project.announcers(DESCRIBES):
        facts = None if _SAMPLES.search(path) else project.facts(DOCUMENTS, path)
        if facts and isinstance(document := parsed(facts.source), YamlMapping):
            root = Part(document, path)
            operations = list(_operations(root, References(project, root, SliceBuilder(path, ""))))
            server, base = _served_at(project, root, operations)
            found[server] |= {_below(base, operation.route) for operation in operations}
    return dict(found)


def _operations(root: Part, references: References) -> Iterator[Operation]:
    for written in root.at("paths").children() if mapping_at(root.value, "paths") else ():
        path = written.pointer[-1]
        item = references.follow(written)
        for part in item.children() if path.startswith("/") else ():
            if (method := part.pointer[-1].upper()) in METHODS and isinstance(part.value, dict):
                yield Operation(Route(method, template(path)), references.follow(part), item)


def _below(base: str, route: Route) -> Route:
    return route._replace(path=template(f"{base}/{route.path}"))


def _served_at(project: Project, root: Part, operations: list[Operation]) -> tuple[str, str]:
    """The server and the base path. Code that serves most of the operations has the last word on both."""
    components, addresses = Components(project), _addresses(root.value)
    named = [found for host, _ in addresses if (found := components.for_host(host))]
    holder = components.of_file(root.path)
    # Each is tried on every operation, and the first stands unless another fits the code better.
    bases = [*list(dict.fromkeys(base for _, base in addresses))[:8], ""]

    def served(place: tuple[str, str]) -> int:
        known = coded_routes(project, place[0])
        routes = (_below(place[1], operation.route) for operation in operations)
        return sum(route in known or route._replace(method=ANY_METHOD) in known for route in routes)

    servers = dict.fromkeys([*named, *filter(None, [holder]), *server_files(project)])
    best = max(((server, base) for server in servers for base in bases), key=served, default=None)
    if best and served(best) * 2 > (0 if best[0] in (*named, holder) else len(operations)):
        return best
    outside = addresses[0][0].partition(":")[0].lower()
    return next(filter(None, (*named, holder, "." in outside and outside, ROOT))) or ROOT, bases[0]


def _addresses(document: YamlMapping) -> list[tuple[str, str]]:
    """Each host, with its base path."""
    found = []
    for server in list_at(document, "servers"):
        url = text_at(server, "url")
        for name, variable in mapping_at(server, "variables").items():
            url = url.replace(f"{{{name}}}", text_at(variable, "default"))[:1000]
        if parts := _URL.fullmatch(url):
            found.append(((parts[1] or "").rpartition("@")[2], parts[2].removeprefix(".")))
    return found or [(text_at(document, "host"), text_at(document, "basePath"))]


def _inputs(describer: Describer, operation: Operation) -> Iterator[Field]:
    follow, field = describer.references.follow, describer.schemas.field
    listed = [
        follow(p) for part in (operation.item, operation.part) for p in part.at("parameters").children()
    ]
    in_path = re.findall(r"\{([^{}]*)\}", operation.part.pointer[-2] if operation.part.pointer[1:] else "")
    named: dict[str, Field] = {}
    for parameter in listed:
        place, name = text_at(parameter.value, "in"), text_at(parameter.value, "name")
        if place == "path":
            # The wire knows a path's parameters by their order, and a header in any case.
            name = str(in_path.index(name) + 1) if name in in_path else name
        name = "body" if place == "body" else f"{place} {name.lower() if place == 'header' else name}"
        schema = parameter.at("schema") if "schema" in mapping_at(parameter.value) else parameter
        if place:
            named[name] = field(name, schema, Side.INPUT, place == "path" or _is_required(parameter))
    yield from named.values()
    if (body := follow(operation.part.at("requestBody"))).value is not None:
        yield field("body", _schema_of(body), Side.INPUT, _is_required(body))


def _outputs(describer: Describer, operation: Part) -> Iterator[Field]:
    """A success is what consumers rely on. That an error is no longer described breaks none."""
    for response in operation.at("responses").children():
        if response.pointer[-1].startswith("2"):
            schema = _schema_of(describer.references.follow(response))
            yield describer.schemas.field(f"response {response.pointer[-1]}", schema, Side.OUTPUT)


def _schema_of(message: Part) -> Part:
    kinds = sorted(
        message.at("content").children(), key=lambda k: ("json" not in k.pointer[-1], k.pointer[-1])
    )
    return (kinds[0] if kinds else message).at("schema")


def _is_required(part: Part) -> bool:
    return text_at(part.value, "required") == "true"
