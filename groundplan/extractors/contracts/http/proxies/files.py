"""Reads a proxy's configuration, and tells where it sends a request."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from groundplan.extractors.components.catalog import Components
from groundplan.extractors.components.variables import interpolate
from groundplan.extractors.contracts.http.proxies.envoy import envoy_rules
from groundplan.extractors.contracts.http.proxies.nginx import nginx_rules
from groundplan.extractors.contracts.http.proxies.rules import Proxy, Rule
from groundplan.extractors.contracts.http.proxies.spring import spring_rules
from groundplan.extractors.contracts.http.proxies.yarp import yarp_rules
from groundplan.extractors.contracts.http.registration import PROXIES
from groundplan.extractors.contracts.http.routes import ANY_METHOD, REST, SCHEME, Route, template
from groundplan.extractors.contracts.nodes import unknown_contract
from groundplan.extractors.contracts.view.environment import configured_by
from groundplan.extractors.contracts.view.settings import settings_documents
from groundplan.extractors.languages.shared.fingerprints import fingerprint_of
from groundplan.extractors.project import Project
from groundplan.extractors.protocol import WHOLE_FILE, Extraction
from groundplan.extractors.slices import SliceBuilder
from groundplan.extractors.yaml_documents import YamlError, mapping_at
from groundplan.model.confidence import Method
from groundplan.model.graph import EdgeKind, Source
from groundplan.model.ids import component_id

_DOCUMENT_READERS = (
    (re.compile(b"virtual_hosts"), envoy_rules),
    (re.compile(rb"^(?:\xef\xbb\xbf)?zuul:|^ +- +Path=", re.MULTILINE), spring_rules),
    (re.compile(b'"ReverseProxy"'), yarp_rules),
)


class ProxyFiles:
    facts_type = Proxy

    def extract(self, source: bytes) -> Extraction[Proxy]:
        proxy = _read(source)
        return Extraction(proxy, {WHOLE_FILE: fingerprint_of(proxy)}, (PROXIES,) if proxy.rules else ())

    def resolver(self, project: Project) -> Callable[[str, Proxy, SliceBuilder], None]:
        return partial(_resolve, project)


def _read(source: bytes) -> Proxy:
    for sign, read in _DOCUMENT_READERS:
        if sign.search(source):
            try:
                documents = settings_documents(source)
            except YamlError as error:
                return Proxy(fault=(str(error), error.line))
            return Proxy(tuple(rule for document in documents for rule in read(mapping_at(document))))
    try:
        is_proxy = b"proxy_pass" in source or b"uwsgi_pass" in source
        return Proxy(tuple(nginx_rules(source.decode("utf-8-sig", "replace")) if is_proxy else ()))
    except ValueError as error:
        return Proxy(fault=(str(error), None))


def runners_of(project: Project, path: str) -> list[str]:
    """The components that run with a file: those that are given it, or else the one that holds it."""
    components = Components(project)
    given = components.mounting(path) or configured_by(project, path)
    return list(given or filter(None, [components.of_file(path)]))


def upstreams(project: Project, runner: str | None, rule: Rule) -> Iterator[str]:
    components = Components(project)
    environment = components.environment(runner) if runner else {}
    for pick in (0, -1):
        variables = {name: values[pick] for name, values in environment.items() if values}
        for host in rule.hosts:
            address = interpolate(host, variables).rpartition("://")[2].partition("/")[0]
            yield from filter(None, [components.for_host(address)])


def _resolve(project: Project, path: str, proxy: Proxy, out: SliceBuilder) -> None:
    if proxy.fault:
        reason, line = proxy.fault
        out.add_diagnostic("bad-proxy", f"This proxy's routes could not be read: {reason}.", line)
    # Spring's `/a/**` is two rules, and the one for all that is below stands for both.
    distinct = {(rule.line, rule.path.rstrip("/"), rule.hosts): rule for rule in reversed(proxy.rules)}
    for rule in distinct.values():
        if not rule.is_read:
            reason = f"forwards what fits {rule.path}, a pattern that is not read"
            out.add_gap(path, unknown_contract(SCHEME), reason, rule.line)
            continue
        ending = "" if rule.is_exact else f"/{REST}"
        route = Route(ANY_METHOD, template(rule.forwarded(rule.path) + ending))
        for runner in runners_of(project, path) or [""]:
            servers = set(upstreams(project, runner, rule))
            if rule.hosts and not servers:
                reason = f"forwards {rule.path} to a host that names no component"
                out.add_gap(path, unknown_contract(SCHEME), reason, rule.line)
            for server in servers - {runner}:
                out.add_node(contract := route.contract(server))
                for source in (path, component_id(runner)) if runner else (path,):
                    out.add_edge(
                        EdgeKind.CONSUMES,
                        source,
                        contract.id,
                        Method.DECLARATION,
                        rule.line,
                        (),
                        Source.DECLARED,
                    )


PROXY_FILES = ProxyFiles()
