# ruff: noqa: E501
"""Forms that published systems use between their services."""

from tests.contracts.support import check_contracts, sources
from tests.contracts.test_http_clients import ADD, ME, ONE, SYSTEM
from tests.languages.edges import Built
from tests.system.support import COUNT, SERVER, SHOP, dependencies


def test_addresses_kept_in_dictionaries(repo):
    check_contracts(
        repo,
        f"""
        # file: web/app.py
        import os, requests
        from flask import Flask
        users = {{"base": "http://users", "own": "me"}}
        rates = {{"base": "http://rates.example", "own": "today"}}
        def create():
            app = Flask(__name__)
            def add(given):
                requests.post(app.config["USERS"])  # consumes: {ADD}
                requests.get(users["base"] + "/users/" + users.get("own"))  # consumes: {ME}
                requests.get(given["base"])  # unknown: http:
            app.config["USERS"] = "http://{{}}/users".format(os.environ["USERS_ADDR"])
        # file: web/views.py
        import requests
        from flask import current_app
        def one(id):
            requests.get(f"{{current_app.config['USERS']}}/{{id}}")  # consumes: {ONE}
        # file: users/settings.py
        import flask
        flask.current_app.config["USERS"] = "http://elsewhere/people"
        """,
        SYSTEM,
    )


def test_an_address_passed_inside_a_request_object(repo):
    check_contracts(
        repo,
        f"""
        # file: web/calls.py
        from requests import get
        class Wanted:
            def __init__(self, url): self.url = url
        class Call:
            def __init__(self, api_request): self.api_request = api_request
            def make(self):
                get(url=self.api_request.url)  # consumes: {ME}
        # file: web/page.py
        import flask
        from calls import Call, Wanted
        Call(api_request=Wanted(url="http://users/users/me"))
        """,
        SYSTEM,
    )


def test_older_javascript_clients(repo):
    check_contracts(
        repo,
        f"""
        // file: web/server.js
        const request = require("request"), http = require("node:http"), agent = require("superagent");
        request("http://users/users/me", () => {{}}); // consumes: {ME}
        request({{ uri: "http://users/users", method: "POST" }}); // consumes: {ADD}
        agent.post("http://users/users").send({{}}); // consumes: {ADD}
        http.get("http://users/users/me"); // consumes: {ME}
        http.request({{ hostname: "users", port: 80, path: "/users", method: "POST" }}); // consumes: {ADD}
        function handle(request) {{ request.get("/users/me"); }}
        // file: web/page.js
        $.ajax({{ url: "http://users/users", type: "post" }}); // consumes: {ADD}
        angular.module("shop").controller("Users", ["$http", function ($http) {{
          $http.get("http://users/users/me"); // consumes: {ME}
          this.one = function (id) {{
            $http({{ url: "http://users/users/" + id }}); // consumes: {ONE}
          }};
        }}]);
        """,
        SYSTEM,
    )


def test_jax_rs_and_plain_connections(repo):
    check_contracts(
        repo,
        f"""
        // file: web/App.java
        import jakarta.ws.rs.ApplicationPath;
        @ApplicationPath("/api") class App {{}}
        // file: web/Pages.java
        import jakarta.ws.rs.*;
        import jakarta.ws.rs.client.*;
        import java.net.URL;
        @Path("pages") class Pages {{
            @GET @Path("{{id}}") String one() {{ return ""; }} // provides: http:web/GET /api/pages/{{}}
            @POST void add(Client client) throws Exception {{ // provides: http:web/POST /api/pages
                client.target("http://users").path("users").request().post(null); // consumes: {ADD}
                new URL("http://users/users/me").openConnection(); // consumes: {ME}
            }}
        }}
        """,
        SYSTEM,
    )


def test_a_test_with_a_bare_path_calls_its_own_component(repo):
    check_contracts(
        repo,
        """
        // file: web/main.go
        package main
        import "net/http"
        func main() { http.HandleFunc("/home", nil) } // provides: http:web/ANY /home
        // file: web/main_test.go
        package main
        import ("net/http"; "net/http/httptest"; "testing")
        func TestHome(t *testing.T) {
            httptest.NewRequest("GET", "/home", nil) // consumes: http:web/ANY /home
            http.NewRequest("GET", "/users/me", nil) // unknown: http:
        }
        """,
        SYSTEM,
    )


def test_locust_takes_its_host_from_the_environment(repo):
    check_contracts(
        repo,
        """
        # file: web/locustfile.py
        from locust import HttpUser
        class Visitor(HttpUser):
            def visit(self):
                self.client.get("/")  # consumes: http:users/GET /
        """,
        SYSTEM | {"web/Dockerfile": "FROM python\nENV LOCUST_HOST=http://users\n"},
    )


def test_nginx_hosts_from_variables(repo):
    check_contracts(
        repo,
        """
        # file: web/default.conf.template
        location /api/ { proxy_pass http://${USERS_ADDR}/; }  # consumes: http:users/ANY /{*}
        location /other/ { proxy_pass http://${UNSET}/; }  # unknown: http:
        """,
        SYSTEM,
    )


def test_spring_cloud_gateway(repo):
    check_contracts(
        repo,
        f"""
        # file: web/src/main/resources/application.yml
        spring:
          cloud:
            gateway:
              routes:
                - uri: lb://users  # consumes: http:users/ANY /{{*}}
                  predicates:
                    - Path=/api/people/**
                  filters: [StripPrefix=2]
                - uri: ${{USERS_URL:http://localhost}}  # consumes: http:users/ANY /users/{{*}}
                  predicates:
                    - Path=/old/**
                  filters:
                    - RewritePath=/old/?(?<rest>.*), /users/$\\{{rest}}
        ---
        server: {{port: 80}}
        // file: web/page.js
        fetch("api/people/users/me"); // consumes: {ME}
        fetch("/old", {{ method: "POST" }}); // consumes: {ADD}
        """,
        SYSTEM,
    )


def test_a_configuration_server_speaks_for_the_applications_that_it_serves(repo):
    built = check_contracts(
        repo,
        """
        # file: config/shared/edge.yml
        zuul:
          routes:
            users:  # consumes: http:users/ANY /{*}
              path: /people/**
        # file: config/shared/stock-service.yml
        server:
          servlet: {context-path: /stock}
        // file: stock/Counts.java
        import org.springframework.web.bind.annotation.*;
        class Counts {
            @GetMapping("/count") int count() { return 0; } // provides: http:stock/GET /stock/count
        }
        """,
        SYSTEM
        | {f"{name}/Dockerfile": "FROM java\n" for name in ("config", "stock")}
        | {
            "web/bootstrap.yml": "spring: {application: {name: edge}}",
            "stock/bootstrap.properties": "spring.application.name=stock-service",
        },
    )
    assert dependencies(built) == {("web", "users")}


def test_a_mounted_proxy_depends_on_its_upstreams(repo):
    built = check_contracts(
        repo,
        """
        # file: conf/nginx.conf
        location / { proxy_pass http://users; }  # consumes: http:users/ANY /{*}
        """,
        {
            "compose.yaml": "services:\n  users: {image: shop}\n  edge: {image: nginx, volumes: ['./conf:/etc/nginx']}"
        },
    )
    assert dependencies(built) == {("edge", "users")}


def test_refit_through_yarp(repo):
    check_contracts(
        repo,
        f"""
        // file: edge/appsettings.json
        {{ "ReverseProxy": {{ "Clusters": {{ "c": {{ "Destinations": {{ "d": {{ "Address": "http://users" }} }} }} }}, "Routes": {{
          "people": {{ "ClusterId": "c", "Match": {{ "Path": "/people/{{**rest}}" }}, # consumes: http:users/ANY /users/{{*}}
            "Transforms": [{{ "PathPattern": "/users/{{**rest}}" }}] }} }} }} }}
        // file: web/Program.cs
        builder.Services.AddRefitClient<IPeople>().ConfigureHttpClient(c => {{ c.BaseAddress = new Uri("http://edge"); }});
        // file: web/IPeople.cs
        public interface IPeople {{
            [Get("/people/{{id}}?full={{full}}")] Task<string> One(int id, bool full); // consumes: {ONE}
        }}
        """,
        SYSTEM | {"edge/Dockerfile": "FROM dotnet\n"},
    )


def test_declared_java_clients_go_to_the_component_with_the_route(repo):
    check_contracts(
        repo,
        f"""
        // file: web/Exchanges.java
        import org.springframework.web.service.annotation.*;
        @HttpExchange("/users") interface Exchanges {{
            @GetExchange("/me") String me(); // consumes: {ME}
        }}
        // file: web/Calls.java
        import retrofit2.http.POST;
        interface Calls {{
            @POST("users") void add(); // consumes: {ADD}
        }}
        // file: web/UserRequestBuilder.java
        class UserRequestBuilder extends BaseRequestBuilder {{
            UserRequestBuilder(RequestAdapter adapter) {{ super(adapter, "{{+baseurl}}/users/{{id}}{{?full*}}"); }}
            public User get() {{ return null; }} // consumes: {ONE}
        }}
        """,
        SYSTEM,
    )


def test_a_host_that_waits_to_be_replaced_is_no_host(repo):
    check_contracts(repo, f'// file: web/a.js\nfetch("http://YOUR_HOST/users/me"); // consumes: {ME}', SYSTEM)


def test_fastify(repo):
    check_contracts(
        repo,
        """
        // file: web/server.js
        const server = require("fastify")();
        server.get("/pages/:id", async () => 1); // provides: http:web/GET /pages/{}
        // file: web/routes.js
        module.exports = async function (fastify) {
          fastify.post("/pages", async () => 1); // provides: http:web/POST /pages
        };
        """,
        SYSTEM,
    )


def test_a_cosmos_alias_is_no_table(repo):
    check_contracts(repo, '// file: a.go\npackage a\nfunc f() { db.NewQueryItemsPager("SELECT * FROM o") }')


def test_a_helper_adds_a_route_for_each_caller(repo):
    built = check_contracts(
        repo,
        """
        // file: web/main.go
        package main
        import "net/http"
        func handle(path string, handler func(http.ResponseWriter, *http.Request)) {
            http.Handle(path, &trace.Wrapper{Handler: http.HandlerFunc(handler)}) // provides: http:web/ANY /list, http:web/ANY /vote
        }
        func list(w http.ResponseWriter, r *http.Request) {}
        func vote(w http.ResponseWriter, r *http.Request) {}
        func main() {
            handle("/list", list)
            handle("/vote", vote)
        }
        """,
        SYSTEM,
    )
    for name in ("list", "vote"):
        assert sources(built, "provides", f"http:web/ANY /{name}") == {f"web/main.go#{name}", "component:web"}


def test_what_a_test_stubs_or_publishes_reaches_nobody(repo):
    check_contracts(
        repo,
        """
        // file: web/src/test/java/PageTest.java
        import org.junit.Test;
        import org.springframework.kafka.core.KafkaTemplate;
        import org.springframework.web.client.RestTemplate;
        class PageTest {
            RestTemplate rest;
            KafkaTemplate<String, String> kafka;
            @Test void stubs() {
                Mockito.when(rest.getForObject("http://users/users/me", String.class)).thenReturn("");
                kafka.send("orders", "one");
            }
        }
        """,
        SYSTEM,
    )


def test_next_js_base_path(repo):
    check_contracts(
        repo,
        """
        // file: web/next.config.js
        module.exports = { basePath: "/feature" };
        // file: web/src/app/api/flags/route.ts
        export function GET() {} // provides: http:web/GET /feature/api/flags
        """,
        SYSTEM,
    )


def test_a_fake_server_in_a_test_serves_no_component(repo):
    built = Built(repo, SHOP | {"admin/tests/test_fake.py": SERVER})
    assert sources(built, "provides", COUNT) == {"stock/server.py#Stock.Count", "component:stock"}
    assert "admin/tests/test_fake.py#Stock.Count" in sources(built, "references", COUNT)


def test_an_image_consumes_what_a_file_that_it_copies_does(repo):
    files = {
        "compose.yaml": "services:\n  users: {build: users}\n  web: {build: {dockerfile: web/Dockerfile}}",
        "web/Dockerfile": "FROM python\nCOPY web .\nCOPY shared/tools.py .\n",
        "shared/tools.py": 'import os, requests\nrequests.get("http://users/users/me")\n',
        "shared/unused.py": 'import requests\nrequests.post("http://users/users")\n',
    }
    built = Built(repo, SYSTEM | files)
    assert sources(built, "consumes", ME) == {"shared/tools.py", "web/Dockerfile", "component:web"}
    assert sources(built, "consumes", ADD) == {"shared/unused.py"}
    assert dependencies(built) == {("web", "users")}


def test_an_address_for_development_that_is_replaced_at_run_time_proves_no_route(repo):
    check_contracts(
        repo,
        f"""
        // file: web/page.js
        const page = {{
          url: "http://localhost:8001",
          async load(settings) {{ this.url = settings.url; }},
          orders() {{ return fetch(`${{this.url}}/orders`); }}, // unknown: http:
          me() {{ return fetch(`${{this.url}}/users/me`); }}, // consumes: {ME}
        }};
        """,
        SYSTEM,
    )
