"""What the expression table leaves out, and following an address or a router needs.

The table gives equal expressions one number, so two `string` parameters are the same to it, and it keeps no
assignment to a field. In a file that shows signs of talking to other services, each parameter and typed
local gets a copy of its expression, which inference cannot tell from the original.
"""

import re
from typing import Final

from msgspec import Struct, field

# The key of an empty list, offered by a file whose wiring is recorded.
WIRED: Final = "<wired>"

# Each call of these makes an object of its own, though it is written like the last.
MAKERS = re.compile(r"(?:Router|Mux|HttpClient)$")

_SIGNS = {
    "python": (
        "import requests|from requests|, requests|,requests|httpx|aiohttp|urlopen|locust|flask|fastapi|"
        "base_url|BASE_URL|test_client("
    ),
    "typescript": (
        "fetch|axios|http|Http|express|outer|app.|request|.env|URL|Url|url: |nestjs|$.|superagent|astify"
    ),
    "go": 'net/http|gin-gonic|go-chi|gorilla/mux|labstack|resty|"os"|"http',
    "java": (
        ".http.|okhttp|.ws.rs.|openConnection|openStream|RestTemplate|WebClient|RestClient|FeignClient|@Value"
        "|retrofit2|.web.service.|{+baseurl}"
    ),
    "csharp": "Http|.Map|[Get(|[Post(|[Put(|[Delete(",
}
_DATA_SIGNS = {
    "python": "kafka|pika",
    "typescript": "kafka|amqp",
    "go": "kafka|sarama|amqp|Option func(",
    "java": "kafka|rabbit",
    "csharp": "Kafka|RabbitMQ|CommandText",
}
_NEEDLES = {name: f"{signs}|{_DATA_SIGNS[name]}".encode().split(b"|") for name, signs in _SIGNS.items()}


class Parameter(Struct, frozen=True, array_like=True, gc=False):
    function: str  # The qualified name; empty for a function that has none.
    name: str
    position: int
    default: int


class Wiring(Struct, array_like=True, gc=False):
    parameters: dict[int, Parameter] = field(default_factory=dict)  # By their expressions.
    assignments: list[tuple[int, int]] = field(default_factory=list)  # A target, and what it is given.


def wiring_for(language: str, source: bytes) -> Wiring | None:
    return Wiring() if any(needle in source for needle in _NEEDLES.get(language, ())) else None


def configuring_key(key: str) -> str:
    """Announced by a file that sets this key of an application's `config`."""
    return f"configures {key}"


def passing_key(callee: str) -> str:
    """Announced by a file that passes an address, a client or a router to something of this name."""
    return f"passes to {callee}"
