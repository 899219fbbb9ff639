"""Turns one file's facts into nodes, edges and gaps. A language subclasses this with its own imports."""

from abc import ABC, abstractmethod
from collections import defaultdict
from typing import Generic, TypeVar

import msgspec

from groundplan.extractors.contracts.code import ContractFinder
from groundplan.extractors.languages.shared.declarations import Frame
from groundplan.extractors.languages.shared.facts import (
    Body,
    CodeFacts,
    Declaration,
    Flag,
    Import,
    Op,
    Symbol,
    Use,
    methods_key,
)
from groundplan.extractors.languages.shared.guesses import Guesses
from groundplan.extractors.languages.shared.inference import Inference
from groundplan.extractors.languages.shared.provenance import provenance
from groundplan.extractors.languages.shared.values import UNKNOWN, Kind, Value, Values, has_unplaced, weaker
from groundplan.extractors.slices import SliceBuilder
from groundplan.model.confidence import Method
from groundplan.model.graph import OUTSIDE_BASE, EdgeKind, Mark, Node, NodeKind
from groundplan.model.ids import package_id, symbol_id

InferenceT = TypeVar("InferenceT", bound=Inference)

_BODY = msgspec.msgpack.Decoder(Body)
HAS_NODE = (Kind.CLASS, Kind.FUNCTION, Kind.PROPERTY, Kind.VARIABLE)
_NAMED = (Op.MEMBER, Op.NAME, Op.IMPORTED)
_NO_NODE = Declaration(NodeKind.VARIABLE, Flag.NO_NODE)
# A call through a table of more functions than this says little of each. The table references them.
_MAX_TABLE_CALLEES = 4
# No symbol has this name. What a callback may be is linked where it is passed.
_CALLBACK = "<callback>"


class Outcome(msgspec.Struct, gc=False):
    """What one expression, used in one way, adds wherever it stands."""

    edges: list[tuple[EdgeKind, str, Method]]
    gap: tuple[str, str] | None = None  # The name and the reason.

    def link(self, kind: EdgeKind, target: Value, method: Method | None = None) -> None:
        self.edges.append((kind, f"{target.path}#{target.name}", method or target.method))


class SourceFile:
    """The file being resolved."""

    def __init__(self, path: str, facts: CodeFacts, out: SliceBuilder) -> None:
        self.path = path
        self.facts = facts
        self.body = _BODY.decode(facts.body)
        self.frame = Frame(path, facts)
        self.out = out
        self.provenance: tuple[Mark, ...] = ()  # Whether it is generated or vendored.
        self.owners = [path, *(symbol_id(path, symbol.qualified_name) for symbol in self.body.symbols)]


class Resolver(ABC, Generic[InferenceT]):
    language: str
    # Members of the language's own types. One of these on an unknown receiver is not worth a guess.
    common_members: frozenset[str] = frozenset()

    def __init__(self, inference: InferenceT) -> None:
        self.inference = inference
        self.project = inference.project
        self._guesses = Guesses(inference, self.language, self.common_members)
        self._contracts = ContractFinder(inference, self.language)

    def __call__(self, path: str, facts: CodeFacts, out: SliceBuilder) -> None:
        file = SourceFile(path, facts, out)
        self.resolve(file)
        self._contracts.find_contracts(file)

    # What each language must say.

    @abstractmethod
    def add_imports(self, file: SourceFile) -> None: ...

    @abstractmethod
    def is_test_code(self, file: SourceFile) -> bool: ...

    # What a language may change.

    def marks_of(self, file: SourceFile, symbol: Symbol) -> tuple[Mark, ...]:
        return symbol.marks

    def constructors(self, class_: Value) -> Values:
        """The methods that run when the class is called."""
        return ()

    def called_through(self, instance: Value) -> Values:
        """The methods that run when an instance is called."""
        return ()

    def resolve(self, file: SourceFile) -> None:
        body, out = file.body, file.out
        out.describe_file(self.language, body.end_line, body.fingerprint)
        file.provenance = tuple(provenance(self.project, file.path, Mark.GENERATED in body.marks))
        own = [mark for mark in body.marks if mark is not Mark.GENERATED]
        for mark in (*own, *file.provenance, *([Mark.TEST_CODE] if self.is_test_code(file) else [])):
            out.mark_file(mark)
        for code, message, line in body.problems:
            # A bundle is built from source that is read in its own right.
            out.add_diagnostic(code, message, line, hides_code=code != "minified")
        for node_id, symbol in zip(file.owners[1:], body.symbols, strict=True):
            self._add_symbol(file, node_id, symbol)
        self.add_imports(file)
        self._add_sites(file)

    def add_overrides(self, file: SourceFile, method: Symbol) -> None:
        source = symbol_id(file.path, method.qualified_name)
        for base in self.inference.hierarchy.bases(file.path, method.parent):
            if base.kind == Kind.CLASS:
                self._override(file, source, base, method.name, Method.HIERARCHY, method.line)

    def add_mixin_overrides(self, file: SourceFile, class_: Symbol) -> None:
        """In `class C(Mixin, Base)`, Mixin's methods answer for Base's, though neither knows the other."""
        hierarchy, declarations = self.inference.hierarchy, self.inference.declarations
        bases = [
            base for base in hierarchy.bases(file.path, class_.qualified_name) if base.kind == Kind.CLASS
        ]
        for place, mixin in enumerate(bases[:-1]):
            for name in declarations.names(mixin.path, methods_key(mixin.name)) or ():
                method = Value(Kind.FUNCTION, mixin.path, f"{mixin.name}.{name}")
                if declarations.flags(method) & Flag.NEVER_OVERRIDES:
                    continue
                for base in bases[place + 1 :]:
                    source = symbol_id(method.path, method.name)
                    self._override(file, source, base, name, Method.INFERRED, class_.line)

    def link_call(self, outcome: Outcome, callee: Value) -> None:
        if callee.kind == Kind.FUNCTION:
            outcome.link(EdgeKind.CALLS, callee)
        elif callee.kind == Kind.CLASS:
            outcome.link(EdgeKind.CALLS, callee)
            for constructor in self.constructors(callee):
                outcome.link(EdgeKind.REFERENCES, constructor, callee.method)
        elif callee.kind == Kind.INSTANCE:
            for method in self.called_through(callee):
                outcome.link(EdgeKind.REFERENCES, method, callee.method)

    def outcome(self, frame: Frame, use: int, number: int) -> Outcome:
        inference = self.inference
        outcome = Outcome([])
        located = inference.locate(frame, number)
        for value in located:
            if value.kind in HAS_NODE and (use == Use.READ or value.kind in (Kind.PROPERTY, Kind.VARIABLE)):
                outcome.link(EdgeKind.REFERENCES, value)
        values = located if use == Use.READ else inference.evaluate(frame, number)
        if use == Use.CALL and len(values) > _MAX_TABLE_CALLEES and frame.expressions[number][0] != Op.MEMBER:
            values = UNKNOWN
        for value in values:
            if use == Use.CALL:
                self.link_call(outcome, value)
            elif use == Use.INHERIT and value.kind == Kind.CLASS:
                outcome.link(EdgeKind.INHERITS, value)
        if has_unplaced(values):
            self.admit(outcome, frame, use, number, located)
        return outcome

    # What is the same everywhere.

    def admit(self, outcome: Outcome, frame: Frame, use: int, number: int, located: Values) -> None:
        """Say what could not be worked out."""
        op, operands, name = frame.expressions[number]
        if op in _NAMED and has_unplaced(located):
            reason = (
                f"`{name}` has a receiver of unknown type"
                if op == Op.MEMBER
                else f"`{name}` could not be found"
            )
            outcome.gap = name, reason
            if op == Op.MEMBER and not outcome.edges and all(value.kind == Kind.UNKNOWN for value in located):
                self._guess(outcome, use, self._guesses.member(frame, operands[0], name))
        elif use == Use.CALL:
            outcome.gap = _CALLBACK, "calls a value that is chosen at run time"
        elif use == Use.INHERIT:
            outcome.gap = _CALLBACK, "inherits from a class that is chosen at run time"

    def add_package(
        self, file: SourceFile, statement: Import, ecosystem: str, name: str, method: Method
    ) -> None:
        package = package_id(ecosystem, name)
        file.out.add_node(Node(package, NodeKind.PACKAGE, name))
        file.out.add_edge(EdgeKind.IMPORTS, file.path, package, method, statement.line, statement.traits)

    def _add_symbol(self, file: SourceFile, node_id: str, symbol: Symbol) -> None:
        path, out = file.path, file.out
        marks = (self.marks_of(file, symbol) if symbol.marks else ()) + file.provenance
        lines = symbol.line, symbol.end_line, symbol.first_line
        details = self._outside_bases(path, symbol) if symbol.kind is NodeKind.CLASS else ()
        out.add_node(
            Node(node_id, symbol.kind, symbol.name, path, *lines, symbol.fingerprint, marks, details=details)
        )
        parent = symbol.parent
        while parent and file.facts.declarations.get(parent, _NO_NODE).flags & Flag.NO_NODE:
            parent = parent.rpartition(".")[0]
        parent_id = symbol_id(path, parent)
        out.add_edge(EdgeKind.CONTAINS, parent_id, node_id, Method.SYNTAX, symbol.line)
        declaration = file.facts.declarations[symbol.qualified_name]
        if declaration.flags & Flag.IMPLICIT:
            out.add_edge(EdgeKind.REFERENCES, parent_id, node_id, Method.IMPLICIT, symbol.line)
        if symbol.kind is NodeKind.METHOD and not declaration.flags & Flag.NEVER_OVERRIDES:
            self.add_overrides(file, symbol)
        elif len(declaration.bases) > 1:
            self.add_mixin_overrides(file, symbol)

    def _outside_bases(self, path: str, class_: Symbol) -> tuple[tuple[str, str], ...]:
        """No edge shows them, though their code may call the class's methods."""
        bases = self.inference.hierarchy.bases(path, class_.qualified_name)
        return tuple(sorted({(OUTSIDE_BASE, base.name) for base in bases if base.kind != Kind.CLASS}))

    def _override(
        self, file: SourceFile, source: str, base: Value, name: str, how: Method, line: int
    ) -> None:
        for overridden in self.inference.hierarchy.member(base.path, base.name, name):
            target = symbol_id(overridden.path, overridden.name)
            if overridden.kind in (Kind.FUNCTION, Kind.PROPERTY) and target != source:
                file.out.add_edge(EdgeKind.OVERRIDES, source, target, weaker(how, base.method), line)

    def _add_sites(self, file: SourceFile) -> None:
        frame, owners, expressions = file.frame, file.owners, file.facts.expressions
        add_edge, add_gap = file.out.add_edge, file.out.add_gap
        outcomes: dict[int, dict[int, Outcome]] = defaultdict(dict)  # By use, then by expression.
        last_called = last_line = caller = 0
        call, calls = Use.CALL, EdgeKind.CALLS
        numbers = iter(file.body.sites)
        for use, number, owner, line in zip(numbers, numbers, numbers, numbers, strict=True):
            source = owners[owner]
            if use == call:
                last_called = number = expressions[number][1][0]
                last_line, caller = line, owner
            elif number == last_called and line == last_line and owner != caller:
                # What holds a call's result depends on all that the call runs, such as a constructor.
                for _, target, method in outcomes[call][number].edges:
                    if target != source:
                        add_edge(EdgeKind.REFERENCES, source, target, method, line)
            outcome = outcomes[use].get(number)
            if outcome is None:
                outcome = outcomes[use][number] = self.outcome(frame, use, number)
            for kind, target, method in outcome.edges:
                if target != source or kind is calls:
                    add_edge(kind, source, target, method, line)
            if outcome.gap:
                add_gap(source, outcome.gap[0], outcome.gap[1], line)

    def _guess(self, outcome: Outcome, use: int, method: Value | None) -> None:
        if method and (use == Use.CALL) == (method.kind == Kind.FUNCTION):
            outcome.link(EdgeKind.CALLS if use == Use.CALL else EdgeKind.REFERENCES, method)
