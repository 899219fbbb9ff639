"""Walks Java's imports, classes and members."""

import re

from tree_sitter import Node

from groundplan.extractors.languages.java.facts import (
    ANONYMOUS_METHODS,
    STATIC,
    STATIC_WILDCARDS,
    WILDCARD,
    WILDCARDS,
    import_key,
    static_import_key,
)
from groundplan.extractors.languages.java.lombok import imply_members
from groundplan.extractors.languages.java.walk_code import ANNOTATIONS, CodeWalker
from groundplan.extractors.languages.nominal.facts import (
    NominalFlag,
    NominalOp,
    components_key,
    function_key,
    set_up_key,
)
from groundplan.extractors.languages.nominal.walk_definitions import CONSTRUCTOR_FLAGS
from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Flag, Import, Op, Signature, Use
from groundplan.extractors.languages.shared.recorder import Definition, Recorder
from groundplan.extractors.languages.shared.walker import code_children
from groundplan.model.graph import Mark, NodeKind

_CLASSES = [f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type")]
_CONSTRUCTORS = ("constructor_declaration", "compact_constructor_declaration")
_METHODS = ("method_declaration", "annotation_type_element_declaration", *_CONSTRUCTORS)
_FIELDS = ("field_declaration", "constant_declaration", "enum_constant")
_BASE_LISTS = ("superclass", "super_interfaces", "extends_interfaces")
_TEST_NAME = re.compile(r"^Test|(?:Tests?|TestCase|TestBase|IT)$")
_OF_OBJECT = ("equals", "hashCode", "toString")


class FileWalker(CodeWalker):
    test_markers = frozenset("Test ParameterizedTest RepeatedTest TestFactory TestTemplate Theory".split())
    set_up_markers = frozenset(
        {"Before", "After", "Parameters", "DataProvider"}
        | {
            when + what
            for when in ("Before", "After")
            for what in ("Each", "All", "Class", "Method", "Test", "Suite", "Groups")
        }
    )
    source_markers = frozenset(["MethodSource"])

    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self._anonymous = 0
        self._uses_lombok = False
        self._injects = b"@Value(" in source
        self._test_classes: dict[str, str] = {}  # What the names of each one's tests start with.
        self.handlers |= {
            **dict.fromkeys(_CLASSES, self._class),
            **dict.fromkeys(_METHODS, self._method),
            "package_declaration": self._package,
            "import_declaration": self._import,
            "object_creation_expression": self._new,
            "constructor_body": self.block,
        }

    def walk(self, root: Node) -> None:
        self.children(root)
        self.finish()

    def _package(self, node: Node) -> int:
        *annotations, name = code_children(node) or [node]
        self.enter_namespace("".join(self.text(name).split()))
        for annotation in annotations:
            self.value(annotation)
        return NOTHING_KNOWN

    def _import(self, node: Node) -> int:
        parts = code_children(node)
        if not parts or node.has_error:
            return NOTHING_KNOWN
        dotted = "".join(self.text(parts[0]).split())
        owner, _, name = dotted.rpartition(".")
        is_static = node.children[1].type == STATIC
        names: tuple[str, ...] = ()
        if parts[-1].type == "asterisk":
            self.recorder.add_to_list(STATIC_WILDCARDS if is_static else WILDCARDS, dotted)
            names = (WILDCARD, STATIC) if is_static else (WILDCARD,)
        elif is_static:
            self.recorder.add_to_list(static_import_key(name), owner)
            dotted, names = owner, (name, STATIC)
        else:
            self.recorder.add_to_list(import_key(name), dotted)
        self._uses_lombok |= dotted.partition(".")[0] == "lombok"
        self.recorder.imports.append(Import(dotted, names, self.line(node)))
        return NOTHING_KNOWN

    def _modifiers(self, node: Node) -> tuple[set[str], list[Node]]:
        """The keywords and the annotations."""
        first = node.child(0)
        if first is None or first.type != "modifiers":
            return set(), []
        annotations = [child for child in first.named_children if child.type in ANNOTATIONS]
        return {child.type for child in first.children}, annotations

    def _annotate(self, definition: Definition, annotations: list[Node]) -> list[str]:
        if not annotations:
            return []
        numbers = [self.annotation(annotation) for annotation in annotations]
        self.decorate(definition, numbers)
        return [self.annotation_name(number) for number in numbers]

    def _type_variables(self, node: Node, by_position: bool) -> tuple[str, ...]:
        listed = node.child_by_field_name("type_parameters")
        if listed is None:
            return ()
        bounds: dict[str, Node | None] = {}
        others = []
        for parameter in code_children(listed):
            parts = [part for part in code_children(parameter) if part.type not in ANNOTATIONS]
            written = code_children(parts[-1]) if len(parts) > 1 else []
            if parts:
                bounds[self.text(parts[0])] = written[0] if written else None
                others += written[1:]
        self.bind_type_variables(bounds, by_position)
        for bound in others:
            self.value(bound)
        return tuple(bounds)

    # Classes.

    def _class(self, node: Node) -> int:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or body is None:
            return self.children(node)
        flags = NominalFlag.INTERFACE if node.type == "interface_declaration" else 0
        class_ = self.define_class(node, name, self.text(name), self.text(name), flags)
        with self.inside(class_):
            class_.type_parameters = self._type_variables(node, by_position=False)
            self._bases(class_, node)
            self.enter_class(class_.qualified_name)
            annotations = self._annotate(class_, self._modifiers(node)[1])
            if "Generated" in annotations or "GrpcGenerated" in annotations:
                self.recorder.file_marks.update([] if class_.parent else [Mark.GENERATED])
            if "Test" in annotations:
                self._test_classes[class_.qualified_name] = ""
            fields = self._members(body)
            if components := node.child_by_field_name("parameters"):
                self._components(components)
            if self._uses_lombok:
                imply_members(self, class_, fields)
        return NOTHING_KNOWN

    def _bases(self, class_: Definition, node: Node) -> None:
        for child in node.named_children:
            if child.type in _BASE_LISTS:
                for listed in code_children(child):
                    for base in code_children(listed) if listed.type == "type_list" else (listed,):
                        self.inherit(class_, self.value(base), self.line(base))
                        if _is_test_case(class_.name, self.text(base)):
                            self._test_classes.setdefault(class_.qualified_name, "test")
            elif child.type == "permits":
                self.children(child)
        if node.type == "enum_declaration":
            this = self.instance(self.add(Op.SYMBOL, (), class_.qualified_name))
            class_.bases += (self.add(NominalOp.TYPE, (self.where,), "java.lang.Enum"),)
            self.imply_method(class_.qualified_name, "values", self.array_of(this))
            self.imply_method(class_.qualified_name, "valueOf", this, (NOTHING_KNOWN,))

    def _members(self, body: Node) -> list[tuple[Definition, set[str]]]:
        """Walk a class's body, and give its fields with their keywords."""
        members = body.named_children
        if members and members[-1].type == "enum_body_declarations":
            members = members[:-1] + members[-1].named_children
        fields, others = list[Node](), list[Node]()
        for member in members:
            (fields if member.type in _FIELDS else others).append(member)
        if len(self.place.classes) > 1:
            declarators = [each for field in fields for each in field.children_by_field_name("declarator")]
            self.hide_variables([self.text(each.child_by_field_name("name") or each) for each in declarators])
        for member in others:
            self.value(member)
        return [field for node in fields for field in self._fields(node)]

    def _components(self, listed: Node) -> None:
        """A record's component is its field and, unless one is written, its accessor."""
        for node in code_children(listed):
            name, declared = self.parameter(node)
            field = self.define_field(node, name)
            field.values = (declared or NOTHING_KNOWN,)
            field.signatures = (Signature((), (), 0, False, field.values[0]),)
            self.recorder.add_to_list(components_key(self.parent), field.name)

    def _fields(self, node: Node) -> list[tuple[Definition, set[str]]]:
        keywords, annotations = self._modifiers(node)
        is_constant = node.type != "field_declaration" or "final" in keywords
        found = []
        for declarator in node.children_by_field_name("declarator") or [node]:
            name = declarator.child_by_field_name("name")
            if name is None:
                continue
            field = self.define_field(node, name, NominalFlag.PRIVATE * ("private" in keywords))
            with self.inside(field):
                self._annotate(field, annotations)
                declared = self.with_dimensions(self.declared(node.child_by_field_name("type")), declarator)
            if node.type == "enum_constant":
                self._enum_constant(field, node)
            else:
                self.initialise(field, declared, declarator.child_by_field_name("value"), is_constant)
            found.append((field, keywords))
        return found

    def _enum_constant(self, constant: Definition, node: Node) -> None:
        enum = self.add(Op.SYMBOL, (), self.place.classes[0])
        constant.values = (self.instance(enum),)
        with self.inside(constant):
            self.call(lambda arguments: enum, self.arguments(node), self.line(node))
            if body := node.child_by_field_name("body"):
                self._anonymous_class(enum, body)

    def _new(self, node: Node) -> int:
        children = code_children(node)
        written = node.child_by_field_name("type")
        if written is None:
            return self.children(node)
        if node.children[0].type == "new":
            type_ = self.value(written)
        else:
            type_ = self.read(self.value(children[0]), written)  # `outer.new Inner()`
        made = self.call(lambda arguments: type_, self.arguments(node), self.line(written))
        return self._anonymous_class(type_, children[-1]) if children[-1].type == "class_body" else made

    def _anonymous_class(self, base: int, body: Node) -> int:
        """It has no node: its members stand under the code that makes it, and its name binds them."""
        self._anonymous += 1
        class_ = self.recorder.declare(self.parent, f"<{self._anonymous}>", NodeKind.CLASS)
        class_.bases = (base,)
        outer = self.place, self.scope
        self.scope = self.scope.branch_off()
        self.enter_class(class_.qualified_name)
        for field, _ in self._members(body):
            self._bind_anonymous(class_.qualified_name, field)
        self.move_to(outer[0])
        self.scope = outer[1]
        return self.add(Op.SELF, (), class_.qualified_name)

    def _bind_anonymous(self, class_name: str, member: Definition) -> int:
        symbol = self.add(Op.SYMBOL, (), member.qualified_name)
        alias = self.recorder.declare(class_name, member.qualified_name.rpartition(".")[2], member.kind)
        alias.binding = symbol
        return symbol

    # Methods.

    def _method(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        if name is None:
            return self.children(node)
        keywords, annotations = self._modifiers(node)
        flags = CONSTRUCTOR_FLAGS if node.type in _CONSTRUCTORS else 0
        flags |= (NominalFlag.PRIVATE | Flag.NEVER_OVERRIDES) * ("private" in keywords)
        flags |= Flag.NEVER_OVERRIDES * ("static" in keywords)
        method = self.define_method(node, self.text(name), self.line(name), flags)
        owner = self.place.classes[0] if self.place.classes else ""
        if owner != self.parent:
            self.use(Use.READ, self._bind_anonymous(owner, method), self.line(name))
            self.recorder.add_to_list(ANONYMOUS_METHODS, method.qualified_name, owner)
        body = node.child_by_field_name("body")
        if body is None and method.name not in _OF_OBJECT:
            self.recorder.lists.setdefault(
                function_key(self.parent), (method.name, str(len(method.signatures)))
            )
        with self.inside(method):
            if "Override" in self._annotate(method, annotations) and owner == method.parent:
                method.flags |= NominalFlag.OVERRIDE
            self._type_variables(node, by_position=True)
            self._signature(method, node)
            self._note_convention(method, keywords)
            self.field(node, "value")
            if body is not None:
                self.value(body)
        return NOTHING_KNOWN

    def _signature(self, method: Definition, node: Node) -> None:
        result = self.with_dimensions(self.declared(node.child_by_field_name("type")), node)
        self.result = self.recorder.own(result)
        listed = node.child_by_field_name("parameters")
        written = (
            [child for child in code_children(listed) if child.type.endswith("_parameter")] if listed else []
        )
        names: list[str] = []
        values = []
        for child in written:
            if child.type != "receiver_parameter":
                name, declared = self.parameter(child)
                text, value = self.text(name), declared or NOTHING_KNOWN
                injected = self._injected(child) if self._injects else NOTHING_KNOWN
                values.append(self.recorder.parameter(self.parent, text, len(names), value, injected))
                names.append(text)
        self.scope.bindings.update(zip(names, values, strict=True))
        variadic = bool(written) and written[-1].type == "spread_parameter"
        required = len(names) - variadic
        method.signatures += (Signature(tuple(names), tuple(values), required, variadic, self.result),)
        following = listed and listed.next_named_sibling
        if following and following.type == "throws":
            self.children(following)

    def _injected(self, parameter: Node) -> int:
        """Spring's `@Value` is to a parameter what a default is."""
        modifiers = parameter.child(0)
        written = modifiers.named_children if modifiers and modifiers.type == "modifiers" else []
        found = [node for node in written if self.text(node).startswith("@Value(")]
        return self.annotation(found[0]) if found else NOTHING_KNOWN

    def _note_convention(self, method: Definition, keywords: set[str]) -> None:
        """JUnit 3 runs methods by their names, and TestNG every public one of a class marked `@Test`."""
        prefix = self._test_classes.get(method.parent)
        if prefix is None or method.flags & Flag.NEVER_OVERRIDES:
            return
        if prefix and method.name in ("setUp", "tearDown"):
            self.recorder.add_to_list(set_up_key(method.parent), method.name)
        elif "public" in keywords and method.name.startswith(prefix):
            is_set_up = method.name in self.recorder.lists.get(set_up_key(method.parent), ())
            if not is_set_up and not (prefix and method.signatures[-1].names):
                self.mark_test(method)


def _is_test_case(name: str, base: str) -> bool:
    """Whether a class seems to descend from JUnit 3's, by names that test runners go by too."""
    return base.endswith("TestCase") or bool(_TEST_NAME.search(base) and _TEST_NAME.search(name))
