"""What `tach check` enforces."""

import json
import posixpath
from typing import Any

from msgspec.structs import replace

from groundplan.queries.rules.foreign.tach_imports import unfollowed_imports
from groundplan.queries.rules.foreign.tach_modules import Exclusions, Modules, source_roots
from groundplan.queries.rules.foreign.tach_project import (
    DOMAIN_FILE,
    PROJECT_FILE,
    Domain,
    Project,
    read,
    with_domain,
)
from groundplan.queries.rules.foreign.tach_rules import Rules
from groundplan.queries.rules.foreign.translation import Translation
from groundplan.queries.rules.scene import Scene
from groundplan.repository.configuration import ConfigurationError, load_tables
from groundplan.repository.globs import is_literal


def from_tach(out: Translation, scene: Scene, path: str, document: Any) -> None:
    project = read(out, document, Project)
    if project is None:
        return
    folder = "" if posixpath.isabs(path) else posixpath.dirname(path)
    roots = source_roots(scene, folder, project)
    if braced := next((root for root in project.source_roots if "{" in root), None):
        out.refuse(f"the source root {braced!r} has braces; list each of its choices", "source_roots")
    elif not roots:
        out.refuse("none of the source_roots is a folder of the repository", "source_roots")
    excluded = Exclusions(folder, project.exclude)
    project = _with_domains(out, scene, project, roots, excluded)
    _name_what_is_left_out(out, project)
    modules = Modules(scene, roots, excluded, project.modules)
    is_manifest = path in scene.paths and posixpath.basename(path) == PROJECT_FILE
    are_roots_followed = is_manifest and all(map(is_literal, project.source_roots))
    if not are_roots_followed and (missed := next(unfollowed_imports(scene, modules), None)):
        _name_unfollowed_import(out, *missed, [posixpath.relpath(root or ".", folder) for root in roots])
        if project.exact:
            out.leave_out("exact was not checked, as some imports are not followed", "exact")
            project = replace(project, exact=False)
    Rules(out, scene, project, modules).add_all()


def _name_unfollowed_import(out: Translation, path: str, line: int, name: str, roots: list[str]) -> None:
    out.leave_out(
        f"the import of {name} at {path}:{line} was not checked, as imports are followed only through "
        f"roots that {PROJECT_FILE} names in full; write source_roots = {json.dumps(roots)} there",
        "source_roots",
    )


def _with_domains(
    out: Translation, scene: Scene, project: Project, roots: list[str], excluded: Exclusions
) -> Project:
    paths = [p for p in scene.paths if p.endswith(f"/{DOMAIN_FILE}") and p.startswith(tuple(roots))]
    for path, source in sorted(scene.read([path for path in paths if path not in excluded]).items()):
        try:
            domain = read(out, load_tables(source), Domain, f"{path}: ")
        except ConfigurationError as error:
            out.refuse(f"{path}: {error.mistakes[0].message}", DOMAIN_FILE)
            continue
        root = max(filter(path.startswith, roots), key=len)
        project = with_domain(project, domain, posixpath.dirname(path[len(root) :])) if domain else project
    return project


def _name_what_is_left_out(out: Translation, project: Project) -> None:
    unsupported = {
        "include_string_imports": project.include_string_imports,
        "plugins": project.plugins,
        "data_types": any(interface.data_types != "all" for interface in project.interfaces),
    }
    for key in filter(unsupported.get, unsupported):
        out.leave_out(f"the option {key!r} is not supported, so it was not checked", key)
    # Whether these can be checked depends on the code.
    at_times = {"exact": project.exact} | {
        key: getattr(project.rules, key) == "error"
        for key in ("require_ignore_directive_reasons", "unused_ignore_directives")
    }
    out.demands += [f"the option {key!r}" for key, is_set in (unsupported | at_times).items() if is_set]
    elsewhere = {
        **{key: [getattr(project, key)] for key in ("cache", "external", "map")},
        **{
            key: [getattr(m, key) for m in project.modules]
            for key in ("depends_on_external", "cannot_depend_on_external")
        },
        "unused_external_dependencies": [project.rules.unused_external_dependencies],
    }
    for key, values in elsewhere.items():
        if any(value is not None for value in values):
            out.note(f"{key} is not applied: it is for another command than `tach check`", key)
    if project.respect_gitignore is False:
        out.note(
            "respect_gitignore is not applied: files that git ignores are never read", "respect_gitignore"
        )
