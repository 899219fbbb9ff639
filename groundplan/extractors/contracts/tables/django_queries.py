"""The reads and writes made through Django's models."""

from groundplan.extractors.contracts.tables.databases import Databases
from groundplan.extractors.contracts.tables.django_models import DJANGO, app_label, models_named
from groundplan.extractors.contracts.tables.models import (
    MAX_CHAIN,
    TOO_FAR,
    Class,
    Model,
    is_outside,
    outside_names,
    use,
)
from groundplan.extractors.contracts.tables.signs import DJANGO_MANAGERS, DJANGO_SHORTCUTS, DJANGO_WRITES
from groundplan.extractors.contracts.tables.uses import admit
from groundplan.extractors.contracts.view.source import Code, call_sites
from groundplan.extractors.contracts.view.terms import Term
from groundplan.extractors.languages.shared.facts import Op
from groundplan.extractors.languages.shared.values import Kind, Values
from groundplan.model.graph import Mark, Trait
from groundplan.model.patterns import lazy_pattern

_CONTRIB = {
    "django.contrib.admin.models.LogEntry": "django_admin_log",
    "django.contrib.auth.models.Group": "auth_group",
    "django.contrib.auth.models.Permission": "auth_permission",
    "django.contrib.auth.models.User": "auth_user",
    "django.contrib.contenttypes.models.ContentType": "django_content_type",
    "django.contrib.sessions.models.Session": "django_session",
    "django.contrib.sites.models.Site": "django_site",
}
# A manager's own methods, such as `create_user`, go by their first word.
_OWN_WRITES = lazy_pattern(r"a?(?:create|update|delete|bulk|add|log|save|set|remove|purge|mark)_")
_VERBS = DJANGO_SHORTCUTS | DJANGO_WRITES
_ON_ROWS = frozenset(("save", "asave", "delete", "adelete"))
_NOT_ONLY_DJANGO = frozenset(("update", "delete", "create"))
_MAKES_QUERY = frozenset("filter exclude all select_for_update using get_queryset".split())


class Queries:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._table = code.facts.expressions
        self._managers = DJANGO_MANAGERS | {word for word in code.words if word.endswith("_objects")}
        self._models: dict[int, list[Model]] = {}

    def find(self) -> None:
        code, table = self._code, self._table
        is_django = code.imports("django", "rest_framework")
        admits = is_django and Mark.TEST_CODE not in code.out.marks
        # A project may hold tens of thousands of queries, so the sites are read as they are stored.
        for number, owner, line in call_sites(code.body.sites, self._candidates()):
            callee = table[number][1][0]
            op, operands, name = table[callee]
            if name in DJANGO_SHORTCUTS and len(table[number][1]) > 1:
                use(code, self._queried(table[number][1][1]), Trait.READS, code.id_of_owner(owner), line)
            elif op != Op.MEMBER:
                continue
            elif name in DJANGO_WRITES:
                if models := self._written(operands[0], name):
                    use(code, models, Trait.WRITES, code.id_of_owner(owner), line)
                elif admits and self._may_write(code.term(number)):
                    admit(
                        code.out,
                        code.id_of_owner(owner),
                        f"`{name}` is called on a value of unknown type",
                        line,
                    )
            elif table[operands[0]][0] == Op.MEMBER and self._is_manager(operands[0]):
                way = Trait.WRITES if _OWN_WRITES.match(name) else Trait.READS
                if models := self._queried(operands[0]):
                    use(code, models, way, code.id_of_owner(owner), line)
                elif admits and is_outside(code.term(operands[0]).head.values):
                    admit(
                        code.out,
                        code.id_of_owner(owner),
                        "its model is chosen at run time",
                        line,
                        only_reads=True,
                    )

    def _candidates(self) -> set[int]:
        """The calls of a shortcut, of a verb that writes, or of any member of a manager."""
        table, call, managers = self._table, Op.CALL, self._managers
        return {
            number
            for number, (op, operands, _) in enumerate(table)
            if op == call
            and (
                (callee := table[operands[0]])[2] in _VERBS
                or (callee[1] and table[callee[1][0]][2] in managers)
            )
        }

    def _is_manager(self, number: int) -> bool:
        return self._table[number][2] in self._managers

    def _written(self, receiver: int, verb: str) -> list[Model]:
        if found := self._queried(receiver):
            return found
        if verb not in _ON_ROWS:
            return []
        values = self._code.term(receiver).values
        return DJANGO.among(self._code.inference, values) or self._saved_by(values)

    def _saved_by(self, values: Values) -> list[Model]:
        """A model form or a serializer saves its `Meta.model`."""
        code = self._code
        terms = [code.reader.value(v.path, f"{v.name}.Meta.model") for v in values if v.kind == Kind.INSTANCE]
        return [model for term in terms if term for model in DJANGO.among(code.inference, term.values)]

    def _queried(self, number: int, levels: int = MAX_CHAIN) -> list[Model]:
        """The models of a class, a manager, a query set, or a row that came from one."""
        found = self._models.get(number)
        if found is None:
            found = self._models[number] = self._behind(number, levels - 1) if levels else [TOO_FAR]
        return found

    def _behind(self, number: int, levels: int) -> list[Model]:
        op, operands, _ = self._table[number]
        if op == Op.MEMBER and self._is_manager(number):
            return self._of_class(self._code.term(operands[0]))
        if op == Op.CALL:
            callee_op, receiver, name = self._table[operands[0]]
            if name in DJANGO_SHORTCUTS and len(operands) > 1:
                return self._queried(operands[1], levels)
            if callee_op == Op.MEMBER and not name.startswith(("values", "aggregate", "in_bulk")):
                return self._queried(receiver[0], levels)
            return []
        if op in (Op.UNION, Op.FIRST_KNOWN):
            return list(dict.fromkeys(m for operand in operands for m in self._queried(operand, levels)))
        if op in (Op.ELEMENT, Op.ITEM, Op.INDEX):
            return self._queried(operands[0], levels)
        if op == Op.MEMBER and self._table[operands[0]][0] in (Op.SELF, Op.SELF_CLASS):
            own = [step for step in self._code.term(number).steps() if step.frame.path == self._code.path]
            return [model for step in own for model in self._queried(step.number, levels)]
        if op in (Op.IMPORTED, Op.SYMBOL):
            return DJANGO.among(self._code.inference, self._code.term(number).values)
        return []

    def _of_class(self, term: Term) -> list[Model]:
        code, values = self._code, term.values
        if found := DJANGO.among(code.inference, values):
            return found
        if term.op == Op.CALL and term.name == "get_model":
            written = ".".join(Class(code.inference, code.path, "").text(part) for part in term.arguments[:2])
            label, _, name = written.partition(".")
            return list(models_named(code, name, lambda app: app_label(code.inference, app) == label))
        names = [_CONTRIB[name] for name in outside_names(values) if name in _CONTRIB]
        databases = Databases(code.project, code.path)
        several = Model(None, doubt="several databases have its table")
        return [Model(tables[0]) if len(tables) == 1 else several for tables in map(databases.used, names)]

    def _may_write(self, call: Term) -> bool:
        name, receiver = call.name, call.head.head
        if receiver.op == Op.SELF:
            bases = self._code.inference.hierarchy.ancestors(self._code.path, receiver.text)
            return any(base.name.endswith(("Manager", "QuerySet")) for base in bases)
        if name in _NOT_ONLY_DJANGO:
            is_query = receiver.name in _MAKES_QUERY or receiver.name in DJANGO_MANAGERS
            if not (
                is_query
                or receiver.name.endswith(("_set", "queryset"))
                or (name == "delete" and not call.arguments)
            ):
                return False
        takes_position = len(call.arguments) > len(call.text.split(",") if call.text else ())
        return (
            not (name == "save" and takes_position)
            and receiver.op != Op.SUPER
            and is_outside(receiver.values)
        )
