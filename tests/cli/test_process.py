"""What the command does as a process: exit codes, streams and imports."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from groundplan.cli.progress import ProgressBar
from tests.repo import COMMAND, ENVIRONMENT
from tests.shop import RATE, SHOP

HEAVY = {"rich", "strawberry", "graphql", "fastapi", "uvicorn", "neo4j", "difflib", "tree_sitter", "asyncio"}


def start(repo, *arguments):
    pipe = subprocess.PIPE
    return subprocess.Popen(
        [*COMMAND, *arguments], cwd=repo.root, env=ENVIRONMENT, stdin=pipe, stdout=pipe, stderr=pipe
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["dependents", "Cart.totl"], "  shop/cart.py#Cart.total"),
        (["dependnts"], "'dependents'"),
        (["dependents", "rate", "--min-confidence", "nan"], "from 0 to 1"),
        (["status", "--at", "nope"], "unknown revision"),
        (["diff", "main~1..main"], "not a range"),
        (["impact", "main"], "pass --base main"),
        (["tests", "main"], "pass --base main"),
        (["status", "--store", "x"], "--store stands before the command"),
        (["status", "--stale"], "No such option"),
        (["find", "\udcff"], "not valid UTF-8"),
        (["query", "mutation { index { commit } }"], "only queries"),
        (["query", "{ __typename }", "--variables", "[]"], "JSON object"),
    ],
)
def test_a_wrong_call_exits_2_and_names_the_cause(repo, arguments, message):
    repo.commit(SHOP)
    done = repo.run(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_the_help_cuts_no_summary(repo):
    listed = " ".join(repo.run("--help").stdout.partition("Commands:")[2].split())
    assert "and which test expectations changed. baseline" in listed
    assert "..." not in listed


@pytest.mark.parametrize("command", ["impact", "tests"])
def test_a_base_is_suggested_only_to_those_who_gave_none(repo, command):
    head = repo.commit(SHOP)
    assert "using --base" in repo.run(command).stdout
    assert repo.run(command, "--base", "main").stdout == f"no code has changed since {head[:12]}\n"


def test_an_unexpected_exception_exits_70(repo):
    fault = "from groundplan.cli import main, session; session.Session.ask = None; main.main()"
    done = subprocess.run([sys.executable, "-c", fault, "status"], cwd=repo.root, capture_output=True)
    assert done.returncode == 70


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_no_room_for_the_output_is_named(repo):
    repo.commit({"a.py": "def f(): ...\n"})
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, "find", "f"], cwd=repo.root, stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 70
    assert (
        done.stderr == b"groundplan: cannot write: No space left on device; free some space and try again.\n"
    )


def test_a_closed_pipe_and_an_interrupt_are_quiet(repo):
    repo.commit({"a.py": "".join(f"def f{n}(): ...\n" for n in range(2000))})
    with start(repo, "export") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
    with start(repo, "export") as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)


def test_dependents_imports_nothing_heavy(repo):
    repo.commit(SHOP)
    repo.ask("index")
    done = repo.run("dependents", "rate", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "click" in imported) == (0, True)
    assert imported.isdisjoint({*HEAVY, "importlib.metadata", "multiprocessing"})


def test_paths_may_be_absolute_or_relative_to_the_current_folder(repo):
    repo.commit(SHOP)
    for name in ("../shop/tax.py:1", f"{repo.root}/shop/tax.py:1"):
        assert repo.ask("-C", "tests", "show", name)["node"]["id"] == RATE


def test_text_escapes_control_characters_and_never_shows_unknown_as_none(repo):
    repo.commit({"a.py": "def f(): ...\n", "b\x1b[2J\n.py": "def g(x): x.f()\n"})
    lines = repo.run("dependents", "f").stdout.splitlines()
    assert lines[0] == "a.py#f: no known dependents"
    assert lines[2].startswith(r"  b\x1b[2J\n.py:1")


def test_query_reads_standard_input_and_exits_2_on_errors(repo):
    repo.commit(SHOP)
    with start(repo, "query", "-", "--variables", '{"n": "nope"}') as process:
        output, _ = process.communicate(
            b"\xef\xbb\xbfquery($n: String!) { snapshot { node(id: $n) { id } } }"
        )
    assert (process.returncode, json.loads(output)["errors"][0]["extensions"]["code"]) == (2, "UNKNOWN_NODE")


def test_progress_draws_on_a_terminal(monkeypatch):
    screen, terminal = os.openpty()
    monkeypatch.setenv("TERM", "xterm")
    with os.fdopen(terminal, "w", encoding="utf-8") as stream, os.fdopen(screen, "rb", buffering=0) as shown:
        monkeypatch.setattr(sys, "stderr", stream)
        bar = ProgressBar(quiet_seconds=0)
        bar.report("extracting", 3, 7)
        bar.clear()
        drawn = b""
        stream.write("END")
        stream.flush()
        while not drawn.endswith(b"END"):
            drawn += shown.read(4096)
    assert b"extracting" in drawn
    assert b"3/7" in drawn
