"""The policies that are attached to an agent's run, and fire when its turn ends."""

import os
from contextlib import suppress
from enum import StrEnum
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from groundplan.gate.approvals.deciding import decide
from groundplan.gate.approvals.events import EventKind, next_number
from groundplan.gate.approvals.inbox import Changes
from groundplan.gate.approvals.items import Item, Party, Ruling, State
from groundplan.gate.approvals.policies import Policies
from groundplan.gate.approvals.requests import inbox_of
from groundplan.gate.change import base_of, clone_of
from groundplan.gate.files import Shape, Text, converted
from groundplan.gate.ledger import MAIN_BRANCH, Documents
from groundplan.gate.mandate import Argument, Command, Mandate
from groundplan.gate.patterns import refuse_bad_patterns
from groundplan.graph.observations.store import NOT_COPIED, Records
from groundplan.graph.workspace import Workspace
from groundplan.model.errors import InputError
from groundplan.model.limits import MAX_WAIT_SECONDS
from groundplan.repository.commit_files import CommitFiles
from groundplan.repository.git import Git

DEFAULT_SECONDS = 900
DEFAULT_ROUNDS = 3

_ATTACHED = f"attached-policy{NOT_COPIED}"


class Terms(Shape, frozen=True):
    command: Command | None = None
    judge: Command | None = None
    mandate: Text | None = None
    base: Text | None = None
    run: Text | None = None
    paths: tuple[Text, ...] = ()
    message: Argument | None = None
    timeout: Annotated[float, Meta(gt=0, le=MAX_WAIT_SECONDS)] = DEFAULT_SECONDS
    max_rounds: Annotated[int, Meta(ge=0)] = DEFAULT_ROUNDS

    def __post_init__(self) -> None:
        if sum(map(bool, (self.command, self.judge, self.mandate))) != 1:
            raise ValueError("give exactly one of a command, a mandate and a judge")
        if bool(self.paths) != bool(self.message and self.message.strip()):
            raise ValueError("a commit needs both paths and a message")
        refuse_bad_patterns("paths", self.paths)


class Standing(StrEnum):
    ATTACHED = "attached"
    RED = "red"
    GREEN = "green"
    AWAITING_ACK = "awaiting-ack"
    COMMITTED = "committed"
    REFUSED = "refused"


class Attachment(Struct, frozen=True):
    id: str
    work_tree: str
    terms: Terms
    attached_by: str
    state: Standing = Standing.ATTACHED
    detail: str = ""
    rounds: int = 0  # How often the agent was sent back since it last had a prompt.
    item: str | None = None  # The commit in the inbox.


def terms_of(**values: object) -> Terms:
    return converted(
        "the policy", {name: value for name, value in values.items() if value is not None}, Terms
    )


def attach(workspace: Workspace, terms: Terms, by: Party, *, any_judge: bool) -> Attachment:
    """It replaces the policy of the same work tree and run."""
    git = clone_of(workspace)
    if git.root is None:
        raise InputError("a policy is attached to a work tree, and there is none here")
    if listed := terms.command or (None if any_judge else terms.judge):
        Policies(workspace, terms.base).refuse_unlisted(listed)
    if terms.mandate:
        found = Documents(CommitFiles(git, base_commit(git, terms))).mandate(terms.mandate)
        if not isinstance(found, Mandate):
            base = terms.base or MAIN_BRANCH
            raise InputError(f"on {base}, the mandate {terms.mandate} is not in force, as {found.reason}")
    clone = _clone_id(git) or _new_clone_id(git)

    def work(changes: Changes) -> Attachment:
        for old in _of_clone(changes.transaction, clone):
            if (old.work_tree, old.terms.run) == (str(git.root), terms.run):
                _remove(changes, clone, old, by)
        new = Attachment(f"p{next_number(changes.transaction, 'policies')}", str(git.root), terms, by.name)
        changes.transaction.put(_ATTACHED, {f"{clone}/{new.id}": msgspec.json.encode(new)})
        changes.log(EventKind.ATTACHED, new.id, by)
        return new

    return inbox_of(workspace).change(work)


def detach(workspace: Workspace, policy_id: str, by: Party) -> Attachment:
    shown, clone = attachment(workspace, policy_id), _clone_id(clone_of(workspace))

    def work(changes: Changes) -> None:
        for old in _of_clone(changes.transaction, clone):
            if old.id == policy_id:
                _remove(changes, clone, old, by)

    inbox_of(workspace).change(work)
    return shown


def acknowledge(workspace: Workspace, policy_id: str | None, by: Party) -> Item:
    """Approves the policy's commit. Without an id, that of the only policy that waits."""
    if policy_id is None:
        waiting = [each.id for each in attachments(workspace) if each.state is Standing.AWAITING_ACK]
        if len(waiting) != 1:
            raise InputError(f"name one of {', '.join(waiting)}" if waiting else "no policy is awaiting-ack")
        policy_id = waiting[0]
    found = attachment(workspace, policy_id)
    if found.state is not Standing.AWAITING_ACK or found.item is None:
        raise InputError(f"{found.id} is {found.state}, so there is nothing to acknowledge")
    return decide(workspace, found.item, Ruling(True, by))


def attachments(workspace: Workspace) -> list[Attachment]:
    """Those of this clone's work trees, oldest first. The state of one with a commit is its item's."""
    clone = workspace.git and _clone_id(workspace.git)
    if not clone:
        return []
    inbox = inbox_of(workspace)
    found = _of_clone(inbox.records, clone)
    items = {item.id: item for item in inbox.items([each.item for each in found if each.item])}
    return [_following(each, items[each.item]) if each.item in items else each for each in found]


def attachment(workspace: Workspace, policy_id: str) -> Attachment:
    for each in attachments(workspace):
        if each.id == policy_id:
            return each
    raise InputError(f"no policy {policy_id[:40]!a} is attached here; `groundplan policy list` shows them")


def update(changes: Changes, git: Git, new: Attachment) -> bool:
    """Withdraws its earlier commit. False if it has been detached."""
    key = f"{_clone_id(git)}/{new.id}"
    for stored in changes.transaction.get(_ATTACHED, [key]).values():
        if item := msgspec.json.decode(stored, type=Attachment).item:
            changes.withdraw(item, "the agent went on working")
        changes.transaction.put(_ATTACHED, {key: msgspec.json.encode(new)})
        return True
    return False


def base_commit(git: Git, terms: Terms) -> str:
    base = base_of(git, terms.base)
    if base is None:
        raise InputError("there is no origin/HEAD, main or master here; name the base branch with --base")
    return base


def _following(attached: Attachment, item: Item) -> Attachment:
    if item.state is State.PENDING:
        return attached
    state = Standing.COMMITTED if item.state is State.DONE else Standing.REFUSED
    decided = f"{item.state} by {item.decision.by}: {item.decision.note}" if item.decision else ""
    return replace(attached, state=state, detail=item.outcome or decided.rstrip(": "))


def _remove(changes: Changes, clone: str, old: Attachment, by: Party) -> None:
    if old.item:
        changes.withdraw(old.item, "its policy was detached")
    changes.transaction.delete(_ATTACHED, [f"{clone}/{old.id}"])
    changes.log(EventKind.DETACHED, old.id, by)


def _of_clone(records: Records, clone: str) -> list[Attachment]:
    found = [
        msgspec.json.decode(value, type=Attachment) for value in records.scan(_ATTACHED, f"{clone}/").values()
    ]
    return sorted(found, key=lambda each: int(each.id[1:]))


def _clone_id(git: Git) -> str:
    """Clones on two machines may share a store and a path."""
    with suppress(FileNotFoundError):
        return (git.own_folder / "clone-id").read_text()
    return ""


def _new_clone_id(git: Git) -> str:
    git.own_folder.mkdir(exist_ok=True)
    with suppress(FileExistsError), (git.own_folder / "clone-id").open("x") as file:
        file.write(os.urandom(8).hex())
    return _clone_id(git)
