"""The gRPC services that a repository knows, and which of them a name in code means."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from groundplan.extractors.contracts.grpc.registration import (
    ANY_MESSAGE,
    ANY_SERVICE,
    GENERATED,
    PROTO,
    STUBS,
)
from groundplan.extractors.contracts.nodes import contract_node
from groundplan.extractors.languages.shared.fingerprints import fingerprint_of
from groundplan.extractors.languages.shared.paths import shared_folders
from groundplan.extractors.project import Project
from groundplan.model.graph import Mark, Node

if TYPE_CHECKING:
    from groundplan.extractors.contracts.grpc.proto_syntax import ProtoFile
    from groundplan.extractors.contracts.view.source import Code

SCHEME = "grpc"
_SERVICES = "services"


class Service(Struct, frozen=True, array_like=True):
    full_name: str
    methods: tuple[str, ...]
    code_packages: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.full_name.rpartition(".")[2]

    def contract(self, written: str) -> Node | None:
        """For a method as any language spells it."""
        for key in method_keys(written):
            for method in self.methods:
                if plain(method) == key:
                    return rpc_contract(self.full_name, method)
        return None


# Services that libraries bring along. A file means one only if it imports something named after it.
WELL_KNOWN = (Service("grpc.health.v1.Health", ("Check", "List", "Watch")),)
# Every server has its own, so the contract does not tell which one a caller means.
EVERY_SERVERS = ("grpc:grpc.health.", "grpc:grpc.reflection.")


def rpc_contract(service: str, method: str) -> Node:
    return contract_node(SCHEME, f"{service}/{method}", method)


def contracts_named(services: Sequence[Service], method: str) -> tuple[dict[str, Node], bool]:
    """By id, and whether all are meant. Of services that share a short name only one is."""
    found = {service: contract for service in services if (contract := service.contract(method))}
    return {c.id: c for c in found.values()}, len({service.name for service in found}) == len(found)


def plain(name: str) -> str:
    """`GetCart`, `getCart` and `get_cart` are one name."""
    return name.replace("_", "").lower()


def method_keys(written: str) -> tuple[str, ...]:
    """C#'s generator and promisifying libraries add `Async`."""
    key = plain(written)
    return (key, key.removesuffix("async")) if key.endswith("async") else (key,)


def services_in(file: "ProtoFile") -> tuple[Service, ...]:
    methods: dict[str, list[str]] = {d.name: [] for d in file.definitions if d.keyword == "service"}
    for definition in file.definitions:
        if definition.keyword == "rpc":
            service, _, name = definition.name.rpartition(".")
            methods[service].append(name)
    return tuple(
        Service(f"{file.package}.{name}".lstrip("."), tuple(names), tuple(file.code_packages))
        for name, names in methods.items()
    )


def offers_and_announcements(services: Sequence[Service]) -> tuple[dict[str, int], tuple[str, ...]]:
    keys = {_service_key(service.name) for service in services}
    keys |= {_method_key(plain(method)) for service in services for method in service.methods}
    return {_SERVICES: fingerprint_of(services)}, (ANY_SERVICE, *sorted(keys)) if services else ()


class Services:
    """As seen from one source file."""

    def __init__(self, code: "Code") -> None:
        self._project = code.project
        self._reader = code.reader
        self._path = code.path
        modules = code.modules
        self._imported = _words(modules)
        self._well_known = [
            service
            for service in WELL_KNOWN
            if any(SCHEME in m.lower() for m in modules)
            and any(plain(service.name) in w for w in self._imported)
        ]

    def is_generated(self, path: str) -> bool:
        if self._project.facts(STUBS, path, GENERATED) is not None:
            return True
        body = self._reader.body(path)
        return body is not None and Mark.GENERATED in body.marks

    def has_method(self, written: str) -> bool:
        return any(self._project.announcers(_method_key(key)) for key in method_keys(written)) or any(
            service.contract(written) for service in self._well_known
        )

    def with_method(self, written: str) -> list[str]:
        """The short names of the services that have it."""
        paths = {path for key in method_keys(written) for path in self._project.announcers(_method_key(key))}
        found = [service for path in sorted(paths) for service in _in(self._project, path)]
        return sorted({service.name for service in found if service.contract(written)})

    def named(
        self, name: str, spellings: Iterable[str] = (), declared_in: Iterable[str] = ()
    ) -> list[Service]:
        """More than one where packages share a service's name, and nothing tells which is meant."""
        copies = copies_of(self._project, name)
        if not copies:
            return [service for service in self._well_known if service.name == name]
        written, stubs = _words(spellings), set(declared_in)
        scores = {full: max(self._score(*copy, written, stubs) for copy in copies[full]) for full in copies}
        return [
            merged_copies(copies[full]) for full in sorted(copies) if scores[full] == max(scores.values())
        ]

    def _score(self, path: str, service: Service, written: set[str], stubs: set[str]) -> tuple[int, ...]:
        words = _words(
            [service.full_name.rpartition(".")[0], *service.code_packages, path.rpartition(".")[0]]
        )
        nearness = shared_folders(path, self._path)
        return path in stubs, len(words & written), len(words & self._imported), nearness


def copies_of(project: Project, name: str) -> dict[str, list[tuple[str, Service]]]:
    """The services with this short name, by full name, each with the files that have it."""
    copies: dict[str, list[tuple[str, Service]]] = {}
    for path in project.announcers(_service_key(name)):
        for service in _in(project, path):
            if plain(service.name) == plain(name):
                copies.setdefault(service.full_name, []).append((path, service))
    return copies


def _in(project: Project, path: str) -> tuple[Service, ...]:
    return project.remember(_services_at, project, path, otherwise=())


def _services_at(project: Project, path: str) -> tuple[Service, ...]:
    if not path.endswith(".proto"):
        return project.facts(STUBS, path, _SERVICES) or ()
    file = project.facts(PROTO, path, _SERVICES)
    return services_in(file) if file else ()


def merged_copies(copies: list[tuple[str, Service]]) -> Service:
    """Copies of one service drift apart, and any of them may be the one that code was built from."""
    methods = {method for _, service in copies for method in service.methods}
    return Service(copies[0][1].full_name, tuple(sorted(methods)))


def _words(names: Iterable[str]) -> set[str]:
    return {word for name in names for word in re.findall(r"[a-z0-9]+", name.lower())}


def message_key(name: str) -> str:
    return f"{ANY_MESSAGE} {name}"


def _service_key(name: str) -> str:
    return f"grpc service {plain(name)}"


def _method_key(key: str) -> str:
    return f"grpc method {key}"
