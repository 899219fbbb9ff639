"""Walks literals, operators and property access."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Flag, Op, Use
from groundplan.extractors.languages.shared.recorder import Recorder
from groundplan.extractors.languages.shared.shapes import ends
from groundplan.extractors.languages.shared.walker import code_children, text_of
from groundplan.extractors.languages.typescript.facts import SPREAD, ScriptFlag, ScriptOp, ScriptUse
from groundplan.extractors.languages.typescript.walk_classes import ClassWalker
from groundplan.extractors.languages.typescript.walk_names import FUNCTIONS, Context, unwrapped

_CONSTANTS = {"number": "Number", "true": "Boolean", "false": "Boolean", "regex": "RegExp"}
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\n": "", "u": "\\u", "x": "\\x"}


class ExpressionWalker(ClassWalker):
    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        add = self.add
        self.handlers |= dict.fromkeys(_CONSTANTS, lambda node: add(Op.OBJECT, (), _CONSTANTS[node.type]))
        self.handlers |= dict.fromkeys(("null", "undefined"), lambda node: add(Op.NONE))
        self.handlers |= {
            "identifier": self.mention,
            "shorthand_property_identifier": self.mention,
            "this": lambda node: self.activation.this,
            "super": self._super,
            "meta_property": lambda node: add(Op.NAME, (), self.text(node)),
            "string": lambda node: recorder.string(_unescaped(self.text(node)[1:-1])),
            "template_string": self._template,
            "array": self._array,
            "object": self._object,
            "member_expression": self._read_member,
            "subscript_expression": self._subscript,
            "parenthesized_expression": self._passed_through,
            "non_null_expression": self._passed_through,
            "as_expression": self._assertion,
            "satisfies_expression": self._assertion,
            "type_assertion": self._angle_assertion,
            "instantiation_expression": self._instantiation,
            "await_expression": lambda node: add(ScriptOp.AWAITED, (self.first_value(node),)),
            "sequence_expression": lambda node: (self.values(node) or [NOTHING_KNOWN])[-1],
        }

    def member(self, node: Node) -> int:
        """`a.b`, with no use of `b` recorded."""
        owner, name = ends(node, 3, "object", "property")
        receiver = self.value(owner) if owner else NOTHING_KNOWN
        return self.add(Op.MEMBER, (receiver,), self.text(name) if name else "")

    def _read_member(self, node: Node) -> int:
        number = self.member(node)
        if self.in_type and _is_imported_type(node):
            number = self.add(ScriptOp.TYPE, (number,))
        self.recorder.use(Use.READ, number, self.last_line(node))
        return self.narrowed(number)

    def narrowed(self, member: int) -> int:
        """What a test around this code has shown a property to be."""
        scope = self.scope
        while member not in scope.bindings:
            if scope is self.activation.scope or scope.outer is None:
                return member
            scope = scope.outer
        return scope.bindings[member]

    def _super(self, node: Node) -> int:
        op, _, name = self.expressions[self.activation.this]
        return self.add(Op.SUPER, (), name) if op in (Op.SELF, Op.SELF_CLASS) else NOTHING_KNOWN

    def _subscript(self, node: Node) -> int:
        receiver, index = self.field(node, "object"), node.child_by_field_name("index")
        if index is None:
            return NOTHING_KNOWN
        if index.type == "number" and self.text(index).isdecimal() and index.end_byte - index.start_byte < 4:
            return self.add(Op.ITEM, (receiver,), self.text(index))
        key = self.value(index)
        name = self.literal_text(key)
        if name is None and self.source.startswith(b"Symbol.", index.start_byte):
            name = f"[{self.text(index)}]"
        number = (
            self.add(Op.INDEX, (receiver, key)) if name is None else self.add(Op.MEMBER, (receiver,), name)
        )
        self.recorder.use(Use.READ, number, self.last_line(node))
        return number

    def _template(self, node: Node) -> int:
        parts: list[int] = []
        position = node.start_byte + 1
        for part in node.named_children:
            if part.type == "template_substitution":
                parts += self._fragment(position, part.start_byte), self.first_value(part)
                position = part.end_byte
        last = self._fragment(position, node.end_byte - 1)
        return self.add(Op.TEMPLATE, (*parts, last)) if parts else last

    def _fragment(self, start: int, end: int) -> int:
        return self.recorder.string(_unescaped(self.source[start:end].decode(errors="replace")))

    def _array(self, node: Node) -> int:
        outer = self.context_of(node)
        context = Context(outer.expected and self.add(Op.ELEMENT, (outer.expected,)))
        parts = code_children(node)
        items = [
            self.add(Op.ELEMENT, (self.first_value(item),))
            if item.type == "spread_element"
            else self.within(item, context)
            for item in parts
        ]
        if self.source.endswith(b"Promise.all(", 0, node.start_byte) and _has_fixed_length(parts):
            return self.add(Op.OBJECT, tuple(items), "tuple")
        return self.add(Op.OBJECT, (self.recorder.union(items),) if items else (), "Array")

    def _object(self, node: Node) -> int:
        context = self.context_of(node)
        keys, values = [], []
        this = NOTHING_KNOWN
        for part in code_children(node):
            kind = part.type
            if kind == "spread_element":
                key, value = SPREAD, self.first_value(part)
            elif kind in ("pair", "method_definition"):
                key = self.key_of(part.child_by_field_name("key" if kind == "pair" else "name"))
                given = part.child_by_field_name("value") or part
                if kind == "pair" and unwrapped(given).type not in FUNCTIONS:
                    value = self._property(key, given, context) if given is not part else NOTHING_KNOWN
                else:
                    this = this or context.this or self.new_local()
                    value = self._object_method(key, part, given, context, this)
            else:
                key, value = self.text(part), self.value(part)
            keys.append(key)
            values.append(value)
        record = self.record(keys, values)
        if this and not context.this:
            self.assigned[this].append(record)
        return record

    def _property(self, key: str, value: Node, outer: Context) -> int:
        if not self.takes_context(value):
            return self.value(value)
        holder = outer.holder if outer.holder is None else f"{outer.holder}.{key}".lstrip(".")
        return self.within(
            value, Context(outer.expected and self.add(Op.MEMBER, (outer.expected,), key), holder)
        )

    def _object_method(self, name: str, part: Node, function: Node, outer: Context, this: int) -> int:
        parent = self.scope.name if outer.holder is None else outer.holder
        method = self.define_method(parent, name, part, part)
        method.flags |= Flag.NEVER_OVERRIDES
        holder = self.recorder.definitions.get(parent)
        if outer.this:  # As `Shape.prototype = {...}` gives.
            method.flags |= ScriptFlag.MEMBER
        elif outer.holder and holder and holder.number:
            method.flags |= Flag.IMPLICIT  # Whoever is handed the object may call it.
        elif outer.holder != "":
            self.recorder.use(Use.READ, self.symbol(method), self.line(part))
        expected = outer.expected and self.add(Op.MEMBER, (outer.expected,), name)
        if expected and not self._is_argument(expected):
            method.flags |= ScriptFlag.IMPLEMENTS
            self.use_by(method, ScriptUse.IMPLEMENT, expected, self.line(part))
        context = Context(expected, definition=method, this=this)
        return self.function(part, context) if function is part else self.within(function, context)

    def _is_argument(self, expected: int) -> bool:
        op, operands, _ = self.expressions[expected]
        while op in (Op.MEMBER, Op.ELEMENT, Op.CALL, ScriptOp.AWAITED):
            op, operands, _ = self.expressions[operands[0]]
        return op == ScriptOp.EXPECTED

    def _passed_through(self, node: Node) -> int:
        context = self.context_of(node)
        values = [self.within(inner, context) for inner in code_children(node)]
        value = values[0] if values else NOTHING_KNOWN
        cast = self.cast_type(node)
        return self.add(ScriptOp.DECLARED, (cast, value)) if cast else value

    def _assertion(self, node: Node) -> int:
        context = self.context_of(node)
        inner, *written = code_children(node)
        asserted = self.written_type(written[0]) if written else NOTHING_KNOWN
        value = self.within(inner, replace(context, expected=asserted or context.expected))
        if not asserted or node.type == "satisfies_expression":
            return value
        return self.add(ScriptOp.DECLARED, (asserted, value))

    def _angle_assertion(self, node: Node) -> int:
        written, *rest = code_children(node)
        asserted = self.first_value(written)
        value = self.within(rest[0], Context(asserted)) if rest else NOTHING_KNOWN
        return self.add(ScriptOp.DECLARED, (asserted, value))

    def _instantiation(self, node: Node) -> int:
        return self.add(
            ScriptOp.INSTANTIATED, (self.value(node.named_children[0]), *self.type_arguments(node))
        )


def _has_fixed_length(items: list[Node]) -> bool:
    return bool(items) and all(item.type != "spread_element" for item in items)


def _is_imported_type(member: Node) -> bool:
    """As `import("x").Name` is, unless `typeof` stands before it."""
    around = member.parent
    is_whole = around is not None and around.type not in ("type_query", "member_expression")
    return is_whole and text_of(member).startswith("import(")


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[1]), text) if "\\" in text else text
