import pytest

from groundplan.graph.sqlite.schema import FORMAT_VERSION
from groundplan.graph.sqlite.store import SqliteStore
from groundplan.graph.workspace import Workspace
from groundplan.model.errors import InputError, StoreUnavailableError
from tests.build.support import SHOP, sql, store_path


def assert_refused_and_untouched(path, message):
    before = path.read_bytes()
    with pytest.raises(InputError, match=message):
        SqliteStore(path)
    assert path.read_bytes() == before


def test_a_newer_format_is_refused(tmp_path):
    SqliteStore(tmp_path / "graph.db").close()
    sql(tmp_path / "graph.db", f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    assert_refused_and_untouched(tmp_path / "graph.db", "upgrade groundplan")


def test_another_programs_database_is_refused(tmp_path):
    sql(tmp_path / "orders.db", "CREATE TABLE orders (id)")
    assert_refused_and_untouched(tmp_path / "orders.db", "is not a groundplan store")


@pytest.mark.parametrize("text", ["x", "Some notes.\n" * 100], ids=["one byte", "text"])
def test_a_file_that_is_no_database_is_refused(tmp_path, text):
    (tmp_path / "notes").write_text(text)
    assert_refused_and_untouched(tmp_path / "notes", "is not a groundplan store")


def test_a_path_that_cannot_be_written_is_unavailable(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StoreUnavailableError, match="cannot use the store"):
        SqliteStore(tmp_path / "file" / "graph.db")


def test_a_truncated_store_is_reported_as_damaged(repo, workspace):
    repo.commit(SHOP)
    workspace.index()
    workspace.close()
    store_path(repo).write_bytes(store_path(repo).read_bytes()[:8192])
    with pytest.raises(StoreUnavailableError, match="is damaged; move it away"):
        workspace.graph()


def test_a_full_disk_is_reported_and_loses_nothing(repo, workspace):
    first = repo.commit(SHOP)
    workspace.index()
    connect = workspace.store.database._connect

    def with_no_room():
        db = connect()
        db.execute("PRAGMA max_page_count = 1")
        return db

    workspace.store.database.close()
    workspace.store.database._connect = with_no_room
    second = repo.commit({"big.py": "".join(f"def f{n}(): f{n + 1}()\n" for n in range(500))})
    with pytest.raises(StoreUnavailableError, match="disk is full"):
        workspace.index()
    workspace.close()
    assert [info.key for info in workspace.store.snapshots(workspace.repository)] == [first]
    assert workspace.graph().info.key == second


def test_an_unknown_scheme_is_refused_without_repeating_the_url(repo):
    repo.commit()
    with pytest.raises(InputError, match="no store speaks postgres://") as caught:
        Workspace(repo.root, "postgres://user:s3cret@localhost/db")
    assert "s3cret" not in str(caught.value)
