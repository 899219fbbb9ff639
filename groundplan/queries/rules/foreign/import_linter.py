"""import-linter's contracts. Its graph holds only the root packages, and no import that a call makes."""

import configparser
import re
from collections.abc import Callable
from typing import Any

from groundplan.queries.rules.foreign.translation import Table, Translation
from groundplan.repository.configuration import Mistake

_SECTION = "importlinter"
_SESSION = (
    "root_package root_packages include_external_packages exclude_type_checking_imports "
    "contracts contract_types"
).split()
_SHARED = (
    "id name type broken_contract_guidance ignore_imports ignored_imports "
    "unmatched_ignore_imports_alerting unmatched_ignored_imports_alerting"
).split()
_ALERTS = {"error": "error", "warn": "warning", "none": "ignore"}


def from_ini(out: Translation, text: str) -> None:
    parser = configparser.ConfigParser()
    try:
        parser.read_string(text)
        sections = {name: dict(parser[name]) for name in parser.sections()}
    except configparser.Error as error:
        out.mistakes.append(
            Mistake(f"this is not INI: {' '.join(str(error).split())}", getattr(error, "lineno", 1))
        )
        return
    contracts = [
        ({"id": name.rpartition(":")[2]} | options, out.line_of(f"[{name}]"))
        for name, options in sections.items()
        if name.startswith(f"{_SECTION}:")
    ]
    _translate(out, sections.get(_SECTION, {}), contracts)


def from_toml(out: Translation, session: Any) -> None:
    contracts = session.get("contracts", []) if isinstance(session, dict) else None
    if not isinstance(contracts, list) or not all(isinstance(contract, dict) for contract in contracts):
        out.refuse("write each contract as a [[tool.importlinter.contracts]] table", "contracts")
        return
    placed, line = [], 0
    for contract in contracts:
        line = out.next_header("contracts", line)
        placed.append((contract, line))
    _translate(out, session, placed)


def _translate(out: Translation, options: Table, contracts: list[tuple[Table, int]]) -> None:
    out.refuse_unknown(options, _SESSION)
    session = _Options(out, options, 1)
    roots = session.texts("root_packages") or session.texts("root_package")
    if not roots:
        out.refuse("it needs root_package or root_packages", _SECTION)
        return
    custom = {text.partition(":")[0] for text in session.texts("contract_types")}
    if custom:
        out.note("contract_types is not applied, as groundplan runs no plug-in", "contract_types")
    for given, line in contracts:
        if (kind := str(given.get("type"))) in custom:
            out.demands.append(f"the custom contract {given.get('name', given.get('id', kind))!r}")
            out.leave_out(
                f"the custom contract type {kind!r} is not supported, so it was not checked", "type", line
            )
        else:
            _Contract(out, given, line, session, roots).translate()


class _Options:
    """INI gives every value as text, and TOML may."""

    def __init__(self, out: Translation, options: Table, line: int) -> None:
        self.out, self.options, self.line = out, options, line

    def texts(self, key: str) -> list[str]:
        value = self.options.get(key, [])
        items = value if isinstance(value, list) else str(value).split("\n")
        return [text for item in items if (text := str(item).strip())]

    def flag(self, key: str, default: bool) -> bool:
        text = str(self.options.get(key, default)).strip().lower()
        if text not in ("true", "false"):
            self.refuse(f"{key} must be true or false", key)
        return text == "true"

    def refuse(self, message: str, near: str) -> None:
        self.out.refuse(message, near, self.line)


class _Contract(_Options):
    def __init__(
        self, out: Translation, options: Table, line: int, session: _Options, roots: list[str]
    ) -> None:
        super().__init__(out, options, line)
        self._session = session
        self._roots = roots
        self._everything = [f"module:{root}" for root in roots]
        self._outside: list[str] = []

    def translate(self) -> None:
        kind = str(self.options.get("type", "")).strip()
        if kind not in _TYPES:
            self.refuse(
                f"the contract type {kind!r} is not supported; the types are {', '.join(_TYPES)}", "type"
            )
            return
        build, own = _TYPES[kind]
        mistakes = len(self.out.mistakes)
        self.out.refuse_unknown(self.options, [*own.split(), *_SHARED], self.line)
        keys = build(self)
        name = " ".join(self.texts("name"))
        because = ". ".join(filter(None, [name, " ".join(self.texts("broken_contract_guidance"))]))
        exempt = self._exemptions()
        type_only = False if self._session.flag("exclude_type_checking_imports", False) else None
        if len(self.out.mistakes) == mistakes:
            given = {"type": keys.pop("type"), "because": because} | keys
            rule_id = str(self.options.get("id") or name)
            self.out.add(
                rule_id, self.line, **given, type_only=type_only, dynamic=False, exempt=exempt or None
            )

    def forbidden(self) -> Table:
        whole = self.flag("as_packages", True)
        reach = (
            {"transitive": False}
            if self.flag("allow_indirect_imports", False)
            else {"through": self._everything}
        )
        sources, targets = (self._modules(key, whole) for key in ("source_modules", "forbidden_modules"))
        return {"type": "forbidden", "from": sources, "to": targets} | reach

    def protected(self) -> Table:
        whole = self.flag("as_packages", True)
        targets, allow = (self._modules(key, whole) for key in ("protected_modules", "allowed_importers"))
        return {"type": "protected", "to": targets, "allow": allow, "from": self._everything}

    def private_modules(self) -> Table:
        packages = self._modules("packages_with_private_modules", required=False) or self._everything
        return {"type": "private-modules", "in": packages, "from": self._everything}

    def independence(self) -> Table:
        return {"type": "independence", "members": self._modules("modules"), "through": self._everything}

    def acyclic_siblings(self) -> Table:
        depth = "".join(self.texts("depth"))
        return {
            "type": "acyclic",
            "within": self._modules("ancestors"),
            "depth": int(depth) if depth.isdecimal() else depth or None,
            "skip": self._modules("skip_descendants", required=False) or None,
        }

    def layers(self) -> Table:
        containers = self._modules("containers", required=False)
        layers: list[Any] = []
        optional = []
        for text in self.texts("layers"):
            if "|" in text and ":" in text:
                self.refuse("a layer cannot have both independent and cooperating members", text)
            written = [name.strip() for name in re.split("[|:]", text)]
            names = [
                name.strip("()") if containers else self._selectors(name.strip("()"))[0] for name in written
            ]
            optional += [name for name, given in zip(names, written, strict=True) if given.startswith("(")]
            cooperating = {"members": names, "independent": False}
            layers.append(cooperating if ":" in text else names if len(names) > 1 else names[0])
        return {
            "type": "layers",
            "containers": containers or None,
            "layers": layers,
            "optional": optional or None,
            "exhaustive": self.flag("exhaustive", False) or None,
            "unlayered": self.texts("exhaustive_ignores") or None,
            "through": self._everything,
        }

    def _modules(self, key: str, whole: bool = True, required: bool = True) -> list[str]:
        if required and not self.texts(key):
            self.refuse(f"the contract needs {key}", key)
        found = [selector for text in self.texts(key) for selector in self._selectors(text, whole)]
        self._outside += [selector for selector in found if selector.startswith("import:")]
        return found

    def _selectors(self, expression: str, whole: bool = True) -> list[str]:
        """There, `**` stands for at least one name, and a wildcard may stand for a root package."""
        prefix = "module:" if whole else "module:="
        first, dot, rest = expression.partition(".")
        below = dot + rest.replace("**", "*.**")
        if "*" in first:
            tops = {root.partition(".")[0] for root in self._roots}
            return [f"{prefix}{top}{'.**' if first == '**' else ''}{below}" for top in sorted(tops)]
        if any(root.partition(".")[0] == first for root in self._roots) and not self._is_beside_roots(
            expression
        ):
            return [prefix + first + below]
        if not self._session.flag("include_external_packages", False):
            self.refuse(
                f"{expression} is outside the root packages; set include_external_packages", expression
            )
        return [f"import:{expression}"]

    def _is_beside_roots(self, expression: str) -> bool:
        """Another portion of the namespace package that a root package is in."""
        nested = (
            f"{a}.".startswith(f"{b}.")
            for root in self._roots
            for a, b in ((root, expression), (expression, root))
        )
        return "*" not in expression and not any(nested)

    def _exemptions(self) -> list[Table]:
        alerts = self.texts("unmatched_ignored_imports_alerting") or self.texts(
            "unmatched_ignore_imports_alerting"
        )
        alert = "".join(alerts).lower() or "error"
        if alert not in _ALERTS:
            self.refuse(f"{alert!r} is none of {', '.join(_ALERTS)}", "".join(alerts))
        found = []
        for key in ("ignore_imports", "ignored_imports", "allowed_imports"):
            for text in self.texts(key):
                importer, arrow, imported = (part.strip() for part in text.partition("->"))
                if not (importer and arrow and imported):
                    self.refuse(f"write {text!r} as importer -> imported", text)
                    continue
                targets = self._selectors(imported, whole=False) + (
                    self._outside if imported in ("*", "**") else []
                )
                # A rule sees no import of an outside module that it does not name.
                is_unseen = targets[0].startswith("import:") and targets[0] not in self._outside
                if_unused = "ignore" if key == "allowed_imports" or is_unseen else _ALERTS.get(alert)
                ends = {
                    "from": _one_or_all(self._selectors(importer, whole=False)),
                    "to": _one_or_all(targets),
                }
                found.append(
                    ends
                    | {"because": f"Listed in {key}."}
                    | ({} if if_unused == "error" else {"if_unused": if_unused})
                )
        return found


def _one_or_all(selectors: list[str]) -> object:
    return selectors[0] if len(selectors) == 1 else selectors


# Each type's translation, and its own options.
_TYPES: dict[str, tuple[Callable[[_Contract], Table], str]] = {
    "acyclic_siblings": (_Contract.acyclic_siblings, "ancestors depth skip_descendants"),
    "forbidden": (
        _Contract.forbidden,
        "source_modules forbidden_modules allow_indirect_imports as_packages allowed_imports",
    ),
    "independence": (_Contract.independence, "modules"),
    "layers": (_Contract.layers, "layers containers exhaustive exhaustive_ignores"),
    "private_modules": (_Contract.private_modules, "packages_with_private_modules"),
    "protected": (_Contract.protected, "protected_modules allowed_importers as_packages"),
}
