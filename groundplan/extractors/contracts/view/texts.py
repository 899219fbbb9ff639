"""Strings of which parts may be unknown."""

from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import NamedTuple

HOLE = "\0"
MAX_TEXTS = 16
MAX_TEXT_LENGTH = 20_000

_CUT = "it has more values, or comes from more places, than are followed"


class Origin(IntEnum):
    CODE = 0
    SETTING = 1  # What the component's environment or configuration gives.
    UNSET = 2  # A look-up that nothing in the repository answers.


class Text(NamedTuple):
    value: str  # With HOLE for each unknown part.
    reason: str = ""  # Why the first hole is one.
    origin: Origin = Origin.CODE
    lacks_setting: bool = False  # Whether the first hole is UNSET. Unlike `origin`, it outlasts joining.

    @property
    def is_whole(self) -> bool:
        return HOLE not in self.value

    @property
    def is_cut(self) -> bool:
        """Whether it stands for the values past a limit."""
        return self.reason == _CUT


# The alternatives.
Texts = tuple[Text, ...]

FURTHER_VALUES: Texts = (Text(HOLE, _CUT),)


def hole(reason: str = "it is chosen at run time", origin: Origin = Origin.CODE) -> Texts:
    return (Text(HOLE, reason, origin, origin is Origin.UNSET),)


def literal(value: str) -> Texts:
    return (Text(value),)


def says_anything(texts: Texts) -> bool:
    return any(text.value != HOLE or text.origin is Origin.UNSET for text in texts)


def bounded(texts: Iterable[Text]) -> Texts:
    distinct = tuple(dict.fromkeys(texts))
    return distinct if len(distinct) <= MAX_TEXTS else distinct[:MAX_TEXTS] + FURTHER_VALUES


def either(groups: Iterable[Texts]) -> Texts:
    """A setting displaces the defaults beside it, and a default answers for a setting that is missing."""
    texts = [text for group in groups for text in group]
    settings = [text for text in texts if text.origin is Origin.SETTING]
    present = [text for text in texts if text.origin is not Origin.UNSET]
    settings += [text for text in texts if text.is_cut] if settings else []
    return bounded(settings or (present if any(text.value for text in present) else texts))


def joined(parts: Iterable[Texts]) -> Texts:
    texts = literal("")
    for part in parts:
        texts = bounded(_pair(left, right) for left in texts for right in part or hole())
    return texts


def changed(texts: Texts, change: Callable[[str], str]) -> Texts:
    return bounded(text._replace(value=change(text.value)) for text in texts)


def _pair(left: Text, right: Text) -> Text:
    if not left.value:
        return right
    if len(left.value) + len(right.value) > MAX_TEXT_LENGTH:
        return hole("it is too long")[0]
    value = left.value + (right.value.removeprefix(HOLE) if left.value.endswith(HOLE) else right.value)
    first = left if left.reason else right
    return Text(value, first.reason, lacks_setting=first.lacks_setting)
