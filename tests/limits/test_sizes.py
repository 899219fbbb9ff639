"""Limits on input and on answers. Those too large to reach in a test are lowered for it."""

import gzip
import json
import os
import subprocess
import sys

import pytest

from groundplan import Dependents, Groundplan, InputError, Show
from groundplan.extractors import uploads
from groundplan.extractors.contracts.schemas import json_schema
from groundplan.gate.approvals.items import Call
from groundplan.gate.approvals.reach import touched
from groundplan.gate.freezing import freeze
from groundplan.graph.build.pool import workers_for
from groundplan.graph.workspace import Workspace
from groundplan.repository import mirror
from tests.approvals.test_classifier import effect
from tests.contracts.test_breaking_changes import changes
from tests.languages.edges import Built
from tests.limits.chains import each
from tests.repo import ENVIRONMENT


def test_further_cores_stay_idle(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    assert workers_for(range(1000)) == 8


def test_lists_are_cut_and_state_their_totals(repo):
    users = each("def use@(): goal()\ndef maybe@(x): x.goal()", 60)
    repo.commit({"a.py": f"def goal(): ...\n{users}"})
    with Groundplan(repo.root) as plan:
        cut, whole = (plan.ask(Dependents("goal", limit=limit)) for limit in (None, 0))
    assert (len(cut.nodes), cut.total, len(whole.nodes)) == (50, 60, 60)
    assert (len(cut.unknowns), cut.unknowns_total, len(whole.unknowns)) == (10, 60, 60)


def test_a_name_has_a_length_and_few_candidates(repo):
    repo.commit({f"m{n}.py": "def total(): ...\n" for n in range(21)})
    with Groundplan(repo.root) as plan:
        with pytest.raises(InputError, match="at most 4096 characters"):
            plan.ask(Show("a" * 4097))
        for name, listed in (("total", 20), ("totl", 5)):
            with pytest.raises(InputError) as refused:
                plan.ask(Show(name))
            assert len(refused.value.candidates) == listed


def test_a_report_holds_the_first_rows_of_a_list(repo):
    repo.commit({"a.py": "def goal(): ...\n" + each("def use@(): goal()", 201)})
    for more, rows in (([], 200), (["--limit=0"], 201)):
        page = repo.run("impact", "goal", "--format=html", *more).stdout
        data, _ = json.JSONDecoder().raw_decode(page, page.index('{"question"'))
        affected = data["answers"]["Reached"]["data"]["snapshot"]["impact"]["affected"]
        assert (len(affected["nodes"]), affected["totalCount"]) == (rows, 201)


@pytest.mark.parametrize(("lines", "changed"), [(200, "a.py#f"), (201, "a.py")])
def test_a_long_edit_that_waits_counts_as_its_whole_file(repo, lines, changed):
    body = each("    x@ = 1", lines)
    repo.commit({"a.py": f"def f():\n{body}\n"})
    edit = Call(
        tool="Edit",
        arguments={"old_string": body},
        reason="it writes",
        paths=("a.py",),
        work_tree=str(repo.root),
    )
    with Workspace(repo.root) as workspace:
        assert [node.id for node in touched(workspace, edit).nodes] == [changed]


def test_a_long_title_of_a_test_is_cut(repo):
    built = Built(repo, {"a.test.js": f"test('{'x' * 300}', () => {{}});"})
    assert [node.count("x") for node in built.nodes if "xx" in node] == [200]


@pytest.mark.parametrize(
    ("within", "past"),
    [(each("t@", 8, " && "), each("t@", 9, " && ")), ("t0 && " * 99 + "t0", "t0 && " * 100 + "t0")],
    ids=["tags", "tokens"],
)
def test_a_long_build_constraint_is_a_diagnostic(repo, within, past):
    others = each("u@", 7, " && ")
    built = Built(
        repo,
        {
            "a.go": f"//go:build {within}\n\npackage m\nfunc f() {{ g() }}\n",
            "b.go": f"//go:build t0 && {others}\n\npackage m\nfunc g() {{}}\n",
            "c.go": f"//go:build !t0 && {others}\n\npackage m\nfunc g() {{}}\n",
            "d.go": f"//go:build {past}\n\npackage m\n",
        },
    )
    assert built.targets("calls", "a.go#f") == {"b.go#g"}
    assert [(d.path, d.code, d.hides_code) for d in built.diagnostics] == [("d.go", "build-constraint", True)]


def test_too_much_from_a_pipe_is_refused(repo):
    repo.commit({"a.py": "a = 1\n"})
    lowered = "from groundplan.model import limits; limits.MAX_UPLOAD_BYTES = 1 << 20"
    done = subprocess.run(
        [sys.executable, "-c", f"{lowered}; from groundplan.cli.entry import main; main()", "ingest", "-"],
        input="x" * ((1 << 20) + 1),
        cwd=repo.root,
        env=ENVIRONMENT,
        text=True,
        capture_output=True,
    )
    assert (done.returncode, "larger than 1 MiB" in done.stderr) == (2, True)


def test_a_file_that_unpacks_to_too_much_is_refused(monkeypatch):
    upload = uploads.Upload("a.gz", gzip.compress(bytes(3 << 20)))
    assert len(upload.read()) == 3 << 20
    monkeypatch.setattr(uploads, "MAX_DOCUMENT_BYTES", 1 << 20)
    with pytest.raises(InputError, match="more than 1 MiB"):
        upload.read()
    with pytest.raises(InputError, match="more than 2 MiB"):
        list(upload.chunks(2 << 20))


def test_a_manifest_past_its_limit_is_neither_written_nor_read(tmp_path, monkeypatch):
    (results := tmp_path / "results").mkdir()
    (results / "a.txt").write_text("a")
    freeze.freeze([results], tmp_path / "first.json")
    monkeypatch.setattr(freeze, "MAX_MANIFEST_BYTES", 10)
    with pytest.raises(InputError, match="MiB"):
        freeze.read_manifest(tmp_path / "first.json")
    with pytest.raises(InputError, match="MiB"):
        freeze.freeze([results], tmp_path / "second.json")
    assert not (tmp_path / "second.json").exists()


def test_a_fetch_brings_the_newest_commits_and_ends_in_time(repo, tmp_path, monkeypatch):
    first, *_, third, tip = (repo.commit() for _ in range(4))
    clone = mirror.Mirror(tmp_path / "clone", str(repo.root))
    clone.fetch()
    clone.mark_followed("main", first)
    assert [commit.id for commit in clone.followed_since("main", tip, 2)] == [third, tip]
    monkeypatch.setattr(mirror, "FETCH_SECONDS", 1e-9)
    with pytest.raises(mirror.GitFailedError, match="did not finish"):
        clone.fetch()


@pytest.mark.parametrize(
    ("within", "past"), [(each("cd a@", 4, "; "), each("cd a@", 5, "; ")), ("cat */*/*", "cat */*/*/*")]
)
def test_a_command_that_could_read_too_many_places_waits(tmp_path, within, past):
    assert (bool(effect(tmp_path, within).reason), bool(effect(tmp_path, past).reason)) == (False, True)


def nested(levels, leaf):
    return {"properties": {"a": nested(levels - 1, leaf)}} if levels else {"type": leaf}


def merged(count, leaf):
    return {"allOf": [nested(1, leaf), *({"title": str(n)} for n in range(count - 2))]}


def described(schema, others=None):
    answers = {"200": {"content": {"application/json": {"schema": schema}}}}
    paths = {"/a": {"get": {"responses": answers}}}
    return {"openapi.json": json.dumps({"openapi": "3.0.0", "paths": paths, "x-more": others or {}})}


@pytest.mark.parametrize(("schema", "within", "past"), [(nested, 12, 14), (merged, 64, 65)])
def test_a_change_too_far_into_a_schema_is_not_reported(repo, schema, within, past):
    def breaks(size):
        return bool(changes(repo, described(schema(size, "string")), described(schema(size, "integer"))))

    assert (breaks(within), breaks(past)) == (True, False)


def test_a_change_past_the_most_fields_is_not_reported(repo, monkeypatch):
    before, after = (described(nested(8, leaf)) for leaf in ("string", "integer"))
    monkeypatch.setattr(json_schema, "MAX_SCHEMA_FIELDS", 3)
    assert not changes(repo, before, after)


@pytest.mark.parametrize(("links", "codes"), [(31, set()), (32, {"unresolved-ref"})])
def test_a_long_chain_of_references_is_a_diagnostic(repo, links, codes):
    chain = {str(n): {"$ref": f"#/x-more/{n - 1}"} if n else {"type": "string"} for n in range(links)}
    built = Built(repo, described({"$ref": f"#/x-more/{links - 1}"}, chain))
    assert {diagnostic.code for diagnostic in built.diagnostics} == codes
