"""Finds the extension method that a call on some receiver names."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from groundplan.extractors.languages.csharp.facts import LANGUAGE, RECEIVER, extension_announcement
from groundplan.extractors.languages.csharp.library import COMMON_MEMBERS
from groundplan.extractors.languages.nominal.conversions import Cost
from groundplan.extractors.languages.nominal.facts import pairs
from groundplan.extractors.languages.nominal.overloads import EXTENDED, Candidate, Choice, Given
from groundplan.extractors.languages.shared.facts import member_announcement
from groundplan.extractors.languages.shared.values import Kind, Value, Values, weaker
from groundplan.model.confidence import Method

if TYPE_CHECKING:
    from groundplan.extractors.languages.csharp.inference import CSharpInference


class Extensions:
    def __init__(self, inference: "CSharpInference") -> None:
        self._inference = inference
        self._project = inference.project

    def exist(self, name: str) -> bool:
        return bool(self._project.announcers(extension_announcement(name)))

    def find(self, path: str, receiver: Value, name: str, given: Given) -> Values:
        if not self.exist(name) or self._is_in_library(receiver, name, given):
            return ()
        extended = replace(given, leading=((receiver,), *given.leading))
        levels: list[list[Candidate]] = self._project.remember(self._in_scope, path, name, otherwise=[])
        for candidates in levels:
            choice = self._inference.calls.choose(candidates, None, extended)
            if choice and (method := self._how(choice, receiver, name)):
                return (choice.on(Value(EXTENDED, "", "", method, ((receiver,),)), given),)
        return ()

    def _in_scope(self, path: str, name: str) -> list[list[Candidate]]:
        """The nearest namespace's come first."""
        inference, key = self._inference, extension_announcement(name)
        declared = [
            (namespace, Value(Kind.CLASS, other, class_name))
            for other in self._project.announcers(key)
            if inference.types.is_visible(path, other)
            for namespace, class_name in dict.fromkeys(pairs(inference.declarations.names(other, key)))
        ]
        groups = []
        for level in inference.namespaces.of_file(path):
            static = {(t.path, t.name) for t in inference.namespaces.static_types(path, level)}
            groups.append([c for namespace, c in declared if namespace == level.namespace])
            groups.append(
                [c for namespace, c in declared if namespace in level.used or (c.path, c.name) in static]
            )
        return [[each for class_ in group for each in self._of(class_, name)] for group in groups if group]

    def _of(self, class_: Value, name: str) -> list[Candidate]:
        candidates = self._inference.calls.of_function(
            Value(Kind.FUNCTION, class_.path, f"{class_.name}.{name}")
        )
        return [candidate for candidate in candidates if candidate.overload.names[:1] == (RECEIVER,)]

    def _is_in_library(self, receiver: Value, name: str, given: Given) -> bool:
        inference = self._inference
        owner = (
            inference.methods.surely_outside(receiver, name) if receiver.kind == Kind.INSTANCE else receiver
        )
        if owner is None or owner.kind != Kind.OBJECT:
            return False
        candidates = inference.calls.of_function(Value(Kind.EXTERNAL, "", f"{owner.name}.{name}"))
        return inference.calls.choose(candidates, owner, given) is not None

    def _how(self, choice: Choice, receiver: Value, name: str) -> Method | None:
        """None if the receiver may well have a method of its own by this name."""
        inference = self._inference
        extended = inference.calls.parameters(choice.candidate.function, choice.candidate.place)[0]
        is_typed = receiver.kind in (Kind.INSTANCE, Kind.OBJECT, Kind.TYPE_VARIABLE, Kind.CALLABLE)
        if is_typed and inference.conversions.cost((receiver,), extended) != Cost.MAYBE:
            return weaker(receiver.method, Method.ANNOTATION)
        if name in COMMON_MEMBERS or (receiver.kind in (Kind.MODULE, Kind.EXTERNAL) and extended[0].path):
            return None
        others = set(self._project.announcers(member_announcement(LANGUAGE, name)))
        others -= set(self._project.announcers(extension_announcement(name)))
        return None if others and receiver.kind in (Kind.UNKNOWN, Kind.RESULT) else Method.MATCHED_SHAPE
