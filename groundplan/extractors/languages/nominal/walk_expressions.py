"""Walks the expressions that Java and C# share: names, calls, lambdas, strings and local variables."""

from collections.abc import Callable, Iterable, Sequence

from tree_sitter import Node

from groundplan.extractors.languages.nominal.facts import ARRAY, EITHER, NominalOp, Place
from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Op, Use
from groundplan.extractors.languages.shared.nesting import NestingWalker
from groundplan.extractors.languages.shared.recorder import Recorder
from groundplan.extractors.languages.shared.shapes import operation

_TYPE_NAMES = frozenset((NominalOp.TYPE, Op.INDEX, Op.SYMBOL))
_TEXTS = frozenset((Op.STRING, Op.TEMPLATE))
_COMPARISONS = frozenset(("==", "!=", "<", ">", "<=", ">=", "&&", "||"))
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "s": " ", "0": "\0", "\n": ""}

Parameter = tuple[str, int | None]  # A lambda's parameter, with a value of its type if that is written.


class ExpressionWalker(NestingWalker):
    string_names: frozenset[str]  # The ways to write the type of a string.
    boolean_name: str
    target_typed: frozenset[str]  # Node types whose meaning depends on the type that is expected.

    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self.use = recorder.use
        self.place = Place()
        self.where = self.add(NominalOp.SCOPE, (), self.place.packed())
        self.result = NOTHING_KNOWN  # What the function being walked is declared to return.
        self.boolean = self.add(Op.OBJECT, (), self.boolean_name)
        self._returned: list[int] = []
        self._expected = (0, NOTHING_KNOWN)
        self._string_variables: set[str] = set()
        self.handlers |= {
            "identifier": self.identifier,
            "expression_statement": self._statement,
            "block": self.block,
            "if_statement": self._if,
            "return_statement": self._return,
            "binary_expression": self._binary,
            "assignment_expression": self.assignment,
            "parenthesized_expression": self.inner_value,
            "null_literal": lambda node: self.add(Op.NONE),
        }

    def move_to(self, place: Place) -> None:
        self.place = place
        self.where = self.add(NominalOp.SCOPE, (), place.packed())

    # Types.

    def named_type(self, name: str, node: Node) -> int:
        """Type variables and local classes are bound under `<NAME`, apart from variables."""
        number = self.scope.find(f"<{name}")
        if number is None:
            number = self.add(NominalOp.TYPE, (self.where,), name)
        elif self.expressions[number][0] == Op.TYPE_VARIABLE:
            return number
        self.use(Use.READ, number, node.start_point[0] + 1)
        return number

    def instance(self, type_: int) -> int:
        """Primitives, arrays and type variables stand for their own values."""
        return self.add(Op.INSTANCE, (type_,)) if self.expressions[type_][0] in _TYPE_NAMES else type_

    def applied(self, type_: int, arguments: Sequence[int]) -> int:
        return self.add(Op.INDEX, (type_, *arguments)) if arguments else type_

    def array_of(self, element: int, dimensions: int = 1) -> int:
        for _ in range(dimensions):
            element = self.add(Op.OBJECT, (self.instance(element),), ARRAY)
        return element

    def constant_type(self, name: str) -> Callable[[Node], int]:
        number = self.add(Op.OBJECT, (), name)
        return lambda node: number

    # Expected types.

    def value_as(self, node: Node, expected: int) -> int:
        self._expected = node.id, expected
        return self.value(node)

    def expected(self, node: Node) -> int:
        """Ask before walking any child."""
        return self._expected[1] if self._expected[0] == node.id else NOTHING_KNOWN

    def inner_value(self, node: Node) -> int:
        expected = self.expected(node)
        values = [self.value_as(child, expected) for child in node.named_children if not child.is_extra]
        return values[0] if values else NOTHING_KNOWN

    def conditional(self, node: Node) -> int:
        expected = self.expected(node)
        self.field(node, "condition")
        branches = filter(None, map(node.child_by_field_name, ("consequence", "alternative")))
        return self.either([self.value_as(branch, expected) for branch in branches])

    def either(self, options: Sequence[int]) -> int:
        """Alternatives have the type that they share. Each string is kept."""
        if len(options) < 2 or all(self.expressions[option][0] in _TEXTS for option in options):
            return self.recorder.union(options)
        return self.add(Op.FIRST_KNOWN, tuple(dict.fromkeys(options)), EITHER)

    # Names and variables.

    def identifier(self, node: Node) -> int:
        text = self.text(node)
        number = self.scope.find(text)
        if number is None:
            number = self.add(Op.NAME, (self.where,), text)
            self.use(Use.READ, number, node.start_point[0] + 1)
        return number

    def read(self, receiver: int, name: Node) -> int:
        number = self.add(Op.MEMBER, (receiver,), self.text(name))
        self.use(Use.READ, number, name.start_point[0] + 1)
        return number

    def this(self) -> int:
        return self.add(Op.SELF, (), self.place.classes[0]) if self.place.classes else NOTHING_KNOWN

    def base(self) -> int:
        return self.add(Op.SUPER, (), self.place.classes[0]) if self.place.classes else NOTHING_KNOWN

    def is_string(self, value: int) -> bool:
        op, operands, text = self.expressions[value]
        return self.is_string(operands[0]) if op == Op.INSTANCE else text in self.string_names

    def initialised(self, declared: int, initial: int) -> int:
        """A variable has its declared type. Of a string, the text is worth keeping too."""
        if not (initial and self.is_string(declared)):
            return self.recorder.holding(declared, initial)
        is_text = self.expressions[initial][0] in _TEXTS
        return initial if is_text else self.add(Op.FIRST_KNOWN, (initial, declared))

    def declare_local(self, name: str, declared: int | None, initial: Node | None) -> None:
        """`declared` is None where the type is left to be inferred."""
        if declared is not None:
            self.scope.bindings[name] = declared
        value = NOTHING_KNOWN if initial is None else self.value_as(initial, declared or NOTHING_KNOWN)
        value = self.scope.bindings[name] = value if declared is None else self.initialised(declared, value)
        if self.expressions[value][0] in _TEXTS or self.is_string(declared or NOTHING_KNOWN):
            self._string_variables.add(name)
        else:
            self._string_variables.discard(name)

    def assignment(self, node: Node) -> int:
        left, operator, right = operation(node)
        if left is None or right is None:
            return self.children(node)
        target = self.value(left)
        value = self.value_as(right, target)
        if left.type == "identifier" and (name := self.text(left)) in self._string_variables:
            if operator == "+=":
                value = self.add(Op.TEMPLATE, (target, value))
            self._rebind(name, self.recorder.union((target, value)))
        elif self.expressions[target][0] in (Op.NAME, Op.MEMBER):
            self.recorder.assign(target, value)
        return target

    def _rebind(self, name: str, value: int) -> None:
        scope = self.scope
        while scope.outer and name not in scope.bindings:
            scope = scope.outer
        if name in scope.bindings:
            scope.bindings[name] = value

    # Statements.

    def block(self, node: Node) -> int:
        outer = self.scope
        self.scope = outer.branch_off()
        for child in node.named_children:
            self.value(child)
        self.scope = outer
        return NOTHING_KNOWN

    def _statement(self, node: Node) -> int:
        """It has a value, since it may be an arm of a `switch`."""
        parts = node.children
        return self.value(parts[0]) if len(parts) == 2 else self.inner_value(node)

    def _if(self, node: Node) -> int:
        """A chain of `else if` is as deep as it is long."""
        rest: Node | None = node
        while rest is not None and rest.type == "if_statement":
            self.guarded(rest)
            rest = rest.child_by_field_name("alternative")
        return NOTHING_KNOWN if rest is None else self.value(rest)

    def guarded(self, node: Node) -> None:
        """An `if` without its `else`."""
        self.field(node, "condition")
        self.field(node, "consequence")

    def give_back(self, node: Node) -> int:
        value = self.value_as(node, self.result)
        if self.expressions[self.result][0] in (Op.INSTANCE, Op.OBJECT):
            self.recorder.assign(self.result, value)
        return value

    def _return(self, node: Node) -> int:
        for child in node.named_children:
            if not child.is_extra:
                self._returned.append(self.give_back(child))
        return NOTHING_KNOWN

    # Operators and strings.

    def _binary(self, node: Node) -> int:
        """Walks the left spine in a loop, since a long concatenation is very deep."""
        spine = []
        left: Node | None = node
        while left is not None and left.type == "binary_expression":
            left, operator, right = operation(left)
            spine.append((operator, right))
        value = NOTHING_KNOWN if left is None else self.value(left)
        for operator, right in reversed(spine):
            if operator and right:
                value = self._operate(value, operator, right)
        return value

    def _operate(self, left: int, operator: str, right_node: Node) -> int:
        if operator == "??":
            return self.either((left, self.value_as(right_node, left)))
        right = self.value(right_node)
        if operator in _COMPARISONS:
            return self.boolean
        if operator == "+" and not _TEXTS.isdisjoint((self.expressions[left][0], self.expressions[right][0])):
            return self.add(Op.TEMPLATE, (left, right))
        return self.add(NominalOp.ARITHMETIC, (left, right), operator)

    def text_value(self, node: Node) -> int:
        """A string literal, which may have escapes and interpolated expressions."""
        parts: list[int] = []
        text = ""
        for child in node.named_children:
            kind = child.type
            if kind == "escape_sequence":
                text += _unescaped(self.text(child)[1:])
            elif kind.endswith(("_fragment", "_content")):
                text += self.text(child)
            elif kind.endswith("interpolation"):
                inserted = [self.value(c) for c in child.named_children if "interpolation" not in c.type]
                parts += ([self.recorder.string(text)] if text else []) + inserted[:1]
                text = ""
        if not parts:
            return self.recorder.string(text)
        return self.add(Op.TEMPLATE, (*parts, *([self.recorder.string(text)] if text else [])))

    # Calls and lambdas.

    def placeholder(self, node: Node) -> int:
        """What is known of a target-typed argument before the overload is chosen."""
        listed = node.child_by_field_name("parameters")
        if listed is None:
            return NOTHING_KNOWN
        count = sum(not child.is_extra for child in listed.named_children)
        return self.add(Op.CALLABLE, (NOTHING_KNOWN,) * (1 + (count if listed.child_count else 1)))

    def call(
        self,
        callee: Callable[[int], int],
        nodes: Sequence[Node],
        line: int,
        keywords: str = "",
        use: int = Use.CALL,
    ) -> int:
        """`callee` gives the callee's expression for a list of arguments."""
        values, waiting = [], []
        for slot, node in enumerate(nodes):
            if node.type in self.target_typed:
                waiting.append(slot)
                values.append(self.placeholder(node))
            else:
                values.append(self.value(node))
        for slot in waiting:
            so_far = self.add(NominalOp.ARGUMENTS, tuple(values), keywords)
            expected = self.add(NominalOp.EXPECTED, (callee(so_far), so_far), str(slot))
            values[slot] = self.value_as(nodes[slot], expected)
        called = callee(self.add(NominalOp.ARGUMENTS, tuple(values), keywords))
        number = self.add(Op.CALL, (called, *values), keywords)
        self.use(use, number if use == Use.CALL else called, line)
        return number

    def method(self, receiver: int | None, name: str, types: Sequence[int] = ()) -> Callable[[int], int]:
        op, first = (Op.NAME, self.where) if receiver is None else (Op.MEMBER, receiver)
        return lambda arguments: self.add(op, (first, arguments, *types), name)

    def function(self, expected: int, parameters: Iterable[Parameter], body: Node | None) -> int:
        """A lambda. Its code belongs to the definition around it."""
        outer = self.scope, self.result, self._returned
        self.scope = self.scope.branch_off()
        self.result = expected and self.add(NominalOp.RETURNED, (expected,))
        self._returned = []
        written = []
        for position, (name, declared) in enumerate(parameters):
            written.append(declared or NOTHING_KNOWN)
            inferred = expected and self.add(NominalOp.PARAMETER, (expected,), str(position))
            self.scope.bindings[name] = inferred if declared is None else declared
        value = NOTHING_KNOWN if body is None else self.value_as(body, self.result)
        result = value or self.either(self._returned)
        self.scope, self.result, self._returned = outer
        return self.add(Op.CALLABLE, (result, *written))


def _unescaped(escape: str) -> str:
    if escape[:1] == "u" and len(escape) == 5 and set(escape[1:]) <= set("0123456789abcdefABCDEF"):
        return chr(int(escape[1:], 16)).encode(errors="replace").decode()  # Half a pair cannot be stored.
    return _ESCAPES.get(escape, escape)
