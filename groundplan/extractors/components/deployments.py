"""Tells the kinds of YAML file apart by their content, since their names are free."""

import re

from groundplan.extractors.components import backstage, compose, kubernetes
from groundplan.extractors.components.facts import Deployment, Fault
from groundplan.extractors.yaml_documents import YamlError, YamlMapping, list_at, load_documents, mapping_at
from groundplan.model.patterns import lazy_pattern
from groundplan.repository.configuration import COMPONENT_NAME

# A file with none of these keys and no anchor, such as a lock file, is not worth parsing.
_SIGNS = lazy_pattern(r"""(?:^|[{,] ?)["']?(?:services|apiVersion|configMapGenerator)["']? *:|: +&\w""", re.M)
_TEMPLATE = lazy_pattern(r"(?<!\$)\{\{[- .$]|\{%")


def read_deployment(text: str) -> Deployment:
    is_template = bool(_TEMPLATE.search(text))
    if not _SIGNS.search(text) and not (is_template and re.search(r"^apiVersion|\.Values\b", text, re.M)):
        return Deployment()
    try:
        loaded = load_documents(text.encode())
    except YamlError as error:
        if is_template:
            message = "This is a template, not YAML, so what it deploys is unknown; commit a rendered copy."
            return Deployment(faults=(Fault("yaml-template", message, error.line, hides_code=False),))
        return Deployment(faults=(Fault("bad-yaml", f"This YAML could not be read: {error}.", error.line),))
    documents: list[YamlMapping] = [mapping_at(d) for top in loaded for d in (top, *list_at(top, "items"))]
    is_name = COMPONENT_NAME.fullmatch
    return Deployment(
        services=tuple(s for d in documents for s in compose.compose_services(d) if is_name(s.name)),
        workloads=tuple(w for d in documents for w in kubernetes.workloads(d) if is_name(w.name)),
        kubernetes_services=tuple(
            s for d in documents for s in kubernetes.kubernetes_services(d) if is_name(s.name)
        ),
        config_maps=tuple(found for d in documents for found in kubernetes.config_maps(d)),
        artifacts=tuple(found for d in documents for found in kubernetes.artifacts(d)),
        entities=tuple(e for d in documents for e in backstage.entities(d) if is_name(e.name)),
        apis=tuple(api for d in documents for api in backstage.defined_apis(d)),
    )
