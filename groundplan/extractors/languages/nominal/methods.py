"""Which method a call names, given its receiver and its arguments."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from groundplan.extractors.languages.nominal.facts import Place
from groundplan.extractors.languages.nominal.library import ANY_TYPE
from groundplan.extractors.languages.nominal.overloads import Candidate, Choice, Given
from groundplan.extractors.languages.shared.declarations import Frame
from groundplan.extractors.languages.shared.values import (
    MAX_NAME_LENGTH,
    UNKNOWN,
    Kind,
    Value,
    Values,
    found_by,
    outside_result,
    with_arguments,
)
from groundplan.model.confidence import Method

if TYPE_CHECKING:
    from groundplan.extractors.languages.nominal.inference import NominalInference


class Methods:
    def __init__(self, inference: "NominalInference") -> None:
        self._inference = inference
        self._calls = inference.calls
        self._hierarchy = inference.hierarchy
        self._library = inference.library
        self._root = Value(Kind.OBJECT, "", inference.built_ins.root)

    def on(self, frame: Frame, receiver: Value, name: str, given: Given) -> Values:
        receiver = self._inference.conversions.typed(receiver)
        in_repository = receiver.kind in (Kind.INSTANCE, Kind.CLASS)
        if in_repository and (found := self.declared(receiver, name, given)):
            return found
        if in_repository and (found := self._inference.invocable_value(receiver, name)):
            return found
        if receiver.kind != Kind.CLASS and (found := self._inference.extension(frame, receiver, name, given)):
            return found
        if in_repository:
            return self._last_resort(receiver, name, given)
        if receiver.kind in (Kind.OBJECT, Kind.MODULE) or (
            receiver.kind == Kind.EXTERNAL and not receiver.receiver
        ):
            return _outside(receiver, name, given)
        if receiver.kind in (Kind.EXTERNAL, Kind.RESULT):
            is_known = self._library.member("", name) is not None
            return _outside(receiver, name, given) if is_known else outside_result(f"{receiver.name}.{name}")
        is_of_root = receiver.kind == Kind.TYPE_VARIABLE and self._library.member(self._root.name, name)
        return _outside(self._root, name, given) if is_of_root else UNKNOWN

    def passed_on(self, frame: Frame, receiver: Value, name: str, given: Given) -> Values:
        """`Type::method` is either static, or takes its receiver as the first argument."""
        if receiver.kind not in (Kind.CLASS, Kind.EXTERNAL) or not given.leading:
            return self.on(frame, receiver, name, given)
        if receiver.kind == Kind.CLASS and (static := self.declared(receiver, name, given, checked=True)):
            return static
        instance = self._inference.instance(receiver)[0]
        if seen := self._inference.conversions.seen_as(given.leading[0][0], instance):
            instance = with_arguments(instance, seen.arguments)
        return self.on(frame, instance, name, replace(given, leading=given.leading[1:]))

    def by_simple_name(self, frame: Frame, place: Place, name: str, given: Given) -> Values:
        """The innermost class with a method of the name supplies it, and then the static imports do."""
        inference = self._inference
        around = [inference.self_of(frame.path, class_name) for class_name in place.classes]
        for this in around:
            if delegate := inference.invocable_value(this, name):
                return delegate
            if self._named(this, name):
                return self.declared(this, name, given) or self._last_resort(this, name, given)
            if found := self.surely_outside(this, name):
                return _outside(found, name, given)
        unenclosed = inference.declarations.symbol(frame.path, name)  # As in a compact source file.
        if unenclosed and unenclosed.kind == Kind.FUNCTION:
            return (unenclosed,)
        imported = inference.static_imports(frame.path, place.namespace, name)
        suppliers = [c for c in imported if c.kind == Kind.CLASS and self._named(c, name)]
        for class_ in suppliers:
            if found_in := self.declared(class_, name, given, checked=len(imported) > 1):
                return found_in
        outside = [class_ for class_ in imported if class_.kind == Kind.EXTERNAL]
        known = [class_ for class_ in outside if self._library.member(class_.name, name)]
        owners = (
            known
            or [class_ for class_ in outside if class_.method is Method.IMPORT]
            or [o for this in (*around, *imported) if this.path and (o := self.outside_owner(this, name))]
            or outside
        )
        if owners:
            is_clear = owners is not outside or len(outside) == 1
            return _outside(owners[0], name, given) if is_clear else (Value(Kind.EXTERNAL, "", name),)
        return self._last_resort(suppliers[0], name, given) if suppliers else UNKNOWN

    def declared(self, receiver: Value, name: str, given: Given, checked: bool = False) -> Values:
        """The method in the repository that the arguments fit. Types are checked only where that may tell."""
        fitting = [c for c in self._named(receiver, name) if given.fits(c.overload)]
        if not fitting:
            return ()
        is_alone = fitting[0].function == fitting[-1].function
        if is_alone and not (checked or self._is_contested(receiver, name)):
            return (Choice(fitting[0]).on(receiver, given),)
        choice = self._calls.choose(fitting, receiver, given)
        return (choice.on(receiver, given),) if choice else ()

    def outside_owner(self, receiver: Value, name: str) -> Value | None:
        """The outside supertype that most likely supplies a member."""
        if found := self.surely_outside(receiver, name):
            return found
        supertypes = self._hierarchy.supertypes(receiver)
        outside = [t for t in supertypes if t.kind == Kind.EXTERNAL]
        if not outside or any(t.kind == Kind.UNKNOWN for t in supertypes):
            return None
        return self._inference.instance(min(outside, key=lambda t: t.name in self._library))[0]

    def surely_outside(self, receiver: Value, name: str) -> Value | None:
        if name not in self._library.member_names:
            return None
        for supertype in (*self._hierarchy.supertypes(receiver), self._root):
            member = None if supertype.path else self._library.member(supertype.name, name)
            if member and member.owner.name != ANY_TYPE:
                return Value(Kind.OBJECT, "", supertype.name, receiver.method, supertype.arguments)
        return None

    def _named(self, class_: Value, name: str) -> list[Candidate]:
        return [c for c in self._calls.candidates(class_, name) if c.function.kind != Kind.PROPERTY]

    def _is_contested(self, receiver: Value, name: str) -> bool:
        """Whether something outside the class's lineage may have a method of the name too."""
        return self._inference.is_extension(name) or any(
            ancestor.kind == Kind.EXTERNAL
            and (ancestor.name not in self._library or self._library.member(ancestor.name, name))
            for ancestor in self._hierarchy.ancestors(receiver.path, receiver.name)
        )

    def _last_resort(self, receiver: Value, name: str, given: Given) -> Values:
        """No overload seems to fit: it is outside, or a type was misjudged, or the code does not compile."""
        if owner := self.outside_owner(receiver, name):
            return _outside(owner, name, given)
        fitting = [c for c in self._named(receiver, name) if given.fits(c.overload)]
        if not fitting:
            return UNKNOWN
        return found_by((Choice(fitting[0]).on(receiver, given),), Method.MATCHED_SHAPE)


def _outside(owner: Value, name: str, given: Given) -> Values:
    dotted = f"{owner.name}.{name}"[-MAX_NAME_LENGTH:]
    return (Value(Kind.EXTERNAL, "", dotted, owner.method, given.types, owner),)
