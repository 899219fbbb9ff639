"""What a source file announces, so that clients find its routes and callees find its arguments."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain
from operator import attrgetter

from groundplan.extractors.languages.shared.facts import CodeFacts, Expression, Import, Op
from groundplan.extractors.languages.shared.wiring import Wiring, configuring_key, passing_key
from groundplan.model.patterns import lazy_pattern

SERVES = "http server"
SENDS = "http client"
CONFIGURES_CLIENTS = "http client settings"

ADD_CLIENT = ("AddHttpClient", "AddRefitClient")

# What a variable that holds a router is usually called.
_ROUTER_ENDINGS = ("app", "application", "router", "routes", "server", "bp", "blueprint", "fastify")
ROUTER_NAME = lazy_pattern(f"(?i)(?:{'|'.join(_ROUTER_ENDINGS)})$")
_MOUNTING = ("use", "include_router", "register_blueprint")
_ROUTING = frozenset(("get", "post", "put", "patch", "delete", "all", "route", *_MOUNTING))
_ANNOUNCED_CALLS = {"test_client": SENDS, "urlopen": SENDS, **dict.fromkeys(ADD_CLIENT, CONFIGURES_CLIENTS)}

_SERVER_MODULES = {
    "python": ("flask", "fastapi", "quart", "rest_framework.routers"),
    "typescript": ("express", "fastify", "@nestjs/common", "@nestjs/core", "next"),
    "go": (
        "net/http",
        "github.com/gorilla/mux",
        "github.com/go-chi",
        "github.com/gin-",
        "github.com/labstack",
    ),
    "java": ("org.springframework.web.bind", "jakarta.ws.rs", "javax.ws.rs"),
    "csharp": (),
}
_DJANGO_MODULES = ("django.urls", "django.conf.urls")
_DJANGO_NAMES = frozenset(("path", "re_path", "url", "include", "*"))
# In the other languages, a client may need no import.
_CLIENT_MODULES = {
    "python": ("requests", "httpx", "aiohttp", "locust", "flask", "fastapi", "starlette"),
    "go": ("net/http", "github.com/go-resty", "resty.dev", "go.opentelemetry.io/contrib/instrumentation/net"),
}
_SERVER_WORDS = {
    "python": lazy_pattern(
        r"path|re_path|url|register|add_\w+|\w*route|include_router|mount|register_blueprint"
    ),
    "typescript": lazy_pattern(r"Controller|setGlobalPrefix"),
    "go": lazy_pattern(r"Handle|HandleFunc|Group|Route|Mount|GET|POST|PUT|PATCH|DELETE|Any"),
    "java": lazy_pattern(r"\w+Mapping|(?:Application)?Path"),
    "csharp": lazy_pattern(
        r"(?:Map|Http)(?:Get|Post|Put|Patch|Delete|Methods|Group)(?:Attribute)?|Route|Map"
    ),
}
_EXPORTED_HANDLERS = frozenset(f"<export {name}>" for name in "GET POST PUT PATCH DELETE".split())
_WORTH_FOLLOWING = lazy_pattern(
    "url|uri|addr|host|endpoint|env|client|rout|mux|group|engine|topic|queue|exchange|app$|_request|://"
)
_MAKERS = frozenset("Default New express fastify HandlerFunc Flask FastAPI Build MapGroup".split())


def http_signs(
    language: str, facts: CodeFacts, imports: Sequence[Import], wiring: Wiring | None
) -> Iterator[str]:
    modules = _SERVER_MODULES.get(language)
    if modules is None:
        return
    has_library = not modules or any(found.specifier.startswith(modules) for found in imports)
    has_library = has_library or (language == "python" and any(map(_gives_django_routes, imports)))
    if language == "typescript" and _may_be_next_route(facts, has_library):
        yield SERVES
    if not (has_library or wiring or (language == "python" and _imports_router(imports))):
        return
    clients = _CLIENT_MODULES.get(language, ("",))
    if wiring and (clients == ("",) or any(found.specifier.startswith(clients) for found in imports)):
        yield SENDS
    table = facts.expressions
    yield from _configured_keys(table, wiring)
    calls = _calls_by_name(table)
    for name, found in calls.items():
        is_its_word = has_library and _SERVER_WORDS[language].fullmatch(name)
        may_add = found if name.lower() in _ROUTING else ()
        if is_its_word or any(_adds_route(table, call[1], wiring, has_library) for call in may_add):
            yield SERVES
            break
    if wiring:
        yield from _passing_keys(table, calls, wiring)


def _calls_by_name(table: Sequence[Expression]) -> dict[str, list[Expression]]:
    found: dict[str, list[Expression]] = defaultdict(list)
    call = Op.CALL
    for expression in [expression for expression in table if expression[0] == call]:
        found[table[expression[1][0]][2].rpartition(".")[2].partition("`")[0]].append(expression)
    return found


def _passing_keys(
    table: Sequence[Expression], calls: Mapping[str, list[Expression]], wiring: Wiring
) -> Iterator[str]:
    @cache
    def is_followed(number: int) -> bool:
        text = _text(table, number, wiring)
        return text is None or _is_worth_following(text)

    for name, found in calls.items():
        if name in _ANNOUNCED_CALLS:
            yield _ANNOUNCED_CALLS[name]
            continue
        for _, operands, keywords in found if name else ():
            # An extension method is passed its receiver.
            passed = (*operands[1:], *(table[operands[0]][1][:1] if name.startswith("Map") else ()))
            if (keywords and _is_worth_following(keywords)) or any(map(is_followed, passed)):
                yield passing_key(name)
                break


def _is_worth_following(text: str) -> bool:
    return text in _MAKERS or _WORTH_FOLLOWING.search(text.lower()) is not None


def _configured_keys(table: Sequence[Expression], wiring: Wiring | None) -> Iterator[str]:
    for target, _ in wiring.assignments if wiring else ():
        op, operands, _ = table[target]
        if op == Op.INDEX and table[operands[0]][2] == "config" and table[operands[-1]][0] == Op.STRING:
            yield configuring_key(table[operands[-1]][2])


def _adds_route(
    table: Sequence[Expression], call: tuple[int, ...], wiring: Wiring | None, has_library: bool
) -> bool:
    op, receiver, name = table[call[0]]
    if op != Op.MEMBER or len(call) < 2:
        return False
    has_path = name in _MOUNTING or (_text(table, call[1], wiring) or "").startswith("/")
    is_named = bool(ROUTER_NAME.search(_text(table, receiver[0], wiring) or ""))
    # A path that is a constant's name, or empty, is no sign by itself.
    return (has_path or is_named) if has_library else (has_path and is_named)


def _gives_django_routes(found: Import) -> bool:
    """Most files that import `django.urls` only turn names into URLs."""
    return found.specifier.startswith(_DJANGO_MODULES) and (
        not found.names or not _DJANGO_NAMES.isdisjoint(found.names)
    )


def _imports_router(imports: Sequence[Import]) -> bool:
    return any(map(_is_router_name, chain.from_iterable(map(attrgetter("names"), imports))))


@lru_cache(maxsize=4096)
def _is_router_name(name: str) -> bool:
    return name.lower().endswith(_ROUTER_ENDINGS)


def _may_be_next_route(facts: CodeFacts, has_library: bool) -> bool:
    """Next.js goes by a file's path, which is not known here."""
    if not _EXPORTED_HANDLERS.isdisjoint(facts.declarations):
        return True
    return "<export default>" in facts.declarations and (
        any(s.names[1:] in (("res",), ("response",)) for found in facts.signatures.values() for s in found)
        or (has_library and any(text.startswith("NextApi") for _, _, text in facts.expressions))
    )


def _text(table: Sequence[Expression], number: int, wiring: Wiring | None) -> str | None:
    """The first name or string that an expression is written with. None if that lies deep within it."""
    if wiring and (parameter := wiring.parameters.get(number)) and _is_worth_following(parameter.name):
        return parameter.name
    for _ in range(6):
        op, operands, text = table[number]
        if not operands or (text and op not in (Op.CALL, Op.ITEM, Op.UNION) and text != "+"):
            return text
        number = operands[0]
    return None
