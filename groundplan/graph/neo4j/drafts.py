"""A first publish that is too large for one transaction under a modest heap.

The graph is built in many transactions, without its labels or its repository's name. One more transaction,
which has held the repository's lock throughout, then gives it both.
"""

import secrets
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from neo4j import ManagedTransaction

from groundplan.graph.neo4j.connection import Connection
from groundplan.graph.neo4j.difference import Difference
from groundplan.graph.neo4j.publishing import Publication, labelling
from groundplan.graph.neo4j.schema import indexable
from groundplan.model.errors import StoreUnavailableError
from groundplan.model.graph import NodeKind

# Nodes and relationships. This many fit in one transaction under a heap of 512 MB.
MOST_CREATED_AT_ONCE = 50_000

_DRAFTED = "MATCH (n:GroundplanDraft) WHERE n.repository STARTS WITH $prefix"
_DELETES = (
    f"{_DRAFTED} MATCH (n)-[r]->() WITH r LIMIT 10000 DELETE r RETURN count(*)",
    f"{_DRAFTED} WITH n LIMIT 10000 DETACH DELETE n RETURN count(*)",
)


class Drafts:
    """Those of one repository. Use them only while its lock is held."""

    def __init__(self, connection: Connection, history: str) -> None:
        self._connection = connection
        self._prefix = f"draft:{history}:"

    def discard(self) -> None:
        """Remove what interrupted publishers left."""
        for statement in _DELETES:
            while self._run_alone(statement, {"prefix": self._prefix}) != [0]:
                pass

    def publish(self, tx: ManagedTransaction, repository: str, steps: Iterator[Difference]) -> None:
        # A publisher that lost its lock may still be writing, so each draft has a name of its own.
        draft = self._prefix + secrets.token_hex(4)
        publication = Publication(self._run_alone, draft, lambda _: "SET n:GroundplanDraft")
        drafted = Counter[NodeKind]()
        with ThreadPoolExecutor(1) as pool:
            # The next step is worked out while Neo4j stores this one.
            coming = pool.submit(next, steps, None)
            while step := coming.result():
                coming = pool.submit(next, steps, None)
                publication.apply(step)
                drafted.update(node.kind for node in step.added_nodes)
        revealed = 0
        for kind in drafted:
            revealed += tx.run(
                "MATCH (n:GroundplanDraft {repository: $draft, kind: $kind}) "
                f"REMOVE n:GroundplanDraft SET n.repository = $repository {labelling(kind)} RETURN count(n)",
                draft=draft,
                kind=kind.value,
                repository=indexable(repository),
            ).single(strict=True)[0]
        if revealed != drafted.total():
            raise StoreUnavailableError(f"another process disturbed the publish of {repository}; try again.")

    def _run_alone(self, statement: str, parameters: dict[str, Any]) -> list[Any]:
        return self._connection.write(lambda tx: tx.run(statement, parameters).value())
