"""One way in which code uses contracts, and the cheap signs that a file may do so."""

from collections.abc import Callable

from msgspec import Struct

from groundplan.extractors.contracts.view.source import Code


class Framework(Struct, frozen=True):
    """`find` runs on a file that shows any one of the signs."""

    find: Callable[[Code], None]
    languages: tuple[str, ...] = ()  # Empty for all.
    imports: tuple[str, ...] = ()  # Modules, with all that is below them.
    words: frozenset[str] = frozenset()  # Names that the file mentions.
    announced: str = ""  # A key that some file announces. `find` must record its own look-ups.
    always: bool = False  # For a `find` that looks for its own signs.

    def applies_to(self, code: Code) -> bool:
        if self.always or (self.imports and code.imports(*self.imports)):
            return True
        if self.words and not self.words.isdisjoint(code.words):
            return True
        return bool(self.announced) and not code.project.nobody_announces(self.announced)
