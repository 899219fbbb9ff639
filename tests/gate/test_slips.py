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


def test_evidence_with_braces_guards_each_choice_and_the_name_as_it_is(case):
    guarded = ["runs/1.csv", "runs/1.json", "runs/1.{csv,json}"]
    settings = {"groundplan.toml": '[gate]\nevidence = ["runs/*.{csv,json}"]\n'}
    case.base(settings | dict.fromkeys([*guarded, "runs/1.txt"], "one\n"), allow=["**"])
    assert case.change({"runs/1.txt": "two\n"}).outcome() == (0,)
    for path in guarded:
        assert case.change({path: "two\n"}).outcome() == (4, "evidence-changed")


def test_braces_with_too_many_choices_are_refused():
    with pytest.raises(InputError, match="over 1,000 choices"):
        from_toml(File("a.toml", b'evidence = ["%s"]' % (b"{a,b}" * 40)), Settings)
