"""Walks functions of every form, with their parameters and signatures."""

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Flag, Op, Signature, Use
from groundplan.extractors.languages.shared.recorder import Definition, Recorder
from groundplan.extractors.languages.shared.scopes import Scope
from groundplan.extractors.languages.shared.walker import code_children
from groundplan.extractors.languages.typescript.facts import ScriptFlag, ScriptOp
from groundplan.extractors.languages.typescript.jsdoc import Tag
from groundplan.extractors.languages.typescript.walk_jsdoc import DocWalker
from groundplan.extractors.languages.typescript.walk_names import (
    FUNCTIONS,
    NO_CONTEXT,
    Activation,
    Context,
    keywords_of,
)
from groundplan.model.graph import NodeKind

FUNCTION_DECLARATIONS = ("function_declaration", "generator_function_declaration", "function_signature")
_PROPERTY_MODIFIERS = frozenset(("accessibility_modifier", "override_modifier", "readonly"))


class Parameter(Struct, frozen=True, gc=False):
    name: str
    declared: int
    optional: bool
    variadic: bool


class FunctionWalker(DocWalker):
    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self._overloaded: set[str] = set()
        self.handlers |= dict.fromkeys(FUNCTIONS, self._function_expression)
        self.handlers |= dict.fromkeys(FUNCTION_DECLARATIONS, self._function_declaration)
        self.handlers |= {"return_statement": self._return, "yield_expression": self._yield}

    def function(self, node: Node, context: Context) -> int:
        """With no definition in the context, its code belongs to the code around it."""
        recorder, definition, outer = self.recorder, context.definition, self.activation
        saved = self.scope, recorder.owner, recorder.holders
        scope = self.scope = Scope(recorder, definition or self.scope.definition, self.scope)
        this = outer.this if node.type == "arrow_function" else context.this
        activation = Activation(scope, this, outer.base, True, type_variables=outer.type_variables)
        self.activation = activation
        if definition:
            recorder.owner, recorder.holders = definition.number, ()
        tags = self.tags_of(node)
        type_parameters = self.bind_templates(tags, node) if tags else self.bind_type_parameters(node)
        activation.this = self.tagged_type(tags, "this", node) or this
        parameters = self._parameters(node, context, tags)
        body = node.child_by_field_name("body")
        result = self._result(node, body, context.expected, self.tagged_type(tags, "returns", node))
        self.scope, recorder.owner, recorder.holders = saved
        self.activation = outer
        if definition is None:
            return self.add(Op.CALLABLE, (result, *[parameter.declared for parameter in parameters]))
        if type_parameters and not definition.type_parameters:
            definition.type_parameters = type_parameters
        self._add_signature(definition, node, body is not None, parameters, result)
        return self.symbol(definition)

    def decorate(self, definition: Definition | None, decorators: list[Node]) -> None:
        """A decorator is called by the code around a definition, which depends on it."""
        recorder = self.recorder
        holders = recorder.holders
        recorder.holders = (definition.number,) if definition else holders
        for decorator in decorators:
            for applied in code_children(decorator):
                number = self.value(applied)
                if applied.type != "call_expression":
                    recorder.use(Use.CALL, self.add(Op.CALL, (number,)), self.line(applied))
        recorder.holders = holders

    def own_this(self, definition: Definition) -> int:
        """By convention, a capitalised function is a constructor."""
        return self.add(Op.SELF, (), definition.qualified_name) if definition.name[:1].isupper() else 0

    def _function_declaration(self, node: Node) -> int:
        name = self.key_of(node.child_by_field_name("name"))
        definition = self.define_value(self.scope.name, name, NodeKind.FUNCTION, whole(node), self.line(node))
        return self.function(node, Context(definition=definition, this=self.own_this(definition)))

    def _function_expression(self, node: Node) -> int:
        context = self.context_of(node)
        name = node.child_by_field_name("name")
        if name is None:
            return self.function(node, context)
        definition = context.definition
        if definition is None:
            line = self.line(node)
            definition = self.define_value(self.scope.name, self.text(name), NodeKind.FUNCTION, node, line)
            self.recorder.use(Use.READ, self.symbol(definition), line)
        outer = self.scope
        self.scope = outer.branch_off()
        self.scope.bindings[self.text(name)] = self.symbol(definition)
        number = self.function(node, replace(context, definition=definition))
        self.scope = outer
        return number

    def _parameters(self, function: Node, context: Context, tags: list[Tag]) -> list[Parameter]:
        listed = function.child_by_field_name("parameters")
        single = None if listed else function.child_by_field_name("parameter")
        parameters: list[Parameter] = []
        for node in code_children(listed) if listed else [single] if single else []:
            expected = context.expected
            passed = self.add(ScriptOp.PARAMETER, (expected,), str(len(parameters))) if expected else 0
            if node.type == "identifier" and not tags:
                name = self.text(node)
                self.scope.bindings[name] = self._own(context.definition, name, len(parameters), passed)
                parameters.append(Parameter(name, NOTHING_KNOWN, False, False))
            elif parameter := self._parameter(node, len(parameters), passed, context.definition, tags):
                parameters.append(parameter)
        return parameters

    def _own(
        self, function: Definition | None, name: str, position: int, value: int, default: int = 0
    ) -> int:
        # AngularJS injects `$http` by its name, most often into a function that has none.
        if function is None and name != "$http":
            return value
        return self.recorder.parameter(
            function.qualified_name if function else "", name, position, value, default
        )

    def _parameter(
        self, node: Node, position: int, passed: int, function: Definition | None, tags: list[Tag]
    ) -> Parameter | None:
        pattern = node.child_by_field_name("pattern") or node.child_by_field_name("left") or node
        annotation = node.child_by_field_name("type")
        default = node.child_by_field_name("value") or node.child_by_field_name("right")
        declared = self._documented(tags, pattern, position) if tags else self.written_type(annotation)
        if pattern.type == "this":
            self.activation.this = declared
            return None
        variadic = pattern.type == "rest_pattern"
        value = (
            declared
            if declared or annotation
            else self.add(Op.OBJECT, (passed,), "Array")
            if variadic
            else passed
        )
        fallback = NOTHING_KNOWN
        if default is not None:
            fallback = self.within(default, Context(declared))
            value = declared or self.recorder.union((value, fallback))
        name = self.text(pattern) if pattern.type == "identifier" else ""
        value = self._own(function, name, position, value, fallback)
        for target, number in self.destructure(pattern, value):
            self.scope.bindings[self.text(target)] = number
        if pattern.start_byte > node.start_byte and function:
            self._modified_parameter(node, self.text(pattern), value, function)
        optional = variadic or default is not None or node.type == "optional_parameter"
        return Parameter(
            name, self.add(Op.ELEMENT, (declared,)) if variadic else declared, optional, variadic
        )

    def _documented(self, tags: list[Tag], pattern: Node, position: int) -> int:
        """A pattern has no name, so its tag is known by its position."""
        names = [tag.name for tag in tags if tag.kind == "param" and "." not in tag.name]
        is_pattern = pattern.type in ("object_pattern", "array_pattern") and position < len(names)
        return self.tagged_type(tags, "param", pattern, names[position] if is_pattern else self.text(pattern))

    def _modified_parameter(self, node: Node, name: str, value: int, function: Definition) -> None:
        parts = node.children
        self.decorate(None, [part for part in parts if part.type == "decorator"])
        if any(part.type in _PROPERTY_MODIFIERS for part in parts):
            field = self.define_value(function.parent, name, NodeKind.VARIABLE, node, self.line(node))
            field.flags |= ScriptFlag.MEMBER | Flag.TYPED
            field.values = (value,)

    def _result(self, node: Node, body: Node | None, expected: int, documented: int) -> int:
        activation = self.activation
        annotation = node.child_by_field_name("return_type")
        declared = documented or self.written_type(annotation)
        if body is None:
            return declared
        activation.expected_result = declared or (expected and self.add(Op.CALL, (expected,)))
        if body.type == "statement_block":
            self.value(body)
        else:
            self._give_back(body)
        if annotation:
            return self.recorder.holding(declared, self.recorder.union(activation.returned))
        result = self._inferred_result(node, body)
        return self.add(ScriptOp.DECLARED, (documented, result)) if documented else result

    def _inferred_result(self, node: Node, body: Node) -> int:
        activation, recorder = self.activation, self.recorder
        if activation.yielded:
            return self.add(Op.OBJECT, (recorder.union(activation.yielded),), "Generator")
        result = recorder.union(activation.returned) if activation.returned else self.add(Op.NONE)
        if self.source.find(b"async", node.start_byte, body.start_byte) >= 0 and "async" in keywords_of(node):
            return self.add(Op.OBJECT, (self.add(ScriptOp.AWAITED, (result,)),), "Promise")
        return result

    def _add_signature(
        self, function: Definition, node: Node, has_body: bool, parameters: list[Parameter], result: int
    ) -> None:
        if not has_body:
            self._overloaded.add(function.qualified_name)
        elif function.qualified_name in self._overloaded:
            function.line = self.line(node)
            return
        if function.flags & Flag.PROPERTY and parameters:  # A setter.
            return
        signature = Signature(
            tuple([p.name for p in parameters]),
            tuple([p.declared for p in parameters]),
            required=sum([not p.optional for p in parameters]),
            variadic=any(p.variadic for p in parameters),
            result=result,
        )
        if signature not in function.signatures:
            function.signatures += (signature,)

    def _return(self, node: Node) -> int:
        for returned in code_children(node):
            self._give_back(returned)
        return NOTHING_KNOWN

    def _give_back(self, node: Node) -> None:
        activation = self.activation
        expected = activation.expected_result
        takes_context = expected and self.takes_context(node)
        context = Context(self.add(ScriptOp.AWAITED, (expected,))) if takes_context else NO_CONTEXT
        activation.returned.append(self.within(node, context))

    def _yield(self, node: Node) -> int:
        value = self.first_value(node)
        self.activation.yielded.append(self.add(Op.ELEMENT, (value,)) if "*" in keywords_of(node) else value)
        return NOTHING_KNOWN


def whole(declaration: Node) -> Node:
    """With its `export`, which is as much a part of it as its name."""
    parent = declaration.parent
    return parent if parent and parent.type == "export_statement" else declaration
