"""Reads the types in JSDoc comments, as syntax trees of TypeScript."""

import re
from functools import cache, lru_cache
from itertools import zip_longest
from typing import NamedTuple

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

MAX_TYPE_LENGTH = 500

_TAG = re.compile(
    r"""@(?<!["']@)(param|arg|returns?|type|typedef|prop|property|this|extends|augments|template)\b[ \t]*"""
)
_NAME = re.compile(r"\s*\[?([\w$.~#]+(?:, ?[\w$]+)*)")
_SAME_TAG = {"arg": "param", "prop": "property", "return": "returns", "augments": "extends"}
# Closure's notation: `Array.<T>`, `?T`, `!T`, `...T`, `T=`, `*`, and `function(A, B): R`.
_MARKS = re.compile(r"\n\s*\*|\.(?=<)|(?<![\w\])>])(?<![\w\])>] )[?!]|^\.\.\.|=$")
_IMPORT = re.compile(r"@import\s([^@'\"]+?)\bfrom\s*['\"]([^'\"\n]+)")
_IMPORTED = re.compile(r"([\w$]+|\*(?= as ))(?:\s+as\s+([\w$]+))?")
_FUNCTION = re.compile(r"function\s*\(([^()]*)\)(\s*:)?")


class Tag(NamedTuple):
    kind: str
    name: str
    written: str  # The type, without its braces.


def read_tags(comment: str) -> list[Tag]:
    tags = []
    matches = list(_TAG.finditer(comment))
    for match, following in zip_longest(matches, matches[1:]):
        start = match.end()
        end = _closing_brace(comment, start, following.start() if following else len(comment))
        name = _NAME.match(comment, end)
        written = comment[start + 1 : end - 1] if 0 < end - start <= MAX_TYPE_LENGTH else ""
        tags.append(Tag(_SAME_TAG.get(match[1], match[1]), name[1] if name else "", written))
    return tags


def read_imports(comment: str) -> list[tuple[str, str, str]]:
    """The specifier, the exported name and the local name of each type that `@import` brings in."""
    found = []
    for clause, specifier in _IMPORT.findall(comment):
        whole, _, named = clause.partition("{")
        for name, alias in _IMPORTED.findall(whole):
            found.append((specifier, "*", alias) if name == "*" else (specifier, "default", name))
        found += [(specifier, name, alias or name) for name, alias in _IMPORTED.findall(named)]
    return found


@lru_cache(maxsize=4096)
def parse_type(written: str) -> tuple[bytes, Node | None]:
    """The source that the node is part of, and the node."""
    text = _FUNCTION.sub(_arrow, _MARKS.sub("", written.strip())).replace("*", "any")
    source = f"type T = {text}".encode()
    root = Parser(_grammar()).parse(source).root_node
    return source, None if root.has_error else root.named_children[0].child_by_field_name("value")


@cache
def _grammar() -> Language:
    return Language(tree_sitter_typescript.language_typescript())


def _arrow(function: re.Match[str]) -> str:
    types = function[1].split(",") if function[1].strip() and "<" not in function[1] else []
    parameters = ", ".join(f"_: {type_}" for type_ in types)
    return f"({parameters}) =>{'' if function[2] else ' any'}"


def _closing_brace(text: str, start: int, end: int) -> int:
    """The position after the braces that open at `start`; `start` if none do."""
    depth = 0
    for position in range(start, end):
        depth += (text[position] == "{") - (text[position] == "}")
        if depth <= 0:
            return position + 1 if position > start else start
    return start
