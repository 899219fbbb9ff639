"""A small commit has no time to load the readers of contracts that its files do not use."""

import re
import subprocess
import sys

import pytest

from groundplan.model.patterns import lazy_pattern

PACKAGE = "groundplan.extractors.contracts"
READERS = {"tables.literals", "tables.django_queries", "http.routes", "grpc.services", "view.flow"}


@pytest.mark.parametrize(
    ("code", "needed"),
    [
        ("import django\nprint('a')", set()),
        ("cursor.execute(text)", {"tables.literals"}),
        ("import django\nrow.save()", {"tables.django_queries"}),
    ],
)
def test_only_the_readers_that_a_file_needs_are_loaded(repo, code, needed):
    repo.commit({"a.py": code})
    program = (
        "import pathlib, sys; from groundplan.graph.workspace import Workspace\n"
        "with Workspace(pathlib.Path(sys.argv[1])) as workspace: workspace.graph('HEAD')\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program, repo.root], text=True).split()
    assert {name for name in READERS if f"{PACKAGE}.{name}" in loaded} == needed


def test_a_lazy_pattern_is_compiled_with_its_flags():
    assert lazy_pattern("a.", re.IGNORECASE).findall("Ab ac") == ["Ab", "ac"]
