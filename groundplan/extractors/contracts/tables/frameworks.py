"""The ways in which code defines and uses tables."""

from operator import attrgetter

from groundplan.extractors.contracts.tables.migrations import is_migration
from groundplan.extractors.contracts.tables.signs import DJANGO_WORDS, USES_SQLALCHEMY
from groundplan.extractors.contracts.tables.sql_signs import may_run_sql, written_sql
from groundplan.extractors.contracts.view.framework import Framework
from groundplan.extractors.contracts.view.source import Code
from groundplan.model.graph import Mark

_PYTHON = ("python",)
# Libraries that reach tables through models that are not read. A file that imports one says so.
_UNREAD = {
    "python": "peewee tortoise pony.orm piccolo ormar",
    "typescript": "@prisma/client typeorm sequelize sequelize-typescript drizzle-orm @mikro-orm knex kysely",
    "go": "gorm.io/gorm entgo.io/ent github.com/uptrace/bun github.com/Masterminds/squirrel xorm.io/xorm",
    "java": "jakarta.persistence javax.persistence org.hibernate org.jooq org.springframework.data.jpa",
    "csharp": "Microsoft.EntityFrameworkCore System.Data.Entity NHibernate",
}


def _find_literals(code: Code) -> None:
    may_run = may_run_sql(code)
    # Tests are full of SQL that is only compared.
    written = written_sql(code) if may_run or Mark.TEST_CODE not in code.out.marks else set()
    if may_run or written:
        from groundplan.extractors.contracts.tables.literals import Literals

        Literals(code, written, may_run).find()


def _find_django(code: Code) -> None:
    if is_migration(code.path):
        from groundplan.extractors.contracts.tables.django_models import find_operations

        find_operations(code)
    elif _may_hold_models(code):
        from groundplan.extractors.contracts.tables.django_models import DJANGO

        DJANGO.provide(code)
    if not DJANGO_WORDS.isdisjoint(code.words):
        from groundplan.extractors.contracts.tables.django_queries import Queries

        Queries(code).find()


def _may_hold_models(code: Code) -> bool:
    return (
        "models" in code.path or "Model" in code.words or "Meta" in map(attrgetter("name"), code.body.symbols)
    )


def _find_revisions(code: Code) -> None:
    from groundplan.extractors.contracts.tables import sqlalchemy_models

    sqlalchemy_models.find_revisions(code)


def _find_sqlalchemy(code: Code) -> None:
    from groundplan.extractors.contracts.tables import sqlalchemy_models, sqlalchemy_queries

    sqlalchemy_models.find_models(code)
    sqlalchemy_queries.Queries(code).find()


def _admit_unread(code: Code) -> None:
    from groundplan.extractors.contracts.tables.uses import admit

    for each in code.body.imports:
        for library in _UNREAD[code.language].split():
            if f"{each.specifier}/".startswith((f"{library}/", f"{library}.")):
                admit(code.out, code.path, f"the models of {library} are not read", each.line)


FRAMEWORKS = (
    Framework(_find_literals, always=True),
    Framework(_find_django, _PYTHON, imports=("django",), words=DJANGO_WORDS),
    Framework(_find_sqlalchemy, _PYTHON, announced=USES_SQLALCHEMY),
    Framework(_find_revisions, _PYTHON, imports=("alembic",)),
    *(Framework(_admit_unread, (language,), tuple(names.split())) for language, names in _UNREAD.items()),
)
