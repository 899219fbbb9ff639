"""Walks a file, with its imports, exports and namespaces."""

import re

from tree_sitter import Node

from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Import, Op
from groundplan.extractors.languages.shared.recorder import Recorder
from groundplan.extractors.languages.shared.walker import code_children, text_of
from groundplan.extractors.languages.typescript.facts import (
    BY_DIRECTIVE,
    BY_REQUIRE,
    EXPRESSIONS,
    HAS_NAMED_EXPORTS,
    STAR_EXPORTS,
    WHOLE_MODULE,
    ScriptFlag,
    ScriptOp,
)
from groundplan.extractors.languages.typescript.walk_assignments import kind_of
from groundplan.extractors.languages.typescript.walk_blocks import (
    NAMESPACES,
    VARIABLES,
    BlockWalker,
    declaration_in,
    declared_name,
)
from groundplan.extractors.languages.typescript.walk_functions import whole
from groundplan.extractors.languages.typescript.walk_names import keywords_of, names_in, type_key, unwrapped
from groundplan.model.graph import NodeKind, Trait

_REFERENCE = re.compile(r"""///\s*<reference\s+path\s*=\s*["']([^"']+)""")
_TYPE_ONLY = re.compile(rb"(?:import|export)\s+type(?:of)?\s*(?:[{*]|(?!from\s*['\"])[\w$])")


class ModuleWalker(BlockWalker):
    def __init__(self, source: bytes, recorder: Recorder) -> None:
        super().__init__(source, recorder)
        self.handlers |= dict.fromkeys(NAMESPACES, self._namespace)
        self.handlers |= {
            "import_statement": lambda node: NOTHING_KNOWN,
            "import_alias": self._import_alias,
            "export_statement": self._export,
            "ambient_declaration": self._ambient,
        }

    def walk(self, root: Node, reads_jsdoc: bool) -> None:
        self.reads_jsdoc = reads_jsdoc and b"/**" in self.source
        self.recorder.lists[EXPRESSIONS] = ()
        for node in root.named_children:
            if node.type != "comment":
                break
            if reference := _REFERENCE.match(self.text(node)):
                self.recorder.imports.append(Import(f"./{reference[1]}", BY_DIRECTIVE, self.line(node)))
        names = self._top_level(root)
        self.finish()
        if not self.is_module and not any(found.names == BY_REQUIRE for found in self.recorder.imports):
            for name, symbol in names.items():
                self.make_global(name, symbol)

    def _top_level(self, block: Node) -> dict[str, int]:
        """Walk a file or a namespace. Returns the symbols that it declares."""
        statements = code_children(block)
        for statement in statements:
            if statement.type == "import_statement":
                self._import(statement)
        self.hoist(statements, is_top_level=True)
        bound = list(self.scope.bindings.values())
        for name, symbol in self.bind_documented_types(block).items():
            self.offer_export(name, symbol)
        for statement in statements:
            self.value(statement)
        return {found.name: number for number in bound if (found := self.definition_of(number))}

    def _load(self, statement: Node, source: Node, specifiers: list[Node]) -> str:
        specifier = self.text(source)[1:-1]
        is_type_only = _TYPE_ONLY.match(self.source, statement.start_byte) or (
            specifiers and all(node.children and node.children[0].type == "type" for node in specifiers)
        )
        names = BY_REQUIRE if source.parent and source.parent.type == "import_require_clause" else ()
        traits = (Trait.TYPE_ONLY,) if is_type_only else ()
        self.recorder.imports.append(Import(specifier, names, self.line(statement), traits))
        self.is_module = self.is_module or self.scope.definition is None
        return specifier

    def _import(self, node: Node) -> None:
        clause = node.named_children[0] if node.named_child_count else node
        source = node.child_by_field_name("source") or clause.child_by_field_name("source")
        if source is None:
            return
        if clause.type == "import_require_clause":
            required = self.add(ScriptOp.REQUIRED, (), self._load(node, source, []))
            self._bind(self.text(clause.named_children[0]), required)
            return
        clauses = [child for child in node.named_children if child.type == "import_clause"]
        parts = [
            inner
            for part in (code_children(clauses[0]) if clauses else ())
            for inner in (code_children(part) if part.type == "named_imports" else [part])
        ]
        module = self.add(Op.MODULE, (), self._load(node, source, parts))
        for part in parts:
            if part.type == "identifier":
                self._bind(self.text(part), self.add(Op.IMPORTED, (module,), "default"))
            elif part.type == "namespace_import" and part.named_child_count:
                self._bind(self.text(part.named_children[-1]), module)
            else:
                name, alias = self._names(part)
                self._bind(alias, self.add(Op.IMPORTED, (module,), name))

    def _names(self, specifier: Node) -> tuple[str, str]:
        name = self.key_of(specifier.child_by_field_name("name"))
        return name, self.key_of(specifier.child_by_field_name("alias")) or name

    def _bind(self, name: str, number: int) -> None:
        self.scope.bindings[name] = number
        self.bind_type(name, number)

    def _import_alias(self, node: Node) -> int:
        parts = code_children(node)
        if len(parts) == 2:
            self._bind(self.text(parts[0]), self.named_type(parts[1]))
        return NOTHING_KNOWN

    def _export(self, node: Node) -> int:
        self.is_module = self.is_module or self.scope.definition is None
        keywords = keywords_of(node)
        if declaration := node.child_by_field_name("declaration"):
            self.value(declaration)
            for name in _declared_names(declaration_in(declaration)):
                self._publish("default" if "default" in keywords else name, self._meanings(name))
        elif "default" in keywords or "=" in keywords:
            name = "default" if "default" in keywords else WHOLE_MODULE
            self._publish(name, self._default(node, code_children(node)[-1]) if node.named_child_count else 0)
        elif "namespace" not in keywords:
            self._export_names(node)
        return NOTHING_KNOWN

    def _default(self, statement: Node, value: Node) -> int:
        if value.type == "identifier":
            return self._meanings(self.text(value))
        if kind_of(unwrapped(value)) is not NodeKind.VARIABLE:
            number = self.exported_value("default", value, statement)
            self.decorate(self.definition_of(number), statement.children_by_field_name("decorator"))
            return number
        variable = self.define_value(
            self.scope.name, "default", NodeKind.VARIABLE, statement, self.line(statement)
        )
        self.initialise(variable, None, value, is_constant=True)
        return self.symbol(variable)

    def _export_names(self, node: Node) -> None:
        source = node.child_by_field_name("source")
        parts = {part.type: code_children(part) for part in node.named_children}
        specifiers = parts.get("export_clause", [])
        specifier = self._load(node, source, specifiers) if source else ""
        module = self.add(Op.MODULE, (), specifier) if source else NOTHING_KNOWN
        for name, alias in map(self._names, specifiers):
            self._publish(alias, self.add(Op.IMPORTED, (module,), name) if source else self._meanings(name))
        if "namespace_export" in parts:
            self._publish(self.key_of(next(iter(parts["namespace_export"]), None)) or "default", module)
        elif source and "export_clause" not in parts and self.scope.definition is None:
            self.recorder.add_to_list(STAR_EXPORTS, specifier)
            self.recorder.lists[HAS_NAMED_EXPORTS] = ()

    def _meanings(self, name: str) -> int:
        """A name as a value and as a type."""
        found = [number for key in (name, type_key(name)) if (number := self.scope.find(key))]
        return self.recorder.union(found) if found else self.add(Op.NAME, (), name)

    def _publish(self, name: str, number: int) -> None:
        if self.scope.definition is None:
            self.export(name, number)
            return
        member = self.recorder.declare(self.scope.name, name)
        member.flags |= ScriptFlag.MEMBER
        if number != self.symbol(member):
            member.binding = number

    def _namespace(self, node: Node) -> int:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or body is None:
            return NOTHING_KNOWN
        self._nested_namespace(
            [self.text(name)] if name.type == "string" else self.text(name).split(".", 8), node, body
        )
        return NOTHING_KNOWN

    def _nested_namespace(self, names: list[str], node: Node, body: Node) -> None:
        namespace = self.define_type(names[0].strip(), NodeKind.CLASS, whole(node))
        namespace.flags |= ScriptFlag.EXPANDED
        with self.inside(namespace):
            if len(names) > 1:
                self._nested_namespace(names[1:], node, body)
                declared = [names[1].strip()]
            else:
                declared = list(self._top_level(body))
        # An ambient namespace exports all that it declares, and no valid code asks another for the rest.
        for name in declared:
            self.recorder.declare(namespace.qualified_name, name).flags |= ScriptFlag.MEMBER

    def _ambient(self, node: Node) -> int:
        for inner in code_children(node):
            if inner.type != "statement_block":
                self.value(inner)
                continue
            outer = self.scope  # `declare global { ... }`
            self.scope = outer.branch_off()
            for name, symbol in self._top_level(inner).items():
                self.make_global(name, symbol)
            self.scope = outer
        return NOTHING_KNOWN


def _declared_names(declaration: Node) -> list[str]:
    if declaration.type in VARIABLES:
        patterns = [declarator.child_by_field_name("name") for declarator in declaration.named_children]
        return [name for pattern in patterns if pattern for name in names_in(pattern)]
    if declaration.type == "import_alias":
        return [text_of(name) for name in declaration.named_children[:1]]
    return [name] if (name := declared_name(declaration)) else []
