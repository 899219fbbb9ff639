# ruff: noqa: E501
"""Projects with one thing that is `n` long, deep or wide, on which the line marked `HERE` depends."""

from itertools import pairwise

from tests.contracts.support import SHOP
from tests.contracts.test_http_clients import SYSTEM

CLASS = "class A:\n    def same(self) -> 'A': ...\n    def goal(self): ...\n"
GO_TYPE = "package m\ntype A struct{}\nfunc (A) Goal() {}\n"
CLIENT = "import os\nimport requests\n"
EXPRESS = 'import express from "express";\nconst app = express();\n'
API = {"package.json": '{"name": "api"}', "pyproject.toml": '[project]\nname = "api"\n'}


def each(template, n, between="\n"):
    return between.join(template.replace("@", str(k)).replace("^", str(k + 1)) for k in range(n))


def go(code):
    return {"go.mod": "module m\n", "a.go": GO_TYPE + code}


def go_client(body):
    code = f'package m\nimport "net/http"\nfunc f() {{\n{body}\n}}'
    return SYSTEM | {"web/go.mod": "module m\n", "web/a.go": code}


def client(code):
    return SYSTEM | {"web/client.py": CLIENT + code}


def values(n):
    classes = each("class A@:\n    def other(self): ...", n - 1)
    choice = each("A@() or ", n - 1, "")
    return {"a.py": f"{CLASS}{classes}\n({choice}A()).goal()  # HERE"}


def alternatives(n):
    choice = each("A('s@')", n, " or ")
    return {"a.py": f"{CLASS}({choice}).goal()  # HERE"}


def table_callees(n):
    functions = each("def f@(): ...", n - 1)
    return {
        "a.py": f"{functions}\ndef goal(): ...\ndef f(k):\n    [{each('f@, ', n - 1, '')}goal][k]()  # HERE"
    }


def ancestors(n):
    bases = each("class B@: ...", n - 1)
    return {"a.py": f"{CLASS}{bases}\nclass C({each('B@, ', n - 1, '')}A): ...\nC().goal()  # HERE"}


def ancestors_beside_a_library(n):
    bases = each("class B@: ...", n - 2)
    own = f"class C(far.Base, {each('B@, ', n - 2, '')}A): ..."
    return {"a.py": f"import far\n{CLASS}{bases}\n{own}\nC().goal()  # HERE"}


def java_ancestors(n):
    bases, types = each("I@, ", n - 2, ""), each("interface I@ {}", n - 2)
    own = f"abstract class C extends far.Base implements {bases}A {{\nvoid f() {{ goal(); }} // HERE\n}}"
    return {"C.java": f"interface A {{ void goal(); }}\n{types}\n{own}"}


def script_ancestors(n):
    bases, types = each("I@, ", n - 2, ""), each("interface I@ {}", n - 2)
    own = f"interface C extends Error, {bases}A {{}}\nexport const f = (c: C) => c.goal(); // HERE"
    return {"a.ts": f"interface A {{ goal(): void }}\n{types}\n{own}"}


def expression_steps(n):
    return {"a.py": f"{CLASS}x0 = A()\n{each('x^ = x@.same()', n)}\nx{n}.goal()  # HERE"}


def lookups(n):
    files = {f"m{k + 1}.py": f"from m{k} import goal\n" for k in range(n)}
    return files | {"m0.py": "def goal(): ...\n", "a.py": f"from m{n} import goal\ngoal()  # HERE"}


def tuple_places(n):
    make = f"def make():\n    return {'1, ' * (n - 1)}A()"
    return {"a.py": f"{CLASS}{make}\n{'_, ' * (n - 1)}x = make()\nx.goal()  # HERE"}


def condition_levels(n):
    return {"a.py": f"{CLASS}def f(x):\n    if {'(' * n}isinstance(x, A){')' * n}:\n        x.goal()  # HERE"}


def jsdoc_type(n):
    code = f"class A {{ goal() {{}} }}\n/** @param {{A{' ' * (n - 3)}}} x */\nfunction f(x) {{\n  x.goal(); // HERE\n}}"
    return {"a.js": code}


def jsdoc_typedef(n):
    return {"a.js": f"/** @typedef {{A{' ' * (n - 3)}}} B */\n" + jsdoc_type(3)["a.js"].replace("{A}", "{B}")}


def extended_configurations(n):
    files = {f"tsconfig.{k + 1}.json": f'{{"extends": "./tsconfig.{k}.json"}}' for k in range(n - 1)}
    return files | {
        "tsconfig.0.json": '{"compilerOptions": {"paths": {"far": ["./b.ts"]}}}',
        "tsconfig.json": f'{{"extends": "./tsconfig.{n - 1}.json"}}',
        "b.ts": "export function goal() {}",
        "a.ts": 'import { goal } from "far";\ngoal(); // HERE',
    }


def go_assignments(n):
    others = each('p = "/a@"', n - 1)
    return go_client(f'p := "/b"\n{others}\np = "/users/me"\nhttp.Get("http://users" + p) // HERE')


def go_elided_types(n):
    return go(f"type goal struct{{ F int }}\nvar x = {'[]' * n}goal{'{' * n}\n{{F: 1}}, // HERE\n{'}' * n}")


def go_elements(n):
    names = '"/users/me", ' * n
    return go_client(f'for _, p := range []string{{{names}}} {{\nhttp.Get("http://users" + p) // HERE\n}}')


def string_length(n):
    return client(f"requests.get('{'http://users/users/me?'.ljust(n, 'a')}')  # HERE")


def joined_length(n):
    return client(f"A = '{'a' * 999}'\nrequests.get(f'http://users/users/me?{'{A}' * (n // 1000)}')  # HERE")


def texts(n):
    first, second = each("'http://users/a@' or ", 3, ""), each("'?@' or ", n // 4 - 1, "")
    return client(f"requests.get(({first}'http://users/users/me') + ({second}'?'))  # HERE")


def folding_steps(n):
    chain = each("U^ = U@ + 'a'", n)
    return client(f"U0 = 'http://users/users/me?'\n{chain}\nrequests.get(U{n})  # HERE")


def functions_entered(n):
    chain = each("def f^(p): return f@(p + 'a')", n - 1)
    return client(
        f"def f0(p): return 'http://users' + p\n{chain}\nrequests.get(f{n - 1}('/users/me?'))  # HERE"
    )


def calls_entered(n):
    others = each("requests.get(f('http://users/a@'))", n - 1)
    return client(f"def f(p): return p + '?'\n{others}\nrequests.get(f('http://users/users/me'))  # HERE")


def caller_files(n):
    use = "import requests\nfrom client import Users\nUsers({!r})\n"
    callers = {f"web/c{k:02}.py": use.format("http://users/a") for k in range(n - 1)}
    code = "class Users:\n    def __init__(self, url):\n        self.url = url\n"
    code += "    def me(self):\n        requests.get(self.url)  # HERE"
    return client(code) | callers | {"web/z.py": use.format("http://users/users/me")}


def docker_instruction(n):
    docker = "FROM python\nENV " + "U=http://users/users/me".rjust(n - 4).join(["A=b ", ""]) + "\n"
    return client("requests.get(os.environ['U'])  # HERE") | {"web/Dockerfile": docker}


def nested_members(n):
    return API | {
        "a.py": f"import flask\napp = flask{'.a' * n}.Flask('a')\napp.add_url_rule('/v1/goal', view_func=print)  # HERE"
    }


def comments(n):
    notes = "  /* A note. */\n" * n
    return {"a.ts": f"interface A {{\n  (a: number): number\n{notes}  <T>(a: T): T\n}}"}


def variable_length(n):
    compose = SYSTEM["compose.yaml"].replace("users:80\n", "http://users/users/me?".ljust(n, "x") + "\n")
    return client("requests.get(os.environ['USERS_ADDR'])  # HERE") | {"compose.yaml": compose}


def compose_extends(n):
    bases = each("  s^: {extends: s@}", n - 1)
    compose = (
        "services:\n  users: {build: users}\n  s0: {environment: {U: 'http://users/users/me'}}\n"
        f"{bases}\n  web: {{build: web, extends: s{n - 1}}}\n"
    )
    return client("requests.get(os.environ['U'])  # HERE") | {"compose.yaml": compose}


def placeholders(n):
    code = (
        "import org.springframework.kafka.annotation.KafkaListener;\nclass A {\n"
        f'@KafkaListener(topics = "${{k{n - 1}}}") void f() {{}} // HERE\n}}'
    )
    settings = f"k0=goal\n{each('k^=${k@}', n - 1)}\n"
    return {
        "pom.xml": "<project/>",
        "src/main/resources/application.properties": settings,
        "src/main/java/A.java": code,
    }


def stub_wrappers(n):
    chain = each("m^ = partial(m@)", n)
    code = f"from functools import partial\nimport shop_pb2_grpc\nm0 = shop_pb2_grpc.CartServiceStub(None).GetCart\n{chain}\nm{n}(1)  # HERE"
    return SHOP | {"a.py": code}


def stub_options(n):
    code = f"import shop_pb2_grpc\ns0 = shop_pb2_grpc.CartServiceStub(None)\n{each('s^ = s@.withHost(1)', n)}\ns{n}.GetCart(1)  # HERE"
    return SHOP | {"a.py": code}


def spreads(n):
    code = f"const o0 = {{method: 'PUT'}};\n{each('const o^ = {...o@};', n)}\nfetch('http://users/a', o{n}); // HERE"
    return SYSTEM | {"web/a.js": code}


def option_aliases(n):
    code = (
        f"const o0 = {{method: 'PUT'}};\n{each('const o^ = o@;', n)}\nfetch('http://users/a', o{n}); // HERE"
    )
    return SYSTEM | {"web/a.js": code}


def producer_aliases(n):
    return {
        "a.py": f"import kafka\np0 = kafka.KafkaProducer()\n{each('p^ = p@', n)}\np{n}.send('goal')  # HERE"
    }


def mounted_aliases(n):
    code = (
        f"{EXPRESS}const r0 = express.Router();\n{each('const r^ = r@;', n)}\napp.use('/v1', r{n}); // HERE"
    )
    return API | {"a.js": code}


def middleware(n):
    code = (
        'package a\nimport "net/http"\nfunc wrap(h http.Handler) http.Handler { return nil }\nfunc f() {\n'
        "inner := http.NewServeMux()\n"
        f'http.Handle("/v1/", http.StripPrefix("/v1", {"wrap(" * n}inner{")" * n}))\n'
        'inner.HandleFunc("GET /goal", nil) // HERE\n}'
    )
    return API | {"go.mod": "module a\n", "a.go": code}


def client_chain(n):
    links = '.header("a", "b")' * n
    code = f'import okhttp3.Request;\nclass A {{ void f() {{\nnew Request.Builder().url("http://users/a"){links}.put(null); // HERE\n}} }}'
    return SYSTEM | {"web/A.java": code}


def router_caller_files(n):
    use = "import flask\nfrom main import app\nfrom routes import add\nadd(app)\n"
    code = "import flask\ndef add(app):\n    app.add_url_rule('/v1/goal', view_func=print)  # HERE"
    main = "import flask\napp = flask.Flask('a')\n"
    return API | {f"c{k}.py": use for k in range(n)} | {"main.py": main, "routes.py": code}


def helper_caller_files(n):
    use = "import flask\nfrom routes import add\nadd('/url@', print)\n"
    code = "import flask\napp = flask.Flask('a')\ndef add(path, view):\n    app.add_url_rule(path, view_func=view)  # HERE"
    return API | {f"c{k}.py": use.replace("@", str(k)) for k in range(n)} | {"routes.py": code}


def inner_prefixes(n):
    used = each("app.use('/a@', r);", n)
    return API | {
        "a.js": f"{EXPRESS}const r = express.Router(), s = express.Router();\n{used}\nr.use('/s', s);\ns.get('/goal', () => 1); // HERE"
    }


def route_paths(n):
    first, second = each("'/a@'", 4, " or "), each("'/b@'", n // 4, " or ")
    return API | {
        "a.py": f"import flask\nflask.Flask('a').add_url_rule(({first}) + ({second}), view_func=print)  # HERE"
    }


def mounts(n):
    routers = each("const r^ = express.Router(); r@.use('/', r^);", n - 1)
    return API | {
        "a.js": f"{EXPRESS}const r0 = express.Router(); app.use('/v1', r0);\n{routers}\nr{n - 1}.get('/goal', () => 1); // HERE"
    }


def prefixes(n):
    used = each("app.use('/a@', r);", n - 1)
    return API | {
        "a.js": f"{EXPRESS}const r = express.Router();\n{used}\napp.use('/v1', r);\nr.get('/goal', () => 1); // HERE"
    }


def gin(body):
    code = f'package m\nimport "github.com/gin-gonic/gin"\nfunc h(*gin.Context) {{}}\nfunc f() {{\n{body}\n}}'
    return {"go.mod": "module example.com/api\n", "a.go": code}


def groups(n):
    chain = each('g^ := g@.Group("")', n - 1)
    return gin(f'g0 := gin.New().Group("/v1")\n{chain}\ng{n - 1}.GET("/goal", h) // HERE')


def django_chain(n):
    model = "from django.db import models\nclass Goal(models.Model):\n    class Meta:\n        db_table = 'goal'\n"
    return {
        "app/models.py": f"{model}def f(c):\n    q = Goal.objects{'.other()' * n}\n    q.update(a=1)  # HERE"
    }


def sqlalchemy_chain(n):
    model = (
        "from sqlalchemy.orm import DeclarativeBase\nclass Base(DeclarativeBase): ...\n"
        "class Goal(Base):\n    __tablename__ = 'goal'\n"
    )
    return {
        "a.py": f"{model}def f(session):\n    q = session.query(Goal){'.filter()' * n}\n    q.delete()  # HERE"
    }


def router_places(n):
    first, second = each("'/a@', ", 3, ""), each("'/b@', ", n // 4 - 1, "")
    return gin(
        f'for _, a := range []string{{{first}"/v1"}} {{ for _, b := range []string{{{second}"/"}} {{\n'
        'gin.New().Group(a).Group(b).GET("/goal", h) // HERE\n}}'.replace("'", '"')
    )


def accessors(n):
    code = f"import pika\nch = pika.BlockingConnection().channel()\nq = ch.queue_declare('goal'){'.method' * (n - 1)}.queue\nch.basic_consume(q, print)  # HERE"
    return {"a.py": code}


def request_chain(n):
    code = f'package m\nimport "github.com/gorilla/mux"\nfunc h() {{}}\nfunc f() {{\nmux.NewRouter().HandleFunc("/goal", h){".Name(`a`)" * (n - 1)}.Methods("PUT") // HERE\n}}'
    return {"go.mod": "module example.com/api\n", "a.go": code}


def aliases(n):
    return client(
        f"c0 = requests.Session()\n{each('c^ = c@ or None', n)}\nc{n}.get('http://users/users/me')  # HERE"
    )


def proxies(n):
    hops = [*(f"p{k}" for k in range(n)), "users"]
    files = client("requests.get('http://p0/users/me')  # HERE")
    for name, following in pairwise(hops):
        files[f"{name}/Dockerfile"] = "FROM nginx\n"
        files[f"{name}/nginx.conf"] = f"server {{ location / {{ proxy_pass http://{following}; }} }}"
    return files
