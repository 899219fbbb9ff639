"""Tells generated and vendored source from what a project's authors wrote."""

import re
from functools import lru_cache

from groundplan.extractors.languages.shared.manifests import Manifest, ManifestExtractor
from groundplan.extractors.languages.shared.paths import child, folder_of, upwards
from groundplan.extractors.project import Project
from groundplan.model.graph import Mark
from groundplan.model.patterns import lazy_pattern

_HEADER_BYTES = 2000
_NOTICE = lazy_pattern(
    rb"^\s*(?:#|//|/\*|\*|\"\"\")[^\n]*?(?:@generated\b|<auto-?generated"
    rb"|\bgenerated\b[^\n]*\bdo not (?:edit|modify)"
    rb"|\bdo not edit\b[^\n]*\bgenerated\b|\b(?:file|code) (?:is|was) (?:auto-?|automatically )generated)"
    rb"|^\W*generated (?:code|file) -+ do not edit",
    re.IGNORECASE | re.MULTILINE,
)
_GENERATED_PATH = lazy_pattern(
    r"(?:_pb2(?:_grpc)?\.pyi?|\.pb(?:\.gw)?\.go|_pb\.(?:d\.ts|js)|[.-]min\.js)$"
    r"|\.(?:g|g\.i|[Dd]esigner|generated)\.cs$"
    r"|(?:^|/)(?:__generated__|generated-sources)/"
)
_VENDORED_PATH = lazy_pattern(
    r"(?:^|/)(?:_?vendor(?:ed)?|third[_-]?party|node_modules|bower_components|wwwroot/lib|site-packages|\.yarn)/"
)
_ATTRIBUTE = lazy_pattern(r"([-!]?)linguist-(generated|vendored)(=false)?")
_MINIFIED_LINE = 500


class Attributes(Manifest, frozen=True, kw_only=True):
    """The lines of a .gitattributes file that set or clear a mark: the pattern, the mark, and which."""

    rules: tuple[tuple[str, Mark, bool], ...] = ()


def _read_attributes(text: str) -> Attributes:
    lines = [words for line in text.splitlines() if (words := line.split()) and not words[0].startswith("#")]
    return Attributes(
        rules=tuple(
            (pattern, Mark(found[2]), not (found[1] or found[3]))
            for pattern, *attributes in lines
            for found in filter(None, map(_ATTRIBUTE.match, attributes))
        )
    )


GIT_ATTRIBUTES = ManifestExtractor(Attributes, _read_attributes)


def has_generator_notice(source: bytes) -> bool:
    header = source[:_HEADER_BYTES]
    return b"generated" in header.lower() and _NOTICE.search(header) is not None


def is_minified(source: bytes) -> bool:
    """Most of it is on very long lines, and those hold code rather than one long string."""
    long_lines = [line for line in source.split(b"\n") if len(line) > _MINIFIED_LINE]
    length = sum(map(len, long_lines))
    return length * 2 > len(source) and sum(line.count(b"(") for line in long_lines) * 200 > length


def provenance(project: Project, path: str, has_notice: bool) -> list[Mark]:
    """.gitattributes has the last word, as it does on GitHub."""
    marks = {
        Mark.GENERATED: has_notice or _GENERATED_PATH.search(path) is not None,
        Mark.VENDORED: _VENDORED_PATH.search(path) is not None,
    }
    for folder in reversed(upwards(folder_of(path))):
        attributes: Attributes | None = project.facts("gitattributes", child(folder, ".gitattributes"))
        for pattern, mark, is_set in attributes.rules if attributes else ():
            if _glob(pattern).search(path[len(folder) :].lstrip("/")):
                marks[mark] = is_set
    return [mark for mark, is_set in marks.items() if is_set]


@lru_cache(maxsize=1024)
def _glob(pattern: str) -> re.Pattern[str]:
    from pathspec import PathSpec  # Few projects need it, and it is slow to import.

    try:
        compiled = next(iter(PathSpec.from_lines("gitignore", [pattern]).patterns), None)
    except ValueError:
        compiled = None  # Git ignores a pattern that it cannot read.
    return getattr(compiled, "regex", None) or re.compile("(?!)")
