"""Chooses among the methods of one name, and works out what the chosen one takes and gives."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from msgspec import Struct

from groundplan.extractors.languages.nominal.conversions import Cost
from groundplan.extractors.languages.nominal.facts import ARRAY, NominalFlag
from groundplan.extractors.languages.nominal.library import Member
from groundplan.extractors.languages.shared.calls import NO_ARGUMENTS, Arguments, Calls, Overload
from groundplan.extractors.languages.shared.facts import Flag, Op, last_name
from groundplan.extractors.languages.shared.values import (
    UNKNOWN,
    Kind,
    Value,
    Values,
    argument,
    found_by,
    is_generic,
    outside_result,
    substitute,
    weaker,
)
from groundplan.model.confidence import Method

if TYPE_CHECKING:
    from groundplan.extractors.languages.nominal.inference import NominalInference

# The kind of the receiver of a method that takes it as its first argument. Its own argument is that value.
EXTENDED: Final = 100


class Given(Struct, frozen=True, gc=False):
    """What a method is called with."""

    arguments: Arguments = NO_ARGUMENTS
    leading: tuple[Values, ...] = ()  # Values that come before the written arguments.
    types: tuple[Values, ...] = ()  # Type arguments.
    is_open: bool = False  # The method is passed on, and what it will be called with is not known.

    def fits(self, overload: Overload) -> bool:
        count = len(self.leading) + len(self.arguments.numbers)
        return self.is_open or (
            overload.required <= count and (overload.variadic or count <= len(overload.names))
        )


class Candidate(Struct, frozen=True, gc=False):
    function: Value  # With no receiver.
    place: int
    overload: Overload


Costed = tuple[tuple[int, bool], Candidate]  # With its cost, and whether it may not fit after all.


class Choice(Struct, frozen=True, gc=False):
    candidate: Candidate
    rivals: Sequence[Candidate] = ()  # Others that may be the right one, as some types are not known.

    def on(self, receiver: Value, given: Given) -> Value:
        function = self.candidate.function
        is_sure = not self.rivals or all(rival.function == function for rival in self.rivals)
        method = receiver.method if is_sure else weaker(receiver.method, Method.MATCHED_SHAPE)
        return Value(function.kind, function.path, function.name, method, given.types, receiver)


class Overloads(Calls):
    inference: "NominalInference"

    def __init__(self, inference: "NominalInference") -> None:
        super().__init__(inference)
        self._hierarchy = inference.hierarchy
        self._conversions = inference.conversions
        self._declarations = inference.declarations
        self._library = inference.library

    def candidates(self, class_: Value, name: str) -> tuple[Candidate, ...]:
        """A class's methods of one name, inherited ones too, less those that are overridden."""
        return self.remember(self._candidates, class_.path, class_.name, name, otherwise=())

    def of_function(self, function: Value) -> list[Candidate]:
        bare = Value(function.kind, function.path, function.name)
        return [Candidate(bare, *numbered) for numbered in enumerate(self.overloads(function))]

    def overloads(self, function: Value) -> tuple[Overload, ...]:
        if function.path:
            return super().overloads(function)
        member = self._in_library(function)
        return member.overloads if member else ()

    def parameters(self, function: Value, place: int) -> tuple[Values, ...]:
        if function.path:
            return super().parameters(function, place)
        member = self._in_library(function)
        return member.parameters[place] if member else ()

    def choose(self, candidates: Sequence[Candidate], receiver: Value | None, given: Given) -> Choice | None:
        """The overload that the arguments' types fit best. None if they fit none."""
        costed = [
            (cost, candidate)
            for candidate in candidates
            if given.fits(candidate.overload)
            if (cost := self._cost(candidate, receiver, given)) is not None
        ]
        if len(costed) <= 1:
            return Choice(costed[0][1]) if costed else None
        if receiver and self.inference.prefers_derived:
            costed = self._most_derived(costed)
        (least, is_doubtful), best = min(costed, key=lambda pair: pair[0][0])
        rivals = [
            candidate
            for (cost, doubtful), candidate in costed
            if (is_doubtful or doubtful) and candidate is not best and cost - least < Cost.SPREAD // 2
            if is_doubtful or cost - least < Cost.MAYBE
        ]
        return Choice(best, rivals)

    def result(self, function: Value, arguments: Arguments = NO_ARGUMENTS) -> Values:
        return self.result_for(function, self._given(function, arguments))

    def result_for(self, function: Value, given: Given) -> Values:
        choice = self._settle(function, given)
        result = choice.candidate.overload.result if choice else ()
        if not (choice and result):
            return UNKNOWN if function.path else outside_result(f"{function.name}()")
        is_sure = not choice.rivals or all(
            _erased(r.overload.result) == _erased(result) for r in choice.rivals if r.overload.result
        )
        if is_generic(result):
            result = substitute(result, self._solve(function, choice.candidate, given))
        return found_by(result, function.method if is_sure else Method.MATCHED_SHAPE)

    def expected(self, function: Value, arguments: Arguments, slot: int) -> Values:
        """The type that a method declares for one of the arguments."""
        given = self._given(function, arguments)
        choice = self._settle(function, given)
        if choice is None:
            return UNKNOWN
        slot += len(given.leading)
        declared = self._declared(choice.candidate, given)[slot]
        is_sure = all(
            self._passes(self._declared(r, given)[slot]) == self._passes(declared) for r in choice.rivals
        )
        if is_generic(declared):
            declared = substitute(declared, self._solve(function, choice.candidate, given))
        return found_by(declared, function.method if is_sure else Method.MATCHED_SHAPE)

    def signature(self, function: Value, place: int) -> Value:
        """One overload as a function type, seen from its receiver."""
        parts = (self.overloads(function)[place].result or UNKNOWN, *self.parameters(function, place))
        solved = self._of_receiver(function)
        return Value(Kind.CALLABLE, "", "", function.method, tuple([substitute(p, solved) for p in parts]))

    def overrides(self, lower: Candidate, upper: Candidate, class_: Value) -> bool:
        """Whether two overloads take the same types, seen from a class that has both."""
        if len(lower.overload.names) != len(upper.overload.names):
            return False
        mine, theirs = (self._seen_from(candidate, class_) for candidate in (lower, upper))
        return all(map(_may_be_same, mine, theirs))

    def _most_derived(self, costed: list[Costed]) -> list[Costed]:
        """A method that surely fits hides those of base classes. An override counts as its base's."""
        for place, ((_, is_doubtful), candidate) in enumerate(costed):
            function = candidate.function
            if is_doubtful or not function.path or self._declarations.flags(function) & NominalFlag.OVERRIDE:
                continue
            if not any(p[0].kind == Kind.TYPE_VARIABLE for p in self.parameters(function, candidate.place)):
                return costed[:place] + [c for c in costed[place:] if c[1].function.name == function.name]
        return costed

    def _in_library(self, function: Value) -> Member | None:
        owner, _, name = function.name.rpartition(".")
        return self._library.member(owner, name)

    def _given(self, function: Value, arguments: Arguments) -> Given:
        receiver = function.receiver
        leading = receiver.arguments if receiver and receiver.kind == EXTENDED else ()
        return Given(arguments, leading, function.arguments)

    def _settle(self, function: Value, given: Given) -> Choice | None:
        """The overload of a method that is known to be the one called."""
        candidates = self.of_function(function)
        fitting = [candidate for candidate in candidates if given.fits(candidate.overload)]
        if len(fitting) == 1:
            return Choice(fitting[0])
        fitting = fitting or (candidates if function.path else [])
        if not fitting:
            return None
        return self.choose(fitting, function.receiver, given) or Choice(fitting[0], fitting[1:])

    def _candidates(self, path: str, class_name: str, name: str) -> tuple[Candidate, ...]:
        class_ = Value(Kind.CLASS, path, class_name)
        own = self._hierarchy.parts(path, class_name)
        found: list[Candidate] = []
        for owner in self._hierarchy.lineage(path, class_name):
            function = self._declarations.symbol(owner.path, f"{owner.name}.{name}")
            if function is None or function.kind == Kind.CLASS:
                continue
            flags = self._declarations.flags(function)
            if flags & (
                NominalFlag.CONSTRUCTOR | NominalFlag.EXPLICIT | NominalFlag.PRIVATE * (owner not in own)
            ):
                continue
            if flags & Flag.NO_NODE:
                function = self.inference.bound(function.path, function.name)[0]
            found += [
                candidate
                for candidate in self.of_function(function)
                if owner in own or not any(self.overrides(lower, candidate, class_) for lower in found)
            ]
        return tuple(found)

    def _seen_from(self, candidate: Candidate, receiver: Value | None) -> tuple[Values, ...]:
        function = candidate.function
        parameters = self.parameters(function, candidate.place)
        if not any(map(is_generic, parameters)):
            return parameters
        solved = self._of_receiver(Value(function.kind, function.path, function.name, receiver=receiver))
        return tuple([substitute(parameter, solved) for parameter in parameters])

    def _values(self, given: Given) -> list[Values]:
        frame, evaluate = given.arguments.frame, self.inference.evaluate
        written = [evaluate(frame, number) for number in given.arguments.numbers] if frame else []
        return [*given.leading, *written]

    def _declared(
        self, candidate: Candidate, given: Given, parameters: tuple[Values, ...] | None = None
    ) -> list[Values]:
        """The type that each argument is passed as."""
        if parameters is None:
            parameters = self.parameters(candidate.function, candidate.place)
        positional = len(given.leading) + given.arguments.positional
        declared = list(parameters[:positional])
        if parameters and self._is_spread(candidate, given):
            declared[len(parameters) - 1 :] = [argument(parameters[-1][0], 0)] * (
                positional - len(parameters) + 1
            )
        declared += [UNKNOWN] * (positional - len(declared))
        if keywords := given.arguments.keywords:
            by_name = dict(zip(candidate.overload.names, parameters, strict=False))
            declared += [by_name.get(keyword, UNKNOWN) for keyword in keywords]
        return declared

    def _is_spread(self, candidate: Candidate, given: Given) -> bool:
        if not candidate.overload.variadic:
            return False
        numbers, frame = given.arguments.numbers, given.arguments.frame
        if len(given.leading) + len(numbers) != len(candidate.overload.names) or not (numbers and frame):
            return True
        return frame.expressions[numbers[-1]][0] == Op.CALLABLE or self._values(given)[-1][0].name != ARRAY

    def _cost(self, candidate: Candidate, receiver: Value | None, given: Given) -> tuple[int, bool] | None:
        """The cost of all arguments, and whether any of them may not fit after all."""
        if given.is_open:
            return Cost.MAYBE, True
        keywords = given.arguments.keywords
        if keywords and candidate.function.path and not set(keywords) <= set(candidate.overload.names):
            return None
        total = Cost.SPREAD * self._is_spread(candidate, given)
        values = self._values(given)
        total += len(candidate.overload.names) > len(values)
        if given.types and not any(
            map(is_generic, self.signature(candidate.function, candidate.place).arguments)
        ):
            total += Cost.ROOT
        is_doubtful = False
        declared = self._declared(candidate, given, self._seen_from(candidate, receiver))
        for value, type_ in zip(values, declared, strict=True):
            cost = self._conversions.cost(value, type_)
            if cost is None:
                return None
            total += cost
            is_doubtful |= cost == Cost.MAYBE
        return total, is_doubtful

    def _of_receiver(self, function: Value) -> dict[str, Values]:
        if function.path:
            return self._hierarchy.type_arguments(function)
        member = self._in_library(function)
        if member is None or function.receiver is None:
            return {}
        owner = substitute((member.owner,), self._library.type_arguments(function.receiver))[0]
        return self._library.type_arguments(owner)

    def _solve(self, function: Value, candidate: Candidate, given: Given) -> dict[str, Values]:
        solved = {str(place): type_ for place, type_ in enumerate(given.types)} | self._of_receiver(function)
        telling = []  # The types that variables were learned from. Another value of one may widen them.
        for slot, declared in enumerate(self._declared(candidate, given)):
            if _has_unsolved(declared, solved):
                self._conversions.solve(declared, self._value_at(given, slot), solved)
                telling.append(declared)
            elif declared in telling:
                again: dict[str, Values] = {}
                self._conversions.solve(declared, self._value_at(given, slot), again)
                for name, type_ in again.items():
                    if solved[name][0].kind == Kind.INSTANCE:
                        solved[name] = self._conversions.shared(solved[name], type_)
        return solved

    def _value_at(self, given: Given, slot: int) -> Values:
        if slot < len(given.leading):
            return given.leading[slot]
        return self.given(
            Arguments(given.arguments.frame, given.arguments.numbers), slot - len(given.leading)
        )

    def _passes(self, declared: Values) -> object:
        """What a lambda passed as this type would receive."""
        shape = self.inference.function_type(declared[0])
        return [_erased(parameter) for parameter in shape.arguments[1:]] if shape else _erased(declared)


def _has_unsolved(values: Values, solved: dict[str, Values]) -> bool:
    value = values[0]
    if value.kind == Kind.TYPE_VARIABLE:
        return value.name not in solved
    return any(_has_unsolved(inner, solved) for inner in value.arguments)


def _erased(values: Values) -> tuple[str, str]:
    return values[0].path, values[0].name


def _may_be_same(mine: Values, theirs: Values) -> bool:
    first, second = mine[0], theirs[0]
    if Kind.UNKNOWN in (first.kind, second.kind):
        return True
    if second.kind == Kind.TYPE_VARIABLE:
        # A raw subclass, or one that drops the variable, takes its bound.
        bound = argument(second, 0)[0].name or "Object"
        return first.kind == Kind.TYPE_VARIABLE or last_name(first.name) == last_name(bound)
    if first.name == second.name == ARRAY:
        return _may_be_same(argument(first, 0), argument(second, 0))
    # An outside type's namespace is known in some files only.
    return first.path == second.path and last_name(first.name) == last_name(second.name)
