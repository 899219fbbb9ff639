"""The configurations of other tools, translated into rules."""

import io
import posixpath
import re

from groundplan.queries.rules.foreign.translation import Translation
from groundplan.queries.rules.scene import Scene
from groundplan.repository.configuration import CONFIGURATION_PATH, Mistake, load_tables

_INI_SECTION = re.compile(r"^\[importlinter\]", re.MULTILINE)
_SHARED_FILES = ("pyproject.toml", "setup.cfg")


def translate(scene: Scene, path: str, text: str) -> Translation | None:
    """None for groundplan's own format. Raises ConfigurationError if it is neither INI nor TOML."""
    name = posixpath.basename(path)
    if name == CONFIGURATION_PATH or not text:
        return None
    # import-linter opens its file as text, so any line end will do there. TOML has no bare CR.
    ini = io.StringIO(text, newline=None).read()
    out = Translation(ini)
    if _INI_SECTION.search(ini):
        from groundplan.queries.rules.foreign.import_linter import from_ini

        from_ini(out, ini)
        return out
    document = {} if name == "setup.cfg" else load_tables(text.encode())
    tools = document["tool"] if isinstance(document.get("tool"), dict) else {}
    if "importlinter" in tools or not document.keys().isdisjoint(("root_package", "root_packages")):
        from groundplan.queries.rules.foreign.import_linter import from_toml

        from_toml(out, tools.get("importlinter", document))
        if "tach" in tools:
            out.note("[tool.tach] was not checked, as this file is read as import-linter's", "tool.tach")
    elif "tach" in tools or name == "tach.toml" or "modules" in document:
        from groundplan.queries.rules.foreign.tach import from_tach

        from_tach(out, scene, path, tools.get("tach", document))
    elif name in _SHARED_FILES:
        out.mistakes.append(Mistake("it has no section for import-linter or tach"))
    else:
        return None
    return out
