"""YARP's routes in .NET's settings. The longest path wins."""

import re
from collections.abc import Iterator

from groundplan.extractors.contracts.http.proxies.rules import Rule, unread_rule
from groundplan.extractors.yaml_documents import YamlMapping, list_at, mapping_at, text_at

_REST = re.compile(r"\{\*[^{}]*\}$")


def yarp_rules(document: YamlMapping) -> list[Rule]:
    return sorted(_rules(mapping_at(document, "ReverseProxy")), key=lambda rule: -len(rule.path))


def _rules(proxy: YamlMapping) -> Iterator[Rule]:
    routes = mapping_at(proxy, "Routes")
    for name, route in routes.items():
        pattern = "/" + text_at(route, "Match", "Path").lstrip("/")
        path = forwarded = _REST.sub("", pattern)
        for transform in list_at(route, "Transforms"):
            forwarded = _REST.sub("", text_at(transform, "PathPattern") or forwarded)
            forwarded = text_at(transform, "PathPrefix") + forwarded.removeprefix(
                text_at(transform, "PathRemovePrefix")
            )
        destinations = mapping_at(proxy, "Clusters", text_at(route, "ClusterId"), "Destinations")
        hosts = tuple(text_at(destination, "Address") for destination in destinations.values())
        if "{" in path:
            yield unread_rule(pattern, routes.lines[name])
        else:
            yield Rule(path, path == pattern, hosts, routes.lines[name], forwarded)
