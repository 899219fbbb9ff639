"""Walks conditions, which narrow the types of names where they hold."""

from tree_sitter import Node, Parser

from groundplan.extractors.languages.python.facts import PythonOp
from groundplan.extractors.languages.python.walk_calls import CallWalker
from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Op
from groundplan.extractors.languages.shared.recorder import Recorder
from groundplan.extractors.languages.shared.walker import code_children, text_of

_MAY_BE_UNION = (Op.INSTANCE, Op.UNION, Op.FIRST_KNOWN, PythonOp.EXCLUDED)
_MAX_CONDITION_DEPTH = 20


class ConditionWalker(CallWalker):
    def __init__(self, source: bytes, recorder: Recorder, parser: Parser) -> None:
        super().__init__(source, recorder, parser)
        self.handlers |= {
            "boolean_operator": self._boolean,
            "conditional_expression": self._conditional,
            "assert_statement": self._assert,
        }

    def narrow(self, condition: Node, holds: bool, depth: int = 0) -> None:
        """Apply what is known where a condition, already walked, is true or is false."""
        kind = condition.type
        if kind == "call":
            self._narrow_by_call(condition, holds)
        elif depth < _MAX_CONDITION_DEPTH and kind in ("not_operator", "parenthesized_expression"):
            for inner in code_children(condition):
                self.narrow(inner, holds != (kind == "not_operator"), depth + 1)
        elif depth < _MAX_CONDITION_DEPTH and kind == "boolean_operator" and _is_and(condition) == holds:
            for inner in code_children(condition):
                self.narrow(inner, holds, depth + 1)

    def _narrow_by_call(self, call: Node, holds: bool) -> None:
        parts = call.named_children
        test = parts[0].text if parts[0].type == "identifier" else None
        if test not in (b"isinstance", b"issubclass") or len(arguments := code_children(parts[-1])) != 2:
            return
        subject, classes = arguments
        if subject.type == "named_expression":
            subject = subject.named_children[0]
        if subject.type not in ("identifier", "attribute"):
            return
        # Walking these again records the same uses, which count once.
        narrowed = self.value(classes)
        if test == b"isinstance":
            narrowed = self.add(Op.INSTANCE, (narrowed,))
        key = text_of(subject) if subject.type == "identifier" else self.member(subject)[0]
        if holds:
            self.scope.bindings[key] = narrowed
        elif (before := self.scope.bindings.get(key)) and self.expressions[before][0] in _MAY_BE_UNION:
            self.scope.bindings[key] = self.add(PythonOp.EXCLUDED, (before, narrowed))

    def _assuming(self, condition: Node, holds: bool, node: Node) -> int:
        """Walk an expression that only runs where a condition is true, or false."""
        before = self.scope.bindings
        self.scope.bindings = dict(before)
        self.narrow(condition, holds)
        narrowed = dict(self.scope.bindings)
        number = self.value(node)
        assigned = {key: value for key, value in self.scope.bindings.items() if narrowed.get(key) != value}
        self.scope.bindings = before | assigned if assigned else before
        return number

    def _boolean(self, node: Node) -> int:
        left, right = node.named_children[0], node.named_children[-1]
        first = self.value(left)
        second = self._assuming(left, _is_and(node), right)
        return second if _is_and(node) else self.recorder.union((first, second))

    def _conditional(self, node: Node) -> int:
        parts = code_children(node)
        if len(parts) != 3:
            return self.children(node)
        self.value(parts[1])
        return self.recorder.union(
            [self._assuming(parts[1], holds, parts[at]) for holds, at in ((True, 0), (False, 2))]
        )

    def _assert(self, node: Node) -> int:
        self.children(node)
        self.narrow(node.named_children[0], holds=True)
        return NOTHING_KNOWN


def _is_and(node: Node) -> bool:
    operator = node.child_by_field_name("operator")
    return operator is not None and operator.type == "and"
