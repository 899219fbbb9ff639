"""An expression of any file, and the trail back to where its value comes from."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import msgspec

from groundplan.extractors.contracts.view.dialects import CUT, PARAMETER, Dialect, dialect_of
from groundplan.extractors.languages.shared.calls import Arguments
from groundplan.extractors.languages.shared.declarations import Frame
from groundplan.extractors.languages.shared.facts import Body, CodeFacts, Op
from groundplan.extractors.languages.shared.values import Kind, Value, Values
from groundplan.extractors.protocol import BODY

if TYPE_CHECKING:
    from groundplan.extractors.languages.shared.inference import Inference

MAX_TRAIL = 48
MAX_NESTING = 12

NAMED = frozenset((Op.NAME, Op.SYMBOL, Op.IMPORTED, Op.MEMBER))
_ALTERNATIVES = frozenset((Op.UNION, Op.FIRST_KNOWN))
_NAMED_AFTER_HEAD = frozenset((Op.CALL, Op.INSTANCE, Op.INDEX, *_ALTERNATIVES))
_MAKE_LISTS = frozenset(("of", "asList", "singleton", "singletonList", "newArrayList"))
_SPREAD = "..."
_STORED = (Kind.VARIABLE, Kind.ATTRIBUTE)
_OUTSIDE = (Kind.EXTERNAL, Kind.OBJECT, Kind.RESULT)


class Reader:
    """Reads other files' declarations for one file. It must not outlive that file's recorded look-ups."""

    def __init__(self, inference: "Inference", language: str) -> None:
        self.inference = inference
        self.dialect = dialect_of(language)
        self.steps: dict[tuple[str, int], list[Term]] = {}
        self.depth = 0
        self.frames: dict[str, Frame] = {}
        self.context = ""  # Tells apart readers to which one expression has different values.

    def steps_from(self, term: "Term") -> list["Term"]:
        return term._steps()

    def passed_for(self, term: "Term") -> list["Term"]:
        """The argument behind a parameter, where the reader has entered its function from a call."""
        return []

    def term(self, path: str, facts: CodeFacts, number: int) -> "Term":
        if path not in self.frames:
            self.frames[path] = Frame(path, facts)
        return Term(self, self.frames[path], number)

    def value(self, path: str, name: str) -> "Term | None":
        """What is assigned to a variable or a field."""
        facts = self.inference.declarations.offering(path, name)
        return self.term(path, facts, facts.declarations[name].value) if facts else None

    def results(self, function: Value) -> list["Term"]:
        facts = self.inference.declarations.with_signature(function.path, function.name)
        signatures = facts.signatures[function.name] if facts else ()
        return [self.term(function.path, facts, s.result) for s in signatures if facts]

    def body(self, path: str) -> Body | None:
        """All of another file. The asker is then resolved again at any edit to it."""
        return self.inference.project.remember(_body, self.inference, path, otherwise=None)

    def bases(self, path: str, name: str) -> list["Term"]:
        facts = self.inference.declarations.offering(path, name)
        return [self.term(path, facts, base) for base in facts.declarations[name].bases] if facts else []

    def decorators(self, path: str, name: str) -> list["Term"]:
        facts = self.inference.declarations.offering(path, name)
        return [self.term(path, facts, d) for d in facts.declarations[name].decorators] if facts else []


class Term:
    __slots__ = ("_operands", "frame", "number", "op", "reader", "text")

    def __init__(self, reader: Reader, frame: Frame, number: int) -> None:
        self.reader = reader
        self.frame = frame
        self.number = number
        self.op, self._operands, self.text = reader.dialect.restate(frame.expressions, number)

    @property
    def key(self) -> tuple[str, int]:
        return self.reader.context + self.frame.path, CUT if self.op == CUT else self.number

    def cut(self) -> "Term":
        """Stands for what a limit left out, so that whoever reads the rest can admit to it."""
        term = self.beside(0)
        term.op = CUT
        return term

    def beside(self, number: int) -> "Term":
        """Another expression of the same file."""
        return Term(self.reader, self.frame, number)

    @property
    def operands(self) -> list["Term"]:
        return [Term(self.reader, self.frame, n) for n in self._operands]

    @property
    def head(self) -> "Term":
        """The callee of a call, the receiver of a member, the type of an instance; else an unknown."""
        return Term(self.reader, self.frame, self._operands[0] if self._operands else 0)

    @property
    def name(self) -> str:
        """The last name written: `b` for `a.b`, `a.b()`, `a.b<T>` and a value of the type `a.b`."""
        return last_name(self.reader.dialect, self.frame, self.number)

    @property
    def located(self) -> Values:
        """The declarations that it names."""
        return self.reader.inference.locate(self.frame, self.number)

    @property
    def values(self) -> Values:
        return self.reader.inference.evaluate(self.frame, self.number)

    @property
    def arguments(self) -> list["Term"]:
        return self.operands[1:] if self.op == Op.CALL else []

    @property
    def type_arguments(self) -> list["Term"]:
        """Of a call, or of the type of an instance."""
        head = self.head
        if head.op == Op.INDEX:
            return head.operands[1:]
        # Java and C# keep a method's after its receiver and its arguments.
        return head.operands[2:] if self.op == Op.CALL and head.op in NAMED else self.operands[1:]

    def argument(self, position: int | None, *names: str) -> "Term | None":
        """Of a call: by one of its names, else by position."""
        if self.op != Op.CALL:
            return None
        arguments = Arguments.of_call(self.frame, self._operands, self.text)
        name = next((name for name in names if name in arguments.keywords), "")
        number = arguments.find(position, name)
        return None if number is None else Term(self.reader, self.frame, number)

    def fields(self) -> list[tuple[str, "Term"]]:
        """The named parts of the record literals, or the named arguments of the calls, that it comes from."""
        return [pair for pair in self._entries() if pair[0] != _SPREAD]

    def spreads(self) -> list["Term"]:
        """What is spread into those records, at any depth."""
        return [value for name, value in self._entries() if name == _SPREAD]

    def _entries(self) -> Iterator[tuple[str, "Term"]]:
        records, seen = [self], {self.key}
        for record in records:
            for name, value in (pair for term in record.trail() for pair in term.own_fields()):
                yield name, value
                if name == _SPREAD and value.key not in seen:
                    seen.add(value.key)
                    records.append(value)

    def own_fields(self) -> Iterable[tuple[str, "Term"]]:
        if not (self.text and self.op == Op.CALL):
            return ()
        names = self.text.split(",")
        return zip(names, self.operands[-len(names) :], strict=False)

    def field(self, *names: str) -> list["Term"]:
        return [term for name, term in self.fields() if name in names]

    def elements(self) -> list["Term"]:
        """The items of a list, or else the value itself."""
        items: list[Term] = []
        for term in (origins := self.origins()):
            if term.op == Op.OBJECT:
                items += [item for item in term.operands if item.op != Op.INSTANCE]
            elif term.op == Op.CALL and term.name in _MAKE_LISTS:
                items += term.arguments
        return items + cuts(origins) if items else [self]

    def steps(self) -> list["Term"]:
        """One step back: alternatives, what a variable is assigned, or what a function returns."""
        reader = self.reader
        found = reader.steps.get(self.key)
        if found is None:
            if reader.depth >= MAX_NESTING:
                return []
            reader.steps[self.key] = []
            reader.depth += 1
            found = reader.steps[self.key] = reader.steps_from(self)
            reader.depth -= 1
        return found

    def trail(self) -> Iterator["Term"]:
        """This term and all that its value comes through, nearest first, then a `cut` if there is more."""
        pending, seen = [self], {self.key}
        for term in pending:
            yield term
            for step in term.steps():
                if step.key not in seen and len(seen) <= MAX_TRAIL:
                    pending.append(step if len(seen) < MAX_TRAIL else step.cut())
                    seen.add(step.key)

    @property
    def is_too_far(self) -> bool:
        """Whether a limit hides some of where its value comes from."""
        return any(term.op == CUT for term in self.trail())

    def origins(self) -> list["Term"]:
        """Where the trail ends."""
        return [term for term in self.trail() if not term.steps()]

    def spellings(self) -> list[str]:
        """Dotted names for where the value comes from, such as `kafkajs.Kafka().producer()`.

        A value of a type is spelled as the type. A part that is not known is `?`.
        """
        inferred = [value.name for value in self.values if value.kind in _OUTSIDE]
        return list(dict.fromkeys([*inferred, *self._written(MAX_NESTING)]))

    def _written(self, levels: int) -> list[str]:
        found = []
        for term in self.origins() if levels else ():
            if term.op in (Op.NAME, Op.SYMBOL, Op.MODULE):
                found.append(term.text)
            elif term.op in (Op.MEMBER, Op.IMPORTED, Op.CALL, Op.INSTANCE, Op.INDEX):
                ending = f".{term.text}" if term.op in NAMED else "()" if term.op == Op.CALL else ""
                # Only the first origin is spelled in full, or alternatives would multiply at each level.
                found += [head + ending for head in term.head._written(0 if found else levels - 1)]
        return found or ["?"]

    def _steps(self) -> list["Term"]:
        reader = self.reader
        if self.op in _ALTERNATIVES:
            return self.operands
        if self.op == Op.CALL:
            return [r for v in self.head.values if v.kind == Kind.FUNCTION for r in reader.results(v)]
        if self.op == Op.ELEMENT:
            return [item for item in self.head.elements() if item.key != self.head.key]
        if self.op == Op.ITEM:
            tuples = [t.operands for t in self.head.origins() if t.op == Op.OBJECT and t.text == "tuple"]
            items = [parts[int(self.text)] for parts in tuples if int(self.text) < len(parts)]
            return items or ([self.head] if self.text == "0" else [])
        return self._assigned() if self.op in NAMED else []

    def _assigned(self) -> list["Term"]:
        found: list[Term] = []
        for value in self.located:
            if value.kind in _STORED:
                found += filter(None, [self.reader.value(value.path, value.name)])
            elif value.kind == Kind.PROPERTY:
                found += self.reader.results(value)
        return found or (self.head.field(self.text) if self.op == Op.MEMBER else [])


def cuts(terms: Iterable[Term]) -> list[Term]:
    return [term for term in terms if term.op == CUT]


def _body(inference: "Inference", path: str) -> Body | None:
    facts = inference.declarations.offering(path, BODY)
    return msgspec.msgpack.decode(facts.body, type=Body) if facts else None


def last_name(dialect: Dialect, frame: Frame, number: int) -> str:
    for _ in range(MAX_NESTING):
        op, operands, text = dialect.restate(frame.expressions, number)
        if not operands or op not in _NAMED_AFTER_HEAD:
            return text.rpartition(".")[2] if op in NAMED or op == PARAMETER else ""
        number = operands[0]
    return ""
