"""Go's rules for what an expression stands for. Pointers are not told from what they point to."""

from groundplan.extractors.languages.go.embedding import Embedding
from groundplan.extractors.languages.go.facts import (
    ANY,
    CHANNEL,
    LANGUAGE,
    MAP,
    REASSIGNED,
    SLICE,
    TUPLE,
    GoFlag,
    GoOp,
    is_exported,
)
from groundplan.extractors.languages.go.names import Names
from groundplan.extractors.languages.go.outside import (
    CONTAINERS,
    PAIRS,
    SEQUENCE,
    may_be_ours,
    part_of,
    result_of,
)
from groundplan.extractors.languages.go.packages import Packages
from groundplan.extractors.languages.shared.calls import Arguments, Calls
from groundplan.extractors.languages.shared.declarations import Frame
from groundplan.extractors.languages.shared.facts import Op
from groundplan.extractors.languages.shared.inference import Inference
from groundplan.extractors.languages.shared.values import (
    MAX_NAME_LENGTH,
    UNKNOWN,
    Kind,
    Value,
    Values,
    argument,
    found_by,
    merge,
    outside_object,
    substitute,
    weaker,
    with_arguments,
)
from groundplan.extractors.project import Project

_OUTSIDE = (Kind.EXTERNAL, Kind.OBJECT, Kind.RESULT)
_INTEGER = outside_object("int")


class GoCalls(Calls):
    def type_arguments(self, function: Value, place: int, arguments: Arguments) -> dict[str, Values]:
        """Type arguments that are written out come first."""
        names = self.inference.type_parameters(function.path, function.name) if function.arguments else ()
        return super().type_arguments(function, place, arguments) | dict(
            zip(names, function.arguments, strict=False)
        )


class GoInference(Inference):
    string_type = "string"
    hierarchy: Embedding

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.packages = Packages(project, self.declarations)
        self.names = Names(project, self.declarations, self.packages)
        self.hierarchy = Embedding(self)
        self.calls = GoCalls(self)
        evaluate = self.evaluate
        self.rules |= {
            GoOp.PACKAGE: lambda frame, operands, text: self.names.likely_package(
                frame.path, frame.expressions[operands[0]][2], text
            ),
            GoOp.UNNAMED_TYPE: lambda frame, operands, text: (Value(Kind.CLASS, frame.path, text),),
            GoOp.RANGE_KEY: lambda frame, operands, text: merge(
                map(self.range_key, evaluate(frame, operands[0]))
            ),
            GoOp.KEY: self._key,
            Op.UNION: self._union,
            GoOp.ARITHMETIC: self._arithmetic,
            Op.TEMPLATE: self._arithmetic,
        }
        for op in (GoOp.POINTER, GoOp.DETAILED, Op.FIRST_KNOWN, GoOp.LEFT_OUT_TYPE, GoOp.CLOSURE):
            self.rules[op] = lambda frame, operands, text: evaluate(frame, operands[0])

    def extractor_of(self, path: str) -> str:
        return LANGUAGE

    def free_name(self, path: str, name: str) -> Values:
        return self.names.free(path, name)

    def module(self, path: str, specifier: str) -> Values:
        return self.names.package(path, specifier)

    def module_member(self, module: Value, name: str) -> Values:
        return self.packages.declared(module.path, module.name, name)

    def member(self, value: Value, name: str) -> Values:
        if value.kind == Kind.CLASS and self.is_alias(value):
            return self.members(self.instance(value), name)
        if value.kind not in (Kind.INSTANCE, Kind.CLASS):
            return super().member(value, name)
        found = self.hierarchy.member(value.path, value.name, name)
        if not found:
            return self.missing_member(value, name)
        return tuple(
            [
                Value(
                    v.kind,
                    v.path,
                    v.name,
                    weaker(v.method, value.method),
                    (),
                    self.seen_from(value, (v.receiver,))[0] if v.receiver else value,
                )
                for v in found
            ]
        )

    def members(self, values: Values, name: str) -> Values:
        """Where one build gives a variable an interface type, `overrides` leads to the others' types."""
        if len(values) > 1:
            values = tuple(v for v in values if v.kind == Kind.INSTANCE and self.is_interface(v)) or values
        return super().members(values, name)

    def missing_member(self, receiver: Value, name: str) -> Values:
        embedded = [
            value for level in self.hierarchy.embedded(receiver.path, receiver.name) for value in level
        ]
        outside = [value for value in embedded if value.kind == Kind.OBJECT]
        if not outside or UNKNOWN[0] in embedded:
            return UNKNOWN
        # A mutex is often embedded beside the type that supplies all else.
        supplier = min(outside, key=lambda value: value.name.startswith("sync.") != name.endswith("ock"))
        return self.outside_member(self.seen_from(receiver, (supplier,))[0], name)

    def function_member(self, function: Value, name: str) -> Values:
        return UNKNOWN

    def outside_member(self, value: Value, name: str) -> Values:
        if value.name == ANY:
            return UNKNOWN
        if value.kind == Kind.EXTERNAL and value.receiver and not may_be_ours(value):
            return (
                Value(Kind.EXTERNAL, "", f"{value.name}.{name}"[-MAX_NAME_LENGTH:], receiver=value.receiver),
            )
        return super().outside_member(value, name)

    def outside_call(self, callee: Value, arguments: Arguments) -> Values:
        return result_of(self, callee, arguments)

    def call(self, callee: Value, arguments: Arguments) -> Values:
        if callee.kind == Kind.CLASS:
            return self.instance(callee)
        if callee.kind in (Kind.INSTANCE, Kind.TYPE_VARIABLE):
            shape = self.underlying(callee)[0]
            if callee.kind == Kind.TYPE_VARIABLE and shape.kind != Kind.CALLABLE:
                return (callee,)  # A conversion to a type parameter.
            return super().call(shape, arguments)
        return super().call(callee, arguments)

    def instance(self, type_: Value) -> Values:
        if type_.kind == Kind.CLASS and self.is_alias(type_):
            return self.seen_from(type_, self._defined_as(type_))
        return (type_,) if type_.kind in (Kind.OBJECT, Kind.INSTANCE) else super().instance(type_)

    def index(self, value: Value, keys: Arguments) -> Values:
        if value.kind == Kind.FUNCTION:
            types = [self.instances(self.calls.given(keys, place)) for place in range(len(keys.numbers))]
            return (with_arguments(value, types),)
        if value.kind == Kind.CLASS or (value.kind == Kind.EXTERNAL and not value.receiver):
            return super().index(value, keys)
        return self.element(value)

    def element(self, value: Value) -> Values:
        return merge([self._ranged(shape, 1) for shape in self.underlying(value)])

    def range_key(self, value: Value) -> Values:
        return merge([self._ranged(shape, 0) for shape in self.underlying(value)])

    def item(self, value: Value, position: int) -> Values:
        if value.name == TUPLE:
            return argument(value, position)
        if value.kind not in _OUTSIDE:
            return UNKNOWN
        return part_of(value, f"[{position}]") if position else (value,)

    def solve(self, declared: Values, given: Values, solved: dict[str, Values]) -> None:
        for pattern in declared:
            if pattern.kind != Kind.TYPE_VARIABLE:
                shapes = given if pattern.kind == Kind.INSTANCE else merge(map(self.underlying, given))
                if pattern.name == SLICE and not any(shape.name == SLICE for shape in shapes):
                    shapes = outside_object(SLICE, given)  # The first of a variadic parameter's values.
                super().solve((pattern,), shapes, solved)
                continue
            super().solve((pattern,), tuple(self._typed(value) for value in given), solved)
            # `S ~[]E` tells E too.
            self.solve(tuple(v for v in argument(pattern, 0) if v.kind == Kind.OBJECT), given, solved)

    def is_interface(self, type_: Value) -> bool:
        return bool(self.declarations.flags(type_) & GoFlag.INTERFACE)

    def is_alias(self, type_: Value) -> bool:
        return bool(self.declarations.flags(type_) & GoFlag.ALIAS)

    def seen_from(self, owner: Value, values: Values) -> Values:
        """Values written in terms of a type's parameters, for one use of that type."""
        if owner.arguments:
            names = self.type_parameters(owner.path, owner.name)
            values = substitute(values, dict(zip(names, owner.arguments, strict=False)))
        return found_by(values, owner.method)

    def underlying(self, value: Value) -> Values:
        """A value of the struct, interface, container or function type that its type is defined as."""
        if value.kind == Kind.TYPE_VARIABLE:
            return merge(map(self.underlying, argument(value, 0)))
        if value.kind != Kind.INSTANCE:
            return (self._typed(value),)
        shapes = self.project.remember(self._underlying, value.path, value.name, otherwise=UNKNOWN)
        return self.seen_from(value, shapes) if shapes else (value,)

    def _underlying(self, path: str, name: str) -> Values:
        facts = self.declarations.offering(path, name)
        if facts is None or not facts.declarations[name].value:
            return ()
        return merge(map(self.underlying, self._defined_as(Value(Kind.CLASS, path, name))))

    def _defined_as(self, type_: Value) -> Values:
        return self.declared_value(type_.path, type_.name)

    def _typed(self, value: Value) -> Value:
        """A function as a value of its type."""
        if value.kind != Kind.FUNCTION:
            return value
        parts = self.calls.result(value), *self.calls.parameters(value, 0)
        return with_arguments(Value(Kind.CALLABLE, method=value.method), parts)

    def _ranged(self, shape: Value, position: int) -> Values:
        """What `range` gives at a position. The second is also what indexing or receiving gives."""
        if shape.kind == Kind.CALLABLE:
            steps = merge(map(self.underlying, argument(shape, 1)))
            return merge([argument(step, position + 1) for step in steps])
        if shape.kind == Kind.OBJECT and shape.name in CONTAINERS:
            if shape.name in (MAP, PAIRS):
                return argument(shape, position)
            return argument(shape, 0) if position or shape.name in (CHANNEL, SEQUENCE) else _INTEGER
        if shape.kind == Kind.STRING:
            return _INTEGER
        return part_of(shape, "[]") if shape.kind in _OUTSIDE and shape.name != ANY else UNKNOWN

    def _key(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        literals = self.evaluate(frame, operands[0])
        shape = self.underlying(literals[0])[0]
        if shape.kind == Kind.OBJECT and shape.name in CONTAINERS:
            return self.locate(frame, operands[1])
        if shape.kind == Kind.OBJECT:
            # An outside struct or an outside map? Only exported fields can be set from here.
            if not is_exported(text):
                return self.locate(frame, operands[1])
            if self.locate(frame, operands[1])[0].kind == Kind.VARIABLE:
                return UNKNOWN
        return self.members(literals, text)

    def _union(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        """A variable keeps its type when it is reassigned, but not its function or its text."""
        first = self.evaluate(frame, operands[0])
        if text == REASSIGNED and first[0].kind not in (Kind.FUNCTION, Kind.CALLABLE, Kind.STRING):
            return first
        return merge([self.evaluate(frame, operand) for operand in operands])

    def _arithmetic(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        """An untyped constant takes the type of the other operand."""
        values = [value for operand in operands for value in self.evaluate(frame, operand)]
        for value in values:
            if value.kind in (Kind.INSTANCE, Kind.TYPE_VARIABLE):
                return (value,)
        if any(value.kind not in (Kind.STRING, Kind.OBJECT, Kind.EXTERNAL) for value in values):
            return UNKNOWN
        named = [value.name for value in values if value.kind != Kind.STRING and value.name != "int"]
        is_text = any(value.kind == Kind.STRING for value in values)
        return outside_object(self.string_type if is_text else next(iter(named), "int"))
