"""Walks assignments, which are also how CommonJS exports and how prototypes get their methods."""

from tree_sitter import Node

from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Flag, Op, Use
from groundplan.extractors.languages.shared.recorder import Definition, Recorder
from groundplan.extractors.languages.typescript.facts import (
    HAS_NAMED_EXPORTS,
    WHOLE_MODULE,
    ScriptFlag,
    ScriptOp,
    export_key,
    global_key,
)
from groundplan.extractors.languages.typescript.walk_calls import CallWalker
from groundplan.extractors.languages.typescript.walk_names import FUNCTIONS, Context, keywords_of, unwrapped
from groundplan.model.graph import NodeKind

_EXPORTS = ("exports", "module.exports")
_UNTYPED_PARAMETERS = (Op.UNKNOWN, ScriptOp.PARAMETER)
_GLOBAL_OBJECTS = frozenset(("globalThis", "global", "window"))


class AssignmentWalker(CallWalker):
    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self.is_module = False  # Otherwise it is a script, whose names are global.
        self.handlers |= dict.fromkeys(
            ("assignment_expression", "augmented_assignment_expression"), self._assignment
        )

    def export(self, name: str, value: int) -> None:
        self.is_module = True
        self.offer_export(name, value)

    def offer_export(self, name: str, value: int) -> None:
        self._offer(export_key(name), value)
        if name != WHOLE_MODULE:
            self.recorder.lists[HAS_NAMED_EXPORTS] = ()

    def make_global(self, name: str, value: int) -> None:
        self._offer(global_key(name), value)
        self.recorder.announces.add(global_key(name))

    def exported_value(self, name: str, node: Node, code: Node) -> int:
        """A function or a class that has no name of its own takes the export's."""
        inner = unwrapped(node)
        kind = kind_of(inner)
        if kind is NodeKind.VARIABLE:
            return self.within(node, Context(holder="" if name == "default" else name))
        own_name = self.key_of(inner.child_by_field_name("name")) if name == "default" else ""
        definition = self.define_value("", own_name or name, kind, code, self.line(inner))
        return self.within(node, Context(definition=definition, this=self.own_this(definition)))

    def assign(self, name: str, value: int) -> None:
        scope = self.widen(name)
        if scope is None:
            return
        target = scope.bindings[name]
        variable = self.definition_of(target)
        if target in self.assigned:
            self.assigned[target].append(value)
        elif variable and not variable.flags & Flag.TYPED:
            variable.values += (value,)
        elif value and self.expressions[target][0] in _UNTYPED_PARAMETERS:
            local = scope.bindings[name] = self.new_local()
            self.assigned[local] += target, value

    def note_call(self, node: Node, callee: int, arguments: list[Node], call: int) -> None:
        super().note_call(node, callee, arguments, call)
        if self.expressions[callee][2] != "assign" or self._global_path(callee) != "Object.assign":
            return
        target, *sources = self.expressions[call][1][1:]
        for source in sources if self._global_path(target) in _EXPORTS else ():
            self.export(WHOLE_MODULE, source)

    def _offer(self, key: str, value: int) -> None:
        offered = self.recorder.declare("", key)
        offered.binding = self.recorder.union(filter(None, (offered.binding, value)))

    def _assignment(self, node: Node) -> int:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is None or right is None:
            return self.children(node)
        left = unwrapped(left)
        if left.type == "member_expression":
            return self._assign_member(node, left, right)
        if left.type == "identifier" and node.start_byte < left.start_byte and "using" in keywords_of(node):
            value = self.scope.bindings[self.text(left)] = self.value(right)
            return value
        if left.type == "identifier":
            value = self._assigned_value(self.text(left), node, right, self.mention(left))
            self.assign(self.text(left), value)
            return value
        value = self.value(right)
        for target, number in self.destructure(left, value):
            self.value(target)
            if not target.named_child_count:
                self.assign(self.text(target), number)
        return value

    def _assigned_value(
        self, name: str, node: Node, right: Node, target: int, this: int = NOTHING_KNOWN
    ) -> int:
        """A function that is assigned is named after its target."""
        kind = kind_of(unwrapped(right))
        is_typed = self.expressions[target][0] not in (ScriptOp.LOCAL, Op.NAME)
        if kind is NodeKind.VARIABLE:
            return self.within(
                right, Context(target if is_typed and right.type != "object" else NOTHING_KNOWN)
            )
        definition = self.define_value(self.scope.name, name, kind, node, self.line(node))
        self.recorder.use(Use.READ, self.symbol(definition), self.line(node))
        is_itself = self.symbol(definition) == target
        return self.within(
            right, Context(target if is_typed and not is_itself else 0, None, definition, this)
        )

    def _assign_member(self, node: Node, left: Node, right: Node) -> int:
        target = self.member(left)
        _, (receiver,), name = self.expressions[target]
        path = self._global_path(receiver)
        if path == "module" and name == "exports":
            value = self.exported_value("default", right, node)
            self.export(WHOLE_MODULE, value)
            return value
        if path in _EXPORTS:
            return self._assign_export(name, node, right)
        owner = self._owner_of_members(receiver)
        if owner and name == "prototype":
            return self._assign_prototype(owner, right)
        if owner and (not self.activation.is_function or owner.parent == self.scope.name != ""):
            return self._expand(owner, name, node, right, receiver)
        self.recorder.use(Use.READ, target, self.last_line(left))
        value = self._assigned_value(name, node, right, target, receiver)
        self.recorder.assign(target, value)
        self.widen(target)
        op, _, class_name = self.expressions[receiver]
        if op in (Op.SELF, Op.SELF_CLASS):
            self._set_attribute(class_name, name, value, self.documented_type(node))
        elif path in _GLOBAL_OBJECTS:
            self.make_global(name, value)
        return value

    def _global_path(self, number: int) -> str:
        op, operands, text = self.expressions[number]
        if op == Op.MEMBER and self.expressions[operands[0]][0] == Op.NAME:
            return self.dotted(number)
        return text if op == Op.NAME else ""

    def _assign_export(self, name: str, node: Node, right: Node) -> int:
        value = self.exported_value(name, right, node)
        # Compiled modules first set every export to `void 0`.
        if unwrapped(right).type not in ("unary_expression", "undefined") and not self.text(right).endswith(
            "void 0"
        ):
            self.export(name, value)
        return value

    def _owner_of_members(self, receiver: int) -> Definition | None:
        """`Shape` for `Shape` and for `Shape.prototype`, if this file defines it."""
        op, operands, text = self.expressions[receiver]
        return self.definition_of(operands[0] if op == Op.MEMBER and text == "prototype" else receiver)

    def _assign_prototype(self, owner: Definition, right: Node) -> int:
        this = self.add(Op.SELF, (), owner.qualified_name)
        value = self.within(right, Context(holder=owner.qualified_name, this=this))
        op, operands, _ = self.expressions[value]
        if (
            op == Op.CALL
            and len(operands) > 1
            and self.dotted(operands[0]) == "Object.create"
            and owner.number
        ):
            self.inherit(owner, operands[1], operands[1], self.line(right))
        return value

    def _expand(self, owner: Definition, name: str, node: Node, right: Node, receiver: int) -> int:
        """`owner.name = right`, as part of setting the owner up."""
        owner.flags |= ScriptFlag.EXPANDED
        parent, kind = owner.qualified_name, kind_of(unwrapped(right))
        if kind is NodeKind.VARIABLE:
            self.recorder.use(Use.READ, self.add(Op.MEMBER, (receiver,), name), self.line(node))
            holders, self.recorder.holders = self.recorder.holders, (owner.number,) if owner.number else ()
            value = self.within(right, Context(holder=f"{parent}.{name}"))
            self.recorder.holders = holders
            if not owner.flags & Flag.TYPED:
                self._set_attribute(parent, name, value)
            return value
        member = self.define_value(
            parent, name, NodeKind.METHOD if kind is NodeKind.FUNCTION else kind, node, self.line(node)
        )
        member.flags |= ScriptFlag.MEMBER
        on_prototype = self.expressions[receiver][0] == Op.MEMBER
        this = self.add(Op.SELF, (), parent) if on_prototype else receiver
        return self.within(right, Context(definition=member, this=this))

    def _set_attribute(self, owner: str, name: str, value: int, declared: int = NOTHING_KNOWN) -> None:
        attribute = self.recorder.declare(owner, name)
        attribute.flags |= ScriptFlag.MEMBER
        if declared:
            attribute.flags |= Flag.TYPED
            attribute.values = (self.add(ScriptOp.DECLARED, (declared, value)),)
        elif attribute.kind is NodeKind.VARIABLE and not attribute.flags & Flag.TYPED:
            attribute.values += (value,)


def kind_of(value: Node) -> NodeKind:
    """What a name is, given the expression that it is bound to."""
    if value.type in FUNCTIONS:
        return NodeKind.FUNCTION
    return NodeKind.CLASS if value.type == "class" else NodeKind.VARIABLE
