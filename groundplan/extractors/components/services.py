"""What Compose and Kubernetes deploy, in one form, with variables and references filled in."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from groundplan.extractors.components.facts import (
    ComposeService,
    Deployment,
    KubernetesService,
    Mention,
    Variables,
    Workload,
)
from groundplan.extractors.components.readers import DOTENV
from groundplan.extractors.components.variables import in_order, interpolate
from groundplan.extractors.languages.shared.paths import child, folder_of, joined, upwards
from groundplan.extractors.project import Project
from groundplan.model.patterns import lazy_pattern

# The real file is seldom committed, and its template says what it would hold.
_DOTENV_NAMES = (".env", ".env.example", ".env.sample", ".env.template", ".env.dist")
_NAME_LABELS = ("app.kubernetes.io/name", "app")
_VERSION = lazy_pattern(r"-v\d+$")
_MAX_EXTENDS = 8


class Service(Struct, frozen=True, eq=False, kw_only=True):
    name: str
    path: str
    line: int
    images: tuple[str, ...]
    variables: Variables
    hosts: tuple[str, ...] = ()
    namespace: str = ""
    context: str | None = None
    dockerfile: str = ""
    ports: tuple[str, ...] = ()  # Those published on the developer's machine.
    mounts: tuple[str, ...] = ()
    needs: tuple[Mention, ...] = ()


def dotenv_near(project: Project, folder: str) -> Variables:
    """The variables of the nearest `.env` file in or above a folder."""
    paths = (child(each, name) for each in upwards(folder) for name in _DOTENV_NAMES)
    return in_order(DOTENV.at(project, next(filter(project.is_file, paths), None)).variables, {})


def compose_services(project: Project, files: Mapping[str, Deployment]) -> Iterator[Service]:
    for path, deployment in files.items():
        if not deployment.services:
            continue
        outer = dotenv_near(project, folder_of(path))
        for service in deployment.services:
            merged = _placed(project, service, path, outer)
            base_path, base = path, service
            for _ in range(_MAX_EXTENDS):
                if not (found := _extended(files, base_path, base)):
                    break
                base_path, base = found
                merged = _over(merged, _placed(project, base, base_path, outer))
            yield Service(
                name=service.name,
                path=path,
                line=service.line,
                images=(merged.image,) if merged.image else (),
                variables=merged.variables,
                hosts=merged.hosts,
                context=joined("", merged.context) if merged.context else None,
                dockerfile=joined(merged.context, merged.dockerfile or "Dockerfile") or "",
                ports=tuple(port.split(":")[-2] for port in merged.ports if ":" in port),
                mounts=merged.mounts,
                needs=service.needs,
            )


def _extended(
    files: Mapping[str, Deployment], path: str, service: ComposeService
) -> tuple[str, ComposeService] | None:
    if not service.extends:
        return None
    file, name = service.extends
    path = joined(folder_of(path), file) or "" if file else path
    return next(((path, base) for base in files.get(path, Deployment()).services if base.name == name), None)


def _placed(project: Project, service: ComposeService, path: str, outer: Variables) -> ComposeService:
    """With its variables filled in, and its paths taken from the repository's root."""

    def from_root(relative: str) -> str | None:
        return joined(folder_of(path), interpolate(relative, outer).replace("\\", "/").partition(":")[0])

    variables: Variables = {}
    for file in filter(None, map(from_root, service.env_files)):
        found = next(filter(project.is_file, (file, f"{file}.example", f"{file}.sample")), None)
        variables |= in_order(DOTENV.at(project, found).variables, outer | variables)
    for name, text in service.variables.items():
        if (value := interpolate(text, outer)) != f"${{{name}}}":
            variables[name] = value
    context = from_root(service.context) if service.context else None
    mounts = (from_root(mount) for mount in service.mounts if mount.startswith((".", "$")))
    return replace(
        service,
        image=interpolate(service.image, outer),
        context="" if context is None else context or ".",
        dockerfile=interpolate(service.dockerfile, outer).replace("\\", "/"),
        hosts=tuple(interpolate(host, outer) for host in service.hosts),
        ports=tuple(interpolate(port, outer) for port in service.ports),
        mounts=tuple(mount for mount in mounts if mount is not None),
        variables=variables,
    )


def _over(service: ComposeService, base: ComposeService) -> ComposeService:
    return replace(
        service,
        image=service.image or base.image,
        context=service.context or base.context,
        dockerfile=service.dockerfile or base.dockerfile,
        ports=service.ports + base.ports,
        mounts=service.mounts + base.mounts,
        variables=base.variables | service.variables,
    )


def kubernetes_services(project: Project, files: Mapping[str, Deployment]) -> Iterator[Service]:
    config_maps: dict[str, list[tuple[str, Variables]]] = defaultdict(list)
    by_label: dict[tuple[str, str], list[KubernetesService]] = defaultdict(list)
    for path, deployment in files.items():
        for config_map in deployment.config_maps:
            variables = dict(config_map.variables)
            for file in config_map.env_files:
                variables |= DOTENV.at(project, joined(folder_of(path), file)).variables
            config_maps[config_map.name].append((path, variables))
        for service in deployment.kubernetes_services:
            by_label[min(service.selector.items())].append(service)
    for path, deployment in files.items():
        for workload in deployment.workloads:
            fronts = {
                service.name
                for label in workload.labels.items()
                for service in by_label.get(label, ())
                if _selects(service, workload)
            }
            yield Service(
                name=_deployed_name(workload, fronts),
                path=path,
                line=workload.line,
                images=workload.images,
                variables=_variables(workload, path, config_maps),
                hosts=(*sorted(fronts), workload.name),
                namespace=workload.namespace,
            )


def _selects(service: KubernetesService, workload: Workload) -> bool:
    is_elsewhere = service.namespace and workload.namespace and service.namespace != workload.namespace
    return not is_elsewhere and service.selector.items() <= workload.labels.items()


def _deployed_name(workload: Workload, fronts: set[str]) -> str:
    """`reviews-v2` behind the Service `reviews` is known as `reviews`."""
    labels = [workload.labels.get(label) for label in _NAME_LABELS]
    names = _VERSION.sub("", workload.name), workload.name, *labels
    chosen = next((name for name in names if name and name in fronts), None)
    return chosen or min(fronts, key=lambda name: (len(name), name), default=workload.name)


def _variables(workload: Workload, path: str, maps: Mapping[str, list[tuple[str, Variables]]]) -> Variables:
    def data_of(name: str) -> Variables:
        # Overlays repeat a ConfigMap's name, and the one nearest to the workload wins.
        found = sorted(maps.get(name, ()), key=lambda each: nearness(each[0], path))
        return {key: value for _, variables in found for key, value in variables.items()}

    variables = {prefix + key: v for name, prefix in workload.config_maps for key, v in data_of(name).items()}
    variables |= {name: v for name, source, key in workload.config_keys if (v := data_of(source).get(key))}
    return variables | in_order(workload.variables, variables)


def nearness(path: str, other: str) -> tuple[int, bool]:
    return len({*upwards(folder_of(path))} & {*upwards(folder_of(other))}), folder_of(path) == folder_of(
        other
    )
