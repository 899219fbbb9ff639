"""What is particular to Neo4j: the published graph, and what history costs."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from groundplan.graph.cache import Cache
from groundplan.graph.neo4j.drafts import MOST_CREATED_AT_ONCE
from groundplan.graph.neo4j.schema import FORMAT
from groundplan.graph.neo4j.store import Neo4jStore
from groundplan.model.errors import StoreUnavailableError
from groundplan.model.graph import EdgeKind, Node, NodeKind
from tests.stores.samples import (
    REPOSITORY,
    SHOP,
    TAX,
    assert_holds,
    assert_shows,
    put,
    random_history,
    source,
    stating,
)

PAGE = Path(__file__).parents[2] / "docs" / "neo4j.md"


def parts(server):
    return {key for (key,) in server.cypher("MATCH (p:GroundplanPart) RETURN p.key")}


def test_cypher_sees_the_published_commit_and_no_other(neo4j, team_store):
    history = [[]]
    for base, slices in random_history(Random(2), 12):
        key = str(len(history))
        put(team_store, key, slices, str(base) if base else None, history[base])
        assert_shows(neo4j, history[-1])
        team_store.publish(REPOSITORY, key)
        history.append(slices)
    assert_shows(neo4j, history[-1])
    assert neo4j.cypher("MATCH (c:Commit) RETURN c.id") == [("12",)]
    assert neo4j.cypher("MATCH (:Repository)-[:HAS_FILE]->(f:File) RETURN count(f)") == [(len(history[-1]),)]


def test_publishing_leaves_alone_what_did_not_change(neo4j, team_store):
    put(team_store, "one", SHOP)
    team_store.publish(REPOSITORY, "one")
    neo4j.cypher("MATCH (a:Symbol)-[r:CALLS]->(b) SET r.note = 1, b.note = 2")
    moved = [source("tax.py", "rate", top=9), SHOP[1]]
    put(team_store, "two", moved, "one", SHOP)
    team_store.publish(REPOSITORY, "two")
    assert neo4j.cypher("MATCH ()-[r:CALLS]->(b) RETURN r.note, b.note, b.line") == [(1, 2, 9)]


def test_every_kind_of_node_and_edge_is_published(neo4j, team_store):
    nodes = [Node(f"some:{kind}", kind, kind) for kind in NodeKind]
    slices = [stating(f"{n}.txt", kind, nodes[n % len(nodes)], nodes[0]) for n, kind in enumerate(EdgeKind)]
    twice = [*slices, stating("again.txt", EdgeKind.CALLS, nodes[1], nodes[0])]
    for key, published in [("one", twice), ("two", slices)]:
        put(team_store, key, published)
        team_store.publish(REPOSITORY, key)
        assert_shows(neo4j, published)
    labels = neo4j.cypher("MATCH (n) WHERE n.id STARTS WITH 'some:' RETURN DISTINCT labels(n)[0]")
    assert {label for (label,) in labels} == {"File", "Symbol", "Package", "Component", "Contract", "Owner"}


def test_ids_too_long_for_an_index_stay_distinct(neo4j, team_store):
    long = "語" * 9000
    for key, names in [("one", [long + "a", long + "b"]), ("two", [long + "b"])]:
        put(team_store, key, [source("a.py", *names)])
        team_store.publish(REPOSITORY, key)
        assert_shows(neo4j, [source("a.py", *names)])


def test_a_published_snapshot_can_be_replaced_swept_and_published_again(neo4j, team_store):
    put(team_store, "one", SHOP)
    team_store.publish(REPOSITORY, "one")
    put(team_store, "one", [TAX])
    team_store.drop(REPOSITORY, [])
    with closing(Neo4jStore(neo4j.url)) as other:
        other.publish(REPOSITORY, "one")
    assert_shows(neo4j, [TAX])


def test_indexers_at_once_leave_one_whole_commit(neo4j):
    history = [slices for _, slices in random_history(Random(3), 4)]

    def index(number):
        with closing(Neo4jStore(neo4j.url)) as store:
            put(store, str(number), history[number])
            store.publish(REPOSITORY, str(number))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(index, [0, 0, 1, 2, 3, 3]))
    [(published,)] = neo4j.cypher("MATCH (c:Commit) RETURN c.id")
    assert_shows(neo4j, history[int(published)])


def test_a_large_first_publish_stays_unseen_when_interrupted_and_a_retry_completes(neo4j, team_store):
    names = [f"f{n}" for n in range(250)]
    calls = [f"m0.py#{name}" for name in names]
    slices = [source("m0.py", *names), *(source(f"m{n}.py", "f", calls=calls) for n in range(1, 201))]
    assert sum(len(s.edges) for s in slices) > MOST_CREATED_AT_ONCE
    put(team_store, "one", slices)
    # A node that is in the way fails the last transaction, when the whole draft has been written.
    neo4j.cypher("CREATE (:File {repository: $name, id: 'm7.py'})", name=REPOSITORY)
    with pytest.raises(StoreUnavailableError, match="already exists"):
        team_store.publish(REPOSITORY, "one")
    neo4j.cypher("MATCH (f:File {id: 'm7.py'}) DELETE f")
    assert neo4j.cypher("MATCH (n:GroundplanDraft) RETURN count(n) > 0") == [(True,)]
    assert neo4j.cypher("MATCH (n:Repository|Commit|File|Symbol) RETURN n") == []
    team_store.publish(REPOSITORY, "one")
    assert neo4j.cypher("MATCH (n:GroundplanDraft) RETURN n") == []
    assert neo4j.cypher("MATCH (:Repository)-[:HAS_FILE]->(f:File) RETURN count(f)") == [(len(slices),)]
    assert_shows(neo4j, slices)


def test_a_commit_costs_what_it_changed_and_drop_frees_exactly_that(neo4j, team_store):
    slices = [source(f"m{n}.py", "f", "g", calls=["m0.py#g"]) for n in range(300)]
    put(team_store, "one", slices)
    first = parts(neo4j)
    put(team_store, "two", [*slices[:-1], source("m299.py", "f", "g", "h")], "one", slices)
    assert 0 < len(parts(neo4j) - first) < 20
    team_store.drop(REPOSITORY, ["two"])
    assert parts(neo4j) == first
    with closing(Neo4jStore(neo4j.url)) as uncached:
        assert_holds(uncached.graph(REPOSITORY, "one"), slices)


def test_a_graph_that_was_dropped_fails_instead_of_answering_nothing(neo4j, team_store):
    put(team_store, "one", SHOP)
    graph = team_store.graph(REPOSITORY, "one")
    with closing(Neo4jStore(neo4j.url)) as other:
        other.drop(REPOSITORY, ["one"])
    assert parts(neo4j) == set()
    with pytest.raises(StoreUnavailableError, match="dropped while in use"):
        graph.incoming(["tax.py#rate"], [EdgeKind.CALLS])


def test_a_newer_format_is_refused(neo4j, team_store):
    put(team_store, "one", SHOP)
    neo4j.cypher("MATCH (s:GroundplanStore) SET s.format = $format", format=FORMAT + 1)
    with pytest.raises(StoreUnavailableError, match="Upgrade groundplan"):
        put(team_store, "two", SHOP)
    with closing(Neo4jStore(neo4j.url)) as other, pytest.raises(StoreUnavailableError, match="newer"):
        other.repositories()


def test_the_cache_forgets_what_was_used_longest_ago():
    cache = Cache(capacity=10)
    cache.add(b"a", "first", 5)
    cache.add(b"b", "second", 5)
    cache.find([b"a"])
    cache.add(b"c", "third", 5)
    assert cache.find([b"a", b"b", b"c"]) == {b"a": "first", b"c": "third"}
    cache.add(b"a", "again", 5)
    assert cache.find([b"a", b"c"]) == {b"a": "again", b"c": "third"}


def test_the_recipes_in_the_manual_give_the_rows_that_it_shows(neo4j, team_store):
    for repository, slices in [(REPOSITORY, SHOP), ("example.com/billing", [TAX])]:
        put(team_store, "4f2a91c", slices, repository=repository)
        team_store.publish(repository, "4f2a91c")
    recipes = re.findall(r"```cypher\n(.*?)```", PAGE.read_text(), re.DOTALL)
    assert len(recipes) >= 5
    for recipe in recipes:
        rows = [", ".join(map(str, row)) for row in neo4j.cypher(recipe)]
        assert rows == re.findall(r"^// (.*)", recipe, re.MULTILINE), recipe
