"""Environment variables: leaving secrets out, and filling references in."""

import re
from collections.abc import Iterable, Mapping

from groundplan.extractors.components.facts import Variables
from groundplan.model.patterns import lazy_pattern

MAX_VALUE_LENGTH = 1000

_SECRET_NAME = lazy_pattern(
    r"passw|passphrase|secret|token|credential|private|signature|apikey|accesskey"
    r"|(?:^|[_.-])(?:pass|pwd|pw|salt|pepper|auth|dsn|pat|cert|(?<!routing.)keys?)(?:$|[_.-])",
    re.IGNORECASE,
)
_ADDRESS_NAME = lazy_pattern(
    r"(?:url|uri|host|hostname|addr|address|endpoint|port|service|topic|queue|dockerfile|image)$",
    re.IGNORECASE,
)
# What an address may carry besides: a user and password, a query, or a connection string's password.
_USER = lazy_pattern(r"(?<=://)\S*@|^[^\s:/@]*:(?!//)\S*@(?!sha256:)")
_SECRET_PARTS = lazy_pattern(
    r"\?\w+=.*|(?<![\w.-])[\w.-]*(?:passw|pwd|secret|token|key|auth)[\w.-]*\s*=[^;,]*|(?:bearer|basic) .*",
    re.IGNORECASE,
)
_WORD = lazy_pattern(r"[A-Za-z0-9+=]{20,}")
_REFERENCE = lazy_pattern(r"\$\$|\$(\w+)|\$\{(\w+)(?:(:?[-+?])((?:[^{}]|\{[^{}]*\})*))?\}")
_KUBERNETES_REFERENCE = lazy_pattern(r"\$\((\w+)\)")


def without_secrets(pairs: Iterable[tuple[str, str]]) -> Variables:
    """Errs on the side of leaving a value out, since only addresses and names are ever needed."""
    kept = {}
    for name, value in pairs:
        if len(value) > MAX_VALUE_LENGTH or "\n" in value or _is_secret_name(name):
            continue
        value = _REFERENCE.sub(_without_secret_default, value)
        value = _SECRET_PARTS.sub("", _USER.sub("", value))
        if not any(map(_looks_random, _WORD.findall(value))):
            kept[name] = value
    return kept


def _is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name)) and not _ADDRESS_NAME.search(name)


def _without_secret_default(reference: re.Match[str]) -> str:
    return f"${{{reference[2]}}}" if reference[3] and _is_secret_name(reference[2]) else reference[0]


def _looks_random(word: str) -> bool:
    return sum(map(str.isdigit, word)) > 1 or sum(map(str.isupper, word)) > len(word) // 4


def interpolate(text: str, variables: Mapping[str, str]) -> str:
    """By Compose's rules, but a variable with no value stays as `${NAME}`: it is unknown, not empty."""

    def value_of(reference: re.Match[str]) -> str:
        name, operator, word = reference[1] or reference[2], reference[3] or "", reference[4]
        if not name:
            return "$"
        value = variables.get(name)
        is_set = bool(value) if operator.startswith(":") else value is not None
        if operator.endswith("+"):
            return interpolate(word, variables) if is_set else ""
        if operator.endswith("-") and not is_set:
            return interpolate(word, variables)
        return f"${{{name}}}" if value is None else value

    # The cut keeps values that double each other from growing without bound.
    return _REFERENCE.sub(value_of, text)[:MAX_VALUE_LENGTH] if "$" in text else text


def in_order(variables: Variables, outer: Mapping[str, str]) -> Variables:
    """Each value filled in from those before it, and from the outer ones."""
    known = dict(outer)
    for name, value in variables.items():
        known[name] = interpolate(value, known)
    return {name: known[name] for name in variables}


def from_kubernetes(value: str) -> str:
    """Kubernetes writes a reference as `$(NAME)`."""
    return _KUBERNETES_REFERENCE.sub(r"${\1}", value)
