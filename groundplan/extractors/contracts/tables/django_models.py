"""The tables that Django's models and migrations define."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from groundplan.extractors.contracts.tables.databases import django_app
from groundplan.extractors.contracts.tables.facts import Column
from groundplan.extractors.contracts.tables.models import (
    Class,
    Model,
    Orm,
    call_in,
)
from groundplan.extractors.contracts.tables.names import django_key
from groundplan.extractors.contracts.view.source import Code
from groundplan.extractors.contracts.view.terms import Reader
from groundplan.extractors.languages.shared.paths import child, folder_of, name_of
from groundplan.extractors.languages.shared.values import Kind
from groundplan.model.confidence import Method
from groundplan.model.patterns import lazy_pattern

if TYPE_CHECKING:
    from groundplan.extractors.languages.shared.inference import Inference

_BASE = lazy_pattern(
    r"django\..*\.(?:Model|Abstract\w+)$"
    r"|(?:model_utils|django_extensions|mptt|polymorphic|treebeard|wagtail|safedelete)\b.*(?:Model|Node|Page)$"
)
_OWN_BASE = "django/db/models/base.py"  # Where Django itself is the project.
_OPERATIONS = {
    **dict.fromkeys(("CreateModel", "AlterUniqueTogether", "AlterModelTable"), "name"),
    **dict.fromkeys(
        "AddField AlterField RemoveField RenameField AddIndex AddConstraint".split(), "model_name"
    ),
}
_KEYS = ("ForeignKey", "OneToOneField")
# Field classes that share a column type. A class that is not here has a type that is not known.
_TYPES = {
    f"{name}Field": type_
    for type_, names in {
        "varchar": "Char Slug Email URL File Image FilePath",
        "int": "Integer PositiveInteger Auto",
        "bigint": "BigInteger PositiveBigInteger BigAuto",
        "smallint": "SmallInteger PositiveSmallInteger SmallAuto",
        "boolean": "Boolean NullBoolean",
        "timestamp": "DateTime",
        **{name.lower(): name for name in "Text Date Time Duration Decimal Float JSON UUID Binary".split()},
    }.items()
    for name in names.split()
}


def _model_of(inference: "Inference", path: str, name: str) -> Model | None:
    ancestors = inference.hierarchy.ancestors(path, name)
    if not any(a.path.endswith(_OWN_BASE) if a.path else _BASE.match(a.name) for a in ancestors):
        return None
    class_ = Class(inference, path, name)
    has_meta = class_.declares("Meta")
    if has_meta and class_.switches_on("Meta.abstract"):
        return None
    if not any(a.name.endswith("Model") or not a.path for a in ancestors):
        return None
    if has_meta and class_.switches_on("Meta.proxy"):
        return next((m._replace(is_own=False) for m in DJANGO.among(inference, ancestors)), None)
    # A class takes on the `Meta` of its abstract parents, unless it has one that extends nothing.
    inherits = not has_meta or class_.reader.bases(path, f"{name}.Meta")
    parents = [
        Class(inference, a.path, a.name)
        for a in (ancestors if inherits else ())
        if a.kind == Kind.CLASS and not a.path.endswith(_OWN_BASE)
    ]
    heritage = [class_] * has_meta + [parent for parent in parents if parent.switches_on("Meta.abstract")]
    if (table := _option(heritage, "db_table")) is not None:
        return class_.model(table)
    if (label := _option(heritage, "app_label")) is None:
        label = app_label(inference, django_app(path))
    return class_.model(f"{label}_{class_.short_name}" if label else "")


def _option(heritage: list[Class], name: str) -> str | None:
    """None if no `Meta` sets it, and empty if its value is not known."""
    return next(
        (each.text(each.value(f"Meta.{name}")) for each in heritage if each.declares(f"Meta.{name}")), None
    )


def app_label(inference: "Inference", app: str) -> str:
    return inference.project.remember(_configured_label, inference, app, otherwise="") or name_of(app)


def _configured_label(inference: "Inference", app: str) -> str:
    path = child(app, "apps.py")
    body = Reader(inference, "python").body(path)
    configs = [Class(inference, path, s.parent) for s in (body.symbols if body else ()) if s.name == "label"]
    return configs[0].text(configs[0].value("label")) if len(configs) == 1 else ""


def _columns_of(class_: Class) -> Iterator[Column]:
    """A concrete parent keeps its columns in its own table."""
    for owner in (class_, *class_.parents()):
        if owner is not class_ and not owner.switches_on("Meta.abstract"):
            if DJANGO.model(owner.inference, owner.path, owner.name):
                return
            continue
        for name, value in owner.variables():
            call = call_in(value)
            kind = call.name if call else ""
            if (
                call
                and kind.endswith(("Field", "ForeignKey"))
                and not kind.startswith(("ManyToMany", "GenericF"))
            ):
                given = owner.text(call.argument(None, "db_column"))
                yield Column(
                    (given or (f"{name}_id" if kind.endswith(_KEYS) else name)).lower(), _TYPES.get(kind, "")
                )


DJANGO = Orm(_model_of, _columns_of)


def find_operations(code: Code) -> None:
    """The models give the shape. A migration only has a part in the table."""
    app = folder_of(folder_of(code.path))
    for call in code.calls_named(_OPERATIONS):
        for text in code.strings(call.argument(0, _OPERATIONS[call.name])):
            for model in models_named(code, text.value, lambda other: other == app):
                if model.table and model.is_own:
                    code.provides(call.owner, model.table, Method.FRAMEWORK, call.line)


def models_named(code: Code, name: str, is_app: Callable[[str], bool]) -> Iterator[Model]:
    """Whatever the case of the name."""
    for path in code.project.announcers(django_key(name)):
        body = code.reader.body(path) if is_app(django_app(path)) else None
        for symbol in body.symbols if body else ():
            is_named = not symbol.parent and symbol.name.lower() == name.lower()
            if is_named and (model := DJANGO.model(code.inference, path, symbol.name)):
                yield model
