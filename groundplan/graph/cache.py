"""The values that were used last. Importing a library for this would add 4 ms to every question."""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Cache(Generic[K, V]):
    """Forgets the least recently used values once their sizes add up to more than its capacity.

    Threads may share it.
    """

    def __init__(self, capacity: int) -> None:
        self._room = capacity
        self._entries: OrderedDict[K, tuple[V, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: K) -> V | None:
        return self.find([key]).get(key)

    def find(self, keys: Iterable[K]) -> dict[K, V]:
        with self._lock:
            found = {key: self._entries[key][0] for key in keys if key in self._entries}
            for key in found:
                self._entries.move_to_end(key)
        return found

    def add(self, key: K, value: V, size: int = 1) -> None:
        with self._lock:
            if key in self._entries:
                self._room += self._entries.pop(key)[1]
            self._entries[key] = value, size
            self._room -= size
            while self._room < 0:
                _, (_, freed) = self._entries.popitem(last=False)
                self._room += freed
