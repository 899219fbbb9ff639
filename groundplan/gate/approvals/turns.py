"""Running an attached policy's gate at the end of a turn."""

import shlex
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from groundplan.gate.approvals.attachments import (
    Attachment,
    Standing,
    Terms,
    attachments,
    base_commit,
    update,
)
from groundplan.gate.approvals.events import EventKind
from groundplan.gate.approvals.inbox import GROUNDPLAN, Changes
from groundplan.gate.approvals.items import Call, Party
from groundplan.gate.approvals.policies import Policies
from groundplan.gate.approvals.requests import inbox_of, own_call, work_tree_at
from groundplan.gate.approvals.staging import Content, Staged, content_of, patch_of, trial_commit
from groundplan.gate.patterns import PathSet
from groundplan.gate.runner import Outcome, run_limited
from groundplan.graph.workspace import Workspace
from groundplan.model.errors import InputError
from groundplan.model.text import count, place
from groundplan.model.verdict import Result
from groundplan.repository.git import Git

_PASS, _FAIL = b"VERDICT: PASS", b"VERDICT: FAIL"
_SHOWN_BYTES = 2000
_SHOWN_FINDINGS = 20


class Turn(NamedTuple):
    policy: Attachment
    goes_on: bool  # Whether the agent is sent back to work.


class _Checked(NamedTuple):
    result: Result  # HOLD is red too, but more work would not mend it.
    detail: str


def end_turn(workspace: Workspace, folder: str, agent: Party, *, was_sent_back: bool) -> Turn | None:
    """None if no policy is attached. One for this run goes before one for any run."""
    attached = [each for each in attachments(workspace) if each.terms.run in (None, agent.run)]
    git = workspace.git and (work_tree_at(workspace.git, folder) or workspace.git) if attached else None
    attached = [each for each in attached if git and each.work_tree == str(git.root)]
    if not (git and attached):
        return None
    policy, inbox = max(attached, key=lambda each: each.terms.run is not None), inbox_of(workspace)
    # If this process is ended, the last turn's green must not stand.
    rounds = policy.rounds if was_sent_back else 0
    policy = replace(policy, state=Standing.ATTACHED, detail="", item=None, rounds=rounds)
    inbox.change(lambda changes: update(changes, git, policy))
    checked, commit = _fire(workspace, git, policy, agent)
    is_green = checked.result is Result.PASS
    goes_on = checked.result.rank > Result.HOLD.rank and rounds < policy.terms.max_rounds
    state = Standing.GREEN if is_green else Standing.RED

    def conclude(changes: Changes) -> Turn | None:
        ended = replace(policy, state=state, detail=checked.detail, rounds=rounds + goes_on)
        if not update(changes, git, ended):
            return None
        changes.log(EventKind(state), policy.id, GROUNDPLAN, checked.detail)
        if commit:
            ended = replace(ended, state=Standing.AWAITING_ACK, item=changes.submit(commit, agent).id)
            update(changes, git, ended)
        return Turn(ended, goes_on)

    return inbox.change(conclude)


def _fire(workspace: Workspace, git: Git, policy: Attachment, agent: Party) -> tuple[_Checked, Call | None]:
    terms = policy.terms
    listed = PathSet(terms.paths or ["."])
    try:
        content = content_of(git, listed)
        checked = _check(workspace, git, terms, content)
        if checked.result is not Result.PASS or not (terms.message and content.paths):
            return checked, None
        after = content_of(git, set(content.paths))
        if after != content:
            return _Checked(Result.FAIL, "the files to commit changed while the gate ran"), None
        left_out = tuple(sorted(set(git.uncommitted_paths()) - set(content.paths)))
    except InputError as error:
        return _Checked(Result.HOLD, str(error)), None
    staged = Staged(policy.id, terms.message.strip(), content.branch, content.parent, content.tree, left_out)
    call = own_call("commit", msgspec.to_builtins(staged))
    where = policy.work_tree
    return checked, replace(call, paths=content.paths, folder=where, work_tree=where, run=agent.run)


def _check(workspace: Workspace, git: Git, terms: Terms, content: Content) -> _Checked:
    if terms.mandate:
        return _mandate(workspace, terms.mandate, base_commit(git, terms), trial_commit(git, content))
    root, command = Path(git.command.directory), terms.command or terms.judge or ()
    if terms.command:
        Policies(workspace, terms.base).refuse_unlisted(command)
    outcome = run_limited(command, root, terms.timeout, patch_of(git, content) if terms.judge else b"")
    problem = _problem(outcome, terms)
    if problem is None:
        return _Checked(Result.PASS, f"`{shlex.join(command)}` passed")
    return _Checked(Result.FAIL, "\n".join([f"`{shlex.join(command)}` {problem}", *_ends(outcome)]))


def _problem(outcome: Outcome, terms: Terms) -> str | None:
    if outcome.exit_code is None:
        return f"did not end within {terms.timeout:g} seconds"
    if outcome.exit_code:
        return f"exited with {outcome.exit_code}"
    last_line = outcome.stdout.rstrip().rpartition(b"\n")[2]
    if terms.judge and last_line != _PASS:
        return f"said {_FAIL.decode()}" if last_line == _FAIL else "did not end with a verdict"
    return None


def _mandate(workspace: Workspace, mandate_id: str, base: str, head: str) -> _Checked:
    from groundplan.gate.judging import run_gate
    from groundplan.gate.submission import Submission

    run = run_gate(workspace, Submission(mandate_id, base, head))
    findings = [finding for finding in run.verdict.findings if finding.result is not Result.PASS]
    lines = [f"the gate of {mandate_id} says {run.verdict.result}, with {count(len(findings), 'finding')}"]
    lines += [f"{f.code} {place(f.path, f.line)}: {f.message}" for f in findings[:_SHOWN_FINDINGS]]
    lines += [text for check in run.checks if check.outcome.exit_code != 0 for text in _ends(check.outcome)]
    return _Checked(run.verdict.result, "\n".join(lines))


def _ends(outcome: Outcome) -> list[str]:
    streams = (outcome.stdout.strip(), outcome.stderr.strip())
    return [stream[-_SHOWN_BYTES:].decode(errors="replace") for stream in streams if stream]
