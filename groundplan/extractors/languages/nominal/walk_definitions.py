"""Records classes and their members, once a language's walker has found their parts."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from tree_sitter import Node

from groundplan.extractors.languages.nominal.facts import (
    NominalFlag,
    NominalOp,
    Place,
    full_name_key,
    hidden_field,
    namespace_announcement,
    nested_types_key,
    set_up_key,
    tests_key,
    type_announcement,
)
from groundplan.extractors.languages.nominal.walk_expressions import ExpressionWalker
from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Flag, Op, Signature, Use
from groundplan.extractors.languages.shared.recorder import Definition, Recorder
from groundplan.extractors.languages.shared.scopes import Bindings, Scope
from groundplan.model.graph import Mark, NodeKind

# These hold for a name only if they hold for every overload.
_UNANIMOUS = NominalFlag.PRIVATE | NominalFlag.EXPLICIT | Flag.NEVER_OVERRIDES | Flag.NEVER_GUESSED
CONSTRUCTOR_FLAGS = NominalFlag.CONSTRUCTOR | Flag.NEVER_OVERRIDES | Flag.NEVER_GUESSED


class DefinitionWalker(ExpressionWalker):
    surroundings: tuple[str, ...] = ("scope", "place", "where", "parent", "result", "_expected")
    language: str
    # The simple names of annotations.
    test_markers: frozenset[str]
    set_up_markers: frozenset[str]
    source_markers: frozenset[str]  # Their string arguments name the members that supply a test's data.

    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self.parent = ""  # The qualified name under which definitions are recorded.

    def enter_namespace(self, namespace: str) -> None:
        self.move_to(Place(namespace))
        self.recorder.announces.add(namespace_announcement(self.language, namespace))

    @contextmanager
    def inside(self, definition: Definition) -> Iterator[None]:
        recorder = self.recorder
        outer = recorder.owner, recorder.holders, self.parent, self.scope, self.result, self.place, self.where
        recorder.owner, recorder.holders, self.parent = definition.number, (), definition.qualified_name
        self.scope = self.scope.branch_off()
        yield
        recorder.owner, recorder.holders, self.parent, self.scope, self.result, self.place, self.where = outer

    def hide_variables(self, members: Collection[str]) -> None:
        """Within a class, its members hide the variables of the code around it."""
        if all(self.scope.find(name) is None for name in members):
            return
        scope, visible = Scope(self.recorder, None, None), Bindings()
        around: Scope | None = self.scope
        while around:
            visible, around = around.bindings | visible, around.outer
        scope.bindings = {name: value for name, value in visible.items() if name not in members}
        self.scope = scope

    def enter_class(self, qualified_name: str) -> None:
        self.move_to(Place(self.place.namespace, (qualified_name, *self.place.classes)))

    def define_class(self, node: Node, name: Node, label: str, known_as: str, flags: int) -> Definition:
        """`label` is the last part of the id, and `known_as` the name by which the class is looked up."""
        definition = self.recorder.define(self.parent, label, NodeKind.CLASS, node, self.line(name))
        definition.name = self.text(name)
        definition.flags |= flags
        qualified_name = definition.qualified_name
        if not self.parent and flags & NominalFlag.PRIVATE:
            self.recorder.add_to_list(nested_types_key(""), known_as, qualified_name)
        elif not self.parent:
            key = type_announcement(self.language, known_as)
            self.recorder.announces.add(key)
            self.recorder.add_to_list(key, self.place.namespace, qualified_name)
            self.recorder.lists[full_name_key(qualified_name)] = self.place.namespace, known_as
        elif self.place.classes[:1] == (self.parent,):
            self.recorder.add_to_list(nested_types_key(self.parent), known_as, qualified_name)
        else:
            self.scope.bindings[f"<{known_as}"] = self.add(Op.SYMBOL, (), qualified_name)
        return definition

    def inherit(self, class_: Definition, base: int, line: int) -> None:
        class_.bases += (base,)
        class_.marks = (Mark.TEST,)  # Kept only if it turns out to inherit tests.
        self.use(Use.INHERIT, base, line)

    def bind_type_variables(self, bounds: dict[str, Node | None], by_position: bool) -> None:
        """A method's variables are named by position, so they cannot be taken for those of a class."""
        texts = {name: str(place) if by_position else name for place, name in enumerate(bounds)}
        for name, text in texts.items():
            self.scope.bindings[f"<{name}"] = self.add(Op.TYPE_VARIABLE, (), text)
        for name, bound in bounds.items():
            if bound is not None:
                value = self.declared(bound)
                self.scope.bindings[f"<{name}"] = self.add(Op.TYPE_VARIABLE, (value,), texts[name])

    def declared(self, type_: Node | None) -> int:
        """A value of the type that is written."""
        return NOTHING_KNOWN if type_ is None else self.instance(self.value(type_))

    def define_method(
        self, node: Node, name: str, line: int, flags: int, kind: NodeKind = NodeKind.METHOD
    ) -> Definition:
        definition = self.recorder.define(self.parent, name, kind, node, line)
        if definition.signatures:
            shared = definition.flags & flags & _UNANIMOUS
            definition.flags = (definition.flags | flags) & ~_UNANIMOUS | shared
        else:
            definition.flags |= flags
        return definition

    def define_field(self, node: Node, name: Node, flags: int = 0) -> Definition:
        """Call it after the class's methods are defined, since they keep the plain id."""
        text = self.text(name)
        taken = self.recorder.definitions.get(f"{self.parent}.{text}")
        label = hidden_field(text) if taken and taken.kind is not NodeKind.VARIABLE else text
        definition = self.recorder.define(self.parent, label, NodeKind.VARIABLE, node, self.line(name))
        definition.name = text
        definition.flags |= flags | Flag.TYPED
        return definition

    def initialise(self, field: Definition, declared: int, initial: Node | None, is_constant: bool) -> None:
        """An initialiser runs with its class, and the field depends on it."""
        value = declared
        if initial is not None:
            outer = self.recorder.holders, self.parent
            self.recorder.holders, self.parent = (field.number,), field.qualified_name
            value = self.initialised(declared, self.value_as(initial, declared))
            self.recorder.holders, self.parent = outer
        field.values = (value,) if is_constant else (value, declared)

    def imply_method(
        self, owner: str, name: str, result: int, parameters: tuple[int, ...] = (), field: str = ""
    ) -> None:
        """A method that the compiler writes. It has no node, so its callers depend on its `field`."""
        definition = self.recorder.declare(owner, name, NodeKind.METHOD)
        if definition.flags & Flag.NO_NODE:
            names = ("",) * len(parameters)
            definition.signatures += (Signature(names, parameters, len(parameters), False, result),)
            if field:
                definition.values = (self.add(Op.SYMBOL, (), field),)

    def decorate(self, definition: Definition, annotations: Sequence[int]) -> None:
        """Each annotation is a call of its type."""
        definition.decorators += tuple(annotations)
        for annotation in annotations if definition.kind is NodeKind.METHOD else ():
            name = self.annotation_name(annotation)
            if name in self.test_markers:
                self.mark_test(definition)
            elif name in self.set_up_markers:
                self.recorder.add_to_list(set_up_key(definition.parent), definition.name)
            if name in self.source_markers:
                self.use_data_sources(definition, annotation)

    def annotation_name(self, annotation: int) -> str:
        return self.expressions[self.expressions[annotation][1][0]][2].rpartition(".")[2]

    def mark_test(self, method: Definition) -> None:
        if not method.marks:
            method.marks = (Mark.TEST,)
            method.flags |= Flag.NEVER_GUESSED
            self.recorder.add_to_list(tests_key(method.parent), method.name)
            self.recorder.file_marks.add(Mark.TEST_CODE)

    def use_data_sources(self, test: Definition, annotation: int) -> None:
        given = self.expressions[annotation][1][1:]
        listed = [item for number in given for item in (number, *self.expressions[number][1])]
        for name in filter(None, map(self.literal_text, listed)) if given else (test.name,):
            if name.isidentifier():
                any_arguments = self.add(NominalOp.PASSED_AS, (NOTHING_KNOWN,))
                self.use(Use.READ, self.method(None, name)(any_arguments), test.line)
