"""Finds tests, and the fixtures that pytest and unittest run for them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from groundplan.extractors.languages.python.facts import (
    AUTOUSE,
    CLASS_HOOKS_OF,
    PYTEST_PLUGINS,
    USED_FIXTURES,
    PythonFlag,
    renamed_fixture,
)
from groundplan.extractors.languages.shared.paths import child, folder_of, upwards
from groundplan.extractors.languages.shared.values import Kind, Value, Values, found_by
from groundplan.model.confidence import Method
from groundplan.model.patterns import lazy_pattern

if TYPE_CHECKING:
    from groundplan.extractors.languages.python.inference import PythonInference

_TEST_FILE = lazy_pattern(r"(?:^|/)(?:test(?!ing)[^/]*|[^/]*_tests?)\.py$")
_SURE_TEST_FILE = lazy_pattern(r"(?:^|/)(?:test_[^/]*|[^/]*_test)\.py$")
_SUPPORT_FILE = lazy_pattern(r"(?:^|/)(?:tests?/|conftest\.py$)")
_MODULE_HOOKS = (
    "setUpModule tearDownModule setup_module teardown_module setup_function teardown_function".split()
)
# Supplied by pytest itself.
BUILT_IN = frozenset(
    "cache capfd capfdbinary caplog capsys capsysbinary monkeypatch pytestconfig pytester recwarn tmp_path "
    "tmp_path_factory tmpdir tmpdir_factory".split()
)


def holds_tests(path: str) -> bool:
    return _TEST_FILE.search(path) is not None


def is_test_code(path: str) -> bool:
    return holds_tests(path) or _SUPPORT_FILE.search(path) is not None


def is_named_loosely(path: str) -> bool:
    """Like `tests.py`, which some runners collect and some libraries have for ends of their own."""
    return holds_tests(path) and not (_SURE_TEST_FILE.search(path) or _SUPPORT_FILE.search(path))


class Fixtures:
    def __init__(self, inference: "PythonInference") -> None:
        self._inference = inference
        self._remember = inference.project.remember

    def requested(self, requester: Value, name: str) -> Values:
        """The nearest fixture of that name. One that asks for its own name gets the one that it overrides."""
        class_name = requester.name.rpartition(".")[0]
        named: Values = self._remember(self._named, requester.path, class_name, name, otherwise=())
        for fixture in named:
            if (fixture.path, fixture.name) != (requester.path, requester.name):
                return (fixture,)
        return ()

    def _named(self, path: str, class_name: str, name: str) -> Values:
        flags = self._inference.declarations.flags
        found = self._visible(path, class_name, renamed_fixture(name), name)
        return found_by(tuple(v for v in found if flags(v) & PythonFlag.FIXTURE), Method.FIXTURE)

    def automatic(self, path: str, class_name: str) -> Values:
        """What runs around each test of a module or a class without being asked for."""
        of_module: Values = self._remember(self._around_module, path, otherwise=())
        if not class_name:
            return of_module
        classes = [
            Value(Kind.CLASS, path, class_name),
            *self._inference.hierarchy.ancestors(path, class_name),
        ]
        nearest: dict[str, Value] = {}
        for class_ in classes:
            if class_.kind == Kind.CLASS:
                own: Values = self._remember(self._around_class, class_.path, class_.name, otherwise=())
                nearest = {hook.name.rpartition(".")[2]: hook for hook in own} | nearest
        return (*nearest.values(), *of_module)

    def _around_module(self, path: str) -> Values:
        hooks = [value for hook in _MODULE_HOOKS for value in self._inference.bound(path, hook)]
        for name in self._inference.declarations.names(path, USED_FIXTURES) or ():
            hooks += self._named(path, "", name)[:1]
        return (*self._visible(path, "", AUTOUSE), *(hook for hook in hooks if hook.kind == Kind.FUNCTION))

    def _around_class(self, path: str, class_name: str) -> Values:
        methods = self._inference.declarations.names(path, CLASS_HOOKS_OF + class_name) or ()
        return tuple(Value(Kind.FUNCTION, path, f"{class_name}.{name}") for name in methods)

    def _visible(self, path: str, class_name: str, *names: str) -> Iterator[Value]:
        """From the test's class outwards."""
        inference = self._inference
        classes = [Value(Kind.CLASS, path, class_name), *inference.hierarchy.ancestors(path, class_name)]
        places = [(c.path, c.name) for c in classes if c.kind == Kind.CLASS and class_name]
        for file, owner in places + [(file, "") for file in (path, *self._shared_files(folder_of(path)))]:
            for name in names:
                found = (
                    inference.own_member(file, owner, name)
                    if owner
                    else inference.names.global_name(file, name)
                )
                yield from (value for value in found if value.kind == Kind.FUNCTION)

    def _shared_files(self, folder: str) -> tuple[str, ...]:
        return self._remember(self._find_shared_files, folder, otherwise=())

    def _find_shared_files(self, folder: str) -> tuple[str, ...]:
        inference = self._inference
        files = [path for f in upwards(folder) if inference.project.is_file(path := child(f, "conftest.py"))]
        for path in files:
            for plugin in inference.declarations.names(path, PYTEST_PLUGINS) or ():
                file = inference.names.modules.find(path, plugin).file
                if file and file not in files:
                    files.append(file)
        return tuple(files)
