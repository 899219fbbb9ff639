"""Finds the modules by which a folder adds itself, so that adding one edits no other file."""

import os
from importlib import import_module
from types import ModuleType


def modules_below(package: str, name: str) -> list[ModuleType]:
    """The module of this name in each of a package's folders that has one, in order of folder."""
    # Every command comes here, and pathlib's glob takes several times as long.
    folders = [entry for entry in os.scandir(import_module(package).__path__[0]) if entry.is_dir()]
    having = sorted(each.name for each in folders if os.access(f"{each.path}/{name}.py", os.F_OK))
    return [import_module(f"{package}.{folder}.{name}") for folder in having]
