"""Walks Python expressions and annotations."""

import re
from functools import lru_cache

from tree_sitter import Node, Parser

from groundplan.extractors.languages.python.facts import PythonOp
from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Op, Use
from groundplan.extractors.languages.shared.recorder import Recorder
from groundplan.extractors.languages.shared.walker import MAX_DEPTH, Walker, code_children, text_of

_LITERALS = {"integer": "int", "float": "float", "true": "bool", "false": "bool", "ellipsis": "ellipsis"}
_SHORT = 64
_DOTTED = re.compile(rb"(?!(?:None|True|False)\.)[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+")
_PLAIN_STRING = re.compile(rb"\"[^\"]*\"|'[^']*'")
_DISPLAYS = {"list": "list", "set": "set"}
_MAX_TUPLE = 12
_TYPE_FORMS = frozenset(
    "Annotated Callable ClassVar Dict Final Generator Iterable Iterator List Mapping Optional Sequence Set "
    "Tuple Type Union dict list set tuple type".split()
)


class ExpressionWalker(Walker):
    def __init__(self, source: bytes, recorder: Recorder, parser: Parser) -> None:
        super().__init__(source, recorder)
        self._parser = parser
        self.postponed: list[Node] = []
        self._in_annotation = False
        self._quoted_at = 0  # The line of the quoted annotation being walked.
        self.handlers |= {
            "identifier": self.mention,
            "attribute": self._attribute,
            "member_type": self._attribute,
            "subscript": self._subscript,
            "generic_type": self._subscript,
            "string": self._string,
            "concatenated_string": self._concatenation,
            "none": lambda node: self.add(Op.NONE),
            "comment": lambda node: NOTHING_KNOWN,
            "binary_operator": self._operator,
            "union_type": lambda node: self.recorder.union(self.values(node)),
            "dictionary": self._dictionary,
            "keyword_argument": lambda node: self.field(node, "value"),
            "slice": lambda node: self._built_in("slice", node),
            "comparison_operator": lambda node: self._built_in("bool", node),
            "not_operator": lambda node: self._built_in("bool", node),
            **dict.fromkeys(_LITERALS, self._literal),
            **dict.fromkeys(_DISPLAYS, self._display),
            **dict.fromkeys(("tuple", "expression_list"), self._tuple),
            # The grammar reads `*a.b()` as `(*a).b()`, so a splat must pass its operand on.
            **dict.fromkeys(("parenthesized_expression", "type", "await", "list_splat"), self.first_value),
        }

    def postpone(self, node: Node) -> None:
        self.postponed.append(node)

    def catch_up(self) -> None:
        """Walk what was too deep. Call it after each statement of a file or a function, in that scope."""
        while self.postponed and self.depth < MAX_DEPTH // 2:
            self.value(self.postponed.pop())

    def type_of(self, node: Node) -> int:
        """Walk an annotation, where a string is a type in quotes."""
        outer, self._in_annotation = self._in_annotation, True
        number = self.value(node)
        self._in_annotation = outer
        return number

    def annotated(self, node: Node) -> int:
        return self.add(Op.INSTANCE, (self.type_of(node),))

    def line(self, node: Node) -> int:
        return self._quoted_at or node.start_point[0] + 1

    def member(self, node: Node) -> tuple[int, int]:
        """An attribute and its line, with no use recorded."""
        start, end = node.start_byte, node.end_byte
        # Most are only names and dots, which are read much sooner from the text than from the tree.
        if end - start <= _SHORT and (names := _dotted_names(self.source[start:end])):
            line = self._quoted_at or node.start_point[0] + 1
            number = self.read_name(names[0], node)
            for text in names[1:-1]:
                number = self.add(Op.MEMBER, (number,), text)
                self.recorder.use(Use.READ, number, line)
                number = self.scope.bindings.get(number, number)
            return self.add(Op.MEMBER, (number,), names[-1]), line
        parts = node.named_children
        receiver, name = self.value(parts[0]), parts[-1]
        text = self.source[name.start_byte : name.end_byte].decode()
        return self.add(Op.MEMBER, (receiver,), text), self._quoted_at or name.start_point[0] + 1

    def _attribute(self, node: Node) -> int:
        number, line = self.member(node)
        self.recorder.use(Use.READ, number, line)
        return self.scope.bindings.get(number, number)

    def _subscript(self, node: Node) -> int:
        parts = code_children(node)
        base = self.value(parts[0])
        keys = code_children(parts[1]) if node.type == "generic_type" else parts[1:]
        form = self.last_name(base)
        if form == "Callable" and len(keys) == 2:
            return self._callable_type(*keys)
        outer = self._in_annotation
        numbers = []
        for place, key in enumerate(keys):
            is_data = form == "Literal" or (form == "Annotated" and place > 0)
            self._in_annotation = not is_data and (outer or form in _TYPE_FORMS)
            numbers.append(self.value(key))
        self._in_annotation = outer
        position = text_of(keys[0]) if len(keys) == 1 and keys[0].type == "integer" else ""
        return self.add(Op.INDEX, (base, *numbers), position if position.isdecimal() else "")

    def _callable_type(self, parameters: Node, result: Node) -> int:
        if parameters.type == "type":
            parameters = parameters.named_children[0]
        listed = code_children(parameters) if parameters.type == "list" else [parameters]
        return self.add(Op.CALLABLE, tuple(map(self.annotated, (result, *listed))))

    def _string(self, node: Node) -> int:
        start, end = node.start_byte, node.end_byte
        if not self._in_annotation and (plain := _PLAIN_STRING.fullmatch(self.source, start, end)):
            return self.recorder.string(plain[0][1:-1].decode())
        count = node.named_child_count
        content = node.child(1)
        if count == 3 and content and content.type == "string_content":
            text = self.source[content.start_byte : content.end_byte].decode()
            return self._quoted_type(text, node) if self._in_annotation else self.recorder.string(text)
        if count <= 2:
            return self.add(Op.STRING)
        return self.add(Op.TEMPLATE, tuple(map(self._string_part, node.named_children[1:-1])))

    def _string_part(self, node: Node) -> int:
        if node.type == "string_content":
            return self.recorder.string(text_of(node))
        return self.first_value(node)

    def _concatenation(self, node: Node) -> int:
        parts = self.values(node)
        texts = [text for part in parts if (text := self.literal_text(part)) is not None]
        return (
            self.recorder.string("".join(texts))
            if len(texts) == len(parts)
            else self.add(Op.TEMPLATE, (*parts,))
        )

    def _quoted_type(self, text: str, node: Node) -> int:
        quoted = f"({text})".encode()
        root = self._parser.parse(quoted).root_node
        if root.has_error or self._quoted_at:
            return NOTHING_KNOWN
        source, self.source, self._quoted_at = self.source, quoted, self.line(node)
        number = self.first_value(root.named_children[0])
        self.source, self._quoted_at = source, 0
        return number

    def _operator(self, node: Node) -> int:
        operator = node.child_by_field_name("operator")
        return self.add(PythonOp.OPERATOR, tuple(self.values(node)), operator.type if operator else "")

    def _literal(self, node: Node) -> int:
        return self.add(Op.OBJECT, (), _LITERALS[node.type])

    def _built_in(self, name: str, node: Node) -> int:
        self.children(node)
        return self.add(Op.OBJECT, (), name)

    def _elements(self, node: Node) -> list[int]:
        return [
            self.add(Op.ELEMENT, (self.value(child),)) if self.is_starred(child) else self.value(child)
            for child in code_children(node)
        ]

    def is_starred(self, node: Node) -> bool:
        return self.source.startswith(b"*", node.start_byte)

    def _display(self, node: Node) -> int:
        return self.add(Op.OBJECT, (self.recorder.union(self._elements(node)),), _DISPLAYS[node.type])

    def _tuple(self, node: Node) -> int:
        elements = self._elements(node)
        if any(self.expressions[e][0] == Op.ELEMENT for e in elements):
            return self.add(Op.OBJECT, (self.recorder.union(elements),), "sequence")
        if len(elements) > _MAX_TUPLE:
            elements[_MAX_TUPLE - 1 :] = [NOTHING_KNOWN]
        return self.add(Op.OBJECT, tuple(elements), "tuple")

    def _dictionary(self, node: Node) -> int:
        keys, values = [], []
        for child in code_children(node):
            is_pair = child.type == "pair"
            keys.append(self.field(child, "key") if is_pair else NOTHING_KNOWN)
            values.append(self.field(child, "value") if is_pair else self.children(child))
        made = self.add(Op.OBJECT, (self.recorder.union(keys), self.recorder.union(values)), "dict")
        for key, value in zip(keys, values, strict=True):
            self.recorder.assign_item(made, key, value)
        return made


@lru_cache(4096)
def _dotted_names(code: bytes) -> list[str]:
    return code.decode().split(".") if _DOTTED.fullmatch(code) else []
