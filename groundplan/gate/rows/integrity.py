"""Are the planted tests, and the evidence already on the base, untouched?"""

import unicodedata
from collections.abc import Iterator

from groundplan.gate.change import Change
from groundplan.gate.patterns import PathSet, with_choices
from groundplan.gate.planted import Planted
from groundplan.gate.settings import Settings
from groundplan.gate.verdict import Code, GateFinding


def planted_files(change: Change, planted: Planted) -> Iterator[GateFinding]:
    for pattern, members in planted.patterns.items():
        if not any(path in members for path in planted.paths):
            yield Code.PLANTED_ABSENT.finding("the mandate plants it, but the base has no such file", pattern)
    spellings = {_folded(path): path for path in planted.paths}
    for path in change.base.differences(change.head):
        if path not in planted.set:
            if path not in change.base.versions and (twin := spellings.get(_folded(path))):
                yield Code.PLANTED_CHANGED.finding(f"on some file systems {path} overwrites it", twin)
            continue
        if path in change.paths:
            yield Code.PLANTED_CHANGED.finding(f"{change.verb(path)}, though it is planted", path)
        else:
            message = "head started before this was planted as it is now; merge the base into it"
            yield Code.PLANTED_CHANGED.finding(message, path)


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()


def evidence(change: Change, settings: Settings) -> Iterator[GateFinding]:
    paths = PathSet(with_choices(settings.evidence))
    for path in change.paths:
        on_record = change.base.versions.get(path)
        if on_record and path in paths and change.head.versions.get(path) != on_record:
            verb = "changed" if path in change.head.versions else "removed"
            yield Code.EVIDENCE_CHANGED.finding(f"{verb}, though evidence may only be added", path)
