"""What every rule has, and what a rule returns. Rules return data; nothing here prints."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from msgspec import Meta, Struct, field

from groundplan.model.graph import Link
from groundplan.model.knowledge import Unknown
from groundplan.queries.rules.barriers import Barrier

if TYPE_CHECKING:
    from groundplan.queries.rules.run import Run
    from groundplan.queries.rules.selectors import Part

Text = Annotated[str, Meta(pattern=r"\S")]
Selectors = tuple[Text, ...]
SomeSelectors = Annotated[Selectors, Meta(min_length=1)]
Severity = Literal["error", "warning"]
Fraction = Annotated[float, Meta(ge=0, le=1)]
EdgeName = Literal[
    "imports", "calls", "references", "inherits", "overrides", "consumes", "provides", "depends_on"
]
Key = tuple[str, ...]

# Below an import that no manifest declares, and above every guess.
DEFAULT_MIN_CONFIDENCE = 0.8


class Violation(Struct, frozen=True, gc=False):
    nodes: Key  # With the rule's id, what a baseline and a base commit know it by.
    message: str
    chain: tuple[Link, ...] = ()
    path: str | None = None  # By default, where the chain starts.
    line: int | None = None
    # Names a tangle whose other violations would end this one. It is shown only if none of them is.
    follows_from: str = ""
    tangle: str = ""


Outcomes = Iterator[Violation | Unknown]


class Rule(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="type"):
    # The fields that hold selectors: where selecting more makes the rule stricter, and where looser.
    judged: ClassVar[tuple[str, ...]] = ()
    spared: ClassVar[tuple[str, ...]] = ()
    # The judged fields whose every selector is a demand: another is stricter, and a wider one looser.
    demanded: ClassVar[tuple[str, ...]] = ()
    # Other fields whose higher value is the stricter, and those whose lower value is.
    raised: ClassVar[tuple[str, ...]] = ()
    lowered: ClassVar[tuple[str, ...]] = ("allow_empty", "min_confidence")

    id: Annotated[str, Meta(pattern=r"^\w[\w.-]*$", max_length=200)]
    because: str = ""
    severity: Severity = "error"
    min_confidence: Fraction = DEFAULT_MIN_CONFIDENCE
    allow_empty: bool = False

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)

    def selectors(self) -> list[str]:
        return [selector for name in (*self.judged, *self.spared) for selector in getattr(self, name)]

    def exempted(self) -> list[Selectors]:
        """Both ends of each exemption."""
        return []

    def two_edged(self) -> tuple[str, ...]:
        """The judged fields where selecting more also allows more, as what they select may use itself."""
        return ()

    def partitions(self, run: "Run") -> "list[list[Part]]":
        """The lists of members in which a smaller one takes its nodes out of a larger one."""
        return []

    def barriers(self, run: "Run") -> Iterator[Barrier]:
        """Where what it selects can nest, so that selecting more can move a file to the other side."""
        return iter(())

    def mistakes(self) -> Iterator[str]:
        """What is wrong with the keys taken together."""
        return iter(())

    def check(self, run: "Run") -> Outcomes:
        raise NotImplementedError


class Exemption(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Edges that a rule does not see."""

    source: Text | SomeSelectors = field(name="from")
    target: Text | SomeSelectors = field(name="to")
    because: Text
    if_unused: Literal["error", "warning", "ignore"] = "error"

    @property
    def sources(self) -> Selectors:
        return (self.source,) if isinstance(self.source, str) else self.source

    @property
    def targets(self) -> Selectors:
        return (self.target,) if isinstance(self.target, str) else self.target


class EdgeRule(Rule, frozen=True, kw_only=True):
    """A rule about edges, which says which of them count."""

    raised: ClassVar[tuple[str, ...]] = ("type_only", "lazy", "dynamic")

    edges: tuple[EdgeName, ...] = ()  # By default, those that suit what the selectors name.
    type_only: bool = True
    lazy: bool = True
    dynamic: bool = True
    exempt: tuple[Exemption, ...] = ()

    def exempted(self) -> list[Selectors]:
        return [end for exemption in self.exempt for end in (exemption.sources, exemption.targets)]


class ChainRule(EdgeRule, frozen=True, kw_only=True):
    """A rule that a chain of edges can break too."""

    transitive: bool | None = None  # By default through code, but not through another component.
    through: Selectors = ()

    def selectors(self) -> list[str]:
        return [*super().selectors(), *self.through]
