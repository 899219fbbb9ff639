"""The documents in force. Only a merge puts one in force, and only a later merge ends it."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import cached_property

from msgspec import Struct

from groundplan.gate.files import File, converted, from_toml
from groundplan.gate.mandate import MANDATES, Mandate, Names, mandate_path, read_mandate
from groundplan.gate.patterns import OWN_FOLDER, plain_path
from groundplan.model.errors import InputError
from groundplan.model.knowledge import Unknown
from groundplan.model.limits import MAX_GATE_FILE_BYTES
from groundplan.repository.commit_files import CommitFiles
from groundplan.repository.git import Git
from groundplan.repository.history import Touch, touches

MAIN_BRANCH = "the main branch, which is origin/HEAD if the clone has one"

_DOCUMENT = re.compile(rf"{re.escape(OWN_FOLDER)}/[^/]+/.+\.(?:toml|md)")
_FRONT_MATTER = re.compile(rb"(?:\xef\xbb\xbf)?---[ \t\r]*\n(.*?)^---", re.DOTALL | re.MULTILINE)


class _Heading(Struct):
    supersedes: Names | None = None


class Document(Struct, frozen=True):
    id: str
    kind: str  # Its folder, such as `mandates`.
    path: str
    merged: str  # The commit that brought it to the branch.
    superseded_by: tuple[str, ...]


class Ledger(Struct, frozen=True):
    commit: str
    documents: tuple[Document, ...]
    superseded: tuple[Document, ...]
    unknowns: tuple[Unknown, ...]


class Documents:
    """Those of one commit. History is read only where one names another."""

    def __init__(self, files: CommitFiles) -> None:
        self.files = files
        self.paths = sorted(filter(_DOCUMENT.fullmatch, files.versions))
        self.contents = files.read(self.paths, MAX_GATE_FILE_BYTES)
        self.unreadable: dict[str, str] = {}
        self._by_id: dict[str, list[str]] = {}
        for path in self.paths:
            self._by_id.setdefault(id_of(path), []).append(path)
        self._named_by: dict[str, set[str]] = {}
        for path in self.paths:
            for named in self._named_in(path):
                self._named_by.setdefault(named, set()).add(path)

    def ended_by(self, path: str) -> list[str]:
        """The documents that name it, and were merged no earlier than it."""
        return sorted(
            other
            for other in self._named_by.get(path, ())
            if other != path and self._touches[other][0].age <= self.arrival(path).age
        )

    def in_force(self, folder: str) -> list[str]:
        paths = (path for path in self.paths if posixpath.dirname(path) == folder and path.endswith(".toml"))
        return [path for path in paths if not self.ended_by(path)]

    def mandate(self, mandate_id: str) -> Mandate | Unknown:
        """The mandate if it is in force, or else why it is not."""
        path = mandate_path(mandate_id)
        for ending in self.ended_by(path):
            if ending in self.unreadable:
                return Unknown(
                    f"a document that cannot be read may supersede it: {self.unreadable[ending]}", path
                )
            return Unknown(f"it is superseded by {ending}", path)
        return read_mandate(self.files, mandate_id) or Unknown(self._why_absent(mandate_id), path)

    def _why_absent(self, mandate_id: str) -> str:
        near = get_close_matches(mandate_id, list(map(id_of, self.in_force(MANDATES))), 1)
        return "the base does not have it" + "".join(f"; did you mean {name!r}?" for name in near)

    def arrival(self, path: str) -> Touch:
        return next(touch for touch in self._touches[path] if touch.is_addition)

    @cached_property
    def _touches(self) -> dict[str, list[Touch]]:
        return touches(self.files.git, self.files.commit, OWN_FOLDER)

    def _named_in(self, path: str) -> Iterator[str]:
        try:
            if path not in self.contents:
                raise InputError(f"{path}: it is too large, or no regular file")
            written = _heading(File(path, self.contents[path])).supersedes or ()
            names = [written] if isinstance(written, str) else list(written)
        except InputError as error:
            self.unreadable[path] = str(error)
            # A slip of the pen must not bring back what the document was to end.
            tail = self.contents.get(path, b"").decode(errors="replace").partition("supersedes")[2]
            names = re.findall(r"[\w./-]+", tail)
        folder = posixpath.dirname(path)
        for name in map(plain_path, names):
            same_id = self._by_id.get(id_of(name) if name.endswith((".toml", ".md")) else name, [])
            if "/" in name:
                yield from (other for other in same_id if f"/{other}".endswith(f"/{name}"))
            else:
                yield from [other for other in same_id if posixpath.dirname(other) == folder] or same_id


def ledger(git: Git, revision: str | None = None) -> Ledger:
    """By default, of the main branch."""
    commit = git.commit_id(revision) if revision else git.default_tip()
    if commit is None:
        raise InputError("there is no origin/HEAD, main or master here; name the main branch with --at")
    found = Documents(CommitFiles(git, commit))
    listed = [
        Document(
            id_of(path), path.split("/")[1], path, found.arrival(path).commit, tuple(found.ended_by(path))
        )
        for path in found.paths
    ]
    return Ledger(
        commit=commit,
        documents=tuple(document for document in listed if not document.superseded_by),
        superseded=tuple(document for document in listed if document.superseded_by),
        unknowns=tuple(
            Unknown(why.removeprefix(f"{path}: "), path) for path, why in found.unreadable.items()
        ),
    )


def has_unmerged_documents(git: Git, merged: Ledger) -> bool:
    """Whether HEAD has one that the ledger lacks."""
    with suppress(InputError):  # HEAD may have no commit yet.
        paths = set(filter(_DOCUMENT.fullmatch, CommitFiles(git, git.commit_id("HEAD")).versions))
        return not paths <= {document.path for document in (*merged.documents, *merged.superseded)}
    return False


def id_of(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _heading(file: File) -> _Heading:
    if file.name.endswith(".toml"):
        return from_toml(file, _Heading)
    front = _FRONT_MATTER.match(file.content)
    if front is None:
        return _Heading()
    import yaml

    try:
        # This loader keeps `0007` a name, and builds nothing but texts, lists and mappings.
        values = yaml.load(front[1], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        raise InputError(f"{file.name}: its front matter is not valid YAML") from None
    names = values.get("supersedes") if isinstance(values, dict) else None
    if isinstance(names, dict) or not all(isinstance(name, str) for name in names or ()):
        raise InputError(f"{file.name}: supersedes: give a name, or a list of names")
    return converted(file.name, {"supersedes": names or None}, _Heading)
