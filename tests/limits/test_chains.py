"""Up to its limit a chain is followed, and past it the graph is as docs/limits.md says."""

import pytest

from tests.contracts.support import GET_CART
from tests.contracts.test_http_clients import ME
from tests.languages.edges import EXPECTED_FROM, Built
from tests.limits import chains

METHOD, ROUTE = "a.py#A.goal", "http:api/GET /v1/goal"


def at_the_mark(repo, files):
    """The sure targets of the marked line, and the names of its unknowns."""
    built = Built(repo, files)
    (mark,) = (
        (path, number)
        for path, source in files.items()
        for number, line in enumerate(source.split("\n"), 1)
        if line.endswith("HERE")
    )
    kinds = {edge.kind for edge in built.edges}
    sure = {target for kind in kinds for target in built.targets_at(kind, *mark, EXPECTED_FROM)}
    return sure, {gap.name for path, gap in built.gaps if (path, gap.line) == mark}


def named(value):
    return getattr(value, "__name__", None)


@pytest.mark.parametrize(
    ("chain", "within", "past", "target", "unknown"),
    [
        (chains.values, 12, 13, METHOD, "goal"),
        (chains.ancestors, 200, 201, METHOD, "goal"),
        (chains.ancestors_beside_a_library, 200, 201, METHOD, "goal"),
        (chains.java_ancestors, 200, 201, "C.java#A.goal", "goal"),
        (chains.script_ancestors, 200, 201, "a.ts#A.goal", "goal"),
        (chains.expression_steps, 30, 61, METHOD, "goal"),
        (chains.lookups, 15, 16, "m0.py#goal", "goal"),
        (chains.tuple_places, 12, 13, METHOD, "goal"),
        (chains.condition_levels, 20, 21, METHOD, "goal"),
        (chains.jsdoc_type, 500, 501, "a.js#A.goal", "goal"),
        (chains.jsdoc_typedef, 500, 501, "a.js#A.goal", "goal"),
        (chains.extended_configurations, 200, 201, "b.ts#goal", "goal"),
        (chains.go_assignments, 8, 9, ME, "http:"),
        (chains.go_elements, 64, 65, ME, "http:"),
        (chains.string_length, 1000, 1001, ME, "http:"),
        (chains.joined_length, 19_000, 21_000, ME, "http:"),
        (chains.folding_steps, 19, 20, ME, "http:"),
        (chains.functions_entered, 4, 5, ME, "http:"),
        (chains.calls_entered, 2000, 2001, ME, "http:"),
        (chains.aliases, 45, 48, ME, "http:"),
        (chains.producer_aliases, 10, 100, "topic:goal", "topic:"),
        (chains.variable_length, 1000, 1001, ME, "http:"),
        (chains.docker_instruction, 20_000, 20_030, ME, "http:"),
        (chains.compose_extends, 8, 9, ME, "http:"),
        (chains.nested_members, 13, 100, ROUTE, "add_url_rule"),
        (chains.placeholders, 4, 5, "topic:goal", "topic:"),
        (chains.accessors, 3, 4, "topic:goal", "topic:"),
        (chains.caller_files, 32, 33, ME, "http:"),
        (chains.prefixes, 16, 17, ROUTE, "http:"),
        (chains.router_places, 16, 20, ROUTE, "http:"),
        (chains.groups, 23, 24, ROUTE, "http:"),
        (chains.django_chain, 38, 41, "table:goal", "table:"),
        (chains.sqlalchemy_chain, 38, 41, "table:goal", "table:"),
    ],
    ids=named,
)
def test_past_its_limit_a_sure_edge_becomes_an_unknown(repo, chain, within, past, target, unknown):
    assert target in at_the_mark(repo, chain(within))[0]
    sure, unknowns = at_the_mark(repo, chain(past))
    assert (target in sure, unknown in unknowns) == (False, True)


@pytest.mark.parametrize(
    ("chain", "within", "past", "unknown"),
    [
        (chains.table_callees, 4, 5, "<callback>"),
        (chains.texts, 16, 20, "http:"),
        (chains.router_caller_files, 32, 33, "http:"),
        (chains.helper_caller_files, 32, 33, "http:"),
        (chains.mounted_aliases, 10, 30, "http:"),
        (chains.inner_prefixes, 8, 9, "http:"),
        (chains.route_paths, 16, 20, "http:"),
        (chains.alternatives, 24, 25, "goal"),
        (chains.go_elided_types, 2, 9, "F"),
    ],
    ids=named,
)
def test_past_its_limit_an_answer_gains_an_unknown(repo, chain, within, past, unknown):
    assert unknown not in at_the_mark(repo, chain(within))[1]
    assert unknown in at_the_mark(repo, chain(past))[1]


@pytest.mark.parametrize(
    ("chain", "within", "past", "target"),
    [
        (chains.mounts, 8, 9, ROUTE),
        (chains.request_chain, 23, 24, "http:api/PUT /goal"),
        (chains.client_chain, 10, 30, "http:users/PUT /a"),
        (chains.option_aliases, 10, 60, "http:users/PUT /a"),
        (chains.proxies, 3, 4, ME),
    ],
    ids=named,
)
def test_past_its_limit_no_other_route_is_stated(repo, chain, within, past, target):
    assert target in at_the_mark(repo, chain(within))[0]
    sure, unknowns = at_the_mark(repo, chain(past))
    assert ([each for each in sure if each.startswith("http:")], "http:" in unknowns) == ([], True)


@pytest.mark.parametrize(
    ("chain", "length", "target"),
    [
        (chains.stub_wrappers, 60, GET_CART),
        (chains.stub_options, 60, GET_CART),
        (chains.spreads, 60, "http:users/PUT /a"),
        (chains.middleware, 6, ROUTE),
    ],
    ids=named,
)
def test_a_long_chain_of_wrappers_is_followed(repo, chain, length, target):
    assert target in at_the_mark(repo, chain(length))[0]


@pytest.mark.parametrize(("comments", "codes"), [(1, []), (19, []), (21, ["syntax-error"])])
def test_a_signature_after_many_comments_is_a_syntax_error(repo, comments, codes):
    assert [diagnostic.code for diagnostic in Built(repo, chains.comments(comments)).diagnostics] == codes


def test_what_is_cut_from_deeply_nested_type_arguments_is_an_unknown(repo):
    classes = "".join(f"class C{n}:\n    def goal(self): ...\n" for n in range(10))
    made = ", ".join(f"C{n}[int]()" for n in range(10))
    source = f"{classes}def f():\n    cube = [[[{made}]]]\n    cube[0][0][0].goal()  # HERE"
    sure, unknowns = at_the_mark(repo, {"a.py": source})
    assert "a.py#C0.goal" in sure and "a.py#C9.goal" not in sure
    assert unknowns == {"goal"}
