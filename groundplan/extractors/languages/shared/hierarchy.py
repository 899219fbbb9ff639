"""The order in which a class's ancestors are searched, and look-up of members in that order."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from groundplan.extractors.languages.shared.declarations import Frame
from groundplan.extractors.languages.shared.values import (
    SELF_TYPE,
    UNKNOWN,
    Kind,
    Value,
    Values,
    merge,
    substitute,
)

if TYPE_CHECKING:
    from groundplan.extractors.languages.shared.inference import Inference

MAX_ANCESTORS = 200


class Hierarchy:
    def __init__(self, inference: "Inference") -> None:
        self.inference = inference
        self.remember = inference.project.remember

    def bases(self, path: str, name: str) -> Values:
        """Classes, outside classes, and UNKNOWN for each base that could not be worked out."""
        return self.remember(self.find_bases, path, name, otherwise=UNKNOWN)

    def ancestors(self, path: str, name: str) -> Values:
        """In look-up order, with type arguments in terms of the class's own type parameters."""
        return self.remember(self._ancestors, path, name, otherwise=UNKNOWN)

    def member(self, path: str, class_name: str, name: str, inherited_only: bool = False) -> Values:
        """Empty if no class in the repository supplies it."""
        return self.remember(self.find_member, path, class_name, name, inherited_only, otherwise=UNKNOWN)

    def type_arguments(self, member: Value) -> dict[str, Values]:
        """What the type variables of a member's class stand for, seen from its receiver."""
        receiver = member.receiver
        if receiver is None:
            return {}
        parameters = self.inference.type_parameters
        solved = dict(zip(parameters(receiver.path, receiver.name), receiver.arguments, strict=False))
        owner = member.path, member.name.rpartition(".")[0]
        for ancestor in self.ancestors(receiver.path, receiver.name):
            if (ancestor.path, ancestor.name) == owner:
                inherited = [substitute(group, solved) for group in ancestor.arguments]
                solved = dict(zip(parameters(*owner), inherited, strict=False))
                break
        instance = Value(Kind.INSTANCE, receiver.path, receiver.name, receiver.method, receiver.arguments)
        return solved | {SELF_TYPE: (instance,)}

    # What a language may change. `bases` and `member` remember the answers.

    def find_bases(self, path: str, name: str) -> Values:
        facts = self.inference.declarations.offering(path, name)
        if facts is None:
            return ()
        frame = Frame(path, facts)
        return tuple(
            base if base.kind in (Kind.CLASS, Kind.EXTERNAL) else UNKNOWN[0]
            for expression in facts.declarations[name].bases
            for base in self.inference.evaluate(frame, expression)
            if (base.path, base.name) != (path, name)
        )

    def find_member(self, path: str, class_name: str, name: str, inherited_only: bool) -> Values:
        own_member = self.inference.own_member
        found = () if inherited_only else own_member(path, class_name, name)
        if found and found[0].kind != Kind.ATTRIBUTE:
            return found
        for ancestor in self.ancestors(path, class_name):
            inherited = own_member(ancestor.path, ancestor.name, name) if ancestor.kind == Kind.CLASS else ()
            if inherited:
                # Setting an attribute in a method does not hide what an ancestor declares.
                found = merge((found, inherited))
                if inherited[0].kind != Kind.ATTRIBUTE:
                    break
        return found

    def _ancestors(self, path: str, name: str) -> Values:
        bases = self.bases(path, name)
        lines = [[base, *self._seen_through(base)] for base in bases]
        found = tuple(lines[0] if len(lines) == 1 else linearize([*lines, list(bases)]))
        # An unknown one stands for those that are cut.
        return found[:MAX_ANCESTORS] + UNKNOWN if len(found) > MAX_ANCESTORS else found

    def _seen_through(self, base: Value) -> Values:
        if base.kind != Kind.CLASS:
            return ()
        ancestors = self.ancestors(base.path, base.name)
        if not base.arguments:
            return ancestors
        parameters = self.inference.type_parameters(base.path, base.name)
        solved = dict(zip(parameters, base.arguments, strict=False))
        return tuple(substitute((ancestor,), solved)[0] for ancestor in ancestors)


def linearize(lines: Sequence[Sequence[Value]]) -> list[Value]:
    """C3: each class before its bases, and bases in the order written. An impossible order still ends."""
    first_seen: dict[tuple[str, str], Value] = {}
    for line in lines:
        for value in line:
            first_seen.setdefault((value.path, value.name), value)
    pending = [[(value.path, value.name) for value in line] for line in lines if line]
    order = []
    while pending:
        later = {key for keys in pending for key in keys[1:]}
        head = next((keys[0] for keys in pending if keys[0] not in later), pending[0][0])
        order.append(first_seen[head])
        pending = [rest for keys in pending if (rest := [key for key in keys if key != head])]
    return order
