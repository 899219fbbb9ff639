"""The files that decide which tests run, and how."""

import configparser
import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

_WHOLE_FILES = re.compile(
    r"""(?x)(?:^|/)(?:
        conftest\.py | \.?pytest\.(?:ini|toml) | tox\.(?:ini|toml) | noxfile\.py | (?:site|user)customize\.py
      | [^/]+\.pth | (?:jest|vitest|playwright|cypress|karma|ava|wdio)\.(?:config|conf|setup|workspace)\b[^/]*
      | setupTests\.[^/]+ | \.mocharc[^/]* | __mocks__/.+ | junit-platform\.properties | testng[^/]*\.xml
      | [^/]+\.runsettings | xunit\.runner\.json | phpunit\.xml(?:\.dist)? | \.rspec | \.coveragerc
      | \.mvn/(?:maven\.config|jvm\.config|extensions\.xml) | META-INF/services/org\.junit\.[^/]+
      # These would run in the place of a source, or of an installed runner or plugin.
      | [^/]+\.pyc | [^/]+\.(?:dist|egg)-info/entry_points\.txt | (?:node_modules/\.|\.?venv/)bin/.+
    )$
    | ^(?:src/)?(?:_?pytest|unittest|pluggy|iniconfig)(?:\.py$|/)
    """
)
_SCRIPT_KEY = re.compile(r"(?:pre|post)?test\b")
# By the program that runs them, the tables of pyproject.toml that hold commands.
_TASK_TABLES = {"hatch": "hatch.envs", "pdm": "pdm.scripts", "poe": "poe", "task": "taskipy"}


def is_test_configuration(path: str) -> bool:
    return _WHOLE_FILES.search(path) is not None


def may_hold_test_settings(path: str) -> bool:
    return _reader(path, ()) is not None


def settings_differ(path: str, old: bytes, new: bytes, words: Collection[str]) -> bool:
    """For a file that also configures other things. If it cannot be read, they may."""
    read = _reader(path, words)
    try:
        return read is not None and read(old.decode("utf-8-sig")) != read(new.decode("utf-8-sig"))
    except (ValueError, AttributeError, TypeError, RecursionError, configparser.Error):
        return True


def _pyproject(words: Collection[str], text: str) -> object:
    tables = tomllib.loads(text)
    plugins = tables.get("project", {}).get("entry-points", {}).get("pytest11")
    tasks = [table for program, table in _TASK_TABLES.items() if program in words]
    return [plugins, *(_table_at(tables, f"tool.{name}") for name in ("pytest", "tox", "coverage", *tasks))]


def _table_at(tables: dict[str, Any], name: str) -> object:
    for key in name.split("."):
        if key not in tables:
            return None
        tables = tables[key]
    return tables


def _setup_cfg(text: str) -> object:
    parser = configparser.RawConfigParser(strict=False)
    parser.read_string(text)
    starts = ("tool:pytest", "tox:", "testenv", "coverage:")
    sections = [name for name in parser.sections() if name.startswith(starts)]
    plugins = parser.get("options.entry_points", "pytest11", fallback=None)
    return plugins, {name: parser.items(name) for name in sections}


def _package_json(words: Collection[str], text: str) -> object:
    """The scripts that test or that a check names, with those that npm or they themselves run."""
    fields: dict[str, Any] = json.loads(text or "{}")
    scripts, kept = fields.get("scripts", {}), {}
    names = [name for name in scripts if _SCRIPT_KEY.match(name) or name in words]
    for name in names:
        if name in scripts and name not in kept:
            kept[name] = scripts[name]
            names += (f"pre{name}", f"post{name}", *re.findall(r"[\w:.-]+", scripts[name]))
    return [kept, *map(fields.get, ("jest", "mocha", "ava"))]


def _lines_with(pattern: str, text: str) -> object:
    return [line.strip() for line in text.splitlines() if re.search(pattern, line)]


def _pom(text: str) -> object:
    plugins = (part.partition("</plugin>")[0] for part in text.split("<plugin>")[1:])
    runners = [plugin.split() for plugin in plugins if re.search("surefire|failsafe", plugin)]
    return runners, re.findall(r"<(?:skip(?:Tests|ITs)|test|maven\.test\.[\w.]+|excludedGroups)>[^<]*", text)


def _test_blocks(text: str) -> object:
    """In a build script, each line that speaks of the test task, and the block that it opens."""
    kept, depth = [], 0
    for line in text.splitlines():
        if depth > 0 or re.search(r"\b[Tt]est\b(?![/\w-])", line):
            kept.append(line.strip())
            depth = max(0, depth + line.count("{") - line.count("}"))
    return kept


def _reader(path: str, words: Collection[str]) -> Callable[[str], object] | None:
    name = posixpath.basename(path)
    if name.startswith(("build.gradle", "vite.config.")):
        return _test_blocks
    if name.startswith("Directory.Build."):
        return partial(_lines_with, r"IsTestProject|VSTest|RunSettings|<Compile\s+Remove")
    readers: dict[str, Callable[[str], object]] = {
        ".gitattributes": partial(_lines_with, r"\s(?:working-tree-encoding=|filter=(?!lfs\b)|ident\b)"),
        ".npmrc": partial(_lines_with, "script-shell|node-options"),
        "pyproject.toml": partial(_pyproject, words),
        "setup.cfg": _setup_cfg,
        "package.json": partial(_package_json, words),
        "pom.xml": _pom,
    }
    return readers.get(name)
