"""A file of traces as a stream of batches. Only one batch is in memory at a time."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator

from xxhash import xxh3_128_hexdigest

from groundplan.extractors.traces.documents import TELLING_KEY, read_document, reading_json
from groundplan.extractors.traces.spans import Batch
from groundplan.extractors.uploads import TooLargeError, Upload, compression_of, unpacked
from groundplan.model.errors import InputError
from groundplan.model.limits import MAX_DOCUMENT_BYTES, MAX_TRACE_REQUEST_BYTES

_JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)*\{\s*["}]')
# A length, and then the start of protobuf, JSON, gzip or zstd. Empty requests may come first.
_FRAMED = re.compile(rb"(?:\0{4})*[\0-\x08]...(?:[\n{]|\x1f\x8b|\x28\xb5\x2f\xfd)", re.S)
_ONE_REQUEST = re.compile(rb"\n[\x80-\xff]{0,4}[\x01-\x7f]\n.*?\n\x0cservice\.name\x12", re.S)
# Within one document a comma would stand between these, and no string holds a line break.
_NEXT_DOCUMENT = re.compile(rb"\n[{\[]")
_LENGTH_BYTES = 4


def is_traces(head: bytes) -> bool:
    if _JSON.match(head):
        return bool(TELLING_KEY.search(head))
    return bool(_FRAMED.match(head) or _ONE_REQUEST.match(head))


def batches(file: Upload) -> Iterator[Batch]:
    head = file.head()
    is_json = bool(_JSON.match(head))
    if is_json:
        parts = _documents(file.chunks())
    elif _FRAMED.match(head):
        parts = _messages(file.chunks())
    else:
        parts = iter([("", b"".join(file.chunks(MAX_TRACE_REQUEST_BYTES)))])
    for place, data in parts:
        try:
            plain = b"".join(unpacked(data, MAX_TRACE_REQUEST_BYTES)) if compression_of(data) else data
            yield _batch(plain, is_json)
        except InputError as error:
            raise type(error)(f"{place}{error}") from None


def request_batch(body: bytes, *, is_json: bool) -> Batch:
    """The body of an OTLP export, in which unknown fields are to be ignored."""
    from groundplan.extractors.traces import otlp, otlp_json

    try:
        data = b"".join(unpacked(body, MAX_TRACE_REQUEST_BYTES))
        with reading_json():
            spans = otlp_json.read_otlp_json(data) if is_json and data else otlp.read_protobuf(data)
    except InputError as error:
        raise type(error)(f"the request cannot be read: {error}.") from None
    return Batch(xxh3_128_hexdigest(data), otlp_json.FORMAT if is_json else otlp.FORMAT, spans)


def _batch(data: bytes, is_json: bool) -> Batch:
    digest = xxh3_128_hexdigest(data)
    if is_json or data.startswith(b"{"):
        return Batch(digest, *read_document(data))
    from groundplan.extractors.traces import otlp

    return Batch(digest, otlp.FORMAT, otlp.read_protobuf(data))


def _documents(chunks: Iterable[bytes]) -> Iterator[tuple[str, bytes]]:
    """One document, JSON Lines, or indented documents one after another."""
    held, line = bytearray(), 1
    for chunk in chunks:
        start, searched = 0, max(0, len(held) - 1)
        held += chunk
        for end in [match.start() + 1 for match in _NEXT_DOCUMENT.finditer(held, searched)]:
            if _closes(held, start, end):
                yield f"at line {line:,}, ", _trimmed(held[start:end])
                line += held.count(b"\n", start, end)
                start = end
        del held[:start]
        if len(held) > MAX_DOCUMENT_BYTES:
            raise TooLargeError(f"it has a document of more than {MAX_DOCUMENT_BYTES >> 20} MiB; split it")
    yield f"at line {line:,}, " if line > 1 else "", _trimmed(held)


def _closes(text: bytearray, start: int, end: int) -> bool:
    while end > start and text[end - 1] in b" \t\r\n":
        end -= 1
    return end > start and text[end - 1] in b"}]"


def _trimmed(document: bytearray) -> bytes:
    return bytes(document).removeprefix(BOM_UTF8).strip()


def _messages(chunks: Iterable[bytes]) -> Iterator[tuple[str, bytes]]:
    """Each follows its length, and may be compressed on its own."""
    held, number = bytearray(), 1
    for chunk in chunks:
        held += chunk
        while len(held) >= _LENGTH_BYTES:
            size = int.from_bytes(held[:_LENGTH_BYTES])
            if size > MAX_TRACE_REQUEST_BYTES:
                limit = MAX_TRACE_REQUEST_BYTES >> 20
                raise TooLargeError(f"message {number:,} is damaged, or larger than {limit} MiB")
            if len(held) < _LENGTH_BYTES + size:
                break
            message = bytes(memoryview(held)[_LENGTH_BYTES:][:size])
            del held[: _LENGTH_BYTES + size]
            if message:
                yield f"in message {number:,}, ", message
            number += 1
    if held:
        raise InputError(f"it is truncated in message {number:,}")
