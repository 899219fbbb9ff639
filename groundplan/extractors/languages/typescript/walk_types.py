"""Walks written types. Each gives a value of the type."""

from tree_sitter import Node

from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Op, Use
from groundplan.extractors.languages.shared.recorder import Recorder
from groundplan.extractors.languages.shared.values import SELF_TYPE
from groundplan.extractors.languages.shared.walker import code_children
from groundplan.extractors.languages.typescript.facts import (
    CALL_SIGNATURE,
    CONSTRUCT_SIGNATURE,
    INDEX_SIGNATURE,
    KEY_SEPARATOR,
    PREDICATE,
    ScriptOp,
)
from groundplan.extractors.languages.typescript.walk_names import NameWalker

UNNAMED_MEMBERS = {
    "call_signature": CALL_SIGNATURE,
    "construct_signature": CONSTRUCT_SIGNATURE,
    "index_signature": INDEX_SIGNATURE,
}
_PRIMITIVES = {
    "string": "String",
    "number": "Number",
    "boolean": "Boolean",
    "symbol": "Symbol",
    "bigint": "BigInt",
}
_TRANSPARENT = (
    *("type_annotation", "opting_type_annotation", "omitting_type_annotation", "adding_type_annotation"),
    *("type_predicate_annotation", "parenthesized_type", "readonly_type", "optional_type", "constraint"),
    *("default_type", "asserts_annotation", "asserts", "flow_maybe_type"),
)


class TypeWalker(NameWalker):
    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self.in_type = False
        add = self.add
        self.handlers |= dict.fromkeys(_TRANSPARENT, self.first_value)
        self.handlers |= {
            "type_identifier": self._named_type,
            "nested_type_identifier": self._named_type,
            "generic_type": self._generic_type,
            "predefined_type": self._predefined_type,
            "literal_type": self._literal_type,
            "union_type": self._alternatives,
            "intersection_type": self._alternatives,
            "array_type": lambda node: add(Op.OBJECT, (self.first_value(node),), "Array"),
            "tuple_type": self._tuple_type,
            "rest_type": lambda node: add(Op.ELEMENT, (self.first_value(node),)),
            "function_type": self.function_type,
            "call_signature": self.function_type,
            "method_signature": self.function_type,
            "construct_signature": self.function_type,
            "constructor_type": lambda node: self.record([CONSTRUCT_SIGNATURE], [self.function_type(node)]),
            "object_type": self._object_type,
            "property_signature": lambda node: self.field(node, "type"),
            "index_signature": self._index_signature,
            "this_type": lambda node: add(Op.TYPE_VARIABLE, (self.activation.this,), SELF_TYPE),
            "type_predicate": lambda node: add(Op.OBJECT, (self.field(node, "type"),), PREDICATE),
            "type_query": self.first_value,
            "lookup_type": lambda node: add(ScriptOp.KEYED, tuple(self.values(node))),
            "conditional_type": self._conditional_type,
            "infer_type": self._inferred_type,
            "template_literal_type": lambda node: self.children(node) or add(Op.OBJECT, (), "String"),
        }

    def written_type(self, node: Node | None) -> int:
        if node is None:
            return NOTHING_KNOWN
        outer, self.in_type = self.in_type, True
        number = self.value(node)
        self.in_type = outer
        return number

    def type_arguments(self, node: Node) -> list[int]:
        listed = node.child_by_field_name("type_arguments")
        return [self.written_type(child) for child in code_children(listed)] if listed else []

    def bind_type_parameters(self, node: Node) -> tuple[str, ...]:
        listed = node.child_by_field_name("type_parameters")
        if listed is None:
            return ()
        parameters = {self.text(p.named_children[0]): p for p in code_children(listed) if p.named_child_count}
        for name in parameters:  # A bound may name any of them.
            self.bind_type(name, self.add(Op.TYPE_VARIABLE, (), name))
        for name, parameter in parameters.items():
            bound = self.written_type(parameter.child_by_field_name("constraint"))
            self.written_type(parameter.child_by_field_name("value"))
            variable = self.add(Op.TYPE_VARIABLE, (bound,) if bound else (), name)
            self.bind_type(name, variable)
            self.activation.type_variables += (variable,)
        return tuple(parameters)

    def record(self, keys: list[str], values: list[int]) -> int:
        text = KEY_SEPARATOR.join([key.replace(KEY_SEPARATOR, "") for key in keys])
        properties = self.add(ScriptOp.PROPERTIES, tuple(values), text)
        return self.add(ScriptOp.RECORD, (properties, *(self.activation.type_variables if values else ())))

    def function_type(self, node: Node) -> int:
        outer, variables = self.scope, self.activation.type_variables
        self.scope = outer.branch_off()
        self.bind_type_parameters(node)
        listed = node.child_by_field_name("parameters")
        parameters = []
        for parameter in code_children(listed) if listed else ():
            pattern = parameter.child_by_field_name("pattern") or parameter
            declared = self.field(parameter, "type")
            if pattern.type == "rest_pattern":
                parameters.append(self.add(Op.ELEMENT, (declared,)))
            elif pattern.type != "this":
                self.scope.bindings[self.text(pattern)] = declared
                parameters.append(declared)
        result = self.field(node, "return_type") or self.field(node, "type")
        self.scope, self.activation.type_variables = outer, variables
        return self.add(Op.CALLABLE, (result, *parameters))

    def named_type(self, node: Node) -> int:
        """The declaration that a type's name stands for, with no use recorded."""
        first, *rest = self.text(node).split(".")
        number = self.type_name(first.strip())
        for name in rest:
            number = self.add(Op.MEMBER, (number,), name.strip())
        return number

    def _named_type(self, node: Node, arguments: tuple[int, ...] = ()) -> int:
        named = self.named_type(node)
        if self.expressions[named][0] == Op.TYPE_VARIABLE:
            return named
        number = self.add(ScriptOp.TYPE, (named,))
        self.recorder.use(Use.READ, number, self.line(node))
        return self.add(ScriptOp.TYPE, (named, *arguments)) if arguments else number

    def _generic_type(self, node: Node) -> int:
        return self._named_type(node.named_children[0], tuple(self.type_arguments(node)))

    def _predefined_type(self, node: Node) -> int:
        name = self.text(node)
        if name in _PRIMITIVES:
            return self.add(Op.OBJECT, (), _PRIMITIVES[name])
        return self.add(Op.NONE) if name in ("void", "never") else NOTHING_KNOWN

    def _literal_type(self, node: Node) -> int:
        value = self.first_value(node)
        text = self.literal_text(value)
        return value if text is None else self.add(Op.STRING, (value,), text)

    def _alternatives(self, node: Node) -> int:
        """An intersection has the members of each part, which is how a union is searched too."""
        parts = []
        pending = [node]
        while pending:
            part = pending.pop()
            if part.type == node.type:
                pending += reversed(code_children(part))
            else:
                number = self.value(part)
                is_text = self.expressions[number][0] == Op.STRING
                parts.append(self.add(Op.OBJECT, (), "String") if is_text else number)
        return self.recorder.union(parts)

    def _tuple_type(self, node: Node) -> int:
        parts = code_children(node)
        items = [self._tuple_item(part) for part in parts]
        for place, part in enumerate(parts[:-1]):
            if self._is_rest(part):  # Any of the later types may stand at any of the later places.
                items[place:] = [self.recorder.union(items[place:])] * (len(items) - place)
                break
        return self.add(Op.OBJECT, tuple(items), "tuple")

    def _tuple_item(self, node: Node) -> int:
        if not node.type.endswith("_parameter"):
            return self.value(node)
        declared = self.field(node, "type")
        return self.add(Op.ELEMENT, (declared,)) if self._is_rest(node) else declared

    def _is_rest(self, item: Node) -> bool:
        return self.text(item).startswith("...")

    def _object_type(self, node: Node) -> int:
        members = code_children(node)
        keys = [UNNAMED_MEMBERS.get(m.type) or self.key_of(m.child_by_field_name("name")) for m in members]
        return self.record(keys, [self.value(member) for member in members])

    def _index_signature(self, node: Node) -> int:
        outer = self.scope
        self.scope = outer.branch_off()
        for clause in node.named_children:
            if clause.type == "mapped_type_clause":
                self._inferred_type(clause)
        self.field(node, "index_type")
        value = self.field(node, "type")
        self.scope = outer
        return value

    def _conditional_type(self, node: Node) -> int:
        """Which branch holds is not worked out, so nothing is known of it."""
        outer = self.scope
        self.scope = outer.branch_off()
        self.children(node)
        self.scope = outer
        return NOTHING_KNOWN

    def _inferred_type(self, node: Node) -> int:
        name, *rest = code_children(node) or [node]
        self.bind_type(self.text(name), self.add(Op.TYPE_VARIABLE, (), self.text(name)))
        for part in rest:
            self.value(part)
        return NOTHING_KNOWN
