"""Puts a file's facts together, once its walker has recorded all of it."""

from collections import defaultdict
from collections.abc import Iterator

import msgspec
from tree_sitter import Node

from groundplan.extractors.contracts.announcements import announcements
from groundplan.extractors.languages.shared.facts import (
    NOTHING_KNOWN,
    Body,
    CodeFacts,
    Declaration,
    Flag,
    Symbol,
    member_announcement,
    methods_key,
    signature_key,
)
from groundplan.extractors.languages.shared.fingerprints import (
    CodeHasher,
    Lexicon,
    Span,
    fingerprint_of,
    offer_fingerprint,
)
from groundplan.extractors.languages.shared.provenance import has_generator_notice
from groundplan.extractors.languages.shared.recorder import Definition, Recorder
from groundplan.extractors.languages.shared.wiring import WIRED
from groundplan.extractors.protocol import BODY, Extraction
from groundplan.model.graph import Mark, NodeKind


def assemble(
    recorder: Recorder, language: str, lexicon: Lexicon, source: bytes, root: Node
) -> Extraction[CodeFacts]:
    if recorder.on_finish:
        recorder.on_finish()
        recorder.on_finish = None
    if root.has_error:
        recorder.problems.append(
            ("syntax-error", "A syntax error hides part of this file.", _error_line(root))
        )
    declarations = {name: _declaration(recorder, found) for name, found in recorder.definitions.items()}
    signatures = {name: found.signatures for name, found in recorder.definitions.items() if found.signatures}
    if has_generator_notice(source):
        recorder.file_marks.add(Mark.GENERATED)
    _list_methods(recorder, language)
    body = msgspec.msgpack.encode(_body(recorder, lexicon, source, root))
    facts = CodeFacts(recorder.expressions, declarations, signatures, recorder.lists, body)
    announced = sorted(set(announcements(language, source, facts, recorder.imports, recorder.wiring)))
    recorder.announces.update(announced)
    # As offers too, they can be asked of one file by a reader that need not hear of all the others.
    for key in (*announced, *([WIRED] if recorder.wiring else [])):
        recorder.lists.setdefault(key, ())
    offers = _offers(facts) | {BODY: fingerprint_of(source)}
    return Extraction(facts, offers, tuple(sorted(recorder.announces)))


def _declaration(recorder: Recorder, found: Definition) -> Declaration:
    value = recorder.union(found.values) if found.values else NOTHING_KNOWN
    return Declaration(
        found.kind,
        found.flags,
        value,
        found.binding,
        found.bases,
        found.decorators,
        found.type_parameters,
    )


def _list_methods(recorder: Recorder, language: str) -> None:
    methods = defaultdict(list)
    for definition in recorder.with_nodes:
        if definition.kind is NodeKind.METHOD and not definition.flags & Flag.NEVER_GUESSED:
            methods[definition.parent].append(definition.name)
    owners = defaultdict(list)
    for owner, names in methods.items():
        recorder.lists[methods_key(owner)] = tuple(sorted(names))
        for name in names:
            owners[member_announcement(language, name)].append(owner)
    recorder.lists.update((key, tuple(sorted(names))) for key, names in owners.items())
    recorder.announces.update(owners)


def _around(recorder: Recorder, definition: Definition) -> Iterator[str]:
    """The definitions whose code holds this one, up to the first that is not a variable."""
    name = definition.parent
    while name:
        outer = recorder.definitions.get(name)
        if outer and outer.spans and outer.first_line <= definition.line <= outer.end_line:
            yield name
            if outer.kind is not NodeKind.VARIABLE:
                return
        name = name.rpartition(".")[0]
    yield ""


def _body(recorder: Recorder, lexicon: Lexicon, source: bytes, root: Node) -> Body:
    hasher = CodeHasher(source, root, lexicon)
    nested: dict[str, list[Span]] = defaultdict(list)
    for definition in recorder.with_nodes:
        # An assignment runs with its module or class, so it stays part of that code too.
        if definition.kind is not NodeKind.VARIABLE:
            for outer in _around(recorder, definition):
                nested[outer] += definition.spans
    for spans in nested.values():
        spans.sort()
    symbols = tuple(
        Symbol(
            d.qualified_name,
            d.name,
            d.parent,
            d.kind,
            d.line,
            d.end_line,
            d.first_line,
            hasher.own_code(d.spans, nested.get(d.qualified_name, [])),
            d.marks,
        )
        for d in recorder.with_nodes
    )
    return Body(
        symbols,
        recorder.sites,
        tuple(recorder.imports),
        tuple(recorder.problems),
        end_line=source.count(b"\n", 0, -1) + 1,
        fingerprint=hasher.own_code([(0, len(source))], nested.get("", [])),
        marks=tuple(sorted(recorder.file_marks)),
        wiring=recorder.wiring,
    )


def _offers(facts: CodeFacts) -> dict[str, int]:
    table = facts.expressions
    known: dict[object, int] = {}  # Most declarations of a file are alike.
    offers = {key: fingerprint_of(names) for key, names in facts.lists.items()}
    for name, d in facts.declarations.items():
        if d not in known:
            plain = d.kind, d.flags, len(d.bases), d.type_parameters
            known[d] = offer_fingerprint(table, plain, (d.value, d.binding, *d.bases, *d.decorators))
        offers[name] = known[d]
    for name, overloads in facts.signatures.items():
        if overloads not in known:
            shapes = [(s.names, s.required, s.variadic) for s in overloads]
            roots = [number for s in overloads for number in (s.result, *s.values)]
            known[overloads] = offer_fingerprint(table, shapes, roots)
        offers[signature_key(name)] = known[overloads]
    return offers


def _error_line(node: Node) -> int:
    while broken := next((child for child in node.children if child.has_error), None):
        node = broken
    return node.start_point[0] + 1
