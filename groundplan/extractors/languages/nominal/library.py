"""What is known of outside types: their supertypes, and the members that lead back to the repository.

A library is written as text. A line at the margin names a namespace, the next level a type, and the last
level its members:

    java.util
      List<E> : Collection<E>
        get remove -> E
        sort (Fn<E,E,int>)

A member with no parentheses takes any arguments, and one marked `*` is what a lambda of its type implements.
A single capital is a type variable. `Fn` is any function type: its parameters, then its result.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from groundplan.extractors.languages.nominal.facts import ARRAY
from groundplan.extractors.languages.shared.calls import Overload
from groundplan.extractors.languages.shared.values import UNKNOWN, Kind, Value, Values, substitute

ANY_TYPE = "_"  # Its members are looked for on every outside type.

_TYPE = re.compile(r"(\S+?)(?:<(.*?)>)?(?: : (.*))?")
_MEMBER = re.compile(r"(\*)?(.*?)(?: \((.*?)(\.\.\.)?\))?(?: -> (.*))?")
_TOKEN = re.compile(r"\[\]|[\w.]+|[<>]")


class _Entry(NamedTuple):
    parameters: tuple[str, ...]
    supertypes: str
    members: list[str]


class Member(NamedTuple):
    owner: Value  # The type that declares it, in terms of the type parameters of the type that was asked.
    overloads: tuple[Overload, ...]
    parameters: tuple[tuple[Values, ...], ...]


class Library:
    def __init__(self, text: str) -> None:
        self._entries: dict[str, _Entry] = {}
        self.full_names: dict[str, str] = {}  # By simple name.
        namespace, entry = "", _Entry((), "", [])
        for line in filter(None, text.splitlines()):
            if line.startswith("    "):
                entry.members.append(line.strip())
            elif not line.startswith(" "):
                namespace = "" if line == "-" else f"{line}."
            elif found := _TYPE.fullmatch(line.strip()):
                entry = _Entry(tuple(found[2].split(",")) if found[2] else (), found[3] or "", [])
                for name in found[1].split("|"):
                    self._entries[namespace + name] = entry
                    self.full_names[name] = namespace + name
        # With a few other words. It spares a search of every supertype for most names.
        self.member_names = frozenset(text.replace("*", "").split())
        self.ancestors = cache(self._ancestors)
        self.member = cache(self._member)
        self._members = cache(self._read_members)

    def __contains__(self, type_name: str) -> bool:
        return type_name in self._entries

    def type_arguments(self, value: Value) -> dict[str, Values]:
        entry = self._entries.get(value.name)
        return dict(zip(entry.parameters, value.arguments, strict=False)) if entry else {}

    def function_of(self, type_name: str) -> str | None:
        """The member that a lambda of this type implements."""
        entries = [self._entries[t.name] for t in self.ancestors(type_name) if t.name in self._entries]
        return next((m[1:].split()[0] for entry in entries for m in entry.members if m[0] == "*"), None)

    def _ancestors(self, type_name: str) -> Values:
        """The type itself, then its supertypes, in terms of its own type parameters."""
        entry = self._entries.get(type_name)
        if entry is None:
            return ()
        variables = {name: name for name in entry.parameters}
        found = [Value(Kind.OBJECT, "", type_name, arguments=tuple(map(_variable, entry.parameters)))]
        for (base,) in self._types(entry.supertypes, variables):
            found += substitute(self.ancestors(base.name) or (base,), self.type_arguments(base))
        return tuple(dict.fromkeys(found))

    def _member(self, type_name: str, name: str) -> Member | None:
        for owner in (*self.ancestors(type_name), *self.ancestors(ANY_TYPE)):
            lines = self._members(owner.name).get(name)
            if lines:
                read = [self._signature(line, self._entries[owner.name].parameters) for line in lines]
                return Member(owner, tuple(r[0] for r in read), tuple(r[1] for r in read))
        return None

    def _read_members(self, type_name: str) -> dict[str, list[re.Match[str]]]:
        members: dict[str, list[re.Match[str]]] = {}
        entry = self._entries.get(type_name)
        for line in filter(None, map(_MEMBER.fullmatch, entry.members if entry else ())):
            for name in line[2].split():
                members.setdefault(name, []).append(line)
        return members

    def _signature(
        self, line: re.Match[str], of_type: tuple[str, ...]
    ) -> tuple[Overload, tuple[Values, ...]]:
        letters = re.findall(r"\b[A-Z]\b", f"{line[3]} {line[5]}")
        own = [letter for letter in dict.fromkeys(letters) if letter not in of_type]
        variables = {name: name for name in of_type} | {name: str(place) for place, name in enumerate(own)}
        parameters = self._types(line[3] or "", variables)
        result = self._types(line[5], variables)[0] if line[5] else ()
        required = len(parameters) - bool(line[4])
        return Overload(
            ("",) * len(parameters), required, line[3] is None or bool(line[4]), result
        ), parameters

    def _types(self, text: str, variables: dict[str, str]) -> tuple[Values, ...]:
        return self._type_list(iter(_TOKEN.findall(text)), variables)

    def _type_list(self, tokens: Iterator[str], variables: dict[str, str]) -> tuple[Values, ...]:
        found: list[Values] = []
        for token in tokens:
            if token == ">":
                break
            if token == "<":
                name, arguments = found.pop()[0].name, self._type_list(tokens, variables)
                if name == "Fn":
                    found.append((Value(Kind.CALLABLE, arguments=(arguments[-1], *arguments[:-1])),))
                else:
                    found.append((Value(Kind.OBJECT, "", name, arguments=arguments),))
            elif token == ARRAY:
                found.append((Value(Kind.OBJECT, "", ARRAY, arguments=(found.pop(),)),))
            elif token in variables:
                found.append(_variable(variables[token]))
            elif token == ANY_TYPE:
                found.append(UNKNOWN)
            else:
                found.append((Value(Kind.OBJECT, "", self.full_names.get(token, token)),))
        return tuple(found)


def _variable(name: str) -> Values:
    return (Value(Kind.TYPE_VARIABLE, "", name),)
