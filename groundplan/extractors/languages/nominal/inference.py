"""What names, members and calls stand for where types are declared."""

from abc import abstractmethod
from collections.abc import Callable, Sequence

from groundplan.extractors.languages.nominal.conversions import BuiltIns, Conversions
from groundplan.extractors.languages.nominal.facts import (
    ARRAY,
    EITHER,
    NominalFlag,
    NominalOp,
    Place,
    components_key,
    function_key,
)
from groundplan.extractors.languages.nominal.hierarchy import NominalHierarchy
from groundplan.extractors.languages.nominal.library import Library
from groundplan.extractors.languages.nominal.methods import Methods
from groundplan.extractors.languages.nominal.overloads import Given, Overloads
from groundplan.extractors.languages.nominal.types import Module, Types
from groundplan.extractors.languages.shared.calls import Arguments
from groundplan.extractors.languages.shared.declarations import Frame
from groundplan.extractors.languages.shared.facts import Op
from groundplan.extractors.languages.shared.inference import Inference
from groundplan.extractors.languages.shared.values import (
    UNKNOWN,
    Kind,
    Value,
    Values,
    argument,
    external,
    found_by,
    outside_object,
)
from groundplan.extractors.project import Project
from groundplan.model.confidence import Method

_IN_REPOSITORY = (Kind.INSTANCE, Kind.CLASS)
_METHODS = (Kind.FUNCTION, Kind.VARIABLE, Kind.ATTRIBUTE, Kind.EXTERNAL)


class NominalInference(Inference):
    """A namespace is a MODULE value, whose path is that of the file that names it."""

    language: str
    built_ins: BuiltIns
    iterable: str  # The outside type whose argument a loop's variable has.
    prefers_derived = False  # Whether any overload that fits hides better ones in base classes.
    has_partial_classes = False
    hierarchy: NominalHierarchy
    calls: Overloads

    def __init__(self, project: Project, library: Library, module_at: Callable[[str], Module]) -> None:
        super().__init__(project)
        self.string_type = self.built_ins.string
        self.library = library
        self.types = Types(project, self.language, self.declarations, module_at)
        self.hierarchy = NominalHierarchy(self)
        self.conversions = Conversions(self)
        self.calls = Overloads(self)
        self.methods = Methods(self)
        evaluate = self.evaluate
        self.rules |= {
            Op.NAME: self._name,
            Op.SELF: lambda frame, operands, text: (self.self_of(frame.path, text),),
            Op.SUPER: self._super,
            NominalOp.SCOPE: lambda frame, operands, text: UNKNOWN,
            NominalOp.ARGUMENTS: lambda frame, operands, text: UNKNOWN,
            NominalOp.PASSED_AS: lambda frame, operands, text: UNKNOWN,
            NominalOp.TYPE: lambda frame, operands, text: self.type_named(
                frame.path, frame.expressions[operands[0]][2], text
            ),
            NominalOp.CLASS_OF: lambda frame, operands, text: (class_of(evaluate(frame, operands[0])[0]),),
            NominalOp.CONSTRUCTORS: lambda frame, operands, text: self.all_constructors(
                evaluate(frame, operands[0])[0]
            ),
            NominalOp.EXPECTED: self._expected,
            NominalOp.PARAMETER: lambda frame, operands, text: self._part(frame, operands[0], int(text) + 1),
            NominalOp.RETURNED: lambda frame, operands, text: self._part(frame, operands[0], 0),
            NominalOp.ARITHMETIC: self._arithmetic,
            NominalOp.COMPONENT: lambda frame, operands, text: self.component(
                evaluate(frame, operands[0])[0], int(text)
            ),
        }

    # What each language must say.

    @abstractmethod
    def top_level_type(self, path: str, namespace: str, name: str) -> Values:
        """A simple name that no class around it supplies. Empty unless it is surely a type."""

    @abstractmethod
    def unplaced(self, path: str, namespace: str, name: str, is_type: bool) -> Values:
        """A simple name that nothing in the repository supplies."""

    @abstractmethod
    def static_imports(self, path: str, namespace: str, name: str) -> Values:
        """The types that may supply a member by its simple name."""

    # What a language may change.

    def extension(self, frame: Frame, receiver: Value, name: str, given: Given) -> Values:
        """A method that another class adds to the receiver's type."""
        return ()

    def is_extension(self, name: str) -> bool:
        return False

    def invocable_value(self, receiver: Value, name: str) -> Values:
        """A field or a property that can be called like a method."""
        return ()

    def function_type(self, type_: Value) -> Value | None:
        """What a lambda of this type takes and gives, as a CALLABLE."""
        if type_.kind == Kind.CALLABLE:
            return type_
        for owner in self.hierarchy.supertypes(type_) if type_.kind in (Kind.INSTANCE, Kind.OBJECT) else ():
            if owner.path and (listed := self.declarations.names(owner.path, function_key(owner.name))):
                name = f"{owner.name}.{listed[0]}"
                function = Value(Kind.FUNCTION, owner.path, name, type_.method, (), type_)
                return self.calls.signature(function, int(listed[1]))
            if not owner.path and (member := self.library.function_of(owner.name)):
                function = Value(Kind.EXTERNAL, "", f"{owner.name}.{member}", type_.method, (), owner)
                return self.calls.signature(function, 0)
        return None

    def component(self, record: Value, position: int) -> Values:
        listed = self.declarations.names(record.path, components_key(record.name)) if record.path else None
        if listed is None:
            return argument(record, position) if record.kind == Kind.OBJECT else UNKNOWN
        return self.settle(self.member(record, listed[position])) if position < len(listed) else UNKNOWN

    # Names.

    def extractor_of(self, path: str) -> str:
        return self.language

    def free_name(self, path: str, name: str) -> Values:
        return self._variable_or_type(path, Place(), name)

    def module(self, path: str, specifier: str) -> Values:
        return (Value(Kind.MODULE, path, specifier),)

    def self_of(self, path: str, class_name: str) -> Value:
        main = self.hierarchy.parts(path, class_name)[0]
        return Value(Kind.INSTANCE, main.path, main.name, Method.SELF)

    def type_named(self, path: str, place: str, dotted: str) -> Values:
        return self.project.remember(self._type_named, path, place, dotted, otherwise=UNKNOWN)

    def within(self, value: Value, names: Sequence[str]) -> Values:
        """The type that a namespace or a type has under these further names."""
        for name in names:
            if value.kind == Kind.MODULE:
                value = self.module_member(value, name)[0]
            elif value.kind == Kind.CLASS:
                value = (found_by(self.hierarchy.nested_type(value, name), value.method) or UNKNOWN)[0]
                if value.kind == Kind.UNKNOWN:
                    return external(".".join(names))
            elif value.kind == Kind.EXTERNAL:
                value = external(f"{value.name}.{name.partition('`')[0]}")[0]
        return external(value.name) if value.kind == Kind.MODULE else (value,)

    def _type_named(self, path: str, packed: str, dotted: str) -> Values:
        place = Place.unpack(packed)
        first, *rest = dotted.split(".")
        found = self._simple_type(path, place, first) or self.unplaced(path, place.namespace, first, not rest)
        return self.within(found[0], rest)

    def _simple_type(self, path: str, place: Place, name: str) -> Values:
        for class_name in place.classes:
            if found := self.hierarchy.nested_type(Value(Kind.CLASS, path, class_name), name):
                return found
        return self.top_level_type(path, place.namespace, name)

    def _name(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        place = Place.unpack(frame.expressions[operands[0]][2])
        if len(operands) > 1:
            return self.methods.by_simple_name(frame, place, text, self._given(frame, operands))
        return self._variable_or_type(frame.path, place, text)

    def _variable_or_type(self, path: str, place: Place, name: str) -> Values:
        for class_name in place.classes:
            if found := self.own_value(self.self_of(path, class_name), name):
                return found
        imported = self.static_imports(path, place.namespace, name)
        for class_ in imported:
            if class_.kind == Kind.CLASS and (found := self.own_value(class_, name)):
                return found
        return self._simple_type(path, place, name) or self.unplaced(path, place.namespace, name, False)

    def own_value(self, receiver: Value, name: str) -> Values:
        """A member that is read, if the repository declares it."""
        for found in self.hierarchy.member(receiver.path, receiver.name, name):
            if found.kind != Kind.UNKNOWN:
                return (Value(found.kind, found.path, found.name, receiver.method, (), receiver),)
        return ()

    def _super(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        base = self.hierarchy.superclass(frame.path, text)
        if base and base.kind == Kind.CLASS:
            return (Value(Kind.INSTANCE, base.path, base.name, Method.SELF, base.arguments),)
        return self.instance(base) if base else outside_object(self.built_ins.root)

    # Members.

    def member(self, value: Value, name: str) -> Values:
        if value.kind in _IN_REPOSITORY:
            return (
                self.own_value(value, name)
                or found_by(self.hierarchy.nested_type(value, name), value.method)
                or self.missing_member(value, name)
            )
        return super().member(value, name)

    def missing_member(self, receiver: Value, name: str) -> Values:
        owner = self.methods.outside_owner(receiver, name)
        return self.outside_member(owner, name) if owner else UNKNOWN

    def instance(self, type_: Value) -> Values:
        return (type_,) if type_.kind in (Kind.INSTANCE, Kind.OBJECT) else super().instance(type_)

    def element(self, value: Value) -> Values:
        if value.name == ARRAY:
            return argument(value, 0)
        iterable = self.conversions.seen_as(value, Value(Kind.OBJECT, "", self.iterable))
        return found_by(argument(iterable, 0), value.method) if iterable else UNKNOWN

    def member_expression(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        receivers = self.evaluate(frame, operands[0])
        if len(operands) == 1:
            return self.members(receivers, text)
        if frame.expressions[operands[1]][0] == NominalOp.PASSED_AS:
            return self.methods.passed_on(frame, receivers[0], text, self._given(frame, operands))
        return self.methods.on(frame, receivers[0], text, self._given(frame, operands))

    # Calls.

    def constructors(self, class_: Value) -> list[Value]:
        name = class_.name.rpartition(".")[2].partition("`")[0].partition("@")[0]
        found = [
            Value(Kind.FUNCTION, part.path, f"{part.name}.{name}", class_.method, (), class_)
            for part in self.hierarchy.parts(class_.path, class_.name)
        ]
        return [function for function in found if self.declarations.flags(function) & NominalFlag.CONSTRUCTOR]

    def all_constructors(self, class_: Value) -> Values:
        """Those of its superclasses run too, and overloads share a node."""
        if class_.kind != Kind.CLASS:
            return (class_,)
        found: Values = self.project.remember(self._all_constructors, class_.path, class_.name, otherwise=())
        return found_by(found, class_.method)

    def _all_constructors(self, path: str, name: str) -> Values:
        classes = (Value(Kind.CLASS, path, name), *self.hierarchy.ancestors(path, name))
        return tuple(function for owner in classes if owner.path for function in self.constructors(owner))

    def declared_field(self, implied: Value) -> Values:
        """The field behind a method that the compiler writes."""
        facts = self.declarations.offering(implied.path, implied.name)
        op, _, name = facts.expressions[facts.declarations[implied.name].value] if facts else (0, (), "")
        field = self.declarations.symbol(implied.path, name) if op == Op.SYMBOL else None
        return (field,) if field else ()

    def outside_call(self, callee: Value, arguments: Arguments) -> Values:
        """Only a type gets here, since methods are called in `call_expression`."""
        return (
            self.instance(callee) if callee.kind == Kind.EXTERNAL else self.instance_call(callee, arguments)
        )

    def instance_call(self, instance: Value, arguments: Arguments) -> Values:
        shape = self.function_type(instance)
        return argument(shape, 0) if shape else UNKNOWN

    def method_result(self, method: Value, arguments: Arguments) -> Values:
        if method.kind == Kind.RESULT:
            return (Value(Kind.RESULT, "", f"{method.name}()"),)
        return self.calls.result(method, arguments) if method.kind in _METHODS else UNKNOWN

    def call_expression(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        if not names_method(frame, operands[0]):
            return super().call_expression(frame, operands, text)
        method, callee = self.locate(frame, operands[0])[0], frame.expressions[operands[0]][1]
        if frame.expressions[callee[1]][0] == NominalOp.PASSED_AS and method.kind in _METHODS:
            return self.calls.result_for(method, Given(is_open=True))
        return self.method_result(method, Arguments.of_call(frame, operands, text))

    def _given(self, frame: Frame, callee: tuple[int, ...]) -> Given:
        op, operands, text = frame.expressions[callee[1]]
        types = tuple([self.evaluate(frame, number) for number in callee[2:]]) if len(callee) > 2 else ()
        if op == NominalOp.ARGUMENTS:
            return Given(Arguments(frame, operands, tuple(text.split(",")) if text else ()), (), types)
        shape = self.function_type(self.evaluate(frame, operands[0])[0])
        return Given(leading=shape.arguments[1:], types=types) if shape else Given(is_open=True)

    def _expected(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        callee = self.locate(frame, operands[0])[0]
        if callee.kind == Kind.CLASS:
            callee = next(iter(self.constructors(callee)), UNKNOWN[0])
        if callee.kind not in _METHODS:
            return UNKNOWN
        return self.calls.expected(callee, self._given(frame, operands).arguments, int(text))

    def _part(self, frame: Frame, function_type: int, place: int) -> Values:
        shape = self.function_type(self.evaluate(frame, function_type)[0])
        found = argument(shape, place) if shape else UNKNOWN
        return found_by(found, Method.INFERRED)

    def _first_known(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        found = super()._first_known(frame, operands, text)
        for operand in operands if text == EITHER else ():
            if found[0].kind == Kind.INSTANCE:
                found = self.conversions.shared(found, self.evaluate(frame, operand))
        return found

    def _arithmetic(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        left, right = (self.conversions.typed(self.evaluate(frame, operand)[0]) for operand in operands)
        if text == "+" and self.string_type in (left.name, right.name):
            return outside_object(self.string_type)
        return (self.conversions.promoted(left, left if text[0] in "<>" else right),)


def class_of(value: Value) -> Value:
    kind = {Kind.INSTANCE: Kind.CLASS, Kind.OBJECT: Kind.EXTERNAL}.get(value.kind)
    return Value(kind, value.path, value.name, value.method, value.arguments) if kind else UNKNOWN[0]


def names_method(frame: Frame, number: int) -> bool:
    op, operands, _ = frame.expressions[number]
    return len(operands) > 1 and op in (Op.MEMBER, Op.NAME)
