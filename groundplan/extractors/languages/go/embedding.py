"""Look-up of fields and methods through embedded types: the shallowest one wins."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from groundplan.extractors.languages.shared.declarations import Frame
from groundplan.extractors.languages.shared.hierarchy import MAX_ANCESTORS, Hierarchy
from groundplan.extractors.languages.shared.paths import folder_of
from groundplan.extractors.languages.shared.values import UNKNOWN, Kind, Value, Values

if TYPE_CHECKING:
    from groundplan.extractors.languages.go.inference import GoInference

_AS_TYPE = {Kind.INSTANCE: Kind.CLASS, Kind.OBJECT: Kind.EXTERNAL}


class Embedding(Hierarchy):
    """A promoted member has the embedded value that holds it as its receiver."""

    def __init__(self, inference: "GoInference") -> None:
        super().__init__(inference)
        self._go = inference

    def embedded(self, path: str, name: str) -> tuple[Values, ...]:
        """The values embedded in a type, directly or not, by depth."""
        return self.remember(self._embedded, path, name, otherwise=(UNKNOWN,))

    def find_bases(self, path: str, name: str) -> Values:
        facts = self._go.declarations.offering(path, name)
        if facts is None:
            return ()
        frame = Frame(path, facts)
        return tuple(
            Value(_AS_TYPE[v.kind], v.path, v.name, v.method, v.arguments)
            if v.kind in _AS_TYPE
            else UNKNOWN[0]
            for base in facts.declarations[name].bases
            for v in self._go.instances(self._go.evaluate(frame, base))
        )

    def _embedded(self, path: str, name: str) -> tuple[Values, ...]:
        levels = []
        level: Values = (Value(Kind.INSTANCE, path, name),)
        seen = {(path, name)}
        while level and len(seen) < MAX_ANCESTORS:
            inner = [value for outer in level if outer.kind == Kind.INSTANCE for value in self._within(outer)]
            level = tuple(dict.fromkeys(value for value in inner if (value.path, value.name) not in seen))
            seen.update((value.path, value.name) for value in level)
            levels.append(level)
        return (*levels, UNKNOWN) if level else tuple(levels)

    def _within(self, outer: Value) -> Iterator[Value]:
        for shape in self._go.underlying(outer):
            if shape.kind == Kind.INSTANCE:
                if bases := self.bases(shape.path, shape.name):
                    yield from self._go.seen_from(shape, self._go.instances(bases))
            elif shape.kind == Kind.UNKNOWN or "." in shape.name:
                yield shape

    def find_member(self, path: str, class_name: str, name: str, inherited_only: bool) -> Values:
        if found := self._held_by(Value(Kind.INSTANCE, path, class_name), name):
            return found
        for level in self.embedded(path, class_name):
            holders = [holder for holder in level if holder.kind == Kind.INSTANCE]
            found = tuple(
                Value(v.kind, v.path, v.name, v.method, (), v.receiver or holder)
                for holder in holders
                for v in self._held_by(holder, name)
            )
            if found:
                # Interfaces may repeat a method. In a struct, two at one depth hide each other.
                if self._go.is_interface(Value(Kind.CLASS, path, class_name)):
                    return found[:1]
                return found if len({(folder_of(v.path), v.name) for v in found}) == 1 else UNKNOWN
        return ()

    def _held_by(self, holder: Value, name: str) -> Values:
        packages = self._go.packages
        if found := packages.beside(holder.path, f"{holder.name}.{name}"):
            return found
        for alias in packages.aliases(holder.path, holder.name):
            if found := packages.beside(alias.path, f"{alias.name}.{name}"):
                return found
        # `type B A` has the fields of A, but its methods only if it is an interface.
        return tuple(
            Value(member.kind, member.path, member.name, member.method, (), shape)
            for shape in self._go.underlying(holder)
            if shape.kind == Kind.INSTANCE and (shape.path, shape.name) != (holder.path, holder.name)
            if (member := self._go.declarations.symbol(shape.path, f"{shape.name}.{name}"))
            if member.kind != Kind.FUNCTION or self._go.is_interface(shape)
        )
