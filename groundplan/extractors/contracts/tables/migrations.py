"""What a path says of a migration: whether it is one, which series it is in, and its place there."""

import re

from groundplan.extractors.languages.shared.paths import folder_of, name_of
from groundplan.model.patterns import lazy_pattern

_FOLDER = lazy_pattern(
    r"(?i)(?:^|/)(?:(?:\w+[-_.])?migrations?|db/migrate|db/changelog|alembic/versions|flyway|liquibase|drizzle)/"
)
_FOLDER_WORDS = ("migrat", "changelog", "alembic", "flyway", "liquibase", "drizzle")  # A quick test for it.
_SCRIPT = lazy_pattern(r"(?i)\.(?:sql|cql|py|rb|php|go|java|kt|cs|exs|[cm]?[jt]s|xml|ya?ml)$")
_NUMBERED = lazy_pattern(r"[VvUu]?\d")
_VERSIONED_SQL = lazy_pattern(r"(?i)(?:^[VU]\d[\d._]*__.*|^R__.*|[._](?:up|down|undo))\.sql$")
_UNDOES = lazy_pattern(r"(?i:(?:^|[._])(?:down|undo|rollback)\.sql$)|^U\d[\d._]*__")


def is_migration(path: str) -> bool:
    """By the layouts of the usual tools. The code of a tool itself, in a `migrations` package, is none."""
    name, lower = name_of(path), path.lower()
    if lower.endswith(".sql") and _VERSIONED_SQL.search(name):
        return True
    folder = _FOLDER.search(path) if any(map(lower.__contains__, _FOLDER_WORDS)) else None
    if not folder or not _SCRIPT.search(name):
        return False
    below = path[folder.end() :]
    is_revision = "/versions/" in f"/{path[folder.start() :]}" and name != "__init__.py"
    is_changelog = name.lower().endswith((".sql", ".cql", ".xml", ".yml", ".yaml"))
    return (
        is_revision
        or is_changelog
        or re.search(r"(?:^|/)(?:[A-Za-z]*_?)\d{3}|(?:^|/)[Vv]?\d", below) is not None
    )


def undoes(path: str) -> bool:
    """Whether it is the way back from another migration, and so no part of the schema."""
    return _UNDOES.search(name_of(path)) is not None


def series_of(path: str) -> str:
    """SQL files with the same answer run one after another on one database. Any other stands alone."""
    folder = folder_of(path)
    if not (is_migration(path) or _NUMBERED.match(name_of(path))):
        return path
    while _NUMBERED.match(name_of(folder)):  # A folder for each migration, or for each release.
        folder = folder_of(folder)
    return f"{folder}/"


def place_in_series(path: str) -> tuple[bool, list[str | int], str]:
    """Numbers count as numbers, so `V2` runs before `V2.1` and `V10`. Flyway's repeatable ones run last."""
    parts = re.split(r"(\d{1,30})", re.sub(r"(?<=\d)__", " ", path))
    return name_of(path).startswith("R__"), [int(p) if at % 2 else p for at, p in enumerate(parts)], path
