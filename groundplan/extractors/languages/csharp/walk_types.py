"""Walks C#'s types, attributes and patterns."""

from tree_sitter import Node

from groundplan.extractors.languages.csharp.facts import LANGUAGE, CSharpOp, tuple_name, with_arity
from groundplan.extractors.languages.nominal.facts import NominalOp
from groundplan.extractors.languages.nominal.walk_definitions import DefinitionWalker
from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Op, Use
from groundplan.extractors.languages.shared.recorder import Recorder
from groundplan.extractors.languages.shared.walker import code_children

_KEYWORD_TYPES = {"string": "System.String", "object": "System.Object"}
_NAMES = ("identifier", "generic_name", "qualified_name", "alias_qualified_name")


def with_this(node: Node) -> list[Node]:
    """The named children, and `this` if it comes last, which the grammar leaves unnamed."""
    if node.child_count == 1:
        return node.children
    named = code_children(node)
    if len(named) == node.child_count:
        return named
    last = node.children[-1]
    return [*named, last] if last.type == "this" else named


class TypeWalker(DefinitionWalker):
    language = LANGUAGE
    string_names = frozenset(("String", "System.String"))
    boolean_name = "bool"

    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self.handlers |= {
            **dict.fromkeys(_NAMES[1:], self.type_),
            **dict.fromkeys(("nullable_type", "ref_type", "pointer_type", "scoped_type"), self._inner_type),
            **dict.fromkeys(("declaration_pattern", "declaration_expression"), self._declaration),
            "predefined_type": self._predefined,
            "array_type": self._array_type,
            "tuple_type": self._tuple_type,
            "attribute": self.attribute,
            "type_pattern": self._inner_type,
            "recursive_pattern": self._recursive_pattern,
            "var_pattern": self._declaration,
            "is_pattern_expression": self._is,
            **dict.fromkeys(("and_pattern", "or_pattern", "negated_pattern"), self.inner_value),
            "parenthesized_pattern": self.inner_value,
        }

    def type_(self, node: Node) -> int:
        """An identifier is a type only where the syntax says so."""
        if (kind := node.type) == "identifier":
            name = self.text(node)
            return NOTHING_KNOWN if name == "dynamic" else self.named_type(name, node)
        if kind not in _NAMES:
            return self.value(node)
        dotted, arguments = self.dotted_type(node)
        return self.applied(self.named_type(dotted, node), arguments)

    def declared(self, type_: Node | None) -> int:
        return NOTHING_KNOWN if type_ is None else self.instance(self.type_(type_))

    def written_type(self, node: Node) -> int | None:
        """None for `var`, and where no type is written."""
        type_ = node.child_by_field_name("type")
        return None if type_ is None or type_.type == "implicit_type" else self.declared(type_)

    def simple_name(self, node: Node) -> tuple[str, list[int]]:
        """An identifier, with its type arguments if it has any."""
        if node.type != "generic_name":
            return self.text(node), []
        name, listed = node.named_children[0], node.named_children[-1]
        arguments = [self.type_(argument) for argument in code_children(listed)]
        return self.text(name), arguments or [NOTHING_KNOWN] * (listed.child_count - 1)

    def dotted_type(self, node: Node) -> tuple[str, list[int]]:
        """The name, and the type arguments of its last part."""
        parts: list[tuple[str, list[int]]] = []
        rest: Node | None = node
        while rest is not None and rest.type in _NAMES[2:]:
            parts.append(self.simple_name(rest.child_by_field_name("name") or rest))
            rest = rest.child_by_field_name("qualifier") or rest.child_by_field_name("alias")
        if rest is not None:
            parts.append(self.simple_name(rest))
        return ".".join(with_arity(name, len(given)) for name, given in reversed(parts)), parts[0][1]

    def attributes(self, children: list[Node]) -> list[int]:
        lists = [child for child in children if child.type == "attribute_list"]
        return [self.attribute(a) for listed in lists for a in listed.named_children if a.type == "attribute"]

    def attribute(self, node: Node) -> int:
        name, *listed = code_children(node)
        type_ = self.add(
            CSharpOp.ATTRIBUTE, (self.where,), self.dotted_type(name)[0].removesuffix("Attribute")
        )
        self.use(Use.READ, type_, self.line(name))
        nodes, keywords = self.arguments(listed[0] if listed else None)
        return self.add(Op.CALL, (type_, *map(self.value, nodes)), keywords)

    def arguments(self, listed: Node | None) -> tuple[list[Node], str]:
        """The expressions, and the names of the last ones."""
        nodes, keywords = [], list[str]()
        for argument in listed.named_children if listed else ():
            parts = with_this(argument)
            if parts and not argument.is_extra:
                nodes.append(parts[-1])
                name = argument.child_by_field_name("name") if len(parts) > 1 else None
                # A named argument before an unnamed one stands in its own position.
                keywords = [*keywords, self.text(name)] if name else []
        return nodes, ",".join(keywords)

    def bind_names(self, target: Node, value: int) -> None:
        """A name, or names in parentheses that take a value apart."""
        pending = [(target, value)]
        while pending:
            target, value = pending.pop()
            if target.type == "identifier":
                self.scope.bindings[self.text(target)] = value
            for position, part in enumerate(code_children(target)):
                pending.append((part, self.add(NominalOp.COMPONENT, (value,), str(position))))

    def _predefined(self, node: Node) -> int:
        name = self.text(node)
        return self.add(Op.OBJECT, (), _KEYWORD_TYPES.get(name, name))

    def _inner_type(self, node: Node) -> int:
        inner = node.child_by_field_name("type") or node.named_child(0)
        return NOTHING_KNOWN if inner is None else self.type_(inner)

    def _array_type(self, node: Node) -> int:
        self.field(node, "rank")
        return self.array_of(self._inner_type(node))

    def _tuple_type(self, node: Node) -> int:
        parts = code_children(node)
        names = [self.text(name) if (name := part.child_by_field_name("name")) else "" for part in parts]
        values = tuple(self.written_type(part) or NOTHING_KNOWN for part in parts)
        return self.add(Op.OBJECT, values, tuple_name(names))

    # A pattern is walked as if the value that it matches were its expected type.

    def _is(self, node: Node) -> int:
        subject = self.field(node, "expression")
        if pattern := node.child_by_field_name("pattern"):
            self.value_as(pattern, subject)
        return self.boolean

    def _declaration(self, node: Node) -> int:
        subject = self.expected(node)
        declared = self.written_type(node)
        value = subject if declared is None else declared
        self.bind_names(node.named_children[-1], value)
        return value

    def _recursive_pattern(self, node: Node) -> int:
        subject = self.expected(node)
        subject = self.written_type(node) or subject
        for clause in node.named_children:
            for position, part in enumerate(code_children(clause) if clause.type.endswith("_clause") else ()):
                *path, pattern = code_children(part) or [part]
                matched = self.add(NominalOp.COMPONENT, (subject,), str(position))
                if path and clause.type == "property_pattern_clause":
                    matched = subject
                    for name in self.text(path[0]).split("."):
                        matched = self.add(Op.MEMBER, (matched,), name.strip())
                        self.use(Use.READ, matched, self.line(part))
                self.value_as(pattern, matched)
        if designation := node.child_by_field_name("name"):
            self.bind_names(designation, subject)
        return NOTHING_KNOWN
