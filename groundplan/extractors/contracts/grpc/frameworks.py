"""gRPC in code. Its generators name things alike in every language, so one table serves them all."""

from groundplan.extractors.contracts.grpc.registration import ANY_MESSAGE, ANY_SERVICE, GENERATED, STUBS
from groundplan.extractors.contracts.view.framework import Framework
from groundplan.extractors.contracts.view.source import Code

_LIBRARIES = (
    "grpc",
    "grpc_health",
    "@grpc",
    "grpc-js-health-check",
    "google.golang.org/grpc",
    "io.grpc",
    "Grpc",
)


def _is_written(code: Code) -> bool:
    return not (code.is_generated or code.project.facts(STUBS, code.path, GENERATED))


def _find_messages(code: Code) -> None:
    from groundplan.extractors.contracts.grpc.messages import find_messages
    from groundplan.extractors.contracts.grpc.services import Services

    if _is_written(code):
        find_messages(code, Services(code))


def _find(code: Code) -> None:
    from groundplan.extractors.contracts.grpc.clients import Clients
    from groundplan.extractors.contracts.grpc.servers import Servers
    from groundplan.extractors.contracts.grpc.services import Services

    services = Services(code)
    if _is_written(code):
        Servers(code, services).find()
        Clients(code, services).find()


FRAMEWORKS = (
    Framework(_find, imports=_LIBRARIES, announced=ANY_SERVICE),
    Framework(_find_messages, announced=ANY_MESSAGE),
)
