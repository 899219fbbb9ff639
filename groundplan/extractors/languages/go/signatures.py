"""Whether two methods take and give identical types, however those are written."""

from groundplan.extractors.languages.go import standard
from groundplan.extractors.languages.go.facts import (
    ANY_TYPES,
    SYNONYMS,
    TUPLE,
    GoFlag,
    GoOp,
    is_exported,
    named_types,
)
from groundplan.extractors.languages.go.inference import GoInference
from groundplan.extractors.languages.shared.declarations import Frame
from groundplan.extractors.languages.shared.facts import CodeFacts, Op, last_name
from groundplan.extractors.languages.shared.fingerprints import fingerprint_of
from groundplan.extractors.languages.shared.paths import folder_of
from groundplan.extractors.languages.shared.values import Kind, Value

# Aliases can double a type's spelling at each step, so the second half of a longer one is hashed.
_SPELLED_OUT = 2000
_UNKNOWN_TYPE = "!"


class Signatures:
    def __init__(self, inference: GoInference) -> None:
        self._inference = inference
        self._declarations = inference.declarations
        self._remember = inference.project.remember

    def renames_a_type(self, method: Value, facts: CodeFacts) -> bool:
        inference, frame = self._inference, Frame(method.path, facts)
        return any(
            type_.kind == Kind.CLASS and last_name(inference.instance(type_)[0].name) != last_name(type_.name)
            for number in named_types(facts.expressions, facts.signatures[method.name][0])
            for type_ in inference.evaluate(frame, number)
        )

    def same(self, method: Value, required: Value) -> bool:
        if not is_exported(last_name(required.name)) and folder_of(method.path) != folder_of(required.path):
            return False
        has, wants = self._types_of(method), self._types_of(required)
        return has == wants or (len(has) == len(wants) and all(map(_fits, has, wants)))

    def _types_of(self, method: Value) -> tuple[str, ...]:
        return self._remember(self._signature, method.path, method.name, otherwise=())

    def _signature(self, path: str, name: str) -> tuple[str, ...]:
        facts = self._declarations.with_signature(path, name)
        if facts is None:
            return ()
        frame, signature = Frame(path, facts), facts.signatures[name][0]
        _, operands, text = facts.expressions[signature.result]
        results = operands if text == TUPLE else (signature.result,)
        spelled: dict[int, str] = {}
        return (
            *(self._identity(frame, value, spelled) for value in signature.values),
            "..." if signature.variadic else "",
            *(self._identity(frame, value, spelled) for value in results),
        )

    def _identity(self, frame: Frame, number: int, spelled: dict[int, str]) -> str:
        """Equal for identical types, however they are written. `spelled` holds those of the frame so far."""
        if number not in spelled:
            text = self._spelling(frame, number, spelled)
            if len(text) > _SPELLED_OUT:
                start, rest = text[: _SPELLED_OUT // 2], text[_SPELLED_OUT // 2 :]
                text = start + (ANY_TYPES if ANY_TYPES in rest else str(fingerprint_of(rest)))
            spelled[number] = text
        return spelled[number]

    def _spelling(self, frame: Frame, number: int, spelled: dict[int, str]) -> str:
        op, operands, text = frame.expressions[number]
        if op in (Op.NAME, Op.MEMBER, Op.SYMBOL):
            return self._named(self._inference.evaluate(frame, number)[0], text)
        if op in (Op.INSTANCE, Op.FIRST_KNOWN):
            return self._identity(frame, operands[0], spelled)
        if op == Op.TYPE_VARIABLE:
            return ANY_TYPES
        if op == GoOp.UNNAMED_TYPE:
            return last_name(text).rstrip("0123456789")
        parts = ",".join([self._identity(frame, operand, spelled) for operand in operands])
        return f"{op}{text}({parts})" if parts else text

    def _named(self, type_: Value, written: str) -> str:
        if type_.kind == Kind.TYPE_VARIABLE:
            return ANY_TYPES
        if type_.kind == Kind.EXTERNAL:
            return standard.ALIASES.get(type_.name) or SYNONYMS.get(type_.name, type_.name)
        facts = self._declarations.offering(type_.path, type_.name) if type_.kind == Kind.CLASS else None
        if facts is None:
            return _UNKNOWN_TYPE + written
        if facts.declarations[type_.name].flags & GoFlag.ALIAS:
            return self._remember(self._aliased, type_.path, type_.name, otherwise=_UNKNOWN_TYPE + written)
        return f"{folder_of(type_.path)}#{type_.name}"

    def _aliased(self, path: str, name: str) -> str:
        facts = self._declarations.offering(path, name)
        return self._identity(Frame(path, facts), facts.declarations[name].value, {}) if facts else ""


def _fits(has: str, wants: str) -> bool:
    """A type parameter stands for any type, so only what is written before it must agree."""
    shortest = min((side.index(ANY_TYPES) for side in (has, wants) if ANY_TYPES in side), default=None)
    return has[:shortest] == wants[:shortest]
