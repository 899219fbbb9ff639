"""The driver, set to give up within seconds, and its failures as errors that name the cause."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

from neo4j import GraphDatabase, ManagedTransaction, Record, RoutingControl
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from groundplan.graph.locations import NEO4J_SCHEMES
from groundplan.model.errors import InputError, StoreUnavailableError

T = TypeVar("T")

_CONNECT_SECONDS = 3
_RETRY_SECONDS = 0.5  # The driver waits a second before its first retry, so this allows two.
_IDLE_SECONDS_UNCHECKED = 1

# Without a handler, Python would print each of the driver's retries above our own message.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Connection:
    """Threads may share it. It connects when first used, and again after any failure."""

    def __init__(self, url: str) -> None:
        self.address, self._user, password = _split_credentials(url)
        self._database = os.environ.get("NEO4J_DATABASE") or None
        try:
            self._driver = GraphDatabase.driver(
                self.address,
                auth=(self._user, password) if password else None,
                connection_acquisition_timeout=_CONNECT_SECONDS,
                max_transaction_retry_time=_RETRY_SECONDS,
                liveness_check_timeout=_IDLE_SECONDS_UNCHECKED,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (DriverError, ValueError) as error:
            raise InputError(f"{self.address} is not a usable Neo4j address: {error}") from error

    def read(self, query: str, **parameters: Any) -> list[Record]:
        with self._explaining_failures():
            result = self._driver.execute_query(query, parameters, RoutingControl.READ, self._database)
        return result.records

    def write(self, work: Callable[[ManagedTransaction], T]) -> T:
        """Run `work` in one transaction. It may run more than once."""
        # Shared bookmarks let a read on any member of a cluster see what this process wrote.
        bookmarks = self._driver.execute_query_bookmark_manager
        with (
            self._explaining_failures(),
            self._driver.session(database=self._database, bookmark_manager=bookmarks) as session,
        ):
            return session.execute_write(work)

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except Neo4jError as error:
            raise StoreUnavailableError(f"Neo4j at {self.address} {self._refusal(error)}") from error
        except (DriverError, OSError) as error:
            reason = str(error).partition("\n")[0].rstrip(":.")
            raise StoreUnavailableError(
                f"Neo4j at {self.address} cannot be reached ({reason}). Check that it runs, and try again."
            ) from error

    def _refusal(self, error: Neo4jError) -> str:
        code = error.code or ""
        if isinstance(error, AuthError) or code.endswith("AuthenticationRateLimit"):
            return (
                f"refused authentication as {self._user!r}: the password is wrong or missing. "
                "Set NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        if code.endswith("DatabaseNotFound"):
            return f"has no database {self._database or 'by default'!r}. Check NEO4J_DATABASE."
        if "OutOfMemory" in code:
            return f"ran out of memory. Raise server.memory.heap.max_size, and try again. ({error.message})"
        return f"failed: {error.message} ({code})"


def _split_credentials(url: str) -> tuple[str, str, str]:
    """The address, which is safe to print, the user and the password."""
    scheme, _, rest = url.partition("://")
    if scheme not in NEO4J_SCHEMES:
        starts = ", ".join(f"{each}://" for each in NEO4J_SCHEMES)
        raise InputError(f"a Neo4j address starts with one of {starts}.")
    # A URL parser would take an unescaped `/` or `#` in a password for the end of the host, and print it.
    credentials, _, location = rest.rpartition("@")
    user, _, password = map(unquote, credentials.partition(":"))
    address = f"{scheme}://{location}"
    try:
        parts = urlsplit(address)
        is_valid = bool(parts.hostname) and parts.port != 0 and parts.path in ("", "/")
    except ValueError:
        is_valid = False
    if not is_valid:
        raise InputError(f"a Neo4j address is {scheme}://HOST[:PORT]. Name a database in NEO4J_DATABASE.")
    return (
        address,
        user or os.environ.get("NEO4J_USERNAME") or "neo4j",
        password or os.environ.get("NEO4J_PASSWORD", ""),
    )
