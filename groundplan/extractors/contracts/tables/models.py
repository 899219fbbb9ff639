"""Which Python classes map to tables. Each ORM says how it names one, and what a column looks like."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from groundplan.extractors.contracts.tables.databases import Databases
from groundplan.extractors.contracts.tables.facts import Column
from groundplan.extractors.contracts.tables.history import column_details
from groundplan.extractors.contracts.tables.names import table_name
from groundplan.extractors.contracts.tables.signs import SWITCHES_OFF, switched_off_key
from groundplan.extractors.contracts.tables.uses import admit, consume
from groundplan.extractors.contracts.view.source import Code
from groundplan.extractors.contracts.view.terms import Reader, Term
from groundplan.extractors.contracts.view.texts import HOLE
from groundplan.extractors.languages.shared.facts import Op
from groundplan.extractors.languages.shared.values import Kind, Values
from groundplan.model.confidence import Method
from groundplan.model.graph import Mark, Node, NodeKind, Trait

if TYPE_CHECKING:
    from groundplan.extractors.languages.shared.inference import Inference

MAX_CHAIN = 40  # Steps from a query back to its model.

_CLASSES = (Kind.CLASS, Kind.INSTANCE, Kind.SUPER)


class Model(NamedTuple):
    table: Node | None
    is_own: bool = True  # Whether the class defines the table, unlike a proxy.
    doubt: str = "its model's table is named at run time"  # Why there is no table.


TOO_FAR = Model(None, doubt=f"its query is built in over {MAX_CHAIN} steps")


class Class:
    """A class of any file. It records its look-ups for whoever made it, so it must not be kept."""

    def __init__(self, inference: "Inference", path: str, name: str) -> None:
        self.inference = inference
        self.path = path
        self.name = name

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.inference, "python")

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def ancestors(self) -> Values:
        return self.inference.hierarchy.ancestors(self.path, self.name)

    def parents(self) -> Iterator["Class"]:
        return (Class(self.inference, a.path, a.name) for a in self.ancestors if a.kind == Kind.CLASS)

    def declares(self, member: str) -> bool:
        return self.inference.declarations.offering(self.path, f"{self.name}.{member}") is not None

    def switches_on(self, member: str) -> bool:
        """Whether it declares the option, as anything but `False`."""
        offering = self.inference.declarations.offering
        if not self.declares(member):
            return False
        body = self.reader.body(self.path) if offering(self.path, SWITCHES_OFF) else None
        lines = [s.line for s in body.symbols if s.qualified_name == f"{self.name}.{member}"] if body else []
        return not any(offering(self.path, switched_off_key(line)) for line in lines)

    def value(self, member: str) -> Term | None:
        return self.reader.value(self.path, f"{self.name}.{member}")

    def text(self, term: Term | None) -> str:
        """Empty unless it is one known string."""
        if term is None or term.op == Op.STRING:
            return term.text if term and HOLE not in term.text else ""
        from groundplan.extractors.contracts.view.environment import Environment
        from groundplan.extractors.contracts.view.strings import Folder

        texts = Folder(Environment(self.inference.project, self.path)).fold(term)
        return texts[0].value if len(texts) == 1 and texts[0].is_whole else ""

    def model(self, table: str, schema: str = "") -> Model:
        databases = Databases(self.inference.project, self.path)
        return Model(databases.defined(table_name(table, schema)) if table else None)

    def variables(self) -> Iterator[tuple[str, Term]]:
        project = self.inference.project
        members: dict[str, list[str]]
        members = project.remember(_variables_by_class, self.inference, self.path, otherwise={})
        return ((name, term) for name in members.get(self.name, ()) if (term := self.value(name)))


class Orm(NamedTuple):
    model_of: Callable[["Inference", str, str], Model | None]
    columns_of: Callable[[Class], Iterator[Column]]

    def model(self, inference: "Inference", path: str, name: str) -> Model | None:
        return inference.project.remember(self.model_of, inference, path, name, otherwise=None)

    def among(self, inference: "Inference", values: Values) -> list[Model]:
        """The models of which the values are the classes or instances."""
        return [m for v in values if v.kind in _CLASSES and (m := self.model(inference, v.path, v.name))]

    def provide(self, code: Code) -> None:
        for symbol in code.classes():
            model = self.model(code.inference, code.path, symbol.qualified_name)
            if model is None or not model.is_own:
                continue
            source = code.id_of(symbol)
            if model.table is None:
                admit(code.out, source, "its name is chosen at run time", symbol.line)
                continue
            code.provides(source, model.table, Method.FRAMEWORK, symbol.line)
            if Mark.TEST_CODE in code.out.marks:
                continue  # A change to a test's own table breaks no one.
            columns: dict[str, Column] = {}
            for column in self.columns_of(Class(code.inference, code.path, symbol.qualified_name)):
                columns.setdefault(column.name, column)
            code.out.add_details(source, column_details(columns.values()))


def use(code: Code, models: list[Model], way: Trait, source: str, line: int) -> None:
    for model in models:
        if model.table:
            consume(code.out, source, model.table, way, Method.FRAMEWORK, line)
        else:
            admit(code.out, source, model.doubt, line, way is Trait.READS)


def call_in(term: Term) -> Term | None:
    """The call that a variable is assigned, with or without an annotation."""
    options = term.operands if term.op == Op.FIRST_KNOWN else [term]
    return next((option for option in options if option.op == Op.CALL), None)


def is_outside(values: Values) -> bool:
    """Whether nothing is known of a value but that the project's own classes did not make it."""
    return all(value.kind in (Kind.UNKNOWN, Kind.NONE, Kind.RESULT) for value in values)


def outside_names(values: Values) -> Iterator[str]:
    return (value.name for value in values if value.kind == Kind.EXTERNAL)


def _variables_by_class(inference: "Inference", path: str) -> dict[str, list[str]]:
    body = Reader(inference, "python").body(path)
    found: dict[str, list[str]] = {}
    for symbol in body.symbols if body else ():
        if symbol.kind is NodeKind.VARIABLE:
            found.setdefault(symbol.parent, []).append(symbol.name)
    return found
