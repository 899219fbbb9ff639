"""Reads tsconfig.json, jsconfig.json, and the other files that they may name."""

import re
from collections.abc import Callable

from groundplan.extractors.languages.shared.manifests import Manifest, ManifestExtractor
from groundplan.extractors.languages.typescript.manifests import object_in, read_object, texts_in
from groundplan.extractors.project import Project
from groundplan.extractors.protocol import Extraction
from groundplan.extractors.slices import SliceBuilder

_PATH_OPTIONS = ("baseUrl", "rootDir", "rootDirs", "outDir", "declarationDir")
_FILE_LISTS = ("files", "include", "exclude")
_SETTING = re.compile(rb'"(?:compilerOptions|extends|include|exclude)"\s*:')
_SETTING_WITHIN = 8000  # Bytes from the start.


class TsConfig(Manifest, frozen=True, kw_only=True):
    extends: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    places: dict[str, tuple[str, ...]] | None = None  # Each setting that names files or folders.
    paths: dict[str, tuple[str, ...]] | None = None
    conditions: tuple[str, ...] | None = None


def read_config(text: str) -> TsConfig:
    config = read_object(text, with_comments=True)
    options = object_in(config.get("compilerOptions"))
    places = {name: texts_in(options[name]) for name in _PATH_OPTIONS if name in options}
    paths = {key: texts_in(targets) for key, targets in object_in(options.get("paths")).items()}
    references = config.get("references")
    return TsConfig(
        extends=texts_in(config.get("extends")),
        references=texts_in(
            [object_in(r).get("path") for r in references] if isinstance(references, list) else []
        ),
        places=places | {name: texts_in(config[name]) for name in _FILE_LISTS if name in config},
        paths=paths if "paths" in options else None,
        conditions=texts_in(options["customConditions"]) if "customConditions" in options else None,
    )


class _BaseConfigExtractor(ManifestExtractor[TsConfig]):
    """`extends` and `references` may name any JSON file. Whoever names a malformed one reports it."""

    def extract(self, source: bytes) -> Extraction[TsConfig]:
        is_config = _SETTING.search(source, 0, _SETTING_WITHIN)
        return super().extract(source) if is_config else Extraction(TsConfig(), {})

    def resolver(self, project: Project) -> Callable[[str, TsConfig, SliceBuilder], None]:
        return lambda path, config, out: None


BASE_CONFIG = _BaseConfigExtractor(TsConfig, read_config)
