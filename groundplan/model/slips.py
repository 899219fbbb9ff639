"""Why a file is not JSON or TOML, where the parser's message points at something that looks right."""

import re
import unicodedata

# Word processors and chat windows put these in the place of spaces and quotes.
_LOOKALIKE = re.compile("[\u00a0\u2000-\u200d\u202f\u3000\ufeff\u2018\u2019\u201c\u201d]")
_PLACE = re.compile(r"line (\d{1,9}),? column (\d{1,9})")


def explained(message: str, text: str) -> str:
    """The message of `json` or `tomllib`, with the likely slip after it."""
    slip = _slip(message, text)
    return f"{message}; {slip}" if slip else message


def _slip(message: str, text: str) -> str | None:
    if not text.strip():
        return "the file is empty"
    if text.lstrip().startswith("```"):
        return "remove the Markdown fence around it"
    if re.search("^<{7} ", text, re.MULTILINE):
        return "it has a merge conflict to resolve"
    if "\r" in text and "\n" not in text:
        return "its lines end in CR alone, so save it with LF or CRLF"
    place = _PLACE.search(message)
    if place is None:
        return None
    start = sum(len(line) + 1 for line in text.split("\n")[: int(place[1]) - 1]) + int(place[2]) - 1
    before, rest = text[:start].rstrip(), text[start:]
    if lookalike := _LOOKALIKE.match(rest):
        return f"retype the {unicodedata.name(lookalike[0]).lower()} there"
    if rest.startswith(("//", "/*")):
        return "remove the comment there"
    return "remove the comma before it" if rest.startswith(("}", "]")) and before.endswith(",") else None
