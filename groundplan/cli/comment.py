"""A blast radius as a pull-request comment. All text from the repository stands in code spans."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from groundplan.cli.changes import since
from groundplan.model.text import certainty, code_span, count, found, place, printable, snapshot_name
from groundplan.queries.impact import ImpactAnswer
from groundplan.queries.outline import Box, Outline
from groundplan.queries.reached import Reached

MOST_BYTES = 65_000  # GitHub refuses a comment of more than 65,536 characters.

_LONGEST_NAME = 300
_LONGEST_LABEL = 60
_MOST_BOXES = 60
_UNLIKELY = 0.5


def comment(answer: ImpactAnswer) -> list[str]:
    rows = MOST_BYTES // 20
    while True:
        lines = list(_lines(answer, rows))
        if sum(len(line.encode()) + 1 for line in lines) <= MOST_BYTES or not rows:
            return lines
        rows = rows * 2 // 3


def _lines(answer: ImpactAnswer, rows: int) -> Iterator[str]:
    affected = found(answer.total, answer.unknowns_total, "affected node")
    tests = found(answer.tests_total, answer.unknowns_total, "test")
    yield f"### Blast radius: {count(answer.changes_total, 'change')}, {affected}, {tests}"
    yield f"At {snapshot_name(answer.commit, answer.uncommitted)}{since(answer.base)}."
    if answer.unknowns_total:
        yield f"**{count(answer.unknowns_total, 'unknown')} could make it wider.**"
    if answer.outline and answer.outline.arrows and len(answer.outline.boxes) <= _MOST_BOXES:
        yield from ("", "```mermaid", *_diagram(answer.outline), "```")
    for title, entries, total, is_open in _sections(answer):
        if total:
            yield from (
                "",
                f"<details{' open' if is_open else ''}><summary>{title} ({total:,})</summary>",
                "",
            )
            yield from (f"- {entry}" for entry in entries[:rows])
            if left := total - len(entries[:rows]):
                yield f"- and {left:,} more"
            yield from ("", "</details>")
    if answer.owners_unknown and answer.components_total > 1:
        yield from ("", f"Some owners are not known: {_code(answer.owners_unknown.reason)}")


def _sections(answer: ImpactAnswer) -> Iterator[tuple[str, Sequence[str], int, bool]]:
    components = [
        f"{_code(each.id)}: {count(each.nodes, 'node')}, {certainty(each.confidence)}"
        + "".join(f", {_code(owner)}" for owner in each.owners[:5])
        for each in answer.components
    ]
    yield "Components", components, answer.components_total, answer.components_total > 1
    yield "Contracts", [_code(each.id) for each in answer.contracts], answer.contracts_total, True
    yield "Owners to ask", [_code(each.id) for each in answer.owners], answer.owners_total, True
    yield "Unowned files", [*map(_code, answer.unowned)], answer.unowned_total, False
    yield "Changed", [f"{_code(c.id)} {c.change}" for c in answer.changes], answer.changes_total, False
    yield "Affected", [*map(_reached, answer.affected)], answer.total, False
    yield "Tests to run", [*map(_reached, answer.tests)], answer.tests_total, False
    untested = [
        _code(u.id) + (f" unknown: {_code(u.unknown.reason)}" if u.unknown else "") for u in answer.untested
    ]
    yield "Reached by no known test", untested, answer.untested_total, False
    unknowns = [f"{_code(place(u.path, u.line))} {_code(u.reason)}" for u in answer.unknowns]
    yield "Unknowns", unknowns, answer.unknowns_total, False


def _reached(node: Reached) -> str:
    return f"{_code(node.id)} {certainty(node.confidence)}, {_code(node.reason())}"


def _code(text: str) -> str:
    return code_span(text if len(text) <= _LONGEST_NAME else f"...{text[-_LONGEST_NAME:]}")


def _diagram(outline: Outline) -> Iterator[str]:
    names = {box.id: f"n{number}" for number, box in enumerate(outline.boxes)}
    inside: dict[str | None, list[Box]] = defaultdict(list)
    for box in outline.boxes:
        inside[box.parent].append(box)

    def boxes(parent: str | None) -> Iterator[str]:
        for box in inside[parent]:
            if box.is_open:
                yield from (f'subgraph {names[box.id]}["{_label(box.label)}"]', *boxes(box.id), "end")
                continue
            counts = [
                f"{n} {word}" for n, word in ((box.changed, "changed"), (box.affected, "affected")) if n
            ]
            detail = f"<br>{', '.join(counts)}" if box.can_open else ""
            yield f'{names[box.id]}["{_label(box.label)}{detail}"]{":::changed" if box.changed else ""}'

    yield "flowchart LR"
    yield from boxes(None)
    for arrow in outline.arrows:
        line = "-.->" if arrow.confidence < _UNLIKELY else "-->"
        yield f"{names[arrow.source]} {line} {names[arrow.target]}"
    yield "classDef changed stroke:#d97706,stroke-width:3px"


def _label(text: str) -> str:
    """Mermaid reads Markdown, HTML and directives in a label, but never in a character's number."""
    shown = text if len(text) <= _LONGEST_LABEL else f"...{text[-_LONGEST_LABEL:]}"
    return re.sub(r"[^A-Za-z0-9/]", lambda character: f"#{ord(character[0])};", printable(shown))
