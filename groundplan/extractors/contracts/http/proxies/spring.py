"""Spring Cloud Gateway's and Zuul's routes. They are tried in the order in which they are written."""

import re
from collections.abc import Iterator

from groundplan.extractors.contracts.http.proxies.rules import Rule, literal_prefix, unread_rule
from groundplan.extractors.yaml_documents import YamlMapping, list_at, mapping_at, text_at

_GATEWAYS = ((), ("mvc",), ("server", "webflux"), ("server", "webmvc"))
_GROUP_NAME = re.compile(r"\?<\w+>")
_DEFAULT = re.compile(r"\$\{(\w+):")


def spring_rules(document: YamlMapping) -> Iterator[Rule]:
    gateway = mapping_at(document, "spring", "cloud", "gateway")
    for route in (route for keys in _GATEWAYS for route in list_at(gateway, *keys, "routes")):
        paths = [text[5:] for text in map(text_at, list_at(route, "predicates")) if text.startswith("Path=")]
        for pattern in map(str.strip, ",".join(paths).split(",")):
            yield from _rule(
                pattern, text_at(route, "uri"), mapping_at(route).line, _forwarded(route, pattern)
            )
    routes, prefix = mapping_at(document, "zuul", "routes"), text_at(document, "zuul", "prefix")
    for name, route in routes.items():
        pattern = text_at(route) or text_at(route, "path")
        host = text_at(route, "url") or text_at(route, "serviceId") or text_at(route, "service-id") or name
        keeps = "false" in (text_at(route, "stripPrefix"), text_at(route, "strip-prefix"))
        yield from _rule(prefix + pattern, host, routes.lines[name], _stem(pattern) if keeps else "")


def _rule(pattern: str, host: str, line: int, forwarded: str) -> Iterator[Rule]:
    path = _stem(pattern)
    if not pattern.startswith("/") or host.startswith(("forward:", "no:")):
        return
    if re.search("[*{]", path):
        yield unread_rule(pattern, line)
    else:
        is_exact = path == pattern
        end = "" if is_exact else "/"
        yield Rule(path + end, is_exact, (_DEFAULT.sub(r"${\1:-", host),), line, forwarded + end)
        if path and not is_exact:
            yield from _rule(path, host, line, forwarded)


def _stem(pattern: str) -> str:
    return pattern.removesuffix("/**")


def _forwarded(route: object, pattern: str) -> str:
    path = _stem(pattern)
    for written in map(text_at, list_at(route, "filters")):
        name, _, given = written.partition("=")
        first, _, second = map(str.strip, given.partition(","))
        if name == "StripPrefix" and first.isdecimal():
            path = "/".join(["", *path.split("/")[int(first[:3]) + 1 :]])
        elif name == "PrefixPath":
            path = first + path
        elif name == "RewritePath":
            removed = literal_prefix(_GROUP_NAME.sub("", first).replace("/?(", "/(").replace("(/?", "("))
            if removed and path.startswith(removed := removed.rstrip("/")):
                path = second.partition("$")[0].rstrip("/") + path[len(removed) :]
    return path
