"""The frameworks whose routes are calls on a router, or decorators taken from one."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from groundplan.extractors.contracts.http.routes import ANY_METHOD, verbs
from groundplan.model.patterns import lazy_pattern


class Adds(NamedTuple):
    """A method of a router that adds a route. Numbers are the positions of its arguments."""

    method: str = ANY_METHOD
    path: int | None = 0  # None where an earlier call gave it.
    method_at: int | None = None
    handler: int | None = -1  # None for a decorator.


class Mounts(NamedTuple):
    """A method of a router that puts other routers below a path."""

    path: int | None = 0
    keyword: str = ""
    replaces_prefix: bool = False
    keeps_path: bool = False  # Whether the inner router still sees the whole path.


class Routers(NamedTuple):
    language: str
    library: re.Pattern[str]  # How one of its routers is spelled: by its type, or by the call that makes it.
    adds: Mapping[str, Adds]
    mounts: Mapping[str, Mounts] = {}
    # Methods that give a router below their receiver, with the position of the path if they take one.
    groups: Mapping[str, int | None] = {}
    inner: re.Pattern[str] | None = None  # Routers that serve nothing until they are mounted.
    prefix: str = ""  # The keyword by which a router is given its own prefix.
    narrowed_by: str = ""  # The method of a route that limits its methods.
    method_in_path: bool = False  # As in `GET /users/`, where a final slash also takes all below it.
    known_by_name: bool = False  # Whether an untyped `app` or `router` is taken for one.


def _verbs(spell: str, adds: Adds = Adds()) -> dict[str, Adds]:  # noqa: B008
    return {name: adds._replace(method=method) for name, method in verbs(spell).items()}


_DECORATES = Adds("GET", handler=None)
_WITH_METHOD = Adds(path=1, method_at=0)
_HANDLES = dict.fromkeys(("Handle", "HandleFunc"), Adds())

FASTAPI = Routers(
    "python",
    lazy_pattern(r"\bfastapi\.(\w+\.)?(FastAPI|APIRouter)(\(\))?$"),
    {**_verbs("{lower}", _DECORATES), "api_route": _DECORATES, "add_api_route": Adds("GET", handler=1)},
    {"include_router": Mounts(None, "prefix"), "mount": Mounts()},
    inner=lazy_pattern("APIRouter"),
    prefix="prefix",
)
FLASK = Routers(
    "python",
    lazy_pattern(r"\b(flask|quart)\.(\w+\.)*(Flask|Quart|Blueprint)(\(\))?$"),
    {**_verbs("{lower}", _DECORATES), "route": _DECORATES, "add_url_rule": Adds("GET", handler=2)},
    {"register_blueprint": Mounts(None, "url_prefix", replaces_prefix=True)},
    inner=lazy_pattern("Blueprint"),
    prefix="url_prefix",
)
EXPRESS = Routers(
    "typescript",
    lazy_pattern(r"\bexpress(\.default)?(\(\)|\.(Router|Express|Application)(\(\))?)$"),
    {**_verbs("{lower}"), "all": Adds()},
    {"use": Mounts()},
    {"route": 0},
    inner=lazy_pattern("Router"),
    known_by_name=True,
)
FASTIFY = Routers(
    "typescript",
    lazy_pattern(r"^fastify(\.(default|[Ff]astify))?\(\)$|\bFastifyInstance$"),
    {**_verbs("{lower}"), "all": Adds()},
    inner=lazy_pattern("FastifyInstance"),
)
NET_HTTP = Routers(
    "go",
    lazy_pattern(r"^net/http(\.(New|Default)?ServeMux(\(\))?)?$"),
    _HANDLES,
    dict.fromkeys(_HANDLES, Mounts(keeps_path=True)),
    method_in_path=True,
)
GORILLA = Routers(
    "go",
    lazy_pattern(r"gorilla/mux\.(New)?Router(\(\))?$"),
    _HANDLES | dict.fromkeys(("Handler", "HandlerFunc"), Adds(path=None)),
    {"Handler": Mounts(None, keeps_path=True)},
    {"PathPrefix": 0, "Path": 0, **dict.fromkeys(("Subrouter", "Methods", "Name", "StrictSlash", "Host"))},
    narrowed_by="Methods",
)
CHI = Routers(
    "go",
    lazy_pattern(r"go-chi/chi(/v\d+)?\.(New)?(Router|Mux)(\(\))?$"),
    _verbs("{title}") | _HANDLES | dict.fromkeys(("Method", "MethodFunc"), _WITH_METHOD),
    {"Mount": Mounts(), "Route": Mounts(), "Group": Mounts(None)},
    {"With": None, "Route": 0, "Group": None},
    inner=lazy_pattern(r"\.Router$"),
)
GIN = Routers(
    "go",
    lazy_pattern(r"gin-gonic/gin\.((Default|New)\(\)|Engine|RouterGroup|IRouter|IRoutes)$"),
    {**_verbs("{upper}"), "Any": Adds(), "Handle": _WITH_METHOD, "Match": _WITH_METHOD},
    groups={"Group": 0, "Use": None},
    inner=lazy_pattern("Route"),
)
ECHO = Routers(
    "go",
    lazy_pattern(r"labstack/echo(/v\d+)?\.(New\(\)|Echo|Group)$"),
    {**_verbs("{upper}", Adds(handler=1)), "Any": Adds(handler=1)},
    groups={"Group": 0},
    inner=lazy_pattern("Group"),
)
MINIMAL_APIS = Routers(
    "csharp",
    lazy_pattern(""),  # Nothing else has methods of these names.
    {**_verbs("Map{title}"), "MapMethods": Adds(method_at=1)},
    groups={"MapGroup": 0},
    inner=lazy_pattern("RouteGroupBuilder"),
)

ROUTERS = (FASTAPI, FLASK, EXPRESS, FASTIFY, NET_HTTP, GORILLA, CHI, GIN, ECHO, MINIMAL_APIS)
