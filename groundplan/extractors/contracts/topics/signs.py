"""What a source file announces about topics: the client libraries that it imports."""

from collections.abc import Iterator, Sequence

from groundplan.extractors.contracts.topics.kafka import KAFKA
from groundplan.extractors.contracts.topics.rabbitmq import RABBITMQ
from groundplan.extractors.languages.shared.facts import Import

CLIENTS = (*KAFKA, *RABBITMQ)

_MODULES = tuple(module for client in CLIENTS for module in client.modules)


def any_client_key(language: str) -> str:
    return f"topic clients {language}"


def topic_announcements(language: str, imports: Sequence[Import]) -> Iterator[str]:
    for each in imports:
        if each.specifier.startswith(_MODULES):
            for client in CLIENTS:
                if client.language == language and client.has(each.specifier):
                    yield from (client.key, any_client_key(language))
