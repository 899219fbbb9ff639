"""Restates the operations that a language adds to the expression table in the shared ones.

So a table meets one form of each thing. A record or a struct literal is a call with named arguments, and
whatever only passes a value on is a union of one.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Final

from msgspec import Struct

from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Expression, Op
from groundplan.model.patterns import lazy_pattern

PERCENT: Final = -1  # Python's `pattern % values`.
PARAMETER: Final = -2  # A parameter of no stated type, named `text`.
CUT: Final = -3  # No expression: it ends a list of terms that was cut at a limit.

Table = Sequence[Expression]
Rule = Callable[[Table, tuple[int, ...], str], Expression]

_ARITY = lazy_pattern(r"`\d+")
_OPAQUE: Expression = (Op.UNKNOWN, (), "")


class Dialect(Struct, frozen=True):
    rules: Mapping[int, Rule]
    typed: bool = True  # Whether parameters always state their types.
    holds_only_decorators: bool = False  # Whether every call in a definition's header is a decorator.

    def restate(self, table: Table, number: int) -> Expression:
        op, operands, text = expression = table[number]
        rule = self.rules.get(op)
        return rule(table, operands, text) if rule else expression


def _as(op: int) -> Rule:
    return lambda table, operands, text: (op, operands, text)


def _first(table: Table, operands: tuple[int, ...], text: str) -> Expression:
    return Op.UNION, operands[:1], ""


def _operator(table: Table, operands: tuple[int, ...], text: str) -> Expression:
    return (Op.TEMPLATE, operands, "") if text == "+" else (PERCENT, operands, "") if text == "%" else _OPAQUE


def _without_arity(op: int) -> Rule:
    return lambda table, operands, text: (op, operands, _ARITY.sub("", text) if "`" in text else text)


def _record(separator: str, table: Table, operands: tuple[int, ...], text: str) -> Expression:
    _, values, keys = table[operands[0]]
    return Op.CALL, (NOTHING_KNOWN, *values), keys.replace(",", " ").replace(separator, ",")


def _branches(table: Table, operands: tuple[int, ...], text: str) -> Expression:
    """Without a declared type among them, these are the branches of `?:` or `??`."""
    is_declaration = any(table[operand][0] in (Op.INSTANCE, Op.OBJECT) for operand in operands)
    return Op.FIRST_KNOWN if is_declaration else Op.UNION, operands, ""


def _python() -> Dialect:
    from groundplan.extractors.languages.python.facts import PythonOp

    return Dialect(
        {
            PythonOp.ENTER: _first,
            PythonOp.EXCLUDED: _first,
            PythonOp.OPERATOR: _operator,
            PythonOp.PARAMETER: lambda table, operands, text: (PARAMETER, (), text.rpartition(":")[2]),
            PythonOp.COMPUTED_MEMBER: lambda table, operands, text: (
                Op.INDEX,
                (operands[0], NOTHING_KNOWN),
                "",
            ),
        },
        typed=False,
    )


def _go() -> Dialect:
    from groundplan.extractors.languages.go.facts import GoOp

    return Dialect(
        {
            GoOp.PACKAGE: lambda table, operands, text: (Op.MODULE, (), table[operands[0]][2]),
            GoOp.POINTER: _first,
            GoOp.DETAILED: _first,
            GoOp.LEFT_OUT_TYPE: _first,
        }
    )


def _script() -> Dialect:
    from groundplan.extractors.languages.typescript.facts import KEY_SEPARATOR, NARROWINGS, ScriptOp

    return Dialect(
        {
            **dict.fromkeys((ScriptOp.BASE, ScriptOp.NEW, ScriptOp.AWAITED, ScriptOp.LOCAL), _first),
            **dict.fromkeys(NARROWINGS, _first),
            ScriptOp.REQUIRED: _as(Op.MODULE),
            ScriptOp.TYPE: _as(Op.INSTANCE),
            ScriptOp.INSTANTIATED: _as(Op.INDEX),
            ScriptOp.RECORD: partial(_record, KEY_SEPARATOR),
            ScriptOp.DECLARED: _as(Op.FIRST_KNOWN),
        },
        typed=False,
        holds_only_decorators=True,
    )


def _java() -> Dialect:
    from groundplan.extractors.languages.nominal.facts import NominalOp

    return Dialect({NominalOp.TYPE: _as(Op.NAME), NominalOp.ARITHMETIC: _operator, Op.FIRST_KNOWN: _branches})


def _csharp() -> Dialect:
    from groundplan.extractors.languages.csharp.facts import CSharpOp
    from groundplan.extractors.languages.nominal.facts import NominalOp

    return Dialect(
        {
            **_java().rules,
            **dict.fromkeys((Op.NAME, NominalOp.TYPE, CSharpOp.ATTRIBUTE), _without_arity(Op.NAME)),
            Op.MEMBER: _without_arity(Op.MEMBER),
            CSharpOp.AWAIT: _first,
        }
    )


_DIALECTS = {"python": _python, "go": _go, "typescript": _script, "java": _java, "csharp": _csharp}


@cache
def dialect_of(language: str) -> Dialect:
    """A build imports only the languages that it meets."""
    return _DIALECTS[language]()
