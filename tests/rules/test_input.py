"""Mistakes in the rules, code that cannot be read, and the keys that say which edges count."""

import pytest

from groundplan.model.limits import MAX_CONFIGURATION_BYTES
from groundplan.queries.rules.rulebook import NoRulesError
from tests.rules.test_base import BAD, CLEAN, RULE, codes

MISTAKEN = """
    [[rules]]
    id = "pure"
    type = "forbidden"
    from = ["shop/domain"]
    to = ["shop/web"]
    becuase = "A slip."

    [[rules]]
    id = "pure"
    type = "independence"
    members = [
        "shop/web",
        "shop/gone",
    ]
"""
PURE = 'type = "forbidden"\nfrom = ["shop/domain"]\n'
NO_WEB = PURE + 'to = ["shop/web"]\n'
CART, VIEWS = "shop/domain/cart.py", "shop/web/views.py"


def test_all_mistakes_are_reported_together_with_their_lines(repo):
    repo.commit(CLEAN | {"groundplan.toml": MISTAKEN})
    done = repo.run("check")
    assert (done.returncode, done.stdout) == (2, "")
    key, repeated, empty = done.stderr.splitlines()
    assert "groundplan.toml:6: " in key and "'because'" in key
    assert "groundplan.toml:9: " in repeated and "line 1" in repeated
    assert "groundplan.toml:13: " in empty and "'shop/gone' matches nothing" in empty


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "there are no rules"),
        (RULE.encode("utf-16"), "UTF-8"),
        (b"#" * (MAX_CONFIGURATION_BYTES + 1), "MiB"),
        (RULE.replace("= ", "=\u00a0").encode(), "retype the no-break space"),
    ],
    ids=["empty", "utf-16", "large", "pasted"],
)
def test_a_file_that_gives_no_rules_is_bad_input(repo, content, cause):
    repo.commit(CLEAN | {"groundplan.toml": content})
    done = repo.run("check")
    assert done.returncode == 2 and cause in done.stderr


def test_without_a_file_of_rules_init_is_suggested(repo, check):
    repo.commit({"a.py": ""})
    with pytest.raises(
        NoRulesError, match=r"there is no groundplan\.toml\. Start one with `groundplan init`"
    ):
        check()


def test_rules_and_a_baseline_saved_on_windows_are_read_alike(repo, check):
    def saved(text):
        return text.replace("\n", " \r\n").encode("utf-8-sig")

    baseline = '{\n"pure": [["shop/domain/cart.py", "shop/web/views.py"]]\n}\n'
    repo.commit(CLEAN | BAD | {"groundplan.toml": saved(RULE), ".groundplan/baseline.json": saved(baseline)})
    (rule,) = check().rules
    assert (rule.result, rule.baselined) == ("pass", 1)


def test_an_empty_selector_may_be_allowed_and_a_forbidden_package_need_not_match(repo, broken):
    repo.commit(CLEAN)
    assert broken(PURE + 'to = ["shop/gone"]\nallow_empty = true') == []
    assert broken(PURE + 'to = ["pkg:pypi/django"]') == []
    repo.write({CART: "import django.http\n"})
    assert broken(PURE + 'to = ["pkg:pypi/django"]') == [(CART, "pkg:pypi/django")]


def test_only_a_file_in_scope_that_cannot_be_parsed_holds(repo, check):
    repo.commit(CLEAN | {"shop/other.py": "def (:\n"})
    assert codes(check()) == ("pass", [])
    repo.write({CART: "import shop.other\n"})
    assert codes(check()) == ("hold", ["not-analysed"])


@pytest.mark.parametrize(
    ("key", "code"),
    [
        ("type_only", "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import shop.web.views\n"),
        ("lazy", "def total():\n    import shop.web.views\n"),
        ("dynamic", "import importlib\nimportlib.import_module('shop.web.views')\n"),
    ],
)
def test_a_kind_of_import_counts_unless_it_is_turned_off(repo, check, broken, key, code):
    repo.commit(CLEAN | {CART: code})
    assert broken(NO_WEB) == [(CART, VIEWS)]
    assert broken(f"{NO_WEB}{key} = false") == []
    repo.write({CART: code + "import shop.web.views\n"})
    assert check(f"{NO_WEB}{key} = false").findings[0].line == code.count("\n") + 1


def test_a_computed_import_is_an_unknown_only_where_it_would_count(repo, check):
    repo.commit(CLEAN | {CART: "import importlib\ndef load(name):\n    importlib.import_module(name)\n"})
    assert [(unknown.path, unknown.line) for unknown in check(NO_WEB).unknowns] == [(CART, 3)]
    assert check(NO_WEB + "dynamic = false").unknowns == ()


def test_a_guess_fails_nothing_unless_the_rule_asks_for_it(repo, broken):
    view = "class Page:\n    def render_basket(self):\n        pass\n"
    repo.commit(CLEAN | {VIEWS: view, CART: "def total(page):\n    page.render_basket()\n"})
    calls = NO_WEB + 'edges = ["calls"]\n'
    assert broken(calls) == []
    assert broken(calls + "min_confidence = 0.1") == [(f"{CART}#total", f"{VIEWS}#Page.render_basket")]


def test_an_exemption_spares_its_edge_and_fails_once_it_is_unused(repo, check):
    rule = NO_WEB + f'exempt = [{{ from = "{CART}", to = "shop/web", because = "Until it moves." }}]'
    repo.commit(CLEAN | BAD)
    assert codes(check(rule)) == ("pass", [])
    repo.write(CLEAN)
    assert codes(check(rule)) == ("fail", ["unused-exemption"])


@pytest.mark.parametrize(
    "files",
    [
        {"domain/a.ts": "import { b } from '../web/b';\n", "web/b.ts": "export const b = 1;\n"},
        {
            "go.mod": "module mall\n",
            "domain/a.go": 'package domain\nimport "mall/web"\nvar A = web.B\n',
            "web/b.go": "package web\nvar B = 1\n",
        },
        {
            "domain/A.java": "package domain;\nclass A { web.B b = new web.B(); }\n",
            "web/B.java": "package web;\npublic class B {}\n",
        },
        {
            "domain/A.cs": "namespace Mall;\nclass A { B b = new B(); }\n",
            "web/B.cs": "namespace Mall;\npublic class B {}\n",
        },
    ],
    ids=["typescript", "go", "java", "c#"],
)
def test_one_rule_serves_every_language(repo, broken, files):
    repo.commit(files)
    assert broken('type = "layers"\nlayers = ["web", "domain"]') == [tuple(files)[-2:]]
    assert broken('type = "layers"\nlayers = ["domain", "web"]') == []


def test_a_file_that_is_run_for_its_name_is_no_orphan(repo, broken):
    repo.commit(dict.fromkeys(["conftest.py", "shop/__init__.py", "shop/__main__.py", "shop/old.py"], ""))
    assert broken('type = "no-orphans"\nin = ["**"]') == [("shop/old.py",)]


def test_an_import_whose_package_is_not_known_holds_the_rule_on_declared_packages(repo, check):
    repo.commit({"Shop.csproj": "<Project />", "Cart.cs": "using System;\nclass Cart {}\n"})
    assert codes(check('type = "declared-packages"')) == ("pass", [])
    repo.write({"Cart.cs": "using Acme.Billing;\nclass Cart {}\n"})
    assert codes(check('type = "declared-packages"')) == ("hold", ["rule-undecided"])


@pytest.mark.parametrize(
    ("package", "name", "code", "cause"),
    [
        ("pypi/yaml", "a.py", "import yaml", "supplied by pkg:pypi/pyyaml"),
        ("pypi/requests.adapters", "a.py", "from requests import adapters", "supplied by pkg:pypi/requests"),
        ("pypi/psycopg2", "a.py", "import psycopg2", "supplied by pkg:pypi/psycopg2-binary"),
        ("pypi/subprocess", "a.py", "from subprocess import run", "name import:subprocess"),
        ("npm/child_process", "a.ts", 'import { exec } from "node:child_process";', "standard library"),
        (
            "npm/@mui/material/Button",
            "a.js",
            'require("@mui/material/Button");',
            "name pkg:npm/@mui/material",
        ),
        ("golang/os/exec", "a.go", 'package a\nimport "os/exec"', "standard library"),
    ],
)
def test_a_misnamed_package_holds_only_once_judged_code_imports_it(repo, check, package, name, code, cause):
    rule = f'{PURE}to = ["pkg:{package}"]\n'
    repo.commit(CLEAN | {f"shop/web/{name}": f"{code}\n", "requirements.txt": "psycopg2-binary\n"})
    assert codes(check(rule)) == ("pass", [])
    repo.write({f"shop/domain/{name}": f"{code}\n"})
    verdict = check(rule)
    assert codes(verdict) == ("hold", ["rule-undecided"])
    assert cause in verdict.findings[0].message and verdict.findings[0].path == f"shop/domain/{name}"
    assert codes(check(rule + "allow_empty = true")) == ("pass", [])


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('type = "acyclic"\nwithin = ["shop/domain/*"]', "only files"),
        ('type = "acyclic"\nwithin = ["import:os"]\nallow_empty = true', "folders and modules"),
        ('type = "layers"\ncontainers = ["shop/domain/*"]\nlayers = ["a", "b"]', "no container"),
    ],
)
def test_a_rule_with_nothing_to_judge_yet_says_so(repo, check, keys, cause):
    repo.commit(CLEAN)
    verdict = check(keys)
    assert codes(verdict) == ("pass", ["rule-idle"]) and cause in verdict.findings[0].message


def test_any_real_package_may_be_forbidden_before_it_is_used(repo, broken):
    repo.commit(CLEAN | {CART: "import importlib.util, os\n"})
    names = ["pypi/jwt", "pypi/zope.interface", "npm/@mui/material", "npm/@mui/*", "golang/example.com/a/b"]
    names += ["pypi/importlib.metadata", "pypi/dataclasses", "npm/buffer", "golang/corp/lib"]
    assert broken(f"{PURE}to = {[f'pkg:{name}' for name in names]}") == []
