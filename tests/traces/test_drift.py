"""Traces beside the code: confidence from both, and where they differ."""

import pytest

from groundplan.api.graphql.schema import run_query
from groundplan.api.workspaces import Workspaces
from groundplan.model.observations import combined, faded
from groundplan.queries.diff import Diff
from groundplan.queries.starter import Starter
from groundplan.queries.traces.drift import Drift
from tests.traces.support import CLIENT, SERVER, Traced, call, get, span

DAY = 24 * 3600
COMPOSE = """
    services:
      web: {build: web, depends_on: [cart, stock]}
      cart: {build: cart}
      stock: {build: stock}
      batch: {build: batch, depends_on: [stock]}
"""
SYSTEM = {
    "compose.yaml": COMPOSE,
    **{f"{name}/Dockerfile": "FROM scratch\n" for name in ("web", "cart", "stock", "batch")},
    "web/main.py": "import batch.shared\n",
    "cart/main.py": "",
    "batch/shared.py": "",
}


@pytest.fixture
def system(repo):
    repo.commit(SYSTEM)
    return Traced(repo)


@pytest.mark.parametrize(("days", "expected"), [(-400, 0.99), (0, 0.99), (90, 0.5), (180, 0.252525)])
def test_a_trace_fades_with_its_age_at_the_commit(system, days, expected):
    committed = int(system.repo.git("log", "-1", "--format=%ct"))
    system.ingest(call("cart", "stock", time=committed - days * DAY))
    assert system.edges()["cart depends_on stock"].confidence == expected


def test_an_edge_never_fades_to_nothing():
    assert 0 < combined([faded(0, 20_000 * DAY)] * 2) < 1e-60


def test_sources_combine_and_two_findings_of_one_source_do_not(system):
    committed = int(system.repo.git("log", "-1", "--format=%ct"))
    client, server = call("web", "cart", time=committed - 90 * DAY)
    system.ingest([client, server, client | {"id": 3, "attributes": get("/", "cart")}])
    edge = system.edges()["web depends_on cart"]
    assert [(each.source, each.method) for each in edge.evidence] == [
        ("declared", "declaration"),
        ("trace", "paired-spans"),
        ("trace", "span"),
    ]
    assert edge.confidence == pytest.approx(1 - (1 - 0.99) * (1 - 0.5))


def test_without_traces_nothing_is_judged(system):
    answer = system.ask(Drift())
    assert (answer.window, answer.unseen, answer.unknowns[0].reason[:9]) == (None, (), "no traces")


def test_drift_lists_both_differences_and_leaves_silent_components_unjudged(system):
    health = span("cart", 3, 0, SERVER, {"rpc.method": "grpc.health.v1.Health/Check"})
    system.ingest([*call("web", "cart", time=DAY), health], call("cart", "tax", trace=2, failed=True))
    answer = system.repo.ask("drift")
    listed = {key: [(e["source"], e["target"]) for e in answer[key]] for key in ("unexpected", "unseen")}
    assert listed == {
        "unexpected": [
            ("component:cart", "component:tax"),
            ("component:cart", "http:tax/GET /items"),
            ("component:cart", "http:cart/GET /items"),
            ("component:web", "http:cart/GET /items"),
        ],
        "unseen": [("component:web", "component:stock")],
    }
    assert answer["window"] == {
        "first_seen": "1970-01-02T00:00:00Z",
        "last_seen": "2096-10-02T07:06:40Z",
        "spans": 5,
    }
    assert [u["reason"] for u in answer["unknowns"]] == [
        "component:batch sent no spans, so its edges are not judged"
    ]
    assert "1 time, 1 failed" in system.repo.run("drift").stdout

    query = """{ snapshot { drift { window { spans } unseen { nodes { target } }
        unexpected(first: 1) { totalCount nodes { targetNode { id } evidence { seen { errors } } } } } } }"""
    with system.workspace() as workspace:
        assert run_query(Workspaces(workspace), query)["data"]["snapshot"]["drift"] == {
            "window": {"spans": 5},
            "unseen": {"nodes": [{"target": "component:stock"}]},
            "unexpected": {
                "totalCount": 4,
                "nodes": [{"targetNode": {"id": "component:tax"}, "evidence": [{"seen": {"errors": 1}}]}],
            },
        }


def test_static_files_and_the_routes_of_a_component_without_code_are_no_drift(system):
    system.ingest(call("web", "cart", "/static/app.js"), call("stock", "batch", trace=2))
    answer = system.ask(Drift())
    assert [(edge.source, edge.target) for edge in answer.unexpected] == [
        ("component:stock", "component:batch"),
        ("component:batch", "http:batch/GET /items"),
    ]
    assert answer.unknowns[0].reason == "no code of component:stock is read, so its contracts are not judged"


def test_traces_change_neither_a_diff_nor_a_starter_configuration(system):
    system.repo.write({"compose.yaml": COMPOSE.replace("[cart, stock]", "[stock]")})
    before = system.ask(Diff("HEAD")), system.ask(Starter())
    assert [edge.target for edge in before[0].removed_edges] == ["component:cart"]
    system.ingest(call("web", "cart"), call("web", "tax", trace=2))
    assert (system.ask(Diff("HEAD")), system.ask(Starter())) == before


STOCK = {
    "stock/stock.proto": "package shop; message M {} service Stock { rpc Count(M) returns (M); }",
    "stock/server.py": """
        import stock_pb2_grpc

        class Stock(stock_pb2_grpc.StockServicer):
            def Count(self, request, context): ...
    """,
}


def test_a_handler_that_the_code_shows_makes_the_calls_within_its_span(system):
    system.repo.commit(STOCK)
    served = span("stock", 1, 0, SERVER, {"rpc.service": "Stock", "rpc.method": "Count"})
    system.ingest([served, span("stock", 2, 1, CLIENT, get("/items", "cart"))])
    edges = system.edges()
    assert [each.source for each in edges["stock provides grpc:shop.Stock/Count"].evidence] == [
        "static",
        "trace",
    ]
    assert (
        edges["stock/server.py#Stock.Count consumes http:cart/GET /items"].evidence[0].method
        == "enclosing-span"
    )


def test_a_service_under_another_name_is_pointed_out_and_not_merged(system):
    system.repo.commit(STOCK)
    system.ingest([span("inventory", 1, 0, SERVER, {"rpc.method": "shop.Stock/Count"})])
    assert set(system.edges()) == {"inventory provides grpc:shop.Stock/Count"}
    assert system.ask(Drift()).unknowns[0].reason.startswith("inventory serves the RPCs of stock")


@pytest.mark.parametrize(("routes", "is_alike"), [("ab", True), ("abx", True), ("a", False), ("abxy", False)])
def test_so_is_one_that_serves_mostly_the_routes_of_a_silent_component(system, routes, is_alike):
    handlers = "".join(f'@app.get("/{name}")\ndef {name}(): ...\n' for name in "abc")
    system.repo.commit({"cart/main.py": f"import flask\napp = flask.Flask(__name__)\n{handlers}"})
    served = [{"http.request.method": "GET", "http.route": f"/{name}"} for name in routes]
    system.ingest([span("basket", number, 0, SERVER, each) for number, each in enumerate(served, 1)])
    first = system.ask(Drift()).unknowns[0].reason
    assert first.startswith("basket serves the routes of cart; if they are one") == is_alike
