"""TypeScript's and JavaScript's own rules for what an expression stands for."""

from functools import partial

from msgspec.structs import replace

from groundplan.extractors.languages.shared.calls import NO_ARGUMENTS, Arguments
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
    is_known,
    merge,
    outside_object,
    outside_result,
    substitute,
    weaker,
    with_arguments,
)
from groundplan.extractors.languages.typescript import library
from groundplan.extractors.languages.typescript.calls import ScriptCalls
from groundplan.extractors.languages.typescript.exports import Exports
from groundplan.extractors.languages.typescript.facts import (
    CONSTRUCT_SIGNATURE,
    INDEX_SIGNATURE,
    ScriptFlag,
    ScriptOp,
    extractor_of,
)
from groundplan.extractors.languages.typescript.narrowing import Narrowing
from groundplan.extractors.languages.typescript.records import RECORD, Records
from groundplan.extractors.languages.typescript.standard_names import BROWSER_CLASS, GLOBALS
from groundplan.extractors.languages.typescript.types import Types
from groundplan.extractors.project import Project
from groundplan.model.confidence import Method

_FUNCTION_METHODS = frozenset(("call", "apply", "bind"))
_OBJECT_METHODS = frozenset(("toString", "hasOwnProperty", "valueOf"))
_OWN_MODULE = "module"  # CommonJS's, whose argument is what the file exports.
_GLOBAL_OBJECTS = frozenset(("globalThis", "window", "global", "self"))


class ScriptInference(Inference):
    string_type = "String"
    calls: ScriptCalls

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.calls = ScriptCalls(self)
        self.exports = Exports(self)
        self.records = Records(self)
        types = self.types = Types(self)
        narrowing = Narrowing(self)
        evaluate = self.evaluate
        self.rules |= {
            Op.IMPORTED: lambda frame, operands, name: self.exports.imported(
                frame.path, frame.expressions[operands[0]][2], name
            ),
            Op.MEMBER: lambda frame, operands, name: self.members_of_named(
                self.locate(frame, operands[0]), name
            ),
            Op.STRING: lambda frame, operands, text: (
                Value(Kind.STRING, "", text, arguments=(evaluate(frame, operands[0]),) if operands else ()),
            ),
            ScriptOp.REQUIRED: lambda frame, _, specifier: self.exports.module(frame.path, specifier, True),
            ScriptOp.TYPE: types.values,
            ScriptOp.BASE: types.bases,
            ScriptOp.DECLARED: types.declared,
            ScriptOp.NARROWED: narrowing.narrowed,
            ScriptOp.EXCLUDED: narrowing.excluded,
            ScriptOp.TAGGED: narrowing.tagged,
            ScriptOp.NOT_TAGGED: partial(narrowing.tagged, is_equal=False),
            ScriptOp.KEYED: types.keyed,
            ScriptOp.RETURNING: lambda frame, operands, _: tuple(
                self.calls.returning(f, evaluate(frame, operands[1])) for f in evaluate(frame, operands[0])
            ),
            ScriptOp.REST: lambda frame, operands, start: tuple(
                library.rest_of(value, int(start)) for value in evaluate(frame, operands[0])
            ),
            ScriptOp.NEW: self._new,
            ScriptOp.INSTANTIATED: self._instantiated,
            ScriptOp.AWAITED: lambda frame, operands, _: library.awaited(evaluate(frame, operands[0])),
            ScriptOp.RECORD: lambda frame, operands, _: self.records.value(frame, operands[0], operands[1:]),
            ScriptOp.PROPERTIES: lambda frame, operands, text: UNKNOWN,
            ScriptOp.LOCAL: self._local,
            ScriptOp.EXPECTED: self._expected,
            ScriptOp.PARAMETER: lambda frame, operands, position: merge(
                [self.calls.parameter_of(type_, int(position)) for type_ in evaluate(frame, operands[0])]
            ),
        }

    def extractor_of(self, path: str) -> str:
        return extractor_of(path)

    def free_name(self, path: str, name: str) -> Values:
        if name in ("exports", "module") and path and (own := self.exports.of_file(path)):
            return own if name == "exports" else outside_object(_OWN_MODULE, own)
        if name in GLOBALS:
            return external(name)
        return self.exports.global_name(name) or (
            external(name) if BROWSER_CLASS.fullmatch(name) else UNKNOWN
        )

    def module(self, path: str, specifier: str) -> Values:
        return self.exports.module(path, specifier)

    def module_member(self, module: Value, name: str) -> Values:
        return self.exports.named(module.path, name)

    def own_member(self, path: str, class_name: str, name: str) -> Values:
        qualified_name = f"{class_name}.{name}"
        facts = self.declarations.offering(path, qualified_name)
        is_member = facts and facts.declarations[qualified_name].flags & ScriptFlag.MEMBER
        return self.bound(path, qualified_name) if is_member else ()

    def members_of_named(self, named: Values, name: str) -> Values:
        """A variable may have members that its value does not, from an assignment or a namespace."""
        for value in named:
            is_expanded = value.kind == Kind.VARIABLE and self.declarations.flags(value) & ScriptFlag.EXPANDED
            if is_expanded and (found := self.own_member(value.path, value.name, name)):
                return found_by(found, value.method)
        return self.members(self.settle(named), name)

    def member(self, value: Value, name: str) -> Values:
        kind = value.kind
        if kind == RECORD:
            found = self.records.member(value, name)
            return found or (() if name.startswith("<") else self.records.member(value, INDEX_SIGNATURE))
        if kind == Kind.CALLABLE:
            return self._function_method(value, name)
        if name == "prototype" and kind in (Kind.CLASS, Kind.FUNCTION):
            return (Value(Kind.INSTANCE, value.path, value.name, value.method),)
        if name == "constructor" and kind == Kind.INSTANCE:
            return found_by((Value(Kind.CLASS, value.path, value.name, value.method),), Method.INFERRED)
        return super().member(value, name)

    def missing_member(self, receiver: Value, name: str) -> Values:
        """Empty where the type is all known, since it may be one part of an intersection or a union."""
        if name.startswith("<"):
            return ()
        if name in _OBJECT_METHODS:
            return outside_result(name)
        if indexed := self.member(receiver, INDEX_SIGNATURE):
            return self.settle(indexed)
        if name in _FUNCTION_METHODS:
            return self._function_method(receiver, name)
        ancestors = self.hierarchy.ancestors(receiver.path, receiver.name)
        return super().missing_member(receiver, name) if any(a.kind != Kind.CLASS for a in ancestors) else ()

    def function_member(self, function: Value, name: str) -> Values:
        own = self.own_member(function.path, function.name, name)
        return found_by(own, function.method) or self._function_method(function, name)

    def outside_member(self, value: Value, name: str) -> Values:
        if value.kind == Kind.OBJECT:
            if value.name == "Record":
                return argument(value, 1)
            if (value.name, name) in (("Ref", "current"), (_OWN_MODULE, "exports")):
                return argument(value, 0)
        elif value.kind == Kind.EXTERNAL and value.name in _GLOBAL_OBJECTS:
            return self.exports.added_to_window(name) or self.free_name("", name)
        elif name == "default" and value.kind == Kind.EXTERNAL:
            return (value,)
        return super().outside_member(value, name)

    def call(self, callee: Value, arguments: Arguments) -> Values:
        if callee.kind in (Kind.INSTANCE, RECORD, Kind.TYPE_VARIABLE):
            signatures = self.calls.as_callables(callee)
            fitting = [s for s in signatures if len(s.arguments) - 1 == len(arguments.numbers)]
            return merge([super(ScriptInference, self).call(s, arguments) for s in fitting or signatures])
        return () if callee.kind == Kind.MODULE else super().call(callee, arguments)

    def construct(self, callee: Value, arguments: Arguments) -> Values:
        if callee.kind in (Kind.CLASS, Kind.FUNCTION):
            method = weaker(callee.method, Method.CONSTRUCTOR)
            instance = Value(Kind.INSTANCE, callee.path, callee.name, method)
            return (with_arguments(instance, self.calls.constructed_with(callee, arguments)),)
        if callee.kind == Kind.EXTERNAL:
            name = library.SAME_AS.get(callee.name, callee.name)
            if name == "Set" and not callee.arguments:
                return outside_object(name, merge(map(self.element, self.calls.given(arguments, 0))))
            return (
                self.calls.given(arguments, 0) if name == "Proxy" else outside_object(name, *callee.arguments)
            )
        if callee.kind in (Kind.INSTANCE, RECORD):
            signatures = self.settle(self.member(callee, CONSTRUCT_SIGNATURE))
            return merge([self.call(s, arguments) for s in signatures if s.kind == Kind.CALLABLE])
        if callee.kind == Kind.RESULT:
            return outside_result(f"{callee.name}()")
        return () if callee.kind in (Kind.NONE, Kind.MODULE) else UNKNOWN

    def constructors(self, class_: Value) -> Values:
        instance = Value(Kind.INSTANCE, class_.path, class_.name, class_.method, class_.arguments)
        found = self.hierarchy.member(class_.path, class_.name, "constructor")
        return tuple(replace(method, receiver=instance) for method in found if method.kind == Kind.FUNCTION)

    def outside_call(self, callee: Value, arguments: Arguments) -> Values:
        call = library.Call(self, arguments)
        known: Values = ()
        if callee.receiver:
            known = library.method_result(callee.receiver, callee.name.rpartition(".")[2], call)
        elif callee.kind == Kind.EXTERNAL:
            known = library.function_result(callee, call)
        if not known and len(arguments.numbers) == 1 and callee.name.rpartition(".")[2] in library.INJECTORS:
            known = tuple(
                [v for c in call.given(0) if c.kind == Kind.CLASS for v in self.construct(c, NO_ARGUMENTS)]
            )
        if known:
            return found_by(known, Method.INFERRED)
        if callee.name.partition(".")[0] in library.SELF_CONTAINED:
            return outside_object(f"{callee.name}()")
        return outside_result(f"{callee.name}()")

    def index(self, value: Value, keys: Arguments) -> Values:
        if value.kind == Kind.INSTANCE and keys.frame and keys.numbers:
            op, _, constant = keys.frame.expressions[keys.numbers[0]]
            name = f"[{constant}]"  # A member whose key is a symbol.
            if op in (Op.SYMBOL, Op.IMPORTED) and self.hierarchy.member(value.path, value.name, name):
                return self.settle(self.member(value, name))
        if value.kind == RECORD:
            return found_by(self.settle(self.records.properties(value)), Method.INFERRED)
        if value.kind == Kind.OBJECT and value.name == "Record":
            return argument(value, 1)
        if value.kind == Kind.INSTANCE and (indexed := self.member(value, INDEX_SIGNATURE)):
            return self.settle(indexed)
        return self.element(value)

    def element(self, value: Value) -> Values:
        if value.kind == Kind.OBJECT:
            return library.element_of(value)
        if value.kind == Kind.TYPE_VARIABLE:
            return merge(map(self.element, argument(value, 0)))
        if value.kind == Kind.INSTANCE:
            iterators = [
                r
                for m in self.member(value, "[Symbol.iterator]")
                if m.kind == Kind.FUNCTION
                for r in self.calls.result(m)
            ]
            return merge(
                [library.element_of(iterator) for iterator in iterators if iterator.kind == Kind.OBJECT]
            )
        return () if value.kind == Kind.NONE else UNKNOWN

    def solve(self, declared: Values, given: Values, solved: dict[str, Values]) -> None:
        for pattern in declared:
            if pattern.kind == Kind.TYPE_VARIABLE:
                # In `T | T[]`, an array is the other alternative.
                rest = tuple(
                    v
                    for v in given
                    if not any(o.arguments and o.name == v.name for o in declared if o is not pattern)
                )
                if is_known(rest):
                    solved.setdefault(pattern.name, rest)
            elif (
                pattern.kind in (RECORD, Kind.INSTANCE) and pattern.arguments and given[0].kind == Kind.CLASS
            ):
                # A class is given for `new () => T`.
                instances = merge([self.construct(class_, NO_ARGUMENTS) for class_ in given])
                self.solve(self.construct(pattern, NO_ARGUMENTS), instances, solved)
            elif pattern.arguments:
                for value in given:
                    self._solve_parts(pattern, value, solved)

    def _solve_parts(self, pattern: Value, value: Value, solved: dict[str, Values]) -> None:
        matching: Values = (value,) if (pattern.path, pattern.name) == (value.path, value.name) else ()
        if pattern.kind == Kind.CALLABLE:
            matching = self.calls.as_callables(value)[-1:]
        elif not matching and value.kind == Kind.INSTANCE:
            ancestors = self.hierarchy.ancestors(value.path, value.name)
            own = dict(zip(self.type_parameters(value.path, value.name), value.arguments, strict=False))
            matching = tuple(
                substitute((a,), own)[0]
                for a in ancestors
                if (a.path, a.name) == (pattern.path, pattern.name)
            )
        for match in matching:
            for inner_pattern, inner in zip(pattern.arguments, match.arguments, strict=False):
                self.solve(inner_pattern, inner, solved)

    def _function_method(self, function: Value, name: str) -> Values:
        if name not in _FUNCTION_METHODS:
            return ()
        result = self.call(function, NO_ARGUMENTS)
        if name == "bind":
            result = (with_arguments(Value(Kind.CALLABLE), [result]),)
        return (with_arguments(Value(Kind.CALLABLE, name=name), [result]),)

    def _new(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        _, call, keywords = frame.expressions[operands[0]]
        arguments = Arguments.of_call(frame, call, keywords)
        return merge([self.construct(callee, arguments) for callee in self.evaluate(frame, call[0])])

    def _expected(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        _, call, keywords = frame.expressions[operands[0]]
        before = Arguments.of_call(frame, call, keywords)
        return merge([self.calls.expected(callee, before) for callee in self.evaluate(frame, call[0])])

    def _instantiated(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        types = tuple([self.evaluate(frame, operand) for operand in operands[1:]])
        takes_them = (Kind.FUNCTION, Kind.CLASS, Kind.EXTERNAL)
        return tuple(
            replace(v, arguments=types) if v.kind in takes_them else v
            for v in self.evaluate(frame, operands[0])
        )

    def _local(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        """In `node = node.next`, the assignment adds only what the other ones lead to."""
        under_way = -operands[0]
        if under_way not in frame.located:
            frame.located[under_way] = ()
            found: Values = ()
            op, options, _ = frame.expressions[operands[0]]
            for option in options if op == Op.UNION else operands:
                found = frame.located[under_way] = merge((found, self.evaluate(frame, option)))
            frame.located[under_way] = found if op != Op.UNION else found_by(found, Method.INFERRED)
        return frame.located[under_way] or UNKNOWN
