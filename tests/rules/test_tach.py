"""tach.toml runs unchanged. tach 0.35 faults the same files as are expected here."""

import pytest

from groundplan.queries.rules.rulebook import RulesError
from tests.rules.test_base import codes

CODE = {
    "app/__init__.py": "",
    "app/web.py": "",
    "app/db.py": "",
    "app/core/__init__.py": "public = private = secret = 1\n",
    "app/core/jobs.py": "",
}


def module(name, *keys):
    return "\n".join(["[[modules]]", f'path = "app.{name}"', *keys, ""])


ALONE = module("web", "depends_on = []") + module("core") + module("db")
FACE = module("web") + module("core") + '[[interfaces]]\nexpose = ["pub.*"]\nfrom = ["app.core"]\n'
LAYERS = module("web", 'layer = "a"') + module("core", 'layer = "b"') + module("db", 'layer = "c"')
# The configuration, the code of app/web.py, and whether that breaks it.
CASES = [
    (ALONE, "import app.db", True),
    (ALONE.replace("[]", '["app.db"]'), "import app.db", False),
    (ALONE.replace("[]", '[{ path = "app.db", deprecated = true }]'), "import app.db", False),
    (ALONE + "utility = true\n", "import app.db", False),
    (ALONE.replace("depends_on = []", 'cannot_depend_on = ["app.db"]'), "from . import db", True),
    ("exact = true\n" + ALONE.replace("[]", '["app.db"]'), "import app", True),
    (ALONE, "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import app.db", False),
    ('layers = ["a", "b", "c"]\n' + LAYERS, "import app.db", False),
    ('layers = ["c", "b", "a"]\n' + LAYERS, "import app.db", True),
    ('layers = ["a", { name = "b", closed = true }, "c"]\n' + LAYERS, "import app.db", True),
    (FACE, "from app.core import public", False),
    (FACE, "from app.core import public, private", True),
    (ALONE, "# tach-ignore(Until it moves.)\nimport app.db", False),
    (ALONE, "from app import db, core  # tach-ignore db", True),
    (ALONE.replace("[]", '["app.core"]'), "from app import db, core  # tach-ignore db", False),
    (ALONE, "from app.core import public, private  # tach-ignore private", True),
    (FACE, "from app.core import public, private  # tach-ignore private", False),
    (FACE, "from .core import public, private  # tach-ignore private", False),
    (FACE, "from app.core import secret, private  # tach-ignore private", True),
    (FACE, "from app.core import (\n    public,\n    private,  # tach-ignore\n)", False),
    (FACE, "from app.core import (\n    secret,\n    private,  # tach-ignore\n)", True),
]


@pytest.mark.parametrize(("config", "code", "is_broken"), CASES, ids=range(len(CASES)))
def test_the_verdict_is_tach_s(repo, check, config, code, is_broken):
    repo.commit(CODE | {"tach.toml": config, "app/web.py": f"{code}\n"})
    verdict = check(config_path="tach.toml")
    assert {f.path for f in verdict.findings if f.result != "pass"} == (
        {"app/web.py"} if is_broken else set()
    )


def test_an_import_of_another_distribution_is_not_judged(repo, check):
    config = (
        'source_roots = ["a/src", "b/src"]\nmodules = [{ paths = ["web", "db", "log"], depends_on = [] }]\n'
    )
    code = {"a/src/web.py": "import db\n", "a/src/log.py": "", "b/src/db.py": ""}
    repo.commit(code | {"tach.toml": config})
    assert check(config_path="tach.toml").result == "fail"
    repo.write({"b/pyproject.toml": '[project]\nname = "db"\n'})
    assert check(config_path="tach.toml").result == "pass"


def test_an_option_that_could_fail_tach_holds(repo, check):
    config = ALONE + '[rules]\nrequire_ignore_directive_reasons = "error"\n'
    repo.commit(CODE | {"tach.toml": config, "app/web.py": "import app.db  # tach-ignore(Old.)\n"})
    assert codes(check(config_path="tach.toml")) == ("pass", [])
    repo.write({"app/web.py": "import app.db  # tach-ignore\n"})
    assert codes(check(config_path="tach.toml")) == ("hold", ["option-not-supported"])


@pytest.mark.parametrize(
    "option", ["include_string_imports = true\n", 'rules = { require_ignore_directive_reasons = "error" }\n']
)
def test_removing_an_option_that_no_rule_stands_for_holds(repo, check, option):
    base = repo.commit(CODE | {"tach.toml": option + ALONE})
    repo.write({"tach.toml": ALONE})
    assert codes(check(config_path="tach.toml", base=base)) == ("hold", ["rule-loosened"])


def test_init_converts_it_into_rules_that_find_the_same(repo, check):
    repo.commit(CODE | {"tach.toml": FACE, "app/web.py": "from app.core import private\n"})
    repo.ask("init")
    (finding,) = check().findings
    assert check(config_path="tach.toml").findings == (finding,)


def rooted(roots, *modules):
    return f"source_roots = {roots}\nmodules = [{{ paths = {list(modules)}, depends_on = [] }}]\n"


@pytest.mark.parametrize("package", ["", "mall."])
def test_an_import_that_only_a_wildcard_root_supplies_holds_and_the_advice_mends_it(repo, check, package):
    web, db = f"{package}web", f"{package}db"
    files = {f"libs/a/{web.replace('.', '/')}.py": "import os\n", f"libs/b/{db.replace('.', '/')}.py": ""}
    repo.commit(files | {"tach.toml": rooted(["libs/*"], web, db), "libs/README.md": ""})
    assert codes(check(config_path="tach.toml")) == ("pass", [])
    repo.write({min(files): f"from {db} import rows\n"})
    verdict = check(config_path="tach.toml")
    assert codes(verdict) == ("hold", ["option-not-supported"])
    assert f"{db}.rows at {min(files)}:1" in verdict.findings[0].message
    assert 'source_roots = ["libs/a", "libs/b"]' in verdict.findings[0].message
    repo.write({"tach.toml": rooted(["libs/a", "libs/b"], web, db)})
    assert codes(check(config_path="tach.toml")) == ("fail", ["rule-broken"])


def test_under_a_wildcard_root_an_import_that_is_followed_is_judged(repo, check):
    code = {f"libs/a/{path}": text for path, text in (CODE | {"app/web.py": "import app.db\n"}).items()}
    repo.commit(code | {"tach.toml": rooted(["libs/*"], "app.web", "app.db")})
    assert codes(check(config_path="tach.toml")) == ("fail", ["rule-broken"])


def test_roots_in_pyproject_hold_in_the_same_way_and_init_finds_them(repo, check):
    config = "[tool.tach]\n" + rooted(["a", "b"], "web", "db")
    repo.commit({"a/web.py": "import db\n", "b/db.py": "", "pyproject.toml": config})
    assert codes(check(config_path="pyproject.toml")) == ("hold", ["option-not-supported"])
    assert repo.ask("init")["converted"] == "pyproject.toml"


def test_a_dependency_is_not_called_unused_when_its_import_is_not_followed(repo, check):
    modules = 'modules = [{ path = "web", depends_on = ["db"] }, { path = "db" }]'
    config = f'source_roots = ["libs/*"]\nexact = true\n{modules}\n'
    repo.commit({"libs/a/web.py": "import db\n", "libs/b/db.py": "", "tach.toml": config})
    assert codes(check(config_path="tach.toml")) == ("hold", ["option-not-supported"] * 2)


def test_a_root_with_braces_is_refused(repo, check):
    repo.commit(CODE | {"tach.toml": rooted([".", "{a,b}/src"], "app.web")})
    with pytest.raises(RulesError, match="has braces"):
        check(config_path="tach.toml")


def test_a_module_without_a_path_is_a_mistake(repo, check):
    repo.commit(CODE | {"tach.toml": ALONE + "[[modules]]\ndepends_on = []\n"})
    with pytest.raises(RulesError, match="needs a path"):
        check(config_path="tach.toml")
