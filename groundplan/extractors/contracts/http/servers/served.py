"""The routes that a file serves, with the prefixes that the files of its component give them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from groundplan.extractors.components.catalog import Components
from groundplan.extractors.contracts.http.routes import Route, template
from groundplan.extractors.contracts.http.servers import annotations, django, nextjs, routers
from groundplan.extractors.contracts.http.servers.findings import (
    TOP,
    Endpoint,
    Finding,
    Mount,
    Place,
    RouterKey,
)
from groundplan.extractors.contracts.http.signs import SERVES
from groundplan.extractors.contracts.view.source import Code
from groundplan.extractors.contracts.view.texts import HOLE
from groundplan.extractors.languages.shared.provenance import provenance
from groundplan.extractors.project import Project
from groundplan.extractors.protocol import BODY
from groundplan.extractors.registry import load_extractor, registrations_for
from groundplan.extractors.slices import SliceBuilder
from groundplan.model.confidence import Method
from groundplan.model.graph import Mark

# The server of a file that is in no component.
ROOT = "root"
MAX_MOUNT_DEPTH = 8
MAX_PREFIXES = 16

_FINDERS = (routers.find, annotations.find, django.find, nextjs.find)

Mounts = Mapping[RouterKey, list[Mount]]


class Served(NamedTuple):
    route: Route  # Its path has HOLE where a part is not known.
    handler: str
    line: int
    found_by: Method


def server_of_file(project: Project, path: str) -> str:
    return Components(project).of_file(path) or ROOT


def server_files(project: Project) -> Mapping[str, list[str]]:
    """By component."""
    return project.remember(_server_files, project, otherwise={})


def coded_routes(project: Project, server: str) -> frozenset[Route]:
    return project.remember(_coded_routes, project, server, otherwise=frozenset())


def _coded_routes(project: Project, server: str) -> frozenset[Route]:
    paths = server_files(project).get(server, ())
    return frozenset(s.route for path in paths for s in served_by(project, path) if HOLE not in s.route.path)


def served_by(project: Project, path: str) -> list[Served]:
    found = []
    for endpoint in _findings_in(project, path):
        if isinstance(endpoint, Endpoint):
            mounts: Mounts = {}
            if endpoint.place.router != TOP:
                mounts = project.remember(_mounts, project, server_of_file(project, path), otherwise={})
            for whole, is_sure in _whole_paths(endpoint.place, mounts, ()):
                found_by = Method.FRAMEWORK if is_sure else Method.CONTRACT_SHAPE
                found.append(Served(Route(endpoint.method, template(whole)), *endpoint[2:], found_by))
    return found


def _whole_paths(place: Place, mounts: Mounts, around: tuple[RouterKey, ...]) -> list[tuple[str, bool]]:
    """Each with whether it is known to be mounted. A last one with HOLE stands for any past a limit."""
    around = (*around, place.router)
    above = [mount for mount in mounts.get(place.router, ()) if mount.place.router not in around]
    if not above:
        return [(f"{place.prefix}/{place.path}", not place.needs_mount)]
    most = 0 if len(around) > MAX_MOUNT_DEPTH else max(1, MAX_PREFIXES >> len(around) - 1)
    paths = (
        (f"{outer}/{'' if mount.replaces_prefix else place.prefix}/{place.path}", is_sure)
        for mount in above[:most]
        for outer, is_sure in _whole_paths(mount.place, mounts, around)
    )
    found = list(dict.fromkeys(paths))
    is_cut = above[most:] or found[MAX_PREFIXES:]
    return found[:MAX_PREFIXES] + ([(f"{HOLE}/{place.path}", False)] if is_cut else [])


def _server_files(project: Project) -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in project.announcers(SERVES):
        found[server_of_file(project, path)].append(path)
    return dict(found)


def _mounts(project: Project, server: str) -> Mounts:
    found: dict[RouterKey, list[Mount]] = {}
    for path in server_files(project).get(server, ()):
        for finding in _findings_in(project, path):
            if isinstance(finding, Mount):
                found.setdefault(finding.router, []).append(finding)
    return found


def _findings_in(project: Project, path: str) -> list[Finding]:
    return project.remember(_findings, project, path, otherwise=[])


def _findings(project: Project, path: str) -> list[Finding]:
    return list(dict.fromkeys(f for code in _code_of(project, path) for find in _FINDERS for f in find(code)))


def _code_of(project: Project, path: str) -> Iterator[Code]:
    """A view of its own, whatever the asker's language. The routes of a test are no contracts."""
    # The resolver imports this module.
    from groundplan.extractors.languages.shared.resolver import SourceFile

    for registration in registrations_for(path):
        is_code = registration.target.startswith("languages.") and ".extractor:" in registration.target
        facts = project.facts(registration.name, path, BODY) if is_code else None
        if facts and (resolver := project.remember(_resolver, project, registration.name, otherwise=None)):
            file = SourceFile(path, facts, SliceBuilder(path, ""))
            if not resolver.is_test_code(file) and Mark.VENDORED not in provenance(project, path, False):
                yield Code(resolver.inference, resolver.language, file)


def _resolver(project: Project, extractor: str) -> Any:
    return load_extractor(extractor).resolver(project)
