"""What a user's `--store` names."""

from pathlib import Path

from groundplan.model.errors import InputError

FILE_NAME = "graph.db"

NEO4J_SCHEMES = [name + security for name in ("bolt", "neo4j") for security in ("", "+s", "+ssc")]


def locate(store: str, directory: Path) -> Path | str:
    """A SQLite file, or the URL of a team store."""
    scheme, is_url, _ = store.partition("://")
    if not is_url:
        path = (directory / Path(store).expanduser()).resolve()
        return path / FILE_NAME if path.is_dir() or store.endswith("/") else path
    # The rest of the URL is not repeated, as it may hold a password.
    if scheme.lower() not in NEO4J_SCHEMES:
        raise InputError(f"no store speaks {scheme}://; pass --store a path, or a bolt:// or neo4j:// URL.")
    return store


def files_of_store(file: Path) -> list[Path]:
    return [Path(f"{file}{suffix}") for suffix in ("", "-journal", "-shm", "-wal")]
