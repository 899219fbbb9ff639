"""Walks code that is nested too deeply at the end of its file, as if it still stood in its place."""

from collections import deque

from tree_sitter import Node

from groundplan.extractors.languages.shared.recorder import Recorder
from groundplan.extractors.languages.shared.walker import Walker


class NestingWalker(Walker):
    """For languages whose blocks and functions nest within expressions."""

    surroundings: tuple[str, ...]  # The names of the attributes that say where the walker is.

    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self._too_deep: deque[tuple[Node, int, tuple[int, ...], dict[str, object]]] = deque()

    def postpone(self, node: Node) -> None:
        around = {name: getattr(self, name) for name in self.surroundings}
        self._too_deep.append((node, self.recorder.owner, self.recorder.holders, around))

    def finish(self) -> None:
        """In the order written, so that a variable is declared before it is used."""
        while self._too_deep:
            node, self.recorder.owner, self.recorder.holders, around = self._too_deep.popleft()
            vars(self).update(around)
            self.value(node)
