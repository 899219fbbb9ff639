"""What is left of a value where a test of it has held or failed."""

from typing import TYPE_CHECKING

from groundplan.extractors.languages.shared.declarations import Frame
from groundplan.extractors.languages.shared.facts import Op
from groundplan.extractors.languages.shared.values import (
    UNKNOWN,
    Kind,
    Value,
    Values,
    argument,
    is_known,
    merge,
)
from groundplan.extractors.languages.typescript.facts import (
    LITERAL,
    PREDICATE,
)

if TYPE_CHECKING:
    from groundplan.extractors.languages.typescript.inference import ScriptInference


class Narrowing:
    def __init__(self, inference: "ScriptInference") -> None:
        self._inference = inference
        self._types = inference.types

    def narrowed(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        before, tested = self._inference.evaluate(frame, operands[0]), self._tested(frame, operands[1])
        if not is_known(tested):
            return before
        return tuple(value for value in before if self._types.is_one_of(value, tested)) or tested

    def excluded(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        before = self._inference.evaluate(frame, operands[0])
        if len(before) == 1:
            return before
        tested = self._tested(frame, operands[1])
        return tuple(value for value in before if not self._types.is_one_of(value, tested)) or before

    def tagged(self, frame: Frame, operands: tuple[int, ...], name: str, is_equal: bool = True) -> Values:
        """The parts of a union that are left when its tag has been compared."""
        before = self._inference.evaluate(frame, operands[0])
        if len(before) == 1:
            return before
        compared = {self._constant(frame, operand) for operand in operands[1:]}
        if None in compared:
            return before
        tags = [(value, self._tag_of(value, name)) for value in before]
        return tuple(value for value, tag in tags if tag is None or (tag in compared) == is_equal) or before

    def _constant(self, frame: Frame, number: int) -> tuple[str, str] | None:
        value, *others = self._inference.locate(frame, number)
        is_constant = value.kind == Kind.STRING or self._types.is_enum_member(value)
        return (value.path, value.name) if is_constant and not others else None

    def _tag_of(self, value: Value, name: str) -> tuple[str, str] | None:
        """Only a literal type fixes a property: what it was first given may change."""
        types = self._inference.settle(self._inference.member(value, name))
        if (
            len(types) != 1
            or not types[0].arguments
            or (types[0].kind != Kind.STRING and types[0].name != LITERAL)
        ):
            return None
        constant = types[0].arguments[0][0]
        return constant.path, constant.name

    def _tested(self, frame: Frame, evidence: int) -> Values:
        values = self._inference.evaluate(frame, evidence)
        if frame.expressions[evidence][0] != Op.CALL:
            return values
        guarded = merge([argument(value, 0) if value.name == PREDICATE else UNKNOWN for value in values])
        return UNKNOWN if any(value.kind == Kind.TYPE_VARIABLE for value in guarded) else guarded
