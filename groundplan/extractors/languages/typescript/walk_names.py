"""The walker's state: scopes, locals, definitions and patterns."""

from msgspec import Struct, field
from tree_sitter import Node

from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Op, Use
from groundplan.extractors.languages.shared.nesting import NestingWalker
from groundplan.extractors.languages.shared.recorder import Definition, Recorder
from groundplan.extractors.languages.shared.scopes import Bindings, Scope
from groundplan.extractors.languages.shared.walker import code_children, text_of
from groundplan.extractors.languages.typescript.facts import NARROWINGS, ScriptFlag, ScriptOp
from groundplan.model.graph import NodeKind

FUNCTIONS = frozenset(("arrow_function", "function_expression", "generator_function"))
# Around an expression, these change its type at most.
WRAPPERS = frozenset(
    ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
)
_TAKE_CONTEXT = FUNCTIONS | WRAPPERS | {"object", "array", "class", "ternary_expression", "binary_expression"}
_BOUND_NAMES = frozenset(("identifier", "shorthand_property_identifier_pattern"))


class Activation(Struct):
    """The function, class body or file that the walker is in."""

    scope: Scope  # Where `var` binds.
    this: int = NOTHING_KNOWN
    base: int = NOTHING_KNOWN  # The class that `super()` calls.
    is_function: bool = False
    expected_result: int = NOTHING_KNOWN
    type_variables: tuple[int, ...] = ()
    returned: list[int] = field(default_factory=list)
    yielded: list[int] = field(default_factory=list)


class Context(Struct, frozen=True, gc=False):
    """What the code around an expression says of it."""

    expected: int = NOTHING_KNOWN  # A value of the type that it must have.
    holder: str | None = None  # The qualified name under which an object literal's methods stand.
    definition: Definition | None = None  # The definition that a function or a class is.
    this: int = NOTHING_KNOWN


NO_CONTEXT = Context()


class NameWalker(NestingWalker):
    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self.activation = Activation(self.module)
        self.assigned: dict[int, list[int]] = {}  # By the number of a LOCAL.
        # What tests had shown until an assignment: the bindings that held it, its subject and its expression.
        self.widened: list[tuple[Bindings, str | int, int]] = []
        self._contexts: dict[int, Context] = {}

    def finish(self) -> None:
        super().finish()
        for local, values in self.assigned.items():
            self.expressions[local] = ScriptOp.LOCAL, (self.recorder.union(values),), ""

    def within(self, node: Node, context: Context) -> int:
        if context is not NO_CONTEXT and node.type in _TAKE_CONTEXT:
            self._contexts.setdefault(node.id, context)
        return self.value(node)

    def place(self, node: Node, context: Context) -> None:
        """Give a node its context ahead of the walk, in place of the one that it would get."""
        self._contexts[node.id] = context

    def takes_context(self, node: Node) -> bool:
        return node.type in _TAKE_CONTEXT

    def context_of(self, node: Node) -> Context:
        return self._contexts.pop(node.id, NO_CONTEXT) if self._contexts else NO_CONTEXT

    def new_local(self) -> int:
        """A variable whose values are filled in at the end, since a closure may use it before them."""
        self.expressions.append((ScriptOp.LOCAL, (), ""))
        number = len(self.expressions) - 1
        self.assigned[number] = []
        return number

    def widen(self, subject: str | int) -> Scope | None:
        """Forget what tests have shown of a variable or a property. Gives the scope of the variable."""
        scope: Scope | None = self.scope
        while scope is not None:
            number = scope.bindings.get(subject)
            if number is not None:
                if self.expressions[number][0] not in NARROWINGS:
                    return scope
                self.widened.append((scope.bindings, subject, number))
                del scope.bindings[subject]
            scope = scope.outer
        return None

    def symbol(self, definition: Definition) -> int:
        return self.add(Op.SYMBOL, (), definition.qualified_name)

    def definition_of(self, number: int) -> Definition | None:
        op, _, text = self.expressions[number]
        return self.recorder.definitions.get(text) if op == Op.SYMBOL else None

    def bind_type(self, name: str, number: int) -> None:
        self.scope.bindings[type_key(name)] = number

    def type_name(self, name: str) -> int:
        found = self.scope.find(type_key(name)) or self.scope.find(name)
        return self.add(Op.NAME, (), name) if found is None else found

    def define_value(self, parent: str, name: str, kind: NodeKind, code: Node, line: int) -> Definition:
        """A value and a type of one name share a node, which has the value's kind and line."""
        definition = self.recorder.define(parent, name, kind, code, line)
        if definition.flags & ScriptFlag.ONLY_TYPE:
            definition.flags &= ~ScriptFlag.ONLY_TYPE
            definition.kind, definition.line, definition.first_line = kind, line, self.line(code)
            definition.end_line = code.end_point[0] + 1
        return definition

    def define_type(self, name: str, kind: NodeKind, code: Node) -> Definition:
        definition = self.recorder.declare(self.scope.name, name)
        if definition.number and not definition.flags & ScriptFlag.ONLY_TYPE:
            definition.spans += (code.byte_range,)
            return definition
        definition.flags |= ScriptFlag.ONLY_TYPE
        return self.recorder.define(self.scope.name, name, kind, code, self.line(code))

    def use_by(self, owner: Definition, use: int, number: int, line: int) -> None:
        recorder = self.recorder
        outer = recorder.owner, recorder.holders
        recorder.owner, recorder.holders = owner.number, ()
        recorder.use(use, number, line)
        recorder.owner, recorder.holders = outer

    def key_of(self, node: Node | None) -> str:
        """The name of a property. A computed one keeps its brackets."""
        if node is None:
            return ""
        if node.type == "computed_property_name":
            literal = self.literal_text(self.first_value(node))
            return literal or "".join(self.text(node).split())
        return self.text(node)[1:-1] if node.type == "string" else self.text(node)

    def destructure(self, pattern: Node, value: int) -> list[tuple[Node, int]]:
        """Each target of a pattern, with what it receives."""
        targets = []
        pending = [(pattern, value)]
        for node, number in pending:
            kind = node.type
            if kind == "object_pattern":
                pending += [self._property_pattern(part, number) for part in code_children(node)]
            elif kind == "array_pattern":
                pending += self._array_pattern(node, number)
            elif kind in ("assignment_pattern", "object_assignment_pattern"):
                default = self.field(node, "right")
                pending.append((node.named_children[0], self.recorder.union((number, default))))
            elif kind == "rest_pattern":
                pending += [(part, number) for part in code_children(node)]
            else:
                targets.append((node, number))
        return targets

    def _property_pattern(self, part: Node, record: int) -> tuple[Node, int]:
        if part.type == "rest_pattern":
            return part, record
        key = part.named_children[0] if part.named_child_count else part
        member = self.add(Op.MEMBER, (record,), self.key_of(key))
        if record:
            self.recorder.use(Use.READ, member, self.line(part))
        return part.child_by_field_name("value") or part, member

    def _array_pattern(self, node: Node, array: int) -> list[tuple[Node, int]]:
        parts, position = [], 0
        for part in node.children:
            if part.type == ",":
                position += 1
            elif part.type == "rest_pattern":
                parts.append((part, self.add(ScriptOp.REST, (array,), str(position))))
            elif part.is_named and not part.is_extra:
                parts.append((part, self.add(Op.ITEM, (array,), str(position))))
        return parts


def type_key(name: str) -> str:
    """Types and values have names apart."""
    return f"<{name}"


def names_in(pattern: Node) -> list[str]:
    names = []
    pending = [pattern]
    for node in pending:
        if node.type in _BOUND_NAMES:
            names.append(text_of(node))
        elif node.type == "pair_pattern":
            pending += node.named_children[-1:]
        elif node.type in ("assignment_pattern", "object_assignment_pattern"):
            pending += node.named_children[:1]
        else:
            pending += node.named_children
    return names


def unwrapped(node: Node) -> Node:
    while node.type in WRAPPERS and (inner := code_children(node)):
        node = inner[0]
    return node


def keywords_of(node: Node) -> set[str]:
    """Such as `static`, `async` and `get`."""
    return {child.type for child in node.children if not child.is_named}
