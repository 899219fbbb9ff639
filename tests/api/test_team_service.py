"""A service that follows remotes into Neo4j, loses its store, and stops."""

import signal
import sqlite3
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from groundplan.api.settings import load_settings
from groundplan.model.errors import InputError
from groundplan.repository.mirror import Mirror
from tests.neo4j import free_port
from tests.repo import Repo
from tests.service import eventually, serving
from tests.shop import NEW_RATE, RATE, SHOP, TOTAL

PUBLISHED = "{ repositories { name published } }"
DEPENDENTS = """query($at: String) { snapshot(repository: "shop", at: $at) {
    commit node(id: "shop/tax.py#rate") { dependents { nodes { id } } } } }"""


def published(service):
    return {each["name"]: each["published"] for each in service.data(PUBLISHED)["repositories"]}


def follow(folder, **remotes):
    tables = "".join(
        f'[[repositories]]\nname = "{name}"\nurl = "{repo.root.as_uri()}"\nbranches = ["release/*"]\n'
        for name, repo in remotes.items()
    )
    (folder / "service.toml").write_text(f"poll_seconds = 0.2\n{tables}")
    return "--config", "service.toml"


def test_it_follows_branches_fetches_pull_requests_and_answers_without_a_clone(neo4j, tmp_path):
    shop, billing = Repo(tmp_path / "shop"), Repo(tmp_path / "billing")
    first, bill = shop.commit(SHOP), billing.commit({"bill.py": ""})
    store = {"before": ("--store", neo4j.url), "env": neo4j.environment}

    def stored():
        return {key for (key,) in neo4j.cypher("MATCH (s:GroundplanSnapshot) RETURN s.key")}

    with serving(tmp_path, *follow(tmp_path, shop=shop, billing=billing), **store) as service:
        eventually(lambda: published(service) == {"shop": first, "billing": bill})
        tips = {}
        for branch in ("unwatched", "release/1"):
            shop.git("switch", "--quiet", "--create", branch, first)
            shop.git("symbolic-ref", "HEAD", "refs/heads/main")
            tips[branch] = shop.git("commit-tree", "-p", first, "-m", branch, f"{first}^{{tree}}")
            shop.git("update-ref", f"refs/heads/{branch}", tips[branch])
        second, third = shop.commit(NEW_RATE), shop.commit({"more.py": ""})
        eventually(lambda: published(service)["shop"] == third and tips["release/1"] in stored())
        assert stored() == {first, second, third, bill, tips["release/1"]}
        assert neo4j.cypher("MATCH (f:File {id: 'more.py'}) RETURN f.repository") == [("shop",)]

        pull = shop.git("commit-tree", "-p", third, "-m", "proposed", f"{first}^{{tree}}")
        shop.git("update-ref", "refs/pull/7/head", pull)
        assert service.data(DEPENDENTS, at="pull/7/head")["snapshot"]["commit"] == pull
        assert published(service)["shop"] == third
        asked = shop.ask("--server", service.url, "--repository", "shop", "impact", "--base", first)
        assert RATE in asked["changed"]

    with serving(tmp_path, **store) as service:
        for at, commit in ((None, third), (second[:8], second)):
            snapshot = service.data(DEPENDENTS, at=at)["snapshot"]
            assert (snapshot["commit"], snapshot["node"]["dependents"]["nodes"]) == (commit, [{"id": TOTAL}])


def test_it_answers_503_while_its_store_is_down_and_recovers_by_itself(private_neo4j, tmp_path):
    shop = Repo(tmp_path / "shop")
    first = shop.commit(SHOP)
    store = {"before": ("--store", private_neo4j.url), "env": private_neo4j.environment}
    with serving(tmp_path, *follow(tmp_path, shop=shop), **store) as service:
        eventually(lambda: published(service) == {"shop": first})
        private_neo4j.kill()
        second = shop.commit(NEW_RATE)
        assert service.post(DEPENDENTS).status_code == service.client.get("/healthz").status_code == 503
        assert service.client.get("/livez").status_code == 200
        assert shop.run("--server", service.url, "--repository", "shop", "status").returncode == 69
        private_neo4j.start()
        eventually(lambda: service.client.get("/healthz").status_code == 200)
        eventually(lambda: published(service) == {"shop": second})
        assert private_neo4j.environment["NEO4J_PASSWORD"] not in service.log


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_it_stops_cleanly_after_exporting_its_own_spans(repo, stop):
    repo.commit(SHOP)
    spans = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            batch = ExportTraceServiceRequest.FromString(self.rfile.read(int(self.headers["Content-Length"])))
            spans.extend(s.name for r in batch.resource_spans for scope in r.scope_spans for s in scope.spans)
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Collector) as collector:
        threading.Thread(target=collector.serve_forever, daemon=True).start()
        endpoint = {"OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{collector.server_port}"}
        with serving(repo.root, env=endpoint) as service:
            service.data("{ snapshot { commit } }")
            service.client.get("/healthz")
            service.process.send_signal(stop)
            assert (service.process.wait(60), "Traceback" in service.log) == (0, False)
        collector.shutdown()
    assert spans == ["POST /graphql"]


def test_a_slow_request_times_out_and_its_index_goes_on(repo, tmp_path):
    repo.commit(SHOP)
    repo.run("index")
    (tmp_path / "service.toml").write_text("timeout_seconds = 2")
    with serving(repo.root, "--config", tmp_path / "service.toml") as service:
        # Another writer holds the store, so the index surely begins, and surely cannot end in time.
        with closing(sqlite3.connect(repo.root / ".git/groundplan/graph.db")) as writer:
            writer.execute("BEGIN IMMEDIATE")
            commit = repo.commit({"later.py": ""})
            assert service.client.post("/v1/questions", json={"question": "index"}).status_code == 504
        eventually(lambda: commit in repo.run("query", PUBLISHED).stdout)


def test_a_server_that_is_not_there_exits_69(repo):
    repo.commit(SHOP)
    done = repo.run("--server", f"http://127.0.0.1:{free_port()}", "status")
    assert (done.returncode, "cannot be reached" in done.stderr) == (69, True)


def test_a_remotes_password_reaches_no_message_and_no_file(tmp_path):
    mirror = Mirror(tmp_path, f"http://bot:hunter2@127.0.0.1:{free_port()}/shop.git")
    with pytest.raises(InputError) as failure:
        mirror.fetch()
    assert "hunter2" not in str(failure.value)
    assert not any(b"hunter2" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("pol_seconds = 1", "pol_seconds"),
        ("poll_seconds = 0", "poll_seconds"),
        ("[[repositories]]\nname = 'a'", "url"),
        ("[[repositories]]\nurl = 'https://${UNSET_SECRET}@example.com/a'", "UNSET_SECRET"),
        ("[[repositories]]\nurl = 'https://example.com/a'\n" * 2, "two repositories"),
        ("clones = ", "line 1|end of document"),
    ],
)
def test_bad_settings_name_the_cause(tmp_path, text, cause):
    (tmp_path / "service.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_settings(tmp_path / "service.toml")
