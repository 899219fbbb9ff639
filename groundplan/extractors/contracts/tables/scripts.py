"""Cuts SQL text into statements, so that the parser sees only those that bear on tables, one at a time."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from groundplan.model.patterns import lazy_pattern

# How a statement that names a table begins. Prose such as "Delete from the list" fits too.
STARTS_SQL = lazy_pattern(
    r"""(?is)(?:[\s(]|\\[nrt\n]|--[^\n]*\n|/\*[^*]*\*/)*+(?:
        select\s.*?\bfrom\b | with\s+(?:recursive\s+)?[^\s(]+\s*(?:\([^()]*\)\s*)?as\b
        | (?:insert|replace|merge)\s+(?:\w+\s+){0,2}into\b | update\s.*?\bset\b | delete\s+(?:\w+\s+)?from\b
        | truncate\s | copy\s+[^\s(]+\s*(?:\(|from\s+stdin) | (?:alter|rename)\s+table\b
        | (?:create|drop)\s+
          (?:(?:or|replace|alter|global|local|temp|temporary|unlogged|virtual|materialized)\s+)*
          (?:table|view)\b
    )""",
    re.VERBOSE,
)
# The SQL inside these runs later, or only on some condition.
STARTS_ROUTINE = lazy_pattern(
    r"(?i)(?:create|alter)\s+(?:(?!table\b|view\b)\S+\s+){0,3}?(?:function|procedure|proc|trigger)\b"
    r"|(?:do|if|declare)\b"
)

_TOKEN = lazy_pattern(
    r"""(?P<comment>--[^\n]*|/\*.*?(?:\*/|\Z)|^\\[^\n]*|^\#[ \t][^\n]*)
    | (?P<data>;[ \t]*\n(?<=stdin;\n).*?(?:^\\\.$|\Z))
    | (?P<end>;|\Z|^[ \t]*go[ \t]*$)
    | '(?:[^'\\]++|\\'(?![,;)\s])|\\[^']|\\)*+' | '.* | "[^"\n]*" | `[^`\n]*`
    | \$(?P<tag>[a-z_]*)\$.*?(?:\$(?P=tag)\$|\Z)
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
_WAY_BACK = lazy_pattern(r"(?i)^--\s*(?:\+goose\s+|\+migrate\s+|migrate:|!)(up|down)s?\b")


class Piece(NamedTuple):
    text: str  # Without comments.
    line: int
    end_line: int


def statements_in(script: str) -> Iterator[Piece]:
    """Leaves out the half of a migration that undoes it."""
    line, is_undoing = 1, False
    parts: list[str] = []
    position = 0
    for token in _TOKEN.finditer(script):
        if token.lastgroup not in ("comment", "data", "end"):
            continue
        parts.append(script[position : token.start()])
        position = token.end()
        breaks = token[0].count("\n")
        if token.lastgroup == "comment":
            parts.append("\n" * breaks or " ")
            if way := _WAY_BACK.match(token[0]):
                is_undoing = way[1].lower() == "down"
            continue
        text, parts = "".join(parts), []
        if (own := text.strip()) and not is_undoing:
            first = line + text[: -len(text.lstrip())].count("\n")
            yield Piece(own, first, first + own.count("\n"))
        line += text.count("\n") + breaks
