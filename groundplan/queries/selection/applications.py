"""The tests that start a whole application, whose framework then finds code by scanning or from settings."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

from groundplan.model.graph import EdgeKind, Node
from groundplan.queries.kinship import closure, related
from groundplan.queries.nodes import parent_id
from groundplan.queries.selection.loaded import LoadedNodes
from groundplan.queries.sides import Sides

_DJANGO_SCRIPT = "manage.py"
_FRAMEWORK = re.compile(
    r"pkg:(?:pypi/(?:django|djangorestframework|pytest-django)$"
    r"|maven/(?:org\.springframework|io\.quarkus|io\.micronaut)"
    r"|nuget/Microsoft\.AspNetCore\.(?:Mvc\.Testing|TestHost)$)",
    re.IGNORECASE,
)


class Applications:
    def __init__(self, head: Sides, nodes: LoadedNodes) -> None:
        self._head, self._graph, self._nodes = head, head.head, nodes

    def test_files(self, code: Collection[Node]) -> dict[str, frozenset[str]]:
        """For each node that is part of an application, the files of test code that start it."""
        if not code or not (self._importing_a_framework or self._django_folders):
            return {}
        components = self._components({node.path or "" for node in code})
        found = {}
        for node in code:
            path, language = node.path or "", self._nodes.language(node.id)
            is_django = language == "python" and path.startswith(self._django_folders)
            # pytest-django sets up every test, with no import.
            files = self._python_tests if is_django else self._importing_a_framework
            if starting := files.get((components.get(path, ""), language)):
                found[node.id] = starting
        return found

    def code_in(self, paths: Collection[str]) -> list[str]:
        """With the classes, since a base class or an annotation may start it for tests elsewhere."""
        return sorted(node.id for node in self._head.nodes_in(paths) if not parent_id(node))

    @cached_property
    def _django_folders(self) -> tuple[str, ...]:
        scripts = (node for node in self._graph.nodes_named(_DJANGO_SCRIPT) if node.id == node.path)
        return tuple(script.id.removesuffix(_DJANGO_SCRIPT) for script in scripts)

    @cached_property
    def _importing_a_framework(self) -> dict[tuple[str, str | None], frozenset[str]]:
        packages = list(filter(_FRAMEWORK.match, self._graph.ids_containing("pkg:")))
        return self._by_subject({link.origin for link in self._graph.incoming(packages, [EdgeKind.IMPORTS])})

    @cached_property
    def _python_tests(self) -> dict[tuple[str, str | None], frozenset[str]]:
        return self._by_subject([path for path in self._graph.files() if path.endswith(".py")])

    def _by_subject(self, paths: Collection[str]) -> dict[tuple[str, str | None], frozenset[str]]:
        """The test code among them, by language, under its component and each that this depends on."""
        self._nodes.load(paths)
        tests = list(filter(self._nodes.is_test_code, paths))
        components = self._components(tests)
        needs = related(self._head, {"", *components.values()}, EdgeKind.DEPENDS_ON, downwards=False)
        found = defaultdict(set)
        for path in tests:
            own = components.get(path, "")
            for component in (own, *closure(needs, own)):
                found[component, self._nodes.language(path)].add(path)
        return {key: frozenset(files) for key, files in found.items()}

    def _components(self, paths: Collection[str]) -> dict[str, str]:
        return {link.target: link.source for link in self._graph.incoming(paths, [EdgeKind.CONTAINS])}
