"""Walks calls, including the few that are really syntax, such as `super`, `cast` and `import_module`."""

from collections.abc import Callable

from msgspec import Struct
from tree_sitter import Node, Parser

from groundplan.extractors.languages.python.facts import (
    CHANGES_SYS_PATH,
    EXPORTS,
    OTHER_EXPORTS,
    USED_FIXTURES,
    PythonOp,
)
from groundplan.extractors.languages.python.walk_expressions import ExpressionWalker
from groundplan.extractors.languages.shared.facts import NOTHING_KNOWN, Import, Op, Use
from groundplan.extractors.languages.shared.recorder import Recorder
from groundplan.extractors.languages.shared.shapes import first_and_last
from groundplan.extractors.languages.shared.walker import code_children, text_of
from groundplan.model.graph import Trait

_TYPING = ("typing.", "typing_extensions.")


class Call(Struct, gc=False):
    callee: str
    node: Node
    positional: list[int]
    keywords: dict[str, int]
    line: int

    def argument(self, position: int, name: str = "") -> int | None:
        return self.positional[position] if position < len(self.positional) else self.keywords.get(name)


class CallWalker(ExpressionWalker):
    def __init__(self, source: bytes, recorder: Recorder, parser: Parser) -> None:
        super().__init__(source, recorder, parser)
        self.class_name = ""  # Of the method being walked.
        self.import_traits: tuple[Trait, ...] = ()
        self.handlers["call"] = self._call
        self._special: dict[str, Callable[[Call], int | None]] = {
            "super": self._super,
            "cast": self._cast,
            "TypeVar": self._type_variable,
            "getattr": self._getattr,
            "patch": self._patch,
            "usefixtures": self._use_fixtures,
            "syspath_prepend": lambda call: self.recorder.lists.update({CHANGES_SYS_PATH: ()}),
            **dict.fromkeys(("import_module", "__import__", "importorskip"), self._import),
            **dict.fromkeys(("append", "extend", "insert"), self._grow_list),
        }

    def callee(self, node: Node) -> tuple[int, int]:
        """What is called and its line, with no use recorded."""
        kind = node.type
        if kind == "attribute":
            return self.member(node)
        return self.name(node) if kind == "identifier" else self.value(node), self.line(node)

    def strings_in(self, node: Node) -> list[str | None]:
        """The items of a list of names as written, with None for each that is not a literal."""
        found: list[str | None] = []
        pending = [node]
        while pending:
            node = pending.pop()
            if node.type in (
                "list",
                "tuple",
                "expression_list",
                "parenthesized_expression",
                "binary_operator",
            ):
                pending += reversed(code_children(node))
            elif node.type == "string" and node.named_child_count == 3:
                found.append(text_of(node.named_children[1]))
            else:
                found.append(None)
        return found

    def export(self, names: Node) -> None:
        listed = [OTHER_EXPORTS if name is None else name for name in self.strings_in(names)]
        self.recorder.add_to_list(EXPORTS, *listed)

    def _call(self, node: Node) -> int:
        function, listed = first_and_last(node)
        callee, line = self.callee(function)
        positional: list[int] = []
        keywords: dict[str, int] = {}
        for argument in listed.named_children if listed.type == "argument_list" else (listed,):
            kind = argument.type
            if kind == "keyword_argument":
                keyword, given = first_and_last(argument)
                keywords[text_of(keyword)] = self.value(given)
            elif kind == "list_splat":
                positional.append(self.add(Op.ELEMENT, (self.value(argument),)))
            elif kind != "comment":
                positional.append(self.value(argument))
        if keywords:
            number = self.add(Op.CALL, (callee, *positional, *keywords.values()), ",".join(keywords))
        else:  # The same, but quicker.
            number = self.add(Op.CALL, (callee, *positional))
        self.recorder.use(Use.CALL, number, line)
        op, _, name = self.expressions[callee]
        special = self._special.get(name if op != Op.UNION else self.last_name(callee))
        meaning = special(Call(self.dotted(callee), listed, positional, keywords, line)) if special else None
        return number if meaning is None else meaning

    def _super(self, call: Call) -> int | None:
        if call.callee != "super":
            return None
        op, _, named = self.expressions[call.argument(0) or NOTHING_KNOWN]
        class_name = named if op == Op.SYMBOL else self.class_name
        return self.add(Op.SUPER, (), class_name) if class_name else NOTHING_KNOWN

    def _cast(self, call: Call) -> int | None:
        if not call.callee.startswith(_TYPING) or not call.positional:
            return None
        if self.literal_text(call.positional[0]):
            return self.annotated(code_children(call.node)[0])
        return self.add(Op.INSTANCE, (call.positional[0],))

    def _type_variable(self, call: Call) -> int | None:
        name = self.literal_text(call.argument(0))
        if not call.callee.startswith(_TYPING) or not name:
            return None
        bounds = [
            self.annotated(child.named_children[-1])
            for child in code_children(call.node)
            if child.type == "keyword_argument" and text_of(child.named_children[0]) == "bound"
        ]
        return self.add(Op.TYPE_VARIABLE, tuple(bounds), name)

    def _getattr(self, call: Call) -> int | None:
        if call.callee != "getattr" or len(call.positional) < 2:
            return None
        receiver, name, *default = call.positional
        text = self.literal_text(name)
        number = (
            self.add(Op.MEMBER, (receiver,), text)
            if text
            else self.add(PythonOp.COMPUTED_MEMBER, (receiver,))
        )
        self.recorder.use(Use.READ, number, call.line)
        return self.recorder.union((number, *default))

    def _patch(self, call: Call) -> None:
        target = self.literal_text(call.argument(0, "target"))
        if target and "mock" in call.callee and all(map(str.isidentifier, target.split("."))):
            self.recorder.use(Use.READ, self.add(PythonOp.NAMED_BY_STRING, (), target), call.line)

    def _use_fixtures(self, call: Call) -> None:
        marks = self.recorder.definitions.get("pytestmark")
        if marks and self.recorder.holders == (marks.number,):
            names = filter(None, map(self.literal_text, call.positional))
            self.recorder.add_to_list(USED_FIXTURES, *names)

    def _import(self, call: Call) -> int | None:
        if call.callee not in (
            "importlib.import_module",
            "__import__",
            "importlib.__import__",
            "pytest.importorskip",
        ):
            return None
        specifier = self._specifier(call)
        traits = tuple(sorted({*self.import_traits, Trait.DYNAMIC}))
        self.recorder.imports.append(Import(specifier, (), call.line, traits))
        if not specifier or call.callee.endswith("__import__"):
            return NOTHING_KNOWN
        return self.add(Op.MODULE, (), specifier)

    def _specifier(self, call: Call) -> str:
        name = self.literal_text(call.argument(0, "name")) or ""
        if not name.startswith("."):
            return name
        anchor = call.argument(1, "package") or NOTHING_KNOWN
        if self.dotted(anchor) in ("__package__", "__name__"):
            return name
        package = (self.literal_text(anchor) or "").split(".")
        rest = name.lstrip(".")
        kept = len(package) - (len(name) - len(rest) - 1)
        return ".".join([*package[:kept], rest]).rstrip(".") if kept > 0 and package[0] else ""

    def _grow_list(self, call: Call) -> None:
        receiver = call.callee.rpartition(".")[0]
        if receiver == "__all__" and call.positional:
            self.export(code_children(call.node)[-1])
        elif receiver == "sys.path":
            self.recorder.lists[CHANGES_SYS_PATH] = ()
