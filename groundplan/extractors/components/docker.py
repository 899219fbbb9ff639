"""Dockerfiles and `.env` files."""

import re
import shlex

from groundplan.extractors.components.facts import Dockerfile, Dotenv, Variables
from groundplan.extractors.components.variables import MAX_VALUE_LENGTH, in_order, without_secrets
from groundplan.model.patterns import lazy_pattern

_ASSIGNMENT = lazy_pattern(
    r"""^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|(.*))""", re.M
)
_MAX_INSTRUCTION_LENGTH = 20 * MAX_VALUE_LENGTH


def read_dotenv(text: str) -> Dotenv:
    pairs = [
        (name, double or single.replace("$", "$$") or re.split(r"(?:^|\s)#", bare)[0].strip())
        for name, double, single, bare in _ASSIGNMENT.findall(text)
    ]
    return Dotenv(variables=without_secrets(pairs))


def read_dockerfile(text: str) -> Dockerfile:
    """The variables are those of the last stage, which is the one that runs."""
    stages: dict[str, Variables] = {}
    variables: Variables = {}
    arguments: Variables = {}
    copied: list[str] = []
    for instruction, words in _instructions(text):
        if instruction == "FROM":
            names = [word for word in words if not word.startswith("--")] or [""]
            variables = stages[names[-1]] = dict(stages.get(names[0], {}))
        elif instruction == "ARG":
            arguments |= in_order(_assignments(words), arguments)
        elif instruction == "ENV":
            words = words if "=" in words[0] else [f"{words[0]}={' '.join(words[1:])}"]
            variables |= in_order(_assignments(words), arguments | variables)
        elif not any(word.startswith("--from") for word in words):
            sources = [word.strip("[],") for word in words if not word.startswith("--")]
            copied += [source for source in list(filter(None, sources))[:-1] if ":" not in source]
    return Dockerfile(variables=variables, copied=tuple(dict.fromkeys(copied)))


def _instructions(text: str) -> list[tuple[str, list[str]]]:
    lines = [line.strip() for line in text.splitlines()]
    joined = "\n".join(line for line in lines if line and not line.startswith("#")).replace("\\\n", " ")
    found = []
    for instruction, rest in re.findall(r"^(FROM|ARG|ENV|COPY|ADD)[ \t]+(\S.*)", joined, re.M | re.I):
        try:
            words = shlex.split(rest[:_MAX_INSTRUCTION_LENGTH])
        except ValueError:
            continue
        found.append((instruction.upper(), words))
    return found


def _assignments(words: list[str]) -> Variables:
    return without_secrets((name, value) for name, sign, value in (w.partition("=") for w in words) if sign)
