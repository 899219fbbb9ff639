"""The tables that SQLAlchemy's models define, with Flask-SQLAlchemy, SQLModel and Alembic."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from groundplan.extractors.contracts.tables.databases import Databases
from groundplan.extractors.contracts.tables.facts import Column
from groundplan.extractors.contracts.tables.history import column_details
from groundplan.extractors.contracts.tables.models import (
    Class,
    Model,
    Orm,
    call_in,
    outside_names,
)
from groundplan.extractors.contracts.tables.names import snake_case, table_name
from groundplan.extractors.contracts.tables.signs import SQLALCHEMY_LIBRARIES as LIBRARIES
from groundplan.extractors.contracts.view.source import Code
from groundplan.extractors.contracts.view.terms import Term
from groundplan.extractors.languages.python.facts import KEYWORDS_OF
from groundplan.extractors.languages.shared.facts import Op
from groundplan.extractors.languages.shared.values import Kind
from groundplan.model.confidence import Method
from groundplan.model.graph import NodeKind

if TYPE_CHECKING:
    from groundplan.extractors.languages.shared.inference import Inference

_COLUMNS = ("Column", "mapped_column")
_OPERATIONS = {
    **dict.fromkeys("create_table add_column alter_column drop_column batch_alter_table".split(), 0),
    **dict.fromkeys("rename_table create_index create_foreign_key create_unique_constraint".split(), 1),
}
# SQLAlchemy's types, and the annotations that stand for them.
_TYPES = {
    name: type_
    for type_, names in {
        "varchar": "string unicode varchar str emailstr autostring",
        "text": "text unicodetext",
        "int": "integer int",
        "bigint": "biginteger bigint",
        "smallint": "smallinteger smallint",
        "boolean": "boolean bool",
        "timestamp": "datetime timestamp",
        "decimal": "numeric decimal",
        "binary": "largebinary bytes",
        "interval": "interval timedelta",
        **{name: name for name in "date time float json jsonb uuid enum array".split()},
    }.items()
    for name in names.split()
}


def _model_of(inference: "Inference", path: str, name: str) -> Model | None:
    class_ = Class(inference, path, name)
    if class_.switches_on("__abstract__"):
        return None
    if class_.declares("__tablename__"):
        declaration = inference.declarations.symbol(path, f"{name}.__tablename__")
        if declaration and declaration.kind != Kind.VARIABLE:
            return None  # A base that names the tables of its subclasses.
        return class_.model(class_.text(class_.value("__tablename__")), _schema(class_))
    if (table := class_.value("__table__")) and (models := core_tables(inference, table)):
        return models[0]._replace(is_own=False)
    if "table" in (inference.declarations.names(path, KEYWORDS_OF + name) or ()) and _is_sqlmodel(class_):
        return class_.model(class_.short_name.lower(), _schema(class_))
    if inherited := SQLALCHEMY.among(inference, class_.ancestors):
        return inherited[0]._replace(is_own=False)
    if not any(True for _ in _columns_if_based(class_)):
        return None
    if any(parent.declares("__tablename__") for parent in class_.parents()):
        return Model(None)
    return class_.model(snake_case(class_.short_name), _schema(class_))


def _columns_if_based(class_: Class) -> Iterator[Column]:
    """Of a class whose base names its table: `db.Model`, or one with a `__tablename__` method."""
    lineage = [class_, *class_.parents()]
    bases = [base for each in lineage for base in each.reader.bases(each.path, each.name)]
    is_flask = any(
        base.name == "Model" and any(s.startswith("flask_sqlalchemy") for s in base.spellings())
        for base in bases
    )
    if is_flask or any(parent.declares("__tablename__") for parent in lineage[1:]):
        yield from _columns_of(class_)


def _is_sqlmodel(class_: Class) -> bool:
    return any(name.startswith("sqlmodel.") for name in outside_names(class_.ancestors))


def _schema(class_: Class) -> str:
    """From `__table_args__`, whose keys and values are kept apart: so only from a single pair."""
    arguments = class_.value("__table_args__")
    for term in (arguments, *arguments.operands[-1:]) if arguments else ():
        if term.op == Op.OBJECT and term.text == "dict" and term.operands[0].text == "schema":
            return class_.text(term.operands[1])
    return ""


def _columns_of(class_: Class) -> Iterator[Column]:
    is_sqlmodel = _is_sqlmodel(class_)
    for owner in (class_, *class_.parents()):
        if owner is not class_ and SQLALCHEMY.model(owner.inference, owner.path, owner.name):
            return  # A mapped parent keeps its columns in its own table.
        for name, value in owner.variables():
            call = call_in(value)
            annotation = value.head.head if value.op == Op.FIRST_KNOWN else None
            if call and call.name in _COLUMNS:
                column = _column(owner, call, name)
                yield column if column.type or not annotation else Column(column.name, _annotated(annotation))
            elif annotation and not name.startswith("_") and not (call and call.name != "Field"):
                is_column = annotation.name == "Mapped" or (is_sqlmodel and annotation.name != "ClassVar")
                if is_column:
                    yield Column(name.lower(), _annotated(annotation))


def _column(class_: Class, call: Term, name: str = "") -> Column:
    given = call.argument(0, "name")
    written = class_.text(given) if given and given.op == Op.STRING else ""
    kind = call.argument(1 if written and not call.argument(None, "name") else 0, "type_")
    return Column((written or name).lower(), _TYPES.get(kind.name.lower(), "") if kind else "")


def _annotated(annotation: Term) -> str:
    """`Mapped[int | None]` is `int`."""
    terms = [annotation]
    for term in terms:
        if term.op == Op.INDEX and term.name in ("Mapped", "Optional"):
            terms += term.operands[1:]
        elif (written := term.frame.expressions[term.number])[2] == "|":
            terms += [Term(term.reader, term.frame, side) for side in written[1]]
        elif term.op != Op.NONE:
            return _TYPES.get(term.name.lower(), "")
    return ""


def _is_core_table(term: Term) -> bool:
    return (
        term.op == Op.CALL
        and term.name == "Table"
        and any(s.startswith(LIBRARIES) for s in term.head.spellings())
    )


def core_tables(inference: "Inference", term: Term) -> list[Model]:
    found = []
    for call in filter(_is_core_table, term.origins()):
        place = Class(inference, call.frame.path, "")
        found.append(
            place.model(place.text(call.argument(0, "name")), place.text(call.argument(None, "schema")))
        )
    return found


SQLALCHEMY = Orm(_model_of, _columns_of)


def find_models(code: Code) -> None:
    SQLALCHEMY.provide(code)
    place = Class(code.inference, code.path, "")
    for call in code.calls_named(("Table",)):
        for table in (model.table for model in core_tables(code.inference, call.term) if model.table):
            columns = [_column(place, part) for part in call.term.arguments if part.name in _COLUMNS]
            if not columns:  # Reflected from a database that something else made.
                continue
            code.provides(call.owner, table, Method.FRAMEWORK, call.line)
            if call.symbol and call.symbol.kind is NodeKind.VARIABLE:
                code.out.add_details(call.owner, column_details(columns))


def find_revisions(code: Code) -> None:
    """The models give the shape. One of Alembic's revisions only has a part in the table."""
    place, databases = Class(code.inference, code.path, ""), Databases(code.project, code.path)
    for call in code.calls_named(_OPERATIONS):
        if call.receiver and call.receiver.name == "op" and not call.owner.endswith("#downgrade"):
            name = place.text(call.argument(_OPERATIONS[call.name], "table_name", "source_table"))
            if name:
                table = databases.defined(table_name(name, place.text(call.argument(None, "schema"))))
                code.provides(call.owner, table, Method.FRAMEWORK, call.line)
