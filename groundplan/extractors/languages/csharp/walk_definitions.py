"""Walks C#'s directives, namespaces, types and members."""

from tree_sitter import Node

from groundplan.extractors.languages.csharp.facts import (
    GLOBAL_USINGS,
    INDEXER,
    NAMESPACES,
    RECEIVER,
    STATIC,
    CSharpOp,
    extension_announcement,
    usings_key,
    with_arity,
)
from groundplan.extractors.languages.csharp.walk_code import CodeWalker
from groundplan.extractors.languages.nominal.facts import (
    NominalFlag,
    NominalOp,
    components_key,
    full_name_key,
    function_key,
    set_up_key,
)
from groundplan.extractors.languages.nominal.walk_definitions import CONSTRUCTOR_FLAGS
from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Flag, Import, Op, Signature, Use
from groundplan.extractors.languages.shared.recorder import Definition, Recorder
from groundplan.extractors.languages.shared.walker import code_children, text_of
from groundplan.model.graph import NodeKind

_TYPES = [f"{kind}_declaration" for kind in ("class", "struct", "interface", "record", "enum", "delegate")]
_CALLED_IMPLICITLY = Flag.IMPLICIT | Flag.NEVER_GUESSED | Flag.NEVER_OVERRIDES
_MEMBERS = {
    "method_declaration": 0,
    "local_function_statement": 0,
    "indexer_declaration": Flag.NEVER_GUESSED,
    "property_declaration": Flag.PROPERTY,
    "event_declaration": Flag.PROPERTY,
    "constructor_declaration": CONSTRUCTOR_FLAGS,
    "destructor_declaration": _CALLED_IMPLICITLY,
    "operator_declaration": _CALLED_IMPLICITLY,
    "conversion_operator_declaration": _CALLED_IMPLICITLY,
}
_FIELDS = ("field_declaration", "event_field_declaration")
_XUNIT_SET_UP = ("InitializeAsync", "Dispose", "DisposeAsync")


class FileWalker(CodeWalker):
    test_markers = frozenset("Fact Theory Test TestCase TestCaseSource TestMethod DataTestMethod".split())
    set_up_markers = frozenset(
        {"SetUp", "TearDown", "OneTimeSetUp", "OneTimeTearDown"}
        | {scope + step for scope in ("Test", "Class", "Assembly") for step in ("Initialize", "Cleanup")}
    )
    source_markers = frozenset(("MemberData", "TestCaseSource", "DynamicData"))

    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self._extended: list[Node] = []  # The receiver of the `extension` block being walked.
        self._explicit: list[Node] | None = None  # Put off, so that a class's own overloads come first.
        # Outside initialisers, these members hide the parameters of their class's primary constructor.
        self._hiding: set[str] = set()
        self.handlers |= {
            **dict.fromkeys(_TYPES, self._type),
            **dict.fromkeys(_MEMBERS, self._member),
            **dict.fromkeys(_FIELDS, self._fields),
            **dict.fromkeys(("namespace_declaration", "file_scoped_namespace_declaration"), self._namespace),
            "using_directive": self._using,
            "enum_member_declaration": self._enum_member,
            "extension_declaration": self._extension_block,
            "constructor_initializer": self._constructor_call,
            "block": self._block,
        }

    def walk(self, root: Node) -> None:
        children = root.named_children
        for child in children:
            if child.type != "global_statement":
                self.value(child)
        statements = [
            s for child in children if child.type == "global_statement" for s in child.named_children
        ]
        self.move_to(self.place._replace(namespace=""))
        self.scope.bindings["args"] = self.array_of(self.add(Op.OBJECT, (), "System.String"))
        self._statements(statements)
        self.finish()

    def annotation_name(self, annotation: int) -> str:
        """xUnit is extended by subclassing its attributes, and those are named alike."""
        name = super().annotation_name(annotation)
        return next((base for base in ("Fact", "Theory") if name.endswith(base)), name)

    def _block(self, node: Node) -> int:
        outer = self.scope
        self.scope = outer.branch_off()
        self._statements(node.named_children)
        self.scope = outer
        return NOTHING_KNOWN

    def _statements(self, statements: list[Node]) -> None:
        """A local function can be called above the place where it is written."""
        for node in statements:
            if node.type == "local_function_statement" and (name := node.child_by_field_name("name")):
                function = self.recorder.declare(self.parent, self.text(name), NodeKind.FUNCTION)
                self.scope.bindings[function.name] = self.add(Op.SYMBOL, (), function.qualified_name)
        for node in statements:
            self.value(node)

    def _using(self, node: Node) -> int:
        keywords = {child.type for child in node.children if not child.is_named}
        alias, target = node.child_by_field_name("name"), code_children(node)[-1]
        dotted = (
            self.dotted_type(target)[0] if target.type.endswith(("name", "identifier")) else "System.Object"
        )
        how = self.text(alias) if alias else STATIC if STATIC in keywords else ""
        self.recorder.add_to_list(
            GLOBAL_USINGS if "global" in keywords else usings_key(self.place.namespace), how, dotted
        )
        if "global" in keywords:
            self.recorder.announces.add(GLOBAL_USINGS)
        self.recorder.imports.append(Import(dotted, (self.place.namespace, how), self.line(node)))
        return NOTHING_KNOWN

    def _namespace(self, node: Node) -> int:
        name, outer = node.child_by_field_name("name"), self.place
        self.enter_namespace(f"{outer.namespace}.{self.dotted_type(name)[0] if name else ''}".strip("."))
        self.recorder.add_to_list(NAMESPACES, self.place.namespace)
        for child in node.named_children:
            if child != name:
                self.value(child)
        if node.type == "namespace_declaration":
            self.move_to(outer)
        return NOTHING_KNOWN

    def _type_variables(self, children: list[Node], by_position: bool) -> tuple[str, ...]:
        bounds: dict[str, Node | None] = dict.fromkeys(_type_parameters(children))
        if not bounds:
            return ()
        others = []
        for clause in children:
            if clause.type == "type_parameter_constraints_clause":
                name, *constraints = code_children(clause)
                types = [type_ for c in constraints if (type_ := c.child_by_field_name("type"))]
                if types and self.text(name) in bounds:
                    bounds[self.text(name)], *rest = types
                    others += rest
        self.bind_type_variables(bounds, by_position)
        for bound in others:
            self.type_(bound)
        return tuple(bounds)

    # Types.

    def _type(self, node: Node) -> int:
        name, children = node.child_by_field_name("name"), node.named_children
        if name is None:
            return self.children(node)
        known_as = with_arity(self.text(name), len(_type_parameters(children)))
        flags = NominalFlag.INTERFACE * (node.type == "interface_declaration")
        modifiers = _modifiers(children)
        flags |= NominalFlag.PARTIAL * ("partial" in modifiers) | NominalFlag.PRIVATE * ("file" in modifiers)
        class_ = self.define_class(node, name, self._label(self.text(name), known_as), known_as, flags)
        self.recorder.lists[full_name_key(class_.qualified_name)] = self.place.namespace, known_as
        with self.inside(class_):
            class_.type_parameters = self._type_variables(children, by_position=False)
            parts = {child.type: child for child in children}
            base_arguments = self._bases(class_, parts.get("base_list"))
            self.enter_class(class_.qualified_name)
            self.decorate(class_, self.attributes(children))
            if node.type == "enum_declaration":
                class_.bases = (self.add(NominalOp.TYPE, (self.where,), "global.System.Enum"),)
            if listed := parts.get("parameter_list"):
                self._primary_parameters(node, listed)
            if base_arguments:
                self._call_constructor(self.base(), base_arguments)
            body = node.child_by_field_name("body")
            self._members(body, self._field_names(body) if listed and body else set())
        return NOTHING_KNOWN

    def _label(self, name: str, known_as: str) -> str:
        """The last part of a type's id: its name, unless another type in the file has taken that."""
        identity = self.place.namespace, known_as
        prefix = f"{self.parent}." if self.parent else ""
        labels = (
            name,
            known_as if "`" in known_as else f"{name}`0",
            f"{known_as}@{self.place.namespace.replace('.', '-')}",
        )
        taken = self.recorder.lists
        return next(
            (n for n in labels if taken.get(full_name_key(prefix + n), identity) == identity), labels[-1]
        )

    def _bases(self, class_: Definition, listed: Node | None) -> Node | None:
        """Gives the arguments of the base's constructor, if they are written here."""
        arguments = None
        for child in code_children(listed) if listed else ():
            for part in code_children(child) if child.type == "primary_constructor_base_type" else (child,):
                if part.type == "argument_list":
                    arguments = part
                    continue
                base = self.type_(part)
                self.inherit(class_, base, self.line(part))
                if self.text(part).startswith(("IClassFixture<", "ICollectionFixture<")):
                    fixture = self.expressions[base][1][-1]
                    self.use(Use.READ, self.add(NominalOp.CONSTRUCTORS, (fixture,)), self.line(part))
        return arguments

    def _primary_parameters(self, node: Node, listed: Node) -> None:
        """Those of a delegate are its signature, and those of a record are its properties."""
        if node.type == "delegate_declaration":
            invoke = self.recorder.declare(self.parent, "Invoke", NodeKind.METHOD)
            invoke.signatures = (self._signature(node, listed),)
            self.recorder.lists[function_key(self.parent)] = invoke.name, "0"
            return
        for parameter in code_children(listed):
            name, declared = (
                parameter.child_by_field_name("name"),
                self.written_type(parameter) or NOTHING_KNOWN,
            )
            attributes = self.attributes(parameter.named_children)
            if name and node.type == "record_declaration":
                field = self.define_field(parameter, name)
                field.values, field.decorators = (declared,), tuple(attributes)
                self.recorder.add_to_list(components_key(self.parent), field.name)
            elif name:
                self.bind_names(name, declared)

    def _field_names(self, body: Node) -> set[str]:
        """Those of properties too."""
        members = body.named_children
        named = [member for member in members if member.type == "property_declaration"]
        named += [
            each for m in members if m.type in _FIELDS for each in code_children(m)[-1].named_children[1:]
        ]
        return {self.text(name) for node in named if (name := node.child_by_field_name("name"))}

    def _members(self, body: Node | None, hiding: set[str]) -> None:
        outer = self._explicit, self._hiding
        self._explicit, self._hiding = [], hiding
        if body:
            self.children(body)
        explicit, self._explicit = self._explicit, None
        for member in explicit:
            self.value(member)
        self._explicit, self._hiding = outer

    def _extension_block(self, node: Node) -> int:
        children, outer = code_children(node), self.scope
        self.scope = outer.branch_off()
        self._type_variables(children, by_position=True)
        self._extended = [child for child in children if child.type == "receiver_parameter"]
        self.children(children[-1])
        self._extended, self.scope = [], outer
        return NOTHING_KNOWN

    # Members.

    def _fields(self, node: Node) -> int:
        children = code_children(node)
        modifiers = _modifiers(children)
        for declarator in code_children(children[-1])[1:]:
            name, *initial = code_children(declarator) or [declarator]
            field = self.define_field(node, name)
            with self.inside(field):
                self.decorate(field, self.attributes(children))
                declared = self.written_type(children[-1]) or NOTHING_KNOWN
            is_constant = not modifiers.isdisjoint(("const", "readonly"))
            self.initialise(field, declared, initial[-1] if initial else None, is_constant)
        return NOTHING_KNOWN

    def _enum_member(self, node: Node) -> int:
        if name := node.child_by_field_name("name"):
            field = self.define_field(node, name)
            self.decorate(field, self.attributes(node.named_children))
            enum = self.instance(self.add(Op.SYMBOL, (), self.parent))
            self.initialise(field, enum, node.child_by_field_name("value"), is_constant=True)
        return NOTHING_KNOWN

    def _member(self, node: Node) -> int:
        children, kind = node.named_children, node.type
        parts = {child.type: child for child in children}
        if "explicit_interface_specifier" in parts and self._explicit is not None:
            self._explicit.append(node)
            return NOTHING_KNOWN
        modifiers, name = _modifiers(children), node.child_by_field_name("name")
        flags = _MEMBERS[kind] | NominalFlag.OVERRIDE * ("override" in modifiers)
        flags |= NominalFlag.EXPLICIT * ("explicit_interface_specifier" in parts)
        if not flags & NominalFlag.EXPLICIT and self._is_private(modifiers):
            flags |= NominalFlag.PRIVATE | Flag.NEVER_OVERRIDES
        node_kind = NodeKind.FUNCTION if kind == "local_function_statement" else NodeKind.METHOD
        member = self.define_method(node, _member_name(node, name), self.line(name or node), flags, node_kind)
        if kind == "conversion_operator_declaration" and (
            owner := self.recorder.definitions.get(self.parent)
        ):
            owner.flags |= NominalFlag.CONVERTS
        if member.name in _XUNIT_SET_UP:
            self.recorder.add_to_list(set_up_key(self.parent), member.name)
        with self.inside(member):
            if self._hiding and node_kind is NodeKind.METHOD:
                self.hide_variables(self._hiding)
            self.decorate(member, self.attributes(children))
            self._type_variables(children, by_position=True)
            signature = self._signature(node, node.child_by_field_name("parameters"))
            member.signatures += (signature,)
            self._announce_extension(member, signature)
            is_async = "async" in modifiers
            self.result = self.add(CSharpOp.AWAIT, (signature.result,)) if is_async else signature.result
            if "accessor_list" in parts:
                self.scope.bindings["value"] = self.scope.bindings["field"] = signature.result
            self._code(node, parts)
        return NOTHING_KNOWN

    def _is_private(self, modifiers: set[str]) -> bool:
        """Outside an interface, a member is private unless it says otherwise."""
        owner = self.recorder.definitions.get(self.parent)
        if owner and owner.flags & NominalFlag.INTERFACE:
            return "private" in modifiers
        return modifiers.isdisjoint(("public", "protected", "internal"))

    def _code(self, node: Node, parts: dict[str, Node]) -> None:
        if initializer := parts.get("constructor_initializer"):
            self.value(initializer)
        accessors = parts.get("accessor_list")
        for owner in (node, *(accessors.named_children if accessors else ())):
            if code := owner.child_by_field_name("body") or owner.child_by_field_name("value"):
                self.give_back(code)

    def _signature(self, node: Node, listed: Node | None) -> Signature:
        result = self.declared(node.child_by_field_name("returns") or node.child_by_field_name("type"))
        written = (
            [*self._extended, *(c for c in listed.named_children if c.type == "parameter")] if listed else []
        )
        # The grammar puts the parts of a `params` array directly in the list.
        variadic = listed is not None and listed.child_by_field_name("name") is not None
        names, values, required = list[str](), list[int](), 0
        for parameter in (*written, *([listed] if listed and variadic else [])):
            name, children = parameter.child_by_field_name("name"), parameter.named_children
            declared = self.written_type(parameter) or NOTHING_KNOWN
            self.attributes(children)
            if name and self.text(name) in names:  # Each branch of an `#if` gives it a type.
                values[names.index(self.text(name))] = NOTHING_KNOWN
                continue
            if name:
                self.bind_names(
                    name, self.recorder.parameter(self.parent, self.text(name), len(names), declared)
                )
            if name and parameter != listed and children[-1] != name and not children[-1].is_extra:
                self.value_as(children[-1], declared)
            elif parameter != listed:
                required += 1
            is_receiver = parameter in self._extended or RECEIVER in _modifiers(children)
            names.append(RECEIVER if is_receiver else self.text(name or parameter))
            values.append(declared)
        return Signature(tuple(names), tuple(values), required, variadic, self.recorder.own(result))

    def _announce_extension(self, method: Definition, signature: Signature) -> None:
        if signature.names[:1] == (RECEIVER,) and method.kind is NodeKind.METHOD:
            self.recorder.announces.add(key := extension_announcement(method.name))
            self.recorder.add_to_list(key, self.place.namespace, method.parent)

    def _constructor_call(self, node: Node) -> int:
        is_base = any(child.type == "base" for child in node.children)
        self._call_constructor(self.base() if is_base else self.this(), node.children[-1])
        return NOTHING_KNOWN

    def _call_constructor(self, instance: int, arguments: Node) -> None:
        class_ = self.add(NominalOp.CLASS_OF, (instance,))
        self.call_with(lambda given: class_, arguments, arguments)


def _modifiers(children: list[Node]) -> set[str]:
    return {text_of(child) for child in children if child.type == "modifier"}


def _type_parameters(children: list[Node]) -> list[str]:
    lists = [child for child in children if child.type == "type_parameter_list"]
    return [text_of(p.child_by_field_name("name") or p) for listed in lists for p in code_children(listed)]


def _member_name(node: Node, name: Node | None) -> str:
    if name is not None:
        return "Finalize" if node.type == "destructor_declaration" else text_of(name)
    if node.type == "indexer_declaration":
        return INDEXER
    operator = node.child_by_field_name("operator")
    return f"operator{text_of(operator)}" if operator else "operator"
