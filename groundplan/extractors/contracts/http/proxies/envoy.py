"""Envoy's static configuration. Its routes are tried in the order in which they are written."""

from collections.abc import Iterator

from groundplan.extractors.contracts.http.proxies.rules import Rule, literal_prefix, unread_rule
from groundplan.extractors.yaml_documents import YamlMapping, list_at, mapping_at, text_at


def envoy_rules(document: YamlMapping) -> Iterator[Rule]:
    clusters = {
        text_at(cluster, "name"): [
            f"{text_at(socket, 'address')}:{text_at(socket, 'port_value')}"
            for socket in _below(cluster, "socket_address")
        ]
        for cluster in list_at(document, "static_resources", "clusters")
    }
    for hosts in _below(document, "virtual_hosts"):
        for route in (
            r for host in (hosts if isinstance(hosts, list) else ()) for r in list_at(host, "routes")
        ):
            match, action = mapping_at(route, "match"), mapping_at(route, "route")
            exact = text_at(match, "path")
            path = exact or text_at(match, "prefix") or text_at(match, "path_separated_prefix")
            path = path or literal_prefix(text_at(match, "safe_regex", "regex")) or ""
            weighted = [text_at(each, "name") for each in list_at(action, "weighted_clusters", "clusters")]
            targets = [
                host for name in (text_at(action, "cluster"), *weighted) for host in clusters.get(name, ())
            ]
            if path:
                yield Rule(path, bool(exact), tuple(targets), match.line, _rewrite(action, path))
            elif targets:
                yield unread_rule(text_at(match, "safe_regex", "regex") or "its match", match.line)


def _rewrite(action: YamlMapping, path: str) -> str | None:
    if "prefix_rewrite" in action:
        return text_at(action, "prefix_rewrite")
    removed = literal_prefix(text_at(action, "regex_rewrite", "pattern", "regex"))
    if removed is None or not path.startswith(removed.rstrip("/")):
        return None
    return text_at(action, "regex_rewrite", "substitution").partition("\\")[0] + path[len(removed) :]


def _below(value: object, key: str) -> Iterator[object]:
    if isinstance(value, dict) and key in value:
        yield value[key]
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _below(inner, key)
