"""Finds the compiler settings that hold for a file."""

from collections.abc import Callable

from msgspec import Struct

from groundplan.extractors.languages.shared.manifests import ManifestExtractor
from groundplan.extractors.languages.shared.paths import child, folder_of, joined, name_of, upwards
from groundplan.extractors.languages.shared.reach import reachable
from groundplan.extractors.languages.typescript.config_files import TsConfig, read_config
from groundplan.extractors.languages.typescript.globs import best_key, matches
from groundplan.extractors.languages.typescript.packages import Packages, split_specifier
from groundplan.extractors.project import Project
from groundplan.extractors.slices import SliceBuilder

MAX_CONFIGS = 200  # That one configuration extends.

_CONFIG_FOLDER = "${configDir}"


class Settings(Struct):
    """A configuration with all that it extends. Places are relative to the repository."""

    folder: str = ""
    places: dict[str, tuple[str, ...]] = {}
    paths: dict[str, tuple[str, ...]] = {}
    paths_folder: str = ""
    conditions: tuple[str, ...] = ()
    problem: str = ""  # Why some settings may be missing.

    def includes(self, path: str) -> bool:
        places = self.places
        if path in places.get("files", ()):
            return True
        included = places.get("include", () if "files" in places else (self.folder,))
        return _covers(included, path) and not _covers(places.get("exclude", ()), path)

    def mapped(self, specifier: str) -> tuple[str, list[str]]:
        """The key of `paths` that applies, if any, and the places to try in order."""
        key, star = best_key(self.paths, specifier) or ("", "")
        base = self.places.get("baseUrl", ())
        origin = base[0] if base else self.paths_folder
        found = [_place(origin, t.replace("*", star, 1), self.folder) for t in self.paths.get(key, ())]
        found += [joined(folder, specifier) for folder in base]
        return key, [place for place in found if place is not None]


class Configs:
    def __init__(self, project: Project, packages: Packages) -> None:
        self._project = project
        self._packages = packages

    def settings(self, config: str) -> Settings:
        return self._project.remember(self._settings, config, otherwise=Settings()) if config else Settings()

    def config_of(self, path: str) -> str:
        """The nearest configuration that includes a file, or else the nearest of all. Empty if none."""
        return self._project.remember(self._config_of, path, otherwise="")

    def in_folder(self, folder: str) -> tuple[str, ...]:
        """tsconfig.json or jsconfig.json, then all that it refers to, then the folder's other ones."""
        return self._project.remember(self._in_folder, folder, otherwise=())

    def problem_of(self, config: str) -> str:
        loops = config in reachable(config, self._references)
        return self.settings(config).problem or (f"the references of {config} form a cycle" if loops else "")

    def _read(self, path: str) -> TsConfig | None:
        facts = self._project.facts
        found: TsConfig | None = facts("tsconfig", path) or facts("tsconfig-base", path)
        return found

    def _config_of(self, path: str) -> str:
        nearest = ""
        for folder in upwards(folder_of(path)):
            for config in self.in_folder(folder):
                if self.settings(config).includes(path):
                    return config
                nearest = nearest or config
        return nearest

    def _in_folder(self, folder: str) -> tuple[str, ...]:
        main = [p for name in ("tsconfig.json", "jsconfig.json") if self._read(p := child(folder, name))]
        if not main and not self._project.is_file(child(folder, "package.json")):
            return ()
        others = [
            p for p in self._project.files_in(folder) if name_of(p).startswith("tsconfig") and self._read(p)
        ]
        referred = [other for config in main for other in reachable(config, self._references)]
        return tuple(dict.fromkeys([*main, *referred, *others]))

    def _references(self, config: str) -> tuple[str, ...]:
        return self._project.remember(self._find_references, config, otherwise=())

    def _find_references(self, config: str) -> tuple[str, ...]:
        read = self._read(config)
        places = [joined(folder_of(config), path) for path in (read.references if read else ())]
        paths = [p if p.endswith(".json") else child(p, "tsconfig.json") for p in places if p is not None]
        return tuple(filter(self._project.is_file, paths))

    def _settings(self, config: str) -> Settings:
        settings = Settings(folder_of(config))
        self._apply(settings, [config], [])
        return settings

    def _apply(self, settings: Settings, chain: list[str], applied: list[str]) -> None:
        """Apply the last configuration of a chain, after those that it extends."""
        path = chain[-1]
        config = self._read(path)
        applied.append(path)
        if config is None or config.problem:
            settings.problem = f"{path} is malformed" if config else f"{path} is not read as a tsconfig"
            return
        for specifier in config.extends:
            base = self._extended(path, specifier)
            if base in chain:
                settings.problem = f"{path} extends {base}, in a cycle"
            elif len(applied) > MAX_CONFIGS:
                settings.problem = f"{chain[0]} extends more than {MAX_CONFIGS} configurations"
            elif base:
                self._apply(settings, [*chain, base], applied)
            elif base is None:
                settings.problem = f"{path} extends {specifier}, which is not in the repository"
        for name, written in (config.places or {}).items():
            places = [_place(folder_of(path), place, settings.folder) for place in written]
            settings.places[name] = tuple(place for place in places if place is not None)
        if config.paths is not None:
            settings.paths, settings.paths_folder = config.paths, folder_of(path)
        if config.conditions is not None:
            settings.conditions = config.conditions

    def _extended(self, config: str, specifier: str) -> str | None:
        """Empty for a third party's presets, which cannot name this project's folders. None if missing."""
        if "node_modules/" in specifier:
            specifier = specifier.rpartition("node_modules/")[2]
        if specifier.startswith("."):
            places = [joined(folder_of(config), specifier)]
        else:
            name, subpath = split_specifier(specifier)
            package = self._packages.find(folder_of(config), name)
            if package.folder is None:
                return ""
            exported = self._packages.targets(package.folder, subpath, ("require",))
            places = [joined(package.folder, target) for target in (*exported, subpath)]
        endings = ("", ".json", "/tsconfig.json")
        paths = [
            f"{place}{ending}".lstrip("/") for place in places if place is not None for ending in endings
        ]
        return next(filter(self._project.is_file, paths), None)


def _place(folder: str, written: str, config_folder: str) -> str | None:
    written = written.replace("\\", "/")
    if written.startswith(_CONFIG_FOLDER):
        return joined(config_folder, "." + written.removeprefix(_CONFIG_FOLDER))
    return joined(folder, written)


def _covers(patterns: tuple[str, ...], path: str) -> bool:
    return any(matches(child(pattern, "**"), path) for pattern in patterns)


class _ConfigExtractor(ManifestExtractor[TsConfig]):
    def resolver(self, project: Project) -> Callable[[str, TsConfig, SliceBuilder], None]:
        report_malformed = super().resolver(project)
        configs = Configs(project, Packages(project))

        def report(path: str, config: TsConfig, out: SliceBuilder) -> None:
            report_malformed(path, config, out)
            if not config.problem and (problem := configs.problem_of(path)):
                out.add_diagnostic("bad-manifest", f"What the file settles may be unknown: {problem}.")

        return report


TSCONFIG = _ConfigExtractor(TsConfig, read_config)
