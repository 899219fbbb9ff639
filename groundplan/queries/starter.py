"""A first groundplan.toml, made from the components that were found."""

import json
from collections.abc import Iterable, Iterator

from msgspec import Struct

from groundplan.graph.store import Graph
from groundplan.graph.workspace import Workspace
from groundplan.queries.components import Component, components
from groundplan.queries.question import Question
from groundplan.queries.rules.foreign.converting import converted
from groundplan.queries.rules.scene import Scene

_MAX_SOURCES = 2
_HEADER = """\
# groundplan finds components without this file. What is declared here wins over what is found,
# so edit what it got wrong and delete the rest.
#
#   name     letters, digits, '_', '.' and '-'
#   paths    folders, files or globs, from the root; the longest that matches a file wins
#   aliases  other names for it, such as hosts and service names
#   tags     labels of your own
"""
_EXAMPLE = """\
# No component was found. Declare one like this:
#
# [[components]]
# name = "checkout"
# paths = ["src/checkout"]
"""
_EXAMPLE_RULE = """\
# `groundplan check` enforces rules such as this one:
#
# [[rules]]
# id = "domain-is-pure"
# type = "forbidden"
# from = ["src/domain"]
# to = ["src/web"]
# because = "The domain must run without a web server."
"""


class StarterAnswer(Struct, frozen=True):
    components: tuple[str, ...]
    text: str
    converted: str | None = None  # The other tool's file that rules were taken from.
    rules: tuple[str, ...] = ()
    not_converted: tuple[str, ...] = ()


class Starter(Question[StarterAnswer], frozen=True, tag="starter"):
    """The text of a configuration that declares the components as they are.

    It takes its rules from import-linter's or tach's configuration: `config`, or else one at the root.
    """

    at: str | None = None
    config: str | None = None
    config_path: str | None = None

    def answer(self, workspace: Workspace) -> StarterAnswer:
        graph = workspace.static_graph(self.at)
        found = starter(graph)
        scene = Scene(workspace, graph)
        rules = converted(scene, self.config, self.config_path) if workspace.git or self.config else None
        if rules is None:
            return StarterAnswer(found.components, f"{found.text}\n{_EXAMPLE_RULE}")
        return StarterAnswer(
            found.components, f"{found.text}\n{rules.text}", rules.path, rules.ids, rules.left
        )


def starter(graph: Graph) -> StarterAnswer:
    found = components(graph)
    tables = ["".join(f"{line}\n" for line in _table(component)) for component in found]
    return StarterAnswer(
        tuple(component.id for component in found), "\n".join([_HEADER, *(tables or [_EXAMPLE])])
    )


def _table(component: Component) -> Iterator[str]:
    sources, more = component.found_in[:_MAX_SOURCES], len(component.found_in) - _MAX_SOURCES
    yield f"# Found in {', '.join(map(_quoted, sources))}{f' and {more} more' if more > 0 else ''}."
    yield "[[components]]"
    yield f"name = {_quoted(component.name)}"
    if not component.paths:
        yield "# It has no source here, and so no paths."
    elif "." in component.paths:
        yield "# It holds whatever no other component does. Declaring that would hide those added later:"
        yield f"# paths = {_list(component.paths)}"
    else:
        yield f"paths = {_list(component.paths)}"
    for key, values in (("aliases", component.aliases), ("tags", component.tags)):
        if values:
            yield f"{key} = {_list(values)}"


def _list(values: Iterable[str]) -> str:
    return f"[{', '.join(_quoted(value) for value in values if value.isprintable())}]"


def _quoted(text: str) -> str:
    """A JSON string is a TOML string too."""
    return json.dumps(text, ensure_ascii=not text.isprintable())
