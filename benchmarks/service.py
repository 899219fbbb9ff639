"""A running `groundplan serve`, and the time that it takes to answer."""

import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

import httpx

DEPENDENTS = """query ($id: String!, $at: String, $floor: Float!) { snapshot(at: $at) { node(id: $id) {
    dependents(minConfidence: $floor) { totalCount nodes { id confidence } } } } }"""
BLAST_RADIUS = """query ($id: String!, $at: String, $floor: Float!) { snapshot(at: $at) {
    impact(nodes: [$id], minConfidence: $floor) { affected { totalCount nodes { id confidence } } } } }"""

_floors = count(1)

Ask = Callable[..., tuple[float, dict]]


@contextmanager
def running(groundplan: list[str]) -> Iterator[str]:
    """Gives the address of its GraphQL."""
    with subprocess.Popen(
        [*groundplan, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as service:
        try:
            yield next(line for line in service.stderr if line.endswith("/graphql\n")).split()[-1]
        finally:
            service.terminate()


@contextmanager
def serving(groundplan: list[str]) -> Iterator[Ask]:
    """Gives a function from a query and its variables to the seconds that it took, and its data."""
    with running(groundplan) as url, httpx.Client(timeout=600, trust_env=False) as client:

        def ask(query: str, **variables: object) -> tuple[float, dict]:
            start = time.perf_counter()
            response = client.post(url, json={"query": query, "variables": {"floor": 0} | variables})
            elapsed = time.perf_counter() - start
            if "errors" in response.raise_for_status().json():
                raise RuntimeError(response.text)
            return elapsed, response.json()["data"]

        yield ask


def repeated_times(ask: Ask, query: str, runs: int, **variables: object) -> list[float]:
    """Of a question that the server has answered before."""
    ask(query, **variables)
    return [ask(query, **variables)[0] for _ in range(runs)]


def walk_times(ask: Ask, query: str, runs: int, **variables: object) -> list[float]:
    """Of a walk through a warm graph. A new floor, too low to cut a path, keeps the last answer from use."""
    ask(query, **variables)
    return [ask(query, floor=next(_floors) * 1e-99, **variables)[0] for _ in range(runs)]
