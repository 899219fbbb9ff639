"""One source file as a table sees it: its imports, calls, decorators and classes."""

from collections.abc import Callable, Collection, Container, Iterator
from functools import cached_property, lru_cache
from itertools import compress, filterfalse, pairwise, repeat
from operator import attrgetter, eq, itemgetter
from typing import TYPE_CHECKING

from msgspec import Struct

from groundplan.extractors.contracts.nodes import unknown_contract
from groundplan.extractors.contracts.view.terms import NAMED, Reader, Term, last_name
from groundplan.extractors.contracts.view.texts import Texts
from groundplan.extractors.languages.shared.facts import Op, Symbol, Use
from groundplan.model.confidence import Method
from groundplan.model.graph import EdgeKind, Mark, Node, NodeKind, Trait
from groundplan.model.ids import SHARED_CONTRACTS, symbol_id

if TYPE_CHECKING:
    from groundplan.extractors.contracts.view.environment import Environment
    from groundplan.extractors.contracts.view.flow import Flow
    from groundplan.extractors.languages.shared.inference import Inference
    from groundplan.extractors.languages.shared.resolver import SourceFile

# The name, the expression, the owner's number, the line, and whether the owner only holds the call.
_Site = tuple[str, int, int, int, bool]

_SPECIFIER = attrgetter("specifier")


class Call(Struct, frozen=True):
    """A call, a constructor call, or the use of a decorator or an annotation."""

    term: Term
    name: str  # The callee's last name.
    # The id of the node that answers for it: the definition that it decorates, the variable that it
    # initialises, or else the function or the file in which it stands.
    owner: str
    line: int
    symbol: Symbol | None  # The owner, unless that is the file.
    is_decorator: bool

    @property
    def callee(self) -> Term:
        """Its `values` are its declarations, and its `spellings` its dotted outside names."""
        callee = self.term.head
        is_generic = callee.op == Op.INDEX and self.term.reader.dialect.typed
        return callee.head if is_generic else callee

    @property
    def receiver(self) -> Term | None:
        return self.callee.head if self.callee.op == Op.MEMBER else None

    def argument(self, position: int | None, *names: str) -> Term | None:
        return self.term.argument(position, *names)


class Code:
    def __init__(self, inference: "Inference", language: str, file: "SourceFile") -> None:
        self.inference = inference
        self.project = inference.project
        self.language = language
        self.path = file.path
        self.facts = file.facts
        self.body = file.body
        self.out = file.out
        self.is_generated = Mark.GENERATED in file.provenance
        self._frame = file.frame
        self._imported: set[str] = set().union(*map(_with_packages, map(_SPECIFIER, self.body.imports)))

    # Reading. Few files need more than their own expressions, so the rest is imported when asked for.

    @cached_property
    def reader(self) -> Reader:
        reader = Reader(self.inference, self.language)
        reader.frames[self.path] = self._frame
        return reader

    @cached_property
    def flow(self) -> "Flow":
        from groundplan.extractors.contracts.view.flow import Flow

        return Flow(self.inference, self.language, self.reader)

    @cached_property
    def environment(self) -> "Environment":
        from groundplan.extractors.contracts.view.environment import Environment

        return Environment(self.project, self.path)

    @cached_property
    def words(self) -> set[str]:
        """Every name and string in the file."""
        return set(map(itemgetter(2), self.facts.expressions))

    @cached_property
    def phrases(self) -> list[str]:
        """The words that are no names. Most are strings."""
        return list(filterfalse(str.isidentifier, self.words))

    @cached_property
    def modules(self) -> set[str]:
        """The specifiers of its imports, alone and with each imported name."""
        imports = self.body.imports
        return {i.specifier for i in imports} | {f"{i.specifier}.{n}" for i in imports for n in i.names}

    def imports(self, *modules: str) -> bool:
        """Whether it imports one of the modules, or anything below one."""
        for module in modules:
            if module in self._imported:
                return True
            if "." in module and module.rpartition(".")[0] in self._imported and module in self.modules:
                return True
        return False

    def term(self, number: int) -> Term:
        return Term(self.reader, self._frame, number)

    def plainly(self, term: Term) -> Term:
        """The term as the plain reader has it, to which a typed value is its declared type."""
        return Term(self.reader, term.frame, term.number)

    @cached_property
    def called_on(self) -> dict[int, list[int]]:
        """The calls of methods, by their receiver."""
        table = self.facts.expressions
        found: dict[int, list[int]] = {}
        for number, (op, operands, _) in enumerate(table):
            if op == Op.CALL and table[operands[0]][0] == Op.MEMBER:
                found.setdefault(table[operands[0]][1][0], []).append(number)
        return found

    def strings(self, term: Term | None) -> Texts:
        """The strings that an expression may be, with holes where a part is not known."""
        from groundplan.extractors.contracts.view.strings import Folder

        return Folder(self.environment).fold(term or self.term(0))

    def calls_named(self, names: Collection[str]) -> Iterator[Call]:
        return (self._call(*site) for site in self._call_sites if site[0] in names)

    def calls(self, is_wanted: Callable[[str], object] = lambda name: True) -> Iterator[Call]:
        """In the order of their sites, chosen by the callee's last name."""
        return (self._call(*site) for site in self._call_sites if is_wanted(site[0]))

    def calls_where(self, is_wanted: Callable[[str, int], object]) -> Iterator[Call]:
        """Chosen by the callee's last name and the number of the call's expression."""
        return (self._call(*site) for site in self._call_sites if is_wanted(site[0], site[1]))

    def classes(self) -> Iterator[Symbol]:
        return (symbol for symbol in self.body.symbols if symbol.kind is NodeKind.CLASS)

    def id_of(self, symbol: Symbol | None) -> str:
        return symbol_id(self.path, symbol.qualified_name if symbol else "")

    def id_of_owner(self, number: int) -> str:
        """By the number that a site has."""
        return self.id_of(self.body.symbols[number - 1] if number else None)

    # Stating.

    def provides(self, source: str, contract: Node, method: Method, line: int) -> None:
        """A test's fake server or message must fit the contract, but no consumer depends on it."""
        is_fake = Mark.TEST_CODE in self.out.marks and contract.id.startswith(SHARED_CONTRACTS)
        self.out.add_node(contract)
        self.out.add_edge(
            EdgeKind.REFERENCES if is_fake else EdgeKind.PROVIDES, source, contract.id, method, line
        )

    def consumes(
        self, source: str, contract: Node, method: Method, line: int, traits: tuple[Trait, ...] = ()
    ) -> None:
        self.out.add_node(contract)
        self.out.add_edge(EdgeKind.CONSUMES, source, contract.id, method, line, traits)

    def admit(self, call: Call, scheme: str, reason: str) -> None:
        """A call uses some contract of the scheme, and which one cannot be worked out."""
        self.out.add_gap(call.owner, unknown_contract(scheme), reason, call.line)

    @cached_property
    def members(self) -> dict[str, list[Symbol]]:
        """The file's symbols, by the qualified name of their parent."""
        members: dict[str, list[Symbol]] = {}
        for symbol in self.body.symbols:
            members.setdefault(symbol.parent, []).append(symbol)
        return members

    @cached_property
    def _call_sites(self) -> list[_Site]:
        sites, frame, dialect = self.body.sites, self._frame, self.reader.dialect
        table = frame.expressions
        found: list[_Site] = []
        plain_names = NAMED - dialect.rules.keys()
        rows = list(zip(*[iter([*sites, 0, 0, 0, 0])] * 4, strict=True))
        calls = compress(pairwise(rows), map(eq, sites[::4], repeat(Use.CALL)))
        # The recorder follows a call with a read of its callee by each definition that holds it.
        for (_, number, owner, line), (use, read, holder, read_at) in calls:
            callee = table[number][1][0]
            is_held = read == callee and holder != owner and read_at == line and use == Use.READ
            op, _, text = table[callee]
            name = text.rpartition(".")[2] if op in plain_names else last_name(dialect, frame, number)
            found.append((name, number, holder if is_held else owner, line, is_held))
        return found + self._annotations({site[1] for site in found})

    def _annotations(self, with_sites: set[int]) -> list[_Site]:
        """Java and C# keep them in declarations alone."""
        frame, dialect = self._frame, self.reader.dialect
        return [
            (last_name(dialect, frame, number), number, owner, symbol.line, True)
            for owner, symbol in enumerate(self.body.symbols, 1)
            for number in self.facts.declarations[symbol.qualified_name].decorators
            if number not in with_sites and frame.expressions[number][0] == Op.CALL
        ]

    def _call(self, name: str, number: int, owner: int, line: int, is_held: bool) -> Call:
        term = self.term(number)
        symbol = self.body.symbols[owner - 1] if owner else None
        is_decorator = symbol is not None and (
            symbol.first_line <= line < symbol.line
            or (
                is_held and self.reader.dialect.holds_only_decorators and symbol.kind is not NodeKind.VARIABLE
            )
            or number in self.facts.declarations[symbol.qualified_name].decorators
        )
        return Call(term, name, self.id_of(symbol), line, symbol, is_decorator)


@lru_cache(maxsize=4096)
def _with_packages(module: str) -> frozenset[str]:
    """`a`, `a.b` and `a.b/c` for the last."""
    return frozenset(module[:end] for end, letter in enumerate(f"{module}.") if letter in "./")


def call_sites(sites: list[int], among: Container[int]) -> list[list[int]]:
    """The expression, the owner's number and the line of each call that is one of these expressions."""
    call, places = Use.CALL, compress(range(0, len(sites), 4), map(among.__contains__, sites[1::4]))
    return [sites[at + 1 : at + 4] for at in places if sites[at] == call]
