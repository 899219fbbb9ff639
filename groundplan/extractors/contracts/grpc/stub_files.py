"""The services that generated code names, for a repository that holds stubs without their `.proto`."""

import re
from collections import defaultdict
from collections.abc import Callable

from groundplan.extractors.contracts.grpc.registration import GENERATED
from groundplan.extractors.contracts.grpc.services import Service, offers_and_announcements
from groundplan.extractors.project import Project
from groundplan.extractors.protocol import Extraction
from groundplan.extractors.slices import SliceBuilder
from groundplan.model.graph import Mark

_HEADER_BYTES = 4000
_HEADER = re.compile(rb"(?i)generated (?:by|code)|do not edit|@generated|auto-?generated|GrpcGenerated")
_PATH = re.compile(rb"""["']/([A-Za-z_][\w.]*)/([A-Za-z_]\w*)["']""")
# Java and C# state a service's name once, and each method's apart from it.
_SERVICE_NAME = re.compile(rb'(?:SERVICE_NAME|__ServiceName) = "([\w.]+)"')
_METHOD_NAME = re.compile(rb'(?:SERVICE_NAME|__ServiceName),\s*"(\w+)"')


def is_generated(source: bytes) -> bool:
    return bool(_HEADER.search(source[:_HEADER_BYTES]))


class StubFiles:
    facts_type = tuple[Service, ...]

    def extract(self, source: bytes) -> Extraction[tuple[Service, ...]]:
        if not is_generated(source) or not re.search(rb"(?i)grpc|protoc", source):
            return Extraction((), {})
        methods: dict[bytes, set[bytes]] = defaultdict(set)
        for service, method in _PATH.findall(source):
            methods[service].add(method)
        _, *named = _SERVICE_NAME.split(source)
        for service, code in zip(named[::2], named[1::2], strict=True):
            methods[service].update(_METHOD_NAME.findall(code))
        services = tuple(
            Service(service.decode(), tuple(sorted(name.decode() for name in names)))
            for service, names in sorted(methods.items())
        )
        offers, announces = offers_and_announcements(services)
        return Extraction(services, offers | {GENERATED: 0}, announces)

    def resolver(self, project: Project) -> Callable[[str, tuple[Service, ...], SliceBuilder], None]:
        return _mark


def _mark(path: str, services: tuple[Service, ...], out: SliceBuilder) -> None:
    if services:
        out.mark_file(Mark.GENERATED)


STUB_FILES = StubFiles()
