"""From a fact to the edges that it shows in one snapshot.

Facts are stored under the names that the spans gave, so an alias or a route that is added later applies to
traces that were stored before.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from groundplan.extractors.contracts.http.routes import Route, best_route
from groundplan.extractors.contracts.nodes import contract_node
from groundplan.extractors.contracts.tables.names import bare
from groundplan.extractors.traces.conventions import GRPC, HTTP, TABLE
from groundplan.extractors.traces.pairing import Fact, Relation, Site
from groundplan.extractors.traces.spans import Kind
from groundplan.graph.traces.catalog import Catalog, service_in
from groundplan.model.graph import EdgeKind, Node, NodeKind
from groundplan.model.ids import COMPONENT_PREFIX, component_id

# How a trace shows an edge.
PAIRED, SPAN, ENCLOSING = "paired-spans", "span", "enclosing-span"
_INCOMING = {Kind.SERVER: EdgeKind.PROVIDES, Kind.CONSUMER: EdgeKind.CONSUMES}


class Shown(NamedTuple):
    source: str
    kind: EdgeKind
    target: str
    method: str


class Placing:
    def __init__(self, catalog: Catalog, services: Collection[str], facts: Collection[Fact]) -> None:
        self._catalog = catalog
        self.nodes: dict[str, Node] = {}  # Every component and contract that was named.
        sites = {site for fact in facts for site in (fact.site, fact.other, fact.origin) if site}
        self._symbols = catalog.graph.nodes({site.symbol for site in sites if site.symbol}).keys()
        # Zipkin lowers the case of some names and not of others. A service's own spelling stands.
        names = [*sorted({site.peer for site in sites}, reverse=True), *sorted(services, reverse=True)]
        self._spellings = {name.lower(): name for name in names}
        self.component = cache(self._find_component)
        self.traced = {self.component(service) for service in services if service}
        self._pairs = {
            (self.component(fact.site.service), self.component(fact.other.service))
            for fact in facts
            if fact.other
        }
        self._stated: dict[str, set[Route]] = defaultdict(set)
        for site in sites:
            if site.scheme == HTTP and site.kind is Kind.SERVER and not site.is_guess:
                self._stated[self.component(site.service)].add(Route(site.method, site.address))
        self._contract = cache(self._find_contract)
        served = {self._own_contract(site) for site in sites if site.kind in _INCOMING}
        self._handlers = self._find_handlers(served)

    def _find_component(self, service: str) -> str:
        """Its name. A service that the snapshot does not know is a component of its own."""
        return self._catalog.component(service) or self._spellings.get(service.lower(), service)

    def component_node(self, name: str) -> str:
        node = Node(component_id(name), NodeKind.COMPONENT, name)
        return self.nodes.setdefault(node.id, node).id if name else ""

    def edges(self, fact: Fact) -> list[Shown]:
        site, other = fact.site, fact.other
        if fact.relation is Relation.ENTRY:
            found = self._entry(site)
        elif fact.relation is Relation.NESTED:
            found = self._nested(site, fact.origin)
        elif fact.relation is Relation.MESSAGE and other:
            found = self._message(site, other)
        elif site.kind is Kind.PRODUCER:
            found = self._sending(site, other, fact.origin)
        else:
            found = self._call(site, other, fact.origin)
        return [each for each in found if each.source and each.target and each.source != each.target]

    def _entry(self, site: Site) -> Iterator[Shown]:
        if kind := _INCOMING.get(site.kind):
            yield from self._uses(site, None, kind, self._own_contract(site), SPAN)

    def _nested(self, site: Site, origin: Site | None) -> Iterator[Shown]:
        symbol, callers = self._symbol(site), self._code_at(origin)
        if callers and symbol not in callers:
            yield from (Shown(caller, EdgeKind.CALLS, symbol, ENCLOSING) for caller in callers)
        elif origin and (kind := _INCOMING.get(origin.kind)):
            yield Shown(symbol, kind, self._own_contract(origin), ENCLOSING)

    def _message(self, producer: Site, consumer: Site) -> Iterator[Shown]:
        yield self._dependency(consumer, self.component(producer.service), PAIRED)
        if not consumer.scheme:
            yield from self._uses(consumer, None, EdgeKind.CONSUMES, self._own_contract(producer), PAIRED)

    def _sending(self, site: Site, other: Site | None, origin: Site | None) -> Iterator[Shown]:
        if other:
            yield self._dependency(site, self.component(other.service), PAIRED)
        else:
            yield self._dependency(site, self._peer(site), SPAN)
            yield from self._uses(site, origin, EdgeKind.PROVIDES, self._own_contract(site), SPAN)

    def _call(self, site: Site, other: Site | None, origin: Site | None) -> Iterator[Shown]:
        method = PAIRED if other else SPAN
        callee = self.component(other.service) if other else self._peer(site)
        yield self._dependency(site, callee, method)
        if site.scheme == TABLE:
            contracts = [self._table(site.service, name) for name in site.address.splitlines()]
        elif other and other.kind is Kind.SERVER and other.scheme:
            contracts = [self._own_contract(other)]
        else:
            contracts = [self._contract(site, callee or site.host)] if site.kind is Kind.CLIENT else []
        for contract in contracts:
            yield from self._uses(site, origin, EdgeKind.CONSUMES, contract, method)
        if other and not any(contracts):
            for caller in self._code_at(origin):
                yield Shown(caller, EdgeKind.CALLS, self._symbol(other), PAIRED)

    def _dependency(self, site: Site, target: str, method: str) -> Shown:
        source = self.component_node(self.component(site.service))
        return Shown(source, EdgeKind.DEPENDS_ON, self.component_node(target if source else ""), method)

    def _uses(
        self, site: Site, origin: Site | None, kind: EdgeKind, contract: str, method: str
    ) -> Iterator[Shown]:
        yield Shown(self.component_node(self.component(site.service)), kind, contract, method)
        if symbol := self._symbol(site):
            yield Shown(symbol, kind, contract, method)
        else:
            yield from (Shown(each, kind, contract, ENCLOSING) for each in self._code_at(origin))

    def _peer(self, site: Site) -> str:
        """The component that a span called, by its own word."""
        host = service_in(site.host)
        named = self._catalog.component(site.peer) or self._catalog.component(site.host)
        if named := named or self._catalog.component(host):
            return named
        called = self.component(site.peer or host)
        if (self.component(site.service), called) in self._pairs:
            return called
        if site.scheme == GRPC:
            providers = self._catalog.providers.get(self._own_contract(site), ())
            if len(providers) == 1:
                return min(providers)
        # Behind a proxy a host is the forwarded one, so it cannot tie two services that both send spans.
        is_doubtful = called in self.traced or (site.scheme == HTTP and "." in host)
        return called if site.peer or not is_doubtful else ""

    def _own_contract(self, site: Site) -> str:
        return self._contract(site, self.component(site.service))

    def _find_contract(self, site: Site, server: str) -> str:
        if not site.address or (site.scheme == HTTP and not server):
            return ""
        if site.scheme == HTTP:
            route = best_route(site.method, site.address, self._catalog.routes.get(server, ()))
            if route is None and (site.is_guess or site.kind is not Kind.SERVER):
                route = best_route(site.method, site.address, self._stated.get(server, ()))
            node = (route or Route(site.method, site.address)).contract(server)
        elif site.scheme == GRPC:
            node = contract_node(GRPC, self._catalog.rpc(site.address), site.address.rpartition("/")[2])
        else:
            node = contract_node(site.scheme, site.address)
        return self.nodes.setdefault(node.id, node).id

    def _table(self, service: str, name: str) -> str:
        node = contract_node(TABLE, self._catalog.table(self.component(service), name), bare(name))
        return self.nodes.setdefault(node.id, node).id

    def _symbol(self, site: Site) -> str:
        return site.symbol if site.symbol in self._symbols else ""

    def _code_at(self, origin: Site | None) -> list[str]:
        """The symbol that a span names, else the handler of the contract that it served."""
        if origin is None:
            return []
        if symbol := self._symbol(origin):
            return [symbol]
        if not (kind := _INCOMING.get(origin.kind)):
            return []
        found = self._handlers.get((self.component(origin.service), kind, self._own_contract(origin)), set())
        return list(found) if len(found) == 1 else []

    def _find_handlers(self, contracts: Iterable[str]) -> dict[tuple[str, EdgeKind, str], set[str]]:
        graph = self._catalog.graph
        links = graph.incoming(set(contracts), [EdgeKind.PROVIDES, EdgeKind.CONSUMES])
        code = graph.nodes({link.source for link in links})
        paths = {node.path for node in code.values() if node.path}
        holders = {link.target: link.source for link in graph.incoming(paths, [EdgeKind.CONTAINS])}
        handlers = defaultdict(set)
        for link in links:
            node = code.get(link.source)
            if node and node.kind is not NodeKind.FILE and node.path in holders:
                component = holders[node.path].removeprefix(COMPONENT_PREFIX)
                handlers[component, link.kind, link.target].add(node.id)
        return handlers
