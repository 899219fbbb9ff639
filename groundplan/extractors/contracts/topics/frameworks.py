"""A client is often made in one file and used in another, so every file is read once any imports it."""

from groundplan.extractors.contracts.topics.signs import CLIENTS, any_client_key
from groundplan.extractors.contracts.view.framework import Framework
from groundplan.extractors.contracts.view.source import Code


def _find(code: Code) -> None:
    from groundplan.extractors.contracts.topics.messaging import find_messaging

    for client in CLIENTS:
        if client.language == code.language and not code.project.nobody_announces(client.key):
            find_messaging(client, code)


FRAMEWORKS = tuple(
    Framework(_find, (language,), announced=any_client_key(language))
    for language in dict.fromkeys(client.language for client in CLIENTS)
)
