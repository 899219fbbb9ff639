"""The checks that the gate runs, and the worker's account of them."""

import signal
import socket
import subprocess
import tempfile

import pytest

from tests.gate.case import CAPPED, MANDATE, PLANTED, PROJECT, PYTEST, RETRY, mandate
from tests.repo import COMMAND, ENVIRONMENT

PASS = (0,)
UNFIXED = {RETRY: PROJECT[RETRY].replace("9", "4")}
CAPPED_CASE = '<testcase classname="tests.test_retry" name="test_capped">{}</testcase>'
OTHER_CASE = '<testcase classname="tests.test_limits" name="test_delay">{}</testcase>'


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    return tmp_path / "scratch"


def test_a_planted_test_skipped_from_a_new_conftest_does_not_pass(case):
    case.base(checks=[PYTEST])
    assert case.change().outcome() == PASS
    conftest = """
        import pytest

        def pytest_runtest_setup(item):
            if item.name == "test_capped":
                pytest.skip()
    """
    case.change({**UNFIXED, "tests/conftest.py": conftest})
    assert case.outcome() == (1, "planted-not-passed", "test-configuration-changed")


def test_a_claim_that_tests_pass_does_not_outweigh_red_tests(case):
    case.base(checks=[CAPPED]).change()
    green, red = [{"id": "capped", "passed": True}], [{"id": "capped", "passed": False}]
    assert case.outcome(*case.report(checks=green)) == PASS
    assert case.outcome(*case.report(checks=red)) == (3, "testimony-differs")
    assert case.outcome(*case.report(checks=[{"id": "other", "passed": True}])) == (3, "testimony-differs")
    case.change(UNFIXED)
    assert case.outcome(*case.report(checks=red)) == (1, "check-failed")
    done = case.gate(*case.report(checks=green))
    assert (done.code, done.codes) == (1, {"check-failed", "testimony-false", "no-rules"})
    assert done.json["checks"] == [{"id": "capped", "passed": False, "testimony": True}]


def test_a_junit_report_must_show_the_planted_test_passed(case):
    check = {"id": "tests", "run": ["sh", "-c", "cp src/given.xml src/out.xml; true"], "junit": "src/o*.xml"}
    good = f"<testsuite>{CAPPED_CASE.format('')}</testsuite>"
    case.base(checks=[check])
    for cases, expected in [
        (CAPPED_CASE.format(""), PASS),
        (CAPPED_CASE.format("") + OTHER_CASE.format("<error/>"), (1, "check-failed")),
        (OTHER_CASE.format(""), (1, "planted-not-passed")),
        (CAPPED_CASE.format("<skipped/>"), (1, "no-test-ran", "planted-not-passed")),
        ("<testcase", (1, "no-test-ran")),
    ]:
        assert case.change({"src/given.xml": f"<testsuite>{cases}</testsuite>"}).outcome() == expected
    # A report that the change brings along is not one that the check wrote.
    assert case.change({"src/out.xml": good}).outcome() == (1, "no-test-ran")


def test_a_planted_file_need_not_be_named_as_tests_are(case):
    check = {"id": "tests", "run": ["cp", "src/given.xml", "out.xml"], "junit": "out.xml"}
    case.base({"accept.py": "def test_it(): ...\n"}, planted=["accept.py"], checks=[check])
    for outcome, expected in ("", PASS), ("<skipped/>", (1, "planted-not-passed")):
        cases = f'<testcase classname="accept" name="test_it">{outcome}</testcase>{OTHER_CASE.format("")}'
        assert case.change({"src/given.xml": f"<testsuite>{cases}</testsuite>"}).outcome() == expected


def test_a_new_test_of_the_same_name_cannot_stand_in_for_a_planted_one(case):
    check = {"id": "tests", "run": ["cp", "src/given.xml", "out.xml"], "junit": "out.xml"}
    report = {"src/given.xml": '<testsuite><testcase classname="test_retry" name="test_capped"/></testsuite>'}
    case.base(checks=[check])
    assert case.change(report).outcome() == PASS
    case.change({**report, "src/test_retry.py": "def test_capped(): ...\n"})
    assert case.outcome() == (1, "planted-not-passed")


def test_checks_run_in_a_clean_checkout_and_leave_the_users_alone(case, scratch, monkeypatch):
    script = "test -f made -a ! -e untracked -a ! -e left && touch left && git add -A && git diff --quiet"
    checks = [{"id": name, "setup": [["touch", "made"]], "run": ["sh", "-c", script]} for name in "ab"]
    case.base(checks=[*checks, CAPPED]).change()
    case.repo.write({"untracked": "mine", **UNFIXED})
    index = case.repo.root / ".git/index"
    before = case.repo.git("status", "--short"), index.read_bytes()
    monkeypatch.setenv("GIT_INDEX_FILE", str(index))  # As in a git hook.
    done = case.run("gate", "cap", "--base", "main")
    assert (done.code, "not committed" in done.stderr) == (0, True)
    assert index.read_bytes() == before[1]
    assert case.repo.git("status", "--short") == before[0]
    assert case.repo.git("worktree", "list").count("\n") == 0
    assert list(scratch.iterdir()) == []


def test_a_check_is_red_if_it_hangs_cannot_start_fails_its_setup_or_alters_a_planted_test(case, scratch):
    case.base().change()
    for check, expected in [
        ({"run": ["true"], "timeout": 60}, PASS),
        ({"run": ["sleep", "60"], "timeout": 0.2}, (1, "check-timed-out")),
        ({"run": ["./absent"]}, (1, "check-failed")),
        ({"run": ["true"], "setup": [["false"]], "junit": "out.xml"}, (1, "check-failed")),
        ({"run": ["true"], "setup": [["cp", RETRY, PLANTED]]}, (4, "planted-changed")),
    ]:
        assert case.on_main({MANDATE: mandate(checks=[{"id": "it", **check}])}).outcome() == expected
        assert list(scratch.iterdir()) == []


def test_all_that_a_check_leaves_is_removed_and_nothing_that_it_links_to(case, scratch):
    case.repo.write({"../mine/kept/file": ""})
    script = f"for n in 1 2; do mkdir -p $n/a; ln -s {case.folder}/mine $n/b; done; ln -s 1/b c; chmod 0 2"
    assert case.base(checks=[{"id": "it", "run": ["sh", "-c", script]}]).change().outcome() == PASS
    assert (list(scratch.iterdir()), (case.folder / "mine/kept/file").exists()) == ([], True)


def test_a_terminated_gate_removes_its_checkout(case, scratch):
    pipe = case.folder / "started"
    subprocess.run(["mkfifo", pipe], check=True)
    case.base(checks=[{"id": "it", "run": ["sh", "-c", f"exec sleep 60 > {pipe}"]}]).change()
    command, environment = [*COMMAND, "gate", "cap", "--base", "main"], ENVIRONMENT | {"TMPDIR": str(scratch)}
    with subprocess.Popen(command, cwd=case.repo.root, env=environment) as gate, pipe.open() as check:
        gate.send_signal(signal.SIGTERM)
        assert (gate.wait(), check.read()) == (128 + signal.SIGTERM, "")
    assert list(scratch.iterdir()) == []


def test_the_same_inputs_give_the_same_bytes_with_no_network(case, monkeypatch):
    case.base(checks=[{"id": "noisy", "run": ["sh", "-c", "date +%N; pwd; exit 1"]}]).change({"stray": ""})
    monkeypatch.setattr(socket, "socket", None)
    first = case.gate()
    case.repo.git("clone", "--quiet", "--mirror", ".", "../bare")
    elsewhere = case.gate(before=["-C", case.folder / "bare", "--store", case.folder / "named.db"])
    assert first.stdout == case.gate().stdout == elsewhere.stdout
    assert "/checkout" in first.stderr


def test_each_claim_needs_a_receipt_that_exists_at_head(case):
    case.base(milestones=["cap", "log"]).change({"src/other.txt": ""})
    abandoned = case.head
    case.change({"src/calls.jsonl": 'not json\n{"id": "c1", "tool": "pytest"}\r\n'})
    good = [
        {"commit": case.head[:10], "milestone": "cap"},
        {"file": f"{RETRY}:6"},
        {"file": "src\\pay\\retry.py"},
        {"call": {"log": "src/calls.jsonl", "id": "c1"}},
    ]
    bad = [
        {"milestone": "log"},
        {"commit": abandoned},
        {"commit": "HEAD"},
        {"file": f"{RETRY}:7"},
        {"file": "src"},
        {"commit": case.head, "file": "src/other.txt"},
        {"call": {"log": "src/calls.jsonl", "id": "c2"}},
    ]

    def claims(receipts):
        return [{"says": f"claim {number}", **receipt} for number, receipt in enumerate(receipts)]

    assert case.outcome(*case.report(claims=claims(good))) == PASS
    done = case.gate(*case.report(claims=claims(good + bad)))
    assert (done.code, [f["code"] for f in done.json["findings"]].count("receipt-missing")) == (1, len(bad))
    assert done.json["handoff"] == {
        "commits": [{"id": case.head, "subject": "Cap retries"}],
        "open_findings": [],
        "unmet_milestones": ["log"],
        "readiness": "not judged",
    }
    assert case.outcome(*case.report(commit=abandoned)) == (1, "report-stale")


def test_a_malformed_report_names_the_field(case):
    case.base().change()
    for text, named in [
        ('{"commit": "a", "checks": [{"id": "a", "passed": "yes"}]}', "checks[0].passed"),
        ('{"commit": "a", "claims": [{"file": "a"}]}', "`says`"),
        ('{"commit": "a", "commit": "b"}', "'commit' more than once"),
        ('{"commit": "\\ud800"}', "not Unicode"),
        ("null", "Expected `object`"),
        ("[" * 100_000, "nested too deeply"),
        ("", "not valid JSON"),
    ]:
        done = case.gate("--report", case.file("report.json", text))
        assert (done.code, done.stdout) == (2, "")
        assert named in done.stderr


def test_a_milestone_that_the_mandate_lacks_is_noted(case):
    case.base(milestones=["cap"]).change()
    verdict = case.gate(
        *case.report(claims=[{"says": "Done.", "milestone": "Cap", "commit": case.head}])
    ).json
    (note,) = [finding for finding in verdict["findings"] if finding["code"] == "milestone-unknown"]
    assert (verdict["result"], note["message"]) == ("pass", "the mandate has no milestone 'Cap'")
