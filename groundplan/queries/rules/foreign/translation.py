"""What came of another tool's configuration: rules, and a word on everything that became none."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from groundplan.repository.configuration import Mistake, suggestion

Table = dict[str, Any]


class Translation:
    def __init__(self, text: str) -> None:
        self.tables: list[tuple[Table, int]] = []  # Rules as groundplan.toml has them, each with its line.
        self.mistakes: list[Mistake] = []
        self.notes: list[Mistake] = []
        self.unsupported: list[Mistake] = []  # These could have changed the verdict.
        # What the tool enforces and a rule may not stand for, by name, so that its removal shows.
        self.demands: list[str] = []
        self._text = text
        self._ids: set[str] = set()

    def line_of(self, text: str, start: int = 1) -> int:
        word = re.compile(rf"(?<![\w.-]){re.escape(text)}(?![\w.-])")
        lines = enumerate(self._text.split("\n")[start - 1 :], start)
        return next((number for number, line in lines if word.search(line)), start)

    def next_header(self, table: str, after: int) -> int:
        header = re.compile(rf"\s*\[\[[\w.\s]*{table}\s*\]\]")
        lines = enumerate(self._text.split("\n")[after:], after + 1)
        return next((number for number, line in lines if header.match(line)), after or 1)

    def add(self, name: str, line: int, **keys: Any) -> None:
        """A key with no value is left out, and one named like a keyword ends in `_`."""
        stem = rule_id = re.sub(r"[^\w.]+", "-", name).strip("-.").lower()[:190] or "rule"
        number = 1
        while rule_id in self._ids:
            number += 1
            rule_id = f"{stem}-{number}"
        self._ids.add(rule_id)
        given = {key.removesuffix("_"): value for key, value in keys.items() if value is not None}
        self.tables.append(({"id": rule_id} | given, line))

    def refuse(self, message: str, near: str, start: int = 1) -> None:
        self.mistakes.append(Mistake(message, self.line_of(near, start)))

    def refuse_unknown(self, options: Mapping[str, Any], known: Collection[str], start: int = 1) -> None:
        for key in options:
            if key not in known:
                self.refuse(
                    f"the option {key!r} is not supported; {suggestion(key, known, 'options')}", key, start
                )

    def leave_out(self, message: str, near: str, start: int = 1) -> None:
        self.unsupported.append(Mistake(message, self.line_of(near, start)))

    def note(self, message: str, near: str) -> None:
        self.notes.append(Mistake(message, self.line_of(near)))
