"""Walks control flow, so that a name has the values that can reach the place where it is used."""

from tree_sitter import Node, Parser

from groundplan.extractors.languages.python.facts import PythonOp
from groundplan.extractors.languages.python.walk_imports import ImportWalker
from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Op, Use
from groundplan.extractors.languages.shared.recorder import Recorder
from groundplan.extractors.languages.shared.scopes import Bindings
from groundplan.extractors.languages.shared.walker import code_children, text_of
from groundplan.model.graph import Trait

_LEAVING = frozenset(("return_statement", "raise_statement", "continue_statement"))


class FlowWalker(ImportWalker):
    def __init__(self, source: bytes, recorder: Recorder, parser: Parser) -> None:
        super().__init__(source, recorder, parser)
        self.returned: list[int] = []
        self.yielded: list[int] = []
        self.handlers |= {
            "block": self.block,
            "if_statement": self._if,
            "for_statement": self._loop,
            "while_statement": self._loop,
            "try_statement": self._try,
            "with_item": self._with_item,
            "match_statement": self._match,
            "return_statement": self._return,
            "yield": self._yield,
        }

    def block(self, node: Node) -> int:
        for statement in node.named_children:
            if statement.type != "expression_statement":
                self.value(statement)
            else:
                only = statement.child(0) if statement.child_count == 1 else None
                for part in (only,) if only else statement.named_children:
                    # A docstring does nothing.
                    if part.type != "string" or part.named_child_count > 3:
                        self.value(part)
            if self.postponed:  # Saves a call per statement.
                self.catch_up()
        return NOTHING_KNOWN

    def _branch(self, block: Node | None, ends: list[Bindings]) -> None:
        """Walk one alternative, and keep its bindings if the code after it can be reached from it."""
        if block is not None:
            self.value(block)
        last = block.child(block.child_count - 1) if block and block.child_count else None
        while last and last.is_extra:
            last = last.prev_named_sibling
        if not last or last.type not in _LEAVING:
            ends.append(self.scope.bindings)

    def _if(self, node: Node) -> int:
        scope, traits = self.scope, self.import_traits
        ends: list[Bindings] = []
        otherwise = None
        for clause in (node, *node.children_by_field_name("alternative")):
            condition = clause.child_by_field_name("condition")
            if condition is None:
                otherwise = clause.child_by_field_name("body")
                break
            only_for_checkers = self.last_name(self.value(condition)).endswith("TYPE_CHECKING")
            before = scope.bindings
            scope.bindings = dict(before)
            self.narrow(condition, holds=True)
            self.import_traits = tuple(sorted({*traits, Trait.TYPE_ONLY})) if only_for_checkers else traits
            self._branch(clause.child_by_field_name("consequence"), ends)
            scope.bindings, self.import_traits = before, traits
            self.narrow(condition, holds=False)
        self._branch(otherwise, ends)
        scope.join(ends)
        return NOTHING_KNOWN

    def _loop(self, node: Node) -> int:
        condition, target = node.child_by_field_name("condition"), node.child_by_field_name("left")
        source = self.field(node, "right" if target else "condition")
        ends = [dict(self.scope.bindings)]
        if target is not None:
            self.assign(target, self.add(Op.ELEMENT, (source,)))
        elif condition is not None:
            self.narrow(condition, holds=True)
        self.field(node, "body")
        self.scope.join([*ends, self.scope.bindings])
        self.field(node, "alternative")
        return NOTHING_KNOWN

    def _try(self, node: Node) -> int:
        scope = self.scope
        before = dict(scope.bindings)
        self.field(node, "body")
        clauses = code_children(node)[1:]
        succeeded = scope.bindings
        scope.join([before, succeeded])
        interrupted = scope.bindings
        ends: list[Bindings] = []
        scope.bindings = succeeded
        self._branch(
            next((c.child_by_field_name("body") for c in clauses if c.type == "else_clause"), None), ends
        )
        for clause in clauses:
            if clause.type not in ("else_clause", "finally_clause"):
                scope.bindings = dict(interrupted)
                self._except(clause, ends)
        scope.join(ends)
        for clause in clauses:
            if clause.type == "finally_clause":
                self.children(clause)
        return NOTHING_KNOWN

    def _except(self, clause: Node, ends: list[Bindings]) -> None:
        for part in code_children(clause):
            if part.type == "block":
                self._branch(part, ends)
            elif part.type == "as_pattern":
                self.assign(part.named_children[-1], self.annotated(part.named_children[0]))
            else:
                self.value(part)

    def _with_item(self, node: Node) -> int:
        for part in code_children(node):
            while part.type == "parenthesized_expression" and part.named_child_count == 1:
                part = part.named_children[0]
            if part.type == "as_pattern":
                self.assign(
                    part.named_children[-1], self.add(PythonOp.ENTER, (self.value(part.named_children[0]),))
                )
            else:
                self.value(part)
        return NOTHING_KNOWN

    def _match(self, node: Node) -> int:
        scope = self.scope
        subjects = node.children_by_field_name("subject")
        matched = [self.value(subject) for subject in subjects]
        before = scope.bindings
        ends = [before]
        body = node.child_by_field_name("body")
        for case in code_children(body) if body else ():
            scope.bindings = dict(before)
            for pattern in code_children(case):
                if pattern.type == "case_pattern":
                    narrowed = self._pattern(pattern, matched[0] if len(matched) == 1 else NOTHING_KNOWN)
                    if len(subjects) == 1 and subjects[0].type == "identifier":
                        scope.bindings[text_of(subjects[0])] = narrowed
                elif pattern.type != "block":
                    self.value(pattern)
            self._branch(case.child_by_field_name("consequence"), ends)
        scope.join(ends)
        return NOTHING_KNOWN

    def _pattern(self, node: Node, subject: int) -> int:
        """Bind what a pattern captures, and give what the subject is where it matches."""
        parts = code_children(node)
        kind = node.type
        if kind in ("case_pattern", "union_pattern"):
            return self.recorder.union([self._pattern(part, subject) for part in parts] or [subject])
        if kind == "as_pattern":
            subject = self._pattern(parts[0], subject)
            self.bind(text_of(parts[-1]), subject)
        elif kind == "class_pattern":
            subject = self.add(Op.INSTANCE, (self._dotted_value(parts[0]),))
            for part in parts[1:]:
                self._pattern(part, NOTHING_KNOWN)
        elif kind == "dotted_name" and len(parts) > 1:
            self._dotted_value(node)
        elif kind in ("dotted_name", "splat_pattern") and parts:
            self.bind(text_of(parts[0]), subject if kind == "dotted_name" else NOTHING_KNOWN)
        else:
            for part in parts:
                self._pattern(part, NOTHING_KNOWN)
        return subject

    def _dotted_value(self, node: Node) -> int:
        first, *rest = code_children(node)
        number = self.value(first)
        for part in rest:
            number = self.add(Op.MEMBER, (number,), text_of(part))
            self.recorder.use(Use.READ, number, self.line(part))
        return number

    def _return(self, node: Node) -> int:
        self.returned += self.values(node)
        return NOTHING_KNOWN

    def _yield(self, node: Node) -> int:
        value = next(iter(self.values(node)), self.add(Op.NONE))
        delegates = any(child.type == "from" for child in node.children)
        self.yielded.append(self.add(Op.ELEMENT, (value,)) if delegates else value)
        return NOTHING_KNOWN
