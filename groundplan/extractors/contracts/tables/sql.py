"""Reads one statement with sqlglot, which is slow to import: import this module only with SQL in hand."""

import logging
import re
from collections.abc import Iterator
from functools import lru_cache

import sqlglot
from msgspec.structs import replace
from sqlglot import exp

from groundplan.extractors.contracts.tables.facts import Action, Change, Column, Statement
from groundplan.extractors.contracts.tables.names import is_built_in, table_name
from groundplan.extractors.contracts.tables.scripts import STARTS_ROUTINE
from groundplan.extractors.contracts.view.texts import HOLE

MAX_STATEMENT_LENGTH = 50_000

# It warns of each statement that it does not know, and here those become unknowns.
logging.getLogger("sqlglot").setLevel(logging.ERROR)

_UNKNOWN = "__unknown__"
_DIALECTS = ("postgres", "mysql", "sqlite", "tsql")
# The parameters of drivers and templates become names, which are valid wherever they may stand.
_SLOT = re.compile(r"\0|%(?:\(\w+\))?[sdv]\b|[#$]\{[^{}]*\}|\{\{[^{}]*\}\}|\{\w*\}")
_PARAMETER = re.compile(r"\?(?![|&]|\s*')\d*|\$\d+|(?<![:\w]):\w+")
_ROWS = re.compile(r"(?is)^(insert\b.*?\bvalues)\s*\(.*")
# Forms that sqlglot does not know, each with one that means the same for tables.
_RESTATED = (
    (re.compile(r"(?i)^(?:replace|insert\s+or\s+\w+)\s+into\b"), "INSERT INTO"),
    (re.compile(r"(?i)^rename\s+table\s+(\S+)\s+to\s+(\S+)$"), r"ALTER TABLE \1 RENAME TO \2"),
    (re.compile(r"(?is)^copy\s+([^\s(]+).*\bfrom\b.*"), r"INSERT INTO \1 VALUES (1)"),
    (re.compile(r"(?i)^truncate\s+(?!table\b)"), "TRUNCATE TABLE "),
)
_PART = r"""(?:[\w$]+|"[^"]{1,128}"|`[^`]{1,128}`|\[[^\]]{1,128}\])"""
_NAME = rf"({_PART}(?:\.{_PART})*)"
_DEFINES = re.compile(
    rf"(?i)(create|alter|drop)\s+((?:\w+\s+){{0,4}}?)(?:table|view)\s+(?:if\s+(?:not\s+)?exists\s+)?(?:only\s+)?{_NAME}"
)
_USES = re.compile(
    rf"(?i)\b(?:(into|(?<!do )(?<!key )(?<!for )update|delete\s+from)|(?<!distinct )from|join)\s+{_NAME}"
)
_NAMES_TABLES = re.compile(r"(?i)\b(?:from|into|table|set|execute(?!\s+(?:function|procedure)))\b")
_TOUCHES_COLUMNS = re.compile(
    r"(?i)\b(?:add|drop|rename|modify|change|alter(?!\s+table))\s+"
    r"(?!(?:constraint|index|key|primary|foreign|unique|check|partition|fulltext|default)\b)"
)
_FILLS_ITSELF = (
    exp.DefaultColumnConstraint,
    exp.AutoIncrementColumnConstraint,
    exp.GeneratedAsIdentityColumnConstraint,
    exp.ComputedColumnConstraint,
)
_SERIALS = {"serial": "int", "bigserial": "bigint", "smallserial": "smallint"}


@lru_cache(maxsize=4096)
def read_statement(text: str) -> Statement:
    """`text` has no comments, and HOLE for each part that is not known."""
    if STARTS_ROUTINE.match(text):
        doubt = "SQL inside a routine or a conditional block is not read"
        return Statement(doubt=doubt if _NAMES_TABLES.search(text) else "")
    text = _PARAMETER.sub("NULL", _SLOT.sub(_UNKNOWN, text))
    for form, meaning in _RESTATED:
        text = form.sub(meaning, text)
    if "select" not in text.lower():
        text = _ROWS.sub(r"\1 (1)", text)  # Rows are most of a dump, and name no table.
    mentioned = [name for _, name in _USES.findall(text)] + [found[2] for found in _DEFINES.findall(text)]
    is_template = bool(mentioned) and all(_UNKNOWN in name for name in mentioned) and "," not in text
    tree = _parsed(text) if len(text) <= MAX_STATEMENT_LENGTH and not is_template else None
    found = _from_tree(tree) if tree else _from_words(text)
    names = [*found.reads, *found.writes, *(change.table for change in found.changes)]
    if any(_UNKNOWN in name for name in names):
        found = replace(found, doubt="a table's name in this SQL is chosen at run time")
    return replace(
        found,
        changes=tuple(change for change in found.changes if _is_named(change.table)),
        reads=tuple(sorted(filter(_is_named, set(found.reads)))),
        writes=tuple(sorted(filter(_is_named, set(found.writes)))),
        only_reads=not found.writes and text.lstrip("( \n")[:6].lower() == "select",
    )


def _is_named(name: str) -> bool:
    return bool(name) and _UNKNOWN not in name and HOLE not in name and not is_built_in(name)


def _parsed(text: str) -> exp.Expr | None:
    """Nothing states the dialect, so the first that makes sense of the statement is taken."""
    hinted = ("mysql",) if "`" in text else ("tsql",) if re.search(r"[\s(.]\[[A-Za-z]", text) else ()
    budget = 100 + 2 * len(text)  # The parser backtracks without end on some nestings.
    dialects = list(dict.fromkeys((*hinted, *_DIALECTS)))
    # Where a part is not known, that is nearly always why a parse fails.
    for dialect in dialects[:2] if _UNKNOWN in text else dialects:
        try:
            tree = sqlglot.parse_one(text, read=dialect, max_nodes=budget)
        except Exception:  # On broken SQL it raises built-in errors as well as its own.
            continue
        if not tree.find(exp.Command):
            return tree
    return None


def _from_words(text: str) -> Statement:
    doubt = "this SQL could not be parsed"
    if defined := _DEFINES.match(text):
        verb, name = defined[1].lower(), table_name(defined[3])
        if "temp" in defined[2].lower():
            return Statement(temporary=(name,))
        if verb == "alter":
            is_harmless = not _TOUCHES_COLUMNS.search(text)
            return Statement(
                (Change(Action.OTHER, name),), doubt="" if is_harmless else doubt, is_parsed=is_harmless
            )
        return Statement((Change(Action(verb), name),), doubt=doubt, is_parsed=False)
    text = re.sub(r"(?i)'[^']*'|\b(?:extract|substring|trim)\s*\([^()]*\)", " ", text)
    own = {name.lower() for name in re.findall(r"(?i)\b(\w+)\s+as\s*\(", text)}
    uses = [
        (table_name(name), bool(writes)) for writes, name in _USES.findall(text) if name.lower() not in own
    ]
    reads, writes = (tuple(name for name, way in uses if way is wanted) for wanted in (False, True))
    return Statement(reads=reads, writes=writes, doubt=doubt, is_parsed=False)


def _name(table: exp.Expr | None) -> str:
    table = table.this if isinstance(table, exp.Schema) else table
    if not isinstance(table, exp.Table) or not isinstance(table.this, exp.Identifier):
        return ""
    return "" if table.this.args.get("temporary") else table_name(table.name, table.db)


def _from_tree(tree: exp.Expr) -> Statement:
    if isinstance(tree, exp.Create) and tree.find(exp.TemporaryProperty):
        return replace(_uses(tree.expression), temporary=(_name(tree.this),))
    if isinstance(tree, exp.Create):
        action = Action.CREATE_IF_MISSING if tree.args.get("exists") else Action.CREATE
        return replace(_uses(tree.expression), changes=(Change(action, _name(tree.this), _listed(tree)),))
    if isinstance(tree, exp.Drop):
        return Statement(tuple(Change(Action.DROP, _name(table)) for table in tree.find_all(exp.Table)))
    if isinstance(tree, exp.Alter):
        name = _name(tree.this)
        changes = [change for action in tree.actions for change in _alterations(name, action)]
        return Statement(tuple(changes) or (Change(Action.OTHER, name),))
    return _uses(tree)


def _uses(tree: exp.Expr | None) -> Statement:
    if tree is None:
        return Statement()
    nodes = list(tree.walk(prune=lambda node: isinstance(node, exp.Lock)))  # `FOR UPDATE OF` names aliases.
    own = {node.alias.lower() for node in nodes if isinstance(node, exp.CTE)}
    tables = [
        node
        for node in nodes
        if isinstance(node, exp.Table) and (_name(node) not in own or _is_shadowed(node))
    ]
    aliases = {table.alias.lower(): table for table in tables if table.alias}
    # MySQL and SQL Server name the target by an alias that a later clause defines.
    targets = [target for node in nodes for target in _targets(node)]
    written = [aliases.get(_name(target), target) for target in targets]
    reads = [_name(table) for table in tables if not any(table is other for other in (*targets, *written))]
    # An unknown part right after a table may be a whole join.
    doubt = "a part of this SQL that is chosen at run time may name a table" if _UNKNOWN in aliases else ""
    return Statement(reads=tuple(reads), writes=tuple(map(_name, written)), doubt=doubt)


def _is_shadowed(table: exp.Table) -> bool:
    """As in `WITH users AS (SELECT * FROM users)`. A query that means itself there has a `UNION`."""
    own = table.find_ancestor(exp.CTE)
    return own is not None and own.alias.lower() == _name(table) and not own.find(exp.Union)


def _targets(node: exp.Expr) -> list[exp.Expr]:
    if isinstance(node, exp.TruncateTable):
        return list(node.expressions)
    if not isinstance(node, exp.Insert | exp.Update | exp.Delete | exp.Merge | exp.Into):
        return []
    targets = node.args.get("tables") or [node.this]
    return [
        t.this if isinstance(t, exp.Schema) else t for t in targets if isinstance(t, exp.Schema | exp.Table)
    ]


def _listed(create: exp.Create) -> tuple[Column, ...] | None:
    borrows = create.expression or create.find(exp.LikeProperty, exp.InheritsProperty)
    if borrows or not isinstance(create.this, exp.Schema):
        return None
    return tuple(
        _column(part) for part in create.this.expressions if isinstance(part, exp.ColumnDef | exp.Identifier)
    )


def _column(definition: exp.Expr) -> Column:
    kinds = [constraint.args.get("kind") for constraint in definition.args.get("constraints") or ()]
    type_ = _type(definition.args.get("kind"))
    not_null = any(isinstance(k, exp.NotNullColumnConstraint) and not k.args.get("allow_null") for k in kinds)
    has_default = type_ in _SERIALS or any(isinstance(kind, _FILLS_ITSELF) for kind in kinds)
    return Column(definition.name.lower(), _SERIALS.get(type_, type_), not_null, has_default)


def _type(written: exp.Expr | None) -> str:
    text = written.sql().lower() if written else ""
    return "" if _UNKNOWN in text else text


def _alterations(table: str, action: exp.Expr) -> Iterator[Change]:
    arguments = action.args
    if isinstance(action, exp.AlterRename):
        schema = table.rpartition(".")[0]
        yield Change(Action.RENAME, table_name(_name(action.this), schema), old_name=table)
    elif isinstance(action, exp.ColumnDef | exp.Schema):
        yield Change(Action.ADD_COLUMN, table, tuple(map(_column, action.find_all(exp.ColumnDef))))
    elif isinstance(action, exp.Drop) and arguments.get("kind") == "COLUMN":
        dropped = tuple(Column(name.name.lower()) for name in action.find_all(exp.Identifier))
        yield Change(Action.DROP_COLUMN, table, dropped)
    elif isinstance(action, exp.RenameColumn):
        renamed = Column(arguments["to"].name.lower())
        yield Change(Action.ALTER_COLUMN, table, (renamed,), action.this.name.lower())
    elif isinstance(action, exp.ModifyColumn):
        old = arguments.get("rename_from")
        yield Change(Action.ALTER_COLUMN, table, (_column(action.this),), old.name.lower() if old else "")
    elif isinstance(action, exp.AlterColumn):
        allows_null = arguments.get("allow_null")
        drops_default = arguments.get("drop") and allows_null is None
        has_default = True if arguments.get("default") else False if drops_default else None
        not_null = None if allows_null is None else not allows_null
        column = Column(action.name.lower(), _type(arguments.get("dtype")), not_null, has_default)
        yield Change(Action.ALTER_COLUMN, table, (column,))
