import pytest

from groundplan import Dependents, Diff, Impact, Path
from groundplan.queries.components import Components
from groundplan.queries.owners import Owners
from tests.api.test_schema import query
from tests.system.support import CLIENT, COUNT, PROTO, SERVER, SHOP, entity

CALLERS = {"web/client.py#in_stock", "web/client.py#page"}
TEST = {"stock/test_server.py": "from server import Stock\ndef test_count():\n    Stock().Count(1, 2)\n"}


def affected(answer):
    return {node.id for node in answer.affected}


def reasons(answer):
    return [unknown.reason for unknown in answer.unknowns]


def test_a_handler_reaches_the_callers_of_its_consumers_and_names_whom_to_ask(repo, ask):
    repo.commit(SHOP)
    answer = ask(Impact(("look_up",)))
    assert affected(answer) == {"stock/server.py#Stock.Count", COUNT, *CALLERS}
    assert [(each.id, each.owners) for each in answer.components] == [
        ("component:stock", ("@shop/stock",)),
        ("component:web", ()),
    ]
    assert (answer.unowned, answer.owners_unknown, answer.unknowns) == (("web/client.py",), None, ())


def test_without_codeowners_nothing_is_called_unowned(repo, ask):
    repo.commit({path: text for path, text in SHOP.items() if "CODEOWNERS" not in path})
    answer = ask(Impact(("look_up",)))
    assert (answer.unowned, answer.owners_unknown.reason) == ((), "the repository has no CODEOWNERS file")


@pytest.mark.parametrize(
    ("old", "new"), [("int32 units", "int64 units"), ("returns (Amount)", "returns (stream Amount)")]
)
def test_an_edited_description_reaches_both_ends_of_its_contract_and_no_other(repo, ask, old, new):
    repo.commit(SHOP | TEST)
    repo.write({"protos/stock.proto": PROTO.replace(old, new)})
    answer = ask(Impact())
    assert affected(answer) >= {"stock/server.py#Stock.Count", *CALLERS}
    assert [test.id for test in answer.tests] == ["stock/test_server.py#test_count"]
    assert [contract.id for contract in answer.contracts] == [COUNT]
    assert {each.id for each in answer.components} == {"component:stock", "component:web"}


def test_a_change_does_not_pass_through_a_whole_component(repo, ask):
    pages = (
        "syntax = 'proto3'; package shop; service Pages { rpc Ping(None) returns (None); } message None {}"
    )
    repo.commit(
        SHOP
        | {
            "protos/pages.proto": pages,
            "web/pages.py": "import p_pb2_grpc as g\nclass P(g.PagesServicer):\n    def Ping(self): ...\n",
            "admin/ping.py": "import p_pb2_grpc as g\ndef ping(c):\n    g.PagesStub(c).Ping(1)\n",
        }
    )
    assert [each.id for each in ask(Impact(("look_up",))).contracts] == [COUNT]
    assert "admin/ping.py#ping" not in {node.id for node in ask(Dependents("look_up", depth=0)).nodes}
    repo.write({"web/client.py": CLIENT.replace(".Count(", ".Reset(")})
    assert affected(ask(Impact())) == {"web/client.py#page"}


def test_a_change_to_a_deployment_changes_no_component(repo, ask):
    repo.commit(SHOP)
    repo.write({"compose.yaml": "services: {web: {build: web, environment: {A: b}}}\n"})
    assert ask(Impact()).changed == ("compose.yaml",)


def test_a_call_that_could_not_be_placed_bears_only_on_its_kind_of_contract(repo, ask):
    chosen = "import stock_pb2_grpc as g\ndef run(c, name):\n    getattr(g.StockStub(c), name)(1)\n"
    repo.commit(SHOP | {"admin/any.py": chosen})
    assert [(u.path, u.line) for u in ask(Impact(("look_up",))).unknowns] == [("admin/any.py", 3)]
    assert ask(Impact(("in_stock",))).unknowns == ()


def test_a_name_in_another_language_is_no_unknown(repo, ask):
    repo.commit(
        {"a.py": "def settle(): ...\n", "b.js": "x => x.settle()\n", "c.py": "lambda x: x.settle()\n"}
    )
    assert [unknown.path for unknown in ask(Impact(("a.py#settle",))).unknowns] == ["c.py"]


def test_a_contract_with_a_missing_end_may_have_it_elsewhere(repo, ask):
    repo.commit({"stock.proto": PROTO, "server.py": SERVER})
    assert reasons(ask(Impact(("look_up",)))) == [
        f"nothing in the store consumes {COUNT}, but something elsewhere may"
    ]
    repo.commit({"server.py": None, "client.py": CLIENT})
    assert reasons(ask(Impact(("Amount",)))) == [
        f"nothing in the store provides {COUNT}, but something elsewhere may"
    ]


def test_a_declared_consumer_is_affected_and_its_code_is_unknown(repo, ask):
    repo.commit(
        {
            "a/catalog-info.yaml": entity("a", "{providesApis: [one]}"),
            "b/catalog-info.yaml": entity("b", "{owner: bees, consumesApis: [one], providesApis: [two]}"),
            "c/catalog-info.yaml": entity("c", "{consumesApis: [two]}"),
        }
    )
    answer = ask(Impact(("api:one",)))
    assert {each.id: each.owners for each in answer.components} == {
        "component:a": (),
        "component:b": ("group:default/bees",),
    }
    assert reasons(answer) == ["component:b uses api:one, in code that is not known"]


def test_a_dependency_opens_to_the_calls_beneath_it(repo, ask):
    repo.commit(SHOP)
    answer = ask(Components("web", "stock"))
    assert [(edge.source, edge.target) for edge in answer.dependencies] == [
        ("component:web", "component:stock")
    ]
    assert [(edge.source, edge.target) for edge in answer.beneath] == [("web/client.py#in_stock", COUNT)]


@pytest.fixture
def rewired(repo):
    repo.commit(SHOP | {"mail/Dockerfile": "FROM python\n"})
    edited = PROTO.replace("int32 units = 1", "int32 units = 2")
    repo.commit({"protos/stock.proto": edited, "admin/reset.py": None, "mail/client.py": CLIENT})


def test_diff_reports_dependencies_and_breaking_changes(repo, ask, rewired):
    answer = ask(Diff("HEAD~"))
    assert [edge.source for edge in answer.added_dependencies] == ["component:mail"]
    assert [edge.source for edge in answer.removed_dependencies] == ["component:admin"]
    [change] = answer.breaking
    assert (change.contract, change.kind) == (COUNT, "changed-field-number")
    assert {"web/client.py#in_stock", "component:web"} <= set(change.consumers)
    text = repo.run("diff", "HEAD~").stdout
    assert "protos/stock.proto:8  `Amount.units` was number 1, and is 2\n    hits component:mail\n" in text


def test_graphql_gives_the_same(repo, rewired):
    answer = query(
        repo,
        """{ snapshot {
          diff(base: "HEAD~") {
            addedDependencies { totalCount } removedDependencies { totalCount }
            breaking { nodes { contract kind consumers { totalCount } } } }
          impact(nodes: ["look_up"]) {
            components(first: 1) { nodes { id owners } } unowned { ... on Unowned { files { nodes } } } }
          component(name: "web") { dependencies(on: "stock") { nodes { target beneath { totalCount } } } }
          node(id: "look_up") { component { name } ownership { ... on Owned { owners { id } } } } } }""",
    )
    assert answer["data"]["snapshot"] == {
        "diff": {
            "addedDependencies": {"totalCount": 1},
            "removedDependencies": {"totalCount": 1},
            "breaking": {
                "nodes": [{"contract": COUNT, "kind": "CHANGED_NUMBER", "consumers": {"totalCount": 4}}]
            },
        },
        "impact": {
            "components": {"nodes": [{"id": "component:stock", "owners": ["@shop/stock"]}]},
            "unowned": {"files": {"nodes": ["mail/client.py", "web/client.py"]}},
        },
        "component": {
            "dependencies": {"nodes": [{"target": "component:stock", "beneath": {"totalCount": 1}}]}
        },
        "node": {"component": {"name": "stock"}, "ownership": {"owners": [{"id": "@shop/stock"}]}},
    }


def test_a_dependency_on_a_misspelt_component_is_an_error_and_not_none(repo):
    repo.commit(SHOP)
    text = '{ snapshot { component(name: "web") { dependencies(on: "stok") { totalCount } } } }'
    assert "no component is named 'stok'" in repo.run("query", text).stdout


def test_a_producer_reaches_a_described_consumer_but_no_other_producer(repo, ask):
    def api(verb):
        return f"asyncapi: 2.0.0\nchannels: {{orders: {{{verb}: {{operationId: op}}}}}}\n"

    code = "import kafka\ndef send():\n    kafka.KafkaProducer().send('orders', b'')\n"
    repo.commit({"send.py": code, "other.yml": api("subscribe"), "mail.yml": api("publish")})
    assert affected(ask(Impact(("send.py#send",)))) == {"topic:orders", "mail.yml#op"}


def test_a_schema_reaches_the_readers_of_its_own_database(repo, ask):
    for name in ("a", "b"):
        reader = "def read(db):\n    db.execute('SELECT id FROM users')\n"
        files = {
            "Dockerfile": "FROM python\n",
            "schema.sql": "CREATE TABLE users (id int);\n",
            "read.py": reader,
        }
        repo.commit({f"{name}/{path}": text for path, text in files.items()})
    repo.write({"a/schema.sql": "CREATE TABLE users (id text);\n"})
    assert {each for each in affected(ask(Impact())) if each.endswith("#read")} == {"a/read.py#read"}


@pytest.mark.parametrize(
    ("code", "is_unknown"),
    [
        ("import kafka\ndef f(name):\n    kafka.KafkaProducer().send(name, b'')\n", True),
        ("import kafka\ndef f(name):\n    kafka.KafkaConsumer(name)\n", False),
    ],
)
def test_a_change_may_leave_by_what_it_provides_but_not_by_what_it_consumes(repo, ask, code, is_unknown):
    repo.commit({"a.py": code})
    assert bool(ask(Impact(("a.py#f",))).unknowns) == is_unknown


def test_a_handler_does_not_reach_the_routes_written_in_place_beside_it(repo, ask):
    app = """
        const app = require("express")();
        function price() {}
        function show(request, response) { price(); }
        function tax() {}
        function mount() {
          app.get("/items", show);
          app.get("/taxes", () => tax());
        }
        mount();
        """
    repo.commit({"app.js": app})
    answer = ask(Impact(("price",)))
    assert [each.id for each in answer.contracts] == ["http:root/GET /items"]
    assert {"app.js#mount", "app.js"} <= affected(answer)
    assert [each.id for each in ask(Impact(("tax",))).contracts] == ["http:root/GET /taxes"]


def test_a_route_that_is_not_a_constant_is_an_unknown_of_its_handler(repo, ask):
    code = "import flask, os\napp = flask.Flask('a')\n@app.get('/' + os.urandom(4).hex())\ndef f(): ...\n"
    repo.commit({"app.py": code, "other.py": "def g(): ...\n"})
    assert [(u.path, u.line) for u in ask(Impact(("f",))).unknowns] == [("app.py", 3)]
    assert ask(Impact(("g",))).unknowns == ()


def test_a_copy_of_a_description_makes_nobody_answer_for_its_contracts(repo, ask):
    repo.commit(SHOP | {"admin/copy/stock.proto": PROTO})
    assert [owner.id for owner in ask(Owners(COUNT)).owners] == ["@shop/api", "@shop/stock"]
    assert [each.id for each in ask(Impact(("component:admin",))).components] == ["component:admin"]
    assert not ask(Path("component:web", "component:admin")).found
    assert ask(Path("component:web", "component:stock")).found


def test_a_handler_reaches_the_declared_consumers_of_the_api_that_holds_its_operation(repo, ask):
    api = entity("Stock", "{definition: {$text: ./protos/stock.proto}}", "API")
    repo.commit(SHOP | {"till/catalog-info.yaml": entity("till", "{consumesApis: [stock]}")})
    assert "component:till" not in affected(ask(Impact(("look_up",))))
    repo.commit({"apis.yaml": api})
    answer = ask(Impact(("look_up",)))
    assert {node.id: node.via for node in answer.affected}["component:till"][-3:-1] == (COUNT, "api:stock")
    assert "admin/reset.py#reset" not in affected(answer)
