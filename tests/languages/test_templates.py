import pytest

from groundplan import Dependents, Groundplan, Impact
from groundplan.model.limits import MAX_SOURCE_BYTES
from tests.languages.edges import Built


def gaps(repo, path, text):
    return {(gap.name, gap.line) for _, gap in Built(repo, {path: text}).gaps}


@pytest.mark.parametrize(
    ("path", "text", "names"),
    [
        ("a.html", "<img src='{{ user.avatar(size) }}'>", "avatar"),
        ("a.j2", "{{ price | money('a.b') }} {{ total() }} {{ f({'k': cart.tax}) }}", "money total f tax"),
        ("a.html", "{% if cart.is_empty %}{%- show_cart cart %}{% endif %}", "is_empty show_cart"),
        ("a.html", '{% extends "base.html" %} a.b() me@example.com @media 1.5', ""),
        ("templates/mail.txt", "{{ user.größe }}", "größe"),
        ("notes/mail.txt", "{{ user.name }}", ""),
        ("a.gohtml", "{{ range .Cart.Items }}", "Cart Items"),
        ("a.ejs", "<%= cart.total() %>", "total"),
        ("a.html", '<p th:text="${order.total}">', "total getTotal isTotal"),
        ("a.component.html", '<a (click)="save()" *ngIf="ready">{{ title }}</a>', "save ready title"),
        ("a.cshtml", "<p>@Model.Total me@example.com</p>", "Model Total"),
    ],
)
def test_what_a_template_names_is_an_unresolved_use(repo, path, text, names):
    assert gaps(repo, path, text) == {(name, 1) for name in names.split()}


def test_a_name_is_placed_at_its_first_line_however_the_file_was_saved(repo):
    text = "\ufeff<p>é</p>\r\n{{\r\n user.avatar }}\r\n{{ user.avatar }}"
    assert gaps(repo, "a.html", text) == {("avatar", 3)}


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_template_in_utf_16_is_read(repo, encoding):
    assert gaps(repo, "a.cshtml", "\ufeff<p>\r\n@Total".encode(encoding)) == {("Total", 2)}


def test_an_opener_that_is_never_closed_hides_nothing_after_it(repo):
    text = "{{ {% <% ${ " * 50_000 + "\n{{ user.avatar }}"
    assert gaps(repo, "a.html", text) == {("avatar", 2)}


def test_a_method_that_only_a_template_calls_is_not_said_to_be_unused(repo):
    model = "class User:\n    def avatar(self): ...\n    def unused(self): ...\n"
    repo.commit(
        {"a.py": model, "user.html": "<p>\n{{ user.avatar() }}", "big.html": " " * (MAX_SOURCE_BYTES + 1)}
    )
    with Groundplan(repo.root) as plan:
        used, unused = (plan.ask(Dependents(f"User.{name}")) for name in ("avatar", "unused"))
    assert [(unknown.path, unknown.line) for unknown in used.unknowns] == [("user.html", 2)]
    assert not unused.unknowns


def test_code_that_a_template_may_run_is_not_said_to_be_out_of_every_tests_reach(repo):
    model = "def size(): ...\nclass User:\n    def avatar(self): size()\n    def unused(self): ...\n"
    repo.commit({"a.py": model, "user.html": "<p>\n{{ user.avatar() }}"})
    with Groundplan(repo.root) as plan:
        untested = plan.ask(Impact(("size", "User.unused"))).untested
    assert {each.id: each.unknown and (each.unknown.path, each.unknown.line) for each in untested} == {
        "a.py#size": ("user.html", 2),
        "a.py#User.avatar": ("user.html", 2),
        "a.py#User.unused": None,
    }
