"""A `.proto` file's services, RPCs and messages as nodes. Every copy of an RPC describes one contract."""

from collections.abc import Callable, Iterator
from functools import partial

from groundplan.extractors.contracts.grpc.proto_syntax import Definition, ProtoFile, parse_proto
from groundplan.extractors.contracts.grpc.registration import ANY_MESSAGE, PROTO
from groundplan.extractors.contracts.grpc.services import (
    message_key,
    offers_and_announcements,
    rpc_contract,
    services_in,
)
from groundplan.extractors.contracts.shapes import Field, Side, shape_details
from groundplan.extractors.languages.shared.fingerprints import fingerprint_of
from groundplan.extractors.languages.shared.paths import name_of, shared_folders
from groundplan.extractors.project import Project
from groundplan.extractors.protocol import Extraction
from groundplan.extractors.slices import SliceBuilder
from groundplan.model.confidence import Method
from groundplan.model.graph import EdgeKind, Node, NodeKind
from groundplan.model.ids import symbol_id

_TYPES = "types"  # The offer of a file's package, the names of its types, and its public imports.
_SCALARS = frozenset(
    """
    bool bytes double fixed32 fixed64 float int32 int64 sfixed32 sfixed64 sint32 sint64 string uint32 uint64
    """.split()
)
# Imports that the compiler or a well-known dependency supplies.
_SUPPLIED = ("google/", "buf/", "validate/", "gogoproto/", "protoc-gen-", "grpc/")
_SIDES = {"request": Side.INPUT, "response": Side.OUTPUT}


class ProtoFiles:
    facts_type = ProtoFile

    def extract(self, source: bytes) -> Extraction[ProtoFile]:
        file = parse_proto(source.decode("utf-8-sig", errors="replace"))
        offers, announces = offers_and_announcements(services_in(file))
        offers[_TYPES] = fingerprint_of((list(_types_in(file)), _public_imports(file)))
        messages = [message_key(d.name) for d in file.definitions if d.keyword == "message"]
        return Extraction(file, offers, (*announces, *messages, *([ANY_MESSAGE] if messages else [])))

    def resolver(self, project: Project) -> Callable[[str, ProtoFile, SliceBuilder], None]:
        return partial(_resolve, project)


def _resolve(project: Project, path: str, file: ProtoFile, out: SliceBuilder) -> None:
    out.describe_file("protobuf", file.end_line, file.fingerprint)
    for message, line in file.problems[:1]:
        out.add_diagnostic("bad-description", f"Part of this file could not be read: {message}.", line)
    types = _imported_types(project, path, file, out)
    types |= {full: symbol_id(path, name) for full, name in _types_in(file)}
    for definition in file.definitions:
        _add_definition(file, definition, types, out)


def _add_definition(
    file: ProtoFile, definition: Definition, types: dict[str, str], out: SliceBuilder
) -> None:
    path, line = out.path, definition.line
    node_id = symbol_id(path, definition.name)
    parent, _, name = definition.name.rpartition(".")
    is_rpc = definition.keyword == "rpc"
    fields = []
    for member in definition.members:
        full = _full_name(member.type, _qualified(file, parent if is_rpc else definition.name), types)
        target = types.get(full, "")
        side = _SIDES[member.name] if is_rpc else Side.PART
        fields.append(
            Field(member.name, member.form.format(full), side, member.number, member.required, target)
        )
        if target and target != node_id:
            out.add_edge(EdgeKind.REFERENCES, node_id, target, Method.DECLARATION, member.line)
        elif not target and full and full not in _SCALARS and not full.startswith("google."):
            out.add_gap(node_id, full.rpartition(".")[2], f"no imported file defines `{full}`", member.line)
    kind = NodeKind.METHOD if is_rpc else NodeKind.CLASS
    details = () if definition.keyword == "service" else shape_details(fields)
    # The package is part of every name on the wire.
    fingerprint = fingerprint_of((file.package, definition.fingerprint))
    out.add_node(
        Node(node_id, kind, name, path, line, definition.end_line, line, fingerprint, details=details)
    )
    out.add_edge(EdgeKind.CONTAINS, symbol_id(path, parent), node_id, Method.SYNTAX, line)
    if is_rpc:
        contract = rpc_contract(_qualified(file, parent), name)
        out.add_node(contract)
        out.add_edge(EdgeKind.REFERENCES, contract.id, node_id, Method.DECLARATION, line)
        out.add_edge(EdgeKind.REFERENCES, node_id, symbol_id(path, parent), Method.DECLARATION, line)


def _full_name(written: str, scope: str, types: dict[str, str]) -> str:
    """The innermost scope that defines the name wins."""
    if written.startswith(".") or written in _SCALARS:
        return written.removeprefix(".")
    while scope and f"{scope}.{written}" not in types:
        scope = scope.rpartition(".")[0]
    return f"{scope}.{written}" if scope else written


def _imported_types(project: Project, path: str, file: ProtoFile, out: SliceBuilder) -> dict[str, str]:
    pending = []
    for specifier, line, _ in file.imports:
        if found := _find(project, path, specifier):
            out.add_edge(EdgeKind.IMPORTS, path, found, Method.IMPORT, line)
            pending.append(found)
        elif not specifier.startswith(_SUPPLIED):
            out.add_gap(
                path, name_of(specifier), f"imports {specifier}, which is not in the repository", line
            )
    types: dict[str, str] = {}
    for imported in pending:
        if other := project.facts(PROTO, imported, _TYPES):
            types |= {full: symbol_id(imported, name) for full, name in _types_in(other)}
            passed_on = {_find(project, imported, specifier) for specifier in _public_imports(other)}
            pending += sorted(passed_on - {"", *pending})
    return types


def _find(project: Project, importer: str, specifier: str) -> str:
    """The include path is not in the repository, so the nearest file that ends in the specifier is meant."""
    named = project.files_named(name_of(specifier))
    fitting = [path for path in named if f"/{path}".endswith(f"/{specifier}") and path != importer]
    return max(fitting, key=lambda p: (shared_folders(p, importer), -len(p)), default="")


def _qualified(file: ProtoFile, name: str) -> str:
    return f"{file.package}.{name}" if file.package else name


def _types_in(file: ProtoFile) -> Iterator[tuple[str, str]]:
    return ((_qualified(file, d.name), d.name) for d in file.definitions if d.keyword in ("message", "enum"))


def _public_imports(file: ProtoFile) -> list[str]:
    return [specifier for specifier, _, is_public in file.imports if is_public]


PROTO_FILES = ProtoFiles()
