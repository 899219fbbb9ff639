"""The violations that a project has accepted for now, each known by its rule's id and its nodes."""

import json

import msgspec

from groundplan.model.errors import InputError
from groundplan.model.slips import explained
from groundplan.queries.rules.judging import Judged
from groundplan.queries.rules.rule import Key
from groundplan.queries.rules.scene import Scene
from groundplan.repository.configuration import CONFIGURATION_PATH

BASELINE_PATH = ".groundplan/baseline.json"

Accepted = set[tuple[str, Key]]


def read_baseline(scene: Scene) -> Accepted:
    source = scene.read([BASELINE_PATH]).get(BASELINE_PATH, b"{}")
    try:
        text = source.decode("utf-8-sig")
        by_rule = msgspec.json.decode(text, type=dict[str, list[Key]])
    except UnicodeDecodeError:
        raise InputError(f"{BASELINE_PATH} is malformed (it is not UTF-8); save it as UTF-8.") from None
    except msgspec.DecodeError as error:
        cause = _syntax_mistake(text) or error
        raise InputError(f"{BASELINE_PATH} is malformed ({cause}); mend it, or delete it.") from None
    return {(rule, nodes) for rule, entries in by_rule.items() for nodes in entries}


def _syntax_mistake(text: str) -> str | None:
    """msgspec names a byte, and json a line."""
    try:
        json.loads(text)
    except (ValueError, RecursionError) as error:
        return explained(str(error), text)
    return None


def entries_for(judged: Judged) -> Accepted:
    return {(entry.rule.id, nodes) for entry, judgement in judged for nodes in judgement.violations}


def stale_entries(accepted: Accepted, judged: Judged, rules_path: str) -> Accepted:
    """What a rule could not see this time may still be there, and so may the rules of another file."""
    is_decided = {entry.rule.id: not (found.unread or found.unknowns) for entry, found in judged}
    has_all_rules = rules_path == CONFIGURATION_PATH
    return {entry for entry in accepted - entries_for(judged) if is_decided.get(entry[0], has_all_rules)}


def baseline_text(accepted: Accepted) -> str:
    """One entry a line, so that a change to it reads well and merges."""
    by_rule: dict[str, list[str]] = {}
    for rule, nodes in sorted(accepted):
        by_rule.setdefault(rule, []).append(f"\n    {json.dumps(nodes, ensure_ascii=False)}")
    rules = [f"\n  {json.dumps(rule)}: [{','.join(lines)}\n  ]" for rule, lines in by_rule.items()]
    return f"{{{','.join(rules)}\n}}\n"
