"""groundplan.toml. Each feature reads its own tables from `load_tables`; this file reads `components`."""

import posixpath
import re
from collections.abc import Collection, Iterator
from typing import Any

from msgspec import Struct

from groundplan.model.errors import InputError
from groundplan.model.patterns import lazy_pattern

CONFIGURATION_PATH = "groundplan.toml"
COMPONENT_NAME = lazy_pattern(r"\w[\w.-]*")

_LISTS = ("paths", "aliases", "tags")
_KEYS = ("name", *_LISTS)
_COMPONENT_HEADER = lazy_pattern(rb"\s*\[\[\s*components\s*\]\]")


class Mistake(Struct, frozen=True):
    message: str
    line: int | None = None


class ConfigurationError(InputError):
    """Every mistake in the file, so that one edit can mend them all."""

    def __init__(self, mistakes: list[Mistake]) -> None:
        super().__init__("\n".join(f"{CONFIGURATION_PATH}:{m.line or 1}: {m.message}" for m in mistakes))
        self.mistakes = mistakes


class DeclaredComponent(Struct, frozen=True):
    name: str
    paths: tuple[str, ...]  # Folders, files or globs, from the root, which is the empty string.
    aliases: tuple[str, ...]
    tags: tuple[str, ...]
    line: int


def load_tables(source: bytes) -> dict[str, Any]:
    import tomllib  # Every build loads this module, and few read the file.

    try:
        return tomllib.loads(source.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise ConfigurationError([Mistake("the file is not UTF-8; save it as UTF-8")]) from None
    except RecursionError:
        raise ConfigurationError([Mistake("values are nested too deeply")]) from None
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        mistake = Mistake(f"this is not TOML: {error}", int(line[1]) if line else None)
        raise ConfigurationError([mistake]) from None


def suggestion(word: str, choices: Collection[str], noun: str = "keys") -> str:
    from difflib import get_close_matches

    near = get_close_matches(word, choices, 1)
    return f"did you mean {near[0]!r}?" if near else f"the {noun} are {', '.join(choices)}"


def declared_components(source: bytes) -> tuple[DeclaredComponent, ...]:
    """Raises ConfigurationError. Other tables are not looked at."""
    tables = load_tables(source).get("components", [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise ConfigurationError([Mistake("write each component as a [[components]] table with a name")])
    lines = [number for number, text in enumerate(source.splitlines(), 1) if _COMPONENT_HEADER.match(text)]
    # An inline array has no headers, and a header can hide behind a byte order mark.
    lines = [1] * (len(tables) - len(lines)) + lines
    mistakes: list[Mistake] = []
    components: list[DeclaredComponent] = []
    for table, line in zip(tables, lines, strict=False):
        if found := [Mistake(message, line) for message in _mistakes_in(table)]:
            mistakes += found
            continue
        paths, aliases, tags = (tuple(table.get(key, ())) for key in _LISTS)
        components.append(
            DeclaredComponent(table["name"], tuple(map(_from_root, paths)), aliases, tags, line)
        )
    if mistakes := sorted([*mistakes, *_repeats(components)], key=lambda mistake: mistake.line or 0):
        raise ConfigurationError(mistakes)
    return tuple(components)


def _mistakes_in(table: dict[str, Any]) -> Iterator[str]:
    for key in sorted(table.keys() - _KEYS):
        yield f"a component has no key {key!r}; {suggestion(key, _KEYS)}"
    name = table.get("name")
    if not isinstance(name, str) or not COMPONENT_NAME.fullmatch(name):
        yield "a component needs a name made of letters, digits, '_', '.' and '-'"
    for key in _LISTS:
        values = table.get(key, [])
        if not isinstance(values, list) or not all(_is_one_line(value) for value in values):
            yield f'{key} must be a list of one-line texts, such as {key} = ["a", "b"]'
        elif key == "paths":
            yield from (f"the path {path!r} leaves the repository" for path in values if _leaves(path))
            yield from (
                f"the path {path!r} is a negation; list what belongs" for path in values if path[0] == "!"
            )


def _is_one_line(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip()) and value.isprintable()


def _leaves(path: str) -> bool:
    return _from_root(path).partition("/")[0] == ".." or bool(re.match(r"[A-Za-z]:[\\/]", path))


def _from_root(path: str) -> str:
    path = posixpath.normpath(path.strip().replace("\\", "/").strip("/")).removesuffix("/**")
    return "" if path in (".", "**") else path


def _repeats(components: list[DeclaredComponent]) -> Iterator[Mistake]:
    first: dict[tuple[str, str], DeclaredComponent] = {}
    for component in components:
        names = [("name", name.lower()) for name in (component.name, *component.aliases)]
        for kind, text in [*names, *[("path", path or ".") for path in component.paths]]:
            other = first.setdefault((kind, text), component)
            if other is not component:
                message = f"the {kind} {text!r} is taken by the component at line {other.line}"
                yield Mistake(message, component.line)
