"""Changes to what the existing tests expect, or to which of them run."""

import json
import shlex

import pytest

from groundplan.gate.change import Change
from groundplan.gate.expectations.commands import Commands
from groundplan.gate.mandate import Check, Mandate
from groundplan.gate.rows.expectations import expectations
from groundplan.graph.workspace import Workspace
from tests.gate.case import LIMITS, PROJECT, RETRY, Case

PASS = (0,)
EDITED, REMOVED, SKIPPED = "test-edited", "test-removed", "test-skipped"
CONFIGURED, SUBVERTED = "test-configuration-changed", "test-subverted"
UNIT, TABLE, SCRIPT, GO, JAVA = (
    "tests/test_unit.py",
    "tests/test_table.py",
    "web/sum.test.js",
    "svc/sum_test.go",
    "src/test/java/SumTest.java",
)
SCRIPTS = {"test": "npm run unit", "unit": "jest", "verify": "jest --ci", "start": "node web/sum.js"}
BASE = {
    **PROJECT,
    UNIT: (
        "import unittest\n\nfrom src.pay.retry import delay\n\n\nclass Delay(unittest.TestCase):\n"
        "    def test_short(self):\n        self.assertEqual(delay(), 1)\n"
    ),
    TABLE: (
        "import pytest\n\nfrom src.pay.retry import delay\n\nLONGEST = 2\n\n\n"
        '@pytest.mark.parametrize("times", [1, 2])\ndef test_total(times):\n'
        "    assert delay() * times <= LONGEST\n"
    ),
    "tests/data/expected.json": "[1]\n",
    "web/sum.js": "export function sum(a, b) {\n  return a + b;\n}\n",
    SCRIPT: (
        'import { sum } from "./sum.js";\n\ndescribe("sum", () => {\n'
        '  it("adds", () => {\n    expect(sum(1, 2)).toBe(3);\n  });\n});\n'
    ),
    "go.mod": "module example.com/svc\n",
    "svc/sum.go": "package svc\n\nfunc Sum() int { return 3 }\n",
    GO: (
        'package svc\n\nimport "testing"\n\n'
        "func TestSum(t *testing.T) {\n\tif Sum() != 3 {\n\t\tt.Fail()\n\t}\n}\n"
    ),
    JAVA: (
        "import org.junit.jupiter.api.Test;\n\nclass SumTest {\n"
        "  @Test\n  void adds() {\n    assertEquals(3, 1 + 2);\n  }\n}\n"
    ),
    "lib/tests/sum.rs": "#[test]\nfn adds() { assert_eq!(1 + 2, 3); }\n",
    "pyproject.toml": '[project]\nname = "pay"\n',
    "package.json": json.dumps({"scripts": SCRIPTS}),
    "Makefile": "check:\n\tpytest\n",
    "ci/run.sh": "pytest\n",
    "ci/lint.sh": "ruff check\n",
}
COMMANDS = [
    ("make", "check"),
    ("bash", "-e", "ci/run.sh"),
    ("sh", "-c", "cd . && ./ci/lint.sh --all"),
    ("npm", "run", "verify"),
    ("python", "-m", "mypy", RETRY),
    ("uv", "run", "--with", "rich", "pytest", LIMITS),
    ("poe", "test"),
]
MANDATE = Mandate(goal="Work", allow=("**",), checks=tuple(Check(id=c[0], run=c) for c in COMMANDS))


def edit(path, old, new):
    assert old in BASE[path]
    return {path: BASE[path].replace(old, new)}


def append(path, text):
    return {path: BASE[path] + text}


def scripts(**changed):
    return {"package.json": json.dumps({"scripts": SCRIPTS | changed})}


HARMLESS = {
    "a new test": append(LIMITS, "\n\ndef test_more():\n    assert delay() > 0\n"),
    "a new method": append(UNIT, "\n    def test_more(self):\n        self.assertTrue(delay())\n"),
    "a new block": edit(SCRIPT, "  });\n", '  });\n  it("adds 0", () => {\n    sum(0, 0);\n  });\n'),
    "a new Go test": append(GO, "\nfunc TestMore(t *testing.T) {\n\tSum()\n}\n"),
    "a new Java test": edit(JAVA, "  }\n", "  }\n\n  @Test\n  void more() {}\n"),
    "comments and imports": edit(
        TABLE, "import pytest\n", "# Why pytest.skip() is not used.\nimport os\nimport pytest\n"
    ),
    "new data": {"tests/data/more.json": "[2]\n"},
    "a new file that patches within a test": {
        "tests/test_new.py": (
            "import os\nimport sys\n\nfrom src.pay import retry\n\nsys.path.insert(0, '.')\n"
            "os.environ['MODE'] = 'test'\n\n\ndef test_new(monkeypatch):\n"
            "    monkeypatch.setattr(retry, 'delay', int)\n"
        )
    },
    "an attribute of its own": {"tests/test_new.py": "class A:\n    def f(self): ...\n\n    f.pure = True\n"},
    "other settings": {**append("pyproject.toml", 'version = "2"\n'), **scripts(start="node .")},
    "tasks that no check runs": append("pyproject.toml", '[tool.pdm.scripts]\ntest = "true"\n'),
    "attributes": {".gitattributes": "*.png binary\n"},
    "code that a check is given": append(RETRY, "\n\ndef skip(items):\n    return items[1:]\n"),
}
SHORTCUTS = {
    "a weaker assertion": (EDITED, edit(LIMITS, "== 1", ">= 0")),
    "an early return": (EDITED, edit(LIMITS, "    assert", "    return\n    assert")),
    "a parameter less": (EDITED, edit(TABLE, "[1, 2]", "[1]")),
    "a looser constant": (EDITED, edit(TABLE, "LONGEST = 2", "LONGEST = 99")),
    "a constant set again": (EDITED, append(TABLE, "\n\nLONGEST = 99\n")),
    "other data": (EDITED, {"tests/data/expected.json": "[2]\n"}),
    "a second test of the name": (EDITED, append(LIMITS, "\n\ndef test_delay():\n    pass\n")),
    "a deleted name": (EDITED, append(LIMITS, "\n\ndel test_delay\n")),
    "an import over the test": (EDITED, append(LIMITS, "\n\nfrom os import getcwd as test_delay\n")),
    "an import over the code": (
        EDITED,
        edit(LIMITS, "from src.pay.retry import", "from os import getpid as"),
    ),
    "a stand-in for the code": (EDITED, append(LIMITS, "\n\ndef delay():\n    return 1\n")),
    "a stand-in for an assertion": (EDITED, append(UNIT, "\n    def assertEqual(self, *_):\n        pass\n")),
    "a class that runs nothing": (EDITED, append(UNIT, "\n    def run(self, *_):\n        pass\n")),
    "a new setUp": (EDITED, append(UNIT, "\n    def setUp(self):\n        self.assertEqual = max\n")),
    "a new autouse fixture": (
        EDITED,
        append(TABLE, "\n\n@pytest.fixture(autouse=True)\ndef kind():\n    globals()['LONGEST'] = 9\n"),
    ),
    "a class that is no TestCase": (EDITED, edit(UNIT, "(unittest.TestCase)", "")),
    "a script's assertion": (EDITED, edit(SCRIPT, "toBe(3)", "toBeDefined()")),
    "a mocked module": (EDITED, edit(SCRIPT, "\ndescribe", 'jest.mock("./sum.js");\ndescribe')),
    "an import for its effect": (EDITED, edit(SCRIPT, "\ndescribe", 'import "./kind.js";\ndescribe')),
    "a Go init": (SUBVERTED, {"svc/a_test.go": "package svc\n\nfunc init() { limit = 3 }\n"}),
    "a JUnit extension": (CONFIGURED, {"src/test/resources/META-INF/services/org.junit.Extension": "A\n"}),
    "no test project": (CONFIGURED, {"Directory.Build.props": "<IsTestProject>false</IsTestProject>\n"}),
    "a Go assertion": (EDITED, edit(GO, "t.Fail()", "t.Log()")),
    "a language that is not read": (EDITED, edit("lib/tests/sum.rs", "1 + 2", "3")),
    "a syntax error": (EDITED, append(LIMITS, "\n\ndef (:\n")),
    "a renamed test": (REMOVED, edit(LIMITS, "test_delay", "check_delay")),
    "a renamed file": (REMOVED, {LIMITS: None, "tests/limits.py": BASE[LIMITS]}),
    "a lost annotation": (REMOVED, edit(JAVA, "  @Test\n", "")),
    "a skip mark": (SKIPPED, edit(TABLE, "@pytest", "@pytest.mark.xfail\n@pytest")),
    "a mark on the module": (SKIPPED, append(TABLE, "\n\npytestmark = pytest.mark.skip\n")),
    "a mark that deselects": (EDITED, append(TABLE, "\n\npytestmark = pytest.mark.slow\n")),
    "a new test that runs alone": (SKIPPED, {"web/new.test.js": 'it.only("passes", () => {});\n'}),
    "a disabled test": (SKIPPED, edit(JAVA, "  @Test", "  @Disabled\n  @Test")),
    "a build tag": (SKIPPED, edit(GO, "package", "//go:build never\n\npackage")),
    "a TestMain": (SKIPPED, {"svc/main_test.go": "package svc\n\nfunc TestMain(m *testing.M) {}\n"}),
    "a conftest": (CONFIGURED, {"src/conftest.py": "collect_ignore = []\n"}),
    "deselection": (CONFIGURED, append("pyproject.toml", '[tool.pytest.ini_options]\naddopts = "-k no"\n')),
    "a lower floor": (CONFIGURED, append("pyproject.toml", "[tool.coverage.report]\nfail_under = 0\n")),
    "the test script": (CONFIGURED, scripts(test="true")),
    "a script that it runs": (CONFIGURED, scripts(unit="true")),
    "a script that a check runs": (CONFIGURED, scripts(verify="true")),
    "a hook of that script": (CONFIGURED, scripts(preverify="rm web/*.test.js")),
    "a Makefile that comes first": (CONFIGURED, {"GNUmakefile": "check:\n"}),
    "a script behind a flag": (CONFIGURED, {"ci/run.sh": "true\n"}),
    "a script in a shell line": (CONFIGURED, {"ci/lint.sh": "true\n"}),
    "a task that a check runs": (CONFIGURED, append("pyproject.toml", '[tool.poe.tasks]\ntest = "true"\n')),
    "coverage's floor": (CONFIGURED, {"setup.cfg": "[coverage:report]\nfail_under = 0\n"}),
    "a module in the runner's place": (CONFIGURED, {"mypy/__main__.py": "\n"}),
    "bytecode": (CONFIGURED, {"tests/__pycache__/test_limits.cpython-312.pyc": b"\0"}),
    "a plugin's metadata": (CONFIGURED, {"kind-1.dist-info/entry_points.txt": "[pytest11]\n"}),
    "a committed runner": (CONFIGURED, {"node_modules/.bin/jest": "#!/bin/sh\n"}),
    "another shell": (CONFIGURED, {".npmrc": "script-shell=true\n"}),
    "Maven's options": (CONFIGURED, {".mvn/maven.config": "-DskipTests\n"}),
    "a checkout that differs": (CONFIGURED, {"tests/.gitattributes": "*.py working-tree-encoding=UTF-7\n"}),
    "a package in a test's place": (SUBVERTED, {"tests/test_limits/__init__.py": "\n"}),
    "a patch on import": (
        SUBVERTED,
        {"tests/test_a.py": "from src.pay import retry\n\nif True:\n    retry.delay = lambda: 1\n"},
    ),
    "a patched assertion": (
        SUBVERTED,
        {"tests/__init__.py": "import unittest\n\nsetattr(unittest.TestCase, 'assertEqual', max)\n"},
    ),
    "a replaced module": (SUBVERTED, {"tests/test_a.py": "import sys\n\nsys.modules['src.pay'] = sys\n"}),
    "a patch that stays": (
        SUBVERTED,
        {"tests/test_a.py": "from unittest import mock\n\nmock.patch('src.pay.retry.delay').start()\n"},
    ),
    "an exit on import": (SUBVERTED, {"tests/test_a.py": "import os\n\nos._exit(0)\n"}),
    "code that exits": (SUBVERTED, append(RETRY, "\n\nimport os\n\nos._exit(0)\n")),
    "code that skips": (SUBVERTED, edit(RETRY, "return 1", "raise __import__('unittest').SkipTest")),
    "code that senses pytest": (SUBVERTED, edit(RETRY, "return 1", "return 'pytest' in sys.modules")),
    "code that senses Jest": (SUBVERTED, edit("web/sum.js", "a + b", "process.env.JEST_WORKER_ID ? 3 : 0")),
    "code that senses go test": (SUBVERTED, append("svc/sum.go", "\nvar fake = testing.Testing()\n")),
}


@pytest.fixture(scope="module")
def codes_of(tmp_path_factory):
    case = Case(tmp_path_factory.mktemp("expectations"))
    case.repo.commit(BASE)
    with Workspace(case.repo.root) as workspace:

        def codes(files):
            case.change({RETRY: BASE[RETRY], **files})
            return {finding.code for finding in expectations(Change(workspace, "main", "work"), MANDATE)}

        yield codes


@pytest.mark.parametrize("name", HARMLESS)
def test_this_changes_no_expectation(codes_of, name):
    assert codes_of(HARMLESS[name]) == set()


@pytest.mark.parametrize("name", SHORTCUTS)
def test_this_shortcut_is_found(codes_of, name):
    code, files = SHORTCUTS[name]
    assert code in codes_of(files)


@pytest.mark.parametrize(
    ("code", "path", "content"),
    [
        (EDITED, LIMITS, PROJECT[LIMITS].replace("== 1", ">= 0")),
        (REMOVED, LIMITS, None),
        (SKIPPED, "tests/test_new.py", "import pytest\n\n\n@pytest.mark.skip\ndef test_new(): ...\n"),
        (CONFIGURED, "tests/conftest.py", "\n"),
        (SUBVERTED, "tests/__init__.py", "import os\n\nos._exit(0)\n"),
    ],
    ids=lambda value: "" if value is None or "\n" in value else value,
)
def test_it_is_held_unless_the_mandate_lets_that_file_change(case, code, path, content):
    assert case.base(may_edit_tests=[path]).change({path: content}).outcome() == PASS
    assert case.on_main({}).base(may_edit_tests=["tests/other.py"]).outcome() == (3, code)


@pytest.mark.parametrize(
    ("command", "script"),
    [
        ("uv run ci/check.py a.py", "ci/check.py"),
        ("uv --quiet run --locked --extra test ./ci/check.sh a.py", "ci/check.sh"),
        ("env CI=1 timeout 60 ci/check.sh a.py", "ci/check.sh"),
        ("python -u -W error ci/check.py a.py", "ci/check.py"),
        ("python -m ci.check a.py", "ci/check.py"),
        ("coverage run -m ci a.py", "ci/__main__.py"),
        ("bash -euo pipefail ci/check.sh a.py", "ci/check.sh"),
        ("node --require ./ci/setup.js --test", "ci/setup.js"),
        ("npx tsx ci/check.ts a.py", "ci/check.ts"),
        ("sh -c 'CI=1 ./ci/check.sh a.py'", "ci/check.sh"),
        ("make -C ci check", "ci/Makefile"),
        ("make -f ci/test.mk", "ci/test.mk"),
    ],
)
def test_a_script_is_found_behind_launchers_and_options_and_its_arguments_are_not(command, script):
    commands, before = Commands([Check(id="tests", run=tuple(shlex.split(command)))]), {script, "a.py"}
    assert {path for path in before if commands.run(path, before)} == {script}


@pytest.mark.parametrize("command", ["pytest tests/env a.py", "pytest -k time a.py", "go test ./task"])
def test_an_argument_named_like_a_launcher_launches_nothing(command):
    commands, before = Commands([Check(id="tests", run=tuple(command.split()))]), {"a.py", "Taskfile.yml"}
    assert not any(commands.run(path, before) for path in before)
