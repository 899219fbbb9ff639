"""Walks classes, interfaces, enums and type aliases."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Flag, Op, Use
from groundplan.extractors.languages.shared.recorder import Definition, Recorder
from groundplan.extractors.languages.shared.scopes import Scope
from groundplan.extractors.languages.shared.walker import code_children
from groundplan.extractors.languages.typescript.facts import ALIASED_TYPE, ScriptFlag, ScriptOp
from groundplan.extractors.languages.typescript.walk_functions import FunctionWalker, whole
from groundplan.extractors.languages.typescript.walk_names import (
    FUNCTIONS,
    Activation,
    Context,
    keywords_of,
    unwrapped,
)
from groundplan.extractors.languages.typescript.walk_types import UNNAMED_MEMBERS
from groundplan.model.graph import NodeKind

CLASS_DECLARATIONS = ("class_declaration", "abstract_class_declaration")
_METHODS = frozenset(("method_definition", "method_signature", "abstract_method_signature"))
_FIELDS = frozenset(("public_field_definition", "field_definition", "property_signature"))
# The language, React, Angular and Nest call these on their own.
_IMPLICIT_NAMES = frozenset(("toString", "toJSON", "valueOf", "then", "render", "shouldComponentUpdate"))
_IMPLICIT_PREFIXES = ("[Symbol.", "componentDid", "componentWill", "ngOn", "ngAfter", "onModule")


class ClassWalker(FunctionWalker):
    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self.handlers |= dict.fromkeys(CLASS_DECLARATIONS, self._class_declaration)
        self.handlers |= {
            "class": self._class_expression,
            "interface_declaration": self._interface,
            "enum_declaration": self._enum,
            "type_alias_declaration": self._type_alias,
        }

    @contextmanager
    def inside(self, definition: Definition) -> Iterator[None]:
        recorder, outer = self.recorder, self.activation
        saved = self.scope, recorder.owner, recorder.holders
        self.scope = Scope(recorder, definition, self.scope)
        this = self.add(Op.SELF, (), definition.qualified_name)
        self.activation = Activation(self.scope, this, 0, outer.is_function, 0, outer.type_variables)
        recorder.owner, recorder.holders = definition.number, ()
        yield
        self.scope, recorder.owner, recorder.holders = saved
        self.activation = outer

    def inherit(self, definition: Definition, named: int, base: int, line: int) -> None:
        """`base` is `named` with its type arguments."""
        definition.bases += (self.add(ScriptOp.BASE, (base,)),)
        self.use_by(definition, Use.INHERIT, self.add(ScriptOp.BASE, (named,)), line)

    def define_method(self, parent: str, name: str, node: Node, code: Node) -> Definition:
        method = self.define_value(parent, name, NodeKind.METHOD, code, self.line(node))
        if node.type in _METHODS and not keywords_of(node).isdisjoint(("get", "set")):
            method.flags |= Flag.PROPERTY
        if name == "constructor" or name.startswith("#"):
            method.flags |= Flag.NEVER_OVERRIDES | Flag.NEVER_GUESSED
        return method

    def _class_declaration(self, node: Node) -> int:
        name, code = node.child_by_field_name("name") or node, whole(node)
        definition = self.define_value(
            self.scope.name, self.text(name), NodeKind.CLASS, code, self.line(name)
        )
        definition.kind = NodeKind.CLASS
        if code is not node:
            self.decorate(definition, code.children_by_field_name("decorator"))
        return self._class(node, definition)

    def _class_expression(self, node: Node) -> int:
        definition = self.context_of(node).definition
        if definition is None:
            name = self.key_of(node.child_by_field_name("name")) or "<class>"
            definition = self.define_value(self.scope.name, name, NodeKind.CLASS, node, self.line(node))
            self.recorder.use(Use.READ, self.symbol(definition), self.line(node))
        return self._class(node, definition)

    def _class(self, node: Node, definition: Definition) -> int:
        definition.flags = definition.flags & ~ScriptFlag.INTERFACE | ScriptFlag.HAS_INSTANCES
        self.decorate(definition, node.children_by_field_name("decorator"))
        symbol = self.symbol(definition)
        with self.inside(definition):
            if name := node.child_by_field_name("name"):
                self.scope.bindings[self.text(name)] = symbol
                self.bind_type(self.text(name), symbol)
            definition.type_parameters = self.bind_type_parameters(node) or self.bind_templates(
                self.tags_of(node), node
            )
            for heritage in node.named_children:
                if heritage.type == "class_heritage":
                    self._heritage(definition, heritage)
            self._members(definition, node.child_by_field_name("body"))
        return symbol

    def _heritage(self, definition: Definition, heritage: Node) -> None:
        for clause in code_children(heritage):
            if clause.type == "implements_clause":
                self._inherit_types(definition, clause)
                continue
            is_typed = clause.type == "extends_clause"
            expression = (clause.child_by_field_name("value") if is_typed else None) or clause
            named = self.name(expression) if expression.type == "identifier" else self.value(expression)
            arguments = self.type_arguments(clause) if is_typed else []
            base = self.add(ScriptOp.INSTANTIATED, (named, *arguments)) if arguments else named
            self.activation.base = base
            # A merged interface may have come first, but `super` means the class.
            merged, definition.bases = definition.bases, ()
            self.inherit(definition, named, base, self.line(clause))
            definition.bases += merged

    def _inherit_types(self, definition: Definition, clause: Node) -> None:
        for node in code_children(clause):
            name = node.named_children[0] if node.type == "generic_type" else node
            named = self.named_type(name)
            base = self.add(ScriptOp.TYPE, (named, *self.type_arguments(node)))
            self.inherit(definition, self.add(ScriptOp.TYPE, (named,)), base, self.line(node))

    def _members(self, owner: Definition, body: Node | None) -> None:
        activation = self.activation
        instance, class_ = activation.this, self.add(Op.SELF_CLASS, (), owner.qualified_name)
        decorators: list[Node] = []
        for node in code_children(body) if body else ():
            kind = node.type
            if kind == "decorator":
                decorators.append(node)
                continue
            is_static = kind == "class_static_block" or "static" in keywords_of(node)
            activation.this = class_ if is_static else instance
            if kind in _METHODS or kind in _FIELDS:
                member = self._member(owner, node)
                member.flags |= ScriptFlag.MEMBER
                self._decorate_member(member, decorators, node)
            elif kind in UNNAMED_MEMBERS:
                signature = self.recorder.declare(owner.qualified_name, UNNAMED_MEMBERS[kind])
                signature.flags |= ScriptFlag.MEMBER
                signature.values += (self.written_type(node),)
            else:
                self.value(node)
            decorators = []

    def _decorate_member(self, member: Definition, before: list[Node], node: Node) -> None:
        if before:
            member.first_line = min(member.first_line, self.line(before[0]))
            member.spans += ((before[0].start_byte, before[-1].end_byte),)
        if decorators := before + node.children_by_field_name("decorator"):
            self.decorate(member, decorators)

    def _member(self, owner: Definition, node: Node) -> Definition:
        key = node.child_by_field_name("name") or node.child_by_field_name("property")
        name, parent = self.key_of(key), owner.qualified_name
        if node.type in _METHODS:
            method = self.define_method(parent, name, node, node)
            is_implicit = name in _IMPLICIT_NAMES or name.startswith(_IMPLICIT_PREFIXES)
            if is_implicit and node.type == "method_definition":
                method.flags |= Flag.IMPLICIT
            self.function(node, Context(definition=method, this=self.activation.this))
            return method
        annotation, value = node.child_by_field_name("type"), node.child_by_field_name("value")
        written = annotation.named_children[-1] if annotation and annotation.named_child_count else None
        if node.type == "property_signature" and written and written.type == "function_type":
            method = self.define_method(parent, name, node, node)
            self.function(written, Context(definition=method, this=self.activation.this))
            return method
        is_method = value is not None and unwrapped(value).type in FUNCTIONS
        if is_method:
            member = self.define_method(parent, name, node, node)
        else:
            member = self.define_value(parent, name, NodeKind.VARIABLE, node, self.line(node))
        self.initialise(member, annotation, value, is_constant=False)
        return member

    def initialise(
        self, definition: Definition, annotation: Node | None, value: Node | None, is_constant: bool
    ) -> None:
        """Give a field or a named variable its type and its value."""
        recorder = self.recorder
        saved = recorder.owner, recorder.holders
        recorder.owner, recorder.holders = definition.number, ()
        declared = self.written_type(annotation) or (self.documented_type(value) if value else NOTHING_KNOWN)
        recorder.owner, recorder.holders = saved
        if definition.kind is not NodeKind.VARIABLE:
            this = self.own_this(definition) or self.activation.this
            if value is not None:
                self.within(value, Context(declared, definition=definition, this=this))
            return
        recorder.holders = (definition.number,)
        if declared and value and value.type == "call_expression":
            self.place(value, Context(declared))
        given = self.within(value, Context(declared, definition.qualified_name)) if value else None
        recorder.holders = saved[1]
        if declared:
            definition.flags |= Flag.TYPED
            keeps_value = is_constant and given
            definition.values = (
                self.add(ScriptOp.DECLARED, (declared, given or 0)) if keeps_value else declared,
            )
        elif given is not None:
            definition.values += (given,)

    def _interface(self, node: Node) -> int:
        name = self.key_of(node.child_by_field_name("name"))
        definition = self.define_type(name, NodeKind.CLASS, whole(node))
        if not definition.flags & ScriptFlag.HAS_INSTANCES:
            definition.flags |= ScriptFlag.HAS_INSTANCES | ScriptFlag.INTERFACE
        outer, self.in_type = self.in_type, True
        with self.inside(definition):
            definition.type_parameters = self.bind_type_parameters(node) or definition.type_parameters
            for clause in node.named_children:
                if clause.type == "extends_type_clause":
                    self._inherit_types(definition, clause)
            self._members(definition, node.child_by_field_name("body") or node.child_by_field_name("value"))
        self.in_type = outer
        return self.symbol(definition)

    def _type_alias(self, node: Node) -> int:
        value = node.child_by_field_name("value")
        if value and value.type == "object_type" and not _is_mapped(value):
            return self._interface(node)
        alias = self.define_type(
            self.key_of(node.child_by_field_name("name")), NodeKind.VARIABLE, whole(node)
        )
        aliased = self.recorder.declare(alias.qualified_name, ALIASED_TYPE)
        with self.inside(alias):
            aliased.type_parameters = self.bind_type_parameters(node)
            aliased.values = (self.written_type(value),)
        return self.symbol(alias)

    def _enum(self, node: Node) -> int:
        name, body = self.key_of(node.child_by_field_name("name")), node.child_by_field_name("body")
        enum = self.define_value(self.scope.name, name, NodeKind.CLASS, whole(node), self.line(node))
        enum.flags |= ScriptFlag.HAS_INSTANCES
        with self.inside(enum):
            for entry in code_children(body) if body else ():
                key = self.key_of(entry.child_by_field_name("name") or entry)
                member = self.define_value(
                    enum.qualified_name, key, NodeKind.VARIABLE, entry, self.line(entry)
                )
                member.flags |= ScriptFlag.MEMBER | ScriptFlag.ENUM_MEMBER
                self.scope.bindings[key] = self.symbol(member)
                self.initialise(member, None, entry.child_by_field_name("value"), is_constant=True)
                member.values = member.values or (self.add(Op.OBJECT, (), "Number"),)
        return self.symbol(enum) if name else NOTHING_KNOWN


def _is_mapped(object_type: Node) -> bool:
    signatures = [member for member in object_type.named_children if member.type == "index_signature"]
    return any(part.type == "mapped_type_clause" for s in signatures for part in s.named_children)
