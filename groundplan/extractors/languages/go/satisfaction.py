"""Which interface methods a method answers for. No type says so: its methods' names and signatures do.

Each file announces the methods that its interfaces require. A method is compared only with interfaces
that require one like it, and is resolved again only when one of those changes.
"""

from collections.abc import Iterator
from typing import NamedTuple

from groundplan.extractors.languages.go import standard
from groundplan.extractors.languages.go.facts import (
    ANY_TYPES,
    is_test_file,
    requirement_announcement,
    written_types,
)
from groundplan.extractors.languages.go.inference import GoInference
from groundplan.extractors.languages.go.signatures import Signatures
from groundplan.extractors.languages.shared.facts import CodeFacts, last_name, methods_key
from groundplan.extractors.languages.shared.paths import folder_of
from groundplan.extractors.languages.shared.values import Kind, Value, Values
from groundplan.model.confidence import Method

# Where more files than this require a method's name, only those that spell its types alike are compared.
MAX_FILES_COMPARED = 24


class _Demands(NamedTuple):
    methods: Values
    outside: tuple[str, ...]  # Embedded interfaces of other code. An unknown one has no name.


class Satisfaction:
    def __init__(self, inference: GoInference) -> None:
        self._inference = inference
        self._declarations = inference.declarations
        self._signatures = Signatures(inference)
        self._remember = inference.project.remember

    def answered_by(self, type_: Value, method: Value) -> Iterator[Value]:
        """The interface methods that `method` stands for in `type_`, each with how that was found."""
        name = last_name(method.name)
        for path, interface in self._candidates(method):
            if self._can_meet(type_.path, path):
                how = self._remember(self._satisfies, type_.path, type_.name, path, interface, otherwise=None)
                if how:
                    yield Value(Kind.FUNCTION, path, f"{interface}.{name}", how)

    def promoted(self, type_: Value) -> Iterator[Value]:
        """The methods that a struct gets from embedded types, other than interfaces."""
        hierarchy = self._inference.hierarchy
        for level in hierarchy.embedded(type_.path, type_.name):
            for holder in level:
                if holder.kind != Kind.INSTANCE or self._inference.is_interface(holder):
                    continue
                for name in self._method_names(holder):
                    found = hierarchy.member(type_.path, type_.name, name)
                    yield from (
                        v for v in found if v.kind == Kind.FUNCTION and v.name == f"{holder.name}.{name}"
                    )

    def may_be_missed(self, required: Value, facts: CodeFacts) -> bool:
        """Whether methods that answer for an interface's may not find it, as they spell a type otherwise."""
        key = requirement_announcement(last_name(required.name), facts.signatures[required.name][0])
        return (
            self._signatures.renames_a_type(required, facts)
            and len(self._inference.project.announcers(key)) > MAX_FILES_COMPARED
        )

    def _method_names(self, type_: Value) -> list[str]:
        key = methods_key(type_.name)
        paths = self._inference.packages.with_methods_of(type_)
        return [name for path in paths for name in self._declarations.names(path, key) or ()]

    def _candidates(self, method: Value) -> Iterator[tuple[str, str]]:
        facts = self._declarations.with_signature(method.path, method.name)
        if facts is None:
            return
        name, signature = last_name(method.name), facts.signatures[method.name][0]
        announcers = self._inference.project.announcers
        keys = [requirement_announcement(name, signature)]
        if len(announcers(keys[0])) > MAX_FILES_COMPARED and not self._signatures.renames_a_type(
            method, facts
        ):
            spellings = written_types(facts.expressions, signature), ANY_TYPES
            keys = [requirement_announcement(name, signature, types) for types in spellings]
        for key in keys:
            for path in announcers(key):
                for interface in self._declarations.names(path, key) or ():
                    if self._signatures.same(method, Value(Kind.FUNCTION, path, f"{interface}.{name}")):
                        yield path, interface

    def _can_meet(self, first: str, second: str) -> bool:
        """Programs and tests cannot be imported, so those of two folders are never in one build."""
        packages = self._inference.packages
        if folder_of(first) != folder_of(second) and all(
            is_test_file(path) or packages.name_in(path) == "main" for path in (first, second)
        ):
            return False
        return packages.build_together(first, second)

    def _satisfies(self, path: str, name: str, interface_path: str, interface: str) -> Method | None:
        hierarchy = self._inference.hierarchy
        demands = self._remember(self._demands, interface_path, interface, otherwise=_Demands((), ("",)))
        how = Method.STRUCTURAL
        for required in demands.methods:
            found = hierarchy.member(path, name, last_name(required.name))
            if not any(v.kind == Kind.FUNCTION and self._signatures.same(v, required) for v in found):
                if found or not self._may_be_promoted(path, name, last_name(required.name)):
                    return None
                how = Method.MATCHED_SHAPE
        for outside in demands.outside:
            if outside and outside in self._outside_parts(path, name):
                continue
            if outside not in standard.INTERFACES:
                how = Method.MATCHED_SHAPE
            for method in standard.INTERFACES.get(outside, ()):
                if not hierarchy.member(path, name, method):
                    parts = self._outside_parts(path, name)
                    if not any(method in standard.INTERFACES.get(part, ()) for part in parts):
                        if not self._may_be_promoted(path, name, method):
                            return None
                        how = Method.MATCHED_SHAPE
        return how

    def _may_be_promoted(self, path: str, name: str, method: str) -> bool:
        """An embedded outside type may well supply a method of the standard library's interfaces."""
        return method in standard.CALLED_FROM_OUTSIDE and any(
            method in standard.INTERFACES.get(part, (method,))
            and (part[:5] == "sync.") == (method[-3:] == "ock")
            for part in self._outside_parts(path, name)
        )

    def _outside_parts(self, path: str, name: str) -> list[str]:
        levels = self._inference.hierarchy.embedded(path, name)
        return [value.name for level in levels for value in level if value.kind != Kind.INSTANCE]

    def _demands(self, path: str, name: str) -> _Demands:
        levels = (Value(Kind.INSTANCE, path, name),), *self._inference.hierarchy.embedded(path, name)
        methods = tuple(
            Value(Kind.FUNCTION, shape.path, f"{shape.name}.{method}")
            for level in levels
            for part in level
            for shape in ((part,) if self._inference.is_interface(part) else self._inference.underlying(part))
            if shape.kind == Kind.INSTANCE
            for method in self._declarations.names(shape.path, methods_key(shape.name)) or ()
        )
        return _Demands(methods, tuple(self._outside_parts(path, name)))
