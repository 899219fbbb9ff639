import re
from pathlib import Path

import pytest

from groundplan.gate.approvals.items import Party
from groundplan.gate.approvals.requests import request_tool, tool_call
from groundplan.gate.calls.secrets import Secrets
from groundplan.gate.calls.tools import effect_of
from groundplan.graph.workspace import Workspace
from tests.approvals.support import POLICY
from tests.gate.support import run
from tests.shop import SHOP

MANUAL = Path(__file__).parents[2] / "docs/approvals.md"
(EXAMPLE,) = re.findall(r"```toml\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.S)
MANDATE = {
    ".groundplan/mandates/cap-retries.toml": """
        goal = "Cap retries"
        allow = ["component:core", "tests"]
        planted = ["tests/test_web.py"]
    """,
    "groundplan.toml": '[[components]]\nname = "core"\npaths = ["shop"]\n',
}


def state(repo, tool, text, folder=None):
    arguments, folder = (
        {"command" if tool in ("Bash", "Monitor") else "file_path": text},
        str(folder or repo.root),
    )
    with Workspace(repo.root) as workspace:
        effect = effect_of(tool, arguments, folder, Secrets())
        item = request_tool(
            workspace, tool_call(workspace.git, tool, arguments, effect, folder, "run"), Party("agent")
        )
    assert item.decision is None or item.decision.by == "policy:routine"
    return item.state


def test_the_manuals_policy_answers_by_tool_path_mandate_and_command(repo):
    repo.commit({**SHOP, **MANDATE, POLICY: EXAMPLE, "docs/a.md": ""})
    (repo.root / "docs/out").symlink_to(repo.root.parent)
    expected = {
        ("Write", "docs/new/b.md"): "released",
        ("Write", "docs/../setup.py"): "pending",
        ("Write", "docs/out/a.md"): "pending",
        ("Write", "docs/.env"): "pending",
        ("MultiEdit", "docs/a.md"): "pending",
        ("Edit", "shop/tax.py"): "released",
        ("Write", "tests/test_new.py"): "released",
        ("Edit", "tests/test_web.py"): "pending",
        ("Bash", "cd shop && ruff check . && uv run pytest -q 2>&1 | tail"): "released",
        ("Bash", "uv run pytest; rm a"): "pending",
        ("Bash", "uv run pytest > a"): "pending",
        ("Bash", "uv run pytest $(rm a)"): "pending",
        ("Bash", "uv run pytestx"): "pending",
        ("Bash", "uv run pytest && git push origin"): "denied",
    }
    assert {call: state(repo, *call) for call in expected} == expected
    assert state(repo, "Bash", "uv run pytest", repo.root.parent) == "pending"


def test_a_policy_that_approves_every_tool_still_leaves_some_to_a_person(repo):
    repo.commit({POLICY: 'approve = [{tools = ["*"]}]\ndeny = [{paths = ["migrations"]}]'})
    assert [state(repo, tool, "a.py") for tool in ("Write", "WebSearch")] == ["released"] * 2
    assert state(repo, "Write", "Migrations/1.sql") == "denied"
    for path in (POLICY, ".git/config", "sub/.Claude/settings.json", "groundplan.toml", "../a.py"):
        assert state(repo, "Write", path) == "pending", path
    for other in (("Bash", "rm a"), ("Monitor", "rm a"), ("Read", ".env")):
        assert state(repo, *other) == "pending", other


def test_only_the_base_branch_counts(repo):
    repo.commit(SHOP)
    repo.git("checkout", "--quiet", "-b", "work")
    repo.commit({POLICY: EXAMPLE})
    assert state(repo, "Write", "docs/a.md") == "pending"
    repo.git("branch", "--force", "main", "work")
    assert state(repo, "Write", "docs/b.md") == "released"
    repo.commit({".groundplan/approvals/later.toml": 'supersedes = "routine"'})
    repo.git("branch", "--force", "main", "work")
    assert state(repo, "Write", "docs/c.md") == "pending"


def test_a_policy_saved_on_windows_means_the_same(repo):
    text = "\ufeff" + EXAMPLE.replace('"docs/**"', r"'docs\** '").replace("\n", " \r\n")
    repo.commit({POLICY: text.encode()})
    assert state(repo, "Write", "docs/é.md") == "released"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[deny]\n", "not valid TOML"),
        ('deny = [{path = ["a"]}]', "unknown field `path`"),
        ("approve = [{}]", "a rule needs"),
        ('approve = [{tools = ["Bash"]}]', "needs `commands`"),
    ],
)
def test_while_a_policy_is_malformed_none_approves(repo, text, cause):
    repo.commit({POLICY: EXAMPLE, ".groundplan/approvals/other.toml": text})
    assert state(repo, "Write", "docs/a.md") == "pending"
    assert cause in run(repo.root, "approvals", "list").stderr


def test_a_denial_with_braces_denies_each_choice_and_no_more(repo):
    repo.commit({POLICY: f'{EXAMPLE}[[deny]]\npaths = ["docs/{{a,b}}.md"]\n'})
    assert [state(repo, "Write", f"docs/{name}.md") for name in "abc"] == ["denied", "denied", "released"]


def test_a_denial_names_its_tool_in_any_case(repo):
    repo.commit({POLICY: f'{EXAMPLE}[[deny]]\ntools = ["write"]\npaths = ["docs/private"]\n'})
    assert state(repo, "Write", "docs/private/a.md") == "denied"


def test_what_is_committed_but_not_pushed_is_explained(repo):
    repo.git("update-ref", "refs/remotes/origin/HEAD", repo.commit(SHOP))
    assert repo.run("ledger").stderr == ""
    repo.commit({**MANDATE, POLICY: EXAMPLE})
    attach = ("policy", "attach", "--command", "uv run pytest")
    for call in (("ledger",), attach, ("policy", "attach", "--mandate", "cap-retries")):
        assert "origin/HEAD" in repo.run(*call).stderr
    assert repo.run(*attach, "--base", "main").returncode == 0
    misspelt = repo.run("policy", "attach", "--mandate", "cap-retry", "--base", "main")
    assert "did you mean 'cap-retries'?" in misspelt.stderr


def test_a_tag_cannot_stand_in_for_the_base(repo):
    repo.commit(SHOP)
    repo.git("switch", "--quiet", "--create", "work")
    repo.git("tag", "main", repo.commit({POLICY: EXAMPLE}))
    done = repo.run("policy", "attach", "--command", "uv run pytest", "--base", "main")
    assert (done.returncode, "ambiguous" in done.stderr) == (2, True)
