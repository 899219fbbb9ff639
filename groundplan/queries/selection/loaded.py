"""The nodes that a walk has met, read a batch at a time."""

from collections.abc import Iterable, Mapping

from groundplan.model.graph import Mark, Node
from groundplan.queries.sides import Sides


class LoadedNodes(dict[str, Node]):
    """By id. It holds the file of each node too."""

    def __init__(self, sides: Sides, known: Mapping[str, Node]) -> None:
        super().__init__()
        self._sides = sides
        self._add(known)

    def load(self, ids: Iterable[str]) -> None:
        self._add(self._sides.nodes({node_id for node_id in ids if node_id not in self}))

    def language(self, node_id: str) -> str | None:
        file = self._file(node_id)
        return file.language if file else None

    def is_test_code(self, node_id: str) -> bool:
        file = self._file(node_id)
        return file is not None and Mark.TEST_CODE in file.marks

    def _file(self, node_id: str) -> Node | None:
        node = self.get(node_id)
        return self.get(node.path) if node and node.path else None

    def _add(self, nodes: Mapping[str, Node]) -> None:
        self.update(nodes)
        paths = {node.path for node in nodes.values() if node.path}
        self.update(self._sides.nodes([path for path in paths if path not in self]))
