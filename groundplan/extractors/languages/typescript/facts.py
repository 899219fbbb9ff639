"""What TypeScript and JavaScript add to the shared facts."""

from functools import lru_cache
from typing import Final

from groundplan.extractors.languages.shared.facts import Flag

LANGUAGE: Final = "typescript"


class ScriptOp:
    """A written type is recorded as a value of that type."""

    REQUIRED: Final = 100  # The module that `require` loads for the specifier `text`.
    TYPE: Final = 101  # A value of the type that the operand names, then the type arguments.
    BASE: Final = 102  # The class or interface that the operand is, or is a value of.
    NEW: Final = 103  # The operand is the CALL.
    INSTANTIATED: Final = 104  # A function or a class, then its type arguments.
    AWAITED: Final = 105
    RECORD: Final = 106  # An object literal or type: its PROPERTIES, then the type variables in scope.
    PROPERTIES: Final = 107  # The text has their keys, joined by KEY_SEPARATOR.
    LOCAL: Final = 108  # All that is ever assigned to a local. Only through this can a table have cycles.
    DECLARED: Final = 109  # The written type of a constant, then its value.
    EXPECTED: Final = 110  # The type of the next argument of the operand, a CALL with those before it.
    PARAMETER: Final = 111  # The parameter at the position `text` of a function type.
    NARROWED: Final = 112  # A value, then a type that it has or a CALL that was true of it.
    EXCLUDED: Final = 113  # Likewise, where the test was false.
    KEYED: Final = 114  # The type of a property: the object's type, then the key's.
    RETURNING: Final = 115  # A function, then the type that its result is declared to have.
    TAGGED: Final = 116  # A value whose property `text` equals one of the other operands.
    NOT_TAGGED: Final = 117  # Likewise, where it equals none of them.
    REST: Final = 118  # What is left of an array or a tuple from the position `text`.


NARROWINGS: Final = (ScriptOp.NARROWED, ScriptOp.EXCLUDED, ScriptOp.TAGGED, ScriptOp.NOT_TAGGED)


class ScriptUse:
    RENDER: Final = 10  # A JSX tag. The expression is the component.
    IMPLEMENT: Final = 11  # The owner is an object literal's method, for this member of its type.
    RUN_WITH: Final = 12  # The owner is a test, and its runner also runs this hook or suite.


class ScriptFlag:
    MEMBER: Final = Flag.FIRST_OF_LANGUAGE  # A property of its parent, unlike a function nested in it.
    HAS_INSTANCES: Final = MEMBER << 1  # A class, an interface or an enum, whatever shares its name.
    ONLY_TYPE: Final = MEMBER << 2  # No value has this name so far.
    EXPANDED: Final = MEMBER << 3  # A variable that was given members by assignment.
    INTERFACE: Final = MEMBER << 4
    IMPLEMENTS: Final = MEMBER << 5  # A method of an object literal whose type is written down.
    ENUM_MEMBER: Final = MEMBER << 6


KEY_SEPARATOR: Final = "\0"

# Members and keys that no identifier can name.
SPREAD: Final = "..."
CALL_SIGNATURE: Final = "<call>"
CONSTRUCT_SIGNATURE: Final = "<new>"
INDEX_SIGNATURE: Final = "<index>"
ALIASED_TYPE: Final = "<type>"
# The outside type of what a type guard returns. Its argument is the type that it tests for.
PREDICATE: Final = "<is>"
# The outside type of one member of an enum, which is its argument. A text's type has itself as its argument.
LITERAL: Final = "<literal>"

# Keys of a file's lists.
EXPRESSIONS: Final = "<expressions>"  # Always offered, and never changes.
STAR_EXPORTS: Final = "<export *>"
HAS_NAMED_EXPORTS: Final = "<named exports>"

# The export that `module.exports =` and `export =` make.
WHOLE_MODULE: Final = "="
# Stands for the names of an import that `require` makes.
BY_REQUIRE: Final = ("<require>",)
# Likewise for `/// <reference path="..." />`, which loads nothing.
BY_DIRECTIVE: Final = ("<reference>",)


def export_key(name: str) -> str:
    return f"<export {name}>"


def global_key(name: str) -> str:
    """Declared, and announced, by a file that makes the name global."""
    return f"<global {name}>"


@lru_cache(maxsize=4096)
def extractor_of(path: str) -> str:
    if path.endswith((".ts", ".mts", ".cts")):
        return "typescript"
    return "tsx" if path.endswith(".tsx") else "javascript"
