"""What an expression may stand for, and how that was found.

These functions run millions of times on one or two values, where a plain loop beats a generator.
"""

# ruff: noqa: SIM110

from collections.abc import Iterable, Mapping
from typing import Final

from msgspec import Struct

from groundplan.model.confidence import Method

MAX_VALUES = 12
MAX_NAME_LENGTH = 200


class Kind:
    UNKNOWN: Final = 0
    NONE: Final = 1
    # In the repository, at `path`.
    MODULE: Final = 2
    CLASS: Final = 3
    INSTANCE: Final = 4
    SUPER: Final = 5
    FUNCTION: Final = 6
    # These three name a declaration whose value has not been asked for yet.
    PROPERTY: Final = 7
    VARIABLE: Final = 8
    ATTRIBUTE: Final = 9  # A variable with no node.
    # Outside the repository, by dotted name.
    EXTERNAL: Final = 10  # A module, class or function; with a receiver, a member of an outside object.
    OBJECT: Final = 11  # An instance of an outside class.
    RESULT: Final = 12  # Handed back by outside code, so it could be anything that was handed in.
    # Neither.
    STRING: Final = 13
    CALLABLE: Final = 14  # Its arguments are the result, then the parameters.
    TYPE_VARIABLE: Final = 15  # Its argument is its bound.


class Value(Struct, frozen=True, gc=False):
    kind: int
    path: str = ""
    name: str = ""
    method: Method = Method.SCOPE  # The weakest step on the way here.
    arguments: "tuple[Values, ...]" = ()
    receiver: "Value | None" = None


# The alternatives. UNKNOWN among them means that there may be others.
Values = tuple[Value, ...]

UNKNOWN: Final[Values] = (Value(Kind.UNKNOWN),)
NONE: Final[Values] = (Value(Kind.NONE),)
SELF_TYPE: Final = "Self"

_RANK = {method: rank for rank, method in enumerate(Method)} | {Method.SCOPE: -1}


def weaker(first: Method, second: Method) -> Method:
    return first if _RANK[first] >= _RANK[second] else second


def found_by(values: Values, method: Method) -> Values:
    """The same values, reached through one more step."""
    rank = _RANK[method]
    found = []
    for v in values:
        is_weakened = v.kind > Kind.NONE and _RANK[v.method] < rank
        found.append(Value(v.kind, v.path, v.name, method, v.arguments, v.receiver) if is_weakened else v)
    return tuple(found)


def merge(groups: Iterable[Values]) -> Values:
    values: Values = ()
    for group in groups:
        values += group
    if len(values) == 1:  # Hashing a value walks all of its arguments.
        return values
    distinct = tuple(dict.fromkeys(values))
    if len(distinct) > MAX_VALUES:
        return distinct[:MAX_VALUES] + UNKNOWN
    return distinct or UNKNOWN


def is_known(values: Values) -> bool:
    for value in values:
        if value.kind > Kind.NONE and value.kind != Kind.RESULT:
            return True
    return False


def has_unplaced(values: Values) -> bool:
    """Whether something else may be meant."""
    for value in values:
        if value.kind == Kind.UNKNOWN or value.kind == Kind.RESULT:
            return True
    return False


def external(name: str) -> Values:
    return (Value(Kind.EXTERNAL, "", name),)


def outside_object(name: str, *arguments: Values) -> Values:
    return (Value(Kind.OBJECT, "", name, Method.SCOPE, tuple([_shallow(a) for a in arguments])),)


def outside_result(name: str) -> Values:
    return (Value(Kind.RESULT, "", name[-MAX_NAME_LENGTH:]),)


def with_arguments(value: Value, arguments: Iterable[Values]) -> Value:
    return Value(value.kind, value.path, value.name, value.method, tuple(map(_shallow, arguments)))


def argument(value: Value, position: int) -> Values:
    """A type argument, such as the element of a list."""
    return found_by(value.arguments[position], value.method) if position < len(value.arguments) else UNKNOWN


def is_generic(values: Values) -> bool:
    for value in values:
        if value.kind == Kind.TYPE_VARIABLE or (value.arguments and any(map(is_generic, value.arguments))):
            return True
    return False


def substitute(values: Values, solved: Mapping[str, Values]) -> Values:
    """Put in what type variables are known to be."""

    def replaced(value: Value) -> Values:
        if value.kind == Kind.TYPE_VARIABLE:
            return found_by(solved[value.name], value.method) if value.name in solved else (value,)
        if value.arguments:
            return (with_arguments(value, [substitute(group, solved) for group in value.arguments]),)
        return (value,)

    return merge(map(replaced, values))


def solve(declared: Values, given: Values, solved: dict[str, Values]) -> None:
    """Learn type variables from what is given for a parameter."""
    for pattern in declared:
        if pattern.kind == Kind.TYPE_VARIABLE:
            if is_known(given):
                solved.setdefault(pattern.name, given)
            continue
        for value in given:
            for inner_pattern, inner in zip(pattern.arguments, value.arguments, strict=False):
                solve(inner_pattern, inner, solved)


def _shallow(values: Values, levels: int = 3) -> Values:
    """Arguments nested without limit would grow exponentially."""
    for value in values:
        if value.arguments or value.receiver:
            break
    else:
        return values
    width = levels * 4
    kept = tuple(
        Value(v.kind, v.path, v.name, v.method, _shallow_arguments(v.arguments, width, levels - 1))
        for v in values[: width + 1]
    )
    return kept if len(kept) == len(values) else kept + UNKNOWN


def _shallow_arguments(arguments: tuple[Values, ...], width: int, levels: int) -> tuple[Values, ...]:
    """One that is unknown stands for those that are cut."""
    kept = tuple(_shallow(group, levels) for group in arguments[:width])
    return (*kept, UNKNOWN) if 0 < width < len(arguments) else kept
