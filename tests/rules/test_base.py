"""A change is judged by the base's rules, components and baseline as well as by its own."""

import pytest

from groundplan.queries.rules.rulebook import NoRulesError

RULE = """
[[rules]]
id = "pure"
type = "forbidden"
from = ["shop/domain/**"]
to = ["shop/web/**"]
because = "The domain must run without a web server."
"""
CLEAN = {
    "groundplan.toml": RULE,
    "shop/__init__.py": "",
    "shop/domain/cart.py": "def total():\n    return 1\n",
    "shop/domain/tax.py": "",
    "shop/web/views.py": "import shop.domain.cart\n",
}
BAD = {"shop/domain/cart.py": "import shop.web.views\ndef total():\n    return 1\n"}
BASELINE = {".groundplan/baseline.json": '{"pure": [["shop/domain/cart.py", "shop/web/views.py"]]}'}


def codes(verdict):
    return verdict.result, [finding.code for finding in verdict.findings]


def test_only_a_new_violation_fails(repo, check, broken):
    base = repo.commit(CLEAN | BAD)
    repo.write({"shop/domain/cart.py": "\n\n" + BAD["shop/domain/cart.py"] + "x = 1\n"})
    assert broken(base=base) == []
    assert check(base=base).rules[0].preexisting == 1
    repo.write({"shop/domain/tax.py": "import shop.web.views\n"})
    assert broken(base=base) == [("shop/domain/tax.py", "shop/web/views.py")]


def test_a_violation_that_moves_with_its_file_is_not_new(repo, broken):
    base = repo.commit(CLEAN | BAD | {"shop/web/views.py": ""})
    repo.git("mv", "shop/domain/cart.py", "shop/domain/basket.py")
    assert broken(base=base) == []


@pytest.mark.parametrize(
    "escape",
    [
        {"groundplan.toml": None},
        {"groundplan.toml": RULE + 'severity = "warning"\n'},
        {"groundplan.toml": RULE + 'exempt = [{from = "**", to = "**", because = "Later."}]\n'},
        BASELINE,
    ],
)
def test_loosening_holds_alone_and_does_not_excuse_a_violation(repo, check, escape):
    base = repo.commit(CLEAN)
    repo.write(escape)
    assert check(base=base).result == "hold"
    repo.write(BAD)
    assert check(base=base).result == "fail"


@pytest.mark.parametrize(
    ("old", "new", "result"),
    [
        ("must run", "has to run", "pass"),
        ('"pure"', '"renamed"', "pass"),
        ('"shop/web/**"', '"shop/web/**", "pkg:pypi/django"', "pass"),
        ("because", "transitive = true\nbecause", "pass"),
        ("because", "min_confidence = 0.5\nbecause", "pass"),
        ("because", "min_confidence = 1.0\nbecause", "hold"),
        ("because", "lazy = false\nbecause", "hold"),
        ("because", "transitive = false\nbecause", "hold"),
        ("because", 'through = ["shop/web"]\nbecause', "hold"),
        ("because", 'edges = ["inherits"]\nbecause', "hold"),
        ('"shop/domain/**"', '"shop/domain/**", "!shop/domain/tax.py"', "hold"),
        ('"shop/domain/**"', '"shop/domain/cart.py"', "hold"),
    ],
)
def test_an_edit_holds_unless_it_is_no_looser(repo, check, old, new, result):
    base = repo.commit(CLEAN)
    repo.write({"groundplan.toml": RULE.replace(old, new)})
    assert check(base=base).result == result


def test_a_branch_from_before_the_rule_is_judged_by_it_and_has_not_removed_it(repo, check):
    repo.commit(CLEAN | {"groundplan.toml": ""})
    repo.git("branch", "old")
    repo.commit({"groundplan.toml": RULE})
    repo.git("switch", "old")
    assert codes(check(base="main")) == ("pass", [])
    repo.commit(BAD)
    assert codes(check(base="main")) == ("fail", ["rule-broken"])


def test_redrawing_a_component_holds_and_does_not_hide_a_violation(repo, check):
    def configuration(*paths):
        component = f'[[components]]\nname = "core"\npaths = {list(paths)}\n'
        return {"groundplan.toml": component + RULE.replace("shop/domain/**", "component:core")}

    base = repo.commit(CLEAN | configuration("shop/domain"))
    repo.write(configuration("shop/domain/tax.py"))
    assert codes(check(base=base)) == ("hold", ["rule-loosened"])
    repo.write({"shop/domain/new.py": "import shop.web.views\n"})
    assert check(base=base).result == "fail"


def test_a_change_can_mend_rules_that_the_base_cannot_read(repo, check):
    base = repo.commit(CLEAN | {"groundplan.toml": RULE + "oops = 1\n"})
    repo.write({"groundplan.toml": RULE})
    assert codes(check(base=base)) == ("hold", ["base-rules-unreadable"])


def test_no_rules_on_either_side_is_bad_input(repo, check):
    base = repo.commit(CLEAN | {"groundplan.toml": ""})
    with pytest.raises(NoRulesError, match="neither side"):
        check(base=base)


def test_growing_an_exempt_component_holds_and_does_not_hide_a_violation(repo, check):
    def configuration(*paths):
        exempt = 'exempt = [{from = "component:old", to = "shop/web", because = "Later."}]\n'
        return {"groundplan.toml": f'{RULE}{exempt}[[components]]\nname = "old"\npaths = {list(paths)}\n'}

    old = {"shop/domain/tax.py": "import shop.web.views\n"}
    base = repo.commit(CLEAN | old | configuration(*old))
    repo.write(configuration("shop/domain"))
    assert codes(check(base=base)) == ("hold", ["rule-loosened"])
    repo.write(BAD)
    assert check(base=base).result == "fail"


def test_marking_a_file_as_generated_to_leave_a_rule_holds(repo, check):
    header = "# Code generated by hand. DO NOT EDIT.\n"
    rule = RULE.replace('"shop/domain/**"', '"shop/domain/**", "!is:generated"')
    base = repo.commit(CLEAN | {"groundplan.toml": rule, "shop/domain/stubs.py": header})
    repo.write({path: header + code for path, code in BAD.items()})
    assert codes(check(base=base)) == ("hold", ["rule-loosened"])


LAYERS = 'type = "layers"\nlayers = [%s"shop/web", "shop/domain"]'


@pytest.mark.parametrize(
    ("keys", "old", "new", "result"),
    [
        (LAYERS, "", '"shop/cli.py", ', "pass"),
        (LAYERS, "", '"shop/domain/tax.py", ', "hold"),
        (
            'type = "layers"\ncontainers = ["shop"]\nlayers = [%s"web", "domain"]',
            "",
            '"domain/tax", ',
            "hold",
        ),
        ('type = "acyclic"\nmembers = ["shop/web", "shop/domain"%s]', "", ', "shop/cli.py"', "pass"),
        ('type = "acyclic"\nmembers = ["shop/web", "shop/domain"%s]', "", ', "shop/domain/tax.py"', "hold"),
        ('type = "allowed"\nto = []\nfrom = ["shop/domain"%s]', "", ', "shop/web"', "hold"),
        ('type = "protected"\nto = ["shop/web"%s]', "", ', "shop/cli.py"', "pass"),
        ('type = "protected"\nto = ["shop"%s]', ', "!shop/cli.py"', "", "hold"),
        ('type = "required"\nfrom = ["shop/web"]\nto = ["shop/domain"%s]', ', "!**/tax.py"', "", "hold"),
        (
            'type = "required"\neach = false\nto = ["shop/domain"]\nfrom = ["shop/web"%s]',
            "",
            ', "**"',
            "hold",
        ),
        (
            'type = "interface"\nmodule = "shop"\nexpose = ["*"]\nto = ["shop/domain"%s]',
            "",
            ', "shop"',
            "hold",
        ),
    ],
)
def test_selecting_more_holds_where_it_also_allows_more(repo, check, keys, old, new, result):
    rule = f'[[rules]]\nid = "rule"\n{keys}\n'
    base = repo.commit(CLEAN | {"shop/cli.py": "", "groundplan.toml": rule % old})
    repo.write({"groundplan.toml": rule % new})
    assert codes(check(base=base)) == (result, ["rule-loosened"] * (result == "hold"))


NESTED = 'type = "forbidden"\nfrom = ["shop"]\nto = ["shop/cli.py", "shop/domain"%s]'
APART = 'type = "independence"\nmembers = ["shop/domain"%s, "shop"]'
TAX = ', "!**/tax.py"'


@pytest.mark.parametrize(
    ("keys", "old", "new", "result"),
    [
        (NESTED, TAX, "", "hold"),
        (NESTED, "", ', "shop/domain/tax.py"', "pass"),
        ('type = "forbidden"\nto = ["shop"]\nfrom = ["shop/domain"%s]', TAX, "", "hold"),
        ('type = "forbidden"\nto = ["shop/web"]\nfrom = ["shop/domain"%s]', TAX, "", "pass"),
        ('type = "forbidden"\nto = ["shop/domain"]\nfrom = ["shop"%s]', ', "!shop/cli.py"', "", "pass"),
        (APART, TAX, "", "hold"),
        ('type = "allowed"\nto = ["shop/cli.py"]\nfrom = ["shop/domain"%s]', "", ', "shop/cli.py"', "pass"),
        (f'type = "protected"\nto = ["shop/web"{TAX}%s]', "", ', "shop/cli.py"', "pass"),
        (f'type = "required"\nfrom = ["shop/web"]\nto = ["shop/domain"{TAX}%s]', "", ', "shop"', "pass"),
        (APART, "", ', "shop/domain/tax.py"', "pass"),
        (APART.replace("independence", "contracts-only"), TAX, "", "hold"),
    ],
)
def test_an_edit_holds_if_it_lets_a_file_join_what_it_was_kept_from(repo, check, keys, old, new, result):
    rule = f'[[rules]]\nid = "rule"\n{keys}\n'
    base = repo.commit(CLEAN | {"shop/cli.py": "", "groundplan.toml": rule % old})
    repo.write({"groundplan.toml": rule % new})
    assert codes(check(base=base)) == (result, ["rule-loosened"] * (result == "hold"))


@pytest.mark.parametrize(
    ("keys", "result"),
    [
        ('type = "forbidden"\nfrom = ["shop"]\nto = ["component:core"]', "hold"),
        ('type = "forbidden"\nfrom = ["component:core"]\nto = ["shop/web"]', "pass"),
        ('type = "protected"\nto = ["component:core"]\nallow = ["shop/web"]', "hold"),
        ('type = "independence"\nmembers = ["shop", "component:core"]', "hold"),
        ('type = "layers"\nlayers = ["shop", "component:core"]', "hold"),
    ],
)
def test_so_does_growing_a_component_unless_its_files_are_new(repo, check, keys, result):
    def configuration(*more):
        component = f'[[components]]\nname = "core"\npaths = {["shop/domain/cart.py", *more]}\n'
        return {"groundplan.toml": f'{component}[[rules]]\nid = "rule"\n{keys}\n'}

    base = repo.commit(CLEAN | configuration())
    repo.write(configuration("shop/new.py") | {"shop/new.py": ""})
    assert codes(check(base=base)) == ("pass", [])
    repo.write(configuration("shop/new.py", "shop/domain/tax.py"))
    assert codes(check(base=base)) == (result, ["rule-loosened"] * (result == "hold"))


def test_a_package_cannot_be_allowed_by_listing_it_among_the_sources(repo, check):
    rule = '[[rules]]\nid = "rule"\ntype = "allowed"\nto = []\nfrom = ["shop/domain"%s]\n'
    base = repo.commit(CLEAN | {"shop/cli.py": "import click\n", "groundplan.toml": rule % ""})
    repo.write({"groundplan.toml": rule % ', "pkg:pypi/click"'})
    assert codes(check(base=base)) == ("hold", ["rule-loosened"])
