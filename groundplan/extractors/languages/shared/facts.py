"""What a source file says, in terms that every language shares.

Each file has one table of expressions, and everything else refers to them by number. Local variables
never appear: a use of one is the expression that was bound to it.
"""

from typing import Final

from msgspec import Struct

from groundplan.extractors.languages.shared.wiring import Wiring
from groundplan.model.graph import Mark, NodeKind, Trait

# An operation, the numbers of its operands, and its text.
Expression = tuple[int, tuple[int, ...], str]

# Expression 0 of every table.
NOTHING_KNOWN: Final = 0


class Op:
    """Plain integers, because enum members are slow to reach. A language numbers its own from 100."""

    UNKNOWN: Final = 0
    NAME: Final = 1  # A name that no enclosing scope binds.
    SYMBOL: Final = 2  # A definition in this file, by qualified name.
    MODULE: Final = 3  # The module that an import specifier names.
    IMPORTED: Final = 4  # The name `text`, imported from the operand.
    MEMBER: Final = 5
    CALL: Final = 6  # Callee, then arguments. The text lists the names of the last ones, with commas.
    SELF: Final = 7  # The receiver inside the class `text`.
    SELF_CLASS: Final = 8
    SUPER: Final = 9
    INSTANCE: Final = 10  # A value of the type that the operand names.
    INDEX: Final = 11  # A subscript (a literal number is also its text), or a generic type and its arguments.
    ELEMENT: Final = 12  # What iterating over the operand gives.
    ITEM: Final = 13  # The part of a tuple at the position `text`.
    UNION: Final = 14
    FIRST_KNOWN: Final = 15  # The first operand of which anything is known.
    OBJECT: Final = 16  # A built-in value of the type `text`, with its type arguments' values.
    STRING: Final = 17
    TEMPLATE: Final = 18  # A string joined from its operands.
    NONE: Final = 19
    CALLABLE: Final = 20  # An anonymous function or its type: the result, then the parameters' values.
    TYPE_VARIABLE: Final = 21  # Named `text`, with a value of its bound if it has one.
    # A lambda's untyped parameter. The operand is the call that the lambda is passed to, with the
    # arguments before it; the text is the parameter's position.
    CALLBACK_PARAMETER: Final = 22


class Use:
    CALL: Final = 0  # The expression is the CALL itself.
    READ: Final = 1
    INHERIT: Final = 2


class Flag:
    PROPERTY: Final = 1  # A method that runs when it is read.
    TYPED: Final = 2  # A variable whose type is written down.
    NO_NODE: Final = 4  # Known to look-ups only: an imported name, or an attribute set in a method.
    NEVER_OVERRIDES: Final = 8
    IMPLICIT: Final = 16  # A method that the language calls on its own, wherever its class is used.
    NEVER_GUESSED: Final = 32  # A method that no call reaches by its name alone, such as a test.
    FIRST_OF_LANGUAGE: Final = 256


class Declaration(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """What other files may know of a name. It holds no line, so moving code disturbs no one."""

    kind: NodeKind
    flags: int = 0
    value: int = NOTHING_KNOWN  # Of a variable or a type alias.
    binding: int = NOTHING_KNOWN  # What the name stands for, where that is not just this declaration.
    bases: tuple[int, ...] = ()
    decorators: tuple[int, ...] = ()
    type_parameters: tuple[str, ...] = ()


class Signature(Struct, frozen=True, array_like=True, gc=False):
    """One overload, without its receiver."""

    names: tuple[str, ...]
    values: tuple[int, ...]
    required: int
    variadic: bool
    result: int


class Import(Struct, frozen=True, array_like=True, gc=False):
    specifier: str  # Empty when it is computed at run time.
    names: tuple[str, ...]
    line: int
    traits: tuple[Trait, ...] = ()


class Symbol(Struct, frozen=True, array_like=True, gc=False):
    qualified_name: str
    name: str
    parent: str
    kind: NodeKind
    line: int
    end_line: int
    first_line: int
    fingerprint: int
    marks: tuple[Mark, ...]


class Body(Struct, frozen=True, array_like=True, gc=False):
    """What only the file's own resolution needs."""

    symbols: tuple[Symbol, ...]
    # Four numbers a site: the use, the expression, the owner (0 for the file, else 1 + its place in
    # `symbols`) and the line.
    sites: list[int]
    imports: tuple[Import, ...]
    problems: tuple[tuple[str, str, int], ...]  # Code, message and line.
    end_line: int
    fingerprint: int
    marks: tuple[Mark, ...]
    wiring: Wiring | None


class CodeFacts(Struct, frozen=True, array_like=True, gc=False):
    expressions: list[Expression]
    declarations: dict[str, Declaration]  # Each is offered under its qualified name.
    signatures: dict[str, tuple[Signature, ...]]  # Offered under `signature_key`.
    # Lists of names, such as a class's methods or a module's exports, each offered under its own key.
    lists: dict[str, tuple[str, ...]]
    body: bytes  # Encoded apart, so that reading another file's declarations skips it.


def last_name(qualified_name: str) -> str:
    return qualified_name.rpartition(".")[2]


def signature_key(qualified_name: str) -> str:
    """Apart from the declaration, so that a changed result disturbs only files that use the result."""
    return f"{qualified_name}()"


def methods_key(class_name: str) -> str:
    return f"{class_name}.*"


def member_announcement(language: str, name: str) -> str:
    return f"{language} member {name}"
