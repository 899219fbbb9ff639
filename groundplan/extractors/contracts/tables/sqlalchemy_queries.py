"""The reads and writes made through SQLAlchemy's sessions, models and tables."""

from groundplan.extractors.contracts.tables.models import (
    MAX_CHAIN,
    TOO_FAR,
    Model,
    is_outside,
    use,
)
from groundplan.extractors.contracts.tables.signs import SQLALCHEMY_LIBRARIES as LIBRARIES
from groundplan.extractors.contracts.tables.sqlalchemy_models import SQLALCHEMY, core_tables
from groundplan.extractors.contracts.tables.uses import admit
from groundplan.extractors.contracts.view.source import Call, Code
from groundplan.extractors.contracts.view.terms import Term
from groundplan.extractors.languages.shared.facts import Op
from groundplan.extractors.languages.shared.values import Kind
from groundplan.model.graph import Mark, Trait
from groundplan.model.patterns import lazy_pattern

# Calls that are given the model, its columns or its rows.
_GIVEN = {
    **dict.fromkeys("select query get get_one get_or_404 join outerjoin select_from".split(), Trait.READS),
    **dict.fromkeys("insert update delete add add_all merge bulk_save_objects".split(), Trait.WRITES),
    **dict.fromkeys(("bulk_insert_mappings", "bulk_update_mappings", "pg_insert"), Trait.WRITES),
}
_STATEMENTS = frozenset(("insert", "update", "delete", "select"))
_ON_SESSION = frozenset("get get_one get_or_404 add add_all merge delete".split())
_SESSION = lazy_pattern(r"(?i)session|^_?db$")


class Queries:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._admits = Mark.TEST_CODE not in code.out.marks
        self._writers: set[str] = set()
        self._models: dict[tuple[str, int], list[Model]] = {}

    def find(self) -> None:
        code = self._code
        for call in code.calls():
            receiver = call.receiver
            if receiver and receiver.op == Op.MEMBER and receiver.text == "query":
                self._use(call, self._of(receiver.head), Trait.READS)
            if call.name in _GIVEN:
                self._given(call, receiver)
        for call in code.calls_named(("commit",)) if self._admits else ():
            is_session = call.receiver and _is_session(call.receiver) and self._is_library_near(call)
            if is_session and call.owner not in self._writers:
                admit(
                    code.out, call.owner, "it commits changes that may have been made to any row", call.line
                )

    def _given(self, call: Call, receiver: Term | None) -> None:
        name, way = call.name, _GIVEN[call.name]
        on_session = receiver is not None and _is_session(receiver)
        if receiver and name in _STATEMENTS and not on_session and (models := self._of(receiver)):
            self._use(call, models, way)
            return
        is_library = any(s.startswith(LIBRARIES) for s in call.callee.spellings())
        if not (on_session or is_library or name in ("query", "join", "outerjoin", "select_from")):
            return
        given = call.term.arguments if name in ("select", "query") else call.term.arguments[:1]
        models = [
            model for term in given for part in term.elements() for model in self._of(part, columns=True)
        ]
        self._use(call, models, way)
        is_sure = is_library or (name in _ON_SESSION and self._code.imports(*LIBRARIES))
        if (
            not models
            and given
            and is_sure
            and way is Trait.WRITES
            and self._admits
            and is_outside(given[0].values)
        ):
            self._writers.add(call.owner)
            admit(self._code.out, call.owner, f"`{name}` is given a value of unknown type", call.line)

    def _is_library_near(self, call: Call) -> bool:
        return self._code.imports(*LIBRARIES) or any(s.startswith(LIBRARIES) for s in call.callee.spellings())

    def _use(self, call: Call, models: list[Model], way: Trait) -> None:
        if models and way is Trait.WRITES:
            self._writers.add(call.owner)
        use(self._code, models, way, call.owner, call.line)

    def _of(self, term: Term, levels: int = MAX_CHAIN, columns: bool = False) -> list[Model]:
        """The models of a class, a table, a query, or a row that came from one."""
        if term.key not in self._models and levels:
            self._models[term.key] = []
            self._models[term.key] = list(dict.fromkeys(self._behind(term, levels - 1)))
        found = self._models.get(term.key, [TOO_FAR])
        if found or not columns or not levels:
            return found
        if term.op == Op.MEMBER:
            holder = term.head.head if term.head.text == "c" else term.head
            is_row = any(value.kind == Kind.INSTANCE for value in holder.values)
            return [] if is_row or holder.op == Op.CALL else self._of(holder)
        is_function = term.op == Op.CALL and term.head.head.name == "func"
        return [m for part in term.arguments if is_function for m in self._of(part, levels - 1, columns)]

    def _behind(self, term: Term, levels: int) -> list[Model]:
        inference = self._code.inference
        if found := SQLALCHEMY.among(inference, term.values) or core_tables(inference, term):
            return found
        if term.op == Op.MEMBER and term.text in ("query", "__table__"):
            return self._of(term.head, levels)
        if term.op in (Op.ELEMENT, Op.INDEX):
            return self._of(term.head, levels)
        if term.op == Op.CALL and not term.steps():
            first = term.arguments[:1]
            takes_query = term.name in ("scalar", "scalars", "exec", "execute", "first_or_404", "aliased")
            is_given = (
                first and (takes_query or _GIVEN.get(term.name) is Trait.READS) and "join" not in term.name
            )
            if is_given and (found := self._of(first[0], levels)):
                return found
            receiver = term.head.head
            is_row = any(value.kind == Kind.INSTANCE for value in receiver.values)
            return self._of(receiver, levels) if term.head.op == Op.MEMBER and not is_row else []
        return [model for step in term.steps() for model in self._of(step, levels)]


def _is_session(term: Term) -> bool:
    return any(_SESSION.search(step.name) for step in term.trail())
