"""Walks Java's types, expressions and statements."""

from tree_sitter import Node

from groundplan.extractors.languages.java.facts import LANGUAGE, JavaOp
from groundplan.extractors.languages.nominal.facts import NominalOp
from groundplan.extractors.languages.nominal.walk_definitions import DefinitionWalker
from groundplan.extractors.languages.nominal.walk_expressions import Parameter
from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Op, Use
from groundplan.extractors.languages.shared.recorder import Recorder
from groundplan.extractors.languages.shared.shapes import ends
from groundplan.extractors.languages.shared.walker import code_children

ANNOTATIONS = ("annotation", "marker_annotation")
_INTEGERS = [f"{base}_integer_literal" for base in ("decimal", "hex", "octal", "binary")]
_NAMELESS = ("line_comment", "block_comment", "break_statement", "continue_statement", "module_declaration")


class CodeWalker(DefinitionWalker):
    language = LANGUAGE
    string_names = frozenset(("String", "java.lang.String"))
    boolean_name = "boolean"
    target_typed = frozenset(("lambda_expression", "method_reference"))

    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self._subject = NOTHING_KNOWN  # What the patterns being walked are matched against.
        self._yielded: list[int] = []
        self._has_arrays = b"[" in source
        self._has_patterns = b"instanceof" in source
        self.handlers |= {
            **dict.fromkeys(_NAMELESS, lambda node: NOTHING_KNOWN),
            **dict.fromkeys(("integral_type", "floating_point_type", "boolean_type"), self._primitive),
            **dict.fromkeys(_INTEGERS, lambda node: self._number(node, "int", "l", "long")),
            **dict.fromkeys(("true", "false"), lambda node: self.boolean),
            **dict.fromkeys(ANNOTATIONS, self.annotation),
            **dict.fromkeys(("for_statement", "catch_clause", "try_with_resources_statement"), self.block),
            **dict.fromkeys(("unary_expression", "update_expression"), self.inner_value),
            **dict.fromkeys(("type_pattern", "record_pattern_component"), self._type_pattern),
            "decimal_floating_point_literal": lambda node: self._number(node, "double", "f", "float"),
            "character_literal": self.constant_type("char"),
            "void_type": self.constant_type("void"),
            "string_literal": self.text_value,
            "type_identifier": lambda node: self.named_type(self.text(node), node),
            "scoped_type_identifier": lambda node: self.named_type(self._dotted(node), node),
            "generic_type": self._generic_type,
            "array_type": lambda node: self.with_dimensions(self.field(node, "element"), node),
            "annotated_type": lambda node: self.values(node)[-1],
            "wildcard": self._wildcard,
            "this": lambda node: self.this(),
            "super": lambda node: self.base(),
            "field_access": self._field_access,
            "method_invocation": self._invocation,
            "method_reference": self._reference,
            "explicit_constructor_invocation": self._constructor_call,
            "lambda_expression": self._lambda,
            "cast_expression": self._cast,
            "ternary_expression": self.conditional,
            "class_literal": lambda node: self.add(
                Op.OBJECT, (self.instance(self.first_value(node)),), "java.lang.Class"
            ),
            "array_access": lambda node: self.add(Op.ELEMENT, (self.first_value(node),)),
            "array_creation_expression": self._new_array,
            "element_value_array_initializer": lambda node: self.add(
                Op.OBJECT, tuple(self.values(node)), "tuple"
            ),
            "instanceof_expression": self._instanceof,
            "record_pattern": self._record_pattern,
            "switch_expression": self._switch,
            "switch_rule": self._switch_rule,
            "switch_label": self._label,
            "yield_statement": self._yield,
            "labeled_statement": lambda node: self.value(node.named_children[-1]),
            "local_variable_declaration": self._locals,
            "enhanced_for_statement": self._for_each,
            "resource": self._resource,
            "catch_formal_parameter": self._caught,
        }

    def annotation(self, node: Node) -> int:
        name, listed = node.child_by_field_name("name"), node.child_by_field_name("arguments")
        type_ = self.named_type("".join(self.text(name).split()), name) if name else NOTHING_KNOWN
        values, keywords = [], []
        for argument in code_children(listed) if listed else ():
            if argument.type == "element_value_pair":
                keywords.append(self.text(argument.named_children[0]))
                values.append(self.field(argument, "value"))
            else:
                values.append(self.value(argument))
        return self.add(Op.CALL, (type_, *values), ",".join(keywords))

    def with_dimensions(self, element: int, node: Node) -> int:
        dimensions = node.child_by_field_name("dimensions") if self._has_arrays else None
        return self.array_of(element, self.text(dimensions).count("[")) if dimensions else element

    def parameter(self, node: Node) -> tuple[Node, int | None]:
        """Its name and a value of its type."""
        if node.type == "spread_parameter":
            *written, declarator = code_children(node)
            element = [self.value(child) for child in written][-1]
            return declarator.child_by_field_name("name") or declarator, self.array_of(element)
        first = node.child(0)
        if first and first.type == "modifiers":
            self.children(first)
        declared = self._written_type(node)
        return node.child_by_field_name("name") or node, declared and self.with_dimensions(declared, node)

    def arguments(self, node: Node) -> list[Node]:
        listed = node.child_by_field_name("arguments")
        return _arguments_in(listed) if listed else []

    # Types.

    def _written_type(self, node: Node) -> int | None:
        """None for `var`."""
        type_ = node.child_by_field_name("type")
        return None if type_ is None or _is_var(type_) else self.declared(type_)

    def _primitive(self, node: Node) -> int:
        return self.add(Op.OBJECT, (), self.text(node))

    def _number(self, node: Node, plain: str, suffix: str, suffixed: str) -> int:
        return self.add(Op.OBJECT, (), suffixed if self.text(node)[-1:].lower() == suffix else plain)

    def _dotted(self, node: Node) -> str:
        names = []
        while node.named_child_count:
            parts = code_children(node)
            if node.type == "generic_type":
                self.children(parts[-1])
            else:
                names.append(self.text(parts[-1]))
            node = parts[0]
        return ".".join([self.text(node), *reversed(names)])

    def _generic_type(self, node: Node) -> int:
        parts = node.named_children
        return self.applied(self.value(parts[0]), self.values(parts[-1]))

    def _wildcard(self, node: Node) -> int:
        """Its bound, upper or lower: the one is what comes out, and the other what a lambda takes."""
        bounds = [self.value(child) for child in code_children(node) if child.type != "super"]
        return bounds[-1] if bounds else NOTHING_KNOWN

    # Expressions.

    def _field_access(self, node: Node) -> int:
        owner, name = ends(node, 3, "object", "field")
        if owner is None or name is None:
            return self.children(node)
        if name.type == "this":
            return self._enclosing(owner, Op.SELF)
        return self.read(self.value(owner), name)

    def _enclosing(self, type_: Node, op: int) -> int:
        """`Outer.this`, `Outer.super` or `Interface.super`."""
        written = self.text(type_).rpartition(".")[2]
        around = next((name for name in self.place.classes if name.rpartition(".")[2] == written), None)
        return self.add(op, (), around) if around else self.instance(self.named_type(self.text(type_), type_))

    def _invocation(self, node: Node) -> int:
        parts = node.children
        if len(parts) > 4 or parts[1].is_extra:
            parts = [part for part in parts if not part.is_extra]
        *before, name, listed = parts
        receiver, types = None, []
        if len(before) > 2 and before[-1].type == "type_arguments":
            types = [self.instance(type_) for type_ in self.values(before[-1])]
        if len(before) > 2 and before[2].type == "super":
            receiver = self._enclosing(before[0], Op.SUPER)
        elif before:
            receiver = self.value(before[0])
        callee = self.method(receiver, self.text(name), types)
        return self.call(callee, _arguments_in(listed), name.start_point[0] + 1)

    def placeholder(self, node: Node) -> int:
        return (
            self.add(Op.CALLABLE, (), "::") if node.type == "method_reference" else super().placeholder(node)
        )

    def _reference(self, node: Node) -> int:
        passed_as = self.add(NominalOp.PASSED_AS, (self.expected(node),))
        receiver, last = self.value(node.children[0]), node.children[-1]
        callee = receiver if last.type == "new" else self.method(receiver, self.text(last))(passed_as)
        result = self.add(Op.CALL, (callee,))
        if last.type == "new":
            self.use(Use.READ, self.add(NominalOp.CONSTRUCTORS, (receiver,)), self.line(last))
        else:
            self.use(Use.READ, callee, self.line(last))
        return self.add(Op.CALLABLE, (result,), "::")

    def _constructor_call(self, node: Node) -> int:
        self.field(node, "object")
        keyword = node.child_by_field_name("constructor")
        instance = self.this() if keyword and keyword.type == "this" else self.base()
        class_ = self.add(NominalOp.CLASS_OF, (instance,))
        return self.call(lambda arguments: class_, self.arguments(node), self.line(node))

    def _lambda(self, node: Node) -> int:
        expected = self.expected(node)
        listed = node.child_by_field_name("parameters")
        parameters: list[Parameter] = []
        for child in () if listed is None else code_children(listed) if listed.child_count else (listed,):
            name, declared = self.parameter(child) if child.named_child_count else (child, None)
            parameters.append((self.text(name), declared))
        return self.function(expected, parameters, node.child_by_field_name("body"))

    def _cast(self, node: Node) -> int:
        declared = [self.declared(type_) for type_ in node.children_by_field_name("type")]
        if declared and (value := node.child_by_field_name("value")):
            self.value_as(value, declared[0])
        return declared[0] if declared else NOTHING_KNOWN

    def _new_array(self, node: Node) -> int:
        sizes = node.children_by_field_name("dimensions")
        count = sum(1 if size.type == "dimensions_expr" else self.text(size).count("[") for size in sizes)
        return self.array_of(self.first_value(node), count)

    # Patterns.

    def guarded(self, node: Node) -> None:
        """A pattern's variable is seen after the consequence only where its test is negated."""
        outer, condition = self.scope, node.child_by_field_name("condition")
        if self._has_patterns and condition and _only_affirms(condition.text or b""):
            self.scope = outer.branch_off()
        super().guarded(node)
        self.scope = outer

    def _instanceof(self, node: Node) -> int:
        self._subject = self.field(node, "left")
        self.field(node, "pattern")
        declared = self.declared(node.child_by_field_name("right"))
        if name := node.child_by_field_name("name"):
            self.scope.bindings[self.text(name)] = declared
        return self.boolean

    def _type_pattern(self, node: Node) -> int:
        *written, name = code_children(node)
        if written:
            self.scope.bindings[self.text(name)] = (
                self._subject if _is_var(written[-1]) else self.declared(written[-1])
            )
        return NOTHING_KNOWN

    def _record_pattern(self, node: Node) -> int:
        type_, *_, body = code_children(node)
        named = self.named_type(self.text(type_), type_) if type_.type == "identifier" else self.value(type_)
        for position, component in enumerate(code_children(body)):
            self._subject = self.add(NominalOp.COMPONENT, (self.instance(named),), str(position))
            self.value(component)
        return NOTHING_KNOWN

    def _switch(self, node: Node) -> int:
        outer = self.scope, self._yielded
        self.scope, self._yielded = self.scope.branch_off(), []
        subject = self.field(node, "condition")
        body = node.child_by_field_name("body")
        for case in body.named_children if body else ():
            self._subject = subject
            self.value(case)
        result = self.either(self._yielded)
        self.scope, self._yielded = outer
        return result

    def _switch_rule(self, node: Node) -> int:
        outer = self.scope
        self.scope = outer.branch_off()
        if value := self.values(node)[-1]:
            self._yielded.append(value)
        self.scope = outer
        return NOTHING_KNOWN

    def _label(self, node: Node) -> int:
        subject = self._subject
        for child in code_children(node):
            if child.type == "identifier" and self.scope.find(self.text(child)) is None:
                self.use(
                    Use.READ, self.add(JavaOp.CASE, (subject, self.where), self.text(child)), self.line(child)
                )
            else:
                self.value(child)
        self._subject = subject
        return NOTHING_KNOWN

    def _yield(self, node: Node) -> int:
        self._yielded.append(self.first_value(node))
        return NOTHING_KNOWN

    # Variables.

    def _locals(self, node: Node) -> int:
        first = node.named_children[0]
        if first.type == "modifiers":
            self.children(first)
        declared = self._written_type(node)
        for declarator in node.children_by_field_name("declarator"):
            self._local(declarator, declared)
        return NOTHING_KNOWN

    def _local(self, declarator: Node, declared: int | None) -> None:
        if name := declarator.child_by_field_name("name"):
            declared = declared and self.with_dimensions(declared, declarator)
            self.declare_local(self.text(name), declared, declarator.child_by_field_name("value"))

    def _resource(self, node: Node) -> int:
        if node.child_by_field_name("name") is None:
            return self.children(node)
        self._local(node, self._written_type(node))
        return NOTHING_KNOWN

    def _for_each(self, node: Node) -> int:
        outer = self.scope
        self.scope = outer.branch_off()
        element = self.add(Op.ELEMENT, (self.field(node, "value"),))
        name, declared = self.parameter(node)
        self.scope.bindings[self.text(name)] = element if declared is None else declared
        self.field(node, "body")
        self.scope = outer
        return NOTHING_KNOWN

    def _caught(self, node: Node) -> int:
        types = [t for child in node.named_children if child.type == "catch_type" for t in self.values(child)]
        if types and (name := node.child_by_field_name("name")):
            self.scope.bindings[self.text(name)] = self.either(list(map(self.instance, types)))
        return NOTHING_KNOWN


def _arguments_in(listed: Node) -> list[Node]:
    return [_unwrapped(argument) for argument in code_children(listed)] if listed.named_child_count else []


def _unwrapped(node: Node) -> Node:
    while node.type == "parenthesized_expression" and node.named_child_count == 1:
        node = node.named_children[0]
    return node


def _only_affirms(condition: bytes) -> bool:
    return b"instanceof" in condition and b"!(" not in condition


def _is_var(type_: Node) -> bool:
    """`val` is Lombok's."""
    return type_.end_byte - type_.start_byte == 3 and type_.text in (b"var", b"val")
