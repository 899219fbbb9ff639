"""nginx's `location` blocks. An exact one wins, then a regular expression, then the longest prefix."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from groundplan.extractors.components.variables import MAX_VALUE_LENGTH
from groundplan.extractors.contracts.http.proxies.rules import Rule, literal_prefix, unread_rule

MAX_NGINX_DEPTH = 32

_TOKEN = re.compile(r"""#.*|"[^"\n]*"|'[^'\n]*'|[{};\n]|(?:\$\{\w+\}|[^\s{};])+""")
_TARGET = re.compile(r"(?:\w+://)?+(?:[^/@]*@)?([^/]+?)(?:\$request_uri|\$uri.*)?(/[^$?]*)?(?:(?<=/)[$?].*)?")


class _Directive(NamedTuple):
    words: list[str]
    line: int
    inner: "list[_Directive]"


def nginx_rules(text: str) -> list[Rule]:
    directives = list(_all(_parsed(text)))
    upstreams = {
        d.words[1]: _values(d, "server") for d in directives if d.words[:1] == ["upstream"] and d.words[1:]
    }
    variables = {d.words[1]: d.words[2] for d in directives if d.words[:1] == ["set"] and d.words[2:]}
    ranked, unread = [], []
    for location in (d for d in directives if d.words[:1] == ["location"] and d.words[1:]):
        modifier, written = location.words[1] if location.words[2:] else "", location.words[-1]
        is_pattern = modifier.startswith("~")
        path = literal_prefix(written) if is_pattern else written
        targets = [
            _TARGET.fullmatch(re.sub(r"\$\w+", lambda name: variables.get(name[0], name[0]), target))
            for target in _values(location, "proxy_pass") + _values(location, "uwsgi_pass")
        ]
        # A block that only serves files or redirects is most often another server's, or a fallback.
        if path and path.startswith("/") and targets and (target := targets[0]):
            hosts = tuple(upstreams.get(target[1], [target[1]]))
            rule = Rule(path, modifier == "=", hosts, location.line, _rewrite(location, path) or target[2])
            ranked.append(((not rule.is_exact, not is_pattern, 0 if is_pattern else -len(path)), rule))
        elif targets and not written.startswith("@"):
            unread.append(unread_rule(written, location.line))
    return [rule for _, rule in sorted(ranked, key=lambda each: each[0])] + unread


def _rewrite(location: _Directive, path: str) -> str | None:
    for directive in location.inner:
        if directive.words[:1] == ["rewrite"] and directive.words[2:]:
            removed = literal_prefix(directive.words[1])
            if removed and path.startswith(removed.rstrip("/")):
                return directive.words[2].partition("$")[0] + path[len(removed) :] or "/"
    return None


def _values(block: _Directive, name: str) -> list[str]:
    return [d.words[1] for d in block.inner if d.words[:1] == [name] and d.words[1:]]


def _all(directives: list[_Directive]) -> Iterator[_Directive]:
    for directive in directives:
        yield directive
        yield from _all(directive.inner)


def _parsed(text: str) -> list[_Directive]:
    """Raises ValueError."""
    blocks: list[list[_Directive]] = [[]]
    words: list[str] = []
    line = 1
    for token in _TOKEN.findall(text):
        if token == "\n":
            line += 1
        elif token in ("{", ";"):
            blocks[-1].append(_Directive(words, line, []))
            blocks += [blocks[-1][-1].inner] if token == "{" else []
            words = []
        elif token == "}":
            blocks.pop()
        elif not token.startswith("#"):
            words.append(token.strip("\"'")[:MAX_VALUE_LENGTH])
        if not 0 < len(blocks) <= MAX_NGINX_DEPTH:
            raise ValueError(f"its braces do not match, or are nested over {MAX_NGINX_DEPTH} deep")
    if len(blocks) > 1:
        raise ValueError("a block is never closed")
    return blocks[0]
