"""Walks expressions."""

import codecs
from contextlib import suppress

from tree_sitter import Node

from groundplan.extractors.languages.go.facts import SLICE, GoOp
from groundplan.extractors.languages.go.walk_types import TypeWalker
from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Op, Use
from groundplan.extractors.languages.shared.recorder import Recorder
from groundplan.extractors.languages.shared.shapes import ends, operation
from groundplan.extractors.languages.shared.walker import code_children

# The elements of a longer literal are walked but not kept: it is a table of data.
MAX_KEPT_ELEMENTS = 64
MAX_ELIDED_TYPES = 8

_ARITHMETIC = frozenset(("-", "*", "/", "%", "&", "|", "^", "&^", "<<", ">>"))
_NUMBERS = ("int_literal", "float_literal", "imaginary_literal", "rune_literal", "iota")


class ExpressionWalker(TypeWalker):
    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        number, nil = self.add(Op.OBJECT, (), "int"), self.add(Op.NONE)
        self.boolean = self.add(Op.OBJECT, (), "bool")
        self.handlers |= dict.fromkeys(_NUMBERS, lambda node: number)
        self.handlers |= {
            "true": lambda node: self.boolean,
            "false": lambda node: self.boolean,
            "nil": lambda node: nil,
            "interpreted_string_literal": self._string,
            "raw_string_literal": self._string,
            "parenthesized_expression": self.first_value,
            "variadic_argument": self.first_value,
            "selector_expression": self._selector,
            "call_expression": self._call,
            "type_conversion_expression": self._conversion,
            "type_assertion_expression": self._assertion,
            "type_instantiation_expression": lambda node: self.add(Op.INDEX, tuple(self.values(node))),
            "index_expression": self._index,
            "slice_expression": self.first_value,
            "unary_expression": self._unary,
            "binary_expression": self._binary,
            "composite_literal": self._composite,
        }

    def _string(self, node: Node) -> int:
        return self.recorder.string(string_value(self.source[node.start_byte : node.end_byte]))

    def _member(self, node: Node) -> tuple[int, int]:
        """A selector's expression, and the line of its last name."""
        operand, name = ends(node, 3, "operand", "field")
        if operand is None or name is None:
            return self.children(node), self.line(node)
        if operand.type == "identifier":
            receiver = self.name(operand)
            if self.expressions[receiver][0] in (Op.NAME, Op.SYMBOL):
                self.recorder.use(Use.READ, receiver, self.line(operand))
        else:
            receiver = self.value(operand)
        return self.add(Op.MEMBER, (receiver,), self.text(name)), name.start_point[0] + 1

    def _selector(self, node: Node) -> int:
        number, line = self._member(node)
        self.recorder.use(Use.READ, number, line)
        return number

    def _callee(self, node: Node) -> tuple[int, int]:
        if node.type == "selector_expression":
            return self._member(node)
        return self.unread(node), self.line(node)

    def _call(self, node: Node) -> int:
        function, arguments = ends(node, 2, "function", "arguments")
        if function is None or arguments is None:
            return self.children(node)
        if function.type == "index_expression" and (generic := function.child_by_field_name("operand")):
            callee, line = self._callee(generic)
            callee = self.add(Op.INDEX, (callee, self.field(function, "index")))
        else:
            callee, line = self._callee(function)
        if node.child_count > 2:
            callee = self.with_type_arguments(callee, node)
        number = self.add(Op.CALL, (callee, *self.values(arguments)))
        self.recorder.use(Use.CALL, number, line)
        return number

    def _conversion(self, node: Node) -> int:
        written = node.child_by_field_name("type")
        if written is None or written.type != "generic_type":
            return self.add(Op.FIRST_KNOWN, (self.typed(node), self.field(node, "operand")))
        # The grammar reads `f[T](x)` and `handlers[i](x)` as conversions too.
        number = self.add(Op.CALL, (self.unread(written), self.field(node, "operand")))
        self.recorder.use(Use.CALL, number, self.line(node))
        return number

    def _assertion(self, node: Node) -> int:
        self.field(node, "operand")
        return self.typed(node)

    def _index(self, node: Node) -> int:
        return self.add(Op.INDEX, (self.field(node, "operand"), self.field(node, "index")))

    def _unary(self, node: Node) -> int:
        operand = self.field(node, "operand")
        return self.add(Op.ELEMENT, (operand,)) if node.children[0].type == "<-" else operand

    def _binary(self, node: Node) -> int:
        left, operator, right = operation(node)
        if left is None or right is None:
            return self.children(node)
        operands = self.value(left), self.value(right)
        if operator == "+":
            return self.add(Op.TEMPLATE, operands)
        if operator in ("<<", ">>"):
            return self.add(GoOp.ARITHMETIC, operands[:1])
        return self.add(GoOp.ARITHMETIC, operands) if operator in _ARITHMETIC else self.boolean

    def _composite(self, node: Node) -> int:
        body, type_ = node.child_by_field_name("body"), self.field(node, "type")
        return self._literal(body, type_, self.instance(type_), 0) if body else NOTHING_KNOWN

    def _literal(self, node: Node, type_: int, instance: int, depth: int) -> int:
        keys, values = [], []
        for element in code_children(node):
            key, value = ends(element, 3, "key", "value") if element.child_count > 1 else (None, None)
            keys.append(self._key(key, instance, depth) if key else "")
            values.append(self._element(value or element, Op.ELEMENT, instance, depth))
        if not values or len(values) > MAX_KEPT_ELEMENTS:
            return instance
        if not all(keys):
            return self.add(Op.FIRST_KNOWN, (instance, self.add(Op.OBJECT, tuple(values), SLICE)))
        fields = self.add(Op.CALL, (type_, *values), ",".join(keys))
        self.recorder.use(Use.CALL, fields, self.line(node))
        return self.add(Op.FIRST_KNOWN, (instance, fields))

    def _key(self, node: Node, instance: int, depth: int) -> str:
        name = node.named_child(0) if node.named_child_count else None
        if name is None or name.type != "identifier":
            self._element(node, GoOp.RANGE_KEY, instance, depth)
            return ""
        text = self.text(name)
        self.recorder.use(Use.READ, self.add(GoOp.KEY, (instance, self.name(name)), text), self.line(name))
        return text

    def _element(self, node: Node, part: int, container: int, depth: int) -> int:
        """A literal within a literal may leave out its type, which is then a `part` of the container's."""
        inner = node.named_child(0) if node.named_child_count == 1 else None
        if inner is None:
            return self.first_value(node)
        if inner.type == "literal_value" and depth < MAX_ELIDED_TYPES:
            instance = self.add(part, (container,))
            return self._literal(inner, self.add(GoOp.LEFT_OUT_TYPE, (instance,)), instance, depth + 1)
        return self.value(inner)


def string_value(written: bytes) -> str:
    content = written[1:-1]
    if b"\\" in content and written.startswith(b'"'):
        # Go's escapes are Python's, but for bytes above 127, which no name or address holds.
        with suppress(ValueError):
            escaped = content.decode().encode("latin-1", "backslashreplace")
            content = codecs.decode(escaped, "unicode_escape").encode()
    return content.decode(errors="replace")
