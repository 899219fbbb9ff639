"""import-linter's configurations run unchanged, and give what import-linter itself does."""

import random

import pytest

from benchmarks.import_linter_comparison import differences
from groundplan.queries.rules.rulebook import RulesError
from tests.rules.test_base import BAD, CLEAN, codes

CONTRACTS = {
    "forbidden": "source_modules = mall.a\nforbidden_modules =\n  mall.b\n  yaml",
    "forbidden:direct": "source_modules = mall.*.x\nforbidden_modules = mall.c.y\n"
    "allow_indirect_imports = true",
    "forbidden:alone": "source_modules = mall.a\nforbidden_modules = mall.d\nas_packages = false",
    "layers": "layers =\n  mall.a\n  mall.b | mall.c\n  (mall.gone)\n  mall.d",
    "layers:inner": "containers = mall.*\nlayers =\n  x\n  y\nexhaustive = true",
    "independence": "modules = mall.*\nignore_imports = mall.a.** -> mall.*.y\n"
    "unmatched_ignore_imports_alerting = none",
    "protected": "protected_modules = mall.b\nallowed_importers = mall.a",
    "private_modules": "",
    "acyclic_siblings": "ancestors = mall",
}
INI = """
[importlinter]
root_package = shop

[importlinter:contract:pure]
name = The domain is pure
type = forbidden
source_modules = shop.domain
forbidden_modules = shop.web
"""
TOML = """
[tool.importlinter]
root_package = "shop"

[[tool.importlinter.contracts]]
id = "pure"
name = "The domain is pure"
type = "forbidden"
source_modules = ["shop.domain"]
forbidden_modules = ["shop.web"]
"""
SHOP = CLEAN | {"shop/domain/__init__.py": "", "shop/web/__init__.py": ""}
del SHOP["groundplan.toml"]


def random_package(seed):
    chance = random.Random(seed)
    modules = [f"mall.{package}{name}" for package in "abcd" for name in ("", ".x", ".y", "._z")]
    forms = [
        "import {}\n",
        "from {} import *\n",
        "def f():\n    import {}\n",
        "if TYPE_CHECKING:\n    import {}\n",
    ]
    files = {"mall/__init__.py": ""}
    for module in modules:
        used = chance.sample([other for other in (*modules, "yaml") if other != module], chance.randint(0, 3))
        path = module.replace(".", "/") + (".py" if module.count(".") == 2 else "/__init__.py")
        files[path] = "".join(chance.choice(forms).format(name) for name in used)
    return files


@pytest.mark.parametrize("seed", range(4))
def test_every_type_of_contract_gives_what_import_linter_gives(repo, seed):
    config = "[importlinter]\nroot_package = mall\ninclude_external_packages = true\n"
    config += f"exclude_type_checking_imports = {seed % 2 == 1}\n"
    for number, (name, options) in enumerate(CONTRACTS.items()):
        config += (
            f"[importlinter:contract:{number}]\nname = {name}\ntype = {name.partition(':')[0]}\n{options}\n"
        )
    repo.commit(random_package(seed) | {".importlinter": config})
    results, different = differences(repo.root, repo.root / ".importlinter")
    assert different == []
    assert sum(len(result["direct"]) for result in results.values()) > 5


@pytest.mark.parametrize(
    ("name", "text"),
    [(".importlinter", INI), ("setup.cfg", f"[metadata]\nname = shop\n{INI}"), ("pyproject.toml", TOML)],
    ids=["ini", "setup", "toml"],
)
def test_init_converts_a_configuration_into_rules_that_find_the_same(repo, check, name, text):
    repo.commit(SHOP | BAD | {name: text})
    (finding,) = check(config_path=name).findings
    assert (finding.rule, finding.because, finding.path) == ("pure", "The domain is pure", *BAD)
    assert repo.ask("init")["converted"] == name
    assert check().findings == (finding,)


def test_an_unknown_option_is_named_with_its_line(repo, check):
    repo.commit(SHOP | {".importlinter": INI + "allow_indirect_import = true\n"})
    with pytest.raises(RulesError, match=r"\.importlinter:9: .*'allow_indirect_imports'"):
        check(config_path=".importlinter")


def test_a_custom_contract_holds_and_init_says_that_it_was_left(repo, check):
    custom = INI.replace("= shop\n", "= shop\ncontract_types = mine: shop.lint.Mine\n")
    repo.commit(SHOP | {".importlinter": custom + "[importlinter:contract:own]\nname = Own\ntype = mine\n"})
    assert codes(check(config_path=".importlinter")) == (
        "hold",
        ["option-not-supported", "option-not-applied"],
    )
    assert "'mine' is not supported" in repo.run("init").stderr


@pytest.mark.parametrize("rest", [INI, "[importlinter]\nroot_package = shop\n"])
def test_a_change_holds_if_it_lacks_a_custom_contract_of_the_base(repo, check, rest):
    custom = rest.replace("= shop\n", "= shop\ncontract_types = mine: shop.lint.Mine\n")
    repo.commit(SHOP | {".importlinter": rest})
    repo.git("branch", "old")
    base = repo.commit({".importlinter": custom + "[importlinter:contract:own]\nname = Own\ntype = mine\n"})
    repo.commit({".importlinter": rest})
    assert codes(check(config_path=".importlinter", base=base)) == ("hold", ["rule-loosened"])
    repo.git("switch", "old")
    assert codes(check(config_path=".importlinter", base=base)) == ("hold", ["base-rules-unreadable"])


def test_a_change_cannot_escape_by_editing_the_other_tool_s_file(repo):
    base = repo.commit(SHOP | {".importlinter": INI})
    repo.commit(BAD | {".importlinter": INI + "ignore_imports = shop.domain.cart -> shop.web.views\n"})
    assert repo.run("check", "--config", ".importlinter").returncode == 0
    assert repo.run("check", "--config", ".importlinter", "--base", base).returncode == 1


@pytest.mark.parametrize("end", ["\r", "\r\n"])
def test_an_ini_file_may_have_any_line_end(repo, check, end):
    repo.commit(SHOP | BAD)
    verdict = check(config=INI.replace("\n", end), config_path=".importlinter")
    assert codes(verdict) == ("fail", ["rule-broken"])
    with pytest.raises(RulesError, match=r"^\.importlinter:10: the option 'as_package'"):
        check(config=f"{INI}as_package = true\n".replace("\n", end), config_path=".importlinter")


def test_a_table_of_tach_beside_the_contracts_is_not_passed_over(repo, check):
    repo.commit(SHOP | {"pyproject.toml": f"{TOML}[tool.tach]\nexact = true\n"})
    assert codes(check(config_path="pyproject.toml")) == ("pass", ["option-not-applied"])
