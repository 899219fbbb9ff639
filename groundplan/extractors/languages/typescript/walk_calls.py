"""Walks calls, `new`, JSX, and the calls that load modules."""

import re

from tree_sitter import Node

from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Import, Op, Use
from groundplan.extractors.languages.shared.recorder import Definition, Recorder
from groundplan.extractors.languages.shared.scopes import Scope
from groundplan.extractors.languages.shared.shapes import ends
from groundplan.extractors.languages.shared.walker import code_children
from groundplan.extractors.languages.typescript.facts import BY_REQUIRE, ScriptOp, ScriptUse
from groundplan.extractors.languages.typescript.walk_names import Context
from groundplan.extractors.languages.typescript.walk_tests import TestWalker
from groundplan.model.graph import Trait

_NAMES_A_MODULE = frozenset(
    (
        *("require.resolve", "jest.mock", "jest.doMock", "jest.requireActual", "vi.mock", "vi.doMock"),
        *("vitest.vi.mock", "vitest.vi.doMock", "vi.importActual", "vitest.vi.importActual"),
    )
)
_SCRIPT_PATH = re.compile(r"\.\.?/.*\.[cm]?[jt]sx?")
_LAST_NAMES = frozenset(name.rpartition(".")[2] for name in _NAMES_A_MODULE)


class CallWalker(TestWalker):
    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self.handlers |= {
            "call_expression": self._call,
            "new_expression": self._new,
            "jsx_opening_element": self._element,
            "jsx_self_closing_element": self._element,
            "jsx_closing_element": lambda node: NOTHING_KNOWN,
        }

    def _callee(self, node: Node) -> int:
        kind = node.type
        if kind == "identifier":
            return self.name(node)
        if kind == "member_expression":
            return self.member(node)
        return self.activation.base if kind == "super" else self.value(node)

    def _call(self, node: Node) -> int:
        function, listed = ends(node, 2, "function", "arguments")
        if function is None or listed is None:
            return self.children(node)
        arguments = code_children(listed) if listed.type == "arguments" else [listed]
        prefix = function.type
        if prefix == "import":
            return self._dynamic_import(node, arguments)
        # The grammar reads `await f<T>()` as `(await f)<T>()`, and likewise with `!`.
        if prefix in ("await_expression", "unary_expression") and function.named_child_count:
            function = function.named_children[-1]
        callee = self._callee(function)
        op, _, name = self.expressions[callee]
        if op == Op.NAME and name == "require" and len(arguments) == 1:
            return self._require(node, arguments[0])
        block = self.test_block(node, callee, arguments) if arguments else None
        if block:
            return self._in_block(block, node, function, callee, arguments)
        call = self._apply(node, function, callee, arguments)
        if op <= Op.MEMBER and arguments:
            self.note_call(node, callee, arguments, call)
        return self.add(ScriptOp.AWAITED, (call,)) if prefix == "await_expression" else call

    def _new(self, node: Node) -> int:
        class_, listed = node.child_by_field_name("constructor"), node.child_by_field_name("arguments")
        if class_ is None:
            return self.children(node)
        arguments = code_children(listed) if listed else []
        call = self._apply(node, class_, self._callee(class_), arguments)
        if len(arguments) == 2 and self.source.startswith(b"import.meta.url", arguments[1].start_byte):
            # `new URL("./job.ts", import.meta.url)` is how a worker is loaded.
            specifier = self.literal_text(self.expressions[call][1][1]) or ""
            if _SCRIPT_PATH.fullmatch(specifier):
                self.recorder.imports.append(Import(specifier, (), self.line(node), (Trait.DYNAMIC,)))
        return self.add(ScriptOp.NEW, (call,))

    def _apply(self, node: Node, function: Node, callee: int, arguments: list[Node]) -> int:
        types = self.type_arguments(node) if node.child_count > 2 else ()
        operands = [self.add(ScriptOp.INSTANTIATED, (callee, *types)) if types else callee]
        if wanted := self.context_of(node).expected:
            operands[0] = self.add(ScriptOp.RETURNING, (operands[0], wanted))
        for argument in arguments:
            if self.takes_context(argument):
                expected = self.add(ScriptOp.EXPECTED, (self.add(Op.CALL, tuple(operands)),))
                operands.append(self.within(argument, Context(expected)))
            else:
                operands.append(self.value(argument))
        call = self.add(Op.CALL, tuple(operands))
        site = self.add(Op.CALL, (callee, *operands[1:])) if operands[0] != callee else call
        self.recorder.use(Use.CALL, site, self.last_line(function))
        return call

    def _in_block(
        self, block: Definition, node: Node, function: Node, callee: int, arguments: list[Node]
    ) -> int:
        recorder = self.recorder
        saved = self.scope, recorder.owner, recorder.holders
        self.scope, recorder.owner, recorder.holders = Scope(recorder, block, self.scope), block.number, ()
        self._apply(node, function, callee, arguments)
        self.scope, recorder.owner, recorder.holders = saved
        return NOTHING_KNOWN

    def note_call(self, node: Node, callee: int, arguments: list[Node], call: int) -> None:
        """Calls that say something of their arguments."""
        name = self.expressions[callee][2]
        first, *others = self.expressions[call][1][1:]
        if name in _LAST_NAMES and self.dotted(callee) in _NAMES_A_MODULE:
            if specifier := self.literal_text(first):
                self.recorder.imports.append(Import(specifier, (), self.line(node), (Trait.DYNAMIC,)))
        elif name == "inherits" and others and (heir := self.definition_of(first)) and heir.number:
            self.inherit(heir, others[0], others[0], self.line(node))
        elif name.startswith("assert") and node.parent and node.parent.type == "expression_statement":
            self.note_assertion(arguments[0], first, call)
        elif not others:
            self.note_test(node, arguments[0], first, call)

    def _dynamic_import(self, node: Node, arguments: list[Node]) -> int:
        values = [self.value(argument) for argument in arguments]
        specifier = (self.literal_text(values[0]) if values else None) or ""
        traits = (Trait.TYPE_ONLY,) if self.in_type else (Trait.DYNAMIC, *self._laziness())
        if not self.comment_line:
            self.recorder.imports.append(Import(specifier, (), self.line(node), traits))
        module = self.add(Op.MODULE, (), specifier) if specifier else NOTHING_KNOWN
        return module if self.in_type else self.add(Op.OBJECT, (module,), "Promise")

    def _require(self, node: Node, argument: Node) -> int:
        specifier = self.literal_text(self.value(argument)) or ""
        self.recorder.imports.append(Import(specifier, BY_REQUIRE, self.line(node), self._laziness()))
        return self.add(ScriptOp.REQUIRED, (), specifier) if specifier else NOTHING_KNOWN

    def _laziness(self) -> tuple[Trait, ...]:
        return (Trait.LAZY,) if self.activation.is_function else ()

    def _element(self, node: Node) -> int:
        tag = node.child_by_field_name("name")
        is_component = tag is not None and (
            tag.type == "member_expression" or (tag.type == "identifier" and not self.text(tag)[:1].islower())
        )
        component = self._callee(tag) if tag and is_component else NOTHING_KNOWN
        if is_component:
            self.recorder.use(ScriptUse.RENDER, component, self.line(node))
        self.type_arguments(node)
        for attribute in node.children_by_field_name("attribute"):
            key, *given = code_children(attribute) or [attribute]
            if attribute.type != "jsx_attribute":
                self.value(key)
            for part in given:
                self._attribute(component, self.text(key), part)
        return NOTHING_KNOWN

    def _attribute(self, component: int, name: str, given: Node) -> None:
        for value in code_children(given) if given.type == "jsx_expression" else [given]:
            if component and self.takes_context(value):
                props = self.add(ScriptOp.EXPECTED, (self.add(Op.CALL, (component,)),))
                self.within(value, Context(self.add(Op.MEMBER, (props,), name)))
            else:
                self.value(value)
