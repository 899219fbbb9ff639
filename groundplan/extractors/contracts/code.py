"""Finds the contracts that a source file provides and consumes.

A protocol is a folder with a `frameworks.py` that lists its FRAMEWORKS. It imports its readers only when a
file shows their signs, as loading them all would take a fifth of a small commit's time.
"""

from typing import TYPE_CHECKING

from groundplan.extractors.contracts.view.framework import Framework
from groundplan.extractors.contracts.view.source import Code
from groundplan.extractors.plugins import modules_below
from groundplan.model.graph import Mark

if TYPE_CHECKING:
    from groundplan.extractors.languages.shared.inference import Inference
    from groundplan.extractors.languages.shared.resolver import SourceFile


class ContractFinder:
    def __init__(self, inference: "Inference", language: str) -> None:
        self._inference = inference
        self._language = language
        self._frameworks: list[Framework] = [
            framework
            for module in modules_below("groundplan.extractors.contracts", "frameworks")
            for framework in module.FRAMEWORKS
            if not framework.languages or language in framework.languages
        ]

    def find_contracts(self, file: "SourceFile") -> None:
        """Call it after the file's own resolution."""
        is_empty = not (file.facts.declarations or file.body.sites or file.body.imports)
        if is_empty or Mark.VENDORED in file.provenance:
            return
        code = Code(self._inference, self._language, file)
        for framework in self._frameworks:
            if framework.applies_to(code):
                framework.find(code)
