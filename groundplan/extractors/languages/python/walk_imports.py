"""Walks import statements."""

from tree_sitter import Node, Parser

from groundplan.extractors.languages.python.facts import STAR_IMPORTS
from groundplan.extractors.languages.python.walk_bindings import BindingWalker
from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Import, Op
from groundplan.extractors.languages.shared.recorder import Recorder
from groundplan.extractors.languages.shared.walker import text_of


class ImportWalker(BindingWalker):
    def __init__(self, source: bytes, recorder: Recorder, parser: Parser) -> None:
        super().__init__(source, recorder, parser)
        self.handlers |= {
            "import_statement": self._import_statement,
            "import_from_statement": self._import_from,
            "future_import_statement": lambda node: NOTHING_KNOWN,
        }

    def _import_statement(self, node: Node) -> int:
        for clause in node.children_by_field_name("name"):
            specifier, alias = _name_and_alias(clause)
            self.recorder.imports.append(Import(specifier, (), self.line(clause), self.import_traits))
            top = specifier.partition(".")[0]
            self.bind(alias or top, self.add(Op.MODULE, (), specifier if alias else top))
        return NOTHING_KNOWN

    def _import_from(self, node: Node) -> int:
        specifier = _dotted_name(node.named_children[0])
        module = self.add(Op.MODULE, (), specifier)
        names = []
        for clause in node.children_by_field_name("name"):
            name, alias = _name_and_alias(clause)
            names.append(name)
            self.bind(alias or name, self.add(Op.IMPORTED, (module,), name))
        if not names:
            self.recorder.add_to_list(STAR_IMPORTS, specifier)
        self.recorder.imports.append(Import(specifier, tuple(names), self.line(node), self.import_traits))
        return NOTHING_KNOWN


def _dotted_name(node: Node) -> str:
    return "".join(text_of(node).replace("\\", " ").split())


def _name_and_alias(clause: Node) -> tuple[str, str]:
    if clause.type != "aliased_import":
        return _dotted_name(clause), ""
    return _dotted_name(clause.named_children[0]), text_of(clause.named_children[-1])
