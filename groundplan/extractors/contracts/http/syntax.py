"""What servers and clients write alike: methods, chains of calls, and a library's name."""

import re
from collections.abc import Iterator

from groundplan.extractors.contracts.http.routes import METHODS
from groundplan.extractors.contracts.view.source import Code
from groundplan.extractors.contracts.view.terms import NAMED, Term
from groundplan.extractors.languages.shared.facts import Op

MAX_CHAIN = 24


def methods_in(code: Code, term: Term) -> list[str]:
    """From strings, and from constants such as `http.MethodGet` and `HttpMethod.POST`."""
    found = []
    for item in term.elements():
        origins = [o.arguments[0] if o.name == "HttpMethod" and o.arguments else o for o in item.origins()]
        found += [origin.name.removeprefix("Method") for origin in origins if origin.op in NAMED]
        found += [text.value for origin in origins for text in code.strings(origin)]
    return [method for method in dict.fromkeys(map(str.upper, found)) if method in METHODS]


def chain(term: Term) -> Iterator[Term]:
    """The calls that a value comes through, last first: `c`, `b` and `a` for `a().b().c()`.

    A `cut` stands for those past the limit.
    """
    pending, seen = [term], {term.key}
    for link in pending:
        for call in link.trail():
            if call.op == Op.CALL:
                yield call
                if call.head.op != Op.MEMBER or call.head.head.key in seen:
                    continue
                seen.add(call.head.head.key)
                if len(pending) < MAX_CHAIN:
                    pending.append(call.head.head)
                else:
                    yield call.cut()


def chained_to(code: Code, call: Term) -> list[Term]:
    """The calls made on the result of a call, and on theirs: `b` and `c` for the `a` of `a().b().c()`."""
    found = [call.number]
    for number in found:
        found += code.called_on.get(number, ())[: MAX_CHAIN + 1 - len(found)]
    links = [call.beside(number) for number in found[1:MAX_CHAIN]]
    return [*links, call.cut()] if found[MAX_CHAIN:] else links


def is_from(code: Code, term: Term, library: re.Pattern[str]) -> bool:
    """By the type that is declared, or by where the value comes from."""
    readings = code.plainly(term), code.flow.outward(term)
    return any(library.search(spelling) for reading in readings for spelling in reading.spellings())
