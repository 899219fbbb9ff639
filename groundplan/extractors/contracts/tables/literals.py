"""Finds SQL in the strings of any language."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import repeat

from groundplan.extractors.contracts.tables.databases import Databases
from groundplan.extractors.contracts.tables.facts import Action, Placed
from groundplan.extractors.contracts.tables.history import provide, replayed
from groundplan.extractors.contracts.tables.scripts import STARTS_SQL, statements_in
from groundplan.extractors.contracts.tables.sql_signs import CLEARLY_SQL, RUNNERS, unescaped
from groundplan.extractors.contracts.tables.uses import add_uses, admit
from groundplan.extractors.contracts.view.source import Call, Code
from groundplan.extractors.contracts.view.terms import Term
from groundplan.extractors.contracts.view.texts import HOLE, Text, Texts, changed, hole
from groundplan.extractors.languages.shared.facts import Op
from groundplan.extractors.languages.shared.fingerprints import fingerprint_of
from groundplan.extractors.languages.shared.values import Kind
from groundplan.model.confidence import Method
from groundplan.model.graph import Mark, NodeKind
from groundplan.model.patterns import lazy_pattern

_FIELDS = ("text", "sql", "query", "value", "statement")
_HANDLE = lazy_pattern(
    r"(?i:^_*(?:cur|cursor|conn?|connection|db|database|tx|trx|engine|knex|sequelize|queryRunner|pg)$"
    r"|(?:_cursor|_conn|_db|jdbc(?:Template)?)$)"
)
_DRIVER = lazy_pattern(
    r"(?i)psycopg|asyncpg|sqlite|mysql|mssql|pyodbc|oracle|\bpgx?\b|\bpgxpool|database/sql|\bsqlx\b|\bjava\.sql"
    r"|jdbc|npgsql|sqlclient|dapper|\bsqlalchemy\b|\bcursor\(\)"
)
# Verbs that maps, caches and HTTP clients have too.
_COMMON = frozenset("get all each run Get Select text fetch any one update Queue".split())
_PREPARED = lazy_pattern(r"(?i)prepare|stmt$")
_BUILDERS = frozenset(("sqlalchemy", "sqlmodel"))
# Calls that only show, compare or build text, and the query languages of ORMs, which look like SQL.
_RUNS_NOTHING = lazy_pattern(
    r"(?i)print|log|debug|info|warn|error|exception|fatal|panic|trace|assert|expect|equal|format|write|span"
    r"|attribute|tag$|with$|prefix|contains|match|compile|^(?:create|named)query$|dedent|strip|^_$"
    r"|queryitems|querydefinition"  # Cosmos DB, where the name after FROM is only an alias.
)
_SETS_UP = lazy_pattern(r"(?i)(?:create|alter|drop)\s+table")  # A test's own tables are no schema.


class Literals:
    def __init__(self, code: Code, written: set[str], may_run: bool) -> None:
        """The other arguments are the answers of `sql_signs`."""
        self._code = code
        self._written = written
        self._may_run = may_run
        self._is_test = Mark.TEST_CODE in code.out.marks
        self._found: list[tuple[str, Placed, Method]] = []
        self._seen: set[str] = set()

    def find(self) -> None:
        code, runners = self._code, RUNNERS[self._code.language]
        for call in code.calls_named(runners) if self._may_run else ():
            self._run_by(call)
        if code.body.wiring and "CommandText" in code.words:
            self._find_command_texts(code.body.wiring.assignments)
        # Tests are full of SQL that is only compared.
        if not self._is_test and self._with_sql:
            for call in code.calls_where(lambda _, number: number in self._with_sql):
                if call.name not in runners and not _RUNS_NOTHING.search(call.name):
                    self._handed_to(call)
            self._find_constants()
        if self._found:
            self._state()

    def _run_by(self, call: Call) -> None:
        if call.is_decorator and call.name == "Query" and not call.argument(None, "nativeQuery"):
            return  # JPQL, which names entities.
        arguments = call.term.arguments[:3]
        if call.name in _COMMON and not self._with_sql and not self._is_database(call):
            return
        folded = [self._strings(term) for argument in arguments for term in _holders(argument)]
        for texts in folded:
            if any(STARTS_SQL.match(text.value) for text in texts):
                for text in texts:
                    self._read(text, call.owner, call.line, Method.FRAMEWORK)
                return
        unknown = [texts[0] for texts in folded[:2] if texts and texts[0].value.lstrip().startswith(HOLE)]
        says_something = any(text.value.strip()[:1] not in HOLE for texts in folded[:2] for text in texts)
        if unknown and not says_something and self._takes_sql(call, arguments[0]):
            admit(
                self._code.out, call.owner, f"its SQL cannot be worked out, as {unknown[0].reason}", call.line
            )

    def _takes_sql(self, call: Call, argument: Term) -> bool:
        if call.name.endswith("Command"):
            return call.name != "CreateCommand" or self._is_database(call)
        if call.name == "text":
            return any(spelling.startswith("sqlalchemy") for spelling in call.callee.spellings())
        is_built = any(origin.op == Op.CALL for origin in argument.origins())
        return not (is_built and self._code.imports(*_BUILDERS)) and self._is_database(call)

    def _is_database(self, call: Call) -> bool:
        receiver = call.receiver
        if receiver is None or any(_PREPARED.search(step.name) for step in receiver.trail()):
            return False
        if call.name in _COMMON:
            return self._has_driver and self._code.language != "python" and _is_driver(receiver)
        # The project's own wrapper is judged where it calls the driver.
        if any(value.kind == Kind.FUNCTION for value in call.callee.values):
            return False
        return any(_HANDLE.search(step.name) for step in receiver.trail()) or _is_driver(receiver)

    @cached_property
    def _has_driver(self) -> bool:
        return any(map(_DRIVER.search, self._code.modules))

    def _handed_to(self, call: Call) -> None:
        """A wrapper of the project's, or a library that has no row here."""
        for argument in call.term.arguments:
            if argument.number in self._with_sql:
                self._read_if_clear(argument, call.owner, call.line)

    def _find_command_texts(self, assignments: list[tuple[int, int]]) -> None:
        """`command.CommandText = …`. An assignment keeps no place, but the use of its target does."""
        code, sites = self._code, self._code.body.sites
        places: dict[int, list[tuple[str, int]]] = {}
        for _, target, owner, line in zip(sites[::4], sites[1::4], sites[2::4], sites[3::4], strict=True):
            if code.facts.expressions[target][2] == "CommandText":
                places.setdefault(target, []).append((code.id_of_owner(owner), line))
        for target, found in places.items():
            given = [self._strings(code.term(value)) for each, value in assignments if each == target]
            for place, texts in zip(
                found, given if len(given) == len(found) else repeat(hole()), strict=False
            ):
                for text in texts:
                    self._read(text, *place, Method.FRAMEWORK)

    def _find_constants(self) -> None:
        """SQL that is named here and run elsewhere. Its users depend on the constant."""
        code, seen = self._code, set(self._seen)
        for symbol in code.body.symbols:
            value = code.facts.declarations[symbol.qualified_name].value
            if symbol.kind is NodeKind.VARIABLE and value in self._with_sql:
                texts = self._strings(code.term(value))
                if not any(text.value[:200] in other for text in texts for other in seen):
                    self._read_if_clear(code.term(value), code.id_of(symbol), symbol.line)

    def _read_if_clear(self, term: Term, owner: str, line: int) -> None:
        for text in self._strings(term):
            if STARTS_SQL.match(text.value) and CLEARLY_SQL.match(text.value):
                self._read(text, owner, line, Method.CONTRACT_HINT)

    @cached_property
    def _with_sql(self) -> set[int]:
        """The expressions that may hold some SQL that is written in this file."""
        if not self._written:
            return set()
        facts = self._code.facts
        table, string = facts.expressions, Op.STRING
        found = {n for n, (op, _, text) in enumerate(table) if op == string and text in self._written}
        names: set[str] = set()
        for _ in range(2):  # The second round follows the constants that the first one found.
            for number, (op, operands, text) in enumerate(table):
                if not found.isdisjoint(operands) or (op != string and text.rpartition(".")[2] in names):
                    found.add(number)
            names = {name.rpartition(".")[2] for name, d in facts.declarations.items() if d.value in found}
        return found

    def _strings(self, term: Term) -> Texts:
        texts = self._code.strings(term)
        # Python's strings are kept as they are written.
        return changed(texts, unescaped) if self._code.language == "python" else texts

    def _read(self, text: Text, owner: str, line: int, method: Method) -> None:
        self._seen.add(text.value)
        for piece in statements_in(text.value):
            if self._is_test and _SETS_UP.match(piece.text):
                continue
            if STARTS_SQL.match(piece.text):
                from groundplan.extractors.contracts.tables.sql import read_statement

                statement = read_statement(piece.text)
                if statement.is_parsed or method is Method.FRAMEWORK or piece.text[:4].isupper():
                    placed = Placed(statement, line, line, fingerprint_of(piece.text.split()))
                    self._found.append((owner, placed, method))
            elif method is Method.FRAMEWORK and re.search(r"(?i)^\0|\bjoin\b", piece.text):
                admit(self._code.out, owner, "a part of its SQL cannot be worked out", line)

    def _state(self) -> None:
        code, databases = self._code, Databases(self._code.project, self._code.path)
        temporary = {name for _, placed, _ in self._found for name in placed.statement.temporary}
        for owner, placed, method in self._found:
            add_uses(code.out, databases, placed.statement, (owner, placed.line), method, temporary)
            for change in placed.statement.changes:
                if change.action is not Action.DROP and not self._is_test:
                    code.provides(owner, databases.defined(change.table), method, placed.line)
        # Most drops in code only clear the way for a creation, or undo one.
        steps = [
            (code.path, placed)
            for _, placed, _ in self._found
            if all(change.action is not Action.DROP for change in placed.statement.changes)
        ]
        for name, table in () if self._is_test else replayed(steps).items():
            if table.columns is not None:
                provide(code.out, databases, name, table, f"table:{name}")


def _holders(argument: Term) -> Iterator[Term]:
    """The argument, or the field with the SQL where it is a record."""
    yield from (argument.field(*_FIELDS) if argument.op == Op.CALL and not argument.name else ()) or [
        argument
    ]


def _is_driver(receiver: Term) -> bool:
    return any(map(_DRIVER.search, receiver.spellings()))
