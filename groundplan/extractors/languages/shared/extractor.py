"""The extractor of source code: parse, walk, and hand the facts to a language's resolver."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from tree_sitter import Language, Node, Parser

from groundplan.extractors.languages.shared.assembly import assemble
from groundplan.extractors.languages.shared.facts import CodeFacts
from groundplan.extractors.languages.shared.fingerprints import Lexicon
from groundplan.extractors.languages.shared.provenance import is_minified
from groundplan.extractors.languages.shared.recorder import Recorder
from groundplan.extractors.languages.shared.resolver import Resolver
from groundplan.extractors.languages.shared.wiring import wiring_for
from groundplan.extractors.project import Project
from groundplan.extractors.protocol import Extraction
from groundplan.model.graph import Mark


def decode_utf8(source: bytes) -> str:
    """A stray byte in a comment or a string hides no code, so it is no error."""
    return source.decode("utf-8-sig", "replace").replace("\r\n", "\n")


class CodeExtractor:
    facts_type = CodeFacts

    def __init__(
        self,
        language: str,
        grammar: Callable[[], object],
        lexicon: Lexicon,
        walk: Callable[[bytes, Recorder, Parser, Node], None],
        resolver: Callable[[Project], Resolver[Any]],
        decode: Callable[[bytes], str] = decode_utf8,
        may_be_minified: bool = False,
        parse: Callable[[Parser, bytes], Node] = lambda parser, source: parser.parse(source).root_node,
    ) -> None:
        self._language = language
        self._grammar = grammar
        self._lexicon = lexicon
        self._walk = walk
        self._resolver = resolver
        self._decode = decode
        self._parse = parse
        self._may_be_minified = may_be_minified

    def extract(self, source: bytes) -> Extraction[CodeFacts]:
        recorder = Recorder(wiring_for(self._language, source))
        try:
            text = self._decode(source)
        except (SyntaxError, ValueError, LookupError) as error:
            recorder.problems.append(
                ("encoding", f"The file is not in the encoding that it states: {error}.", 1)
            )
            text = decode_utf8(source)
        source = text.encode(errors="replace")
        is_bundle = self._may_be_minified and is_minified(source)
        if is_bundle:
            recorder.problems.append(("minified", "The file is a minified bundle, so it was skipped.", 1))
            recorder.file_marks.add(Mark.GENERATED)
        parser = Parser(self._loaded_grammar)  # One each time, since threads cannot share a parser.
        root = self._parse(parser, b"" if is_bundle else source)
        self._walk(source, recorder, parser, root)
        return assemble(recorder, self._language, self._lexicon, source, root)

    def resolver(self, project: Project) -> Resolver[Any]:
        return self._resolver(project)

    @cached_property
    def _loaded_grammar(self) -> Language:
        return Language(self._grammar())
