import json

import pytest

from groundplan.model.graph import Mark, Trait
from tests.languages.edges import Built, check_edges


def imports(repo, files, importer):
    built = Built(repo, {p: c if isinstance(c, str | bytes) else json.dumps(c) for p, c in files.items()})
    return (
        built,
        built.targets("imports", importer),
        {gap.name for path, gap in built.gaps if path == importer},
    )


def test_relative_specifiers_follow_the_rules_of_their_importer(repo):
    check_edges(
        repo,
        """
        // file: a.ts
        import "./both.js"; // imports: both.ts
        import "./typed"; // imports: typed.js, typed.d.ts
        import "./old.cjs"; // imports: old.cts
        import "./folder/"; // imports: folder/index.tsx
        import "./folder"; // imports: folder.ts
        import data from "./data.json" with { type: "json" }; // imports: data.json
        import logo from "./logo.svg?url"; // imports: logo.svg
        import "./gone"; // imports: nothing; unknown: gone
        import "../outside"; // imports: nothing; unknown: outside
        import "node:test"; // imports: nothing; unknown: nothing
        import "fs/promises"; // imports: nothing; unknown: nothing
        import "@/unmapped"; // imports: nothing; unknown: unmapped
        export type * from "./both"; // imports: both.ts
        import(process.env.PLUGIN); // unknown: *
        // file: b.js
        require("./both"); // imports: both.js
        require("./typed"); // imports: typed.js
        // file: both.ts
        // file: both.js
        // file: typed.js
        // file: typed.d.ts
        // file: old.cts
        // file: folder.ts
        // file: folder/index.tsx
        // file: data.json
        // file: logo.svg
        """,
    )


@pytest.mark.parametrize(
    ("code", "traits"),
    [
        ('import { A } from "./b"', ()),
        ('import type from "./b"', ()),
        ('import { type A, B } from "./b"', ()),
        ('import type { A } from "./b"', (Trait.TYPE_ONLY,)),
        ('import { type A } from "./b"', (Trait.TYPE_ONLY,)),
        ('export type * from "./b"', (Trait.TYPE_ONLY,)),
        ('let a: import("./b").A', (Trait.TYPE_ONLY,)),
        ('import("./b")', (Trait.DYNAMIC,)),
        ('const f = () => import("./b")', (Trait.DYNAMIC, Trait.LAZY)),
        ('function f() { require("./b") }', (Trait.LAZY,)),
    ],
)
def test_an_import_says_how_it_loads(repo, code, traits):
    built = Built(repo, {"a.ts": code, "b.ts": "export class A {}"})
    assert [edge.evidence[0].traits for edge in built.edges if edge.kind == "imports"] == [traits]
    assert built.diagnostics == []


def test_exports_lead_to_definitions_in_both_module_systems(repo):
    check_edges(
        repo,
        """
        // file: main.ts
        import whole, { extra } from "./whole";
        import anonymous, { looped, absent } from "./ring";
        import Legacy = require("./legacy");
        whole(); // calls: whole.js#create
        extra(); // calls: whole.js#extra
        anonymous(); // calls: ring.ts#default
        looped(); // calls: ring2.ts#looped
        absent(); // calls: nothing; unknown: absent
        new Legacy().run(); // calls: legacy.ts#Legacy, legacy.ts#Legacy.run
        require("./app").listen(); // calls: app.js#app.listen
        require("./relay").extra(); // calls: whole.js#extra
        // file: whole.js
        exports = module.exports = create;
        exports.extra = function () {};
        function create() {}
        // file: relay.js
        module.exports = { ...require("./whole") };
        // file: app.js
        var app = exports = module.exports = {};
        app.listen = function () { this.boot(); }; // calls: #app.boot
        app.boot = function () {};
        // file: ring.ts
        export * from "./ring2";
        export default function () {}
        // file: ring2.ts
        export * from "./ring";
        export function looped() {}
        // file: legacy.ts
        class Legacy { run() {} }
        export = Legacy;
        """,
    )


def test_paths_are_relative_to_the_configuration_that_states_them(repo):
    files = {
        "package.json": {"workspaces": ["tools/*"]},
        "tools/tsconfig/package.json": {"name": "@shop/tsconfig"},
        "tools/tsconfig/base.json": {
            "compilerOptions": {"paths": {"@lib/*": ["../../lib/*"], "~/*": ["${configDir}/src/*"]}}
        },
        "app/tsconfig.json": {"extends": ["@tsconfig/node20", "@shop/tsconfig/base.json"]},
        "app/src/a.ts": 'import "@lib/money"; import "~/b"',
        "app/src/b.ts": "",
        "lib/money.ts": "",
    }
    built, found, gaps = imports(repo, files, "app/src/a.ts")
    assert (found, gaps, built.diagnostics) == ({"lib/money.ts", "app/src/b.ts"}, set(), [])


def test_package_maps_choose_by_condition_and_can_forbid(repo):
    exports = {".": {"require": "./c.cjs", "import": "./m.mjs"}, "./*": "./*.js", "./secret": None}
    files = {
        "package.json": {
            "name": "kit",
            "exports": exports,
            "imports": {"#db/*": "./db/*.js", "#id": "nanoid"},
        },
        "a.mjs": 'import "kit"; import "kit/open"; import "kit/secret"; import "#db/pg"; import "#id"',
        "b.cjs": 'require("kit")',
    } | dict.fromkeys(["c.cjs", "m.mjs", "open.js", "secret.js", "db/pg.js"], "")
    built, found, gaps = imports(repo, files, "a.mjs")
    assert (found, gaps) == ({"m.mjs", "open.js", "db/pg.js", "pkg:npm/nanoid"}, {"secret"})
    assert built.targets("imports", "b.cjs") == {"c.cjs"}


def test_only_a_linked_package_of_the_repository_stands_for_a_dependency(repo):
    dependencies = {
        "ui": "^1.0.0",
        "old": "^1.0.0",
        "sample": "1",
        "near": "file:../../near",
        "x": "npm:real@2",
    }
    files = {
        "package.json": {"workspaces": {"packages": ["packages/*", "!packages/sample"]}},
        "packages/app/package.json": {"dependencies": dependencies},
        "packages/app/a.js": "".join(f'import "{name}";' for name in dependencies),
        "packages/ui/package.json": {"name": "ui", "version": "1.2.0", "main": "dist/main.js"},
        "packages/old/package.json": {"name": "old", "version": "2.0.0"},
        "packages/sample/package.json": {"name": "sample", "version": "1.0.0"},
    } | dict.fromkeys(
        ["packages/ui/src/main.ts", "packages/old/index.js", "packages/sample/index.js", "near/index.js"], ""
    )
    outside = {"pkg:npm/old", "pkg:npm/sample", "pkg:npm/real"}
    assert imports(repo, files, "packages/app/a.js")[1] == {
        "packages/ui/src/main.ts",
        "near/index.js",
        *outside,
    }


@pytest.mark.parametrize(
    ("manifests", "named"),
    [
        ({"tsconfig.json": '{"compilerOptions": {'}, {"tsconfig.json"}),
        ({"tsconfig.json": "[" * 100_000}, {"tsconfig.json"}),
        ({"tsconfig.json": {"extends": "./gone.json"}}, {"tsconfig.json"}),
        (
            {"tsconfig.json": {"extends": "./tsconfig.b"}, "tsconfig.b.json": {"extends": "./tsconfig.json"}},
            {"tsconfig.json", "tsconfig.b.json"},
        ),
        ({"package.json": '{"name": '}, {"package.json"}),
        (
            {
                "pnpm-workspace.yaml": "packages: [",
                "p/package.json": {"name": "lib"},
                "q/package.json": {"name": "lib"},
            },
            {"pnpm-workspace.yaml"},
        ),
    ],
)
def test_a_bad_manifest_is_named_and_what_it_settles_is_unknown(repo, manifests, named):
    files = manifests | {"src/a.ts": 'import "lib/slug"; import "./b"', "src/b.ts": ""}
    built, found, gaps = imports(repo, files, "src/a.ts")
    assert {d.path for d in built.diagnostics if d.code == "bad-manifest"} == named
    assert (found, gaps) == ({"src/b.ts"}, {"slug"})


def test_a_cycle_of_references_is_named(repo):
    files = {f"{a}/tsconfig.json": {"references": [{"path": f"../{b}"}]} for a, b in ("ab", "ba")}
    built, _, _ = imports(repo, files | {"a/x.ts": 'import "x"'}, "a/x.ts")
    assert {d.path for d in built.diagnostics if "cycle" in d.message} == set(files)


def test_a_minified_bundle_is_skipped_with_a_diagnostic(repo):
    built = Built(repo, {"bundle.js": "function a(b){return c(b)}" * 500})
    assert [d.code for d in built.diagnostics] == ["minified"]
    assert {node.id: node.marks for node in built.nodes.values()} == {"bundle.js": (Mark.GENERATED,)}


def test_a_configuration_extends_a_json_file_of_any_name(repo):
    built = check_edges(repo, """
        // file: tsconfig.json
        {"extends": "./tooling/base"}
        // file: tooling/base.json
        {"compilerOptions": {"paths": {"~/*": ["../src/*"]}}, }
        // file: data/other.json
        {"extends": not a configuration
        // file: src/tax.ts
        // file: src/main.ts
        import "~/tax" // imports: src/tax.ts
    """)  # fmt: skip
    assert not [d for d in built.diagnostics if d.code == "bad-manifest"]


def test_workers_and_mocks_load_modules(repo):
    built = check_edges(repo, """
        // file: job.ts
        // file: main.ts
        new Worker(new URL("./job.ts", import.meta.url)) // imports: job.ts
        new URL("./data/", import.meta.url) // imports: nothing; unknown: nothing
        await vi.importActual<typeof import("./job")>("./job") // imports: job.ts
        await original<typeof import("./job")>()
    """)  # fmt: skip
    assert not built.diagnostics


def test_a_base_configuration_whose_settings_come_too_late_leaves_unknowns(repo):
    late = "// note\n" * 1000 + '{"compilerOptions": {"baseUrl": "src"}}'
    files = {"tsconfig.json": '{"extends": "./base.json"}', "base.json": late, "src/tax.ts": ""}
    built = Built(repo, files | {"main.ts": 'import "tax"'})
    assert built.targets("imports", "main.ts") == set()
    assert ["base.json" in gap.reason for _, gap in built.gaps] == [True]


def test_references_are_followed_to_any_depth(repo):
    link = '{"files": [], "references": [{"path": "%s"}]}'
    files = {f"c/tsconfig.{n}.json": link % f"tsconfig.{n + 1}.json" for n in range(210)} | {
        "tsconfig.json": link % "c/tsconfig.0.json",
        "c/tsconfig.210.json": '{"include": [".."], "compilerOptions": {"paths": {"far": ["../b.ts"]}}}',
        "a.ts": 'import "far";',
        "b.ts": "",
    }
    assert Built(repo, files).targets("imports", "a.ts") == {"b.ts"}


def test_a_referenced_configuration_that_is_not_read_leaves_unknowns(repo):
    files = {
        "tsconfig.json": '{"files": [], "references": [{"path": "app.json"}]}',
        "app.json": "{" + " " * 8000 + '"compilerOptions": {"paths": {"far": ["./b.ts"]}}}',
        "a.ts": 'import "far";',
    }
    built = Built(repo, files)
    assert built.targets("imports", "a.ts", at_least=0) == set()
    assert [gap.name for _, gap in built.gaps] == ["far"]
