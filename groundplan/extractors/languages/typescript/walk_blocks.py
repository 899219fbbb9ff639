"""Walks blocks and variable declarations. A block's names are all bound before any of it is walked."""

from tree_sitter import Node

from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Op
from groundplan.extractors.languages.shared.recorder import MAX_ALTERNATIVES, Recorder
from groundplan.extractors.languages.shared.walker import code_children, text_of
from groundplan.extractors.languages.typescript.facts import WHOLE_MODULE, ScriptOp
from groundplan.extractors.languages.typescript.walk_assignments import AssignmentWalker, kind_of
from groundplan.extractors.languages.typescript.walk_classes import CLASS_DECLARATIONS
from groundplan.extractors.languages.typescript.walk_conditions import exits
from groundplan.extractors.languages.typescript.walk_functions import FUNCTION_DECLARATIONS, whole
from groundplan.extractors.languages.typescript.walk_names import FUNCTIONS, Context, names_in, unwrapped
from groundplan.model.graph import NodeKind

VARIABLES = ("lexical_declaration", "variable_declaration")
NAMESPACES = ("internal_module", "module")
_TYPES = ("interface_declaration", "type_alias_declaration")
_NAMED = frozenset((*FUNCTION_DECLARATIONS, *CLASS_DECLARATIONS, *_TYPES, *NAMESPACES, "enum_declaration"))
_AROUND_DECLARATIONS = frozenset(("export_statement", "ambient_declaration", "expression_statement"))
# What these return is, to its users, the component that they were given.
_COMPONENT_WRAPPERS = frozenset(("memo", "forwardRef", "observer"))


class BlockWalker(AssignmentWalker):
    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self._with_nodes: set[int] = set()  # The declarators of files and namespaces.
        self.handlers |= dict.fromkeys(VARIABLES, self._variables)
        self.handlers |= {
            "statement_block": self._block,
            "switch_statement": self._switch,
            "for_statement": self._block,
            "for_in_statement": self._for_each,
            "catch_clause": self._catch,
        }

    def hoist(self, statements: list[Node], is_top_level: bool = False) -> None:
        for statement in statements:
            node = declaration_in(statement)
            kind = node.type
            if kind in VARIABLES:
                for declarator in node.named_children:
                    self._hoist_variable(declarator, kind == "variable_declaration", is_top_level)
            elif kind in _NAMED:
                name = declared_name(node)
                symbol = self.symbol(self.recorder.declare(self.scope.name, name))
                if kind not in _TYPES:
                    self.scope.bindings[name] = symbol
                if kind not in FUNCTION_DECLARATIONS:
                    self.bind_type(name, symbol)

    def _hoist_variable(self, declarator: Node, is_var: bool, is_top_level: bool) -> None:
        pattern, value = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
        if pattern is None:
            return
        bindings = (self.activation.scope if is_var else self.scope).bindings
        is_named = pattern.type == "identifier"
        is_definition = is_named and value is not None and kind_of(unwrapped(value)) is not NodeKind.VARIABLE
        has_node = is_definition or (is_top_level and not _is_import(value))
        if has_node:
            self._with_nodes.add(declarator.id)
        for name in [self.text(pattern)] if is_named else names_in(pattern):
            if has_node:
                bindings[name] = self.symbol(self.recorder.declare(self.scope.name, name))
            elif name != "require" and not (is_var and bindings.get(name) in self.assigned):
                bindings[name] = self.new_local()

    def _block(self, node: Node) -> int:
        outer = self.scope
        self.scope = outer.branch_off()
        statements = code_children(node)
        self.hoist(statements)
        for statement in statements:
            self.value(statement)
        self.scope = outer
        return NOTHING_KNOWN

    def _switch(self, node: Node) -> int:
        tested, body = node.child_by_field_name("value"), node.child_by_field_name("body")
        if tested is None or body is None:
            return self.children(node)
        value, outer = self.value(tested), self.scope
        self.scope = shared = outer.branch_off()
        cases = code_children(body)
        for case in cases:
            self.hoist(case.named_children)
        labels: tuple[int, ...] = ()  # With those of the cases that fall through to this one.
        for case in cases:
            self.scope = shared
            labels = (*labels, self.field(case, "value"))
            statements = case.children_by_field_name("body") if case.type != "ERROR" else [case]
            if statements:
                self.assume(self.compared(unwrapped(tested), value, labels).if_true)
            for statement in statements:
                self.value(statement)
            if statements and exits(statements[-1]):
                labels = ()
            elif len(labels) > MAX_ALTERNATIVES:
                labels = (NOTHING_KNOWN,)
        self.scope = outer
        return NOTHING_KNOWN

    def _for_each(self, node: Node) -> int:
        outer = self.scope
        iterated = self.field(node, "right")
        operator, left = node.child_by_field_name("operator"), node.child_by_field_name("left")
        is_of = operator is not None and operator.type == "of"
        element = self.add(Op.ELEMENT, (iterated,)) if is_of else self.add(Op.OBJECT, (), "String")
        self.scope = outer.branch_off()
        for target, number in self.destructure(left, element) if left else ():
            if node.child_by_field_name("kind"):
                self.scope.bindings[self.text(target)] = number
            else:
                self.assign(self.text(target), number)
        self.field(node, "body")
        self.scope = outer
        return NOTHING_KNOWN

    def _catch(self, node: Node) -> int:
        outer = self.scope
        self.scope = outer.branch_off()
        caught = node.child_by_field_name("parameter")
        self.scope.bindings.update(dict.fromkeys(names_in(caught) if caught else (), NOTHING_KNOWN))
        self.field(node, "body")
        self.scope = outer
        return NOTHING_KNOWN

    def _variables(self, node: Node) -> int:
        is_constant = self.source.startswith(b"const", node.start_byte)
        declarators = code_children(node)
        for declarator in declarators:
            pattern = declarator.child_by_field_name("name")
            if pattern is None:
                self.value(declarator)
            elif declarator.id not in self._with_nodes:
                self._local(declarator, pattern, is_constant)
            elif pattern.type == "identifier":
                code = whole(node) if len(declarators) == 1 else declarator
                self._named(declarator, self.text(pattern), code, is_constant)
            else:
                self._named_parts(declarator, pattern)
        return NOTHING_KNOWN

    def _local(self, declarator: Node, pattern: Node, is_constant: bool) -> None:
        declared = self.written_type(declarator.child_by_field_name("type")) or self.documented_type(
            declarator
        )
        initial = declarator.child_by_field_name("value")
        if initial is None and not declared:
            return
        value = declared
        if initial is not None:
            is_object = pattern.type == "identifier" and unwrapped(initial).type == "object"
            holder = f"{self.scope.name}.{self.text(pattern)}".lstrip(".") if is_object else None
            given = self.within(initial, Context(declared, holder))
            value = (
                self.add(ScriptOp.DECLARED, (declared, given))
                if declared and is_constant
                else declared or given
            )
        is_fixed = is_constant or declared or _is_import(initial)
        for target, number in self.destructure(pattern, value):
            name = self.text(target)
            if name == "require":  # As `createRequire` gives, which is still Node's.
                continue
            self.assign(name, number)
            if is_fixed:
                self.scope.bindings[name] = number

    def _named(self, declarator: Node, name: str, code: Node, is_constant: bool) -> None:
        value, annotation = declarator.child_by_field_name("value"), declarator.child_by_field_name("type")
        wrapped = _wrapped_component(value) if value else None
        kind = NodeKind.FUNCTION if wrapped else kind_of(unwrapped(value)) if value else NodeKind.VARIABLE
        definition = self.define_value(self.scope.name, name, kind, code, self.line(declarator))
        if value and wrapped:
            self.place(wrapped, Context(definition=definition))
            owner, self.recorder.owner = self.recorder.owner, definition.number
            self.written_type(annotation)
            self.value(value)
            self.recorder.owner = owner
            return
        self.initialise(definition, annotation, value, is_constant)
        if (
            value
            and value.type == "assignment_expression"
            and b"module.exports =" in (value.text or b"")[:40]
        ):
            self.export(WHOLE_MODULE, self.symbol(definition))

    def _named_parts(self, declarator: Node, pattern: Node) -> None:
        recorder, line = self.recorder, self.line(declarator)
        variables = {
            name: self.define_value(self.scope.name, name, NodeKind.VARIABLE, declarator, line)
            for name in names_in(pattern)
        }
        holders, recorder.holders = recorder.holders, tuple([v.number for v in variables.values()])
        declared = self.written_type(declarator.child_by_field_name("type"))
        given = self.field(declarator, "value")
        for target, number in self.destructure(pattern, declared or given):
            if variable := variables.get(self.text(target)):
                variable.values += (number,)
        recorder.holders = holders


def declaration_in(statement: Node) -> Node:
    """Without its `export` or `declare`."""
    while statement.type in _AROUND_DECLARATIONS and statement.named_child_count:
        statement = statement.child_by_field_name("declaration") or statement.named_children[0]
    return statement


def declared_name(declaration: Node) -> str:
    name = declaration.child_by_field_name("name")
    if name is None:
        return ""
    return text_of(name) if name.type == "string" else text_of(name).partition(".")[0].strip()


def _is_import(value: Node | None) -> bool:
    """`require("x")` or a property of it, which binds a name as `import` does."""
    while value is not None and value.type == "member_expression":
        value = value.child_by_field_name("object")
    function = value.child_by_field_name("function") if value and value.type == "call_expression" else None
    return (
        function is not None
        and function.type == "identifier"
        and function.text in (b"require", b"createRequire")
    )


def _wrapped_component(value: Node) -> Node | None:
    """The function in `memo(() => ...)` or in `React.memo(forwardRef(function ...))`."""
    value = unwrapped(value)
    is_wrapped = False
    while value.type == "call_expression":
        function, listed = value.child_by_field_name("function"), value.child_by_field_name("arguments")
        arguments = code_children(listed) if listed else []
        if function and function.type == "member_expression":
            function = function.child_by_field_name("property")
        if not (function and arguments and text_of(function) in _COMPONENT_WRAPPERS):
            return None
        value, is_wrapped = unwrapped(arguments[0]), True
    return value if is_wrapped and value.type in FUNCTIONS else None
