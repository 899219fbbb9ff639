"""Code that is nested past the limit is read apart, and still means what it means in its place."""

import pytest

from tests.languages.edges import Built

DEPTH = 100
# A program, the start of each block in it, the function that holds them, and the one that each calls.
PROGRAMS = {
    "a.go": (
        "package m\nfunc goal() {}\nfunc hidden() {}\nfunc f() {\n%s\n}",
        "{\nhidden := goal\nhidden()\n",
        "f",
        "goal",
    ),
    "A.java": (
        "class B { void goal() {} }\nclass C { void goal() {} }\nclass A { C x; void f() {\n%s\n} }",
        "{ { B x = null; x.goal(); }\n",
        "A.f",
        "B.goal",
    ),
    "A.cs": (
        "class B { public void G() {} }\nclass C { public void G() {} }\nclass A { C x; void F() {\n%s\n} }",
        "{ { B x = null; x?.G(); }\n",
        "A.F",
        "B.G",
    ),
    "a.js": (
        "class B { goal() {} }\nclass C { goal() {} }\nconst x = new C();\nfunction f() {\n%s\n}",
        "{ /** @type {(B)} */ const x = make(); x.goal();\n",
        "f",
        "B.goal",
    ),
}


@pytest.mark.parametrize("path", PROGRAMS)
def test_deep_code_keeps_its_variables_and_its_owner(repo, path):
    program, opening, caller, callee = PROGRAMS[path]
    built = Built(repo, {path: program % (opening * DEPTH + "}\n" * DEPTH)})
    calls = [edge for edge in built.edges if edge.kind == "calls" and edge.source != path]
    assert [(edge.source, edge.target) for edge in calls] == [(f"{path}#{caller}", f"{path}#{callee}")]
    missed = DEPTH - len(calls[0].evidence)  # A type that lies across the limit is lost.
    assert missed <= 2
    assert any(gap.name == callee.rpartition(".")[2] for _, gap in built.gaps) == bool(missed)
