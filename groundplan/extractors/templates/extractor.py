"""Finds the names that a template may take from code. What it is given is not known, so each is a gap."""

from bisect import bisect_right
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterator
from itertools import accumulate

from msgspec import Struct

from groundplan.extractors.project import Project
from groundplan.extractors.protocol import Extraction
from groundplan.extractors.slices import SliceBuilder
from groundplan.extractors.templates.registration import TEMPLATE_USE
from groundplan.model.patterns import lazy_pattern

# No expression runs past the next opener, which keeps the search linear where one is never closed.
_EXPRESSION = lazy_pattern(
    r"(?s)\{\{(?P<value>(?:(?!\{\{).)*?)\}\}"
    r"|\{%[-+]?\s*+(?P<tag>\w*+)(?P<arguments>(?:(?!\{%).)*?)%\}"
    r"|<%(?P<script>(?:(?!<%).)*?)%>"
    r"|[$*#]\{(?P<bean>[^{}]*+)\}"
    r"""|\s(?:\[[\w.(@)-]++\]|\([\w.-]++\)|\*\w++)="(?P<binding>[^"]*+)\""""
    r"|(?<![\w.])@(?P<razor>\(?[A-Za-z_][\w.?]*+\(?)"
)
# A text in quotes is matched only to be passed over.
_NAME = lazy_pattern(
    r""""[^"\n]*+"|'[^'\n]*+'|(?P<before>[.|]\s*+)?(?<![\w$])(?P<name>[^\W\d]\w*+)(?P<call>\()?"""
)
_OWN_TAGS = frozenset(
    """autoescape block blocktrans blocktranslate call comment csrf_token cycle elif else empty extends filter
    for from if import include load macro plural raw set spaceless static trans translate url verbatim with
    """.split()
)
_ANGULAR, _RAZOR = (".component.html",), (".cshtml", ".razor")


class Template(Struct, frozen=True):
    """The first line of each name."""

    sure: dict[str, int]  # Members, calls, filters and tags.
    bare: dict[str, int]  # Variables, which are symbols only where a class stands behind the template.
    razor: dict[str, int]  # After an `@`, which means something else in most files.


class TemplateExtractor:
    facts_type = Template

    def extract(self, source: bytes) -> Extraction[Template]:
        is_wide = source.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
        text = source.decode("utf-16" if is_wide else "utf-8-sig", "replace")
        line_ends = list(accumulate(len(line) + 1 for line in text.split("\n")))
        template = Template({}, {}, {})
        for names, name, position in _uses(text, template):
            names.setdefault(name, bisect_right(line_ends, position) + 1)
        return Extraction(template, {})

    def resolver(self, project: Project) -> Callable[[str, Template, SliceBuilder], None]:
        return _add_gaps


def _uses(text: str, template: Template) -> Iterator[tuple[dict[str, int], str, int]]:
    """Each name, with the table that it belongs in and its place in the text."""
    for expression in _EXPRESSION.finditer(text):
        tag, kind = expression["tag"], expression.lastgroup or ""
        if tag and tag not in _OWN_TAGS and not tag.startswith("end"):
            yield template.sure, tag, expression.start("tag")
        for found in _NAME.finditer(text, *expression.span(kind)):
            if name := found["name"]:
                is_sure = found["before"] or found["call"]
                names = template.razor if kind == "razor" else template.sure if is_sure else template.bare
                yield names, name, found.start("name")
                if kind == "bean" and found["before"]:
                    # Java's engines read `order.total` through its getter.
                    for verb in ("get", "is"):
                        yield names, verb + name[0].upper() + name[1:], found.start("name")


def _add_gaps(path: str, template: Template, out: SliceBuilder) -> None:
    own = template.bare if path.endswith(_ANGULAR) else template.razor if path.endswith(_RAZOR) else {}
    for name, line in (*template.sure.items(), *own.items()):
        out.add_gap(path, name, f"{TEMPLATE_USE} `{name}`, and what it is given is not known", line)


EXTRACTOR = TemplateExtractor()
