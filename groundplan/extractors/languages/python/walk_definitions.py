"""Walks a module, with its classes and functions."""

from collections import deque

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node, Parser

from groundplan.extractors.languages.python.facts import KEYWORDS_OF
from groundplan.extractors.languages.python.walk_parameters import Parameter, ParameterWalker
from groundplan.extractors.languages.python.walk_pytest import NO_MARKS, PytestMarks, with_fixtures
from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Flag, Op, Signature, Use
from groundplan.extractors.languages.shared.recorder import Definition, Recorder
from groundplan.extractors.languages.shared.scopes import Scope
from groundplan.extractors.languages.shared.walker import code_children, text_of
from groundplan.model.graph import NodeKind, Trait

_LAZY = (Trait.LAZY,)
_ACCESSORS = frozenset(("setter", "deleter", "getter"))
_CLASS_METHODS = frozenset(("__new__", "__init_subclass__", "__class_getitem__"))
# Callers name the class whose constructor they want, so one constructor never answers for another.
_CONSTRUCTORS = frozenset(("__init__", "__new__"))


class Function(Struct, gc=False):
    """A function whose header has been walked. Its body waits until the names around it are all bound."""

    definition: Definition
    body: Node | None
    scope: Scope
    declared_types: dict[str, int]
    class_name: str
    import_traits: tuple[Trait, ...]
    unfinished_signature: int | None  # The place of the signature whose result the body must give.


class ModuleWalker(ParameterWalker):
    def __init__(self, source: bytes, recorder: Recorder, parser: Parser) -> None:
        super().__init__(source, recorder, parser)
        self._waiting: deque[Function] = deque()
        self._class_marks = NO_MARKS
        self._overloaded: set[str] = set()
        self.handlers |= {
            "function_definition": lambda node: self._function(node, node, []),
            "class_definition": lambda node: self._class(node, node, []),
            "decorated_definition": self._decorated,
            "type_alias_statement": self._type_alias,
        }

    def walk(self, root: Node) -> None:
        self.block(root)
        self._publish(self.module)
        self.in_function = True
        while self._waiting:
            self._function_body(self._waiting.popleft())

    def _publish(self, scope: Scope) -> None:
        """Let other code look up the names of a module or a class."""
        scope.finish()
        for name, bound in scope.bindings.items():
            if isinstance(name, str):
                definition = self.recorder.declare(scope.name, name)
                if self.expressions[bound] != (Op.SYMBOL, (), definition.qualified_name):
                    definition.binding = bound

    def _decorated(self, node: Node) -> int:
        *decorators, inner = code_children(node)
        applied = [code_children(d)[0] for d in decorators if d.type == "decorator" and d.named_child_count]
        if inner.type == "class_definition":
            return self._class(inner, node, applied)
        return (
            self._function(inner, node, applied)
            if inner.type == "function_definition"
            else self.children(node)
        )

    def _define(self, node: Node, whole: Node, kind: NodeKind) -> Definition:
        name = node.child_by_field_name("name") or node.named_children[0]
        return self.recorder.define(self.scope.name, text_of(name), kind, whole, self.line(node))

    def _decorators(self, definition: Definition, nodes: list[Node]) -> list[int]:
        """A decorator is called by the code around a definition, which depends on it."""
        numbers = []
        for node in nodes:
            if node.type == "attribute" and text_of(node.named_children[-1]) in _ACCESSORS:
                numbers.append(self.add(Op.MEMBER, (NOTHING_KNOWN,), "setter"))
                continue
            self.recorder.holders = (definition.number,)
            number, line = self.callee(node)
            if node.type != "call":
                self.recorder.use(Use.CALL, self.add(Op.CALL, (number,)), line)
            self.recorder.holders = ()
            numbers.append(number)
        return numbers

    def _type_parameters(self, node: Node) -> dict[str, int]:
        listed = node.child_by_field_name("type_parameters")
        variables = {}
        for parameter in code_children(listed) if listed else ():
            inner = parameter.named_children[0] if parameter.named_child_count else parameter
            name, *bound = code_children(inner) if inner.type == "constrained_type" else [inner]
            text = text_of(name).lstrip("*")
            variables[text] = self.add(Op.TYPE_VARIABLE, tuple(map(self.annotated, bound)), text)
        return variables

    def _class(self, node: Node, whole: Node, decorators: list[Node]) -> int:
        recorder, outer = self.recorder, self.scope
        definition = self._define(node, whole, NodeKind.CLASS)
        marks = PytestMarks.of(self, self._decorators(definition, decorators), decorators)
        saved = recorder.owner, self.in_function, self._class_marks, self.declared_types, self.global_names
        variables = self._type_parameters(node)
        definition.type_parameters = tuple(variables)
        self.scope = outer.branch_off()
        self.scope.bindings.update(variables.items())
        self._bases(definition, node.child_by_field_name("superclasses"))
        # A class body sees the functions and the module around it, but no other class.
        around = Scope(recorder, None, outer.outer if _is_class(outer) else outer)
        around.bindings.update(variables.items())
        self.scope = Scope(recorder, definition, around)
        recorder.owner, self.in_function, self._class_marks = definition.number, False, marks
        self.declared_types, self.global_names = {}, set()
        self.field(node, "body")
        self._publish(self.scope)
        self.scope = outer
        recorder.owner, self.in_function, self._class_marks, self.declared_types, self.global_names = saved
        outer.bind(definition.name, self.add(Op.SYMBOL, (), definition.qualified_name))
        return NOTHING_KNOWN

    def _bases(self, definition: Definition, listed: Node | None) -> None:
        recorder = self.recorder
        owner = recorder.owner
        for base in code_children(listed) if listed else ():
            if base.type in ("identifier", "attribute"):
                number, line = self.callee(base)
            else:
                # A call here is made by the code around the class.
                recorder.holders = (definition.number,)
                number, line = (
                    self.type_of(base) if base.type == "subscript" else self.value(base),
                    self.line(base),
                )
                recorder.holders = ()
            if base.type == "keyword_argument":
                key = KEYWORDS_OF + definition.qualified_name
                recorder.add_to_list(key, text_of(base.named_children[0]))
            elif base.type != "dictionary_splat" and number not in definition.bases:
                definition.bases += (number,)
                recorder.owner = definition.number
                recorder.use(Use.INHERIT, number, line)
                recorder.owner = owner

    def _function(self, node: Node, whole: Node, decorator_nodes: list[Node]) -> int:
        recorder, outer = self.recorder, self.scope
        in_class = _is_class(outer)
        definition = self._define(node, whole, NodeKind.METHOD if in_class else NodeKind.FUNCTION)
        decorators = self._decorators(definition, decorator_nodes)
        names = {self.last_name(decorator) for decorator in decorators}
        variables = self._type_parameters(node)
        if variables:
            self.scope = outer.branch_off()
            self.scope.bindings.update(variables.items())
        parameters = self.parameters(definition, node.child_by_field_name("parameters"))
        result = self.header_type(definition, node.child_by_field_name("return_type"))
        self.scope = outer
        scope = Scope(recorder, definition, outer.outer if in_class else outer)
        for name, variable in variables.items():
            scope.bind(name, variable)
        if in_class:
            self._flag_method(definition, names)
            if parameters and not parameters[0].variadic and "staticmethod" not in names:
                on_class = definition.name in _CLASS_METHODS or not names.isdisjoint(
                    ("classmethod", "classproperty")
                )
                scope.bind(
                    parameters.pop(0).name, self.add(Op.SELF_CLASS if on_class else Op.SELF, (), outer.name)
                )
        marks = PytestMarks.of(self, decorators, decorator_nodes).within(self._class_marks)
        for place, (name, value, *_, default) in enumerate(
            with_fixtures(self, definition, parameters, marks)
        ):
            is_passed = not (definition.marks or marks.is_fixture)
            own = (
                recorder.parameter(definition.qualified_name, name, place, value, default)
                if is_passed
                else value
            )
            scope.bind(name, own)
        if not names.intersection(("setter", "overload")) and not definition.flags & Flag.PROPERTY:
            definition.decorators = tuple(decorators[:1]) if not definition.marks else ()
        unfinished = self._add_signature(definition, names, parameters, result, self.line(node))
        declared = {p.name: p.value for p in parameters if p.typed}
        class_name = outer.name if in_class else self.class_name
        body = node.child_by_field_name("body")
        self._waiting.append(
            Function(definition, body, scope, declared, class_name, self.import_traits, unfinished)
        )
        outer.bind(definition.name, self.add(Op.SYMBOL, (), definition.qualified_name))
        return NOTHING_KNOWN

    def _flag_method(self, method: Definition, decorators: set[str]) -> None:
        name = method.name
        if any(d.lower().endswith(("property", "reify")) for d in decorators):
            method.flags |= Flag.PROPERTY
        if name.startswith("__"):
            is_dunder = name.endswith("__")
            method.flags |= Flag.NEVER_GUESSED | (Flag.IMPLICIT if is_dunder else 0)
            method.flags |= Flag.NEVER_OVERRIDES if name in _CONSTRUCTORS or not is_dunder else 0
        elif name.startswith("test") and "Test" in method.parent:
            method.flags |= Flag.NEVER_GUESSED

    def _add_signature(
        self,
        function: Definition,
        decorators: set[str],
        parameters: list[Parameter],
        result: int | None,
        line: int,
    ) -> int | None:
        """The signature's place, if its result must come from the function's body."""
        if "overload" in decorators:
            self._overloaded.add(function.qualified_name)
        elif function.qualified_name in self._overloaded:
            function.line = line
            return None
        elif "setter" in decorators:
            return None
        named = [p for p in parameters if not p.variadic]
        signature = Signature(
            tuple([p.name for p in named]),
            tuple([p.value if p.typed else NOTHING_KNOWN for p in named]),
            required=sum([not p.optional for p in named]),
            variadic=len(named) < len(parameters),
            result=result or NOTHING_KNOWN,
        )
        function.signatures += (signature,)
        # Which string a function returns can name a route or a topic.
        is_open = result is None or self.expressions[self.expressions[result][1][0]] == (Op.NAME, (), "str")
        return len(function.signatures) - 1 if is_open else None

    def _function_body(self, function: Function) -> None:
        definition = function.definition
        self.scope, self.class_name, self.declared_types = (
            function.scope,
            function.class_name,
            function.declared_types,
        )
        traits = function.import_traits
        self.import_traits = tuple(sorted({*traits, Trait.LAZY})) if traits else _LAZY
        self.recorder.owner, self.global_names, self.returned, self.yielded = definition.number, set(), [], []
        self._class_marks, self.nonlocal_names = NO_MARKS, set()
        if function.body is not None:
            self.block(function.body)
        self.scope.close()
        place = function.unfinished_signature
        if place is not None and (self.returned or self.yielded):
            result = self.recorder.union(self.yielded or self.returned)
            signatures = list(definition.signatures)
            result = self.add(Op.OBJECT, (result,), "iterator") if self.yielded else result
            if declared := signatures[place].result:
                result = self.add(Op.FIRST_KNOWN, (declared, result))
            signatures[place] = replace(signatures[place], result=result)
            definition.signatures = tuple(signatures)

    def _type_alias(self, node: Node) -> int:
        left, right = node.named_children[0].named_children[0], node.named_children[-1]
        name = left.named_children[0] if left.type == "generic_type" else left
        if name.type != "identifier":  # The grammar also reads `type(x).y = z` as an alias.
            return self.children(node)
        alias = self.recorder.define(self.scope.name, text_of(name), NodeKind.VARIABLE, node, self.line(node))
        self.scope.bind(alias.name, self.add(Op.SYMBOL, (), alias.qualified_name))
        self.recorder.holders = (alias.number,)
        alias.values = (self.type_of(right),)
        self.recorder.holders = ()
        return NOTHING_KNOWN


def _is_class(scope: Scope) -> bool:
    return scope.definition is not None and scope.definition.kind is NodeKind.CLASS
