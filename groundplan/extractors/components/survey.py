"""The components of a whole snapshot: what was found, under what groundplan.toml declares."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct, field

from groundplan.extractors.components.discovery import Finding, discover
from groundplan.extractors.components.facts import Variables
from groundplan.extractors.components.readers import DECLARATIONS, DOCKERFILE, literal_stem
from groundplan.extractors.components.services import Service, dotenv_near, nearness
from groundplan.extractors.languages.shared.paths import child, folder_of, joined, name_of, upwards
from groundplan.extractors.project import Project
from groundplan.repository.configuration import CONFIGURATION_PATH, DeclaredComponent
from groundplan.repository.globs import ANY_DEPTH, GlobIndex

LOCAL_HOST = "localhost"
_BESIDE_PROGRAMS = ("services", "internal", "internal/app", "internal/services")

Environment = dict[str, tuple[str, ...]]


class Claim(NamedTuple):
    """Why some files belong to a component."""

    component: str
    stated_in: str

    @property
    def is_declared(self) -> bool:
        return self.stated_in == CONFIGURATION_PATH


class Component(Struct):
    name: str
    declared: DeclaredComponent | None = None
    findings: list[Finding] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)

    @property
    def services(self) -> list[Service]:
        return [service for finding in self.findings for service in finding.services]

    @property
    def tags(self) -> set[str]:
        found = {tag for finding in self.findings for _, entity in finding.entities for tag in entity.tags}
        return found.union(self.declared.tags if self.declared else ())

    def names(self) -> Iterator[tuple[int, str]]:
        """Every name that it goes by. Where two components share one, the lower rank has it."""
        yield 0, self.name
        yield from ((1, alias) for alias in (self.declared.aliases if self.declared else ()))
        for service in self.services:
            yield 2, service.name
            yield from ((3, host) for host in service.hosts)
            yield 4, service.variables.get("OTEL_SERVICE_NAME", "")
        for finding in self.findings:
            yield 2, finding.name
            yield from ((4, entity.name) for _, entity in finding.entities)
            yield from ((5, marker.name) for marker in finding.packages)
            yield 6, name_of(finding.folder or "")


class Paths:
    """Which component each file belongs to. A declared path wins, and among equals the longest."""

    def __init__(self, claims: dict[str, Claim], globs: list[tuple[str, Claim]]) -> None:
        self.claims = claims
        self.globs = globs
        self._index = GlobIndex(((*glob.split("/"), ANY_DEPTH), (glob, claim)) for glob, claim in globs)

    def declared_claim_on(self, path: str) -> Claim | None:
        stems = [(s, claim) for s in upwards(path) if (claim := self.claims.get(s)) and claim.is_declared]
        if self.globs:
            # A pattern is narrower than the folder that it starts in.
            stems += [
                (f"{literal_stem(glob)}/", claim) for glob, claim in reversed(self._index.matching(path))
            ]
        return max(stems, key=lambda each: len(each[0]))[1] if stems else None


class Survey:
    def __init__(self, project: Project) -> None:
        declared = DECLARATIONS.at(project, CONFIGURATION_PATH).components
        self.components = {each.name: Component(each.name, each, paths=list(each.paths)) for each in declared}
        claims = [(path, Claim(each.name, CONFIGURATION_PATH)) for each in declared for path in each.paths]
        # `app/[id]` is a folder in some frameworks, though it looks like a pattern.
        literal = {
            p: c for p, c in claims if literal_stem(p) == p or project.is_folder(p) or project.is_file(p)
        }
        self.paths = Paths(literal, [(path, claim) for path, claim in claims if path not in literal])
        self._add(discover(project), {n.lower(): d.name for d in declared for n in (d.name, *d.aliases)})
        self._add_program_folders(project)
        self.names = self._unambiguous_names()
        self.hosts = {name.lower(): component for name, component in self.names.items()} | self._local_ports()
        self.namespaces: set[str] = set()
        self._deployed: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self.mounts: dict[str, list[str]] = defaultdict(list)
        for component in self.components.values():
            for service in component.services:
                for path in () if component.paths else service.mounts:
                    self.mounts[path].append(component.name)
                self.namespaces.update(filter(None, [service.namespace]))
                self._deployed[service.name.lower()].append((service.path, component.name))
        self.copiers = _copiers(project, self.components)
        self.environments = {name: _environment(project, each) for name, each in self.components.items()}

    def meant_by(self, name: str, path: str) -> str | None:
        """The component that a file means by a name. Two Compose projects may each have an `api`."""
        deployed = self._deployed.get(name.lower())
        return (
            max(deployed, key=lambda each: nearness(each[0], path))[1]
            if deployed
            else self.hosts.get(name.lower())
        )

    def _add(self, findings: list[Finding], declared_names: dict[str, str]) -> None:
        for finding in findings:
            folder = finding.folder
            claim = None if folder is None else self.paths.declared_claim_on(folder)
            covering = claim.component if claim else None
            name = covering or declared_names.get(finding.name.lower(), finding.name)
            component = self.components.setdefault(name, Component(name))
            component.findings.append(finding)
            if folder is not None and not covering and not (component.declared and component.declared.paths):
                component.paths.append(folder)
                self.paths.claims[folder] = Claim(name, places_of(finding)[0][0])

    def _add_program_folders(self, project: Project) -> None:
        """Go keeps only a program's `main` in `cmd/NAME`, and the rest elsewhere under that name."""
        for folder, claim in list(self.paths.claims.items()):
            if name_of(folder_of(folder)) == "cmd" and not claim.is_declared:
                for parent in _BESIDE_PROGRAMS:
                    rest = child(folder_of(folder_of(folder)), f"{parent}/{name_of(folder)}")
                    is_taken = rest in self.paths.claims or self.paths.declared_claim_on(rest)
                    if project.is_folder(rest) and not is_taken:
                        self.components[claim.component].paths.append(rest)
                        self.paths.claims[rest] = claim

    def _unambiguous_names(self) -> dict[str, str]:
        bearers: dict[str, set[tuple[int, str, str]]] = defaultdict(set)
        for component in self.components.values():
            for rank, name in component.names():
                if name and "$" not in name and name.isprintable():
                    bearers[name.lower()].add((rank, component.name, name))
        names = {}
        for found in bearers.values():
            rank, component_name, name = min(found)
            if all(other == component_name for other_rank, other, _ in found if other_rank == rank):
                names[name] = component_name
        return names

    def _local_ports(self) -> dict[str, str]:
        publishers: dict[str, set[str]] = defaultdict(set)
        for component in self.components.values():
            for port in (port for service in component.services for port in service.ports):
                publishers[f"{LOCAL_HOST}:{port}"].add(component.name)
        return {host: min(names) for host, names in publishers.items() if len(names) == 1}


def places_of(finding: Finding) -> list[tuple[str, int]]:
    """The files that tell of it, those that change least first."""
    return [
        *[(marker.path, 1) for marker in finding.packages],
        *[(path, 1) for path in finding.dockerfiles],
        *[(path, entity.line) for path, entity in finding.entities],
        *[(service.path, service.line) for service in finding.services],
    ]


def _copiers(project: Project, components: dict[str, Component]) -> dict[str, list[tuple[str, str]]]:
    """By each path that a Dockerfile copies: the component, and that Dockerfile."""
    found: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for name, component in components.items():
        for service in component.services:
            for source in (
                DOCKERFILE.at(project, service.dockerfile).copied if service.context is not None else ()
            ):
                if path := joined(service.context or "", source):
                    found[path].add((name, service.dockerfile))
    return {path: sorted(copiers) for path, copiers in found.items()}


def _environment(project: Project, component: Component) -> Environment:
    """What a deployment sets wins over the image, and that over a `.env` file near the source."""
    dockerfiles = [path for finding in component.findings for path in finding.dockerfiles]
    layers: list[list[Variables]] = [
        [dotenv_near(project, literal_stem(path)) for path in component.paths],
        [DOCKERFILE.at(project, path).variables for path in dockerfiles],
        [service.variables for service in component.services],
    ]
    environment: Environment = {}
    for layer in layers:
        values: dict[str, set[str]] = defaultdict(set)
        for name, value in (item for variables in layer for item in variables.items()):
            if value and value != f"${{{name}}}":
                values[name].add(value)
        environment |= {name: tuple(sorted(found)) for name, found in values.items()}
    return environment
