"""Uses that may exist, though no edge shows them. docs/tests.md gives the rules with their reasons."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from groundplan.extractors.languages.python.library import COMMON_MEMBERS
from groundplan.extractors.templates.registration import TEMPLATE_USE
from groundplan.model.graph import CALLABLES, OUTSIDE_BASE, EdgeKind, Gap, Link, Node, NodeKind
from groundplan.model.knowledge import Unknown
from groundplan.queries.kinship import closure, related
from groundplan.queries.nodes import nodes_in, parent_id
from groundplan.queries.selection.applications import Applications
from groundplan.queries.selection.folders import Folders
from groundplan.queries.selection.loaded import LoadedNodes
from groundplan.queries.sides import Sides
from groundplan.queries.spread import IMPLEMENTS, USES
from groundplan.queries.unknowns import used_as

# Outside bases that call no method of their heirs.
_INERT_BASES = frozenset({"object", "Generic", "Protocol", "ABC", "NamedTuple", "TypedDict", "TestCase"})
# What libraries call on an object that they are handed, whatever its class.
_DUCK_TYPED = frozenset(
    "read readline readinto write flush close seek dump dumps load loads encode decode send emit".split()
)


class Lead(NamedTuple):
    """That `user` may run `used`."""

    used: str
    user: str
    doubt: Unknown | None  # None where the lead needs no word of warning.
    is_baseless: bool = False  # Nothing speaks for it but that the code would be dead otherwise.
    is_registered: bool = False  # Loading `user` hands `used` to a framework.


class _Use(NamedTuple):
    """All of a gap, but for its name, that decides what it may mean."""

    has_receiver: bool
    is_test_code: bool
    language: str | None
    is_of_any_language: bool


class Leads:
    def __init__(self, sides: Sides, nodes: LoadedNodes, subjects: Collection[str]) -> None:
        self._sides, self._head, self._graph = sides, sides.at_head(), sides.head
        self._nodes = nodes
        self._subjects = frozenset(subjects)
        self._folders = Folders(self._graph)
        self._applications = Applications(self._head, nodes)
        self._started: set[frozenset[str]] = set()
        self._followed: set[tuple[str, str | None, bool, bool]] = set()

    def unresolved_uses(self, nodes: Iterable[Node], *, each: bool = False) -> Iterator[Lead]:
        """An unresolved use may mean anything of its name. Without `each`, one node stands for its like."""
        named = defaultdict(list)
        for node in nodes:
            name, is_function = used_as(node), node.kind is NodeKind.FUNCTION
            key = name, self._nodes.language(node.id), self._nodes.is_test_code(node.id), is_function
            if (each or key not in self._followed) and not _is_special(node):
                self._followed.add(key)
                named[name].append(node)
        gaps = sorted(self._graph.gaps_naming(named), key=_by_place)
        self._nodes.load(gap.source for _, gap in gaps)
        meanings: dict[tuple[str, _Use], list[Node]] = {}
        for path, gap in gaps:
            # A common name has thousands of gaps and of nodes, but only a few kinds of gap.
            use = _Use(
                "receiver" in gap.reason,
                self._nodes.is_test_code(gap.source),
                self._nodes.language(gap.source),
                # A template puts each node in doubt, but no edge leads on from it to a test.
                each and gap.reason.startswith(TEMPLATE_USE),
            )
            if (gap.name, use) not in meanings:
                meanings[gap.name, use] = [node for node in named[gap.name] if self._may_mean(use, node)]
            if meant := meanings[gap.name, use]:
                doubt = Unknown(gap.reason, path, gap.line)
                yield from (Lead(node.id, gap.source, doubt) for node in meant)
                if each:
                    named[gap.name] = [node for node in named[gap.name] if not self._may_mean(use, node)]
                    meant.clear()

    def within(self, symbols: list[Node]) -> Iterator[Lead]:
        """To what holds each symbol, and to what computes the names of its class's members."""
        ids = [node.id for node in symbols]
        uses = [link for link in self._sides.incoming(ids, USES) if not _is_inner(link)]
        self._nodes.load([*(link.source for link in uses), *filter(None, map(parent_id, symbols))])
        users = defaultdict(list)
        for link in uses:
            users[link.target].append(link.source)
        implemented = self._sides.outgoing(ids, IMPLEMENTS)
        handlers = {link.source for link in implemented if link.kind is EdgeKind.PROVIDES}
        overriding = self._overriding_what_is_used({link.source for link in implemented})
        families = self._families({parent_id(node) or "" for node in symbols if node.kind is NodeKind.METHOD})
        for node in symbols:
            holder = self._nodes.get(parent_id(node) or node.path or "")
            if holder is None:
                continue
            family = families.get(holder.id, [])
            if holder.kind in CALLABLES:
                yield Lead(node.id, holder.id, None)
                continue
            if holder.kind is NodeKind.CLASS and self._may_be_hook(node, users[node.id], family):
                yield _to(holder, node, "outside code may use `{}` wherever its class is used")
            if node.id in handlers:
                lead = _to(holder, node, "a test may reach `{}` through its contract")
                yield lead._replace(is_registered=True)
            elif not (users[node.id] or node.id in overriding):
                yield from self._computed_uses(node, family)
                lead = _to(holder, node, "nothing is seen to use `{}`, so it may be found at run time")
                is_decorated = node.first_line not in (None, node.line)
                is_registered = is_decorated and not self._nodes.is_test_code(node.id)
                yield lead._replace(is_baseless=not is_decorated, is_registered=is_registered)

    def applications(self, nodes: Iterable[Node], *, each: bool = False) -> Iterator[Lead]:
        """From handlers, and what no other code uses, to the tests that start their application.

        With `each`, every such node gets one lead; without, one node stands for its application.
        """
        own = {n.id: n for n in nodes if not self._nodes.is_test_code(n.id)}
        if not (starting := self._applications.test_files(own.values())):
            return
        handlers = {link.source for link in self._sides.outgoing(starting, [EdgeKind.PROVIDES])}
        links = self._sides.incoming(starting, (*USES, EdgeKind.IMPORTS))
        self._nodes.load(link.source for link in links)
        used = {
            link.target for link in links if not (self._nodes.is_test_code(link.source) or _is_inner(link))
        }
        for node_id, files in sorted(starting.items()):
            node = own[node_id]
            is_entry = node_id in handlers or not (node_id in used or parent_id(node))
            if is_entry and (each or files not in self._started):
                self._started.add(files)
                reason = f"a framework may run `{node.name}` in each test that starts the application"
                doubt = Unknown(reason, node.path, node.line)
                users = [min(files)] if each else self._applications.code_in(files)
                yield from (Lead(node_id, user, doubt) for user in users)

    def loaders(self, files: list[Node]) -> Iterator[Lead]:
        """To all that runs a file's own code, by importing it or by lying beside it."""
        imports = self._sides.incoming([file.id for file in files], [EdgeKind.IMPORTS])
        for link in sorted(imports, key=lambda link: (link.target, link.source)):
            yield Lead(link.target, link.source, Unknown("its code runs when it is imported", link.target))
        for file in files:
            reason, paths = self._folders.relying_on(file)
            yield from (Lead(file.id, path, Unknown(reason, file.id)) for path in paths)
        imported = {link.target for link in imports}
        plugins = {
            f.language: f.id for f in files if not (f.id in imported or self._nodes.is_test_code(f.id))
        }
        computed = [(path, gap) for path, gap in self._computed if plugins and "import" in gap.reason]
        self._nodes.load(path for path, _ in computed)
        for path, gap in computed:
            if used := plugins.get(self._nodes.language(path)):
                yield Lead(used, gap.source, Unknown(gap.reason, path, gap.line))

    def partly_read(self, nodes: Iterable[Node]) -> Iterator[Lead]:
        """A file that was read in part may use anything of the files that it imports."""
        reached = {node.path: node.id for node in nodes}
        for imported, doubt in self._imported_by_broken_files:
            if used := reached.get(imported):
                yield from (Lead(used, node.id, doubt) for node in nodes_in(self._graph, [doubt.path or ""]))

    def _overriding_what_is_used(self, ids: set[str]) -> set[str]:
        bases = related(self._head, ids, EdgeKind.OVERRIDES, downwards=False)
        used = {
            link.target for link in self._head.incoming({b for each in bases.values() for b in each}, USES)
        }
        return {node_id for node_id in ids if not used.isdisjoint(closure(bases, node_id))}

    def _may_mean(self, use: _Use, node: Node) -> bool:
        nodes = self._nodes
        if node.kind is NodeKind.FUNCTION and use.has_receiver:
            # Only a module has it as a member, and `x.index()` outside the tests is a list's.
            is_common = node.name in COMMON_MEMBERS and not parent_id(node)
            if node.id not in self._subjects or (is_common and not use.is_test_code):
                return False
        if nodes.is_test_code(node.id) and not use.is_test_code:
            return False
        return use.is_of_any_language or nodes.language(node.id) in (None, use.language)

    def _may_be_hook(self, member: Node, users: list[str], family: list[Node]) -> bool:
        if _is_special(member):
            return False
        if self._nodes.is_test_code(member.id):
            return True
        is_open = any(
            key == OUTSIDE_BASE and base.rpartition(".")[2] not in _INERT_BASES
            for class_ in family
            for key, base in class_.details
        )
        is_subject = member.id in self._subjects
        if any(not self._nodes.is_test_code(u) and not u.endswith(f".{member.name}") for u in users):
            return is_open and is_subject
        return member.kind is NodeKind.METHOD and (is_open or member.name in _DUCK_TYPED)

    def _computed_uses(self, member: Node, family: list[Node]) -> Iterator[Lead]:
        for class_ in family:
            for path, gap in self._computed_by_class.get(class_.id, ()):
                yield Lead(member.id, gap.source, Unknown(gap.reason, path, gap.line))

    def _families(self, classes: set[str]) -> dict[str, list[Node]]:
        """Each class, with its ancestors."""
        bases = related(self._head, classes, EdgeKind.INHERITS, downwards=False)
        self._nodes.load(bases)
        return {c: [self._nodes[i] for i in (c, *closure(bases, c)) if i in self._nodes] for c in classes}

    @cached_property
    def _computed(self) -> list[tuple[str, Gap]]:
        return sorted(self._graph.gaps_naming([""]), key=_by_place)

    @cached_property
    def _computed_by_class(self) -> dict[str, list[tuple[str, Gap]]]:
        found = defaultdict(list)
        for path, gap in self._computed:
            found[gap.source.rpartition(".")[0]].append((path, gap))
        return found

    @cached_property
    def _imported_by_broken_files(self) -> list[tuple[str, Unknown]]:
        broken = {
            d.path: Unknown(d.message, d.path, d.line) for d in self._graph.diagnostics() if d.hides_code
        }
        imports = self._graph.outgoing(broken, [EdgeKind.IMPORTS]) if broken else []
        return [(target, broken[path]) for path, target in sorted((k.source, k.target) for k in imports)]


def _to(holder: Node, node: Node, reason: str) -> Lead:
    return Lead(node.id, holder.id, Unknown(reason.format(node.name), node.path, node.line))


def _is_inner(link: Link) -> bool:
    """Recursion, or a member that names its own class, does not show what uses the whole."""
    return f"{link.source}.".startswith(f"{link.target}.")


def _is_special(node: Node) -> bool:
    """The language calls such a method, and an edge from its class says so."""
    return node.name.startswith("__") and node.name.endswith("__")


def _by_place(placed: tuple[str, Gap]) -> tuple[str, int, str, str]:
    path, gap = placed
    return path, gap.line, gap.name, gap.source
