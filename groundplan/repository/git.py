"""One clone, read through git's plumbing. Nothing here runs its code or writes to its work tree."""

import os
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from groundplan.model.errors import InputError
from groundplan.repository.blobs import Blobs
from groundplan.repository.edits import Edits, read_edits
from groundplan.repository.naming import name_from_url
from groundplan.repository.process import GitCommand, GitFailedError, decode
from groundplan.repository.settings import Settings
from groundplan.repository.status import Status, StatusRun
from groundplan.repository.tree import Tree, parse_tree

DEFAULT_BRANCHES = (
    "refs/remotes/origin/HEAD",
    "refs/heads/main",
    "refs/heads/master",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
)
_OBJECT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_MAX_REVISION_LENGTH = 4096


class UnknownRevisionError(InputError):
    """The clone has no such commit."""


class Commit(NamedTuple):
    id: str
    parents: tuple[str, ...]
    committed_at: int
    subject: str


def is_object_id(revision: str) -> bool:
    return _OBJECT_ID.fullmatch(revision) is not None


class Git:
    is_mirror = False

    def __init__(self, directory: Path) -> None:
        if not directory.is_dir():
            raise InputError(f"{directory} is not a folder; pass -C with the folder of a git repository.")
        directory = directory.resolve()
        command = GitCommand(directory)
        self._settings = Settings(command)
        try:
            self._algorithm, self.root, self._git_dir, common_dir = _locate(command)
        finally:
            self._settings.wait()
        self.own_folder = common_dir / "groundplan"
        self._own_paths: list[bytes] = []
        self._early_status: list[StatusRun] = []
        work_tree = (f"--work-tree={self.root}",) if self.root else ()
        self._command = GitCommand(
            self.root or self._git_dir,
            (f"--git-dir={self._git_dir}", *work_tree),
            self._settings.without_filters(),
        )

    @property
    def command(self) -> GitCommand:
        return self._command

    def overlook(self, files: Collection[Path]) -> None:
        """They are groundplan's own, and never count as edits even if they lie in the work tree."""
        if root := self.root:
            self._own_paths += [bytes(file.relative_to(root)) for file in files if file.is_relative_to(root)]

    def start_status(self) -> None:
        """Let git work out the next `status` in the meantime."""
        if self.root:
            self._early_status.append(self._status_run())

    def name(self) -> str:
        """The origin's normalised URL, else the root commit."""
        return name_from_url(self._settings.origin) or self._root_commit()

    def commit_id(self, revision: str) -> str:
        found = ""
        if revision.isprintable() and len(revision) <= _MAX_REVISION_LENGTH:
            # A search of commit messages would take the suffix for part of its pattern.
            name = revision if revision.startswith(":/") else f"{revision}^{{commit}}"
            with suppress(GitFailedError):
                found = decode(self._command.run("rev-parse", "--verify", "--end-of-options", name)).strip()
        if is_object_id(found):
            return found
        if revision == "HEAD":
            raise self._no_commits()
        raise UnknownRevisionError(f"unknown revision {revision[:200]!r}; {self._cure_for(revision)}.")

    def _cure_for(self, revision: str) -> str:
        if ".." in revision and not revision.startswith(":/"):
            return "name one commit here, and not a range"
        remote = f"refs/remotes/origin/{revision}\n"
        if remote in decode(self._command.run("for-each-ref", "--format=%(refname)", "refs/remotes/origin")):
            return f"this clone has it only as origin/{revision}"
        return f"check its spelling, or run `git fetch{' --unshallow' if self._is_shallow() else ''}`"

    def has_commit(self, commit_id: str) -> bool:
        # Asked in any other way, a partial clone would fetch it.
        arguments = (
            "--missing=allow-any",
            "--ignore-missing",
            "--no-walk",
            "--end-of-options",
            commit_id,
            "--",
        )
        return bool(self._command.run("rev-list", *arguments))

    def not_behind(self, commit_id: str, others: Collection[str]) -> set[str]:
        """Those of the other commits that are here, and are no ancestors of this one."""
        if not self.has_commit(commit_id):
            return set()
        options = "--missing=allow-any", "--ignore-missing", "--end-of-options"
        listing = self._command.run("rev-list", *options, *others, f"^{commit_id}", "--")
        return set(listing.decode().split()).intersection(others)

    def commits(self, revisions: str) -> list[Commit]:
        """The commit REV, or those of the range A..B with parents first."""
        start, is_range, end = revisions.partition("..")
        if not is_range:
            return [self.commit(self.commit_id(revisions))]
        if end.startswith("."):
            raise InputError(f"{revisions!r} is not a range that can be indexed; write it as A..B.")
        excluded, included = self.commit_id(start or "HEAD"), self.commit_id(end or "HEAD")
        return self._log("--topo-order", "--reverse", included, f"^{excluded}")

    def commit(self, commit_id: str) -> Commit:
        return self._log("--no-walk", "--end-of-options", commit_id)[0]

    def latest(self, commit_id: str, most: int) -> list[Commit]:
        """The commit and its ancestors, newest first."""
        return self._log(f"--max-count={most}", "--end-of-options", commit_id)

    def merge_base(self, base: str, head: str) -> str:
        found = self._command.run("merge-base", self.commit_id(base), self.commit_id(head), accept=(0, 1))
        if found:
            return found.decode().strip()
        if self._is_shallow():
            raise InputError(
                f"this shallow clone has no merge base of {base} and {head}; run `git fetch --unshallow`."
            )
        raise InputError(f"{base} and {head} have no merge base; name a base that shares their history.")

    def default_tip(self) -> str | None:
        """The newest commit of the default branch."""
        listing = self._command.run("for-each-ref", "--format=%(refname) %(objectname)", *DEFAULT_BRANCHES)
        tips = dict(line.split(" ") for line in decode(listing).split("\n")[:-1])
        return next((tips[branch] for branch in DEFAULT_BRANCHES if branch in tips), None)

    def tree(self, commit_id: str) -> Tree:
        return self.start_tree(commit_id)()

    def start_tree(self, commit_id: str) -> Callable[[], Tree]:
        """Git lists it in the meantime."""
        listing = self._command.start("ls-tree", "-rz", "--full-tree", "--end-of-options", commit_id)
        output = listing.output_later()
        return lambda: parse_tree(output())

    def blobs(self, commit_id: str) -> Blobs:
        return Blobs(self._command, commit_id, self._settings.promisor)

    def status(self) -> tuple[str, Status]:
        """HEAD, and the paths that may differ from it. A bare repository has none."""
        if self.root is None:
            head = self.commit_id("HEAD")
            return head, Status(head, {})
        status = (self._early_status.pop() if self._early_status else self._status_run()).result()
        if status.head is None:
            raise self._no_commits()
        for path in self._own_paths:
            status.differences.pop(path, None)
        return status.head, status

    def edits(self, status: Status, keep_in: Path | None = None) -> Edits:
        return read_edits(self._command, status, self._algorithm, keep_in)

    def uncommitted_paths(self) -> list[str]:
        return sorted(self.edits(self.status()[1]))

    def _status_run(self) -> StatusRun:
        return StatusRun(self._command, self._git_dir / "index", self._git_dir / "groundplan")

    def _log(self, *selection: str) -> list[Commit]:
        listing = self._command.run(
            "rev-list", "--encoding=UTF-8", "--format=%H%x00%P%x00%ct%x00%s", *selection, "--"
        )
        records = (line.split("\0", 3) for line in decode(listing).split("\n") if "\0" in line)
        return [
            Commit(commit_id, tuple(parents.split()), int(time or 0), subject)
            for commit_id, parents, time, subject in records
        ]

    def _root_commit(self) -> str:
        """Remembered, because finding it walks the whole history."""
        memo = self.own_folder / "root-commit"
        with suppress(OSError):
            if is_object_id(remembered := decode(memo.read_bytes())):
                return remembered
        head = self.commit_id("HEAD")
        root = self._command.run("rev-list", "--first-parent", "--max-parents=0", head, "--").strip()
        with suppress(OSError):
            self.own_folder.mkdir(exist_ok=True)
            memo.write_bytes(root)
        return root.decode()

    def _is_shallow(self) -> bool:
        return self._command.run("rev-parse", "--is-shallow-repository").strip() == b"true"

    def _no_commits(self) -> InputError:
        return InputError(f"{self._command.directory} has no commits yet; make one with `git commit`.")


def _locate(command: GitCommand) -> tuple[str, Path | None, Path, Path]:
    """The hash algorithm, the work tree if there is one, and the private and common git folders."""
    output = command.run(
        *("rev-parse", "--show-object-format", "--is-inside-work-tree", "--git-common-dir"),
        *("--absolute-git-dir", "--show-cdup"),
    )
    algorithm, inside, *paths = os.fsdecode(output).split("\n")[:-1]
    root = (command.directory / paths.pop()).resolve() if inside == "true" else None
    if len(paths) != 2:
        # A line break in a folder's name makes the list ambiguous.
        options = "--git-common-dir", "--absolute-git-dir"
        paths = [os.fsdecode(command.run("rev-parse", option)[:-1]) for option in options]
    return algorithm, root, Path(paths[1]), (command.directory / paths[0]).resolve()
