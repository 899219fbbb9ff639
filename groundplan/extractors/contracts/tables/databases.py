"""Which database a table's name means in one file. docs/contracts/tables.md gives the rules."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from groundplan.extractors.components.catalog import Components
from groundplan.extractors.contracts.nodes import contract_node
from groundplan.extractors.contracts.tables.facts import SCHEME, SqlFile
from groundplan.extractors.contracts.tables.names import bare, code_key, django_key, schema_key
from groundplan.extractors.contracts.tables.registration import SQL
from groundplan.extractors.languages.shared.paths import folder_of, name_of
from groundplan.extractors.project import Project
from groundplan.model.graph import Node
from groundplan.model.patterns import lazy_pattern

_URL = lazy_pattern(
    r"(?i)(?:jdbc:|r2dbc:)?(?:postgres(?:ql)?|postgis|mysql2?|mariadb|mssql|sqlserver|cockroachdb)(?:\+\w+)?"
    r"://([\w.-]+)(?::\d+)?/([\w-]+)$|(?:\S*@)?tcp\(([\w.-]+)(?::\d+)?\)/([\w-]+)$"
)
_HOST_PART = lazy_pattern(r"(?i)(?:^|[; ])(?:host|server|data source)=(?:tcp:)?([\w.-]+)")
_NAME_PART = lazy_pattern(r"(?i)(?:^|[; ])(?:database|dbname|initial catalog)=([\w-]+)")
_PREFIX = r"(?i)(?:\w+_)?(?:DB|DATABASE|POSTGRES|POSTGRESQL|PG|MYSQL|MARIADB|SQL)_?"
_HOST_VARIABLE = lazy_pattern(rf"{_PREFIX}(?:HOST|HOSTNAME|SERVER)")
_NAME_VARIABLE = lazy_pattern(rf"{_PREFIX}(?:NAME|DB|DATABASE)")
_PLAIN = lazy_pattern(r"[\w.-]+")
_LOCAL = frozenset(("localhost", "127.0.0.1"))
SHARED = "shared"


class Home(NamedTuple):
    """A database: the one that a component's settings name, or else the component's own."""

    label: str
    server: str = ""  # The host, where the settings name one.

    def may_be(self, other: "Home") -> bool:
        return self == other or not (self.server and other.server)


_NOWHERE = Home(SHARED)


class Databases:
    def __init__(self, project: Project, path: str) -> None:
        self._project = project
        self._path = path
        self._is_divided = Components(project).several_have_files()

    def defined(self, name: str) -> Node:
        """The table that this file defines."""
        if not self._is_divided:
            return _contract(name, _NOWHERE, is_qualified=False)
        homes = self._homes(name, also=self._path)
        return _contract(name, homes.get(self._home, _NOWHERE), len(set(homes.values())) > 1)

    def used(self, written: str) -> list[Node]:
        """The table that this file means. Several where nothing tells which."""
        return [contract for name in self._spellings(written) for contract in self._used(name)]

    def is_defined(self, name: str) -> bool:
        announcers = self._project.announcers
        return bool(announcers(schema_key(name)) or announcers(code_key(name)) or self._django(name))

    def _used(self, name: str) -> list[Node]:
        homes, own = self._homes(name), self._home
        every = sorted(set(homes.values()))
        meant = [homes[own]] if own in homes else [home for home in every if home.may_be(own)]
        meant = [home for home in meant if self._serves(home, own)] or meant
        if not meant:
            return [_contract(name, own, bool(own.server))]
        return [_contract(name, home, len(every) > 1) for home in meant]

    def _spellings(self, written: str) -> list[str]:
        """A search path supplies the schema that a query leaves out."""
        defined: tuple[str, ...]
        defined = self._project.remember(_names_in_sql, self._project, bare(written), otherwise=())
        is_short = defined and written not in defined and written == bare(written)
        return list(defined) if is_short else [written]

    @cached_property
    def _home(self) -> Home:
        return self._home_of(self._path)

    def _home_of(self, path: str) -> Home:
        if not self._is_divided:
            return _NOWHERE
        component = Components(self._project).of_file(path)
        return self._project.remember(_home_of, self._project, component, otherwise=_NOWHERE)

    def _homes(self, name: str, also: str = "") -> dict[Home, Home]:
        """Where the table is defined, each with the database that this stands for."""
        if not self._is_divided:
            return {_NOWHERE: _NOWHERE}
        project = self._project
        in_sql = {
            self._home_of(p)
            for p in project.announcers(schema_key(name))
            if name in _names_at(project, p, name)
        }
        in_code = {
            self._home_of(p) for p in (*project.announcers(code_key(name)), *self._django(name), also) if p
        }
        homes = {home: home for home in in_sql}
        for home in in_code - in_sql:
            # A model with no schema of its own describes the common one.
            common = [other for other in sorted(in_sql) if other == _NOWHERE or self._serves(other, home)]
            homes[home] = common[0] if common else home
        return homes

    def _serves(self, home: Home, client: Home) -> bool:
        return bool(client.server) and Components(self._project).for_host(client.server) == home.label

    def _django(self, name: str) -> list[str]:
        splits = [(name[:at], name[at + 1 :]) for at, letter in enumerate(name) if letter == "_"]
        return [
            path
            for app, model in splits
            for path in self._project.announcers(django_key(model))
            if name_of(django_app(path)).lower() == app
        ]


def django_app(path: str) -> str:
    """The folder of the app whose models a file holds."""
    before, found, _ = f"/{path}".rpartition("/models/")
    return before[1:] if found else folder_of(path)


def _contract(name: str, home: Home, is_qualified: bool) -> Node:
    return contract_node(SCHEME, f"{home.label}/{name}" if is_qualified else name, bare(name))


def _names_at(project: Project, path: str, name: str) -> set[str]:
    file: SqlFile | None = project.facts(SQL, path, schema_key(name))
    changes = file.changes[bare(name)] if file else ()
    return {change.table for change in changes if bare(change.table) == bare(name)}


def _names_in_sql(project: Project, name: str) -> tuple[str, ...]:
    paths = project.announcers(schema_key(name))
    return tuple(sorted({found for path in paths for found in _names_at(project, path, name)}))


def _home_of(project: Project, component: str | None) -> Home:
    components = Components(project)
    if component is None:
        return _NOWHERE
    addresses = {a for a in _addresses(components.environment(component)) if a[0] not in _LOCAL}
    if len(addresses) == 1:
        host, database = addresses.pop()
        return Home(f"{host}.{database}", host)
    # The component of the repository's root holds whatever no service does.
    return _NOWHERE if component == components.of_file("_") else Home(component)


def _addresses(environment: Mapping[str, tuple[str, ...]]) -> set[tuple[str, str]]:
    """Each host and database that the variables name."""
    found = set()
    for value in (value for values in environment.values() for value in values):
        if url := _URL.match(value):
            found.add(((url[1] or url[3]).lower(), url[2] or url[4]))
        elif (host := _HOST_PART.search(value)) and (database := _NAME_PART.search(value)):
            found.add((host[1].lower(), database[1]))
    hosts, names = (
        {
            v
            for key, values in environment.items()
            if form.fullmatch(key)
            for v in values
            if _PLAIN.fullmatch(v)
        }
        for form in (_HOST_VARIABLE, _NAME_VARIABLE)
    )
    return found or {(host.lower(), name) for host in hosts for name in names}
