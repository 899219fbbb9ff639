"""From a type's name to its values."""

from typing import TYPE_CHECKING

from groundplan.extractors.languages.shared.calls import NO_ARGUMENTS
from groundplan.extractors.languages.shared.declarations import Frame
from groundplan.extractors.languages.shared.facts import Op
from groundplan.extractors.languages.shared.values import (
    UNKNOWN,
    Kind,
    Value,
    Values,
    external,
    found_by,
    is_generic,
    is_known,
    merge,
    outside_object,
    substitute,
    with_arguments,
)
from groundplan.extractors.languages.typescript import library
from groundplan.extractors.languages.typescript.facts import (
    ALIASED_TYPE,
    LITERAL,
    ScriptFlag,
    ScriptOp,
)
from groundplan.extractors.languages.typescript.standard_names import GLOBALS
from groundplan.model.confidence import Method

if TYPE_CHECKING:
    from groundplan.extractors.languages.typescript.inference import ScriptInference

_DECLARED = (Kind.CLASS, Kind.FUNCTION, Kind.VARIABLE, Kind.ATTRIBUTE)
_EXACT = (Kind.FUNCTION, Kind.CLASS, Kind.MODULE, Kind.STRING)


class Types:
    def __init__(self, inference: "ScriptInference") -> None:
        self._inference = inference

    def named(self, frame: Frame, number: int) -> Values:
        """The declarations that the name of a type stands for."""
        op, operands, text = frame.expressions[number]
        if op == Op.NAME:  # The compiler's library has thousands of types, so any other name is one of them.
            return (() if text in GLOBALS else self._inference.exports.global_name(text)) or external(text)
        if op == Op.MEMBER:
            return self._inference.members_of_named(self.named(frame, operands[0]), text)
        return self._inference.locate(frame, number)

    def values(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        arguments = [self._inference.evaluate(frame, operand) for operand in operands[1:]]
        return merge([self._value(named, arguments) for named in self.named(frame, operands[0])])

    def bases(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        return merge(map(_as_base, self._inference.evaluate(frame, operands[0])))

    def declared(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        """The written type says which members there are, but not which function or text it is."""
        evaluate = self._inference.evaluate
        op = frame.expressions[operands[1]][0]
        if op <= Op.MEMBER or op in (Op.STRING, ScriptOp.DECLARED):
            given = evaluate(frame, operands[1])
            if all(value.kind in _EXACT for value in given):
                return given
        written = evaluate(frame, operands[0])
        if not is_known(written):
            return evaluate(frame, operands[1])
        if all(value.kind == Kind.OBJECT and "." in value.name for value in written):
            # `const app: Express = express()` says more by how it was made.
            given = evaluate(frame, operands[1])
            return (
                given if all(value.kind == Kind.RESULT and "()" in value.name for value in given) else written
            )
        return written

    def is_enum_member(self, value: Value) -> bool:
        flags = self._inference.declarations.flags
        return value.kind == Kind.VARIABLE and bool(flags(value) & ScriptFlag.ENUM_MEMBER)

    def keyed(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        inference = self._inference
        if len(operands) != 2:
            return UNKNOWN
        objects, (op, _, key) = inference.evaluate(frame, operands[0]), frame.expressions[operands[1]]
        if op != Op.STRING:
            return merge([library.element_of(v) if v.kind == Kind.OBJECT else UNKNOWN for v in objects])
        return merge(map(self._type_of, inference.settle(inference.members(objects, key))))

    def _type_of(self, value: Value) -> Values:
        """A value of a method's type is not that method."""
        return self._inference.calls.as_callables(value) if value.kind == Kind.FUNCTION else (value,)

    def is_one_of(self, value: Value, types: Values) -> bool:
        if value.kind not in (Kind.INSTANCE, Kind.OBJECT):
            return False
        ancestors = self._inference.hierarchy.ancestors(value.path, value.name) if value.path else ()
        family = {(member.path, member.name) for member in (value, *ancestors)}
        return any((type_.path, type_.name) in family for type_ in types if type_.name)

    def _value(self, named: Value, arguments: list[Values]) -> Values:
        inference = self._inference
        if named.kind == Kind.EXTERNAL:
            return self._outside_value(named.name, arguments)
        if named.kind not in _DECLARED:
            return UNKNOWN if named.kind != Kind.MODULE else ()
        if inference.declarations.flags(named) & ScriptFlag.HAS_INSTANCES:
            return inference.instance(
                with_arguments(Value(Kind.CLASS, named.path, named.name, named.method), arguments)
            )
        if self.is_enum_member(named):
            return outside_object(LITERAL, (named,))
        alias = f"{named.name}.{ALIASED_TYPE}"
        if not inference.declarations.offering(named.path, alias):
            return ()
        values = inference.project.remember(self._aliased, named.path, alias, otherwise=UNKNOWN)
        if arguments and is_generic(values):
            parameters = inference.type_parameters(named.path, alias)
            values = substitute(values, dict(zip(parameters, arguments, strict=False)))
        return found_by(values, named.method)

    def _aliased(self, path: str, alias: str) -> Values:
        facts = self._inference.declarations.offering(path, alias)
        return (
            self._inference.evaluate(Frame(path, facts), facts.declarations[alias].value)
            if facts
            else UNKNOWN
        )

    def _outside_value(self, name: str, arguments: list[Values]) -> Values:
        inference = self._inference
        first = arguments[0] if arguments else UNKNOWN
        if name in library.LIKE_ARGUMENT:
            return first
        if name == "Exclude":
            excluded = arguments[1] if len(arguments) > 1 else ()
            return tuple(v for v in first if not (v.path and self.is_one_of(v, excluded))) or first
        if name in library.COMPONENT_TYPES:
            return (with_arguments(Value(Kind.CALLABLE), [UNKNOWN, first]),)
        if name == "Awaited":
            return library.awaited(first)
        if name in ("ReturnType", "InstanceType"):
            make = inference.call if name == "ReturnType" else inference.construct
            results = [UNKNOWN if v.kind == Kind.TYPE_VARIABLE else make(v, NO_ARGUMENTS) for v in first]
            return found_by(merge(results), Method.INFERRED)
        if name in ("Extract", "Parameters", "ConstructorParameters", "Object", "Function"):
            return UNKNOWN
        return outside_object(library.SAME_AS.get(name, name), *arguments)


def _as_base(value: Value) -> Values:
    if value.kind in (Kind.CLASS, Kind.INSTANCE, Kind.FUNCTION):
        return (Value(Kind.CLASS, value.path, value.name, value.method, value.arguments),)
    if value.kind in (Kind.EXTERNAL, Kind.OBJECT):
        return (Value(Kind.EXTERNAL, "", value.name, value.method, value.arguments),)
    return () if value.kind == Kind.MODULE else UNKNOWN
