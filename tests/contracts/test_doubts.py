"""Code that looks like a common form and means something else."""

from tests.contracts.support import SHOP, SHOP_PROTO, check_contracts
from tests.contracts.test_http_clients import ADD, ME, SYSTEM
from tests.languages.edges import Built


def test_routes_whose_methods_or_paths_are_not_all_constants(repo):
    code = """
        # file: app.py
        import flask, plugins
        app = flask.Flask("a")
        @app.route("/a", methods=plugins.METHODS)  # provides: http:root/ANY /a
        def a(): ...
        @app.route("/b", methods=None)  # provides: http:root/GET /b
        def b(): ...
        for path in ("/c", plugins.path()):
            app.add_url_rule(path, view_func=b)  # provides: http:root/GET /c; unknown: http:
        """
    check_contracts(repo, code)


def test_options_that_a_caller_passes_may_hold_the_method(repo):
    code = f"""
        // file: web/page.js
        function a(init) {{ return fetch("http://users/users", init); }} // consumes: {ADD}
        function b(init) {{ return fetch("http://users/a", {{ ...init, cache: 1 }}); }} // unknown: http:
        function c(body) {{ return fetch("http://users/a", {{ body }}); }} // consumes: http:users/GET /a
        """
    check_contracts(repo, code, SYSTEM)


def test_a_path_that_the_server_lacks_is_kept_beside_one_that_it_has(repo):
    code = f"""
        # file: web/a.py
        import requests
        for path in ("/users/me", "/gone"):
            requests.get("http://users" + path)  # consumes: {ME}, http:users/GET /gone
        """
    check_contracts(repo, code, SYSTEM)


def test_an_address_that_is_passed_as_a_long_sum(repo):
    code = f"""
        # file: web/client.py
        import requests
        class Users:
            def __init__(self, url):
                self.url = url
            def me(self):
                requests.get(self.url)  # consumes: {ME}
        # file: web/main.py
        import requests
        from client import Users
        Users("http://" + "u" + "s" + "e" + "r" + "s" + "/" + "users" + "/" + "me")
        """
    check_contracts(repo, code, SYSTEM)


def test_a_proxys_pattern_that_is_not_read_is_an_unknown(repo):
    code = """
        # file: web/nginx.conf
        location ~ ^/(users|people)/ { proxy_pass http://users; }  # unknown: http:
        location ~ [.]png$ { root /images; }
        # file: web/application.yml
        spring:
          cloud:
            gateway:
              routes:
                - uri: http://users  # unknown: http:
                  predicates:
                    - Path=/users/{id}/orders
        # file: web/envoy.yaml
        static_resources:
          clusters: [{name: users, socket_address: {address: users, port_value: 80}}]
          virtual_hosts:
            - routes:
                - match: {safe_regex: {regex: "/users/[0-9]+"}}  # unknown: http:
                  route: {cluster: users}
        """
    check_contracts(repo, code, SYSTEM)


def test_a_template_of_yarp_is_an_unknown(repo):
    settings = '{"ReverseProxy": {"Routes": {"a": {"Match": {"Path": "/users/{id}/orders"}}}}}'
    gaps = Built(repo, {"appsettings.json": settings}).gaps
    assert [(path, gap.name) for path, gap in gaps] == [("appsettings.json", "http:")]


def test_an_rpc_whose_path_or_service_is_not_known(repo):
    code = """
        # file: a.py
        import grpc
        def call(channel, name):
            channel.unary_unary(f"/shop.CartService/{name}")  # unknown: grpc:
        # file: b.rb
        require "grpc"
        stub = CartService::Stub.new
        stub.get_cart(request)  # unknown: GetCart
        """
    check_contracts(repo, code, SHOP | {"other.proto": SHOP_PROTO.replace("package shop", "package other")})


def test_a_query_named_after_its_table_and_one_that_fills_a_table(repo):
    code = """
        # file: a.py
        db.execute("WITH users AS (SELECT * FROM users) SELECT * FROM users")  # reads: table:users
        db.execute("WITH RECURSIVE n AS (SELECT 1 UNION SELECT * FROM n) SELECT * FROM n")
        db.execute("SELECT * INTO kept FROM users")  # reads: table:users; writes: table:kept
        """
    check_contracts(repo, code)


def test_a_django_model_takes_on_the_meta_of_an_abstract_parent(repo):
    code = """
        # file: shop/models.py
        from django.db import models
        class Base(models.Model):
            class Meta:
                abstract = True
                app_label = "other"
                db_table = "legacy"
        class Plain(Base): ...  # provides: table:legacy
        class Own(Base):  # provides: table:shop_own
            class Meta:
                ordering = ["id"]
        class Extending(Base):  # provides: table:legacy
            class Meta(Base.Meta): ...
        """
    check_contracts(repo, code)


def test_an_option_that_is_false_makes_no_model_abstract(repo):
    code = """
        # file: shop/models.py
        from django.db import models
        class Base(models.Model):
            class Meta:
                abstract = True
        class Order(Base):  # provides: table:shop_order
            class Meta:
                abstract = False
        class Gift(Order):  # provides: table:shop_gift
            class Meta:
                proxy = False
        # file: other.py
        from sqlalchemy.orm import DeclarativeBase
        class Row(DeclarativeBase):  # provides: table:rows
            __abstract__ = False
            __tablename__ = "rows"
        """
    check_contracts(repo, code)
