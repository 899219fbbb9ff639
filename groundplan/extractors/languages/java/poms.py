"""Reads what one pom.xml states."""

from xml.etree.ElementTree import Element

from msgspec import field

from groundplan.extractors.languages.nominal.manifests import read_xml
from groundplan.extractors.languages.shared.manifests import Manifest

Dependency = tuple[str, str, bool]  # The group, the artifact, and whether dependents get it too.


class Pom(Manifest, frozen=True, kw_only=True):
    group: str = ""
    artifact: str = ""
    parent: tuple[str, str, str] | None = None  # Its group, its artifact and its relative path.
    properties: dict[str, str] = field(default_factory=dict)
    dependencies: tuple[Dependency, ...] = ()
    modules: tuple[str, ...] = ()
    sources: str = ""
    test_sources: str = ""


def _text(element: Element, path: str) -> str:
    return (element.findtext(path) or "").strip()


def read_pom(source: bytes) -> Pom:
    root = read_xml(source, "project")
    parent = _text(root, "parent/groupId"), _text(root, "parent/artifactId")
    relative = root.findtext("parent/relativePath", "..").strip()
    sections = [root, *root.iterfind("profiles/profile")]
    return Pom(
        group=_text(root, "groupId") or parent[0],
        artifact=_text(root, "artifactId"),
        parent=(*parent, relative) if parent[1] else None,
        properties={p.tag: (p.text or "").strip() for p in root.iterfind("properties/*")},
        dependencies=tuple(
            (_text(d, "groupId"), _text(d, "artifactId"), _text(d, "scope") in ("", "compile"))
            for section in sections
            for d in section.iterfind("dependencies/dependency")
        ),
        modules=tuple(_text(m, ".") for section in sections for m in section.iterfind("modules/module")),
        sources=_text(root, "build/sourceDirectory"),
        test_sources=_text(root, "build/testSourceDirectory"),
    )
