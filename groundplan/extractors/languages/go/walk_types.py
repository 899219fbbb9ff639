"""Walks types, signatures and type declarations."""

from collections import Counter

from tree_sitter import Node

from groundplan.extractors.languages.go import standard
from groundplan.extractors.languages.go.facts import (
    ANY,
    ANY_TYPES,
    ARRAY,
    CHANNEL,
    MAP,
    SLICE,
    TUPLE,
    UNNAMED_INTERFACE,
    UNNAMED_STRUCT,
    GoFlag,
    GoOp,
    requirement_announcement,
    type_parameter,
    written_types,
)
from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Flag, Op, Signature, Use
from groundplan.extractors.languages.shared.nesting import NestingWalker
from groundplan.extractors.languages.shared.recorder import Definition, Recorder
from groundplan.extractors.languages.shared.walker import code_children
from groundplan.model.graph import NodeKind

_NAMES = ("identifier", "type_identifier")
_EMBEDDABLE = ("type_identifier", "qualified_type", "generic_type")


class TypeWalker(NestingWalker):
    surroundings = ("scope", "inside")

    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self.inside = ""  # The qualified name of the declaration being walked.
        self._unnamed: Counter[str] = Counter()
        self.handlers |= {
            "identifier": self.mention,
            "type_identifier": self.mention,
            "qualified_type": self._qualified,
            "pointer_type": lambda node: self.add(GoOp.POINTER, (self.first_value(node),)),
            "parenthesized_type": self.first_value,
            "negated_type": self.first_value,
            "type_elem": self._terms,
            "type_constraint": self._terms,
            "generic_type": self._instantiated,
            "slice_type": lambda node: self._container(SLICE, node, "element"),
            "implicit_length_array_type": lambda node: self._container(ARRAY, node, "element"),
            "array_type": self._array,
            "map_type": lambda node: self._container(MAP, node, "key", "value"),
            "channel_type": self._channel,
            "function_type": lambda node: self.callable(self.signature(node)),
            "struct_type": self._unnamed_type,
            "interface_type": self._unnamed_type,
            "type_spec": self._type_declaration,
            "type_alias": self._type_declaration,
        }

    def mention(self, node: Node) -> int:
        number = self.name(node)
        op, _, text = self.expressions[number]
        if op == Op.SYMBOL or op == GoOp.PACKAGE or (op == Op.NAME and text not in standard.TYPES):
            self.recorder.use(Use.READ, number, self.line(node))
        return number

    def instance(self, type_: int) -> int:
        return self.add(Op.INSTANCE, (type_,)) if type_ else NOTHING_KNOWN

    def typed(self, node: Node, field: str = "type") -> int:
        """A value of the type that stands in a field."""
        return self.instance(self.field(node, field))

    def unread(self, node: Node) -> int:
        """Like `value`, for a name whose use the caller records."""
        kind = node.type
        if kind in _NAMES:
            return self.name(node)
        if kind == "qualified_type":
            return self._in_package(node)
        if kind == "generic_type" and (generic := node.child_by_field_name("type")):
            return self.with_type_arguments(self.unread(generic), node)
        return self.value(node)

    def with_type_arguments(self, generic: int, node: Node) -> int:
        arguments = node.child_by_field_name("type_arguments")
        return self.add(Op.INDEX, (generic, *self.values(arguments))) if arguments else generic

    def signature(self, node: Node, binds: bool = False) -> Signature:
        names, values, variadic = self._parameters(node.child_by_field_name("parameters"))
        written = node.child_by_field_name("result")
        if written is None or written.type == "parameter_list":
            result_names, results, _ = self._parameters(written)
        else:
            result_names, results = ("_",), (self.instance(self.value(written)),)
        if binds:
            # Only now, as a parameter may hide a package that a later type is taken from.
            self.scope.bindings.update(zip(names + result_names, values + results, strict=True))
        result = results[0] if len(results) == 1 else self.add(Op.OBJECT, results, TUPLE)
        return Signature(names, values, len(values) - variadic, variadic, result)

    def callable(self, signature: Signature) -> int:
        return self.add(Op.CALLABLE, (signature.result, *signature.values))

    def type_parameters(self, node: Node, by_position: bool) -> dict[str, int]:
        """Binds them in the current scope, and gives each one's expression under its type variable's name."""
        written = node.child_by_field_name("type_parameters")
        pairs = [
            (self.text(name), group)
            for group in (code_children(written) if written else ())
            for name in group.children_by_field_name("name")
        ]
        variables = [type_parameter(place) if by_position else name for place, (name, _) in enumerate(pairs)]
        bindings = self.scope.bindings
        for (name, _), variable in zip(pairs, variables, strict=True):
            bindings[name] = self.add(Op.TYPE_VARIABLE, (), variable)
        # Backwards, because a constraint tends to name later parameters: `[S ~[]E, E Shape]`.
        for (name, group), variable in zip(reversed(pairs), reversed(variables), strict=True):
            bindings[name] = self.add(Op.TYPE_VARIABLE, (self.typed(group),), variable)
        return {variable: bindings[name] for (name, _), variable in zip(pairs, variables, strict=True)}

    def _parameters(self, node: Node | None) -> tuple[tuple[str, ...], tuple[int, ...], bool]:
        names: list[str] = []
        values: list[int] = []
        variadic = False
        for group in code_children(node) if node else ():
            value = self.typed(group)
            if variadic := group.type == "variadic_parameter_declaration":
                value = self.add(Op.OBJECT, (value,), SLICE)
            written = [self.text(name) for name in group.children_by_field_name("name")] or ["_"]
            names += written
            values += [value] * len(written)
        return tuple(names), tuple(values), variadic

    def _in_package(self, node: Node) -> int:
        package, name = node.child_by_field_name("package"), node.child_by_field_name("name")
        return (
            self.add(Op.MEMBER, (self.name(package),), self.text(name)) if package and name else NOTHING_KNOWN
        )

    def _qualified(self, node: Node) -> int:
        number = self._in_package(node)
        self.recorder.use(Use.READ, number, self.line(node))
        return number

    def _terms(self, node: Node) -> int:
        return self.recorder.union(self.values(node))

    def _instantiated(self, node: Node) -> int:
        return self.with_type_arguments(self.field(node, "type"), node)

    def _container(self, name: str, node: Node, *fields: str) -> int:
        return self.add(Op.OBJECT, tuple([self.typed(node, field) for field in fields]), name)

    def _array(self, node: Node) -> int:
        self.field(node, "length")
        length = self.text(node.child_by_field_name("length") or node)
        is_plain = length.isdecimal() and not length.startswith("0")
        return self._detailed(self._container(ARRAY, node, "element"), length if is_plain else ANY_TYPES)

    def _channel(self, node: Node) -> int:
        direction = "".join([part.type for part in node.children if not part.is_named])
        return self._detailed(self._container(CHANNEL, node, "value"), direction)

    def _detailed(self, type_: int, detail: str) -> int:
        return self.add(GoOp.DETAILED, (type_, self.add(Op.STRING, (), detail)))

    def _unnamed_type(self, node: Node) -> int:
        is_interface = node.type == "interface_type"
        if not _members(node):
            return self.add(Op.OBJECT, (), ANY if is_interface else "struct")
        self._unnamed[self.inside] += 1
        name = f"{UNNAMED_INTERFACE if is_interface else UNNAMED_STRUCT}{self._unnamed[self.inside]}"
        definition = self.recorder.declare(self.inside, name, NodeKind.CLASS)
        self._type_body(definition, node)
        return self.add(GoOp.UNNAMED_TYPE, (), definition.qualified_name)

    def _type_declaration(self, node: Node) -> int:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("type")
        if name is None or body is None:
            return self.children(node)
        recorder = self.recorder
        definition = recorder.define(
            self.inside, self.text(name), NodeKind.CLASS, _whole(node), self.line(name)
        )
        if self.scope is not self.module:
            self.scope.bindings[definition.name] = self.add(Op.SYMBOL, (), definition.qualified_name)
        around = self.scope, self.inside, recorder.owner
        self.scope, self.inside = self.scope.branch_off(), definition.qualified_name
        recorder.owner = definition.number
        parameters = self.type_parameters(node, by_position=True)
        definition.type_parameters = tuple(parameters)
        for variable, number in parameters.items():
            recorder.declare(self.inside, variable).values = (number,)
        if node.type == "type_alias":
            definition.flags |= GoFlag.ALIAS
        if node.type == "type_spec" and body.type in ("struct_type", "interface_type"):
            self._type_body(definition, body)
        else:
            definition.values = (self.instance(self.value(body)),)
        self.scope, self.inside, recorder.owner = around
        return NOTHING_KNOWN

    def _type_body(self, owner: Definition, node: Node) -> None:
        if node.type == "interface_type":
            owner.flags |= GoFlag.INTERFACE
        for member in _members(node):
            if member.type == "method_elem":
                self._required_method(owner, member)
            elif member.type == "field_declaration":
                self._field(owner, member)
            elif member.named_child_count == 1 and member.children[0].type in _EMBEDDABLE:
                self._embed(owner, member.children[0])
            else:
                owner.values += (self.instance(self.value(member)),)

    def _field(self, owner: Definition, node: Node) -> None:
        names, written = node.children_by_field_name("name"), node.child_by_field_name("type")
        if written is None:
            return
        if not names:
            base = self._embed(owner, written)
            op, operands, _ = self.expressions[base]
            name = self.expressions[operands[0] if op == Op.INDEX else base][2].rpartition(".")[2]
            self.recorder.declare(owner.qualified_name, name).values = (self.instance(base),)
            return
        value = self.instance(self.value(written))
        for name_node in names:
            text = self.text(name_node)
            if owner.number and text != "_":
                field = self.recorder.define(
                    owner.qualified_name, text, NodeKind.VARIABLE, node, self.line(node)
                )
            else:
                field = self.recorder.declare(owner.qualified_name, text)
            field.values += (value,)

    def _embed(self, owner: Definition, node: Node) -> int:
        base = self.unread(node)
        owner.bases += (base,)
        op, operands, _ = self.expressions[base]
        named = operands[0] if op == Op.INDEX else base
        self.recorder.use(Use.INHERIT if owner.number else Use.READ, named, self.line(node))
        return base

    def _required_method(self, owner: Definition, node: Node) -> None:
        recorder = self.recorder
        name = self.text(node.child_by_field_name("name") or node)
        if not owner.number:
            recorder.declare(owner.qualified_name, name).values = (self.callable(self.signature(node)),)
            return
        method = recorder.define(owner.qualified_name, name, NodeKind.METHOD, node, self.line(node))
        method.flags |= Flag.NEVER_OVERRIDES
        recorder.owner = method.number
        signature = self.signature(node)
        recorder.owner = owner.number
        method.signatures = (signature,)
        for types in ("", ANY_TYPES if owner.type_parameters else written_types(self.expressions, signature)):
            key = requirement_announcement(name, signature, types)
            self.recorder.add_to_list(key, owner.qualified_name)
            recorder.announces.add(key)


def _whole(spec: Node) -> Node:
    """A declaration with its keyword, unless it shares that with others in a group."""
    parent = spec.parent
    return parent if parent and parent.child_count == 2 else spec


def _members(node: Node) -> list[Node]:
    members = code_children(node)
    return code_children(members[0]) if members and node.type == "struct_type" else members
