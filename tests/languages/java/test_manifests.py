import pytest

from tests.languages.edges import Built

USE = "app/src/main/java/app/Use.java"
OLD, NEW = (f"{module}/src/main/java/lib/Tool.java" for module in ("old", "new"))
SOURCES = {
    OLD: "package lib; public class Tool {}",
    NEW: "package lib; public class Tool {}",
    USE: "package app;\nimport lib.Tool;\nimport com.acme.widgets.Widget;\nclass Use {}",
}
WIDGETS = "pkg:maven/com.acme/widgets"
SETTINGS = "include 'app', 'old', 'new', 'mid'\n"


def pom(artifact, *dependencies, parent="", more=""):
    listed = "".join(
        "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><scope>{}</scope></dependency>".format(
            *f"{dependency}:".split(":")
        )
        for dependency in dependencies
    )
    inherited = parent and f"<parent><groupId>g</groupId><artifactId>{parent}</artifactId></parent>"
    return (
        f"<project>{inherited}<groupId>g</groupId><artifactId>{artifact}</artifactId>"
        f"<dependencies>{listed}</dependencies>{more}</project>"
    )


MAVEN = {"old/pom.xml": pom("old"), "new/pom.xml": pom("new")}
BUILDS = {
    "maven": MAVEN | {"app/pom.xml": pom("app", "g:new", "com.acme:widgets")},
    "maven parent and properties": MAVEN
    | {
        "pom.xml": pom(
            "root", "${project.groupId}:new", "${maker}:widgets",
            more="<properties><maker>com.acme</maker></properties>",
        ),
        "app/pom.xml": pom("app", parent="root"),
    },
    "maven transitive": MAVEN
    | {
        "app/pom.xml": pom("app", "g:mid"),
        "mid/pom.xml": pom("mid", "g:old:test", "g:new", "com.acme:widgets"),
    },
    "maven in Latin-1": MAVEN
    | {
        "app/pom.xml": b'<?xml version="1.0" encoding="ISO-8859-1"?>'
        + pom("app", "g:new", "com.acme:widgets", more="<name>Café</name>").encode("latin-1")
    },
    "groovy": {
        "settings.gradle": SETTINGS,
        "app/build.gradle": "dependencies {\n // api project(':old')\n implementation project(':new')\n"
        " implementation group: 'com.acme', name: 'widgets'\n}",
    },
    "kotlin with a catalog": {
        "settings.gradle.kts": 'include(":app", ":old",\n":tools")\n'
        'project(":tools").projectDir = file("new")',
        "gradle/libs.versions.toml": '[libraries]\nacme-widgets = { module = "com.acme:widgets" }',
        "app/build.gradle.kts": "dependencies { api(projects.tools); api(libs.acme.widgets) }",
    },
    "gradle transitive": {
        "settings.gradle": SETTINGS,
        "build.gradle": "subprojects { dependencies { implementation 'com.acme:widgets:1' } }",
        "app/build.gradle": "dependencies { implementation project(':mid') }",
        "mid/build.gradle": "dependencies { implementation project(':old'); api project(':new') }",
    },
    "gradle convention plugin": {
        "settings.gradle": SETTINGS,
        "buildSrc/src/main/groovy/usual.gradle": 'dependencies { api "com.acme:widgets:$version" }',
        "app/build.gradle": "plugins { id 'usual' }\ndependencies { api project(path: ':new') }",
    },
    "gradle applied script": {
        "settings.gradle": SETTINGS,
        "gradle/usual.gradle": "dependencies { api 'com.acme:widgets:1' }",
        "app/build.gradle": 'apply from: "$rootDir/gradle/usual.gradle"\n'
        'dependencies { api project(":new") }',
    },
}  # fmt: skip
BROKEN = {
    "malformed pom": ("app/pom.xml", MAVEN | {"app/pom.xml": "<project><dependencies>"}),
    "not a pom": ("app/pom.xml", MAVEN | {"app/pom.xml": "<html/>"}),
    "malformed parent": ("pom.xml", MAVEN | {"pom.xml": "<", "app/pom.xml": pom("app", parent="root")}),
    "cyclic parents": (
        "app/pom.xml",
        MAVEN | {"pom.xml": pom("root", parent="app"), "app/pom.xml": pom("app", "g:new", parent="root")},
    ),
    "cyclic modules": (
        "app/pom.xml",
        MAVEN | {"app/pom.xml": pom("app", "g:new", more="<modules><module>.</module></modules>")},
    ),
    "malformed script": (
        "app/build.gradle",
        {"settings.gradle": SETTINGS, "app/build.gradle": "dependencies {"},
    ),
    "malformed settings": ("settings.gradle", {"settings.gradle": "include('app'", "app/build.gradle": ""}),
    "malformed catalog": (
        "gradle/libs.versions.toml",
        {
            "gradle/libs.versions.toml": "[libraries]\na = 1",
            "app/build.gradle": "dependencies { api libs.a }",
        },
    ),
}


@pytest.mark.parametrize("manifests", BUILDS.values(), ids=BUILDS)
def test_the_build_decides_which_module_and_artifact_an_import_means(repo, manifests):
    built = Built(repo, SOURCES | manifests)
    assert built.targets("imports", USE, at_least=0.95) == built.targets("imports", USE) == {NEW, WIDGETS}
    assert (built.diagnostics, built.gaps) == ([], [])


@pytest.mark.parametrize(("culprit", "manifests"), BROKEN.values(), ids=BROKEN)
def test_a_bad_manifest_is_named_and_its_imports_are_unknowns(repo, culprit, manifests):
    built = Built(repo, SOURCES | manifests)
    assert (culprit, "bad-manifest") in {(d.path, d.code) for d in built.diagnostics}
    assert built.targets("imports", USE) == set()
    reasons = {gap.name: gap.reason for path, gap in built.gaps if path == USE}
    assert reasons.keys() == {"Tool", "Widget"}
    assert culprit in reasons["Widget"]


def test_properties_and_entities_that_expand_without_end_are_cut_short(repo):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    files = {
        "app/pom.xml": pom("app", "${a}:x", more="<properties><a>${a}${a}${a}${a}</a></properties>"),
        "new/pom.xml": f'<!DOCTYPE project [<!ENTITY e0 "x">{entities}]><project>&e10;</project>',
    }
    assert [d.path for d in Built(repo, SOURCES | files).diagnostics] == ["new/pom.xml"]


@pytest.mark.parametrize(("depth", "length", "is_read"), [(8, 300, True), (9, 300, False), (8, 301, False)])
def test_a_property_that_is_not_filled_in_leaves_an_unknown(repo, depth, length, is_read):
    artifact = "guava".rjust(length, "-")
    chain = "".join(f"<p{n}>${{p{n - 1}}}</p{n}>" for n in range(2, depth + 1))
    properties = f"<properties><p1>{artifact}</p1>{chain}</properties>"
    files = {
        "pom.xml": pom("app", f"org.guava:${{p{depth}}}", more=properties),
        "A.java": "import org.guava.B;",
    }
    built = Built(repo, files)
    assert built.targets("imports", "A.java") == ({f"pkg:maven/org.guava/{artifact}"} if is_read else set())
    assert ["pom.xml would have placed" in gap.reason for _, gap in built.gaps] == [True] * (not is_read)


def test_maven_may_name_its_own_source_folders(repo):
    folders = "<build><sourceDirectory>code</sourceDirectory>"
    folders += "<testSourceDirectory>checks</testSourceDirectory></build>"
    built = Built(
        repo,
        {
            "pom.xml": pom("app", more=folders),
            "code/test/A.java": "class A {}",
            "checks/B.java": "class B {}",
        },
    )
    assert [node.id for node in built.nodes.values() if "test-code" in node.marks] == ["checks/B.java"]
