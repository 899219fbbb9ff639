"""A class's parts, ancestors, fields and nested types."""

from typing import TYPE_CHECKING

from groundplan.extractors.languages.nominal.facts import (
    NominalFlag,
    hidden_field,
    nested_types_key,
    pairs,
)
from groundplan.extractors.languages.shared.hierarchy import Hierarchy
from groundplan.extractors.languages.shared.values import UNKNOWN, Kind, Value, Values, substitute

if TYPE_CHECKING:
    from groundplan.extractors.languages.nominal.inference import NominalInference

_NO_TYPES: dict[str, Value] = {}


class NominalHierarchy(Hierarchy):
    def __init__(self, inference: "NominalInference") -> None:
        super().__init__(inference)
        self._types = inference.types
        self._library = inference.library
        self._may_have_parts = inference.has_partial_classes
        self._declarations = inference.declarations

    def parts(self, path: str, name: str) -> Values:
        """Each declaration of a class, the main one first. Only a partial class has several."""
        alone = (Value(Kind.CLASS, path, name),)
        return self.remember(self._parts, path, name, otherwise=alone) if self._may_have_parts else alone

    def lineage(self, path: str, name: str) -> Values:
        """Every declaration in the repository that can supply a member, in look-up order."""
        return self.remember(self._lineage, path, name, otherwise=(Value(Kind.CLASS, path, name),))

    def nested_type(self, class_: Value, name: str) -> Values:
        # A class may inherit from a type within itself, so its own come first, and without its ancestors.
        for types in (self._own_types, self._all_types):
            if found := self.remember(types, class_.path, class_.name, otherwise=_NO_TYPES).get(name):
                return (found,)
        return ()

    def superclass(self, path: str, name: str) -> Value | None:
        return next((base for base in self.bases(path, name) if not self.is_interface(base)), None)

    def is_interface(self, class_: Value) -> bool:
        return class_.kind == Kind.CLASS and bool(self._declarations.flags(class_) & NominalFlag.INTERFACE)

    def supertypes(self, value: Value) -> list[Value]:
        """A value's type and all above it, in the repository and outside, with their type arguments."""
        if value.path:
            parameters = self.inference.type_parameters(value.path, value.name)
            solved = dict(zip(parameters, value.arguments, strict=False))
            ancestors = self.remember(self._with_library, value.path, value.name, otherwise=UNKNOWN)
        else:
            solved = self._library.type_arguments(value)
            ancestors = self._library.ancestors(value.name)[1:]
        return [value, *([substitute((a,), solved)[0] for a in ancestors] if solved else ancestors)]

    def type_arguments(self, member: Value) -> dict[str, Values]:
        receiver = member.receiver
        if receiver is None or not receiver.path:
            return {}
        owner = self.parts(member.path, member.name.rpartition(".")[0])[0]
        parameters = self.inference.type_parameters(owner.path, owner.name)
        for seen in self.supertypes(receiver) if parameters else ():
            if (seen.path, seen.name) == (owner.path, owner.name):
                given = zip(parameters, seen.arguments, strict=False)
                # The declaration's bound says more than `?` does, or than a variable within its own bound.
                return {p: v for p, v in given if v[0].path or v[0].arguments or v[0].name not in ("", p)}
        return {}

    def _parts(self, path: str, name: str) -> Values:
        class_ = Value(Kind.CLASS, path, name)
        if not self._declarations.flags(class_) & NominalFlag.PARTIAL:
            return (class_,)
        outer, _, last = name.rpartition(".")
        if not outer:
            return self._types.parts(class_) or (class_,)
        found = [self._declarations.symbol(p.path, f"{p.name}.{last}") for p in self.parts(path, outer)]
        return tuple(part for part in found if part and part.kind == Kind.CLASS) or (class_,)

    def _lineage(self, path: str, name: str) -> Values:
        classes = [a for a in self.ancestors(path, name) if a.kind == Kind.CLASS]
        return (*self.parts(path, name), *(part for a in classes for part in self.parts(a.path, a.name)))

    def find_bases(self, path: str, name: str) -> Values:
        parts = self.parts(path, name)
        if len(parts) == 1:
            return super().find_bases(path, name)
        bases = [base for part in parts for base in Hierarchy.find_bases(self, part.path, part.name)]
        return tuple(sorted({(b.path, b.name): b for b in bases}.values(), key=self.is_interface))

    def _with_library(self, path: str, name: str) -> Values:
        ancestors = self.ancestors(path, name)
        beyond = [t for a in ancestors if a.kind == Kind.EXTERNAL for t in self.supertypes(a)[1:]]
        return (*ancestors, *beyond)

    def _own_types(self, path: str, name: str) -> dict[str, Value]:
        return self._types_in(self.parts(path, name))

    def _all_types(self, path: str, name: str) -> dict[str, Value]:
        return self._types_in(self.lineage(path, name))

    def _types_in(self, classes: Values) -> dict[str, Value]:
        return {
            known_as: self.parts(class_.path, qualified_name)[0]
            for class_ in reversed(classes)
            for known_as, qualified_name in pairs(
                self._declarations.names(class_.path, nested_types_key(class_.name))
            )
        }

    def find_member(self, path: str, class_name: str, name: str, inherited_only: bool) -> Values:
        """A field or a property. Methods are found with their overloads."""
        own = self.parts(path, class_name)
        for class_ in self.lineage(path, class_name):
            found = self._declarations.symbol(class_.path, f"{class_.name}.{name}")
            if found and found.kind == Kind.ATTRIBUTE:
                found = self.inference.bound(found.path, found.name)[0]
            if found and found.kind in (Kind.FUNCTION, Kind.CLASS):
                found = self._declarations.symbol(class_.path, f"{class_.name}.{hidden_field(name)}")
            hidden = NominalFlag.EXPLICIT | NominalFlag.PRIVATE * (class_ not in own)
            if found and not self._declarations.flags(found) & hidden:
                return (found,)
        return ()
