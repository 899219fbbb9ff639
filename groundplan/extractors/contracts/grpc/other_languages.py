"""gRPC in languages that no extractor parses, told from the names that their generators give.

Such a file has no symbols, so the whole of it provides or consumes a contract.
"""

import re
from collections.abc import Callable
from functools import partial

from msgspec import Struct

from groundplan.extractors.contracts.grpc.services import EVERY_SERVERS, copies_of, merged_copies, plain
from groundplan.extractors.contracts.grpc.stub_files import is_generated
from groundplan.extractors.project import Project
from groundplan.extractors.protocol import Extraction
from groundplan.extractors.slices import SliceBuilder
from groundplan.model.confidence import Method
from groundplan.model.graph import EdgeKind


def _forms(*forms: str) -> re.Pattern[str]:
    return re.compile("|".join(rf"\b{form}\b".replace("{}", r"(\w{1,100}?)") for form in forms), re.ASCII)


_SERVERS = _forms(
    r"public (?:\w*::){0,9}{}::(?:Callback)?Service",  # C++
    r"impl (?:\w+::){0,9}{} for",  # tonic
    r"class \w+ ?< ?(?:\w*::){0,9}{}::Service",  # Ruby
    "{}(?:Coroutine)?ImplBase",  # Kotlin
)
_CLIENTS = _forms(
    "{}::NewStub",  # C++
    "{}Client(?:::connect|::new|::with_interceptor)",  # tonic
    r"{}::Stub\.new",  # Ruby
    "{}CoroutineStub",  # Kotlin
    r"new [\w\\]{0,200}?\b{}Client",  # PHP
)
_SIGN = re.compile(rb"(?i)grpc|tonic|_services_pb")
_DEFINED = re.compile(r"\b(?:Status|fn|def|fun|Reactor ?\*) +(?:\w+::)?(\w+)", re.ASCII)
_CALLED = re.compile(r"(?:\.|->)(\w+)\(", re.ASCII)
_COMMENT = re.compile(r"^[ \t]*(?://|#|/?\*).*", re.MULTILINE)


class End(Struct, frozen=True, array_like=True):
    kind: EdgeKind
    services: tuple[str, ...]
    methods: dict[str, int]  # With the first line of each.


class OtherLanguages:
    facts_type = tuple[End, ...]

    def extract(self, source: bytes) -> Extraction[tuple[End, ...]]:
        if not _SIGN.search(source) or is_generated(source):
            return Extraction((), {})
        text = _COMMENT.sub("", source.decode("utf-8-sig", "replace"))
        ways = (EdgeKind.PROVIDES, _SERVERS, _DEFINED), (EdgeKind.CONSUMES, _CLIENTS, _CALLED)
        ends = [
            End(kind, tuple(sorted(services)), _first_lines(methods, text))
            for kind, names, methods in ways
            if (services := {"".join(groups) for groups in names.findall(text)})
        ]
        return Extraction(tuple(ends), {})

    def resolver(self, project: Project) -> Callable[[str, tuple[End, ...], SliceBuilder], None]:
        return partial(_resolve, project)


def _first_lines(pattern: re.Pattern[str], text: str) -> dict[str, int]:
    lines = reversed(list(enumerate(text.split("\n"), 1)))
    return {plain(name): number for number, line in lines for name in pattern.findall(line)}


def _resolve(project: Project, path: str, ends: tuple[End, ...], out: SliceBuilder) -> None:
    for end in ends:
        named = [copies_of(project, name) for name in end.services]
        services = [merged_copies(each) for copies in named for each in copies.values()]
        for method, line in end.methods.items():
            contracts = [contract for service in services if (contract := service.contract(method))]
            if len(contracts) > 1:
                ids = ", ".join(sorted(contract.id for contract in contracts))
                out.add_gap(
                    path, contracts[0].name, f"{end.kind} one of {ids}, and nothing tells which", line
                )
            elif contracts and (
                end.kind is EdgeKind.PROVIDES or not contracts[0].id.startswith(EVERY_SERVERS)
            ):
                out.add_node(contracts[0])
                out.add_edge(end.kind, path, contracts[0].id, Method.CONTRACT_SHAPE, line)


OTHER_LANGUAGE_FILES = OtherLanguages()
