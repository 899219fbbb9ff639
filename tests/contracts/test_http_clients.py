# ruff: noqa: E501
from tests.contracts.support import check_contracts, sources

SYSTEM = {
    "compose.yaml": """
        services:
          users:
            build: users
            ports: ["8001:80"]
          web:
            build: web
            environment:
              USERS_URL: http://users:${USERS_PORT}
              USERS_ADDR: users:80
        """,
    ".env": "USERS_PORT=80\n",
    "users/Dockerfile": "FROM python\n",
    "web/Dockerfile": "FROM python\n",
    "users/app.py": """
        from fastapi import FastAPI
        app = FastAPI()
        @app.get("/users/{id}")
        def one(id): ...
        @app.get("/users/me")
        def me(): ...
        @app.post("/users")
        def add(): ...
        """,
}
ONE, ME, ADD = "http:users/GET /users/{}", "http:users/GET /users/me", "http:users/POST /users"


def test_python(repo):
    built = check_contracts(
        repo,
        f"""
        # file: web/client.py
        import os, httpx, requests
        from urllib.parse import urljoin
        from requests import post
        BASE = os.environ.get("USERS_URL", "http://localhost:9999")
        def plain(id, anywhere, cache):
            requests.get(f"{{BASE}}/users/{{id}}?full=1")  # consumes: {ONE}
            requests.Session().get(urljoin(BASE, "/users/me"))  # consumes: {ME}
            post(url="%s/users" % BASE)  # consumes: {ADD}
            requests.request("POST", "http://localhost:8001/users/")  # consumes: {ADD}
            requests.get("https://name:word@api.example.com/v1/rates/" + id)  # consumes: http:api.example.com/GET /v1/rates/{{}}
            requests.delete(BASE + "/sessions")  # consumes: http:users/DELETE /sessions
            requests.get(os.environ["UNSET"] + "/users/me")  # consumes: {ME}
            requests.get(os.environ["UNSET"] + "/other")  # unknown: http:
            requests.get(anywhere)  # unknown: http:
            cache.get("http://users/users/me")
            requests.get(BASE + "/users/1").json().get("/users")  # consumes: {ONE}
        async def based():
            async with httpx.AsyncClient(base_url=BASE + "/users") as client:
                await client.get("/me")  # consumes: {ME}
        class Api:
            def __init__(self, base_url: str):
                self.base_url = base_url
            def send(self, method: str, path: str):
                return requests.request(method, self.base_url + path)  # unknown: http:
        # file: web/views.py
        from client import Api, BASE
        BASE_URL = BASE
        def signup():
            Api(BASE_URL).send("POST", "/users")  # consumes: {ADD}
        # file: web/config.py
        import requests
        from pydantic_settings import BaseSettings
        class Settings(BaseSettings):
            users_url: str = "http://localhost:1"
        requests.put(Settings().users_url + "/sessions")  # consumes: http:users/PUT /sessions
        # file: web/locustfile.py
        from locust import HttpUser
        def browse(user):
            user.client.get("/users/" + pick())  # consumes: {ONE}
        """,
        SYSTEM,
    )
    assert "web/views.py#signup" in sources(built, "consumes", ADD)
    assert built.confidence("consumes", "web/client.py#based", ME) == 0.95


def test_typescript(repo):
    check_contracts(
        repo,
        f"""
        // file: web/request.ts
        import axios from "axios";
        const {{ USERS_URL = "" }} = process.env;
        export const api = axios.create({{ baseURL: `${{USERS_URL}}/users` }});
        interface Options {{ url: string; method?: string }}
        export const request = async ({{ url = "", method = "GET" }}: Options) =>
          fetch(`${{USERS_URL}}${{url}}?${{query()}}`, {{ method }}); // unknown: http:
        axios({{ url: USERS_URL + "/users", method: "post" }}); // consumes: {ADD}
        fetch(new URL("/users/me", USERS_URL)); // consumes: {ME}
        fetch("data:text/plain,a");
        // file: web/page.ts
        import {{ api, request as send }} from "./request";
        export function show(id: string) {{
          api.get<User>(`/${{id}}`); // consumes: {ONE}
          send({{ url: "/users/me" }}); // consumes: {ME}
          send({{ url: "/users", method: "POST" }}); // consumes: {ADD}
          sdk.get({{ url: "/users/{{id}}", path: {{ id }} }}); // consumes: {ONE}
          router.get({{ url: "/nowhere" }});
          new Map().get("/users/me");
        }}
        // file: web/load.js
        import http from "k6/http";
        export default function () {{
          http.get(`http://${{__ENV.USERS_ADDR}}/users/1`); // consumes: {ONE}
        }}
        """,
        SYSTEM,
    )


def test_go(repo):
    check_contracts(
        repo,
        f"""
        // file: web/main.go
        package main
        import ("fmt"; "net/http"; "os")
        type server struct {{ usersAddr string; client *http.Client }}
        func mustMapEnv(target *string, key string) {{ *target = os.Getenv(key) }}
        func main() {{
            s := new(server)
            mustMapEnv(&s.usersAddr, "USERS_ADDR")
            NewUsers(os.Getenv("USERS_URL"))
        }}
        func (s *server) show(id string, header http.Header) {{
            s.client.Get(fmt.Sprintf("http://%s/others/%s", s.usersAddr, id)) // consumes: http:users/GET /others/{{}}
            http.NewRequestWithContext(nil, http.MethodPost, "http://"+s.usersAddr+"/users", nil) // consumes: {ADD}
            header.Get("/users")
        }}
        // file: web/users.go
        package main
        import "net/http"
        type Users struct {{ base string }}
        func NewUsers(base string) *Users {{ return &Users{{base: base}} }}
        func (u *Users) do(method, path string) {{
            http.NewRequest(method, u.base+path, nil) // unknown: http:
        }}
        func (u *Users) Forget() {{
            u.do("DELETE", "/sessions") // consumes: http:users/DELETE /sessions
        }}
        """,
        SYSTEM | {"web/go.mod": "module example.com/web\n"},
    )


def test_java(repo):
    check_contracts(
        repo,
        f"""
        // file: web/Users.java
        import java.net.http.HttpRequest;
        import org.springframework.web.client.RestTemplate;
        import org.springframework.web.reactive.function.client.WebClient;
        class Users {{
            @Value("${{people.base-url}}") private String base;
            private RestTemplate rest;
            private final WebClient web;
            Users(WebClient.Builder builder) {{ this.web = builder.baseUrl("http://users").build(); }}
            private final String other;
            Users(@Value("${{missing:http://rates}}") String other, int size) {{ this.other = other; }}
            String rates() {{ return other + "/rates"; }}
            void all(int id, java.util.Map<String, String> map) {{
                rest.getForObject(base + "/others/{{id}}", User.class, id); // consumes: http:users/GET /others/{{}}
                rest.exchange(base + "/users", HttpMethod.POST, null, User.class); // consumes: {ADD}
                web.delete().uri("/sessions").retrieve(); // consumes: http:users/DELETE /sessions
                URI uri = URI.create(base + "/users");
                HttpRequest.newBuilder().uri(uri).header("a", "b").POST(null).build(); // consumes: {ADD}
                rest.put(rates(), null); // consumes: http:rates/PUT /rates
                map.put("/users", "a");
            }}
        }}
        // file: web/Remote.java
        import org.springframework.web.bind.annotation.GetMapping;
        @FeignClient(name = "users", path = "/users")
        interface Remote {{
            @GetMapping("/{{id}}") User one(int id); // consumes: {ONE}
        }}
        # file: web/application.yml
        people:
          base-url: ${{USERS_URL:http://localhost}}
        """,
        SYSTEM,
    )


def test_csharp(repo):
    check_contracts(
        repo,
        f"""
        // file: web/Program.cs
        builder.Services.AddHttpClient<Typed>(c => c.BaseAddress = new Uri(builder.Configuration["People:Url"]));
        builder.Services.AddHttpClient("other", c => c.BaseAddress = new("https://api.example.com/v1/"));
        // file: web/Typed.cs
        class Typed(HttpClient http, IHttpClientFactory factory) {{
            async Task All(int id) {{
                await http.GetFromJsonAsync<User>($"others/{{id}}"); // consumes: http:users/GET /others/{{}}
                await http.SendAsync(new HttpRequestMessage(HttpMethod.Post, "/users")); // consumes: {ADD}
                await factory.CreateClient("other").GetAsync("rates"); // consumes: http:api.example.com/GET /v1/rates
                await http.PostAsync("http://Us-Ers/users", null); // consumes: {ADD}
                var own = new HttpClient {{ BaseAddress = new Uri("http://users/a/") }};
                await own.DeleteAsync("/sessions"); // consumes: http:users/DELETE /sessions
            }}
        }}
        """,
        SYSTEM
        | {
            "web/appsettings.json": '{\n\t// Where\n\t"People": {"Url": "http://users"}}',
            "web/web.csproj": "<Project/>",
        },
    )


def test_requests_pass_through_nginx_and_envoy(repo):
    compose = SYSTEM["compose.yaml"] + (
        "  gateway: {image: nginx, volumes: ['./conf/nginx.conf:/etc/nginx/nginx.conf']}\n"
        "          edge: {build: edge, environment: {NEXT_HOST: gateway}}\n"
    )
    check_contracts(
        repo,
        f"""
        # file: conf/nginx.conf
        upstream people {{ server users:80; }}
        server {{
          location / {{ proxy_pass http://web; }}  # consumes: http:web/ANY /{{*}}
          location /api/ {{ proxy_pass http://people/; }}  # consumes: http:users/ANY /{{*}}
          location ~ ^/old/ {{  # consumes: http:users/ANY /users/{{*}}
            rewrite ^/old/(.*)$ /users/$1 break;
            proxy_pass http://people;
          }}
        }}
        # file: edge/envoy.yaml
        static_resources:
          listeners:
            - route_config:
                virtual_hosts:
                  - routes:
                      - match: {{prefix: /v1/}}  # consumes: http:gateway/ANY /api/{{*}}
                        route: {{cluster: next, prefix_rewrite: /api/}}
          clusters:
            - name: next
              hosts: [{{socket_address: {{address: "${{NEXT_HOST}}", port_value: 80}}}}]
        // file: web/page.js
        fetch("/api/users/me"); // consumes: {ME}
        fetch("http://gateway/old/7"); // consumes: {ONE}
        fetch("http://edge/v1/users", {{ method: "POST" }}); // consumes: {ADD}
        """,
        SYSTEM | {"compose.yaml": compose, "edge/Dockerfile": "FROM envoy\n"},
    )


def test_wrappers_are_followed_to_a_limit(repo):
    check_contracts(
        repo,
        f"""
        # file: web/client.py
        import requests
        def first(path): requests.get("http://users" + path)  # unknown: http:
        def second(path): first(path)
        def third(path): second(path)
        def fourth(path): third(path)
        def again(path): again(path + "/a")
        third("/users/me")  # consumes: {ME}
        fourth("/users/me")
        again("/users/me")
        """,
        SYSTEM,
    )


def test_proxies_that_forward_in_a_circle_end(repo):
    check_contracts(
        repo,
        """
        # file: web/nginx.conf
        location /loop { proxy_pass http://users; }  # consumes: http:users/ANY /loop/{*}
        # file: users/nginx.conf
        location /loop { proxy_pass http://web; }  # consumes: http:web/ANY /loop/{*}
        // file: web/page.js
        fetch("http://web/loop"); // unknown: http:
        """,
        SYSTEM,
    )


def test_libraries_without_a_base(repo):
    check_contracts(
        repo,
        f"""
        # file: web/plain.py
        import aiohttp
        from urllib.request import Request, urlopen
        urlopen(Request("http://users/users", data=b""))  # consumes: {ADD}
        aiohttp.ClientSession("http://users").get("/users/me")  # consumes: {ME}
        // file: web/plain.ts
        import got from "got";
        import download from "node-fetch";
        import {{ HttpClient }} from "@angular/common/http";
        got.post("http://users/users"); // consumes: {ADD}
        download("http://users/users/me"); // consumes: {ME}
        window.fetch("http://users/users/me"); // consumes: {ME}
        class Users {{
          constructor(private http: HttpClient) {{}}
          me() {{ this.http.get<User>("/users/me"); }} // consumes: {ME}
        }}
        // file: web/plain.go
        package main
        import "github.com/go-resty/resty/v2"
        func main() {{
            resty.New().SetBaseURL("http://users").R().SetBody(nil).Post("/users") // consumes: {ADD}
        }}
        // file: web/Plain.java
        import okhttp3.Request;
        import org.apache.http.client.methods.HttpPost;
        class Plain {{
            void all() {{
                new Request.Builder().url("http://users/users").post(null).build(); // consumes: {ADD}
                new HttpPost("http://users/users"); // consumes: {ADD}
            }}
        }}
        """,
        SYSTEM,
    )
