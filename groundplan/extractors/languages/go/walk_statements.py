"""Walks the statements of a function. A variable keeps the type that it was declared with."""

from msgspec.structs import replace
from tree_sitter import Node

from groundplan.extractors.languages.go.facts import REASSIGNED, GoOp
from groundplan.extractors.languages.go.walk_expressions import ExpressionWalker
from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Op, Signature
from groundplan.extractors.languages.shared.recorder import Recorder
from groundplan.extractors.languages.shared.scopes import Scope
from groundplan.extractors.languages.shared.shapes import ends
from groundplan.extractors.languages.shared.walker import code_children

MAX_ASSIGNMENTS = 8

_SCOPES = (
    "block",
    "if_statement",
    "for_statement",
    "expression_switch_statement",
    "expression_case",
    "default_case",
    "communication_case",
)


class StatementWalker(ExpressionWalker):
    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self._returned: list[int] = []
        self.handlers |= dict.fromkeys(_SCOPES, self._scoped)
        self.handlers |= {
            "func_literal": lambda node: self.add(GoOp.CLOSURE, (self.callable(self.closure(node)),)),
            "short_var_declaration": self._assignment,
            "assignment_statement": self._assignment,
            "receive_statement": self._assignment,
            "return_statement": self._return,
            "range_clause": self._range,
            "type_switch_statement": self._type_switch,
            "var_spec": self._variables,
            "const_declaration": self._constants,
        }

    def function(self, node: Node, is_named: bool = True) -> Signature:
        """Parameters and the body's own variables share the current scope."""
        signature = self.signature(node, binds=True)
        function = self.recorder.owner_name if is_named else ""
        values = tuple(
            self.recorder.parameter(function, name, position, value)
            for position, (name, value) in enumerate(zip(signature.names, signature.values, strict=True))
        )
        self.scope.bindings.update(zip(signature.names, values, strict=True))
        signature = replace(signature, values=values)
        around, self._returned = self._returned, []
        if body := node.child_by_field_name("body"):
            self.children(body)
        returned, self._returned = self._returned, around
        op, operands, _ = self.expressions[signature.result]
        if returned and op == Op.INSTANCE and self.expressions[operands[0]] == (Op.NAME, (), "string"):
            # The text may be an address or a topic.
            result = self.add(Op.FIRST_KNOWN, (signature.result, self.recorder.union(returned)))
            return replace(signature, result=result)
        if len(returned) == 1 and op == Op.INSTANCE:
            return replace(signature, result=self.recorder.holding(signature.result, returned[0]))
        return signature

    def _return(self, node: Node) -> int:
        for results in node.named_children:
            self._returned += self.values(results)
        return NOTHING_KNOWN

    def closure(self, node: Node) -> Signature:
        around = self.scope
        self.scope = around.branch_off()
        signature = self.function(node, is_named=False)
        self.scope = around
        return signature

    def declare(self, spec: Node, names: list[Node], repeated: Node) -> None:
        """The variables or constants of `spec`, whose type and values are written in `repeated`."""
        values = self.declared_values(repeated, len(names))
        self.scope.bindings.update(zip(map(self.text, names), values, strict=True))

    def declared_values(self, spec: Node, count: int) -> list[int]:
        typed = self.typed(spec)
        written = spec.child_by_field_name("value")
        if written is None:
            return [typed] * count
        values = self._spread(written, count)
        return [self.add(Op.FIRST_KNOWN, (typed, value)) for value in values] if typed else values

    def _scoped(self, node: Node) -> int:
        around = self.scope
        self.scope = around.branch_off()
        self.children(node)
        self.scope = around
        return NOTHING_KNOWN

    def _variables(self, spec: Node) -> int:
        self.declare(spec, _names(spec), spec)
        return NOTHING_KNOWN

    def _constants(self, node: Node) -> int:
        repeated = None
        for spec in code_children(node):
            if repeated is None or spec.child_by_field_name("value"):
                repeated = spec
            self.declare(spec, _names(spec), repeated)
        return NOTHING_KNOWN

    def _spread(self, right: Node, count: int) -> list[int]:
        """What each of `count` targets is given."""
        sources = code_children(right) if right.type == "expression_list" else [right]
        values = [self.value(source) for source in sources]
        if len(values) == count:
            return values
        if len(values) != 1:
            return [NOTHING_KNOWN] * count
        if sources[0].type in ("index_expression", "type_assertion_expression", "unary_expression"):
            return [values[0], *[self.boolean] * count][:count]
        return [self.add(Op.ITEM, (values[0],), str(position)) for position in range(count)]

    def _assignment(self, node: Node) -> int:
        left, right = ends(node, 3, "left", "right")
        if left is None or right is None:
            return self.children(node)
        targets = code_children(left)
        operator = ":=" if node.type == "short_var_declaration" else _operator(node)
        self._assign(targets, operator, self._spread(right, len(targets)))
        return NOTHING_KNOWN

    def _range(self, node: Node) -> int:
        ranged = (self.field(node, "right"),)
        if left := node.child_by_field_name("left"):
            values = [self.add(GoOp.RANGE_KEY, ranged), self.add(Op.ELEMENT, ranged)]
            self._assign(code_children(left), _operator(node), values)
        return NOTHING_KNOWN

    def _assign(self, targets: list[Node], operator: str, values: list[int]) -> None:
        for target, value in zip(targets, values, strict=False):
            if target.type != "identifier":
                self.recorder.assign(self.value(target), value)
            elif (name := self.text(target)) == "_":
                continue
            elif operator == ":=" and name not in self.scope.bindings:
                self.scope.bindings[name] = value
            elif holder := self._holder(name):
                holder.bindings[name] = self._reassigned(holder.bindings[name], operator, value)
            else:
                self.recorder.assign(self.mention(target), value)

    def _holder(self, name: str) -> Scope | None:
        """The scope of a local variable."""
        scope = self.scope
        while scope.outer is not None and name not in scope.bindings:
            scope = scope.outer
        return None if scope is self.module else scope

    def _reassigned(self, before: int, operator: str, value: int) -> int:
        op, operands, text = self.expressions[before]
        if operator == "+=":
            value = self.add(Op.TEMPLATE, (before, value))
        elif operator not in ("=", ":="):
            return before
        earlier = operands if op == Op.UNION and text == REASSIGNED else (before,)
        if len(earlier) > MAX_ASSIGNMENTS:
            value = NOTHING_KNOWN
        return before if value in earlier else self.add(Op.UNION, (*earlier, value), REASSIGNED)

    def _type_switch(self, node: Node) -> int:
        around = self.scope
        header = self.scope = around.branch_off()
        self.field(node, "initializer")
        subject = self.field(node, "value")
        alias = node.child_by_field_name("alias")
        for case in node.named_children:
            if case.type not in ("type_case", "default_case"):
                continue
            self.scope = header.branch_off()
            written = [n for n in case.children_by_field_name("type") if n.is_named and self.text(n) != "nil"]
            types = [self.value(type_) for type_ in written]
            if alias:
                is_narrowed = len(types) == 1 and not any(part.type == "," for part in case.children)
                self.scope.bindings[self.text(alias)] = self.instance(types[0]) if is_narrowed else subject
            for body in case.named_children:
                if body.type == "statement_list":
                    self.value(body)
        self.scope = around
        return NOTHING_KNOWN


def _names(spec: Node) -> list[Node]:
    return [name for name in spec.children_by_field_name("name") if name.is_named]


def _operator(node: Node) -> str:
    for part in node.children:
        if not part.is_named:
            return part.type
    return ""
