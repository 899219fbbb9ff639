"""A snapshot under another's components and owners, so that a change cannot redraw them in its favour."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from groundplan.queries.rules.scene import Scene

if TYPE_CHECKING:
    from groundplan.queries.components import Component


class RegroupedScene(Scene):
    def __init__(self, scene: Scene, other: Callable[[], Scene]) -> None:
        super().__init__(scene.workspace, scene.graph, scene.before)
        self.links = scene.links
        self._scene = scene
        self._other = other

    @cached_property
    def components(self) -> "list[Component]":
        known = {component.id: component for component in self._other().components}
        return [*known.values(), *(c for c in self._scene.components if c.id not in known)]

    @cached_property
    def holders(self) -> dict[str, str]:
        other = self._other()
        added = self.paths - other.paths
        holders = {path: holder for path, holder in self._scene.holders.items() if path in added}
        # A component that holds whatever no other does has no claim on a new one's files.
        claims = [(path, c.id) for c in other.components for path in c.paths if path != "."]
        for pattern, component in sorted(claims, key=lambda claim: len(claim[0])):
            for branch, _ in self.folders.matching(pattern.split("/")):
                holders |= dict.fromkeys(branch.files & added, component)
        return holders | {path: holder for path, holder in other.holders.items() if path in self.paths}

    @cached_property
    def owned(self) -> dict[str, set[str]]:
        other, now = self._other(), self._scene.owned
        return {
            owner: (other.owned.get(owner, set()) & self.paths) | (now.get(owner, set()) - other.paths)
            for owner in other.owned.keys() | now.keys()
        }
