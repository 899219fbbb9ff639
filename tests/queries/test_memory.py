"""What a process remembers of a graph changes no answer, and is not read again."""

from random import Random

import pytest

from groundplan import Dependencies, Dependents, Groundplan, Impact, Tests
from groundplan.graph.sqlite.graph import SqliteGraph
from tests.shop import SHOP

SUITE = """
    import unittest
    from shop.tax import rate
    class Base(unittest.TestCase):
        def setUp(self):
            rate()
        def test_first(self): ...
    class Heir(Base):
        def test_second(self): ...
"""
# Enough for a walk to read whole files.
USERS = "from shop.tax import rate\n" + "".join(f"def use{n}():\n    rate()\n" for n in range(600))


@pytest.fixture
def shop(repo):
    repo.commit(SHOP | {"tests/test_suite.py": SUITE, "shop/users.py": USERS, "old.py": "def gone(): ...\n"})


def test_answers_are_the_same_in_any_order(repo, ask, shop):
    repo.commit(
        {"keeps.py": "from old import gone\nfrom shop.tax import rate\ndef keep():\n    gone(rate())\n"}
    )
    repo.commit({"old.py": None, "tests/test_suite.py": SUITE.replace("setUp", "prepare")})
    questions = [Impact(at="HEAD", limit=0), Tests(at="HEAD", limit=0), Dependencies("keep")]
    questions += [Impact(("rate",), limit=0), Tests(("rate",)), Dependents("rate", depth=0, limit=0)]
    alone = {question: ask(question) for question in questions}
    assert "keeps.py#keep" in [node.id for node in alone[questions[0]].affected]
    for seed in range(3):
        Random(seed).shuffle(questions)
        with Groundplan(repo.root) as plan:
            assert {question: plan.ask(question) for question in questions} == alone


def test_selection_does_not_read_again_the_classes_that_a_blast_radius_read(repo, shop, monkeypatch):
    asked, read = [], SqliteGraph.incoming

    def incoming(graph, ids, kinds):
        asked.extend((node_id, *kinds) for node_id in ids)
        return read(graph, ids, kinds)

    monkeypatch.setattr(SqliteGraph, "incoming", incoming)
    with Groundplan(repo.root) as plan:
        plan.ask(Impact(("rate",)))
        tests = plan.ask(Tests(("rate",))).tests
    assert "tests/test_suite.py#Heir.test_second" in [test.id for test in tests]
    assert asked.count(("tests/test_suite.py#Base", "inherits")) == 1
