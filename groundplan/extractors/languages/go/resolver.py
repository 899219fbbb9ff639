"""Go's imports, tests and implicit interfaces, on top of the shared resolver."""

from groundplan.extractors.languages.go import standard
from groundplan.extractors.languages.go.facts import (
    LANGUAGE,
    SPEC_RUNNERS,
    UNNAMED_INTERFACE,
    GoOp,
    is_test_file,
    specs_announcement,
)
from groundplan.extractors.languages.go.inference import GoInference
from groundplan.extractors.languages.go.satisfaction import Satisfaction
from groundplan.extractors.languages.shared.declarations import Frame
from groundplan.extractors.languages.shared.facts import Flag, Import, Op, Symbol, Use, member_announcement
from groundplan.extractors.languages.shared.fingerprints import fingerprint_of
from groundplan.extractors.languages.shared.paths import folder_of
from groundplan.extractors.languages.shared.resolver import Outcome, Resolver, SourceFile
from groundplan.extractors.languages.shared.values import UNKNOWN, Kind, Value, Values
from groundplan.model.confidence import Method
from groundplan.model.graph import EdgeKind, Mark, NodeKind
from groundplan.model.ids import symbol_id

_SUITE = "github.com/stretchr/testify/suite.Suite"
_SUITE_HOOKS = (
    "SetupSuite",
    "SetupTest",
    "SetupSubTest",
    "BeforeTest",
    "AfterTest",
    "TearDownSubTest",
    "TearDownTest",
    "TearDownSuite",
)
_FUNCTION_VALUES = (Kind.CALLABLE, Kind.INSTANCE)


class GoResolver(Resolver[GoInference]):
    language = LANGUAGE
    common_members = standard.CALLED_FROM_OUTSIDE

    def __init__(self, inference: GoInference) -> None:
        super().__init__(inference)
        self._packages = inference.packages
        self._satisfaction = Satisfaction(inference)

    def is_test_code(self, file: SourceFile) -> bool:
        return is_test_file(file.path) or "/testdata/" in f"/{file.path}"

    def marks_of(self, file: SourceFile, symbol: Symbol) -> tuple[Mark, ...]:
        """The walker marks whatever is named like a test. Its path and receiver tell whether it is one."""
        if not is_test_file(file.path):
            return ()
        around = self._test_mains(file.path)
        self._add_specs(file, symbol)
        if symbol.parent:
            suites = [
                type_ for type_ in self._packages.beside(file.path, symbol.parent) if self._is_suite(type_)
            ]
            if not suites:
                return ()
            around += tuple(v for hook in _SUITE_HOOKS for v in self.inference.member(suites[0], hook))
        test = symbol_id(file.path, symbol.qualified_name)
        for fixture in around:
            if fixture.kind == Kind.FUNCTION:
                file.out.add_edge(EdgeKind.REFERENCES, test, _id(fixture), Method.FIXTURE, symbol.line)
        return symbol.marks

    def resolve(self, file: SourceFile) -> None:
        super().resolve(file)
        body = file.body
        # `init` runs when the package is imported, so a change to it is one to the file's own code.
        if inits := [symbol.fingerprint for symbol in body.symbols if symbol.qualified_name == "init"]:
            file.out.describe_file(LANGUAGE, body.end_line, fingerprint_of((body.fingerprint, inits)))
        for symbol in file.body.symbols:
            declaration = file.facts.declarations[symbol.qualified_name]
            if symbol.kind is NodeKind.CLASS and (declaration.bases or declaration.value):
                self._add_promoted_overrides(file, symbol)
            elif symbol.kind is NodeKind.METHOD and declaration.flags & Flag.NEVER_OVERRIDES:
                self._admit_missed_overrides(file, symbol)

    def add_imports(self, file: SourceFile) -> None:
        for statement in file.body.imports:
            self._add_import(file, statement)

    def add_overrides(self, file: SourceFile, method: Symbol) -> None:
        """Hiding an embedded type's method overrides nothing: that method's callers never get here."""
        own = Value(Kind.FUNCTION, file.path, method.qualified_name)
        for type_ in self._packages.beside(file.path, method.parent):
            for required in self._satisfaction.answered_by(self.inference.instance(type_)[0], own):
                file.out.add_edge(EdgeKind.OVERRIDES, _id(own), _id(required), required.method, method.line)
            if method.name in standard.CALLED_FROM_OUTSIDE:
                file.out.add_edge(EdgeKind.REFERENCES, _id(type_), _id(own), Method.IMPLICIT, method.line)

    def outcome(self, frame: Frame, use: int, number: int) -> Outcome:
        op, operands, text = frame.expressions[number]
        if op in (GoOp.LEFT_OUT_TYPE, GoOp.CLOSURE):
            return Outcome([])
        outcome = super().outcome(frame, use, number)
        if op == Op.NAME and use == Use.CALL and outcome.gap:
            # A function for each platform is no table of callbacks, however many there are.
            variants = self.inference.locate(frame, number)
            if all(variant.kind == Kind.FUNCTION for variant in variants):
                outcome = Outcome([(EdgeKind.CALLS, _id(variant), variant.method) for variant in variants])
        elif op == GoOp.KEY and self.inference.locate(frame, number) == UNKNOWN:
            outcome.gap = text, f"`{text}` is a key in a literal of unknown type"
        elif op == Op.INDEX:
            # Either a generic function is called, or a table of functions is read.
            named = super().outcome(frame, Use.READ, operands[0])
            linked = {target for _, target, _ in outcome.edges}
            outcome.edges += [edge for edge in named.edges if edge[1] not in linked]
            outcome.gap = named.gap or outcome.gap
        elif op == Op.MEMBER and not outcome.edges and self._is_dispatched(frame, number):
            outcome.gap = text, f"`{text}` is reached through an unnamed or a standard interface"
        if len(outcome.edges) > 1:
            together = self._packages.build_together
            possible = [edge for edge in outcome.edges if together(frame.path, edge[1].rpartition("#")[0])]
            outcome.edges = possible or outcome.edges
        return outcome

    def add_mixin_overrides(self, file: SourceFile, class_: Symbol) -> None:
        """Types that are embedded side by side never answer for each other."""

    def link_call(self, outcome: Outcome, callee: Value) -> None:
        if callee.kind == Kind.FUNCTION:
            outcome.link(EdgeKind.CALLS, callee)
        elif callee.kind == Kind.CLASS:
            outcome.link(EdgeKind.REFERENCES, callee)  # A conversion runs no code.
        elif callee.kind in _FUNCTION_VALUES:
            outcome.gap = "<callback>", "calls a value that is chosen at run time"

    def _is_dispatched(self, frame: Frame, number: int) -> bool:
        """Whether a member of an interface that has no node could be a method of the repository."""
        member = self.inference.locate(frame, number)[0]
        is_standard = member.kind == Kind.EXTERNAL and member.name.rpartition(".")[0] in standard.INTERFACES
        if not is_standard and UNNAMED_INTERFACE not in member.name:
            return False
        return bool(self.project.announcers(member_announcement(LANGUAGE, frame.expressions[number][2])))

    def _add_import(self, file: SourceFile, statement: Import) -> None:
        origin = self.inference.names.modules.origin(folder_of(file.path), statement.specifier)
        if origin.problem:
            reason = f"imports `{statement.specifier}`, {origin.problem}"
            file.out.add_gap(file.path, "", reason, statement.line)
        if origin.module:
            self.add_package(file, statement, "golang", origin.module, origin.method)
        if origin.folder is not None:
            method = Method.IMPORT if origin.module else origin.method
            for path in self._packages.files(origin.folder):
                if path != file.path:
                    file.out.add_edge(EdgeKind.IMPORTS, file.path, path, method, statement.line)

    def _add_promoted_overrides(self, file: SourceFile, symbol: Symbol) -> None:
        """An embedded type's method may satisfy an interface only together with the outer type's."""
        type_ = Value(Kind.INSTANCE, file.path, symbol.qualified_name)
        if self.inference.is_interface(type_) or self.inference.is_alias(type_):
            return
        for method in self._satisfaction.promoted(type_):
            holder = method.receiver or type_
            answered = list(self._satisfaction.answered_by(type_, method))
            alone = {_id(v) for v in self._satisfaction.answered_by(holder, method)} if answered else set()
            for required in answered:
                if _id(required) not in alone:
                    file.out.add_edge(
                        EdgeKind.OVERRIDES, _id(method), _id(required), required.method, symbol.line
                    )

    def _admit_missed_overrides(self, file: SourceFile, symbol: Symbol) -> None:
        required = Value(Kind.FUNCTION, file.path, symbol.qualified_name)
        if self._satisfaction.may_be_missed(required, file.facts):
            reason = f"`{symbol.name}` is written with an alias, so its implementations may not all be found"
            file.out.add_gap(_id(required), symbol.name, reason, symbol.line)

    def _add_specs(self, file: SourceFile, test: Symbol) -> None:
        """Ginkgo's specs are the code of their files, and one test of the package runs them all."""
        if test.qualified_name not in file.facts.lists.get(SPEC_RUNNERS, ()):
            return
        source, folder = symbol_id(file.path, test.qualified_name), folder_of(file.path)
        for path in self.project.announcers(specs_announcement(self._packages.name_in(file.path))):
            if folder_of(path) == folder and is_test_file(path):
                file.out.add_edge(EdgeKind.REFERENCES, source, path, Method.FIXTURE, test.line)

    def _test_mains(self, path: str) -> Values:
        """A package's tests and its external tests are one program."""
        package = self._packages.name_in(path).removesuffix("_test")
        declared = self._packages.declared
        return tuple(
            v for name in (package, f"{package}_test") for v in declared(folder_of(path), name, "TestMain")
        )

    def _is_suite(self, type_: Value) -> bool:
        levels = self.inference.hierarchy.embedded(type_.path, type_.name)
        return any(
            value.name == _SUITE or f"{folder_of(value.path)}.{value.name}".endswith(f"vendor/{_SUITE}")
            for level in levels
            for value in level
        )


def _id(value: Value) -> str:
    return symbol_id(value.path, value.name)
