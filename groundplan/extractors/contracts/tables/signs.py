"""What a source file announces about tables. It runs on every file, so it reads only what is plain."""

from collections.abc import Iterator, Sequence

from groundplan.extractors.contracts.tables.names import code_key, django_key, snake_case, table_name
from groundplan.extractors.languages.shared.facts import CodeFacts, Import, Op
from groundplan.model.graph import NodeKind
from groundplan.model.patterns import lazy_pattern

# Any model that is found implies this announcement, so its going changes no file that found none.
USES_SQLALCHEMY = "table orm sqlalchemy"
SWITCHES_OFF = "table option off"  # As in `abstract = False`.

_CREATES = lazy_pattern(r"""(?i)\bcreate\s+table\s+(?:if\s+not\s+exists\s+)?([\w."`\[\]]+)""")
_SWITCHES = (".Meta.abstract", ".Meta.proxy", ".__abstract__")
_SWITCHED_OFF = lazy_pattern(rb"(?:abstract|proxy|abstract__)[ \t]*=[ \t]*False\b")
_NAMING = (".__tablename__", ".Meta.db_table")
SQLALCHEMY_LIBRARIES = ("sqlalchemy", "flask_sqlalchemy", "sqlmodel")

DJANGO_MANAGERS = frozenset(("objects", "_default_manager", "_base_manager"))
DJANGO_SHORTCUTS = frozenset("get_object_or_404 get_list_or_404 aget_object_or_404 aget_list_or_404".split())
_QUERY_WRITES = "create update delete bulk_create bulk_update get_or_create update_or_create save".split()
DJANGO_WRITES = frozenset((*_QUERY_WRITES, *(f"a{name}" for name in _QUERY_WRITES)))
DJANGO_WORDS = DJANGO_MANAGERS | DJANGO_SHORTCUTS | DJANGO_WRITES


def table_announcements(
    language: str, source: bytes, facts: CodeFacts, imports: Sequence[Import]
) -> Iterator[str]:
    if b"CREATE TABLE" in source or b"create table" in source:
        texts = [text for op, _, text in facts.expressions if op == Op.STRING]
        yield from (code_key(table_name(name)) for text in texts for name in _CREATES.findall(text))
    if language != "python":
        return
    if any(name.endswith(_SWITCHES) for name in facts.declarations):
        yield from _switched_off(source)
    modules = {each.specifier.partition(".")[0] for each in imports}
    if "django" in modules and any(
        each.specifier.endswith(("django.db", "db.models", "gis.db")) for each in imports
    ):
        yield from map(django_key, _classes_with(facts, ("Field", "ForeignKey")) | _heirs_of_models(facts))
    naming = [name for name in facts.declarations if name.endswith(_NAMING)] if b"_table" in source else []
    if not modules.isdisjoint(SQLALCHEMY_LIBRARIES) or any(name.endswith("__") for name in naming):
        yield USES_SQLALCHEMY
        for name in _classes_with(facts, ("Column", "mapped_column", "Field")):
            if f"{name}.__tablename__" not in facts.declarations:
                yield code_key(name.lower() if "sqlmodel" in modules else snake_case(name))
        yield from map(code_key, _tables_built(facts))
    for name in naming:
        if (value := facts.expressions[facts.declarations[name].value])[0] == Op.STRING:
            yield code_key(table_name(value[2]))


def switched_off_key(line: int) -> str:
    return f"{SWITCHES_OFF} at {line}"


def _switched_off(source: bytes) -> Iterator[str]:
    """The expression table does not tell `False` from `True`."""
    line, end = 1, 0
    for found in _SWITCHED_OFF.finditer(source):
        line, end = line + source.count(b"\n", end, found.start()), found.start()
        yield from (SWITCHES_OFF, switched_off_key(line))


def _classes_with(facts: CodeFacts, makers: tuple[str, ...]) -> set[str]:
    """Those with a variable that one of these makes."""
    table, found, variable = facts.expressions, set(), NodeKind.VARIABLE
    for name, declaration in facts.declarations.items():
        if declaration.kind is variable and "." in name:
            op, operands, _ = table[declaration.value]
            op, operands, _ = table[operands[-1]] if op == Op.FIRST_KNOWN else (op, operands, "")
            if op == Op.CALL and table[operands[0]][2].endswith(makers):
                found.add(name.split(".")[-2])
    return found


def _heirs_of_models(facts: CodeFacts) -> set[str]:
    names = ((name, facts.expressions[base][2]) for name, d in facts.declarations.items() for base in d.bases)
    return {name for name, base in names if base.endswith("Model") or base.startswith("Abstract")}


def _tables_built(facts: CodeFacts) -> Iterator[str]:
    table = facts.expressions
    for op, operands, _ in table:
        builds = op == Op.CALL and len(operands) > 2 and table[operands[0]][2] in ("Table", "create_table")
        if builds and table[operands[1]][0] == Op.STRING:
            yield table_name(table[operands[1]][2])
