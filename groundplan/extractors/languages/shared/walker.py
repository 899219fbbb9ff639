"""The part of a syntax-tree walker that is the same in every language."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from tree_sitter import Node

from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Op, Use
from groundplan.extractors.languages.shared.recorder import Recorder
from groundplan.extractors.languages.shared.scopes import Scope

# Anything deeper is walked afresh, which finds its uses and loses only its type.
MAX_DEPTH = 80

_MENTIONS = frozenset((Op.NAME, Op.SYMBOL, Op.IMPORTED))


class Walker(ABC):
    """Each handler records the uses that it sees in a node, and returns the number of its expression."""

    def __init__(self, source: bytes, recorder: Recorder) -> None:
        self.source = source
        self.recorder = recorder
        self.add = recorder.add
        self.expressions = recorder.expressions
        self.module = self.scope = Scope(recorder, None, None)
        # By node type. Other nodes' children are walked.
        self.handlers: dict[str, Callable[[Node], int]] = {}
        self._by_kind: dict[int, Callable[[Node], int]] = {}  # The same, by a key that is quicker to get.
        self.depth = 0
        # The handlers refer back to the walker, and a build runs with the collector paused.
        recorder.on_finish = self._let_go

    @abstractmethod
    def postpone(self, node: Node) -> None:
        """Keep a node that is too deep, to walk it later."""

    def value(self, node: Node) -> int:
        depth = self.depth
        if depth >= MAX_DEPTH and node.child_count:
            self.postpone(node)
            return NOTHING_KNOWN
        self.depth = depth + 1
        try:
            handler = self._by_kind[node.kind_id]
        except KeyError:
            handler = self._by_kind[node.kind_id] = self.handlers.get(node.type, self.children)
        number = handler(node)
        self.depth = depth
        return number

    def _let_go(self) -> None:
        vars(self).clear()

    def field(self, node: Node, name: str) -> int:
        child = node.child_by_field_name(name)
        return NOTHING_KNOWN if child is None else self.value(child)

    def values(self, node: Node) -> list[int]:
        return list(map(self.value, code_children(node)))

    def first_value(self, node: Node) -> int:
        children = code_children(node)
        if len(children) == 1:
            return self.value(children[0])
        return next(iter(self.values(node)), NOTHING_KNOWN)

    def children(self, node: Node) -> int:
        for child in node.named_children:
            self.value(child)
        return NOTHING_KNOWN

    def line(self, node: Node) -> int:
        return node.start_point[0] + 1

    def text(self, node: Node) -> str:
        """Quicker than asking the node. Code that runs for each identifier inlines it, to save the call."""
        return self.source[node.start_byte : node.end_byte].decode()

    def name(self, node: Node) -> int:
        """What an identifier stands for, with no use recorded."""
        text = self.source[node.start_byte : node.end_byte].decode()
        found = self.scope.find(text)
        return self.add(Op.NAME, (), text) if found is None else found

    def mention(self, node: Node) -> int:
        return self.read_name(self.source[node.start_byte : node.end_byte].decode(), node)

    def read_name(self, text: str, node: Node) -> int:
        """A name that is read at the start of the node. Reading a local variable is no use of anything."""
        number = self.scope.bindings.get(text)
        if number is None and (number := self.scope.find(text)) is None:
            number = self.add(Op.NAME, (), text)
        op, operands, _ = self.expressions[number]
        if op in _MENTIONS:
            self.recorder.use(Use.READ, number, self.line(node))
        elif op == Op.UNION:
            for option in operands:
                if self.expressions[option][0] in _MENTIONS:
                    self.recorder.use(Use.READ, option, self.line(node))
        return number

    def last_name(self, number: int) -> str:
        """`b` for `a.b`, also where it was imported under another name."""
        op, operands, text = self.expressions[number]
        return self.last_name(operands[0]) if op == Op.UNION else text if op <= Op.MEMBER else ""

    def dotted(self, number: int) -> str:
        """A name with the module that it was imported from."""
        parts = []
        while True:
            op, operands, text = self.expressions[number]
            if op != Op.UNION:
                parts.append(text if op <= Op.MEMBER else "?")
            if op not in (Op.MEMBER, Op.IMPORTED, Op.UNION):
                return ".".join(reversed(parts))
            number = operands[0]

    def literal_text(self, number: int | None) -> str | None:
        op, _, text = self.expressions[number or NOTHING_KNOWN]
        return text if op == Op.STRING else None


def text_of(node: Node) -> str:
    return (node.text or b"").decode()


def code_children(node: Node) -> list[Node]:
    """Without comments."""
    children = node.named_children
    for child in children:
        if child.is_extra:
            return [child for child in children if not child.is_extra or child.is_error]
    return children
