"""Finds where code sends to a topic or receives from one, by one client library's table."""

import re
from collections.abc import Iterator

from groundplan.extractors.contracts.schemas.references import parsed
from groundplan.extractors.contracts.schemas.registration import DOCUMENTS
from groundplan.extractors.contracts.topics.asyncapi import addresses
from groundplan.extractors.contracts.topics.clients import ALL, RECEIVER, At, Client, Role, Site
from groundplan.extractors.contracts.topics.names import SCHEME, template_key, topic_contract, with_holes
from groundplan.extractors.contracts.topics.rabbitmq import DECLARATIONS
from groundplan.extractors.contracts.view.source import Call, Code
from groundplan.extractors.contracts.view.terms import Term
from groundplan.extractors.contracts.view.texts import HOLE, Text, Texts, hole, literal
from groundplan.extractors.languages.shared.facts import Op
from groundplan.extractors.languages.shared.values import Kind
from groundplan.extractors.yaml_documents import YamlError
from groundplan.model.confidence import Method

MAX_ACCESSORS = 4

# How the name of what was declared is read back: `result.method.queue`, `q.Name`, `ok.getQueue()`.
_ACCESSORS = frozenset("method queue exchange name Name QueueName getQueue getName".split())
_DEFAULT_EXCHANGE = frozenset(("default_exchange", "Empty"))
_RECORDS = frozenset(("ProducerRecord", "Message"))
_PATTERN = re.compile(r"^\^|[*\\]|#\{")
_DIRECT_REPLY = "amq.rabbitmq.reply-to"
_REPLY_ADDRESS = re.compile(r"(?i)reply_?to")


def find_messaging(client: Client, code: Code) -> None:
    names = {name for site in client.sites for name in site.calls.split()}
    if calls := list(code.calls_named(names)):
        _Messaging(client, code).find(calls)


class _Messaging:
    def __init__(self, client: Client, code: Code) -> None:
        self._client = client
        self._code = code
        self._is_imported = code.imports(*client.modules)
        self._bound: dict[object, Texts] = {}  # The exchanges that each queue is bound to in this file.

    def find(self, calls: list[Call]) -> None:
        found = [
            (site, call, method)
            for call in calls
            for site in self._client.sites
            if call.name in site.calls.split() and len(call.term.arguments) in site.arguments
            if (method := self._method(call))
        ]
        for site, call, method in sorted(found, key=lambda each: each[0].role is not Role.BINDS):
            for text in dict.fromkeys(self._topics(site, call)):
                self._state(site, call, text, method)

    def _method(self, call: Call) -> Method | None:
        """How the call is known to be the library's, if it is."""
        client, callee = self._client, call.callee
        if any(value.kind in (Kind.FUNCTION, Kind.CLASS) for value in callee.values):
            return None
        if any(map(client.has, callee.spellings())):
            return Method.FRAMEWORK
        if call.name in client.distinctive.split():
            # The one answer that no import on the trail accounts for, so the look-up must be on record.
            is_used = self._is_imported or self._code.project.announcers(client.key)
            return Method.FRAMEWORK if is_used else None
        holders = [step.name for step in call.receiver.trail()] if call.receiver else []
        if any(re.search(client.holders, name, re.IGNORECASE) for name in holders):
            is_foreign = any(value.kind == Kind.EXTERNAL and "." in value.name for value in callee.values)
            if self._is_imported and not (
                is_foreign and self._code.language in ("python", "typescript", "go")
            ):
                return Method.CONTRACT_HINT
        if self._is_imported and call.receiver and call.receiver.is_too_far:
            self._code.admit(call, SCHEME, f"`{call.name}` may use a topic: its receiver was not followed")
        return None

    def _topics(self, site: Site, call: Call) -> Iterator[Text]:
        terms = self._terms(call, site.topic)
        if not terms and not site.is_optional:
            yield from hole("it is not given by name here")
        for term in terms:
            if site.role is Role.SENDS and any(step.name in _RECORDS for step in term.trail()):
                continue  # The record names the topic where it is made.
            texts = self._names(term)
            queues = self._terms(call, site.queue) if site.queue else []
            if site.role is Role.BINDS:
                for key in (key for queue in queues for key in self._identities(queue)):
                    self._bound[key] = (*self._bound.get(key, ()), *texts)
            elif site.role is Role.RECEIVES:
                texts = (
                    *texts,
                    *(text for key in self._identities(term) for text in self._bound.get(key, ())),
                )
            elif any(not text.value for text in texts):
                texts = (*texts, *(text for queue in queues for text in self._names(queue)))
            yield from texts

    def _identities(self, queue: Term) -> list[object]:
        return [queue.key, *(text.value for text in self._names(queue) if text.is_whole and text.value)]

    def _terms(self, call: Call, at: At) -> list[Term]:
        if at.position == ALL:
            named = len(call.term.text.split(",")) if call.term.text else 0
            terms = call.term.arguments[: len(call.term.arguments) - named]
        else:
            given = (
                call.receiver if at.position == RECEIVER else call.argument(at.position, *at.names.split())
            )
            terms = [given] if given else []
        for names in at.fields:
            terms = [
                found
                for term in terms
                for item in term.elements()
                for found in item.field(*names.split()) or [item]
            ]
        return [item for term in terms for item in term.elements()]

    def _names(self, term: Term) -> Texts:
        """Only some of a function's callers can be found, so what they pass never settles a name."""
        flow = self._code.flow
        texts = self._read(term)
        if not all(text.is_whole for text in texts):
            texts = self._read(flow.local(term))
        if not all(text.is_whole for text in texts):
            texts += tuple(
                text for item in flow.outward(term).elements() for text in self._read(item) if text.is_whole
            )
        return texts

    def _read(self, term: Term) -> Texts:
        """An empty name is the default exchange, or a queue that is private to one connection."""
        if term.name in _DEFAULT_EXCHANGE or _REPLY_ADDRESS.search(term.name):
            return literal("")
        if declarations := _declarations(term, MAX_ACCESSORS):
            given = [call.argument(0, "queue", "name") for call in declarations]
            return tuple(text for name in given for text in (self._strings(name) if name else literal("")))
        return self._strings(term) or hole()

    def _strings(self, term: Term) -> Texts:
        fill = self._code.environment.placeholders
        texts = self._code.strings(term)
        return tuple(each for text in texts for each in (fill(text.value) if "${" in text.value else [text]))

    def _state(self, site: Site, call: Call, text: Text, method: Method) -> None:
        code = self._code
        name = text.value if text.is_whole else self._declared_address(text.value)
        if name == _DIRECT_REPLY:
            return
        if name and not _PATTERN.search(name):
            state = code.provides if site.role is Role.SENDS else code.consumes
            state(call.owner, topic_contract(name), method, call.line)
        elif text.value:
            verb = "sends to" if site.role is Role.SENDS else "receives from"
            reason = "it is a pattern" if name else text.reason or "it is chosen at run time"
            code.admit(call, SCHEME, f"{verb} a topic that is not known: {reason}")

    def _declared_address(self, text: str) -> str:
        """The address with parameters that an AsyncAPI description has for a name with holes."""
        project = self._code.project
        for path in project.announcers(template_key(text)) if text != HOLE else ():
            facts = project.facts(DOCUMENTS, path)
            if facts and not isinstance(document := parsed(facts.source), YamlError):
                return next((address for address in addresses(document) if with_holes(address) == text), "")
        return ""


def _declarations(term: Term, accessors: int) -> list[Term]:
    """The calls that declared the queue or the exchange that a value is, or names."""
    found = []
    for origin in term.origins() if accessors else ():
        if origin.op == Op.CALL and origin.name in DECLARATIONS:
            found.append(origin)
        elif origin.name in _ACCESSORS and origin.op in (Op.MEMBER, Op.CALL):
            found += _declarations(origin.head.head if origin.op == Op.CALL else origin.head, accessors - 1)
    return found
