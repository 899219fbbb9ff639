"""Follows values further than a plain reader does: into calls, out to callers, and through assignments."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from groundplan.extractors.components.catalog import Components
from groundplan.extractors.contracts.view.dialects import CUT
from groundplan.extractors.contracts.view.terms import NAMED, Reader, Term, cuts, last_name
from groundplan.extractors.languages.csharp.facts import RECEIVER
from groundplan.extractors.languages.shared.facts import CodeFacts, Op
from groundplan.extractors.languages.shared.paths import folder_of, shared_folders
from groundplan.extractors.languages.shared.values import Kind, Value
from groundplan.extractors.languages.shared.wiring import (
    WIRED,
    Parameter,
    Wiring,
    configuring_key,
    passing_key,
)
from groundplan.extractors.protocol import BODY
from groundplan.model.patterns import lazy_pattern

if TYPE_CHECKING:
    from groundplan.extractors.languages.shared.inference import Inference

MAX_CALL_DEPTH = 4
MAX_CALLS_ENTERED = 2000  # For one file.
MAX_CALLER_FILES = 32

_STORED = (Kind.VARIABLE, Kind.ATTRIBUTE, Kind.PROPERTY)
_TEST_PATH = lazy_pattern(r"(?:^|/|\.)(?:[Tt]ests?|__tests__|e2e)/|(?:^|/)test_|[._](?:test|spec)\.")
_CONSTRUCTORS = frozenset(("__init__", "constructor"))

Function = tuple[str, str]  # Its path and its qualified name.


class WiredFile:
    def __init__(self, facts: CodeFacts, wiring: Wiring, reader: Reader, path: str) -> None:
        self.facts = facts
        self.parameters = wiring.parameters
        self.given: dict[int, list[int]] = defaultdict(list)  # By target.
        for target, value in wiring.assignments:
            self.given[target].append(value)
        self._dialect = reader.dialect
        self._frame = reader.term(path, facts, 0).frame

    @cached_property
    def targets(self) -> Mapping[str, list[int]]:
        return self._by_name(list(self.given))

    @cached_property
    def items(self) -> Mapping[str, list[int]]:
        """The targets that are subscripts, by their key."""
        table = self.facts.expressions
        found: dict[str, list[int]] = {}
        for number in self.given:
            op, operands, _ = table[number]
            if op == Op.INDEX and table[operands[-1]][0] == Op.STRING:
                found.setdefault(table[operands[-1]][2], []).append(number)
        return found

    @cached_property
    def calls(self) -> Mapping[str, list[int]]:
        return self._by_name([n for n, (op, _, _) in enumerate(self.facts.expressions) if op == Op.CALL])

    def _by_name(self, numbers: list[int]) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for number in numbers:
            found.setdefault(last_name(self._dialect, self._frame, number), []).append(number)
        return found


class Flow:
    """For one file. Its readers differ in what they take a parameter to be."""

    def __init__(self, inference: "Inference", language: str, plain: Reader) -> None:
        self.inference = inference
        self.language = language
        self.plain = plain
        self._files: dict[str, WiredFile | None] = {}
        self._readers: dict[str, _FlowReader] = {}
        self._local = _FlowReader(self, "|", {}, looks_out=False)
        self._outward = _FlowReader(self, "^", {}, looks_out=True)

    def local(self, term: Term) -> Term:
        """The term, read so that the parameters around it stay unknown."""
        return Term(self._local, term.frame, term.number)

    def outward(self, term: Term) -> Term:
        """The term, read so that a parameter around it is whatever a known caller passes."""
        return Term(self._outward, term.frame, term.number)

    def entering(self, function: Value, call: Term) -> Reader | None:
        """A reader for the function's code as this call runs it. None if too many calls were entered."""
        caller = call.reader if isinstance(call.reader, _FlowReader) else self._local
        context = f"{caller.context}{call.frame.path}:{call.number}:{function.path}#{function.name}|"
        if context not in self._readers:
            if context.count("|") > MAX_CALL_DEPTH + 1 or len(self._readers) >= MAX_CALLS_ENTERED:
                return None
            calls = {**caller.calls, (function.path, function.name): Term(caller, call.frame, call.number)}
            self._readers[context] = _FlowReader(self, context, calls, caller.looks_out)
        return self._readers[context]

    def file(self, path: str) -> WiredFile | None:
        if path not in self._files:
            offering = self.inference.declarations.offering
            facts = offering(path, WIRED) and offering(path, BODY)
            body = self.plain.body(path) if facts else None
            wiring = body.wiring if body else None
            self._files[path] = WiredFile(facts, wiring, self.plain, path) if facts and wiring else None
        return self._files[path]

    def parameter(self, term: Term) -> Parameter | None:
        file = self.file(term.frame.path)
        return file.parameters.get(term.number) if file else None

    def calls_in(self, path: str, name: str) -> list[Term]:
        file = self.file(path)
        return [self._outward.term(path, file.facts, n) for n in file.calls.get(name, ())] if file else []

    def assignments_in(self, path: str, name: str) -> Iterator[tuple[Term, Term]]:
        """Each target with this last name, and what it is given."""
        if file := self.file(path):
            for target in file.targets.get(name, ()):
                for value in file.given[target]:
                    term = self._outward.term(path, file.facts, target)
                    yield term, term.beside(value)

    def announcers(self, key: str) -> list[str]:
        """What a test passes says nothing of the running system."""
        return [path for path in self.inference.project.announcers(key) if not _TEST_PATH.search(path)]

    def announcers_beside(self, path: str, key: str) -> list[str]:
        """Those of the file's own component."""
        of_file = Components(self.inference.project).of_file
        return [other for other in self.announcers(key) if of_file(other) == of_file(path)]

    def callers(self, path: str, function: str, asker: Term) -> list[Term]:
        """The calls in the nearest files, and then a `cut` if there are more such files."""
        parent, _, name = function.rpartition(".")
        class_name = parent.rpartition(".")[2]
        if name in _CONSTRUCTORS or name == class_name or name.startswith("<"):
            function, name = parent, class_name
        key = passing_key(name)
        others = sorted(self.announcers(key), key=lambda other: -shared_folders(other, path))
        nearest = [o for o in others[:MAX_CALLER_FILES] if self.inference.declarations.offering(o, key)]
        calls = [
            call
            for other in dict.fromkeys((path, *nearest))
            for call in self.calls_in(other, name)
            if any((value.path, value.name) == (path, function) for value in call.head.values)
        ]
        return [*calls, asker.cut()] if others[MAX_CALLER_FILES:] else calls

    def stored_in(self, place: Value, asker: Term) -> list[Term]:
        """What is put into a variable or a field: in its own file or Go package, and in the asker's file."""
        owner, _, name = place.name.rpartition(".")
        # A struct literal, or the constructor of a data class.
        is_record = owner and (
            self.language == "go" or (self.language == "python" and place.kind == Kind.VARIABLE)
        )
        made = self.callers(place.path, owner, asker) if is_record else []
        found = [*filter(None, [call.argument(None, name) for call in made]), *cuts(made)]
        package = self.inference.project.files_in(folder_of(place.path)) if self.language == "go" else ()
        beside = [path for path in package if path.endswith(".go") and not _TEST_PATH.search(path)]
        for path in dict.fromkeys((place.path, asker.frame.path, *beside)):
            found += [value for target, value in self.assignments_in(path, name) if _is(target, place)]
            file = self.file(path) if self.language == "go" else None
            # `mustMapEnv(&server.address, "NAME")` fills its first argument.
            for callee in [callee for callee in file.calls if "Env" in callee] if file else ():
                calls = self.calls_in(path, callee)
                found += [call for call in calls if call.arguments[1:] and _is(call.arguments[0], place)]
        return found

    def stored_under(self, holder: Term, key: str) -> list[Term]:
        """What a dictionary is given under a key. All of a component shares its application's `config`."""
        trail = list(holder.trail())
        paths = [term.frame.path for term in trail]
        is_config = holder.op == Op.MEMBER and holder.text == "config"
        if is_config:
            paths += self.announcers_beside(paths[0], configuring_key(key))
        places = _places(trail)
        found: list[Term] = []
        for path in dict.fromkeys(paths):
            if not (file := self.file(path)):
                continue
            for number in file.items.get(key, ()):
                target = holder.reader.term(path, file.facts, number)
                if (is_config and target.head.name == "config") or places & _places(target.head.trail()):
                    found += map(target.beside, file.given[number])
        return found


class _FlowReader(Reader):
    def __init__(self, flow: Flow, context: str, calls: Mapping[Function, Term], looks_out: bool) -> None:
        super().__init__(flow.inference, flow.language)
        self.frames = flow.plain.frames
        self.context = context
        self.calls = calls
        self.looks_out = looks_out
        self._flow = flow

    def steps_from(self, term: Term) -> list[Term]:
        file = self._flow.file(term.frame.path)
        if file and (parameter := file.parameters.get(term.number)):
            return self._passed(term, parameter)
        if (item := _item(term)) and (stored := self._flow.stored_under(*item)):
            return stored
        if file and term.op not in NAMED and term.number in file.given:
            return [term.beside(value) for value in file.given[term.number]]
        if term.op == Op.CALL:
            functions = [value for value in term.head.values if value.kind == Kind.FUNCTION]
            return [r for f in functions for r in (self._flow.entering(f, term) or self).results(f)]
        if term.op == Op.MODULE and self._flow.language == "typescript":
            # `require` gives what a module assigns to `module.exports`.
            exported = [self.value(v.path, v.name) for v in term.located if v.kind in _STORED]
            return list(filter(None, exported))
        if term.op == Op.UNION and (chosen := self._with_default(term)):
            return chosen
        if term.op == Op.MEMBER and (fields := term.head.field(term.text)):
            return [*fields, *cuts(term.head.trail()), *self._reassigned(term)]
        return self._stored(term) if term.op in NAMED else super().steps_from(term)

    def passed_for(self, term: Term) -> list[Term]:
        parameter = self._flow.parameter(term)
        is_entered = parameter and (term.frame.path, parameter.function) in self.calls
        return term.steps() if is_entered else []

    def _passed(self, term: Term, parameter: Parameter) -> list[Term]:
        path = term.frame.path
        if call := self.calls.get((path, parameter.function)):
            calls = [call]
        else:
            calls = self._flow.callers(path, parameter.function, term) if self.looks_out else []
        given = [call if call.op == CUT else self._argument(call, path, parameter) for call in calls]
        uses_default = parameter.default and (not all(given) if given else self.looks_out)
        return [*filter(None, given), *([term.beside(parameter.default)] if uses_default else [])]

    def _argument(self, call: Term, path: str, parameter: Parameter) -> Term | None:
        facts = self.inference.declarations.with_signature(path, parameter.function)
        extends = facts and facts.signatures[parameter.function][0].names[:1] == (RECEIVER,)
        if not extends or any(value.kind == Kind.CLASS for value in call.head.head.values):
            return call.argument(parameter.position, parameter.name)
        return call.argument(parameter.position - 1, parameter.name) if parameter.position else call.head.head

    def _with_default(self, term: Term) -> list[Term]:
        """In `({method = "GET"})`, the default counts only where the record that is passed has none."""
        member, *defaults = term.operands
        if member.op != Op.MEMBER or not self._flow.parameter(member.head):
            return []
        return (member.head.field(member.text) or defaults) if member.head.fields() else [member]

    def _reassigned(self, member: Term) -> list[Term]:
        """What its file puts into a record's field in place of the value that the record was made with."""
        holders = _places(member.head.trail())
        return [
            value
            for target, value in self._flow.assignments_in(member.frame.path, member.text)
            if target.op == Op.MEMBER and holders & _places(target.head.trail())
        ]

    def _stored(self, term: Term) -> list[Term]:
        """A field outlives the call that set it, so a parameter behind it is any caller's."""
        declared = [self._flow.outward(step) for step in super().steps_from(term)]
        places = [value for value in term.located if value.kind in _STORED]
        assigned = [found for place in places for found in self._flow.stored_in(place, term)]
        if not assigned:
            return declared if places else super().steps_from(term)
        return [*assigned, *[step for step in declared if step.op not in (Op.INSTANCE, Op.UNKNOWN)]]


def _item(term: Term) -> tuple[Term, str] | None:
    """The holder and the key of `holder["key"]` or `holder.get("key")`."""
    is_get = term.op == Op.CALL and term.head.op == Op.MEMBER and term.head.text == "get"
    if is_get or term.op == Op.INDEX:
        holder, *keys = term.operands
        if keys and keys[0].op == Op.STRING:
            return holder.head if is_get else holder, keys[0].text
    return None


def _places(terms: Iterable[Term]) -> set[tuple[str, int]]:
    """Without those that equal expressions share though they are not one object, as all `{}` do."""
    return {
        (term.frame.path, term.number)
        for term in terms
        if term.number and not (term.op == Op.OBJECT and not any(part.number for part in term.operands))
    }


def _is(target: Term, place: Value) -> bool:
    return any((value.path, value.name) == (place.path, place.name) for value in target.located)
