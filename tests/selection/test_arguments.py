import re
import shlex
import shutil
import subprocess
import sys

import pytest

from groundplan import Tests
from groundplan.queries.selection import arguments
from groundplan.queries.selection.arguments import Runner

PYTHON = {
    "lib.py": "def target(): ...\n",
    "some tests/test_lib.py": """
        import lib, unittest
        def test_plain(): lib.target()
        def test_spare(): pass
        class GroupTest(unittest.TestCase):
            def test_case(self): lib.target()
            def test_spare(self): pass
        class TestGroup:
            def test_inner(self): lib.target()
            def test_spare(self): pass
    """,
    "test_mixed.py": """
        import lib
        class Checks:
            def test_shared(self): lib.target()
        class TestHeir(Checks): pass
        def test_beside(): pass
    """,
}
GO = {
    "go.mod": "module example.com/shop\n\ngo 1.20\n",
    "tax/tax.go": "package tax\n\nfunc Rate() int { return 2 }\n",
    "tax/tax_test.go": """
        package tax

        import "testing"

        func TestRate(t *testing.T)      { Rate() }
        func TestRateSpare(t *testing.T) {}
    """,
}


def test_pytest_runs_what_is_printed(repo):
    repo.commit(PYTHON)
    printed = repo.run("tests", "target", "--runner", "pytest").stdout
    command = [sys.executable, "-m", "pytest", "-q", "--collect-only", *shlex.split(printed)]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True, check=True)
    names = re.findall(r"\.py::(.*)", done.stdout)
    assert sorted(names) == [
        "GroupTest::test_case",
        "TestGroup::test_inner",
        "TestHeir::test_shared",
        "test_beside",
        "test_plain",
    ]


def test_too_many_names_become_files(repo, ask, monkeypatch):
    repo.commit(PYTHON | GO)
    monkeypatch.setattr(arguments, "MAX_NAME_CHARACTERS", 10)
    answer = ask(Tests(("target",), runner=Runner.PYTEST))
    assert sorted(answer.arguments) == ["some tests/test_lib.py", "test_mixed.py"]
    assert ask(Tests(("Rate",), runner=Runner.GO)).arguments == ("./tax",)


@pytest.mark.skipif(not shutil.which("go"), reason="needs Go")
def test_go_runs_what_is_printed(repo, ask):
    repo.commit(GO)
    words = ask(Tests(("Rate",), runner=Runner.GO)).arguments
    assert words == ("./tax", "-run", "^(TestRate)$")
    done = subprocess.run(
        ["go", "test", "-v", "-vet=off", *words], cwd=repo.root, capture_output=True, text=True
    )
    assert re.findall(r"--- PASS: (\w+)", done.stdout) == ["TestRate"]


def test_each_runner_gets_its_own_tests_from_its_own_folder(repo, ask):
    repo.commit(
        {
            "web/tax.ts": "export function rate() {}",
            "web/[id].test.ts": "import { rate } from './tax'\ntest('it', () => rate())",
            "src/main/java/a/Tax.java": "package a; class Tax { static void levy() {} }",
            "src/test/java/a/TaxTest.java": """
                package a;
                import org.junit.jupiter.api.Test;
                class TaxTest { @Test void works() { Tax.levy(); } }
            """,
        }
    )
    both = ("web/tax.ts#rate", "Tax.levy")
    jest = ask(Tests(both, runner=Runner.JEST, folder="web"))
    assert (jest.arguments, jest.left_out.path) == (
        ("--runTestsByPath", "[id].test.ts"),
        "src/test/java/a/TaxTest.java",
    )
    assert ask(Tests(both, runner=Runner.JEST, folder="./web/")).arguments == jest.arguments
    for root in ("", "."):
        assert ask(Tests(both, runner=Runner.VITEST, folder=root)).arguments == ("web/[id].test.ts",)
    assert ask(Tests(both, runner=Runner.MAVEN)).arguments[0] == "-Dtest=TaxTest,TaxTest$*"
    assert ask(Tests(both, runner=Runner.GO)).arguments == ()
