from collections import defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Annotated

from msgspec import Meta, field

from groundplan.model.graph import Link
from groundplan.queries.nodes import module_parts
from groundplan.queries.rules.rule import EdgeRule, Outcomes, Selectors, Text, Violation
from groundplan.queries.rules.run import Run
from groundplan.queries.rules.statements import imported_names, statements_in


class Interface(EdgeRule, frozen=True, kw_only=True, tag="interface"):
    """From outside, only the names in `expose` are imported from a Python module."""

    judged = ("sources", "targets")
    spared = ("expose",)

    module: Annotated[str, Meta(pattern=r"^\w+(\.\w+)*$")]
    expose: tuple[Text, ...]
    sources: Selectors = field(name="from", default=())
    targets: Selectors = field(name="to", default=())

    def selectors(self) -> list[str]:
        return [*self.sources, *self.targets]

    def two_edged(self) -> tuple[str, ...]:
        return ("targets",)

    def check(self, run: Run) -> Outcomes:
        inside = run.select(self.targets or [f"module:{self.module}"])
        outside = (run.select(self.sources) if self.sources else run.possible_users(inside)) - inside
        run.scope |= outside
        users = {source for source, _, _ in run.dependencies.entering(inside)} & outside
        loaded: dict[str, list[Link]] = defaultdict(list)
        for source, _, load in run.dependencies.leaving(users):
            loaded[source].append(load)
        for path, statements in statements_in(run.scene, users).items():
            for statement in statements:
                for name in (
                    imported_names(statement) if run.counted.ignored.isdisjoint(statement.traits) else ()
                ):
                    full = self._absolute(path, name)
                    link = _load_of(full, loaded[path])
                    if link and link.target in inside and self._is_hidden(full):
                        message = f"{path} imports {full}, which {self.module} does not expose"
                        yield Violation((path, full), message, (link,), path, statement.line)

    def _is_hidden(self, name: str) -> bool:
        member = name.removeprefix(f"{self.module}.")
        return member != name and not any(fnmatchcase(member, pattern) for pattern in self.expose)

    def _absolute(self, path: str, name: str) -> str:
        dots = len(name) - len(name.lstrip("."))
        folders, top = path.split("/")[:-dots], self.module.partition(".")[0]
        if not dots or top not in folders:
            return name
        start = len(folders) - 1 - folders[::-1].index(top)
        return ".".join([*folders[start:], name[dots:]])


def _load_of(name: str, links: Iterable[Link]) -> Link | None:
    """The import of the file that holds a name: the one that matches the most of it."""
    parts = name.split(".")
    for length in range(len(parts), 0, -1):
        for link in links:
            if module_parts(link.target)[-length:] == parts[:length]:
                return link
    return None
