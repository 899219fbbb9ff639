"""The rules for tach's modules. Layers and utilities are worked out into what each module may use."""

import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from groundplan.queries.rules.cycles import tangles
from groundplan.queries.rules.foreign.tach_comments import Comments
from groundplan.queries.rules.foreign.tach_modules import Modules, name_matches
from groundplan.queries.rules.foreign.tach_project import (
    ROOT,
    Interface,
    Layer,
    Project,
    dependencies,
)
from groundplan.queries.rules.foreign.translation import Translation
from groundplan.queries.rules.scene import Scene

_PLAIN_REGEX = re.compile(r"(?:\w|\\\.|\.[*+]?|<root>|\*)*")
_AS_GLOB = {r"\.": ".", ".*": "*", ".+": "?*"}


class Rules:
    def __init__(self, out: Translation, scene: Scene, project: Project, modules: Modules) -> None:
        self._out, self._scene, self._project, self._modules = out, scene, project, modules
        self._declared = modules.declared
        self._layers = [Layer(layer) if isinstance(layer, str) else layer for layer in project.layers]
        self._levels = {layer.name: level for level, layer in enumerate(self._layers)}
        self._judged = set(modules.holders.values()) - ({ROOT} if project.root_module == "ignore" else set())
        self._checked = {name for name in self._judged if not self._declared[name].unchecked}
        self._comments = Comments(scene, modules)

    def add_all(self) -> None:
        for name in self._modules.missing:
            self._out.note(f"the module {name} is not in the source roots, so it is left out", name)
        for message, near in self._mistakes():
            self._out.refuse(message, near)
        for name in sorted(self._checked):
            self._add_dependencies(name)
        for name in sorted(self._judged - {ROOT}):
            self._add_interfaces(name)
        self._name_unchecked_comments()

    def _name_unchecked_comments(self) -> None:
        reasons = self._comments.reasons
        may_fail = {"unused_ignore_directives": reasons, "require_ignore_directive_reasons": not all(reasons)}
        for key in filter(may_fail.get, may_fail):
            if (setting := getattr(self._project.rules, key)) not in (None, "off"):
                say = self._out.leave_out if setting == "error" else self._out.note
                say(f"{key} is not applied: tach-ignore comments are obeyed, but not checked", key)

    def _mistakes(self) -> Iterator[tuple[str, str]]:
        if any(not module.path and not module.paths for module in self._project.modules):
            yield "a module needs a path, or paths", "modules"
        names = sorted(self._declared)
        arcs = []
        for name, module in self._declared.items():
            if module.layer is not None and module.layer not in self._levels:
                yield f"{name} is in the layer {module.layer!r}, which is not in layers", module.layer
            for used in (
                each.path for each in dependencies(module.depends_on) if each.path in self._declared
            ):
                arcs.append((names.index(name), names.index(used)))
                if used == ROOT and self._project.root_module in ("dependenciesonly", "forbid"):
                    yield f"{name} cannot depend on {ROOT} under this root_module", ROOT
                if not self._is_visible(used, name):
                    yield f"{name} depends on {used}, whose visibility leaves it out", "visibility"
        for tangle in tangles(arcs) if self._project.forbid_circular_dependencies else ():
            members = ", ".join(names[place] for place in sorted(tangle))
            yield f"the declared dependencies of {members} form a cycle", "forbid_circular_dependencies"

    def _is_visible(self, name: str, user: str) -> bool:
        visibility = self._declared[name].visibility
        return visibility is None or any(fnmatchcase(user, pattern) for pattern in visibility)

    def _add_dependencies(self, name: str) -> None:
        module, selectors = self._declared[name], self._modules.selectors
        others = self._judged - {name}
        uses = {other: self._use(name, other) for other in others}
        if allowed_only := [other for other in others if uses[other] == "error"]:
            allowed = selectors(others.difference(allowed_only))
            because = f"{name} depends only on what tach allows it."
            self._add(
                name, [name], type="allowed", because=because, to=allowed, among=selectors(self._judged)
            )
        if deprecated := [other for other in others if uses[other] == "warning"]:
            keys = {"type": "allowed", "because": "The dependency is deprecated.", "severity": "warning"}
            self._add(f"{name}-deprecated", [name], **keys, to=[], among=selectors(deprecated))
        listed = {each.path for each in dependencies(module.depends_on)} & others
        if self._project.exact and listed and name in (module.path, *module.paths):
            because = f"{name} uses every dependency that it declares."
            keys = {"type": "required", "because": because}
            self._add(f"{name}-exact", [name], **keys, to=self._modules.each_apart(listed), each=False)

    def _use(self, name: str, other: str) -> str | None:
        """The severity of an import of the other module; None if it is allowed."""
        if self._modules.are_shipped_apart(name, other):
            return None
        module, used = self._declared[name], self._declared[other]
        own, theirs = (self._levels.get(each.layer or "") for each in (module, used))
        if own is not None and theirs is not None and own != theirs:
            if own > theirs or any(layer.closed for layer in self._layers[own + 1 : theirs]):
                return "error"
            if not self._project.layers_explicit_depends_on:
                return None
        if any(name_matches(each.path, other) for each in dependencies(module.cannot_depend_on)):
            return "error"
        if module.depends_on is None or used.utility:
            return None
        listed = next(
            (each for each in dependencies(module.depends_on) if name_matches(each.path, other)), None
        )
        return "error" if listed is None else "warning" if listed.deprecated else None

    def _add_interfaces(self, name: str) -> None:
        adopted = [
            i for i in self._project.interfaces if any(fnmatchcase(name, g) for g in self._globs(i.modules))
        ]
        users: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for user in sorted(self._checked - {name}) if adopted else ():
            if (visible := _visible_to(user, adopted)) and not self._modules.are_shipped_apart(user, name):
                users[tuple(dict.fromkeys(g for i in visible for g in self._globs(i.expose)))].append(user)
        for exposed, names in users.items():
            keys = {"type": "interface", "because": f"{name} is used through its interface.", "module": name}
            rest = {"expose": exposed, "to": self._modules.selectors([name])}
            # A file whose comments spare some names has a rule of its own, which exposes those too.
            apart = [path for path in sorted(self._comments.names) if self._modules.holders[path] in names]
            sources = [*self._modules.selectors(names), *(f"!{path}" for path in apart)]
            self._add(
                f"{name}-interface",
                names,
                **keys,
                **rest,
                **{"from": sources},
                allow_empty=bool(apart) or None,
            )
            for path in apart:
                spared = [glob for each in self._comments.names[path] for glob in (each, f"*.{each}")]
                own = rest | {"from": [path], "expose": [*exposed, *spared]}
                self._add(f"{name}-interface", [self._modules.holders[path]], **keys, **own)

    def _globs(self, expressions: tuple[str, ...]) -> Iterator[str]:
        """A lone dot in such an expression is meant as a dot."""
        for expression in expressions:
            for choice in expression.removeprefix("^").removesuffix("$").split("|"):
                if _PLAIN_REGEX.fullmatch(choice):
                    yield re.sub(r"\\\.|\.[*+]", lambda match: _AS_GLOB[match[0]], choice)
                else:
                    self._out.refuse(
                        f"the expression {expression!r} is not supported; use only .* and |", expression
                    )

    def _add(self, name: str, sources: list[str], /, **keys: Any) -> None:
        exempt = [each for source in sources for each in self._comments.exemptions[source]]
        local = self._project.rules.local_imports
        is_about_absence = keys["type"] == "required"
        keys = {
            "type": keys.pop("type"),
            "because": keys.pop("because"),
            "from": self._modules.selectors(sources),
        } | keys
        keys |= {"type_only": False if self._project.ignore_type_checking_imports else None, "dynamic": False}
        keys |= {"exempt": None if is_about_absence else exempt or None}
        line = self._out.line_of(f'"{name.rpartition("-")[0] or name}"')
        self._out.add(name, line, **keys, lazy=None if local == "error" or is_about_absence else False)
        if local == "warn" and not is_about_absence:
            self._out.add(f"{name}-local", line, **keys | {"severity": "warning"})


def _visible_to(user: str, interfaces: list[Interface]) -> list[Interface]:
    visible = [each for each in interfaces if each.visibility is None or user in each.visibility]
    return [each for each in visible if each.exclusive][:1] or visible
