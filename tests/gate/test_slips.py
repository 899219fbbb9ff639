"""Files as people and models save them."""

import pytest

from groundplan.gate.files import File, from_json, from_toml
from groundplan.gate.settings import Settings
from groundplan.model.errors import InputError


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "the file is empty"),
        ("```json\n{}\n```\n", "Markdown fence"),
        ('{\r\n"evidence": ["a",\r\n]}', "comma"),
        ("{\n  // Why.\n}", "remove the comment"),
        ("{\u201cevidence\u201d: []}", "retype the left double quotation mark"),
        ('{"evidence": [\n', r"\(char 15\)$"),
    ],
)
def test_a_slip_in_json_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        from_json(File("a.json", text.encode()), Settings)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("```toml\na = 1\n```\n", "Markdown fence"),
        ("a = 1\rb = 2\r", "CR alone"),
        ("\ufeffa = 1\r\nb =\u00a02\r\n", "retype the no-break space"),
        ("a = [", r"end of document\)$"),
    ],
)
def test_a_slip_in_toml_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        from_toml(File("a.toml", text.encode()), Settings)


def test_evidence_with_braces_is_refused_as_it_would_guard_nothing():
    with pytest.raises(InputError, match="list each choice"):
        from_toml(File("a.toml", b'evidence = ["results/*.{csv,json}"]'), Settings)
