"""Whether a source file may hold or run SQL. It is asked of every file, and few do."""

import re

from groundplan.extractors.contracts.tables.scripts import STARTS_SQL
from groundplan.extractors.contracts.view.source import Code
from groundplan.extractors.languages.shared.facts import Op
from groundplan.model.patterns import lazy_pattern

# The calls of drivers and libraries that take SQL, and what runs a stored statement under the same name.
_RUNNERS = {
    "python": """execute executemany executescript exec_driver_sql execute_values execute_batch fetch fetchrow
        fetchval fetch_all fetch_one raw read_sql read_sql_query text RunSQL RawSQL""",
    "typescript": """query execute exec run get all each prepare raw sql unsafe any one many none oneOrNone
        manyOrNone $queryRaw $executeRaw $queryRawUnsafe $executeRawUnsafe""",
    "go": """Query QueryRow Exec Prepare QueryContext QueryRowContext ExecContext PrepareContext Get Select
        GetContext SelectContext NamedExec NamedExecContext NamedQuery Queryx QueryRowx MustExec Raw Queue""",
    "java": """execute executeQuery executeUpdate prepareStatement addBatch query queryForObject queryForList
        queryForMap queryForRowSet queryForStream update batchUpdate sql createNativeQuery Query
        NativeQuery Select Insert Update Delete SqlQuery SqlUpdate""",
    "csharp": " ".join(
        [f"{driver}Command" for driver in "Sql Npgsql MySql Sqlite SQLite Oracle Odbc Create".split()]
        + [
            f"{verb}{ending}"
            for verb in """Execute ExecuteScalar Query QueryFirst QueryFirstOrDefault QuerySingle
            QueryMultiple QuerySingleOrDefault FromSql FromSqlRaw FromSqlInterpolated ExecuteSql
            ExecuteSqlRaw ExecuteSqlInterpolated SqlQuery SqlQueryRaw Sql""".split()
            for ending in ("", "Async")
        ]
    ),
}
RUNNERS = {language: frozenset(names.split()) for language, names in _RUNNERS.items()}

CLEARLY_SQL = lazy_pattern(r"[\s(]*[A-Z]{4,}\s|[\s(]*[a-z]{4,}\s.*[*=(;?]", re.DOTALL)
_VERB = lazy_pattern(
    r"(?i)[\s(]*+(?:select|with|insert|replace|merge|update|delete|truncate|create|alter|drop|--|\\)"
)
_ESCAPES = {"n": "\n", "r": "\n", "t": " ", "\n": ""}


def written_sql(code: Code) -> set[str]:
    """The strings that start as SQL does, if any of them is more than prose."""
    found = {text for text in filter(_VERB.match, code.phrases) if " " in text}
    return found if any(CLEARLY_SQL.match(unescaped(t)) or STARTS_SQL.match(t) for t in found) else set()


def may_run_sql(code: Code) -> bool:
    if code.language != "python":
        return True
    names, table, call = RUNNERS["python"], code.facts.expressions, Op.CALL
    if names.isdisjoint(code.words):
        return False
    return not names.isdisjoint([table[operands[0]][2] for op, operands, _ in table if op == call])


def unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text, flags=re.DOTALL)
