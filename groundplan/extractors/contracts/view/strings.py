"""Folds an expression to the strings that it may be."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from groundplan.extractors.contracts.view.dialects import CUT, PERCENT
from groundplan.extractors.contracts.view.environment import Environment
from groundplan.extractors.contracts.view.terms import NAMED, Term
from groundplan.extractors.contracts.view.texts import (
    FURTHER_VALUES,
    Origin,
    Texts,
    bounded,
    changed,
    either,
    hole,
    joined,
    literal,
    says_anything,
)
from groundplan.extractors.languages.shared.facts import Op
from groundplan.extractors.languages.shared.values import Kind
from groundplan.model.patterns import lazy_pattern

MAX_FOLDING_DEPTH = 40

_ENVIRONMENT = lazy_pattern(
    r"(\bos\.environ|\bprocess\.env|\bmeta\.env|\bDeno\.env|\b__ENV|System\.getenv\(\))$"
)
# Libraries and a project's own helpers alike: `getenv`, `LookupEnv`, `mustGetEnv`, `env_or_default`.
_LOOKS_UP_VARIABLE = lazy_pattern(r"(?i:^(get|lookup|must|read)?env)|Env|_env")
_CONFIGURATION = lazy_pattern(r"(?i)config(uration)?$")
_VARIABLE_NAME = lazy_pattern(r"[A-Z][A-Z0-9_]*")
_PERCENT = lazy_pattern(r"%%|%(?:\((\w+)\)|(\d+)\$)?[-+#0-9.]*[a-zA-Z]")
_BRACES = lazy_pattern(r"\{\{|\}\}|\{(?:([A-Za-z_]\w*)|(\d+))?(?:[!:,][^{}]*)?\}")

# Calls that give back their first argument, or their receiver, as far as its text goes.
_SAME_AS_ARGUMENT = frozenset(
    "str String string valueOf dedent cleandoc text SQL requireNonNull encodeURI Uri URI URL".split()
)
_SAME_AS_RECEIVER = frozenset("toString ToString String encode decode strip trim Trim stripIndent".split())
_CASES = {
    **dict.fromkeys(("lower", "toLowerCase", "ToLower", "ToLowerInvariant"), str.lower),
    **dict.fromkeys(("upper", "toUpperCase", "ToUpper", "ToUpperInvariant"), str.upper),
}
_WITH_DEFAULT = frozenset(("orElse", "requireNonNullElse", "Or", "ofNullable"))


class Folder:
    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._folded: dict[tuple[str, int], Texts] = {}
        self._depth = 0

    @cached_property
    def _calls(self) -> dict[str, Callable[[Term], Texts]]:
        return self._rules()

    def _rules(self) -> dict[str, Callable[[Term], Texts]]:
        return {
            **dict.fromkeys(("Sprintf", "format", "Format", "formatted"), self._format),
            **dict.fromkeys(("concat", "Concat"), self._concatenation),
            **dict.fromkeys(("get", "getOrDefault"), self._from_environment),
            **dict.fromkeys(("rstrip", "TrimEnd", "TrimSuffix", "TrimRight", "removesuffix"), self._trimmed),
            **dict.fromkeys(("GetValue", "getProperty", "getRequiredProperty"), self._setting),
            "Value": self._spring_value,
            "this[]": lambda call: self._setting(call) if _CONFIGURATION.search(call.head.head.name) else (),
            **dict.fromkeys(_SAME_AS_ARGUMENT | _SAME_AS_RECEIVER, self._same),
            **dict.fromkeys(_CASES, lambda call: changed(self.fold(call.head.head), _CASES[call.name])),
            **dict.fromkeys(_WITH_DEFAULT, lambda call: either(map(self.fold, self._inputs(call)))),
        }

    def fold(self, term: Term) -> Texts:
        """Empty only for what is no string at all, as `None` is."""
        found = self._folded.get(term.key)
        if found is None:
            if self._depth >= MAX_FOLDING_DEPTH:
                return hole("it is built in too many steps")
            self._folded[term.key] = hole("it is built from itself")
            self._depth += 1
            found = self._folded[term.key] = self._fold(term)
            self._depth -= 1
        return found

    def _fold(self, term: Term) -> Texts:
        op = term.op
        if op == Op.STRING:
            return literal(term.text)
        if op == CUT:
            return FURTHER_VALUES
        if op == Op.NONE:
            return ()
        if op == Op.TEMPLATE:
            return joined(map(self.fold, term.operands))
        if op == Op.FIRST_KNOWN:
            return next(filter(says_anything, map(self.fold, term.operands)), hole())
        if op == PERCENT:
            return self._percent(term)
        special = (
            self._call(term)
            if op == Op.CALL
            else self._part(term) or self._injected(term) or self._modelled(term)
        )
        if special:
            return special
        texts = either(map(self.fold, term.steps())) if term.steps() else hole()
        if texts == hole() and term.name and (op in NAMED or op == Op.CALL):
            return hole(f"`{term.name}` is not a constant")
        return texts

    def _percent(self, term: Term) -> Texts:
        left, right = term.operands[0], term.operands[-1]
        is_tuple = right.op == Op.OBJECT and right.text == "tuple"
        return self._filled(left, _PERCENT, right.operands if is_tuple else [right], right)

    def _part(self, term: Term) -> Texts:
        """A member or a subscript that is no declaration."""
        if term.op not in (Op.MEMBER, Op.IMPORTED, Op.INDEX):
            return ()
        if _is_environment(term.head):
            return self._variable(self.fold(term.operands[-1]) if term.op == Op.INDEX else literal(term.text))
        is_enum_value = term.text == "value" and any(v.kind == Kind.VARIABLE for v in term.head.located)
        return self.fold(term.head) if is_enum_value and not term.steps() else ()

    def _injected(self, term: Term) -> Texts:
        """A field that Spring fills in."""
        located = term.located if term.op in NAMED and term.reader.dialect.typed else ()
        fields = [value for value in located if value.kind == Kind.VARIABLE]
        annotations = [found for field in fields for found in term.reader.decorators(field.path, field.name)]
        return bounded(text for found in annotations if found.name == "Value" for text in self.fold(found))

    def _spring_value(self, annotation: Term) -> Texts:
        given = annotation.argument(0, "value") if annotation.head.op == Op.NAME else None
        written = self.fold(given) if given else ()
        return bounded(filled for text in written for filled in self._environment.placeholders(text.value))

    def _modelled(self, term: Term) -> Texts:
        """A field of Pydantic's settings is the variable of its name, where a deployment sets that."""
        if term.op != Op.MEMBER or term.reader.dialect.typed:
            return ()
        ancestors = term.reader.inference.hierarchy.ancestors
        owners = [value for value in term.head.values if value.kind == Kind.INSTANCE]
        if not any(base.name.endswith(".BaseSettings") for o in owners for base in ancestors(o.path, o.name)):
            return ()
        return tuple(t for t in self._environment.variable(term.text.upper()) if t.origin is Origin.SETTING)

    def _setting(self, call: Term) -> Texts:
        key, *default = call.arguments or [call.head]
        return either([self._settings_named(key), *map(self.fold, default[-1:])]) if call.arguments else ()

    def _settings_named(self, key: Term) -> Texts:
        return bounded(t for k in self.fold(key) if k.is_whole for t in self._environment.setting(k.value))

    def _call(self, call: Term) -> Texts:
        if _LOOKS_UP_VARIABLE.search(call.name) and (found := self._look_up(call)):
            return found
        rule = self._calls.get(call.name)
        is_own = any(value.kind in (Kind.FUNCTION, Kind.CLASS) for value in call.head.values)
        return rule(call) if rule and not is_own else ()

    def _from_environment(self, call: Term) -> Texts:
        return self._look_up(call) if _is_environment(call.head.head) else ()

    def _look_up(self, call: Term) -> Texts:
        key, default = call.argument(0, "key", "name"), call.argument(1, "default", "fallback")
        if key and default and call.name.startswith(("must", "Must")) and key.op in NAMED:
            key, default = default, None  # The first argument is the place to fill.
        names = self.fold(key) if key else ()
        if not names or not all(_VARIABLE_NAME.fullmatch(name.value) for name in names):
            return ()
        return either([self._variable(names), self.fold(default) if default else ()])

    def _variable(self, names: Texts) -> Texts:
        found = (self._environment.variable(name.value) if name.is_whole else hole() for name in names)
        return bounded(text for texts in found for text in texts)

    def _inputs(self, call: Term) -> list[Term]:
        """The arguments, after the receiver where that is a value and not a module or a class."""
        receiver = call.head.head
        has_receiver = call.head.op == Op.MEMBER and says_anything(self.fold(receiver))
        return [receiver, *call.arguments] if has_receiver else call.arguments

    def _same(self, call: Term) -> Texts:
        if not call.arguments or call.name in ("encode", "decode"):
            return self.fold(call.head.head) if call.name in _SAME_AS_RECEIVER else ()
        is_plain = call.name in _SAME_AS_ARGUMENT and len(call.arguments) == 1
        return self.fold(call.arguments[0]) if is_plain else ()

    def _concatenation(self, call: Term) -> Texts:
        inputs = [call.head.head, *call.arguments] if call.name == "concat" else call.arguments
        return joined(map(self.fold, inputs))

    def _trimmed(self, call: Term) -> Texts:
        subject, *ends = self._inputs(call) or [call.head.head]
        end = next((text.value for term in ends[:1] for text in self.fold(term) if text.is_whole), "/")
        return changed(self.fold(subject), lambda value: value.removesuffix(end))

    def _format(self, call: Term) -> Texts:
        if not (inputs := self._inputs(call)):
            return ()
        pattern, *given = inputs
        is_method = pattern.key == call.head.head.key
        has_braces = call.name == "Format" or (call.name == "format" and is_method)
        return self._filled(pattern, _BRACES if has_braces else _PERCENT, given, call)

    def _filled(self, pattern: Term, slots: re.Pattern[str], given: list[Term], named: Term) -> Texts:
        return bounded(
            filled._replace(reason=text.reason or filled.reason)
            for text in self.fold(pattern)
            for filled in joined(self._pieces(text.value, slots, given, named))
        )

    def _pieces(self, text: str, slots: re.Pattern[str], given: list[Term], named: Term) -> Iterator[Texts]:
        end = following = 0
        for slot in slots.finditer(text):
            yield literal(text[end : slot.start()])
            end, (name, number) = slot.end(), slot.groups()
            if slot[0] in ("%%", "{{", "}}"):
                yield literal(slot[0][0])
            elif name:
                yield either(map(self.fold, named.field(name))) or hole()
            else:
                place = int(number[:6]) - (slots is _PERCENT) if number else following
                following += 1
                yield self.fold(given[place]) if 0 <= place < len(given) else hole()
        yield literal(text[end:])


def _is_environment(term: Term) -> bool:
    return any("env" in step.name.lower() for step in term.trail()) and any(
        map(_ENVIRONMENT.search, term.spellings())
    )
