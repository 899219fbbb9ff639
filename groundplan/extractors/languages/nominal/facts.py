"""What languages with declared types add to the shared facts.

A simple name is `NAME (scope)` and a member is `MEMBER (receiver)`. Where either names a method, its
arguments and its type arguments follow as further operands, since they choose among the overloads.
"""

from functools import lru_cache
from typing import Final, NamedTuple

from groundplan.extractors.languages.shared.facts import Flag

ARRAY: Final = "[]"  # The name of an array's type.
# The text of an `Op.FIRST_KNOWN` of alternatives, which has the type that they share.
EITHER: Final = "either"


class NominalOp:
    SCOPE: Final = 100  # Its text is a packed `Place`.
    TYPE: Final = 101  # The type with the dotted name `text`, seen from the operand.
    ARGUMENTS: Final = 102  # The text lists the names of the last ones, as that of a call does.
    # In place of the arguments of a method that is passed on. The operand is the type that it is passed as.
    PASSED_AS: Final = 103
    EXPECTED: Final = 104  # The type that a callee, given these arguments, declares at the position `text`.
    PARAMETER: Final = 105  # The parameter of a function type at the position `text`.
    RETURNED: Final = 106  # The result of a function type.
    ARITHMETIC: Final = 107
    COMPONENT: Final = 108  # The part of a record or a tuple at the position `text`.
    CLASS_OF: Final = 109
    CONSTRUCTORS: Final = 110  # All that run when an object of the class is made.
    FIRST_OF_LANGUAGE: Final = 120


class NominalFlag:
    INTERFACE: Final = Flag.FIRST_OF_LANGUAGE
    CONSTRUCTOR: Final = INTERFACE << 1
    PRIVATE: Final = INTERFACE << 2
    OVERRIDE: Final = INTERFACE << 3  # Says so itself.
    PARTIAL: Final = INTERFACE << 4
    CONVERTS: Final = INTERFACE << 5  # A class with implicit conversions.
    EXPLICIT: Final = INTERFACE << 6  # A member that is reached only through an interface.


class Place(NamedTuple):
    """Where a name is written."""

    namespace: str = ""
    classes: tuple[str, ...] = ()  # Qualified names, the innermost first.

    def packed(self) -> str:
        return ";".join((self.namespace, *self.classes))

    @staticmethod
    @lru_cache(maxsize=256)
    def unpack(text: str) -> "Place":
        namespace, *classes = text.split(";")
        return Place(namespace, tuple(classes))


def type_announcement(language: str, name: str) -> str:
    """Also the key of a list: the namespace and the qualified name of each such top-level type."""
    return f"{language} type {name}"


def namespace_announcement(language: str, namespace: str) -> str:
    return f"{language} namespace {namespace}"


def full_name_key(class_name: str) -> str:
    """The namespace of a top-level type, and the name by which it is looked up."""
    return f"<name {class_name}>"


def nested_types_key(class_name: str) -> str:
    """For each nested type, the name by which it is looked up and then its qualified name.

    With no class, these are the types that only their own file sees.
    """
    return f"<types {class_name}>"


def function_key(class_name: str) -> str:
    """The method that a lambda of this type implements, and the place of its overload."""
    return f"<function {class_name}>"


def components_key(class_name: str) -> str:
    return f"<components {class_name}>"


def set_up_key(class_name: str) -> str:
    """The methods that a test runner calls around the class's tests."""
    return f"<set-up {class_name}>"


def tests_key(class_name: str) -> str:
    return f"<tests {class_name}>"


def hidden_field(name: str) -> str:
    """The name of a field whose class has a method of the same name."""
    return f"{name}@field"


def pairs(listed: tuple[str, ...] | None) -> list[tuple[str, str]]:
    return list(zip(listed[::2], listed[1::2], strict=True)) if listed else []
