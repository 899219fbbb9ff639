"""Walks a file: its package clause, imports and top-level declarations."""

import re

from tree_sitter import Node

from groundplan.extractors.languages.go.constraints import from_plus_build, is_too_long
from groundplan.extractors.languages.go.facts import (
    BUILD_CONSTRAINT,
    DOT_IMPORTS,
    PACKAGE_NAME,
    PLAIN_IMPORTS,
    SPEC_RUNNERS,
    GoFlag,
    GoOp,
    aliases_key,
    declaration_announcement,
    specs_announcement,
    type_parameter,
)
from groundplan.extractors.languages.go.modules import likely_name
from groundplan.extractors.languages.go.walk_expressions import string_value
from groundplan.extractors.languages.go.walk_statements import StatementWalker
from groundplan.extractors.languages.shared.facts import (
    NOTHING_KNOWN,
    Flag,
    Import,
    Op,
    Signature,
    Use,
    methods_key,
)
from groundplan.extractors.languages.shared.recorder import Definition, Recorder
from groundplan.extractors.languages.shared.walker import code_children
from groundplan.model.graph import Mark, NodeKind

_GO_BUILD = re.compile(r"^//go:build[ \t]+(.*\S)", re.MULTILINE)
_PLUS_BUILD = re.compile(r"^// ?\+build[ \t]+(.*\S)", re.MULTILINE)
_TEST_NAME = re.compile(r"(Test|Benchmark|Fuzz|Example)(.?)")
_GINKGO = ("github.com/onsi/ginkgo", "github.com/onsi/ginkgo/v2")
_RECEIVER_WRAPPERS = ("pointer_type", "parenthesized_type")


class FileWalker(StatementWalker):
    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self._package = ""
        self.handlers |= {
            "package_clause": self._package_clause,
            "import_spec": self._import,
            "function_declaration": self._function_declaration,
            "method_declaration": self._function_declaration,
        }

    def walk(self, root: Node) -> None:
        self.children(root)
        self.finish()
        definitions = self.recorder.definitions
        for name, definition in definitions.items():
            if definition.flags & GoFlag.ALIAS and not definition.parent:
                self._list_alias(definition)
            # A member is looked for in its type's own file first.
            if definition.number and definition.parent not in definitions and name not in ("_", "init"):
                self.recorder.announces.add(declaration_announcement(self._package, name))
                if definition.parent:
                    key = methods_key(definition.parent)
                    self.recorder.announces.add(declaration_announcement(self._package, key))

    def declare(self, spec: Node, names: list[Node], repeated: Node) -> None:
        if self.scope is not self.module:
            super().declare(spec, names, repeated)
            return
        recorder = self.recorder
        texts = list(map(self.text, names))
        if len(texts) == 1 and texts != ["_"] and (literal := _function_literal(spec)):
            self._function_body(
                recorder.define("", texts[0], NodeKind.FUNCTION, spec, self.line(spec)), literal
            )
            return
        variables = {
            text: recorder.define("", text, NodeKind.VARIABLE, spec, self.line(spec))
            for text in texts
            if text != "_"
        }
        recorder.holders = tuple(variable.number for variable in variables.values())
        self.inside = next(iter(variables), "")
        for text, value in zip(texts, self.declared_values(repeated, len(texts)), strict=True):
            if text in variables:
                variables[text].values += (value,)
        recorder.holders, self.inside = (), ""

    def _list_alias(self, alias: Definition) -> None:
        _, operands, _ = self.expressions[alias.values[0]]
        op, _, original = self.expressions[operands[0] if operands else NOTHING_KNOWN]
        if op == Op.NAME:
            self.recorder.add_to_list(key := aliases_key(original), alias.name)
            self.recorder.announces.add(declaration_announcement(self._package, key))

    def _package_clause(self, node: Node) -> int:
        self._package = "".join(map(self.text, code_children(node)))
        self.recorder.lists[PACKAGE_NAME] = (self._package,)
        header = self.source[: node.start_byte].decode()
        written = _GO_BUILD.search(header)
        constraint = written[1] if written else from_plus_build(_PLUS_BUILD.findall(header))
        if is_too_long(constraint):
            message = "The build constraint is too long to read, so which builds have this file is unknown."
            self.recorder.problems.append(("build-constraint", message, self.line(node)))
        elif constraint:
            self.recorder.lists[BUILD_CONSTRAINT] = (constraint,)
        return NOTHING_KNOWN

    def _import(self, node: Node) -> int:
        path, alias = node.child_by_field_name("path"), node.child_by_field_name("name")
        specifier = string_value(path.text or b"") if path else ""
        if not specifier:
            return NOTHING_KNOWN
        recorder = self.recorder
        recorder.imports.append(Import(specifier, (), self.line(node)))
        if specifier in _GINKGO:
            recorder.announces.add(specs_announcement(self._package))
        if alias is None or alias.type == "dot":
            self.recorder.add_to_list(DOT_IMPORTS if alias else PLAIN_IMPORTS, specifier)
        if alias is None:
            for name in (likely_name(specifier), specifier.rpartition("/")[2]):
                self.module.bindings.setdefault(
                    name, self.add(GoOp.PACKAGE, (recorder.string(specifier),), name)
                )
        elif alias.type == "package_identifier":
            self.module.bindings[self.text(alias)] = self.add(Op.MODULE, (), specifier)
        return NOTHING_KNOWN

    def _function_declaration(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        if name is None or self.scope is not self.module:
            return self.children(node)
        receiver = _receiver(node)
        owner = self.text(receiver[1]) if receiver else ""
        kind = NodeKind.METHOD if receiver else NodeKind.FUNCTION
        definition = self.recorder.define(owner, self.text(name), kind, node, self.line(name))
        signature = self._function_body(definition, node, receiver)
        if _is_named_like_test(definition, signature):
            definition.marks = (Mark.TEST,)
            definition.flags |= Flag.NEVER_GUESSED
            if self.source.find(b"RunSpecs", *node.byte_range) >= 0:
                self.recorder.add_to_list(SPEC_RUNNERS, definition.qualified_name)
        if definition.qualified_name == "init":
            self.recorder.use(Use.READ, self.add(Op.SYMBOL, (), "init"), self.line(name))
        return NOTHING_KNOWN

    def _function_body(
        self, definition: Definition, node: Node, receiver: "_Receiver | None" = None
    ) -> Signature:
        self.scope, self.inside = self.module.branch_off(), definition.qualified_name
        self.recorder.owner = definition.number
        if receiver:
            self._bind_receiver(*receiver)
        definition.type_parameters = tuple(self.type_parameters(node, by_position=False))
        signature = self.function(node)
        definition.signatures = (signature,)
        self.scope, self.inside, self.recorder.owner = self.module, "", 0
        return signature

    def _bind_receiver(self, variable: Node | None, type_name: Node, parameters: list[Node]) -> None:
        type_ = self.mention(type_name)
        for position, parameter in enumerate(parameters):
            # The constraint is written on the type, perhaps in another file.
            self.scope.bindings[self.text(parameter)] = self.add(
                Op.MEMBER, (type_,), type_parameter(position)
            )
        if variable:
            self.scope.bindings[self.text(variable)] = self.instance(type_)


_Receiver = tuple[Node | None, Node, list[Node]]


def _receiver(method: Node) -> _Receiver | None:
    """The variable, the name of its type, and the names given to the type's parameters."""
    written = method.child_by_field_name("receiver")
    declared = next(iter(code_children(written)), None) if written else None
    type_ = declared.child_by_field_name("type") if declared else None
    while type_ and type_.type in _RECEIVER_WRAPPERS:
        type_ = next(iter(code_children(type_)), None)
    if declared is None or type_ is None:
        return None
    parameters = type_.child_by_field_name("type_arguments")
    name = type_.child_by_field_name("type") or type_
    return declared.child_by_field_name("name"), name, code_children(parameters) if parameters else []


def _function_literal(spec: Node) -> Node | None:
    """`var f = func() {…}` is a function to its callers."""
    written = None if spec.child_by_field_name("type") else spec.child_by_field_name("value")
    values = code_children(written) if written else []
    return values[0] if len(values) == 1 and values[0].type == "func_literal" else None


def _is_named_like_test(definition: Definition, signature: Signature) -> bool:
    found = _TEST_NAME.match(definition.name)
    if found is None:
        return False
    if definition.kind is NodeKind.METHOD:
        return found[1] == "Test" and not signature.values
    takes = 0 if found[1] == "Example" else 1
    return not found[2].islower() and len(signature.values) == takes and definition.name != "TestMain"
