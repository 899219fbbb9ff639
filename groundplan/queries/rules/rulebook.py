"""Reading rules from a file. Every mistake is collected with its line, so that one edit can mend them all."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from groundplan.model.errors import InputError
from groundplan.model.limits import MAX_CONFIGURATION_BYTES
from groundplan.model.slips import explained
from groundplan.queries.rules.foreign import translate
from groundplan.queries.rules.rule import Exemption, Rule
from groundplan.queries.rules.scene import Scene
from groundplan.queries.rules.selectors import is_exclusion, mistake_in
from groundplan.queries.rules.types import TYPES, rule_type
from groundplan.repository.configuration import (
    CONFIGURATION_PATH,
    ConfigurationError,
    Mistake,
    declared_components,
    load_tables,
    suggestion,
)

GIVEN_RULES = "<rules>"  # The name of rules that come from no file.
# The tables of groundplan.toml, whichever feature reads them.
TABLES = ("components", "gate", "rules")

_RULE_HEADER = re.compile(r"\s*\[\[\s*rules\s*\]\]")
_SHAPES = {
    "id": "letters, digits, '_', '.' and '-'",
    "severity": '"error" or "warning"',
    "edges": "imports, calls, references, inherits, overrides, consumes, provides or depends_on, in a list",
}

Table = dict[str, Any]


class RulesError(InputError):
    def __init__(self, path: str, mistakes: list[Mistake]) -> None:
        first, *rest = (
            f"{path}:{mistake.line or 1}: {mistake.message}"
            for mistake in sorted(dict.fromkeys(mistakes), key=lambda mistake: mistake.line or 0)
        )
        super().__init__(first)
        for note in rest:
            self.add_note(note)


class NoRulesError(InputError):
    """Nothing would be checked."""


class Entry(Struct, frozen=True):
    rule: Rule
    line: int


class Rulebook(Struct):
    path: str
    lines: list[str]
    entries: list[Entry] = []
    mistakes: list[Mistake] = []
    # Options of another tool that have no bearing on its own check.
    notes: list[Mistake] = []
    unsupported: list[Mistake] = []  # And those that do, but could not be applied.
    demands: list[str] = []  # What another tool enforces, and a rule may not stand for.
    # Rules with a mistake, less the keys at fault. Their selectors are still worth trying.
    drafts: list[Entry] = []

    def line_of(self, text: str, start: int) -> int:
        """The first line of a rule that holds a key or a selector, or else the rule's own."""
        word = re.compile(rf"""["']{re.escape(text)}["']|(?<![\w-]){re.escape(text)}\s*=""")
        for number, line in enumerate(self.lines[start - 1 :], start):
            if number > start and line.lstrip().startswith("[") and not re.match(r'\s*\[(\[rules\.|")', line):
                break
            if word.search(line.partition(" #")[0]):
                return number
        return start

    def add(self, table: Table, line: int) -> None:
        name = f"rule {table['id']!r}" if isinstance(table.get("id"), str) else "a rule"
        found = list(_mistakes_in(table))
        earlier = next((e for e in (*self.entries, *self.drafts) if e.rule.id == table.get("id")), None)
        if earlier:
            found.append(("id", f"the id is taken by the rule at line {earlier.line}"))
        faulty = {key for key, _ in found}
        try:
            usable = {"id": "unnamed"} | {key: value for key, value in table.items() if key not in faulty}
            rule = msgspec.convert(usable, rule_type(table["type"])) if "type" not in faulty else None
        except msgspec.ValidationError:
            rule = None
        if rule and (within := list(_mistakes_within(rule))):
            found, rule = found + within, None
        self.mistakes += [Mistake(f"{name}: {message}", self.line_of(key, line)) for key, message in found]
        if rule:
            (self.drafts if found else self.entries).append(Entry(rule, line))


def read_rulebook(scene: Scene, path: str = CONFIGURATION_PATH, source: bytes | None = None) -> Rulebook:
    """From the snapshot's own file at `path`, unless its content is given."""
    if source is None:
        source = scene.read([path]).get(path, b"")
    book = Rulebook(path, [])
    if len(source) > MAX_CONFIGURATION_BYTES:
        book.mistakes.append(Mistake(f"the file is over {MAX_CONFIGURATION_BYTES >> 20} MiB"))
        return book
    try:
        text = source.decode("utf-8-sig")
        book.lines = text.split("\n")
        if translation := translate(scene, path, text):
            book.mistakes, book.notes = translation.mistakes, translation.notes
            book.unsupported, book.demands = translation.unsupported, translation.demands
            for table, line in translation.tables:
                book.add(table, line)
        else:
            _read_own(book, source)
    except UnicodeDecodeError:
        book.mistakes.append(Mistake("the file is not UTF-8; save it as UTF-8"))
    except ConfigurationError as error:
        book.mistakes += [Mistake(explained(m.message, text), m.line) for m in error.mistakes]
    return book


def _read_own(book: Rulebook, source: bytes) -> None:
    document = load_tables(source)
    for key in sorted(document.keys() - TABLES):
        line = next((n for n, text in enumerate(book.lines, 1) if text.lstrip(" \t[").startswith(key)), 1)
        book.mistakes.append(Mistake(f"there is no table {key!r}; {suggestion(key, TABLES, 'tables')}", line))
    tables = document.get("rules", [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        book.mistakes.append(Mistake("write each rule as a [[rules]] table with an id and a type"))
        tables = []
    lines = [number for number, text in enumerate(book.lines, 1) if _RULE_HEADER.match(text)]
    for number, table in enumerate(tables):
        book.add(table, lines[number] if len(lines) == len(tables) else 1)
    declared_components(source)


def _mistakes_in(table: Table) -> Iterator[tuple[str, str]]:
    """Each is the key at fault, and what is wrong."""
    name = table.get("type")
    if name not in TYPES:
        problem = "it needs a type" if name is None else f"there is no type {name!r}"
        yield "type", f"{problem}; {suggestion(str(name or ''), TYPES, 'types')}"
        return
    kind = rule_type(name)
    try:
        msgspec.convert(table, kind)
    except msgspec.ValidationError:
        yield from _field_mistakes({key: value for key, value in table.items() if key != "type"}, kind)


def _field_mistakes(table: Table, kind: type[Struct]) -> Iterator[tuple[str, str]]:
    fields = {field.encode_name: field for field in msgspec.structs.fields(kind)}
    for key in table.keys() - fields.keys():
        yield key, f"there is no key {key!r}; {suggestion(key, fields)}"
    for key, field in fields.items():
        if key not in table:
            if field.required:
                yield key, f"it needs the key {key!r}"
            continue
        try:
            msgspec.convert(table[key], field.type)
        except msgspec.ValidationError as error:
            items = table[key] if key == "exempt" and isinstance(table[key], list) else ()
            inner = [
                m for item in items if isinstance(item, dict) for _, m in _field_mistakes(item, Exemption)
            ]
            problem = f"write {_SHAPES[key]}" if key in _SHAPES else str(error).replace("$", key)
            yield from ((key, f"{key}: {message}") for message in inner or [problem])


def _mistakes_within(rule: Rule) -> Iterator[tuple[str, str]]:
    ends = rule.exempted()
    for selector in (*rule.selectors(), *(selector for end in ends for selector in end)):
        if mistake := mistake_in(selector):
            yield selector, f"the selector {selector[:80]!r} {mistake}"
    lists = [getattr(rule, name, ()) for name in (*rule.judged, *rule.spared, "through")]
    for first in [selectors[0] for selectors in (*lists, *ends) if selectors]:
        if is_exclusion(first):
            yield first, f"{first!r} excludes from nothing; put what it excludes from before it"
    yield from (("type", mistake) for mistake in rule.mistakes())
