"""Another tool's configuration as the text of groundplan's own."""

import json
from typing import NamedTuple

from groundplan.model.errors import InputError
from groundplan.queries.rules.foreign import translate
from groundplan.queries.rules.foreign.translation import Table, Translation
from groundplan.queries.rules.rulebook import GIVEN_RULES, RulesError
from groundplan.queries.rules.scene import Scene
from groundplan.repository.configuration import ConfigurationError

# In the order in which they are looked for, each with what shows that it is meant for such a tool.
_FILES = (
    ("setup.cfg", "[importlinter]"),
    (".importlinter", ""),
    ("importlinter.toml", ""),
    ("pyproject.toml", "[tool.importlinter"),
    ("tach.toml", ""),
    ("pyproject.toml", "[tool.tach"),
)
_WIDTH = 100


class Converted(NamedTuple):
    path: str
    text: str
    ids: tuple[str, ...]
    left: tuple[str, ...]  # What did not become a rule, each with its place.


def converted(scene: Scene, config: str | None, path: str | None) -> Converted | None:
    """Without `config`, the first at the repository's root, if there is any."""
    if config is None:
        sources = scene.read({name for name, _ in _FILES})
        texts = {name: source.decode("utf-8-sig", "replace") for name, source in sources.items()}
        path = next((name for name, sign in _FILES if name in texts and sign in texts[name]), None)
        if path is None:
            return None
        config = texts[path]
    path = path or GIVEN_RULES
    try:
        translation = translate(scene, path, config)
    except ConfigurationError as error:
        raise RulesError(path, error.mistakes) from None
    if translation is None:
        raise InputError(f"{path} is neither import-linter's configuration nor tach's")
    return _written(path, translation)


def _written(path: str, translation: Translation) -> Converted:
    left = tuple(
        dict.fromkeys(
            f"{path}:{m.line}: {m.message}"
            for m in (*translation.mistakes, *translation.unsupported, *translation.notes)
        )
    )
    header = [f"Converted from {path}.", *(f"Not converted: {each}" for each in left)]
    comments = "".join(f"# {line if line.isprintable() else ascii(line)}\n" for line in header)
    tables = [table for table, _ in translation.tables]
    return Converted(path, comments + "\n".join(map(_table, tables)), tuple(t["id"] for t in tables), left)


def _table(table: Table) -> str:
    lines = ["[[rules]]"]
    for key, value in table.items():
        line = f"{key} = {_value(value)}"
        if len(line) > _WIDTH and isinstance(value, list | tuple):
            line = "\n".join([f"{key} = [", *(f"    {_value(item)}," for item in value), "]"])
        lines.append(line)
    return "".join(f"{line}\n" for line in lines)


def _value(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_value(inner)}' for key, inner in value.items())} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    # JSON spells texts, numbers and truth as TOML does.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
