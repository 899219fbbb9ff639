import pytest

from groundplan import Groundplan, Ingest

TAX = """
    def rate(country):
        if country:
            return 1
        return 0


    def rare():
        return 2


    def debug():  # pragma: no cover
        return 3
"""
SHOP = {
    "tax.py": TAX,
    "cart.py": "from tax import *\ndef net(): return rate(1)\ndef gross(): return rate(1) + rare()\n",
    "test_tax.py": "import tax\ndef test_rare():\n    assert tax.rare()\n",
}
RULE = 'type = "coverage"\nin = ["tax.py", "test_tax.py"]\n'


def measure(repo, missed):
    lines = "".join(f"DA:{line},{int(line not in missed)}\n" for line in (1, 2, 3, 4, 7, 8))
    with Groundplan(repo.root) as plan:
        plan.ask(Ingest({"unit.lcov": f"SF:tax.py\n{lines}end_of_record\n".encode()}))


@pytest.mark.parametrize(
    ("keys", "under"),
    [
        ("minimum = 0.7", ["rare", "rate"]),
        ("minimum = 0.6", ["rare"]),
        ("minimum = 0", []),
        ("minimum = 1\nmin_dependents = 2", ["rate"]),
        ("minimum = 1\nmin_dependents = 3", []),
    ],
)
def test_each_function_is_held_to_the_floor(repo, broken, keys, under):
    repo.commit(SHOP)
    measure(repo, missed=(4, 8))
    assert broken(RULE + keys) == [(f"tax.py#{name}",) for name in under]


def test_changed_code_holds_until_it_is_measured(repo, check, broken):
    rule = RULE + "minimum = 1\nchanged = true"
    base = repo.commit(SHOP)
    measure(repo, missed=(4, 8))
    assert check(rule).result == "hold"
    assert broken(rule, base=base) == []
    repo.commit({"tax.py": TAX.replace("return 0", "return -1")})
    (finding,) = check(rule, base=base).findings
    assert (finding.result, finding.path, finding.line) == ("hold", "tax.py", 1)
    measure(repo, missed=(4, 8))
    assert broken(rule, base=base) == [("tax.py#rate",)]
    measure(repo, missed=(8,))
    assert broken(rule, base=base) == []


def test_with_no_report_it_holds_once(repo, check):
    repo.commit(SHOP)
    verdict = check(RULE + "minimum = 0.5")
    assert (verdict.result, [finding.code for finding in verdict.findings]) == ("hold", ["rule-undecided"])


def test_a_function_can_be_excluded_from_its_file(repo, broken):
    repo.commit(SHOP)
    measure(repo, missed=(4, 8))
    assert broken('type = "coverage"\nminimum = 1\nin = ["tax.py", "!tax.py#rare"]') == [("tax.py#rate",)]
