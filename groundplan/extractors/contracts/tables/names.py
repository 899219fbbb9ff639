"""How a table's name is spelled, and the keys under which its definitions are found."""

import re

from groundplan.model.patterns import lazy_pattern

_DEFAULT_SCHEMAS = frozenset(("", "public", "dbo", "main"))
_BUILT_IN = lazy_pattern(
    r"(?:information_schema|performance_schema|pg_catalog|mysql|sys)\.|pg_|sqlite_|v\$|[#@]|dual$"
)


def table_name(name: str, schema: str = "") -> str:
    """Databases differ on case and quotes, and code must work with them all, so neither counts."""
    if name.isidentifier() and not schema:
        return name.lower()
    *qualifiers, last = re.sub(r'["`\[\]]', "", f"{schema}.{name}".lower()).lstrip(".").split(".")
    return last if not qualifiers or qualifiers[-1] in _DEFAULT_SCHEMAS else f"{qualifiers[-1]}.{last}"


def bare(name: str) -> str:
    return name.rpartition(".")[2]


def is_built_in(name: str) -> bool:
    return _BUILT_IN.match(name) is not None


def snake_case(class_name: str) -> str:
    """As Flask-SQLAlchemy names a model's table."""
    return re.sub(r"((?<=[a-z0-9])[A-Z]|(?!^)[A-Z](?=[a-z]))", r"_\1", class_name).lower().lstrip("_")


def schema_key(name: str) -> str:
    """Announced by a SQL file that creates, alters or drops a table of this name, in any schema."""
    return f"table schema {bare(name)}"


def code_key(name: str) -> str:
    """Announced by code that defines a table of this name, in any schema."""
    return f"table code {bare(name)}"


def django_key(class_name: str) -> str:
    """A Django model's table is named after its folder too, which extraction does not know."""
    return f"table django {class_name.lower()}"
