"""Fingerprints of code, which tell a changed symbol from a moved one, and of what a file offers."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from tree_sitter import Node
from xxhash import xxh3_64_intdigest

from groundplan.extractors.languages.shared.facts import Expression

Span = tuple[int, int]

_encode = msgspec.msgpack.Encoder().encode


class Lexicon(NamedTuple):
    """How to find comments and multi-line strings without visiting every node."""

    openers: re.Pattern[bytes]  # Matches wherever one may start.
    comments: frozenset[str]  # Node types.
    strings: frozenset[str]


def fingerprint_of(value: object) -> int:
    return xxh3_64_intdigest(_encode(value)) >> 1


def offer_fingerprint(table: Sequence[Expression], plain: object, roots: Sequence[int]) -> int:
    """Covers the expressions below `roots` by their shape, since their numbers shift with any edit."""
    reached = list(dict.fromkeys(roots))
    places = {number: place for place, number in enumerate(reached)}
    shape: list[object] = [plain, [places[root] for root in roots]]
    for number in reached:
        op, operands, text = table[number]
        shape += op, text, len(operands)
        for operand in operands:
            if operand not in places:
                places[operand] = len(reached)
                reached.append(operand)
            shape.append(places[operand])
    return fingerprint_of(shape)


class CodeHasher:
    def __init__(self, source: bytes, root: Node, lexicon: Lexicon) -> None:
        self._source = source
        self._comments: list[Span] = []
        self._strings: list[Span] = []
        position = 0
        while opener := lexicon.openers.search(source, position):
            position = opener.end()
            node = root.named_descendant_for_byte_range(opener.start(), position)
            if node and node.type in lexicon.comments:
                self._comments.append(node.byte_range)
                position = max(position, node.end_byte)
                continue
            if node and node.type not in lexicon.strings:
                node = node.parent
            if node and node.type in lexicon.strings:
                self._strings.append(node.byte_range)
                position = max(position, node.end_byte)

    def own_code(self, spans: Sequence[Span], nested: list[Span]) -> int:
        """The code in `spans`, less what is `nested`, comments, blank lines and trailing spaces."""
        source = self._source
        code: list[bytes] = []
        verbatim: list[bytes] = []
        for start, end in spans:
            cuts = _within(self._comments, start, end)
            if nested:
                cuts = sorted(cuts + _within(nested, start, end))
            cuts.append((end, end))
            for cut_start, cut_end in cuts:
                if cut_start > start and (piece := source[start:cut_start].rstrip()):
                    code.append(piece)
                    # Blank lines inside a string are part of its value.
                    for string_start, string_end in _within(self._strings, start, cut_start):
                        verbatim.append(source[string_start:string_end])
                if cut_end > start:
                    start = cut_end
        lines = filter(None, map(bytes.rstrip, b"".join(code).split(b"\n")))
        # 0 is kept for files that nothing reads.
        return fingerprint_of((b"\n".join(lines).lstrip(), verbatim)) or 1


def _within(spans: list[Span], start: int, end: int) -> list[Span]:
    return spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))]
