"""A repository's name, which is the same for every clone of it."""

import re

from groundplan.model.patterns import lazy_pattern

_URL = lazy_pattern(r"(?P<scheme>[a-z][a-z0-9+.-]*)://(?:.*@)?(?P<host>[^/@]*)(?P<path>/[^?#]*)?", re.I)
_SCP = lazy_pattern(r"(?:[^/]*@)?(?P<host>[^/:]{2,}):(?P<path>.*)")


def name_from_url(url: str) -> str:
    """`host/path`, whatever the protocol, port and credentials. A local path stays a path."""
    if url.startswith("file://"):
        name = url.removeprefix("file://")
    elif match := _URL.match(url) or _SCP.match(url):
        host = re.sub(r":\d*$", "", match["host"]).lower()
        name = f"{host}/{(match['path'] or '').lstrip('/')}"
    else:
        name = url
    return name.rstrip("/").removesuffix(".git").rstrip("/")
