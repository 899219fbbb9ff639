import json

import pytest

from groundplan.model.errors import InputError
from tests.rules.test_base import BAD, BASELINE, CLEAN, RULE, codes

(PATH,) = BASELINE
TAX = {"shop/domain/tax.py": "import shop.web.views\n"}


def accepted(repo):
    return json.loads((repo.root / PATH).read_text())


def test_a_baseline_outlasts_moved_lines_and_new_wording_and_spares_nothing_new(repo, broken):
    repo.commit(CLEAN | BAD)
    assert repo.ask("baseline")["added"] == 1
    assert accepted(repo) == json.loads(BASELINE[PATH])
    moved = {path: f"x = 1\n{code}" for path, code in BAD.items()}
    repo.write(moved | TAX | {"groundplan.toml": RULE.replace("must run", "runs")})
    assert broken() == [("shop/domain/tax.py", "shop/web/views.py")]


def test_check_reports_a_stale_entry_and_only_pruning_removes_it(repo, check):
    repo.commit(CLEAN | BASELINE)
    assert codes(check()) == ("pass", ["stale-baseline"])
    assert repo.git("status", "--porcelain") == ""
    repo.write(TAX)
    repo.ask("baseline", "--prune")
    assert accepted(repo) == {}


def test_an_entry_is_not_stale_while_its_file_cannot_be_read(repo, check):
    repo.commit(CLEAN | BASELINE | {"shop/domain/cart.py": "def (:\n"})
    assert codes(check()) == ("hold", ["not-analysed"])
    assert repo.ask("baseline", "--prune")["removed"] == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"pure": [\n["a", "b"],\n]}', "line [23] column .*comma"),
        ("```json\n{}\n```", "Markdown fence"),
        ('{"é":\u00a0[]}', "no-break space"),
        ("{\n// Later.\n}", "remove the comment"),
        ("", "the file is empty"),
        ('{\n<<<<<<< HEAD\n"a": []\n=======\n"b": []\n>>>>>>> topic\n}', "merge conflict"),
        ('{"pure": ["a", "b"]}', "Expected `array`"),
    ],
)
def test_a_slip_in_the_baseline_is_named(repo, check, text, cause):
    repo.commit(CLEAN | {PATH: text})
    with pytest.raises(InputError, match=cause):
        check()


def test_a_malformed_baseline_is_named_and_left_alone(repo):
    repo.commit(CLEAN | {PATH: "<<<<<<< ours\n"})
    done = repo.run("baseline")
    assert done.returncode == 2 and f"{PATH} is malformed" in done.stderr
    assert repo.git("status", "--porcelain") == ""
