"""What Go adds to the shared facts.

Types and values share the expression table, because the grammar cannot always tell `f[T](x)` from
`fs[i](x)`. Slices, arrays, maps, channels and multiple results are `Op.OBJECT`s.

`Op.FIRST_KNOWN` pairs a value of a written type with what it holds, and only the type is evaluated. What a
struct literal holds is an `Op.CALL` of its type, with the fields as keywords.
"""

from collections.abc import Iterator, Sequence
from typing import Final

from groundplan.extractors.languages.shared.facts import Expression, Flag, Op, Signature

LANGUAGE: Final = "go"


class GoOp:
    # The name `text`, which the import of the operand, a string, supplies if its package is named like
    # its path.
    PACKAGE: Final = 100
    POINTER: Final = 101  # A pointer type. It matters only when signatures are compared.
    UNNAMED_TYPE: Final = 102  # A struct or an interface written in place, declared as `text`.
    LEFT_OUT_TYPE: Final = 103  # The type of a literal within a literal, given by a value of it.
    KEY: Final = 104  # The key `text` in a literal of the first operand: a field, or else the second.
    ARITHMETIC: Final = 105
    RANGE_KEY: Final = 106  # The first variable of a `range` clause. The second is `Op.ELEMENT`.
    CLOSURE: Final = 107  # A function literal, whose type is the operand.
    # A type, then its length or its direction as a string. Those too matter only in comparing signatures.
    DETAILED: Final = 108


class GoFlag:
    INTERFACE: Final = Flag.FIRST_OF_LANGUAGE
    ALIAS: Final = Flag.FIRST_OF_LANGUAGE << 1


# The names of `Op.OBJECT`s.
SLICE: Final = "slice"
ARRAY: Final = "array"
MAP: Final = "map"
CHANNEL: Final = "chan"
TUPLE: Final = "tuple"
ANY: Final = "any"

# The text of an `Op.UNION` of a local variable's first value and of those assigned since.
REASSIGNED: Final = "reassigned"

# Keys of a file's lists. None can be a qualified name.
PACKAGE_NAME: Final = "<package>"
BUILD_CONSTRAINT: Final = "<go:build>"
PLAIN_IMPORTS: Final = "<imports>"
SPEC_RUNNERS: Final = "<spec runners>"  # The tests that run Ginkgo.
DOT_IMPORTS: Final = "<dot imports>"

UNNAMED_STRUCT: Final = "<struct>"
UNNAMED_INTERFACE: Final = "<interface>"

SYNONYMS: Final = {"byte": "uint8", "rune": "int32"}
# In place of type names, for the methods of a generic interface.
ANY_TYPES: Final = "?"


def type_parameter(position: int) -> str:
    """A type's parameters go by position, since each method may give them other names."""
    return f"${position}"


def declaration_announcement(package: str, qualified_name: str) -> str:
    return f"go {package}.{qualified_name}"


def specs_announcement(package: str) -> str:
    """Made by a file that imports Ginkgo. A package's tests and its external tests are one program."""
    return f"go specs of {package.removesuffix('_test')}"


def aliases_key(type_name: str) -> str:
    """Lists a file's other names for a type of its package. A method may be declared on any of them."""
    return f"<aliases of {type_name}>"


def requirement_announcement(method: str, signature: Signature, types: str = "") -> str:
    """Made by a file with an interface that declares such a method."""
    return f"go requires {method}/{len(signature.values)} {types}"


def named_types(table: Sequence[Expression], signature: Signature) -> Iterator[int]:
    """The name within each parameter's type and the first result's, as `T` is within `[]*T`."""
    for number in (*signature.values, signature.result):
        while table[number][1] and table[number][0] not in (Op.MEMBER, Op.CALLABLE, Op.TYPE_VARIABLE):
            number = table[number][1][0]
        yield number


def written_types(table: Sequence[Expression], signature: Signature) -> str:
    """The named types, without their packages."""
    names = []
    for number in named_types(table, signature):
        op, _, text = table[number]
        names.append("" if op == GoOp.UNNAMED_TYPE else SYNONYMS.get(text, text))
    return f"({','.join(names)})"


def is_exported(name: str) -> bool:
    return name[:1].isupper()


def is_test_file(path: str) -> bool:
    return path.endswith("_test.go")
