"""Reads what one MSBuild file states."""

import re

from groundplan.extractors.languages.csharp.facts import STATIC
from groundplan.extractors.languages.nominal.manifests import read_xml
from groundplan.extractors.languages.shared.manifests import Manifest

# Where packages.config is used, a project names each assembly under packages/NAME.VERSION/.
_RESTORED = re.compile(r"packages/([\w.-]+?)\.\d+\.\d+[\w.+-]*/")


class MsBuildFile(Manifest, frozen=True, kw_only=True):
    references: tuple[str, ...] = ()
    conditional: tuple[str, ...] = ()  # Those of the references that may not hold.
    packages: tuple[str, ...] = ()
    assemblies: tuple[str, ...] = ()
    usings: tuple[str, ...] = ()  # As in a source file's list.
    sources: tuple[str, ...] = ()
    imports: tuple[str, ...] = ()


def read_msbuild(source: bytes) -> MsBuildFile:
    root = read_xml(source, "Project")

    def included(*paths: str) -> tuple[str, ...]:
        lists = [item.get("Include", "") for path in paths for item in root.iterfind(f".//{path}")]
        return tuple(
            filter(None, (name.strip().replace("\\", "/") for each in lists for name in each.split(";")))
        )

    hints = "\n".join(hint.text or "" for hint in root.iterfind(".//HintPath")).replace("\\", "/")
    usings: list[str] = []
    for item in root.iterfind(".//Using[@Include]"):
        usings += (
            item.get("Alias") or STATIC * (item.get("Static", "").lower() == "true"),
            item.attrib["Include"],
        )
    return MsBuildFile(
        references=included("ProjectReference"),
        conditional=included("ProjectReference[@Condition]", "*[@Condition]//ProjectReference"),
        packages=(*included("PackageReference", "GlobalPackageReference"), *_RESTORED.findall(hints)),
        assemblies=tuple(name.partition(",")[0] for name in included("Reference")),
        usings=tuple(usings),
        sources=included("Compile"),
        imports=tuple(
            item.attrib["Project"].replace("\\", "/") for item in root.iterfind(".//Import[@Project]")
        ),
    )
