"""What questions have worked out about one graph. A graph never changes, so nothing goes stale."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from groundplan.graph.cache import Cache
from groundplan.model.graph import Node

T = TypeVar("T")

_KEPT_ANSWERS = 8


class Memory:
    """Threads may share it. Two may work out the same value, which is then stored twice."""

    def __init__(self) -> None:
        self.nodes: dict[str, Node] = {}
        self._tables: dict[Hashable, dict[str, Any]] = {}
        self._answers: Cache[Hashable, Any] = Cache(_KEPT_ANSWERS)

    def table(self, *subject: Hashable) -> dict[str, Any]:
        """One kind of finding, by node id. Put in only finished values."""
        return self._tables.setdefault(subject, {})

    def answer(self, question: Hashable, work_out: Callable[[], T], holds: Callable[[T], bool] = bool) -> T:
        """The latest few are kept, so that a next page costs no second walk."""
        kept: T | None = self._answers.get(question)
        found = kept if kept is not None and holds(kept) else work_out()
        self._answers.add(question, found)
        return found
