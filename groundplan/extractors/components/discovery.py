"""Joins what manifests, Dockerfiles, deployments and Backstage say, so that one folder is one component."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from msgspec import Struct, field

from groundplan.extractors.components.facts import Deployment, Entity
from groundplan.extractors.components.layout import (
    Layout,
    Marker,
    docker_home,
    is_build_folder,
    is_ignored,
    likeness,
)
from groundplan.extractors.components.readers import DEPLOYMENT
from groundplan.extractors.components.roll_up import ROOT_NAME
from groundplan.extractors.components.services import Service, compose_services, kubernetes_services, nearness
from groundplan.extractors.languages.shared.paths import folder_of, joined, name_of, upwards
from groundplan.extractors.project import Project
from groundplan.model.patterns import lazy_pattern

# A library called `redis` is not the source of the image called so.
_STOCK_IMAGES = frozenset(
    "redis valkey memcached postgres mysql mariadb mongo cassandra elasticsearch opensearch kafka zookeeper "
    "rabbitmq nats consul vault etcd minio nginx envoy traefik haproxy "
    "grafana prometheus zipkin keycloak".split()
)
# These run whatever source is mounted into them.
_RUNTIME_IMAGES = frozenset("python uv node bun deno golang maven gradle openjdk sdk ruby php rust".split())
_NAME_IN_TAG = lazy_pattern(r":(?:latest|v?[\d.]+)-([\w-]+)$")
_TEST_RUNNERS = frozenset("playwright cypress e2e test tests sut lint".split())


class Finding(Struct, eq=False):
    """A component as it was found. One that only runs an image has no folder."""

    folder: str | None
    name: str = ""
    packages: list[Marker] = field(default_factory=list)
    dockerfiles: list[str] = field(default_factory=list)
    services: list[Service] = field(default_factory=list)
    entities: list[tuple[str, Entity]] = field(default_factory=list)


def discover(project: Project) -> list[Finding]:
    files = {path: facts for path, facts in DEPLOYMENT.everywhere(project) if not is_ignored(path)}
    discovery = _Discovery(Layout(project))
    discovery.add_services([*compose_services(project, files), *kubernetes_services(project, files)], files)
    for path, deployment in files.items():
        discovery.add_entities(path, deployment.entities)
    discovery.add_the_rest()
    return _named(list(discovery.by_folder.values()), list(discovery.by_name.values()))


class _Discovery:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.by_folder: dict[str, Finding] = {}
        self.by_name: dict[str, Finding] = {}  # Those with no folder.
        self._by_image: dict[str, Finding] = {}
        self._deployed: dict[str, list[tuple[str, Finding]]] = defaultdict(list)
        self._used_dockerfiles: set[str] = set()

    def _at(self, folder: str) -> Finding:
        folder = self._layout.widened(folder)
        return self.by_folder.setdefault(folder, Finding(folder))

    def _without_folder(self, name: str) -> Finding:
        return self.by_name.setdefault(name.lower(), Finding(None, name))

    def add_services(self, services: list[Service], files: Mapping[str, Deployment]) -> None:
        # An override may give only a build's arguments, and so seem to build the folder that it is in.
        present = set(self._layout.dockerfiles)
        built = {s.name for s in services if s.context is not None and s.dockerfile in present}
        builds: list[tuple[str, str, str, tuple[str, ...], Service | None]] = [
            (s.name, s.context, s.dockerfile, s.images, s)
            for s in services
            if s.context is not None and (s.dockerfile in present or s.name not in built)
        ]
        for path, deployment in files.items():
            for artifact in deployment.artifacts:
                context = joined(folder_of(path), artifact.context)
                if context is not None and not is_ignored(f"{context}/"):
                    dockerfile = joined(context, artifact.dockerfile or "Dockerfile") or ""
                    builds.append((_image_name(artifact.image), context, dockerfile, (artifact.image,), None))
        sharers = Counter(context for _, context in {(likeness(build[0]), build[1]) for build in builds})
        placed = set()
        for name, context, dockerfile, images, service in builds:
            folder = self._layout.built_from(name, context, dockerfile, sharers[context] > 1)
            if folder is None:
                continue
            if service and is_build_folder(folder) and folder not in self._layout.packages:
                folder = self._layout.mounted(name, service.mounts) or folder
            finding = self._at(folder)
            finding.dockerfiles.append(dockerfile)
            self._used_dockerfiles.add(dockerfile)
            self._note_images(images, finding)
            if service:
                self._attach(service, finding)
                placed.add(service)
        # A service with no image only adds to one that another file describes, so it comes last.
        for service in sorted((s for s in services if s not in placed), key=lambda s: not s.images):
            if found := self._runner_of(service):
                self._attach(service, found)

    def _note_images(self, images: tuple[str, ...], finding: Finding) -> None:
        for image in images:
            self._by_image.setdefault(name_of(image), finding)
            # Where images differ only in their tags, the name alone tells nothing.
            if self._by_image.setdefault(_image_name(image), finding) is not finding:
                self._by_image[_image_name(image)] = _AMBIGUOUS

    def _attach(self, service: Service, finding: Finding) -> None:
        finding.services.append(service)
        self._deployed[service.name.lower()].append((service.path, finding))

    def _same_name(self, name: str, path: str) -> Finding | None:
        found = self._deployed.get(name.lower())
        return max(found, key=lambda each: nearness(each[0], path))[1] if found else None

    def _runner_of(self, service: Service) -> Finding | None:
        known = self._same_name(service.name, service.path)
        if known and (known.folder is not None or not service.images):
            return known
        for image in service.images:
            if released := self._without_release(service, image):
                return released
            built = self._by_image.get(name_of(image)) or self._by_image.get(_image_name(image))
            if built and built is not _AMBIGUOUS:
                return built
            if (folder := self._source_of(service, _image_name(image))) is not None:
                return self._at(folder)
        return self._without_folder(service.name) if service.images or service.dockerfile else None

    def _without_release(self, service: Service, image: str) -> Finding | None:
        """Helm puts a release's name first, and `shop-cart` running `shop:1.2-cart` is `cart`."""
        name = _NAME_IN_TAG.search(image)
        is_its_own = name and service.name.endswith(f"-{name[1]}")
        found = self._same_name(name[1], service.path) if name and is_its_own else None
        return found if found and found.folder is not None else None

    def _source_of(self, service: Service, image: str) -> str | None:
        layout = self._layout
        if image in _RUNTIME_IMAGES:
            mounted = (home for m in service.mounts for home in (m, folder_of(m)) if home in layout.packages)
            return next(mounted, None) if service.mounts else layout.named([service.name])
        if image in _STOCK_IMAGES:
            folder = layout.named([service.name])
            return folder if folder in layout.docker_folders and folder not in layout.packages else None
        is_named_alike = likeness(service.name) in likeness(image) or "$" in image or "{" in image
        folder = layout.program_of_image(image) or layout.named(
            [image, service.name] if is_named_alike else [image]
        )
        if folder is None and (by_name := layout.named([service.name])) in layout.docker_folders:
            return by_name
        return layout.program_named(service.name) if folder is None and is_named_alike else folder

    def add_entities(self, path: str, entities: tuple[Entity, ...]) -> None:
        components = [entity for entity in entities if not entity.is_resource]
        for entity in entities:
            finding = self._same_name(entity.name, path)
            if components == [entity] and name_of(path).startswith("catalog-info."):
                is_deployed_elsewhere = (
                    finding and finding.folder and folder_of(path) not in self._layout.packages
                )
                finding = finding if is_deployed_elsewhere else self._at(folder_of(path))
            elif not finding and not entity.is_resource:
                folder = self._layout.named([entity.name])
                finding = None if folder is None else self._at(folder)
            finding = finding or self._without_folder(entity.name)
            finding.entities.append((path, entity))
            # An image that Backstage ties to this folder is no component of its own.
            if finding.folder is not None and (image_only := self.by_name.pop(entity.name.lower(), None)):
                finding.services += image_only.services
                finding.entities += image_only.entities

    def add_the_rest(self) -> None:
        """A package inside a deployed folder is part of it, as is a Dockerfile inside any component."""
        layout = self._layout
        deployed = {folder for folder, found in self.by_folder.items() if found.services or found.dockerfiles}
        for folder, markers in sorted(layout.packages.items()):
            home = layout.widened(folder)
            if home in self.by_folder or deployed.isdisjoint(upwards(home)[:-1]):
                self._at(folder).packages += markers
        for path in sorted(layout.dockerfiles, key=lambda path: (path.count("/"), len(path), path)):
            home = layout.widened(docker_home(path))
            if path in self._used_dockerfiles:
                continue
            if home in self.by_folder:
                if not self.by_folder[home].dockerfiles:
                    self.by_folder[home].dockerfiles.append(path)
            elif is_build_folder(home) or not self.by_folder.keys().isdisjoint(upwards(home)[:-1]):
                continue
            elif home or not self.by_folder:
                self._at(home).dockerfiles.append(path)


_AMBIGUOUS = Finding(None)


def _image_name(image: str) -> str:
    return name_of(image.partition("@")[0]).partition(":")[0]


def _named(with_folders: list[Finding], without: list[Finding]) -> list[Finding]:
    """Where two want one name, a deployed one keeps it, and the others are named by their paths."""
    wishes = {finding: finding.name or _best_name(finding) for finding in [*without, *with_folders]}
    ranks = {f: (wishes[f].lower(), not (f.services or f.entities)) for f in wishes}
    rivals = Counter(ranks.values())
    taken: set[str] = set()
    findings = sorted(wishes, key=lambda f: (ranks[f][1], f.folder is not None, f.folder or ""))
    for finding in findings:
        name = wishes[finding]
        if finding.folder and (name.lower() in taken or rivals[ranks[finding]] > 1):
            name = _as_name(finding.folder)
        stem, number = name, 1
        while name.lower() in taken:
            number += 1
            name = f"{stem}-{number}"
        taken.add(name.lower())
        finding.name = name
    return findings


def _best_name(finding: Finding) -> str:
    own = name_of(finding.folder or "")
    package = next((name_of(marker.name) for marker in finding.packages if marker.name), "")
    alike = {likeness(own), likeness(package)}
    # A container that only tests a package does not name it.
    services = [s for s in finding.services if not (package and s.name in _TEST_RUNNERS)]
    if services:
        # One image may run as a server, a worker and a migration.
        return min(services, key=lambda s: (likeness(s.name) not in alike, not s.ports)).name
    return finding.entities[0][1].name if finding.entities else _as_name(own or package)


def _as_name(text: str) -> str:
    return re.sub(r"[^\w.-]+", "-", text).strip(".-") or ROOT_NAME
