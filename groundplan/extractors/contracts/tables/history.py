"""Replays changes to a schema, and states the tables that one file has a part in."""

from collections.abc import Iterable

from msgspec import Struct

from groundplan.extractors.contracts.shapes import Field, shape_details
from groundplan.extractors.contracts.tables.databases import Databases
from groundplan.extractors.contracts.tables.facts import Action, Change, Column, Placed
from groundplan.extractors.languages.shared.fingerprints import fingerprint_of
from groundplan.extractors.slices import SliceBuilder
from groundplan.model.confidence import Method
from groundplan.model.graph import EdgeKind, Node, NodeKind
from groundplan.model.ids import symbol_id

_CREATES = (Action.CREATE, Action.CREATE_IF_MISSING)


class Table(Struct):
    columns: dict[str, Column] | None  # None where they are not known.
    steps: list[tuple[str, Placed]] = []  # What made it so, each with its path.


def replayed(steps: Iterable[tuple[str, Placed]]) -> dict[str, Table]:
    """The tables that are left at the end."""
    tables: dict[str, Table] = {}
    for step in steps:
        for change in step[1].statement.changes:
            if table := _applied(change, tables):
                table.steps.append(step)
    return tables


def _applied(change: Change, tables: dict[str, Table]) -> Table | None:
    action, name = change.action, change.table
    if action is Action.DROP:
        tables.pop(name, None)
        return None
    if action is Action.RENAME:
        tables[name] = tables.pop(change.old_name, Table(None))
    elif action is Action.CREATE or (action in _CREATES and name not in tables):
        tables[name] = Table(None if change.columns is None else {c.name: c for c in change.columns})
    table = tables.setdefault(name, Table(None))
    if table.columns is not None and action not in _CREATES:
        for column in change.columns or ():
            _change_column(change, column, table.columns)
    return table


def _change_column(change: Change, column: Column, columns: dict[str, Column]) -> None:
    if change.action is Action.ADD_COLUMN:
        columns.setdefault(column.name, column)
        return
    old = columns.pop(change.old_name or column.name, Column(column.name))
    if change.action is Action.ALTER_COLUMN:
        columns[column.name] = Column(
            column.name,
            column.type or old.type,
            old.not_null if column.not_null is None else column.not_null,
            old.has_default if column.has_default is None else column.has_default,
        )


def column_details(columns: Iterable[Column]) -> tuple[tuple[str, str], ...]:
    return shape_details(
        Field(c.name, c.type, required=bool(c.not_null and not c.has_default)) for c in columns
    )


def provide(out: SliceBuilder, databases: Databases, name: str, table: Table, label: str) -> str:
    """Adds a node for what this file does to the table, and gives its id.

    Only the last file to touch a table has its shape, so a new migration takes over from the one before.
    """
    own = [placed for path, placed in table.steps if path == out.path]
    node_id, line = symbol_id(out.path, label), own[0].line
    is_last = table.steps[-1][0] == out.path
    details = column_details(table.columns.values()) if is_last and table.columns is not None else ()
    fingerprint = fingerprint_of([placed.fingerprint for placed in own]) or 1
    out.add_node(
        Node(
            node_id,
            NodeKind.CLASS,
            label,
            out.path,
            line,
            own[0].end_line,
            line,
            fingerprint,
            details=details,
        )
    )
    out.add_edge(EdgeKind.CONTAINS, out.path, node_id, Method.SYNTAX, line)
    contract = databases.defined(name)
    out.add_node(contract)
    for placed in own:
        out.add_edge(EdgeKind.PROVIDES, node_id, contract.id, Method.DECLARATION, placed.line)
    return node_id
