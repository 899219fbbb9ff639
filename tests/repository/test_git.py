import os
import shutil

import pytest

from groundplan.model.errors import InputError
from groundplan.repository.git import Git
from groundplan.repository.naming import name_from_url


def refusal(action):
    with pytest.raises(InputError) as caught:
        action()
    message = str(caught.value)
    assert "\n" not in message
    return message


@pytest.mark.parametrize(
    "url",
    [
        "https://example.com/shop/cart.git",
        "https://user:s3cret@example.com/shop/cart",
        "https://user:s3/c@ret@example.com/shop/cart",
        "https://Example.com:8443/shop/cart.git/",
        "https://example.com/shop/cart.git?token=s3cret",
        "ssh://git@example.com:22/shop/cart.git",
        "git@example.com:shop/cart.git",
        "example.com:/shop/cart",
    ],
)
def test_every_spelling_of_a_url_gives_one_name_without_credentials(url):
    assert name_from_url(url) == "example.com/shop/cart"


@pytest.mark.parametrize("url", ["/srv/git/cart.git", "file:///srv/git/cart", "/srv/git/cart/.git"])
def test_a_local_origin_is_named_by_its_path(url):
    assert name_from_url(url) == "/srv/git/cart"


def test_the_name_is_the_root_commit_until_there_is_an_origin(repo):
    root = repo.commit({"a.py": ""})
    repo.commit({"b.py": ""})
    assert Git(repo.root).name() == Git(repo.root).name() == root
    repo.git("remote", "add", "origin", "git@example.com:shop/cart.git")
    assert Git(repo.root).name() == "example.com/shop/cart"


def test_a_folder_outside_any_repository_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    assert "not a git repository; run `git init`" in refusal(lambda: Git(tmp_path))
    assert "is not a folder" in refusal(lambda: Git(tmp_path / "absent"))


def test_a_repository_with_no_commits_is_refused(repo):
    git = Git(repo.root)
    for action in (git.name, git.status, lambda: git.commits("HEAD")):
        assert "no commits yet; make one with `git commit`" in refusal(action)


def test_missing_git_is_named(repo, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "git is not on PATH; install git" in refusal(lambda: Git(repo.root))


def test_dubious_ownership_gives_the_command_that_cures_it(repo, monkeypatch):
    repo.commit()
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    message = refusal(lambda: Git(repo.root))
    assert "dubious ownership" in message
    assert message.endswith(f"git config --global --add safe.directory {repo.root}")


@pytest.mark.parametrize(
    "revision",
    ["nope", "", "--all", "--output=x", "-h", "^HEAD", "HEAD:a.py", "HEAD\nHEAD", "a\0b", "x" * 200_000],
    ids=lambda revision: ascii(revision[:12]),
)
def test_what_is_not_a_commit_is_an_unknown_revision(repo, revision):
    repo.commit({"a.py": ""})
    assert "unknown revision" in refusal(lambda: Git(repo.root).commit_id(revision))
    assert repo.git("status", "--porcelain") == ""


def test_a_branch_that_only_the_origin_has_is_named_as_it_must_be_written(repo):
    repo.git("update-ref", "refs/remotes/origin/topic", repo.commit())
    assert refusal(lambda: Git(repo.root).commit_id("topic")).endswith("only as origin/topic.")
    assert "git fetch" in refusal(lambda: Git(repo.root).commit_id("top"))


def test_tags_branches_prefixes_and_message_searches_name_commits(repo):
    first = repo.commit({"main": ""}, "the first")
    repo.git("tag", "--annotate", "--message", "release", "v1")
    second = repo.commit()
    git = Git(repo.root)
    assert {git.commit_id(name) for name in ("v1", "main~1", first[:8], ":/the first")} == {first}
    assert git.commit_id("main") == second


def test_a_range_lists_parents_before_children(repo):
    start = repo.commit()
    repo.git("switch", "--quiet", "--create", "side")
    side = repo.commit({"b": ""}, "café: side")
    repo.git("switch", "--quiet", "main")
    main = repo.commit({"a": ""})
    repo.git("merge", "--quiet", "--no-edit", "side")
    git = Git(repo.root)
    *earlier, merge = git.commits(f"{start}..")
    assert {commit.id: commit.subject for commit in earlier} == {side: "café: side", main: "change"}
    assert merge.parents == (main, side)
    assert merge.committed_at == int(repo.git("log", "-1", "--format=%ct"))
    assert git.commits("HEAD..HEAD") == []
    assert "write it as A..B" in refusal(lambda: git.commits("main...side"))


def test_a_shallow_clone_with_no_merge_base_says_how_to_deepen_it(repo, tmp_path):
    fork = repo.commit()
    repo.git("switch", "--quiet", "--create", "side")
    repo.commit({"b": ""})
    repo.git("switch", "--quiet", "main")
    repo.commit({"a": ""})
    assert Git(repo.root).merge_base("side", "main") == fork
    repo.git("clone", "--quiet", "--depth=1", "--no-single-branch", repo.root.as_uri(), tmp_path / "shallow")
    message = refusal(lambda: Git(tmp_path / "shallow").merge_base("origin/side", "HEAD"))
    assert "shallow clone has no merge base" in message
    assert "git fetch --unshallow" in message


def test_unrelated_histories_have_no_merge_base(repo):
    repo.commit(message="one")
    repo.git("switch", "--quiet", "--orphan", "other")
    repo.commit(message="two")
    assert "have no merge base" in refusal(lambda: Git(repo.root).merge_base("main", "other"))


def test_the_default_branch_is_the_origins_else_main(repo, tmp_path):
    on_main = repo.commit()
    repo.git("switch", "--quiet", "--create", "trunk")
    on_trunk = repo.commit()
    assert Git(repo.root).default_tip() == on_main
    repo.git("clone", "--quiet", ".", tmp_path / "clone")
    assert Git(tmp_path / "clone").default_tip() == on_trunk
    repo.git("branch", "--delete", "main")
    assert Git(repo.root).default_tip() is None


@pytest.mark.parametrize("folder", ["with space", "line\nbreak", "colon:é", os.fsdecode(b"caf\xe9")])
def test_a_clone_is_found_from_a_subfolder_whatever_it_is_called(repo, tmp_path, folder):
    repo.commit({"pkg/deep/a.py": ""})
    root = shutil.move(repo.root, tmp_path / folder)
    (root / "top.py").touch()
    git = Git(root / "pkg" / "deep")
    assert (git.root, git.own_folder) == (root, root / ".git" / "groundplan")
    assert git.uncommitted_paths() == ["top.py"]
