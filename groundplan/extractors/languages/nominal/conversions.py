"""How well a value fits a declared type, and what that tells of type variables."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Final, NamedTuple

from groundplan.extractors.languages.nominal.facts import ARRAY, NominalFlag
from groundplan.extractors.languages.shared.values import (
    UNKNOWN,
    Kind,
    Value,
    Values,
    argument,
    found_by,
    is_known,
)

if TYPE_CHECKING:
    from groundplan.extractors.languages.nominal.inference import NominalInference


class Cost:
    """The overload whose arguments cost least is taken. A supertype costs its distance."""

    EXACT: Final = 0
    MAYBE: Final = 25  # Too little is known to tell.
    GENERIC: Final = 30
    ROOT: Final = 40
    BOXED: Final = 50
    SPREAD: Final = 1000


class BuiltIns(NamedTuple):
    root: str
    string: str
    widenings: Mapping[str, list[str]]  # For each primitive, the others that it converts to, narrowest first.
    boxes: Mapping[str, str]
    has_conversions: bool = False  # Whether types can define conversions, and primitives can be null.


_TYPED = (Kind.INSTANCE, Kind.OBJECT)


class Conversions:
    def __init__(self, inference: "NominalInference") -> None:
        self._inference = inference
        self._hierarchy = inference.hierarchy
        self._built_ins = built_ins = inference.built_ins
        self._unboxed = {box: primitive for primitive, box in built_ins.boxes.items()}
        # All of their supertypes are known, and they have no subtypes.
        self._closed = {built_ins.string, ARRAY, *built_ins.widenings, *self._unboxed}

    def typed(self, value: Value) -> Value:
        """A value as its type, which for a type variable is its bound."""
        if value.kind == Kind.STRING:
            return Value(Kind.OBJECT, "", self._built_ins.string)
        return argument(value, 0)[0] if value.kind == Kind.TYPE_VARIABLE and value.arguments else value

    def cost(self, values: Values, types: Values) -> int | None:
        """None if the value cannot be passed as the type."""
        given, declared = self.typed(values[0]), types[0]
        if declared.kind == Kind.TYPE_VARIABLE:
            fits = not declared.arguments or self.cost(values, declared.arguments[0]) is not None
            return Cost.GENERIC if fits else None
        if given.kind == Kind.CALLABLE:
            return self._cost_of_function(given, declared)
        if declared.kind not in _TYPED:
            return None if declared.kind == Kind.CALLABLE and given.name in self._closed else Cost.MAYBE
        if declared.name == self._built_ins.root:
            return Cost.EXACT if given.name == declared.name else Cost.ROOT
        if given.kind == Kind.NONE:
            is_primitive = declared.name in self._built_ins.widenings
            return None if is_primitive and not self._built_ins.has_conversions else Cost.EXACT
        if given.kind not in _TYPED:
            return Cost.MAYBE
        return self._cost_of_type(given, declared)

    def seen_as(self, value: Value, type_: Value) -> Value | None:
        """The supertype of a value that is `type_`, with the type arguments that the value gives it."""
        value = self.typed(value)
        if (value.path, value.name) == (type_.path, type_.name):
            return value
        supertypes = self._hierarchy.supertypes(value) if value.kind in _TYPED else ()
        return next((t for t in supertypes if (t.path, t.name) == (type_.path, type_.name)), None)

    def shared(self, first: Values, second: Values) -> Values:
        """The nearest type that an object of the repository shares with another value."""
        own, other = first[0], self.typed(second[0])
        if other.kind not in _TYPED or self.seen_as(other, own):
            return first
        for supertype in self._hierarchy.supertypes(own)[1:]:
            if supertype.name and self.seen_as(other, supertype):
                return found_by(self._inference.instance(supertype), own.method)
        return first if self._inference.declarations.flags(own) & NominalFlag.CONVERTS else UNKNOWN

    def solve(self, declared: Values, given: Values, solved: dict[str, Values]) -> None:
        pattern, value = declared[0], given[0]
        if pattern.kind == Kind.TYPE_VARIABLE:
            if is_known(given) and value.kind not in (
                Kind.EXTERNAL,
                Kind.MODULE,
                Kind.CALLABLE,
                Kind.FUNCTION,
            ):
                solved.setdefault(pattern.name, (self.typed(value),) if value.kind == Kind.STRING else given)
            return
        if not pattern.arguments:
            return
        if pattern.kind == Kind.CALLABLE or value.kind in (Kind.CALLABLE, Kind.FUNCTION):
            shape, seen = self._inference.function_type(pattern), self._inference.function_type(value)
        else:
            shape, seen = pattern, self.seen_as(value, pattern)
        if shape and seen:
            for place, inner in enumerate(shape.arguments):
                self.solve(inner, argument(seen, place), solved)

    def promoted(self, left: Value, right: Value) -> Value:
        """The type of arithmetic on two values."""
        names = [self._unboxed.get(value.name, value.name) for value in (left, right)]
        widenings = self._built_ins.widenings
        if not all(name in widenings for name in names):
            return left if left.kind == Kind.INSTANCE else Value(Kind.UNKNOWN)
        widest = min(names, key=lambda name: len(widenings[name]))
        return Value(Kind.OBJECT, "", "int" if "int" in widenings[widest] else widest)

    def _cost_of_function(self, given: Value, declared: Value) -> int | None:
        shape = self._inference.function_type(declared)
        if shape is None:
            if declared.name == self._built_ins.root:
                return Cost.ROOT
            is_plain = (
                declared.path or declared.name in self._closed or declared.name in self._inference.library
            )
            return None if is_plain else Cost.MAYBE
        if given.name:  # A method that is passed on, whose parameters are not known yet.
            return Cost.MAYBE
        return Cost.EXACT if len(shape.arguments) == len(given.arguments) else None

    def _cost_of_type(self, given: Value, declared: Value) -> int | None:
        if given.name == declared.name == ARRAY:
            element, wanted = argument(given, 0), argument(declared, 0)
            is_primitive = element[0].name in self._built_ins.widenings and wanted[0].kind in _TYPED
            return None if is_primitive and element[0].name != wanted[0].name else self.cost(element, wanted)
        if (given.path, given.name) == (declared.path, declared.name):
            return Cost.EXACT
        primitive = self._unboxed.get(given.name, given.name)
        if primitive in self._built_ins.widenings and not given.path:
            targets = [primitive, *self._built_ins.widenings[primitive]]
            if declared.name in targets:
                return targets.index(declared.name) + Cost.BOXED * (primitive != given.name)
            if primitive == given.name and primitive in self._built_ins.boxes:
                boxed = self._cost_of_type(Value(Kind.OBJECT, "", self._built_ins.boxes[primitive]), declared)
                return None if boxed is None else Cost.BOXED + boxed
        return self._cost_of_supertype(given, declared)

    def _cost_of_supertype(self, given: Value, declared: Value) -> int | None:
        supertypes = self._hierarchy.supertypes(Value(given.kind, given.path, given.name))
        for distance, supertype in enumerate(supertypes):
            if (supertype.path, supertype.name) == (declared.path, declared.name):
                return min(distance, Cost.MAYBE - 1)
        flags = self._inference.declarations.flags
        if any(value.path and flags(value) & NominalFlag.CONVERTS for value in (given, declared)):
            return Cost.MAYBE
        if any(supertype.kind == Kind.UNKNOWN for supertype in supertypes):
            return Cost.MAYBE
        if declared.path or declared.name in self._closed or given.name == self._built_ins.root:
            return None
        library = self._inference.library
        is_open = any(not t.path and not (t.name in library and declared.name in library) for t in supertypes)
        return (
            Cost.MAYBE
            if is_open and (given.name not in self._closed or self._built_ins.has_conversions)
            else None
        )
