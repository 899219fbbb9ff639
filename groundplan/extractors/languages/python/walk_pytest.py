"""Walks what makes a function a test or a fixture, and what it asks of pytest."""

from typing import NamedTuple

from tree_sitter import Node

from groundplan.extractors.languages.python.facts import (
    AUTOUSE,
    CLASS_HOOKS_OF,
    PythonFlag,
    PythonOp,
    renamed_fixture,
)
from groundplan.extractors.languages.python.walk_calls import CallWalker
from groundplan.extractors.languages.python.walk_parameters import Parameter, ParameterWalker
from groundplan.extractors.languages.shared.facts import Flag, Op, Use
from groundplan.extractors.languages.shared.recorder import Definition, Recorder
from groundplan.extractors.languages.shared.walker import code_children, text_of
from groundplan.model.graph import Mark, NodeKind

_CLASS_HOOKS = frozenset(
    """
    setUp tearDown asyncSetUp asyncTearDown setUpClass tearDownClass setUpTestData
    setup_method teardown_method setup_class teardown_class
    """.split()
)


class PytestMarks(NamedTuple):
    is_fixture: bool = False
    name: str = ""  # Of a fixture that is not named after its function.
    autouse: bool = False
    used: tuple[str, ...] = ()
    parametrized: tuple[str, ...] = ()

    @classmethod
    def of(cls, walker: CallWalker, decorators: list[int], nodes: list[Node]) -> "PytestMarks":
        marks = NO_MARKS
        for decorator, node in zip(decorators, nodes, strict=True):
            op, operands, _ = walker.expressions[decorator]
            dotted = walker.dotted(operands[0] if op == Op.CALL else decorator)
            if not dotted.startswith("pytest"):
                continue
            arguments = code_children(node.named_children[-1]) if node.type == "call" else []
            keywords = {
                text_of(a.named_children[0]): a.named_children[-1]
                for a in arguments
                if a.type == "keyword_argument"
            }
            if dotted.endswith("fixture"):
                name = walker.strings_in(keywords["name"])[0] if "name" in keywords else None
                autouse = "autouse" in keywords and keywords["autouse"].type != "false"
                marks = marks._replace(is_fixture=True, name=name or "", autouse=autouse)
            elif dotted.endswith(".usefixtures"):
                marks = marks._replace(used=marks.used + _names(walker, arguments))
            elif dotted.endswith(".parametrize") and "indirect" not in keywords:
                listed = [keywords["argnames"]] if "argnames" in keywords else arguments[:1]
                marks = marks._replace(parametrized=marks.parametrized + _names(walker, listed))
        return marks

    def within(self, outer: "PytestMarks") -> "PytestMarks":
        """With the marks of the class around the function."""
        if outer is NO_MARKS:
            return self
        return self._replace(used=self.used + outer.used, parametrized=self.parametrized + outer.parametrized)


NO_MARKS = PytestMarks()


def with_fixtures(
    walker: ParameterWalker, function: Definition, parameters: list[Parameter], marks: PytestMarks
) -> list[Parameter]:
    """Record what a test or a fixture asks pytest for, and give its parameters those values."""
    recorder = walker.recorder
    _publish(recorder, function, marks)
    if marks.is_fixture:
        function.flags |= PythonFlag.FIXTURE | Flag.NEVER_GUESSED
    elif function.name.startswith("test") and not walker.in_function and not function.flags & Flag.PROPERTY:
        function.marks = (Mark.TEST,)
    else:
        return parameters
    owner, recorder.owner = recorder.owner, function.number

    def request(name: str, line: int) -> int:
        requester = recorder.add(Op.SYMBOL, (), function.qualified_name)
        recorder.use(Use.READ, fixture := recorder.add(PythonOp.FIXTURE, (requester,), name), line)
        return recorder.add(PythonOp.FIXTURE_VALUE, (fixture,))

    for name in marks.used:
        request(name, function.line)
    supplied = [
        p
        if p.optional or p.variadic or p.name in marks.parametrized
        else p._replace(value=recorder.add(Op.FIRST_KNOWN, (p.value, request(p.name, p.line))))
        for p in parameters
    ]
    recorder.owner = owner
    return supplied


def _publish(recorder: Recorder, function: Definition, marks: PytestMarks) -> None:
    """Let tests find a function that runs unasked, or under another name."""
    aliases = [renamed_fixture(marks.name)] if marks.name else []
    if function.kind is NodeKind.METHOD and (marks.autouse or function.name in _CLASS_HOOKS):
        key = CLASS_HOOKS_OF + function.parent
        recorder.add_to_list(key, function.name)
    elif marks.autouse:
        aliases.append(AUTOUSE)
    for alias in aliases:
        declared = recorder.declare(function.parent, alias)
        symbol = recorder.add(Op.SYMBOL, (), function.qualified_name)
        declared.binding = recorder.union(filter(None, (declared.binding, symbol)))


def _names(walker: CallWalker, nodes: list[Node]) -> tuple[str, ...]:
    texts = [text for node in nodes for text in walker.strings_in(node) if text]
    return tuple(name.strip() for text in texts for name in text.split(","))
