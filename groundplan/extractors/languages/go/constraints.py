"""Build constraints: which files can be part of one build."""

import re
from collections.abc import Mapping
from functools import lru_cache

from groundplan.extractors.languages.shared.paths import name_of

_UNIX = "aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris".split()
_SYSTEMS = (*_UNIX, "js", "nacl", "plan9", "wasip1", "windows", "zos")
_ALSO_COUNTS_AS = {"android": "linux", "illumos": "solaris", "ios": "darwin"}
_ARCHITECTURES = frozenset(
    "386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x sparc64 wasm".split()
)
_TOKEN = re.compile(r"[\w.]+|&&|\|\||[!()]")
# Every combination of the project's own tags in two files is tried.
_MAX_FREE_TAGS = 8
_MAX_TOKENS = 200


def from_plus_build(lines: list[str]) -> str:
    """The older `// +build` lines, as a `//go:build` expression."""
    return " && ".join(f"({' || '.join(line.split()).replace(',', ' && ')})" for line in lines)


def constraint_of(path: str, written: str) -> str:
    """What a file's `//go:build` line and its name demand together."""
    terms = [f"({written})"] if written else []
    suffixes = name_of(path).partition(".")[0].removesuffix("_test").split("_")[1:]
    if suffixes and suffixes[-1] in _ARCHITECTURES:
        terms.append(suffixes.pop())
    if suffixes and suffixes[-1] in _SYSTEMS:
        terms.append(suffixes[-1])
    return " && ".join(terms)


def is_too_long(constraint: str) -> bool:
    tokens = _TOKEN.findall(constraint)
    return len(tokens) > _MAX_TOKENS or len(_free_tags(tokens)) > _MAX_FREE_TAGS


@lru_cache(maxsize=4096)
def can_hold(*constraints: str) -> bool:
    """Whether some build meets them all. By convention, none sets the tag `ignore`."""
    tokens = _TOKEN.findall(" && ".join(filter(None, constraints)))
    free = _free_tags(tokens)
    # A truth table of the free tags, in which each column is a number and each row is one of its bits.
    true = (1 << 2 ** len(free)) - 1
    columns = {tag: true // ((1 << 2**place) + 1) for place, tag in enumerate(free)}
    return not tokens or any(
        true & _either(tokens[::-1], columns | dict.fromkeys((*_tags_of(system), architecture), true))
        for system in _SYSTEMS
        for architecture in ("", *_ARCHITECTURES.intersection(tokens))
    )


def _free_tags(tokens: list[str]) -> set[str]:
    return {token for token in tokens if token[0] not in "&|!()"} - {
        *_ARCHITECTURES,
        *_SYSTEMS,
        "unix",
        "ignore",
    }


def _tags_of(system: str) -> tuple[str, ...]:
    return system, _ALSO_COUNTS_AS.get(system, ""), "unix" if system in _UNIX else ""


def _either(stack: list[str], columns: Mapping[str, int]) -> int:
    """Take an expression off a stack of tokens, and give the rows in which it holds."""
    earlier, holds = 0, _operand(stack, columns)
    while stack and (operator := stack.pop()) != ")":
        following = _operand(stack, columns)
        earlier, holds = (earlier | holds, following) if operator == "||" else (earlier, holds & following)
    return earlier | holds


def _operand(stack: list[str], columns: Mapping[str, int]) -> int:
    token = stack.pop() if stack else "?"
    if token == "!":
        return ~_operand(stack, columns)
    return _either(stack, columns) if token == "(" else columns.get(token, 0)
