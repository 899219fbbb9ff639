"""Serving the explorer. Its files hold nothing of a repository, so they need no token."""

import mimetypes
from functools import cache
from string import Template
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from starlette.middleware.gzip import GZipMiddleware
from starlette.staticfiles import StaticFiles

from groundplan.api.access import Role
from groundplan.api.explorer.files import STATIC, modules_from, require_libraries, text_of
from groundplan.api.guard import caller_of

_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_EXPLORER_POLICY = f"{_POLICY}; style-src 'self'; require-trusted-types-for 'script'"
# GraphiQL writes style elements, and its style sheet holds its fonts.
_IDE_POLICY = f"{_POLICY}; style-src 'self' 'unsafe-inline'; font-src data:"
# Modules of two releases must never meet, so the browser asks each time whether its copy is current.
_REVALIDATE = {"Cache-Control": "no-cache"}


class _Assets(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers.update({**_REVALIDATE, "Content-Security-Policy": "default-src 'none'"})
        return response


def add_explorer(app: FastAPI) -> None:
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which no browser runs.
    app.mount("/assets", GZipMiddleware(_Assets(directory=STATIC), compresslevel=4))

    @app.get("/")
    def explorer(request: Request) -> Response:
        return _page("index.html", _EXPLORER_POLICY, request)

    @app.get("/ide")
    def ide(request: Request) -> Response:
        return _page("ide/index.html", _IDE_POLICY, request)


@cache
def _preloads() -> str:
    """Left alone, a browser would learn of the first page's modules one round trip at a time."""
    modules = modules_from("shell/main.js")
    return "".join(f'<link rel="modulepreload" href="assets/{module}" />' for module in modules)


def _page(name: str, policy: str, request: Request) -> Response:
    require_libraries()
    access = "open" if Role.READ in caller_of(request).roles else "token"
    return HTMLResponse(
        Template(text_of(name)).substitute(
            access=access, preloads=_preloads(), queries=text_of("change/queries.graphql")
        ),
        headers={**_REVALIDATE, "Content-Security-Policy": policy, "Referrer-Policy": "no-referrer"},
    )
