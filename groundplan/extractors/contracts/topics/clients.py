"""The form of a table that says where a client library names its topics."""

from enum import Enum

from msgspec import Struct


class Role(Enum):
    SENDS = "sends"
    RECEIVES = "receives"
    BINDS = "binds"  # It has a queue receive from an exchange.


RECEIVER = -1  # As a position: the object that the method is called on.
ALL = -2  # As a position: every argument that has no name.


class At(Struct, frozen=True):
    """An argument, by position or by one of its names, and the fields to follow within it."""

    position: int | None
    names: str = ""
    fields: tuple[str, ...] = ()  # A level each, with spaces between alternatives.


class Site(Struct, frozen=True):
    calls: str  # The last names of methods, constructors or annotations, with spaces between.
    role: Role
    topic: At
    # In AMQP: the routing key, which names a queue where the exchange is the default one; or the bound queue.
    queue: At | None = None
    arguments: range = range(100)  # How many the overload has.
    is_optional: bool = False  # Whether the topic may be left out here, and given elsewhere.


class Client(Struct, frozen=True):
    language: str
    modules: tuple[str, ...]
    # Where a receiver's origin is not known, in a file that imports the library: how its name or type reads.
    holders: str
    sites: tuple[Site, ...]
    distinctive: str = ""  # The calls whose names no other library has.

    @property
    def key(self) -> str:
        """Announced by a file that imports it."""
        return f"topic client {self.language} {self.modules[0]}"

    def has(self, module: str) -> bool:
        return any(f"{module}.".startswith((f"{own}.", f"{own}/")) for own in self.modules)
