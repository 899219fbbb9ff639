"""Gives JavaScript the types that its JSDoc comments state."""

from itertools import takewhile

from tree_sitter import Node

from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Op
from groundplan.extractors.languages.shared.recorder import Recorder
from groundplan.extractors.languages.typescript.facts import ALIASED_TYPE
from groundplan.extractors.languages.typescript.jsdoc import Tag, parse_type, read_imports, read_tags
from groundplan.extractors.languages.typescript.walk_types import TypeWalker

# A comment before one of these is about the function or the value within it.
_COMMENT_HOLDERS = frozenset(
    (
        *("variable_declarator", "lexical_declaration", "variable_declaration", "export_statement"),
        *("assignment_expression", "expression_statement", "pair", "field_definition"),
    )
)
_BLANK = frozenset(b" \t\n")


class DocWalker(TypeWalker):
    surroundings = ("scope", "activation", "in_type", "comment_line", "source", "_by_kind")

    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self.reads_jsdoc = False
        self.comment_line = 0  # Of the code whose comment is being walked.

    def line(self, node: Node) -> int:
        return self.comment_line or node.start_point[0] + 1

    def last_line(self, node: Node) -> int:
        """Where the last name of a chain stands."""
        return self.comment_line or node.end_point[0] + 1

    def tags_of(self, node: Node) -> list[Tag]:
        around: Node | None = node if self.reads_jsdoc and not self.comment_line else None
        while around:
            if comment := self._comment_before(around):
                return read_tags(comment)
            around = around.parent
            around = around if around and around.type in _COMMENT_HOLDERS else None
        return []

    def tagged_type(self, tags: list[Tag], kind: str, node: Node, name: str | None = None) -> int:
        for tag in tags:
            if tag.kind == kind and name in (None, tag.name):
                described = self._properties(tags, f"{tag.name}.", node) if name else NOTHING_KNOWN
                return described or self._type_in_comment(tag.written, node)
        return NOTHING_KNOWN

    def documented_type(self, node: Node) -> int:
        return self.tagged_type(self.tags_of(node), "type", node) if self.reads_jsdoc else NOTHING_KNOWN

    def cast_type(self, parenthesized: Node) -> int:
        comment = self._comment_before(parenthesized) if self.reads_jsdoc and not self.comment_line else ""
        return self.tagged_type(read_tags(comment), "type", parenthesized) if comment else NOTHING_KNOWN

    def bind_templates(self, tags: list[Tag], node: Node) -> tuple[str, ...]:
        templates = {
            name.strip(): tag for tag in tags if tag.kind == "template" for name in tag.name.split(",")
        }
        for name, tag in templates.items():
            bound = self._type_in_comment(tag.written, node)
            self.bind_type(name, self.add(Op.TYPE_VARIABLE, (bound,) if bound else (), name))
        return tuple(templates)

    def bind_documented_types(self, root: Node) -> dict[str, int]:
        """Bind what `@import` and `@typedef` name. Returns the latter, which other files may import."""
        comments = [c for c in root.named_children if c.type == "comment"] if self.reads_jsdoc else []
        typedefs: list[tuple[Tag, list[Tag], Node]] = []
        for comment in comments:
            text = self.text(comment)
            for specifier, name, alias in read_imports(text):
                module = self.add(Op.MODULE, (), specifier)
                self.bind_type(alias, module if name == "*" else self.add(Op.IMPORTED, (module,), name))
            tags = read_tags(text) if "@typedef" in text else []
            for place, tag in enumerate(tags):
                if tag.kind == "typedef" and tag.name:
                    listed = takewhile(lambda following: following.kind == "property", tags[place + 1 :])
                    typedefs.append((tag, list(listed), comment))
        symbols = {}
        for tag, _, _ in typedefs:
            symbols[tag.name] = self.symbol(self.recorder.declare("", _typedef_key(tag.name)))
            self.bind_type(tag.name, symbols[tag.name])
        for tag, properties, comment in typedefs:
            written = self._properties(properties, "", comment) or self._type_in_comment(tag.written, comment)
            self.recorder.declare(_typedef_key(tag.name), ALIASED_TYPE).values = (written,)
        return symbols

    def _properties(self, tags: list[Tag], prefix: str, code: Node) -> int:
        """The object that tags such as `@param {Log} options.log` describe."""
        parts = [tag for tag in tags if tag.name.startswith(prefix)]
        types = [self._type_in_comment(tag.written, code) for tag in parts]
        return (
            self.record([tag.name.removeprefix(prefix) for tag in parts], types) if parts else NOTHING_KNOWN
        )

    def _comment_before(self, node: Node) -> str:
        end = node.start_byte
        while end and self.source[end - 1] in _BLANK:
            end -= 1
        if not self.source.endswith(b"*/", 0, end):
            return ""
        while node.prev_sibling is None and node.parent:
            node = node.parent
        comment = node.prev_sibling
        text = self.text(comment) if comment and comment.type == "comment" else ""
        return text if text.startswith("/**") else ""

    def _type_in_comment(self, written: str, code: Node) -> int:
        if not written:
            return NOTHING_KNOWN
        of_code, self.comment_line = (self.source, self._by_kind), self.line(code)
        self._by_kind = {}  # Each grammar numbers its kinds of node in its own way.
        self.source, parsed = parse_type(written)
        number = self.written_type(parsed)
        (self.source, self._by_kind), self.comment_line = of_code, 0
        return number


def _typedef_key(name: str) -> str:
    return f"<typedef {name}>"
