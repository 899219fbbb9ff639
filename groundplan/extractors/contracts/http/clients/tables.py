"""The libraries that send requests."""

import re
from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from groundplan.extractors.contracts.http.routes import verbs
from groundplan.model.patterns import lazy_pattern


class Sends(NamedTuple):
    """A function that sends or builds a request. Numbers are the positions of its arguments."""

    method: str = "GET"  # Unless something else gives it.
    url: int | None = 0  # None where the receiver is the URL.
    method_at: int | None = None
    options: int | None = None  # A record that may hold the method, the URL and the base.
    is_link: bool = False  # Whether another call of the same chain gives the method.


class Relative(Enum):
    """Where a request goes if its URL has no host, and no base can be found."""

    UNKNOWN = auto()
    OWN_ORIGIN = auto()  # As from a browser.
    OWN_ROUTES = auto()  # As from a test, to the application in its own process.
    KNOWN_ROUTES = auto()  # As from what may be a client: to a component that has the route, or nowhere.


class Client(NamedTuple):
    language: str
    library: re.Pattern[str]  # How the receiver is spelled; for a plain function, the function.
    sends: Mapping[str, Sends]
    signs: tuple[str, ...] = ()  # Modules. If any are listed, a receiver's name counts only beside one.
    receivers: tuple[str, ...] = ()  # Names that stand in place of a type.
    relative: Relative = Relative.UNKNOWN
    base_variable: str = ""  # An environment variable that displaces the base in the code.
    has_templates: bool = False  # Whether the library fills in `{name}`.
    resolves: bool = False  # Whether a path that starts with `/` replaces the base's, as in a browser.


# The keywords, fields, methods and properties that give a client its base.
BASE_NAMES = (
    "base_url",
    "baseURL",
    "baseUrl",
    "prefixUrl",
    "BaseAddress",
    "rootUri",
    "SetBaseURL",
    "SetHostURL",
)
URL_KEYWORDS = ("url", "uri", "requestUri")


def _verbs(*spellings: str) -> dict[str, Sends]:
    return {name: Sends(method) for name, method in verbs(*spellings).items()}


_METHOD_FIRST = Sends(url=1, method_at=0)
_PYTHON = {**_verbs("{lower}"), "request": _METHOD_FIRST, "stream": _METHOD_FIRST}
_LINK = Sends(is_link=True)
_ON_URL = Sends(url=None, is_link=True)
_WITH_OPTIONS = Sends(options=1)

CLIENTS = (
    Client(
        "python",
        lazy_pattern(r"^(requests(\.(sessions\.)?[sS]ession)?|httpx(\.(Async)?Client)?)(\(\))?$"),
        _PYTHON,
    ),
    Client("python", lazy_pattern(r"^aiohttp(\.(client\.)?ClientSession(\(\))?)?$"), _PYTHON),
    Client("python", lazy_pattern(r"^urllib\.request(\.\w+)?$"), {"urlopen": Sends(), "Request": Sends()}),
    Client(
        "python",
        lazy_pattern(r"^locust\.[\w.]*(client|HttpSession(\(\))?)$"),
        _PYTHON,
        signs=("locust",),
        receivers=("client",),
        base_variable="LOCUST_HOST",
    ),
    Client(
        "python",
        lazy_pattern(r"(testclient\.TestClient|\.test_client|\.FlaskClient)(\(\))?$"),
        _PYTHON,
        relative=Relative.OWN_ROUTES,
    ),
    Client(
        "typescript",
        lazy_pattern(
            r"^((global\w*|window|undici|\w+-fetch)(\.default)?\.)?fetch$|-fetch(\.default)?$|^window$"
        ),
        dict.fromkeys(("fetch", "default"), _WITH_OPTIONS),
        relative=Relative.OWN_ORIGIN,
    ),
    Client(
        "typescript",
        lazy_pattern(
            r"^(axios|ky|got)(\.default)?(\.(create|extend)\(\)|\.Axios(Instance)?)?$|^@nestjs/axios\.HttpService"
            r"(\.axiosRef)?$|^@angular/common/http\.HttpClient$"
        ),
        {**_verbs("{lower}"), "request": Sends(options=0)}
        | dict.fromkeys(("", "default", "axios"), _WITH_OPTIONS),
        relative=Relative.OWN_ORIGIN,
    ),
    Client(
        "typescript",
        lazy_pattern(r"^k6/http(\.\w+)?$"),
        {
            **_verbs("{lower}"),
            "del": Sends("DELETE"),
            "request": _METHOD_FIRST,
            "asyncRequest": _METHOD_FIRST,
        },
    ),
    Client(
        "typescript",
        lazy_pattern(
            r"^(request(-promise(-native)?)?|superagent|needle)(\.default)?(\.(defaults|agent)\(\))?$"
        ),
        {**_verbs("{lower}"), "del": Sends("DELETE"), "": Sends(options=0)},
        relative=Relative.OWN_ORIGIN,
    ),
    Client(
        "typescript",
        lazy_pattern(r"^(node:)?https?(\.default)?$|^undici$"),
        dict.fromkeys(("get", "request"), _WITH_OPTIONS),
    ),
    Client(
        "typescript",
        lazy_pattern(r"^jquery(\.default)?$"),
        {"get": Sends(), "getJSON": Sends(), "post": Sends("POST"), "ajax": _WITH_OPTIONS},
        receivers=("$", "jQuery"),
        relative=Relative.OWN_ORIGIN,
    ),
    Client(
        "typescript",
        lazy_pattern(r"\bIHttpService$"),
        {**_verbs("{lower}"), "": Sends(options=0)},
        receivers=("$http",),
        relative=Relative.OWN_ORIGIN,
    ),
    Client(
        "typescript", lazy_pattern(r"^supertest\b.*\(\)$"), _verbs("{lower}"), relative=Relative.OWN_ROUTES
    ),
    Client(
        "go",
        lazy_pattern(r"^net/http(\.(Default)?Client(\(\))?)?$|/otelhttp\.DefaultClient$"),
        {
            **_verbs("{title}"),
            "PostForm": Sends("POST"),
            "NewRequest": _METHOD_FIRST,
            "NewRequestWithContext": Sends(url=2, method_at=1),
        },
    ),
    Client(
        "go",
        lazy_pattern(r"^net/http/httptest$"),
        {"NewRequest": _METHOD_FIRST},
        relative=Relative.OWN_ROUTES,
    ),
    Client("go", lazy_pattern(r"/otelhttp$"), {"Get": Sends("GET", 1), "Post": Sends("POST", 1)}),
    Client("go", lazy_pattern(r"resty\b.*\.(R\(\)|Request\b)"), _verbs("{title}"), has_templates=True),
    Client(
        "java",
        lazy_pattern(r"\bRest(Template|Operations)"),
        {
            **_verbs("{lower}ForObject", "{lower}ForEntity", "{lower}ForLocation"),
            "put": Sends("PUT"),
            "delete": Sends("DELETE"),
            **dict.fromkeys(("exchange", "execute"), Sends(method_at=1)),
        },
        has_templates=True,
    ),
    Client("java", lazy_pattern(r"\b(Web|Rest)Client\b"), {"uri": _LINK}, has_templates=True),
    Client(
        "java", lazy_pattern(r"\bHttpRequest(\.Builder|\.newBuilder|$)"), {"uri": _LINK, "newBuilder": _LINK}
    ),
    Client("java", lazy_pattern(r"\bWebTarget\b|\.target\(\)"), {"request": _ON_URL}, has_templates=True),
    Client("java", lazy_pattern(r"\bUR[LI]\b"), {"openConnection": _ON_URL, "openStream": _ON_URL}),
    Client("java", lazy_pattern(r"\bRequest\.Builder"), {"url": _LINK}),
    Client(
        "java", lazy_pattern(r"^org\.apache\.h[ct]|^Http(Get|Post|Put|Patch|Delete)$"), _verbs("Http{title}")
    ),
    Client(
        "csharp",
        lazy_pattern(r"\bHttp(Client|RequestMessage)(\(\))?$|\.CreateClient\(\)$"),
        {
            **_verbs("{title}Async", "{title}AsJsonAsync", "{title}FromJsonAsync"),
            **dict.fromkeys(("GetStringAsync", "GetStreamAsync", "GetByteArrayAsync"), Sends()),
            "HttpRequestMessage": _METHOD_FIRST,
        },
        resolves=True,
    ),
)
