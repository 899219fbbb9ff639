"""The name in each kind of package manifest, and nothing else of it."""

import json
import re
from typing import Any

from groundplan.extractors.components.facts import Package
from groundplan.model.patterns import lazy_pattern

_SETUP_NAME = lazy_pattern(r"""(?:^|[(,])[ \t]*name[ \t]*=[ \t]*(?:["']([\w.-]+)["']|([\w.-]+)\s*$)""", re.M)
_GO_MODULE = lazy_pattern(r'^[ \t]*module[ \t]+"?([^\s"]+)', re.M)
_GRADLE_NAME = lazy_pattern(r"""rootProject\.name\s*=\s*["']([^"']+)""")


def read_json(text: str) -> Package:
    manifest = json.loads(text)
    signs = [
        _at(manifest, key) for key in ("dependencies", "main", "module", "exports", "bin", "files", "type")
    ]
    signs += [_at(manifest, "scripts", key) for key in ("build", "dev", "start")]
    return Package(
        name=_text_at(manifest, "name"),
        is_workspace=bool(_at(manifest, "workspaces")),
        is_only_tools=bool(_at(manifest, "devDependencies")) and not any(signs),
    )


def read_toml(text: str) -> Package:
    import tomllib

    manifest = tomllib.loads(text)
    tables = ("project",), ("tool", "poetry"), ("package",)
    name = next(filter(None, (_text_at(manifest, *table, "name") for table in tables)), "")
    is_workspace = "workspace" in manifest or bool(_at(manifest, "tool", "uv", "workspace"))
    return Package(name=name, is_workspace=is_workspace and not name)


def read_setup(text: str) -> Package:
    """Both setup.py and setup.cfg; the name is only looked for in `setup(…)` or under `[metadata]`."""
    start = re.search(r"\bsetup\(|^\[metadata\]", text, re.M)
    found = start and _SETUP_NAME.search(text, start.start())
    return Package(name=found[1] or found[2] or "" if found else "", is_workspace=not start)


def read_go(text: str) -> Package:
    found = _GO_MODULE.search(text)
    return Package(name=re.sub(r"/v\d+$", "", found[1]) if found else "")


def read_maven(text: str) -> Package:
    from xml.etree import ElementTree

    project = ElementTree.fromstring(text.lstrip())
    name, packaging = (project.findtext(f"{{*}}{tag}", "").strip() for tag in ("artifactId", "packaging"))
    return Package(name=name, is_workspace=packaging == "pom")


def read_gradle_settings(text: str) -> Package:
    found = _GRADLE_NAME.search(text)
    return Package(name=found[1] if found else "", is_workspace=bool(re.search(r"^include\b", text, re.M)))


def _at(value: Any, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text_at(value: Any, *keys: str) -> str:
    found = _at(value, *keys)
    return found if isinstance(found, str) and found.isprintable() else ""
