"""The proxies whose routes are followed."""

from groundplan.extractors.contracts.view.registration import SERVED_PATTERNS
from groundplan.extractors.protocol import Registration

PROXIES = "http-proxies"

_ENVOY = ("*envoy*.y*ml*", "*envoy*.json", "*envoy*/*.yaml", "*envoy*/*.yml")
_NGINX = ("*.conf", "*.conf.template", "*.conf.tmpl", "*nginx*.template", "*.nginx", "sites-*/*")
_SPRING = ("application*.yml", "application*.yaml", *SERVED_PATTERNS)

REGISTRATIONS = (
    Registration(
        PROXIES,
        3,
        "contracts.http.proxies.files:PROXY_FILES",
        (*_ENVOY, *_NGINX, *_SPRING, "appsettings*.json"),
    ),
)
