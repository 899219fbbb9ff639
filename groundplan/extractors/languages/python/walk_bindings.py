"""Walks what binds names: assignments, lambdas and comprehensions."""

from tree_sitter import Node, Parser

from groundplan.extractors.languages.python.facts import PYTEST_PLUGINS, PythonOp
from groundplan.extractors.languages.python.walk_conditions import ConditionWalker
from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Flag, Op, Use
from groundplan.extractors.languages.shared.recorder import Definition, Recorder
from groundplan.extractors.languages.shared.scopes import Bindings
from groundplan.extractors.languages.shared.walker import code_children, text_of
from groundplan.model.graph import NodeKind

_UNPACKING = frozenset(("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"))
_WRAPPERS = frozenset(("as_pattern_target", "parenthesized_expression"))
_COMPREHENSIONS = {
    "list_comprehension": "list",
    "set_comprehension": "set",
    "dictionary_comprehension": "dict",
    "generator_expression": "iterator",
}


class BindingWalker(ConditionWalker):
    def __init__(self, source: bytes, recorder: Recorder, parser: Parser) -> None:
        super().__init__(source, recorder, parser)
        self.in_function = False
        self.global_names: set[str] = set()
        self.nonlocal_names: set[str] = set()
        self.declared_types: dict[str, int] = {}  # Of the current function's variables.
        self.handlers |= {
            "assignment": self._assignment,
            "augmented_assignment": self._augmented_assignment,
            "named_expression": self._walrus,
            "global_statement": self._global,
            "nonlocal_statement": self._nonlocal,
            "lambda": self._lambda,
            **dict.fromkeys(_COMPREHENSIONS, self._comprehension),
        }

    def assign(self, target: Node, value: int, typed: bool = False) -> None:
        if target.type == "identifier":  # Most are, and this saves the loop.
            self.bind(text_of(target), value)
            return
        pending = [(target, value)]
        while pending:
            target, value = pending.pop()
            kind = target.type
            if kind == "identifier":
                self.bind(text_of(target), value)
            elif kind == "attribute":
                self._set_attribute(target, value, typed)
            elif kind in _UNPACKING:
                pending += self._unpacked(code_children(target), value)
            elif kind in _WRAPPERS:
                pending += [(child, value) for child in code_children(target)]
            elif kind in ("list_splat_pattern", "list_splat"):
                pending += [(child, self.add(Op.OBJECT, (), "list")) for child in code_children(target)]
            else:
                self.recorder.assign(self.value(target), value)

    def bind(self, name: str, value: int) -> None:
        if name in self.global_names:
            variable = self.recorder.declare("", name)
            _add_value(variable, value, typed=False)
            return
        outer = self.scope.outer
        if name in self.nonlocal_names and outer and name in outer.bindings:
            outer.bindings[name] = self.recorder.union((outer.bindings[name], value))
        declared = self.declared_types.get(name)
        if declared is not None and declared != value:
            value = self.add(Op.FIRST_KNOWN, (value, declared))
        self.scope.bind(name, value)

    def _unpacked(self, targets: list[Node], value: int) -> list[tuple[Node, int]]:
        if any(map(self.is_starred, targets)):
            return [(target, self.add(Op.ELEMENT, (value,))) for target in targets]
        return [(target, self.add(Op.ITEM, (value,), str(place))) for place, target in enumerate(targets)]

    def _set_attribute(self, target: Node, value: int, typed: bool) -> None:
        number, line = self.member(target)
        self.recorder.use(Use.READ, number, line)
        _, (receiver,), name = self.expressions[number]
        op, _, class_name = self.expressions[receiver]
        if op in (Op.SELF, Op.SELF_CLASS):
            _add_value(self.recorder.declare(class_name, name), value, typed)
        self.scope.bindings[number] = self.add(Op.FIRST_KNOWN, (value, number))

    def _assignment(self, node: Node) -> int:
        targets = []
        annotation = node.child_by_field_name("type")
        right: Node | None = node
        while right is not None and right.type == "assignment":
            targets.append(right.child(0) or right)
            right = right.child_by_field_name("right")
        if not self.in_function:
            self._define_variables(node, targets, annotation, right)
            return NOTHING_KNOWN
        value = NOTHING_KNOWN if right is None else self.value(right)
        if annotation is not None:
            declared = self.annotated(annotation)
            if targets[0].type == "identifier":
                self.declared_types[text_of(targets[0])] = declared
            value = self.add(Op.FIRST_KNOWN, (declared, value))
        for target in targets:
            self.assign(target, value, typed=annotation is not None)
        return NOTHING_KNOWN

    def _define_variables(
        self, node: Node, targets: list[Node], annotation: Node | None, right: Node | None
    ) -> None:
        """In a module or a class, each assigned name is a node, which depends on what it is assigned."""
        names = [name for target in targets for name in _names_in(target)]
        line = self.line(node)
        variables = [
            self.recorder.define(self.scope.name, name, NodeKind.VARIABLE, node, line) for name in names
        ]
        self.recorder.holders = tuple(variable.number for variable in variables)
        declared = None if annotation is None else self.type_of(annotation)
        is_alias = declared is not None and self.last_name(declared) == "TypeAlias"
        value = NOTHING_KNOWN if right is None else self.type_of(right) if is_alias else self.value(right)
        self.recorder.holders = ()
        if declared is not None and not is_alias:
            value = self.add(Op.FIRST_KNOWN, (self.add(Op.INSTANCE, (declared,)), value))
        for target in targets:
            self.assign(target, value)
        for variable in variables:
            _add_value(variable, self.scope.bindings.get(variable.name, value), typed=declared is not None)
        for variable in variables:
            self.scope.bind(variable.name, self.add(Op.SYMBOL, (), variable.qualified_name))
        if right is not None and self.scope is self.module:
            self._note_module_list(names, right)

    def _note_module_list(self, names: list[str], value: Node) -> None:
        if names == ["__all__"]:
            self.export(value)
        elif names == ["pytest_plugins"]:
            self.recorder.lists[PYTEST_PLUGINS] = tuple(filter(None, self.strings_in(value)))

    def _augmented_assignment(self, node: Node) -> int:
        target, right = node.named_children[0], node.named_children[-1]
        before = self.value(target)
        op, _, name = self.expressions[before]
        variable = self.recorder.definitions.get(name) if op == Op.SYMBOL and not self.in_function else None
        if variable is not None:
            self.recorder.define(variable.parent, variable.name, NodeKind.VARIABLE, node, self.line(node))
            self.recorder.holders = (variable.number,)
            self._note_module_list([name], right)
        operator = node.child_by_field_name("operator")
        after = self.add(
            PythonOp.OPERATOR, (before, self.value(right)), operator.type[:-1] if operator else ""
        )
        self.recorder.holders = ()
        if variable is None and target.type == "identifier":
            self.bind(text_of(target), self.add(Op.FIRST_KNOWN, (after, before)))
        return NOTHING_KNOWN

    def _walrus(self, node: Node) -> int:
        value = self.field(node, "value")
        scope = self.scope
        while self.scope.outer and self.scope.outer.definition is scope.definition:  # Out of comprehensions.
            self.scope = self.scope.outer
        self.bind(text_of(node.named_children[0]), value)
        self.scope = scope
        return value

    def _global(self, node: Node) -> int:
        if self.in_function:
            self.global_names.update(map(text_of, code_children(node)))
        return NOTHING_KNOWN

    def _nonlocal(self, node: Node) -> int:
        self.nonlocal_names.update(map(text_of, code_children(node)))
        return NOTHING_KNOWN

    def _lambda(self, node: Node) -> int:
        parameters = node.child_by_field_name("parameters")
        own: Bindings = {}
        for parameter in code_children(parameters) if parameters else ():
            self.field(parameter, "value")
            own[text_of(next(iter(parameter.named_children), parameter))] = NOTHING_KNOWN
        outer = self.scope.bindings
        self.scope.bindings = outer | own
        result = self.field(node, "body")
        self.scope.bindings = outer
        return self.add(Op.CALLABLE, (result,))

    def _comprehension(self, node: Node) -> int:
        body, *clauses = code_children(node)
        outer, scope = self.scope, self.scope.branch_off()
        self.scope = scope
        for clause in clauses:
            if clause.type == "for_in_clause":
                element = self.add(Op.ELEMENT, (self.field(clause, "right"),))
                self.assign(clause.named_children[0], element)
            else:
                for condition in code_children(clause):
                    self.value(condition)
                    self.narrow(condition, holds=True)
        parts = tuple(self.values(body)) if body.type == "pair" else (self.value(body),)
        self.scope = outer
        return self.add(Op.OBJECT, parts, _COMPREHENSIONS[node.type])


def _add_value(variable: Definition, value: int, typed: bool) -> None:
    """A written type outranks whatever else is assigned."""
    if variable.kind is not NodeKind.VARIABLE or variable.flags & Flag.TYPED:
        return
    variable.values = (value,) if typed else (*variable.values, value)
    variable.flags |= Flag.TYPED if typed else 0


def _names_in(target: Node) -> list[str]:
    names, pending = [], [target]
    while pending:
        node = pending.pop()
        if node.type == "identifier":
            names.append(text_of(node))
        elif node.type in _UNPACKING or node.type == "list_splat_pattern":
            pending += reversed(node.named_children)
    return names
