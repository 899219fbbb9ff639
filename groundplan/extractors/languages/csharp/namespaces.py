"""What a simple name can mean in a namespace: its own types, those around it, and what `using` brings."""

from typing import TYPE_CHECKING, NamedTuple

from groundplan.extractors.languages.csharp.facts import GLOBAL_USINGS, NAMESPACES, STATIC, usings_key
from groundplan.extractors.languages.csharp.projects import Projects
from groundplan.extractors.languages.nominal.facts import nested_types_key, pairs
from groundplan.extractors.languages.shared.values import UNKNOWN, Kind, Value, Values, found_by
from groundplan.model.confidence import Method

if TYPE_CHECKING:
    from groundplan.extractors.languages.csharp.inference import CSharpInference

GLOBAL = "global"


class Level(NamedTuple):
    """One of the namespaces around a name, with its directives."""

    namespace: str
    used: frozenset[str]
    aliases: dict[str, str]
    static: tuple[str, ...]


def around(namespace: str) -> list[str]:
    """The namespace, then each one that holds it, down to the global one."""
    parts = namespace.split(".") if namespace else []
    return [".".join(parts[:count]) for count in range(len(parts), -1, -1)]


def qualified(namespace: str, name: str) -> str:
    return f"{namespace}.{name}" if namespace and name else namespace or name


def meanings(namespace: str, dotted: str) -> list[str]:
    """The namespaces that a name written inside `namespace` may stand for."""
    if dotted.partition(".")[0] == GLOBAL:
        return [dotted.partition(".")[2]]
    return [qualified(outer, dotted) for outer in around(namespace)]


class Namespaces:
    def __init__(self, inference: "CSharpInference", projects: Projects) -> None:
        self._inference = inference
        self._projects = projects
        self._types = inference.types
        self._names = inference.declarations.names
        self._remember = inference.project.remember

    def levels(self, path: str, namespace: str) -> tuple[Level, ...]:
        return self._remember(self._levels, path, namespace, otherwise=())

    def of_file(self, path: str) -> list[Level]:
        """The levels of all its namespaces, the innermost first."""
        return [level for name in self._names(path, NAMESPACES) or ("",) for level in self.levels(path, name)]

    def find(self, path: str, namespace: str, name: str) -> Values:
        """A type of one namespace. A malformed project file may hide the reference that brings it."""
        found = self._types.find(path, namespace, name)
        if found or namespace not in self._types.named(name) or not self._types.module_of(path).unread:
            return found
        return self._types.stray(namespace, name)

    def simple(self, path: str, namespace: str, name: str) -> Values:
        if (hidden := self._names(path, nested_types_key(""))) and (own := dict(pairs(hidden)).get(name)):
            return (Value(Kind.CLASS, path, own),)
        declared = self._types.named(name)
        for level in self.levels(path, namespace):
            if name in level.aliases:
                return found_by(self.target(path, level.namespace, level.aliases[name]), Method.IMPORT)
            if level.namespace in declared and (found := self.find(path, level.namespace, name)):
                return found
            if not (level.used or level.static):
                continue
            used = [
                v for each in sorted(level.used.intersection(declared)) for v in self.find(path, each, name)
            ]
            used += [
                nested
                for class_ in self.static_types(path, level)
                if class_.kind == Kind.CLASS
                for nested in self._inference.hierarchy.nested_type(class_, name)
            ]
            if used:
                return found_by(tuple(used), Method.IMPORT) if len(used) == 1 else UNKNOWN
        return ()

    def static_types(self, path: str, level: Level) -> list[Value]:
        return [type_ for dotted in level.static for type_ in self.target(path, level.namespace, dotted)]

    def target(self, path: str, namespace: str, dotted: str) -> Values:
        """What a directive names: a type, or else a namespace."""
        return self._remember(self._target, path, namespace, dotted, otherwise=UNKNOWN)

    def _target(self, path: str, namespace: str, dotted: str) -> Values:
        value = self._inference.namespace_value(path, namespace, "")
        for name in dotted.split("."):
            value = (self._inference.member(value, name) or UNKNOWN)[0]
        return (value,)

    def _levels(self, path: str, namespace: str) -> tuple[Level, ...]:
        levels = []
        for name in around(namespace):
            directives = pairs(self._names(path, usings_key(name)))
            if not name:
                module = self._types.module_of(path)
                directives += self._remember(self._global, module.name, module.borrows, otherwise=[])
            levels.append(
                Level(
                    name,
                    frozenset(
                        each for how, dotted in directives if not how for each in meanings(name, dotted)
                    ),
                    {how: dotted for how, dotted in directives if how not in ("", STATIC)},
                    tuple(dotted for how, dotted in directives if how == STATIC),
                )
            )
        return tuple(levels)

    def _global(self, project: str, borrows: tuple[str, ...]) -> list[tuple[str, str]]:
        directives = pairs(self._projects.evaluated(project).usings) if project else []
        for path in self._inference.project.announcers(GLOBAL_USINGS):
            if path.startswith(borrows) or self._types.module_of(path).name == project:
                directives += pairs(self._names(path, GLOBAL_USINGS))
        return directives
