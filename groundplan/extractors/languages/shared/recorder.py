"""Records what a language's walker sees: expressions, their uses, and definitions."""

from collections.abc import Callable, Iterable

import msgspec
from tree_sitter import Node

from groundplan.extractors.contracts.tables.scripts import STARTS_SQL
from groundplan.extractors.contracts.view.texts import MAX_TEXT_LENGTH
from groundplan.extractors.languages.shared.facts import (
    NOTHING_KNOWN,
    Expression,
    Flag,
    Import,
    Op,
    Signature,
    Use,
)
from groundplan.extractors.languages.shared.fingerprints import Span
from groundplan.extractors.languages.shared.wiring import MAKERS, Parameter, Wiring
from groundplan.model.graph import Mark, NodeKind

# More alternatives than this say little about a receiver, and cost much.
MAX_ALTERNATIVES = 24
MAX_STRING_LENGTH = 1000


class Definition(msgspec.Struct, gc=False):
    """A name while its file is being walked. Definitions with one qualified name share one."""

    qualified_name: str
    name: str
    parent: str
    kind: NodeKind
    flags: int = 0
    number: int = 0  # As an owner of sites; 0 until it has a node.
    line: int = 0
    first_line: int = 0
    end_line: int = 0
    spans: tuple[Span, ...] = ()
    marks: tuple[Mark, ...] = ()
    values: tuple[int, ...] = ()
    binding: int = NOTHING_KNOWN
    bases: tuple[int, ...] = ()
    decorators: tuple[int, ...] = ()
    type_parameters: tuple[str, ...] = ()
    signatures: tuple[Signature, ...] = ()


class Recorder:
    def __init__(self, wiring: Wiring | None) -> None:
        self.wiring = wiring
        self.expressions: list[Expression] = [(Op.UNKNOWN, (), "")]
        self._numbers: dict[Expression, int] = {self.expressions[0]: NOTHING_KNOWN}
        self.definitions: dict[str, Definition] = {}
        self.with_nodes: list[Definition] = []
        self.sites: list[int] = []
        self.imports: list[Import] = []
        self.lists: dict[str, tuple[str, ...]] = {}
        self.announces: set[str] = set()
        self.problems: list[tuple[str, str, int]] = []
        self.file_marks: set[Mark] = set()
        self.owner = 0  # The number of the definition whose code is being walked.
        # Definitions that depend on that code without running it: the variable that it initialises,
        # or the function that it decorates.
        self.holders: tuple[int, ...] = ()
        self.on_finish: Callable[[], None] | None = None

    def add(self, op: int, operands: tuple[int, ...] = (), text: str = "") -> int:
        expression = op, operands, text
        number = self._numbers.get(expression)
        if number is None:
            number = self._numbers[expression] = len(self.expressions)
            self.expressions.append(expression)
        return number

    def string(self, text: str) -> int:
        is_kept = len(text) <= MAX_STRING_LENGTH or (len(text) <= MAX_TEXT_LENGTH and STARTS_SQL.match(text))
        return self.add(Op.STRING, (), text) if is_kept else self.add(Op.TEMPLATE, (0,))

    def union(self, options: Iterable[int]) -> int:
        flat: dict[int, None] = {}
        for option in options:
            op, operands, _ = self.expressions[option]
            if op == Op.UNION:
                flat.update(dict.fromkeys(operands))
            else:
                flat[option] = None
        if len(flat) <= 1:
            return next(iter(flat), NOTHING_KNOWN)
        distinct = tuple(flat)
        if len(distinct) > MAX_ALTERNATIVES:
            distinct = (*distinct[:MAX_ALTERNATIVES], NOTHING_KNOWN)
        return self.add(Op.UNION, distinct)

    def use(self, use: int, expression: int, line: int) -> None:
        self.sites += use, expression, self.owner, line
        if self.wiring and use == Use.CALL:
            self._keep_apart(expression)
        for holder in self.holders:
            read = self.expressions[expression][1][0] if use == Use.CALL else expression
            self.sites += Use.READ, read, holder, line

    def parameter(self, function: str, name: str, position: int, value: int, default: int = 0) -> int:
        """What to bind a parameter to."""
        if self.wiring is None:
            return value
        number = self._copy(value)
        self.wiring.parameters[number] = Parameter(function, name, position, default)
        return number

    def assign(self, target: int, value: int) -> None:
        if self.wiring and target and value:
            self.wiring.assignments.append((target, value))

    def assign_item(self, holder: int, key: int, value: int) -> None:
        if self.wiring and self.expressions[key][0] == Op.STRING:
            self.assign(self.add(Op.INDEX, (holder, key)), value)

    def holding(self, declared: int, value: int) -> int:
        """A value of a written type, of which more is known."""
        number = self.own(declared) if value else declared
        self.assign(number, value)
        return number

    def own(self, declared: int) -> int:
        """A value of a written type, to which others can be assigned."""
        return self._copy(declared) if self.wiring and declared else declared

    @property
    def owner_name(self) -> str:
        return self.with_nodes[self.owner - 1].qualified_name if self.owner else ""

    def _copy(self, number: int) -> int:
        self.expressions.append(self.expressions[number])
        return len(self.expressions) - 1

    def _keep_apart(self, call: int) -> None:
        expression = self.expressions[call]
        if MAKERS.search(self.expressions[expression[1][0]][2]):
            self._numbers.pop(expression, None)

    def add_to_list(self, key: str, *names: str) -> None:
        self.lists[key] = (*self.lists.get(key, ()), *names)

    def declare(self, parent: str, name: str, kind: NodeKind = NodeKind.VARIABLE) -> Definition:
        """A name that look-ups can find. It has no node unless `define` gives it one."""
        qualified_name = f"{parent}.{name}" if parent else name
        definition = self.definitions.get(qualified_name)
        if definition is None:
            definition = Definition(qualified_name, name, parent, kind, Flag.NO_NODE)
            self.definitions[qualified_name] = definition
        return definition

    def define(self, parent: str, name: str, kind: NodeKind, code: Node, line: int) -> Definition:
        """A name with a node. `code` is all of its source, decorators included."""
        definition = self.declare(parent, name, kind)
        end = code.end_point
        if not definition.number:
            self.with_nodes.append(definition)
            definition.number = len(self.with_nodes)
            definition.flags &= ~Flag.NO_NODE
            definition.kind, definition.line, definition.first_line = kind, line, code.start_point[0] + 1
        elif kind is NodeKind.VARIABLE:
            # Code between two assignments is not part of the variable, so its lines stay the first one's.
            definition.spans += (code.byte_range,)
            return definition
        elif definition.kind is NodeKind.VARIABLE:
            definition.kind, definition.line, definition.first_line = kind, line, code.start_point[0] + 1
        definition.end_line = max(definition.end_line, end[0] + (end[1] > 0))
        definition.spans += (code.byte_range,)
        return definition
