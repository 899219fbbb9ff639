"""Walks code that is nested too deeply at the end of its file, as if it still stood in its place."""

from collections import deque

from tree_sitter import Node

from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Op
from groundplan.extractors.languages.shared.recorder import Recorder
from groundplan.extractors.languages.shared.walker import MAX_DEPTH, Walker


class NestingWalker(Walker):
    """For languages whose blocks and functions nest within expressions."""

    surroundings: tuple[str, ...]  # The names of the attributes that say where the walker is.

    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self._too_deep: deque[tuple[Node, int, tuple[int, ...], dict[str, object]]] = deque()

    def value(self, node: Node) -> int:
        depth = self.depth
        if depth >= MAX_DEPTH and node.child_count:
            around = {name: getattr(self, name) for name in self.surroundings}
            self._too_deep.append((node, self.recorder.owner, self.recorder.holders, around))
            return NOTHING_KNOWN
        self.depth = depth + 1
        try:
            handler = self._by_kind[node.kind_id]
        except KeyError:
            handler = self._by_kind[node.kind_id] = self.handlers.get(node.type, self.children)
        number = handler(node)
        self.depth = depth
        return number

    def text(self, node: Node) -> str:
        """Quicker than asking the node."""
        return self.source[node.start_byte : node.end_byte].decode()

    def name(self, node: Node) -> int:
        text = self.source[node.start_byte : node.end_byte].decode()
        found = self.scope.find(text)
        return self.add(Op.NAME, (), text) if found is None else found

    def finish(self) -> None:
        """In the order written, so that a variable is declared before it is used."""
        while self._too_deep:
            node, self.recorder.owner, self.recorder.holders, around = self._too_deep.popleft()
            vars(self).update(around)
            self.value(node)
