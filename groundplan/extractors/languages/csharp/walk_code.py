"""Walks C#'s expressions and statements."""

from collections.abc import Callable

from tree_sitter import Node

from groundplan.extractors.languages.csharp.facts import INDEXER, CSharpOp, tuple_name, with_arity
from groundplan.extractors.languages.csharp.library import ENUMERABLE, TASK
from groundplan.extractors.languages.csharp.walk_types import TypeWalker, with_this
from groundplan.extractors.languages.nominal.facts import ARRAY, NominalOp
from groundplan.extractors.languages.nominal.walk_expressions import Parameter
from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Op, Use
from groundplan.extractors.languages.shared.recorder import Recorder
from groundplan.extractors.languages.shared.shapes import ends, operation
from groundplan.extractors.languages.shared.walker import code_children

_FUNCTIONS = ("lambda_expression", "anonymous_method_expression")
_STRINGS = (
    "string_literal",
    "verbatim_string_literal",
    "raw_string_literal",
    "interpolated_string_expression",
)
_WRAPPERS = (
    *("arrow_expression_clause", "checked_expression", "ref_expression"),
    *("prefix_unary_expression", "postfix_unary_expression", "collection_element", "expression_element"),
)
_SKIPPED = (
    *("comment", "goto_statement", "preproc_if", "preproc_region", "preproc_endregion", "preproc_pragma"),
    *("preproc_define", "preproc_undef", "extern_alias_directive"),
)
_NUMBERS = {"l": "long", "u": "uint", "f": "float", "d": "double", "m": "decimal"}


class CodeWalker(TypeWalker):
    surroundings = (*TypeWalker.surroundings, "_accessed")
    target_typed = frozenset(
        (
            *_FUNCTIONS,
            "implicit_object_creation_expression",
            "declaration_expression",
            "collection_expression",
        )
    )

    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self._accessed = NOTHING_KNOWN  # What stands before the `?.` being walked.
        self.handlers |= {
            **dict.fromkeys(_FUNCTIONS, self._lambda),
            **dict.fromkeys(_STRINGS, self.text_value),
            **dict.fromkeys(_WRAPPERS, self.inner_value),
            **dict.fromkeys(_SKIPPED, lambda node: NOTHING_KNOWN),
            **dict.fromkeys(("for_statement", "catch_clause", "using_statement"), self.block),
            **dict.fromkeys(("object_creation_expression", "implicit_object_creation_expression"), self._new),
            **dict.fromkeys(("member_access_expression", "member_binding_expression"), self._access),
            **dict.fromkeys(("element_access_expression", "element_binding_expression"), self._element),
            "integer_literal": lambda node: self._number(node, "int"),
            "real_literal": lambda node: self._number(node, "double"),
            "boolean_literal": lambda node: self.boolean,
            "character_literal": self.constant_type("char"),
            "this": lambda node: self.this(),
            "base": lambda node: self.base(),
            "invocation_expression": self._invocation,
            "conditional_access_expression": self._conditional_access,
            "conditional_expression": self.conditional,
            "await_expression": lambda node: self.add(CSharpOp.AWAIT, (self.first_value(node),)),
            "cast_expression": lambda node: self._converted(node, "value", "type"),
            "as_expression": lambda node: self._converted(node, "left", "right"),
            "is_expression": lambda node: self._converted(node, "left", "right") and self.boolean,
            "typeof_expression": lambda node: self.add(
                Op.OBJECT, (self.written_type(node) or 0,), "System.Type"
            ),
            "default_expression": lambda node: self.written_type(node) or NOTHING_KNOWN,
            "array_creation_expression": self._new_array,
            "implicit_array_creation_expression": self._implicit_array,
            "anonymous_object_creation_expression": self._anonymous_object,
            "initializer_expression": self._initializer,
            "collection_expression": self._initializer,
            "with_expression": self._with,
            "tuple_expression": self._tuple,
            "switch_expression": self._switch,
            "switch_statement": self._switch,
            "query_expression": self._query,
            "variable_declaration": self._locals,
            "foreach_statement": self._for_each,
            "catch_declaration": self._caught,
            "yield_statement": self._yield,
            "labeled_statement": lambda node: self.value(node.named_children[-1]),
        }

    def _number(self, node: Node, plain: str) -> int:
        text = self.text(node).lower()
        return self.add(Op.OBJECT, (), plain if text.startswith("0x") else _NUMBERS.get(text[-1:], plain))

    def _converted(self, node: Node, value: str, type_: str) -> int:
        declared = self.declared(node.child_by_field_name(type_))
        if child := node.child_by_field_name(value):
            self.value_as(child, declared)
        return declared

    # Members and calls.

    def _accessed_member(self, node: Node) -> tuple[int, Node | None]:
        owner, name = ends(node, 3, "expression", "name")
        if owner and node.type == "member_access_expression":
            return self.value(owner), name
        return self._accessed, name

    def _access(self, node: Node) -> int:
        receiver, name = self._accessed_member(node)
        if name is None or name.type != "generic_name":
            return self.read(receiver, name) if name else NOTHING_KNOWN
        text, arguments = self.simple_name(name)
        number = self.add(Op.MEMBER, (receiver,), with_arity(text, len(arguments)))
        self.use(Use.READ, number, self.line(name))
        return self.applied(number, arguments)

    def _conditional_access(self, node: Node) -> int:
        outer = self._accessed
        self._accessed = self.field(node, "condition")
        value = self.value(node.named_children[-1])
        self._accessed = outer
        return value

    def call_with(self, callee: Callable[[int], int], listed: Node | None, at: Node) -> int:
        nodes, keywords = self.arguments(listed)
        return self.call(callee, nodes, at.start_point[0] + 1, keywords)

    def _invocation(self, node: Node) -> int:
        function, listed = ends(node, 2, "function", "arguments")
        if function is None:
            return self.children(node)
        receiver, name = None, function
        if (kind := function.type) in ("member_access_expression", "member_binding_expression"):
            receiver, member = self._accessed_member(function)
            name = member or function
        elif kind not in ("identifier", "generic_name"):
            value = self.value(function)
            return self.call_with(lambda arguments: value, listed, function)
        text, types = self.simple_name(name)
        if receiver is None and (local := self.scope.find(text)) is not None:
            return self.call_with(lambda arguments: local, listed, name)
        if receiver is None and text == "nameof" and (named := self.arguments(listed)[0]):
            self.value(named[0])
            return self.recorder.string(self.text(named[0]).rpartition(".")[2])
        return self.call_with(self.method(receiver, text, list(map(self.instance, types))), listed, name)

    def _element(self, node: Node) -> int:
        owner = node.child_by_field_name("expression")
        callee = self.method(self._accessed if owner is None else self.value(owner), INDEXER)
        return self.call_with(callee, node.child_by_field_name("subscript") or node, node)

    def placeholder(self, node: Node) -> int:
        return (
            (self.written_type(node) or 0)
            if node.type == "declaration_expression"
            else super().placeholder(node)
        )

    def _lambda(self, node: Node) -> int:
        expected = self.expected(node)
        listed = node.child_by_field_name("parameters")
        parameters: list[Parameter] = []
        for child in () if listed is None else code_children(listed) if listed.child_count else (listed,):
            self.attributes(child.named_children)
            parameters.append(
                (self.text(child.child_by_field_name("name") or child), self.written_type(child))
            )
        function = self.function(expected, parameters, node.named_children[-1])
        if not self.source.startswith(b"async", node.start_byte) or node.children[0].type != "modifier":
            return function
        result, *written = self.expressions[function][1]
        return self.add(Op.CALLABLE, (self.add(Op.OBJECT, (result,), TASK), *written))

    # New objects.

    def _new(self, node: Node) -> int:
        expected, written = self.expected(node), node.child_by_field_name("type")
        class_ = self.add(NominalOp.CLASS_OF, (expected,)) if written is None else self.type_(written)
        parts = {child.type: child for child in node.named_children}
        made = self.call_with(lambda arguments: class_, parts.get("argument_list"), written or node)
        if self.expressions[class_][0] in (Op.OBJECT, Op.TYPE_VARIABLE):
            made = class_
        if initializer := parts.get("initializer_expression"):
            self.value_as(initializer, made)
        return made

    def _initializer(self, node: Node) -> int:
        made = self.expected(node)
        element = made and self.add(Op.ELEMENT, (made,))
        for child in code_children(node):
            is_setting = child.type == "assignment_expression"
            left, right = (
                child.child_by_field_name(side) if is_setting else None for side in ("left", "right")
            )
            if left and right:
                outer, self._accessed = self._accessed, made
                target = self.read(made, left) if left.type == "identifier" else self.value(left)
                self._accessed = outer
                self.recorder.assign(target, self.value_as(right, target))
            elif made and self.expressions[made][0] == Op.CALL:
                added = code_children(child) if child.type == "initializer_expression" else [child]
                self.call(self.method(made, "Add"), added, self.line(child), use=Use.READ)
            else:
                self.value_as(child, element)
        return made

    def _with(self, node: Node) -> int:
        first, *changes = code_children(node)
        copied = self.value(first)
        for parts in filter(None, map(code_children, changes)):
            self.value_as(parts[-1], self.read(copied, parts[0]))
        return copied

    def _new_array(self, node: Node) -> int:
        array = self.written_type(node) or NOTHING_KNOWN
        for child in code_children(node)[1:]:
            self.value_as(child, array)
        return array

    def _implicit_array(self, node: Node) -> int:
        elements = [value for listed in code_children(node) for value in self.values(listed)]
        return self.add(Op.OBJECT, (self.either(elements),), ARRAY)

    def _anonymous_object(self, node: Node) -> int:
        names, values, name = [], [], ""
        for child in code_children(node):
            if (following := child.next_sibling) and following.type == "=":
                name = self.text(child)
                continue
            names.append(name or self.text(child.child_by_field_name("name") or child)[:80].partition(",")[0])
            values.append(self.value(child))
            name = ""
        return self.add(Op.OBJECT, tuple(values), tuple_name(names))

    def _tuple(self, node: Node) -> int:
        expected = self.expected(node)
        names, values = [], []
        for position, parts in enumerate(filter(None, map(code_children, code_children(node)))):
            names.append(self.text(parts[0]) if parts[0].type == "identifier" else "")
            part = expected and self.add(NominalOp.COMPONENT, (expected,), str(position))
            values.append(self.value_as(parts[-1], part))
        return self.add(Op.OBJECT, tuple(values), tuple_name(names))

    def assignment(self, node: Node) -> int:
        left = operation(node)[0]
        if left and left.type in ("declaration_expression", "tuple_expression"):
            return self.value_as(left, self.field(node, "right"))
        if left and left.end_byte == left.start_byte + 1 and left.text == b"_":
            return self.field(node, "right")
        return super().assignment(node)

    # Statements.

    def _switch(self, node: Node) -> int:
        expected, outer = self.expected(node), self.scope
        first, *arms = code_children(node)
        subject, results = self.value(first), list[int]()
        shared = self.scope = outer.branch_off()
        is_statement = node.type == "switch_statement"
        for arm in code_children(arms[-1]) if is_statement and arms else arms:
            self.scope = shared if is_statement else outer.branch_off()
            values = [
                self.value_as(part, subject if part.type.endswith("pattern") else expected)
                for part in code_children(arm)
            ]
            results += filter(None, values[-1:])
        self.scope = outer
        return self.either(results)

    def _query(self, node: Node) -> int:
        outer = self.scope
        self.scope = outer.branch_off()
        selected = NOTHING_KNOWN
        for clause in code_children(node):
            name, parts = clause.child_by_field_name("name"), code_children(clause)
            if clause.type in ("identifier", "join_into_clause"):
                self.bind_names(clause, selected)
            elif name and name in parts[:-1]:
                source, *keys = parts[parts.index(name) + 1 :]
                value = self.value(source)
                value = value if clause.type == "let_clause" else self.add(Op.ELEMENT, (value,))
                self.bind_names(name, self.written_type(clause) or value)
                self._join_keys(keys, value)
            elif clause.type == "group_clause":
                selected = self.add(Op.OBJECT, tuple(reversed(self.values(clause))), "System.Linq.IGrouping")
            else:
                selected = self.first_value(clause)
        self.scope = outer
        return self.add(Op.OBJECT, (selected,), ENUMERABLE)

    def _join_keys(self, keys: list[Node], joined: int) -> None:
        for key in keys:
            if key.type == "join_into_clause":
                self.bind_names(key.named_children[-1], self.add(Op.OBJECT, (joined,), ENUMERABLE))
            else:
                self.value(key)

    def _locals(self, node: Node) -> int:
        declared = self.written_type(node)
        for declarator in node.named_children:
            if declarator.type == "variable_declarator" and (parts := with_this(declarator)):
                initial = parts[-1] if len(parts) > 1 else None
                if parts[0].type == "identifier":
                    self.declare_local(self.text(parts[0]), declared, initial)
                elif initial:
                    self.bind_names(parts[0], self.value(initial))
        return NOTHING_KNOWN

    def _for_each(self, node: Node) -> int:
        outer = self.scope
        self.scope = outer.branch_off()
        element = self.add(Op.ELEMENT, (self.field(node, "right"),))
        left = node.child_by_field_name("left")
        if left and node.child_by_field_name("type"):
            self.bind_names(left, self.written_type(node) or element)
        elif left:
            self.value_as(left, element)
        self.field(node, "body")
        self.scope = outer
        return NOTHING_KNOWN

    def _caught(self, node: Node) -> int:
        declared = self.written_type(node) or NOTHING_KNOWN
        if name := node.child_by_field_name("name"):
            self.bind_names(name, declared)
        return NOTHING_KNOWN

    def _yield(self, node: Node) -> int:
        for child in code_children(node):
            self.value_as(child, self.add(Op.ELEMENT, (self.result,)))
        return NOTHING_KNOWN
