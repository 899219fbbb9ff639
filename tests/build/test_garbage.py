"""A build pauses the collector, so whatever a file leaves in a cycle stays until the build ends."""

import gc

import pytest

from groundplan.extractors.registry import load_extractor
from groundplan.graph.collector import collector_paused

SOURCES = {
    "python": b"class A:\n    def f(self, x): return [y.g() for y in x]\n",
    "typescript": b"export class A { f(x: B[]) { return x.map(y => y.g()) } }\n",
    "javascript": b"/** @param {B} x */\nfunction f(x) { return x.g() }\n",
    "go": b"package a\nfunc (a A) F(x B) { x.G() }\n",
    "java": b"class A { void f(B x) { x.g(y -> y.h()); } }\n",
    "csharp": b"class A { void F(B x) { x.G(y => y.H()); } }\n",
}


@pytest.mark.parametrize("language", SOURCES)
def test_extracting_a_file_leaves_no_cycle(language):
    extractor = load_extractor(language)
    extractor.extract(SOURCES[language])
    with collector_paused():
        gc.collect()
        assert extractor.extract(SOURCES[language]).facts.declarations
        assert gc.collect() == 0
