"""Walks conditions, and narrows the variables that they test."""

from msgspec import Struct
from tree_sitter import Node

from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Op
from groundplan.extractors.languages.shared.recorder import Recorder
from groundplan.extractors.languages.shared.shapes import operation
from groundplan.extractors.languages.shared.walker import code_children
from groundplan.extractors.languages.typescript.facts import ScriptOp
from groundplan.extractors.languages.typescript.walk_expressions import ExpressionWalker
from groundplan.extractors.languages.typescript.walk_names import NO_CONTEXT, Context

_LEAVE_THE_FUNCTION = ("return_statement", "throw_statement")
_EXITS = (*_LEAVE_THE_FUNCTION, "continue_statement", "break_statement")


class Test(Struct, frozen=True, gc=False):
    subject: str | int  # A local's name, or the expression of a property.
    op: int
    evidence: tuple[int, ...]
    tag: str = ""  # The property that is compared.


class Outcomes(Struct, frozen=True, gc=False):
    """What holds where a condition is true, and where it is false."""

    if_true: tuple[Test, ...] = ()
    if_false: tuple[Test, ...] = ()

    def negated(self) -> "Outcomes":
        return Outcomes(self.if_false, self.if_true)


_NO_OUTCOMES = Outcomes()


class ConditionWalker(ExpressionWalker):
    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self._outcomes: dict[int, Outcomes] = {}  # By node.
        self.handlers |= {
            "binary_expression": self._binary,
            "unary_expression": self._unary,
            "ternary_expression": self._ternary,
            "if_statement": self._if,
            "while_statement": self._while,
        }

    def note_test(self, condition: Node, subject: Node, value: int, evidence: int) -> None:
        if key := self._key(subject, value):
            self._outcomes[condition.id] = Outcomes(
                (Test(key, ScriptOp.NARROWED, (evidence,)),), (Test(key, ScriptOp.EXCLUDED, (evidence,)),)
            )

    def note_assertion(self, subject: Node, value: int, call: int) -> None:
        if key := self._key(subject, value):
            self.assume((Test(key, ScriptOp.NARROWED, (call,)),))

    def compared(self, property_: Node, value: int, tags: tuple[int, ...]) -> Outcomes:
        """What `shape.kind` being one of some texts or constants says of `shape`."""
        op, operands, name = self.expressions[value]
        subject = property_.child_by_field_name("object") if op == Op.MEMBER else None
        key = subject and self._key(subject, operands[0])
        if not key or any(self.expressions[tag][0] not in (Op.STRING, Op.MEMBER) for tag in tags):
            return _NO_OUTCOMES
        return Outcomes(
            (Test(key, ScriptOp.TAGGED, tags, name),), (Test(key, ScriptOp.NOT_TAGGED, tags, name),)
        )

    def _key(self, subject: Node, value: int) -> str | int | None:
        if subject.type == "identifier":
            return self.text(subject)
        is_property = subject.type == "member_expression" and self.expressions[value][0] == Op.MEMBER
        return value if is_property else None

    def _tested(self, node: Node, field: str) -> Outcomes:
        """Walk the condition in a field."""
        condition = node.child_by_field_name(field)
        if condition is None:
            return _NO_OUTCOMES
        self.value(condition)
        return self._outcomes_of(condition)

    def _outcomes_of(self, node: Node) -> Outcomes:
        while node.type == "parenthesized_expression" and node.named_child_count:
            node = node.named_children[0]
        return self._outcomes.pop(node.id, _NO_OUTCOMES)

    def assume(self, tests: tuple[Test, ...]) -> None:
        """Go on in a scope where the tests hold. The block or the branch around restores its own."""
        if not tests:
            return
        self.scope = self.scope.branch_off()
        for test in tests:
            subject = test.subject
            value = self.scope.find(subject) if isinstance(subject, str) else self.narrowed(subject)
            # A named variable stays itself, so that reading it is still a use of it.
            if value is None or self.expressions[value][0] in (Op.SYMBOL, Op.IMPORTED):
                continue
            if value or not test.tag:
                self.scope.bindings[subject] = self.add(test.op, (value, *test.evidence), test.tag)

    def _given(self, tests: tuple[Test, ...], node: Node | None, context: Context = NO_CONTEXT) -> int:
        if node is None:
            return NOTHING_KNOWN
        outer = self.scope
        self.assume(tests)
        number = self.within(node, context)
        self.scope = outer
        return number

    def _binary(self, node: Node) -> int:
        context = Context(self.context_of(node).expected)
        left, operator, right = operation(node)
        if not (left and operator and right):
            return self.children(node)
        first = self.value(left)
        if operator in ("&&", "||", "??"):
            before = self._outcomes_of(left)
            is_and = operator == "&&"
            second = self._given(before.if_true if is_and else before.if_false, right, context)
            after = self._outcomes_of(right)
            if is_and:
                self._outcomes[node.id] = Outcomes(if_true=before.if_true + after.if_true)
                return second
            self._outcomes[node.id] = Outcomes(if_false=before.if_false + after.if_false)
            return self.recorder.union((first, second))
        second = self.value(right)
        if operator == "instanceof":
            instance = self.add(ScriptOp.NEW, (self.add(Op.CALL, (second,)),))
            self.note_test(node, left, first, instance)
        elif operator in ("===", "=="):
            self._outcomes[node.id] = self.compared(left, first, (second,))
        elif operator in ("!==", "!="):
            self._outcomes[node.id] = self.compared(left, first, (second,)).negated()
        return (
            self.add(Op.TEMPLATE, (first, second)) if operator == "+" else self.add(Op.OBJECT, (), "Number")
        )

    def _unary(self, node: Node) -> int:
        outcomes = self._tested(node, "argument")
        if outcomes is not _NO_OUTCOMES and node.children[0].type == "!":
            self._outcomes[node.id] = outcomes.negated()
        return self.add(Op.OBJECT, (), "Boolean")

    def _branches(self, node: Node, context: Context) -> tuple[Outcomes, int, int]:
        outcomes = self._tested(node, "condition")
        first, assigned = self._branch(outcomes.if_true, node.child_by_field_name("consequence"), context)
        second, others = self._branch(outcomes.if_false, node.child_by_field_name("alternative"), context)
        for subject in assigned + others:
            self.widen(subject)
        return outcomes, first, second

    def _branch(
        self, tests: tuple[Test, ...], node: Node | None, context: Context
    ) -> tuple[int, list[str | int]]:
        """Its value, and what it assigns that the code after it sees. The other branch sees none of that."""
        start = len(self.widened)
        value = self._given(tests, node, context)
        assigned = []
        while len(self.widened) > start:
            bindings, subject, narrowed = self.widened.pop()
            bindings[subject] = narrowed
            assigned.append(subject)
        return value, [] if assigned and exits(node, _LEAVE_THE_FUNCTION) else assigned

    def _ternary(self, node: Node) -> int:
        return self.recorder.union(self._branches(node, Context(self.context_of(node).expected))[1:])

    def _if(self, node: Node) -> int:
        outcomes = self._branches(node, NO_CONTEXT)[0]
        if outcomes.if_false and exits(node.child_by_field_name("consequence")):
            self.assume(outcomes.if_false)
        return NOTHING_KNOWN

    def _while(self, node: Node) -> int:
        return self._given(self._tested(node, "condition").if_true, node.child_by_field_name("body"))


def exits(branch: Node | None, statements: tuple[str, ...] = _EXITS) -> bool:
    if branch and branch.type == "statement_block":
        branch = next(reversed(code_children(branch)), None)
    return branch is not None and branch.type in statements
