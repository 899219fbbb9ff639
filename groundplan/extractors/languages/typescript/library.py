"""What the built-in containers, promises and React's hooks give back and pass to callbacks."""

from typing import TYPE_CHECKING

from groundplan.extractors.languages.shared.calls import NO_ARGUMENTS, Arguments
from groundplan.extractors.languages.shared.values import (
    UNKNOWN,
    Kind,
    Value,
    Values,
    argument,
    is_known,
    merge,
    outside_object,
    with_arguments,
)

if TYPE_CHECKING:
    from groundplan.extractors.languages.typescript.inference import ScriptInference

# Outside types by the built-in that they behave as.
SAME_AS = {
    **dict.fromkeys(("Array", "ReadonlyArray", "ArrayLike", "RegExpMatchArray"), "Array"),
    **dict.fromkeys(("Set", "ReadonlySet", "WeakSet"), "Set"),
    **dict.fromkeys(("Map", "ReadonlyMap", "WeakMap"), "Map"),
    **dict.fromkeys(("Promise", "PromiseLike"), "Promise"),
    **dict.fromkeys(("Iterable", "Iterator", "IterableIterator", "Generator"), "Generator"),
    **dict.fromkeys(
        ("AsyncIterable", "AsyncIterator", "AsyncIterableIterator", "AsyncGenerator"), "Generator"
    ),
    **dict.fromkeys(("react.RefObject", "react.MutableRefObject", "React.RefObject"), "Ref"),
    **dict.fromkeys(("react.Context", "React.Context"), "Context"),
}
COMPONENT_TYPES = frozenset(f"{r}.{n}" for r in ("react", "React") for n in ("FC", "FunctionComponent"))
# Types with the members of their first argument.
LIKE_ARGUMENT = frozenset(
    (
        "Partial",
        "Required",
        "Readonly",
        "NonNullable",
        "Pick",
        "Omit",
        "NoInfer",
        "react.PropsWithChildren",
    )
)
# Given a class, these hand back an instance of it, as in Angular, Nest and most other containers.
INJECTORS = frozenset(("inject", "get", "resolve"))
# Nothing of the repository comes out of these.
SELF_CONTAINED = frozenset(
    ("String", "Number", "Boolean", "BigInt", "Symbol", "RegExp", "Date", "Math", "console")
)

_SEQUENCES = ("Array", "tuple", "Set", "Generator")
_ONE_ELEMENT = frozenset(("at", "find", "findLast", "pop", "shift"))
_SAME_ELEMENTS = frozenset("filter slice splice sort reverse toSorted toReversed fill values keys".split())
_VISITORS = frozenset("forEach map flatMap filter find findLast findIndex findLastIndex some every".split())
_FIRST_ARGUMENT = frozenset(
    ("Object.freeze", "Object.seal", "structuredClone", "react.memo", "react.forwardRef", "react.useCallback")
)


class Call:
    """The arguments of a call of outside code, each worked out only if it is asked for."""

    def __init__(self, inference: "ScriptInference", arguments: Arguments) -> None:
        self._inference = inference
        self._arguments = arguments
        self.count = len(arguments.numbers)

    def given(self, place: int) -> Values:
        return self._inference.calls.given(self._arguments, place)

    def all_given(self) -> Values:
        return merge(map(self.given, range(self.count)))

    def returned(self, place: int) -> Values:
        """The result of a callback."""
        return merge([self._inference.call(callback, NO_ARGUMENTS) for callback in self.given(place)])

    def elements(self, place: int) -> Values:
        return merge(map(self._inference.element, self.given(place)))

    def properties(self, place: int) -> Values:
        return merge([self._inference.index(value, NO_ARGUMENTS) for value in self.given(place)])


def rest_of(value: Value, start: int) -> Value:
    return with_arguments(value, value.arguments[start:]) if value.name == "tuple" else value


def element_of(value: Value) -> Values:
    if value.name == "tuple":
        return merge([argument(value, place) for place in range(len(value.arguments))])
    if value.name == "Map":
        return outside_object("tuple", argument(value, 0), argument(value, 1))
    if value.name == "String":
        return (value,)
    return argument(value, 0) if value.name in _SEQUENCES else UNKNOWN


def awaited(values: Values) -> Values:
    return merge([argument(v, 0) if v.kind == Kind.OBJECT and v.name == "Promise" else (v,) for v in values])


def method_result(receiver: Value, method: str, call: Call) -> Values:
    """Empty if nothing is known."""
    if receiver.name in _SEQUENCES:
        return _sequence_result(receiver, method, call)
    if receiver.name == "Map":
        if method in ("keys", "values"):
            return outside_object("Generator", argument(receiver, int(method == "values")))
        return (
            argument(receiver, 1) if method == "get" else (receiver,) if method in ("set", "entries") else ()
        )
    if receiver.name == "Promise":
        if method not in ("then", "catch"):
            return (receiver,)
        results = [awaited(call.returned(place)) for place in range(call.count)]
        return outside_object(
            "Promise", merge(results if method == "then" else [argument(receiver, 0), *results])
        )
    return argument(receiver, 0) if receiver.name == "WeakRef" else ()


def _sequence_result(receiver: Value, method: str, call: Call) -> Values:
    if method in _ONE_ELEMENT:
        return element_of(receiver)
    if method == "keys" and receiver.name != "Set":
        return outside_object("Array", outside_object("Number"))
    if method == "concat" and is_known(added := _flattened(call.all_given())):
        return outside_object("Array", merge((element_of(receiver), added)))
    if method in _SAME_ELEMENTS or method == "concat":
        return outside_object("Array", element_of(receiver))
    if method == "map":
        return outside_object("Array", call.returned(0))
    if method in ("flatMap", "flat"):
        nested = call.returned(0) if method == "flatMap" else element_of(receiver)
        return outside_object("Array", _flattened(nested))
    if method == "entries":
        return outside_object(
            "Array", outside_object("tuple", outside_object("Number"), element_of(receiver))
        )
    return call.given(1) if method == "reduce" else outside_object("String") if method == "join" else ()


def _flattened(values: Values) -> Values:
    return merge([element_of(value) if value.name in ("Array", "tuple") else (value,) for value in values])


def callback_parameters(receiver: Value, method: str) -> tuple[Values, ...]:
    if receiver.name in _SEQUENCES:
        element = element_of(receiver)
        if method in ("sort", "toSorted"):
            return element, element
        if method in ("reduce", "reduceRight"):
            return UNKNOWN, element
        return (element, outside_object("Number")) if method in _VISITORS else ()
    if receiver.name == "Map" and method == "forEach":
        return argument(receiver, 1), argument(receiver, 0)
    return (argument(receiver, 0),) if receiver.name == "Promise" and method == "then" else ()


def function_result(callee: Value, call: Call) -> Values:
    """Empty if nothing is known."""
    name = callee.name
    if name in _FIRST_ARGUMENT:
        return call.given(0)
    if name.startswith("react."):
        return _hook_result(callee, call)
    if name == "Array.from":
        return outside_object("Array", call.returned(1) if call.count > 1 else call.elements(0))
    if name == "Promise.resolve":
        return outside_object("Promise", awaited(call.given(0)))
    if name == "Promise.all" and (listed := call.given(0)[0]).name == "tuple":
        return outside_object("Promise", outside_object("tuple", *map(awaited, listed.arguments)))
    if name == "Promise.all":
        return outside_object("Promise", outside_object("Array", awaited(call.elements(0))))
    if name == "Object.values":
        return outside_object("Array", call.properties(0))
    if name == "Object.entries":
        return outside_object("Array", outside_object("tuple", outside_object("String"), call.properties(0)))
    if name == "Object.keys":
        return outside_object("Array", outside_object("String"))
    if name == "Object.assign":
        return call.all_given()
    return call.given(0) if name == "Object.create" else ()


def _hook_result(hook: Value, call: Call) -> Values:
    name = hook.name.removeprefix("react.")
    if name == "useMemo":
        return argument(hook, 0) if hook.arguments else call.returned(0)
    if name == "useContext":
        return merge(
            [argument(context, 0) if context.name == "Context" else UNKNOWN for context in call.given(0)]
        )
    if name not in ("useState", "useRef", "createContext"):
        return ()
    held = argument(hook, 0) if hook.arguments else call.given(0)
    if name == "useState":
        is_lazy = not hook.arguments and held[0].kind in (Kind.CALLABLE, Kind.FUNCTION)
        return outside_object(
            "tuple", call.returned(0) if is_lazy else held, outside_object("react.useState()[1]")
        )
    return outside_object("Ref" if name == "useRef" else "Context", held)
