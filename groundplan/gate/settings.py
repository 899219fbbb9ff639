"""The `[gate]` table of groundplan.toml."""

from msgspec import Struct

from groundplan.gate.files import Shape, Text, from_toml, stored_file
from groundplan.gate.patterns import refuse_bad_patterns, with_choices
from groundplan.repository.commit_files import CommitFiles
from groundplan.repository.configuration import CONFIGURATION_PATH


class Settings(Shape, frozen=True):
    evidence: tuple[Text, ...] = ()

    def __post_init__(self) -> None:
        refuse_bad_patterns("evidence", with_choices(self.evidence))


class _Configuration(Struct):
    gate: Settings = Settings()


def read_settings(files: CommitFiles) -> Settings:
    file = stored_file(files, CONFIGURATION_PATH)
    return from_toml(file, _Configuration).gate if file else Settings()
