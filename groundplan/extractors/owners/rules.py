"""CODEOWNERS as GitHub reads it, and as GitLab does. docs/owners.md lists the differences."""

import re
from collections.abc import Iterator

from msgspec import Struct

from groundplan.model.patterns import lazy_pattern
from groundplan.repository.globs import ANY_DEPTH, Glob

_EMAIL = r"[^@\s]+@[\w.-]+"
_GITHUB_OWNER = lazy_pattern(rf"@[\w-]+(?:/[\w.-]+)?|{_EMAIL}")
_GITLAB_OWNER = lazy_pattern(rf"@@?\w[\w./-]*|{_EMAIL}")
_SECTION = lazy_pattern(r"\^?\[([^\]]+)\](?:\[\s*\d*\s*\])?(?:\s+(.*))?")
_PATTERN = lazy_pattern(r"((?:\\.|\S)+)\s*(.*)")
_ESCAPED = lazy_pattern(r"\\(.)")
_ESCAPED_OR_BRACKET = lazy_pattern(r"\\(.)|(\[)")


class Rule(Struct, frozen=True, array_like=True):
    glob: Glob
    owners: tuple[str, ...]
    line: int
    section: str = ""
    excludes: bool = False


class Rules(Struct, frozen=True):
    rules: tuple[Rule, ...]
    mistakes: tuple[tuple[int, str], ...]  # A line, and what is wrong with it.


def has_sections(text: str) -> bool:
    return any(_SECTION.fullmatch(line) for _, line in _lines(text))


def github_rules(text: str) -> Rules:
    rules, mistakes = [], []
    for number, line in _lines(text):
        pattern, rest = _split(line)
        owners = rest.partition("#")[0].split()
        if pattern.startswith(("!", "\\#")) or re.search(r"(?<!\\)\[.*\]", pattern):
            mistakes.append((number, "GitHub skips this line: it has no `!`, `\\#` or `[…]` in patterns."))
        elif wrong := [owner for owner in owners if not _GITHUB_OWNER.fullmatch(owner)]:
            mistakes.append((number, f"GitHub skips this line: {_not_an_owner(wrong[0])}"))
        else:
            rules.append(Rule(_github_glob(pattern), tuple(owners), number))
    return Rules(tuple(rules), tuple(mistakes))


def _github_glob(pattern: str) -> Glob:
    segments = _segments(pattern, _ESCAPED_OR_BRACKET)
    is_anchored = "/" in pattern.rstrip("/")
    if pattern.endswith("/") and segments[-1:] == [ANY_DEPTH]:
        segments.append("*")  # A final slash asks for a folder, so `**` cannot stand for none.
    # A name covers all that is below it, but `docs/*` stops at the files directly in `docs`.
    if pattern.endswith(("/", "/**")):
        tail = ["*", ANY_DEPTH]
    else:
        tail = [] if pattern.endswith("/*") else [ANY_DEPTH]
    return (*([] if is_anchored else [ANY_DEPTH]), *segments, *tail)


def gitlab_rules(text: str) -> Rules:
    rules, mistakes = [], []
    section, defaults = "", ""
    for number, line in _lines(text):
        if header := _SECTION.fullmatch(line):
            section, defaults = header[1].strip().lower(), header[2] or ""
            continue
        pattern, rest = _split(line)
        owners = _gitlab_owners(rest or defaults)
        if rest and not owners:
            mistakes.append((number, f"This line names no owner: {_not_an_owner(rest.split()[0])}"))
        rules.append(
            Rule(_gitlab_glob(pattern.removeprefix("!")), owners, number, section, pattern[0] == "!")
        )
    return Rules(tuple(rules), tuple(mistakes))


def _gitlab_owners(text: str) -> tuple[str, ...]:
    words = (word.strip("#,;.()") for word in text.replace(",", " ").split())
    return tuple(word for word in words if _GITLAB_OWNER.fullmatch(word))


def _gitlab_glob(pattern: str) -> Glob:
    segments = _segments(pattern, _ESCAPED)
    if pattern.endswith("/"):
        segments += [ANY_DEPTH, "*"]
    elif segments[-1:] == [ANY_DEPTH]:
        # GitLab matches with Ruby's fnmatch, to which `**` with no slash after it is `*`.
        segments[-1] = "*"
    return (*([] if pattern.startswith("/") else [ANY_DEPTH]), *segments)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    lines = enumerate(map(str.strip, re.split(r"\r\n?|\n", text)), 1)
    return ((number, line) for number, line in lines if line and not line.startswith("#"))


def _split(line: str) -> tuple[str, str]:
    found = _PATTERN.match(line)
    assert found, "a line that is not blank starts with a pattern"
    return found[1], found[2]


def _segments(pattern: str, plain: re.Pattern[str]) -> list[str]:
    """What `plain` matches stands for itself, which fnmatch writes in brackets."""

    def quoted(found: re.Match[str]) -> str:
        return f"[{found[0][-1]}]" if found[0][-1] in "*?[" else found[0][-1]

    return [plain.sub(quoted, segment) for segment in pattern.split("/") if segment]


def _not_an_owner(word: str) -> str:
    return f"{word[:60]!r} is not an @user, an @org/team or an e-mail address."
